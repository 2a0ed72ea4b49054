//! SSA construction after Cytron et al., "Efficiently Computing Static Single Assignment Form and the Control
//! Dependence Graph" (1991), as `mem2reg` does it.
//!
//! This module computes nothing about promotion itself. The pass runs with its trace on, [`steps`] turns the
//! trace into steps, [`progress`] replays them, and [`narration`] and [`panels`] show each one.
//!
//! | Term | Meaning |
//! | --- | --- |
//! | Slot | The memory of one variable, which an `alloca` makes |
//! | Merge | A φ in any form: a block argument, or a result or carried value of a structured op |
//! | Join | A block in the dominance frontier of another |
//! | Candidate | A join in the iterated frontier of a slot's stores. The placement decides whether it gets a merge |
//! | Carrier | A structured op that holds a store to a slot, and therefore gains a merge for that slot |
//! | Round | One run of placement, renaming and clean-up. Another follows if promoting a slot has freed a second |

mod analysis;
mod answers;
mod limits;
mod narration;
mod panels;
mod progress;
mod steps;

use std::cell::OnceCell;
use std::sync::Arc;

use phiground_ir::{Body, Context, Meaning, Module, Value};
use phiground_passes::{self as passes, Event, Log, Round};
use phiground_syntax::tac;
use phiground_x86::EdgeMoves;

pub use analysis::{Analysis, MergeCounts, Placement, Promotion, Slot};
pub use limits::TableBudget;
use narration::Narrator;
use progress::Progress;
use steps::{Action, Moment};

use crate::{
    Algorithm, CodeStage, Inspection, Narration, Notation, Player, Sidebar, Step, TreeState, View,
    isolate_function,
};

/// The name of the pass that this lesson shows, which is also how the names of its variants end.
pub const PASS: &str = "mem2reg";

/// Makes the player for a function that [`TableBudget::promote`] has just promoted in `module`. With `followed`, a
/// position in [`Analysis::slots`], the lesson promotes that slot alone.
pub fn play(
    module: &mut Module,
    analysis: Arc<Analysis>,
    mut rounds: Vec<Round>,
    followed: Option<usize>,
) -> Player {
    let id = analysis.id;
    if let Some(slot) = followed {
        module.bodies[id] = analysis.graph.body.clone();
        let only = Some(analysis.slots[slot].verdict.slot);
        rounds = passes::trace(module, id, analysis.placement.into(), only, &mut Log::default());
    }
    let mut module = isolate_function(module, id);
    name_versions(&mut rounds, &mut module);
    let promoted = module.bodies[id].clone();
    let steps = steps::list(&analysis, &rounds, followed, &promoted);
    let construction =
        Construction { analysis, followed, rounds, promoted, steps, progress: None, moves: OnceCell::new() };
    Player::new(module, id, Box::new(construction))
}

struct Construction {
    analysis: Arc<Analysis>,
    /// The one slot that the lesson follows, unless it follows all.
    followed: Option<usize>,
    /// The trace that the steps follow.
    rounds: Vec<Round>,
    /// The function as the pass left it.
    promoted: Body,
    steps: Vec<steps::Step>,
    /// How far a round has been replayed, for the step that was asked for last.
    progress: Option<Progress>,
    /// The moves in the assembly, or `None` if the back end refuses the function. Only the last phase needs them.
    moves: OnceCell<Option<EdgeMoves>>,
}

impl Algorithm for Construction {
    fn step_count(&self) -> usize {
        self.steps.len()
    }

    fn step(&self, step: usize) -> Step {
        let steps::Step { phase, action, revision, .. } = self.steps[step];
        Step { phase: phase.description(), revision, marks_changes: action == Action::Event }
    }

    fn body(&mut self, step: usize, notation: Notation, context: &mut Context) -> Body {
        self.seek(step);
        match (self.steps[step].moment, self.replayed(step)) {
            (_, Some((round, progress))) => {
                let mut body = progress.replay.body(round, context);
                if notation == Notation::Textbook {
                    drop_pending_subscripts(round, progress.replay.done(), &mut body);
                }
                body
            }
            (Moment::Before, _) => self.analysis.graph.body.clone(),
            _ => self.promoted.clone(),
        }
    }

