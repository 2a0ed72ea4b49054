//! The size of a function's machine code, in the unit of the back end's limits.
//!
//! Register allocation takes nearly all of the back end's memory, and it takes about as much for a block, or for
//! one more piece of a live range, as for an operand. All three therefore count alike. The allocator also visits
//! each value in each block that the value is live into. Those live-ins take much time and little memory.

use phiground_ir::budget::{Meter, OverLimit};

use crate::machine::{Function, Liveness};

/// The bytes of the listing that count as one operand. Only very long names make a listing that long.
pub const BYTES_PER_OPERAND: usize = 64;
/// The allocator's sets of live values are sparse bit sets, with this many registers in a word.
const REGISTERS_PER_WORD: u32 = 64;
/// The number of words of those sets that take as much memory as one operand.
const WORDS_PER_OPERAND: usize = 12;
/// With fewer blocks times registers than this, liveness is not worth measuring.
const SMALL_LIVENESS: usize = 100_000;

/// The size of one function, against its limits.
pub struct Meters {
    pub operands: Meter,
    pub live_ins: Meter,
}

/// Charges for a function whose blocks have been placed.
pub fn measure(function: &Function, meters: &mut Meters) -> Result<(), OverLimit> {
    meters.operands.charge(function.args.len() + function.passed_count() + function.blocks.len())?;
    if function.order.len().saturating_mul(function.vreg_count()) > SMALL_LIVENESS {
        measure_liveness(function, meters)?;
    }
    Ok(())
}

/// Charges for the live-ins, for the pieces of live ranges, and for the words of the allocator's sets.
fn measure_liveness(function: &Function, meters: &mut Meters) -> Result<(), OverLimit> {
    let mut liveness = Liveness::new(function);
    // For each block, the last word of its set that was found to have a live register.
    let mut last_words = vec![None; function.order.len()];
    let mut words = 0;
    for register in 0..function.vreg_count() as u32 {
        let live_ins = liveness.walk(register, meters.live_ins.left()).ok_or(OverLimit)?;
        meters.live_ins.charge(live_ins)?;
        let word = register / REGISTERS_PER_WORD;
        let mut pieces = 0;
        for &block in liveness.live_into() {
            words += usize::from(last_words[block as usize].replace(word) != Some(word));
            pieces += usize::from(block > 0 && !liveness.has_reached(block - 1));
        }
        meters.operands.charge(pieces + words / WORDS_PER_OPERAND)?;
        words %= WORDS_PER_OPERAND;
    }
    Ok(())
}
