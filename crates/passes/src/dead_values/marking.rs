//! The mark phase: finding the ops, values and function results that must stay.
//!
//! Each of those is a node of one graph for the whole module, or for one function and its blocks.
//! A *link* from one node to another says "if this
//! stays, so does that". The root, [`ALWAYS`], links to every op with an effect, and whatever the root
//! reaches stays.
//!
//! An operand that is only passed on, such as the argument of a branch, a yield or a call, is needed by the
//! value that *receives* it, and not by the op that passes it. The operand can therefore go while the op
//! stays.

use cranelift_entity::EntitySet;
use phiground_ir::analysis::{Lists, transfers};
use phiground_ir::table::Effects;
use phiground_ir::{Block, Body, BodyId, Context, Meaning, Module, Op, OpRef, Region, Step, Value};

use super::adce::{ControlGraph, is_choice};
use super::signatures::Signatures;
use crate::debug;
use crate::driver::Unit;

/// The verdict on each node.
pub(super) struct Marking {
    /// The nodes of each body that was marked, from the one whose id is `first_body`.
    bodies: Vec<Nodes>,
    first_body: u32,
    needs: Vec<Need>,
    kept_for_loops: Vec<Op>,
}

/// How much a node is needed. The remarks explain the nodes that are only `Kept`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Dead,
    /// The node cannot be removed, though nothing reads it.
    Kept,
    /// Something that stays reads the node.
    Used,
}

type Node = u32;

/// The root of the graph.
const ALWAYS: Node = 0;
/// A second root, which keeps the loops that may never end.
const ENDLESS: Node = 1;
const ROOT_COUNT: usize = 2;

/// The first node of one body's ops, of its values, of its blocks, and of its function's results.
#[derive(Clone, Copy)]
struct Nodes {
    ops: Node,
    values: Node,
    blocks: Node,
    results: Node,
}

impl Nodes {
    /// Numbers the nodes of a body from `count` on, and adds them to that count.
    fn new(body: &Body, results: usize, count: &mut usize) -> Self {
        let mut take = |more: usize| {
            *count += more;
            (*count - more) as Node
        };
        Self {
            ops: take(body.op_count()),
            values: take(body.value_count()),
            blocks: take(body.block_count()),
            results: take(results),
        }
    }

    fn block(self, block: Block) -> Node {
        self.blocks + block.as_u32()
    }

    fn op(self, op: Op) -> Node {
        self.ops + op.as_u32()
    }

    fn value(self, value: Value) -> Node {
        self.values + value.as_u32()
    }

    fn result(self, position: usize) -> Node {
        self.results + position as Node
    }
}

impl Marking {
    /// Marks the whole module, and keeps every branch.
    pub fn new(module: &Module, signatures: &Signatures) -> Self {
        let mut count = ROOT_COUNT;
        let number = |(id, body)| {
            let results = module.owner(id).and_then(OpRef::signature).unwrap_or_default().1;
            Nodes::new(body, results.len(), &mut count)
        };
        let bodies: Vec<Nodes> = module.bodies.iter().map(number).collect();
        let mut links = Vec::new();
        for ((id, body), &nodes) in module.bodies.iter().zip(&bodies) {
            let scope = Scope::Module { module, signatures, bodies: &bodies };
            GraphBuilder { context: &module.context, scope, id, body, nodes, links: &mut links }.build();
        }
        let mut marking =
            Self { bodies, first_body: 0, needs: vec![Need::Dead; count], kept_for_loops: Vec::new() };
        marking.spread(ALWAYS, &Lists::group(count, &links));
        marking
    }

    /// Marks one function, whose signature and calls stay as they are. A branch of one of the `graphs` stays only if
    /// something depends on it.
    pub fn of_function(unit: &Unit, graphs: &[ControlGraph]) -> Self {
        let (id, body) = (unit.id, &*unit.body);
        let mut count = ROOT_COUNT;
        let nodes = Nodes::new(body, 0, &mut count);
        let mut links = Vec::new();
        let mut regions = EntitySet::new();
        regions.extend(graphs.iter().map(|graph| graph.region));
        let scope = Scope::Function { regions: &regions };
        let mut builder = GraphBuilder { context: unit.context, scope, id, body, nodes, links: &mut links };
        builder.build();
        graphs.iter().for_each(|graph| builder.add_control(graph));
        let links = Lists::group(count, &links);
        let needs = vec![Need::Dead; count];
        let mut marking =
            Self { bodies: vec![nodes], first_body: id.as_u32(), needs, kept_for_loops: Vec::new() };
        marking.spread(ALWAYS, &links);
        let mut unneeded = Vec::new();
        if unit.log.detailed {
            let decides = |op: Op| is_choice(body.meaning(op)) || body.meaning(op) == Meaning::While;
            unneeded
                .extend(body.nested_ops(Body::ROOT).filter(|&op| decides(op) && !marking.keeps_op(id, op)));
        }
        marking.spread(ENDLESS, &links);
        unneeded.retain(|&op| marking.keeps_op(id, op));
        Self { kept_for_loops: unneeded, ..marking }
    }

