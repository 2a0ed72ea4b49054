//! The expansion of ops on vectors into ops on their lanes.

use phiground_ir::dialects::llvm;
use phiground_ir::table::{Cast, IntPredicate};
use phiground_ir::{Meaning, Op, OpRef, StructType, Type, TypeKind, Value};

use super::emit::Emitter;
use super::rewrite::{Parts, Source};
use super::{Declaration, Shape, Stage, intrinsics, masked};

/// Whether an op that has a vector for an operand or a result works on its lanes.
pub(super) fn computes(op: OpRef) -> bool {
    use Meaning::*;
    is_lanewise(op.meaning())
        || matches!(op.meaning(), ExtractElement | InsertElement | Shuffle)
        || op.is_splat()
        || intrinsics::name(op).is_some()
}

/// Whether an op that only moves a vector is still best done lane by lane. `has_lanes` says that its first operand
/// has been split, and `is_demanded` that its result would be.
pub(super) fn is_better_by_lanes(op: OpRef, has_lanes: bool, is_demanded: bool) -> bool {
    let has_addressable_lanes = |ty: Type| {
        let width = op.context[op.context.scalar_of(ty)].scalar_width();
        width.is_none_or(|width| width % 8 == 0) && !op.is_volatile() && !op.is_atomic()
    };
    match op.meaning() {
        Meaning::Load => op.def() == &llvm::LOAD && is_demanded && has_addressable_lanes(op.result_type(0)),
        Meaning::Store => op.def() == &llvm::STORE && has_lanes && has_addressable_lanes(op.operand_type(0)),
        Meaning::Cast(Cast::Bits) => {
            has_lanes && op.context.same_shape(op.operand_type(0), op.result_type(0))
        }
        _ => false,
    }
}

/// Whether each lane of the results depends only on the same lane of the operands.
fn is_lanewise(meaning: Meaning) -> bool {
    use Meaning::*;
    match meaning {
        Int(_) | Wide(_) | Unary(_) | Overflowing(_) | Saturating(_) | IntPower | ThreeWay { .. } => true,
        FunnelLeft | FunnelRight | CompareInts | CompareFloats | Select | Identity | ElementAddress => true,
        Float(_) | Math(_) | MulAdd | IsFloatClass | IsFloat(_) | InverseSqrt | SinCos | Clamp => true,
        Cast(cast) => cast != self::Cast::Bits,
        _ => false,
    }
}

/// The parts of each result, or `None` if we know no expansion.
pub(super) fn expand(
    emit: &mut Emitter,
    source: &Source,
    declarations: &mut Vec<Declaration>,
) -> Option<Vec<Parts>> {
    let operands = &source.operands[..];
    let result = source.result_types.first().and_then(|&ty| shape(emit, ty));
    let lanes = match source.meaning {
        meaning if is_lanewise(meaning) || meaning == Meaning::Cast(Cast::Bits) => {
            return lanewise(emit, source, |emit, operands, types| emit.like(source.op, operands, types));
        }
        Meaning::ExtractElement => vec![extract(emit, &operands[0], operands[1][0])],
        Meaning::InsertElement => insert(emit, &operands[0], operands[1][0], operands[2][0]),
        Meaning::Shuffle => {
            let both = operands.concat();
            let mask = emit.view(source.op).numbers("mask").to_vec();
            let poison = emit.build.poison(result?.part);
            let pick = |&index: &i128| usize::try_from(index).map_or(poison, |index| both[index]);
            mask.iter().map(pick).collect()
        }
        Meaning::Load => {
            let Shape { part, count } = result?;
            let load = |index| {
                let address = masked::lane_address(emit, operands[0][0], index, part);
                masked::load(emit, address, part)
            };
            (0..count).map(load).collect()
        }
        Meaning::Store => {
            for (index, &lane) in operands[0].iter().enumerate() {
                let address = masked::lane_address(emit, operands[1][0], index, emit.type_of(lane));
                masked::store(emit, address, lane);
            }
            return Some(Vec::new());
        }
        _ if emit.view(source.op).is_splat() => vec![*operands.first()?.first()?; result?.count],
        _ => return intrinsics::expand(emit, source, declarations),
    };
    Some(vec![lanes])
}

pub(super) fn shape(emit: &Emitter, ty: Type) -> Option<Shape> {
    Stage::Vectors.shape(emit.build.context, ty)
}

