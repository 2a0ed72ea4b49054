//! The answers to "why is there a merge here?" and "why is that block in this frontier?", or why not.

use super::analysis::{Candidate, MergeFate};
use super::{Analysis, Placement, Slot};
use crate::Answer;

/// Blocks and slots are given by their positions in the function. A position past the end has no answer.
impl Analysis {
    /// Whether `member` is in the dominance frontier of `block`.
    pub fn why_frontier(&self, block: usize, member: usize) -> Option<Answer> {
        (block.max(member) < self.graph.names.len())
            .then(|| self.frontier_answer(block as u32, member as u32))
    }

    /// Whether the lesson's placement gives `slot` a merge in `block`.
    pub fn why_merge(&self, block: usize, slot: usize) -> Option<Answer> {
        if block >= self.graph.names.len() {
            return None;
        }
        let slot = self.slots.get(slot)?;
        Some(match slot.candidates.iter().find(|candidate| candidate.join == block as u32) {
            Some(&candidate) => self.candidate_answer(slot, candidate),
            None => no(self.why_no_candidate(slot, block as u32)),
        })
    }

    pub(super) fn frontier_answer(&self, node: u32, join: u32) -> Answer {
        let graph = &self.graph;
        let a = graph.quote_node(node);
        let b = graph.quote_node(join);
        let outside = format!("{b} is not in the frontier of {a}");
        if let Some(unreachable) = [node, join].into_iter().find(|&end| !graph.tree.is_reachable(end)) {
            return no(format!("{outside}: no path reaches {}.", graph.quote_node(unreachable)));
        }
        if node != join && graph.tree.dominates(node, join) {
            return no(format!(
                "{outside}: every path to {b} passes through {a}, so its dominance has not ended there."
            ));
        }
        let Some(via) = self.frontier_edge(node, join) else {
            if join == 0 {
                return no(format!("{outside}: nothing leads to the entry."));
            }
            let from = graph.quote_nodes(&graph.predecessors(join));
            return no(format!("{outside}: it is entered only from {from}, which {a} does not dominate."));
        };
        let branches = if via == node {
            "branches".into()
        } else {
            format!("dominates {}, which branches", graph.quote_node(via))
        };
        let text = if node != join {
            format!(
                "{b} is in the frontier of {a}: {a} {branches} to {b}, but {b} can also be reached without {a}."
            )
        } else if via == node {
            format!("{a} is in its own frontier: it branches back to itself.")
        } else {
            format!("{a} is in its own frontier: it {branches} back to it.")
        };
        Answer { holds: true, text }
    }

    fn candidate_answer(&self, slot: &Slot, Candidate { join, from, fate }: Candidate) -> Answer {
        let name = self.graph.quote(&slot.name);
        let here = self.graph.quote_node(join);
        let there = self.graph.quote_node(from);
        let cause = if slot.stores.contains(&from) {
            format!("{there} assigns {name}")
        } else if slot.candidates.iter().any(|candidate| candidate.join == from) {
            format!("values of {name} meet in {there}")
        } else {
            format!("{name} is made anew in {there}")
        };
        let cause = format!("{cause}, and {here} is in the frontier of {there}");
        let is_live = slot.live_in.contains(&join);
        let later = match fate {
            MergeFate::Pruned => {
                return no(format!(
                    "{name} has no merge in {here}, although {cause}. From there on, no path reads it before assigning \
                     it again, so pruned placement leaves the merge out."
                ));
            }
            MergeFate::Stays => "",
            MergeFate::Trivial => " It turns out to see only one value, so clean-up removes it.",
            MergeFate::Dead if is_live => " Nothing that stays uses it, so clean-up removes it.",
            MergeFate::Dead => {
                " The slot is not live there, so pruned placement would leave it out, and clean-up removes it."
            }
        };
        Answer { holds: true, text: format!("{name} has a merge in {here}: {cause}.{later}") }
    }

    fn why_no_candidate(&self, slot: &Slot, node: u32) -> String {
        let name = self.graph.quote(&slot.name);
        let here = self.graph.quote_node(node);
        let reason = match self.graph.predecessors(node).as_slice() {
            _ if !slot.is_promoted() => format!("it stays in memory, since {}", slot.verdict.reason),
            [] if node == 0 => "nothing leads to the entry".into(),
            [] => "no path reaches that block".into(),
            &[only] => format!("that block is entered only from {}, so no values meet there", self.graph.quote_node(only)),
            _ if !slot.has_readers && self.placement != Placement::Minimal => {
                "no block reads it before assigning it, so its value never crosses an edge".into()
            }
            _ => "no block that assigns or merges it has that block in its frontier, so every path brings the same value".into(),
        };
        format!("{name} has no merge in {here}: {reason}.")
    }
}

fn no(text: String) -> Answer {
    Answer { holds: false, text }
}
