//! The expansion of the intrinsics on vectors that have no `Meaning`: reductions, permutations and masks.
//!
//! Such an intrinsic is a call in LLVM IR, and a row or an `llvm.call_intrinsic` in MLIR. All three go by its name.
//! Nothing has checked the types of a call, so an expansion gives up on any that do not fit.

use phiground_ir::dialects::llvm;
use phiground_ir::table::IntPredicate;
use phiground_ir::{Meaning, OpDef, OpRef, Type, TypeKind, Value};

use super::emit::Emitter;
use super::rewrite::{Parts, Source};
use super::{Declaration, Shape, masked, sse, vectors};

/// The first word of each intrinsic that applies its scalar form to every lane.
#[rustfmt::skip]
const LANEWISE: &[&str] = &[
    "arithmetic", "canonicalize", "fptosi", "fptoui", "frexp", "maximumnum", "minimumnum", "modf", "ptrmask", "sincos",
    "smul", "sshl", "umul", "ushl",
];

/// The name of the intrinsic that the op stands for, without `llvm.`.
pub(super) fn name(op: OpRef<'_>) -> Option<&str> {
    if !op.split_bundles().1.is_empty() {
        return None;
    }
    match op.meaning() {
        Meaning::Call => op.context[op.callee()?].strip_prefix("llvm."),
        Meaning::Other(_) if op.def() == &llvm::CALL_INTRINSIC => op.text("intrin")?.strip_prefix("llvm."),
        Meaning::Other(_) => op.def().name.strip_prefix("llvm.intr."),
        _ => None,
    }
}

pub(super) fn expand(
    emit: &mut Emitter,
    source: &Source,
    declarations: &mut Vec<Declaration>,
) -> Option<Vec<Parts>> {
    let name = name(emit.view(source.op))?.to_owned();
    let words = Vec::from_iter(name.trim_start_matches("experimental.").split('.'));
    let result = source.result_types.first().and_then(|&ty| vectors::shape(emit, ty));
    let lanes = match (&words[..], &source.operands[..]) {
        (["masked", kind, ..], _) => return masked::expand(emit, kind, source),
        (["x86", _, rest @ ..], _) => return sse::expand(emit, rest, source),
        ([first, ..], _) if LANEWISE.contains(first) => return lanewise(emit, &name, source, declarations),
        (["vector", "reduce", kind, ..], [_] | [_, _]) => {
            vec![reduce(emit, kind, &source.operands.concat())?]
        }
        (["vector", "reverse", ..], [lanes]) => lanes.iter().rev().copied().collect(),
        (["vector", "extract", ..], [lanes, ..]) => {
            lanes.get(position(emit, source)?..)?.get(..result?.count)?.to_vec()
        }
        (["vector", "insert", ..], [target, inserted, ..]) => {
            let mut lanes = target.clone();
            lanes.get_mut(position(emit, source)?..)?.get_mut(..inserted.len())?.copy_from_slice(inserted);
            lanes
        }
        (["vector", "splice", direction, ..], [first, second, offset]) => {
            let offset = emit.constant_of(offset[0])?;
            let offset = if *direction == "right" { -offset } else { offset };
            let start =
                if offset < 0 || *direction == "right" { first.len() as i128 + offset } else { offset };
            [&first[..], second].concat().get(start.try_into().ok()?..)?.get(..first.len())?.to_vec()
        }
        (["vector", kind, ..], all @ [first, ..]) if kind.starts_with("interleave") => {
            let across = |index| all.iter().filter_map(move |lanes: &Parts| lanes.get(index).copied());
            (0..first.len()).flat_map(across).collect()
        }
        (["vector", kind, ..], [lanes]) if kind.starts_with("deinterleave") => {
            vec![deinterleave(emit, lanes, *source.result_types.first()?)?]
        }
        (["vector", "compress", ..], [lanes, mask, others]) => compress(emit, lanes, mask, others)?,
        (["stepvector", ..], []) => {
            let Shape { part, count } = result.filter(|shape| is_int(emit, shape.part))?;
            (0..count).map(|index| emit.int(index as i128, part)).collect()
        }
        (["get", "active", "lane", "mask", ..], [base, end]) => {
            active_lanes(emit, base[0], end[0], result?.count)?
        }
        (["cttz", "elts", ..], [lanes, _]) => {
            vec![first_set_lane(emit, lanes, *source.result_types.first()?)?]
        }
        _ => return None,
    };
    Some(vec![lanes])
}

fn is_int(emit: &Emitter, ty: Type) -> bool {
    matches!(emit.build.context[ty], TypeKind::Int { .. })
}

/// Calls the scalar form of an intrinsic for each lane.
fn lanewise(
    emit: &mut Emitter,
    name: &str,
    source: &Source,
    declarations: &mut Vec<Declaration>,
) -> Option<Vec<Parts>> {
    let is_call = source.meaning == Meaning::Call;
    if !is_call && emit.view(source.op).def() != &llvm::CALL_INTRINSIC {
        return vectors::lanewise(emit, source, |emit, operands, types| {
            emit.like(source.op, operands, types)
        });
    }
    let [_] = source.result_types[..] else { return None };
    // In `fptosi.sat.v4i32.v4f32`, each `v4` goes.
    let words = name.split('.').map(|word| match word.strip_prefix('v') {
        Some(rest) => rest.trim_start_matches(|digit: char| digit.is_ascii_digit()),
        None => word,
    });
    let name = emit.build.context.name(&format!("llvm.{}", Vec::from_iter(words).join(".")));
    let callee = emit.build.context.symbol_attr(name);
    vectors::lanewise(emit, source, |emit, operands, types| {
        let parameters = emit.build.body.types_of(operands).collect();
        let ty = TypeKind::LlvmFunction { result: types[0], parameters, variadic: false };
        declarations.push(Declaration { name, ty: emit.build.context.intern_type(ty) });
        let call = emit.build.op(&llvm::CALL, operands, types);
        emit.build.set(call, "callee", callee);
        call
    })
}

