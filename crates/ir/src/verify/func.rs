//! Rules for functions, calls and branches.

use super::{Check, CheckResult, symbols};
use crate::dialects::func;
use crate::{AttrKind, Body, Name, OpRef, Span, Type, TypeKind, Value, plural};

/// Checks a `func.func`.
pub fn function(check: &Check) -> CheckResult {
    let op = check.op;
    let is_function_type = |ty: Type| matches!(check.kind(ty), TypeKind::Function { .. });
    check.require(op.type_attr("function_type").is_some_and(is_function_type), || {
        "needs 'function_type' to be a function type".into()
    })?;
    let is_declaration = !check.has_blocks(op);
    if is_declaration && op.text("sym_visibility").is_none_or(|visibility| visibility == "public") {
        return Err(check
            .error("has no body, so it cannot be public")
            .help("write `func.func private`")
            .into());
    }
    signature(check)
}

/// The rules for a function of any dialect: its attributes and its entry block must fit its type.
pub fn signature(check: &Check) -> CheckResult {
    let op = check.op;
    let context = check.op.context;
    symbols::definition(check)?;
    let (inputs, results) = op.signature().unwrap_or_default();
    for (key, count) in [("arg_attrs", inputs.len()), ("res_attrs", results.len())] {
        let Some(list) = op.kind(key).and_then(AttrKind::as_array) else { continue };
        let dictionaries = list.iter().filter_map(|&attr| context[attr].as_dictionary());
        check.require(list.len() == count && dictionaries.clone().count() == count, || {
            format!("needs '{key}' to hold {count} dictionaries")
        })?;
        for name in dictionaries.flatten().map(|entry| &context[entry.name]) {
            check.require(name.contains('.'), || {
                format!("needs a dialect prefix on attributes of arguments and results, as in 'my.{name}'")
            })?;
        }
    }
    let Some((inner, entry)) = check.body_of(op).and_then(|inner| Some((inner, inner.entry(Body::ROOT)?)))
    else {
        return Ok(());
    };
    let arguments = inner.types_of(inner.arguments(entry));
    check.require(arguments.clone().eq(inputs.iter().copied()), || {
        let inputs = context.show_types(inputs.iter().copied());
        let arguments = context.show_types(arguments);
        format!("takes {inputs}, but its entry block takes {arguments}")
    })
}

/// A return must give the values that its function's type promises.
pub fn returns(check: &Check) -> CheckResult {
    let Some(function) = check.parent() else { return Ok(()) };
    let Some((_, results)) = function.signature() else { return Ok(()) };
    let receiver = || (format!("{} returns", show_function(function)), function.span());
    check.hands_over("returns", check.op.operands(), results.iter().copied(), receiver)
}

pub fn show_function(function: OpRef) -> String {
    function.symbol_name().map_or("the function".into(), |name| function.context.show_symbol(name))
}

fn resolve_function<'a>(check: &Check<'a>, name: Name) -> CheckResult<OpRef<'a>> {
    let found = check.resolve(name)?;
    if found.def() != &func::FUNC {
        let error =
            check.error(format!("needs a func.func, but {} is a {}", show_function(found), found.name()));
        return Err(error.note(found.span(), "it is defined here").into());
    }
    Ok(found)
}

/// Checks a direct or indirect call of the func dialect.
pub fn call(check: &Check) -> CheckResult {
    let Some(name) = check.op.callee() else {
        let callee = check.op.operands()[0];
        let signature = check.kind(check.op.operand_type(0)).signature().unwrap_or_default();
        return call_fits(check, check.op.call_arguments(), signature, || {
            (check.show_value(callee), check.op.body.value_span(callee))
        });
    };
    let function = resolve_function(check, name)?;
    let Some(signature) = function.signature() else { return Ok(()) };
    call_fits(check, check.op.call_arguments(), signature, || (show_function(function), function.span()))
}

/// The arguments and results of a call must fit the callee's signature. `callee` gives the callee's name and
/// place, for an error.
pub fn call_fits(
    check: &Check,
    arguments: &[Value],
    (inputs, results): (&[Type], &[Type]),
    callee: impl Fn() -> (String, Span),
) -> CheckResult {
    let op = check.op;
    let context = check.op.context;
    if !context.language.has_types && arguments.len() != inputs.len() {
        let (name, place) = callee();
        let message = format!("this call gives {name} {}", plural(arguments.len(), "argument"));
        let note = format!("{name} takes {}", inputs.len());
        return Err(crate::Diagnostic::error(op.span(), message).note(place, note).into());
    }
    let receiver = || {
        let (name, place) = callee();
        (format!("{name} takes"), place)
    };
    check.hands_over("passes", arguments, inputs.iter().copied(), receiver)?;
    let expected = op.body.types_of(op.results());
    if expected.clone().eq(results.iter().copied()) {
        return Ok(());
    }
    let (name, place) = callee();
    let results = context.show_types(results.iter().copied());
    let error =
        check.error(format!("expects {}, but {name} returns {results}", context.show_types(expected)));
    Err(error.note(place, format!("{name} is defined here")).into())
}

/// A `func.constant` has the type of the function that it names.
pub fn constant(check: &Check) -> CheckResult {
    let Some(name) = check.op.addressed_symbol() else { return Ok(()) };
    let function = resolve_function(check, name)?;
    let Some(ty) = function.type_attr("function_type") else { return Ok(()) };
    check.require(ty == check.op.result_type(0), || {
        format!("needs the type of {}, which is {}", show_function(function), check.show(ty))
    })
}

/// A branch has no weights, or one for each edge.
pub fn branch_weights(check: &Check) -> CheckResult {
    let weights = check.op.numbers("branch_weights");
    let edges = check.op.body.edges(check.op.op).len();
    check.require(weights.is_empty() || weights.len() == edges, || format!("needs {edges} branch weights"))
}

/// A switch has one case value, of the selector's type, for each edge but the default.
pub fn switch(check: &Check) -> CheckResult {
    let op = check.op;
    let cases = op.body.edges(op.op).len() - 1;
    let (count, element) = match op.kind("case_values") {
        None => (0, op.operand_type(0)),
        Some(AttrKind::Dense { ty, .. }) => {
            (check.kind(*ty).element_count().unwrap_or(0), op.context.scalar_of(*ty))
        }
        Some(_) => {
            return Err(check.error("needs 'case_values' to be dense integers of at most 128 bits").into());
        }
    };
    check.require(count == cases as u64, || {
        format!("has {count} case values for {}", plural(cases, "case"))
    })?;
    check.require(element == op.operand_type(0), || {
        format!(
            "has a selector of type {}, but cases of type {}",
            check.show(op.operand_type(0)),
            check.show(element)
        )
    })
}
