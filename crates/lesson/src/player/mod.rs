//! The player, which shows any [`Algorithm`] step by step.
//!
//! A *frame* is all that is on the screen at one step. The player gets the function's body from the algorithm,
//! has the real printers show it, and compares it with the step before. A frame therefore takes time in
//! proportion to the function, whatever the number of its step.

mod algorithm;
mod code;
mod frame;
mod names;
mod panel;
mod transcript;

use std::sync::Arc;

use phiground_ir::{Body, BodyId, Module};
use rustc_hash::FxHashSet;
use serde::Serialize;

pub use algorithm::{Algorithm, Narration, Phase, Step, View};
use code::PrintedFunction;
pub use code::{CodeLine, Extent, LineChange, Notation};
pub use frame::{Answer, CodeStage, Frame, Highlights, Inspection, TreeState};
use names::Names;
pub use panel::{CheckRow, CodeSection, Panel, PanelData, RelationRow, Sidebar, Stack, TableRow};

use crate::graph::has_nested_regions;

pub struct Player {
    /// The module, in which no other function has a body.
    module: Module,
    id: BodyId,
    algorithm: Box<dyn Algorithm>,
    contents: Contents,
    /// The latest two printings. The next step compares itself with one of them, or shows it again.
    recent: Vec<Printing>,
}

/// The table of contents of a lesson: all that the controls need to know.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Contents {
    /// Whether the function has nested regions, which can be lowered to blocks.
    pub is_structured: bool,
    /// The notations that can show this function. The first is the input's own.
    pub notations: Vec<Notation>,
    pub phases: Vec<PhaseStart>,
    /// The number of steps.
    pub steps: usize,
    /// The words that invite a click on a block.
    pub inspection_hint: &'static str,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PhaseStart {
    /// The name by which programs know the phase.
    pub phase: &'static str,
    pub title: &'static str,
    pub step: usize,
    /// The word on the related blocks of each step in the phase.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub related_tag: Option<&'static str>,
}

struct Printing {
    revision: usize,
    notation: Notation,
    function: Arc<PrintedFunction>,
}

impl Player {
    /// Takes a module from [`isolate_function`], in which the function is as the algorithm's pass left it.
    pub fn new(module: Module, id: BodyId, algorithm: Box<dyn Algorithm>) -> Self {
        let is_structured = has_nested_regions(&module.bodies[id]);
        let contents = Contents {
            is_structured,
            notations: Notation::available(&module.context, is_structured),
            phases: phase_starts(&*algorithm),
            steps: algorithm.step_count(),
            inspection_hint: algorithm.inspection_hint(),
        };
        Self { module, id, algorithm, contents, recent: Vec::new() }
    }

    pub fn contents(&self) -> &Contents {
        &self.contents
    }

    /// A step past the last means the last. A notation that cannot show the function means the input's own.
    pub fn frame(&mut self, step: usize, notation: Notation) -> Frame {
        let step = step.min(self.contents.steps - 1);
        let notation = self.usable(notation);
        let (earlier, now) = self.print_change(step, notation);
        let names = Names::Printed { now: &now, earlier: &earlier };
        let view = View { module: &self.module, notation, names };
        let Narration { text, highlights, .. } = self.algorithm.narrate(step, &view);
        let sidebar = self.algorithm.sidebar(step, &view);
        Frame {
            step,
            text,
            header: now.header.clone(),
            code: now.changes_since(&earlier),
            highlights,
            tree: self.algorithm.tree(step),
            data: PanelData::of(&sidebar),
            sidebar,
        }
    }

    /// The code before or after the whole algorithm, beside all that the algorithm finds out. The frame has no words.
    pub fn overview(&mut self, stage: CodeStage, notation: Notation) -> Frame {
        let step = match stage {
            CodeStage::Before => 0,
            CodeStage::After => self.contents.steps - 1,
        };
        let function = self.print(step, self.usable(notation));
        Frame {
            step,
            header: function.header.clone(),
            code: function.changes_since(&function),
            sidebar: self.algorithm.overview(stage),
            ..Frame::default()
        }
    }

