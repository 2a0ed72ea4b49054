//! Removing a comparison whose flags the instruction before it has set already.
//!
//! `and`, `or` and `xor` set the flags as a comparison of their result with zero does. `and x, mask` also sets them as
//! `test x, mask` does.

use crate::machine::{Arg, Function, Inst, Opcode, Role};

pub fn remove(function: &mut Function) {
    function.rewrite_blocks(|function, _, insts| {
        insts.dedup_by(|test, before| is_redundant(function, *before, *test));
    });
}

fn is_redundant(function: &Function, before: Inst, test: Inst) -> bool {
    if !matches!(before.opcode, Opcode::And | Opcode::Or | Opcode::Xor) {
        return false;
    }
    let [Arg::Reg { reg: result, role: Role::Update(source), .. }, operand] = *function.args(before) else {
        return false;
    };
    let [Arg::Reg { reg: tested, .. }, Arg::Immediate(value)] = *function.args(test) else { return false };
    match (before.opcode, test.opcode) {
        (_, Opcode::Cmp) => value == 0 && tested == result && test.size == before.size,
        // The sizes may differ, and so the signs, but only equality is ever asked of a mask.
        (Opcode::And, Opcode::Test) => {
            tested == source.into() && value >= 0 && operand == Arg::Immediate(value)
        }
        _ => false,
    }
}
