//! The verifier's report: diagnostics, what was checked at each stage, and a verdict on every slot.

use phiground_ir::{self as ir, Body, Meaning, Module, Step};
use serde::Serialize;

use crate::pipeline::{Run, StageRecord};
use crate::positions::{Place, Positions};
use crate::verdicts::{self, Slot};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// Whether the input, and the IR after each pass, is valid.
    pub ok: bool,
    pub diagnostics: Vec<Diagnostic>,
    /// The faults for which LLVM 22 or MLIR 22 itself would refuse the text, though we can read it. Each is
    /// also among the `diagnostics`: as a note or a warning, or under the option `strict` as an error.
    pub tolerated_faults: Vec<Diagnostic>,
    /// The input, then each pass that ran.
    pub stages: Vec<Stage>,
    pub slots: Vec<Slot>,
    /// Sentences about the slots as a whole, such as how to get names for them.
    pub advice: Vec<&'static str>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub line: u32,
    pub column: u32,
    pub from: u32,
    pub to: u32,
    pub notes: Vec<Note>,
    /// For a tolerated fault, who would refuse the text: "LLVM 22" or "MLIR 22".
    #[serde(rename = "refusedBy", skip_serializing_if = "Option::is_none")]
    pub refused_by: Option<&'static str>,
    /// This diagnostic with spans that count bytes, for Rust callers.
    #[serde(skip)]
    pub in_bytes: ir::Diagnostic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Note {
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Stage {
    pub name: &'static str,
    pub ok: bool,
    /// What the verifier checked.
    pub checks: Vec<Tally>,
    /// What the pass did.
    pub changes: Vec<Tally>,
    /// The size of the IR after the stage.
    pub counts: Counts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Tally {
    pub name: &'static str,
    pub count: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Counts {
    pub ops: usize,
    pub slots: usize,
    pub loads: usize,
    pub stores: usize,
    /// Phis in any form: arguments of inner blocks, values that loops carry, results of conditionals.
    pub merges: usize,
}

impl Default for Report {
    fn default() -> Self {
        Self {
            ok: true,
            diagnostics: Vec::new(),
            tolerated_faults: Vec::new(),
            stages: Vec::new(),
            slots: Vec::new(),
            advice: Vec::new(),
        }
    }
}

impl Report {
    /// Fails the report with an error that has no place in the text, such as an unknown pass.
    pub(crate) fn refuse(&mut self, error: &ir::Diagnostic) {
        self.ok = false;
        self.diagnostics.push(Diagnostic::new(error, &Positions::new("")));
    }

    /// Adds the diagnostics, the stages and the advice of one section. The stages of all sections are summed.
    pub(crate) fn add(&mut self, run: &Run, positions: &Positions) {
        self.ok &= run.ok;
        self.diagnostics
            .extend(run.diagnostics.iter().map(|diagnostic| Diagnostic::new(diagnostic, positions)));
        self.tolerated_faults.extend(run.tolerated_faults().map(|fault| Diagnostic::new(fault, positions)));
        for (position, record) in run.stages.iter().enumerate() {
            if position == self.stages.len() {
                self.stages.push(Stage {
                    name: record.name,
                    ok: true,
                    checks: Vec::new(),
                    changes: Vec::new(),
                    counts: Counts::default(),
                });
            }
            self.stages[position].add(record);
        }
        if let Some(advice) = verdicts::advice(run).filter(|advice| !self.advice.contains(advice)) {
            self.advice.push(advice);
        }
    }
}

impl Diagnostic {
    /// Gives diagnostics about `text` their lines and columns.
    pub fn all(diagnostics: &[ir::Diagnostic], text: &str) -> Vec<Self> {
        let positions = Positions::new(text);
        diagnostics.iter().map(|diagnostic| Self::new(diagnostic, &positions)).collect()
    }

    /// The tolerated faults of all sections of a text.
    pub(crate) fn tolerated_in(sections: &[Run], positions: &Positions) -> Vec<Self> {
        sections.iter().flat_map(Run::tolerated_faults).map(|fault| Self::new(fault, positions)).collect()
    }

    pub(crate) fn new(diagnostic: &ir::Diagnostic, positions: &Positions) -> Self {
        let severity = match diagnostic.severity {
            ir::Severity::Error => Severity::Error,
            ir::Severity::Warning => Severity::Warning,
            ir::Severity::Note => Severity::Note,
        };
        let Place { line, column, from, to } = positions.place(diagnostic.span);
        let note = |note: &ir::Note| Note {
            message: note.message.clone(),
            place: note.span.map(|span| positions.place(span)),
        };
        let notes = diagnostic.notes.iter().map(note).collect();
        Self {
            severity,
            message: diagnostic.message.clone(),
            line,
            column,
            from,
            to,
            notes,
            refused_by: diagnostic.refused_by.map(ir::Reference::name),
            in_bytes: diagnostic.clone(),
        }
    }
}

impl Stage {
    fn add(&mut self, record: &StageRecord) {
        let checked = record.checked;
        let checks = [
            ("ops: operands, results and types", checked.ops),
            ("uses: dominance and isolation", checked.uses),
            ("blocks: terminators", checked.blocks),
            ("edges: targets and arguments", checked.edges),
            ("regions: arguments and yields", checked.regions),
            ("calls: signatures", checked.calls),
            ("symbols: defined once", checked.symbols),
        ];
        add_tallies(&mut self.checks, &checks);
        add_tallies(&mut self.changes, &record.changes);
        self.ok &= record.ok;
        self.counts.ops += record.counts.ops;
        self.counts.slots += record.counts.slots;
        self.counts.loads += record.counts.loads;
        self.counts.stores += record.counts.stores;
        self.counts.merges += record.counts.merges;
    }
}

fn add_tallies(tallies: &mut Vec<Tally>, more: &[(&'static str, usize)]) {
    for &(name, count) in more {
        match tallies.iter_mut().find(|tally| tally.name == name) {
            Some(tally) => tally.count += count,
            None => tallies.push(Tally { name, count }),
        }
    }
}

impl Counts {
    pub(crate) fn of(module: &Module) -> Self {
        let mut counts = Self::default();
        for body in module.bodies.values() {
            for step in body.walk(Body::ROOT) {
                match step {
                    Step::Block(block) if body.block_index(block) > 0 => {
                        counts.merges += body.arguments(block).len()
                    }
                    Step::Op(op) => {
                        counts.ops += 1;
                        match body.meaning(op) {
                            Meaning::Alloca => counts.slots += 1,
                            Meaning::Load => counts.loads += 1,
                            Meaning::Store => counts.stores += 1,
                            Meaning::If
                            | Meaning::IndexSwitch
                            | Meaning::For
                            | Meaning::Execute
                            | Meaning::AllocaScope => counts.merges += body.results(op).len(),
                            // A `while` has two lists of values: those before its test, and those after.
                            Meaning::While => {
                                counts.merges += body.operands(op).len() + body.results(op).len()
                            }
                            _ => {}
                        }
                    }
                    _ => {}
                }
            }
        }
        counts
    }
}
