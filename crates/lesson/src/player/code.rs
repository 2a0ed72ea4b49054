//! The code of a step: printing the function, and marking the lines that the step has changed.

use phiground_ir::{Body, BodyId, Context, Listing, Module, Value};
use phiground_syntax::{llvm, mlir, tac};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

/// A function at one step, in one notation.
pub(super) struct PrintedFunction {
    pub body: Body,
    pub header: String,
    /// The lines of each block.
    pub blocks: Vec<Vec<String>>,
    /// The names that the printer has given to values.
    pub names: FxHashMap<Value, String>,
}

impl PrintedFunction {
    /// Prints `body` in the place of the function `id`, and leaves the module as it was.
    pub fn new(module: &mut Module, id: BodyId, mut body: Body, notation: Notation) -> Self {
        std::mem::swap(&mut module.bodies[id], &mut body);
        let listing = notation.print(module);
        std::mem::swap(&mut module.bodies[id], &mut body);
        let blocks = listing.block_lines(id).map(|lines| lines.into_iter().map(String::from).collect());
        let marks = listing.map.values.iter().filter(|mark| mark.body == id);
        Self {
            body,
            header: listing.header(id).unwrap_or_default().into(),
            blocks: blocks.collect(),
            names: marks.map(|mark| (mark.value, listing.text[mark.span.range()].into())).collect(),
        }
    }

    /// The lines of each block, marked where they differ from those of the same block in `earlier`.
    pub fn changes_since(&self, earlier: &Self) -> Vec<Vec<CodeLine>> {
        let earlier_lines = |position: usize| earlier.blocks.get(position).map_or(&[][..], Vec::as_slice);
        self.blocks
            .iter()
            .enumerate()
            .map(|(position, lines)| mark_changes(earlier_lines(position), lines))
            .collect()
    }
}

/// A line is changed if the block had no such line before. If the block has shrunk, the first of its old lines
/// that it no longer has are taken to be the removed ones.
fn mark_changes(earlier: &[String], now: &[String]) -> Vec<CodeLine> {
    let line = |text: &String, change| CodeLine { text: text.clone(), change };
    if earlier == now {
        return now.iter().map(|text| line(text, LineChange::None)).collect();
    }
    let old_texts: FxHashSet<&String> = earlier.iter().collect();
    let new_texts: FxHashSet<&String> = now.iter().collect();
    let mut kept = now.iter().map(|text| {
        line(text, if old_texts.contains(text) { LineChange::None } else { LineChange::Changed })
    });
    let gone = earlier.iter().enumerate().filter(|(_, text)| !new_texts.contains(text));
    let mut lines = Vec::new();
    for (position, text) in gone.take(earlier.len().saturating_sub(now.len())) {
        lines.extend(kept.by_ref().take(position - lines.len()));
        lines.push(line(text, LineChange::Removed));
    }
    lines.extend(kept);
    lines
}

/// How the code writes a merge of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Notation {
    /// Three-address code with φs.
    Textbook,
    /// LLVM IR, or MLIR with phis in the place of block arguments.
    Phis,
    /// MLIR, with block arguments.
    Arguments,
}

impl Notation {
    /// The notations that can show a function, with the input's own first. Only MLIR can show nested regions.
    pub(super) fn available(context: &Context, is_structured: bool) -> Vec<Self> {
        if is_structured {
            vec![Self::Arguments]
        } else if context.language.has_variables {
            vec![Self::Textbook, Self::Phis, Self::Arguments]
        } else if context.language.has_phis {
            vec![Self::Phis, Self::Arguments, Self::Textbook]
        } else {
            vec![Self::Arguments, Self::Phis, Self::Textbook]
        }
    }

    /// What a sentence calls a merge.
    pub fn merge_noun(self) -> &'static str {
        match self {
            Self::Textbook => "φ",
            Self::Phis => "phi",
            Self::Arguments => "merge",
        }
    }

    fn print(self, module: &Module) -> Listing {
        match self {
            Self::Textbook => tac::print(module, true),
            Self::Phis if module.context.language.keeps_llvm_text => llvm::print(module, true),
            Self::Phis => mlir::print(module, mlir::Style::Phis, true),
            Self::Arguments => mlir::print(module, mlir::Style::Custom, true),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct CodeLine {
    pub text: String,
    pub change: LineChange,
}

/// What a step has done to a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum LineChange {
    None,
    /// The line is new, or reads differently.
    Changed,
    /// The line is gone, and is shown for the last time.
    Removed,
}

/// The room that a block's code takes at its largest, so that a layout can stay still.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Extent {
    pub lines: usize,
    pub columns: usize,
}

impl Extent {
    /// Grows to hold these lines.
    pub(super) fn include(&mut self, lines: &[String]) {
        self.lines = self.lines.max(lines.len());
        self.columns = lines.iter().map(|line| line.chars().count()).fold(self.columns, usize::max);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_removed_line_stays_in_its_place_among_the_changed_ones() {
        let lines = |text: &str| text.split(' ').map(String::from).collect::<Vec<_>>();
        let marked = mark_changes(&lines("a load use z"), &lines("a used z"));
        let marked: Vec<_> = marked.iter().map(|line| (line.text.as_str(), line.change)).collect();
        use LineChange::{Changed, None, Removed};
        assert_eq!(marked, [("a", None), ("load", Removed), ("used", Changed), ("z", None)]);
    }
}
