//! What an algorithm gives the player, and what it may ask of the player.

use phiground_ir::{Body, Context, Module, Value};

use super::names::Names;
use super::{Highlights, Inspection, Notation, Sidebar, TreeState};

/// The recorded run of a pass on one function. Steps count from 0, and there is at least one.
///
/// The player mostly asks for steps in order. An algorithm that keeps its place can therefore serve each step in
/// the time that its own content takes, and start again when it is asked for an earlier one.
pub trait Algorithm: Send {
    fn step_count(&self) -> usize;

    fn step(&self, step: usize) -> Step;

    /// The function as it stands after a step.
    fn body(&mut self, step: usize, notation: Notation, context: &mut Context) -> Body;

    fn narrate(&mut self, step: usize, view: &View) -> Narration;

    /// The algorithm's data structures as they stand after a step.
    fn sidebar(&mut self, step: usize, view: &View) -> Sidebar;

    /// What the dominator tree shows at a step. By default the tree is whole, and nothing walks it.
    fn tree(&mut self, _step: usize) -> TreeState {
        TreeState::default()
    }

    /// All that the algorithm finds out, for a view that shows the code of one stage and has no steps.
    fn overview(&self, stage: super::CodeStage) -> Sidebar;

    /// The words that invite a click on a block.
    fn inspection_hint(&self) -> &'static str;

    /// Why the algorithm did what it did in a block.
    fn inspect(&self, node: u32) -> Inspection;
}

/// A stretch of steps with one purpose. A phase may come more than once.
#[derive(Debug, PartialEq, Eq)]
pub struct Phase {
    /// The name by which programs know the phase.
    pub id: &'static str,
    pub title: &'static str,
    /// The word on each block that a step of this phase lists in [`Highlights::related`].
    pub related_tag: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub phase: &'static Phase,
    /// A number for the step's code. Steps with the same revision have the same body, which is printed once.
    pub revision: usize,
    /// Whether to mark the lines that differ from those of the step before.
    pub marks_changes: bool,
}

/// What a step says, and what it points at.
#[derive(Default)]
pub struct Narration {
    /// One or more sentences. Names from the program stand between backticks.
    pub text: String,
    /// Lines of code that a transcript lists under the sentences.
    pub details: Vec<String>,
    pub highlights: Highlights,
}

/// How the player shows the step that an algorithm is wording.
pub struct View<'a> {
    /// The module, with the function as the pass left it.
    pub module: &'a Module,
    pub notation: Notation,
    pub(super) names: Names<'a>,
}

impl View<'_> {
    /// The name that a value has in the step's code, or had just before the step removed it. A value that the
    /// notation writes in place, such as a constant, has no name.
    pub fn name(&self, value: Value) -> Option<&str> {
        self.names.get(value)
    }

    /// A value of `body` as the code shows it, without backticks.
    pub fn value_text(&self, body: &Body, value: Value) -> String {
        let context = &self.module.context;
        let value = body.resolve(value);
        if let Some(name) = self.name(value) {
            name.into()
        } else if let Some(number) = body.constant_int(context, value) {
            number.to_string()
        } else if body.defining_block(value).is_none() || body.is_new_value(value) {
            "undef".into()
        } else {
            body.show_value(context, value)
        }
    }
}
