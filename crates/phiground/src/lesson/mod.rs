//! The API of lessons and of `explain`: reading the text, choosing a function, and giving places their lines.
//!
//! The player and the algorithms that it shows are in the crate `phiground-lesson`.

mod facts;
mod options;
mod plain_text;

use std::sync::Arc;

use phiground_ir::{self as ir, Body, BodyId, Meaning, Module, Span};
use phiground_lesson::Player;
use phiground_lesson::cytron::{self, Analysis, Promotion, TableBudget};
use serde::Serialize;

pub use facts::{BlockFacts, Carrier, Explanation, FunctionFacts, SlotFacts, explain};
pub use options::ExplainOptions;
pub use phiground_lesson::cytron::{MergeCounts, Placement};
pub use phiground_lesson::{
    Answer, CheckRow, CodeLine, CodeSection, CodeStage, Contents, Extent, Frame, Highlights, Inspection,
    LineChange, Notation, Panel, PanelData, PhaseStart, RelationRow, Sidebar, Stack, TableRow, TreeState,
};

use crate::pipeline::Run;
use crate::{Diagnostic, Positions};

/// SSA construction for one function, step by step. Blocks and slots are given by their positions in the outline.
pub struct Lesson {
    player: Player,
    analysis: Arc<Analysis>,
    outline: Outline,
    tolerated_faults: Vec<ir::Diagnostic>,
}

/// All of a lesson that stays the same from step to step.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Outline {
    /// Every function that has a body.
    pub functions: Vec<String>,
    pub function: FunctionFacts,
    /// The functions that the lesson would have taken first, had they not been too large.
    pub refused: Vec<Refusal>,
    /// The slot that the lesson follows, unless it follows all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slot: Option<String>,
    #[serde(flatten)]
    pub contents: Contents,
}

/// A function that is too large to explain.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Refusal {
    pub name: String,
    /// The error at the function, which names the limit.
    pub error: Diagnostic,
}

impl Lesson {
    /// Fails with the input's errors, or if it has no function to teach from. Unless the options name a function,
    /// the lesson passes over those that are too large, and its outline lists them.
    pub fn new(text: &str, options: &ExplainOptions) -> Result<Self, Vec<ir::Diagnostic>> {
        Self::on_first_that_fits(text, options, Purpose::Frames)
    }

    /// Like [`Self::new`], and also refuses a function whose [`Self::transcript`] would take too long.
    pub fn for_transcript(text: &str, options: &ExplainOptions) -> Result<Self, Vec<ir::Diagnostic>> {
        Self::on_first_that_fits(text, options, Purpose::Transcript)
    }

    fn on_first_that_fits(
        text: &str,
        options: &ExplainOptions,
        purpose: Purpose,
    ) -> Result<Self, Vec<ir::Diagnostic>> {
        let mut runs = options.read(text)?;
        let functions = defined_functions(&runs);
        if functions.is_empty() {
            return Err(vec![ir::Diagnostic::error(Span::default(), "there is no function with a body")]);
        }
        let positions = Positions::new(text);
        let mut budget = TableBudget::default();
        let mut refused = Vec::new();
        let wanted = options.symbol(&runs)?;
        // The page may still ask for a function of an earlier text, but a name on the command line is meant.
        if let (Some(name), Purpose::Transcript) = (&wanted, purpose)
            && functions.iter().all(|function| function.name != *name)
        {
            return Err(vec![no_such_function(name)]);
        }
        for function in in_order_of_preference(&functions, &runs, wanted.as_deref()) {
            let module = &mut runs[function.section].module;
            match open(module, function.id, options, purpose, &mut budget) {
                Err(error) => refused.push(Refusal::new(&function.name, &error, &positions)),
                Ok((player, analysis)) => {
                    let outline = Outline {
                        functions: functions.iter().map(|function| function.name.clone()).collect(),
                        function: FunctionFacts::new(function.name.clone(), &analysis, &positions),
                        refused,
                        slot: options.followed_slot(&analysis).and(options.slot.clone()),
                        contents: player.contents().clone(),
                    };
                    let tolerated_faults = runs.iter().flat_map(Run::tolerated_faults).cloned().collect();
                    return Ok(Self { player, analysis, outline, tolerated_faults });
                }
            }
        }
        Err(Refusal::errors(&refused).collect())
    }

