//! Reading an op whose text has occurred before. See [`crate::repeats`].

use phiground_ir::{Meaning, NamedAttr, OpDef, Type, Value};
use smallvec::SmallVec;

use super::Reader;
use super::op::Use;
use crate::cursor::{Cursor, Parse};

/// An op from its name on, with all that its form implies.
#[derive(Clone, Copy)]
pub struct KnownOp {
    def: &'static OpDef,
    operands: [Option<Type>; 4],
    result: Option<Type>,
    attributes: [Option<NamedAttr>; 3],
}

impl Reader<'_> {
    /// Returns whether it has read the op, from its name to its end.
    #[inline(always)]
    pub(super) fn repeated_op(&mut self) -> Parse<bool> {
        let mut names = SmallVec::new();
        let found = self.repeats.recognise(self.cursor, &mut self.module.context, &mut names);
        let Some((&known, cursor)) = found.filter(|found| ends_op(&found.1)) else { return Ok(false) };
        self.cursor = cursor;
        let span = cursor.span_from(self.op.start);
        self.mark_line(span);
        self.skip_location()?;
        let mut operands = [Value::from_u32(0); 4];
        for ((&(label, span), ty), value) in names.iter().zip(known.operands).zip(&mut operands) {
            *value = self.resolve(Use { label, member: 0, span, port: 0, edge: None, ty });
        }
        let id = self.append_op(known.def, &operands[..names.len()], span);
        self.body().set_attributes(id, known.attributes.into_iter().map_while(|it| it));
        self.op.results.extend(known.result.map(|ty| (0, ty)));
        self.define_results(span).map(|()| true)
    }

    /// For the op that has just been read from `start` on.
    pub(super) fn remember_op(&mut self, start: usize) {
        let (op, meaning) = (&self.op, self.op.def.meaning);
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
            let (span, names) = (self.cursor.span_from(start), op.uses.iter().map(|it| it.span));
            self.repeats.remember(self.cursor.bytes(), span, names, known);
        }
    }
}

/// The ops that we remember end in a type or an attribute, which only punctuation can prolong.
#[inline]
fn ends_op(cursor: &Cursor) -> bool {
    matches!(cursor.peek(), b'%' | b'a'..=b'z' | b'"' | b'}' | b'^')
}
