//! One last walk, which names the new values after their slots, in the order of the text, and mends the
//! debug records of values that are gone.

use std::fmt::Write;

use phiground_ir::{Body, Label, Step, Value};

use super::Unit;
use super::plan::Plan;
use crate::build::Builder;
use crate::slots::{SlotId, Slots};

pub(super) fn run(slots: &Slots, plan: &Plan, unit: &mut Unit) {
    let (context, body) = (&mut *unit.context, &mut *unit.body);
    let slot_of =
        |value| plan.unwritten_slot(value).or_else(|| Some(plan.merges[plan.merge_of(value)? as usize].slot));
    let (mut values, mut records) = (Vec::<(SlotId, Value)>::new(), Vec::new());
    for step in body.walk(Body::ROOT) {
        let defined = match step {
            Step::Block(block) => body.arguments(block),
            Step::Op(op) => {
                records.extend(body.meaning(op).is_debug_record().then_some(op));
                body.results(op)
            }
            _ => continue,
        };
        values.extend(defined.iter().filter_map(|&value| Some((slot_of(value)?, value))));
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
