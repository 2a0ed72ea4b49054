//! The blocks that a virtual register is live into, found on demand by walking back from its uses to its definition.
//!
//! The walk keeps no sets and can stop early. It therefore finds out that liveness is large in a small part of the
//! time and memory that the allocator would take. A block is given by its position in the listing, and a register by
//! its number.

use phiground_ir::analysis::Lists;
use regalloc2::VReg;

use super::Function;

const NO_BLOCK: u32 = u32::MAX;

pub struct Liveness {
    predecessors: Lists<u32>,
    /// For each virtual register, the block that defines it.
    definitions: Vec<u32>,
    /// For each virtual register, the other blocks that use it.
    users: Lists<u32>,
    /// The number of walks so far, and for each block the last walk that reached it.
    walks: u32,
    reached_by: Vec<u32>,
    live_into: Vec<u32>,
}

impl Liveness {
    /// The function's blocks must have been placed.
    pub fn new(function: &Function) -> Self {
        let positions = function.block_positions();
        let mut definitions = vec![NO_BLOCK; function.vreg_count()];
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
            walks: 0,
            reached_by: vec![0; function.order.len()],
            live_into: Vec::new(),
        }
    }

    /// Finds the blocks that `register` is live into, and returns their number. Gives up if there are over `most`.
    pub fn walk(&mut self, register: u32, most: usize) -> Option<usize> {
        self.walks += 1;
        self.live_into.clear();
        if let Some(definition) = self.reached_by.get_mut(self.definitions[register as usize] as usize) {
            *definition = self.walks;
        }
        let mut blocks = &self.users[register];
        for done in 0.. {
            for &block in blocks {
                if std::mem::replace(&mut self.reached_by[block as usize], self.walks) != self.walks {
                    if self.live_into.len() == most {
                        return None;
                    }
                    self.live_into.push(block);
                }
            }
            let Some(&block) = self.live_into.get(done) else { break };
            blocks = &self.predecessors[block];
        }
        Some(self.live_into.len())
    }

    /// The blocks that the register of the last walk is live into.
    pub fn live_into(&self) -> &[u32] {
        &self.live_into
    }

    /// Whether the register of the last walk is defined in the block or live into it.
    pub fn has_reached(&self, block: u32) -> bool {
        self.reached_by[block as usize] == self.walks
    }

    /// Whether the registers have more than `most` live-ins between them.
    pub fn exceeds(&mut self, mut registers: impl Iterator<Item = u32>, most: usize) -> bool {
        registers.try_fold(most, |left, register| Some(left - self.walk(register, left)?)).is_none()
    }
}
