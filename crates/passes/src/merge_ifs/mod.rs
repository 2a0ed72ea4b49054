//! `merge-ifs`: ops sink towards their users, and ifs on the same condition become one.
//!
//! Moving all the ops between two ifs above the first is the same as moving the first down to the second.
//! So merging is one more way to sink, and one sweep from the end of a block to its start does both. Each op
//! meets the rest of the block in its final shape, so a merge that clears the way for an earlier one costs no
//! further sweep.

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
use sweep::{Round, Sweep, Users};

/// What a merge reveals about addresses may allow another, and so on. Following that to its end could take
/// a visit of the whole function for each if.
const MAX_VISITS: usize = 4;

/// What the pass counts, in the order in which the report lists it.
const TALLIES: [&str; 4] = ["iterations", "ops sunk", "ops moved", "ifs merged"];

pub(crate) fn run(module: &mut Module, log: &mut Log) {
    let symbols = Symbols::new(module);
    let first_tally = log.changes.len();
    driver::for_each_function(module, log, |unit| {
        let mut function = Function {
            aliasing: AliasAnalysis::new(unit.context, &symbols, unit.id, unit.body),
            context: unit.context,
            body: unit.body,
            knows_more: false,
            users: SecondaryMap::new(),
            changes: SecondaryMap::new(),
            refusals: SecondaryMap::new(),
            tally: Tally::default(),
        };
        function.run();
        if unit.log.detailed {
            unit.log.diagnostics.extend(remarks::on(&function));
        }
        let Tally { iterations, sunk, moved, merged } = function.tally;
        for (what, count) in TALLIES.into_iter().zip([iterations, sunk, moved, merged]) {
            unit.log.count(what, count);
        }
    });
    log.changes[first_tally..].sort_by_key(|(what, _)| TALLIES.iter().position(|tally| tally == what));
}

#[derive(Default)]
struct Tally {
    iterations: usize,
    sunk: usize,
    moved: usize,
    merged: usize,
}

struct Function<'a> {
    context: &'a mut Context,
    body: &'a mut Body,
    aliasing: AliasAnalysis,
    /// Whether a merge has put the address that an arm yields in place of a result that could be any.
    knows_more: bool,
    /// Empty between sweeps.
    users: SecondaryMap<Op, Users>,
    /// What became of each op, and what kept it from going further the last time that it tried.
    changes: SecondaryMap<Op, Option<Change>>,
    refusals: SecondaryMap<Op, Option<Refusal>>,
    tally: Tally,
}

impl Function<'_> {
    fn run(&mut self) {
        for _ in 0..MAX_VISITS {
            self.settle_regions();
            if !std::mem::take(&mut self.knows_more) {
                return;
            }
            self.aliasing.follow_views(self.context, self.body);
        }
    }

    /// Outer regions come first, so that what sinks into a region is there when its turn comes.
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

    /// The region of an op that we do not know may be a graph, where the order of ops means something else.
    fn is_ordered(&self, region: Region) -> bool {
        self.body.region_owner(region).is_none_or(|owner| {
            !matches!(self.body.meaning(owner), Meaning::Unknown | Meaning::Other(_) | Meaning::InParallel)
        })
    }

    fn settle(&mut self, block: Block, depth: usize) {
        if self.body.first_op(block) == self.body.last_op(block) {
            return;
        }
        for round in [Round::Neighbours, Round::Distant] {
            if !self.twins(block).is_empty() {
                Sweep::run(self, block, depth, round);
            }
        }
        // A sweep that only moves ops along the block leaves each where the next would put it.
        while Sweep::run(self, block, depth, Round::Free) {}
    }

    fn refuse_region(&mut self, region: Region) {
        for block in self.body.blocks(region).to_vec() {
            for (first, second) in self.twins(block) {
                self.refusals[first] = Some(Refusal::Region { second });
            }
        }
    }

    /// Each if of the block that has a later one on the same condition, with the next of those.
    fn twins(&self, block: Block) -> Vec<(Op, Op)> {
        let (body, mut latest) = (&*self.body, FxHashMap::default());
        let ifs = body.ops(block).filter(|&op| body.meaning(op) == Meaning::If);
        ifs.filter_map(|op| Some((latest.insert(body.operands(op)[0], op)?, op))).collect()
    }
}
