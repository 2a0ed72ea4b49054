//! The verifier's report: diagnostics, what was checked at each stage, and a verdict on every slot.

use phiground_ir::{self as ir, Body, Meaning, Module, Step};
use phiground_passes::{self as passes, Verdict};
use serde::Serialize;

use crate::maps::ValueIds;
use crate::pipeline::{Run, StageRecord};
use crate::positions::{Place, Positions};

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

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Slot {
    pub function: String,
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    pub place: Place,
    /// The slot's id among the values of the source maps.
    pub value: u32,
    pub outcome: Outcome,
    pub reason: String,
    /// A change that would let the slot be promoted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The use that keeps the slot in memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocker: Option<Place>,
    pub merges: Vec<Merge>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Promoted,
    Split,
    Kept,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Merge {
    pub name: String,
    /// The block or op that holds the merge, such as `^loop` or `scf.for`.
    pub site: String,
    pub place: Place,
    /// The merge's id among the values of the source maps.
    pub value: u32,
}

impl Default for Report {
    fn default() -> Self {
        Self {
            ok: true,
            diagnostics: Vec::new(),
            tolerated_faults: Vec::new(),
            stages: Vec::new(),
            slots: Vec::new(),
        }
    }
}

impl Report {
    /// Fails the report with an error that has no place in the text, such as an unknown pass.
    pub(crate) fn refuse(&mut self, error: &ir::Diagnostic) {
        self.ok = false;
        self.diagnostics.push(Diagnostic::new(error, &Positions::new("")));
    }

    /// Adds the diagnostics, the stages and the slots of one section. The stages of all sections are summed.
    pub(crate) fn add(&mut self, run: &Run, positions: &Positions, ids: &mut ValueIds) {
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
        let verdicts: Vec<&Verdict> = final_verdicts(run).collect();
        for verdicts in verdicts.chunk_by(|a, b| a.body == b.body) {
            let function = function_name(&run.module, verdicts);
            let slot = |verdict: &&Verdict| Slot::new(verdict, &function, &run.module, positions, ids);
            self.slots.extend(verdicts.iter().map(slot));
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

/// The last verdict on each slot, in the order of the text. The pieces of a split slot follow it.
pub(crate) fn final_verdicts(run: &Run) -> impl Iterator<Item = &Verdict> {
    let mut verdicts: Vec<&Verdict> = run.verdicts.iter().rev().collect();
    verdicts.sort_by_key(|verdict| {
        (verdict.body, run.module.bodies[verdict.body].span(verdict.alloca), verdict.slot)
    });
    verdicts.dedup_by_key(|verdict| (verdict.body, verdict.slot));
    verdicts.into_iter()
}

/// Returns the name of the function that `verdicts` are about. Each slot repeats the name, so a very long name is
/// shortened when the function has very many slots.
fn function_name(module: &Module, verdicts: &[&Verdict]) -> String {
    const BYTES_OF_ALL_REPEATS: usize = 4 << 20;
    const NEVER_CUT_BYTES: usize = 100;
    let symbol = module.owner(verdicts[0].body).and_then(|owner| owner.symbol_name());
    let name = symbol.map(|name| module.context.show_symbol(name)).unwrap_or_default();
    ir::shortened(&name, NEVER_CUT_BYTES.max(BYTES_OF_ALL_REPEATS / verdicts.len()))
}

impl Slot {
    fn new(
        verdict: &Verdict,
        function: &str,
        module: &Module,
        positions: &Positions,
        ids: &mut ValueIds,
    ) -> Self {
        let context = &module.context;
        let body = &module.bodies[verdict.body];
        let merge = |merge: &passes::Merge| Merge {
            name: body.show_value(context, merge.value),
            site: merge.site.clone(),
            place: positions.place(merge.span),
            value: ids.id(module, verdict.body, merge.value),
        };
        Self {
            merges: verdict.merges.iter().map(merge).collect(),
            function: function.into(),
            name: body.show_value(context, verdict.slot),
            ty: held_type(module.view(verdict.body, verdict.alloca)),
            place: positions.place(body.span(verdict.alloca)),
            value: ids.id(module, verdict.body, verdict.slot),
            outcome: match verdict.outcome {
                passes::SlotFate::Promoted => Outcome::Promoted,
                passes::SlotFate::Split => Outcome::Split,
                passes::SlotFate::Kept => Outcome::Kept,
            },
            reason: verdict.reason.clone(),
            hint: verdict.hint.clone(),
            blocker: verdict.blocker.map(|span| positions.place(span)),
        }
    }
}

/// Spells the type to show for a slot. A memref's own type says what the slot holds; for a pointer, the allocated
/// type is shown instead.
fn held_type(alloca: ir::OpRef) -> String {
    let context = alloca.context;
    let address = alloca.result_type(0);
    let allocation = if context[address].is_pointer() { alloca.allocation() } else { None };
    match allocation {
        None => context.show_type(address),
        Some(held) => match held.count {
            Some(1) => context.show_type(held.element),
            count => format!(
                "{} × {}",
                count.map_or("?".into(), |count| count.to_string()),
                context.show_type(held.element)
            ),
        },
    }
}
