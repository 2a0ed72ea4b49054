//! The attributes of an `llvm.func`'s arguments and result: what each holds, and what it may stand on.

use crate::verify::{Check, CheckResult};
use crate::{AttrKind, Parameter, Type};

#[derive(Clone, Copy)]
#[rustfmt::skip]
enum Holds { Nothing, Type, Number }

#[derive(Clone, Copy)]
#[rustfmt::skip]
enum On { Pointer, Integer, Any }

#[rustfmt::skip]
const ONLY_ON_ARGUMENTS: &[&str] = &[
    "alignstack", "allocalign", "allocptr", "byref", "byval", "inalloca", "nest", "nocapture", "nofree",
    "preallocated", "readnone", "readonly", "returned", "sret", "writeonly",
];

fn rule(name: &str) -> Option<(Holds, On)> {
    Some(match name {
        "noalias" | "readonly" | "readnone" | "writeonly" | "nest" | "nocapture" | "nofree" | "nonnull" => {
            (Holds::Nothing, On::Pointer)
        }
        "sret" | "byval" | "byref" | "inalloca" | "preallocated" | "elementtype" => {
            (Holds::Type, On::Pointer)
        }
        "align" | "dereferenceable" | "dereferenceable_or_null" => (Holds::Number, On::Pointer),
        "signext" | "zeroext" => (Holds::Nothing, On::Integer),
        "noundef" | "inreg" | "returned" => (Holds::Nothing, On::Any),
        "alignstack" => (Holds::Number, On::Any),
        _ => return None,
    })
}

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
        let Some((holds, on)) = rule(name) else { continue };
        let (fits, wanted) = match (holds, &context[entry.value]) {
            (Holds::Nothing, value) => (*value == AttrKind::Unit, "no value"),
            (Holds::Type, value) => (value.as_type().is_some(), "a type"),
            (Holds::Number, value) => (value.as_int().is_some(), "an integer"),
        };
        check.require(fits, || format!("needs llvm.{name} to have {wanted}"))?;
        let fits = match on {
            On::Pointer => check.kind(ty).is_pointer(),
            On::Integer => check.kind(ty).int_width().is_some(),
            On::Any => true,
        };
        check.require(fits, || format!("cannot have llvm.{name} on {}", check.show(ty)))?;
    }
    Ok(())
}
