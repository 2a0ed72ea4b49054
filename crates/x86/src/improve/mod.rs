//! The passes between selection and register allocation. All keep the function in SSA form.

mod arrange;
mod dead_code;
mod fold;
mod loop_constants;
mod loops;
mod pressure;

use phiground_ir::Diagnostic;

use crate::Unit;
use crate::machine::Function;

/// Returns remarks, if the options ask for them.
pub fn improve(function: &mut Function, unit: &Unit) -> Vec<Diagnostic> {
    let loops = arrange::arrange(function);
    dead_code::remove(function);
    let hoists = unit.options.loop_constants && !loops.all.is_empty();
    let remarks = if hoists { loop_constants::hoist(function, &loops, unit) } else { Vec::new() };
    fold::fold(function);
    remarks
}
