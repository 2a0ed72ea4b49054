//! Which loads read what an earlier load or store already has.
//!
//! The walk keeps a stack of the writes that may have run since the function's entry. It pushes each write that it
//! passes. At a join it also pushes those on the ways from the immediate dominator, and at a structured loop those in
//! the loop. An access remembers the stack's height. A later load of the same *cell* is redundant unless one of the
//! writes above that height may *clobber* the cell. Both searches are bounded, which keeps the pass linear.

use std::ops::Range;

use cranelift_entity::{EntitySet, SecondaryMap};
use phiground_ir::analysis::AliasAnalysis;
use phiground_ir::{Block, Body, Context, Meaning, Op, OpRef, Step, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::cells::{Cell, may_write};

/// The most edges that are followed back from one join.
const MAX_EDGES: usize = 200;
/// The most writes that are compared with one load.
const MAX_WRITES: usize = 100;

pub(super) struct Memory {
    aliasing: AliasAnalysis,
    /// Every op that may write memory, in the order of the text. The other fields hold ranges of this list.
    writes: Vec<Op>,
    /// The writes of each block, with those in nested regions.
    in_block: SecondaryMap<Block, Range<u32>>,
    /// The writes that each op is or holds.
    in_op: SecondaryMap<Op, Range<u32>>,
    /// The stack of writes. `None` stands for those that the search from a join gave up on.
    passed: Vec<Option<Range<u32>>>,
    /// The latest access to each cell. An access whose block is no longer open is as good as absent.
    accesses: FxHashMap<Cell, Access>,
    /// For each block, the last join from which the search has come to it.
    searched_from: SecondaryMap<Block, Option<Block>>,
}

#[derive(Clone, Copy)]
struct Access {
    op: Op,
    /// The height of the stack of writes just after the access.
    write_count: usize,
}

pub(super) enum Lookup {
    /// The op is no load, or no access to its cell dominates it.
    Nothing,
    Available {
        access: Op,
    },
    /// `write` may have changed the cell since `access`. It is `None` if a search gave up.
    Clobbered {
        access: Op,
        write: Option<Op>,
    },
}

impl Memory {
    pub fn new(context: &Context, body: &Body, aliasing: AliasAnalysis) -> Self {
        let mut writes = Vec::new();
        let mut in_block: SecondaryMap<Block, Range<u32>> = SecondaryMap::new();
        let mut in_op: SecondaryMap<Op, Range<u32>> = SecondaryMap::new();
        for step in body.walk(Body::ROOT) {
            let start = writes.len() as u32;
            let op = match step {
                Step::Block(block) => {
                    in_block[block] = start..start;
                    continue;
                }
                Step::Op(op) => {
                    in_op[op].start = start;
                    writes.extend(may_write(body.view(context, op)).then_some(op));
                    op
                }
                Step::LeaveOp(op) => op,
                _ => continue,
            };
            in_op[op].end = writes.len() as u32;
            body.block_of(op).into_iter().for_each(|block| in_block[block].end = writes.len() as u32);
        }
        Self {
            aliasing,
            writes,
            in_block,
            in_op,
            passed: Vec::new(),
            accesses: FxHashMap::default(),
            searched_from: SecondaryMap::new(),
        }
    }

    pub fn write_count(&self) -> usize {
        self.passed.len()
    }

    pub fn forget_writes_after(&mut self, count: usize) {
        self.passed.truncate(count);
    }

    /// Pushes the writes that an op is or holds.
    pub fn pass(&mut self, op: Op) {
        self.push(self.in_op[op].clone());
    }

    fn push(&mut self, writes: Range<u32>) {
        if !writes.is_empty() {
            self.passed.push(Some(writes));
        }
    }

    /// Pushes the writes of the blocks that may run between the end of a block's immediate dominator and the block.
    pub fn enter_block(&mut self, body: &Body, join: Block) {
        let node = body.block_index(join);
        let Some(region) = body.region_of(join) else { return };
        if node == 0 || self.writes.is_empty() || self.accesses.is_empty() {
            return;
        }
        let graph = body.graph(region);
        let dominator = graph.tree.idom(node);
        let mut worklist: SmallVec<[u32; 16]> = SmallVec::from_slice(&[node]);
        let mut edge_count = 0;
        while let Some(node) = worklist.pop() {
            let predecessors = &graph.cfg.predecessors[node];
            edge_count += predecessors.len();
            if edge_count > MAX_EDGES {
                return self.passed.push(None);
            }
            for &before in predecessors {
                let block = body.blocks(region)[before as usize];
                if Some(before) != dominator
                    && graph.tree.is_reachable(before)
                    && self.searched_from[block].replace(join) != Some(join)
                {
                    self.push(self.in_block[block].clone());
                    worklist.push(before);
                }
            }
        }
    }

    /// Takes in an op that is not pure. For a load, this also looks for an access that has its value.
    pub fn visit(&mut self, op: OpRef, number: impl Fn(Value) -> Value, open: &EntitySet<Block>) -> Lookup {
        self.pass(op.op);
        let Some(mut cell) = Cell::of(op) else { return Lookup::Nothing };
        cell.base = number(cell.base);
        cell.indices.iter_mut().for_each(|index| *index = number(*index));
        let dominates =
            |access: &&Access| op.body.block_of(access.op).is_some_and(|block| open.contains(block));
        let lookup = match self.accesses.get(&cell).filter(dominates) {
            Some(&earlier) if op.meaning() == Meaning::Load => self.check_writes_since(earlier, op, &cell),
            _ => Lookup::Nothing,
        };
        if !matches!(lookup, Lookup::Available { .. }) {
            self.accesses.insert(cell, Access { op: op.op, write_count: self.passed.len() });
        }
        lookup
    }

    fn check_writes_since(&self, earlier: Access, load: OpRef, cell: &Cell) -> Lookup {
        let access = earlier.op;
        let mut compared = 0;
        for writes in self.passed[earlier.write_count..].iter().rev() {
            let Some(writes) = writes else { return Lookup::Clobbered { access, write: None } };
            for &write in &self.writes[writes.start as usize..writes.end as usize] {
                compared += 1;
                if compared > MAX_WRITES {
                    return Lookup::Clobbered { access, write: None };
                }
                if cell.may_be_written_by(load.body.view(load.context, write), &self.aliasing) {
                    return Lookup::Clobbered { access, write: Some(write) };
                }
            }
        }
        Lookup::Available { access }
    }
}
