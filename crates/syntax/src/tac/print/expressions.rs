//! Printing expressions, with only the parentheses that they need.

use phiground_ir::table::{Cast, FloatOp, IntOp};
use phiground_ir::{AttrKind, Meaning, Op, OpRef, Speller, Type, Value};

use super::Printer;
use crate::output::Print;
use crate::tac::operators::{OPERATORS, Operation, Operator, UNARY};

impl Printer<'_> {
    /// Prints a value: by its name, or as its op if that is folded into its user. An operator whose precedence is
    /// no higher than `precedence` gets parentheses.
    pub(super) fn expression(&mut self, value: Value, precedence: u8) -> &mut Self {
        match self.body.defining_op(value) {
            Some(op) if !self.plan.is_statement(op) && self.body.meaning(op) != Meaning::Alloca => {
                self.operation(self.body.view(self.context, op), precedence)
            }
            Some(op) if self.body.meaning(op) == Meaning::Alloca => self.put("&").name(value),
            _ if self.plan.value_name(value).is_empty() => self.put("?"),
            _ => self.name(value),
        }
    }

    /// Prints the condition of a branch. The reader takes `if t` for `if t ≠ 0`, so a truth value that a pass has
    /// folded or shared is printed in that form, and the text reads back the same.
    pub(super) fn condition(&mut self, value: Value) -> &mut Self {
        let is_written_out = |op: Op| !self.plan.is_statement(op) && !self.body.meaning(op).is_constant();
        let is_bare =
            self.context.language.has_variables && !self.body.defining_op(value).is_some_and(is_written_out);
        self.expression(value, 0).put(if is_bare { " ≠ 0" } else { "" })
    }

    pub(super) fn expressions(&mut self, values: &[Value]) -> &mut Self {
        self.list(values, |printer, &value| printer.expression(value, 0))
    }

    /// Prints what an op computes. An op that TAC has no operator for is written like a call.
    pub(super) fn operation(&mut self, op: OpRef, precedence: u8) -> &mut Self {
        match (op.meaning(), op.operands(), operator_of(op)) {
            (_, &[left, right], Some(operator)) => {
                let needs_parentheses = operator.precedence <= precedence;
                self.put(if needs_parentheses { "(" } else { "" }).expression(left, operator.precedence - 1);
                self.put(" ").put(operator.spellings[0]).put(" ").expression(right, operator.precedence);
                self.put(if needs_parentheses { ")" } else { "" })
            }
            (Meaning::Poison | Meaning::Undef, ..) => self.put("undef"),
            (Meaning::Zero, ..) => self.put("0"),
            (Meaning::Constant, ..) => self.constant(op),
            (Meaning::AddressOf, ..) => self.put("&").symbol(op.addressed_symbol()),
            (Meaning::Load, &[address, ref indices @ ..], _) => self.cell(address, indices),
            (Meaning::Cast(cast), &[operand], _) if is_copy(op, cast) => self.expression(operand, precedence),
            (Meaning::Call | Meaning::Invoke, ..) if op.callee().is_some() => {
                self.symbol(op.callee()).put("(").expressions(op.call_arguments()).put(")")
            }
            (_, operands, _) => {
                let name = op.name().rsplit('.').next().unwrap_or_default();
                let predicate = op.def().property("predicate").zip(op.enum_case("predicate"));
                let name = predicate.map_or(name, |(property, case)| property.kind.words()[case]);
                self.put(name).put("(").expressions(operands).put(")")
            }
        }
    }

    fn constant(&mut self, op: OpRef) -> &mut Self {
        let Some(value) = op.attr("value") else { return self.put("?") };
        match self.context[value] {
            AttrKind::Int { value, .. } => _ = self.out.number(value),
            _ => _ = Speller::new(self.context, &mut self.out.text).untyped_attr(value),
        }
        self
    }

    /// Prints the memory that a load or a store touches: `x`, `a[i]` or `*p`.
    pub(super) fn cell(&mut self, address: Value, indices: &[Value]) -> &mut Self {
        match self.body.defining_op(address).map(|op| self.body.view(self.context, op)) {
            Some(op) if op.meaning() == Meaning::Alloca => self.name(address),
            Some(op) if op.meaning() == Meaning::AddressOf && !self.plan.is_statement(op.op) => {
                self.symbol(op.addressed_symbol())
            }
            _ => self.put(if indices.is_empty() { "*" } else { "" }).expression(address, UNARY),
        };
        if indices.is_empty() { self } else { self.put("[").expressions(indices).put("]") }
    }
}

/// Whether TAC leaves a cast unwritten. In TAC the result of a comparison is already the number 0 or 1.
fn is_copy(op: OpRef, cast: Cast) -> bool {
    op.operand_type(0) == op.result_type(0) || cast == Cast::Unsigned && op.operand_type(0) == Type::I1
}

fn operator_of(op: OpRef) -> Option<&'static Operator> {
    let meaning = match op.meaning() {
        Meaning::Float(FloatOp::Add) => Meaning::Int(IntOp::Add),
        Meaning::Float(FloatOp::Sub) => Meaning::Int(IntOp::Sub),
        Meaning::Float(FloatOp::Mul) => Meaning::Int(IntOp::Mul),
        Meaning::Float(FloatOp::Div) => Meaning::Int(IntOp::DivS),
        other => other,
    };
    OPERATORS.iter().find(|operator| match operator.operation {
        Operation::Compute(def) => def.meaning == meaning,
        Operation::Compare(predicate) => {
            meaning == Meaning::CompareInts && op.int_predicate() == Some(predicate)
        }
        Operation::Both | Operation::Either => false,
    })
}
