//! Dominators and dominance frontiers of the regions that have several blocks, each computed when first asked for.

use std::ops::Deref;
use std::sync::Arc;

use cranelift_entity::EntityRef;
use phiground_ir::analysis::{self, DominatorTree, Lists};
use phiground_ir::{Body, Meaning, Op, Region};

#[derive(Default)]
pub(super) struct Graphs {
    by_region: Vec<Option<Box<Graph>>>,
    /// A lesson shows true frontiers. Otherwise lean ones will do.
    pub are_shown: bool,
}

/// Its nodes are the positions of the region's blocks.
pub(super) struct Graph {
    plain: Arc<analysis::Graph>,
    /// For each node, the joins that it does not strictly dominate, though it dominates a predecessor.
    pub frontiers: Lists<u32>,
    /// The nodes that end in a yield.
    pub exits: Vec<u32>,
    /// For each node, an unknown op that branches to it. Empty if there is none at all.
    unknown_branches: Vec<Option<Op>>,
}

impl Graphs {
    pub fn clear(&mut self) {
        self.by_region.clear();
    }

    pub fn get(&mut self, region: Region, body: &Body) -> &Graph {
        if self.by_region.len() <= region.index() {
            self.by_region.resize_with(region.index() + 1, || None);
        }
        self.by_region[region.index()]
            .get_or_insert_with(|| Box::new(Graph::new(region, body, self.are_shown)))
    }
}

impl Deref for Graph {
    type Target = analysis::Graph;

    fn deref(&self) -> &Self::Target {
        &self.plain
    }
}

impl Graph {
    fn new(region: Region, body: &Body, is_shown: bool) -> Self {
        let mut graph = Self::around(body.graph(region).clone(), is_shown);
        let Self { plain, exits, unknown_branches, .. } = &mut graph;
        let cfg = &plain.cfg;
        for (node, &block) in (0..).zip(body.blocks(region)) {
            match body.last_op(block).map(|last| (last, body.meaning(last))) {
                Some((_, Meaning::Yield)) => exits.push(node),
                Some((last, Meaning::Unknown)) => {
                    unknown_branches.resize(cfg.node_count(), None);
                    cfg.successors[node]
                        .iter()
                        .for_each(|&next| unknown_branches[next as usize] = Some(last));
                }
                _ => {}
            }
        }
        graph
    }

    pub fn around(plain: Arc<analysis::Graph>, is_shown: bool) -> Self {
        let frontiers = if is_shown { DominatorTree::frontiers } else { DominatorTree::lean_frontiers };
        Self {
            frontiers: frontiers(&plain.tree, &plain.cfg),
            plain,
            exits: Vec::new(),
            unknown_branches: Vec::new(),
        }
    }

    /// An op of the llvm dialect that branches to the node.
    pub fn llvm_branch_to(&self, node: u32, region: Region, body: &Body) -> Option<Op> {
        let sources = self.cfg.predecessors[node].iter().map(|&from| body.blocks(region)[from as usize]);
        sources.filter_map(|block| body.last_op(block)).find(|&branch| body.def(branch).is_llvm())
    }

    pub fn unknown_branch_to(&self, node: u32) -> Option<Op> {
        self.unknown_branches.get(node as usize).copied().flatten()
    }
}
