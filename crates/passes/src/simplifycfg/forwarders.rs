//! Forwarders: blocks that do nothing but branch, so that an edge into one may lead straight to where it would go.

use cranelift_entity::EntitySet;
use phiground_ir::{Block, Body, Context, Def, Edge, Label, Meaning, Op, Value};

use super::known_number;

pub(super) struct Forwarders {
    blocks: EntitySet<Block>,
    /// The blocks with an argument that another block uses. No edge may avoid such a block.
    needed: EntitySet<Block>,
}

impl Forwarders {
    pub fn new(body: &Body) -> Self {
        let mut needed = EntitySet::new();
        for op in body.nested_ops(Body::ROOT) {
            for value in body.uses(op) {
                if let Def::Argument { block, .. } = body.definition(value)
                    && body.block_of(op) != Some(block)
                {
                    needed.insert(block);
                }
            }
        }
        Self { blocks: EntitySet::new(), needed }
    }

    /// Decides whether a block is a forwarder. Call this again after changing the block.
    pub fn examine(&mut self, context: &Context, body: &Body, block: Block) {
        // In a language with variables, a constant that has a name is an assignment.
        let is_idle = |op: Op| {
            let is_assignment =
                || context.language.has_variables && body.label(body.result(op)) != Label::None;
            body.meaning(op).is_debug_record() || body.meaning(op).is_constant() && !is_assignment()
        };
        let is_forwarder = !self.needed.contains(block)
            && body.ops(block).find(|&op| !is_idle(op)).is_some_and(|op| {
                matches!(body.meaning(op), Meaning::Branch | Meaning::CondBranch)
                    && !body.view(context, op).has_loop_annotation()
            })
            && !body.is_address_taken(block);
        if is_forwarder {
            self.blocks.insert(block);
        } else {
            self.blocks.remove(block);
        }
    }

    /// The edge by which control leaves a forwarder after entering it by `edge`, if that is known.
    pub fn onward_edge(&self, context: &Context, body: &Body, edge: Edge) -> Option<Edge> {
        let block = body.target(edge);
        if !self.blocks.contains(block) {
            return None;
        }
        let branch = body.view(context, body.last_op(block)?);
        let choice = match branch.operands().first() {
            Some(&condition) => {
                branch.choice_for(known_number(context, body, seen_from(body, edge, condition))?)
            }
            None => 0,
        };
        let onward = body.edges(branch.op)[choice];
        (body.target(onward) != block).then_some(onward)
    }
}

/// What a value that the target of `edge` uses stands for, when control comes by that edge.
pub(super) fn seen_from(body: &Body, edge: Edge, value: Value) -> Value {
    match body.definition(value) {
        Def::Argument { block, index } if block == body.target(edge) => {
            body.edge_arguments(edge)[index as usize]
        }
        _ => value,
    }
}
