//! `report`, which gives the verdicts function by function, and spends no time on printing or on the back end.

use serde::Serialize;

use crate::Options;
use crate::language::Variables;
use crate::outline::FunctionOutline;
use crate::pipeline::{RunMode, run_sections};
use crate::positions::Positions;
use crate::report::{Diagnostic, Report};
use crate::variables::SourceName;
use crate::verdicts::{self, Numbering, Slot};

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SlotReport {
    /// Whether the input, and the IR after each pass, is valid.
    pub ok: bool,
    pub diagnostics: Vec<Diagnostic>,
    pub advice: Vec<&'static str>,
    pub functions: Vec<FunctionReport>,
    /// The slots that are in no function.
    pub other_slots: Vec<Slot>,
}

/// The fields mean what they do in a [`FunctionOutline`], but `slots` has the verdicts themselves.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FunctionReport {
    pub symbol: String,
    pub name: String,
    pub is_library: bool,
    pub line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<SourceName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub llvm: Option<&'static str>,
    pub kept: usize,
    pub promoted: usize,
    pub slots: Vec<Slot>,
}

/// Reads `text` and runs the passes. With `split`, `// -----` lines divide the text into modules.
pub fn report(text: &str, options: &Options, split: bool) -> SlotReport {
    let positions = Positions::new(text);
    let mut report = Report::default();
    let mut numbering = Numbering::default();
    let mut outlines = Vec::new();
    let mode = RunMode { variables: Variables::Reassignable, splits_at_markers: split, detailed: true };
    match run_sections(text, options, mode) {
        Ok(runs) => runs.for_each(|run| {
            report.add(&run, &positions);
            verdicts::list(&run, &positions, &mut numbering, &mut outlines, &mut report.slots);
        }),
        Err(error) => report.refuse(&error),
    }
    let mut functions: Vec<FunctionReport> = outlines.into_iter().map(FunctionReport::new).collect();
    let mut other_slots = Vec::new();
    for slot in report.slots {
        match slot.function_index {
            Some(index) => functions[index].slots.push(slot),
            None => other_slots.push(slot),
        }
    }
    SlotReport {
        ok: report.ok,
        diagnostics: report.diagnostics,
        advice: report.advice,
        functions,
        other_slots,
    }
}

impl FunctionReport {
    fn new(outline: FunctionOutline) -> Self {
        let FunctionOutline { symbol, name, is_library, line, source, llvm, kept, promoted, .. } = outline;
        Self { symbol, name, is_library, line, source, llvm, kept, promoted, slots: Vec::new() }
    }
}
