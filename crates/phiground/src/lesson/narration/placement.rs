//! The words for placement.

use phiground_ir::{Block, Meaning};
use phiground_passes::{Event, Round};
use rustc_hash::FxHashSet;

use super::Narrator;
use crate::lesson::Placement;

impl Narrator<'_> {
    pub(super) fn show_worklist(&mut self, round: &Round, done: &[Event]) {
        let mut worklist = std::collections::VecDeque::<Block>::new();
        for event in done {
            match event {
                Event::Accesses { writers, readers, .. } if self.is_searched(readers) => {
                    worklist = writers.clone().into()
                }
                Event::Visit { .. } => _ = worklist.pop_front(),
                Event::Candidate { join, is_queued: true, .. } => worklist.push_back(*join),
                _ => {}
            }
        }
        self.frame.worklist = worklist.into_iter().map(|block| self.block_text(block)).collect();
        self.frame.slot =
            done.last().and_then(|last| last.slot(round)).map(|slot| self.slot_name(round, slot).into());
    }

    fn is_searched(&self, readers: &[Block]) -> bool {
        !readers.is_empty() || self.lesson.study.placement == Placement::Minimal
    }

    /// Those of `nodes` that the search for the slot in hand has come to before.
    fn already_decided(&self, nodes: &[u32], before: &[Event]) -> Vec<u32> {
        let this_search = before.iter().rev().take_while(|event| !matches!(event, Event::Accesses { .. }));
        let joins: FxHashSet<u32> = this_search
            .filter_map(|event| match *event {
                Event::Candidate { join, .. } => self.lesson.study.node(join),
                _ => None,
            })
            .collect();
        nodes.iter().copied().filter(|node| joins.contains(node)).collect()
    }

    pub(super) fn place(&mut self, round: &Round, before: &[Event], event: &Event) -> String {
        let (study, word) = (&self.lesson.study, self.merge());
        let name = event.slot(round).map(|slot| self.slot(round, slot)).unwrap_or_default();
        match *event {
            Event::Accesses { ref readers, .. } if !self.is_searched(readers) => {
                format!(
                    "No block reads {name} before assigning it, so its value never crosses an edge. It needs no {word}."
                )
            }
            Event::Accesses { slot, ref writers, .. } => {
                self.relate(writers.iter().copied());
                let stores =
                    study.slot_at(round.slots[slot as usize].address).map_or(&[][..], |slot| &slot.stores);
                let (stored, made): (Vec<Block>, Vec<Block>) = writers
                    .iter()
                    .partition(|&&block| study.node(block).is_none_or(|node| stores.contains(&node)));
                let start = format!("The worklist for {name} starts with");
                match (self.blocks(&stored), self.blocks(&made)) {
                    (stored, made) if made.is_empty() => {
                        format!("{start} the blocks that assign it: {stored}.")
                    }
                    (stored, made) if stored.is_empty() => {
                        format!("{start} {made}, where it begins with no value.")
                    }
                    (stored, made) => format!(
                        "{start} {made}, where it begins with no value, and with the blocks that assign it: {stored}."
                    ),
                }
            }
            Event::Visit { block, .. } => {
                self.focus(block);
                let taken = format!("Take {} off the worklist.", self.block(block));
                let Some(node) = study.node(block) else { return taken };
                self.frame.related = study.frontiers[node].to_vec();
                let frontier = &study.frontiers[node];
                let seen = self.already_decided(frontier, before);
                let names = self.lesson.node_names(frontier);
                match seen.len() {
                    _ if frontier.is_empty() => format!("{taken} Its frontier is empty."),
                    0 => format!("{taken} Its frontier is {names}."),
                    all if all == frontier.len() => {
                        format!("{taken} Its frontier is {names}, where {name} has been dealt with already.")
                    }
                    _ => format!(
                        "{taken} Its frontier is {names}. In {}, {name} has been dealt with already.",
                        self.lesson.node_names(&seen)
                    ),
                }
            }
            Event::Candidate { from, join, is_queued, merge, .. } => {
                self.focus(join);
                self.relate([from]);
                let nodes = study.node(from).zip(study.node(join));
                self.frame
                    .edges
                    .extend(nodes.and_then(|(from, join)| Some((study.frontier_edge(from, join)?, join))));
                let (from, join) = (self.block(from), self.block(join));
                let outcome = match merge {
                    Some(_) => format!("so it gets a {word} for {name}."),
                    None => format!(
                        "but {name} is not live there: no path reads it before assigning it again. It gets no {word}."
                    ),
                };
                let next = match (is_queued, merge) {
                    (true, Some(_)) => format!(" That is a new assignment, so {join} joins the worklist."),
                    (true, None) => format!(" Values still meet there, so {join} joins the worklist."),
                    (false, _) => String::new(),
                };
                format!("{join} is in the frontier of {from}, {outcome}{next}")
            }
            Event::Carry { merge } => {
                let merge = round.merges[merge as usize];
                self.focus(merge.block);
                let Some(owner) = merge.owner else { return String::new() };
                let gains = match (round.body.meaning(owner), merge.result) {
                    (Meaning::For, _) => {
                        "an iter_arg for the value in each iteration, and a result for the last"
                    }
                    (Meaning::While, None) => "an argument for the value before each test",
                    (Meaning::While, Some(_)) => "an argument and a result for the value after the test",
                    _ => "a result for the value that its region leaves",
                };
                format!("The `{}` holds a store to {name}, so it gains {gains}.", round.body.def(owner).name)
            }
            _ => String::new(),
        }
    }
}
