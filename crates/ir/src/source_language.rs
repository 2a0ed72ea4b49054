//! What the IR needs to know of the language that a module was read from.
//!
//! All languages are read into one IR, but a message must use the words of the user's language, and some languages
//! have rules of their own. Each reader puts a [`SourceLanguage`] in [`Context::language`]. Code that depends on the
//! language reads the field that names the difference, and never asks which language it is.

use crate::{Context, Name, OpRef, Speller, Type};

/// The spelling and the rules of one input language. A reader states how its own differs from [`Self::MLIR`].
pub struct SourceLanguage {
    pub spelling: Spelling,
    /// Whether ops of the llvm dialect obey the rules of LLVM's verifier, instead of those of MLIR's.
    pub follows_llvm_verifier: bool,
    /// Whether the text writes a block's arguments as phis.
    pub has_phis: bool,
    /// Whether an op can hold other ops, as `scf.for` does.
    pub has_regions: bool,
    /// Whether the text writes a constant where it is used, instead of as an op of its own.
    pub has_inline_constants: bool,
    /// Whether metadata and lines such as `target triple` are kept as text, in [`crate::LlvmText`] and in
    /// attributes whose names start with `ll.`.
    pub keeps_llvm_text: bool,
    /// Whether every name in the text is also a legal name in MLIR. If not, the MLIR printer checks each name,
    /// and respells those that it must.
    pub has_mlir_names: bool,
    /// Whether the text assigns to variables. The reader then makes a stack slot for each variable and several ops
    /// for each statement, and names each assigned value as a version, such as `x_1`. The user wrote none of those.
    pub has_variables: bool,
    /// Whether the text states types. If it does not, a call can be wrong only in its number of arguments.
    pub has_types: bool,
    /// Whether a function that is only declared, such as `log` or `free`, is the C library's.
    pub has_c_library: bool,
    /// Whether the language's own mem2reg is LLVM's, which looks only at the slots of the entry block. Our pass
    /// promotes the others too, so this affects only the words of a verdict and what `grade` demands.
    pub promotes_only_entry_slots: bool,
}

/// How messages write the parts of a program. A *sigil* is the mark in front of a name, such as `%` or `@`.
pub struct Spelling {
    pub value_sigil: &'static str,
    pub block_sigil: &'static str,
    pub symbol_sigil: &'static str,
    /// Whether the name `x_1` is shown as `x₁`.
    pub subscripts_versions: bool,
    /// The language's word for a φ, such as "phi" or "merged value".
    pub phi: &'static str,
    /// The constant that messages suggest for a path on which a variable has no value, such as `poison`.
    pub no_value: &'static str,
    /// Returns the advice for a use that its definition does not dominate. The argument names the block of the use.
    pub merge_advice: fn(&str) -> String,
    pub op_name: fn(OpRef<'_>) -> &str,
    pub write_type: fn(&Context, &mut String, Type),
    /// Writes the symbol with its sigil, and in quotes if it needs them.
    pub write_symbol: fn(&Context, &mut String, Name),
}

impl SourceLanguage {
    /// MLIR is the IR's own language, so it also describes a module that no reader has made.
    pub const MLIR: Self = Self {
        spelling: Spelling {
            value_sigil: "%",
            block_sigil: "^",
            symbol_sigil: "@",
            subscripts_versions: false,
            phi: "merged value",
            no_value: "poison",
            merge_advice: |block| {
                format!("define it earlier, or merge: give {block} an argument that each predecessor passes")
            },
            op_name: |op| op.name(),
            write_type: |context, text, ty| _ = Speller::new(context, text).ty(ty),
            write_symbol: |context, text, name| _ = Speller::new(context, text).symbol(name),
        },
        follows_llvm_verifier: false,
        has_phis: false,
        has_regions: true,
        has_inline_constants: false,
        keeps_llvm_text: false,
        has_mlir_names: true,
        has_variables: false,
        has_types: true,
        has_c_library: true,
        promotes_only_entry_slots: false,
    };
}

impl Spelling {
    /// A name without its sigil, as messages show it.
    pub fn name(&self, name: &str) -> String {
        if self.subscripts_versions { crate::subscripted(name) } else { name.into() }
    }
}
