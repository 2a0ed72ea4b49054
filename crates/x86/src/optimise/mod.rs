//! The passes between selection and register allocation. All keep the function in SSA form.

mod block_order;
mod dead_code;
mod fixed_registers;
mod licm;
mod live_intervals;
mod loop_constants;
mod loops;
mod operand_folding;
mod redundant_tests;
mod register_pressure;
mod sink_increments;

use phiground_ir::Diagnostic;

use crate::CompilationUnit;
use crate::machine::Function;

/// Returns remarks, if the options ask for them.
pub fn run(function: &mut Function, unit: &CompilationUnit) -> Vec<Diagnostic> {
    let loops = block_order::arrange(function);
    dead_code::remove(function);
    redundant_tests::remove(function);
    let mut remarks = Vec::new();
    if !loops.all.is_empty() {
        let mut rooms = register_pressure::rooms(function, &loops);
        if unit.options.loop_constants {
            remarks = loop_constants::hoist(function, &loops, &mut rooms, unit);
        }
        licm::hoist(function, &loops, &mut rooms);
    }
    operand_folding::fold(function);
    sink_increments::run(function);
    if !loops.all.is_empty() {
        fixed_registers::run(function, &loops);
    }
    remarks
}