    /// Marks all that `root` reaches.
    fn spread(&mut self, root: Node, links: &Lists<(Node, Need)>) {
        let mut reached = vec![root];
        while let Some(node) = reached.pop() {
            for &(next, need) in &links[node] {
                let known = &mut self.needs[next as usize];
                reached.extend((*known == Need::Dead).then_some(next));
                *known = need.max(*known);
            }
        }
    }

    /// The branches and loops that stay only because a loop may never end. Only a detailed run lists them.
    pub fn kept_for_loops(&self) -> &[Op] {
        &self.kept_for_loops
    }

    fn nodes(&self, id: BodyId) -> Nodes {
        self.bodies[(id.as_u32() - self.first_body) as usize]
    }

    pub fn keeps_op(&self, id: BodyId, op: Op) -> bool {
        self.need(self.nodes(id).op(op)) != Need::Dead
    }

    pub fn keeps_value(&self, id: BodyId, value: Value) -> bool {
        self.need(self.nodes(id).value(value)) != Need::Dead
    }

    /// Whether a result stays, of a function whose signature may change.
    pub fn keeps_result(&self, function: BodyId, position: usize) -> bool {
        self.need(self.nodes(function).result(position)) != Need::Dead
    }

    /// Whether the value stays although nothing that stays reads it.
    pub fn is_kept_unused(&self, id: BodyId, value: Value) -> bool {
        self.need(self.nodes(id).value(value)) == Need::Kept
    }

    fn need(&self, node: Node) -> Need {
        self.needs[node as usize]
    }
}

/// Whether the op's results are just what its regions hand out, so that each can go on its own.
pub(super) fn has_separate_results(meaning: Meaning) -> bool {
    use Meaning::{AllocaScope, Execute, For, If, IndexSwitch, Parallel, While};
    matches!(meaning, If | For | While | IndexSwitch | Execute | AllocaScope | Parallel)
}

/// Where an op passes its operands on. Each item is the position of the first such operand, and the values that
/// receive them.
pub(super) fn receivers(body: &Body, op: Op) -> impl Iterator<Item = (usize, &[Value])> {
    let parent = || body.parent(op).filter(|&parent| has_separate_results(body.meaning(parent)));
    let (is_transfer, reduced) = match body.meaning(op) {
        Meaning::For | Meaning::While => (true, None),
        Meaning::Yield | Meaning::Condition => (parent().is_some(), None),
        Meaning::Parallel => (false, Some(body.results(op))),
        Meaning::Reduce => (false, parent().map(|parent| body.results(parent))),
        _ => (false, None),
    };
    let transfers = if is_transfer { transfers(body, op) } else { Default::default() };
    let transfers = transfers.into_iter().map(|transfer| (transfer.skipped, transfer.to.values(body)));
    transfers.chain(reduced.map(|results| (body.operands(op).len() - results.len(), results)))
}

/// How far a marking reaches.
#[derive(Clone, Copy)]
enum Scope<'a> {
    /// Needs cross calls, and every branch stays.
    Module { module: &'a Module, signatures: &'a Signatures, bodies: &'a [Nodes] },
    /// Needs stop at calls. The branches of `regions` stay only by control dependence.
    Function { regions: &'a EntitySet<Region> },
}

/// Adds the links that one body gives rise to.
struct GraphBuilder<'a> {
    context: &'a Context,
    scope: Scope<'a>,
    id: BodyId,
    body: &'a Body,
    nodes: Nodes,
    links: &'a mut Vec<(Node, (Node, Need))>,
}

impl<'b> GraphBuilder<'b> {
    fn build(&mut self) {
        // For each open region, the node that stays if anything in the region does.
        let mut holders = Vec::new();
        // The results of an `scf.parallel` that the regions of its `scf.reduce` are yet to compute.
        let mut reductions: Vec<Value> = Vec::new();
        for step in self.body.walk(Body::ROOT) {
            match step {
                Step::EnterRegion(region) => {
                    self.keep_fixed_arguments(region);
                    holders.push(match self.body.region_owner(region) {
                        None => ALWAYS,
                        Some(owner) if self.body.meaning(owner) != Meaning::Reduce => self.nodes.op(owner),
                        Some(_) => reductions.pop().map_or(ALWAYS, |result| self.nodes.value(result)),
                    });
                }
                Step::Op(op) => {
                    if self.body.meaning(op) == Meaning::Reduce {
                        reductions.extend(receivers(self.body, op).flat_map(|(_, to)| to.iter().rev()));
                    }
                    self.add_op(self.body.view(self.context, op), holders.last().copied().unwrap_or(ALWAYS));
                }
                Step::LeaveRegion(_) => _ = holders.pop(),
                Step::Block(_) | Step::LeaveOp(_) => {}
            }
        }
    }

