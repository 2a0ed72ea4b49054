//! A lesson: the construction of SSA form for one function, step by step.
//!
//! It computes nothing about promotion itself. The real engine runs with its trace on; `script` turns the
//! trace into steps, `narration` words them, and `frame` has the real printers show the code at each.

mod answers;
mod copies;
mod facts;
mod frame;
mod limits;
mod narration;
mod plain_text;
mod script;
mod study;

use phiground_ir::{self as ir, Body, BodyId, Meaning, Module, Span};
use phiground_passes::Round;
use serde::{Deserialize, Serialize};

pub use answers::Answer;
pub use facts::{BlockFacts, Carrier, Explanation, FunctionFacts, MergeCounts, SlotFacts, explain};
pub use frame::{CodeLine, Extent, Frame, LineChange, Stack};
pub use limits::Refusal;
pub use script::{Phase, PhaseStart};

use crate::pipeline::{Run, valid_sections};
use crate::{Language, Options};
use limits::Limits;
use script::Script;
use study::Study;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct ExplainOptions {
    /// The passes to run first. The default is `sroa`; add `convert-scf-to-cf` to see regions as a graph.
    pub passes: Option<Vec<String>>,
    pub language: Option<Language>,
    /// The default is pruned.
    pub placement: Option<Placement>,
    /// A name without its `@`. By default a lesson takes the first function with a slot, and `explain` all.
    pub function: Option<String>,
    /// The one slot that a lesson follows. The default is all.
    pub slot: Option<String>,
    /// Whether to refuse the faults that we would tolerate although LLVM 22 or MLIR 22 refuses them.
    pub strict: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Placement {
    Minimal,
    SemiPruned,
    #[default]
    Pruned,
}

/// How merges are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Notation {
    Textbook,
    Phis,
    Arguments,
}

/// All of a lesson that stays the same from step to step.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    /// Every function that has a body.
    pub functions: Vec<String>,
    pub function: FunctionFacts,
    /// The functions that the lesson would have taken first, had they not been too large.
    pub refused: Vec<Refusal>,
    /// The slot that the lesson follows, unless it follows all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slot: Option<String>,
    /// Whether the function has nested regions, which `convert-scf-to-cf` would turn into blocks.
    pub is_structured: bool,
    /// Those that can show this function. The first is that of the input.
    pub notations: Vec<Notation>,
    pub phases: Vec<PhaseStart>,
    pub steps: usize,
}

pub struct Lesson {
    /// Its module has the function as the last step leaves it, and no other function's body.
    run: Run,
    study: Study,
    outline: Outline,
    /// The trace that the steps follow.
    rounds: Vec<Round>,
    script: Script,
    moves: copies::Moves,
    tolerated_faults: Vec<ir::Diagnostic>,
}

impl Lesson {
    /// Fails with the input's errors, or if it has no function to teach from. Unless the options name a function,
    /// the lesson passes over those that are too large, and its outline lists them.
    pub fn new(text: &str, options: &ExplainOptions) -> Result<Self, Vec<ir::Diagnostic>> {
        Self::choose(text, options, Purpose::Frames)
    }

    /// Like [`Self::new`], and also refuses a function whose [`Self::transcript`] would take too long.
    pub fn for_transcript(text: &str, options: &ExplainOptions) -> Result<Self, Vec<ir::Diagnostic>> {
        Self::choose(text, options, Purpose::Transcript)
    }

