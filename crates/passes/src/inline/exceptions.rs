//! Inlining an `invoke`. Every exception that would have left the callee must reach the invoke's landing pad, the
//! *outer* pad.
//!
//! A call in the copy becomes an invoke that unwinds to the outer pad. A pad of the copy also takes the clauses of the
//! outer pad, since the unwinder stops only once in a frame. A `resume` then jumps to the code after the outer pad,
//! the *handler*.

use phiground_ir::dialects::llvm;
use phiground_ir::{Attr, Block, Builder, Edge, Meaning, Op, Value};

use super::splice::{Copy, Splicer};
use crate::calls::call_has_attribute;

impl Splicer<'_, '_> {
    /// Ends the invoke's block with a jump along the normal edge, so that the invoke can be replaced as a call is.
    /// Returns the edge of its exceptions.
    pub(super) fn jump_after_invoke(&mut self, invoke: Op) -> Edge {
        let (context, body) = self.parts();
        let normal = body.edges(invoke)[0];
        let target = body.target(normal);
        let arguments = body.edge_arguments(normal).to_vec();
        let jump = Builder::before(invoke, context, body).branch(target, &arguments);
        body.remove(jump);
        body.insert_after(invoke, jump);
        body.edges(invoke)[1]
    }

    pub(super) fn lead_exceptions_to(&mut self, unwind: Edge, copy: &Copy) -> Option<()> {
        let body = self.parts().1;
        let landing = body.target(unwind);
        let arguments = body.edge_arguments(unwind).to_vec();
        let outer = body.ops(landing).find(|&op| body.meaning(op) == Meaning::Pad)?;
        // The pad's constants must be known in the copy's pads and in the handler, and its debug records must run
        // on both ways into the handler.
        while let Some(op) = body.previous(outer) {
            if body.meaning(op).is_debug_record() {
                body.remove(op);
                body.insert_after(outer, op);
            } else {
                body.hoist_to_entry(op);
            }
        }
        for &op in copy.ops.iter().rev() {
            let def = self.parts().1.def(op);
            if def == &llvm::CALL && self.may_throw(op) {
                self.make_invoke(op, landing, &arguments);
            } else if def == &llvm::LANDING_PAD {
                self.add_clauses(op, outer);
            } else if def == &llvm::RESUME {
                let handler = self.handler_after(outer)?;
                let (context, body) = self.parts();
                let passed = [&arguments, body.operands(op)].concat();
                Builder::before(op, context, body).branch(handler, &passed);
                body.remove(op);
            }
        }
        Some(())
    }

    fn may_throw(&self, call: Op) -> bool {
        let call = self.module.view(self.caller, call);
        !call.callee().is_some_and(|name| call.context[name].starts_with("llvm."))
            && !call_has_attribute(self.module, self.symbols, self.caller, call, "nounwind")
    }

    fn make_invoke(&mut self, call: Op, landing: Block, arguments: &[Value]) -> Option<()> {
        let (context, body) = self.parts();
        let block = body.block_of(call)?;
        let rest = body.split_block(body.next(call)?)?;
        body.remove(body.last_op(block)?);
        let mut attributes = body.attributes(call).to_vec();
        attributes.retain(|attribute| {
            let key = &context[attribute.name];
            llvm::CALL.property(key).is_none() || llvm::INVOKE.property(key).is_some()
        });
        body.set_attributes(call, attributes);
        body.copy_attachments(context, call, call, |attachment| attachment.kind == "dbg");
        body.set_def(call, &llvm::INVOKE);
        body.add_edge(call, rest, &[]);
        body.add_edge(call, landing, arguments);
        self.place_after(block, rest);
        Some(())
    }

    fn add_clauses(&mut self, inner: Op, outer: Op) {
        let (context, body) = self.parts();
        let clauses = [body.operands(inner), body.operands(outer)].concat();
        body.set_operands(inner, &clauses);
        if body.view(context, outer).flag("cleanup") {
            body.set_attribute(inner, context.named_attr("cleanup", Attr::UNIT));
        }
    }

    /// The block with the code after a pad. It takes the arguments of the pad's block, and then the exception.
    fn handler_after(&mut self, pad: Op) -> Option<Block> {
        let body = &mut self.module.bodies[self.caller];
        let landing = body.block_of(pad)?;
        if let Some(&handler) = self.handlers.get(&landing) {
            return Some(handler);
        }
        let handler = body.split_block(body.next(pad)?)?;
        let jump = body.exits(landing)[0];
        // The old values move to the handler, where their uses are, and the pad's block gets new ones.
        let arguments = body.arguments(landing).to_vec();
        let exception = body.result(pad);
        body.set_arguments(landing, &[]);
        body.set_results(pad, &[]);
        for old in arguments.into_iter().chain([exception]) {
            let ty = body.type_of(old);
            let new =
                if old == exception { body.add_result(pad, ty) } else { body.add_argument(landing, ty) };
            body.attach_argument(handler, old);
            body.add_edge_argument(jump, new);
        }
        self.handlers.insert(landing, handler);
        self.place_after(landing, handler);
        Some(handler)
    }
}
