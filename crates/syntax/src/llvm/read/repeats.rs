//! Reading an instruction whose text has occurred before. See [`crate::repeats`].

use phiground_ir::{Meaning, NamedAttr, OpDef, Span, Type};
use smallvec::SmallVec;

use super::Reader;
use super::draft::Draft;
use crate::cursor::{Cursor, Parse};

/// An instruction from its word up to its metadata.
pub struct KnownInstruction {
    def: &'static OpDef,
    mentions: Box<[Mention]>,
    attributes: Box<[NamedAttr]>,
    result: Type,
}

/// An operand or a target. Once it is remembered, its span counts from the end of the name before it, or else
/// from the instruction's word.
#[derive(Clone, Copy)]
pub struct Mention {
    span: Span,
    of: Mentioned,
}

#[derive(Clone, Copy)]
pub enum Mentioned {
    Value(Type),
    Block,
    Number(Type, i64),
}

impl Reader<'_> {
    /// Returns whether it has read the instruction into `op`.
    #[inline(always)]
    pub(super) fn repeated_instruction(&mut self, op: &mut Draft, repeats: &Repeats) -> Parse<bool> {
        let mut names = SmallVec::new();
        let found = repeats.recognise(self.cursor, &mut self.module.context, &mut names);
        let Some((known, cursor)) = found.filter(|found| ends_instruction(found.1)) else { return Ok(false) };
        let (mut names, mut base) = (names.iter(), self.cursor.position() as u32);
        for &Mention { span, of } in &known.mentions {
            if let Mentioned::Number(ty, bits) = of {
                let span = Span { from: base + span.from, to: base + span.to };
                op.operands.push(self.number_at(span, bits.into(), ty));
            } else if let Some(&name) = names.next() {
                base = name.1.to;
                match of {
                    Mentioned::Value(ty) => op.operands.push(self.value_named(name, ty)?),
                    _ => op.targets.push(self.block_named(name)?),
                }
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
            && !self.types.expansion.has_grown_after(start)
        {
            let is_name = |mention: &&Mention| !matches!(mention.of, Mentioned::Number(..));
            let (names, mut base) =
                (mentions.iter().filter(is_name).map(|mention| mention.span), start as u32);
            let relative = mentions.iter().map(|mention| {
                let span = Span { from: mention.span.from - base, to: mention.span.to - base };
                base = if is_name(&mention) { mention.span.to } else { base };
                Mention { span, ..*mention }
            });
            let (mentions, attributes) = (relative.collect(), op.attributes[..].into());
            let known = KnownInstruction { def: op.def, mentions, attributes, result: op.result };
            repeats.remember(self.cursor.bytes(), self.cursor.span_from(start), names, known);
        }
    }

    #[inline]
    pub(super) fn note_mention(&mut self, span: Span, of: Mentioned) {
        if let Some(mentions) = &mut self.mentions {
            mentions.push(Mention { span, of });
        }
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
