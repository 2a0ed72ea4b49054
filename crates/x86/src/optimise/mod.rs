//! The passes between instruction selection and register allocation. Each keeps the function in SSA form.
//!
//! [`block_order`] comes first, since the other passes rely on its order: each definition comes before its uses, and
//! the blocks of a loop are contiguous. The *position* of an instruction is its number in that order.

mod block_order;
mod dead_code;
mod early_spilling;
mod fixed_registers;
mod licm;
mod live_intervals;
mod loop_constants;
mod operand_folding;
mod redundant_tests;
mod register_pressure;
mod sink_increments;

use phiground_ir::Diagnostic;
use phiground_ir::budget::{Meter, OverLimit};

use self::block_order::LoopNest;
use crate::CompilationUnit;
use crate::machine::Function;

/// Runs all the passes. Returns the remarks on loop constants, if the options ask for remarks. Work that can
/// grow faster than the function is charged to `live_ins`.
pub fn run(
    function: &mut Function,
    unit: &CompilationUnit,
    live_ins: &mut Meter,
) -> Result<Vec<Diagnostic>, OverLimit> {
    let LoopNest { loops, preheaders } = block_order::run(function);
    dead_code::remove(function);
    redundant_tests::remove(function);
    early_spilling::run(function, &loops, live_ins)?;
    let mut remarks = Vec::new();
    if !loops.is_empty() {
        let mut free = register_pressure::free_registers(function, &loops);
        if unit.options.loop_constants {
            remarks = loop_constants::hoist(function, &loops, &preheaders, &mut free, unit);
        }
        licm::hoist(function, &loops, &preheaders, &mut free);
    }
    operand_folding::run(function);
    sink_increments::run(function);
    if !loops.is_empty() {
        fixed_registers::run(function, &loops);
    }
    Ok(remarks)
}
