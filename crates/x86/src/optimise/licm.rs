//! Hoisting arithmetic whose operands do not change in a loop, such as the address of a row, for as long as
//! the loop has registers to spare. A multiplication leaves even a full loop: a reload is cheaper.

use cranelift_entity::SecondaryMap;

use super::loops::{Loop, Loops};
use super::register_pressure::FreeRegistersByLoop;
use crate::machine::{Arg, Block, Function, Inst, Opcode, Reg};

/// An instruction leaves at most so many loops.
const MAX_LOOPS_LEFT: usize = 8;

pub fn hoist(function: &mut Function, loops: &Loops, rooms: &mut FreeRegistersByLoop) {
    let mut positions = SecondaryMap::<Block, u32>::with_capacity(function.blocks.len());
    (0..).zip(&function.order).for_each(|(position, &block)| positions[block] = position);
    let use_counts = function.use_counts();
    let is_product = products_and_factors(function, loops);
    // For each register, the position of the block that defines it, and the innermost loop that it has left.
    let mut homes = vec![(0, None::<Loop>); function.vreg_count()];
    let mut sets_read_flags = Vec::new();
    function.rewrite_blocks(|function, block, insts| {
        function.blocks[block].parameters.iter().for_each(|reg| homes[reg.vreg()].0 = positions[block]);
        let mut flags_are_read = false;
        for inst in insts.iter().rev() {
            sets_read_flags.push(flags_are_read && inst.opcode.sets_flags());
            flags_are_read = inst.opcode.needs_flags(flags_are_read);
        }
        insts.retain(|&inst| {
            let is_movable = sets_read_flags.pop() == Some(false)
                && loops.innermost[block].is_some()
                && is_arithmetic(function, inst);
            let mut home = block;
            let innermost = loops.innermost[block];
            if is_movable {
                // The register of an operand that was hoisted for this alone becomes free.
                let mut newest = 0;
                let mut cost = 1;
                function.for_each_read(inst, |read| {
                    newest = newest.max(homes[read.vreg()].0);
                    cost -= i32::from(homes[read.vreg()].1 == innermost && use_counts[read.vreg()] == 1);
                });
                let result = function.written(inst).next();
                let class = result.map_or(0, |result| result.class() as usize);
                let mut may_spill = result.is_some_and(|result| is_product[result.vreg()]);
                for current in loops.around(innermost).take(MAX_LOOPS_LEFT) {
                    let data = &loops.all[current];
                    let free = &mut rooms[current].free[class];
                    let has_preheader = function.blocks[data.preheader].ends_in(Opcode::Jump);
                    let fits = std::mem::take(&mut may_spill) || cost <= 0 || *free >= cost;
                    if newest >= positions[data.header] || !has_preheader || !fits {
                        break;
                    }
                    (*free, home) = (*free - cost, data.preheader);
                }
            }
            function.written(inst).for_each(|result| {
                homes[result.vreg()] = (positions[home], innermost.filter(|_| home != block))
            });
            if home != block {
                function.blocks[home].insert_before_terminator(inst);
            }
            home == block
        });
    });
}

/// For each register, whether a loop multiplies it by a constant, or gets it from such a multiplication.
fn products_and_factors(function: &Function, loops: &Loops) -> Vec<bool> {
    let mut is_product = vec![false; function.vreg_count()];
    let in_loops = function.order.iter().filter(|&&block| loops.innermost[block].is_some());
    for &inst in in_loops.flat_map(|&block| &function.blocks[block].insts) {
        if let (Opcode::Imul, [_, _, Arg::Immediate(_)]) = (inst.opcode, function.args(inst)) {
            function.for_each_read(inst, |factor| is_product[factor.vreg()] = true);
            function.written(inst).for_each(|product| is_product[product.vreg()] = true);
        }
    }
    is_product
}

/// Whether the instruction computes one result from virtual registers, and could do so anywhere.
fn is_arithmetic(function: &Function, inst: Inst) -> bool {
    let mut reads_any = false;
    let args = function.args(inst);
    function.for_each_read(inst, |_| reads_any = true);
    let is_tied_down =
        |arg: &Arg| matches!(arg, Arg::Memory(..) | Arg::Reg { reg: Reg { at: Some(_), .. }, .. });
    reads_any && function.is_pure(inst) && !inst.opcode.reads_flags() && !args.iter().any(is_tied_down)
}
