//! Reading an instruction whose text has occurred before. See [`crate::repeats`].

use phiground_ir::{Meaning, NamedAttr, OpDef, Span, Type};
use smallvec::SmallVec;

use super::Reader;
use super::draft::Draft;
use crate::cursor::{Cursor, Parse};
use crate::labels::plain_label;

/// An instruction from its word up to its metadata.
pub struct KnownInstruction {
    def: &'static OpDef,
    mentions: Box<[Mention]>,
    attributes: Box<[NamedAttr]>,
    result: Type,
}

/// An operand or a target.
#[derive(Clone, Copy)]
pub enum Mention {
    Value(Type, Span),
    Block(Span),
    Number(Type, i64),
}

impl Reader<'_> {
    /// Returns whether it has read the instruction into `op`.
    #[inline(always)]
    pub(super) fn repeated_instruction(&mut self, op: &mut Draft, repeats: &Repeats) -> Parse<bool> {
        let (mut names, mut cursor) = (SmallVec::<[_; 4]>::new(), self.cursor);
        let found = repeats.recognise(cursor.bytes(), cursor.position(), |sigil| {
            cursor.move_to(sigil);
            let (label, length) = plain_label(&cursor, 1, &mut self.module.context)?;
            names.push((label, Span::new(sigil, sigil + length)));
            Some(sigil + length)
        });
        let Some((known, end)) = found else { return Ok(false) };
        cursor.move_past(end);
        // The first mention of a constant in a function gives it its span, which takes a true reading.
        let is_ready = |mention: &Mention| match *mention {
            Mention::Number(ty, bits) => self.constants.number(ty, bits.into()).is_some(),
            _ => true,
        };
        if !ends_instruction(cursor) || !known.mentions.iter().all(is_ready) {
            return Ok(false);
        }
        let mut names = names.iter().copied();
        for &mention in &known.mentions {
            match mention {
                Mention::Number(ty, bits) => op.operands.extend(self.constants.number(ty, bits.into())),
                Mention::Value(ty, _) if let Some(name) = names.next() => {
                    op.operands.push(self.value_named(name, ty)?)
                }
                Mention::Block(_) if let Some(name) = names.next() => {
                    op.targets.push(self.block_named(name)?)
                }
                _ => {}
            }
        }
        known.attributes.iter().for_each(|&attribute| op.attributes.push(attribute));
        (self.cursor, op.def, op.result) = (cursor, known.def, known.result);
        Ok(true)
    }

    /// Comes before an instruction is read. A call leaves traces in the reader that a repeat would not, and so
    /// does any constant but a number, which ends the watch.
    pub(super) fn watch_mentions(&mut self, def: &OpDef) {
        use Meaning::{Alloca, Branch, Return};
        self.mentions = (def.meaning.is_self_contained() || matches!(def.meaning, Alloca | Branch | Return))
            .then(SmallVec::new);
    }

    /// For the instruction that has just been read from `start` on.
    pub(super) fn remember_instruction(&mut self, op: &Draft, start: usize, repeats: &mut Repeats) {
        if let Some(mentions) = self.mentions.take()
            && mentions.len() == op.operands.len() + op.targets.len()
            && ends_instruction(self.cursor)
        {
            let names = mentions.iter().filter_map(|mention| match *mention {
                Mention::Value(_, span) | Mention::Block(span) => Some(span),
                Mention::Number(..) => None,
            });
            let (mentions, attributes) = (mentions[..].into(), op.attributes[..].into());
            let known = KnownInstruction { def: op.def, mentions, attributes, result: op.result };
            repeats.remember(self.cursor.bytes(), self.cursor.span_from(start), names, known);
        }
    }

    #[inline]
    pub(super) fn note_mention(&mut self, mention: Mention) {
        self.mentions.iter_mut().for_each(|mentions| mentions.push(mention));
    }
}

pub type Repeats = crate::repeats::Repeats<KnownInstruction>;

/// A comma can prolong an instruction, and `*`, `(` or `addrspace` its last type.
#[inline]
fn ends_instruction(mut cursor: Cursor) -> bool {
    match cursor.peek() {
        b',' => cursor.eat(",") && cursor.peek() == b'!',
        b'a' => !cursor.rest().starts_with(b"addrspace"),
        next => next.is_ascii_alphanumeric() || matches!(next, b'%' | b'#' | b'}'),
    }
}
