//! One last walk, which names the new values after their slots, in the order of the text, and mends the
//! debug records of values that are gone.

use std::fmt::Write;

use phiground_ir::{Body, Label, Value};

use super::Unit;
use super::plan::Plan;
use crate::build::Builder;
use crate::slots::{SlotId, Slots};

pub(super) fn run(slots: &Slots, plan: &Plan, unit: &mut Unit) {
    let (context, body) = (&mut *unit.context, &mut *unit.body);
    let slot_of =
        |value| plan.unwritten_slot(value).or_else(|| Some(plan.merges[plan.merge_of(value)? as usize].slot));
    let (mut values, mut records) = (Vec::<(SlotId, Value)>::new(), Vec::new());
    for op in body.nested_ops(Body::ROOT) {
        let started = body.block_of(op).filter(|_| body.previous(op).is_none());
        let mut note = |defined: &[Value]| {
            defined.iter().for_each(|&value| values.extend(slot_of(value).map(|slot| (slot, value))));
        };
        started.into_iter().for_each(|block| note(body.arguments(block)));
        note(body.results(op));
        records.extend(body.meaning(op).is_debug_record().then_some(op));
    }

    values.sort_by_key(|&(slot, _)| slot);
    for values in values.chunk_by(|a, b| a.0 == b.0) {
        let slot = values[0].0;
        let mut name = slots.all[slot as usize].stem(&slots.uses[slot], context, body);
        let stem = name.len();
        for (number, &(_, value)) in (1..).zip(values) {
            name.truncate(stem);
            _ = write!(name, "_{number}");
            body.set_label(value, Label::Text(context.name(&name)));
        }
    }
    for record in records {
        crate::debug::forget_removed_operands(Builder::before(record, context, body));
    }
}
