//! Visiting nested regions in the order of their text, without recursion.

use crate::{Block, Body, Op, Region};

/// What a walk comes to next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    EnterRegion(Region),
    Block(Block),
    Op(Op),
    LeaveRegion(Region),
    /// The end of an op that has regions, after the last of them.
    LeaveOp(Op),
}

/// A position in a walk. A walk borrows nothing, so the body may change between steps, and the op just
/// visited may be removed. A walk does not enter isolated ops, which have bodies of their own.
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

    #[inline(always)]
    pub fn next(&mut self, body: &Body) -> Option<Step> {
        if let Some(Step::Op(op)) = self.last
            && let (Some(next), []) = (body.next(op), body.regions(op))
        {
            self.last = Some(Step::Op(next));
            return self.last;
        }
        self.next_at_boundary(body)
    }

    /// Takes a step that enters or leaves a region or a block, or that follows such a step.
    fn next_at_boundary(&mut self, body: &Body) -> Option<Step> {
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
                let op = body.region_owner(region)?;
                let position = self.positions.pop()? + 1;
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
    #[inline]
    pub fn nested_ops(&self, region: Region) -> impl Iterator<Item = Op> {
        let mut ops = NestedOps { body: self, next: None, pending: Vec::new() };
        ops.enter(&[region]);
        ops
    }
}

/// A walk that visits only ops, and is quicker than a [`Walk`] for that.
struct NestedOps<'a> {
    body: &'a Body,
    next: Option<Op>,
    /// A stack of the ops to go on from when `next` runs out: the first ops of blocks, and the ops that
    /// follow regions.
    pending: Vec<Op>,
}

impl NestedOps<'_> {
    #[inline(never)]
    fn enter(&mut self, regions: &[Region]) {
        self.pending.extend(self.next.take());
        for &region in regions.iter().rev() {
            let blocks = self.body.blocks(region).iter().rev();
            self.pending.extend(blocks.filter_map(|&block| self.body.first_op(block)));
        }
    }
}

impl Iterator for NestedOps<'_> {
    type Item = Op;

    #[inline(always)]
    fn next(&mut self) -> Option<Op> {
        let op = self.next.or_else(|| self.pending.pop())?;
        self.next = self.body.next(op);
        if let regions @ [_, ..] = self.body.regions(op) {
            self.enter(regions);
        }
        Some(op)
    }
}
