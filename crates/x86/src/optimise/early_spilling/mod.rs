//! Spilling ahead of the register allocator, in functions that keep far more values live than there are registers.
//!
//! The allocator works on each value in each block that the value is live into, and on each value that an edge
//! passes. With a thousand variables live across a thousand blocks, that is a million steps to conclude that nearly
//! all of them belong in memory. This pass draws the conclusion first. It runs only on a *crowded* function, and
//! leaves every other function as it is.
//!
//! 1. [`webs`] groups the registers that meet in block parameters. A *web* is roughly a variable of the source.
//! 2. Each web that is live into many blocks gets a *home* in the frame. The few that loops use most, such as an
//!    interpreter's program counter, stay with the allocator, and so do all short-lived webs.
//! 3. [`rewrite`] stores each definition to its home and loads each use. An edge that passes a value within its own
//!    web then takes no instruction at all.

mod rewrite;
mod webs;

use std::cmp::Reverse;

use phiground_ir::analysis::Loops;
use phiground_ir::budget::{Meter, OverLimit};
use regalloc2::{RegClass, VReg};

use self::webs::Webs;
use crate::machine::{Function, Liveness};

/// A function is crowded if more values than this are live into its average block.
const CROWDED_LIVE_INS_PER_BLOCK: usize = 96;
/// The allocator is quick on up to this many live-ins, or passed values, however crowded they are.
const FEW_LIVE_INS: usize = 20_000;
/// A web is long-lived if its registers are live into more blocks than this.
const SHORT_LIVED_BLOCKS: usize = 24;
/// The long-lived webs of each register class that stay with the allocator: as many as calls preserve registers.
const KEPT_WEBS: usize = 6;
/// A loop is taken to run eight times, and a nest of loops to be at most this deep.
const MAX_WEIGHED_DEPTH: u32 = 6;
/// A passed value takes this pass as much memory as this many live-ins take the allocator.
const LIVE_INS_PER_PASSED_VALUE: usize = 8;

/// Moves the long-lived values of a crowded function to the frame. The work is charged to `live_ins`.
pub fn run(function: &mut Function, loops: &Loops, live_ins: &mut Meter) -> Result<(), OverLimit> {
    if function.order.len().saturating_mul(function.vreg_count()) <= FEW_LIVE_INS {
        return Ok(());
    }
    let passed = function.passed_count();
    live_ins.charge(LIVE_INS_PER_PASSED_VALUE * passed)?;
    let mut liveness = Liveness::new(function);
    let most = FEW_LIVE_INS.max(CROWDED_LIVE_INS_PER_BLOCK * function.order.len());
    let is_crowded = passed > FEW_LIVE_INS.max(function.args.len())
        || liveness.exceeds(0..function.vreg_count() as u32, most);
    if !is_crowded {
        return Ok(());
    }
    let webs = Webs::new(function);
    let spilled = choose_spilled(function, loops, &webs, liveness);
    rewrite::run(function, &webs, &spilled, live_ins)
}

/// The leaders of the webs that get a home.
fn choose_spilled(function: &Function, loops: &Loops, webs: &Webs, mut liveness: Liveness) -> Vec<VReg> {
    let mut exceeds =
        |leader, most| liveness.exceeds(webs.members(leader).map(|member| member.vreg() as u32), most);
    let mut spilled: Vec<VReg> =
        webs.leaders().filter(|&leader| exceeds(leader, SHORT_LIVED_BLOCKS)).collect();

    let weights = access_weights(function, loops, webs);
    spilled.sort_by_key(|leader| Reverse(weights[leader.vreg()]));
    let mut kept = Vec::new();
    for class in [RegClass::Int, RegClass::Float] {
        let hottest = spilled
            .iter()
            .copied()
            .filter(|leader| leader.class() == class && weights[leader.vreg()] > 0)
            .take(KEPT_WEBS);
        // Copies can join many variables into one web, which then would not fit a register or two.
        kept.extend(hottest.filter(|&leader| !exceeds(leader, 2 * function.order.len())));
    }
    spilled.retain(|leader| !kept.contains(leader));
    spilled
}

/// For the leader of each web, an estimate of how often instructions in cycles read or write the web.
fn access_weights(function: &Function, loops: &Loops, webs: &Webs) -> Vec<u64> {
    let mut weights = vec![0; function.vreg_count()];
    let positions = function.block_positions();
    // A block counts as being in a cycle if an edge leads back over it, which also covers irreducible loops.
    let mut cycle_start = u32::MAX;
    for &block in function.order.iter().rev() {
        let data = &function.blocks[block];
        cycle_start = data.successors.iter().map(|&target| positions[target]).fold(cycle_start, u32::min);
        if cycle_start > positions[block] {
            continue;
        }
        let weight = 8_u64.pow(loops.depth(block.as_u32()).min(MAX_WEIGHED_DEPTH));
        let mut count = |reg| weights[webs.leader(reg).vreg()] += weight;
        for &inst in &data.insts {
            function.for_each_read(inst, &mut count);
            function.written(inst).for_each(&mut count);
        }
    }
    weights
}
