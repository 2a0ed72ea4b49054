//! Removing the loads and stores of promoted slots.
//!
//! Renaming has recorded in the [`Plan`] which value reaches each load, and the load's result now becomes an
//! alias of that value. A store leaves a debug record behind for each source variable that lived in the slot.

use phiground_ir::{Body, Context, Op, Value};

use super::Unit;
use super::plan::Plan;
use crate::slots::{self, Role, SlotUse, Slots};

pub(super) fn run(slots: &Slots, plan: &Plan, unit: &mut Unit) {
    let mut loads = 0;
    let mut stores = 0;
    for read in plan.reads.iter().filter(|read| plan.is_promoted(read.slot)) {
        remove_load(read.load, read.value, plan.unwritten(read.slot), unit.body);
        loads += 1;
    }
    for slot in plan.promoted() {
        let uses = &slots.uses[slot];
        let variables = variables(uses, unit.context, unit.body);
        for store in uses.iter().filter(|used| used.role == Role::Store) {
            for &variable in &variables {
                let record = unit.body.create_debug_value(variable, unit.body.operands(store.op)[0]);
                unit.body.insert_before(store.op, record);
            }
            unit.body.remove(store.op);
            stores += 1;
        }
    }
    unit.log.count("slots promoted", plan.promoted().count());
    unit.log.count("loads removed", loads);
    unit.log.count("stores removed", stores);
}

/// Replaces a load by `found`, the value that reaches it. `unwritten` is the slot's value before any store.
pub(super) fn remove_load(load: Op, found: Value, unwritten: Value, body: &mut Body) {
    // In unreachable code, a load may find its own result.
    if !body.replace(body.result(load), found) {
        body.replace(body.result(load), unwritten);
    }
    body.remove(load);
}

/// The debug declarations whose variables are to follow the slot's value, each variable once.
pub(super) fn variables(uses: &[SlotUse], context: &Context, body: &Body) -> Vec<Op> {
    let declarations =
        slots::declarations(uses).filter(|&record| body.view(context, record).describes_stored_value());
    let mut variables: Vec<Op> = declarations.collect();
    variables.dedup_by_key(|declaration| body.attributes(*declaration));
    variables
}
