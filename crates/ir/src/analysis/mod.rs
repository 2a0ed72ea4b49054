//! Facts computed from the IR. Each is a snapshot: it does not follow later changes.
//! [`Body::graph`](crate::Body::graph) keeps the one that is asked for most.

mod cache;
mod dominators;
mod flow;
mod graph;
mod mentions;
mod symbols;

pub use cache::Graph;
pub(crate) use cache::GraphCache;
pub use dominators::DominatorTree;
pub use flow::{Destination, Transfer, transfers};
pub use graph::{Cfg, Lists, incoming_edges};
pub use mentions::Mentions;
pub use symbols::Symbols;
