//! Visiting nested regions in the order of their text, without recursion.

use crate::{Block, Body, Op, Region};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    EnterRegion(Region),
    Block(Block),
    Op(Op),
    LeaveRegion(Region),
    /// Comes after the last region of an op that has regions.
    LeaveOp(Op),
}

/// A position in a walk. It borrows nothing, so the body may change between steps, and the op just
/// visited may be removed. It does not enter isolated ops, which have bodies of their own.
pub struct Walk {
    root: Region,
    last: Option<Step>,
    /// The position of each entered region among those of its op.
    positions: Vec<usize>,
    /// The block that the walk is in, for each entered region.
    blocks: Vec<Option<Block>>,
}

impl Walk {
    pub fn new(root: Region) -> Self {
        Self { root, last: None, positions: Vec::new(), blocks: Vec::new() }
    }

    #[inline]
    pub fn next(&mut self, body: &Body) -> Option<Step> {
        let step = match self.last {
            None => self.enter(self.root, 0),
            Some(Step::EnterRegion(region)) => self.block_or_leave(body, region, 0),
            Some(Step::Block(_)) => self.op_or_next_block(body, body.first_op((*self.blocks.last()?)?))?,
            Some(Step::Op(op)) => match body.regions(op).first() {
                Some(&region) if body.block_of(op).is_some() => self.enter(region, 0),
                _ => self.op_or_next_block(body, body.next(op))?,
            },
            Some(Step::LeaveRegion(region)) if region == self.root => return None,
            Some(Step::LeaveRegion(region)) => {
                self.blocks.pop();
                let (op, position) = (body.region_owner(region)?, self.positions.pop()? + 1);
                body.regions(op).get(position).map_or(Step::LeaveOp(op), |&next| self.enter(next, position))
            }
            Some(Step::LeaveOp(op)) => self.op_or_next_block(body, body.next(op))?,
        };
        self.last = Some(step);
        self.last
    }

    /// Leaves out the regions of the op just visited.
    pub fn skip_regions(&mut self) {
        if let Some(Step::Op(op)) = self.last {
            self.last = Some(Step::LeaveOp(op));
        }
    }

    fn enter(&mut self, region: Region, position: usize) -> Step {
        self.positions.push(position);
        self.blocks.push(None);
        Step::EnterRegion(region)
    }

    #[inline]
    fn op_or_next_block(&mut self, body: &Body, op: Option<Op>) -> Option<Step> {
        if let Some(op) = op {
            return Some(Step::Op(op));
        }
        let block = (*self.blocks.last()?)?;
        Some(self.block_or_leave(body, body.region_of(block)?, body.block_index(block) as usize + 1))
    }

    fn block_or_leave(&mut self, body: &Body, region: Region, index: usize) -> Step {
        let block = body.blocks(region).get(index).copied();
        if let Some(current) = self.blocks.last_mut() {
            *current = block;
        }
        block.map_or(Step::LeaveRegion(region), Step::Block)
    }
}

impl Body {
    /// Every step of a walk through `region`.
    pub fn walk(&self, region: Region) -> impl Iterator<Item = Step> {
        let mut walk = Walk::new(region);
        std::iter::from_fn(move || walk.next(self))
    }

    /// Every op in `region`, each before the ops nested in it.
    pub fn nested_ops(&self, region: Region) -> impl Iterator<Item = Op> {
        // The first ops of the blocks to come, and the ops to go on from after them.
        let mut pending: Vec<Op> = self.first_ops(region).collect();
        let mut next = None;
        std::iter::from_fn(move || {
            let op = next.or_else(|| pending.pop())?;
            next = self.next(op);
            if let regions @ [_, ..] = self.regions(op) {
                pending.extend(next.take());
                regions.iter().rev().for_each(|&region| pending.extend(self.first_ops(region)));
            }
            Some(op)
        })
    }

    /// From the last block to the first.
    fn first_ops(&self, region: Region) -> impl Iterator<Item = Op> {
        self.blocks(region).iter().rev().filter_map(|&block| self.first_op(block))
    }
}
