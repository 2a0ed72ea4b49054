//! `mem2reg` and `choir-mem2reg`: slots become SSA values, in graphs of blocks and in structured regions.
//!
//! The method is that of Cytron et al., "Efficiently Computing Static Single Assignment Form and the
//! Control Dependence Graph" (1991), for all the slots of a body at once. A round has these phases:
//!
//! 1. `promotable` decides which slots can be promoted. `adapt` restates their odd accesses, such as fills and
//!    narrow stores, so that the later phases know only loads and stores of a whole slot.
//! 2. `place` decides where the values of a slot merge: at blocks, and at the structured ops that store it.
//! 3. `rename` walks the dominator tree, and finds the value that reaches each load and each merge.
//! 4. `unwritten` finds the loads that may come before any store.
//! 5. `rewrite` removes loads and stores, `clean` picks the merges that matter, and `attach` adds those.
//!
//! Phases 2 to 4 change no op: they only fill in a [`Plan`], slot by slot, so a slot can still be refused.
//!
//! These terms are used throughout:
//!
//! - A *slot* is the memory of one alloca, and an *obstacle* is a reason why a slot must stay in memory.
//! - A *merge* is a φ in any of its forms: an argument of a block, or a result of a structured op.
//! - A structured op *carries* a slot if it takes the slot's value into its regions and out again.
//! - A slot is *unwritten* between its alloca and its first store.
//! - A *round* runs all the phases once. Promoting one slot may free another, whose address it held.

mod adapt;
mod allowance;
mod attach;
mod clean;
mod finish;
mod graph;
mod place;
mod plan;
mod promotable;
mod rename;
mod report;
mod rewrite;
pub(crate) mod trace;
mod unwritten;

use phiground_ir::Module;

use crate::driver::{self, Unit};
use crate::slots::{KeepReason, Slots};
use crate::{Log, sroa};
use allowance::Allowance;
use graph::FrontierKind;
use plan::Plan;

/// A slot whose address is stored in another slot can be promoted only in a later round than that one. Without a
/// bound, a long chain of such slots would take quadratic time.
pub(crate) const MAX_ROUNDS: usize = 64;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Policy {
    /// Promotes all that it can, and leaves nothing behind.
    #[default]
    Thorough,
    /// Promotes only cells that are certain to be written before they are read, and removes only accesses.
    Strict,
}

pub(crate) fn run(module: &mut Module, log: &mut Log, policy: Policy) {
    report::mention_optnone(module, log);
    driver::for_each_body(module, log, |engine: &mut Engine, unit| {
        engine.policy = policy;
        engine.promote(unit);
    });
}

/// The tables of all phases, which are kept from one body to the next to save allocations.
#[derive(Default)]
struct Engine {
    policy: Policy,
    slots: Slots,
    plan: Plan,
    promotability: promotable::Promotability,
    graphs: graph::Graphs,
    placer: place::Placer,
    renamer: rename::Renamer,
    cleaner: clean::Cleaner,
    /// The record of each round so far, if a trace was asked for.
    rounds: Option<Vec<trace::Round>>,
}

/// What follows a step of the engine.
#[derive(PartialEq)]
enum Next {
    /// Accesses have been adapted, so the same round starts again.
    Rescan,
    Round,
    Done,
}

impl Engine {
    fn promote(&mut self, unit: &mut Unit) {
        let ops_before = unit.body.op_count();
        let mut round = 0;
        loop {
            match self.step(round, unit) {
                Next::Rescan => {}
                Next::Round => round += 1,
                Next::Done => break,
            }
        }
        unit.log.count("ops created", unit.body.op_count() - ops_before);
    }

    /// `round` is the number of promotion rounds already run on this body.
    fn step(&mut self, round: usize, unit: &mut Unit) -> Next {
        let Self { policy, slots, plan, .. } = self;
        slots.scan(unit.context, unit.body, |_| true);
        if slots.all.is_empty() {
            return Next::Done;
        }
        let is_thorough = *policy == Policy::Thorough;
        let may_split = is_thorough && unit.log.has_run_sroa;
        if may_split
            && (1..MAX_ROUNDS).contains(&round)
            && slots.iter().any(|(_, slot, uses)| sroa::may_split(slot, uses, unit.context, unit.body))
            && sroa::split_freed(unit)
        {
            slots.scan(unit.context, unit.body, |_| true);
        }
        let to_adapt = self.promotability.run(*policy, slots, plan, unit);
        if round == MAX_ROUNDS {
            for (obstacle, slot) in plan.obstacles.iter_mut().zip(&slots.all) {
                obstacle.get_or_insert(KeepReason::OutOfRounds.at(slot.alloca));
            }
        } else if !to_adapt.is_empty() {
            adapt::run(&to_adapt, slots, unit.context, unit.body);
            return Next::Rescan;
        }
        // Each of these steps may find new obstacles, and so leave nothing for the next.
        if self.plan.promotes_any() {
            self.place_merges(round, unit);
        }
        if self.plan.promotes_any() {
            self.rename_and_rewrite(unit);
        }
        let may_lift = |why: KeepReason| why.may_lift() || (may_split && why.asks_for_sroa());
        let mut obstacles = self.plan.obstacles.iter().flatten();
        if is_thorough && self.plan.promotes_any() && obstacles.any(|obstacle| may_lift(obstacle.why)) {
            return Next::Round;
        }
        report::kept(self.policy, &self.slots, &self.plan, unit);
        Next::Done
    }

    /// Places the merges, or gives up the slots that need them if they are too many.
    fn place_merges(&mut self, round: usize, unit: &mut Unit) {
        const OWN_OPERANDS_PER_OP: usize = 2;
        let Self { slots, plan, graphs, placer, .. } = self;
        graphs.clear();
        graphs.frontier_kind = if plan.sink.is_on() { FrontierKind::Exact } else { FrontierKind::Lean };
        // The body's own allowance halves with each round, so that all its rounds together stay linear too.
        let own = (OWN_OPERANDS_PER_OP * unit.body.op_count()).unbounded_shr(round as u32);
        // A lesson has limits of its own, which are lower.
        let own = if plan.sink.is_on() { usize::MAX } else { own };
        let mut allowance = Allowance::new(own, unit.budgets);
        if placer.run(slots, plan, graphs, unit.body, &mut allowance).is_ok() {
            allowance.pay();
        } else {
            allowance.pay_in_vain();
            place::give_up(slots, plan, unit.body);
        }
    }

    fn rename_and_rewrite(&mut self, unit: &mut Unit) {
        let Self { policy, slots, plan, graphs, .. } = self;
        self.renamer.run(slots, plan, graphs, unit.body);
        unwritten::run(*policy, slots, plan, unit);
        let traced =
            self.rounds.as_mut().map(|rounds| rounds.push_mut(trace::Round::begin(slots, plan, unit)));
        rewrite::run(slots, plan, unit);
        self.cleaner.run(*policy, slots, plan, unit.body);
        if let Some(round) = traced {
            round.end(plan, unit.body);
        }
        attach::run(*policy, slots, plan, unit);
        finish::run(slots, plan, unit);
        report::promoted(*policy, slots, plan, unit);
    }
}