    /// Why the algorithm did what it did in a block. A position past the last block has no answer.
    pub fn inspect(&self, block: usize) -> Option<Inspection> {
        let block_count = self.module.bodies[self.id].blocks(Body::ROOT).len();
        (block < block_count).then(|| self.algorithm.inspect(block as u32))
    }

    /// The room that each block's code takes at its largest.
    pub fn extents(&mut self, notation: Notation) -> Vec<Extent> {
        let mut extents = Vec::new();
        for step in self.steps_to_measure() {
            let function = self.print(step, self.usable(notation));
            extents.resize(extents.len().max(function.blocks.len()), Extent::default());
            for (extent, lines) in extents.iter_mut().zip(&function.blocks) {
                extent.include(lines);
            }
        }
        extents
    }

    /// A block has the most lines at one end of a phase, but a line may be at its longest in between. A small
    /// function is therefore measured at every step, and a large one at as many steps as stay quick.
    fn steps_to_measure(&mut self) -> Vec<usize> {
        const OPS_TO_PRINT: usize = 40_000;
        let first = self.print(0, self.contents.notations[0]);
        let ops = first.body.nested_ops(Body::ROOT).count();
        let interval = self.contents.steps.saturating_mul(ops).div_ceil(OPS_TO_PRINT).max(1);
        let ends = self.phase_ranges().into_iter().flat_map(|phase| [phase.start, phase.end - 1]);
        let mut steps: Vec<usize> = ends.chain((0..self.contents.steps).step_by(interval)).collect();
        steps.sort_unstable();
        steps
    }

    fn phase_ranges(&self) -> Vec<std::ops::Range<usize>> {
        let starts = self.contents.phases.iter().map(|phase| phase.step);
        let ends = starts.clone().skip(1).chain([self.contents.steps]);
        starts.zip(ends).map(|(start, end)| start..end).collect()
    }

    fn usable(&self, notation: Notation) -> Notation {
        let notations = &self.contents.notations;
        if notations.contains(&notation) { notation } else { notations[0] }
    }

    /// Returns the code that a step is compared with, and then the step's own code.
    fn print_change(
        &mut self,
        step: usize,
        notation: Notation,
    ) -> (Arc<PrintedFunction>, Arc<PrintedFunction>) {
        let earlier = if self.algorithm.step(step).marks_changes { step.saturating_sub(1) } else { step };
        (self.print(earlier, notation), self.print(step, notation))
    }

    fn print(&mut self, step: usize, notation: Notation) -> Arc<PrintedFunction> {
        let revision = self.algorithm.step(step).revision;
        let is_wanted = |printing: &&Printing| printing.revision == revision && printing.notation == notation;
        if let Some(printing) = self.recent.iter().find(is_wanted) {
            return printing.function.clone();
        }
        let body = self.algorithm.body(step, notation, &mut self.module.context);
        let function = Arc::new(PrintedFunction::new(&mut self.module, self.id, body, notation));
        self.recent.truncate(1);
        self.recent.insert(0, Printing { revision, notation, function: function.clone() });
        function
    }
}

fn phase_starts(algorithm: &dyn Algorithm) -> Vec<PhaseStart> {
    let mut starts: Vec<PhaseStart> = Vec::new();
    for step in 0..algorithm.step_count() {
        let &Phase { id, title, related_tag } = algorithm.step(step).phase;
        if starts.last().is_none_or(|last| last.phase != id) {
            starts.push(PhaseStart { phase: id, title, step, related_tag });
        }
    }
    starts
}

/// A copy of a module in which every other function is only declared, so that printing it costs only what the
/// chosen function does.
pub fn isolate_function(module: &mut Module, chosen: BodyId) -> Module {
    let others: FxHashSet<BodyId> = module.functions().map(|(_, id)| id).filter(|&id| id != chosen).collect();
    // The bodies are set aside while the rest is cloned, since they are nearly all of a large module.
    let bodies = std::mem::take(&mut module.bodies);
    let mut copy = module.clone();
    for (id, body) in &bodies {
        copy.bodies.push(if others.contains(&id) { Body::default() } else { body.clone() });
        copy.bodies[id].owner = body.owner;
    }
    module.bodies = bodies;
    copy
}
