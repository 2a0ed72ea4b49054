//! An estimate of how many more values each loop could keep in registers.

use cranelift_entity::SecondaryMap;

use super::live_intervals::{LiveInterval, lifetimes};
use super::loops::{Loop, Loops};
use crate::machine::Function;

/// By register class. One general register is left over, for instructions that demand a certain one.
const REGISTERS: [i32; 2] = [14, 15];
const KEPT_BY_CALLS: [i32; 2] = [6, 0];

pub type FreeRegistersByLoop = SecondaryMap<Loop, FreeRegisters>;

#[derive(Clone, Copy)]
pub struct FreeRegisters {
    /// By register class. It is negative where the loop spills as it is.
    pub free: [i32; 2],
    pub has_call: bool,
}

impl Default for FreeRegisters {
    fn default() -> Self {
        Self { free: REGISTERS, has_call: false }
    }
}

impl FreeRegisters {
    pub fn limit_to(&mut self, other: Self) {
        self.free = [0, 1].map(|class| self.free[class].min(other.free[class]));
        self.has_call |= other.has_call;
    }
}

/// The room in each loop's own blocks, apart from cold ones and from the loops inside it.
pub fn rooms(function: &Function, loops: &Loops) -> FreeRegistersByLoop {
    let mut changes = live_changes(function, loops).into_iter();
    let mut rooms = FreeRegistersByLoop::new();
    let mut live = [0; 2];
    let reserved = [function.reserved_registers().into_iter().count() as i32, 0];
    for &block in &function.order {
        for (inst, [born, dying]) in function.blocks[block].insts.iter().zip(changes.by_ref()) {
            let across = [0, 1].map(|class| live[class] - dying[class]);
            live = [0, 1].map(|class| across[class] + born[class]);
            let Some(innermost) = loops.innermost[block].filter(|_| !function.blocks[block].is_cold) else {
                continue;
            };
            let has_call = inst.opcode.is_call();
            let free = |class: usize| {
                let unused = if has_call {
                    KEPT_BY_CALLS[class] - across[class]
                } else {
                    REGISTERS[class] - live[class]
                };
                unused - reserved[class]
            };
            rooms[innermost].limit_to(FreeRegisters { free: [0, 1].map(free), has_call });
        }
    }
    rooms
}

/// For each instruction, how many values of each class start to live there, and how many stop.
fn live_changes(function: &Function, loops: &Loops) -> Vec<[[i32; 2]; 2]> {
    let mut changes = vec![[[0; 2]; 2]; function.blocks.values().map(|data| data.insts.len()).sum()];
    for LiveInterval { reg, start, end, .. } in lifetimes(function, loops) {
        changes[start][0][reg.class() as usize] += 1;
        changes[end][1][reg.class() as usize] += 1;
    }
    changes
}
