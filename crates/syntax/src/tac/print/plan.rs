//! The plan for printing one function: which ops are written inside others, and what the other values are called.
//!
//! The IR has an op for each operation, where a textbook writes `x ← a + b * c`. An op is *folded* if it is printed
//! inside the expression of its user, and is a *statement* if it has a line of its own.

use cranelift_entity::SecondaryMap;
use phiground_ir::{Block, Body, Context, Def, Label, Meaning, Op, Step, Value, subscripted};
use rustc_hash::FxHashSet;

use crate::output::Output;
use crate::tac::names::variable_of;
use crate::unique::UniqueNames;

/// Deeper expressions are broken up with temporaries.
const MAX_DEPTH: u32 = 64;

pub struct Plan {
    /// The number of uses of each value.
    uses: SecondaryMap<Value, u32>,
    /// Whether each op gets no line, because it is folded or is implicit.
    hidden: SecondaryMap<Op, bool>,
    values: SecondaryMap<Value, String>,
    blocks: SecondaryMap<Block, String>,
}

impl Plan {
    pub fn new(context: &Context, body: &Body) -> Self {
        let uses = SecondaryMap::new();
        let hidden = SecondaryMap::new();
        let mut plan = Self { uses, hidden, values: SecondaryMap::new(), blocks: SecondaryMap::new() };
        let ops = || body.nested_ops(Body::ROOT).filter(|&op| !body.meaning(op).is_debug_record());
        ops().flat_map(|op| body.uses(op)).for_each(|value| plan.uses[value] += 1);
        body.nested_ops(Body::ROOT).for_each(|op| plan.hidden[op] = plan.is_implicit(context, body, op));
        body.blocks(Body::ROOT).iter().for_each(|&block| plan.fold_expressions(body, block));
        plan.choose_names(context, body);
        plan
    }

    pub fn is_statement(&self, op: Op) -> bool {
        !self.hidden[op]
    }

    pub fn is_used(&self, value: Value) -> bool {
        self.uses[value] > 0
    }

    pub fn value_name(&self, value: Value) -> &str {
        &self.values[value]
    }

    pub fn block_name(&self, block: Block) -> &str {
        &self.blocks[block]
    }

    /// Whether the notation leaves the op out, as it does a variable's slot, or writes it at each use, as it does a
    /// constant.
    fn is_implicit(&self, context: &Context, body: &Body, op: Op) -> bool {
        match body.meaning(op) {
            Meaning::Alloca => {
                body.operands(op).iter().all(|&size| body.constant_int(context, size).is_some())
            }
            Meaning::Store => self.slot_of_parameter(context, body, op).is_some(),
            Meaning::Marker(_) | Meaning::Debug(_) => true,
            meaning if meaning.is_constant() => {
                body.is_inline(op) || !matches!(body.label(body.result(op)), Label::Text(_))
            }
            _ => false,
        }
    }

    /// The slot that a store fills with the parameter of the same name, which nothing else uses.
    fn slot_of_parameter(&self, context: &Context, body: &Body, store: Op) -> Option<Value> {
        let &[value, slot] = body.operands(store) else { return None };
        let is_parameter =
            matches!(body.definition(value), Def::Argument { block, .. } if body.block_index(block) == 0);
        let is_namesake = variable_of(context, body.label(value)).is_some_and(|name| {
            context.find_name(name).is_some_and(|name| body.label(slot) == Label::Text(name))
        });
        let in_entry = body.block_of(store) == body.entry(Body::ROOT);
        (is_parameter && is_namesake && in_entry && self.uses[value] == 1).then_some(slot)
    }

