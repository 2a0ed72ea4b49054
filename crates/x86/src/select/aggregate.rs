//! `extractvalue` and `insertvalue`, which read and replace a member of a struct or an array.
//!
//! A small aggregate is held as the list of its members' *parts*, each a register or a constant, so these ops
//! only rearrange the list. A large aggregate is *boxed*: its one part is the address of memory that holds
//! it. That memory never changes, so an extracted member may point into it, and an insertion works on a copy.

use std::ops::Range;

use phiground_ir::{OpRef, Type};

use super::{Selected, Selector, Unsupported};

impl Selector<'_> {
    pub(super) fn extract_value(&mut self, op: OpRef) -> Selected {
        let whole = op.operands()[0];
        let result = op.results()[0];
        let (parts, (offset, member)) = (self.parts(whole)?, self.member(op)?);
        if !self.repr_of(whole)?.is_boxed {
            return self.define(result, &parts[self.pieces_of_member(op)?]);
        }
        let memory = self.build.offset(parts[0], offset as i64);
        let repr = self.repr(member)?;
        let member = if repr.is_boxed {
            [memory].into_iter().collect()
        } else {
            self.build.load_all(memory, &repr.pieces)
        };
        self.define(result, &member)
    }

    pub(super) fn insert_value(&mut self, op: OpRef) -> Selected {
        let whole = op.operands()[0];
        let member = op.operands()[1];
        let repr = self.repr_of(whole)?;
        let mut parts = self.parts(whole)?;
        if repr.is_boxed {
            parts[0] = self.copy_boxed_value(parts[0], repr);
            let target = self.build.offset(parts[0], self.member(op)?.0 as i64);
            self.store_value(target, member)?;
        } else {
            parts[self.pieces_of_member(op)?].copy_from_slice(&self.parts(member)?);
        }
        self.define(op.results()[0], &parts)
    }

    /// The offset in bytes and the type of the member that the op names.
    fn member(&self, op: OpRef) -> Selected<(u64, Type)> {
        self.context.member_at(op.operand_type(0), op.position()).ok_or(Unsupported::Type(op.operand_type(0)))
    }

    /// Which of the pieces of the op's aggregate are those of the member that it names.
    fn pieces_of_member(&self, op: OpRef) -> Selected<Range<usize>> {
        let (offset, member) = self.member(op)?;
        let start = self.repr(op.operand_type(0))?.pieces.partition_point(|piece| piece.offset < offset);
        Ok(start..start + self.repr(member)?.pieces.len())
    }
}
