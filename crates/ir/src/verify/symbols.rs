//! Rules for modules, and for the ops that define symbols in them.

use super::{Check, CheckResult};
use crate::{Body, Meaning};

/// A module takes no arguments, and any attribute that its row does not list belongs to some dialect.
pub fn module(check: &Check) -> CheckResult {
    let op = check.op;
    let context = check.op.context;
    for attribute in op.body.attributes(op.op) {
        let name = &context[attribute.name];
        check.require(name.contains('.') || op.def().property(name).is_some(), || {
            format!("may only have attributes with a dialect prefix, as in 'my.{name}'")
        })?;
    }
    let inner = check.body_of(op);
    let arguments = inner.and_then(|inner| Some(inner.arguments(inner.entry(Body::ROOT)?).len()));
    check.require(arguments == Some(0), || "takes no block arguments".into())?;
    if op.symbol_name().is_some() { definition(check) } else { Ok(()) }
}

/// A symbol is defined directly inside a module, and only once there.
pub fn definition(check: &Check) -> CheckResult {
    let op = check.op;
    if let Some(visibility) = op.text("sym_visibility") {
        check.require(["public", "private", "nested"].contains(&visibility), || {
            format!("must be public, private or nested, not '{visibility}'")
        })?;
    }
    if let Some(parent) =
        check.parent().filter(|parent| !matches!(parent.meaning(), Meaning::Module | Meaning::Unknown))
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

/// Checks a module's list of constructors or destructors.
pub fn function_list(check: &Check) -> CheckResult {
    let list = |key: &str| check.op.kind(key).and_then(|kind| kind.as_array()).unwrap_or_default();
    let functions = list(check.op.def().properties[0].name);
    check.require(
        list("priorities").len() == functions.len() && list("data").len() == functions.len(),
        || "needs one priority and one item of data for each function".into(),
    )?;
    for &function in functions {
        let defined = check.op.context[function].as_name().map(|name| check.resolve(name)).transpose()?;
        check.require(defined.is_some_and(|symbol| symbol.meaning() == Meaning::Function), || {
            format!("lists {}, which is no function", check.op.context.show_attr(function))
        })?;
    }
    Ok(())
}
