//! Facts computed from the IR. An analysis is a snapshot, and does not follow later changes. Only the dominator tree
//! is cached, by [`Body::graph`](crate::Body::graph).
//!
//! Analyses of control flow work on a [`Cfg`], whose *nodes* are plain numbers, so they serve machine code too.

mod alias;
mod cache;
mod call_graph;
mod dominators;
mod flow;
mod graph;
mod liveness;
mod loops;
mod mentions;
mod merges;
mod post_dominators;
mod symbols;
#[cfg(test)]
mod test_graphs;
mod uses;

pub use alias::{AliasAnalysis, MemoryObject};
pub use cache::Graph;
pub(crate) use cache::GraphCache;
pub use call_graph::CallGraph;
pub use dominators::DominatorTree;
pub use flow::{Destination, Transfer, transfers};
pub use graph::{Cfg, Lists, incoming_edges};
pub use liveness::Liveness;
pub use loops::{Loop, LoopData, Loops};
pub use mentions::Mentions;
pub use merges::{Merges, Source, known_transfers};
pub use post_dominators::PostDominators;
pub use symbols::Symbols;
pub use uses::{Use, Uses};
