//! An estimate of how many more values each loop could keep in registers.
//!
//! A value counts as live from its definition to its last use in the order of the blocks, or to the end of
//! a loop that it enters from outside. That takes linear time, and errs on the side of too little room.

use cranelift_entity::SecondaryMap;
use regalloc2::VReg;

use super::loops::{Loop, Loops};
use crate::machine::{Function, Opcode};

/// By register class. One general register is left over, for instructions that demand a certain one.
const REGISTERS: [i32; 2] = [14, 15];
const KEPT_BY_CALLS: [i32; 2] = [6, 0];
/// Loops deeper inside a value's own are taken for its last use.
const MAX_LOOPS_LEFT: usize = 16;

#[derive(Clone, Copy)]
pub struct Room {
    /// By register class. It is negative where the loop spills as it is.
    pub free: [i32; 2],
    pub has_call: bool,
}

impl Default for Room {
    fn default() -> Self {
        Self { free: REGISTERS, has_call: false }
    }
}

impl Room {
    pub fn limit_to(&mut self, other: Self) {
        self.free = [0, 1].map(|class| self.free[class].min(other.free[class]));
        self.has_call |= other.has_call;
    }
}

/// The room in each loop's own blocks, apart from the loops inside it.
pub fn room(function: &Function, loops: &Loops) -> SecondaryMap<Loop, Room> {
    let (mut changes, mut rooms) =
        (live_changes(function, loops).into_iter(), SecondaryMap::<Loop, Room>::new());
    let mut live = [0; 2];
    for &block in &function.order {
        for (inst, [born, dying]) in function.blocks[block].insts.iter().zip(changes.by_ref()) {
            let across = [0, 1].map(|class| live[class] - dying[class]);
            live = [0, 1].map(|class| across[class] + born[class]);
            let Some(innermost) = loops.innermost[block] else { continue };
            let has_call = inst.opcode.is_call();
            let free = |class: usize| {
                if has_call { KEPT_BY_CALLS[class] - across[class] } else { REGISTERS[class] - live[class] }
            };
            rooms[innermost].limit_to(Room { free: [0, 1].map(free), has_call });
        }
    }
    rooms
}

#[derive(Clone, Copy)]
struct Interval {
    reg: VReg,
    start: usize,
    end: usize,
    /// The innermost loop around its last use.
    ends_in: Option<Loop>,
}

/// For each instruction, how many values of each class start to live there, and how many stop.
fn live_changes(function: &Function, loops: &Loops) -> Vec<[[i32; 2]; 2]> {
    let mut intervals: Vec<Option<Interval>> = vec![None; function.vreg_count()];
    let mut extents = SecondaryMap::<Loop, (usize, usize)>::new();
    let mut position = 0usize;
    for &block in &function.order {
        let (data, ends_in) = (&function.blocks[block], loops.innermost[block]);
        let born = |reg, start| Some(Interval { reg, start, end: start, ends_in: None });
        data.parameters.iter().for_each(|&reg| intervals[reg.vreg()] = born(reg, position));
        if let Some(own) = ends_in {
            let start = if loops.all[own].header == block { position } else { extents[own].0 };
            extents[own] = (start, position + data.insts.len() - 1);
        }
        for &inst in &data.insts {
            // Code that ends in a trap is out of line, and what it reads may as well be spilled.
            let mut used = |reg: VReg| match &mut intervals[reg.vreg()] {
                Some(interval) if !data.ends_in(Opcode::Trap) => {
                    (interval.end, interval.ends_in) = (position, ends_in)
                }
                _ => {}
            };
            function.for_each_read(inst, &mut used);
            if inst.opcode == Opcode::Jump {
                data.passed.iter().copied().for_each(used);
            }
            function.written(inst).for_each(|reg| intervals[reg.vreg()] = born(reg, position));
            position += 1;
        }
    }
    for (inner, data) in &loops.all {
        if let Some(parent) = data.parent {
            extents[parent].1 = extents[parent].1.max(extents[inner].1);
        }
    }
    let mut changes = vec![[[0; 2]; 2]; position];
    for Interval { reg, start, end, ends_in } in
        intervals.into_iter().flatten().filter(|it| it.start < it.end)
    {
        let around = std::iter::successors(ends_in, |&inner| loops.all[inner].parent).take(MAX_LOOPS_LEFT);
        let entered = around.take_while(|&it| extents[it].0 > start).last();
        changes[start][0][reg.class() as usize] += 1;
        changes[entered.map_or(end, |it| extents[it].1)][1][reg.class() as usize] += 1;
    }
    changes
}