    /// Keeps the arguments of an entry block, except where the pass can also change the code that passes
    /// them. The first argument of an `scf.for` is its counter, which always stays.
    fn keep_fixed_arguments(&mut self, region: Region) {
        let arguments = self.body.entry(region).map_or(&[][..], |entry| self.body.arguments(entry));
        let fixed = match self.body.region_owner(region).map(|owner| self.body.meaning(owner)) {
            None if self.may_change_signature() => 0,
            Some(Meaning::While) => 0,
            Some(Meaning::For) => 1,
            _ => arguments.len(),
        };
        self.keep_all(ALWAYS, &arguments[..fixed]);
    }

    /// Adds the links of one op. `holder` is the node that stays if anything in the op's region does.
    fn add_op(&mut self, op: OpRef, holder: Node) {
        let node = self.nodes.op(op.op);
        let meaning = op.meaning();
        if meaning.is_debug_record() {
            self.keep(holder, node);
            for &value in op.operands().iter().filter(|&&value| debug::is_free_to_show(op.body, value)) {
                self.read(node, value);
            }
            return;
        }
        if holder != ALWAYS {
            self.keep(node, holder);
        }
        if has_effect(op) {
            self.keep(ALWAYS, node);
        } else if meaning.is_terminator() && !self.stays_by_control_dependence(op.op) {
            self.keep(holder, node);
        } else if matches!(self.scope, Scope::Function { .. }) && self.is_unanalysed_loop(op) {
            self.keep(ENDLESS, node);
        }
        for &result in op.results() {
            self.keep(self.nodes.value(result), node);
        }
        let callee = self.changeable_callee(op);
        // An ordinary op cannot lose some of its results and keep the others.
        if callee.is_none() && !has_separate_results(meaning) {
            self.keep_all(node, op.results());
        }
        let read = match callee {
            Some((function, nodes)) => self.add_call(op, function, nodes),
            None if meaning == Meaning::Return => self.add_return(op),
            None => self.add_transfers(op),
        };
        read.iter().for_each(|&value| self.read(node, value));
        self.add_exits(op);
    }

    /// Links each op to the branches that decide whether it runs, and each phi to the terminators that lead to it.
    fn add_control(&mut self, graph: &ControlGraph) {
        let Self { body, nodes, .. } = *self;
        let blocks = body.blocks(graph.region);
        let terminator = |node: u32| body.last_op(blocks[node as usize]).map(|op| nodes.op(op));
        for (node, &block) in (0..).zip(blocks) {
            // A debug record or a constant is no reason to run a block.
            for op in body.ops(block) {
                if !body.meaning(op).is_debug_record() && !body.meaning(op).is_constant() {
                    self.keep(nodes.op(op), nodes.block(block));
                }
            }
            for branch in graph.dependences[node].iter().filter_map(|&decider| terminator(decider)) {
                self.keep(nodes.block(block), branch);
            }
            let Some(last) = body.last_op(block) else { continue };
            for &merge in body.edges(last).iter().flat_map(|&edge| body.arguments(body.target(edge))) {
                self.keep(nodes.value(merge), nodes.op(last));
            }
            // A branch whose paths never meet again has no block to jump to instead.
            if is_choice(body.meaning(last)) && graph.post_dominators.immediate(node).is_none() {
                self.keep(
                    body.region_owner(graph.region).map_or(ALWAYS, |owner| nodes.op(owner)),
                    nodes.op(last),
                );
            }
        }
        for latch in graph.latches.iter().filter_map(|&node| terminator(node)) {
            self.keep(ENDLESS, latch);
        }
    }

    /// Whether the op may never end, for a reason that no graph's latches cover.
    fn is_unanalysed_loop(&self, op: OpRef) -> bool {
        let first_exit = || self.body.last_op(self.body.entry(*self.body.regions(op.op).first()?)?);
        op.may_never_end() && !first_exit().is_some_and(|exit| self.stays_by_control_dependence(exit))
    }