/// Has `scalar_op` write one op for each lane, from that lane's operands and result types. A scalar among the
/// operands, such as the base of a `getelementptr`, serves all lanes.
pub(super) fn lanewise(
    emit: &mut Emitter,
    source: &Source,
    mut scalar_op: impl FnMut(&mut Emitter, &[Value], &[Type]) -> Op,
) -> Option<Vec<Parts>> {
    let count = source.operands.iter().map(Vec::len).max()?;
    if source.operands.iter().any(|lanes| lanes.len() != 1 && lanes.len() != count) {
        return None;
    }
    let types = Vec::from_iter(source.result_types.iter().map(|&ty| lane_type(emit, ty)));
    let mut results = vec![Parts::new(); types.len()];
    for index in 0..count {
        let operands = Vec::from_iter(source.operands.iter().map(|lanes| lanes[index % lanes.len()]));
        let op = scalar_op(emit, &operands, &types);
        for (lanes, &lane) in results.iter_mut().zip(emit.build.body.results(op)) {
            lanes.push(lane);
        }
    }
    for (lanes, &ty) in results.iter_mut().zip(&source.result_types) {
        if let Some(fields) = fields_of(emit, ty) {
            *lanes = vec![gather_structs(emit, lanes, &fields, ty)?];
        }
    }
    Some(results)
}

/// The type of one lane of a vector, or of a struct of vectors such as `llvm.sadd.with.overflow` gives.
fn lane_type(emit: &mut Emitter, ty: Type) -> Type {
    let Some(fields) = fields_of(emit, ty) else { return emit.build.context.scalar_of(ty) };
    let fields = fields.iter().map(|&field| emit.build.context.scalar_of(field)).collect();
    emit.build.context.intern_type(TypeKind::Struct(StructType {
        name: None,
        fields: Some(fields),
        packed: false,
    }))
}

pub(super) fn fields_of(emit: &Emitter, ty: Type) -> Option<Box<[Type]>> {
    match &emit.build.context[ty] {
        TypeKind::Struct(StructType { fields, .. }) => fields.clone(),
        _ => None,
    }
}

/// Turns a struct of scalars for each lane into one struct of vectors.
fn gather_structs(emit: &mut Emitter, structs: &[Value], fields: &[Type], ty: Type) -> Option<Value> {
    let mut vectors = Vec::new();
    for (index, &field) in fields.iter().enumerate() {
        let Shape { part, .. } = shape(emit, field).filter(|shape| shape.count == structs.len())?;
        let lanes = Vec::from_iter(structs.iter().map(|&lane| emit.extract_field(lane, index, part)));
        vectors.push(emit.join(&lanes, field));
    }
    Some(emit.aggregate(&vectors, ty))
}

/// The lane at an index. An index past the end gives poison, for which any lane will do.
fn extract(emit: &mut Emitter, lanes: &[Value], index: Value) -> Value {
    if let Some(known) = constant_index(emit, index) {
        return lanes.get(known).copied().unwrap_or(lanes[0]);
    }
    let index = emit.resize(index, Type::I32);
    (1..).zip(&lanes[1..]).fold(lanes[0], |chosen, (position, &lane)| {
        let is_meant = emit.compare_with(IntPredicate::Eq, index, position);
        emit.select(is_meant, lane, chosen)
    })
}

pub(super) fn insert(emit: &mut Emitter, lanes: &[Value], element: Value, index: Value) -> Parts {
    if let Some(known) = constant_index(emit, index) {
        let mut lanes = lanes.to_vec();
        if let Some(lane) = lanes.get_mut(known) {
            *lane = element;
        }
        return lanes;
    }
    let index = emit.resize(index, Type::I32);
    let update = |(position, &lane)| {
        let is_meant = emit.compare_with(IntPredicate::Eq, index, position);
        emit.select(is_meant, element, lane)
    };
    (0..).zip(lanes).map(update).collect()
}

/// The value of a constant index, which has no sign.
fn constant_index(emit: &Emitter, index: Value) -> Option<usize> {
    let unused = 128 - emit.width(emit.type_of(index)).clamp(1, 128);
    let known = emit.constant_of(index)? as u128 & u128::MAX >> unused;
    Some(known.try_into().unwrap_or(usize::MAX))
}
