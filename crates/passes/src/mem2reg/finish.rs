//! The last walk of a round. It names the new values after their slots, in the order of the text, and mends the debug
//! records of values that are gone.
//!
//! A *slot* is the memory of an alloca. The new values are its *merges* (φs) and the value that it holds
//! before any store. For a slot `%x`, they are named `%x_1`, `%x_2` and so on.

use phiground_ir::{Body, Label, Value};

use super::Unit;
use super::plan::Plan;
use crate::slots::{SlotId, Slots};

/// Each merge repeats the name of its slot, so a longer name is cut. The printers settle any clash.
const LONGEST_STEM: usize = 200;

pub(super) fn run(slots: &Slots, plan: &Plan, unit: &mut Unit) {
    let Unit { context, body, .. } = unit;
    let slot_of =
        |value| plan.unwritten_slot(value).or_else(|| Some(plan.merges[plan.merge_of(value)? as usize].slot));
    let mut values = Vec::<(SlotId, Value)>::new();
    let mut records = Vec::new();
    let has_names = plan.merges.iter().any(|merge| merge.is_needed) || plan.needs_unwritten.contains(&true);
    // The walk is skipped if there is nothing to name and no record to mend.
    let ops = (has_names || slots.has_debug_records).then(|| body.nested_ops(Body::ROOT));
    for op in ops.into_iter().flatten() {
        let mut note = |defined: &[Value]| {
            defined.iter().for_each(|&value| values.extend(slot_of(value).map(|slot| (slot, value))));
        };
        if let (None, Some(block)) = (body.previous(op), body.block_of(op)) {
            note(body.arguments(block));
        }
        note(body.results(op));
        records.extend(body.meaning(op).is_debug_record().then_some(op));
    }

    values.sort_by_key(|&(slot, _)| slot);
    for values in values.chunk_by(|a, b| a.0 == b.0) {
        let slot = values[0].0;
        let mut name = slots.all[slot as usize].stem(&slots.uses[slot], context, body);
        let stem = name.floor_char_boundary(LONGEST_STEM);
        for (number, &(_, value)) in (1..).zip(values) {
            name.truncate(stem);
            name.extend(["_", itoa::Buffer::new().format::<u32>(number)]);
            body.set_label(value, Label::Text(context.name(&name)));
        }
    }
    for record in records {
        body.forget_removed_operands(record);
    }
}
