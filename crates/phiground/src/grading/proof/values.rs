//! The proof that matched events get equal operands.
//!
//! A *claim* says that, whenever two runs stand at some node of the product, a value of the submission equals
//! one of the original. Each claim holds, fails, or rests on other claims: on those about the operands of two
//! like pure ops, or else on those that hold one step earlier, where a φ gives way to its operand. Claims may
//! rest on each other in a circle. That is sound by induction on the length of the runs, since each circle
//! takes a step.
//!
//! An *event* is an op whose place in the order matters, and any other op is *pure*. A node of the
//! [`Product`] is a pair of events, one from each function. A failed claim leaves a *gap*, which trial runs
//! must cover, and a *suspect*, where the student is told to look. Arrays of two are indexed by [`ORIGINAL`]
//! and [`CANDIDATE`].

use indexmap::IndexMap;
use phiground_ir::table::{IntOp, IntPredicate};
use phiground_ir::{Body, Def, Meaning, Op, OpRef, Value};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::function::{ProofFunction, variable_operands};
use super::product::{Move, NodeId, Product, Step};
use super::{Gaps, Suspect};
use crate::running::pairing::{CANDIDATE, ORIGINAL, Pair};

/// The proof gives up at this number of claims, which bounds its time and memory.
const MAX_CLAIMS: usize = 1 << 20;

/// Adds a gap for each place whose claims fail. Gives up if there are too many claims.
pub fn check(functions: &[ProofFunction; 2], product: &Product, pair: &Pair, gaps: &mut Gaps) -> Option<()> {
    let mut prover = Prover {
        functions,
        product,
        pair,
        occurrences: Default::default(),
        claims: IndexMap::default(),
        failures: Vec::new(),
    };
    for step in product.nodes.values().flat_map(|node| &node.arrivals) {
        for side in [ORIGINAL, CANDIDATE].into_iter().filter(|&side| step.moves[side] != Move::Waits) {
            *prover.occurrences[side].entry(prover.events(step.from)[side]).or_default() += 1;
        }
    }
    for node in (0..product.nodes.len()).filter(|&node| product.nodes[node].is_matched) {
        prover.claim_operands_of_events(node);
    }
    let mut position = 0;
    while position < prover.claims.len() {
        prover.examine(position);
        position += 1;
        if prover.claims.len() > MAX_CLAIMS {
            return None;
        }
    }
    prover.report(gaps);
    Some(())
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Claim {
    node: NodeId,
    values: [Value; 2],
}

/// Why a claim was made.
#[derive(Clone, Copy)]
struct Reason {
    /// The position of the claim that rests on this one. A claim about the operands of events has no parent.
    parent: Option<usize>,
    /// The node of the parent, or of those events.
    node: NodeId,
    /// The step between the two claims, if a φ gave way to its operand there.
    phi_step: Option<Step>,
    /// The statement of the submission to blame if the claim fails.
    suspect: Option<Suspect>,
}

/// How the results of two ops must relate. Only comparisons can be opposite.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    Same,
    Opposite,
}

struct Prover<'a> {
    functions: &'a [ProofFunction<'a>; 2],
    product: &'a Product,
    pair: &'a Pair,
    /// For each side, the number of nodes at which each event runs.
    occurrences: [FxHashMap<Op, usize>; 2],
    /// Every claim so far, with all the reasons for making it. The map is also the work list.
    claims: IndexMap<Claim, Vec<Reason>, FxBuildHasher>,
    failures: Vec<Reason>,
}

