//! The steps of a lesson, in order. A step says only what happens; words and code come when it is shown.

use phiground_ir::{Body, Edge};
use phiground_passes::{Event, Round};
use serde::Serialize;

use super::study::Study;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Slots,
    Dominators,
    Frontiers,
    Placement,
    Renaming,
    Cleanup,
    Leaving,
}

/// Placement, renaming and clean-up come again when promoting one slot has freed another.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct PhaseStart {
    pub phase: Phase,
    pub title: &'static str,
    pub step: usize,
}

pub struct Script {
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub phase: Phase,
    pub action: Action,
    pub moment: Moment,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// Says what the phase is for.
    Introduce,
    Judge {
        slot: usize,
    },
    Dominate {
        node: u32,
    },
    Frontier {
        node: u32,
        join: u32,
    },
    /// The last event that has been done at the step's moment.
    Event,
    Finish,
    Copy {
        from: u32,
        edge: Edge,
    },
}

/// Which code a step shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Before,
    During { round: usize, done: usize },
    After,
}

impl Script {
    pub fn new(study: &Study, rounds: &[Round], followed: Option<usize>, promoted: &Body) -> Self {
        let mut script = Self { steps: Vec::new() };
        let slots = (0..study.slots.len()).filter(|&slot| followed.is_none_or(|followed| followed == slot));
        script.add_phase(Phase::Slots, Moment::Before, slots.map(|slot| Action::Judge { slot }));
        let nodes = || 0..study.cfg.node_count() as u32;
        if nodes().len() > 1 {
            let unreachable = nodes().filter(|&node| !study.tree.is_reachable(node));
            let in_order = study.tree.preorder()[1..].iter().copied().chain(unreachable);
            script.add_phase(
                Phase::Dominators,
                Moment::Before,
                in_order.map(|node| Action::Dominate { node }),
            );
            let entries =
                |node| study.frontiers[node].iter().map(move |&join| Action::Frontier { node, join });
            script.add_phase(Phase::Frontiers, Moment::Before, nodes().flat_map(entries));
        }
        rounds.iter().enumerate().for_each(|(position, round)| script.add_round(position, round));
        script.steps.push(Step { phase: Phase::Cleanup, action: Action::Finish, moment: Moment::After });
        let blocks = (0..).zip(promoted.blocks(Body::ROOT));
        let edges =
            blocks.flat_map(|(from, &block)| promoted.exits(block).iter().map(move |&edge| (from, edge)));
        let carrying = edges.filter(|&(from, edge)| {
            study.tree.is_reachable(from) && !promoted.edge_arguments(edge).is_empty()
        });
        script.add_phase(
            Phase::Leaving,
            Moment::After,
            carrying.map(|(from, edge)| Action::Copy { from, edge }),
        );
        script
    }

    fn add_phase(&mut self, phase: Phase, moment: Moment, actions: impl Iterator<Item = Action>) {
        self.steps.extend(std::iter::once(Action::Introduce).chain(actions).map(|action| Step {
            phase,
            action,
            moment,
        }));
    }

    fn add_round(&mut self, position: usize, round: &Round) {
        let moment = |done: usize| Moment::During { round: position, done };
        self.add_phase(Phase::Placement, moment(0), std::iter::empty());
        // For each block that the walk is in, whether it has pushed anything.
        let mut has_pushed = Vec::new();
        for (done, event) in round.events.iter().enumerate() {
            let phase = match event {
                Event::Accesses { .. }
                | Event::Visit { .. }
                | Event::Candidate { .. }
                | Event::Carry { .. } => Phase::Placement,
                Event::Trivial { .. } | Event::Dead(_) => Phase::Cleanup,
                _ => Phase::Renaming,
            };
            if self.steps.last().is_some_and(|last| last.phase != phase) {
                self.add_phase(phase, moment(done), std::iter::empty());
            }
            let is_worth_a_step = match event {
                Event::Enter(_) => {
                    has_pushed.push(false);
                    true
                }
                Event::Take { .. } | Event::Store { .. } => {
                    has_pushed.last_mut().map(|last| *last = true).is_some()
                }
                Event::Leave => has_pushed.pop() == Some(true),
                // A slot made at the function's start is simply empty.
                Event::Allocate { .. } => has_pushed.len() > 1,
                Event::Resume(_) => false,
                _ => true,
            };
            self.steps.extend(is_worth_a_step.then_some(Step {
                phase,
                action: Action::Event,
                moment: moment(done + 1),
            }));
        }
    }

    pub fn phases(&self) -> Vec<PhaseStart> {
        let mut next = 0;
        let start = |steps: &[Step]| {
            next += steps.len();
            PhaseStart { phase: steps[0].phase, title: steps[0].phase.title(), step: next - steps.len() }
        };
        self.steps.chunk_by(|a, b| a.phase == b.phase).map(start).collect()
    }
}

impl Phase {
    fn title(self) -> &'static str {
        match self {
            Self::Slots => "Slots",
            Self::Dominators => "Dominators",
            Self::Frontiers => "Frontiers",
            Self::Placement => "Placement",
            Self::Renaming => "Renaming",
            Self::Cleanup => "Clean-up",
            Self::Leaving => "Leaving SSA",
        }
    }
}
