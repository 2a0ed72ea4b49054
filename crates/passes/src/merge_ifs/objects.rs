//! Which memory an address may point into.

use cranelift_entity::SecondaryMap;
use phiground_ir::analysis::Symbols;
use phiground_ir::{Body, BodyId, Meaning, Module, Name, OpRef, Value};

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
    /// An address that the text uses before it defines it counts as unknown.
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
                _ if is_view(op) => objects[op.operands()[0]],
                _ => continue,
            };
        }
        Self(objects)
    }

    pub fn at(&self, address: Value) -> Object {
        self.0[address]
    }
}

/// Whether the op's result points into the same memory as its first operand.
fn is_view(op: OpRef) -> bool {
    use Meaning::{ElementAddress, MemRefCast, Metadata, Reshape, View};
    matches!(op.meaning(), ElementAddress | MemRefCast | View(_) | Reshape | Metadata)
        || op.forwards_address()
}
