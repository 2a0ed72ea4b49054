//! What the user is told about a round of promotion.
//!
//! A [`Verdict`] is the report's entry for one slot: either the *merges* (φs) that promoting it took, or the
//! obstacle that keeps it in memory. Verdicts are made only for a detailed log, and the counts always.

use phiground_ir::{Diagnostic, Module, Severity, plural};

use super::plan::{self, Plan};
use super::{Policy, Unit};
use crate::slots::{Role, Slots};
use crate::{Log, Merge, SlotFate, Verdict, sroa};

/// Counts the merges, and gives each promoted slot its verdict.
pub(super) fn promoted(policy: Policy, slots: &Slots, plan: &Plan, unit: &mut Unit) {
    let needed = || plan.merges.iter().filter(|merge| merge.is_needed);
    let mut extended: Vec<_> = needed().filter_map(|merge| merge.site.owner(unit.body)).collect();
    extended.sort_unstable();
    extended.dedup();
    unit.log.count("merges placed", needed().count());
    unit.log.count("regions extended", extended.len());
    if !unit.log.detailed {
        return;
    }
    let mut needed = needed().peekable();
    for id in plan.promoted() {
        let own = std::iter::from_fn(|| needed.next_if(|merge| merge.slot == id));
        let mut merges: Vec<Merge> = own.filter_map(|merge| describe(merge, unit)).collect();
        merges.sort_by_key(|merge| merge.span);
        let count = |role| slots.uses[id].iter().filter(|used| used.role == role).count();
        let reason = format!(
            "{} and {} removed, with {}{}",
            plural(count(Role::Load), "load"),
            plural(count(Role::Store), "store"),
            if merges.is_empty() { "no merge".into() } else { plural(merges.len(), "merge") },
            if policy == Policy::Strict { "; the strict policy leaves the alloca" } else { "" },
        );
        let verdict = slots.all[id as usize].verdict(unit.id, SlotFate::Promoted, reason);
        let values = slots.uses[id].iter().filter_map(|used| used.moved_value(unit.body)).collect();
        unit.log.verdicts.push(Verdict { merges, values, ..verdict });
    }
}

fn describe(merge: &plan::PlannedMerge, unit: &Unit) -> Option<Merge> {
    let Unit { context, body, .. } = unit;
    let site = match merge.site.owner(body) {
        Some(owner) => body.view(context, owner).name().to_owned(),
        None => body.show_block(context, merge.site.block),
    };
    Some(Merge { value: merge.argument.or(merge.result)?, site, span: merge.site.span(body) })
}

/// Gives each slot that stays in memory its verdict.
pub(super) fn kept(policy: Policy, slots: &Slots, plan: &Plan, unit: &mut Unit) {
    if !unit.log.detailed {
        return;
    }
    for (id, slot, uses) in slots.iter() {
        let Some(mut obstacle) = plan.obstacles[id as usize] else { continue };
        let key = (unit.id, slot.address);
        if policy == Policy::Thorough {
            unit.log.kept_by_mem2reg.insert(key);
        } else if unit.log.kept_by_mem2reg.contains(&key) {
            // The strict policy's reason would hide the real obstacle, and recommend a pass that has already failed.
            continue;
        }
        // To suggest `sroa` is of no help where it would refuse too.
        if obstacle.why.asks_for_sroa() {
            obstacle = sroa::obstacle(slot, uses, unit.budgets, unit.context, unit.body).unwrap_or(obstacle);
        }
        unit.log.verdicts.push(obstacle.verdict(slot, uses, unit.id, unit.context, unit.body));
    }
}

/// Adds a note if a function is `optnone`, since everyone who tries LLVM's own `opt` on the output of `clang -O0`
/// wonders why nothing happens.
pub(super) fn mention_optnone(module: &Module, log: &mut Log) {
    let mut marked =
        module.functions().map(|(function, _)| function).filter(|function| function.is_optnone());
    if log.detailed
        && let Some(function) = marked.next()
    {
        let note = Diagnostic::new(Severity::Note, function.span(), "optnone does not stop promotion here")
            .help("LLVM's opt skips such functions; clang leaves it out with -Xclang -disable-O0-optnone");
        log.diagnostics.extend((!log.diagnostics.contains(&note)).then_some(note));
    }
}