    /// Folds each op that has one user and comes right before that user's other parts, so that the text still shows
    /// the order of effects. A named value keeps its line, unless it is only on its way into a slot.
    fn fold_expressions(&mut self, body: &Body, block: Block) {
        // The block is walked backwards. The stack has the operands whose ops could be folded next, with their
        // depths.
        let mut wanted: Vec<(Value, u32)> = Vec::new();
        // If the current statement is a store, `stored` is the value that it stores.
        let mut stored = None;
        for op in std::iter::successors(body.last_op(block), |&op| body.previous(op)) {
            if self.hidden[op] {
                continue;
            }
            let foldable = match *body.results(op) {
                [result] if self.uses[result] == 1 && body.meaning(op) != Meaning::Alloca => {
                    let is_named =
                        matches!(body.label(result), Label::Text(_)) && body.meaning(op) != Meaning::Load;
                    (stored == Some(result) || !is_named).then_some(result)
                }
                _ => None,
            };
            let found = std::iter::from_fn(|| wanted.pop()).find(|operand| Some(operand.0) == foldable);
            // A temporary reads back as a store and a load, so neither counts toward the depth. The output then
            // prints the same again.
            let limit = MAX_DEPTH + u32::from(body.meaning(op) == Meaning::Load);
            let depth = found.map(|(_, depth)| depth).filter(|&depth| depth < limit);
            self.hidden[op] = depth.is_some();
            if depth.is_none() {
                wanted.clear();
                stored = (body.meaning(op) == Meaning::Store).then(|| body.operands(op)[0]);
            }
            let below = depth.unwrap_or(0) + u32::from(body.meaning(op) != Meaning::Store);
            wanted.extend(body.operands(op).iter().map(|&operand| (operand, below)));
        }
    }

    fn choose_names(&mut self, context: &Context, body: &Body) {
        let mut values = UniqueNames::new(context);
        let mut blocks = UniqueNames::new(context);
        values.start_round();
        blocks.start_round();
        let mut named: Vec<Value> = Vec::new();
        for step in body.walk(Body::ROOT) {
            match step {
                Step::Block(block) => named.extend(body.arguments(block)),
                Step::Op(op) if self.is_statement(op) || body.meaning(op) == Meaning::Alloca => {
                    named.extend(body.results(op))
                }
                _ => {}
            }
        }
        let allocas = body.nested_ops(Body::ROOT).filter(|&op| body.meaning(op) == Meaning::Alloca);
        let slots: FxHashSet<_> = allocas.map(|op| body.label(body.result(op))).collect();
        named.iter().for_each(|&value| values.reserve(body.label(value)));
        for value in named {
            self.values[value] = match body.label(value) {
                // In a lesson, a merge goes by the name of its slot until renaming comes to it.
                label @ Label::Text(name) if body.is_new_value(value) && slots.contains(&label) => {
                    subscripted(&context[name])
                }
                label => subscripted(&claim(&mut values, context, label, "t")),
            };
        }
        body.blocks(Body::ROOT).iter().for_each(|&block| blocks.reserve(body.block_label(block)));
        for &block in body.blocks(Body::ROOT) {
            let fallback = if body.block_index(block) == 0 { "entry" } else { "B" };
            self.blocks[block] = claim(&mut blocks, context, body.block_label(block), fallback);
        }
        for store in body.entry(Body::ROOT).into_iter().flat_map(|entry| body.ops(entry)) {
            if body.meaning(store) == Meaning::Store
                && let Some(slot) = self.slot_of_parameter(context, body, store)
            {
                self.values[body.operands(store)[0]] = self.values[slot].clone();
            }
        }
    }
}

/// A free name for a label. A label without a text gets a name that starts with `fallback`.
fn claim(names: &mut UniqueNames, context: &Context, label: Label, fallback: &str) -> String {
    let name = match label {
        Label::Text(text) => names.try_claim(label, true).unwrap_or_else(|| names.claim_like(&context[text])),
        Label::Number(number) => names.claim_like(&format!("{fallback}{number}")),
        Label::None => names.claim_like(fallback),
    };
    let mut out = Output::new(false);
    names.write(name, &mut out);
    out.text
}
