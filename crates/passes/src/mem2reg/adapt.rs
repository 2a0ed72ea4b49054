//! Restating every access of a slot as loads and stores of the whole slot, in its own type.
//!
//! Each step is a complete edit that keeps the meaning. A fill or copy becomes a load and a store, which the
//! next round widens if they cover only a part of the slot.
//!
//! A *slot* is the memory of an alloca. To *widen* an access of a part is to load the whole slot and extract
//! the part, or to insert the part into the old value and store the whole. A *bulk* access is a fill or a
//! copy.

use std::ops::Range;

use phiground_ir::{Body, Builder, Context, Op, Type, TypeKind, Value};

use crate::slots::accesses::{self, Address, BulkMethod};
use crate::slots::{
    self, KeepReason, MAX_ELEMENTS, Obstacle, Role, Slot, SlotId, SlotUse, Slots, bits, memrefs,
};

pub(super) fn run(ids: &[SlotId], slots: &Slots, context: &mut Context, body: &mut Body) {
    // A slot that is copied both into and out of goes last. Adapting its source first may turn the copy into a plain
    // store.
    let mut ids = ids.to_vec();
    ids.sort_by_cached_key(|&id| slots::is_copied_through(&slots.uses[id]));
    for id in ids {
        let slot = &slots.all[id as usize];
        let uses = &slots.uses[id];
        if slots::is_stale(uses, body) {
            continue;
        }
        let copy_in = way_to_copy_in(slot, uses, context, body);
        for used in uses {
            // A copy within the slot is listed as two uses, and the first of them removes the op.
            let is_there = body.block_of(used.op).is_some();
            if is_there && matches!(is_needed(slot, used, context, body), Ok(true)) {
                restate(slot, used, copy_in, context, body);
            }
        }
    }
    body.resolve_aliases();
}

/// How a copy into the slot reads its source. A plain load makes the whole value poison if one byte is, so it will do
/// only if every use takes the slot as a whole.
fn way_to_copy_in(slot: &Slot, uses: &[SlotUse], context: &Context, body: &Body) -> BulkMethod {
    let whole = match context.layout(slot.element) {
        Some(layout) if !slot.is_memref => 0..layout.store_size,
        _ => return BulkMethod::Load,
    };
    let tells_bytes_apart = |used: &SlotUse| match used.bytes(context, body) {
        Ok(bytes) if used.role != Role::CopyFrom => {
            let accessed = used.is_typed().then(|| used.accessed_type(body));
            bits::takes_in_parts(context, &bytes, accessed, &whole, slot.element)
        }
        _ => true,
    };
    let mut accesses = uses.iter().filter(|used| used.is_access());
    if accesses.any(tells_bytes_apart) { BulkMethod::LoadBytes } else { BulkMethod::Load }
}

/// Whether the use has to be restated. The result is an obstacle if it has to be, and cannot be.
pub(super) fn is_needed(
    slot: &Slot,
    used: &SlotUse,
    context: &Context,
    body: &Body,
) -> Result<bool, Obstacle> {
    if slot.is_memref {
        return memrefs::needs_restating(slot, used, context, body);
    }
    if !used.is_access()
        || (used.is_typed() && used.offset == Ok(0) && used.accessed_type(body) == slot.element)
    {
        return Ok(false);
    }
    if used.offset.is_err() && slot.is_aggregate(context) {
        return Err(KeepReason::Aggregate.at(used.op));
    }
    let bytes = used.bytes(context, body)?;
    let layout = context.layout(slot.element).ok_or(KeepReason::Reinterpreted.at(used.op))?;
    let is_whole = bytes == (0..layout.store_size);
    let is_castable = bits::is_whole_bytes(context, slot.element);
    let is_narrow = layout.store_size <= bits::WIDEST_CONSTANT;
    // A wider slot is taken apart only where that needs neither a wide mask nor a new type of integer.
    let is_simple_part = match bits::lane(context, slot.element) {
        Some((lane, size)) => used.is_typed() && used.accessed_type(body) == lane && bytes.start % size == 0,
        None => used.role == Role::Load,
    };
    // Between two writes of its parts, a long double would hold bits that are no number.
    let may_lose_bits =
        !matches!(used.role, Role::Load | Role::CopyFrom) && bits::may_lose_bits(context, slot.element);
    // Whether the bytes can be cut out of the slot's value, or put into it, with casts, shifts and masks.
    let has_room =
        bytes.end <= layout.store_size && is_castable && (is_narrow || is_simple_part) && !may_lose_bits;
    let is_possible = match used.role {
        Role::Load | Role::Store => bits::width(context, used.accessed_type(body))
            .is_some_and(|width| has_room || (is_whole && bits::width(context, slot.element) == Some(width))),
        _ if has_room || bytes.is_empty() => true,
        Role::Fill => {
            let is_zero = body.constant_int(context, body.operands(used.op)[1]) == Some(0);
            is_whole && is_zero && is_dense(context, slot.element)
        }
        _ => is_whole && is_dense(context, slot.element),
    };
    if is_possible {
        Ok(true)
    } else if slot.is_aggregate(context) {
        Err(KeepReason::Aggregate.at(used.op))
    } else if bytes.end > layout.size {
        Err(KeepReason::OutOfBounds.at(used.op))
    } else if context.is_non_integral_pointer(slot.element)
        || (used.is_typed() && context.is_non_integral_pointer(used.accessed_type(body)))
    {
        Err(KeepReason::NonIntegral.at(used.op))
    } else if is_castable && !is_narrow {
        Err(KeepReason::TooWide.at(used.op))
    } else {
        Err(KeepReason::Reinterpreted.at(used.op))
    }
}

