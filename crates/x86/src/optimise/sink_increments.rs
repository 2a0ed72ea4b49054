//! Sinking an increment below the last use of the old value, as in `a[i++]`. The old value and the new one are then
//! never live together, so they can share a register and the addition needs no copy.

use crate::machine::{Arg, Function, Inst, Opcode, Role};

/// Where a register is read in the rest of a block.
///
/// The pass walks each block backwards and numbers the instructions as it goes, so a later instruction of the block
/// has a smaller *tick*. Ticks go on rising from block to block, which makes the entries of other blocks stale
/// without any clearing.
#[derive(Clone, Copy, Default)]
struct Reads {
    next_tick: u32,
    last_tick: u32,
    /// Whether an addition can follow the last read: the flags are dead there, and the block goes on.
    can_add_after_last: bool,
}

/// An instruction to move within its block.
struct Sink {
    position: usize,
    /// The position of the instruction that it will follow.
    after: usize,
}

pub fn run(function: &mut Function) {
    let mut reads = vec![Reads::default(); function.vreg_count()];
    let mut tick = 0;
    let mut sinks = Vec::new();
    function.rewrite_blocks(|function, _, insts| {
        let last_stale_tick = tick;
        let mut flags_are_read = false;
        for (position, &inst) in insts.iter().enumerate().rev() {
            tick += 1;
            if matches!(inst.opcode, Opcode::Add | Opcode::Sub)
                && !flags_are_read
                && let [new @ Arg::Reg { role: Role::Update(old), .. }, Arg::Immediate(_)] =
                    *function.args(inst)
                && let Some(new) = new.written()
                && let Reads { last_tick, can_add_after_last: true, .. } = reads[old.vreg()]
                && last_tick > last_stale_tick
                && reads[new.vreg()].next_tick < last_tick
            {
                sinks.push(Sink { position, after: position + (tick - last_tick) as usize });
            }
            let can_add_after_last = !flags_are_read && !inst.opcode.is_terminator();
            function.for_each_read(inst, |reg| {
                let known = &mut reads[reg.vreg()];
                if known.last_tick > last_stale_tick {
                    known.next_tick = tick;
                } else {
                    *known = Reads { next_tick: tick, last_tick: tick, can_add_after_last };
                }
            });
            flags_are_read = inst.opcode.needs_flags(flags_are_read);
        }
        if !sinks.is_empty() {
            reorder(insts, &sinks);
            sinks.clear();
        }
    });
}

/// Makes all the moves with one stable sort. An instruction that stays has an even key, and a sunk one the odd key
/// just after its destination's.
fn reorder(insts: &mut Vec<Inst>, sinks: &[Sink]) {
    let mut keyed: Vec<(usize, Inst)> = (0..).step_by(2).zip(insts.drain(..)).collect();
    for sink in sinks {
        keyed[sink.position].0 = 2 * sink.after + 1;
    }
    keyed.sort_by_key(|(key, _)| *key);
    insts.extend(keyed.into_iter().map(|(_, inst)| inst));
}
