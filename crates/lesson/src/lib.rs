//! Lessons: an algorithm at work on one of the user's functions, step by step.
//!
//! A lesson is the trace of a real pass, never a second implementation. The [`Player`] knows no algorithm: it
//! prints the code, marks what each step changes, and hands out [`Frame`]s. Each other module implements
//! [`Algorithm`], and so supplies the steps, the function's body at a step, and the words.
//!
//! | Module | Shows |
//! | --- | --- |
//! | [`cytron`] | SSA construction with dominance frontiers, as `mem2reg` does it |

pub mod cytron;
mod graph;
mod player;
mod wording;

pub use graph::BlockGraph;
pub use player::*;
