//! Merging `scf.if`s that have the same condition. An *arm* is a region of an if: 0 is `then`, and 1 is
//! `else`.
//!
//! The *sweep* in [`super::sweep`] walks a block from its last op to its first, and decides which ifs merge.
//! The later if absorbs the earlier one in two steps. [`Joins::add`] moves the earlier if's ops immediately.
//! [`Joins::finish`] combines the results and the yields when the sweep is over.
//!
//! The second step waits so that it can take the ifs in the order of the text. In the sweep's order, a use
//! could be redirected to a result of an earlier if, and then again when that if merges, which takes
//! quadratic time.

use phiground_ir::dialects::scf;
use phiground_ir::{Block, Body, Def, Label, Op, Span, Value};
use rustc_hash::FxHashMap;

use super::sweep::PlacedUse;

/// The merges of one sweep whose results and yields are still to be combined.
#[derive(Default)]
pub(super) struct Joins {
    /// For each if that takes in others, the absorbed ifs that have results, from the last to the first.
    members: FxHashMap<Op, Vec<Member>>,
}

/// An absorbed if. The op has been removed from its block, and its arms hold nothing but their yields.
struct Member {
    op: Op,
    /// The uses of its results in the arms that it has joined.
    uses: Vec<PlacedUse>,
}

impl Joins {
    /// Moves the ops of each arm of `first` to the start of the same arm of `second`, and removes `first`.
    /// `uses` are the uses that `second` makes of the results of `first`.
    pub fn add<'a>(
        &mut self,
        body: &mut Body,
        first: Op,
        second: Op,
        uses: impl Iterator<Item = &'a PlacedUse>,
    ) {
        for arm in 0..2 {
            let Some(end) = yield_of(body, first, arm) else { continue };
            let target = arm_block(body, second, arm);
            while let Some(op) = body.previous(end) {
                body.remove(op);
                body.prepend(target, op);
            }
        }
        body.remove(first);
        if !body.results(first).is_empty() {
            self.members.entry(second).or_default().push(Member { op: first, uses: uses.copied().collect() });
        }
    }

    /// Gives each merged if the results of the ifs that it absorbed, before its own, and makes its arms yield
    /// them.
    pub fn finish(self, body: &mut Body) {
        for (merged, members) in self.members {
            members.iter().rev().for_each(|member| member.forward_yields(body));
            let ifs = || members.iter().rev().map(|member| member.op).chain([merged]);
            for arm in 0..2 {
                let yields = ifs().filter_map(|op| yield_of(body, op, arm));
                let values: Vec<Value> = yields.flat_map(|end| body.operands(end)).copied().collect();
                if let Some(end) = yield_of(body, merged, arm) {
                    body.set_operands(end, &values);
                }
            }
            let results: Vec<Value> = ifs().flat_map(|op| body.results(op)).copied().collect();
            body.set_results(merged, &results);
        }
    }
}

impl Member {
    /// Replaces each use of this if's results inside the merged if by the value that this if yielded in the
    /// same arm. A use has no arm only if it is an operand of the merged if itself, and is then left alone.
    fn forward_yields(&self, body: &mut Body) {
        for used in &self.uses {
            if let Def::Result { index, .. } = body.definition(used.operand.get(body))
                && let Some(end) = used.arm.and_then(|arm| yield_of(body, self.op, arm))
            {
                used.operand.set(body, body.operands(end)[index as usize]);
            }
        }
    }
}

/// The terminator of an arm, or `None` for an `else` that is absent.
fn yield_of(body: &Body, op: Op, arm: usize) -> Option<Op> {
    body.last_op(body.entry(body.regions(op)[arm])?)
}

/// The block of an arm. An if that has no else gets one when that arm is asked for.
fn arm_block(body: &mut Body, op: Op, arm: usize) -> Block {
    let region = body.regions(op)[arm];
    body.entry(region).unwrap_or_else(|| {
        let implied = Span { from: body.span(op).to, ..body.span(op) };
        let block = body.create_block(Label::None, implied);
        let end = body.create_op(&scf::YIELD, &[], &[], implied);
        body.append_block(region, block);
        body.append(block, end);
        block
    })
}
