//! The order of the blocks: that of the source, except that each block comes after those that lead to it,
//! a loop is all in one piece, and code that ends in a trap comes last.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use phiground_ir::analysis::Cfg;

use super::loops::Loops;
use crate::machine::{Block, Function, Opcode, Size};

pub fn arrange(function: &mut Function) -> Loops {
    if function.blocks.len() == 1 {
        function.order = vec![Function::ENTRY];
        return Loops::default();
    }
    function.drop_unreachable();
    split_critical_edges(function);
    let cfg = function.cfg();
    let mut positions = vec![0; cfg.node_count()];
    (0..).zip(cfg.reverse_postorder()).for_each(|(position, node)| positions[node as usize] = position);
    let goes_forward = |from: u32, to: u32| positions[from as usize] < positions[to as usize];
    let count_forward = |to: u32| cfg.predecessors[to].iter().filter(|&&from| goes_forward(from, to)).count();
    let mut waiting_for: Vec<usize> = (0..cfg.node_count() as u32).map(count_forward).collect();
    let loops = if waiting_for.iter().sum::<usize>() < edge_count(&cfg) {
        Loops::new(&cfg)
    } else {
        Loops::default()
    };

    let priority = |block: Block| {
        let data = &function.blocks[block];
        (!data.ends_in(Opcode::Trap), loops.depth(block), Reverse(data.rank), Reverse(block))
    };
    let mut ready = BinaryHeap::from([priority(Function::ENTRY)]);
    let mut order = Vec::with_capacity(cfg.node_count());
    while let Some((.., Reverse(block))) = ready.pop() {
        order.push(block);
        for &next in cfg.successors[block.as_u32()].iter().filter(|&&next| goes_forward(block.as_u32(), next))
        {
            waiting_for[next as usize] -= 1;
            if waiting_for[next as usize] == 0 {
                ready.push(priority(Block::from_u32(next)));
            }
        }
    }
    function.order = order;
    loops
}

fn edge_count(cfg: &Cfg) -> usize {
    (0..cfg.node_count() as u32).map(|node| cfg.successors[node].len()).sum()
}

/// The allocator needs a place for moves on each edge. The blocks that get none vanish again.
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
