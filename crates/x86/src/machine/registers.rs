//! The registers, and their roles under the System V ABI.
//!
//! A [`PReg`] is a physical register, numbered as the processor encodes it.

use regalloc2::{MachineEnv, PReg, PRegSet, RegClass};

use super::Size;

pub const fn general(number: usize) -> PReg {
    PReg::new(number, RegClass::Int)
}

pub const fn xmm(number: usize) -> PReg {
    PReg::new(number, RegClass::Float)
}

pub const RAX: PReg = general(0);
pub const RCX: PReg = general(1);
pub const RDX: PReg = general(2);
pub const RBX: PReg = general(3);
pub const RSP: PReg = general(4);
pub const RBP: PReg = general(5);
pub const RSI: PReg = general(6);
pub const RDI: PReg = general(7);
/// `rbx`, which addresses the slots of a frame that is both realigned and of varying size.
pub const BASE_POINTER: PReg = RBX;
/// Holds no argument, so it can hold the target of an indirect call while [`R11`] is in use.
pub const R10: PReg = general(10);
/// Holds no argument and no result, so it is free around a direct call.
pub const R11: PReg = general(11);
/// Carries 16 bytes of a copy at a time. The register is never allocated, so a copy never needs a large spill slot.
pub const COPY_BUFFER: PReg = xmm(15);

pub const INT_ARGUMENTS: [PReg; 6] = [RDI, RSI, RDX, RCX, general(8), general(9)];
pub const FLOAT_ARGUMENTS: [PReg; 8] = [xmm(0), xmm(1), xmm(2), xmm(3), xmm(4), xmm(5), xmm(6), xmm(7)];
pub const INT_RESULTS: [PReg; 2] = [RAX, RDX];
/// The registers in which LLVM returns the types that C does not have.
pub const MORE_INT_RESULTS: [PReg; 3] = [RAX, RDX, RCX];
pub const FLOAT_RESULTS: [PReg; 2] = [xmm(0), xmm(1)];

/// `rbx`, `rbp`, and `r12` to `r15`.
pub const CALLEE_SAVED: PRegSet = set(0b1111_0000_0010_1000, 0);
/// The general registers that a call may overwrite: `rax`, `rcx`, `rdx`, `rsi`, `rdi`, and `r8` to `r11`.
const VOLATILE_INTS: PRegSet = set(0b0000_1111_1100_0111, 0);
/// `xmm0` to `xmm14`, which are all but [`COPY_BUFFER`].
const FLOATS: PRegSet = set(0, 0x7fff);
/// All allocatable registers that a call may overwrite: the two sets above together.
pub const CALL_CLOBBERS: PRegSet = set(0b0000_1111_1100_0111, 0x7fff);

/// Bit `n` of each mask stands for register `n` of its class.
const fn set(ints: u16, floats: u16) -> PRegSet {
    let mut set = PRegSet::empty();
    let mut number = 0;
    while number < 16 {
        if ints >> number & 1 == 1 {
            set.add(general(number));
        }
        if floats >> number & 1 == 1 {
            set.add(xmm(number));
        }
        number += 1;
    }
    set
}

/// The registers that the allocator may hand out. The allocator takes a callee-saved one only as a last resort.
pub fn environment(reserved: PRegSet) -> MachineEnv {
    let mut saved = CALLEE_SAVED;
    reserved.into_iter().for_each(|register| saved.remove(register));
    MachineEnv {
        preferred_regs_by_class: [VOLATILE_INTS, FLOATS, PRegSet::empty()],
        non_preferred_regs_by_class: [saved, PRegSet::empty(), PRegSet::empty()],
        scratch_by_class: [None; 3],
        fixed_stack_slots: Vec::new(),
    }
}

#[rustfmt::skip]
const GENERAL_NAMES: [[&str; 4]; 16] = [
    ["al", "ax", "eax", "rax"], ["cl", "cx", "ecx", "rcx"], ["dl", "dx", "edx", "rdx"], ["bl", "bx", "ebx", "rbx"],
    ["spl", "sp", "esp", "rsp"], ["bpl", "bp", "ebp", "rbp"], ["sil", "si", "esi", "rsi"], ["dil", "di", "edi", "rdi"],
    ["r8b", "r8w", "r8d", "r8"], ["r9b", "r9w", "r9d", "r9"], ["r10b", "r10w", "r10d", "r10"],
    ["r11b", "r11w", "r11d", "r11"], ["r12b", "r12w", "r12d", "r12"], ["r13b", "r13w", "r13d", "r13"],
    ["r14b", "r14w", "r14d", "r14"], ["r15b", "r15w", "r15d", "r15"],
];

#[rustfmt::skip]
const FLOAT_NAMES: [&str; 16] = [
    "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",
    "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15",
];

#[inline]
pub fn name(register: PReg, size: Size) -> &'static str {
    match register.class() {
        RegClass::Int => GENERAL_NAMES[register.hw_enc()][size as usize],
        _ => FLOAT_NAMES[register.hw_enc()],
    }
}

pub fn high_byte_name(register: PReg) -> Option<&'static str> {
    let position = [RAX, RCX, RDX, RBX].iter().position(|&other| other == register)?;
    Some(["ah", "ch", "dh", "bh"][position])
}

/// The register that has this name at any size.
pub fn named(wanted: &str) -> Option<PReg> {
    let wanted = wanted.replace("ymm", "xmm").replace("zmm", "xmm");
    (0..16).flat_map(|number| [general(number), xmm(number)]).find(|&register| {
        let names = [Size::Byte, Size::Word, Size::Long, Size::Quad].map(|size| name(register, size));
        names.contains(&&*wanted) || high_byte_name(register) == Some(&wanted)
    })
}
