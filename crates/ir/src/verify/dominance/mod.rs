//! The central rule of SSA form: every use of a value is dominated by the value's definition. Block A *dominates*
//! block B if every path from the entry to B passes through A.
//!
//! Regions extend the rule as they do in MLIR. A use inside a nested region counts as a use by the enclosing op
//! that stands in the same region as the definition. A value is not visible outside its region.
//!
//! The verifier's walk calls [`Dominance`] for each region, block and op in the order of the text. A region is
//! *open* while the walk is inside it, so a definition is visible exactly if its region is open.

mod explain;

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;

use super::MAX_ERRORS;
use super::blocks::is_unordered;
use crate::analysis::Graph;
use crate::{Block, Body, BodyId, Def, Diagnostic, Meaning, Module, Op, Region, Unresolved, Value};

/// The state of the check for one body.
pub struct Dominance<'a> {
    module: &'a Module,
    id: BodyId,
    body: &'a Body,
    exempt: &'a Unresolved,
    /// The state of each open region, by the region's id.
    open_regions: Vec<Option<OpenRegion>>,
    /// Whether the walk has reached each op.
    is_visited: Vec<bool>,
    /// The block of each value whose definition the walk has passed. The results of an op with regions or edges are
    /// left out, because they are not available in those regions or on every edge.
    defined_in: Vec<PackedOption<Block>>,
    entry: PackedOption<Block>,
}

#[derive(Clone)]
struct OpenRegion {
    /// The op of this region that is being checked or that encloses the op being checked, and that op's block.
    current: Option<(Op, Block)>,
    /// Whether the ops of the region may use each other's results in any order.
    is_unordered: bool,
}

/// The reason why a definition does not dominate a use.
enum Fault {
    /// The definition is gone, or is in a block that is gone. Only a faulty pass can cause this.
    Removed,
    /// The definition is in a region that does not hold the use.
    OutsideItsRegion,
    /// The definition comes after the use in the same block.
    DefinedLater,
    /// An op uses its own result.
    OwnResult,
    /// The value is the result of an invoke, which may have thrown.
    MayUnwind,
    /// A path through `region` reaches the block `user` and avoids the block `definition`.
    Avoidable { region: Region, definition: Block, user: Block },
}

impl<'a> Dominance<'a> {
    pub fn new(module: &'a Module, id: BodyId, exempt: &'a Unresolved) -> Self {
        let body = &module.bodies[id];
        Self {
            module,
            id,
            body,
            exempt,
            open_regions: vec![None; body.region_count()],
            is_visited: vec![false; body.op_count()],
            defined_in: vec![None.into(); body.value_count()],
            entry: body.entry(Body::ROOT).into(),
        }
    }

    pub fn enter_region(&mut self, region: Region) {
        let is_unordered = is_unordered(self.module, self.id, region);
        self.open_regions[region.index()] = Some(OpenRegion { current: None, is_unordered });
    }

    pub fn leave_region(&mut self, region: Region) {
        self.open_regions[region.index()] = None;
    }

    pub fn enter_block(&mut self, block: Block) {
        self.define(self.body.arguments(block), block.into());
    }

    /// Checks the op's uses, and returns their number. A flat op has neither regions nor edges.
    #[inline]
    pub fn visit(&mut self, op: Op, is_flat: bool, errors: &mut Vec<Diagnostic>) -> usize {
        let body = self.body;
        let block = body.ops[op].block;
        self.is_visited[op.index()] = true;
        // Most values come from earlier in the user's block or from the entry block, which dominates all others.
        // A use of either kind needs no dominator tree. An op with regions always takes the long way, which records the op as
        // the one that encloses the uses to come.
        let mut is_trivial = body.regions(op).is_empty();
        let mut use_count = 0;
        for value in body.uses(op) {
            let definition = self.defined_in[value.index()];
            is_trivial &= (definition == block) | (definition == self.entry);
            use_count += 1;
        }
        if !is_trivial {
            self.check_each_use(op, errors);
        }
        if is_flat {
            self.define(body.results(op), block);
        }
        use_count
    }

    #[inline(always)]
    fn define(&mut self, values: &[Value], block: PackedOption<Block>) {
        for value in values {
            self.defined_in[value.index()] = block;
        }
    }

