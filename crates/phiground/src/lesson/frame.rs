//! One step as it is shown: the code as it stands, the worklist and the stacks.

use std::mem::replace;

use phiground_ir::{Body, Listing, Meaning, Value};
use phiground_passes::{Event, Round};
use phiground_syntax::{mlir, tac};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::narration::Narrator;
use super::script::{Action, Moment, Phase};
use super::{Lesson, Notation};
use crate::Language;
use crate::pipeline::Run;

/// Blocks are given by their positions in the outline.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    pub step: usize,
    /// What happens, in plain words. Names from the program stand between backticks.
    pub text: String,
    /// The function's first line.
    pub header: String,
    /// The lines of each block, without its label.
    pub code: Vec<Vec<CodeLine>>,
    /// The block that the step is about, the others that it mentions, and the edges that it follows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub focus: Option<u32>,
    pub related: Vec<u32>,
    pub edges: Vec<(u32, u32)>,
    /// The blocks whose immediate dominators are known so far.
    pub dominators: Vec<u32>,
    /// The entries of frontiers that are known so far: a block, and a member of its frontier.
    pub frontiers: Vec<(u32, u32)>,
    /// During placement: the slot in hand, and the names of the blocks on its worklist.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slot: Option<String>,
    pub worklist: Vec<String>,
    /// During renaming: the blocks from the root of the dominator tree to the walk, and each slot's stack.
    pub path: Vec<u32>,
    pub stacks: Vec<Stack>,
    /// When leaving SSA: the edge's parallel copies, and the moves that the assembly has for them.
    pub copies: Vec<String>,
    pub moves: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct CodeLine {
    pub text: String,
    pub change: LineChange,
}

/// What this step has done to a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum LineChange {
    None,
    /// It is new, or reads differently.
    Changed,
    /// It is gone, and shown for the last time.
    Removed,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Stack {
    pub slot: String,
    /// The top is last.
    pub values: Vec<String>,
    pub is_changed: bool,
}

/// The room that a block's code takes at its largest, so that a layout can stay still.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Extent {
    pub lines: usize,
    pub columns: usize,
}

/// The function at one moment, in one notation.
pub struct Snapshot {
    pub body: Body,
    header: String,
    blocks: Vec<Vec<String>>,
    /// As the printer has named them.
    pub names: FxHashMap<Value, String>,
}

impl Lesson {
    /// A step past the last is the last, and a notation that cannot show the function is the first that can.
    pub fn frame(&mut self, step: usize, notation: Notation) -> Frame {
        let (position, notation) = (step.min(self.script.steps.len() - 1), self.usable(notation));
        let step = self.script.steps[position];
        let now = self.snapshot(step.moment, notation);
        let earlier = position.checked_sub(1).map(|it| self.script.steps[it].moment);
        let earlier = earlier.filter(|_| step.action == Action::Event).map(|it| self.snapshot(it, notation));
        let earlier = earlier.as_ref().unwrap_or(&now);
        let code =
            now.blocks.iter().zip(&earlier.blocks).map(|(now, earlier)| compare(earlier, now)).collect();
        let mut frame = Frame { step: position, header: now.header.clone(), code, ..Frame::default() };
        for step in &self.script.steps[..=position] {
            match step.action {
                Action::Introduce if step.phase == Phase::Dominators => frame.dominators.push(0),
                Action::Dominate { node } => frame.dominators.push(node),
                Action::Frontier { node, join } => frame.frontiers.push((node, join)),
                _ => {}
            }
        }
        Narrator { lesson: self, now: &now, earlier, notation, frame: &mut frame }.tell(step);
        frame
    }

    /// Each step in turn, with its words and without its code. The function is printed only when it changes.
    pub(super) fn narrate(&mut self, mut listen: impl FnMut(Frame)) {
        let (notation, mut moment) = (self.outline.notations[0], Moment::Before);
        let mut now = self.snapshot(moment, notation);
        for position in 0..self.script.steps.len() {
            let step = self.script.steps[position];
            let earlier = (replace(&mut moment, step.moment) != moment)
                .then(|| replace(&mut now, self.snapshot(moment, notation)));
            let earlier = earlier.as_ref().filter(|_| step.action == Action::Event).unwrap_or(&now);
            let mut frame = Frame { step: position, ..Frame::default() };
            Narrator { lesson: self, now: &now, earlier, notation, frame: &mut frame }.tell(step);
            listen(frame);
        }
    }

