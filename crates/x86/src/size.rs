//! The size of a function's machine code, in the unit of the back end's limits.
//!
//! Register allocation takes nearly all of the back end's memory, and it takes about as much for a block, or for
//! one more piece of a live range, as for an operand. All three therefore count alike. The allocator also visits
//! each value in each block that the value is live into. Those live-ins take much time and little memory.

use phiground_ir::analysis::Lists;
use phiground_ir::budget::{Meter, OverLimit};
use regalloc2::VReg;

use crate::machine::Function;

/// The bytes of the listing that count as one operand. Only very long names make a listing that long.
pub const BYTES_PER_OPERAND: usize = 64;
/// The allocator's sets of live values are sparse bit sets, with this many registers in a word.
const REGISTERS_PER_WORD: usize = 64;
/// The number of words of those sets that take as much memory as one operand.
const WORDS_PER_OPERAND: usize = 12;
/// With fewer blocks times registers than this, liveness is not worth measuring.
const SMALL_LIVENESS: usize = 100_000;
const NONE: u32 = u32::MAX;

/// The size of one function, against its limits.
pub struct Meters {
    pub operands: Meter,
    pub live_ins: Meter,
}

/// Charges for a function whose blocks have been placed.
pub fn measure(function: &Function, meters: &mut Meters) -> Result<(), OverLimit> {
    let passed: usize = function.blocks.values().map(|block| block.passed.len()).sum();
    meters.operands.charge(function.args.len() + passed + function.blocks.len())?;
    if function.order.len().saturating_mul(function.vreg_count()) > SMALL_LIVENESS {
        measure_liveness(function, meters)?;
    }
    Ok(())
}

/// Walks back from the uses of each register to its definition. The walk keeps no sets, so it finds out that
/// liveness is too large in a small part of the time and memory that the allocator would take.
fn measure_liveness(function: &Function, meters: &mut Meters) -> Result<(), OverLimit> {
    let graph = Graph::new(function);
    // For each block, the last register that was found to be live in it.
    let mut latest = vec![NONE; function.order.len()];
    let mut live_into = Vec::new();
    let mut words = 0;
    for register in 0..function.vreg_count() as u32 {
        if graph.users[register].is_empty() {
            continue;
        }
        if let Some(definition) = latest.get_mut(graph.definitions[register as usize] as usize) {
            *definition = register;
        }
        live_into.clear();
        let mut blocks = &graph.users[register];
        for done in 0.. {
            for &block in blocks {
                let earlier = std::mem::replace(&mut latest[block as usize], register);
                if earlier != register {
                    live_into.push(block);
                }
                if earlier as usize / REGISTERS_PER_WORD != register as usize / REGISTERS_PER_WORD {
                    words += 1;
                }
            }
            let Some(&block) = live_into.get(done) else { break };
            blocks = &graph.predecessors[block];
        }
        meters.live_ins.charge(live_into.len())?;
        let starts_range = |&&block: &&u32| block > 0 && latest[block as usize - 1] != register;
        meters.operands.charge(live_into.iter().filter(starts_range).count() + words / WORDS_PER_OPERAND)?;
        words %= WORDS_PER_OPERAND;
    }
    Ok(())
}

/// What liveness needs to know. A block is given by its position in the listing.
struct Graph {
    predecessors: Lists<u32>,
    /// For each virtual register, the block that defines it.
    definitions: Vec<u32>,
    /// For each virtual register, the other blocks that use it.
    users: Lists<u32>,
}

impl Graph {
    fn new(function: &Function) -> Self {
        let positions = function.block_positions();
        let mut definitions = vec![NONE; function.vreg_count()];
        let mut edges = Vec::new();
        let mut uses = Vec::new();
        for (position, &block) in (0..).zip(&function.order) {
            let block = &function.blocks[block];
            edges.extend(block.successors.iter().map(|&successor| (positions[successor], position)));
            let written = block.insts.iter().flat_map(|&inst| function.written(inst));
            for register in written.chain(block.parameters.iter().copied()) {
                definitions[register.vreg()] = position;
            }
            let mut note_use = |register: VReg| {
                if definitions[register.vreg()] != position {
                    uses.push((register.vreg() as u32, position));
                }
            };
            block.insts.iter().for_each(|&inst| function.for_each_read(inst, &mut note_use));
            block.passed.iter().copied().for_each(note_use);
        }
        Self {
            predecessors: Lists::group(function.order.len(), &edges),
            definitions,
            users: Lists::group(function.vreg_count(), &uses),
        }
    }
}
