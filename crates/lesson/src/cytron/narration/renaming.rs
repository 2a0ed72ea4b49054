//! The words for renaming: the walk of the dominator tree, with a stack of values for each slot.

use phiground_ir::{Block, Meaning, Op};
use phiground_passes::{Event, Round};

use super::Narrator;
use crate::Notation;
use crate::cytron::progress::Progress;
use crate::wording::list_in_words;

impl Narrator<'_> {
    pub(super) fn rename(&mut self, round: &Round, progress: &Progress, event: &Event) -> String {
        let graph = self.graph();
        let word = self.merge_noun();
        let name = self.slot_of(round, event);
        let is_textbook = self.view.notation == Notation::Textbook;
        if let Some(block) = progress.current {
            self.focus(block);
        }
        match *event {
            Event::Enter(block) => self.enter(round, block),
            Event::Take { merge, value } => {
                let site = self.site(round, merge);
                format!("The {word} {site} makes a new value of {name}. Push {}.", self.value(value))
            }
            Event::Allocate { .. } => format!("{name} is made anew here, with no value."),
            Event::Store { value, .. } if is_textbook => {
                format!("{name} is assigned. Push {}.", self.value(value))
            }
            Event::Store { value, .. } => {
                format!("This store to {name} goes. Push what it stored, {}.", self.value(value))
            }
            Event::Load { slot, value, .. } => {
                let found = if value == round.slots[slot as usize].unwritten {
                    format!("{}, since nothing has been assigned to it on this path", self.value(value))
                } else {
                    format!("{}, the top of its stack", self.value(value))
                };
                if is_textbook {
                    format!("This use of {name} becomes {found}.")
                } else {
                    format!("This load of {name} goes, and its uses take {found}.")
                }
            }
            Event::Feed { merge, op, edge, value } => {
                let site = self.site(round, merge);
                let value = self.value(value);
                let Some((from, to)) = round.body.block_of(op).zip(edge.map(|edge| round.body.target(edge)))
                else {
                    return format!("{name} is {value} here, so {}.", how_it_is_passed(round, op));
                };
                self.relate([to]);
                self.highlights.edges.extend(graph.node(from).zip(graph.node(to)));
                format!(
                    "At the end of {}, {name} is {value}. That is the operand for this edge of the {word} {site}.",
                    self.block(from)
                )
            }
            Event::Leave => {
                let Some(block) = progress.current else { return String::new() };
                let values = list_in_words(progress.changed.iter().rev().map(|push| self.value(push.value)));
                match region_owner(round, block) {
                    Some(owner) => format!(
                        "This region of the `{owner}` is done, and its values are not visible outside it. Pop {values}."
                    ),
                    None => {
                        format!("{} and all that it dominates are done. Pop {values}.", self.block(block))
                    }
                }
            }
            _ => String::new(),
        }
    }

    fn enter(&mut self, round: &Round, block: Block) -> String {
        let graph = self.graph();
        let name = self.block(block);
        self.focus(block);
        match (region_owner(round, block), graph.node(block)) {
            (Some(owner), _) => format!(
                "Enter a region of the `{owner}`. It sees the values that the slots have just before that op."
            ),
            (None, Some(0)) => {
                format!("Start at {name}, the root of the dominator tree. All stacks are empty.")
            }
            (None, Some(node)) => match graph.tree.idom(node) {
                Some(idom) => {
                    format!("Enter {name}, a child of {} in the dominator tree.", graph.quote_node(idom))
                }
                None => format!("No path reaches {name}, so its slots have no values."),
            },
            (None, None) => format!("Enter {name}."),
        }
    }
}

/// The name of the op whose region starts with the block.
fn region_owner(round: &Round, block: Block) -> Option<&'static str> {
    if round.body.block_index(block) != 0 {
        return None;
    }
    let owner = round.body.region_owner(round.body.region_of(block)?)?;
    Some(round.body.def(owner).name)
}

/// How a structured op, or the terminator of one of its regions, passes a value to a merge.
fn how_it_is_passed(round: &Round, op: Op) -> String {
    match round.body.meaning(op) {
        Meaning::For | Meaning::While => format!("the `{}` starts with that", round.body.def(op).name),
        Meaning::If => "the `else`, which the `scf.if` did not have, yields that".into(),
        _ => format!("the `{}` passes that on", round.body.def(op).name),
    }
}
