//! TAC, the notation for the blackboard: `docs/tac.md` is its reference.
//!
//! Each variable becomes a slot, and each assignment a value labelled `x_0`, `x_1` and so on, which
//! prints as `x₀`, `x₁`. A function that has a φ is in SSA form already, and its variables are values.

mod names;
mod operators;
mod print;
mod read;

pub use names::{SlotNames, number_versions};
pub use print::{is_runtime, print};
pub use read::{read, read_ssa};
