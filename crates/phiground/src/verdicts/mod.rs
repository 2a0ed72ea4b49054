//! The last word on each slot, once all passes have run.
//!
//! A pass sees one function, and knows nothing of the passes after it. This module completes what the passes have
//! logged, with what takes the whole module and the whole pipeline:
//!
//! - `calls` words the verdicts on slots whose address is passed to a function.
//! - `choices` does the same where the address is one of several that the program chooses between.
//! - `trials` finds the passes that would free a slot, by running them.
//! - `listing` gives the verdicts the form in which users get them.

mod calls;
mod choices;
mod listing;
mod trials;

use phiground_ir::{BodyId, Label, Module, Op, Value};
use phiground_passes::{Log, Pass, SlotFate, Verdict};
use rustc_hash::FxHashMap;

pub use listing::{Merge, Numbering, Outcome, Slot, list, notes};

use crate::pipeline::Run;
use crate::variables::Variable;

pub struct FinalVerdict {
    /// The slot's variable, as a position in the run's variables.
    pub variable: usize,
    /// The address by which the user knows the slot. That is the verdict's own, unless the verdict is about the only
    /// piece of another slot.
    pub shown_as: Value,
    /// The op that defines `shown_as`.
    pub shown_alloca: Op,
    pub verdict: Verdict,
    /// A pipeline that frees the slot: the one that ran, with some more passes.
    pub fix: Option<Vec<&'static str>>,
}

/// Takes the verdicts out of the log, and returns them in the order of their variables. The pieces of a split slot
/// follow that slot.
pub fn conclude(run: &Run, passes: &[&Pass], log: &mut Log) -> Vec<FinalVerdict> {
    // A slot that was still in memory when `inline` removed its function has no one fate, since each copy has its own.
    log.verdicts.retain(|verdict| {
        verdict.outcome != SlotFate::Kept || !log.removed_functions.contains(&verdict.body)
    });
    let mut verdicts = in_order(run, latest(&run.module, std::mem::take(&mut log.verdicts)));
    if run.ok {
        choices::explain(run, &mut verdicts);
    }
    let has_sroa = passes.iter().any(|pass| pass.name == "sroa");
    for FinalVerdict { variable, verdict, .. } in &mut verdicts {
        if run.outline.functions.get(&verdict.body).is_some_and(|function| function.is_library) {
            // Nobody can follow advice to change a library.
            if verdict.hinted_passes.is_empty() {
                verdict.hint = None;
            }
        }
        // LLVM's own sroa would promote such a slot too, so the two differ only where mem2reg runs alone.
        if run.module.context.language.promotes_only_entry_slots
            && verdict.outcome == SlotFate::Promoted
            && run.variables[*variable].footprint.is_reinterpreted
            && !has_sroa
        {
            verdict.llvm.get_or_insert(
                "LLVM's mem2reg would keep it, since it is accessed in parts or as another type; LLVM leaves that to sroa",
            );
        }
    }
    if run.ok {
        let has_idle_use = calls::explain(run, &mut verdicts);
        trials::find_fixes(run, passes, log, has_idle_use, &mut verdicts);
    }
    verdicts
}

/// What to say once about all the slots of a section, if anything.
pub fn advice(run: &Run) -> Option<&'static str> {
    let is_unnamed = |variable: &Variable| {
        variable.source.is_none()
            && !matches!(run.module.bodies[variable.body].label(variable.address()), Label::Text(_))
    };
    let has_only_numbers = !run.verdicts.is_empty() && run.variables.iter().all(is_unnamed);
    (has_only_numbers && run.module.context.language.keeps_llvm_text).then_some(
        "The slots have numbers for names. With -fno-discard-value-names clang keeps the names of the variables, and \
         with -g their lines too.",
    )
}

type VerdictsBySlot = FxHashMap<(BodyId, Value), Verdict>;

/// A later verdict on a slot supersedes an earlier one, and so does the removal of a slot that was kept.
fn latest(module: &Module, verdicts: Vec<Verdict>) -> VerdictsBySlot {
    let mut by_slot: VerdictsBySlot =
        verdicts.into_iter().map(|verdict| ((verdict.body, verdict.slot), verdict)).collect();
    for verdict in by_slot.values_mut() {
        if verdict.outcome == SlotFate::Kept && module.bodies[verdict.body].block_of(verdict.alloca).is_none()
        {
            *verdict = Verdict {
                outcome: SlotFate::Promoted,
                reason: "nothing needed it, so a later pass removed it".into(),
                hint: None,
                hinted_passes: &[],
                blocker: None,
                llvm: None,
                ..verdict.clone()
            };
        }
    }
    by_slot
}

/// Walks the tree of pieces under each variable. A split into one piece is no news, so the verdict on that piece
/// stands for the slot.
fn in_order(run: &Run, mut by_slot: VerdictsBySlot) -> Vec<FinalVerdict> {
    let mut verdicts = Vec::with_capacity(by_slot.len());
    let mut pending = Vec::new();
    for (position, variable) in run.variables.iter().enumerate() {
        pending.push(variable.address());
        while let Some(shown_as) = pending.pop() {
            let Some(mut verdict) = by_slot.remove(&(variable.body, shown_as)) else { continue };
            let shown_alloca = verdict.alloca;
            while let [only] = verdict.pieces[..]
                && let Some(piece) = by_slot.remove(&(variable.body, only))
            {
                verdict = piece;
            }
            pending.extend(verdict.pieces.iter().rev());
            verdicts.push(FinalVerdict { variable: position, shown_as, shown_alloca, verdict, fix: None });
        }
    }
    verdicts
}
