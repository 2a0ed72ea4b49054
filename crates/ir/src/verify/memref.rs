//! Rules for the ops of the memref dialect, but for the views, which are in `views`.

use super::{Check, CheckResult, symbols};
use crate::dialects::memref;
use crate::table::Effects;
use crate::{AttrKind, DYNAMIC, Meaning, MemRefType, Op, Type, TypeKind, plural};

/// A type that the row has already required to be a memref.
pub(super) fn memref_of<'a>(check: &Check<'a>, ty: Type) -> CheckResult<&'a MemRefType> {
    check.kind(ty).as_memref().ok_or_else(|| check.error("needs a memref type").into())
}

/// The number of dimensions. An unranked memref counts as having none.
pub(super) fn rank(memref: &MemRefType) -> usize {
    memref.shape.as_deref().map_or(0, <[i64]>::len)
}

/// An alignment, if the op has one, is a power of two.
pub(super) fn alignment(check: &Check) -> CheckResult {
    let is_valid = |bytes: i128| bytes > 0 && bytes.count_ones() == 1;
    check.require(check.op.int("alignment").is_none_or(is_valid), || {
        "needs an alignment that is a power of 2".into()
    })
}

/// An allocation has an operand for each size and each symbol of its layout that its type leaves open.
pub fn allocation(check: &Check) -> CheckResult {
    let op = check.op;
    let ty = check.op.result_type(0);
    let memref = memref_of(check, ty)?;
    let dynamic = |sizes: &[i64]| sizes.iter().filter(|&&size| size == DYNAMIC).count();
    let symbols = match memref.layout.map(|layout| &op.context[layout]) {
        Some(AttrKind::AffineMap(map)) => map.symbols as usize,
        Some(AttrKind::Strided { strides, offset }) => dynamic(strides) + dynamic(&[*offset]),
        _ => 0,
    };
    let sizes = dynamic(memref.shape.as_deref().unwrap_or_default());
    for (port, noun, wanted) in [("sizes", "dynamic size", sizes), ("symbols", "layout symbol", symbols)] {
        let given = op.port(port).len();
        check.require(given == wanted, || {
            format!("needs {} for {}, but has {given}", plural(wanted, noun), check.show(ty))
        })?;
    }
    let has_frame = op.meaning() != Meaning::Alloca
        || check.parent().is_some_and(|parent| parent.meaning() != Meaning::Module);
    check.require(has_frame, || "must be inside a function".into())?;
    // An allocation, unlike an access, may give zero for "any alignment".
    if op.int("alignment") == Some(0) { Ok(()) } else { alignment(check) }
}

/// A load or a store has one index for each dimension.
pub fn access(check: &Check) -> CheckResult {
    let op = check.op;
    let given = check.op.port("indices").len();
    let ty = op.body.type_of(op.port("memref")[0]);
    let rank = rank(memref_of(check, ty)?);
    check.require(given == rank, || {
        format!("needs one index for each dimension of {}: {rank}, not {given}", check.show(ty))
    })?;
    alignment(check)
}

/// The operation of a `memref.atomic_rmw` must suit its type. The names of those on floats end in `f`.
pub fn atomic_update(check: &Check) -> CheckResult {
    let ty = check.op.result_type(0);
    let kind = check.op.enum_case("kind");
    let word = kind.map_or("assign", |case| memref::ATOMIC_KINDS[case]);
    let fits = match check.kind(ty) {
        TypeKind::Float(_) => word == "assign" || word.ends_with('f'),
        other => matches!(other, TypeKind::Int { .. }) && !word.ends_with('f'),
    };
    check.require(fits, || format!("cannot apply {word} to {}", check.show(ty)))?;
    access(check)
}

/// Checks a `memref.generic_atomic_rmw`, whose region computes the new value from the old.
pub fn atomic_body(check: &Check) -> CheckResult {
    let op = check.op;
    let body = check.op.body;
    let arguments = body.entry(body.regions(op.op)[0]).map_or(&[][..], |entry| body.arguments(entry));
    check.has_types("a body with arguments", arguments, body.types_of(op.results()))?;
    let is_pure = |inner: Op| {
        body.meaning(inner).is_terminator()
            || matches!(body.meaning(inner).effects(), Effects::None | Effects::Traps)
    };
    check.require(body.nested_ops(body.regions(op.op)[0]).all(is_pure), || {
        "may run its body many times, so that may have no side effects".into()
    })?;
    access(check)
}

pub fn atomic_yield(check: &Check) -> CheckResult {
    let Some(parent) = check.parent() else { return Ok(()) };
    let receiver = || (format!("{} gives", parent.name()), parent.span());
    check.hands_over("yields", check.op.operands(), parent.body.types_of(parent.results()), receiver)
}

