//! LLVM IR text, which is read into the llvm dialect and printed back from it.
//!
//! Phis become block arguments, and calls of the intrinsics that we interpret become ops. Whatever else the
//! text says is kept: in attributes whose names start with `ll.`, or in [`phiground_ir::LlvmText`].

mod detect;
mod intrinsic_signatures;
mod intrinsics;
mod print;
mod read;
mod words;

pub use detect::{is_definition, is_first_line};
pub use print::print;
pub use read::{read, starts_with_definition};

use phiground_ir::analysis::incoming_edges;
use phiground_ir::{SourceLanguage, Spelling, write_llvm_symbol};

const LANGUAGE: SourceLanguage = SourceLanguage {
    spelling: Spelling {
        block_sigil: "%",
        phi: "phi",
        merge_advice: |block| {
            format!("define it earlier, or merge: give {block} a phi with an entry for each predecessor")
        },
        op_name: |op| op.llvm_word(),
        write_type: |context, text, ty| context.write_llvm_type(text, ty),
        write_symbol: |context, text, name| write_llvm_symbol(text, '@', &context[name]),
        ..SourceLanguage::MLIR.spelling
    },
    follows_llvm_verifier: true,
    has_phis: true,
    has_regions: false,
    has_inline_constants: true,
    keeps_llvm_text: true,
    has_mlir_names: false,
    promotes_only_entry_slots: true,
    ..SourceLanguage::MLIR
};
