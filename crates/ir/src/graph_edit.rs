//! Edits of the graph of blocks. Each takes valid IR to valid IR, in any dialect.

use crate::{Block, Body, Dialect, Edge, Label, Meaning, Op, Region};

impl Body {
    /// Puts a new block on an edge of `branch`, and returns the block. The edge then leads to that block and
    /// carries nothing, and the block's own branch passes the arguments on. The block goes last in its region.
    ///
    /// Returns `None`, and changes nothing, for an edge that cannot be split: one that an exception takes, or
    /// one of a terminator that we do not interpret, such as `indirectbr`.
    pub fn split_edge(&mut self, branch: Op, edge: Edge) -> Option<Block> {
        let region = self.region_of(self.block_of(branch)?)?;
        match self.meaning(branch) {
            Meaning::Branch | Meaning::CondBranch | Meaning::Switch => {}
            Meaning::Invoke if self.edges(branch)[0] == edge => {}
            _ => return None,
        }
        let span = self.span(branch);
        let def = Dialect::of(self.def(branch)).branch();
        let between = self.create_block(Label::None, span);
        let onward = self.create_op(def, &[], &[], span);
        let arguments = self.edge_arguments(edge).to_vec();
        self.add_edge(onward, self.target(edge), &arguments);
        self.append(between, onward);
        self.append_block(region, between);
        self.set_target(edge, between);
        self.set_edge_arguments(edge, &[]);
        Some(between)
    }

    /// Splits the edges of a region that `wanted` picks, given the block that each leaves, where they can be
    /// split. Each new block follows that block in the text. Returns the split edges, which lead to the new blocks.
    pub fn split_edges(
        &mut self,
        region: Region,
        mut wanted: impl FnMut(&Self, Block, Edge) -> bool,
    ) -> Vec<Edge> {
        let mut split = Vec::new();
        let mut order = Vec::new();
        for block in self.blocks(region).to_vec() {
            order.push(block);
            let Some(branch) = self.last_op(block) else { continue };
            for edge in self.edges(branch).to_vec() {
                if wanted(self, block, edge)
                    && let Some(between) = self.split_edge(branch, edge)
                {
                    order.push(between);
                    split.push(edge);
                }
            }
        }
        self.set_blocks(region, &order);
        split
    }
}