pub fn prefetch(check: &Check) -> CheckResult {
    let is_valid = matches!(check.op.int("localityHint"), Some(0..=3));
    check.require(is_valid, || "needs a locality from 0 to 3".into()).and_then(|()| access(check))
}

/// Checks a `memref.dma_start`.
pub fn transfer(check: &Check) -> CheckResult {
    check.require(check.op.transfer_operands().is_some(), || {
        "needs a source, a target, a count and a tag, each memref with its indices, and two strides or none".into()
    })
}

pub fn dim(check: &Check) -> CheckResult {
    let shape = &memref_of(check, check.op.operand_type(0))?.shape;
    check.require(shape.as_deref() != Some(&[]), || "needs a memref with at least one dimension".into())
}

/// Whether two lists of sizes could be the same at run time.
pub(super) fn may_be_equal(a: &[i64], b: &[i64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| a == b || a == DYNAMIC || b == DYNAMIC)
}

fn shapes_may_be_equal(a: &MemRefType, b: &MemRefType) -> bool {
    a.shape.as_deref().zip(b.shape.as_deref()).is_none_or(|(a, b)| may_be_equal(a, b))
}

pub fn copy(check: &Check) -> CheckResult {
    let from = check.op.operand_type(0);
    let to = check.op.operand_type(1);
    let source = memref_of(check, from)?;
    let target = memref_of(check, to)?;
    check.require(source.element == target.element && shapes_may_be_equal(source, target), || {
        format!("needs one shape and element type, but has {} and {}", check.show(from), check.show(to))
    })
}

/// A `memref.cast` may add or drop static knowledge of sizes and strides, but may not contradict any.
pub fn cast(check: &Check) -> CheckResult {
    let context = check.op.context;
    let from = check.op.operand_type(0);
    let to = check.op.result_type(0);
    let source = memref_of(check, from)?;
    let target = memref_of(check, to)?;
    let refusal = |why: &str| format!("cannot cast from {} to {}: {why}", check.show(from), check.show(to));
    check.require(source.element == target.element, || refusal("their elements differ"))?;
    check.require(source.space == target.space, || refusal("their memory spaces differ"))?;
    check.require(source.shape.is_some() || target.shape.is_some(), || refusal("both are unranked"))?;
    check.require(shapes_may_be_equal(source, target), || refusal("their shapes differ"))?;
    if source.layout == target.layout || source.shape.is_none() || target.shape.is_none() {
        return Ok(());
    }
    let Some(((source_strides, source_offset), (target_strides, target_offset))) =
        source.strides(context).zip(target.strides(context))
    else {
        return Err(check.error(refusal("their layouts differ")).into());
    };
    // The stride of a dimension of size 1 is never used.
    let unused = |memref: &MemRefType, dimension: usize| {
        memref.shape.as_ref().is_some_and(|shape| shape[dimension] == 1)
    };
    let strides_fit = (0..rank(source)).all(|n| {
        unused(source, n) || unused(target, n) || may_be_equal(&source_strides[n..=n], &target_strides[n..=n])
    });
    check.require(strides_fit && may_be_equal(&[source_offset], &[target_offset]), || {
        refusal("their layouts differ")
    })
}

/// A `memref.global` has a static shape, and any initial value has that shape too.
pub fn global(check: &Check) -> CheckResult {
    let op = check.op;
    symbols::definition(check)?;
    let memref = op.type_attr("type").and_then(|ty| check.kind(ty).as_memref());
    let Some(memref) =
        memref.filter(|memref| memref.shape.as_ref().is_some_and(|shape| !shape.contains(&DYNAMIC)))
    else {
        return Err(check.error("needs a memref type with a static shape").into());
    };
    if let Some(value) = op.kind("initial_value").filter(|&value| *value != AttrKind::Unit) {
        let fits = value.value_type().is_some_and(|ty| match check.kind(ty) {
            TypeKind::Tensor { shape, element, .. } => *shape == memref.shape && *element == memref.element,
            _ => false,
        });
        check.require(fits, || "needs an initial value with its shape and element type".into())?;
    }
    alignment(check)
}

/// A `memref.get_global` has the type of the global that it names.
pub fn get_global(check: &Check) -> CheckResult {
    let Some(name) = check.op.addressed_symbol() else { return Ok(()) };
    let global = check.resolve(name)?;
    let global_type = if global.def() == &memref::GLOBAL { global.type_attr("type") } else { None };
    let message = match global_type {
        Some(ty) if ty == check.op.result_type(0) => return Ok(()),
        Some(ty) => format!("needs the type of the global, which is {}", check.show(ty)),
        None => format!("needs a memref.global, not a {}", global.name()),
    };
    Err(check.error(message).note(global.span(), "it is defined here").into())
}
