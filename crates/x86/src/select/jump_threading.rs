//! Jump threading for blocks that only branch on their argument, as clang makes for `&&` and `||`:
//!
//! ```text
//! ^merge(%condition: i1):
//!   cf.cond_br %condition, ^then, ^else
//! ```
//!
//! We call a block of this shape *threadable*. Each edge into it gets its own copy of the branch, so the condition stays in the
//! flags and never needs a register. Where the edge passes a constant, the branch becomes a plain jump.

use phiground_ir::analysis::Uses;
use phiground_ir::{Block, Body, Meaning};
use rustc_hash::FxHashSet;

pub fn threadable_blocks(body: &Body) -> FxHashSet<Block> {
    let mut blocks: FxHashSet<Block> = body
        .blocks(Body::ROOT)
        .iter()
        .copied()
        .filter(|&block| only_branches_on_argument(body, block))
        .collect();
    if !blocks.is_empty() {
        // A threaded edge never defines the argument, so the branch must be its only user.
        let uses = Uses::new(body);
        blocks.retain(|&block| uses[body.arguments(block)[0]].len() == 1);
    }
    blocks
}

fn only_branches_on_argument(body: &Body, block: Block) -> bool {
    let (&[argument], Some(op)) = (body.arguments(block), body.first_op(block)) else { return false };
    body.meaning(op) == Meaning::CondBranch && body.operands(op) == [argument]
}
