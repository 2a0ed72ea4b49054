//! Atomic updates. A run has one thread, so each is a load, some arithmetic and a store, and a fence does nothing.
//!
//! A [`FrameSlot`] names the registers that hold a value. The helpers emit instructions and return the slot
//! where the result will be when the code runs.

use phiground_ir::eval::Operation;
use phiground_ir::table::{CheckedOp, IntOp, IntPredicate};
use phiground_ir::{AtomicOp, OpRef};

use super::{Translator, refuse};
use crate::code::{Action, FrameSlot, SlowAction};
use crate::scalars::is_composite;
use crate::stop::Result;

impl Translator<'_> {
    pub(super) fn atomic_update(&mut self, op: OpRef) -> Result<()> {
        let update = op.atomic_update().ok_or_else(|| refuse(op))?;
        let ty = op.result_type(0);
        let operand = match update.operation {
            AtomicOp::Exchange => self.slot(update.operand)?,
            _ if is_composite(self.context, ty) => return Err(self.refuse_type(ty)),
            _ => self.field(update.operand)?.slot,
        };
        let old = self.result(op)?;
        let address = self.address(update.place)?;
        self.emit(SlowAction::Load { to: old, address, ty });
        let new = self.updated(update.operation, old, operand)?;
        self.observe_if_volatile(op, new);
        self.emit(SlowAction::Store { from: new, address, ty });
        Ok(())
    }

    /// Translates `cmpxchg`, which gives the old value and whether it was replaced. A weak exchange never
    /// fails spuriously.
    pub(super) fn compare_exchange(&mut self, op: OpRef) -> Result<()> {
        let ty = op.operand_type(1);
        let address = self.operand(op, 0)?.register;
        let expected = self.field(op.operands()[1])?.slot;
        let desired = self.operand(op, 2)?;
        let old = self.fresh(expected.bits)?;
        self.emit(SlowAction::Load { to: old, address, ty });
        let is_equal = self.compare(IntPredicate::Eq, [old, expected])?;
        let new = self.chosen(is_equal, desired, old)?;
        self.observe_if_volatile(op, new);
        self.emit(SlowAction::Store { from: new, address, ty });

        let pair = self.result(op)?;
        let (flag_offset, _) = self.context.member_at(op.result_type(0), &[1]).ok_or_else(|| refuse(op))?;
        let padding = self.zero(pair.bits)?;
        self.copy(pair, padding);
        self.emit(SlowAction::InsertBits { to: pair.register, start: 0, from: old });
        self.emit(SlowAction::InsertBits { to: pair.register, start: 8 * flag_offset, from: is_equal });
        Ok(())
    }

    /// Emits the computation of the value that the update stores.
    fn updated(&mut self, operation: AtomicOp, old: FrameSlot, operand: FrameSlot) -> Result<FrameSlot> {
        match operation {
            AtomicOp::Exchange => Ok(operand),
            AtomicOp::Int(op) => self.computed(Operation::Int(op), old, operand),
            AtomicOp::Float(op) => self.computed(Operation::Float(op), old, operand),
            AtomicOp::Nand => {
                let both = self.computed(Operation::Int(IntOp::And), old, operand)?;
                let ones = self.integer(-1, old.bits)?;
                self.computed(Operation::Int(IntOp::Xor), both, ones)
            }
            AtomicOp::IncrementWrapping => {
                let one = self.integer(1, old.bits)?;
                let next = self.computed(Operation::Int(IntOp::Add), old, one)?;
                let wraps = self.compare(IntPredicate::Uge, [old, operand])?;
                let zero = self.zero(old.bits)?;
                self.chosen(wraps, zero, next)
            }
            // Zero less one is the highest number, so the minimum covers both reasons to wrap.
            AtomicOp::DecrementWrapping => {
                let one = self.integer(1, old.bits)?;
                let previous = self.computed(Operation::Int(IntOp::Sub), old, one)?;
                self.computed(Operation::Int(IntOp::MinU), previous, operand)
            }
            AtomicOp::SubtractIfEnough => {
                let difference = self.computed(Operation::Int(IntOp::Sub), old, operand)?;
                let is_enough = self.compare(IntPredicate::Uge, [old, operand])?;
                self.chosen(is_enough, difference, old)
            }
            AtomicOp::SubtractSaturating => {
                self.computed(Operation::Saturating(CheckedOp::SubU), old, operand)
            }
        }
    }

    /// Emits `left operation right` into a new slot.
    fn computed(&mut self, operation: Operation, left: FrameSlot, right: FrameSlot) -> Result<FrameSlot> {
        let result = self.fresh(left.bits)?;
        self.emit_scalar(operation, result, [left, right]);
        Ok(result)
    }

    /// Emits a select into a new slot.
    fn chosen(&mut self, condition: FrameSlot, if_true: FrameSlot, if_false: FrameSlot) -> Result<FrameSlot> {
        let to = self.fresh(if_true.bits)?;
        let choices = [if_true.register, if_false.register];
        self.emit(Action::Select { to, condition: condition.register, choices });
        Ok(to)
    }
}