    #[inline(never)]
    fn check_each_use(&mut self, op: Op, errors: &mut Vec<Diagnostic>) {
        let body = self.body;
        let Some(block) = body.block_of(op) else { return };
        let Some(region) = body.region_of(block) else { return };
        if let Some(open) = &mut self.open_regions[region.index()] {
            open.current = Some((op, block));
        }
        // An op that has one value as several operands in a row gets one error for them.
        let mut last_reported = None;
        for value in body.uses(op) {
            let Some(fault) = self.find_fault(value, block) else { continue };
            let is_visible = !matches!(fault, Fault::Removed | Fault::OutsideItsRegion);
            if is_visible && self.may_use_any_visible_value(op, block, region) {
                continue;
            }
            if last_reported != Some(value) && errors.len() < MAX_ERRORS {
                errors.push(self.explain(fault, value, op));
            }
            last_reported = Some(value);
        }
    }

    /// LLVM and MLIR ask no dominance of code that never runs, and LLVM asks none of a debug record.
    fn may_use_any_visible_value(&self, op: Op, block: Block, region: Region) -> bool {
        let index = self.body.block_index(block);
        self.graph(region).is_some_and(|graph| !graph.tree.is_reachable(index))
            || self.follows_llvm_verifier() && self.body.meaning(op).is_debug_record()
    }

    /// The reason why `value` may not be used at the present op of `block`, if there is one.
    #[inline]
    fn find_fault(&self, value: Value, block: Block) -> Option<Fault> {
        let body = self.body;
        let Some(definition) = body.defining_block(value) else {
            let is_exempt =
                body.definition(value) == Def::None && self.exempt.values.contains(&(self.id, value));
            return if is_exempt { None } else { Some(Fault::Removed) };
        };
        let Some(region) = body.region_of(definition) else { return Some(Fault::Removed) };
        let Some(open) = &self.open_regions[region.index()] else { return Some(Fault::OutsideItsRegion) };
        // From here on, the user is the op that encloses the use in the region of the definition.
        let (using_op, user) = open.current.map_or((None, block), |(op, block)| (Some(op), block));
        let defining_op = body.defining_op(value);
        if definition != user {
            let tree = &self.graph(region)?.tree;
            if !tree.dominates(body.block_index(definition), body.block_index(user)) {
                return Some(Fault::Avoidable { region, definition, user });
            }
            let invoke = defining_op.filter(|&op| body.meaning(op) == Meaning::Invoke)?;
            return self.fault_of_invoke_result(invoke, user, region);
        }
        // A block argument comes before every op of its block.
        let defining_op = defining_op?;
        if open.is_unordered {
            None
        } else if Some(defining_op) == using_op {
            self.fault_of_own_result(defining_op, value)
        } else {
            (!self.is_visited[defining_op.index()]).then_some(Fault::DefinedLater)
        }
    }

    /// A terminator may pass its own result along an edge, unless that is the edge of an exception.
    fn fault_of_own_result(&self, op: Op, value: Value) -> Option<Fault> {
        let body = self.body;
        let passes_value = |&edge| body.edge_arguments(edge).contains(&value);
        match body.meaning(op) {
            _ if body.operands(op).contains(&value) => Some(Fault::OwnResult),
            Meaning::Invoke => body.edges(op).get(1).is_some_and(passes_value).then_some(Fault::MayUnwind),
            Meaning::OtherTerminator => None,
            _ => Some(Fault::OwnResult),
        }
    }

    /// In LLVM IR, the edge on which an invoke returns must itself dominate each use of the invoke's result. An edge
    /// dominates a block if its target does, and the target can be entered for the first time by no other edge.
    fn fault_of_invoke_result(&self, invoke: Op, user: Block, region: Region) -> Option<Fault> {
        if !self.follows_llvm_verifier() {
            return None;
        }
        let body = self.body;
        let Graph { cfg, tree } = self.graph(region)?;
        let source = body.block_index(body.block_of(invoke)?);
        let target = body.target(*body.edges(invoke).first()?);
        if body.region_of(target) != Some(region) {
            // The edge has an error of its own, and its target is no node of this graph.
            return None;
        }
        let target = body.block_index(target);
        let is_other_way_in =
            |&other: &u32| other != source && tree.is_reachable(other) && !tree.dominates(target, other);
        let edge_dominates = tree.dominates(target, body.block_index(user))
            && !cfg.predecessors[target].iter().any(is_other_way_in);
        (!edge_dominates).then_some(Fault::MayUnwind)
    }

    /// The region's graph and dominator tree. A region with a single block needs neither.
    #[inline]
    fn graph(&self, region: Region) -> Option<&'a Graph> {
        (self.body.blocks(region).len() > 1).then(|| &**self.body.graph(region))
    }

    fn follows_llvm_verifier(&self) -> bool {
        self.module.context.language.follows_llvm_verifier
    }
}
