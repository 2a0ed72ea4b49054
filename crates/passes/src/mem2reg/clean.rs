//! Picking the merges that matter. A trivial one, which sees only one value, gives way to that value. A dead
//! one, which no op that stays can see, is left out. The strict policy keeps both kinds.

use std::collections::VecDeque;

use cranelift_entity::SecondaryMap;
use phiground_ir::analysis::Lists;
use phiground_ir::table::Effects;
use phiground_ir::{Block, Body, Op, Value};

use super::Policy;
use super::plan::{MergeId, Plan};
use super::trace::Event;
use crate::slots::Slots;

#[derive(Default)]
pub(super) struct Cleaner {
    /// For each merge, its operands, and whether their inlets are reachable.
    operands: Lists<(Value, bool)>,
    queue: VecDeque<MergeId>,
    states: Vec<State>,
    /// Linked lists of merges to look at again, each with the position of the next.
    watchers: Vec<(MergeId, Option<u32>)>,
    is_live: SecondaryMap<Value, bool>,
    pending: Vec<Value>,
    disposable: Vec<Op>,
}

#[derive(Clone, Copy)]
struct State {
    /// It is in the queue, or it is gone.
    is_settled: bool,
    /// The list of those that are not trivial as long as this one stays.
    watchers: Option<u32>,
}

impl Cleaner {
    pub fn run(&mut self, policy: Policy, slots: &Slots, plan: &mut Plan, body: &mut Body) {
        let operands: Vec<_> = plan.inputs.iter().map(|it| (it.merge, (it.value, it.is_reachable))).collect();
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
            (0..slots.all.len() as u32).map(|it| self.is_live[plan.unwritten(it)]).collect();
    }

    /// A merge that is not trivial watches the two values that prove it, and is looked at again only when
    /// one of them gives way.
    fn replace_trivial(&mut self, plan: &mut Plan, body: &mut Body) {
        self.states.clear();
        self.states.resize(plan.merges.len(), State { is_settled: true, watchers: None });
        self.watchers.clear();
        self.queue.extend((0..).zip(&plan.merges).filter(|it| plan.is_promoted(it.1.slot)).map(|it| it.0));
        while let Some(id) = self.queue.pop_front() {
            let merge = &plan.merges[id as usize];
            let operands = self.operands[id].iter().filter(|it| it.1).map(|it| body.resolve(it.0));
            let mut operands = operands.filter(|&value| Some(value) != merge.argument);
            let first = operands.next().unwrap_or(plan.unwritten(merge.slot));
            let second = operands.find(|&value| value != first);
            let is_hidden = || merge.site.op.is_some_and(|op| is_defined_in(op, first, plan, body));
            if second.is_some() || is_hidden() {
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
            self.watchers.push((watcher, next));
        }
    }

    fn wake_watchers(&mut self, watched: MergeId) {
        let mut link = self.states[watched as usize].watchers.take();
        while let Some((watcher, next)) = link.map(|position| self.watchers[position as usize]) {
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
                self.pending.extend(self.operands[id].iter().map(|operand| body.resolve(operand.0)));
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

/// Whether a value that a terminator of `op` sees is out of scope after `op`.
fn is_defined_in(op: Op, value: Value, plan: &Plan, body: &Body) -> bool {
    let block: Option<Block> = match plan.merge_of(value).map(|id| plan.merges[id as usize]) {
        Some(merge) if merge.argument == Some(value) => Some(merge.site.block),
        Some(merge) => merge.site.op.and_then(|giver| body.block_of(giver)),
        None => body.defining_block(value),
    };
    block.and_then(|block| body.region_owner(body.region_of(block)?)) == Some(op)
}
