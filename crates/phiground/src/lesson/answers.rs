//! "Why is there a merge here?" and "why is that block in this frontier?", and why not.

use serde::Serialize;

use super::study::{Candidate, Fate, StudiedSlot};
use super::{Lesson, Placement};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Answer {
    pub holds: bool,
    /// Names from the program stand between backticks.
    pub text: String,
}

fn no(text: String) -> Answer {
    Answer { holds: false, text }
}

/// Blocks and slots are given by their positions in the outline. A position past the end has no answer.
impl Lesson {
    /// Whether `member` is in the dominance frontier of `block`.
    pub fn why_frontier(&self, block: usize, member: usize) -> Option<Answer> {
        (block.max(member) < self.study.block_names.len())
            .then(|| self.frontier_answer(block as u32, member as u32))
    }

    /// Whether the lesson's placement gives `slot` a merge in `block`.
    pub fn why_merge(&self, block: usize, slot: usize) -> Option<Answer> {
        let slot = self.study.slots.get(slot).filter(|_| block < self.study.block_names.len())?;
        Some(match slot.candidates.iter().find(|candidate| candidate.join == block as u32) {
            Some(&candidate) => self.candidate_answer(slot, candidate),
            None => no(self.why_no_candidate(slot, block as u32)),
        })
    }

    pub(super) fn frontier_answer(&self, node: u32, join: u32) -> Answer {
        let (tree, a, b) = (&self.study.tree, self.node_name(node), self.node_name(join));
        let outside = format!("{b} is not in the frontier of {a}");
        let text = match self.study.frontier_edge(node, join) {
            _ if !tree.is_reachable(node) || !tree.is_reachable(join) => {
                return no(format!(
                    "{outside}: no path reaches {}.",
                    if tree.is_reachable(node) { &b } else { &a }
                ));
            }
            _ if node != join && tree.dominates(node, join) => {
                return no(format!(
                    "{outside}: every path to {b} passes through {a}, so its dominance has not ended there."
                ));
            }
            None if join == 0 => return no(format!("{outside}: nothing leads to the entry.")),
            None => {
                let from = self.node_names(&self.predecessors(join));
                return no(format!(
                    "{outside}: it is entered only from {from}, which {a} does not dominate."
                ));
            }
            Some(via) if node == join && via == node => {
                format!("{a} is in its own frontier: it branches back to itself.")
            }
            Some(via) if node == join => {
                format!(
                    "{a} is in its own frontier: it dominates {}, which branches back to it.",
                    self.node_name(via)
                )
            }
            Some(via) => {
                let leads = if via == node {
                    "branches".into()
                } else {
                    format!("dominates {}, which branches", self.node_name(via))
                };
                format!(
                    "{b} is in the frontier of {a}: {a} {leads} to {b}, but {b} can also be reached without {a}."
                )
            }
        };
        Answer { holds: true, text }
    }

    fn candidate_answer(&self, slot: &StudiedSlot, Candidate { join, from, fate }: Candidate) -> Answer {
        let (name, here, there) = (self.quote(&slot.name), self.node_name(join), self.node_name(from));
        let cause = match slot.stores.contains(&from) {
            true => format!("{there} assigns {name}"),
            false if slot.candidates.iter().any(|candidate| candidate.join == from) => {
                format!("values of {name} meet in {there}")
            }
            false => format!("{name} is made anew in {there}"),
        };
        let cause = format!("{cause}, and {here} is in the frontier of {there}");
        let is_live = slot.live_into.contains(&join);
        let later = match fate {
            Fate::Pruned => {
                return no(format!(
                    "{name} has no merge in {here}, although {cause}. From there on, no path reads it before assigning \
                     it again, so pruned placement leaves the merge out."
                ));
            }
            Fate::Stays => "",
            Fate::Trivial => " It turns out to see only one value, so clean-up removes it.",
            Fate::Dead if is_live => " Nothing that stays uses it, so clean-up removes it.",
            Fate::Dead => {
                " The slot is not live there, so pruned placement would leave it out, and clean-up removes it."
            }
        };
        Answer { holds: true, text: format!("{name} has a merge in {here}: {cause}.{later}") }
    }

    fn why_no_candidate(&self, slot: &StudiedSlot, node: u32) -> String {
        let (name, here) = (self.quote(&slot.name), self.node_name(node));
        let reason = match self.predecessors(node).as_slice() {
            _ if !slot.is_promoted() => format!("it stays in memory, since {}", slot.verdict.reason),
            [] if node == 0 => "nothing leads to the entry".into(),
            [] => "no path reaches that block".into(),
            &[only] => format!("that block is entered only from {}, so no values meet there", self.node_name(only)),
            _ if slot.readers.is_empty() && self.study.placement != Placement::Minimal => {
                "no block reads it before assigning it, so its value never crosses an edge".into()
            }
            _ => "no block that assigns or merges it has that block in its frontier, so every path brings the same value".into(),
        };
        format!("{name} has no merge in {here}: {reason}.")
    }
}
