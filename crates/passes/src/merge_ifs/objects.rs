//! Which memory an address may point into.

use cranelift_entity::SecondaryMap;
use phiground_ir::analysis::Symbols;
use phiground_ir::{Body, BodyId, Context, Meaning, Module, Name, OpRef, Value};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Object {
    /// Any memory at all: the address was loaded, chosen, carried or made from a number, so it may also be
    /// that of an allocation which has escaped.
    #[default]
    Unknown,
    /// Whatever the caller passed. That may be a global, but not what this run of the function allocates.
    Argument,
    Global(Name),
    Allocation(Value),
}

pub(super) struct Objects(SecondaryMap<Value, Object>);

impl Objects {
    pub fn new(module: &Module, symbols: &Symbols, function: BodyId) -> Self {
        let (body, mut objects) = (&module.bodies[function], SecondaryMap::new());
        for &argument in body.entry(Body::ROOT).map_or(&[][..], |entry| body.arguments(entry)) {
            objects[argument] = Object::Argument;
        }
        // An alias is a second name for some global.
        let is_global = |&name: &Name| {
            symbols
                .resolve(function, name)
                .is_some_and(|(id, op)| module.bodies[id].meaning(op) == Meaning::Global)
        };
        for op in body.nested_ops(Body::ROOT).map(|op| module.view(function, op)) {
            let Some(&result) = op.results().first() else { continue };
            objects[result] = match op.meaning() {
                Meaning::Alloca | Meaning::Alloc => Object::Allocation(result),
                Meaning::AddressOf => {
                    op.addressed_symbol().filter(is_global).map_or(Object::Unknown, Object::Global)
                }
                _ => continue,
            };
        }
        let mut objects = Self(objects);
        objects.follow_views(&module.context, body);
        objects
    }

    /// A view of an address that the text defines later counts as unknown.
    pub fn follow_views(&mut self, context: &Context, body: &Body) {
        for op in body.nested_ops(Body::ROOT).filter(|&op| is_view(body.view(context, op))) {
            self.0[body.result(op)] = self.0[body.operands(op)[0]];
        }
    }

    pub fn at(&self, address: Value) -> Object {
        self.0[address]
    }
}

/// Whether the value can be, or hold, an address.
pub(super) fn may_be_address(context: &Context, body: &Body, value: Value) -> bool {
    context[body.type_of(value)].scalar_width().is_none()
}

/// Whether the op's result points into the same memory as its first operand.
fn is_view(op: OpRef) -> bool {
    use Meaning::{ElementAddress, MemRefCast, Metadata, Reshape, View};
    matches!(op.meaning(), ElementAddress | MemRefCast | View(_) | Reshape | Metadata)
        || op.forwards_address()
}