    fn narrate(&mut self, step: usize, view: &View) -> Narration {
        self.seek(step);
        Narrator::new(self, step, view).narrate()
    }

    fn sidebar(&mut self, step: usize, view: &View) -> Sidebar {
        self.seek(step);
        Narrator::new(self, step, view).sidebar()
    }

    fn tree(&mut self, step: usize) -> TreeState {
        self.seek(step);
        self.tree_state(step)
    }

    fn overview(&self, stage: CodeStage) -> Sidebar {
        self.all_facts(stage)
    }

    fn inspection_hint(&self) -> &'static str {
        "Click a block: why a merge, or none?"
    }

    fn inspect(&self, node: u32) -> Inspection {
        let analysis = &self.analysis;
        let answers = self.followed_slots().filter_map(|slot| analysis.why_merge(node as usize, slot));
        let mut answers: Vec<_> = answers.collect();
        answers.sort_by_key(|answer| !answer.holds);
        Inspection {
            title: format!("Merges in {}", analysis.graph.name(node)),
            note: analysis.slots.is_empty().then_some("This function has no slots."),
            answers,
        }
    }
}

impl Construction {
    /// The positions in [`Analysis::slots`] of the slots that the lesson shows.
    fn followed_slots(&self) -> std::ops::Range<usize> {
        self.analysis.slot_range(self.followed)
    }

    /// Replays the trace up to a step, from the start of its round if the step is behind the replay.
    fn seek(&mut self, step: usize) {
        let Moment::During { round, done } = self.steps[step].moment else { return };
        self.progress.take_if(|progress| progress.round != round || progress.replay.done() > done);
        let progress = self.progress.get_or_insert_with(|| Progress::start(round, &self.rounds[round]));
        while progress.replay.done() < done {
            progress.advance(&self.rounds[round], self.analysis.placement);
        }
    }

    /// The round that a step is in, and its replay after [`Self::seek`].
    fn replayed(&self, step: usize) -> Option<(&Round, &Progress)> {
        let Moment::During { round, .. } = self.steps[step].moment else { return None };
        Some((&self.rounds[round], self.progress.as_ref()?))
    }
}

/// Labels the merges that renaming has not come to yet with the bare name of their slot, as on a blackboard.
fn drop_pending_subscripts(round: &Round, done: usize, body: &mut Body) {
    for event in &round.events[done..] {
        if let Event::Take { merge, value } = *event {
            let slot = round.slots[round.merges[merge as usize].slot as usize].address;
            body.set_label(value, body.label(slot));
        }
    }
}

/// Numbers the values of each slot in the order of the renaming walk, as a lecturer does. The promoted function
/// keeps the numbers that `mem2reg` gives, which have no gaps where merges have gone.
fn name_versions(rounds: &mut [Round], module: &mut Module) {
    // In a language with variables, each assignment makes a version, and versions count from 0. In the others,
    // stored values keep their names, and version 0 is the value of a slot before any store.
    let has_variables = module.context.language.has_variables;
    if has_variables {
        tac::number_versions(module, &[]);
    }
    for Round { body, slots, merges, events, .. } in rounds {
        let mut next_versions = vec![usize::from(!has_variables); slots.len()];
        let slot_names = tac::SlotNames::of(body);
        let mut name = |body: &mut Body, slot: usize, value: Value, version: &mut usize| {
            body.set_label(value, slot_names.next_version(&slots[slot].stem, version, &mut module.context));
        };
        for event in events.iter() {
            let (slot, value) = match *event {
                Event::Take { merge, value } => (merges[merge as usize].slot as usize, value),
                Event::Store { slot, value, .. } if has_variables => (slot as usize, value),
                Event::Allocate { slot, value } if !has_variables => {
                    name(body, slot as usize, value, &mut 0);
                    continue;
                }
                _ => continue,
            };
            if body.defining_op(value).is_none_or(|op| body.meaning(op) != Meaning::Load) {
                name(body, slot, value, &mut next_versions[slot]);
            }
        }
    }
}
