//! Memory on the stack.

use phiground_ir::table::IntOp;

use super::{Builder, Part};
use crate::machine::registers::RSP;
use crate::machine::{Arg, Base, Function, Opcode, STACK_ALIGNMENT, Size, SlotData};

/// Well below what the 32 bits of an offset can reach.
const MAX_FRAME_BYTES: u64 = 1 << 30;

impl Builder<'_> {
    /// Memory that lasts as long as the function runs, and is the same each time that this code does.
    pub fn slot(&mut self, size: u64, align: u64) -> Part {
        let slack = align.saturating_sub(STACK_ALIGNMENT.into());
        // Even an empty slot has an address of its own.
        let size = size.max(1).saturating_add(slack);
        self.count_in_frame(size.saturating_add(STACK_ALIGNMENT.into()));
        let slot = self.function.slots.push(SlotData { size: size as u32, align: (align - slack) as u32 });
        self.align_up(Part::Address(Base::Slot(slot), 0), align)
    }

    /// New memory each time that this code runs.
    pub fn allocate_on_stack(&mut self, size: Part, align: u64) -> Part {
        let unit = i64::from(STACK_ALIGNMENT);
        let padded = self.offset(size, (align as i64).max(unit) - 1);
        let rounded = self.word_op(IntOp::And, padded, Part::Int(-unit));
        let args = [Arg::write(RSP, Size::Quad), self.source(rounded, Size::Quad)];
        self.emit(Opcode::Sub, Size::Quad, &args);
        self.function.moves_stack = true;
        let start = self.volatile(|builder| builder.reg(Part::Address(Base::AboveOutgoing, 0), Size::Quad));
        self.align_up(start.into(), align)
    }

    pub fn save_stack(&mut self) -> Part {
        self.produce(Opcode::Mov, Size::Quad, Arg::read(RSP, Size::Quad)).into()
    }

    pub fn restore_stack(&mut self, saved: Part) {
        let saved = self.source(saved, Size::Quad);
        self.emit(Opcode::Mov, Size::Quad, &[Arg::write(RSP, Size::Quad), saved]);
        self.restores_stack = true;
    }

    /// The function, unless its frame is too large.
    pub fn finish(mut self) -> Option<Function> {
        if self.restores_stack && !self.function.moves_stack {
            for block in self.function.blocks.keys() {
                let mut insts = std::mem::take(&mut self.function.blocks[block].insts);
                insts.retain(|&inst| self.function.args(inst).first() != Some(&Arg::write(RSP, Size::Quad)));
                self.function.blocks[block].insts = insts;
            }
        }
        (self.frame_bytes <= MAX_FRAME_BYTES).then_some(self.function)
    }

    pub(super) fn count_in_frame(&mut self, bytes: u64) {
        self.frame_bytes = self.frame_bytes.saturating_add(bytes);
    }

    /// Rounds up an address that is aligned like the stack.
    fn align_up(&mut self, pointer: Part, align: u64) -> Part {
        if align <= STACK_ALIGNMENT.into() {
            return pointer;
        }
        let beyond = self.offset(pointer, align as i64 - 1);
        self.word_op(IntOp::And, beyond, Part::Int(-(align as i64)))
    }
}
