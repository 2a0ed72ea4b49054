//! The textbook's data structures, kept up to date as the events of one round are replayed.
//!
//! The pass has one undo log in the place of a stack for each slot, and keeps its worklist to itself. Its events
//! say enough to rebuild both.

use std::collections::VecDeque;

use phiground_ir::{Block, Value};
use phiground_passes::{Event, Replay, Round};
use rustc_hash::FxHashSet;

use super::Placement;

pub struct Progress {
    /// The position of the round among the lesson's rounds.
    pub round: usize,
    pub replay: Replay,
    /// The blocks that the search for the current slot's merges has yet to visit.
    pub worklist: VecDeque<Block>,
    /// The joins that the search for the current slot has already given a merge, or pruned.
    pub decided: FxHashSet<Block>,
    /// The blocks that the renaming walk is in, from the root down.
    pub path: Vec<Visit>,
    /// The contents of all stacks, in the order in which they were pushed.
    pub pushes: Vec<Push>,
    /// What the latest event has pushed or popped.
    pub changed: Vec<Push>,
    /// The block in which the walk was when the latest event came.
    pub current: Option<Block>,
}

pub struct Visit {
    pub block: Block,
    /// The length of [`Progress::pushes`] when the walk entered the block.
    earlier_pushes: usize,
}

#[derive(Clone, Copy)]
pub struct Push {
    pub slot: u32,
    pub value: Value,
}

impl Progress {
    pub fn start(position: usize, round: &Round) -> Self {
        Self {
            round: position,
            replay: Replay::new(round),
            worklist: VecDeque::new(),
            decided: FxHashSet::default(),
            path: Vec::new(),
            pushes: Vec::new(),
            changed: Vec::new(),
            current: None,
        }
    }

    /// Replays one more event.
    pub fn advance(&mut self, round: &Round, placement: Placement) {
        let event = self.replay.advance(round);
        self.changed.clear();
        self.current = self.path.last().map(|visit| visit.block);
        match *event {
            Event::Accesses { ref writers, ref readers, .. } => {
                self.decided = FxHashSet::default();
                if placement.searches(readers) {
                    self.worklist = writers.clone().into();
                }
            }
            Event::Visit { .. } => _ = self.worklist.pop_front(),
            Event::Candidate { join, is_queued, .. } => {
                self.decided.insert(join);
                if is_queued {
                    self.worklist.push_back(join);
                }
            }
            Event::Enter(block) => self.path.push(Visit { block, earlier_pushes: self.pushes.len() }),
            Event::Leave => {
                let kept = self.path.pop().map_or(0, |visit| visit.earlier_pushes);
                self.changed.extend(self.pushes.drain(kept..));
            }
            // A slot that is made in the entry block starts with an empty stack.
            Event::Allocate { .. } if self.path.len() == 1 => {}
            Event::Take { value, .. } | Event::Store { value, .. } | Event::Allocate { value, .. } => {
                self.changed.extend(event.slot(round).map(|slot| Push { slot, value }));
                self.pushes.extend(&self.changed);
            }
            _ => {}
        }
    }

    /// The event that was replayed last.
    pub fn latest<'a>(&self, round: &'a Round) -> Option<&'a Event> {
        round.events[..self.replay.done()].last()
    }
}