/// Combines the scalars from left to right, which is the order that a sum of floats must have.
fn reduce(emit: &mut Emitter, kind: &str, scalars: &[Value]) -> Option<Value> {
    let def: &OpDef = match kind {
        "add" => &llvm::ADD,
        "mul" => &llvm::MUL,
        "and" => &llvm::AND,
        "or" => &llvm::OR,
        "xor" => &llvm::XOR,
        "smax" => &llvm::SMAX,
        "smin" => &llvm::SMIN,
        "umax" => &llvm::UMAX,
        "umin" => &llvm::UMIN,
        "fadd" => &llvm::FADD,
        "fmul" => &llvm::FMUL,
        "fmax" => &llvm::MAXNUM,
        "fmin" => &llvm::MINNUM,
        "fmaximum" => &llvm::MAXIMUM,
        "fminimum" => &llvm::MINIMUM,
        _ => return None,
    };
    let ty = emit.type_of(scalars[0]);
    let suits = match emit.build.context[ty] {
        TypeKind::Float(_) => kind.starts_with('f'),
        _ => is_int(emit, ty) && !kind.starts_with('f'),
    };
    if !suits || scalars.iter().any(|&scalar| emit.type_of(scalar) != ty) {
        return None;
    }
    scalars.iter().copied().reduce(|total, scalar| emit.apply(def, &[total, scalar]))
}

/// The lane at which a subvector starts: a property of the row, or the last argument of the call.
fn position(emit: &Emitter, source: &Source) -> Option<usize> {
    let last = || emit.constant_of(source.operands.last()?[0]);
    emit.view(source.op).int("pos").or_else(last)?.try_into().ok()
}

/// Deals the lanes out to the fields of a struct in turn.
fn deinterleave(emit: &mut Emitter, lanes: &[Value], ty: Type) -> Option<Value> {
    let fields = vectors::fields_of(emit, ty)?;
    let mut dealt = Vec::new();
    for (first, &field) in fields.iter().enumerate() {
        let Shape { part, count } = vectors::shape(emit, field)?;
        if part != emit.type_of(lanes[0]) || count * fields.len() != lanes.len() {
            return None;
        }
        let own = Vec::from_iter(lanes[first..].iter().step_by(fields.len()).copied());
        dealt.push(emit.join(&own, field));
    }
    Some(emit.aggregate(&dealt, ty))
}

/// Moves the active lanes to the front, over those of `others`.
fn compress(emit: &mut Emitter, lanes: &[Value], mask: &[Value], others: &[Value]) -> Option<Parts> {
    // Each lane may go to any place, so the work is quadratic.
    const MAX_LANES: usize = 256;
    let fits = emit.type_of(mask[0]) == Type::I1 && emit.type_of(lanes[0]) == emit.type_of(others[0]);
    if !fits || lanes.len().max(others.len()) > MAX_LANES {
        return None;
    }
    let nowhere = emit.int(-1, Type::I32);
    let mut next = emit.int(0, Type::I32);
    let mut compressed = others.to_vec();
    for (&lane, &is_active) in lanes.iter().zip(mask) {
        let place = emit.select(is_active, next, nowhere);
        compressed = vectors::insert(emit, &compressed, lane, place);
        let step = emit.resize(is_active, Type::I32);
        next = emit.apply(&llvm::ADD, &[next, step]);
    }
    Some(compressed)
}

/// Lane `i` says whether `base + i`, which does not wrap, is below `end`.
fn active_lanes(emit: &mut Emitter, base: Value, end: Value, count: usize) -> Option<Parts> {
    let ty = emit.type_of(base);
    if !is_int(emit, ty) || emit.type_of(end) != ty {
        return None;
    }
    let remaining = emit.apply(&llvm::USUB_SAT, &[end, base]);
    let remaining = if emit.width(ty) < 32 { emit.resize(remaining, Type::I32) } else { remaining };
    Some((0..count).map(|index| emit.compare_with(IntPredicate::Ugt, remaining, index as i128)).collect())
}

/// The index of the first lane that is not zero, or else the number of lanes.
fn first_set_lane(emit: &mut Emitter, lanes: &[Value], ty: Type) -> Option<Value> {
    if !is_int(emit, ty) || !is_int(emit, emit.type_of(lanes[0])) {
        return None;
    }
    let none = emit.int(lanes.len() as i128, ty);
    Some(lanes.iter().enumerate().rfold(none, |later, (index, &lane)| {
        let is_set = emit.compare_with(IntPredicate::Ne, lane, 0);
        let index = emit.int(index as i128, ty);
        emit.select(is_set, index, later)
    }))
}
