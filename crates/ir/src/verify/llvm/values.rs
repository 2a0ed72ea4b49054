//! Rules for constants, casts, aggregates and vectors.

use crate::dialects::llvm;
use crate::verify::{Check, CheckResult, arith};
use crate::{AttrKind, Meaning, Type, TypeKind};

pub fn constant(check: &Check) -> CheckResult {
    let context = check.op.context;
    let ty = check.op.result_type(0);
    let Some(value) = check.op.attr("value") else { return Ok(()) };
    check.require(denotes(check, &context[value], ty), || {
        format!("cannot give {} the type {}", context.show_attr(value), check.show(ty))
    })
}

/// Whether a constant of type `ty` may be written as `value`.
fn denotes(check: &Check, value: &AttrKind, ty: Type) -> bool {
    let kind = check.kind(ty);
    let bytes = |count: usize| *kind == TypeKind::Array { length: count as u64, element: Type::I8 };
    match value {
        AttrKind::Int { .. } => matches!(kind, TypeKind::Int { .. }),
        AttrKind::Float { ty: written, .. } => kind.scalar_width() == check.kind(*written).scalar_width(),
        AttrKind::String(text) => bytes(check.op.context[*text].len()),
        AttrKind::Bytes(text) => bytes(text.len()),
        AttrKind::Dense { ty: written, .. } => {
            let mut count = Some(1u64);
            let mut inner = kind;
            while let TypeKind::Array { length, element } = inner {
                (count, inner) = (count.and_then(|count| count.checked_mul(*length)), check.kind(*element));
            }
            let count = count.and_then(|count| count.checked_mul(inner.element_count().unwrap_or(1)));
            matches!(inner, TypeKind::Vector { scalable: 1.., .. })
                || count == check.kind(*written).element_count()
        }
        AttrKind::Array(_) | AttrKind::Opaque { .. } => true,
        _ => false,
    }
}

/// The symbol must belong to the llvm dialect, and the pointer must be in the symbol's address space.
pub fn address_of(check: &Check) -> CheckResult {
    let Some(name) = check.op.addressed_symbol() else { return Ok(()) };
    let found = check.resolve(name)?;
    let shown = || check.op.context.show_symbol(name);
    check.require(found.def().is_llvm(), || {
        format!("needs a symbol of the llvm dialect, but {} is a {}", shown(), found.name())
    })?;
    check.require(
        check.op.def() != &llvm::DSO_LOCAL_EQUIVALENT || found.meaning() != Meaning::Global,
        || format!("needs a function, which {} is not", shown()),
    )?;
    let space = found.int("addr_space").unwrap_or(0) as u32;
    let fits = found.meaning() != Meaning::Global
        || *check.kind(check.op.result_type(0)) == TypeKind::Pointer { space };
    check.require(fits, || format!("needs a pointer into address space {space}, where {} lies", shown()))
}

/// A bitcast keeps the number of bits, and turns pointers only into pointers of the same address space.
pub fn bitcast(check: &Check) -> CheckResult {
    let context = check.op.context;
    let from = check.op.operand_type(0);
    let to = check.op.result_type(0);
    let lanes = |ty: Type| check.kind(ty).element_count().unwrap_or(1);
    let bits = |ty: Type| lanes(ty).checked_mul(check.kind(context.scalar_of(ty)).scalar_width()?.into());
    let is_aggregate = |ty: Type| matches!(check.kind(ty), TypeKind::Struct(_) | TypeKind::Array { .. });
    let why = match (check.kind(context.scalar_of(from)), check.kind(context.scalar_of(to))) {
        _ if is_aggregate(from) || is_aggregate(to) => "a struct or an array cannot be cast",
        (TypeKind::Pointer { space: a }, TypeKind::Pointer { space: b }) if a != b => "use addrspacecast",
        (TypeKind::Pointer { .. }, TypeKind::Pointer { .. }) if lanes(from) == lanes(to) => return Ok(()),
        (TypeKind::Pointer { .. }, _) => "use ptrtoint",
        (_, TypeKind::Pointer { .. }) => "use inttoptr",
        _ if context.language.follows_llvm_verifier
            && bits(from).zip(bits(to)).is_some_and(|(a, b)| a != b) =>
        {
            "their sizes differ"
        }
        _ => return Ok(()),
    };
    Err(check.error(format!("cannot cast from {} to {}: {why}", check.show(from), check.show(to))).into())
}

pub fn address_space_cast(check: &Check) -> CheckResult {
    let differs = check.op.operand_type(0) != check.op.result_type(0);
    check.require(differs || !check.op.context.language.follows_llvm_verifier, || {
        "needs two different address spaces".into()
    })?;
    arith::keeps_shape(check)
}

/// The position of an `extractvalue` or `insertvalue` must lead to a member of the type that is extracted or
/// inserted.
pub fn member(check: &Check) -> CheckResult {
    let op = check.op;
    let mut ty = check.op.operand_type(0);
    for &index in op.position() {
        let member = index.try_into().ok().and_then(|index| check.kind(ty).member(index));
        ty = member.ok_or_else(|| check.error(format!("finds no member {index} in {}", check.show(ty))))?;
    }
    let actual = if op.def() == &llvm::INSERT_VALUE { op.operand_type(1) } else { op.result_type(0) };
    check.require(actual == ty, || {
        format!("means a member of type {}, not {}", check.show(ty), check.show(actual))
    })
}

/// Each entry of the mask picks a lane of the two operands, or is -1 for poison.
pub fn shuffle(check: &Check) -> CheckResult {
    let source = check.kind(check.op.operand_type(0));
    let result = check.kind(check.op.result_type(0));
    let mask = check.op.numbers("mask");
    let lanes = 2 * i128::from(source.element_count().unwrap_or(0));
    if let Some(lane) = mask.iter().find(|lane| !(-1..lanes).contains(*lane)) {
        return Err(check.error(format!("picks lane {lane}, but its operands have {lanes} lanes")).into());
    }
    check.require(
        result.element() == source.element() && result.element_count() == Some(mask.len() as u64),
        || "gives one element of its operands for each entry of its mask".into(),
    )
}

/// An intrinsic such as `llvm.sadd.with.overflow` gives its result together with a flag.
pub fn overflowing(check: &Check) -> CheckResult {
    super::gives_pair_with_flag(check, check.op.operand_type(0))
}

pub fn swap_bytes(check: &Check) -> CheckResult {
    let width = check.kind(check.op.context.scalar_of(check.op.result_type(0))).int_width();
    let holds =
        !check.op.context.language.follows_llvm_verifier || width.is_some_and(|width| width % 16 == 0);
    check.require(holds, || "needs an even number of bytes".into())
}
