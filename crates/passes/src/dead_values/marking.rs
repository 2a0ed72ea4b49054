//! The mark phase: finding the ops, values and function results that must stay.
//!
//! Each of those is a node of one graph for the whole module. A *link* from one node to another says "if this
//! stays, so does that". The root, [`ALWAYS`], links to every op with an effect, and whatever the root
//! reaches stays.
//!
//! An operand that is only passed on, such as the argument of a branch, a yield or a call, is needed by the
//! value that *receives* it, and not by the op that passes it. The operand can therefore go while the op
//! stays.

use cranelift_entity::PrimaryMap;
use phiground_ir::analysis::{Lists, transfers};
use phiground_ir::table::Effects;
use phiground_ir::{Body, BodyId, Meaning, Module, Op, OpRef, Region, Step, Value};

use super::signatures::Signatures;
use crate::debug;

/// The verdict on each node.
pub(super) struct Marking {
    bodies: PrimaryMap<BodyId, Nodes>,
    needs: Vec<Need>,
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

/// The first node of one body's ops, of its values, and of its function's results.
#[derive(Clone, Copy)]
struct Nodes {
    ops: Node,
    values: Node,
    results: Node,
}

impl Nodes {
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
    pub fn new(module: &Module, signatures: &Signatures) -> Self {
        let (bodies, count) = number(module);
        let mut links = Vec::new();
        for (id, body) in &module.bodies {
            GraphBuilder {
                module,
                signatures,
                bodies: &bodies,
                id,
                body,
                nodes: bodies[id],
                links: &mut links,
            }
            .build();
        }
        let links = Lists::group(count, &links);
        let mut needs = vec![Need::Dead; count];
        let mut reached = vec![ALWAYS];
        while let Some(node) = reached.pop() {
            for &(next, need) in &links[node] {
                let known = &mut needs[next as usize];
                reached.extend((*known == Need::Dead).then_some(next));
                *known = need.max(*known);
            }
        }
        Self { bodies, needs }
    }

    pub fn keeps_op(&self, id: BodyId, op: Op) -> bool {
        self.need(self.bodies[id].op(op)) != Need::Dead
    }

    pub fn keeps_value(&self, id: BodyId, value: Value) -> bool {
        self.need(self.bodies[id].value(value)) != Need::Dead
    }

    /// Whether a result stays, of a function whose signature may change.
    pub fn keeps_result(&self, function: BodyId, position: usize) -> bool {
        self.need(self.bodies[function].result(position)) != Need::Dead
    }

    /// Whether the value stays although nothing that stays reads it.
    pub fn is_kept_unused(&self, id: BodyId, value: Value) -> bool {
        self.need(self.bodies[id].value(value)) == Need::Kept
    }

    fn need(&self, node: Node) -> Need {
        self.needs[node as usize]
    }
}

/// Numbers the nodes of each body, and counts all nodes.
fn number(module: &Module) -> (PrimaryMap<BodyId, Nodes>, usize) {
    let mut count = ALWAYS as usize + 1;
    let mut take = |more: usize| {
        count += more;
        (count - more) as Node
    };
    let bodies = module.bodies.iter().map(|(id, body)| {
        let results = module.owner(id).and_then(OpRef::signature).unwrap_or_default().1;
        Nodes { ops: take(body.op_count()), values: take(body.value_count()), results: take(results.len()) }
    });
    (bodies.collect(), count)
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

/// Adds the links that one body gives rise to.
struct GraphBuilder<'a> {
    module: &'a Module,
    signatures: &'a Signatures,
    bodies: &'a PrimaryMap<BodyId, Nodes>,
    id: BodyId,
    body: &'a Body,
    nodes: Nodes,
    links: &'a mut Vec<(Node, (Node, Need))>,
}

impl GraphBuilder<'_> {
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
                    self.add_op(self.module.view(self.id, op), holders.last().copied().unwrap_or(ALWAYS));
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
            None if self.signatures.may_change(self.module, self.id) => 0,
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
        } else if meaning.is_terminator() {
            self.keep(holder, node);
        }
        for &result in op.results() {
            self.keep(self.nodes.value(result), node);
        }
        let callee = self.signatures.changeable_callee(self.module, self.id, op);
        // An ordinary op cannot lose some of its results and keep the others.
        if callee.is_none() && !has_separate_results(meaning) {
            self.keep_all(node, op.results());
        }
        let read = match callee {
            Some(callee) => self.add_call(op, callee),
            None if meaning == Meaning::Return => self.add_return(op),
            None => self.add_transfers(op),
        };
        read.iter().for_each(|&value| self.read(node, value));
        self.add_exits(op);
    }

    /// Links a call to its callee's parameters and results. Returns the operands that the call reads itself.
    fn add_call<'a>(&mut self, call: OpRef<'a>, callee: BodyId) -> &'a [Value] {
        let function = &self.module.bodies[callee];
        let nodes = self.bodies[callee];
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
        if !self.signatures.may_change(self.module, self.id) {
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
