//! All that belongs to each slot of a body, for those who show a slot and do not change it.

use phiground_ir::{Body, Context, Op, Value};

use super::{Role, SlotUse, Slots};

/// The ops and values that make up one slot.
pub struct Footprint {
    pub alloca: Op,
    /// The ops that use the slot without letting its address escape.
    pub users: Vec<Op>,
    /// The slot's own address, and then the addresses that are derived from it.
    pub addresses: Vec<Value>,
    /// The values that are stored in the slot, or loaded from it.
    pub values: Vec<Value>,
    /// Whether some access is more than a load or store of the whole slot, in the slot's own type.
    pub is_reinterpreted: bool,
}

/// The footprint of each slot, in the order of the text.
pub fn footprints(context: &Context, body: &Body) -> Vec<Footprint> {
    let mut slots = Slots::default();
    slots.scan(context, body, |_| true);
    let footprints = slots.iter().map(|(_, slot, uses)| {
        let views = uses.iter().filter(|used| used.role == Role::View).map(|view| body.result(view.op));
        let is_plain = |used: &SlotUse| {
            used.is_typed() && used.offset == Ok(0) && used.accessed_type(body) == slot.element
        };
        Footprint {
            alloca: slot.alloca,
            users: uses.iter().map(|used| used.op).collect(),
            addresses: std::iter::once(slot.address).chain(views).collect(),
            values: uses.iter().filter_map(|used| used.moved_value(body)).collect(),
            is_reinterpreted: uses.iter().any(|used| used.is_access() && !is_plain(used)),
        }
    });
    footprints.collect()
}
