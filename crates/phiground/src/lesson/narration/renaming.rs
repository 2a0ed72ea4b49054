//! The words for renaming, and the stacks that the engine's undo log stands for.

use phiground_ir::{Block, Meaning, Op, Value};
use phiground_passes::{Event, Round};

use super::{Narrator, in_words};
use crate::lesson::{Notation, Stack};

#[derive(Default)]
struct Walk {
    /// Each block that the walk is in, and how many pushes came before it.
    path: Vec<(Block, usize)>,
    pushes: Vec<(u32, Value)>,
}

impl Walk {
    fn after(round: &Round, events: &[Event]) -> Self {
        let mut walk = Self::default();
        for event in events {
            match *event {
                Event::Enter(block) => walk.path.push((block, walk.pushes.len())),
                Event::Leave => walk.pushes.truncate(walk.path.pop().map_or(0, |entered| entered.1)),
                Event::Allocate { .. } if walk.path.len() == 1 => {}
                Event::Take { value, .. } | Event::Store { value, .. } | Event::Allocate { value, .. } => {
                    walk.pushes.extend(event.slot(round).map(|slot| (slot, value)));
                }
                _ => {}
            }
        }
        walk
    }
}

impl Narrator<'_> {
    pub(super) fn show_stacks(&mut self, round: &Round, done: &[Event]) {
        let (now, earlier) =
            (Walk::after(round, done), Walk::after(round, &done[..done.len().saturating_sub(1)]));
        let stack = |slot: u32| Stack {
            slot: self.slot_name(round, slot).into(),
            values: Vec::new(),
            is_changed: false,
        };
        let mut stacks: Vec<Stack> = (0..round.slots.len() as u32).map(stack).collect();
        now.pushes
            .iter()
            .for_each(|&(slot, value)| stacks[slot as usize].values.push(self.value_text(value)));
        let common = now.pushes.len().min(earlier.pushes.len());
        for &(slot, _) in now.pushes[common..].iter().chain(&earlier.pushes[common..]) {
            stacks[slot as usize].is_changed = true;
        }
        let promoted = stacks.into_iter().zip(&round.slots).filter(|(_, slot)| slot.is_promoted);
        self.frame.stacks = promoted.map(|(stack, _)| stack).collect();
        self.frame.path = now.path.iter().filter_map(|&(block, _)| self.lesson.study.node(block)).collect();
    }

    pub(super) fn rename(&mut self, round: &Round, before: &[Event], event: &Event) -> String {
        let (walk, word) = (Walk::after(round, before), self.merge());
        let name = event.slot(round).map(|slot| self.slot(round, slot)).unwrap_or_default();
        let is_textbook = self.notation == Notation::Textbook;
        walk.path.last().into_iter().for_each(|&(block, _)| self.focus(block));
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
                let found = match value == round.slots[slot as usize].unwritten {
                    true => {
                        format!("{}, since nothing has been assigned to it on this path", self.value(value))
                    }
                    false => format!("{}, the top of its stack", self.value(value)),
                };
                if is_textbook {
                    format!("This use of {name} becomes {found}.")
                } else {
                    format!("This load of {name} goes, and its uses take {found}.")
                }
            }
            Event::Feed { merge, op, edge, value } => {
                let (site, value) = (self.site(round, merge), self.value(value));
                let Some((from, to)) = round.body.block_of(op).zip(edge.map(|edge| round.body.target(edge)))
                else {
                    return format!("{name} is {value} here, so {}.", hands_on(round, op));
                };
                self.relate([to]);
                self.frame.edges.extend(self.lesson.study.node(from).zip(self.lesson.study.node(to)));
                format!(
                    "At the end of {}, {name} is {value}. That is the operand for this edge of the {word} {site}.",
                    self.block(from)
                )
            }
            Event::Leave => {
                let Some(&(block, pushed)) = walk.path.last() else { return String::new() };
                let values =
                    in_words(walk.pushes[pushed..].iter().rev().map(|&(_, value)| self.value(value)));
                match self.owner(round, block) {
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

    /// The name of the op whose region starts with the block.
    fn owner(&self, round: &Round, block: Block) -> Option<&'static str> {
        let region = round.body.region_of(block).filter(|_| round.body.block_index(block) == 0)?;
        round.body.region_owner(region).map(|owner| round.body.def(owner).name)
    }

    fn enter(&mut self, round: &Round, block: Block) -> String {
        let (study, name) = (&self.lesson.study, self.block(block));
        self.focus(block);
        match (self.owner(round, block), study.node(block)) {
            (Some(owner), _) => format!(
                "Enter a region of the `{owner}`. It sees the values that the slots have just before that op."
            ),
            (None, Some(0)) => {
                format!("Start at {name}, the root of the dominator tree. All stacks are empty.")
            }
            (None, Some(node)) => match study.tree.idom(node) {
                Some(idom) => {
                    format!("Enter {name}, a child of {} in the dominator tree.", self.lesson.node_name(idom))
                }
                None => format!("No path reaches {name}, so its slots have no values."),
            },
            (None, None) => format!("Enter {name}."),
        }
    }
}

fn hands_on(round: &Round, op: Op) -> String {
    match round.body.meaning(op) {
        Meaning::For | Meaning::While => format!("the `{}` starts with that", round.body.def(op).name),
        Meaning::If => "the `else`, which the `scf.if` did not have, yields that".into(),
        _ => format!("the `{}` passes that on", round.body.def(op).name),
    }
}
