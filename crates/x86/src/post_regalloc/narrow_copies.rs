//! Narrowing `movq` between registers to `movl`.
//!
//! The allocator copies whole registers. Where nothing reads the upper half of the copy, `movl` is shorter and shows
//! the width of the value. A backward liveness analysis, of the registers' upper halves alone, finds those copies.

use cranelift_entity::SecondaryMap;
use regalloc2::{PReg, RegClass};

use crate::machine::registers::RSP;
use crate::machine::{Arg, Block, Function, Inst, Opcode, Role, Size};

/// A function whose liveness reaches no fixed point within this many sweeps keeps its wide copies.
const MAX_SWEEPS: usize = 8;

/// The general registers whose upper halves are live, one bit each.
type Live = u16;

pub fn run(function: &mut Function) {
    let Some(at_end) = live_at_ends(function) else { return };
    function.rewrite_blocks(|function, block, insts| {
        let mut live = at_end[block].unwrap_or(Live::MAX);
        let first = insts.iter().position(|&inst| copy_target(function, inst).is_some());
        for inst in first.map_or(&mut [][..], |first| &mut insts[first..]).iter_mut().rev() {
            if copy_target(function, *inst).is_some_and(|target| live & target == 0) {
                inst.size = Size::Long;
                for arg in function.args_mut(*inst) {
                    if let Arg::Reg { size, .. } = arg {
                        *size = Size::Long;
                    }
                }
            }
            live = live_before(function, *inst, live);
        }
    });
}

/// The upper halves that are live at the end of each block, unless the analysis gives up.
fn live_at_ends(function: &Function) -> Option<SecondaryMap<Block, Option<Live>>> {
    let mut at_start = SecondaryMap::<Block, Live>::with_capacity(function.blocks.len());
    let mut at_end = SecondaryMap::with_capacity(function.blocks.len());
    for _ in 0..MAX_SWEEPS {
        let mut is_settled = true;
        for &block in function.order.iter().rev() {
            let data = &function.blocks[block];
            let live = data.successors.iter().fold(bit(RSP), |live, &next| live | at_start[next]);
            if at_end[block] != Some(live) {
                at_start[block] =
                    data.insts.iter().rfold(live, |live, &inst| live_before(function, inst, live));
                at_end[block] = Some(live);
                is_settled = false;
            }
        }
        if is_settled {
            return Some(at_end);
        }
    }
    None
}

/// The transfer function: what is live before an instruction, given what is live after it.
fn live_before(function: &Function, inst: Inst, live: Live) -> Live {
    // A copy whose upper half is dead will be narrowed, so it does not read the upper half of its source.
    if copy_target(function, inst).is_some_and(|target| live & target == 0) {
        return live;
    }
    let mut read = bit(RSP);
    let mut written = 0;
    for mut arg in function.args(inst).iter().copied() {
        let is_wide = match arg {
            Arg::Reg { size, .. } => size == Size::Quad,
            Arg::Address(_) => inst.size == Size::Quad,
            _ => true,
        };
        arg.for_each_reg(|reg, role| {
            let own = reg.at.map_or(0, bit);
            written |= if matches!(role, Role::Write | Role::Update(_)) { own } else { 0 };
            read |= if is_wide && role != Role::Write { own } else { 0 };
        });
    }
    live & !written | read
}

/// The register that the instruction writes, if the instruction is a 64-bit copy between registers.
#[inline]
fn copy_target(function: &Function, inst: Inst) -> Option<Live> {
    if (inst.opcode, inst.size) != (Opcode::Mov, Size::Quad) {
        return None;
    }
    let [Arg::Reg { reg: target, .. }, Arg::Reg { .. }] = function.args(inst) else { return None };
    target.at.map(bit)
}

/// The set that holds only this register. A vector register gives the empty set.
#[inline]
fn bit(register: PReg) -> Live {
    if register.class() == RegClass::Int { 1 << register.hw_enc() } else { 0 }
}
