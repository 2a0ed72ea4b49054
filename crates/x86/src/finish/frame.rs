//! The stack frame, with the code that makes it and takes it down.
//!
//! From the top: the return address, saved registers, slots, and the stack arguments of calls. A leaf with
//! few slots keeps them in the red zone. Only a function that moves the stack pointer has a frame pointer.

use cranelift_entity::SecondaryMap;
use phiground_ir::Span;
use regalloc2::{PReg, PRegSet};

use crate::machine::registers::{CALLEE_SAVED, R11, RBP, RSP};
use crate::machine::{Address, Arg, Base, Function, Inst, Opcode, STACK_ALIGNMENT, Size, Slot};

/// So many bytes below the stack pointer are safe from signal handlers.
const RED_ZONE: i32 = 128;

pub struct Frame {
    /// Where each slot starts, from the bottom of the frame.
    offsets: SecondaryMap<Slot, i32>,
    /// The bottom of the frame, as an instruction of the body addresses it.
    bottom: (PReg, i32),
    /// The bytes below the saved registers.
    size: i32,
    outgoing: i32,
    /// The frame pointer, if there is one, comes first.
    saved: Vec<PReg>,
}

impl Frame {
    pub fn build(function: &mut Function, spills: Slot) -> Self {
        guard_second_returns(function, spills);
        let frame = Self::lay_out(function);
        if !frame.saved.is_empty() || frame.reserved() > 0 {
            let origin = function.blocks[Function::ENTRY].origin;
            let prologue = frame.prologue(function, origin);
            function.blocks[Function::ENTRY].insts.splice(..0, prologue);
            function.rewrite_blocks(|function, _, insts| {
                insts.iter_mut().for_each(|inst| frame.copy_bare_pointer(function, inst));
                if let Some(last) = insts.pop_if(|last| last.opcode == Opcode::Return) {
                    insts.extend(frame.epilogue(function, last.origin).into_iter().chain([last]));
                }
            });
        }
        frame
    }

    /// The address with a register in place of a base in the frame.
    #[inline]
    pub fn resolve(&self, address: Address) -> Address {
        let (pointer, bottom) = self.bottom;
        let (register, start) = match address.base {
            Base::Slot(slot) => (pointer, bottom + self.offsets[slot]),
            Base::Incoming => (pointer, bottom + self.size + self.pushed() + 8),
            Base::Outgoing => (RSP, 0),
            Base::AboveOutgoing => (RSP, self.outgoing),
            _ => return address,
        };
        Address { base: Base::Reg(register.into()), offset: start + address.offset, ..address }
    }

    fn lay_out(function: &Function) -> Self {
        let (mut used, mut is_addressed) = (PRegSet::empty(), SecondaryMap::<Slot, bool>::new());
        for arg in function.blocks.values().flat_map(|data| &data.insts).flat_map(|&inst| function.args(inst))
        {
            match arg {
                Arg::Reg { reg, .. } => used.add(reg.at.unwrap_or(RSP)),
                Arg::Memory(address, _) | Arg::Address(address) if let Base::Slot(slot) = address.base => {
                    is_addressed[slot] = true
                }
                _ => {}
            }
        }
        let saved: Vec<PReg> =
            function.moves_stack.then_some(RBP).into_iter().chain(used & CALLEE_SAVED).collect();
        let needs_alignment = function.outgoing.is_some() || function.moves_stack;
        let outgoing = function.outgoing.unwrap_or(0).next_multiple_of(if function.moves_stack {
            STACK_ALIGNMENT
        } else {
            8
        });
        let (mut offsets, mut end, mut align) =
            (SecondaryMap::new(), outgoing, if needs_alignment { STACK_ALIGNMENT } else { 8 });
        for (slot, data) in function.slots.iter().filter(|(slot, _)| is_addressed[*slot]) {
            let start = end.next_multiple_of(data.align);
            (offsets[slot], end, align) = (start as i32, start + data.size, align.max(data.align));
        }
        // The stack was aligned before the return address went onto it.
        let above = 8 + 8 * saved.len() as u32;
        let size = ((above + end).next_multiple_of(align) - above) as i32;
        let bottom = match function.moves_stack {
            true => (RBP, 16 - above as i32 - size),
            false if !needs_alignment && size <= RED_ZONE => (RSP, -size),
            false => (RSP, 0),
        };
        Self { offsets, bottom, size, outgoing: outgoing as i32, saved }
    }

