//! Ops on pointers, and the accesses that pointers and memrefs share.

use phiground_ir::dialects::llvm::IN_BOUNDS;
use phiground_ir::table::Marker;
use phiground_ir::{Meaning, OpRef, Type};

use super::{Translator, refuse};
use crate::code::{Action, Argument, Rare, Register, Slot};
use crate::memory::Kind;
use crate::scalars::is_composite;
use crate::stop::{Result, Stop};

impl Translator<'_> {
    pub(super) fn memory(&mut self, op: OpRef) -> Result<()> {
        let registers: Vec<Register> = self.slots(op.operands())?.iter().map(|slot| slot.register).collect();
        let action: Action = match op.meaning() {
            Meaning::Alloca | Meaning::Alloc => return self.allocate(op, registers),
            Meaning::ElementAddress => return self.element_address(op),
            Meaning::Load => {
                let (to, address, ty) = (self.result(op)?, self.address(op.operands())?, op.result_type(0));
                match self.is_one_word_scalar(to, ty) {
                    true => Action::Load { to: to.register, address, width: to.bits },
                    false => Rare::Load { to, address, ty }.into(),
                }
            }
            Meaning::Store => {
                let (from, ty) = (self.operand(op, 0)?, op.operand_type(0));
                let address = self.address(&op.operands()[1..])?;
                if self.program.model.is_some() && op.is_volatile() {
                    self.emit(Rare::Observe(from));
                }
                match self.is_one_word_scalar(from, ty) {
                    true => Action::Store { from: from.register, address, width: from.bits },
                    false => Rare::Store { from, address, ty }.into(),
                }
            }
            Meaning::MemSet | Meaning::MemCopy | Meaning::MemMove | Meaning::VaCopy => {
                let count = match op.meaning() {
                    Meaning::VaCopy => Ok(self.variadic_convention()?.list_bytes()),
                    _ => op.byte_count(),
                };
                let count = self.item(count.map(|count| count as i64))?.register;
                let (target, source, may_overlap) =
                    (registers[0], registers[1], op.meaning() == Meaning::MemMove);
                match op.meaning() {
                    Meaning::MemSet => Rare::Fill { target, byte: source, count }.into(),
                    _ => Rare::Copy { target, source, count, may_overlap }.into(),
                }
            }
            Meaning::Marker(marker @ (Marker::LifetimeStart | Marker::LifetimeEnd)) => {
                let address = registers[registers.len() - 1];
                Rare::Lifetime { address, starts: marker == Marker::LifetimeStart }.into()
            }
            Meaning::StackSave => Rare::StackSave(self.result(op)?.register).into(),
            Meaning::StackRestore => Rare::StackRestore(registers[0]).into(),
            Meaning::VaStart => {
                let bits = self.variadic_convention()?.list_bytes() as u32 * 8;
                let misplaced = || Stop::undefined("this function takes no variadic arguments");
                let (register, _) = self.function.va_list.ok_or_else(misplaced)?;
                let is_target_assumed = self.program.target.is_assumed;
                Rare::VaStart { list: registers[0], initial: Slot { register, bits }, is_target_assumed }
                    .into()
            }
            Meaning::VaArg => {
                let to = Argument { slot: self.result(op)?, ty: op.result_type(0), by_value: None };
                Rare::VaArg { to, list: registers[0], convention: self.variadic_convention()? }.into()
            }
            _ => Action::Nothing,
        };
        self.emit(action);
        Ok(())
    }

    fn is_one_word_scalar(&self, slot: Slot, ty: Type) -> bool {
        (1..=64).contains(&slot.bits) && !is_composite(self.context, ty)
    }

    fn allocate(&mut self, op: OpRef, counts: Vec<Register>) -> Result<()> {
        let spacing = self.spacing(op.allocation().ok_or_else(|| refuse(op))?.element)?;
        let kind = if op.meaning() == Meaning::Alloc { Kind::Heap } else { Kind::Stack };
        if self.context[op.result_type(0)].as_memref().is_some() {
            if kind == Kind::Stack {
                self.release_at_end_of_scope();
            }
            return self.allocate_memref(op, kind, op.port("sizes"));
        }
        let to = self.result(op)?.register;
        self.emit(Rare::Allocate { to, kind, counts, spacing, align: op.alignment().unwrap_or(1) });
        Ok(())
    }

    fn element_address(&mut self, op: OpRef) -> Result<()> {
        let offset = op.address_offset().ok_or_else(|| refuse(op))?;
        let (to, mut base) = (self.result(op)?.register, self.operand(op, 0)?.register);
        let has_one_step = offset.scaled.len() + usize::from(offset.constant != 0) <= 1;
        // Steps are taken in another order than the op's, so only a lone one is sure to stay near the object.
        let in_bounds =
            has_one_step && op.int("noWrapFlags").is_some_and(|flags| flags & IN_BOUNDS == IN_BOUNDS);
        let constant = (offset.constant != 0 || offset.scaled.is_empty()).then_some((Ok(offset.constant), 1));
        for (index, scale) in offset.scaled.iter().map(|&(index, scale)| (Err(index), scale)).chain(constant)
        {
            let (Slot { register: index, bits }, scale) =
                (self.item(index)?, self.number(scale as u64)?.register);
            self.emit(Action::Offset { to, base, index, scale, width: bits.min(64) as u8, in_bounds });
            base = to;
        }
        Ok(())
    }
}
