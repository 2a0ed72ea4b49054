//! Memory on the stack, and the last checks on a finished function.
//!
//! A *slot* is memory at a fixed place in the frame. Other memory is allocated by lowering the stack pointer.
//! Addresses and sizes are [`Part`]s: registers, constants or fixed addresses. A *probe* touches a page of
//! the stack, so that a large allocation cannot step over the guard page.

use phiground_ir::Value;
use phiground_ir::table::{IntOp, IntPredicate};
use regalloc2::PReg;

use super::library::Unreachable;
use super::{Builder, Int, Part, Scalar};
use crate::machine::registers::RSP;
use crate::machine::{
    Arg, Base, Function, MAX_FRAME_BYTES, Opcode, ProtectorLayer, STACK_ALIGNMENT, Size, SlotData,
};

/// Why the code that has been built cannot be used.
pub enum BuildFailure {
    FrameTooLarge,
    NeedsSse,
    /// Inline assembly uses this register, which the frame needs for itself.
    Reserved(PReg),
    Unreachable(Unreachable),
}

impl Builder<'_> {
    /// Memory that lasts as long as the function runs, and is the same each time that this code does.
    pub fn slot(&mut self, size: u64, align: u64) -> Part {
        self.slot_in_layer(size, align, ProtectorLayer::Ordinary)
    }

    /// A slot that a stack protector puts at a certain distance from its guard.
    pub fn slot_in_layer(&mut self, size: u64, align: u64, layer: ProtectorLayer) -> Part {
        // A slot that needs more alignment than the stack has gets spare bytes, and its address is rounded
        // up.
        let slack = align.saturating_sub(STACK_ALIGNMENT.into());
        // Even an empty slot has an address of its own.
        let size = size.max(1).saturating_add(slack);
        self.count_in_frame(size.saturating_add(STACK_ALIGNMENT.into()));
        // A size that does not fit has been counted, so `finish` fails before anything reads it.
        let size = u32::try_from(size).unwrap_or(u32::MAX);
        let slot = self.function.slots.push(SlotData { size, align: (align - slack) as u32 });
        if layer != ProtectorLayer::Ordinary {
            self.function.layers[slot] = layer;
        }
        self.align_up(Part::Address(Base::Slot(slot), 0), align)
    }

    /// Notes that the latest slot is the memory of an alloca, so that the source map can say so.
    pub fn name_last_slot(&mut self, address: Value) {
        if let Some((slot, _)) = self.function.slots.last() {
            self.function.allocas[slot] = Some(address);
        }
    }

    /// Lowers the stack pointer, and so gives new memory each time that this code runs.
    pub fn allocate_on_stack(&mut self, size: Part, align: u64) -> Part {
        if let Part::Int(known) = size {
            self.count_in_frame(known as u64);
        }
        let unit = i64::from(STACK_ALIGNMENT);
        let padded = self.offset(size, (align as i64).max(unit) - 1);
        let rounded = self.word_op(IntOp::And, padded, Part::Int(-unit));
        match self.function.rules.probe_interval() {
            Some(interval) => self.lower_stack_with_probes(rounded, interval),
            None => self.lower_stack(rounded),
        }
        self.function.moves_stack = true;
        // The stack arguments of calls stay at the stack pointer, so the new memory starts above them.
        let start = self.volatile(|builder| builder.reg(Part::Address(Base::AboveOutgoing, 0), Size::Quad));
        self.align_up(start.into(), align)
    }

    fn lower_stack(&mut self, bytes: Part) {
        let args = [Arg::write(RSP, Size::Quad), self.source(bytes, Size::Quad)];
        self.emit(Opcode::Sub, Size::Quad, &args);
    }

    /// Touches the stack before the first step, since the prologue may have left most of a page untouched.
    fn lower_stack_with_probes(&mut self, bytes: Part, interval: i64) {
        let probe = |builder: &mut Self| {
            builder.volatile(|builder| builder.emit(Opcode::Or, Size::Quad, &Arg::stack_probe()))
        };
        let each_page = self.new_block();
        let last_step = self.new_block();
        let remaining = self.add_parameter(each_page, Scalar::WORD);
        self.jump(each_page, &[(bytes, Scalar::WORD)]);
        self.block = each_page;
        probe(self);
        let is_last = self.compare(IntPredicate::Ule, Int::word(remaining), Int::word(Part::Int(interval)));
        self.branch_away(is_last, last_step);
        self.lower_stack(Part::Int(interval));
        let less = self.offset(remaining, -interval);
        self.jump(each_page, &[(less, Scalar::WORD)]);
        self.block = last_step;
        self.lower_stack(remaining);
        probe(self);
    }

    pub fn save_stack(&mut self) -> Part {
        self.produce(Opcode::Mov, Size::Quad, Arg::read(RSP, Size::Quad)).into()
    }

    pub fn restore_stack(&mut self, saved: Part) {
        let saved = self.source(saved, Size::Quad);
        self.emit(Opcode::Mov, Size::Quad, &[Arg::write(RSP, Size::Quad), saved]);
        self.restores_stack = true;
    }

    /// Returns the function that has been built. Restores of a stack pointer that never moves are dropped.
    pub fn finish(mut self) -> Result<Function, BuildFailure> {
        if self.frame_bytes > MAX_FRAME_BYTES {
            return Err(BuildFailure::FrameTooLarge);
        }
        if self.has_used_vector_register && self.function.rules.lacks_sse {
            return Err(BuildFailure::NeedsSse);
        }
        if let Some(function) = self.unreachable {
            return Err(BuildFailure::Unreachable(function));
        }
        if self.outgoing_align > STACK_ALIGNMENT.into() {
            self.keep_stack_aligned(self.outgoing_align as u32);
        }
        if let Some(register) = (self.asm_registers & self.function.reserved_registers()).into_iter().next() {
            return Err(BuildFailure::Reserved(register));
        }
        if self.restores_stack && !self.function.moves_stack {
            for block in self.function.blocks.keys() {
                let mut insts = std::mem::take(&mut self.function.blocks[block].insts);
                insts.retain(|&inst| self.function.args(inst).first() != Some(&Arg::write(RSP, Size::Quad)));
                self.function.blocks[block].insts = insts;
            }
        }
        Ok(self.function)
    }

    /// Has the prologue align the stack pointer, and aligns it again wherever the body lowers it.
    fn keep_stack_aligned(&mut self, align: u32) {
        let function = &mut self.function;
        function.rules.realignment = function.rules.realignment.max(Some(align));
        let args = [Arg::write(RSP, Size::Quad), Arg::Immediate(-i64::from(align))];
        for block in function.blocks.keys() {
            for inst in std::mem::take(&mut function.blocks[block].insts) {
                let lowers = inst.opcode == Opcode::Sub && function.args(inst)[0] == args[0];
                let rounding = lowers.then(|| function.inst(Opcode::And, Size::Quad, &args, inst.origin));
                function.blocks[block].insts.extend([inst].into_iter().chain(rounding));
            }
        }
    }

    /// Adds to the bound on the frame's size that [`Self::finish`] checks.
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
