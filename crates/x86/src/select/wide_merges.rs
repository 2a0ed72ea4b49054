//! Merges of very many values on very many edges, as after a `switch` in which each case sets a variable of its own.
//!
//! A move for each value on each edge would make a million moves of a thousand cases. An argument's *usual* value is
//! the one that most edges pass. If that is the argument of another merge, early spilling gives the two one home in
//! the frame, and those edges cost nothing. A constant has no home, and a value that several arguments share can be
//! in the home of only one of them.
//!
//! Such an argument is instead passed in a frame slot. The slot is set to the usual value at the end of the block's
//! immediate dominator. An edge then stores only its unusual values. The block loads these arguments and stores their
//! usual values again, since a loop may come back to it without passing the dominator.

use phiground_ir::analysis::DominatorTree;
use phiground_ir::{Block, Body, Edge, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Selected, Selector};
use crate::build::{Part, Scalar};
use crate::majority::majority;

/// A merge is wide if it has this many edges, and this many arguments times edges. Smaller merges do better in
/// registers.
const MIN_EDGES: usize = 32;
const MIN_OPERANDS: usize = 50_000;

#[derive(Default)]
pub struct WideMerges {
    /// For each argument of a wide merge, its slot, unless the argument is a parameter of the machine block.
    arguments: FxHashMap<Block, Vec<Option<SlotArgument>>>,
    /// For a block, the wide merges whose immediate dominator it is.
    dominated: FxHashMap<Block, Vec<Block>>,
}

#[derive(Clone, Copy)]
struct SlotArgument {
    slot: Part,
    /// The value that most edges pass, of those that are available at the end of the dominator.
    usual: Option<Value>,
}

impl WideMerges {
    #[inline]
    pub fn contains(&self, block: Block) -> bool {
        self.arguments.contains_key(&block)
    }

    /// Whether the argument of `block` at this position is passed in a slot.
    #[inline]
    pub fn has_slot(&self, block: Block, position: usize) -> bool {
        self.arguments.get(&block).is_some_and(|arguments| arguments[position].is_some())
    }
}

impl Selector<'_> {
    /// Finds the function's wide merges, and gives their arguments slots.
    pub(super) fn find_wide_merges(&mut self) -> Selected {
        let body = self.body;
        let blocks = body.blocks(Body::ROOT);
        let is_wide = |&block: &Block| {
            let edges = self.cfg.predecessors[body.block_index(block)].len();
            edges >= MIN_EDGES && edges.saturating_mul(body.arguments(block).len()) >= MIN_OPERANDS
        };
        let wide: Vec<Block> = blocks.iter().copied().filter(is_wide).collect();
        if wide.is_empty() {
            return Ok(());
        }
        let mut incoming: FxHashMap<Block, Vec<Edge>> =
            wide.iter().map(|&block| (block, Vec::new())).collect();
        for &edge in blocks.iter().flat_map(|&block| body.exits(block)) {
            incoming.entry(body.target(edge)).and_modify(|edges| edges.push(edge));
        }
        let tree = DominatorTree::new(&self.cfg);
        for block in wide {
            self.plan_wide_merge(block, &incoming[&block], &tree)?;
        }
        Ok(())
    }

    fn plan_wide_merge(&mut self, block: Block, incoming: &[Edge], tree: &DominatorTree) -> Selected {
        let body = self.body;
        let Some(idom) = tree.idom(body.block_index(block)) else { return Ok(()) };
        let dominator = body.blocks(Body::ROOT)[idom as usize];
        // An edge into a threadable block skips that block's own code, which would hold the stores or the loads.
        if self.threadable.contains(&block) || self.threadable.contains(&dominator) {
            return Ok(());
        }
        let is_known = |&value: &Value| {
            let definition = body.defining_block(value).map(|block| body.block_index(block));
            // The stores come before the dominator's terminator, and so before the result of an `invoke`.
            let is_too_late = body.defining_op(value) == body.last_op(dominator);
            !is_too_late
                && definition.is_some_and(|node| tree.is_reachable(node) && tree.dominates(node, idom))
        };
        let is_merged = |value: Value| {
            let definition = body.defining_block(value);
            body.defining_op(value).is_none()
                && definition.is_some_and(|block| !self.has_single_predecessor(block))
        };
        // The merged values that are the usual value of an earlier argument.
        let mut taken = FxHashSet::default();
        let mut usual_values = Vec::new();
        for position in 0..body.arguments(block).len() {
            let passed = incoming.iter().map(|&edge| body.edge_arguments(edge)[position]);
            let shares_home =
                majority(passed.clone()).is_some_and(|usual| is_merged(usual) && taken.insert(usual));
            usual_values.push((!shares_home).then(|| majority(passed.filter(is_known))));
        }
        let mut arguments = Vec::new();
        for (&argument, usual) in body.arguments(block).iter().zip(usual_values) {
            self.check_may_escape(body.type_of(argument))?;
            let repr = self.repr_of(argument)?;
            // A boxed value has its own way across an edge.
            if repr.is_boxed {
                return Ok(());
            }
            arguments.push(
                usual.map(|usual| SlotArgument { slot: self.build.slot(repr.size, repr.align), usual }),
            );
        }
        self.wide_merges.arguments.insert(block, arguments);
        self.wide_merges.dominated.entry(dominator).or_default().push(block);
        Ok(())
    }

    /// Stores the usual values of the wide merges that `block` immediately dominates, before its terminator.
    pub(super) fn prepare_wide_merges(&mut self, block: Block) -> Selected {
        for merge in self.wide_merges.dominated.get(&block).cloned().unwrap_or_default() {
            self.store_usual_values(merge)?;
        }
        Ok(())
    }

    /// Stores what an edge into a wide merge passes in slots, unless a slot holds it already. Returns the parts that
    /// the edge passes to parameters.
    pub(super) fn store_unusual_values(&mut self, edge: Edge) -> Selected<Vec<(Part, Scalar)>> {
        let arguments = &self.wide_merges.arguments[&self.body.target(edge)];
        let mut to_parameters = Vec::new();
        let mut unusual = Vec::new();
        for (&argument, &passed) in arguments.iter().zip(self.body.edge_arguments(edge)) {
            match argument {
                None => to_parameters.push(passed),
                Some(SlotArgument { slot, usual }) if usual != Some(passed) => unusual.push((slot, passed)),
                Some(_) => {}
            }
        }
        unusual.into_iter().try_for_each(|(slot, passed)| self.store_value(slot, passed))?;
        self.typed_parts(&to_parameters)
    }

    /// Loads the arguments of a wide merge from their slots, at its start.
    pub(super) fn enter_wide_merge(&mut self, block: Block) -> Selected {
        for (position, &argument) in self.body.arguments(block).iter().enumerate() {
            let Some(SlotArgument { slot, .. }) = self.wide_merges.arguments[&block][position] else {
                continue;
            };
            let pieces = &self.repr_of(argument)?.pieces;
            let parts = self.build.load_all(slot, pieces);
            self.define(argument, &parts)?;
        }
        self.store_usual_values(block)
    }

    fn store_usual_values(&mut self, block: Block) -> Selected {
        for SlotArgument { slot, usual } in self.wide_merges.arguments[&block].clone().into_iter().flatten() {
            if let Some(usual) = usual {
                self.store_value(slot, usual)?;
            }
        }
        Ok(())
    }
}
