//! The limits on a text. `docs/limits.md` states them for users, with those of a run and of a lesson.

use crate::budget::with_commas;
use crate::{Body, Diagnostic, Module, Span};

pub const MAX_TEXT_BYTES: usize = 64 << 20;

/// The ops that a reader may make. TAC can ask for one with each byte, and an op with its value takes 100 bytes.
pub const MAX_OPS: usize = 4_100_000;

/// The functions, nested modules and globals of LLVM IR that a reader may make. Each has a [`Body`] of its own.
pub const MAX_BODIES: usize = 200_000;

/// The sections of a text that `run`, `compare` and `explain` take. They hold all sections in memory at once.
pub const MAX_SECTIONS_HELD: usize = 4_000;

/// How deep regions, types and attributes may nest. Code may recurse on types and attributes with
/// small frames; walks of regions and graphs use explicit stacks.
pub const MAX_NESTING: usize = 512;

/// How much text the aliases that printers spell out may stand for, over all their mentions.
pub const MAX_EXPANDED_BYTES: usize = MAX_TEXT_BYTES;

/// The length of the printed IR. The output can be far longer than the input, where a long name or type is
/// repeated or a nest is indented.
pub const MAX_OUTPUT_BYTES: usize = 256 << 20;

/// The widest integer type that MLIR allows.
pub const MAX_MLIR_INT_BITS: u32 = (1 << 24) - 1;

/// The widest integer type that LLVM allows.
pub const MAX_LLVM_INT_BITS: u32 = 1 << 23;

/// The dimensions of a memref, a tensor or a vector.
pub const MAX_RANK: usize = 512;

/// The lanes of a `shufflevector` mask, which is stored lane by lane even if it is written as a splat.
pub const MAX_MASK_LANES: u64 = 1 << 16;

/// The lanes of all masks that are written as splats.
pub const MAX_SPLAT_LANES: u64 = 4 << 20;

/// The ops that `sroa` may add to a text.
pub const MAX_SPLITTING_OPS: usize = 2_000_000;

/// The bits of a vector or an integer that the back end takes.
pub const MAX_SPLIT_BITS: u32 = 1 << 16;

/// The ops that splitting vectors and wide integers for the back end may add to a module.
pub const MAX_LEGALISING_OPS: usize = 1_000_000;

/// The operands that `mem2reg` may give to merges in a text, beyond a few for each op. See [`crate::budget`].
pub const MAX_MERGE_OPERANDS: usize = 5_000_000;

/// The size of one function's machine code. Register allocation takes up to 900 bytes for each operand.
pub const MAX_FUNCTION_OPERANDS: usize = 1_200_000;

/// The IR stays in memory while a function is compiled, so this many of its ops take one operand off
/// [`MAX_FUNCTION_OPERANDS`].
pub const OPS_PER_OPERAND: usize = 6;

/// The sum, over the values of one function, of the blocks that each is live into.
pub const MAX_LIVE_INS: usize = 80_000_000;

/// The size of the machine code of all the functions of a text.
pub const MAX_TEXT_OPERANDS: usize = 8_000_000;

/// How much IR has been read.
#[derive(Clone, Copy, Debug, Default)]
pub struct IrSize {
    pub ops: usize,
    /// The number of bodies, without the one that stands for the file.
    pub bodies: usize,
}

impl IrSize {
    pub fn add_module(&mut self, module: &Module) {
        self.ops += module.bodies.values().map(Body::op_count).sum::<usize>();
        self.bodies += module.bodies.len() - 1;
    }

    /// Fails with an error at `span` if the size is past a limit.
    #[inline]
    pub fn check(self, span: Span) -> Result<(), Box<Diagnostic>> {
        if self.ops > MAX_OPS {
            return Err(too_many(MAX_OPS, "ops", span));
        }
        if self.bodies > MAX_BODIES {
            return Err(too_many(MAX_BODIES, "functions, globals and modules", span));
        }
        Ok(())
    }
}

#[cold]
pub fn too_many(limit: usize, what: &str, span: Span) -> Box<Diagnostic> {
    let message = format!("the text has more than the limit of {} {what}", with_commas(limit));
    Box::new(Diagnostic::error(span, message))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limits_on_ops_and_bodies_admit_exactly_their_numbers() {
        let check = |ops, bodies| IrSize { ops, bodies }.check(Span::default());
        assert!(check(MAX_OPS, MAX_BODIES).is_ok());
        assert!(check(MAX_OPS + 1, 0).unwrap_err().message.ends_with("limit of 4,100,000 ops"));
        assert!(check(0, MAX_BODIES + 1).unwrap_err().message.contains("limit of 200,000 functions"));
    }
}
