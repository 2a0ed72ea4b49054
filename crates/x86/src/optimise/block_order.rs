//! Block placement: the order of the blocks in the listing.
//!
//! The order is a topological sort of the forward edges. Of the blocks that are ready, the sort takes the one in the
//! deepest loop, which keeps each loop contiguous, and then the one that comes first in the source. A block that ends
//! in a trap waits for all the others.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cranelift_entity::PrimaryMap;
use phiground_ir::analysis::{Cfg, DominatorTree, Loop, Loops};

use crate::machine::{Block, Function, Opcode, Size};

/// For each loop, the block that takes what is hoisted out of the loop: the header's immediate dominator.
pub type Preheaders = PrimaryMap<Loop, Block>;

/// The loops of a function. A node of their graph is the number of a [`Block`].
#[derive(Default)]
pub struct LoopNest {
    pub loops: Loops,
    pub preheaders: Preheaders,
}

/// Splits the critical edges and fills in [`Function::order`]. Returns the loops that it found on the way.
pub fn run(function: &mut Function) -> LoopNest {
    if function.blocks.len() == 1 {
        function.order = vec![Function::ENTRY];
        return LoopNest::default();
    }
    function.drop_unreachable();
    split_critical_edges(function);
    function.mark_handlers_cold();
    let cfg = function.cfg();
    let mut positions = vec![0; cfg.node_count()];
    for (position, node) in cfg.reverse_postorder().into_iter().enumerate() {
        positions[node as usize] = position;
    }
    let goes_forward = |from: u32, to: u32| positions[from as usize] < positions[to as usize];
    let count_forward = |to: u32| cfg.predecessors[to].iter().filter(|&&from| goes_forward(from, to)).count();
    // For each block, the number of forward edges into it whose sources are not placed yet.
    let mut waiting_for: Vec<usize> = (0..cfg.node_count() as u32).map(count_forward).collect();
    let has_cycle = waiting_for.iter().sum::<usize>() < edge_count(&cfg);
    let nest = if has_cycle { find_loops(&cfg) } else { LoopNest::default() };

    let priority = |block: Block| {
        let data = &function.blocks[block];
        (!data.ends_in(Opcode::Trap), nest.loops.depth(block.as_u32()), Reverse(data.rank), Reverse(block))
    };
    let mut ready = BinaryHeap::from([priority(Function::ENTRY)]);
    let mut order = Vec::with_capacity(cfg.node_count());
    while let Some((.., Reverse(block))) = ready.pop() {
        order.push(block);
        let node = block.as_u32();
        for &next in cfg.successors[node].iter().filter(|&&next| goes_forward(node, next)) {
            waiting_for[next as usize] -= 1;
            if waiting_for[next as usize] == 0 {
                ready.push(priority(Block::from_u32(next)));
            }
        }
    }
    function.order = order;
    nest
}

fn find_loops(cfg: &Cfg) -> LoopNest {
    let dominators = DominatorTree::new(cfg);
    let loops = Loops::new(cfg, &dominators);
    // Only the entry lacks an immediate dominator, and no edge leads to the entry.
    let preheader = |header| dominators.idom(header).map_or(Function::ENTRY, Block::from_u32);
    let preheaders = loops.iter().map(|(_, data)| preheader(data.header)).collect();
    LoopNest { loops, preheaders }
}

fn edge_count(cfg: &Cfg) -> usize {
    (0..cfg.node_count() as u32).map(|node| cfg.successors[node].len()).sum()
}

/// Puts a block on each edge from a branch to a block with several predecessors, since the allocator needs a
/// place for the moves of each edge. Branch folding later removes the blocks that get no moves.
fn split_critical_edges(function: &mut Function) {
    let predecessor_counts = function.predecessor_counts();
    for source in function.blocks.keys() {
        let Some(&last) = function.blocks[source].insts.last().filter(|last| last.opcode != Opcode::Jump)
        else {
            continue;
        };
        for position in 0..function.blocks[source].successors.len() {
            let target = function.blocks[source].successors[position];
            if predecessor_counts[target] > 1 {
                let between = function.edge_block(source, target, last.origin.span);
                let jump = function.inst(Opcode::Jump, Size::Quad, &[], last.origin);
                function.blocks[between].insts.push(jump);
                function.blocks[between].successors.push(target);
                function.blocks[source].successors[position] = between;
            }
        }
    }
}
