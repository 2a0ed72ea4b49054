//! Ops on pointers, and the accesses that pointers and memrefs share.
//!
//! A [`Register`] is a 64-bit word of the frame, and a [`FrameSlot`] is the registers that hold one value. An
//! access of one small scalar is an [`Action`], which the dispatch loop runs itself. Everything else is a
//! [`SlowAction`].

use phiground_ir::dialects::llvm::IN_BOUNDS;
use phiground_ir::table::Marker;
use phiground_ir::{Meaning, OpRef, Type};

use super::{Translator, refuse};
use crate::code::{Action, Argument, FrameSlot, Register, SlowAction};
use crate::memory::{ObjectKind, Overlap};
use crate::scalars::is_composite;
use crate::stop::{Result, Stop};

impl Translator<'_> {
    pub(super) fn memory(&mut self, op: OpRef) -> Result<()> {
        let registers: Vec<Register> = self.slots(op.operands())?.iter().map(|slot| slot.register).collect();
        let action: Action = match op.meaning() {
            Meaning::Alloca | Meaning::Alloc => return self.allocate(op, registers),
            Meaning::ElementAddress => return self.element_address(op),
            Meaning::Load => {
                let to = self.result(op)?;
                let address = self.address(op.operands())?;
                let ty = op.result_type(0);
                if self.is_one_word_scalar(to, ty) {
                    Action::Load { to: to.register, address, width: to.bits }
                } else {
                    SlowAction::Load { to, address, ty }.into()
                }
            }
            Meaning::Store => {
                let from = self.operand(op, 0)?;
                let ty = op.operand_type(0);
                let address = self.address(&op.operands()[1..])?;
                self.observe_if_volatile(op, from);
                if self.is_one_word_scalar(from, ty) {
                    Action::Store { from: from.register, address, width: from.bits }
                } else {
                    SlowAction::Store { from, address, ty }.into()
                }
            }
            Meaning::MemSet | Meaning::MemCopy | Meaning::MemMove | Meaning::VaCopy => {
                let count = match op.meaning() {
                    Meaning::VaCopy => Ok(self.variadic_convention()?.list_bytes()),
                    _ => op.byte_count(),
                };
                let count = self.number_or_value(count.map(|count| count as i64))?.register;
                let target = registers[0];
                let source = registers[1];
                let overlap =
                    if op.meaning() == Meaning::MemMove { Overlap::Allowed } else { Overlap::Forbidden };
                match op.meaning() {
                    Meaning::MemSet => SlowAction::Fill { target, byte: source, count }.into(),
                    _ => SlowAction::Copy { target, source, count, overlap }.into(),
                }
            }
            Meaning::Marker(marker @ (Marker::LifetimeStart | Marker::LifetimeEnd)) => {
                // The pointer is the last operand, whether or not a size comes before it.
                let address = registers[registers.len() - 1];
                SlowAction::Lifetime { address, starts: marker == Marker::LifetimeStart }.into()
            }
            Meaning::StackSave => SlowAction::StackSave(self.result(op)?.register).into(),
            Meaning::StackRestore => SlowAction::StackRestore(registers[0]).into(),
            Meaning::VaStart => {
                let bits = self.variadic_convention()?.list_bytes() as u32 * 8;
                let misplaced = || Stop::undefined("this function takes no variadic arguments");
                let (register, _) = self.function.va_list.ok_or_else(misplaced)?;
                let is_target_assumed = self.program.target.is_assumed;
                SlowAction::VaStart {
                    list: registers[0],
                    initial: FrameSlot { register, bits },
                    is_target_assumed,
                }
                .into()
            }
            Meaning::VaArg => {
                let to = Argument { slot: self.result(op)?, ty: op.result_type(0), by_value: None };
                SlowAction::VaArg { to, list: registers[0], convention: self.variadic_convention()? }.into()
            }
            // The other markers have no effect on a run.
            _ => Action::Nothing,
        };
        self.emit(action);
        Ok(())
    }

    /// Where programs are compared, what a volatile op stores is part of their behaviour.
    pub(super) fn observe_if_volatile(&mut self, op: OpRef, stored: FrameSlot) {
        if self.program.model.is_some() && op.is_volatile() {
            self.emit(SlowAction::Observe(stored));
        }
    }

    fn is_one_word_scalar(&self, slot: FrameSlot, ty: Type) -> bool {
        (1..=64).contains(&slot.bits) && !is_composite(self.context, ty)
    }

    /// Translates an allocation. `counts` are the op's operands, whose product is the number of elements
    /// unless the result is a memref.
    fn allocate(&mut self, op: OpRef, counts: Vec<Register>) -> Result<()> {
        let element_size = self.element_size(op.allocation().ok_or_else(|| refuse(op))?.element)?;
        let kind = if op.meaning() == Meaning::Alloc { ObjectKind::Heap } else { ObjectKind::Stack };
        if self.context[op.result_type(0)].as_memref().is_some() {
            if kind == ObjectKind::Stack {
                self.release_at_end_of_scope();
            }
            return self.allocate_memref(op, kind, op.port("sizes"));
        }
        let to = self.result(op)?.register;
        self.emit(SlowAction::Allocate {
            to,
            kind,
            counts,
            element_size,
            align: op.alignment().unwrap_or(1),
        });
        Ok(())
    }

    /// Translates a `getelementptr` into *steps*: one `Offset` for each variable index, and one for the
    /// constant.
    fn element_address(&mut self, op: OpRef) -> Result<()> {
        let offset = op.address_offset().ok_or_else(|| refuse(op))?;
        let to = self.result(op)?.register;
        let mut base = self.operand(op, 0)?.register;
        let has_one_step = offset.scaled.len() + usize::from(offset.constant != 0) <= 1;
        // Steps are taken in another order than the op's, so only a lone one is sure to stay near the object.
        let in_bounds =
            has_one_step && op.int("noWrapFlags").is_some_and(|flags| flags & IN_BOUNDS == IN_BOUNDS);
        // In the list of steps, `Ok` is a number and `Err` is a value. There is always a step, so that `to`
        // is written.
        let constant = (offset.constant != 0 || offset.scaled.is_empty()).then_some((Ok(offset.constant), 1));
        for (index, scale) in offset.scaled.iter().map(|&(index, scale)| (Err(index), scale)).chain(constant)
        {
            let FrameSlot { register: index, bits } = self.number_or_value(index)?;
            let scale = self.number(scale as u64)?.register;
            self.emit(Action::Offset { to, base, index, scale, width: bits.min(64) as u8, in_bounds });
            base = to;
        }
        Ok(())
    }
}
