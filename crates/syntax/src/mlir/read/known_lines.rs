//! Reading an op whose text has occurred before. See [`crate::line_memo`].

use phiground_ir::{Meaning, NamedAttr, OpDef, Type, Value};
use smallvec::SmallVec;

use super::Reader;
use super::op::Use;
use crate::cursor::{Cursor, Parse};

/// What the text of an op says from its name on, apart from the names of its operands. The types that its form
/// leaves out have been inferred.
#[derive(Clone, Copy)]
pub struct KnownOp {
    def: &'static OpDef,
    operands: [Option<Type>; 4],
    result: Option<Type>,
    attributes: [Option<NamedAttr>; 3],
}

impl Reader<'_> {
    /// Reads the next op from its name to its end if its text is known, and returns whether it was.
    #[inline(always)]
    pub(super) fn read_known_op(&mut self) -> Parse<bool> {
        let mut names = SmallVec::new();
        let found = self.known_lines.recognise(self.cursor, &mut self.module.context, &mut names);
        let Some((&known, cursor)) = found else { return Ok(false) };
        if !ends_op(&cursor) {
            return Ok(false);
        }
        self.cursor = cursor;
        let span = cursor.span_from(self.op.start);
        self.mark_line(span);
        self.skip_location()?;
        let mut operands = [Value::from_u32(0); 4];
        for ((&(label, span), ty), value) in names.iter().zip(known.operands).zip(&mut operands) {
            *value = self.resolve(Use { label, member: 0, span, port: 0, edge: None, ty });
        }
        let id = self.append_op(known.def, &operands[..names.len()], span);
        self.body().set_attributes(id, known.attributes.into_iter().flatten());
        self.op.results.extend(known.result.map(|ty| (0, ty)));
        self.define_results(span).map(|()| true)
    }

    /// Remembers the op that has just been parsed from `start` on, if its text alone decides what it is.
    pub(super) fn remember_op(&mut self, start: usize) {
        let op = &self.op;
        let meaning = op.def.meaning;
        let is_small = op.uses.len() <= 4 && op.results.len() <= 1 && op.attributes.len() <= 3;
        let is_flat = op.regions_done == 0 && op.targets.is_empty();
        if (meaning.is_self_contained() || meaning == Meaning::Alloca)
            && is_small
            && is_flat
            && ends_op(&self.cursor)
            && !self.aliases.expansion.has_grown_after(start)
        {
            let known = KnownOp {
                def: op.def,
                operands: std::array::from_fn(|index| op.uses.get(index)?.ty),
                result: op.results.first().map(|result| result.1),
                attributes: std::array::from_fn(|index| op.attributes.get(index).copied()),
            };
            let span = self.cursor.span_from(start);
            let names = op.uses.iter().map(|operand| operand.span);
            self.known_lines.remember(self.cursor.bytes(), span, names, known);
        }
    }
}

/// Whether the next token is sure not to continue the op. A remembered op ends in a type or an attribute, which
/// only punctuation can continue.
#[inline]
fn ends_op(cursor: &Cursor) -> bool {
    matches!(cursor.peek(), b'%' | b'a'..=b'z' | b'"' | b'}' | b'^')
}
