//! Peephole rewrites that depend on which registers an instruction got, or on the flags being dead.
//!
//! | Before | After |
//! | --- | --- |
//! | `mov %rax, %rax` | Nothing |
//! | `mov $0, %eax` | `xor %eax, %eax` |
//! | `cmp $0, %eax` | `test %eax, %eax` |
//! | `mov %rdi, %rax` and `add $8, %rax` | `lea 8(%rdi), %rax` |
//!
//! Each block is walked backwards, which tells at each instruction whether the flags are read later.

use crate::machine::registers::RSP;
use crate::machine::{Address, Arg, Function, Inst, Opcode, Size};

pub fn run(function: &mut Function) {
    function.rewrite_blocks(|function, _, insts| {
        // The block is compacted in place: `..unread` is still to be visited, and `first_kept..` is the
        // result.
        let mut unread = insts.len();
        let mut first_kept = insts.len();
        let mut flags_are_read = false;
        while unread > 0 {
            unread -= 1;
            let mut inst = insts[unread];
            if !flags_are_read
                && let Some(sum) = insts[..unread].last().and_then(|&before| as_lea(function, before, inst))
            {
                inst = sum;
                unread -= 1;
            }
            let shorter = shorten(function, inst, flags_are_read);
            flags_are_read = inst.opcode.needs_flags(flags_are_read);
            if !does_nothing(function, inst) {
                first_kept -= 1;
                insts[first_kept] = shorter.unwrap_or(inst);
            }
        }
        insts.drain(..first_kept);
    });
}

/// Whether the instruction is a whole copy of a register to itself, or the marker for a function's arguments.
/// A 32-bit copy does not count, since it clears the upper half.
fn does_nothing(function: &Function, inst: Inst) -> bool {
    match (inst.opcode, inst.size, function.args(inst)) {
        (
            Opcode::Mov | Opcode::MovFloat | Opcode::MovUnaligned,
            Size::Quad | Size::Octa,
            [Arg::Reg { reg: target, .. }, Arg::Reg { reg: source, .. }],
        ) => target.at == source.at,
        _ => inst.opcode == Opcode::Arguments,
    }
}

/// A cheaper instruction with the same effect, if there is one.
fn shorten(function: &mut Function, inst: Inst, flags_are_read: bool) -> Option<Inst> {
    let (opcode, reg) = match (inst.opcode, function.args(inst)) {
        (Opcode::Mov, &[reg @ Arg::Reg { .. }, Arg::Immediate(0)]) if !flags_are_read => (Opcode::Xor, reg),
        (Opcode::Cmp, &[reg @ Arg::Reg { .. }, Arg::Immediate(0)]) => (Opcode::Test, reg),
        (Opcode::ZeroFloat, &[reg]) => (Opcode::XorFloat, reg),
        // Between registers, `movsd` would merge with the old target, and so wait for it.
        (Opcode::MovFloat, [Arg::Reg { .. }, Arg::Reg { .. }]) => {
            return Some(inst.with_opcode(Opcode::MovAligned));
        }
        _ => return None,
    };
    Some(function.inst(opcode, inst.size, &[reg, reg], inst.origin))
}

/// Combines a copy and an addition to the copy into one `lea`, which sets no flags.
#[inline]
fn as_lea(function: &mut Function, copy: Inst, inst: Inst) -> Option<Inst> {
    if !matches!(inst.opcode, Opcode::Add | Opcode::Sub | Opcode::Shl)
        || (copy.opcode, copy.size) != (Opcode::Mov, Size::Quad)
    {
        return None;
    }
    let [Arg::Reg { reg: copied, .. }, Arg::Reg { reg: source, .. }] = *function.args(copy) else {
        return None;
    };
    let [Arg::Reg { reg: target, .. }, operand] = *function.args(inst) else { return None };
    let sum = match (inst.opcode, operand) {
        _ if copied.at != target.at || source.at == Some(RSP) => return None,
        (Opcode::Add, Arg::Immediate(value)) => Address::at(source, value.try_into().ok()?),
        (Opcode::Sub, Arg::Immediate(value)) => Address::at(source, (-value).try_into().ok()?),
        (Opcode::Shl, Arg::Immediate(1)) => Address::at(source, 0).indexed(source, 1),
        (Opcode::Add, Arg::Reg { reg, .. }) => {
            Address::at(source, 0).indexed(if reg.at == target.at { source } else { reg }, 1)
        }
        _ => return None,
    };
    Some(function.inst(
        Opcode::Lea,
        inst.size,
        &[Arg::write(target, inst.size), Arg::Address(sum)],
        inst.origin,
    ))
}
