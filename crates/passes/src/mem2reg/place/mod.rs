//! Where the values of each slot merge.
//!
//! A structured op that holds a store carries the slot, and counts as a read and then a write in its own block. What
//! is left is Cytron's problem of placing φs, once for each region of several blocks, and `joins` solves that.
//!
//! Slots times edges can be far more than the text, so the work is metered, in operands of merges.
//!
//! A *slot* is the memory of an alloca, and a *merge* is a φ. An op *carries* a slot if it takes the slot's
//! value into its regions and out again, which needs merges at the op itself.

mod joins;

use cranelift_entity::SecondaryMap;
use phiground_ir::budget::OverLimit;
use phiground_ir::{Block, Body, Op, Region};

use super::allowance::Allowance;
use super::graph::Graphs;
use super::plan::{Plan, Site};
use super::trace::Event;
use crate::slots::{KeepReason, Role, Slot, SlotId, SlotUse, Slots};
use joins::{BlockSummary, Joins, Placed, Search};

/// A merge has a value, a name and a line in its slot's verdict, which take as much memory as this many operands.
const OPERANDS_PER_MERGE: usize = 8;
/// This many steps of a search take as long as one operand does.
const STEPS_PER_OPERAND: usize = 16;

#[derive(Default)]
pub(super) struct Placer {
    /// The number of slots placed so far. The tables below note it with each entry, so that they never need clearing.
    epoch: u32,
    /// For each structured op, the last slot that it was found to access.
    holders: SecondaryMap<Op, HeldAccess>,
    /// For each block, the last slot that it was found to access.
    summary_of_block: SecondaryMap<Block, SummaryIndex>,
    summaries: Vec<(Region, BlockSummary)>,
    /// True while the alloca, whose block has the first of `summaries`, has had no access after it in that block.
    is_fresh: bool,
    /// The structured ops that carry the current slot.
    carriers: Vec<Op>,
    joins: Joins,
}

/// A later epoch is greater, and within one epoch a store is greater than a load.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct HeldAccess {
    epoch: u32,
    writes: bool,
}

#[derive(Clone, Copy, Default)]
struct SummaryIndex {
    epoch: u32,
    /// The position of the block's summary in [`Placer::summaries`].
    position: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum AccessKind {
    Read,
    Write,
    ReadThenWrite,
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
    fn summarise(&mut self, slot: &Slot, uses: &[SlotUse], graphs: &mut Graphs, body: &Body) {
        self.epoch += 1;
        self.summaries.clear();
        self.carriers.clear();
        let outermost = body.parent(slot.alloca);
        // Each time that it runs, an alloca makes the slot unwritten again.
        self.note_access(body.block_of(slot.alloca), AccessKind::Write, body);
        self.is_fresh = !self.summaries.is_empty();
        for used in uses.iter().filter(|used| used.is_access()) {
            let mut op = used.op;
            let writes = used.role == Role::Store;
            self.note_access(
                body.block_of(op),
                if writes { AccessKind::Write } else { AccessKind::Read },
                body,
            );
            // Each op around the access counts as an access in its own block. The climb stops at an op that
            // has been noted already for this slot, unless only a load was noted and this is a store.
            while let Some(holder) = body.parent(op).filter(|&holder| Some(holder) != outermost)
                && self.holders[holder] < (HeldAccess { epoch: self.epoch, writes })
            {
                self.holders[holder] = HeldAccess { epoch: self.epoch, writes };
                self.carriers.extend(writes.then_some(holder));
                self.note_access(
                    body.block_of(holder),
                    if writes { AccessKind::ReadThenWrite } else { AccessKind::Read },
                    body,
                );
                self.joins.steps += 1;
                op = holder;
            }
        }
        // A yield hands the slot's value out of a carrier's region, and so counts as a read.
        for position in 0..self.carriers.len() {
            let regions = body.regions(self.carriers[position]);
            for &region in regions.iter().filter(|&&region| body.blocks(region).len() > 1) {
                for &exit in &graphs.get(region, body).exits {
                    self.note_access(Some(body.blocks(region)[exit as usize]), AccessKind::Read, body);
                }
            }
        }
    }

    /// Notes an access in the summary of its block. The accesses of one block come in order, so only the first can
    /// read the value that enters the block.
    fn note_access(&mut self, block: Option<Block>, kind: AccessKind, body: &Body) {
        let reads = kind != AccessKind::Write;
        let writes = kind != AccessKind::Read;
        let Some((block, region)) = block.and_then(|block| Some((block, body.region_of(block)?))) else {
            return;
        };
        match self.summary_of_block[block] {
            SummaryIndex { epoch, position } if epoch == self.epoch => {
                let summary = &mut self.summaries[position as usize].1;
                summary.writes |= writes;
                if position == 0 && std::mem::take(&mut self.is_fresh) {
                    summary.reads_unwritten = reads;
                }
            }
            _ if body.blocks(region).len() > 1 => {
                self.summary_of_block[block] =
                    SummaryIndex { epoch: self.epoch, position: self.summaries.len() as u32 };
                let node = body.block_index(block);
                self.summaries.push((
                    region,
                    BlockSummary { node, reads_first: reads, writes, reads_unwritten: false },
                ));
            }
            _ => {}
        }
    }

    /// Adds the slot's merges to the plan: first at its carriers, and then at the joins of each region.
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
            let operands =
                1 + body.regions(carrier).iter().map(|&region| body.blocks(region).len()).sum::<usize>();
            for site in Site::of(carrier, body) {
                allowance.charge(OPERANDS_PER_MERGE + operands)?;
                plan.sink.record(|| Event::Carry { merge: plan.merges.len() as u32 });
                plan.add_merge(id, slot, site, body);
            }
        }
        self.summaries.sort_unstable_by_key(|&(region, _)| region);
        for summaries in self.summaries.chunk_by(|a, b| a.0 == b.0) {
            let region = summaries[0].0;
            let summaries = summaries.iter().map(|&(_, summary)| summary);
            allowance.run(|meter| graphs.find_frontiers(region, body, meter))?;
            let graph = graphs.get(region, body);
            let search = Search {
                graph,
                placement: plan.placement,
                sink: &mut plan.sink,
                slot: id,
                blocks: body.blocks(region),
            };
            let Placed { joins, live } = self.joins.find(summaries, search);
            for (position, &node) in joins.iter().enumerate() {
                allowance.charge(OPERANDS_PER_MERGE + graph.cfg.predecessors[node].len())?;
                plan.add_merge(id, slot, Site::join(body.blocks(region)[node as usize]), body);
                // A dead merge is dropped later, so no branch has to pass its value.
                if position >= live {
                    continue;
                }
                if let Some(branch) = graph.unknown_branch_to(node) {
                    plan.obstacles[id as usize] = Some(KeepReason::UnknownBranch.at(branch));
                } else if !slot.suits_llvm
                    && let Some(branch) = graph.llvm_branch_to(node, region, body)
                {
                    plan.obstacles[id as usize] = Some(KeepReason::LlvmBranch.at(branch));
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
            plan.obstacles[id as usize].get_or_insert(KeepReason::TooManyMerges.at(slot.alloca));
        }
    }
}

fn spans_blocks(slot: &Slot, uses: &[SlotUse], body: &Body) -> bool {
    uses.iter().any(|used| body.block_of(used.op) != body.block_of(slot.alloca))
}
