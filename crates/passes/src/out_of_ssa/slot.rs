//! Making, naming and accessing the slots that stand for merges.

use phiground_ir::dialects::{llvm, memref};
use phiground_ir::{
    Block, Body, Builder, Context, Dialect, Label, Meaning, MemRefType, Op, Type, TypeKind, Value,
    split_version,
};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Slot {
    pub address: Value,
    ty: Type,
}

pub(super) struct SlotMaker {
    /// The dialect of the function's own branches or return.
    dialect: Dialect,
    /// The names of the variables that promotion has removed, which a slot may have again.
    free_names: FxHashSet<Label>,
}

impl SlotMaker {
    pub fn new(context: &Context, body: &Body) -> Self {
        let exit = body.entry(Body::ROOT).and_then(|entry| body.last_op(entry));
        let mut free_names = FxHashSet::default();
        if context.language.has_variables {
            let allocas = body.all_ops().filter(|&op| body.meaning(op) == Meaning::Alloca);
            free_names.extend(allocas.flat_map(|op| body.results(op)).map(|&slot| body.label(slot)));
            for &value in body.nested_ops(Body::ROOT).flat_map(|op| body.results(op)) {
                free_names.remove(&body.label(value));
            }
        }
        Self { dialect: exit.map_or(Dialect::Core, |op| Dialect::of(body.def(op))), free_names }
    }

    /// The dialect whose slots can hold the type, if there is one.
    pub fn dialect_for(&self, context: &Context, ty: Type) -> Option<Dialect> {
        use TypeKind::{Complex, Float, Index, Int, MemRef, Vector};
        let suits_memref = !context.language.follows_llvm_verifier
            && matches!(context[ty], Int { .. } | Index | Float(_) | Vector { .. } | Complex(_) | MemRef(_));
        let suits_llvm = context.why_llvm_lacks(ty).is_none() && context.layout(ty).is_some();
        if suits_llvm && (self.dialect == Dialect::Llvm || !suits_memref) {
            Some(Dialect::Llvm)
        } else {
            suits_memref.then_some(Dialect::Core)
        }
    }

    /// Makes a slot for a merge at the start of `home`. The merge's type must have passed [`Self::dialect_for`].
    pub fn make(&mut self, merge: Value, home: Block, context: &mut Context, body: &mut Body) -> Slot {
        let ty = body.type_of(merge);
        let span = body.value_span(merge);
        let label = self.name(body.label(merge), context);
        let dialect = self.dialect_for(context, ty);
        let first = body.first_op(home).expect("a block that holds a merge or leads to one has ops");
        let mut build = Builder::before(first, context, body).with_span(span);
        let address = if dialect == Some(Dialect::Llvm) {
            let one = build.integer(1, Type::I32);
            let element = build.context.type_attr(ty);
            build.value_with(&llvm::ALLOCA, &[one], Type::PTR, "elem_type", element)
        } else {
            let cell = MemRefType { shape: Some([].into()), element: ty, layout: None, space: None };
            let cell = build.context.intern_type(TypeKind::MemRef(cell));
            let no_operands = build.context.dense_array_attr(Type::I32, [0, 0]);
            build.value_with(&memref::ALLOCA, &[], cell, "operandSegmentSizes", no_operands)
        };
        body.set_label(address, label);
        Slot { address, ty }
    }

    /// A variable gets its old name back if that is free, and otherwise takes the name of its phi.
    fn name(&mut self, merge: Label, context: &mut Context) -> Label {
        let Label::Text(name) = merge else { return Label::None };
        if !context.language.has_variables {
            return Label::Text(context.name(&format!("{}.slot", &context[name])));
        }
        let variable =
            split_version(&context[name]).and_then(|(stem, _)| context.find_name(stem)).map(Label::Text);
        match variable {
            Some(variable) if self.free_names.remove(&variable) => variable,
            _ => merge,
        }
    }
}

impl Slot {
    pub fn load(self, anchor: Op, context: &mut Context, body: &mut Body) -> Value {
        let def = if body.type_of(self.address) == Type::PTR { &llvm::LOAD } else { &memref::LOAD };
        Builder::before(anchor, context, body).value(def, &[self.address], self.ty)
    }

    pub fn store(self, value: Value, anchor: Op, context: &mut Context, body: &mut Body) -> Op {
        let def = if body.type_of(self.address) == Type::PTR { &llvm::STORE } else { &memref::STORE };
        Builder::before(anchor, context, body).op(def, &[value, self.address], &[])
    }
}
