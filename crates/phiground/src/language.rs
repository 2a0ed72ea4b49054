//! The table of input languages. The driver reads, detects and prints through a language's row alone.
//!
//! How messages spell a language, and which of its rules the verifier applies, is in the
//! [`SourceLanguage`](phiground_ir::SourceLanguage) that its reader puts in the module.

use std::ops::Range;

use phiground_ir::{Listing, Module, Reference};
use phiground_syntax::{Reading, llvm, mlir, tac};
use serde::{Deserialize, Serialize};

use crate::outline::{FoldKind, folds};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    Mlir,
    Llvm,
    Tac,
}

/// Reads the given part of a text, with a source map if the flag is set.
type Reader = fn(&str, Range<usize>, bool) -> Reading;

pub(crate) struct LanguageRow {
    /// The value of `--language`.
    name: &'static str,
    /// The language's name in messages.
    pub title: &'static str,
    /// Whether a line starts a definition at the top of a module, wherever in a text the line stands.
    pub is_definition: fn(&str) -> bool,
    /// Whether a line can only be in this language, given that it is the first line of code in a text.
    pub is_first_line: fn(&str) -> bool,
    /// Whether a first line in this language settles the matter. False if a prompt or a sentence can pass for one.
    pub is_first_line_conclusive: bool,
    read: Reader,
    /// The reader that refuses a second assignment to a variable, if the language has variables.
    read_ssa: Option<Reader>,
    /// Names the values that are new, given the number of values that each body had before.
    pub name_values: fn(&mut Module, &[usize]),
    /// Prints a module, with a source map if the flag is set.
    pub print: fn(&Module, bool) -> Listing,
    /// What a line outside the functions is, or `None` if the line may go with any other, as a comment may.
    pub fold_kind: fn(&str) -> Option<FoldKind>,
    /// The line between two printed modules.
    pub divider: &'static str,
    /// The implementation that defines the language, unless we do.
    pub reference: Option<Reference>,
}

const MLIR: LanguageRow = LanguageRow {
    name: "mlir",
    title: "MLIR",
    is_definition: mlir::is_definition,
    // A text that no other language claims is read as MLIR.
    is_first_line: |_| false,
    is_first_line_conclusive: true,
    read: mlir::read,
    read_ssa: None,
    name_values: |_, _| {},
    print: |module, source_map| mlir::print(module, mlir::Style::Custom, source_map),
    fold_kind: folds::of_mlir_line,
    divider: "\n// -----\n",
    reference: Some(Reference::Mlir),
};

const LLVM: LanguageRow = LanguageRow {
    name: "llvm",
    title: "LLVM IR",
    is_definition: llvm::is_definition,
    is_first_line: llvm::is_first_line,
    is_first_line_conclusive: true,
    read: llvm::read,
    read_ssa: None,
    name_values: |_, _| {},
    print: llvm::print,
    fold_kind: folds::of_llvm_line,
    divider: "\n; -----\n",
    reference: Some(Reference::Llvm),
};

const TAC: LanguageRow = LanguageRow {
    name: "tac",
    title: "TAC",
    // Any line of TAC could also be a sentence or a line of C.
    is_definition: |_| false,
    is_first_line: tac::is_first_line,
    is_first_line_conclusive: false,
    read: tac::read,
    read_ssa: Some(tac::read_ssa),
    name_values: tac::number_versions,
    print: tac::print,
    fold_kind: |_| None,
    divider: "\n// -----\n",
    reference: None,
};

impl Language {
    /// Every language. Where two of them claim a line, the later one wins.
    pub const ALL: [Self; 3] = [Self::Mlir, Self::Llvm, Self::Tac];

    pub(crate) fn row(self) -> &'static LanguageRow {
        match self {
            Self::Mlir => &MLIR,
            Self::Llvm => &LLVM,
            Self::Tac => &TAC,
        }
    }

    /// The language's name in options and on the command line.
    pub fn name(self) -> &'static str {
        self.row().name
    }
}

/// What a text may do with its variables, in a language that has them.
#[derive(Clone, Copy)]
pub(crate) enum Variables {
    Reassignable,
    /// The text must be in SSA form even where it has no φ, as an answer to an exercise must.
    AssignedOnce,
}

impl LanguageRow {
    pub fn reader(&self, variables: Variables) -> Reader {
        match variables {
            Variables::Reassignable => self.read,
            Variables::AssignedOnce => self.read_ssa.unwrap_or(self.read),
        }
    }
}
