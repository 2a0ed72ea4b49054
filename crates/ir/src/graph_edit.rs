//! Edits of the graph of blocks. Each takes valid IR to valid IR, in any dialect, in time linear in what it looks at.
//!
//! No edit removes a block whose address is taken (see [`Body::is_address_taken`]), or merges it into another.

use std::sync::Arc;

use cranelift_entity::EntitySet;

use crate::analysis::{Cfg, Graph};
use crate::dialects::llvm;
use crate::{
    Block, Body, BodyId, Context, Def, Dialect, Edge, Label, Meaning, Module, Op, Region, Step, Value, Walk,
};

impl Body {
    /// Moves `first` and the ops after it to a new block, which the old block then jumps to. Returns the new block,
    /// which goes last in its region. The region must be one that may have several blocks.
    pub fn split_block(&mut self, first: Op) -> Option<Block> {
        let head = self.block_of(first)?;
        let region = self.region_of(head)?;
        let span = self.span(first);
        let jump = self.create_op(Dialect::of(self.def(self.last_op(head)?)).branch(), &[], &[], span);
        let tail = self.create_block(Label::None, span);
        self.append_block(region, tail);
        self.move_ops(Some(first), |body, op| body.append(tail, op));
        self.add_edge(jump, tail, &[]);
        self.append(head, jump);
        Some(tail)
    }

