//! The words for each step, and which blocks and edges it points at.

mod placement;
mod renaming;

use phiground_ir::{Block, Value, plural};
use phiground_passes::{Event, Round};

use super::frame::{Frame, Snapshot};
use super::script::{Action, Moment, Phase, Step};
use super::{Lesson, Notation, Placement};

pub struct Narrator<'a> {
    pub lesson: &'a Lesson,
    pub now: &'a Snapshot,
    /// The code one step ago, which still names what this step removes.
    pub earlier: &'a Snapshot,
    pub notation: Notation,
    pub frame: &'a mut Frame,
}

/// "a", "a and b", "a, b and c". A long list is cut short.
pub fn in_words(items: impl IntoIterator<Item = String>) -> String {
    const MOST: usize = 8;
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > MOST {
        let rest = items.split_off(MOST - 1).len();
        items.push(format!("{rest} more"));
    }
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
    }
}

impl Lesson {
    /// A block or slot of the outline, as a sentence names it.
    pub(super) fn quote(&self, name: &str) -> String {
        format!("`{}`", self.run.module.context.language.spelling.name(name))
    }

    pub(super) fn node_name(&self, node: u32) -> String {
        self.quote(&self.study.block_names[node as usize])
    }

    pub(super) fn node_names(&self, nodes: &[u32]) -> String {
        in_words(nodes.iter().map(|&node| self.node_name(node)))
    }

    /// The blocks that lead to this one and can run, each once.
    pub(super) fn predecessors(&self, node: u32) -> Vec<u32> {
        let mut nodes = self.study.cfg.predecessors[node].to_vec();
        nodes.retain(|&from| self.study.tree.is_reachable(from));
        nodes.dedup();
        nodes
    }
}

