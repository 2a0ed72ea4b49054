//! Keeping the demands for certain registers away from values that live long.
//!
//! A value that is live in a loop, and also across a call or a shift, cannot stay in the register that the
//! call or shift demands. The allocator would cut its life at each demand and give the pieces different
//! places, with moves between them inside the loop. So the demand is put on a copy.

use regalloc2::{RegClass, VReg};

use super::live_intervals::{LiveInterval, lifetimes};
use super::loops::Loops;
use crate::machine::{Arg, Function, Inst, Opcode, Reg, Role, Size};

pub fn run(function: &mut Function, loops: &Loops) {
    let is_lasting = lasting_regs(function, loops);
    let mut rewritten = Vec::new();
    let mut after = Vec::new();
    function.rewrite_blocks(|function, _, insts| {
        for inst in insts.drain(..) {
            for index in 0..function.args(inst).len() {
                if let Arg::Reg { reg: Reg { holds: Some(lasting), at: Some(at) }, size, role, hidden } =
                    function.args(inst)[index]
                    && is_lasting[lasting.vreg()]
                {
                    let brief = function.new_reg(lasting.class(), function.values[lasting.vreg()]);
                    function.args_mut(inst)[index] =
                        Arg::Reg { reg: Reg::fixed(brief, at), size, role, hidden };
                    match role {
                        Role::Write => after.push(copy(function, lasting, brief, inst)),
                        _ => rewritten.push(copy(function, brief, lasting, inst)),
                    }
                }
            }
            rewritten.push(inst);
            rewritten.append(&mut after);
        }
        insts.append(&mut rewritten);
    });
}

fn lasting_regs(function: &Function, loops: &Loops) -> Vec<bool> {
    // Before each instruction, how many there have been in loops, and how many that demand registers.
    let mut counts = Vec::new();
    let mut in_loops = 0u32;
    let mut demanding = 0u32;
    for &block in &function.order {
        let data = &function.blocks[block];
        for &inst in &data.insts {
            counts.push((in_loops, demanding));
            let is_fixed = |arg: &Arg| {
                matches!(arg, Arg::Reg { reg: Reg { holds: Some(_), at: Some(_) }, hidden: false, .. })
            };
            in_loops += u32::from(loops.innermost[block].is_some());
            demanding += u32::from(
                !data.is_cold && (inst.opcode.is_call() || function.args(inst).last().is_some_and(is_fixed)),
            );
        }
    }
    let mut is_lasting = vec![false; function.vreg_count()];
    for LiveInterval { reg, start, end, .. } in lifetimes(function, loops) {
        let first = counts[start + 1];
        let last = counts[end];
        is_lasting[reg.vreg()] = last.0 > first.0 && last.1 > first.1;
    }
    // The allocator merges a parameter with what is passed to it.
    for data in function
        .order
        .iter()
        .rev()
        .map(|&block| &function.blocks[block])
        .filter(|data| !data.passed.is_empty())
    {
        for (passed, parameter) in data.passed.iter().zip(&function.blocks[data.successors[0]].parameters) {
            is_lasting[passed.vreg()] |= is_lasting[parameter.vreg()];
        }
    }
    is_lasting
}

fn copy(function: &mut Function, target: VReg, source: VReg, cause: Inst) -> Inst {
    let opcode = if source.class() == RegClass::Int { Opcode::Mov } else { Opcode::MovFloat };
    function.inst(
        opcode,
        Size::Quad,
        &[Arg::write(target, Size::Quad), Arg::read_any(source, Size::Quad)],
        cause.origin,
    )
}
