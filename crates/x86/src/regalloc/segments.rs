//! Cutting a function into segments that the allocator can take one at a time, which bounds its memory.
//!
//! After early spilling, many blocks have no register live into them. Such a block is a *root*: to the allocator it is
//! as good as an entry, and the edges into it do not matter. A *segment* is a run of blocks in the listing that no
//! other kind of edge enters or leaves. The allocator sees a segment as a function whose entry branches to the roots.

use std::ops::Range;

use cranelift_entity::SecondaryMap;

use crate::machine::{Block, BlockData, Function, Liveness, Opcode, Size};

/// A segment has at least this many instructions.
const MIN_INSTS: usize = 4096;
/// Each run of the allocator takes some time for every register of the function, so there are at most this many.
const MAX_SEGMENTS: usize = 32;

/// Calls `visit` for each segment, while the function has only the blocks and the edges of that segment.
pub fn for_each<E>(
    function: &mut Function,
    mut visit: impl FnMut(&mut Function) -> Result<(), E>,
) -> Result<(), E> {
    let is_root = roots(function);
    let segments = cut(function, &is_root);
    if segments.len() == 1 {
        return visit(function);
    }
    let order = std::mem::take(&mut function.order);
    let branch =
        function.inst(Opcode::JumpIndirect, Size::Quad, &[], function.blocks[Function::ENTRY].origin.into());
    let entry = function.blocks.push(BlockData::default());
    for segment in segments {
        let blocks = &order[segment];
        let successors = blocks.iter().copied().filter(|&block| is_root[block]).collect();
        function.blocks[entry] = BlockData { insts: vec![branch], successors, ..BlockData::default() };
        function.order = [&[entry], blocks].concat();
        let all_successors: Vec<_> =
            blocks.iter().map(|&block| function.blocks[block].successors.clone()).collect();
        for &block in blocks {
            function.blocks[block].successors.retain(|target| !is_root[*target]);
        }
        visit(function)?;
        for (&block, successors) in blocks.iter().zip(all_successors) {
            function.blocks[block].successors = successors;
        }
    }
    function.blocks[entry] = BlockData::default();
    function.order = order;
    Ok(())
}

/// For each block, whether it has no parameter and no live-in.
fn roots(function: &Function) -> SecondaryMap<Block, bool> {
    let mut is_root = SecondaryMap::with_capacity(function.blocks.len());
    function.order.iter().for_each(|&block| is_root[block] = function.blocks[block].parameters.is_empty());
    let mut liveness = Liveness::new(function);
    for register in 0..function.vreg_count() as u32 {
        liveness.walk(register, usize::MAX);
        liveness.live_into().iter().for_each(|&position| is_root[function.order[position as usize]] = false);
    }
    is_root
}

/// The positions in the listing of the blocks of each segment.
fn cut(function: &Function, is_root: &SecondaryMap<Block, bool>) -> Vec<Range<usize>> {
    let positions = function.block_positions();
    // For each position, the last position that an edge with a live register ties it to.
    let mut tied_to = vec![0; function.order.len()];
    for (source, &block) in function.order.iter().enumerate() {
        for &target in function.blocks[block].successors.iter().filter(|&&target| !is_root[target]) {
            let target = positions[target] as usize;
            let first = source.min(target);
            tied_to[first] = tied_to[first].max(source).max(target);
        }
    }
    let least = MIN_INSTS.max(function.inst_count() / MAX_SEGMENTS);
    let mut segments = Vec::new();
    let mut start = 0;
    let mut earliest_end = 0;
    let mut insts = 0;
    for (position, &block) in function.order.iter().enumerate() {
        earliest_end = earliest_end.max(tied_to[position]);
        insts += function.blocks[block].insts.len();
        if (earliest_end <= position && insts >= least) || position + 1 == function.order.len() {
            segments.push(start..position + 1);
            start = position + 1;
            insts = 0;
        }
    }
    segments
}
