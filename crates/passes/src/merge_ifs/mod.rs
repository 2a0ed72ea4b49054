//! `merge-ifs`: ops sink towards their users, and ifs on the same condition become one.
//!
//! Moving all the ops between two ifs above the first is the same as moving the first down to the second. Merging is
//! therefore one more way to sink, and one *sweep* from the end of a block to its start does both. Each op meets the
//! rest of the block in its final shape, so a merge that clears the way for an earlier one costs no further sweep.
//!
//! An *arm* is one region of an op. An op may not move past a user of its results, nor past a *barrier*: an op whose
//! effects conflict with its own.

mod effects;
mod join;
mod remarks;
mod sweep;

use cranelift_entity::SecondaryMap;
use phiground_ir::analysis::{AliasAnalysis, Symbols};
use phiground_ir::{Block, Body, Context, Meaning, Module, Op, Region};
use rustc_hash::FxHashMap;

use crate::{Log, driver};
use remarks::{Change, Refusal};
use sweep::{Sweep, SweepMode, Users};

/// How often the pass may visit one function. A merge can tell the alias analysis more, which may allow
/// another merge. Without a limit, a function could need one visit for each of its ifs.
const MAX_VISITS: usize = 4;

/// What the pass counts, in the order in which the report lists it.
const TALLIES: [&str; 4] = ["iterations", "ops sunk", "ops moved", "ifs merged"];

pub(crate) fn run(module: &mut Module, log: &mut Log) {
    let symbols = Symbols::new(module);
    let first_tally = log.changes.len();
    driver::for_each_function(module, log, |unit| {
        let mut function = IfMerger {
            aliasing: AliasAnalysis::new(unit.context, &symbols, unit.id, unit.body),
            context: unit.context,
            body: unit.body,
            has_new_addresses: false,
            users: SecondaryMap::new(),
            changes: SecondaryMap::new(),
            refusals: SecondaryMap::new(),
            tally: MoveCounts::default(),
        };
        function.run();
        if unit.log.detailed {
            unit.log.diagnostics.extend(remarks::on(&function));
        }
        let MoveCounts { iterations, sunk, moved, merged } = function.tally;
        for (what, count) in TALLIES.into_iter().zip([iterations, sunk, moved, merged]) {
            unit.log.count(what, count);
        }
    });
    log.changes[first_tally..].sort_by_key(|(what, _)| TALLIES.iter().position(|tally| tally == what));
}

/// How many sweeps ran, and how many ops sank into a region, moved within their block, or merged.
#[derive(Default)]
struct MoveCounts {
    iterations: usize,
    sunk: usize,
    moved: usize,
    merged: usize,
}

/// The state of the pass in one function.
struct IfMerger<'a> {
    context: &'a mut Context,
    body: &'a mut Body,
    aliasing: AliasAnalysis,
    /// Whether a merge has replaced a result of an if by the address that one arm yields, which tells the alias
    /// analysis more.
    has_new_addresses: bool,
    /// The uses of each op's results that the current sweep has met. The table is empty between sweeps.
    users: SecondaryMap<Op, Users>,
    /// What became of each op.
    changes: SecondaryMap<Op, Option<Change>>,
    /// What kept each op from going further, the last time that it tried.
    refusals: SecondaryMap<Op, Option<Refusal>>,
    tally: MoveCounts,
}

impl IfMerger<'_> {
    fn run(&mut self) {
        for _ in 0..MAX_VISITS {
            self.settle_regions();
            if !std::mem::take(&mut self.has_new_addresses) {
                return;
            }
            self.aliasing.follow_views(self.context, self.body);
        }
    }

    /// Sweeps every region. Outer regions come first, so that what sinks into a region is there when its turn comes.
    fn settle_regions(&mut self) {
        let mut regions = vec![(Body::ROOT, 0)];
        while let Some((region, depth)) = regions.pop() {
            match *self.body.blocks(region) {
                [block] if self.is_ordered(region) => self.settle(block, depth),
                _ => self.refuse_region(region),
            }
            let body = &*self.body;
            let ops = body.blocks(region).iter().flat_map(|&block| body.ops(block));
            regions.extend(ops.flat_map(|op| body.regions(op)).map(|&inner| (inner, depth + 1)));
        }
    }

    /// Whether the region's ops run in order. The region of an op that we do not know may be a graph, where order
    /// means something else.
    fn is_ordered(&self, region: Region) -> bool {
        self.body.region_owner(region).is_none_or(|owner| {
            !matches!(self.body.meaning(owner), Meaning::Unknown | Meaning::Other(_) | Meaning::InParallel)
        })
    }

    /// Sweeps a block until no more ops leave it.
    fn settle(&mut self, block: Block, depth: usize) {
        if self.body.first_op(block) == self.body.last_op(block) {
            return;
        }
        for mode in [SweepMode::Neighbours, SweepMode::Distant] {
            if !self.same_condition_pairs(block).is_empty() {
                Sweep::run(self, block, depth, mode);
            }
        }
        // A sweep that only moves ops along the block leaves each where the next would put it.
        while Sweep::run(self, block, depth, SweepMode::Free) {}
    }

    /// Records, for the remarks, that the ifs of this region stay apart because the pass does not work there.
    fn refuse_region(&mut self, region: Region) {
        for block in self.body.blocks(region).to_vec() {
            for (first, second) in self.same_condition_pairs(block) {
                self.refusals[first] = Some(Refusal::Region { second });
            }
        }
    }

    /// Each if of the block that has a later one on the same condition, with the next of those.
    fn same_condition_pairs(&self, block: Block) -> Vec<(Op, Op)> {
        let body = &*self.body;
        let mut latest = FxHashMap::default();
        let ifs = body.ops(block).filter(|&op| body.meaning(op) == Meaning::If);
        ifs.filter_map(|op| Some((latest.insert(body.operands(op)[0], op)?, op))).collect()
    }
}
