//! Delaying an increment until the old value has had its last use, as in `a[i++]`. Then the two values can
//! share a register.

use crate::machine::{Arg, Function, Inst, Opcode, Role};

/// Where a register is read in the rest of the block, by positions that count down through the function.
#[derive(Clone, Copy, Default)]
struct Reads {
    next: u32,
    last: u32,
    /// Whether the flags are dead after the last one, so that an addition can go there.
    is_free_after_last: bool,
}

pub fn run(function: &mut Function) {
    let mut reads = vec![Reads::default(); function.vreg_count()];
    let mut clock = 0;
    let mut delayed: Vec<(usize, usize)> = Vec::new();
    function.rewrite_blocks(|function, _, insts| {
        let end = clock;
        let mut flags_are_read = false;
        for (position, &inst) in insts.iter().enumerate().rev() {
            clock += 1;
            if let (Opcode::Add | Opcode::Sub, false) = (inst.opcode, flags_are_read)
                && let [new @ Arg::Reg { role: Role::Update(old), .. }, Arg::Immediate(_)] =
                    *function.args(inst)
                && let Some(new) = new.written()
                && let Reads { last, is_free_after_last: true, .. } = reads[old.vreg()]
                && last > end
                && reads[new.vreg()].next < last
            {
                delayed.push((position, position + (clock - last) as usize));
            }
            let is_free = !flags_are_read && !inst.opcode.is_terminator();
            function.for_each_read(inst, |read| match &mut reads[read.vreg()] {
                known if known.last > end => known.next = clock,
                unknown => *unknown = Reads { next: clock, last: clock, is_free_after_last: is_free },
            });
            flags_are_read = inst.opcode.needs_flags(flags_are_read);
        }
        if !delayed.is_empty() {
            let mut keyed: Vec<(usize, Inst)> = (0..).step_by(2).zip(insts.drain(..)).collect();
            delayed.drain(..).for_each(|(position, after)| keyed[position].0 = 2 * after + 1);
            keyed.sort_by_key(|(key, _)| *key);
            insts.extend(keyed.into_iter().map(|(_, inst)| inst));
        }
    });
}
