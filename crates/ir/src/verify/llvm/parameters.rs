//! Rules for the attributes of an `llvm.func`'s arguments and result, such as `llvm.byval` and
//! `llvm.signext`.

use crate::verify::{Check, CheckResult};
use crate::{AttrKind, Parameter, Type};

/// What an attribute holds.
#[derive(Clone, Copy)]
#[rustfmt::skip]
enum Payload { Nothing, Type, Number }

/// The types of parameter that an attribute may stand on.
#[derive(Clone, Copy)]
#[rustfmt::skip]
enum Subject { Pointer, Integer, Any }

#[rustfmt::skip]
const ONLY_ON_ARGUMENTS: &[&str] = &[
    "alignstack", "allocalign", "allocptr", "byref", "byval", "inalloca", "nest", "nocapture", "nofree",
    "preallocated", "readnone", "readonly", "returned", "sret", "writeonly",
];

/// The rule for an attribute, by its name without `llvm.`. An attribute that is not listed may be anything.
fn rule(name: &str) -> Option<(Payload, Subject)> {
    Some(match name {
        "noalias" | "readonly" | "readnone" | "writeonly" | "nest" | "nocapture" | "nofree" | "nonnull" => {
            (Payload::Nothing, Subject::Pointer)
        }
        "sret" | "byval" | "byref" | "inalloca" | "preallocated" | "elementtype" => {
            (Payload::Type, Subject::Pointer)
        }
        "align" | "dereferenceable" | "dereferenceable_or_null" => (Payload::Number, Subject::Pointer),
        "signext" | "zeroext" => (Payload::Nothing, Subject::Integer),
        "noundef" | "inreg" | "returned" => (Payload::Nothing, Subject::Any),
        "alignstack" => (Payload::Number, Subject::Any),
        _ => return None,
    })
}

/// Checks the attributes of a function with these types of inputs and results.
pub fn conform(check: &Check, inputs: &[Type], results: &[Type]) -> CheckResult {
    for (position, &ty) in inputs.iter().enumerate() {
        parameter(check, check.op.parameter(position), ty, &[])?;
    }
    results.iter().try_for_each(|&ty| parameter(check, check.op.result_parameter(), ty, ONLY_ON_ARGUMENTS))
}

fn parameter(check: &Check, parameter: Parameter, ty: Type, refused: &[&str]) -> CheckResult {
    let context = check.op.context;
    for entry in parameter.attributes {
        let Some(name) = context[entry.name].strip_prefix("llvm.") else { continue };
        check.require(!refused.contains(&name), || format!("cannot have llvm.{name} on its result"))?;
        let Some((payload, subject)) = rule(name) else { continue };
        let (fits, wanted) = match (payload, &context[entry.value]) {
            (Payload::Nothing, value) => (*value == AttrKind::Unit, "no value"),
            (Payload::Type, value) => (value.as_type().is_some(), "a type"),
            (Payload::Number, value) => (value.as_int().is_some(), "an integer"),
        };
        check.require(fits, || format!("needs llvm.{name} to have {wanted}"))?;
        let fits = match subject {
            Subject::Pointer => check.kind(ty).is_pointer(),
            Subject::Integer => check.kind(ty).int_width().is_some(),
            Subject::Any => true,
        };
        check.require(fits, || format!("cannot have llvm.{name} on {}", check.show(ty)))?;
    }
    Ok(())
}
