//! The steps of the lesson, in order. A step says only what happens: its words and code are made when it is shown.

use phiground_ir::{Body, Edge};
use phiground_passes::{Event, Round};

use super::Analysis;

#[derive(Clone, Copy)]
pub struct Step {
    pub phase: Phase,
    pub action: Action,
    pub moment: Moment,
    /// The number of times that the moment has changed before this step.
    pub revision: usize,
}

/// Placement, renaming and clean-up come once for each round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Slots,
    Dominators,
    Frontiers,
    Placement,
    Renaming,
    Cleanup,
    Leaving,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// Says what the phase is for.
    Introduce,
    /// Says whether a slot can be promoted.
    Judge { slot: usize },
    /// Finds the immediate dominator of a node.
    Dominate { node: u32 },
    /// Adds `join` to the frontier of `node`.
    Frontier { node: u32, join: u32 },
    /// Shows the last event that has been done at the step's moment.
    Event,
    /// Shows the promoted function.
    Finish,
    /// Shows the parallel copies of an edge that leaves the node `from`.
    Copy { from: u32, edge: Edge },
}

/// Which code a step shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Before,
    /// The code after the first `done` events of a round.
    During {
        round: usize,
        done: usize,
    },
    After,
}

pub fn list(analysis: &Analysis, rounds: &[Round], followed: Option<usize>, promoted: &Body) -> Vec<Step> {
    let graph = &analysis.graph;
    let mut steps = Steps::default();
    let verdicts = analysis.slot_range(followed).map(|slot| Action::Judge { slot });
    steps.add_phase(Phase::Slots, Moment::Before, verdicts);
    if graph.has_branches() {
        let unreachable = graph.nodes().filter(|&node| !graph.tree.is_reachable(node));
        let nodes = graph.tree.preorder()[1..].iter().copied().chain(unreachable);
        steps.add_phase(Phase::Dominators, Moment::Before, nodes.map(|node| Action::Dominate { node }));
        let members =
            |node| analysis.frontiers[node].iter().map(move |&join| Action::Frontier { node, join });
        steps.add_phase(Phase::Frontiers, Moment::Before, graph.nodes().flat_map(members));
    }
    for (position, round) in rounds.iter().enumerate() {
        steps.add_round(position, round);
    }
    steps.add(Phase::Cleanup, Moment::After, Action::Finish);
    steps.add(Phase::Leaving, Moment::After, Action::Introduce);
    for (from, &block) in (0..).zip(promoted.blocks(Body::ROOT)) {
        for &edge in promoted.exits(block) {
            if graph.tree.is_reachable(from) && !promoted.edge_arguments(edge).is_empty() {
                steps.add(Phase::Leaving, Moment::After, Action::Copy { from, edge });
            }
        }
    }
    steps.0
}

#[derive(Default)]
struct Steps(Vec<Step>);

impl Steps {
    fn add(&mut self, phase: Phase, moment: Moment, action: Action) {
        let revision = self.0.last().map_or(0, |last| last.revision + usize::from(last.moment != moment));
        self.0.push(Step { phase, action, moment, revision });
    }

    fn add_phase(&mut self, phase: Phase, moment: Moment, actions: impl Iterator<Item = Action>) {
        self.add(phase, moment, Action::Introduce);
        actions.for_each(|action| self.add(phase, moment, action));
    }

    fn add_round(&mut self, position: usize, round: &Round) {
        let moment = |done: usize| Moment::During { round: position, done };
        self.add(Phase::Placement, moment(0), Action::Introduce);
        // For each block that the renaming walk is in, this stack says whether the block has pushed a value.
        let mut has_pushed = Vec::new();
        for (done, event) in round.events.iter().enumerate() {
            let phase = Phase::of(event);
            if self.0.last().is_some_and(|last| last.phase != phase) {
                self.add(phase, moment(done), Action::Introduce);
            }
            let is_worth_a_step = match event {
                Event::Enter(_) => {
                    has_pushed.push(false);
                    true
                }
                Event::Take { .. } | Event::Store { .. } => {
                    if let Some(innermost) = has_pushed.last_mut() {
                        *innermost = true;
                    }
                    true
                }
                Event::Leave => has_pushed.pop() == Some(true),
                // A slot that is made in the entry block simply starts empty.
                Event::Allocate { .. } => has_pushed.len() > 1,
                Event::Resume(_) => false,
                _ => true,
            };
            if is_worth_a_step {
                self.add(phase, moment(done + 1), Action::Event);
            }
        }
    }
}

impl Phase {
    fn of(event: &Event) -> Self {
        match event {
            Event::Accesses { .. } | Event::Visit { .. } | Event::Candidate { .. } | Event::Carry { .. } => {
                Self::Placement
            }
            Event::Trivial { .. } | Event::Dead(_) => Self::Cleanup,
            _ => Self::Renaming,
        }
    }

    pub fn description(self) -> &'static crate::Phase {
        use crate::Phase as Described;
        match self {
            Self::Slots => &Described { id: "slots", title: "Slots", related_tag: Some("assigns") },
            Self::Dominators => {
                &Described { id: "dominators", title: "Dominators", related_tag: Some("idom") }
            }
            Self::Frontiers => {
                &Described { id: "frontiers", title: "Frontiers", related_tag: Some("frontier") }
            }
            Self::Placement => &Described { id: "placement", title: "Placement", related_tag: None },
            Self::Renaming => &Described { id: "renaming", title: "Renaming", related_tag: None },
            Self::Cleanup => &Described { id: "cleanup", title: "Clean-up", related_tag: None },
            Self::Leaving => &Described { id: "leaving", title: "Leaving SSA", related_tag: None },
        }
    }
}
