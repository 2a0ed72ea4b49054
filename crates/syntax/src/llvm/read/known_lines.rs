//! Reading an instruction whose text has occurred before. See [`crate::line_memo`].

use phiground_ir::{Meaning, NamedAttr, OpDef, Span, Type};
use smallvec::SmallVec;

use super::Reader;
use super::draft::Draft;
use crate::cursor::{Cursor, Parse};
use crate::line_memo::LineMemo;

pub type KnownLines = LineMemo<KnownInstruction>;

/// What the text of an instruction says, from its opcode up to its metadata, apart from the names in it.
pub struct KnownInstruction {
    def: &'static OpDef,
    mentions: Box<[Mention]>,
    attributes: Box<[NamedAttr]>,
    result: Type,
}

/// An operand or a branch target, as the text of an instruction mentions it.
///
/// Names differ in length from line to line. The span of a remembered mention therefore counts from the end of the
/// name before it, or from the opcode if there is none.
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
    /// Reads the next instruction into `op` if its text is known, and returns whether it was.
    #[inline(always)]
    pub(super) fn read_known_instruction(&mut self, op: &mut Draft, known_lines: &KnownLines) -> Parse<bool> {
        let mut names = SmallVec::new();
        let found = known_lines.recognise(self.cursor, &mut self.module.context, &mut names);
        let Some((known, cursor)) = found else { return Ok(false) };
        if !ends_instruction(cursor) {
            return Ok(false);
        }
        let mut names = names.iter();
        let mut base = self.cursor.position() as u32;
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
        op.def = known.def;
        op.result = known.result;
        self.cursor = cursor;
        Ok(true)
    }

    /// Starts to record the mentions of the instruction about to be parsed, if it is of a kind that can be remembered.
    /// A call cannot be, because parsing it changes other state of the reader. Parsing any constant but a number does
    /// too, so such a constant stops the recording.
    pub(super) fn watch_mentions(&mut self, def: &OpDef) {
        use Meaning::{Alloca, Branch, Return};
        self.mentions = (def.meaning.is_self_contained() || matches!(def.meaning, Alloca | Branch | Return))
            .then(SmallVec::new);
    }

    /// Remembers the instruction that has just been parsed from `start` on, if all its mentions were recorded.
    pub(super) fn remember_instruction(&mut self, op: &Draft, start: usize, known_lines: &mut KnownLines) {
        if let Some(mentions) = self.mentions.take()
            && mentions.len() == op.operands.len() + op.targets.len()
            && ends_instruction(self.cursor)
            && !self.types.expansion.has_grown_after(start)
        {
            let is_name = |mention: &&Mention| !matches!(mention.of, Mentioned::Number(..));
            let names = mentions.iter().filter(is_name).map(|mention| mention.span);
            let mut base = start as u32;
            let relative = mentions.iter().map(|mention| {
                let span = Span { from: mention.span.from - base, to: mention.span.to - base };
                if is_name(&mention) {
                    base = mention.span.to;
                }
                Mention { span, ..*mention }
            });
            let known = KnownInstruction {
                def: op.def,
                mentions: relative.collect(),
                attributes: op.attributes[..].into(),
                result: op.result,
            };
            known_lines.remember(self.cursor.bytes(), self.cursor.span_from(start), names, known);
        }
    }

    #[inline]
    pub(super) fn note_mention(&mut self, span: Span, of: Mentioned) {
        if let Some(mentions) = &mut self.mentions {
            mentions.push(Mention { span, of });
        }
    }
}

/// Whether the next token is sure not to continue the instruction. A comma could add to the instruction, unless
/// metadata follows it, and `*`, `(` or `addrspace` could add to its last type.
#[inline]
fn ends_instruction(mut cursor: Cursor) -> bool {
    match cursor.peek() {
        b',' => cursor.eat(",") && cursor.peek() == b'!',
        b'a' => !cursor.rest().starts_with(b"addrspace"),
        next => next.is_ascii_alphanumeric() || matches!(next, b'%' | b'#' | b'}'),
    }
}
