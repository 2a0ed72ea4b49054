//! Blocks that only branch on their argument, as clang makes for `&&` and `||`. An edge into one takes the
//! branch itself, so that the condition never needs a register.

use phiground_ir::{Block, Body, Meaning, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn find(body: &Body) -> FxHashSet<Block> {
    let blocks = body.blocks(Body::ROOT);
    let condition = |&block: &Block| match (body.arguments(block), body.first_op(block)?) {
        (&[argument], op) if body.meaning(op) == Meaning::CondBranch && body.operands(op) == [argument] => {
            Some((argument, (block, 0)))
        }
        _ => None,
    };
    let mut use_counts: FxHashMap<Value, (Block, u32)> = blocks.iter().filter_map(condition).collect();
    if !use_counts.is_empty() {
        let uses = blocks.iter().flat_map(|&block| body.ops(block)).flat_map(|op| body.uses(op));
        uses.for_each(|value| use_counts.get_mut(&value).into_iter().for_each(|entry| entry.1 += 1));
    }
    use_counts.into_values().filter(|&(_, count)| count == 1).map(|(block, _)| block).collect()
}
