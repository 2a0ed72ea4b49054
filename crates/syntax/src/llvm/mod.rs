//! LLVM IR text, which is read into the llvm dialect and printed back from it.
//!
//! Phis become block arguments, and calls of the intrinsics that we interpret become ops. Whatever else the
//! text says is kept: in attributes whose names start with `ll.`, or in [`phiground_ir::LlvmText`].

mod intrinsics;
mod print;
mod read;
mod words;

pub use print::print;
pub use read::read;

use phiground_ir::analysis::Lists;
use phiground_ir::{Block, Body, Edge};

/// For each block of a function, by its index: the edges into it, and where they come from.
fn incoming_edges(body: &Body) -> Lists<(Block, Edge)> {
    let blocks = body.blocks(Body::ROOT);
    let exits =
        |&from| body.exits(from).iter().map(move |&edge| (body.block_index(body.target(edge)), (from, edge)));
    Lists::group(blocks.len(), &blocks.iter().flat_map(exits).collect::<Vec<_>>())
}
