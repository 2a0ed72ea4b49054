//! Rules for slots, addresses, accesses and globals.

use super::sized;
use crate::dialects::llvm::{ATOMIC_OPERATION, DYNAMIC_INDEX, Linkage, ORDERING};
use crate::verify::{Check, CheckResult, symbols};
use crate::{Body, Meaning, Type, TypeKind, plural};

pub fn alloca(check: &Check) -> CheckResult {
    check.op.type_attr("elem_type").map_or(Ok(()), |ty| sized(check, ty))
}

/// Each index of a `getelementptr` after the first must select a member of the type reached so far.
pub fn element_address(check: &Check) -> CheckResult {
    let op = check.op;
    let places = op.numbers("rawConstantIndices").iter().filter(|&&index| index == DYNAMIC_INDEX).count();
    check.require(places + 1 == op.operands().len(), || {
        format!("has {} for {}", plural(op.operands().len() - 1, "index operand"), plural(places, "place"))
    })?;
    let Some(mut ty) = op.type_attr("elem_type") else { return Ok(()) };
    sized(check, ty)?;
    for index in op.indices().skip(1) {
        let inner = match (check.kind(ty), index) {
            (TypeKind::Array { element, .. } | TypeKind::Vector { element, .. }, _) => Ok(*element),
            (kind @ TypeKind::Struct(_), Ok(index)) => {
                (index.try_into().ok().and_then(|index| kind.member(index)))
                    .ok_or_else(|| check.error(format!("finds no field {index} in {}", check.show(ty))))
            }
            (TypeKind::Struct(_), Err(_)) => {
                Err(check.error(format!("needs a constant to pick a field of {}", check.show(ty))))
            }
            _ => Err(check.error(format!("has one index too many: {} has no members", check.show(ty))).help(
                "the first index steps over whole values of the type, and each later one steps into it",
            )),
        };
        ty = inner?;
    }
    let lanes = |&value| check.kind(op.body.type_of(value)).element_count();
    let wanted = op.results().first().and_then(lanes);
    let agree = op.operands().iter().filter_map(lanes).all(|count| Some(count) == wanted);
    check
        .require(agree || !op.context.language.follows_llvm_verifier, || "needs vectors of one length".into())
}

pub fn load(check: &Check) -> CheckResult {
    access(check, check.op.result_type(0), &["release", "acq_rel"])
}

pub fn store(check: &Check) -> CheckResult {
    access(check, check.op.operand_type(0), &["acquire", "acq_rel"])
}

/// The rules that loads and stores share.
fn access(check: &Check, ty: Type, refused_orderings: &[&str]) -> CheckResult {
    sized(check, ty)?;
    if !check.op.is_atomic() {
        return Ok(());
    }
    check.require(check.op.alignment().is_some(), || "is atomic, so it needs an alignment".into())?;
    atomic_type(check, ty)?;
    ordering(check, "ordering", refused_orderings)
}

/// An atomic access is of a pointer, or of a scalar whose size in bytes is a power of two.
fn atomic_type(check: &Check, ty: Type) -> CheckResult {
    let scalar = check.kind(check.op.context.scalar_of(ty));
    let holds =
        scalar.is_pointer() || scalar.scalar_width().is_some_and(|bits| bits >= 8 && bits.is_power_of_two());
    check.require(holds, || format!("cannot access {} atomically", check.show(ty)))
}

/// The memory ordering under `key` must not be one of those `refused`.
fn ordering(check: &Check, key: &str, refused: &[&str]) -> CheckResult {
    let word = ORDERING.words()[check.op.enum_case(key).unwrap_or(0)];
    check.require(!refused.contains(&word), || format!("cannot have the ordering {word}"))
}

/// The operation of an `atomicrmw` must suit its type. The names of those on floats start with `f`.
pub fn atomic_update(check: &Check) -> CheckResult {
    let ty = check.op.operand_type(1);
    let word = ATOMIC_OPERATION.words()[check.op.enum_case("bin_op").unwrap_or(0)];
    let fits = match check.kind(check.op.context.scalar_of(ty)) {
        _ if word == "xchg" => true,
        TypeKind::Float(_) => word.starts_with('f'),
        kind => !kind.is_pointer() && !word.starts_with('f') && check.kind(ty).element().is_none(),
    };
    check.require(fits, || format!("cannot apply {} to {}", word.trim_start_matches('_'), check.show(ty)))?;
    atomic_type(check, ty)?;
    ordering(check, "ordering", &["not_atomic", "unordered"])
}

pub fn compare_exchange(check: &Check) -> CheckResult {
    let ty = check.op.operand_type(1);
    check.require(check.kind(ty).is_pointer() || check.kind(ty).int_width().is_some(), || {
        format!("cannot access {} atomically", check.show(ty))
    })?;
    atomic_type(check, ty)?;
    ordering(check, "success_ordering", &["not_atomic", "unordered"])?;
    ordering(check, "failure_ordering", &["not_atomic", "unordered", "release", "acq_rel"])?;
    super::gives_pair_with_flag(check, check.op.operand_type(1))
}

pub fn fence(check: &Check) -> CheckResult {
    ordering(check, "ordering", &["not_atomic", "unordered", "monotonic"])
}

/// The inline forms of `memcpy` and `memset` have their length as an attribute.
pub fn inline_length(check: &Check) -> CheckResult {
    check.require(check.op.int("len").is_some(), || "needs 'len' to be an integer".into())
}

/// LLVM allows a lifetime marker only on an alloca or on poison.
pub fn lifetime(check: &Check) -> CheckResult {
    let body = check.op.body;
    let pointer = check.op.operands()[0];
    let is_slot = body
        .defining_op(pointer)
        .is_some_and(|op| matches!(body.meaning(op), Meaning::Alloca | Meaning::Poison));
    check.require(is_slot || !check.op.context.language.follows_llvm_verifier, || {
        format!("needs an alloca, which {} is not", check.show_value(pointer))
    })
}

/// A global has a value, or a region that computes one, or is defined elsewhere. An alias has a region that
/// gives an address.
pub fn global(check: &Check) -> CheckResult {
    let op = check.op;
    symbols::definition(check)?;
    let initializer = check.body_of(op);
    // The outer option says whether there is an initialiser, and the inner whether it returns a value.
    let returned = initializer.and_then(|body| {
        let last = body.last_op(body.entry(Body::ROOT)?)?;
        Some(body.operands(last).first().map(|&value| body.type_of(value)))
    });
    let Some(ty) = op.global_type() else {
        let is_address = returned.flatten().is_some_and(|ty| check.kind(ty).is_pointer());
        return check.require(is_address, || "must stand for an address".into());
    };
    match (op.attr("value"), returned) {
        (Some(_), Some(_)) => Err(check.error("cannot have both a value and a region").into()),
        (None, Some(returned)) => {
            check.require(returned == Some(ty), || {
                format!("needs a region that returns {}", check.show(ty))
            })?;
            sized(check, ty)
        }
        (Some(_), None) => sized(check, ty),
        (None, None) => {
            let is_external = matches!(op.linkage(), Linkage::External | Linkage::ExternWeak);
            check.require(is_external || !op.context.language.follows_llvm_verifier, || {
                "needs an initial value".into()
            })
        }
    }
}