    fn choose(text: &str, options: &ExplainOptions, purpose: Purpose) -> Result<Self, Vec<ir::Diagnostic>> {
        let mut runs = valid_runs(text, options)?;
        let tolerated_faults = runs.iter().flat_map(Run::tolerated_faults).cloned().collect();
        let functions: Vec<_> =
            (0..runs.len()).flat_map(|run| defined_functions(&runs[run]).map(move |it| (run, it))).collect();
        if functions.is_empty() {
            return Err(vec![ir::Diagnostic::error(Span::default(), "there is no function with a body")]);
        }
        let named = functions.iter().find(|(_, (name, _))| Some(name) == options.function.as_ref());
        let mut candidates: Vec<_> = named.map_or_else(|| functions.iter().collect(), |named| vec![named]);
        // Functions with a slot come first.
        candidates.sort_by_cached_key(|&&(run, (_, id))| {
            let body = &runs[run].module.bodies[id];
            !body.nested_ops(Body::ROOT).any(|op| body.meaning(op) == Meaning::Alloca)
        });
        let positions = crate::Positions::new(text);
        let mut limits = Limits::default();
        let mut refused = Vec::new();
        let chosen = candidates.into_iter().find_map(|&(run, (ref name, id))| {
            let draft = Draft::new(&mut runs[run].module, id, options, purpose, &mut limits);
            draft
                .map_err(|error| refused.push(Refusal::new(name, &error, &positions)))
                .ok()
                .map(|draft| (run, draft))
        });
        let Some((run, Draft { study, followed, mut rounds, script })) = chosen else {
            return Err(limits::errors(&refused).collect());
        };
        let mut run = runs.swap_remove(run);
        keep_only(&mut run, study.id);
        frame::name_versions(&mut rounds, &mut run);
        let outline = Outline {
            functions: functions.into_iter().map(|(_, (name, _))| name).collect(),
            function: FunctionFacts::new(&study, &run.module, &positions),
            refused,
            slot: followed.map(|slot| study.slots[slot].name.clone()),
            is_structured: study.is_structured(),
            notations: notations(run.language, study.is_structured()),
            phases: script.phases(),
            steps: script.steps.len(),
        };
        let moves = copies::Moves::new(&run.module, &study);
        Ok(Self { run, study, outline, rounds, script, moves, tolerated_faults })
    }

    /// The tolerated faults, and an error for each function that the lesson has passed over.
    pub fn diagnostics(&self) -> Vec<ir::Diagnostic> {
        self.tolerated_faults.iter().cloned().chain(limits::errors(&self.outline.refused)).collect()
    }

    pub fn outline(&self) -> &Outline {
        &self.outline
    }
}

/// How a lesson will be read: a step at a time, or all at once.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Frames,
    Transcript,
}

/// The parts of a lesson that tell whether its function is within the limits.
struct Draft {
    study: Study,
    /// The one slot that the lesson follows.
    followed: Option<usize>,
    rounds: Vec<Round>,
    script: Script,
}

impl Draft {
    /// Leaves the function promoted.
    fn new(
        module: &mut Module,
        id: BodyId,
        options: &ExplainOptions,
        purpose: Purpose,
        limits: &mut Limits,
    ) -> Result<Self, ir::Diagnostic> {
        let study = limits.study(module, id, options.placement.unwrap_or_default())?;
        let followed = study.slots.iter().position(|slot| Some(&slot.name) == options.slot.as_ref());
        let rounds = study.promote(module, followed);
        let script = Script::new(&study, &rounds, followed, &module.bodies[id]);
        if purpose == Purpose::Transcript {
            limits::check_transcript(module, &study, &rounds, &script)?;
        }
        Ok(Self { study, followed, rounds, script })
    }
}

fn valid_runs(text: &str, options: &ExplainOptions) -> Result<Vec<Run>, Vec<ir::Diagnostic>> {
    let passes = Some(options.passes.clone().unwrap_or_else(|| vec!["sroa".into()]));
    let options =
        Options { passes, language: options.language, strict: options.strict, ..Options::default() };
    valid_sections(crate::language::Variables::Reassignable, text, &options)
}

fn defined_functions(run: &Run) -> impl Iterator<Item = (String, BodyId)> {
    let defined = run.module.functions().filter(|&(function, id)| {
        run.module.bodies[id].entry(Body::ROOT).is_some() && !phiground_syntax::tac::is_runtime(function)
    });
    defined.filter_map(|(function, id)| Some((function.text("sym_name")?.to_owned(), id)))
}

/// Empties the other functions, so that a step costs only what the chosen one does.
fn keep_only(run: &mut Run, chosen: BodyId) {
    let others: Vec<BodyId> = run.module.functions().map(|(_, id)| id).filter(|&id| id != chosen).collect();
    for id in others {
        let body = &mut run.module.bodies[id];
        body.owner = std::mem::take(body).owner;
    }
}

fn notations(language: Language, is_structured: bool) -> Vec<Notation> {
    use Notation::{Arguments, Phis, Textbook};
    match language {
        _ if is_structured => vec![Arguments],
        Language::Mlir => vec![Arguments, Phis, Textbook],
        Language::Llvm => vec![Phis, Arguments, Textbook],
        Language::Tac => vec![Textbook, Phis, Arguments],
    }
}
