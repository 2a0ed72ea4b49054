//! Dominators and dominance frontiers of the regions that have several blocks, each computed when first asked for.

use std::ops::Deref;
use std::sync::Arc;

use cranelift_entity::EntityRef;
use phiground_ir::analysis::{self, Lists};
use phiground_ir::budget::{Meter, OverLimit};
use phiground_ir::{Body, Meaning, Op, Region};

#[derive(Default)]
pub(super) struct Graphs {
    by_region: Vec<Option<Box<RegionGraph>>>,
    pub frontier_kind: FrontierKind,
}

#[derive(Clone, Copy, Default)]
pub(super) enum FrontierKind {
    /// Smaller sets that have the same iterated frontiers. See `DominatorTree::lean_frontiers`.
    #[default]
    Lean,
    /// The frontiers of the textbooks, which a lesson shows.
    Exact,
}

/// What placement needs to know of one region. The nodes are the positions of the region's blocks.
pub(super) struct RegionGraph {
    shared: Arc<analysis::Graph>,
    /// The dominance frontier of each node. Only [`Graphs::find_frontiers`] fills them in, since they can be far
    /// larger than the graph.
    pub frontiers: Lists<u32>,
    has_frontiers: bool,
    /// The nodes that end in a yield.
    pub exits: Vec<u32>,
    /// For each node, an unknown op that branches to it. Empty if there is none at all.
    unknown_branches: Vec<Option<Op>>,
}

impl Graphs {
    pub fn clear(&mut self) {
        self.by_region.clear();
    }

    pub fn get(&mut self, region: Region, body: &Body) -> &RegionGraph {
        self.get_mut(region, body)
    }

    pub fn find_frontiers(
        &mut self,
        region: Region,
        body: &Body,
        meter: &mut Meter,
    ) -> Result<(), OverLimit> {
        let kind = self.frontier_kind;
        let graph = self.get_mut(region, body);
        if graph.has_frontiers { Ok(()) } else { graph.find_frontiers(kind, meter) }
    }

    fn get_mut(&mut self, region: Region, body: &Body) -> &mut RegionGraph {
        if self.by_region.len() <= region.index() {
            self.by_region.resize_with(region.index() + 1, || None);
        }
        self.by_region[region.index()].get_or_insert_with(|| Box::new(RegionGraph::new(region, body)))
    }
}

impl Deref for RegionGraph {
    type Target = analysis::Graph;

    fn deref(&self) -> &Self::Target {
        &self.shared
    }
}

impl RegionGraph {
    fn new(region: Region, body: &Body) -> Self {
        let mut graph = Self::from_shared(body.graph(region).clone());
        let Self { shared, exits, unknown_branches, .. } = &mut graph;
        let cfg = &shared.cfg;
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

    pub fn from_shared(shared: Arc<analysis::Graph>) -> Self {
        Self {
            shared,
            frontiers: Lists::default(),
            has_frontiers: false,
            exits: Vec::new(),
            unknown_branches: Vec::new(),
        }
    }

    /// Computes the frontiers, and charges the meter, which bounds the work of placement, for each member of
    /// one.
    pub fn find_frontiers(&mut self, kind: FrontierKind, meter: &mut Meter) -> Result<(), OverLimit> {
        self.frontiers = match kind {
            FrontierKind::Exact => self.tree.frontiers(&self.cfg),
            FrontierKind::Lean => self.tree.lean_frontiers(&self.cfg, meter.left()).ok_or(OverLimit)?,
        };
        meter.charge(self.cfg.nodes().map(|node| self.frontiers[node].len()).sum())?;
        self.has_frontiers = true;
        Ok(())
    }

    /// An op of the llvm dialect that branches to the node.
    pub fn llvm_branch_to(&self, node: u32, region: Region, body: &Body) -> Option<Op> {
        let sources = self.cfg.predecessors[node].iter().map(|&from| body.blocks(region)[from as usize]);
        sources.filter_map(|block| body.last_op(block)).find(|&branch| body.def(branch).is_llvm())
    }

    /// An unknown op that branches to the node. Such an op cannot be given an argument to pass.
    pub fn unknown_branch_to(&self, node: u32) -> Option<Op> {
        self.unknown_branches.get(node as usize).copied().flatten()
    }
}