    /// Puts a new block on an edge of `branch`, and returns the block. The edge then leads to that block and
    /// carries nothing, and the block's own branch passes the arguments on. The block goes last in its region.
    ///
    /// Returns `None`, and changes nothing, for an edge that cannot be split: one that an exception takes, or
    /// one of a terminator that we do not interpret, such as `indirectbr`.
    pub fn split_edge(&mut self, branch: Op, edge: Edge) -> Option<Block> {
        let region = self.region_of(self.block_of(branch)?)?;
        if !self.can_split_edge(branch, edge) {
            return None;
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

    /// Whether [`Self::split_edge`] would succeed.
    pub fn can_split_edge(&self, branch: Op, edge: Edge) -> bool {
        match self.meaning(branch) {
            Meaning::Branch | Meaning::CondBranch | Meaning::Switch => true,
            Meaning::Invoke => self.edges(branch)[0] == edge,
            _ => false,
        }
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

    /// Replaces a conditional branch or a switch by a jump along one of its edges, and returns the jump. The jump
    /// keeps the debug location and the loop annotation. Blocks that nothing leads to any more stay.
    pub fn fold_branch(&mut self, context: &mut Context, branch: Op, taken: Edge) -> Op {
        debug_assert!(matches!(self.meaning(branch), Meaning::CondBranch | Meaning::Switch));
        let jump = self.create_op(Dialect::of(self.def(branch)).branch(), &[], &[], self.span(branch));
        let arguments = self.edge_arguments(taken).to_vec();
        self.add_edge(jump, self.target(taken), &arguments);
        if let Some(annotation) = self.view(context, branch).attr("loop_annotation") {
            self.set_attribute(jump, context.named_attr("loop_annotation", annotation));
        }
        self.copy_attachments(context, branch, jump, |attachment| {
            matches!(attachment.kind, "dbg" | "llvm.loop")
        });
        self.insert_before(branch, jump);
        self.remove(branch);
        jump
    }

    /// Merges each reachable block into its predecessor, where a jump from that block is the only way in. Returns the
    /// number of blocks that are gone. Their arguments become aliases, which this resolves.
    pub fn merge_blocks(&mut self, region: Region) -> usize {
        self.merge_blocks_in(&[region])
    }

    /// Like [`Self::merge_blocks`], for many regions at the price of one sweep.
    pub fn merge_blocks_in(&mut self, regions: &[Region]) -> usize {
        let merged = regions.iter().map(|&region| self.merge_chains(region)).sum();
        if merged > 0 {
            self.resolve_aliases();
        }
        merged
    }

    fn merge_chains(&mut self, region: Region) -> usize {
        let graph = self.graph_before_edit(region);
        let blocks = self.blocks(region).to_vec();
        // In this order the first block of a chain takes in all the others, so no op moves twice.
        for block in graph.tree.preorder().iter().map(|&node| blocks[node as usize]) {
            while let Some(jump) = self.last_op(block)
                && self.meaning(jump) == Meaning::Branch
                && let &[edge] = self.edges(jump)
                && graph.cfg.predecessors[self.block_index(self.target(edge))].len() == 1
                && !self.is_address_taken(self.target(edge))
            {
                let next = self.target(edge);
                for position in 0..self.arguments(next).len() {
                    self.replace(self.arguments(next)[position], self.edge_arguments(edge)[position]);
                }
                self.set_arguments(next, &[]);
                self.remove(jump);
                self.move_ops(self.first_op(next), |body, op| body.append(block, op));
            }
        }
        let (merged, kept): (Vec<Block>, Vec<Block>) =
            blocks.iter().partition(|&&block| self.block_index(block) > 0 && self.first_op(block).is_none());
        if !merged.is_empty() {
            self.set_blocks(region, &kept);
        }
        merged.len()
    }

    /// Removes each argument that has been replaced or taken over from its block, and from the edges to that block.
    pub fn remove_replaced_arguments(&mut self) {
        let is_kept =
            |body: &Self, argument: Value| matches!(body.definition(argument), Def::Argument { .. });
        let mut is_changed = EntitySet::new();
        for block in self.blocks.keys() {
            if !self.arguments(block).iter().all(|&argument| is_kept(self, argument)) {
                is_changed.insert(block);
            }
        }
        if is_changed.is_empty() {
            return;
        }
        let edges = self.nested_ops(Body::ROOT).flat_map(|op| self.edges(op)).copied();
        for edge in edges.filter(|&edge| is_changed.contains(self.target(edge))).collect::<Vec<_>>() {
            let pairs = self.arguments(self.target(edge)).iter().zip(self.edge_arguments(edge));
            let passed: Vec<Value> =
                pairs.filter(|(argument, _)| is_kept(self, **argument)).map(|(_, &passed)| passed).collect();
            self.set_edge_arguments(edge, &passed);
        }
        for block in is_changed.iter() {
            let kept: Vec<Value> =
                self.arguments(block).iter().copied().filter(|&argument| is_kept(self, argument)).collect();
            self.set_arguments(block, &kept);
        }
    }

    /// Removes the blocks that the region's entry does not reach, and returns their number. An unreachable block whose
    /// address is taken stays, but its code becomes `unreachable`.
    pub fn remove_unreachable(&mut self, region: Region) -> usize {
        let graph = self.graph_before_edit(region);
        let blocks = self.blocks(region).to_vec();
        let mut kept = Vec::with_capacity(blocks.len());
        for &block in &blocks {
            if graph.tree.is_reachable(self.block_index(block)) {
                kept.push(block);
            } else if self.is_address_taken(block) {
                self.reduce_to_address(block);
                kept.push(block);
            } else {
                self.clear_block(block);
            }
        }
        if graph.tree.preorder().len() < blocks.len() {
            self.set_blocks(region, &kept);
            // LLVM IR lets a debug record mention a value that does not dominate it.
            let records: Vec<Op> =
                self.nested_ops(region).filter(|&op| self.meaning(op).is_debug_record()).collect();
            records.into_iter().for_each(|record| self.forget_removed_operands(record));
        }
        blocks.len() - kept.len()
    }

    /// The cache has an entry for every region, and each edit drops it. Filling it again for each of many nested
    /// regions would take quadratic time.
    fn graph_before_edit(&self, region: Region) -> Arc<Graph> {
        if region == Self::ROOT {
            self.graph(region).clone()
        } else {
            Arc::new(Graph::new(Cfg::new(self, region)))
        }
    }

    /// The regions that have more than one block, each before those inside it. Regions within an op that we do not
    /// interpret are left out.
    pub fn branching_regions(&self) -> Vec<Region> {
        let mut regions = vec![Self::ROOT];
        let mut walk = Walk::new(Self::ROOT);
        while self.region_count() > 1
            && let Some(step) = walk.next(self)
        {
            match step {
                Step::Op(op) if self.meaning(op).is_structured() => regions.extend(self.regions(op)),
                Step::Op(op) if !self.regions(op).is_empty() => walk.skip_regions(),
                _ => {}
            }
        }
        regions.retain(|&region| self.blocks(region).len() > 1);
        regions
    }

    /// Leaves of a block only what its address needs: any `llvm.blocktag`, and a terminator.
    fn reduce_to_address(&mut self, block: Block) {
        let is_kept = |op: Op| self.def(op) == &llvm::BLOCK_TAG || self.def(op) == &llvm::UNREACHABLE;
        let kept: Vec<Op> = self.ops(block).filter(|&op| is_kept(op)).collect();
        let span = self.last_op(block).map_or(self.block_span(block), |terminator| self.span(terminator));
        self.clear_block(block);
        kept.iter().for_each(|&op| self.append(block, op));
        if kept.last().is_none_or(|&op| self.def(op) != &llvm::UNREACHABLE) {
            let terminator = self.create_op(&llvm::UNREACHABLE, &[], &[], span);
            self.append(block, terminator);
        }
    }

    /// Removes the arguments and the ops of a block, and of all blocks nested in it.
    fn clear_block(&mut self, block: Block) {
        let regions = self.ops(block).flat_map(|op| self.regions(op));
        let mut blocks = vec![block];
        for step in regions.flat_map(|&region| self.walk(region)) {
            if let Step::Block(nested) = step {
                blocks.push(nested);
            }
        }
        for block in blocks {
            self.set_arguments(block, &[]);
            self.move_ops(self.first_op(block), |_, _| {});
        }
    }
}

impl Module {
    /// Removes a function that nothing calls or mentions. Its body keeps its id, and has no blocks from now on.
    pub fn remove_function(&mut self, function: BodyId) {
        self.clear_body(function);
        if let Some((outer, op)) = self.bodies[function].owner {
            self.bodies[outer].remove(op);
        }
    }

    /// Removes all blocks of a body, and of the bodies within it.
    pub fn clear_body(&mut self, function: BodyId) {
        let mut worklist = vec![function];
        while let Some(id) = worklist.pop() {
            let body = &mut self.bodies[id];
            worklist.extend(body.nested_ops(Body::ROOT).filter_map(|op| body.inner(op)));
            for block in body.blocks(Body::ROOT).to_vec() {
                body.clear_block(block);
            }
            body.set_blocks(Body::ROOT, &[]);
        }
    }
}
