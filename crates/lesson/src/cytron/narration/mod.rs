//! The words for each step, and which blocks and edges it points at.

mod leaving;
mod placement;
mod renaming;

use phiground_ir::{Block, Body, Value, plural};
use phiground_passes::{Event, Round};

use super::steps::{Action, Moment, Phase, Step};
use super::{Analysis, Construction, Placement};
use crate::wording::list_in_words;
use crate::{BlockGraph, Highlights, Narration, View};

/// Words one step. A method that returns a sentence also highlights the blocks that the sentence mentions.
pub(super) struct Narrator<'a> {
    pub lesson: &'a Construction,
    pub analysis: &'a Analysis,
    view: &'a View<'a>,
    /// The number of the step.
    pub position: usize,
    pub step: Step,
    pub highlights: Highlights,
    details: Vec<String>,
}

impl<'a> Narrator<'a> {
    /// The lesson must have replayed its trace up to the step.
    pub fn new(lesson: &'a Construction, position: usize, view: &'a View<'a>) -> Self {
        Self {
            lesson,
            analysis: &lesson.analysis,
            view,
            position,
            step: lesson.steps[position],
            highlights: Highlights::default(),
            details: Vec::new(),
        }
    }

    pub fn narrate(mut self) -> Narration {
        Narration { text: self.sentences(), details: self.details, highlights: self.highlights }
    }

    pub fn sentences(&mut self) -> String {
        match self.step.action {
            Action::Introduce => self.introduce(),
            Action::Judge { slot } => self.judge(slot),
            Action::Dominate { node } => self.dominate(node),
            Action::Frontier { node, join } => self.frontier(node, join),
            Action::Event => self.event().unwrap_or_default(),
            Action::Finish => self.finish(),
            Action::Copy { from, edge } => self.copy(from, edge),
        }
    }

    fn event(&mut self) -> Option<String> {
        let (round, progress) = self.lesson.replayed(self.position)?;
        let event = progress.latest(round)?;
        Some(match self.step.phase {
            Phase::Placement => self.place(round, progress, event),
            Phase::Renaming => self.rename(round, progress, event),
            _ => self.clean(round, event),
        })
    }

    fn frontier(&mut self, node: u32, join: u32) -> String {
        let via = self.analysis.frontier_edge(node, join).unwrap_or(node);
        self.highlights = Highlights { focus: Some(node), related: vec![join], edges: vec![(via, join)] };
        self.analysis.frontier_answer(node, join).text
    }

