//! Register pressure: an estimate of how many more values each loop could keep in registers.
//!
//! Hoisting a value out of a loop makes the value live throughout the loop. The hoisting passes stop when no
//! register is free, since a spill costs more than they would save.

use cranelift_entity::SecondaryMap;
use phiground_ir::analysis::{Loop, Loops};

use super::live_intervals::{LiveInterval, live_intervals};
use crate::machine::Function;

/// A count for the general registers and one for the vector registers. The index is a `RegClass`.
type PerClass = [i32; 2];

/// One general register is left out of this count, for the instructions that need a fixed register.
const ALLOCATABLE: PerClass = [14, 15];
const CALLEE_SAVED: PerClass = [6, 0];

pub type FreeRegistersByLoop = SecondaryMap<Loop, FreeRegisters>;

/// The registers that are free at every instruction of a loop.
#[derive(Clone, Copy)]
pub struct FreeRegisters {
    /// A count is negative if the loop already spills.
    pub counts: PerClass,
    /// Whether the loop has a call, so that only callee-saved registers count.
    pub has_call: bool,
}

/// How many live intervals start and end at one instruction.
#[derive(Clone, Copy, Default)]
struct PressureChange {
    starting: PerClass,
    ending: PerClass,
}

/// Measures each loop's own blocks. Cold blocks and inner loops do not count.
pub fn free_registers(function: &Function, loops: &Loops) -> FreeRegistersByLoop {
    let mut changes = pressure_changes(function, loops).into_iter();
    let mut free = FreeRegistersByLoop::new();
    let mut live: PerClass = [0, 0];
    let reserved: PerClass = [function.reserved_registers().into_iter().count() as i32, 0];
    for &block in &function.order {
        let data = &function.blocks[block];
        for (inst, change) in data.insts.iter().zip(changes.by_ref()) {
            let live_across = [0, 1].map(|class| live[class] - change.ending[class]);
            live = [0, 1].map(|class| live_across[class] + change.starting[class]);
            if !data.is_cold
                && let Some(innermost) = loops.innermost(block.as_u32())
            {
                let has_call = inst.opcode.is_call();
                let (available, needed) =
                    if has_call { (CALLEE_SAVED, live_across) } else { (ALLOCATABLE, live) };
                let counts = [0, 1].map(|class| available[class] - needed[class] - reserved[class]);
                free[innermost].limit_to(FreeRegisters { counts, has_call });
            }
        }
    }
    free
}

/// The change in pressure at each position.
fn pressure_changes(function: &Function, loops: &Loops) -> Vec<PressureChange> {
    let mut changes = vec![PressureChange::default(); function.inst_count()];
    for LiveInterval { reg, start, end, .. } in live_intervals(function, loops) {
        changes[start].starting[reg.class() as usize] += 1;
        changes[end].ending[reg.class() as usize] += 1;
    }
    changes
}

impl Default for FreeRegisters {
    fn default() -> Self {
        Self { counts: ALLOCATABLE, has_call: false }
    }
}

impl FreeRegisters {
    /// Leaves only as many registers as are free in `other` too.
    pub fn limit_to(&mut self, other: Self) {
        self.counts = [0, 1].map(|class| self.counts[class].min(other.counts[class]));
        self.has_call |= other.has_call;
    }
}
