//! The *cell* that a load or a store touches, and which writes may change it. `gvn` and `licm` both ask.

use phiground_ir::analysis::AliasAnalysis;
use phiground_ir::table::Effects;
use phiground_ir::{Body, Context, Meaning, OpRef, Type, Value};
use smallvec::SmallVec;

/// The most offsets that are added up on the way from an address to its base.
const MAX_OFFSETS: usize = 8;

/// The memory that a load or a store touches: `base` and a constant offset, or the memref `base` and indices.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Cell {
    pub base: Value,
    pub offset: i32,
    pub indices: SmallVec<[Value; 2]>,
    pub ty: Type,
}

/// A volatile or atomic load counts as a write, since another thread's stores may become visible through it.
pub(crate) fn may_write(op: OpRef) -> bool {
    matches!(op.effects(), Effects::Writes | Effects::Anything)
        && !matches!(op.meaning(), Meaning::Debug(_) | Meaning::Hint | Meaning::Assert)
}

impl Cell {
    /// The cell of a load or a store that is neither volatile nor atomic.
    pub fn of(op: OpRef) -> Option<Self> {
        let body = op.body;
        let (ty, operands) = match (op.meaning(), op.effects()) {
            (Meaning::Load, Effects::Reads) => (op.result_type(0), op.operands()),
            (Meaning::Store, Effects::Writes) => (op.operand_type(0), &op.operands()[1..]),
            _ => return None,
        };
        let indices = operands[1..].iter().map(|&index| body.resolve(index)).collect();
        let mut cell = Self { base: body.resolve(operands[0]), offset: 0, indices, ty };
        for _ in 0..MAX_OFFSETS {
            let Some((base, offset)) = cell.step_towards_base(op.context, body) else { break };
            cell.base = base;
            cell.offset = offset;
        }
        Some(cell)
    }

    /// Whether an op of which [`may_write`] is true may change this cell.
    pub fn may_be_written_by(&self, write: OpRef, aliasing: &AliasAnalysis) -> bool {
        let may_alias = |address: Value| aliasing.may_alias(write.body.resolve(address), self.base);
        let may_be_address = |value: Value| write.context[write.body.type_of(value)].scalar_width().is_none();
        match (write.effects(), write.meaning()) {
            (Effects::Anything, _) => true,
            (_, Meaning::Store) => {
                may_alias(write.operands()[1])
                    && !Cell::of(write)
                        .is_some_and(|written| written.is_apart_from(self, write.context, write.body))
            }
            (_, Meaning::MemSet | Meaning::MemCopy | Meaning::MemMove) => may_alias(write.operands()[0]),
            (_, Meaning::MemRefCopy) => may_alias(write.operands()[1]),
            _ => write.operands().iter().any(|&operand| may_be_address(operand) && may_alias(operand)),
        }
    }

    /// The same address from another base, if the present base is that one plus a constant.
    fn step_towards_base(&self, context: &Context, body: &Body) -> Option<(Value, i32)> {
        let op = body.view(context, body.defining_op(self.base)?);
        if op.meaning() != Meaning::ElementAddress {
            return None;
        }
        let step = op.address_offset().filter(|offset| offset.scaled.is_empty())?.constant;
        Some((body.resolve(op.operands()[0]), self.offset.checked_add(step.try_into().ok()?)?))
    }

    /// Whether two cells have one base, and constant offsets or indices that keep them from overlapping.
    fn is_apart_from(&self, other: &Self, context: &Context, body: &Body) -> bool {
        if self.base != other.base {
            return false;
        }
        if let Some(memref) = context[body.type_of(self.base)].as_memref() {
            let differ = |(&one, &other): (&Value, &Value)| {
                body.constant_int(context, one)
                    .zip(body.constant_int(context, other))
                    .is_some_and(|(a, b)| a != b)
            };
            // A layout may map two lists of indices to one element, as a stride of 0 does.
            return memref.layout.is_none() && self.indices.iter().zip(&other.indices).any(differ);
        }
        let ends_before = |first: &Self, second: &Self| {
            let gap = i128::from(second.offset) - i128::from(first.offset);
            context.layout(first.ty).is_some_and(|layout| i128::from(layout.size) <= gap)
        };
        ends_before(self, other) || ends_before(other, self)
    }
}
