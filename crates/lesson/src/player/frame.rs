//! One step as it is shown. Blocks are given by their positions in the function.

use serde::{Deserialize, Serialize};

use super::{CodeLine, PanelData, Sidebar};

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Frame {
    pub step: usize,
    /// What happens, in plain words. Names from the program stand between backticks.
    pub text: String,
    /// The function's first line.
    pub header: String,
    /// The lines of each block, without its label.
    pub code: Vec<Vec<CodeLine>>,
    pub highlights: Highlights,
    pub tree: TreeState,
    pub sidebar: Sidebar,
    #[serde(flatten)]
    pub data: PanelData,
}

/// The parts of the control-flow graph that a step points at.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Highlights {
    /// The block that the step is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub focus: Option<u32>,
    /// The other blocks that the step mentions.
    pub related: Vec<u32>,
    /// The edges that the step follows, each as its source and its target.
    pub edges: Vec<(u32, u32)>,
}

/// How the dominator tree looks at a step.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct TreeState {
    /// The blocks whose places in the tree have not been found yet.
    pub pending: Vec<u32>,
    /// The blocks from the root down to the one that a walk of the tree is in.
    pub path: Vec<u32>,
}

/// Which code an overview shows: the code before the algorithm, or after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum CodeStage {
    Before,
    After,
}

/// Whether a claim about the function holds, and why.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Answer {
    pub holds: bool,
    /// Names from the program stand between backticks.
    pub text: String,
}

/// What a lesson says of a block that the reader has clicked.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Inspection {
    pub title: String,
    /// Why there are no answers, if there are none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<&'static str>,
    pub answers: Vec<Answer>,
}
