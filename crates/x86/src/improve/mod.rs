//! The passes between selection and register allocation. All keep the function in SSA form.

mod arrange;
mod dead_code;
mod delay;
mod fold;
mod invariants;
mod isolate;
mod lifetimes;
mod loop_constants;
mod loops;
mod pressure;
mod retests;

use phiground_ir::Diagnostic;

use crate::Unit;
use crate::machine::Function;

/// Returns remarks, if the options ask for them.
pub fn improve(function: &mut Function, unit: &Unit) -> Vec<Diagnostic> {
    let loops = arrange::arrange(function);
    dead_code::remove(function);
    retests::remove(function);
    let mut remarks = Vec::new();
    if !loops.all.is_empty() {
        let mut rooms = pressure::rooms(function, &loops);
        if unit.options.loop_constants {
            remarks = loop_constants::hoist(function, &loops, &mut rooms, unit);
        }
        invariants::hoist(function, &loops, &mut rooms);
    }
    fold::fold(function);
    delay::delay_increments(function);
    if !loops.all.is_empty() {
        isolate::isolate_demands(function, &loops);
    }
    remarks
}
