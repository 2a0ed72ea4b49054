//! Where the values of each slot merge.
//!
//! A structured op that holds a store carries the slot, and counts as a read and then a write in its own
//! block. What is left is one classic problem for each region of several blocks, which `joins` solves.
//!
//! Slots times edges can be far more than the text, so the work is metered, in operands of merges.

mod joins;

use cranelift_entity::SecondaryMap;
use phiground_ir::budget::OverLimit;
use phiground_ir::{Block, Body, Op, Region};

use super::allowance::Allowance;
use super::graph::Graphs;
use super::plan::{Plan, Site};
use super::trace::Event;
use crate::slots::{Role, Slot, SlotId, Slots, Use, Why};
use joins::{Joins, Search, Touch};

/// A merge has a value, a name and a line in its slot's verdict, which take as much memory as this many operands.
const OPERANDS_PER_MERGE: usize = 8;
/// So many steps of a search take as long as one operand does.
const STEPS_PER_OPERAND: usize = 16;

#[derive(Default)]
pub(super) struct Placer {
    /// Rises with each slot, so that the tables that hold it need no clearing.
    epoch: u32,
    /// When a structured op was last found to hold an access, and whether it held a store.
    holders: SecondaryMap<Op, (u32, bool)>,
    /// When a block was last touched, and its place in `touches`.
    touched: SecondaryMap<Block, (u32, u32)>,
    touches: Vec<(Region, Touch)>,
    /// Whether the first of `touches` is for the alloca, whose block has had no access since.
    is_fresh: bool,
    carriers: Vec<Op>,
    joins: Joins,
}

impl Placer {
    pub fn run(
        &mut self,
        slots: &Slots,
        plan: &mut Plan,
        graphs: &mut Graphs,
        body: &mut Body,
        allowance: &mut Allowance,
    ) -> Result<(), OverLimit> {
        plan.start(&slots.all, body);
        self.joins.steps = 0;
        for (id, slot, uses) in slots.iter() {
            if plan.is_promoted(id) && (plan.sink.is_on() || spans_blocks(slot, uses, body)) {
                self.summarise(slot, uses, graphs, body);
                self.place(id, slot, plan, graphs, body, allowance)?;
                allowance.charge(std::mem::take(&mut self.joins.steps) / STEPS_PER_OPERAND)?;
            }
        }
        Ok(())
    }

    /// Finds the ops that carry the slot, and what each block does to it.
    fn summarise(&mut self, slot: &Slot, uses: &[Use], graphs: &mut Graphs, body: &Body) {
        self.epoch += 1;
        self.touches.clear();
        self.carriers.clear();
        let outermost = body.parent(slot.alloca);
        // Each time that it runs, an alloca makes the slot unwritten again.
        self.touch(body.block_of(slot.alloca), false, true, body);
        self.is_fresh = !self.touches.is_empty();
        for used in uses.iter().filter(|used| used.is_access()) {
            let (mut op, writes) = (used.op, used.role == Role::Store);
            self.touch(body.block_of(op), !writes, writes, body);
            while let Some(holder) = body.parent(op).filter(|&holder| Some(holder) != outermost)
                && self.holders[holder] < (self.epoch, writes)
            {
                self.holders[holder] = (self.epoch, writes);
                self.carriers.extend(writes.then_some(holder));
                self.touch(body.block_of(holder), true, writes, body);
                self.joins.steps += 1;
                op = holder;
            }
        }
        for position in 0..self.carriers.len() {
            let regions = body.regions(self.carriers[position]);
            for &region in regions.iter().filter(|&&region| body.blocks(region).len() > 1) {
                for &exit in &graphs.get(region, body).exits {
                    self.touch(Some(body.blocks(region)[exit as usize]), true, false, body);
                }
            }
        }
    }

    /// Notes an access. Those of one block come in order, so only the first can read what enters it.
    fn touch(&mut self, block: Option<Block>, reads: bool, writes: bool, body: &Body) {
        let Some((block, region)) = block.and_then(|block| Some((block, body.region_of(block)?))) else {
            return;
        };
        match self.touched[block] {
            (epoch, position) if epoch == self.epoch => {
                let touch = &mut self.touches[position as usize].1;
                touch.writes |= writes;
                if position == 0 && std::mem::take(&mut self.is_fresh) {
                    touch.reads_unwritten = reads;
                }
            }
            _ if body.blocks(region).len() > 1 => {
                self.touched[block] = (self.epoch, self.touches.len() as u32);
                let node = body.block_index(block);
                self.touches
                    .push((region, Touch { node, reads_first: reads, writes, reads_unwritten: false }));
            }
            _ => {}
        }
    }

    fn place(
        &mut self,
        id: SlotId,
        slot: &Slot,
        plan: &mut Plan,
        graphs: &mut Graphs,
        body: &mut Body,
        allowance: &mut Allowance,
    ) -> Result<(), OverLimit> {
        for &carrier in &self.carriers {
            // Each block of the op gives at most one operand, and so does the op itself.
            let inlets =
                1 + body.regions(carrier).iter().map(|&region| body.blocks(region).len()).sum::<usize>();
            for site in Site::of(carrier, body) {
                allowance.charge(OPERANDS_PER_MERGE + inlets)?;
                plan.sink.record(|| Event::Carry { merge: plan.merges.len() as u32 });
                plan.add_merge(id, slot, site, body);
            }
        }
        self.touches.sort_unstable_by_key(|touch| touch.0);
        for touches in self.touches.chunk_by(|a, b| a.0 == b.0) {
            let (region, touches) = (touches[0].0, touches.iter().map(|touch| touch.1));
            allowance.run(|meter| graphs.find_frontiers(region, body, meter))?;
            let graph = graphs.get(region, body);
            let search = Search {
                graph,
                placement: plan.placement,
                sink: &mut plan.sink,
                slot: id,
                blocks: body.blocks(region),
            };
            let (joins, live) = self.joins.find(touches, search);
            for (position, &node) in joins.iter().enumerate() {
                allowance.charge(OPERANDS_PER_MERGE + graph.cfg.predecessors[node].len())?;
                plan.add_merge(id, slot, Site::join(body.blocks(region)[node as usize]), body);
                if let Some(branch) = graph.unknown_branch_to(node).filter(|_| position < live) {
                    plan.obstacles[id as usize] = Some(Why::UnknownBranch.at(branch));
                } else if !slot.suits_llvm
                    && let Some(branch) = graph.llvm_branch_to(node, region, body).filter(|_| position < live)
                {
                    plan.obstacles[id as usize] = Some(Why::LlvmBranch.at(branch));
                }
            }
        }
        Ok(())
    }
}

/// Starts the plan again with no merges, and keeps in memory each slot that might need one.
pub(super) fn give_up(slots: &Slots, plan: &mut Plan, body: &mut Body) {
    plan.start(&slots.all, body);
    for (id, slot, uses) in slots.iter() {
        if spans_blocks(slot, uses, body) {
            plan.obstacles[id as usize].get_or_insert(Why::TooManyMerges.at(slot.alloca));
        }
    }
}

fn spans_blocks(slot: &Slot, uses: &[Use], body: &Body) -> bool {
    uses.iter().any(|used| body.block_of(used.op) != body.block_of(slot.alloca))
}
