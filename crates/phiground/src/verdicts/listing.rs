//! The verdicts as users get them: as data for the API, and as notes for the command line.

use phiground_ir::{self as ir, BodyId, Diagnostic, Severity, Span, plural};
use phiground_passes::SlotFate;
use serde::Serialize;

use super::FinalVerdict;
use crate::maps::ValueIds;
use crate::outline::FunctionOutline;
use crate::pipeline::Run;
use crate::positions::{IndexRange, Place, Positions};
use crate::variables::SourceName;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Slot {
    /// The symbol of the slot's function.
    pub function: String,
    /// The slot's function, as a position in the list of functions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function_index: Option<usize>,
    pub name: String,
    /// The source program's variable, if debug information names it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<SourceName>,
    #[serde(rename = "type")]
    pub ty: String,
    pub place: Place,
    /// The slot's id among the values of the source maps.
    pub value: u32,
    /// The slot's number in the map of variables. A piece has the number of the slot that it was split from.
    pub variable: u32,
    pub outcome: Outcome,
    pub reason: String,
    /// A change that would let the slot be promoted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// A whole pipeline that has been tried, and frees the slot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Vec<&'static str>>,
    /// How LLVM's own passes would treat the slot differently, if they would.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub llvm: Option<&'static str>,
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

/// The numbers that run on through all sections of a text.
#[derive(Default)]
pub struct Numbering {
    pub values: ValueIds,
    /// The number of the current section's first variable.
    pub first_variable: u32,
    /// The position of the current section's first function.
    pub first_function: usize,
    variable_count: u32,
}

/// Starts a section, and appends its functions and its slots to those of the earlier sections.
pub fn list(
    run: &Run,
    positions: &Positions,
    numbering: &mut Numbering,
    functions: &mut Vec<FunctionOutline>,
    slots: &mut Vec<Slot>,
) {
    numbering.values.start_section();
    numbering.first_function = functions.len();
    numbering.first_variable = numbering.variable_count;
    numbering.variable_count += run.variables.len() as u32;
    functions.extend(run.outline.functions.values().cloned());
    let index_of = |body: BodyId| Some(numbering.first_function + run.outline.functions.get_index_of(&body)?);
    for mark in &run.input_map.functions {
        if let Some(index) = index_of(mark.body) {
            let Place { line, from, to, .. } = positions.place(mark.span);
            functions[index].line = line;
            functions[index].input = IndexRange { from, to };
        }
    }
    for verdicts in by_function(run) {
        let function_index = index_of(verdicts[0].verdict.body);
        let from = slots.len() as u32;
        if let Some(function) = function_index.map(|index| &mut functions[index]) {
            function.slots = IndexRange { from, to: from + verdicts.len() as u32 };
            function.kept = count(verdicts, SlotFate::Kept);
            function.promoted = count(verdicts, SlotFate::Promoted);
        }
        let function = function_symbol(run, verdicts);
        for verdict in verdicts {
            let variable = numbering.first_variable + verdict.variable as u32;
            let slot = verdict.as_slot(run, positions, &mut numbering.values);
            slots.push(Slot { function: function.clone(), function_index, variable, ..slot });
        }
    }
}

/// Words the verdicts of a section as notes. One more note opens each function.
pub fn notes(run: &Run) -> impl Iterator<Item = Diagnostic> {
    by_function(run).flat_map(move |verdicts| {
        let function = run.outline.functions.get(&verdicts[0].verdict.body);
        let heading = function.map(|function| heading(function, verdicts));
        heading.into_iter().chain(verdicts.iter().map(move |verdict| verdict.as_note(run)))
    })
}

fn heading(function: &FunctionOutline, verdicts: &[FinalVerdict]) -> Diagnostic {
    let place = function.source.as_ref().and_then(SourceName::place).map(|place| format!(" at {place}"));
    let message = format!(
        "in {} {}{}: {} kept, {} promoted",
        if function.is_library { "the library function" } else { "the function" },
        function.name,
        place.unwrap_or_default(),
        plural(count(verdicts, SlotFate::Kept), "slot"),
        count(verdicts, SlotFate::Promoted),
    );
    Diagnostic::new(Severity::Note, Span::default(), message)
}

fn by_function(run: &Run) -> impl Iterator<Item = &[FinalVerdict]> {
    run.verdicts.chunk_by(|a, b| a.verdict.body == b.verdict.body)
}

fn count(verdicts: &[FinalVerdict], outcome: SlotFate) -> usize {
    verdicts.iter().filter(|slot| slot.verdict.outcome == outcome).count()
}

/// Returns the symbol of the function that `verdicts` are about. Each slot repeats the symbol, so a very long one is
/// shortened when the function has very many slots.
fn function_symbol(run: &Run, verdicts: &[FinalVerdict]) -> String {
    const BYTES_OF_ALL_REPEATS: usize = 4 << 20;
    const NEVER_CUT_BYTES: usize = 100;
    let symbol = run.module.owner(verdicts[0].verdict.body).and_then(|owner| owner.symbol_name());
    let name = symbol.map(|name| run.module.context.show_symbol(name)).unwrap_or_default();
    ir::shortened(&name, NEVER_CUT_BYTES.max(BYTES_OF_ALL_REPEATS / verdicts.len()))
}

impl FinalVerdict {
    /// The caller fills in the slot's function and variable.
    fn as_slot(&self, run: &Run, positions: &Positions, ids: &mut ValueIds) -> Slot {
        let module = &run.module;
        let verdict = &self.verdict;
        let body = &module.bodies[verdict.body];
        let merge = |merge: &phiground_passes::Merge| Merge {
            name: body.show_value(&module.context, merge.value),
            site: merge.site.clone(),
            place: positions.place(merge.span),
            value: ids.id(module, verdict.body, merge.value),
        };
        Slot {
            merges: verdict.merges.iter().map(merge).collect(),
            function: String::new(),
            function_index: None,
            name: body.show_value(&module.context, self.shown_as),
            source: run.variables[self.variable].source.clone(),
            ty: held_type(module.view(verdict.body, self.shown_alloca)),
            place: positions.place(body.span(verdict.alloca)),
            value: ids.id(module, verdict.body, self.shown_as),
            variable: 0,
            outcome: match verdict.outcome {
                SlotFate::Promoted => Outcome::Promoted,
                SlotFate::Split => Outcome::Split,
                SlotFate::Kept => Outcome::Kept,
            },
            reason: verdict.reason.clone(),
            hint: verdict.hint.clone(),
            fix: self.fix.clone(),
            llvm: verdict.llvm,
            blocker: verdict.blocker.map(|blocker| positions.place(blocker.span)),
        }
    }

    fn as_note(&self, run: &Run) -> Diagnostic {
        let verdict = &self.verdict;
        let context = &run.module.context;
        let body = &run.module.bodies[verdict.body];
        let variable = &run.variables[self.variable];
        let mut subject = body.show_value(context, self.shown_as);
        if let Some(source) = &variable.source {
            let part = if self.shown_as == variable.address() { "" } else { "part of " };
            let place = source.place().map(|place| format!(", {place}")).unwrap_or_default();
            subject = format!("{subject} ({part}{}{place})", source.name);
        }
        let outcome = match verdict.outcome {
            SlotFate::Promoted => "promoted",
            SlotFate::Split => "split",
            SlotFate::Kept => "kept",
        };
        let message = format!("{subject} is {outcome}: {}", verdict.reason_with_llvm());
        let mut note = Diagnostic::new(Severity::Note, body.span(verdict.alloca), message);
        for merge in &verdict.merges {
            note = note
                .note(merge.span, format!("it merges here, as {}", body.show_value(context, merge.value)));
        }
        if let Some(blocker) = verdict.blocker {
            note = note.note(blocker.span, "this use keeps it in memory");
        }
        verdict.hint.iter().fold(note, Diagnostic::help)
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
