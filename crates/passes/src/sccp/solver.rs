//! Finding the executable blocks and the constant values, with one worklist for each.
//!
//! Structured ops are branches in another form: an `scf.if` picks a region as a branch picks an edge, and a yield
//! passes values as an edge does. The regions of ops that we do not interpret are never entered, and so stay as they are.

use cranelift_entity::{EntitySet, SecondaryMap};
use phiground_ir::analysis::{Destination, Merges, Transfer, Use, Uses, known_transfers};
use phiground_ir::eval::{self, Constant, Folded, Scalar, int};
use phiground_ir::table::{Effects, IntPredicate};
use phiground_ir::{Block, Body, Context, Edge, Meaning, Op, OpRef, Region, Value};
use rustc_hash::FxHashSet;

use super::lattice::State;
use crate::identities::{self, Simplified};

#[derive(Default)]
pub(super) struct Solution {
    pub states: SecondaryMap<Value, State>,
    pub executable: EntitySet<Block>,
    /// The merges that became varying because two different numbers met in them.
    pub clashes: Vec<Clash>,
}

pub(super) struct Clash {
    pub merge: Value,
    pub numbers: [Scalar; 2],
}

pub(super) fn solve(context: &Context, body: &Body, uses: &Uses) -> Solution {
    let mut solver = Solver {
        context,
        body,
        merges: Merges::new(body),
        solution: Solution::default(),
        visited: EntitySet::new(),
        executable_edges: EntitySet::new(),
        executable_transfers: FxHashSet::default(),
        block_worklist: Vec::new(),
        value_worklist: Vec::new(),
    };
    solver.solution.states.resize(body.value_count());
    solver.enter(Body::ROOT);
    loop {
        if let Some(value) = solver.value_worklist.pop() {
            uses[value].iter().for_each(|&used| solver.revisit(used));
        } else if let Some(block) = solver.block_worklist.pop() {
            body.ops(block).for_each(|op| solver.visit(op));
        } else {
            return solver.solution;
        }
    }
}

struct Solver<'a> {
    context: &'a Context,
    body: &'a Body,
    merges: Merges,
    solution: Solution,
    /// The ops that have been evaluated at least once.
    visited: EntitySet<Op>,
    executable_edges: EntitySet<Edge>,
    /// Each transfer that can happen, as its op and its position among that op's transfers.
    executable_transfers: FxHashSet<(Op, usize)>,
    /// The executable blocks whose ops have not been visited yet.
    block_worklist: Vec<Block>,
    /// The values whose users have not seen their latest state.
    value_worklist: Vec<Value>,
}

