//! Whether two addresses may point into the same memory.
//!
//! Each address is traced back, through offsets, casts and views, to its *underlying object*, as in LLVM's
//! BasicAA. Addresses into different objects never alias. Offsets within one object are not told apart.

use cranelift_entity::SecondaryMap;

use super::Symbols;
use crate::{Body, BodyId, Context, Meaning, Name, OpRef, Value};

/// The underlying object of each address in one function.
pub struct AliasAnalysis {
    objects: SecondaryMap<Value, MemoryObject>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MemoryObject {
    /// Any memory at all. The address was loaded, chosen, carried or made from a number, so it may also point
    /// into an allocation that has escaped.
    #[default]
    Unknown,
    /// Whatever the caller passed. That may be a global, but not what this run of the function allocates.
    Argument,
    Global(Name),
    Allocation(Value),
}

impl AliasAnalysis {
    pub fn new(context: &Context, symbols: &Symbols, function: BodyId, body: &Body) -> Self {
        let mut objects = SecondaryMap::new();
        for &argument in body.entry(Body::ROOT).map_or(&[][..], |entry| body.arguments(entry)) {
            objects[argument] = MemoryObject::Argument;
        }
        for op in body.nested_ops(Body::ROOT).map(|op| body.view(context, op)) {
            let Some(&result) = op.results().first() else { continue };
            match op.meaning() {
                Meaning::Alloca | Meaning::Alloc => objects[result] = MemoryObject::Allocation(result),
                Meaning::AddressOf => {
                    // A symbol that is not a global may be a second name for any global.
                    if let Some(name) = op.addressed_symbol()
                        && symbols.meaning(function, name) == Some(Meaning::Global)
                    {
                        objects[result] = MemoryObject::Global(name);
                    }
                }
                _ => {}
            }
        }
        let mut analysis = Self { objects };
        analysis.follow_views(context, body);
        analysis
    }

    /// Gives each derived address the object of its base. Call this again after operands have changed, to learn
    /// more. An address stays unknown if its base is a view that the text defines later.
    pub fn follow_views(&mut self, context: &Context, body: &Body) {
        for op in body.nested_ops(Body::ROOT).filter(|&op| is_view(body.view(context, op))) {
            self.objects[body.result(op)] = self.objects[body.operands(op)[0]];
        }
    }

    pub fn object(&self, address: Value) -> MemoryObject {
        self.objects[address]
    }

    pub fn may_alias(&self, first: Value, second: Value) -> bool {
        self.object(first).may_overlap(self.object(second))
    }
}

impl MemoryObject {
    pub fn may_overlap(self, other: Self) -> bool {
        match (self, other) {
            (Self::Unknown, _) | (_, Self::Unknown) => true,
            (Self::Argument, Self::Global(_)) | (Self::Global(_), Self::Argument) => true,
            _ => self == other,
        }
    }
}

/// Whether the op's result points into the same memory as its first operand.
fn is_view(op: OpRef) -> bool {
    use Meaning::{ElementAddress, MemRefCast, Metadata, Reshape, View};
    matches!(op.meaning(), ElementAddress | MemRefCast | View(_) | Reshape | Metadata)
        || op.forwards_address()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dialects::llvm;
    use crate::{Label, Module, Span, Type};

    #[test]
    fn addresses_alias_only_if_their_underlying_objects_may_overlap() {
        let module = Module::default();
        let mut body = Body::default();
        let block = body.create_block(Label::None, Span::default());
        body.append_block(Body::ROOT, block);
        let [argument, other_argument] = [Type::PTR; 2].map(|ty| body.add_argument(block, ty));
        let mut address = |def, operands: &[Value]| {
            let op = body.create_op(def, operands, &[Type::PTR], Span::default());
            body.append(block, op);
            body.result(op)
        };
        let slot = address(&llvm::ALLOCA, &[]);
        let other_slot = address(&llvm::ALLOCA, &[]);
        let field = address(&llvm::GETELEMENTPTR, &[slot]);
        let loaded = address(&llvm::LOAD, &[argument]);

        let analysis = AliasAnalysis::new(&module.context, &Symbols::new(&module), Module::FILE, &body);
        assert!(analysis.may_alias(field, slot));
        assert!(analysis.may_alias(loaded, slot));
        assert!(analysis.may_alias(argument, other_argument));
        assert!(!analysis.may_alias(field, other_slot));
        assert!(!analysis.may_alias(field, argument));
    }
}
