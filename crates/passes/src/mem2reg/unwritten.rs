//! The loads that some path reaches before any store. They get a warning, and the strict policy keeps
//! their slots.
//!
//! Renaming gives each slot a special *unwritten* value, which it holds from its alloca to its first store. A
//! load may come too early if it finds that value, or a merge (φ) that the value can flow into.

use phiground_ir::analysis::Lists;
use phiground_ir::{Diagnostic, Value};

use super::plan::{Plan, Read};
use super::{Policy, Unit};
use crate::slots::{KeepReason, Slots};

/// A text can have millions of such loads, and nobody reads that many warnings.
const MAX_WARNINGS: usize = 10_000;

pub(super) fn run(policy: Policy, slots: &Slots, plan: &mut Plan, unit: &mut Unit) {
    if policy == Policy::Thorough && !unit.log.detailed {
        return;
    }
    let tainted = merges_of_unwritten(plan);
    let may_be_unwritten = |value: Value| {
        plan.unwritten_slot(value).is_some()
            || plan.merge_of(value).is_some_and(|merge| tainted[merge as usize])
    };
    let early = plan.reads.iter().filter(|read| read.is_reachable && may_be_unwritten(read.value));
    for read in early.copied().collect::<Vec<_>>() {
        if policy == Policy::Strict {
            plan.obstacles[read.slot as usize].get_or_insert(KeepReason::MaybeUnwritten.at(read.load));
        }
        // A temporary load stands for a copy or a narrow store, and those may well meet unwritten bytes.
        if unit.log.detailed
            && !unit.body.is_temporary(read.load)
            && unit.log.diagnostics.len() < MAX_WARNINGS
        {
            let mut warning = warning(read, slots, plan, unit);
            if unit.log.diagnostics.len() + 1 == MAX_WARNINGS {
                warning = warning.help("no more loads get this warning, since there are too many");
            }
            unit.log.diagnostics.push(warning);
        }
    }
}

/// For each merge, whether an unwritten value can flow into it.
fn merges_of_unwritten(plan: &Plan) -> Vec<bool> {
    let inputs = plan.inputs.iter().filter(|input| input.is_reachable);
    let seeds = inputs.clone().filter(|input| plan.unwritten_slot(input.value).is_some());
    let mut pending: Vec<_> = seeds.map(|input| input.merge).collect();
    let flows: Vec<_> = inputs.filter_map(|input| Some((plan.merge_of(input.value)?, input.merge))).collect();
    let users = Lists::group(plan.merges.len(), &flows);
    let mut tainted = vec![false; plan.merges.len()];
    while let Some(merge) = pending.pop() {
        if !std::mem::replace(&mut tainted[merge as usize], true) {
            pending.extend(&users[merge]);
        }
    }
    tainted
}

fn warning(read: Read, slots: &Slots, plan: &Plan, unit: &Unit) -> Diagnostic {
    let slot = &slots.all[read.slot as usize];
    let name = unit.body.show_value(unit.context, slot.address);
    let verb = if plan.unwritten_slot(read.value).is_some() { "reads" } else { "may read" };
    Diagnostic::warning(
        unit.body.span(read.load),
        format!("this load {verb} {name} before anything is stored to it"),
    )
    .note(unit.body.span(slot.alloca), format!("{name} starts here, with no value"))
}