impl Solver<'_> {
    fn visit(&mut self, op: Op) {
        self.visited.insert(op);
        let body = self.body;
        if body.meaning(op).is_structured() {
            self.vary_unless_merged(body.results(op));
        } else {
            self.evaluate(body.view(self.context, op));
        }
        self.follow_control(body.view(self.context, op));
    }

    /// Tells one user of a change. A value that is only passed on costs one step, however many go with it.
    fn revisit(&mut self, used: Use) {
        let body = self.body;
        let op = used.user;
        let position = used.position as usize;
        if !self.visited.contains(op) {
            return;
        }
        if let Some(edge) = used.edge {
            if self.executable_edges.contains(edge) {
                self.merge(body.arguments(body.target(edge))[position], used.get(body));
            }
            return;
        }
        for (index, Transfer { skipped, to }) in known_transfers(body, op).into_iter().enumerate() {
            if position >= skipped && self.executable_transfers.contains(&(op, index)) {
                self.merge(to.values(body)[position - skipped], used.get(body));
            }
        }
        if !body.meaning(op).is_structured() {
            self.evaluate(body.view(self.context, op));
        }
        // Control depends on a condition or a selector, which is the first operand, or on the two bounds of a loop.
        if position < 2 {
            self.follow_control(body.view(self.context, op));
        }
    }

    /// Lowers the states of an op's results to what the states of its operands allow.
    fn evaluate(&mut self, op: OpRef) {
        let Some(&result) = op.results().first() else { return };
        let states = &self.solution.states;
        if states[result] == State::Varying {
            return;
        }
        let constant_of = |value: Value| states[value].constant();
        let state = match (op.meaning(), op.operands()) {
            (Meaning::Undef, _) => State::Undef,
            (meaning, _) if meaning.is_constant() => {
                Constant::of(op.context, op.body, result).map_or(State::Varying, State::Constant)
            }
            (Meaning::Select, &[condition, if_true, if_false]) => match states[condition].scalar() {
                Some(truth) => states[if truth.bits() != 0 { if_true } else { if_false }],
                None if states[condition] == State::Unreached => return,
                None => states[if_true].meet(states[if_false]),
            },
            // A `freeze` is the identity on a number, but not on poison or undef.
            (Meaning::Identity, &[operand, ..]) if states[operand].scalar().is_some() => states[operand],
            (meaning, _) if !matches!(meaning.effects(), Effects::None | Effects::Traps) => State::Varying,
            (_, operands) if operands.iter().any(|&operand| states[operand] == State::Unreached) => return,
            (_, operands) if operands.iter().all(|&operand| constant_of(operand).is_some()) => {
                if let Some(Folded::Results(constants)) = eval::fold(op, constant_of) {
                    for (&result, constant) in op.results().iter().zip(constants) {
                        self.lower(result, State::Constant(constant));
                    }
                    if op.results().iter().all(|&result| self.solution.states[result] != State::Varying) {
                        return;
                    }
                }
                State::Varying
            }
            _ => match identities::find(op, constant_of).map(|identity| identity.result) {
                Some(Simplified::Constant(constant)) => State::Constant(constant),
                _ => State::Varying,
            },
        };
        op.results().iter().for_each(|&result| self.lower(result, state));
    }

    /// Marks the edges, regions and transfers that the op can take, as far as its operands are known.
    fn follow_control(&mut self, op: OpRef) {
        let body = self.body;
        let state = |position: usize| self.solution.states[op.operands()[position]];
        match op.meaning() {
            Meaning::CondBranch | Meaning::Switch | Meaning::If | Meaning::IndexSwitch => {
                let count = body.edges(op.op).len().max(body.regions(op.op).len());
                let choices = match state(0) {
                    State::Unreached => 0..0,
                    State::Constant(Constant::Scalar(selector)) => {
                        let choice = op.choice_for(selector);
                        choice..choice + 1
                    }
                    _ => 0..count,
                };
                for choice in choices {
                    body.edges(op.op).get(choice).into_iter().for_each(|&edge| self.take_edge(op, edge));
                    body.regions(op.op).get(choice).into_iter().for_each(|&region| self.enter(region));
                }
            }
            Meaning::For if state(0) != State::Unreached && state(1) != State::Unreached => {
                let below = if op.flag("unsignedCmp") { IntPredicate::Ult } else { IntPredicate::Slt };
                let bounds = state(0).scalar().zip(state(1).scalar());
                self.take_transfers(op.op, bounds.map(|(lower, upper)| int::compare(below, lower, upper)));
            }
            Meaning::Condition if state(0) != State::Unreached => {
                self.take_transfers(op.op, state(0).scalar().map(|truth| truth.bits() != 0));
            }
            Meaning::For | Meaning::Condition => {}
            Meaning::While | Meaning::Yield => self.take_transfers(op.op, None),
            meaning if meaning.is_structured() => {
                body.regions(op.op).iter().for_each(|&region| self.enter(region))
            }
            _ => body.edges(op.op).iter().for_each(|&edge| self.take_edge(op, edge)),
        }
    }

    fn take_edge(&mut self, branch: OpRef, edge: Edge) {
        let body = self.body;
        let target = body.target(edge);
        self.reach(target);
        // The edge of an unknown op does not say what it passes, and `reach` has made its merges vary.
        if branch.meaning() != Meaning::Unknown && self.executable_edges.insert(edge) {
            self.merge_all(body.arguments(target), body.edge_arguments(edge));
        }
    }

    /// Takes an op's transfers. If it is known whether the op `enters` a region, only that one way is taken.
    fn take_transfers(&mut self, op: Op, enters: Option<bool>) {
        let body = self.body;
        for (index, Transfer { skipped, to }) in known_transfers(body, op).into_iter().enumerate() {
            let is_entering = matches!(to, Destination::Arguments { .. });
            if enters.is_none_or(|enters| enters == is_entering)
                && self.executable_transfers.insert((op, index))
            {
                if let Destination::Arguments { region, .. } = to {
                    self.enter(region);
                }
                self.merge_all(to.values(body), &body.operands(op)[skipped..]);
            }
        }
    }

    fn enter(&mut self, region: Region) {
        self.body.entry(region).into_iter().for_each(|entry| self.reach(entry));
    }

    fn reach(&mut self, block: Block) {
        if self.solution.executable.insert(block) {
            self.block_worklist.push(block);
            let (counter, others) = self.body.split_counter(block);
            counter.iter().for_each(|&counter| self.lower(counter, State::Varying));
            self.vary_unless_merged(others);
        }
    }

    /// Gives up on values, such as parameters, that do not come from sources that we know.
    fn vary_unless_merged(&mut self, values: &[Value]) {
        if self.merges.sources(values).is_empty() {
            values.iter().for_each(|&value| self.lower(value, State::Varying));
        }
    }

    fn merge_all(&mut self, merges: &[Value], passed: &[Value]) {
        merges.iter().zip(passed).for_each(|(&merge, &passed)| self.merge(merge, passed));
    }

    fn merge(&mut self, merge: Value, passed: Value) {
        let states = &self.solution.states;
        let incoming = states[passed];
        if let (Some(old), Some(new)) = (states[merge].scalar(), incoming.scalar())
            && old != new
        {
            self.solution.clashes.push(Clash { merge, numbers: [old, new] });
        }
        self.lower(merge, incoming);
    }

    fn lower(&mut self, value: Value, state: State) {
        let old = self.solution.states[value];
        let new = old.meet(state);
        if new != old {
            self.solution.states[value] = new;
            self.value_worklist.push(value);
        }
    }
}
