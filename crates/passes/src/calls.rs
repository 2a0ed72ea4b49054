//! Questions about a call whose answers may depend on its callee.

use phiground_ir::analysis::Symbols;
use phiground_ir::{BodyId, Meaning, Module, OpRef, is_known_to_return_twice};

/// Whether a call in the body `from`, or the function that it calls, has an attribute.
pub(crate) fn call_has_attribute(
    module: &Module,
    symbols: &Symbols,
    from: BodyId,
    call: OpRef,
    name: &str,
) -> bool {
    let callee = symbols.callee(module, from, call).and_then(|callee| module.owner(callee));
    std::iter::once(call).chain(callee).any(|op| module.has_attribute(op, name))
}

/// Whether an op in the body `from` is a call of `setjmp`, or of another function that may return a second time.
pub(crate) fn may_return_twice(module: &Module, symbols: &Symbols, from: BodyId, op: OpRef) -> bool {
    matches!(op.meaning(), Meaning::Call | Meaning::Invoke)
        && (op.callee().is_some_and(|name| is_known_to_return_twice(&op.context[name]))
            || call_has_attribute(module, symbols, from, op, "returns_twice"))
}
