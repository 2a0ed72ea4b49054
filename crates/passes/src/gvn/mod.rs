//! `gvn`: value numbering over the dominator tree, after Briggs, Cooper and Simpson, "Value Numbering" (1997).
//!
//! The pass walks down the dominator tree, and into the regions of structured ops. A table maps each *expression*
//! that it has met, an operator with its operands, to the *leader*: the first op that computed it. A later op with
//! the same expression is *redundant* if the leader dominates it, and gives way to the leader. The leader's result
//! thus serves as the value number. A block is *open* while the walk is in it or in a block that it dominates.
//!
//! For each op and merge, a function first decides on a [`Finding`], and `Numbering::apply` then edits.

mod expression;
mod memory;
mod phis;
mod remarks;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntitySet, SecondaryMap};
use phiground_ir::analysis::{AliasAnalysis, Lists, Merges, Symbols, Use};
use phiground_ir::eval::{self, Constant, Folded};
use phiground_ir::{Block, Body, Builder, Meaning, Module, Op, Region, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Log;
use crate::driver::{self, Unit};
use crate::identities::{self, Identity, Simplified, bit_fields};
use expression::Expression;
use memory::{Lookup, Memory};

pub(crate) fn run(module: &mut Module, log: &mut Log) {
    let symbols = Symbols::new(module);
    driver::for_each_function(module, log, |unit| {
        let aliasing = AliasAnalysis::new(unit.context, &symbols, unit.id, unit.body);
        let mut numbering = Numbering {
            memory: Memory::new(unit.context, unit.body, aliasing),
            merges: Merges::new(unit.body),
            leaders: FxHashMap::default(),
            constant_numbers: FxHashMap::default(),
            numbers: SecondaryMap::new(),
            substitutes: FxHashMap::default(),
            open: EntitySet::new(),
            children: FxHashMap::default(),
            unit,
        };
        numbering.walk();
        numbering.finish();
    });
}

/// Why an op need not be computed.
enum Finding {
    /// A leader has the same expression.
    Redundant {
        leader: Op,
    },
    Identity(Identity),
    /// All operands are constant. There is one constant for each result.
    Folded(SmallVec<[Constant; 2]>),
    /// An earlier load or store has the value that this load would read.
    Loaded {
        access: Op,
    },
}

struct Numbering<'a, 'u> {
    unit: &'a mut Unit<'u>,
    merges: Merges,
    /// The latest leader of each expression. A leader whose block is no longer open is as good as absent.
    leaders: FxHashMap<Expression, Op>,
    /// The first value of each constant. Equal constants have one number even where neither dominates the other.
    constant_numbers: FxHashMap<Expression, Value>,
    /// The number of each constant. Any other value that stays is its own number.
    numbers: SecondaryMap<Value, PackedOption<Value>>,
    /// The replacements for arguments and results of structured ops, which stay in place and only lose their uses.
    substitutes: FxHashMap<Value, Value>,
    memory: Memory,
    open: EntitySet<Block>,
    /// The dominator tree of each region with several blocks. Children are in reverse postorder, so that a join comes
    /// after the blocks that lead to it.
    children: FxHashMap<Region, Lists<Block>>,
}

enum Task {
    Open(Block),
    /// Visit this op and those after it in its block.
    Ops(Op),
    /// Finish a structured op, whose regions have been visited.
    LeaveOp(Op),
    /// Leave a block, and forget all but this many of the writes to memory.
    Close {
        block: Block,
        write_count: usize,
    },
}

impl Numbering<'_, '_> {
    fn walk(&mut self) {
        let mut tasks = Vec::from_iter(self.unit.body.entry(Body::ROOT).map(Task::Open));
        while let Some(task) = tasks.pop() {
            match task {
                Task::Open(block) => {
                    tasks.push(Task::Close { block, write_count: self.memory.write_count() });
                    tasks.extend(self.children_of(block).iter().rev().copied().map(Task::Open));
                    tasks.extend(self.unit.body.first_op(block).map(Task::Ops));
                    self.memory.enter_block(self.unit.body, block);
                    let merges = self.unit.body.split_counter(block).1.to_vec();
                    self.number_merges(&merges);
                    self.open.insert(block);
                }
                Task::Ops(first) => {
                    let Some(op) = self.visit_until_structured(first) else { continue };
                    let body = &*self.unit.body;
                    tasks.extend(body.next(op).map(Task::Ops));
                    tasks.push(Task::LeaveOp(op));
                    tasks.extend(
                        body.regions(op)
                            .iter()
                            .rev()
                            .filter_map(|&region| body.entry(region))
                            .map(Task::Open),
                    );
                    if body.meaning(op).may_repeat_regions() {
                        self.memory.pass(op);
                    }
                }
                Task::LeaveOp(op) => {
                    self.memory.pass(op);
                    let merges = self.unit.body.results(op).to_vec();
                    self.number_merges(&merges);
                }
                Task::Close { block, write_count } => {
                    self.open.remove(block);
                    self.memory.forget_writes_after(write_count);
                }
            }
        }
    }

    fn children_of(&mut self, block: Block) -> &[Block] {
        let body = &*self.unit.body;
        let Some(region) = body.region_of(block).filter(|&region| body.blocks(region).len() > 1) else {
            return &[];
        };
        let children = self.children.entry(region).or_insert_with(|| {
            let graph = body.graph(region);
            let blocks = body.blocks(region);
            let with_parent = |node: u32| Some((graph.tree.idom(node)?, blocks[node as usize]));
            let pairs: Vec<_> = graph.cfg.reverse_postorder().into_iter().filter_map(with_parent).collect();
            Lists::group(blocks.len(), &pairs)
        });
        &children[body.block_index(block)]
    }

    /// Visits `first` and the ops after it. Stops at a structured op, and returns it.
    fn visit_until_structured(&mut self, first: Op) -> Option<Op> {
        let mut next = Some(first);
        while let Some(op) = next {
            next = self.unit.body.next(op);
            for position in 0..self.unit.body.operands(op).len() {
                let leader = self.current(self.unit.body.operands(op)[position]);
                self.unit.body.operands_mut(op)[position] = leader;
            }
            if self.unit.body.meaning(op).is_structured() {
                return Some(op);
            }
            if let Some(finding) = self.examine(op) {
                self.apply(op, finding);
            }
        }
        None
    }

    /// Decides whether an op is needed. If it is, the op is recorded for the ops that it dominates.
    fn examine(&mut self, op: Op) -> Option<Finding> {
        let Unit { context, body, log, .. } = &mut *self.unit;
        let op = body.view(context, op);
        let number = |value: Value| self.numbers[value].expand().unwrap_or(value);
        if !op.is_pure() {
            match self.memory.visit(op, number, &self.open) {
                Lookup::Available { access } => return Some(Finding::Loaded { access }),
                Lookup::Clobbered { access, write } => {
                    log.remark(remarks::PASS, || remarks::kept_load(op, access, write));
                }
                Lookup::Nothing => {}
            }
            return None;
        }
        // A constant expression must stay one, since other constant expressions may use it.
        if !op.is_llvm_constant() {
            let constant_of = |value: Value| Constant::of(context, body, value);
            if op.operands().iter().all(|&operand| constant_of(operand).is_some())
                && let Some(Folded::Results(constants)) = eval::fold(op, constant_of)
            {
                return Some(Finding::Folded(constants));
            }
            if let Some(identity) = identities::find(op, constant_of).or_else(|| bit_fields::find(op)) {
                return Some(Finding::Identity(identity));
            }
        }
        let expression = Expression::of(op, number);
        if op.meaning().is_constant() {
            let result = op.results()[0];
            self.numbers[result] =
                (*self.constant_numbers.entry(expression.clone()).or_insert(result)).into();
            // In a language with variables, `x ← 5` must not turn every later 5 into `x`.
            if context.language.has_variables {
                return None;
            }
        }
        let leader = self.leaders.entry(expression).or_insert(op.op);
        if *leader != op.op && body.block_of(*leader).is_some_and(|block| self.open.contains(block)) {
            return Some(Finding::Redundant { leader: *leader });
        }
        *leader = op.op;
        None
    }

    /// Removes an op, and puts what the finding names in the place of its results.
    fn apply(&mut self, op: Op, finding: Finding) {
        let Unit { context, body, log, .. } = &mut *self.unit;
        if !body.view(context, op).is_written_in_place() {
            log.remark(remarks::PASS, || remarks::on_finding(body.view(context, op), &finding));
            log.count(
                if matches!(finding, Finding::Loaded { .. }) { "loads removed" } else { "ops removed" },
                1,
            );
        }
        match finding {
            Finding::Loaded { access } if body.meaning(access) == Meaning::Store => {
                body.replace(body.result(op), body.operands(access)[0]);
            }
            Finding::Redundant { leader } | Finding::Loaded { access: leader } => {
                expression::keep_common_claims(context, body, leader, op);
                for position in 0..body.results(op).len() {
                    body.replace(body.results(op)[position], body.results(leader)[position]);
                }
            }
            Finding::Identity(Identity { result: Simplified::Value(value), .. }) => {
                body.replace(body.result(op), value);
            }
            Finding::Identity(Identity { result: Simplified::Constant(constant), .. }) => {
                self.define_as_constants(op, &[constant]);
            }
            Finding::Folded(constants) => self.define_as_constants(op, &constants),
        }
        self.unit.body.remove(op);
    }

    /// Hands each result of an op to a new constant, and numbers that constant.
    fn define_as_constants(&mut self, op: Op, constants: &[Constant]) {
        for (position, &constant) in constants.iter().enumerate() {
            let Unit { context, body, .. } = &mut *self.unit;
            let result = body.results(op)[position];
            let ty = body.type_of(result);
            let known = Builder::before(op, context, body).known(constant, ty);
            body.take_over(result, known);
            // The new op is examined only to be numbered. It stays even if it is redundant, since it has the name.
            if let Some(new) = body.defining_op(result) {
                self.examine(new);
            }
        }
    }

    /// The value that now stands for `value`.
    fn current(&self, value: Value) -> Value {
        let value = self.unit.body.resolve(value);
        self.substitutes.get(&value).copied().unwrap_or(value)
    }

    /// Updates the uses that the walk has not: on edges, in unreachable blocks and in the regions of unknown ops.
    fn finish(self) {
        let body = &mut *self.unit.body;
        body.resolve_aliases();
        if !self.substitutes.is_empty() {
            let mut changes = Vec::new();
            for op in body.nested_ops(Body::ROOT) {
                Use::for_each(body, op, |value, used| {
                    changes.extend(self.substitutes.get(&value).map(|&new| (used, new)))
                });
            }
            changes.into_iter().for_each(|(used, substitute)| used.set(body, substitute));
        }
        body.remove_replaced_arguments();
    }
}