    /// The tolerated faults, and an error for each function that the lesson has passed over.
    pub fn diagnostics(&self) -> Vec<ir::Diagnostic> {
        self.tolerated_faults.iter().cloned().chain(Refusal::errors(&self.outline.refused)).collect()
    }

    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// A step past the last means the last. A notation that cannot show the function means the input's own.
    pub fn frame(&mut self, step: usize, notation: Notation) -> Frame {
        self.player.frame(step, notation)
    }

    /// The code before or after the whole lesson, beside tables of all that the lesson finds out.
    pub fn overview(&mut self, stage: CodeStage, notation: Notation) -> Frame {
        self.player.overview(stage, notation)
    }

    /// The room that each block's code takes at its largest.
    pub fn extents(&mut self, notation: Notation) -> Vec<Extent> {
        self.player.extents(notation)
    }

    /// The words of every step, under the titles of their phases.
    pub fn transcript(&mut self) -> String {
        self.player.transcript()
    }

    /// Why the lesson's algorithm did what it did in a block.
    pub fn inspect(&self, block: usize) -> Option<Inspection> {
        self.player.inspect(block)
    }

    /// Whether `member` is in the dominance frontier of `block`, and why.
    pub fn why_frontier(&self, block: usize, member: usize) -> Option<Answer> {
        self.analysis.why_frontier(block, member)
    }

    /// Whether the lesson's placement gives `slot` a merge in `block`, and why.
    pub fn why_merge(&self, block: usize, slot: usize) -> Option<Answer> {
        self.analysis.why_merge(block, slot)
    }
}

/// How a lesson will be read: a step at a time, or all at once.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Frames,
    Transcript,
}

/// Runs the pass on one function, unless the function is too large.
fn open(
    module: &mut Module,
    id: BodyId,
    options: &ExplainOptions,
    purpose: Purpose,
    budget: &mut TableBudget,
) -> Result<(Player, Arc<Analysis>), ir::Diagnostic> {
    let Promotion { analysis, rounds } = budget.promote(module, id, options.placement.unwrap_or_default())?;
    let analysis = Arc::new(analysis);
    let mut player = cytron::play(module, analysis.clone(), rounds, options.followed_slot(&analysis));
    if purpose == Purpose::Transcript {
        player.check_transcript_size(analysis.longest_name())?;
    }
    Ok((player, analysis))
}

fn no_such_function(name: &str) -> ir::Diagnostic {
    ir::Diagnostic::error(Span::default(), format!("no function '{name}' has a body"))
}

/// A function that the user has given a body.
struct DefinedFunction {
    name: String,
    /// The position of the function's section in the text.
    section: usize,
    id: BodyId,
}

fn defined_functions(runs: &[Run]) -> Vec<DefinedFunction> {
    let mut functions = Vec::new();
    for (section, run) in runs.iter().enumerate() {
        for (function, id) in run.module.functions() {
            if run.module.bodies[id].entry(Body::ROOT).is_some()
                && !phiground_syntax::tac::is_runtime(function)
                && let Some(name) = function.text("sym_name")
            {
                functions.push(DefinedFunction { name: name.into(), section, id });
            }
        }
    }
    functions
}

/// The function with the `wanted` symbol, or else all functions, with those that have a slot first.
fn in_order_of_preference<'a>(
    functions: &'a [DefinedFunction],
    runs: &[Run],
    wanted: Option<&str>,
) -> Vec<&'a DefinedFunction> {
    if let Some(named) = functions.iter().find(|function| Some(&*function.name) == wanted) {
        return vec![named];
    }
    let mut candidates: Vec<_> = functions.iter().collect();
    candidates.sort_by_cached_key(|function| {
        let body = &runs[function.section].module.bodies[function.id];
        !body.nested_ops(Body::ROOT).any(|op| body.meaning(op) == Meaning::Alloca)
    });
    candidates
}

impl Refusal {
    fn new(name: &str, error: &ir::Diagnostic, positions: &Positions) -> Self {
        Self { name: name.into(), error: Diagnostic::new(error, positions) }
    }

    fn errors(refusals: &[Self]) -> impl Iterator<Item = ir::Diagnostic> {
        refusals.iter().map(|refusal| refusal.error.in_bytes.clone())
    }
}
