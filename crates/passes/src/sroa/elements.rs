//! Splitting a memref whose indices are all constant into one slot for each element that is used.
//!
//! A *slot* is the memory of an alloca. Splitting handles only loads and stores, so a copy or a `memref.dim`
//! is first *restated*: it becomes a load and a store for each element, or a constant.

use phiground_ir::dialects::memref;
use phiground_ir::{Body, Context, Label, MemRefType, Type, TypeKind};

use super::Split;
use crate::slots::{self, KeepReason, MAX_ELEMENTS, Obstacle, Role, Slot, SlotUse, memrefs};

/// Decides whether the slot can be split now or must be restated first, or returns what prevents both.
pub(super) fn plan(slot: &Slot, uses: &[SlotUse], context: &Context, body: &Body) -> Result<Split, Obstacle> {
    let mut needs_restating = false;
    for used in uses {
        needs_restating |= memrefs::needs_restating(slot, used, context, body)?;
        if matches!(used.role, Role::Load | Role::Store) {
            element(slot, used, context, body)?;
        }
    }
    // A copy becomes a load and a store for each element. Any other use costs the same at every size.
    if slot.count > Some(MAX_ELEMENTS) && uses.iter().any(|used| used.is_access() && !used.is_typed()) {
        return Err(KeepReason::LongArray.at(slot.alloca));
    }
    // Under another layout, two sets of indices may mean one element.
    if context[body.type_of(slot.address)].as_memref().is_some_and(|memref| memref.layout.is_some()) {
        return Err(KeepReason::Layout.at(slot.alloca));
    }
    Ok(if needs_restating { Split::Restate } else { Split::Elements })
}

/// Restates each use that is still in the body. A copy from the slot to itself is listed twice.
pub(super) fn restate(slot: &Slot, uses: &[SlotUse], context: &mut Context, body: &mut Body) {
    for used in uses {
        if body.block_of(used.op).is_some() {
            memrefs::restate(slot, used, context, body);
        }
    }
}

/// Makes a slot for each element that is accessed, points the accesses at those slots, and returns them.
pub(super) fn split(slot: &Slot, uses: &[SlotUse], context: &mut Context, body: &mut Body) -> Vec<Slot> {
    let accesses = uses.iter().filter(|used| used.is_access());
    let mut accesses: Vec<_> =
        accesses.filter_map(|used| Some((element(slot, used, context, body).ok()?, used))).collect();
    accesses.sort_unstable_by_key(|&(element, _)| element);
    let stem = slot.stem(uses, context, body);
    let shape = memrefs::shape(slot, context, body).to_vec();
    let cell = cell_type(slot, context, body);
    let attributes = body.attributes(slot.alloca).to_vec();
    let mut pieces = Vec::new();
    for accesses in accesses.chunk_by(|a, b| a.0 == b.0) {
        let alloca = slots::builder(slot.alloca, context, body).op(&memref::ALLOCA, &[], &[cell]);
        let address = body.result(alloca);
        let name = memrefs::indices(accesses[0].0, &shape)
            .fold(stem.clone(), |name, index| format!("{name}.{index}"));
        body.set_attributes(alloca, attributes.iter().copied());
        body.set_label(address, Label::Text(context.name(&name)));
        for (_, used) in accesses {
            // The indices go: a store keeps its value and the new address, and a load keeps only the address.
            let stored = body.operands(used.op)[0];
            body.set_operands(used.op, &[stored, address][usize::from(used.role == Role::Load)..]);
        }
        pieces.push(Slot { alloca, address, count: Some(1), ..*slot });
    }
    pieces
}

/// The place in row-major order of the element that a load or store means.
fn element(slot: &Slot, used: &SlotUse, context: &Context, body: &Body) -> Result<u64, Obstacle> {
    let indices = memrefs::index_operands(used, body);
    let shape = memrefs::shape(slot, context, body);
    if indices.len() != shape.len() || slot.count == Some(0) {
        return Err(KeepReason::OutOfBounds.at(used.op));
    }
    indices.iter().zip(shape).try_fold(0, |place, (&index, &size)| {
        match body.constant_int(context, body.resolve(index)) {
            Some(index) if (0..size.into()).contains(&index) => Ok(place * size as u64 + index as u64),
            Some(_) => Err(KeepReason::OutOfBounds.at(used.op)),
            None => Err(KeepReason::ComputedIndex.at(used.op)),
        }
    })
}

/// The type of a new slot: a memref of rank 0, in the memory space of the old one.
fn cell_type(slot: &Slot, context: &mut Context, body: &Body) -> Type {
    let space = context[body.type_of(slot.address)].as_memref().and_then(|memref| memref.space);
    let cell = MemRefType { shape: Some([].into()), element: slot.element, layout: None, space };
    context.intern_type(TypeKind::MemRef(cell))
}
