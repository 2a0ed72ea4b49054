//! The cache of dominator trees. The verifier runs after every pass, and most passes leave the graph of blocks as it
//! was, so a body keeps its trees until an edit changes the edges of a block or the blocks of a region.

use std::sync::{Arc, OnceLock};

use cranelift_entity::EntityRef;

use super::{Cfg, DominatorTree};
use crate::{Body, Region};

/// The control-flow graph of a region, with its dominator tree. The nodes are the positions of the region's blocks.
pub struct Graph {
    pub cfg: Cfg,
    pub tree: DominatorTree,
}

#[derive(Clone, Default)]
pub(crate) struct GraphCache(OnceLock<Box<[OnceLock<Arc<Graph>>]>>);

impl Graph {
    pub fn new(cfg: Cfg) -> Self {
        Self { tree: DominatorTree::new(&cfg), cfg }
    }
}

impl GraphCache {
    #[inline]
    pub fn forget(&mut self) {
        if self.0.get_mut().is_some() {
            self.clear();
        }
    }

    #[cold]
    fn clear(&mut self) {
        self.0.take();
    }
}

impl Body {
    /// The graph of a region, computed on first use. Clone the `Arc` to keep the graph while the body changes.
    #[inline]
    pub fn graph(&self, region: Region) -> &Arc<Graph> {
        let graphs = self.graphs.0.get_or_init(|| vec![OnceLock::new(); self.region_count()].into());
        graphs[region.index()].get_or_init(|| Arc::new(Graph::new(Cfg::new(self, region))))
    }
}
