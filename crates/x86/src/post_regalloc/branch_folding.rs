//! Branch folding: the last pass, which turns the edges of the graph into as few jumps as it can.
//!
//! 1. Cold blocks move to the end of the function.
//! 2. An edge to a block that only jumps on goes straight to the final target.
//! 3. A jump to a short block is replaced by a copy of that block (tail duplication). For the test at the top of a
//!    loop, this is loop rotation.
//! 4. Each terminator becomes jumps with labels. A jump to the next block is left out, since control falls through.

use cranelift_entity::SecondaryMap;

use crate::machine::{Arg, Block, Cond, Function, Inst, Opcode, Size};

/// The most instructions that a loop's test may have, to be copied in place of a jump to it.
const MAX_COPIED_TEST: usize = 8;
/// The same limit for a block that returns.
const MAX_COPIED_RETURN: usize = 2;
/// A loop whose test has more predecessors, as an interpreter's has, is not rotated: few of them would gain.
const MAX_PREDECESSORS: u32 = 3;

pub fn run(function: &mut Function) {
    function.order[1..].sort_by_key(|&block| function.blocks[block].is_cold);
    skip_empty_blocks(function);
    function.drop_unreachable();
    copy_short_targets(function);
    function.drop_unreachable();
    for position in 0..function.order.len() {
        write_jumps(function, function.order[position], function.order.get(position + 1).copied());
    }
}

fn skip_empty_blocks(function: &mut Function) {
    let mut destinations = SecondaryMap::<Block, Option<Block>>::with_capacity(function.blocks.len());
    let mut chain = Vec::new();
    for start in function.blocks.keys() {
        let mut end = start;
        // Marking each block as its own destination on the way ends the walk in an empty endless loop.
        while destinations[end].is_none() {
            destinations[end] = Some(end);
            if let [Inst { opcode: Opcode::Jump, .. }] = function.blocks[end].insts[..] {
                chain.push(end);
                end = function.blocks[end].successors[0];
            }
        }
        let destination = destinations[end];
        chain.drain(..).for_each(|empty| destinations[empty] = destination);
    }
    for data in function.blocks.values_mut() {
        data.successors.iter_mut().for_each(|target| *target = destinations[*target].unwrap_or(*target));
    }
}

/// With a copy of its test at the bottom, a loop takes one branch on each trip, and not two.
fn copy_short_targets(function: &mut Function) {
    let predecessor_counts = function.predecessor_counts();
    let mut is_earlier = SecondaryMap::<Block, bool>::with_capacity(function.blocks.len());
    for (position, &block) in function.order.iter().enumerate() {
        is_earlier[block] = true;
        let ([.., Inst { opcode: Opcode::Jump, .. }], &[target]) =
            (&function.blocks[block].insts[..], &function.blocks[block].successors[..])
        else {
            continue;
        };
        let copied = &function.blocks[target];
        let next = function.order.get(position + 1);
        let limit = match copied.insts.last().map(|last| last.opcode) {
            Some(Opcode::Branch(_))
                if is_earlier[target]
                    && predecessor_counts[target] <= MAX_PREDECESSORS
                    && copied.successors.iter().any(|successor| Some(successor) == next) =>
            {
                MAX_COPIED_TEST
            }
            Some(Opcode::Return) if next != Some(&target) => MAX_COPIED_RETURN,
            _ => 0,
        };
        let is_short = copied.insts.iter().filter(|inst| !inst.opcode.is_directive()).nth(limit).is_none();
        // A copy of inline assembly would define its labels a second time.
        if is_short && copied.insts.iter().all(|inst| inst.opcode != Opcode::InlineAsm) {
            let insts = copied.insts.clone();
            let successors = copied.successors.clone();
            let data = &mut function.blocks[block];
            data.insts.pop();
            data.insts.extend(insts);
            data.successors = successors;
        }
    }
}

/// Replaces a block's terminator by jumps that name their targets.
fn write_jumps(function: &mut Function, block: Block, next: Option<Block>) {
    let data = &mut function.blocks[block];
    let last = match data.insts[..] {
        // An invoke stays, and needs a jump only to the block that it returns to.
        [.., invoke @ Inst { opcode: Opcode::Invoke, .. }] => Some(invoke),
        _ => data.insts.pop_if(|last| matches!(last.opcode, Opcode::Jump | Opcode::Branch(_))),
    };
    let Some(last) = last else { return };
    let mut taken = data.successors[0];
    let mut otherwise = data.successors[usize::from(last.opcode.cond().is_some())];
    let mut jump = |opcode, target| {
        let inst = function.inst(opcode, Size::Quad, &[Arg::Label(target)], last.origin);
        function.blocks[block].insts.push(inst);
    };
    if taken != otherwise
        && let Some(mut cond) = last.opcode.cond()
    {
        // The branch is inverted so that control falls through where it can. An "and" of two flags is always
        // inverted, since only an "or" can be written as two jumps to one target.
        if cond == Cond::EqualAndNoParity || (Some(taken) == next && !cond.takes_two_flags()) {
            cond = cond.inverse();
            std::mem::swap(&mut taken, &mut otherwise);
        }
        if cond == Cond::NotEqualOrParity {
            jump(Opcode::Branch(Cond::NotEqual), taken);
            cond = Cond::Parity;
        }
        jump(Opcode::Branch(cond), taken);
    }
    if Some(otherwise) != next {
        jump(Opcode::Jump, otherwise);
    }
}