    /// The address of what lies right at the stack pointer is a copy of that register.
    fn copy_bare_pointer(&self, function: &mut Function, inst: &mut Inst) {
        if inst.opcode == Opcode::Lea
            && let [_, source] = function.args_mut(*inst)
            && let Arg::Address(address) = *source
            && self.resolve(address) == Address::at(RSP, 0)
        {
            (inst.opcode, *source) = (Opcode::Mov, Arg::read(RSP, inst.size));
        }
    }

    fn pushed(&self) -> i32 {
        8 * self.saved.len() as i32
    }

    fn has_pointer(&self) -> bool {
        self.bottom.0 == RBP
    }

    /// How far the stack pointer goes below the saved registers.
    fn reserved(&self) -> i64 {
        if self.has_pointer() || self.bottom.1 == 0 { self.size.into() } else { 0 }
    }

    fn prologue(&self, function: &mut Function, origin: Span) -> Vec<Inst> {
        let mut insts = Vec::new();
        let mut add = |opcode, args: &[Arg]| insts.push(function.inst(opcode, Size::Quad, args, origin));
        for &register in &self.saved {
            add(Opcode::Push, &[whole(register)]);
            if register == RBP && self.has_pointer() {
                add(Opcode::Mov, &[whole(RBP), whole(RSP)]);
            }
        }
        if self.reserved() > 0 {
            add(Opcode::Sub, &[whole(RSP), Arg::Immediate(self.reserved())]);
        }
        insts
    }

    fn epilogue(&self, function: &mut Function, origin: Span) -> Vec<Inst> {
        let mut insts = Vec::new();
        let mut add = |opcode, args: &[Arg]| insts.push(function.inst(opcode, Size::Quad, args, origin));
        if self.has_pointer() {
            add(Opcode::Lea, &[whole(RSP), Arg::Address(Address::at(RBP, 8 - self.pushed()))]);
        } else if self.reserved() > 0 {
            add(Opcode::Add, &[whole(RSP), Arg::Immediate(self.reserved())]);
        }
        self.saved.iter().rev().for_each(|&register| add(Opcode::Pop, &[whole(register)]));
        insts
    }
}

/// After allocation, the role of a register no longer matters.
fn whole(register: PReg) -> Arg {
    Arg::read(register, Size::Quad)
}

/// By the time that `setjmp` returns again, the spill slots may have gone to other values. So each such call
/// saves them, and restores them when it returns. `longjmp` does as much for the registers.
fn guard_second_returns(function: &mut Function, spills: Slot) {
    function.rewrite_blocks(|function, _, insts| {
        for position in (0..insts.len()).rev() {
            let call @ Inst { opcode: Opcode::CallTwice, .. } = insts[position] else { continue };
            let area = function.slots[spills];
            let shadow = function.slots.push(area);
            let mut copy = |target, source| -> Vec<Inst> {
                let word = |slot, offset| Arg::Memory(Address::new(Base::Slot(slot), offset), Size::Quad);
                let moves = (0..area.size as i32)
                    .step_by(8)
                    .flat_map(|at| [[whole(R11), word(source, at)], [word(target, at), whole(R11)]]);
                moves.map(|args| function.inst(Opcode::Mov, Size::Quad, &args, call.origin)).collect()
            };
            insts.splice(
                position..=position,
                [copy(shadow, spills), vec![call], copy(spills, shadow)].concat(),
            );
        }
    });
}
