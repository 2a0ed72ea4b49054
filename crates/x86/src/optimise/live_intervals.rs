//! An estimate of where each virtual register is live.
//!
//! It counts as live from its definition to its last use in the order of the blocks, or to the end of a loop
//! that it enters from outside. That takes linear time. Positions count the instructions of the function.

use cranelift_entity::SecondaryMap;
use regalloc2::VReg;

use super::loops::{Loop, Loops};
use crate::machine::{Function, Opcode};

/// A value that enters more loops than this is taken to die in one of them.
const MAX_LOOPS_ENTERED: usize = 16;

#[derive(Clone, Copy)]
pub struct LiveInterval {
    pub reg: VReg,
    pub start: usize,
    pub end: usize,
    /// The innermost loop around its last use.
    ends_in: Option<Loop>,
}

pub fn lifetimes(function: &Function, loops: &Loops) -> impl Iterator<Item = LiveInterval> {
    let mut lifetimes: Vec<Option<LiveInterval>> = vec![None; function.vreg_count()];
    let mut extents = SecondaryMap::<Loop, (usize, usize)>::new();
    let mut position = 0usize;
    for &block in &function.order {
        let data = &function.blocks[block];
        let ends_in = loops.innermost[block];
        let born = |reg, start| Some(LiveInterval { reg, start, end: start, ends_in: None });
        data.parameters.iter().for_each(|&reg| lifetimes[reg.vreg()] = born(reg, position));
        if let Some(own) = ends_in {
            let start = if loops.all[own].header == block { position } else { extents[own].0 };
            extents[own] = (start, position + data.insts.len() - 1);
        }
        for &inst in &data.insts {
            // Cold code is out of line, and what it reads may as well be spilled.
            let mut used = |reg: VReg| match &mut lifetimes[reg.vreg()] {
                Some(lifetime) if !data.is_cold => (lifetime.end, lifetime.ends_in) = (position, ends_in),
                _ => {}
            };
            function.for_each_read(inst, &mut used);
            if inst.opcode == Opcode::Jump {
                data.passed.iter().copied().for_each(used);
            }
            function.written(inst).for_each(|reg| lifetimes[reg.vreg()] = born(reg, position));
            position += 1;
        }
    }
    for (inner, data) in &loops.all {
        if let Some(parent) = data.parent {
            extents[parent].1 = extents[parent].1.max(extents[inner].1);
        }
    }
    lifetimes.into_iter().flatten().filter(|it| it.start < it.end).map(move |lifetime| {
        let around = loops.around(lifetime.ends_in).take(MAX_LOOPS_ENTERED);
        let entered = around.take_while(|&it| extents[it].0 > lifetime.start).last();
        LiveInterval { end: entered.map_or(lifetime.end, |it| extents[it].1), ..lifetime }
    })
}
