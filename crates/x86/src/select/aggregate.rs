//! The members of structs and arrays, and the lanes of `<2 x float>`.

use std::ops::Range;

use phiground_ir::table::IntOp;
use phiground_ir::{OpRef, Type};

use super::shape::is_float_pair;
use super::{Selected, Selector, Unsupported};
use crate::build::{Int, Part};
use crate::machine::Size;

impl Selector<'_> {
    pub(super) fn extract_value(&mut self, op: OpRef) -> Selected {
        let (whole, result) = (op.operands()[0], op.results()[0]);
        let (parts, (offset, member)) = (self.parts(whole)?, self.member(op)?);
        if !self.shape_of(whole)?.is_boxed {
            return self.define(result, &parts[self.pieces_of_member(op)?]);
        }
        let (memory, shape) = (self.build.offset(parts[0], offset as i64), self.shape(member)?);
        let member = if shape.is_boxed {
            [memory].into_iter().collect()
        } else {
            self.build.load_all(memory, &shape.pieces)
        };
        self.define(result, &member)
    }

    pub(super) fn insert_value(&mut self, op: OpRef) -> Selected {
        let (whole, member) = (op.operands()[0], op.operands()[1]);
        let (shape, mut parts) = (self.shape_of(whole)?, self.parts(whole)?);
        if shape.is_boxed {
            parts[0] = self.copy_of_box(parts[0], shape);
            let target = self.build.offset(parts[0], self.member(op)?.0 as i64);
            self.store_value(target, member)?;
        } else {
            parts[self.pieces_of_member(op)?].copy_from_slice(&self.parts(member)?);
        }
        self.define(op.results()[0], &parts)
    }

    /// Extracts or inserts an element, by way of the 64 bits of the pair.
    pub(super) fn lane(&mut self, op: OpRef) -> Selected {
        let operands = op.operands();
        if !is_float_pair(&self.context[op.operand_type(0)]) {
            return Err(Unsupported::Type(op.operand_type(0)));
        }
        let (pair, lane) = (self.part(operands[0])?, self.word(operands[operands.len() - 1], false)?);
        let (bits, start) = (
            self.build.float_to_bits(pair, Size::Quad).low,
            self.build.word_op(IntOp::Shl, lane, Part::Int(5)),
        );
        let old = self.build.word_op(IntOp::ShrU, bits, start);
        let result = if let [_, element, _] = *operands {
            let new = self.build.float_to_bits(self.part(element)?, Size::Long);
            let change = self.build.int_op(IntOp::Xor, Int::narrow(old, 32), new);
            let change = self.build.resize(change, 64, false).low;
            let change = self.build.word_op(IntOp::Shl, change, start);
            let bits = self.build.word_op(IntOp::Xor, bits, change);
            self.build.float_from_bits(bits, Size::Quad)
        } else {
            self.build.float_from_bits(old, Size::Long)
        };
        self.define_part(op, result)
    }

    fn member(&self, op: OpRef) -> Selected<(u64, Type)> {
        self.context.member_at(op.operand_type(0), op.position()).ok_or(Unsupported::Type(op.operand_type(0)))
    }

    /// Which of the pieces of the op's aggregate are those of the member that it names.
    fn pieces_of_member(&self, op: OpRef) -> Selected<Range<usize>> {
        let (offset, member) = self.member(op)?;
        let start = self.shape(op.operand_type(0))?.pieces.partition_point(|piece| piece.offset < offset);
        Ok(start..start + self.shape(member)?.pieces.len())
    }
}
