//! The words for placement: the search of the iterated dominance frontier of each slot's stores.

use phiground_ir::{Block, Body, Meaning};
use phiground_passes::{Event, Round};

use super::Narrator;
use crate::cytron::progress::Progress;

impl Narrator<'_> {
    pub(super) fn place(&mut self, round: &Round, progress: &Progress, event: &Event) -> String {
        let analysis = self.analysis;
        let graph = self.graph();
        let word = self.merge_noun();
        let name = self.slot_of(round, event);
        match *event {
            Event::Accesses { ref readers, .. } if !analysis.placement.searches(readers) => {
                format!(
                    "No block reads {name} before assigning it, so its value never crosses an edge. It needs no {word}."
                )
            }
            Event::Accesses { slot, ref writers, .. } => {
                self.relate(writers.iter().copied());
                let stores =
                    analysis.slot_at(round.slots[slot as usize].address).map_or(&[][..], |slot| &slot.stores);
                // A block also counts as a writer if it holds the slot's alloca.
                let (stored, made): (Vec<Block>, Vec<Block>) = writers.iter().partition(|&&block| {
                    graph.node(block).is_none_or(|node| stores.binary_search(&node).is_ok())
                });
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
                let Some(node) = graph.node(block) else { return taken };
                self.highlights.related = analysis.frontiers[node].to_vec();
                let frontier = &analysis.frontiers[node];
                let blocks = graph.body.blocks(Body::ROOT);
                let is_decided = |join: &u32| progress.decided.contains(&blocks[*join as usize]);
                let decided: Vec<u32> = frontier.iter().copied().filter(is_decided).collect();
                let names = graph.quote_nodes(frontier);
                match decided.len() {
                    _ if frontier.is_empty() => format!("{taken} Its frontier is empty."),
                    0 => format!("{taken} Its frontier is {names}."),
                    all if all == frontier.len() => {
                        format!("{taken} Its frontier is {names}, where {name} has been dealt with already.")
                    }
                    _ => format!(
                        "{taken} Its frontier is {names}. In {}, {name} has been dealt with already.",
                        graph.quote_nodes(&decided)
                    ),
                }
            }
            Event::Candidate { from, join, is_queued, merge, .. } => {
                self.focus(join);
                self.relate([from]);
                if let (Some(from), Some(join)) = (graph.node(from), graph.node(join)) {
                    self.highlights.edges.extend(analysis.frontier_edge(from, join).map(|via| (via, join)));
                }
                let from = self.block(from);
                let join = self.block(join);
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
