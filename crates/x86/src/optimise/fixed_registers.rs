//! Keeping fixed-register constraints away from values that live long.
//!
//! Some instructions need an operand in one particular register: a call its arguments, and a shift its count. A
//! value that is live across such an instruction may be unable to stay in that register. The allocator would split
//! the value's live range at each constraint and give the pieces different registers, with moves between them
//! inside loops. This pass puts each constraint on a short-lived copy, so that the long live range stays whole.

use phiground_ir::analysis::Loops;

use super::live_intervals::{LiveInterval, live_intervals};
use crate::machine::{Arg, Function, Reg, Role};

pub fn run(function: &mut Function, loops: &Loops) {
    let is_long_lived = long_lived_registers(function, loops);
    let mut rewritten = Vec::new();
    let mut copies_after = Vec::new();
    function.rewrite_blocks(|function, _, insts| {
        for inst in insts.drain(..) {
            for index in 0..function.args(inst).len() {
                if let Arg::Reg { reg: Reg { holds: Some(original), at: Some(at) }, size, role, hidden } =
                    function.args(inst)[index]
                    && is_long_lived[original.vreg()]
                    // No copy can follow an invoke in its block.
                    && !(role == Role::Write && inst.opcode.is_terminator())
                {
                    let temporary = function.new_reg(original.class(), function.values[original.vreg()]);
                    function.args_mut(inst)[index] =
                        Arg::Reg { reg: Reg::fixed(temporary, at), size, role, hidden };
                    match role {
                        Role::Write => copies_after.push(function.copy(original, temporary, inst.origin)),
                        _ => rewritten.push(function.copy(temporary, original, inst.origin)),
                    }
                }
            }
            rewritten.push(inst);
            rewritten.append(&mut copies_after);
        }
        insts.append(&mut rewritten);
    });
}

/// How many instructions of two kinds come before a position.
#[derive(Clone, Copy, Default)]
struct PrefixCounts {
    in_loops: u32,
    constrained: u32,
}

/// For each register, whether it is live both across an instruction of a loop and across a constrained one.
fn long_lived_registers(function: &Function, loops: &Loops) -> Vec<bool> {
    let is_fixed =
        |arg: &Arg| matches!(arg, Arg::Reg { reg: Reg { holds: Some(_), at: Some(_) }, hidden: false, .. });
    let mut counts_before = Vec::new();
    let mut counts = PrefixCounts::default();
    for &block in &function.order {
        let data = &function.blocks[block];
        let is_in_loop = loops.innermost(block.as_u32()).is_some();
        for &inst in &data.insts {
            counts_before.push(counts);
            let is_constrained = inst.opcode.is_call() || function.args(inst).last().is_some_and(is_fixed);
            counts.in_loops += u32::from(is_in_loop);
            counts.constrained += u32::from(is_constrained && !data.is_cold);
        }
    }
    let mut is_long_lived = vec![false; function.vreg_count()];
    for LiveInterval { reg, start, end, .. } in live_intervals(function, loops) {
        // The difference of two prefix counts tells whether such an instruction lies strictly inside the
        // interval.
        let first = counts_before[start + 1];
        let last = counts_before[end];
        is_long_lived[reg.vreg()] = last.in_loops > first.in_loops && last.constrained > first.constrained;
    }
    // The allocator coalesces a block's parameter with what is passed to it, so both live as long.
    for &block in function.order.iter().rev() {
        for (passed, parameter) in function.passed_to_parameters(block) {
            is_long_lived[passed.vreg()] |= is_long_lived[parameter.vreg()];
        }
    }
    is_long_lived
}
