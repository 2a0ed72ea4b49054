//! `mem2reg` and `choir-mem2reg`: slots become SSA values, in graphs of blocks and in structured regions.
//!
//! The method is that of Cytron et al., "Efficiently Computing Static Single Assignment Form and the
//! Control Dependence Graph" (1991), for all the slots of a body at once. A round has these phases:
//!
//! 1. `judge` decides which slots can be promoted. `adapt` restates their odd accesses, such as fills and
//!    narrow stores, so that the later phases know only loads and stores of a whole slot.
//! 2. `place` decides where the values of a slot merge: at blocks, and at the structured ops that store it.
//! 3. `rename` walks the dominator tree, and finds the value that reaches each load and each merge.
//! 4. `unwritten` finds the loads that may come before any store.
//! 5. `rewrite` removes loads and stores, `clean` picks the merges that matter, and `attach` adds those.
//!
//! Phases 2 to 4 change no op: they only fill in a [`Plan`], slot by slot, so a slot can still be refused.

mod adapt;
mod attach;
mod clean;
mod finish;
mod graph;
mod judge;
mod parallel;
mod place;
mod plan;
mod rename;
mod report;
mod rewrite;
pub(crate) mod trace;
mod unwritten;

use phiground_ir::budget::Meter;
use phiground_ir::{Body, BodyId, Meaning, Module};

use crate::slots::{Slots, Why};
use crate::{Log, sroa};
use parallel::Access;
use plan::Plan;

/// A slot whose address another holds waits a round for that one. Without a bound, a long chain of such slots
/// would take quadratic time.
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
    let mut unfinished: Vec<_> = module.bodies.keys().map(|id| (id, 0)).collect();
    if policy == Policy::Thorough && !log.detailed && module.threads() > 1 {
        unfinished = parallel::promote_most(module, log);
    }
    let mut engine = Engine { policy, ..Engine::default() };
    unfinished.into_iter().for_each(|(id, rounds)| engine.promote(module, id, rounds, log));
}

/// The body being promoted.
struct Unit<'a> {
    context: Access<'a>,
    body: &'a mut Body,
    id: BodyId,
    /// Whether its ops run one after another, as those of a module do not.
    is_ordered: bool,
    /// The number of promotion rounds already run on this body.
    rounds: usize,
    log: &'a mut Log,
}

/// What follows a round.
#[derive(PartialEq)]
enum Next {
    Round,
    Done,
    /// Slots must be split or their accesses adapted, which interns types, but other threads are reading the context.
    WaitForContext,
}

fn is_ordered(module: &Module, id: BodyId) -> bool {
    module.owner(id).is_some_and(|owner| owner.meaning() != Meaning::Module)
}

/// The tables of all phases. They are kept from one body to the next, for their allocations.
#[derive(Default)]
struct Engine {
    policy: Policy,
    slots: Slots,
    plan: Plan,
    judge: judge::Judge,
    graphs: graph::Graphs,
    placer: place::Placer,
    renamer: rename::Renamer,
    cleaner: clean::Cleaner,
    /// Kept only for a trace.
    rounds: Option<Vec<trace::Round>>,
}

impl Engine {
    fn promote(&mut self, module: &mut Module, id: BodyId, rounds: usize, log: &mut Log) {
        let is_ordered = is_ordered(module, id);
        let (context, body) = (Access::Sole(&mut module.context), &mut module.bodies[id]);
        self.run(&mut Unit { context, body, id, is_ordered, rounds, log });
    }

    /// Returns false if it had to stop, for want of the context.
    fn run(&mut self, unit: &mut Unit) -> bool {
        let given = unit.body.op_count();
        let mut next = Next::Round;
        while next == Next::Round {
            next = self.round(unit);
        }
        unit.log.count("ops created", unit.body.op_count() - given);
        next == Next::Done
    }

    /// Places the merges, or gives up the slots that need them if they are too many. Returns false if the body needs
    /// the text's budget, on which bodies draw one at a time, while other threads are at work.
    fn place(&mut self, unit: &mut Unit) -> bool {
        const OWN_OPERANDS_PER_OP: usize = 2;
        let Self { slots, plan, graphs, placer, .. } = self;
        graphs.clear();
        graphs.are_shown = plan.sink.is_on();
        // The body's own share halves with each round, so that all its rounds together stay linear too.
        let own = (OWN_OPERANDS_PER_OP * unit.body.op_count()).unbounded_shr(unit.rounds as u32);
        let is_alone = matches!(unit.context, Access::Sole(_));
        let budget = &mut unit.log.budgets.merges;
        let limit = match is_alone {
            // A lesson has limits of its own, which are lower.
            _ if plan.sink.is_on() => usize::MAX,
            true => own + budget.left(),
            false => own,
        };
        let mut meter = Meter::new(limit);
        if placer.run(slots, plan, graphs, unit.body, &mut meter).is_ok() {
            budget.spend(meter.used().saturating_sub(own));
        } else if is_alone {
            budget.spend_in_vain(budget.left());
            place::give_up(slots, plan, unit.body);
        } else {
            return false;
        }
        true
    }

    fn round(&mut self, unit: &mut Unit) -> Next {
        let Self { policy, slots, plan, .. } = self;
        slots.scan(&unit.context, unit.body, |_| true);
        if slots.all.is_empty() {
            return Next::Done;
        }
        let splits = *policy == Policy::Thorough && unit.log.has_run_sroa;
        if splits
            && (1..MAX_ROUNDS).contains(&unit.rounds)
            && slots.iter().any(|(_, slot, uses)| sroa::may_split(slot, uses, &unit.context, unit.body))
        {
            let Access::Sole(context) = &mut unit.context else { return Next::WaitForContext };
            if sroa::split_freed(unit.id, context, unit.body, unit.log) {
                slots.scan(&unit.context, unit.body, |_| true);
            }
        }
        let to_adapt = self.judge.run(*policy, slots, plan, unit);
        if unit.rounds == MAX_ROUNDS {
            for (obstacle, slot) in plan.obstacles.iter_mut().zip(&slots.all) {
                obstacle.get_or_insert(Why::OutOfRounds.at(slot.alloca));
            }
        } else if !to_adapt.is_empty() {
            let Access::Sole(context) = &mut unit.context else { return Next::WaitForContext };
            adapt::run(&to_adapt, slots, context, unit.body);
            return Next::Round;
        }
        if plan.promoted().next().is_some() && !self.place(unit) {
            return Next::WaitForContext;
        }
        let Self { policy, slots, plan, graphs, .. } = self;
        if plan.promoted().next().is_some() {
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
        unit.rounds += 1;
        let may_lift = |why: Why| why.may_lift() || (splits && why.asks_for_sroa());
        let again = *policy == Policy::Thorough
            && plan.promoted().next().is_some()
            && plan.obstacles.iter().flatten().any(|obstacle| may_lift(obstacle.why));
        if again {
            return Next::Round;
        }
        report::kept(*policy, slots, plan, unit);
        Next::Done
    }
}
