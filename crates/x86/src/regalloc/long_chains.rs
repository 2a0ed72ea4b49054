//! Cutting long chains of two-address instructions, such as the sum of a thousand variables.
//!
//! regalloc2 merges the registers of a chain one by one, and each merge copies the live ranges of the chain so far
//! into new memory. A copy instruction ends the chain, and costs nothing where both sides get the same register.

use crate::machine::{Arg, Function, Role};

const MAX_LINKS: u8 = 32;

pub fn cut(function: &mut Function) {
    // For each register, the number of two-address instructions in the chain that ends in it.
    let mut links = vec![0; function.vreg_count()];
    let mut rewritten = Vec::new();
    function.rewrite_blocks(|function, _, insts| {
        for inst in insts.drain(..) {
            if let Some(&target @ Arg::Reg { role: Role::Update(source), .. }) = function.args(inst).first()
                && let Some(result) = target.written()
            {
                if links[source.vreg()] < MAX_LINKS {
                    links[result.vreg()] = links[source.vreg()] + 1;
                } else {
                    let copy = function.new_reg(source.class(), function.values[source.vreg()]);
                    rewritten.push(function.copy(copy, source, inst.origin));
                    function.args_mut(inst)[0].map_reads(|_| copy);
                }
            }
            rewritten.push(inst);
        }
        insts.append(&mut rewritten);
    });
}
