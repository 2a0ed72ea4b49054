//! Finding the passes that would free a kept slot. Nothing is promised that has not been tried on a copy of the module.

use std::cell::LazyCell;

use phiground_ir::analysis::Symbols;
use phiground_ir::{Body, BodyId, Value};
use phiground_passes::{Log, Pass, SlotFate};

use super::{FinalVerdict, VerdictsBySlot, latest};
use crate::pipeline::Run;

/// What may be added to a pipeline, with the shortest first.
const ADDITIONS: &[&[&str]] = &[PROMOTE, SPLIT, &["convert-scf-to-cf", "mem2reg"], CLEAN, INLINE];
const PROMOTE: &[&str] = &["mem2reg"];
const SPLIT: &[&str] = &["sroa", "mem2reg"];
const CLEAN: &[&str] = &["remove-dead-values", "mem2reg"];
const INLINE: &[&str] = &["inline", "sroa", "mem2reg"];

/// Gives a `fix` to each kept slot that further passes free, and takes away the hints at passes that do not.
///
/// A trial costs about as much as its passes, so it is made only if there is reason to hope. The usual pipeline
/// reaches a fixed point, and needs none. `has_idle_use` says that some slot is kept by a use that nothing needs.
pub fn find_fixes(run: &Run, passes: &[&Pass], log: &Log, has_idle_use: bool, verdicts: &mut [FinalVerdict]) {
    let pipeline: Vec<&'static str> = passes.iter().map(|pass| pass.name).collect();
    let is_open = |slot: &FinalVerdict| slot.verdict.outcome == SlotFate::Kept && slot.fix.is_none();
    for &addition in ADDITIONS {
        let may_free_any = match addition {
            PROMOTE => pipeline.last() != Some(&"mem2reg"),
            SPLIT => !log.has_run_sroa,
            CLEAN => has_idle_use,
            INLINE => !pipeline.contains(&"inline") && is_any_passed_to_a_definition(run, verdicts),
            _ => false,
        };
        if !verdicts
            .iter()
            .any(|slot| is_open(slot) && (may_free_any || slot.verdict.hinted_passes == addition))
        {
            continue;
        }
        let outcomes = try_passes(run, addition, log, verdicts);
        for slot in verdicts.iter_mut().filter(|slot| is_open(slot)) {
            let verdict = &mut slot.verdict;
            if is_freed(&outcomes, verdict.body, verdict.slot) {
                if addition == INLINE {
                    let remedy = "run inline, and then sroa and mem2reg";
                    verdict.hint = Some(match verdict.hint.take() {
                        Some(advice) if verdict.hinted_passes.is_empty() => format!("{advice}; or {remedy}"),
                        _ => remedy.into(),
                    });
                } else if verdict.hinted_passes != addition {
                    verdict.hint = Some(format!("run {}", addition.join(", and then ")));
                }
                slot.fix = Some(extended(&pipeline, addition));
            }
        }
    }
    for slot in verdicts.iter_mut().filter(|slot| is_open(slot) && !slot.verdict.hinted_passes.is_empty()) {
        slot.verdict.hint = None;
    }
}

/// Whether some slot that has no fix yet is kept by a call of a function that the module defines.
fn is_any_passed_to_a_definition(run: &Run, verdicts: &[FinalVerdict]) -> bool {
    let module = &run.module;
    let symbols = LazyCell::new(|| Symbols::new(module));
    verdicts.iter().filter(|slot| slot.fix.is_none()).any(|FinalVerdict { verdict, .. }| {
        let call = verdict.blocker.map(|blocker| module.view(verdict.body, blocker.op));
        let callee = call
            .filter(|op| op.callee().is_some())
            .and_then(|call| symbols.callee(module, verdict.body, call));
        callee.is_some_and(|callee| module.bodies[callee].entry(Body::ROOT).is_some())
    })
}

/// The pipeline with more passes at its end. `sroa` and `mem2reg` together reach a fixed point, so a `mem2reg` just
/// before them would add nothing.
fn extended(pipeline: &[&'static str], addition: &[&'static str]) -> Vec<&'static str> {
    match pipeline.strip_suffix(PROMOTE) {
        Some(earlier) if addition == SPLIT => [earlier, addition].concat(),
        _ => [pipeline, addition].concat(),
    }
}

/// Runs more passes on a copy of the module, as if they had followed in the same pipeline.
fn try_passes(run: &Run, names: &[&str], so_far: &Log, verdicts: &[FinalVerdict]) -> VerdictsBySlot {
    let mut module = run.module.clone();
    let mut log = Log {
        detailed: true,
        has_run_sroa: so_far.has_run_sroa,
        budgets: so_far.budgets,
        keeps_unused_functions: true,
        ..Log::default()
    };
    log.verdicts.extend(
        verdicts.iter().map(|slot| slot.verdict.clone()).filter(|verdict| verdict.outcome == SlotFate::Kept),
    );
    for pass in names.iter().filter_map(|name| phiground_passes::find(name)) {
        (pass.run)(&mut module, &mut log);
    }
    latest(&module, log.verdicts)
}

/// Whether a slot was promoted, or split into pieces that were all freed in turn.
fn is_freed(outcomes: &VerdictsBySlot, body: BodyId, slot: Value) -> bool {
    let mut pending = vec![slot];
    while let Some(slot) = pending.pop() {
        match outcomes.get(&(body, slot)) {
            Some(verdict) if verdict.outcome != SlotFate::Kept => pending.extend(&verdict.pieces),
            _ => return false,
        }
    }
    true
}
