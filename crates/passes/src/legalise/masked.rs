//! Memory accesses by lane, and the `llvm.masked.*` intrinsics.
//!
//! A lane that the mask leaves out may lie at an address that cannot be touched, so each access gets a branch.

use phiground_ir::dialects::llvm::{self, DYNAMIC_INDEX};
use phiground_ir::{Op, Type, Value};

use super::emit::Emitter;
use super::rewrite::{Parts, Source};
use super::{Shape, vectors};

/// Expands `llvm.masked.KIND`.
pub(super) fn expand(emit: &mut Emitter, kind: &str, source: &Source) -> Option<Vec<Parts>> {
    // Before LLVM 22, an `i32` among the arguments gave the alignment.
    let typed = source.operands.iter().zip(&source.operand_types);
    let operands = Vec::from_iter(typed.filter(|&(_, &ty)| ty != Type::I32).map(|(lanes, _)| &lanes[..]));
    match (kind, &operands[..]) {
        ("load" | "gather" | "expandload", &[pointers, mask, ref others @ ..]) => {
            let Shape { part, count } = vectors::shape(emit, *source.result_types.first()?)?;
            let others =
                others.first().map_or_else(|| vec![emit.build.poison(part); count], |lanes| lanes.to_vec());
            let addresses = addresses(emit, kind, pointers, mask, &others)?;
            let lane = |index: usize| {
                let load =
                    |emit: &mut Emitter| vec![load(emit, addresses[index], emit.type_of(others[index]))];
                emit.only_if(mask[index], &[others[index]], load)[0]
            };
            Some(vec![(0..mask.len()).map(lane).collect()])
        }
        ("store" | "scatter" | "compressstore", &[lanes, pointers, mask])
            if source.result_types.is_empty() =>
        {
            let addresses = addresses(emit, kind, pointers, mask, lanes)?;
            store_where(emit, mask, &addresses, lanes);
            Some(Vec::new())
        }
        _ => None,
    }
}

pub(super) fn store_where(emit: &mut Emitter, mask: &[Value], addresses: &[Value], lanes: &[Value]) {
    for ((&is_active, &address), &lane) in mask.iter().zip(addresses).zip(lanes) {
        emit.only_if(is_active, &[], |emit| {
            store(emit, address, lane);
            Vec::new()
        });
    }
}

/// The address of each lane, unless the operands do not fit the intrinsic.
fn addresses(
    emit: &mut Emitter,
    kind: &str,
    pointers: &[Value],
    mask: &[Value],
    lanes: &[Value],
) -> Option<Parts> {
    let ty = emit.type_of(lanes[0]);
    let is_pointer = emit.build.context[emit.type_of(pointers[0])].is_pointer();
    if !is_pointer || emit.type_of(mask[0]) != Type::I1 || mask.len() != lanes.len() {
        return None;
    }
    match (kind, pointers) {
        ("gather" | "scatter", _) if pointers.len() == lanes.len() => Some(pointers.to_vec()),
        ("load" | "store", &[base]) if emit.width(ty).is_multiple_of(8) => {
            Some((0..lanes.len()).map(|index| lane_address(emit, base, index, ty)).collect())
        }
        // The active lanes lie side by side, like the elements of an array.
        ("expandload" | "compressstore", &[mut next]) => {
            let advance = |&is_active: &Value| {
                let step = emit.resize(is_active, Type::I64);
                let after = element_address(emit, next, step, ty);
                std::mem::replace(&mut next, after)
            };
            Some(mask.iter().map(advance).collect())
        }
        _ => None,
    }
}

/// The address of a lane of the vector at `base`. The lanes of a vector have no padding between them.
pub(super) fn lane_address(emit: &mut Emitter, base: Value, index: usize, lane: Type) -> Value {
    let offset = emit.int(index as i128 * i128::from(emit.width(lane) / 8), Type::I64);
    element_address(emit, base, offset, Type::I8)
}

fn element_address(emit: &mut Emitter, base: Value, index: Value, element: Type) -> Value {
    let op = emit.build.op(&llvm::GETELEMENTPTR, &[base, index], &[emit.type_of(base)]);
    let element = emit.build.context.type_attr(element);
    let indices = emit.build.context.dense_array_attr(Type::I32, [DYNAMIC_INDEX]);
    emit.build.set(op, "elem_type", element);
    emit.build.set(op, "rawConstantIndices", indices);
    emit.build.body.result(op)
}

pub(super) fn load(emit: &mut Emitter, address: Value, ty: Type) -> Value {
    let op = emit.build.op(&llvm::LOAD, &[address], &[ty]);
    promise_no_alignment(emit, op);
    emit.build.body.result(op)
}

pub(super) fn store(emit: &mut Emitter, address: Value, lane: Value) {
    let op = emit.build.op(&llvm::STORE, &[lane, address], &[]);
    promise_no_alignment(emit, op);
}

/// The vector may be less aligned than its lanes' type, and no scalar access of x86-64 needs more.
fn promise_no_alignment(emit: &mut Emitter, access: Op) {
    let one = emit.build.context.int_attr(1, Type::I64);
    emit.build.set(access, "alignment", one);
}
