//! The limits on a text. `docs/limits.md` states them for users, with those of a run and of a lesson.

pub const MAX_TEXT_BYTES: usize = 32 << 20;

/// How deep regions, types and attributes may nest. Code may recurse on types and attributes with
/// small frames; walks of regions and graphs use explicit stacks.
pub const MAX_NESTING: usize = 512;

/// How much text the aliases that printers spell out may stand for, over all their mentions.
pub const MAX_EXPANDED_BYTES: usize = MAX_TEXT_BYTES;

/// The printed IR can be far longer than its input, where a long name or type is repeated or a nest is indented.
pub const MAX_OUTPUT_BYTES: usize = 256 << 20;

/// As in MLIR.
pub const MAX_MLIR_INT_BITS: u32 = (1 << 24) - 1;

/// As in LLVM.
pub const MAX_LLVM_INT_BITS: u32 = 1 << 23;

/// The dimensions of a memref, a tensor or a vector.
pub const MAX_RANK: usize = 512;

/// The lanes of a `shufflevector` mask, which is stored lane by lane even if it is written as a splat.
pub const MAX_MASK_LANES: u64 = 1 << 16;
