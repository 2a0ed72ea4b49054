//! The shape and the indices of a memref slot, which is the memory of a `memref.alloca`.
//!
//! Splitting and promotion handle only loads and stores, so the other uses are *restated* first. A
//! `memref.dim` (the role `Measure`) becomes a constant, and a `memref.copy` becomes a load and a store for
//! each element.

use phiground_ir::dialects::memref;
use phiground_ir::{Body, Context, Type, Value};

use super::{KeepReason, Obstacle, Role, Slot, SlotUse};

/// Whether the use must go through [`restate`] before its slot can be split or promoted.
pub(crate) fn needs_restating(
    slot: &Slot,
    used: &SlotUse,
    context: &Context,
    body: &Body,
) -> Result<bool, Obstacle> {
    match used.role {
        Role::Measure => {
            dimension(slot, used, context, body).map(|_| true).ok_or(KeepReason::ComputedIndex.at(used.op))
        }
        Role::CopyFrom | Role::CopyInto => {
            let rank = shape(slot, context, body).len();
            let has_rank =
                |&side: &Value| context[body.type_of(side)].shape().is_some_and(|shape| shape.len() == rank);
            body.operands(used.op).iter().all(has_rank).then_some(true).ok_or(KeepReason::Escapes.at(used.op))
        }
        _ => Ok(false),
    }
}

/// Replaces a size query or a copy, and leaves any other use alone.
pub(crate) fn restate(slot: &Slot, used: &SlotUse, context: &mut Context, body: &mut Body) {
    let mut build = super::builder(used.op, context, body);
    match (used.role, build.body.operands(used.op)) {
        (Role::Measure, _) => {
            let size = dimension(slot, used, build.context, build.body).unwrap_or_default();
            let size = build.integer(size.into(), Type::INDEX);
            build.body.replace_op(used.op, size);
        }
        (Role::CopyFrom | Role::CopyInto, &[source, target]) => {
            let shape = shape(slot, build.context, build.body).to_vec();
            // One constant is made for each index value, and all dimensions share them.
            let longest = if slot.count == Some(0) { None } else { shape.iter().copied().max() };
            let numbers: Vec<Value> =
                (0..longest.unwrap_or(0)).map(|number| build.integer(number.into(), Type::INDEX)).collect();
            for element in 0..slot.count.unwrap_or(0) {
                let indices: Vec<Value> =
                    indices(element, &shape).map(|index| numbers[index as usize]).collect();
                let value = build.value(&memref::LOAD, &[&[source], &indices[..]].concat(), slot.element);
                build.op(&memref::STORE, &[&[value, target], &indices[..]].concat(), &[]);
            }
            build.body.remove(used.op);
        }
        _ => {}
    }
}

pub(crate) fn shape<'a>(slot: &Slot, context: &'a Context, body: &Body) -> &'a [i64] {
    context[body.type_of(slot.address)].shape().unwrap_or_default()
}

/// The indices of an element, given its place in row-major order.
pub(crate) fn indices(element: u64, shape: &[i64]) -> impl Iterator<Item = u64> {
    let mut stride: u64 = shape.iter().map(|&size| size as u64).product();
    shape.iter().map(move |&size| {
        stride /= size as u64;
        element / stride % size as u64
    })
}

/// The index operands of a load or store.
pub(crate) fn index_operands<'a>(used: &SlotUse, body: &'a Body) -> &'a [Value] {
    &body.operands(used.op)[if used.role == Role::Load { 1 } else { 2 }..]
}

/// The size that a `memref.dim` asks for, if it names a dimension by a constant.
fn dimension(slot: &Slot, used: &SlotUse, context: &Context, body: &Body) -> Option<i64> {
    let position = body.constant_int(context, body.operands(used.op)[1])?;
    shape(slot, context, body).get(usize::try_from(position).ok()?).copied()
}
