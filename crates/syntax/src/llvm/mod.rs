//! LLVM IR text, which is read into the llvm dialect and printed back from it.
//!
//! Phis become block arguments, and calls of the intrinsics that we interpret become ops. Whatever else the
//! text says is kept: in attributes whose names start with `ll.`, or in [`phiground_ir::LlvmText`].

mod intrinsic_signatures;
mod intrinsics;
mod print;
mod read;
mod words;

pub use print::print;
pub use read::{read, starts_with_definition};

use phiground_ir::analysis::incoming_edges;
