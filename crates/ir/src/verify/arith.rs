//! Rules for constants, casts and selects.

use std::cmp::Ordering;

use super::{Check, CheckResult};
use crate::{AttrKind, Signedness, Type, TypeKind};

/// The value of an `arith.constant` is a number, or a vector or tensor of numbers, of the result's type.
pub fn constant(check: &Check) -> CheckResult {
    let ty = check.op.result_type(0);
    let value = check.op.kind("value").and_then(AttrKind::value_type);
    check.require(value == Some(ty), || format!("needs a value of its type, {}", check.show(ty)))?;
    let is_uneven = matches!(check.op.kind("value"), Some(AttrKind::Dense { values, .. }) if values.iter().any(|lane| *lane != values[0]));
    check.require(!is_uneven || !matches!(check.kind(ty), TypeKind::Vector { scalable: 1.., .. }), || {
        "needs one value for all the lanes of a scalable vector".into()
    })?;
    let is_string = matches!(check.op.kind("value"), Some(AttrKind::Opaque { text, .. }) if check.op.context[*text].starts_with('"'));
    check.require(!is_string, || "needs a number, not a string".into())?;
    let signed =
        matches!(check.kind(ty), TypeKind::Int { signedness, .. } if *signedness != Signedness::Signless);
    check.require(!signed, || format!("needs a signless integer type, not {}", check.show(ty)))
}

/// A cast keeps the shape, and `holds` must be true of the scalar types that it converts between. In an
/// error, `rule` completes "cannot cast from a to b: ".
fn cast(check: &Check, rule: &str, holds: impl Fn(Type, Type) -> bool) -> CheckResult {
    let context = check.op.context;
    let from = check.op.operand_type(0);
    let to = check.op.result_type(0);
    let refusal = |why: &str| format!("cannot cast from {} to {}: {why}", check.show(from), check.show(to));
    let source = check.kind(from);
    let target = check.kind(to);
    let (same_shape, (from_scalar, to_scalar)) = match (source.as_memref(), target.as_memref()) {
        (Some(a), Some(b)) => (a.shape == b.shape, (a.element, b.element)),
        _ => (context.same_shape(from, to), (context.scalar_of(from), context.scalar_of(to))),
    };
    check.require(same_shape, || refusal("their shapes differ"))?;
    check.require(holds(from_scalar, to_scalar), || refusal(rule))
}

/// The width of the result must compare with the width of the operand as `wanted`.
fn resizes(check: &Check, rule: &str, wanted: Ordering) -> CheckResult {
    let width = |ty: Type| if ty == Type::INDEX { None } else { check.kind(ty).scalar_width() };
    cast(check, rule, |from, to| width(from).zip(width(to)).is_some_and(|(from, to)| to.cmp(&from) == wanted))
}

pub fn widens(check: &Check) -> CheckResult {
    resizes(check, "the result must be wider", Ordering::Greater)
}

pub fn narrows(check: &Check) -> CheckResult {
    resizes(check, "the result must be narrower", Ordering::Less)
}

pub fn keeps_width(check: &Check) -> CheckResult {
    resizes(check, "both must be integers or floats of one width", Ordering::Equal)
}

pub fn keeps_shape(check: &Check) -> CheckResult {
    cast(check, "", |_, _| true)
}

pub fn index_cast(check: &Check) -> CheckResult {
    let is_int = |ty: Type| matches!(check.kind(ty), TypeKind::Int { .. });
    cast(check, "one must be index and the other an integer", |from, to| {
        from == Type::INDEX && is_int(to) || is_int(from) && to == Type::INDEX
    })
}

/// A select has one condition for the whole value, or one for each lane.
pub fn select(check: &Check) -> CheckResult {
    let condition = check.op.operand_type(0);
    let result = check.op.result_type(0);
    check.require(condition == Type::I1 || check.op.context.same_shape(condition, result), || {
        format!("needs a condition that is i1, or has the shape of {}", check.show(result))
    })
}

pub fn power(check: &Check) -> CheckResult {
    let base = check.op.operand_type(0);
    let exponent = check.op.operand_type(1);
    check.require(check.op.context.same_shape(base, exponent), || {
        format!("needs an exponent with the shape of {}", check.show(base))
    })
}
