//! Remembering what a line meant, so that a reader parses each kind of line only once.
//!
//! A compiler's output repeats a few lines with other names in them. Once a reader has parsed
//! `add nsw i32 %a, %b`, it knows all about `add nsw i32 %7, %sum` except the two names. The memo stores the text
//! around the names, with whatever the reader made of it, and later recognises that text without parsing it.
//!
//! The text is cut into [chunks](Chunk) of up to sixteen bytes, each of which ends early at a sigil or a line's end.
//! The chunks of all remembered lines form a trie, and each edge of the trie says what follows its chunk:
//!
//! ```text
//! root ─ "add nsw i32 %" ─▶ a name ─ ", %" ─▶ a name ─ "\n" ─▶ line 0
//!                                  └ ", 1\n" ─▶ line 1
//! ```
//!
//! The memo only saves time. [`cross_checked`] proves that in debug builds, by reading each text again without it.

mod chunk;
mod cross_check;

use hashbrown::HashTable;
use phiground_ir::{Context, Label, Span, spread_hash};
use smallvec::SmallVec;

use crate::cursor::Cursor;
use crate::labels::plain_label;
use chunk::Chunk;
pub use cross_check::cross_checked;

/// Past this many edges the memo starts afresh, which keeps the trie in the processor's cache.
const MAX_EDGES: usize = 7000;
const MAX_LINE_BYTES: usize = 160;

/// A node of the trie. Nodes hold no data, so a node is only a number.
type Node = u32;
const ROOT: Node = 0;

/// The lines seen so far. `T` is what a reader made of a line, apart from its names.
pub struct LineMemo<T> {
    /// The edges of all nodes, in one table.
    edges: HashTable<TrieEdge>,
    lines: Vec<T>,
    is_enabled: bool,
}

/// Whether a reader remembers lines. Only the cross-check reads without.
#[derive(Clone, Copy, PartialEq)]
pub enum Memoization {
    On,
    Off,
}

struct TrieEdge {
    from: Node,
    chunk: Chunk,
    next: AfterChunk,
    /// The hash of all chunks from the root to this one. A hash of `from` would have to wait for the lookup of the
    /// previous edge. This one depends on the text alone, so the processor can overlap the lookups of a line.
    hash: u32,
}

#[derive(Clone, Copy)]
enum AfterChunk {
    /// Another chunk follows at once.
    Text(Node),
    /// The chunk's last byte is the sigil of a name, and another chunk follows the name.
    Name(Node),
    /// The line `lines[line]` ends after the first `length` bytes of the chunk.
    End { line: u32, length: u8 },
}

impl<T> Default for LineMemo<T> {
    fn default() -> Self {
        Self::new(Memoization::On)
    }
}

impl<T> LineMemo<T> {
    pub fn new(memoization: Memoization) -> Self {
        Self { edges: HashTable::new(), lines: Vec::new(), is_enabled: memoization == Memoization::On }
    }

    /// Returns the remembered line that comes next, and a cursor past it. The line's names are added to `names`.
    ///
    /// The byte after the line matches too, so its last token is whole. The caller must still check that the next
    /// token does not continue the line, as `, align 4` would.
    #[inline(always)]
    pub fn recognise<'a>(
        &self,
        mut cursor: Cursor<'a>,
        context: &mut Context,
        names: &mut SmallVec<[(Label, Span); 4]>,
    ) -> Option<(&T, Cursor<'a>)> {
        let text = cursor.bytes();
        let mut position = cursor.position();
        let mut node = ROOT;
        let mut hash = 0;
        loop {
            let (chunk, chunk_end) = Chunk::at(text, position)?;
            hash = chunk.hash_after(hash);
            let edge = self.edges.find(spread_hash(hash), |edge| edge.from == node && edge.chunk == chunk)?;
            match edge.next {
                AfterChunk::Text(next) => {
                    node = next;
                    position = chunk_end;
                }
                AfterChunk::Name(next) => {
                    let sigil = chunk_end - 1;
                    cursor.move_to(sigil);
                    let (label, length) = plain_label(&cursor, 1, context)?;
                    names.push((label, Span::new(sigil, sigil + length)));
                    node = next;
                    position = sigil + length;
                }
                AfterChunk::End { line, length } => {
                    cursor.move_past(position + usize::from(length));
                    return Some((&self.lines[line as usize], cursor));
                }
            }
        }
    }

    /// Remembers that the part `span` of the text means `line`. `names` are the parts of it, in order, that may
    /// differ next time. A line that does not fit into the trie is simply not remembered.
    pub fn remember(&mut self, text: &[u8], span: Span, names: impl Iterator<Item = Span>, line: T) {
        if !self.is_enabled || span.range().len() > MAX_LINE_BYTES {
            return;
        }
        if self.edges.len() > MAX_EDGES {
            self.edges.clear();
            self.lines.clear();
        }
        let mut names = names.peekable();
        let mut position = span.from as usize;
        let mut node = ROOT;
        let mut hash = 0;
        while let Some((chunk, chunk_end)) = Chunk::at(text, position) {
            let name = names.next_if(|name| name.from as usize == chunk_end - 1);
            let new_node = self.edges.len() as Node + 1;
            let wanted = match name {
                Some(_) => AfterChunk::Name(new_node),
                None if chunk_end <= span.to as usize => AfterChunk::Text(new_node),
                // A name is left over if its sigil ends no chunk, or if the names are out of order.
                None if names.peek().is_some() => return,
                None => AfterChunk::End {
                    line: self.lines.len() as u32,
                    length: (span.to as usize - position) as u8,
                },
            };
            hash = chunk.hash_after(hash);
            let entry = self.edges.entry(
                spread_hash(hash),
                |edge| edge.from == node && edge.chunk == chunk,
                |edge| spread_hash(edge.hash),
            );
            let stored = entry.or_insert(TrieEdge { from: node, chunk, next: wanted, hash }).get().next;
            (node, position) = match (stored, wanted, name) {
                (AfterChunk::Text(next), AfterChunk::Text(_), _) => (next, chunk_end),
                (AfterChunk::Name(next), _, Some(name)) => (next, name.to as usize),
                (AfterChunk::End { line: stored, .. }, AfterChunk::End { line: new, .. }, _)
                    if stored == new =>
                {
                    return self.lines.push(line);
                }
                // An earlier line ends at this edge too, or continues from it in another way.
                _ => return,
            };
        }
    }
}