impl Prover<'_> {
    fn events(&self, node: NodeId) -> [Op; 2] {
        *self.product.nodes.get_index(node).expect("a node id is a position in the product").0
    }

    fn claim_operands_of_events(&mut self, node: NodeId) {
        let events = self.events(node);
        let [original, candidate] = [ORIGINAL, CANDIDATE].map(|side| self.functions[side].view(events[side]));
        let reason = Reason {
            parent: None,
            node,
            phi_step: None,
            suspect: self.functions[CANDIDATE].suspect(candidate.op),
        };
        if self.product.nodes[node].is_negated {
            let tests = self.pure_ops([original.operands()[0], candidate.operands()[0]]);
            return self.claim_operands(node, tests, Relation::Opposite, reason);
        }
        if is_commutative(original) {
            return self.claim_operands(node, [Some(original), Some(candidate)], Relation::Same, reason);
        }
        for (&one, &other) in original.operands().iter().zip(candidate.operands()) {
            self.claim(node, [one, other], reason);
        }
    }

    fn claim(&mut self, node: NodeId, values: [Value; 2], reason: Reason) {
        let values = [ORIGINAL, CANDIDATE].map(|side| self.functions[side].without_copies(values[side]));
        self.claims.entry(Claim { node, values }).or_default().push(reason);
    }

    /// Decides the claim at this position, or makes the claims on which it rests.
    fn examine(&mut self, position: usize) {
        let Some((&Claim { node, values }, reasons)) = self.claims.get_index(position) else { return };
        let reason = Reason { parent: Some(position), node, phi_step: None, suspect: reasons[0].suspect };
        match self.pure_ops(values) {
            // Any value may stand in for one that the original leaves undefined.
            [Some(original), _] if matches!(original.meaning(), Meaning::Undef | Meaning::Poison) => {}
            ops @ [Some(_), Some(_)] if self.are_same_results(values) => {
                self.claim_operands(node, ops, Relation::Same, reason)
            }
            [Some(_), Some(_)] => self.failures.push(reason),
            _ if self.are_paired_parameters(values) || self.are_results_of_partners(values) => {}
            // Node 0 is the start of both functions, so there is no earlier step to appeal to.
            _ if node == 0 => self.failures.push(reason),
            _ => {
                let product = self.product;
                product.nodes[node]
                    .arrivals
                    .iter()
                    .for_each(|&step| self.step_back(node, values, step, reason));
            }
        }
    }

    /// Claims that two ops get equal operands, or records a failure if the ops do not have this `relation`.
    fn claim_operands(&mut self, node: NodeId, ops: [Option<OpRef>; 2], relation: Relation, reason: Reason) {
        let [Some(original), Some(candidate)] = ops else { return self.failures.push(reason) };
        let mut may_keep = true;
        let mut may_swap = is_commutative(original);
        if let [Meaning::CompareInts, Meaning::CompareInts] = [original.meaning(), candidate.meaning()] {
            let wanted = original
                .int_predicate()
                .map(|test| if relation == Relation::Opposite { test.inverse() } else { test });
            let given: Option<IntPredicate> = candidate.int_predicate();
            may_keep = wanted == given;
            may_swap = wanted == given.map(IntPredicate::swapped);
        }
        if self.functions[ORIGINAL].key(original.op) != self.functions[CANDIDATE].key(candidate.op)
            || !(may_keep || may_swap)
        {
            return self.failures.push(reason);
        }
        let mut candidate_operands = variable_operands(candidate);
        if let (true, &[a, b], &[c, d]) = (may_swap, original.operands(), candidate.operands())
            && (!may_keep
                || self.similarity([a, d]) + self.similarity([b, c])
                    > self.similarity([a, c]) + self.similarity([b, d]))
        {
            candidate_operands.reverse();
        }
        let reason =
            Reason { suspect: self.functions[CANDIDATE].suspect(candidate.op).or(reason.suspect), ..reason };
        for (one, other) in variable_operands(original).into_iter().zip(candidate_operands) {
            self.claim(node, [one, other], reason);
        }
    }

    /// Restates a claim at `node` as one at the start of a step that arrives there.
    fn step_back(&mut self, node: NodeId, mut values: [Value; 2], step: Step, mut reason: Reason) {
        let mut has_phi = [false; 2];
        let mut is_result = [false; 2];
        for side in [ORIGINAL, CANDIDATE].into_iter().filter(|&side| step.moves[side] != Move::Waits) {
            let function = &self.functions[side];
            let body = self.functions[side].body;
            // A value that the step computes has no earlier counterpart.
            let is_computed = |op: OpRef| {
                !op.operands().is_empty() && function.event_after(op.op) == Some(self.events(node)[side])
            };
            if function.pure_op(values[side]).is_some_and(is_computed) {
                return self.failures.push(reason);
            }
            if let (Move::Takes(edge), Def::Argument { block, index }) =
                (step.moves[side], body.definition(values[side]))
                && block == body.target(edge)
            {
                has_phi[side] = true;
                reason.phi_step = Some(step);
                // Where only the submission has a φ, the statement that uses that φ is the likelier mistake.
                if has_phi == [true; 2] {
                    let from = body.block_of(self.events(step.from)[side]);
                    reason.suspect = Some(Suspect {
                        span: body.value_span(values[side]),
                        value: Some(values[side]),
                        block,
                        edge: Some(edge),
                        from,
                    });
                }
                values[side] = body.edge_arguments(edge)[index as usize];
            }
            is_result[side] = body.defining_op(values[side]) == Some(self.events(step.from)[side]);
        }
        match is_result {
            [false, false] => self.claim(step.from, values, reason),
            [true, true] if self.product.nodes[step.from].is_matched && self.are_same_results(values) => {}
            _ => self.failures.push(reason),
        }
    }

    fn pure_ops<'f>(&self, values: [Value; 2]) -> [Option<OpRef<'f>>; 2]
    where
        Self: 'f,
    {
        [ORIGINAL, CANDIDATE].map(|side| self.functions[side].pure_op(values[side]))
    }

    fn definitions(&self, values: [Value; 2]) -> [Def; 2] {
        [ORIGINAL, CANDIDATE].map(|side| self.functions[side].body.definition(values[side]))
    }

    /// Whether both values are results of ops, and have the same position among the results.
    fn are_same_results(&self, values: [Value; 2]) -> bool {
        matches!(self.definitions(values), [Def::Result { index, .. }, Def::Result { index: other, .. }] if index == other)
    }

    fn are_paired_parameters(&self, values: [Value; 2]) -> bool {
        let positions = [ORIGINAL, CANDIDATE].map(|side| {
            let body = self.functions[side].body;
            body.arguments(body.entry(Body::ROOT)?).iter().position(|&parameter| parameter == values[side])
        });
        // The inputs leave out the parameters of `main`, which a loader passes.
        let is_paired = if self.pair.inputs.is_empty() {
            positions[ORIGINAL] == positions[CANDIDATE]
        } else {
            self.pair.inputs.iter().any(|input| input.positions == positions)
        };
        is_paired && positions.iter().all(Option::is_some)
    }

    /// Whether the values come from two events that only ever run together. This spares a long walk back to
    /// them.
    fn are_results_of_partners(&self, values: [Value; 2]) -> bool {
        let [Def::Result { op: original, .. }, Def::Result { op: candidate, .. }] = self.definitions(values)
        else {
            return false;
        };
        self.are_same_results(values)
            && self.product.nodes.get(&[original, candidate]).is_some_and(|node| node.is_matched)
            && [self.occurrences[ORIGINAL].get(&original), self.occurrences[CANDIDATE].get(&candidate)]
                == [Some(&1); 2]
    }

    /// A guess at whether two values are equal, by which the operands of a commutative op are put in order.
    fn similarity(&self, values: [Value; 2]) -> u8 {
        let values = [ORIGINAL, CANDIDATE].map(|side| self.functions[side].without_copies(values[side]));
        match self.pure_ops(values) {
            [Some(original), Some(candidate)] => u8::from(
                self.functions[ORIGINAL].key(original.op) == self.functions[CANDIDATE].key(candidate.op),
            ),
            _ => u8::from(self.are_paired_parameters(values) || self.are_results_of_partners(values)),
        }
    }

    /// Follows each failure up to the events that rest on it, and makes gaps of those and of the φs on the
    /// way.
    fn report(self, gaps: &mut Gaps) {
        let mut has_failed = vec![false; self.claims.len()];
        let mut pending = self.failures.clone();
        while let Some(reason) = pending.pop() {
            for (side, step) in reason.phi_step.iter().flat_map(|step| step.moves).enumerate() {
                if let Move::Takes(edge) = step {
                    gaps.edges[side].insert(edge);
                }
            }
            match reason.parent {
                Some(parent) if has_failed[parent] => {}
                Some(parent) => {
                    has_failed[parent] = true;
                    pending.extend(&self.claims[parent]);
                }
                None => {
                    for (side, event) in self.events(reason.node).into_iter().enumerate() {
                        gaps.blocks[side].extend(self.functions[side].body.block_of(event));
                    }
                }
            }
        }
        self.blame(&has_failed, gaps);
    }

    /// Names a suspect for each failure: the nearest statement above it whose value no claim has shown to be
    /// right. A wrong operand is often a value that is itself right, and the failure then lies inside that
    /// value.
    fn blame(&self, has_failed: &[bool], gaps: &mut Gaps) {
        const MAX_CLIMB: usize = 1000;
        const MAX_FAILURES: usize = 1000;
        let is_undefined = |value: Value| {
            self.functions[ORIGINAL]
                .pure_op(value)
                .is_some_and(|op| matches!(op.meaning(), Meaning::Undef | Meaning::Poison))
        };
        let held = self
            .claims
            .keys()
            .zip(has_failed)
            .filter(|(claim, failed)| !**failed && !is_undefined(claim.values[ORIGINAL]));
        let right_values: FxHashSet<Value> = held.map(|(claim, _)| claim.values[CANDIDATE]).collect();
        for &failure in self.failures.iter().take(MAX_FAILURES) {
            let reasons = std::iter::successors(Some(failure), |reason| Some(self.claims[reason.parent?][0]));
            let mut suspects = reasons.take(MAX_CLIMB).filter_map(|reason| reason.suspect);
            gaps.suspects.extend(
                suspects.find(|suspect| suspect.value.is_none_or(|value| !right_values.contains(&value))),
            );
        }
    }
}

fn is_commutative(op: OpRef) -> bool {
    matches!(op.meaning(), Meaning::Int(IntOp::Add | IntOp::Mul | IntOp::And | IntOp::Or | IntOp::Xor))
}
