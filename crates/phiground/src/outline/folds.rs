//! The stretches of a text outside its functions, which a reader may want folded away.

use phiground_ir::{FunctionMark, Span};
use serde::Serialize;

use crate::{Language, source};

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Folds {
    pub input: Vec<Fold>,
    pub ir: Vec<Fold>,
}

/// Two or more lines of one kind, from the first word of the first to the end of the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Fold {
    pub kind: FoldKind,
    pub from: u32,
    pub to: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum FoldKind {
    /// The target, types, comdats and globals.
    Preamble,
    Declarations,
    Attributes,
    Metadata,
}

/// Finds the folds in a section of `text`. The marks of its functions count from the offset `start`.
pub fn find(
    text: &str,
    section: Span,
    functions: &[FunctionMark],
    start: u32,
    language: Language,
) -> Vec<Fold> {
    let mut folds = Vec::new();
    let mut from = section.from;
    for function in functions {
        let to = start + function.span.from;
        if from < to {
            find_in_gap(text, Span { from, to }, language, &mut folds);
        }
        from = from.max(start + function.span.to);
    }
    find_in_gap(text, Span { from, to: section.to.max(from) }, language, &mut folds);
    folds.retain(|fold| text[fold.from as usize..fold.to as usize].contains(['\n', '\r']));
    folds
}

/// Adds a fold for each run of lines of one kind between two functions.
fn find_in_gap(text: &str, gap: Span, language: Language, folds: &mut Vec<Fold>) {
    let first = folds.len();
    for (range, line) in source::lines(text, gap.range()) {
        let Some(kind) = (language.row().fold_kind)(line) else { continue };
        let Span { from, to } = Span::new(range.start, range.end);
        match folds[first..].last_mut() {
            Some(last) if last.kind == kind => last.to = to,
            _ => folds.push(Fold { kind, from, to }),
        }
    }
}

pub fn of_llvm_line(line: &str) -> Option<FoldKind> {
    match line.as_bytes().first()? {
        b';' => None,
        b'!' => Some(FoldKind::Metadata),
        _ if line.starts_with("attributes ") => Some(FoldKind::Attributes),
        _ if line.starts_with("declare ") => Some(FoldKind::Declarations),
        _ => Some(FoldKind::Preamble),
    }
}

pub fn of_mlir_line(line: &str) -> Option<FoldKind> {
    let starts_with_any = |prefixes: &[&str]| prefixes.iter().any(|prefix| line.starts_with(prefix));
    // The generic form writes the end of a function after the closing brace.
    if starts_with_any(&["//", "}", ")", "loc(", "module", "\"builtin.module"]) {
        None
    } else if starts_with_any(&["#loc", "#di_"]) {
        Some(FoldKind::Metadata)
    } else if line.starts_with('#') {
        Some(FoldKind::Attributes)
    } else if starts_with_any(&["func.func", "llvm.func"]) {
        Some(FoldKind::Declarations)
    } else {
        Some(FoldKind::Preamble)
    }
}