    fn introduce(&self) -> String {
        let graph = self.graph();
        let merge = self.merge_noun();
        let has_graph = graph.has_branches();
        match self.step.phase {
            Phase::Slots if self.analysis.slots.is_empty() => "This function has no slots: it is in SSA form already.".into(),
            Phase::Slots => "Each variable starts in a slot of memory. It can become SSA values if the code only loads \
                             and stores the whole of it, and nothing else learns its address."
                .into(),
            Phase::Dominators => format!(
                "A block dominates another if every path from {} to the other passes through it. The nearest such \
                 block is the immediate dominator, and those links make a tree.",
                graph.quote_node(0)
            ),
            Phase::Frontiers => "The frontier of a block is where its dominance ends: the blocks that it leads into, but \
                                 that other paths reach too. There its values meet others."
                .into(),
            Phase::Placement if matches!(self.step.moment, Moment::During { round: 1.., .. }) => {
                "With those slots gone, others can be promoted too, so the algorithm goes round again.".into()
            }
            Phase::Placement if !has_graph && graph.is_structured() => {
                "Structured code needs no frontiers: values of a slot can meet only at an op whose regions store to it.".into()
            }
            Phase::Placement if !has_graph => format!("With one block, no paths join, so no slot needs a {merge}."),
            Phase::Placement => {
                let which = match self.analysis.placement {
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
        let slot = &self.analysis.slots[slot];
        let name = self.graph().quote(&slot.name);
        self.highlights.related = slot.stores.clone();
        let verdict = &slot.verdict;
        let mut sentences = match (slot.is_promoted(), slot.stores.as_slice()) {
            (true, []) => format!("{name} can be promoted. Nothing ever assigns it."),
            (true, stores) => {
                format!("{name} can be promoted. It is assigned in {}.", self.graph().quote_nodes(stores))
            }
            (false, _) => format!("{name} stays in memory: {}.", verdict.reason),
        };
        // Only the report tries the passes that a hint names, so a lesson cannot promise that they help.
        if let (Some(hint), []) = (&verdict.hint, verdict.hinted_passes) {
            sentences += &format!(" What would help: {hint}.");
        }
        if let (Some(difference), true) = (verdict.llvm, slot.is_promoted()) {
            sentences += &format!(" {difference}.");
        }
        sentences
    }

    fn dominate(&mut self, node: u32) -> String {
        let graph = self.graph();
        let name = graph.quote_node(node);
        self.highlights.focus = Some(node);
        let Some(idom) = graph.tree.idom(node) else {
            return format!("No path reaches {name}, so it is not in the tree.");
        };
        let predecessors = graph.predecessors(node);
        let idom_name = graph.quote_node(idom);
        self.highlights.related = vec![idom];
        self.highlights.edges = predecessors.iter().map(|&from| (from, node)).collect();
        if predecessors == [idom] {
            return format!(
                "The only way into {name} is from {idom_name}, so that is its immediate dominator."
            );
        }
        format!(
            "{name} is entered from {}. The last block that all paths to it share is {idom_name}, so that is its \
             immediate dominator.",
            graph.quote_nodes(&predecessors)
        )
    }

    fn clean(&mut self, round: &Round, event: &Event) -> String {
        let word = self.merge_noun();
        let view = self.view;
        let name = |merge: u32| {
            let merge = round.merges[merge as usize];
            format!("`{}`", merge.argument.or(merge.result).and_then(|value| view.name(value)).unwrap_or("?"))
        };
        match event {
            &Event::Trivial { merge, value } => {
                self.focus(round.merges[merge as usize].block);
                let name = name(merge);
                let site = self.site(round, merge);
                let value = self.value(value);
                format!(
                    "The {word} {name} {site} can only ever be {value}. It is trivial: it goes, and its uses take {value}."
                )
            }
            Event::Dead(merges) => {
                self.relate(merges.iter().map(|&merge| round.merges[merge as usize].block));
                let names = list_in_words(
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
        let left = merges.filter(|&value| self.body().defining_block(value).is_some()).count();
        let is_removal = |event: &Event| matches!(event, Event::Trivial { .. } | Event::Dead(_));
        let merge = self.merge_noun();
        let all_stay = if left > 0 && !rounds.iter().flat_map(|round| &round.events).any(is_removal) {
            format!("No {merge} is trivial or dead, so all stay. ")
        } else {
            String::new()
        };
        let left = if left == 0 { format!("no {merge}") } else { plural(left, merge) };
        match self.lesson.followed {
            _ if rounds.is_empty() => "There was nothing to promote, so the function is as it was.".into(),
            Some(slot) => format!(
                "{all_stay}{} is now in SSA form, with {left}. Its values are numbered again, from the top.",
                self.graph().quote(&self.analysis.slots[slot].name)
            ),
            None => format!(
                "{all_stay}This is the promoted function, with {left}. Its values are numbered again, from the top."
            ),
        }
    }
}

/// The names of things, and highlighting.
impl<'a> Narrator<'a> {
    fn graph(&self) -> &'a BlockGraph {
        &self.analysis.graph
    }

    /// The function at this step. During a round, its merges are not attached to their blocks.
    fn body(&self) -> &'a Body {
        match (self.step.moment, self.lesson.replayed(self.position)) {
            (_, Some((_, progress))) => progress.replay.body_without_merges(),
            (Moment::Before, _) => &self.graph().body,
            _ => &self.lesson.promoted,
        }
    }

    fn merge_noun(&self) -> &'static str {
        self.view.notation.merge_noun()
    }

    pub fn value_text(&self, value: Value) -> String {
        self.view.value_text(self.body(), value)
    }

    pub fn slot_name(&self, round: &'a Round, slot: u32) -> &'a str {
        let slot = &round.slots[slot as usize];
        self.analysis.slot_at(slot.address).map_or(&slot.stem, |known| &known.name)
    }

    pub fn block_name(&self, block: Block) -> String {
        match self.graph().node(block) {
            Some(node) => self.graph().name(node).into(),
            None => {
                self.view.module.context.label_text(self.body().block_label(block)).unwrap_or("entry".into())
            }
        }
    }

    /// A value as a sentence names it, between backticks. The next three methods do the same for slots and blocks.
    fn value(&self, value: Value) -> String {
        format!("`{}`", self.value_text(value))
    }

    /// The slot that an event is about, or nothing if it is about no single slot.
    fn slot_of(&self, round: &Round, event: &Event) -> String {
        event.slot(round).map(|slot| self.graph().quote(self.slot_name(round, slot))).unwrap_or_default()
    }

    fn block(&self, block: Block) -> String {
        self.graph().quote(&self.block_name(block))
    }

    fn blocks(&self, blocks: &[Block]) -> String {
        list_in_words(blocks.iter().map(|&block| self.block(block)))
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
        self.highlights.focus = self.graph().enclosing_node(block);
    }

    fn relate(&mut self, blocks: impl IntoIterator<Item = Block>) {
        let graph = self.graph();
        self.highlights.related.extend(blocks.into_iter().filter_map(|block| graph.node(block)));
    }
}
