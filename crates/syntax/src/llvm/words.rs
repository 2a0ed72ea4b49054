//! The words of LLVM IR that the reader and the printer must agree on.

use phiground_ir::dialects::llvm;

/// The attributes that hold text which we keep but do not interpret.
pub mod key {
    /// `#0 nounwind`, on a function, a call or a global.
    pub const ATTRIBUTES: &str = "ll.attributes";
    pub const ADDRESS_SPACE: &str = "ll.address_space";
    pub const COMDAT: &str = "ll.comdat";
    /// A calling convention that MLIR lacks.
    pub const CONVENTION: &str = "ll.convention";
    /// What follows the alignment of a symbol, such as `prefix i32 1` or `code_model "large"`.
    pub const DETAILS: &str = "ll.details";
    /// Flags that MLIR lacks, such as `samesign`.
    pub const FLAGS: &str = "ll.flags";
    /// Marks a call whose arguments end in `...`.
    pub const FORWARDS_VARIADIC: &str = "ll.forwards_variadic";
    /// The `!DILocation` of a debug record.
    pub const LOCATION: &str = "ll.location";
    pub const MAY_UNWIND: &str = "ll.may_unwind";
    /// `!dbg !7, !tbaa !3`.
    pub const METADATA: &str = "ll.metadata";
    pub const PARTITION: &str = "ll.partition";
    /// The type of the address of a personality or a resolver, unless it is plain `ptr`.
    pub const POINTER_TYPE: &str = "ll.pointer_type";
    /// `dllimport` or `dllexport`.
    pub const STORAGE: &str = "ll.storage";
    pub const THREAD_MODEL: &str = "ll.thread_model";
    /// The `!DILocalVariable` or `!DILabel` of a debug record.
    pub const VARIABLE: &str = "ll.variable";
}

/// LLVM reserves the numbers from this one on, so no value or block can have them.
pub const MAX_LOCAL_NUMBER: u32 = u32::MAX - 1;

/// A flag of an instruction, and the unit property that stands for it.
pub const UNIT_FLAGS: &[(&str, &str)] = &[
    ("exact", "isExact"),
    ("disjoint", "isDisjoint"),
    ("nneg", "nonNeg"),
    ("inalloca", "inalloca"),
    ("weak", "weak"),
    ("volatile", "volatile_"),
];

/// A flag, the property that holds it, and its bits there.
pub const BIT_FLAGS: &[(&str, &str, i128)] = &[
    ("nuw", "overflowFlags", llvm::NO_UNSIGNED_WRAP),
    ("nsw", "overflowFlags", llvm::NO_SIGNED_WRAP),
    ("inbounds", "noWrapFlags", llvm::IN_BOUNDS),
    ("nusw", "noWrapFlags", llvm::NO_SIGNED_OFFSET_WRAP),
    ("nuw", "noWrapFlags", llvm::NO_UNSIGNED_OFFSET_WRAP),
];

/// The flags of inline assembly, and their properties.
pub const ASM_FLAGS: &[(&str, &str)] =
    &[("sideeffect", "has_side_effects"), ("alignstack", "is_align_stack")];

pub fn is_fast_math_flag(word: &str) -> bool {
    matches!(word, "fast" | "reassoc" | "nnan" | "ninf" | "nsz" | "arcp" | "contract" | "afn")
}

/// For each float type other than `float` and `double`: its name, the letter after `0x` in its literals, and their
/// number of digits.
pub const HEX_FLOATS: &[(&str, char, usize)] =
    &[("f16", 'H', 4), ("bf16", 'R', 4), ("f80", 'K', 20), ("f128", 'L', 32), ("!llvm.ppc_fp128", 'M', 32)];

/// Converts between the bits of a float and the digits of its literal, in either direction. The two differ for
/// `fp128`, whose low half LLVM writes first.
pub fn in_literal_order(bits: u128, letter: char) -> u128 {
    if letter == 'L' { bits.rotate_left(64) } else { bits }
}