impl Narrator<'_> {
    pub fn tell(&mut self, step: Step) {
        let lesson = self.lesson;
        let during = match step.moment {
            Moment::During { round, done } => {
                Some((&lesson.rounds[round], &lesson.rounds[round].events[..done]))
            }
            Moment::Before | Moment::After => None,
        };
        match (step.phase, during) {
            (Phase::Placement, Some((round, done))) => self.show_worklist(round, done),
            (Phase::Renaming, Some((round, done))) => self.show_stacks(round, done),
            _ => {}
        }
        self.frame.text = match (step.action, during) {
            (Action::Judge { slot }, _) => self.judge(slot),
            (Action::Dominate { node }, _) => self.dominate(node),
            (Action::Frontier { node, join }, _) => {
                let via = lesson.study.frontier_edge(node, join).unwrap_or(node);
                (self.frame.focus, self.frame.related, self.frame.edges) =
                    (Some(node), vec![join], vec![(via, join)]);
                lesson.frontier_answer(node, join).text
            }
            (Action::Event, Some((round, [before @ .., event]))) => match step.phase {
                Phase::Placement => self.place(round, before, event),
                Phase::Renaming => self.rename(round, before, event),
                _ => self.clean(round, event),
            },
            (Action::Finish, _) => self.finish(),
            (Action::Copy { from, edge }, _) => self.copy(from, edge),
            _ => self.introduce(step),
        };
    }

    /// What a merge is called in this notation.
    pub(super) fn merge(&self) -> &'static str {
        match self.notation {
            Notation::Textbook => "φ",
            Notation::Phis => "phi",
            Notation::Arguments => "merge",
        }
    }

    /// A value as the code shows it, without backticks.
    pub(super) fn value_text(&self, value: Value) -> String {
        let (body, context) = (&self.now.body, &self.lesson.run.module.context);
        let value = body.resolve(value);
        let printed = self.now.names.get(&value).or(self.earlier.names.get(&value)).cloned();
        let constant = || body.constant_int(context, value).map(|number| number.to_string());
        let is_undefined = body.defining_block(value).is_none() || body.is_new_value(value);
        printed
            .or_else(constant)
            .unwrap_or_else(|| if is_undefined { "undef".into() } else { body.show_value(context, value) })
    }

    fn value(&self, value: Value) -> String {
        format!("`{}`", self.value_text(value))
    }

    fn slot_name<'a>(&'a self, round: &'a Round, slot: u32) -> &'a str {
        let slot = &round.slots[slot as usize];
        self.lesson.study.slot_at(slot.address).map_or(&slot.stem, |known| &known.name)
    }

    fn slot(&self, round: &Round, slot: u32) -> String {
        self.lesson.quote(self.slot_name(round, slot))
    }

    fn block_text(&self, block: Block) -> String {
        let (study, context) = (&self.lesson.study, &self.lesson.run.module.context);
        let nested = || context.label_text(self.now.body.block_label(block)).unwrap_or("entry".into());
        study.node(block).map_or_else(nested, |node| study.block_names[node as usize].clone())
    }

    fn block(&self, block: Block) -> String {
        self.lesson.quote(&self.block_text(block))
    }

    fn blocks(&self, blocks: &[Block]) -> String {
        in_words(blocks.iter().map(|&block| self.block(block)))
    }

    /// Where a merge stands: "in `B3`", or "of the `scf.for`".
    fn site(&self, round: &Round, merge: u32) -> String {
        let merge = round.merges[merge as usize];
        match merge.owner {
            Some(owner) => format!("of the `{}`", round.body.def(owner).name),
            None => format!("in {}", self.block(merge.block)),
        }
    }

    fn focus(&mut self, block: Block) {
        self.frame.focus = self.lesson.study.node_around(block);
    }

    fn relate(&mut self, blocks: impl IntoIterator<Item = Block>) {
        let study = &self.lesson.study;
        self.frame.related.extend(blocks.into_iter().filter_map(|block| study.node(block)));
    }

    fn introduce(&self, step: Step) -> String {
        let (study, merge) = (&self.lesson.study, self.merge());
        let has_graph = study.cfg.node_count() > 1;
        match step.phase {
            Phase::Slots if study.slots.is_empty() => "This function has no slots: it is in SSA form already.".into(),
            Phase::Slots => "Each variable starts in a slot of memory. It can become SSA values if the code only loads \
                             and stores the whole of it, and nothing else learns its address."
                .into(),
            Phase::Dominators => format!(
                "A block dominates another if every path from {} to the other passes through it. The nearest such \
                 block is the immediate dominator, and those links make a tree.",
                self.lesson.node_name(0)
            ),
            Phase::Frontiers => "The frontier of a block is where its dominance ends: the blocks that it leads into, but \
                                 that other paths reach too. There its values meet others."
                .into(),
            Phase::Placement if matches!(step.moment, Moment::During { round: 1.., .. }) => {
                "With those slots gone, others can be promoted too, so the algorithm goes round again.".into()
            }
            Phase::Placement if !has_graph && study.is_structured() => {
                "Structured code needs no frontiers: values of a slot can meet only at an op whose regions store to it.".into()
            }
            Phase::Placement if !has_graph => format!("With one block, no paths join, so no slot needs a {merge}."),
            Phase::Placement => {
                let which = match study.placement {
                    Placement::Minimal => "Minimal placement puts one at every such block.",
                    Placement::SemiPruned => "Semi-pruned placement skips the slots that no block reads before writing.",
                    Placement::Pruned => "Pruned placement puts one only where the slot is live.",
                };
                format!("A slot may need a {merge} in the frontier of each block that assigns it, and a {merge} is itself an assignment. {which}")
            }
            Phase::Renaming => "Now walk down the dominator tree with a stack for each slot. Its top is the value that \
                                the slot holds at that point."
                .into(),
            Phase::Cleanup => format!("Not every {merge} is needed: one may see only one value, or never be used."),
            Phase::Leaving => self.introduce_copies(),
        }
    }

    fn judge(&mut self, slot: usize) -> String {
        let slot = &self.lesson.study.slots[slot];
        let name = self.lesson.quote(&slot.name);
        self.frame.slot = Some(slot.name.clone());
        self.frame.related = slot.stores.clone();
        match (slot.is_promoted(), slot.stores.as_slice()) {
            (true, []) => format!("{name} can be promoted. Nothing ever assigns it."),
            (true, stores) => {
                format!("{name} can be promoted. It is assigned in {}.", self.lesson.node_names(stores))
            }
            (false, _) => {
                let hint = slot.verdict.hint.as_ref().map(|hint| format!(" What would help: {hint}."));
                format!("{name} stays in memory: {}.{}", slot.verdict.reason, hint.unwrap_or_default())
            }
        }
    }

    fn dominate(&mut self, node: u32) -> String {
        let (lesson, name) = (self.lesson, self.lesson.node_name(node));
        self.frame.focus = Some(node);
        let Some(idom) = lesson.study.tree.idom(node) else {
            return format!("No path reaches {name}, so it is not in the tree.");
        };
        let (predecessors, idom_name) = (lesson.predecessors(node), lesson.node_name(idom));
        self.frame.related = vec![idom];
        self.frame.edges = predecessors.iter().map(|&from| (from, node)).collect();
        if predecessors == [idom] {
            return format!(
                "The only way into {name} is from {idom_name}, so that is its immediate dominator."
            );
        }
        format!(
            "{name} is entered from {}. The last block that all paths to it share is {idom_name}, so that is its \
             immediate dominator.",
            lesson.node_names(&predecessors)
        )
    }

    fn clean(&mut self, round: &Round, event: &Event) -> String {
        let (word, earlier) = (self.merge(), self.earlier);
        let name = |merge: u32| {
            let merge = round.merges[merge as usize];
            format!(
                "`{}`",
                merge
                    .argument
                    .or(merge.result)
                    .and_then(|it| earlier.names.get(&it))
                    .map_or("?", String::as_str)
            )
        };
        match event {
            &Event::Trivial { merge, value } => {
                self.focus(round.merges[merge as usize].block);
                let (name, site, value) = (name(merge), self.site(round, merge), self.value(value));
                format!(
                    "The {word} {name} {site} can only ever be {value}. It is trivial: it goes, and its uses take {value}."
                )
            }
            Event::Dead(merges) => {
                self.relate(merges.iter().map(|&merge| round.merges[merge as usize].block));
                let names = in_words(
                    merges.iter().map(|&merge| format!("{} {}", name(merge), self.site(round, merge))),
                );
                match merges.len() {
                    1 => format!("Nothing that stays uses {names}. That {word} is dead, and goes."),
                    count => format!(
                        "Nothing that stays uses {names}. Those {} are dead, and go.",
                        plural(count, word)
                    ),
                }
            }
            _ => String::new(),
        }
    }

    fn finish(&self) -> String {
        let rounds = &self.lesson.rounds;
        let merges =
            rounds.iter().flat_map(|round| &round.merges).filter_map(|merge| merge.argument.or(merge.result));
        let left = merges.filter(|&value| self.now.body.defining_block(value).is_some()).count();
        let is_removal = |event: &Event| matches!(event, Event::Trivial { .. } | Event::Dead(_));
        let all_stay = match left > 0 && !rounds.iter().flat_map(|round| &round.events).any(is_removal) {
            true => format!("No {} is trivial or dead, so all stay. ", self.merge()),
            false => String::new(),
        };
        let left = if left == 0 { format!("no {}", self.merge()) } else { plural(left, self.merge()) };
        match &self.lesson.outline.slot {
            _ if rounds.is_empty() => "There was nothing to promote, so the function is as it was.".into(),
            Some(slot) => format!(
                "{all_stay}{} is now in SSA form, with {left}. Its values are numbered again, from the top.",
                self.lesson.quote(slot)
            ),
            None => format!(
                "{all_stay}This is the promoted function, with {left}. Its values are numbered again, from the top."
            ),
        }
    }
}