    fn stays_by_control_dependence(&self, terminator: Op) -> bool {
        let Scope::Function { regions } = self.scope else { return false };
        let region = self.body.block_of(terminator).and_then(|block| self.body.region_of(block));
        !self.body.edges(terminator).is_empty() && region.is_some_and(|region| regions.contains(region))
    }

    fn may_change_signature(&self) -> bool {
        matches!(self.scope, Scope::Module { module, signatures, .. } if signatures.may_change(module, self.id))
    }

    /// The body and the nodes of the function that an op calls, if that function's signature may change.
    fn changeable_callee(&self, op: OpRef) -> Option<(&'b Body, Nodes)> {
        let Scope::Module { module, signatures, bodies } = self.scope else { return None };
        let callee = signatures.changeable_callee(module, self.id, op)?;
        Some((&module.bodies[callee], bodies[callee.as_u32() as usize]))
    }

    /// Links a call to its callee's parameters and results. Returns the operands that the call reads itself.
    fn add_call<'a>(&mut self, call: OpRef<'a>, function: &Body, nodes: Nodes) -> &'a [Value] {
        let parameters = function.entry(Body::ROOT).map_or(&[][..], |entry| function.arguments(entry));
        for (&parameter, &argument) in parameters.iter().zip(call.operands()) {
            self.read(nodes.value(parameter), argument);
        }
        for (position, &result) in call.results().iter().enumerate() {
            self.tie(self.nodes.value(result), nodes.result(position));
        }
        &call.operands()[parameters.len()..]
    }

    /// Links the function's results to the returned values, if its signature may change. Returns the operands
    /// that the return reads itself.
    fn add_return<'a>(&mut self, op: OpRef<'a>) -> &'a [Value] {
        if !self.may_change_signature() {
            return op.operands();
        }
        for (position, &value) in op.operands().iter().enumerate() {
            self.read(self.nodes.result(position), value);
        }
        &[]
    }

    /// Links the values that receive operands of a structured op or a yield to those operands. Returns the
    /// operands that the op reads itself.
    fn add_transfers<'a>(&mut self, op: OpRef<'a>) -> &'a [Value] {
        let mut receivers = receivers(self.body, op.op);
        let Some((skipped, first)) = receivers.next() else { return op.operands() };
        let (read, passed) = op.operands().split_at(skipped);
        self.pass(passed, first);
        // Two values that receive one operand stay or go together.
        for (&one, &other) in receivers.flat_map(|(_, second)| first.iter().zip(second)) {
            self.tie(self.nodes.value(one), self.nodes.value(other));
        }
        read
    }

    /// Links the arguments of each successor block to the values that the op passes for them.
    fn add_exits(&mut self, op: OpRef) {
        let body = self.body;
        for &edge in body.edges(op.op) {
            let passed = body.edge_arguments(edge);
            let arguments = body.arguments(body.target(edge));
            if op.meaning() == Meaning::Unknown {
                self.keep_all(ALWAYS, arguments);
                passed.iter().for_each(|&value| self.read(ALWAYS, value));
            } else {
                self.pass(passed, arguments);
            }
        }
        // A return or an unknown op that ends its block may hand any of its operands to the op around it.
        if matches!(op.meaning(), Meaning::Unknown | Meaning::Return)
            && body.next(op.op).is_none()
            && let Some(parent) = body.parent(op.op)
        {
            self.keep_all(ALWAYS, body.results(parent));
        }
    }

    fn pass(&mut self, passed: &[Value], receivers: &[Value]) {
        for (&value, &receiver) in passed.iter().zip(receivers) {
            self.read(self.nodes.value(receiver), value);
        }
    }

    /// Adds the link "if `reader` stays, it uses `value`".
    fn read(&mut self, reader: Node, value: Value) {
        self.links.push((reader, (self.nodes.value(value), Need::Used)));
    }

    /// Adds the link "if `cause` stays, `kept` cannot be removed".
    fn keep(&mut self, cause: Node, kept: Node) {
        self.links.push((cause, (kept, Need::Kept)));
    }

    fn keep_all(&mut self, cause: Node, values: &[Value]) {
        values.iter().for_each(|&value| self.keep(cause, self.nodes.value(value)));
    }

    /// Makes two nodes stay or go together.
    fn tie(&mut self, one: Node, other: Node) {
        self.keep(one, other);
        self.keep(other, one);
    }
}

/// Whether the op itself matters even if its results do not. A division by zero or a load out of bounds
/// is undefined, so no program may count on its trap.
pub(super) fn has_effect(op: OpRef) -> bool {
    match op.effects() {
        Effects::Writes | Effects::Anything => !op.meaning().is_debug_record(),
        _ => matches!(op.meaning(), Meaning::Other(_)) && op.symbol_name().is_some(),
    }
}
