//! The printer of textbook notation: functions, blocks and statements.
//!
//! A module that was read from TAC prints as text that reads back as TAC. Any other function without nested regions
//! can be shown too, for the lessons.

mod expressions;
mod plan;

use phiground_ir::analysis::incoming_edges;
use phiground_ir::{Block, Body, BodyId, Context, Edge, Listing, Meaning, Module, OpRef, Span, Value};

use super::names::variable_of;
use crate::output::{Output, Print};
use plan::Plan;

pub fn print(module: &Module, source_map: bool) -> Listing {
    let mut out = Output::new(source_map);
    for (function, id) in module.functions() {
        let body = &module.bodies[id];
        if body.entry(Body::ROOT).is_some() && !is_runtime(function) {
            out.put(if out.position() == 0 { "" } else { "\n" });
            let context = &module.context;
            let plan = Plan::new(&module.context, body);
            Printer { context, id, body, plan, out: &mut out }.function(function);
        }
    }
    out.finish()
}

/// Whether the reader added the function, as it adds `print`.
pub fn is_runtime(function: OpRef) -> bool {
    function.context.language.has_variables && function.is_private()
}

struct Printer<'a> {
    context: &'a Context,
    id: BodyId,
    body: &'a Body,
    plan: Plan,
    out: &'a mut Output,
}

impl Print for Printer<'_> {
    fn out(&mut self) -> &mut Output {
        self.out
    }
}

impl Printer<'_> {
    fn function(&mut self, function: OpRef) {
        let body = self.body;
        let start = self.out.position();
        let blocks = body.blocks(Body::ROOT);
        self.put("func ").symbol(function.symbol_name()).put("(");
        self.list(body.arguments(blocks[0]), |printer, &argument| printer.name(argument)).put(") {");
        self.out.mark_line(start, function.span());
        self.out.mark_header(start, self.id);
        self.put("\n");
        let incoming = incoming_edges(body);
        for (index, &block) in blocks.iter().enumerate() {
            self.line("", body.block_span(block), false, |printer| printer.label(block).put(":"));
            let code = self.out.position();
            if index > 0 {
                for (position, &merge) in body.arguments(block).iter().enumerate() {
                    self.phi(merge, position, &incoming[index as u32], body.block_span(block));
                }
            }
            for op in body.ops(block).map(|op| body.view(self.context, op)) {
                if self.plan.is_statement(op.op) && !self.out.is_full() {
                    self.statement(op, blocks.get(index + 1).copied());
                }
            }
            self.out.mark_block(code, self.id, block);
        }
        self.put("}");
        self.out.mark_function(self.id);
        self.put("\n");
    }

    /// Prints one line with `write`, and marks it as coming from `origin`. A line that a pass added `is_new`.
    fn line(&mut self, indent: &str, origin: Span, is_new: bool, write: impl FnOnce(&mut Self) -> &mut Self) {
        let start = self.put(indent).out.position();
        write(self).out.mark_line(start, origin);
        if is_new {
            self.out.mark_added(start);
        }
        self.put("\n");
    }

    fn phi(&mut self, merge: Value, position: usize, incoming: &[(Block, Edge)], origin: Span) {
        let body = self.body;
        self.line("  ", origin, body.is_added_value(merge), |printer| {
            printer.name(merge).put(" ← φ(");
            printer.list(incoming, |printer, &(_, edge)| match body.edge_arguments(edge).get(position) {
                Some(&operand) => printer.expression(operand, 0),
                None => printer.put("?"),
            });
            printer.put(")")
        });
    }

    /// Prints an op on a line of its own. A jump to the block `next`, which follows in the text, is left out.
    fn statement(&mut self, op: OpRef, next: Option<Block>) {
        let body = self.body;
        let targets: Vec<Block> = body.edges(op.op).iter().map(|&edge| body.target(edge)).collect();
        if op.meaning() == Meaning::Branch && targets.first() == next.as_ref() {
            return;
        }
        self.line("  ", op.span(), body.is_new_op(op.op), |printer| match (op.meaning(), op.operands()) {
            (Meaning::Branch, _) => printer.put("goto ").label(targets[0]),
            (Meaning::CondBranch, &[condition]) => {
                printer.put("if ").condition(condition).put(" goto ").label(targets[0]);
                if Some(targets[1]) == next { printer } else { printer.put(" else goto ").label(targets[1]) }
            }
            (Meaning::Switch, &[selector]) => {
                printer.put("switch ").expression(selector, 0).put(": ");
                for (case, &target) in op.case_values().zip(&targets[1..]) {
                    printer.put(&format!("{case} goto ")).label(target).put(", ");
                }
                printer.put("else goto ").label(targets[0])
            }
            (Meaning::Return, &[value]) if printer.is_unwritten(value) => printer.put("return"),
            (Meaning::Return, values) => {
                printer.put(if values.is_empty() { "return" } else { "return " }).expressions(values)
            }
            (Meaning::Store, &[value, address, ref indices @ ..]) => {
                printer.cell(address, indices).put(" ← ").expression(value, 0)
            }
            (Meaning::Call, &[value]) if op.text("callee") == Some("print") && op.results().is_empty() => {
                printer.put("print ").expression(value, 0)
            }
            _ => printer.assignment(op, &targets),
        });
    }

    fn assignment(&mut self, op: OpRef, targets: &[Block]) -> &mut Self {
        let is_wanted = |&result: &Value| {
            self.plan.is_used(result) || variable_of(self.context, self.body.label(result)).is_some()
        };
        if op.results().iter().any(is_wanted) || op.meaning() != Meaning::Call && !op.results().is_empty() {
            self.list(op.results(), |printer, &result| printer.name(result)).put(" ← ");
        }
        self.operation(op, 0).put(if targets.is_empty() { "" } else { " goto " });
        self.list(targets, |printer, &target| printer.label(target))
    }

    /// Whether a value is the zero that a bare `return` gives.
    fn is_unwritten(&self, value: Value) -> bool {
        self.context.language.has_variables
            && self.body.defining_op(value).is_some_and(|op| self.body.span(op) == Span::default())
    }

    fn label(&mut self, block: Block) -> &mut Self {
        self.out.put(self.plan.block_name(block));
        self
    }

    fn name(&mut self, value: Value) -> &mut Self {
        let start = self.out.position();
        self.out.put(self.plan.value_name(value)).mark_value(start, self.id, value);
        self
    }

    fn symbol(&mut self, name: Option<phiground_ir::Name>) -> &mut Self {
        self.out.put(&phiground_ir::subscripted(name.map_or("", |name| &self.context[name])));
        self
    }
}
