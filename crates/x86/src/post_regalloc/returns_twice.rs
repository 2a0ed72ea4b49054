//! Calls that may return twice, as a call of `setjmp` does.
//!
//! By the time that `setjmp` returns again, the allocator may have given the spill slots to other values. Each such
//! call therefore saves all spill slots in a *shadow* area, and restores them whenever it returns. `longjmp` itself
//! restores the registers.

use crate::machine::registers::R11;
use crate::machine::{Address, Arg, Base, Function, Inst, Opcode, Size, Slot};

pub fn preserve_spills(function: &mut Function, spills: Slot) {
    function.rewrite_blocks(|function, _, insts| {
        for position in (0..insts.len()).rev() {
            let call @ Inst { opcode: Opcode::CallTwice, .. } = insts[position] else { continue };
            let area = function.slots[spills];
            let shadow = function.slots.push(area);
            let mut copy = |target, source| -> Vec<Inst> {
                let word = |slot, offset| Arg::Memory(Address::new(Base::Slot(slot), offset), Size::Quad);
                let moves = (0..area.size as i32).step_by(8).flat_map(|at| {
                    [[Arg::whole(R11), word(source, at)], [word(target, at), Arg::whole(R11)]]
                });
                moves.map(|args| function.inst(Opcode::Mov, Size::Quad, &args, call.origin)).collect()
            };
            insts.splice(
                position..=position,
                [copy(shadow, spills), vec![call], copy(spills, shadow)].concat(),
            );
        }
    });
}
