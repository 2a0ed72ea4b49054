//! Short ways to write the scalar ops of an expansion.

use phiground_ir::dialects::{legal, llvm, scf};
use phiground_ir::table::{FloatPredicate, IntPredicate};
use phiground_ir::{AttrKind, Body, Builder, Context, Dialect, Label, Op, OpDef, OpRef, Span, Type, Value};

/// A loop of up to this many trips is written out.
const MAX_UNROLLED_TRIPS: usize = 8;

/// Writes ops of the llvm dialect, all with the span of the op that they replace.
pub(super) struct Emitter<'a> {
    pub build: Builder<'a>,
    span: Span,
}

impl<'a> Emitter<'a> {
    pub fn before(op: Op, context: &'a mut Context, body: &'a mut Body) -> Self {
        Self { span: body.span(op), build: Builder::before(op, context, body) }
    }

    pub fn view(&self, op: Op) -> OpRef<'_> {
        self.build.body.view(self.build.context, op)
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.build.body.type_of(value)
    }

    /// The width of an integer or a float. Any other scalar is an address.
    pub fn width(&self, ty: Type) -> u32 {
        self.build.context[ty].scalar_width().unwrap_or(64)
    }

    pub fn int_type(&mut self, width: u32) -> Type {
        self.build.context.int_type(width)
    }

    pub fn constant_of(&self, value: Value) -> Option<i128> {
        self.build.body.constant_int(self.build.context, value)
    }

    pub fn int(&mut self, number: i128, ty: Type) -> Value {
        self.build.integer(number, ty)
    }

    /// A constant `f32` or `f64`.
    pub fn float(&mut self, number: f64, ty: Type) -> Value {
        let bits = if ty == Type::F32 { (number as f32).to_bits().into() } else { number.to_bits() };
        let number = self.build.context.intern_attr(AttrKind::Float { bits, ty });
        self.build.constant(number, ty)
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        self.build.value(&llvm::ZERO, &[], ty)
    }

    /// An op whose result has the type of its first operand.
    pub fn apply(&mut self, def: &'static OpDef, operands: &[Value]) -> Value {
        self.build.value(def, operands, self.type_of(operands[0]))
    }

    /// An op with a constant on the right.
    pub fn apply_with(&mut self, def: &'static OpDef, left: Value, right: i128) -> Value {
        let right = self.int(right, self.type_of(left));
        self.apply(def, &[left, right])
    }

    pub fn cast(&mut self, def: &'static OpDef, value: Value, ty: Type) -> Value {
        self.build.value(def, &[value], ty)
    }

    /// Truncates an integer, or extends it with zeros.
    pub fn resize(&mut self, value: Value, ty: Type) -> Value {
        match self.width(self.type_of(value)).cmp(&self.width(ty)) {
            std::cmp::Ordering::Less => self.cast(&llvm::ZEXT, value, ty),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.cast(&llvm::TRUNC, value, ty),
        }
    }

    pub fn compare(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.build.compare(predicate, left, right)
    }

    /// A comparison with a constant on the right.
    pub fn compare_with(&mut self, predicate: IntPredicate, left: Value, right: i128) -> Value {
        let right = self.int(right, self.type_of(left));
        self.compare(predicate, left, right)
    }

    pub fn compare_floats(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        let predicate = self.build.context.int_attr(predicate as i128, Type::I64);
        self.build.value_with(&llvm::FCMP, &[left, right], Type::I1, "predicate", predicate)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.build.value(&llvm::SELECT, &[condition, if_true, if_false], self.type_of(if_true))
    }

    pub fn split(&mut self, whole: Value, part: Type, count: usize) -> Vec<Value> {
        let split = self.build.op(&legal::SPLIT, &[whole], &vec![part; count]);
        self.build.body.results(split).to_vec()
    }

    pub fn join(&mut self, parts: &[Value], ty: Type) -> Value {
        self.build.value(&legal::JOIN, parts, ty)
    }

    /// Writes an op with the row and the attributes of `model`.
    pub fn like(&mut self, model: Op, operands: &[Value], results: &[Type]) -> Op {
        let op = self.build.op(self.build.body.def(model), operands, results);
        let attributes = self.build.body.attributes(model).to_vec();
        self.build.body.set_attributes(op, attributes);
        op
    }

    pub fn extract_field(&mut self, aggregate: Value, index: usize, ty: Type) -> Value {
        let position = self.build.context.dense_array_attr(Type::I64, [index as i128]);
        self.build.value_with(&llvm::EXTRACT_VALUE, &[aggregate], ty, "position", position)
    }

    /// A struct with these fields.
    pub fn aggregate(&mut self, fields: &[Value], ty: Type) -> Value {
        let mut aggregate = self.build.value(&llvm::UNDEF, &[], ty);
        for (index, &field) in (0..).zip(fields) {
            let position = self.build.context.dense_array_attr(Type::I64, [index]);
            aggregate =
                self.build.value_with(&llvm::INSERT_VALUE, &[aggregate, field], ty, "position", position);
        }
        aggregate
    }

    /// Runs what `then` writes only if the condition holds. Returns what `then` returns, or else `otherwise`.
    pub fn only_if(
        &mut self,
        condition: Value,
        otherwise: &[Value],
        then: impl FnOnce(&mut Emitter) -> Vec<Value>,
    ) -> Vec<Value> {
        let types = Vec::from_iter(self.build.body.types_of(otherwise));
        let op = self.build.op(&scf::IF, &[condition], &types);
        self.region(op, &[], |inner, _| then(inner));
        if otherwise.is_empty() {
            self.build.body.add_region(op);
        } else {
            self.region(op, &[], |_, _| otherwise.to_vec());
        }
        self.build.body.results(op).to_vec()
    }

    /// Applies `step` to a state `trips` times, in a loop unless the trips are few.
    pub fn repeat(
        &mut self,
        trips: usize,
        state: Vec<Value>,
        step: impl Fn(&mut Emitter, &[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        if trips <= MAX_UNROLLED_TRIPS {
            return (0..trips).fold(state, |state, _| step(self, &state));
        }
        let range = [0, trips as i128, 1].map(|number| self.int(number, Type::I32));
        let types = Vec::from_iter(self.build.body.types_of(&state));
        let op = self.build.op(&scf::FOR, &[&range, &state[..]].concat(), &types);
        self.region(op, &[&[Type::I32], &types[..]].concat(), |inner, arguments| {
            step(inner, &arguments[1..])
        });
        self.build.body.results(op).to_vec()
    }

    /// Gives an op a region of one block, which yields what `fill` returns.
    fn region(
        &mut self,
        op: Op,
        arguments: &[Type],
        fill: impl FnOnce(&mut Emitter, &[Value]) -> Vec<Value>,
    ) {
        let span = self.span;
        let Builder { context, body, .. } = &mut self.build;
        let region = body.add_region(op);
        let block = body.create_block(Label::None, span);
        body.append_block(region, block);
        let arguments = Vec::from_iter(arguments.iter().map(|&ty| body.add_argument(block, ty)));
        let mut inner = Emitter { build: Builder::at_end(block, span, Dialect::Llvm, context, body), span };
        let yielded = fill(&mut inner, &arguments);
        inner.build.op(&scf::YIELD, &yielded, &[]);
    }
}
