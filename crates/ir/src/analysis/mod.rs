//! Facts computed from the IR. Each is a snapshot: it does not follow later changes.

mod dominators;
mod flow;
mod graph;
mod symbols;

pub use dominators::DominatorTree;
pub use flow::{Destination, Transfer, transfers};
pub use graph::{Cfg, Lists};
pub use symbols::Symbols;
