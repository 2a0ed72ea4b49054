//! One side of a proof: which ops are events, and when ops of two programs are the same.
//!
//! An *event* is an op whose place in the order matters: a terminator, or an op that has an effect or can
//! trap. Any other op is *pure*, and stands for an expression over its operands.

use cranelift_entity::SecondaryMap;
use phiground_ir::table::{Cast, Effects, IntPredicate};
use phiground_ir::{AddressOffset, Block, Body, Context, Meaning, Op, OpRef, Value};

use super::Suspect;

/// The attributes that the proof passes over, since they change nothing that a run shows.
const IGNORED: [&str; 5] = ["ll.metadata", "ll.location", "ll.attributes", "alignment", "branch_weights"];

pub struct ProofFunction<'a> {
    pub context: &'a Context,
    pub body: &'a Body,
    /// For each op, the first event of its block from that op on.
    next_events: SecondaryMap<Op, Option<Op>>,
    /// For each op, a text that is equal for ops that do the same with equal operands.
    keys: SecondaryMap<Op, String>,
}

impl<'a> ProofFunction<'a> {
    /// With `counts_arithmetic`, each op on integers is an event, so it needs a partner even if nothing reads
    /// it.
    pub fn new(context: &'a Context, body: &'a Body, counts_arithmetic: bool) -> Self {
        let mut function =
            Self { context, body, next_events: SecondaryMap::new(), keys: SecondaryMap::new() };
        for &block in body.blocks(Body::ROOT) {
            let mut next_event = None;
            for op in std::iter::successors(body.last_op(block), |&op| body.previous(op)) {
                let is_counted = counts_arithmetic && matches!(body.meaning(op), Meaning::Int(_));
                next_event = if is_counted || is_event(function.view(op)) { Some(op) } else { next_event };
                function.next_events[op] = next_event;
                function.keys[op] = key(function.view(op));
            }
        }
        function
    }

    pub fn view(&self, op: Op) -> OpRef<'a> {
        self.body.view(self.context, op)
    }

    pub fn first_event(&self, block: Block) -> Option<Op> {
        self.next_events[self.body.first_op(block)?]
    }

    /// The first event after `op` in its block.
    pub fn event_after(&self, op: Op) -> Option<Op> {
        self.next_events[self.body.next(op)?]
    }

    /// Whether a pure op with operands stands between an event and the one before it.
    pub fn computes_before(&self, event: Op) -> bool {
        let earlier = std::iter::successors(self.body.previous(event), |&op| self.body.previous(op));
        earlier
            .take_while(|&op| self.next_events[op] == Some(event))
            .any(|op| !self.body.operands(op).is_empty())
    }

    pub fn key(&self, op: Op) -> &str {
        &self.keys[op]
    }

    /// The op that gives a value, if that op is pure.
    pub fn pure_op(&self, value: Value) -> Option<OpRef<'a>> {
        self.body.defining_op(value).filter(|&op| self.next_events[op] != Some(op)).map(|op| self.view(op))
    }

    /// The value that `value` is a copy of, as TAC's `x = y` is. Only unreachable code has a circle of
    /// copies.
    pub fn without_copies(&self, mut value: Value) -> Value {
        for _ in 0..self.body.op_count() {
            match self.pure_op(value) {
                Some(op)
                    if op.meaning() == Meaning::Cast(Cast::Bits)
                        && op.operand_type(0) == op.result_type(0) =>
                {
                    value = op.operands()[0];
                }
                _ => break,
            }
        }
        value
    }

    /// The predicate of the comparison of integers that gives a value.
    pub fn predicate(&self, value: Value) -> Option<IntPredicate> {
        self.pure_op(value).filter(|op| op.meaning() == Meaning::CompareInts)?.int_predicate()
    }

    /// The op as a place to point the student to, if the proof fails there.
    pub fn suspect(&self, op: Op) -> Option<Suspect> {
        let is_pure = self.next_events[op] != Some(op);
        let value = if is_pure { self.body.results(op).first().copied() } else { None };
        Some(Suspect {
            value,
            span: self.body.span(op),
            block: self.body.block_of(op)?,
            edge: None,
            from: None,
        })
    }
}

fn is_event(op: OpRef) -> bool {
    let is_idle = op.meaning().is_debug_record() || op.meaning() == Meaning::Hint;
    op.meaning().is_terminator()
        || !op.body.regions(op.op).is_empty()
        || (op.effects() != Effects::None && !is_idle)
}

/// The operands on which a pure op's result depends. The constant indices of an address are part of its key.
pub fn variable_operands(op: OpRef) -> Vec<Value> {
    match offset_of(op) {
        Some(offset) => {
            op.operands()[..1].iter().copied().chain(offset.scaled.iter().map(|&(index, _)| index)).collect()
        }
        None => op.operands().to_vec(),
    }
}

fn offset_of(op: OpRef) -> Option<AddressOffset> {
    if op.meaning() == Meaning::ElementAddress { op.address_offset() } else { None }
}

/// A text that is equal for two ops that do the same with equal operands, even in different modules. The
/// predicate of an integer comparison is left out, since the proof allows for swapped and negated
/// comparisons.
fn key(op: OpRef) -> String {
    let context = op.context;
    // An address is compared by its offset, since there are many ways to spell the indices and their type.
    let offset = offset_of(op);
    let is_relevant = |name: &str| match name {
        "predicate" => op.meaning() != Meaning::CompareInts,
        // In a terminator, these count the operands of the φs that it feeds.
        "operandSegmentSizes" | "case_operand_segments" => !op.meaning().is_terminator(),
        "rawConstantIndices" | "elem_type" => offset.is_none(),
        _ => !IGNORED.contains(&name),
    };
    let attributes =
        op.body.attributes(op.op).iter().filter(|attribute| is_relevant(&context[attribute.name]));
    let mut attributes: Vec<_> =
        attributes.map(|attribute| (&context[attribute.name], context.show_attr(attribute.value))).collect();
    attributes.sort();
    let types =
        [&variable_operands(op), op.results()].map(|values| context.show_types(op.body.types_of(values)));
    // The name of a struct does not say how large the struct is.
    let element = if offset.is_none() { op.type_attr("elem_type") } else { None };
    let size = element.and_then(|ty| context.layout(ty)).map(|layout| layout.size);
    let offset = offset
        .map(|offset| (offset.constant, offset.scaled.iter().map(|&(_, scale)| scale).collect::<Vec<_>>()));
    format!("{:?}", (op.name(), attributes, types, offset, size, op.body.edges(op.op).len()))
}
