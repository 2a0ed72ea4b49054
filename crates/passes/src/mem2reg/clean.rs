//! Picking the merges that matter.
//!
//! A *trivial* merge has only one operand besides itself, and is replaced by that operand, as in Braun et al.,
//! "Simple and Efficient Construction of Static Single Assignment Form" (2013). A *dead* merge is used by no op that
//! stays, and is left out. The strict policy keeps both kinds.
//!
//! A *merge* is a φ that the [`Plan`] has placed, and that is not yet in the IR. A *temporary* is an op that
//! the pass itself has made, which also goes if nothing needs it.

use std::collections::VecDeque;

use cranelift_entity::SecondaryMap;
use phiground_ir::analysis::Lists;
use phiground_ir::table::Effects;
use phiground_ir::{Block, Body, Op, Value};

use super::Policy;
use super::plan::{Input, MergeId, Plan};
use super::trace::Event;
use crate::slots::Slots;

#[derive(Default)]
pub(super) struct Cleaner {
    /// The operands of each merge.
    operands: Lists<MergeOperand>,
    queue: VecDeque<MergeId>,
    states: Vec<MergeState>,
    /// The nodes of all the linked lists of watchers. See [`Self::replace_trivial`].
    watchers: Vec<Watcher>,
    is_live: SecondaryMap<Value, bool>,
    /// The values that are known to be live, and whose operands are still to be marked.
    pending: Vec<Value>,
    disposable: Vec<Op>,
}

#[derive(Clone, Copy)]
struct MergeOperand {
    value: Value,
    is_reachable: bool,
}

#[derive(Clone, Copy)]
struct Watcher {
    merge: MergeId,
    /// The position of the list's next node in [`Cleaner::watchers`].
    next: Option<u32>,
}

#[derive(Clone, Copy)]
struct MergeState {
    /// True if the merge need not be queued: it is in the queue already, or it has been replaced.
    is_settled: bool,
    /// The head of the list of merges that must be looked at again if this one is replaced.
    watchers: Option<u32>,
}

impl Cleaner {
    pub fn run(&mut self, policy: Policy, slots: &Slots, plan: &mut Plan, body: &mut Body) {
        let operands: Vec<_> = plan
            .inputs
            .iter()
            .map(|&Input { merge, value, is_reachable, .. }| (merge, MergeOperand { value, is_reachable }))
            .collect();
        self.operands = Lists::group(plan.merges.len(), &operands);
        self.is_live.clear();
        self.is_live.resize(body.value_count());
        if policy == Policy::Thorough {
            self.replace_trivial(plan, body);
        } else {
            let merges = plan.merges.iter().filter(|merge| plan.is_promoted(merge.slot));
            self.pending.extend(merges.flat_map(|merge| merge.values()));
        }
        body.resolve_aliases();
        self.mark_live(slots, plan, body);
        plan.needs_unwritten =
            (0..slots.all.len() as u32).map(|slot| self.is_live[plan.unwritten(slot)]).collect();
    }

    /// Replaces the trivial merges. Two different operands prove that a merge is not trivial. The merge *watches*
    /// those two, and is looked at again only when one of them is replaced.
    fn replace_trivial(&mut self, plan: &mut Plan, body: &mut Body) {
        self.states.clear();
        self.states.resize(plan.merges.len(), MergeState { is_settled: true, watchers: None });
        self.watchers.clear();
        self.queue.extend(
            (0..).zip(&plan.merges).filter(|(_, merge)| plan.is_promoted(merge.slot)).map(|(id, _)| id),
        );
        while let Some(id) = self.queue.pop_front() {
            let merge = &plan.merges[id as usize];
            let operands = self.operands[id]
                .iter()
                .filter(|operand| operand.is_reachable)
                .map(|operand| body.resolve(operand.value));
            let mut operands = operands.filter(|&value| Some(value) != merge.argument);
            let first = operands.next().unwrap_or(plan.unwritten(merge.slot));
            let second = operands.find(|&value| value != first);
            let is_out_of_scope = || merge.site.op.is_some_and(|op| is_defined_in(op, first, plan, body));
            if second.is_some() || is_out_of_scope() {
                self.states[id as usize].is_settled = false;
                [first].into_iter().chain(second).for_each(|proof| self.watch(proof, id, plan));
            } else {
                merge.values().for_each(|value| _ = body.replace(value, first));
                plan.sink.record(|| Event::Trivial { merge: id, value: first });
                self.wake_watchers(id);
            }
        }
    }

    fn watch(&mut self, value: Value, watcher: MergeId, plan: &Plan) {
        if let Some(watched) = plan.merge_of(value) {
            let next = self.states[watched as usize].watchers.replace(self.watchers.len() as u32);
            self.watchers.push(Watcher { merge: watcher, next });
        }
    }

    fn wake_watchers(&mut self, watched: MergeId) {
        let mut link = self.states[watched as usize].watchers.take();
        while let Some(Watcher { merge: watcher, next }) =
            link.map(|position| self.watchers[position as usize])
        {
            if !std::mem::replace(&mut self.states[watcher as usize].is_settled, true) {
                self.queue.push_back(watcher);
            }
            link = next;
        }
    }

    /// Marks the planned values and the temporaries that the remaining ops need, and removes the other temporaries.
    fn mark_live(&mut self, slots: &Slots, plan: &mut Plan, body: &mut Body) {
        self.disposable.clear();
        for &op in slots.ops.iter().filter(|&&op| body.block_of(op).is_some()) {
            if is_disposable(op, body) {
                self.disposable.push(op);
            } else if !body.meaning(op).is_debug_record() {
                let is_temporary = |value| body.defining_op(value).is_some_and(|op| body.is_temporary(op));
                self.pending
                    .extend(body.uses(op).filter(|&value| plan.has_made(value) || is_temporary(value)));
            }
        }
        while let Some(value) = self.pending.pop() {
            if std::mem::replace(&mut self.is_live[value], true) {
                continue;
            }
            if let Some(id) = plan.merge_of(value) {
                plan.merges[id as usize].is_needed = true;
                self.pending.extend(self.operands[id].iter().map(|operand| body.resolve(operand.value)));
            } else if let Some(op) = body.defining_op(value).filter(|&op| is_disposable(op, body)) {
                self.pending.extend(body.operands(op));
            }
        }
        for &op in &self.disposable {
            if !self.is_live[body.result(op)] {
                body.remove(op);
            }
        }
    }
}

/// Whether the op is a temporary that is there only for the sake of its one result.
fn is_disposable(op: Op, body: &Body) -> bool {
    body.is_temporary(op)
        && body.results(op).len() == 1
        && body.regions(op).is_empty()
        && matches!(body.meaning(op).effects(), Effects::None | Effects::Reads)
}

/// Whether a value that reaches a terminator of `op` is defined inside `op`, and so is out of scope after it.
fn is_defined_in(op: Op, value: Value, plan: &Plan, body: &Body) -> bool {
    let block: Option<Block> = match plan.merge_of(value).map(|id| plan.merges[id as usize]) {
        Some(merge) if merge.argument == Some(value) => Some(merge.site.block),
        Some(merge) => merge.site.op.and_then(|op| body.block_of(op)),
        None => body.defining_block(value),
    };
    block.and_then(|block| body.region_owner(body.region_of(block)?)) == Some(op)
}
