//! Making ops in front of the op that causes them.

use phiground_ir::dialects::arith;
use phiground_ir::{Attr, Body, Context, Op, OpDef, Type, Value};

/// New ops go before `cause`, and take its span.
pub(crate) struct Builder<'a> {
    pub context: &'a mut Context,
    pub body: &'a mut Body,
    pub cause: Op,
}

impl<'a> Builder<'a> {
    pub fn before(cause: Op, context: &'a mut Context, body: &'a mut Body) -> Self {
        Self { context, body, cause }
    }

    pub fn op(&mut self, def: &'static OpDef, operands: &[Value], results: &[Type]) -> Op {
        let op = self.body.create_op(def, operands, results, self.body.span(self.cause));
        self.body.insert_before(self.cause, op);
        op
    }

    pub fn value(&mut self, def: &'static OpDef, operands: &[Value], ty: Type) -> Value {
        let op = self.op(def, operands, &[ty]);
        self.body.result(op)
    }

    /// An op with one result and one attribute.
    pub fn value_with(
        &mut self,
        def: &'static OpDef,
        operands: &[Value],
        ty: Type,
        (key, attr): (&str, Attr),
    ) -> Value {
        let op = self.op(def, operands, &[ty]);
        self.set(op, key, attr);
        self.body.result(op)
    }

    pub fn set(&mut self, op: Op, key: &str, attr: Attr) {
        self.body.set_attribute(op, self.context.named_attr(key, attr));
    }

    /// Removes the cause. The op that has just been made to give `value` gives the cause's result instead,
    /// which so keeps its name and its uses.
    pub fn replace_with(&mut self, value: Value) {
        if let Some(op) = self.body.defining_op(value) {
            self.body.set_results(op, &[self.body.result(self.cause)]);
        }
        self.body.remove(self.cause);
    }

    pub fn index(&mut self, number: i64) -> Value {
        let number = self.context.int_attr(number.into(), Type::INDEX);
        self.value_with(&arith::CONSTANT, &[], Type::INDEX, ("value", number))
    }
}

/// Moves `first` and the ops after it, up to the end of their block, by handing each to `place`.
pub(crate) fn move_ops(body: &mut Body, first: Option<Op>, mut place: impl FnMut(&mut Body, Op)) {
    let mut next = first;
    while let Some(op) = next {
        next = body.next(op);
        body.remove(op);
        place(body, op);
    }
}