/// Whether a value is small, and has no padding, which a load and a store would lose.
fn is_dense(context: &Context, ty: Type) -> bool {
    let mut pending = vec![ty];
    let mut scalars = 0;
    let mut bytes = 0;
    // The walk also visits the structs and arrays around the scalars, and gives up on a type with too many.
    for _ in 0..4 * MAX_ELEMENTS {
        let Some(part) = pending.pop() else {
            return scalars <= MAX_ELEMENTS
                && context.layout(ty).is_some_and(|layout| layout.store_size == bytes);
        };
        match context[part] {
            TypeKind::Array { length, .. } if length > MAX_ELEMENTS => return false,
            TypeKind::Array { .. } | TypeKind::Struct(_) => {
                pending.extend((0..).map_while(|index| context[part].member(index)));
            }
            _ if accesses::can_copy_as(context, part) => {
                scalars += 1;
                bytes += context.layout(part).map_or(0, |layout| layout.store_size);
            }
            _ => return false,
        }
    }
    false
}

fn restate(slot: &Slot, used: &SlotUse, copy_in: BulkMethod, context: &mut Context, body: &mut Body) {
    if slot.is_memref {
        return memrefs::restate(slot, used, context, body);
    }
    let Ok(bytes) = used.bytes(context, body) else { return };
    let build = &mut slots::builder(used.op, context, body);
    match used.role {
        Role::Load => widen_load(slot, used.op, bytes.start, build),
        Role::Store => widen_store(slot, used.op, bytes.start, build),
        Role::Fill => replace_bulk(slot, used.op, BulkMethod::Fill, bytes, build),
        Role::CopyInto => replace_bulk(slot, used.op, copy_in, bytes, build),
        _ => replace_bulk(slot, used.op, BulkMethod::Load, bytes, build),
    }
}

/// Loads the whole slot, and extracts the part. The load stays the same op, so that a warning can still name it as
/// the user's own.
fn widen_load(slot: &Slot, load: Op, offset: u64, build: &mut Builder) {
    let narrow = build.body.result(load);
    let whole = accesses::load(build, Address { pointer: slot.address, align: 1 }, slot.element);
    // The new load only marks a position and supplies a result. The original op then takes over both.
    let stand_in = build.body.previous(load).unwrap_or(load);
    let value = bits::extract(build, whole, offset, build.body.type_of(narrow));
    build.body.replace_op(load, value);
    build.body.insert_before(stand_in, load);
    build.body.remove(stand_in);
    build.body.set_results(load, &[whole]);
    make_plain(load, &[slot.address], build);
}

/// Makes the store write the whole slot: the part cast to the slot's type, or inserted into the old value.
fn widen_store(slot: &Slot, store: Op, offset: u64, build: &mut Builder) {
    let part = build.body.operands(store)[0];
    let whole =
        if bits::width(build.context, build.body.type_of(part)) == bits::width(build.context, slot.element) {
            bits::reinterpret(build, part, slot.element)
        } else {
            let old = accesses::load(build, Address { pointer: slot.address, align: 1 }, slot.element);
            bits::insert(build, old, offset, part)
        };
    make_plain(store, &[whole, slot.address], build);
}

/// Gives an access new operands, and drops its attributes: what those said of the old type and address, such as the
/// alignment, need not hold of the new ones.
fn make_plain(access: Op, operands: &[Value], build: &mut Builder) {
    build.body.set_operands(access, operands);
    build.body.set_attributes(access, []);
    accesses::set_alignment(build, access, 1);
}

/// Replaces a fill or a copy of `bytes` by a store of one value, in the slot's own type if it covers the
/// slot.
fn replace_bulk(slot: &Slot, bulk: Op, transfer: BulkMethod, bytes: Range<u64>, build: &mut Builder) {
    if !bytes.is_empty() {
        let is_whole =
            build.context.layout(slot.element).is_some_and(|layout| bytes == (0..layout.store_size));
        let ty = if is_whole {
            slot.element
        } else {
            build.context.int_type(8 * (bytes.end - bytes.start) as u32)
        };
        let op = build.body.view(build.context, bulk);
        let target = Address::operand(op, 0);
        let source = Address::operand(op, 1);
        accesses::transfer(build, transfer, ty, target, source);
    }
    build.body.remove(bulk);
}
