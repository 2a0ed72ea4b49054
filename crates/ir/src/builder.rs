//! Making ops at one place in a body, with constants and branches in the dialect of the code around them.

use crate::dialects::{arith, cf, llvm, ub};
use crate::eval::Constant;
use crate::table::IntPredicate;
use crate::{Attr, AttrKind, Block, Body, Context, Op, OpDef, Span, Type, Value};

/// Inserts ops in the order in which it makes them, all with one span.
pub struct Builder<'a> {
    pub context: &'a mut Context,
    pub body: &'a mut Body,
    point: InsertionPoint,
    span: Span,
    dialect: Dialect,
    makes_temporaries: bool,
}

#[derive(Clone, Copy)]
enum InsertionPoint {
    Before(Op),
    AtEnd(Block),
}

/// The two families of ops in which constants, comparisons and branches can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// MLIR's `arith`, `cf` and `ub`, into which TAC is read too.
    Core,
    Llvm,
}

impl Dialect {
    pub fn of(def: &OpDef) -> Self {
        // The ops that only LLVM IR has, such as those that we keep as text, are named `ll.*`.
        if def.is_llvm() || def.name.starts_with("ll.") { Self::Llvm } else { Self::Core }
    }

    pub(crate) fn branch(self) -> &'static OpDef {
        self.pick(&cf::BR, &llvm::BR)
    }

    fn pick(self, core: &'static OpDef, llvm: &'static OpDef) -> &'static OpDef {
        match self {
            Self::Core => core,
            Self::Llvm => llvm,
        }
    }
}

impl<'a> Builder<'a> {
    /// New ops go in front of `cause`, and take its span and its dialect.
    pub fn before(cause: Op, context: &'a mut Context, body: &'a mut Body) -> Self {
        let span = body.span(cause);
        let dialect = Dialect::of(body.def(cause));
        Self { context, body, point: InsertionPoint::Before(cause), span, dialect, makes_temporaries: false }
    }

    /// New ops go at the end of a block that has no terminator yet.
    pub fn at_end(
        block: Block,
        span: Span,
        dialect: Dialect,
        context: &'a mut Context,
        body: &'a mut Body,
    ) -> Self {
        Self { context, body, point: InsertionPoint::AtEnd(block), span, dialect, makes_temporaries: false }
    }

    pub fn with_span(self, span: Span) -> Self {
        Self { span, ..self }
    }

    /// Marks every op made from now on as a temporary. See [`Body::is_temporary`].
    pub fn making_temporaries(self) -> Self {
        Self { makes_temporaries: true, ..self }
    }

    pub fn op(&mut self, def: &'static OpDef, operands: &[Value], results: &[Type]) -> Op {
        let op = self.body.create_op(def, operands, results, self.span);
        match self.point {
            InsertionPoint::Before(anchor) => self.body.insert_before(anchor, op),
            InsertionPoint::AtEnd(block) => self.body.append(block, op),
        }
        if self.makes_temporaries {
            self.body.set_temporary(op, true);
        }
        op
    }

    /// Makes an op with one result, and returns that result.
    pub fn value(&mut self, def: &'static OpDef, operands: &[Value], ty: Type) -> Value {
        let op = self.op(def, operands, &[ty]);
        self.body.result(op)
    }

    /// Like [`Self::value`], for an op with one attribute.
    pub fn value_with(
        &mut self,
        def: &'static OpDef,
        operands: &[Value],
        ty: Type,
        key: &str,
        attr: Attr,
    ) -> Value {
        let op = self.op(def, operands, &[ty]);
        self.set(op, key, attr);
        self.body.result(op)
    }

    /// Adds an attribute to an op, or replaces the one with the same key.
    pub fn set(&mut self, op: Op, key: &str, attr: Attr) {
        self.body.set_attribute(op, self.context.named_attr(key, attr));
    }

    /// A constant whose value is an attribute of the type `ty`.
    pub fn constant(&mut self, value: Attr, ty: Type) -> Value {
        let def = self.dialect_for([ty]).pick(&arith::CONSTANT, &llvm::CONSTANT);
        self.value_with(def, &[], ty, "value", value)
    }

    pub fn integer(&mut self, number: i128, ty: Type) -> Value {
        let number = self.context.int_attr(number, ty);
        self.constant(number, ty)
    }

    /// The op for a constant that evaluation has found.
    pub fn known(&mut self, constant: Constant, ty: Type) -> Value {
        match constant {
            Constant::Poison => self.poison(ty),
            Constant::Scalar(number) if matches!(ty, Type::F32 | Type::F64) => {
                let number = self.context.intern_attr(AttrKind::Float { bits: number.bits() as u64, ty });
                self.constant(number, ty)
            }
            Constant::Scalar(number) => self.integer(number.signed(), ty),
        }
    }

    pub fn poison(&mut self, ty: Type) -> Value {
        self.value(self.dialect_for([ty]).pick(&ub::POISON, &llvm::POISON), &[], ty)
    }

    /// Compares two integers.
    pub fn compare(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        let def = self.dialect_for([self.body.type_of(left)]).pick(&arith::CMPI, &llvm::ICMP);
        let predicate = self.context.int_attr(predicate as i128, Type::I64);
        self.value_with(def, &[left, right], Type::I1, "predicate", predicate)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        let ty = self.body.type_of(if_true);
        let def = self.dialect_for([ty]).pick(&arith::SELECT, &llvm::SELECT);
        self.value(def, &[condition, if_true, if_false], ty)
    }

    pub fn branch(&mut self, target: Block, arguments: &[Value]) -> Op {
        let branch = self.op(self.dialect_for(self.body.types_of(arguments)).branch(), &[], &[]);
        self.body.add_edge(branch, target, arguments);
        branch
    }

    /// A conditional branch whose two edges carry no arguments yet.
    pub fn cond_branch(&mut self, condition: Value, if_true: Block, if_false: Block) -> Op {
        let branch = self.op(self.dialect.pick(&cf::COND_BR, &llvm::COND_BR), &[condition], &[]);
        self.body.add_edge(branch, if_true, &[]);
        self.body.add_edge(branch, if_false, &[]);
        branch
    }

    /// MLIR may mix dialects in one function, and an op of the llvm dialect cannot take `index` or a memref.
    fn dialect_for(&self, types: impl IntoIterator<Item = Type>) -> Dialect {
        let suits_llvm = |ty| self.context.why_llvm_lacks(ty).is_none();
        if self.dialect == Dialect::Llvm && types.into_iter().all(suits_llvm) {
            Dialect::Llvm
        } else {
            Dialect::Core
        }
    }
}