    pub fn extents(&mut self, notation: Notation) -> Vec<Extent> {
        // A block has the most lines at one end of a phase, but a line may be at its longest in between.
        // A small function is measured at every step, and a large one at as many as stay quick.
        const OPS_TO_PRINT: usize = 40_000;
        let (steps, ops) = (&self.script.steps, self.study.body.nested_ops(Body::ROOT).count());
        let stride = steps.len().saturating_mul(ops).div_ceil(OPS_TO_PRINT).max(1);
        let ends = steps.chunk_by(|a, b| a.phase == b.phase).flat_map(|it| [&it[0], &it[it.len() - 1]]);
        let mut moments: Vec<Moment> = ends.chain(steps.iter().step_by(stride)).map(|it| it.moment).collect();
        moments.dedup();
        let mut extents = vec![Extent::default(); self.study.block_names.len()];
        for moment in moments {
            for (extent, lines) in extents.iter_mut().zip(self.snapshot(moment, self.usable(notation)).blocks)
            {
                extent.lines = extent.lines.max(lines.len());
                extent.columns =
                    lines.iter().map(|line| line.chars().count()).fold(extent.columns, usize::max);
            }
        }
        extents
    }

    fn usable(&self, notation: Notation) -> Notation {
        if self.outline.notations.contains(&notation) { notation } else { self.outline.notations[0] }
    }

    fn snapshot(&mut self, moment: Moment, notation: Notation) -> Snapshot {
        let (id, module) = (self.study.id, &mut self.run.module);
        let mut body = match moment {
            Moment::Before => self.study.body.clone(),
            Moment::During { round, done } => self.rounds[round].state(done, &mut module.context),
            Moment::After => module.bodies[id].clone(),
        };
        if let (Moment::During { round, done }, Notation::Textbook) = (moment, notation) {
            // On the blackboard a φ has no subscript until renaming comes to it.
            let round = &self.rounds[round];
            for event in &round.events[done..] {
                if let Event::Take { merge, value } = *event {
                    let slot = round.slots[round.merges[merge as usize].slot as usize].address;
                    body.set_label(value, body.label(slot));
                }
            }
        }
        std::mem::swap(&mut module.bodies[id], &mut body);
        let listing = match (notation, self.run.language) {
            (Notation::Textbook, _) => tac::print(&self.run.module, true),
            (Notation::Phis, Language::Llvm) => self.run.print(None, true),
            (Notation::Phis, _) => mlir::print(&self.run.module, mlir::Style::Phis, true),
            (Notation::Arguments, _) => mlir::print(&self.run.module, mlir::Style::Custom, true),
        };
        std::mem::swap(&mut self.run.module.bodies[id], &mut body);
        self.cut_into_blocks(body, &listing)
    }

    fn cut_into_blocks(&self, body: Body, listing: &Listing) -> Snapshot {
        let id = self.study.id;
        let marks = listing.map.values.iter().filter(|mark| mark.body == id);
        Snapshot {
            body,
            header: listing.header(id).unwrap_or_default().into(),
            blocks: listing
                .block_lines(id)
                .map(|lines| lines.into_iter().map(String::from).collect())
                .collect(),
            names: marks.map(|mark| (mark.value, listing.text[mark.span.range()].to_owned())).collect(),
        }
    }
}

/// Marks what differs. Where lines have gone, the first ones that differ are taken to be those.
fn compare(earlier: &[String], now: &[String]) -> Vec<CodeLine> {
    let known: FxHashSet<&String> =
        if earlier == now { FxHashSet::default() } else { earlier.iter().collect() };
    let change =
        |text| if earlier == now || known.contains(text) { LineChange::None } else { LineChange::Changed };
    let mut lines: Vec<_> =
        now.iter().map(|text| CodeLine { text: text.clone(), change: change(text) }).collect();
    let current: FxHashSet<&String> =
        if earlier.len() > now.len() { now.iter().collect() } else { FxHashSet::default() };
    let gone = earlier.iter().enumerate().filter(|(_, text)| !current.contains(text));
    for (position, text) in gone.take(earlier.len().saturating_sub(now.len())) {
        lines.insert(position.min(lines.len()), CodeLine { text: text.clone(), change: LineChange::Removed });
    }
    lines
}

/// Numbers the values of each slot in the order of the walk, as a lecturer does. The promoted function
/// has the numbers that `mem2reg` gives, with no gaps where merges have gone.
pub(super) fn name_versions(rounds: &mut [Round], run: &mut Run) {
    let is_tac = run.language == Language::Tac;
    if is_tac {
        tac::number_versions(&mut run.module);
    }
    for Round { body, slots, merges, events, .. } in rounds {
        let mut counts = vec![usize::from(!is_tac); slots.len()];
        let taken = tac::SlotNames::of(body);
        let mut name = |body: &mut Body, slot: usize, value: Value, number: &mut usize| {
            body.set_label(value, taken.next_version(&slots[slot].stem, number, &mut run.module.context));
        };
        for event in events.iter() {
            let (slot, value) = match *event {
                Event::Take { merge, value } => (merges[merge as usize].slot as usize, value),
                Event::Store { slot, value, .. } if is_tac => (slot as usize, value),
                Event::Allocate { slot, value } if !is_tac => {
                    name(body, slot as usize, value, &mut 0);
                    continue;
                }
                _ => continue,
            };
            if body.defining_op(value).is_none_or(|op| body.meaning(op) != Meaning::Load) {
                name(body, slot, value, &mut counts[slot]);
            }
        }
    }
}
