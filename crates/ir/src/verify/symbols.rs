//! Rules for modules, and for the ops that define symbols in them.

use super::{Check, Outcome};
use crate::{Body, Meaning};

pub fn module(check: &Check) -> Outcome {
    let (op, context) = (check.op, check.op.context);
    for attribute in op.body.attributes(op.op) {
        let name = &context[attribute.name];
        check.require(name.contains('.') || op.def().property(name).is_some(), || {
            format!("may only have attributes with a dialect prefix, as in 'my.{name}'")
        })?;
    }
    let inner = op.body.inner(op.op).map(|inner| &check.module.bodies[inner]);
    let arguments = inner.and_then(|inner| Some(inner.arguments(inner.entry(Body::ROOT)?).len()));
    check.require(arguments == Some(0), || "takes no block arguments".into())?;
    if op.symbol_name().is_some() { definition(check) } else { Ok(()) }
}

pub fn definition(check: &Check) -> Outcome {
    let op = check.op;
    if let Some(visibility) = op.text("sym_visibility") {
        check.require(["public", "private", "nested"].contains(&visibility), || {
            format!("must be public, private or nested, not '{visibility}'")
        })?;
    }
    if let Some(parent) =
        check.parent().filter(|it| !matches!(it.meaning(), Meaning::Module | Meaning::Unknown))
    {
        let error = check.error(format!("must be directly inside a module, not {}", parent.name()));
        return Err(error.note(parent.span(), "is a closing brace of this op missing?").into());
    }
    let Some(name) = op.symbol_name() else { return Ok(()) };
    match check.symbols.resolve(check.body, name) {
        Some((body, first))
            if body == check.body && first != op.op && op.body.block_of(first) == op.body.block_of(op.op) =>
        {
            let error = check.error(format!("defines {} a second time", op.context.show_symbol(name)));
            Err(error.note(op.body.span(first), "the first definition is here").into())
        }
        _ => Ok(()),
    }
}
