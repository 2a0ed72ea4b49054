//! An estimate of where each virtual register is live, as one interval of positions.
//!
//! The intervals are those of linear scan (Poletto and Sarkar, "Linear Scan Register Allocation", 1999). An interval
//! runs from the definition to the last use. If that use is in a loop that the definition is outside of, the next
//! trip needs the value again, so the interval runs to the end of the loop. The estimate takes linear time. It
//! only guides heuristics, since the allocator computes exact liveness for itself.

use cranelift_entity::SecondaryMap;
use phiground_ir::analysis::{Loop, Loops};
use regalloc2::VReg;

use crate::machine::{Function, Opcode};

/// A value that is live into a deeper nest of loops than this is taken to die inside the nest.
const MAX_LOOPS_ENTERED: usize = 16;

#[derive(Clone, Copy)]
pub struct LiveInterval {
    pub reg: VReg,
    pub start: usize,
    pub end: usize,
    /// The innermost loop around the register's last use.
    ends_in: Option<Loop>,
}

/// The positions of the first and the last instruction of a loop.
#[derive(Clone, Copy, Default)]
struct Extent {
    first: usize,
    last: usize,
}

/// The interval of each register that is read after its definition.
pub fn live_intervals(function: &Function, loops: &Loops) -> impl Iterator<Item = LiveInterval> {
    let mut intervals: Vec<Option<LiveInterval>> = vec![None; function.vreg_count()];
    let mut extents = SecondaryMap::<Loop, Extent>::new();
    let defined_at = |reg, start| Some(LiveInterval { reg, start, end: start, ends_in: None });
    let mut position = 0;
    for &block in &function.order {
        let data = &function.blocks[block];
        let innermost = loops.innermost(block.as_u32());
        for &parameter in &data.parameters {
            intervals[parameter.vreg()] = defined_at(parameter, position);
        }
        if let Some(innermost) = innermost {
            if loops[innermost].header == block.as_u32() {
                extents[innermost].first = position;
            }
            extents[innermost].last = position + data.insts.len() - 1;
        }
        for &inst in &data.insts {
            let mut extend_to_here = |reg: VReg| {
                // Cold code is out of line, and what it reads may as well be spilled.
                if !data.is_cold
                    && let Some(interval) = &mut intervals[reg.vreg()]
                {
                    interval.end = position;
                    interval.ends_in = innermost;
                }
            };
            function.for_each_read(inst, &mut extend_to_here);
            if inst.opcode == Opcode::Jump {
                data.passed.iter().copied().for_each(extend_to_here);
            }
            for result in function.written(inst) {
                intervals[result.vreg()] = defined_at(result, position);
            }
            position += 1;
        }
    }
    for (inner, data) in loops.iter() {
        if let Some(parent) = data.parent {
            extents[parent].last = extents[parent].last.max(extents[inner].last);
        }
    }
    intervals.into_iter().flatten().filter(|interval| interval.start < interval.end).map(move |interval| {
        let around = loops.around(interval.ends_in).take(MAX_LOOPS_ENTERED).map(|outer| extents[outer]);
        let outermost_entered = around.take_while(|extent| extent.first > interval.start).last();
        LiveInterval { end: outermost_entered.map_or(interval.end, |extent| extent.last), ..interval }
    })
}
