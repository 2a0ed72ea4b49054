//! A compiler's output has the same few lines again and again, with other names in them. A reader parses such
//! a line once, and from then on only recognises its text and reads its names.
//!
//! The lines are held in a trie. An edge is up to sixteen bytes of text, and may lead on to a name.

use hashbrown::HashTable;
use phiground_ir::{Context, Label, Span, spread_hash};
use smallvec::SmallVec;

use crate::cursor::Cursor;
use crate::labels::plain_label;

/// Past this many edges we start afresh, which keeps the trie in the processor's cache.
const MAX_EDGES: usize = 7000;
const MAX_LINE_BYTES: usize = 160;

/// `T` is what a reader made of a line, apart from its names.
pub struct Repeats<T> {
    edges: HashTable<Edge>,
    lines: Vec<T>,
}

struct Edge {
    from: u32,
    piece: Piece,
    step: Step,
    /// That of all pieces up to here. It does not wait for the edge before, so several lookups can overlap.
    hash: u32,
}

#[derive(Clone, Copy, PartialEq)]
struct Piece(u64, u64);

#[derive(Clone, Copy)]
enum Step {
    Text(u32),
    /// The piece ends in the sigil of a name.
    Name(u32),
    /// The line ends after so many bytes of the piece.
    End(u32, u8),
}

impl<T> Default for Repeats<T> {
    fn default() -> Self {
        Self { edges: HashTable::new(), lines: Vec::new() }
    }
}

impl<T> Repeats<T> {
    /// The known line that comes next, and a cursor past it. The names in it go to `names`.
    ///
    /// The byte after the line is also as it was. Whether later ones could prolong it is the caller's to say.
    #[inline(always)]
    pub fn recognise<'a>(
        &self,
        mut cursor: Cursor<'a>,
        context: &mut Context,
        names: &mut SmallVec<[(Label, Span); 4]>,
    ) -> Option<(&T, Cursor<'a>)> {
        let (text, mut position) = (cursor.bytes(), cursor.position());
        let (mut node, mut hash) = (0, 0);
        loop {
            let (piece, end) = Piece::at(text, position)?;
            hash = piece.hash_after(hash);
            (node, position) = match self
                .edges
                .find(spread_hash(hash), |edge| (edge.from, edge.piece) == (node, piece))?
                .step
            {
                Step::Text(next) => (next, end),
                Step::Name(next) => {
                    let sigil = end - 1;
                    cursor.move_to(sigil);
                    let (label, length) = plain_label(&cursor, 1, context)?;
                    names.push((label, Span::new(sigil, sigil + length)));
                    (next, sigil + length)
                }
                Step::End(line, length) => {
                    cursor.move_past(position + usize::from(length));
                    return Some((&self.lines[line as usize], cursor));
                }
            };
        }
    }

    /// `names` are the parts of the line, in order, that may differ next time.
    pub fn remember(&mut self, text: &[u8], span: Span, names: impl Iterator<Item = Span>, line: T) {
        if span.range().len() > MAX_LINE_BYTES {
            return;
        }
        if self.edges.len() > MAX_EDGES {
            self.edges.clear();
            self.lines.clear();
        }
        let (mut names, mut node, mut hash, mut position) = (names.peekable(), 0, 0, span.from as usize);
        while let Some((piece, end)) = Piece::at(text, position) {
            let (name, fresh) =
                (names.next_if(|name| name.from as usize == end - 1), self.edges.len() as u32 + 1);
            let step = match name {
                Some(_) => Step::Name(fresh),
                None if end <= span.to as usize => Step::Text(fresh),
                None if names.peek().is_some() => return,
                None => Step::End(self.lines.len() as u32, (span.to as usize - position) as u8),
            };
            hash = piece.hash_after(hash);
            let entry = self.edges.entry(
                spread_hash(hash),
                |edge| (edge.from, edge.piece) == (node, piece),
                |edge| spread_hash(edge.hash),
            );
            let known = entry.or_insert(Edge { from: node, piece, step, hash }).get().step;
            (node, position) = match (known, step, name) {
                (Step::Text(next), Step::Text(_), _) => (next, end),
                (Step::Name(next), _, Some(name)) => (next, name.to as usize),
                (Step::End(known, _), Step::End(new, _), _) if known == new => return self.lines.push(line),
                _ => return,
            };
        }
    }
}

impl Piece {
    #[inline(always)]
    fn hash_after(self, earlier: u32) -> u32 {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let mixed = (self.0 ^ u64::from(earlier)).wrapping_mul(ODD).rotate_left(29) ^ self.1;
        ((mixed ^ mixed >> 32).wrapping_mul(ODD) >> 32) as u32
    }

    /// The piece that starts at `position`, and where it ends: after sixteen bytes, or after the first byte
    /// below `)` that is no space. Those are the ends of lines, and the sigils `%`, `!` and `#`.
    #[inline(always)]
    fn at(text: &[u8], position: usize) -> Option<(Self, usize)> {
        const ONES: u128 = u128::MAX / 0xff;
        let bytes = u128::from_le_bytes(*text.get(position..)?.first_chunk()?);
        // Each sum sets the top bit of a byte, and carries no further.
        let low = bytes & (ONES * 0x7f);
        let is_high = (low + ONES * (0x80 - u128::from(b')'))) | bytes;
        let is_no_space = (low ^ (ONES * u128::from(b' '))) + ONES * 0x7f;
        let stops = (!is_high & is_no_space & (ONES * 0x80)) | 1 << 127;
        let piece = bytes & (stops ^ (stops - 1));
        Some((Self(piece as u64, (piece >> 64) as u64), position + stops.trailing_zeros() as usize / 8 + 1))
    }
}
