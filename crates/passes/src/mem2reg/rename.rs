//! One walk of the dominator tree, and of the regions in it, that finds the value of every slot everywhere.
//!
//! In place of a stack for each slot, there is one array of current values and one log to undo changes.
//!
//! This is the renaming of Cytron et al. (1991). A *slot* is the memory of an alloca, a *merge* is a φ, and a
//! [`Site`] is where merges stand: a block or a structured op. The walk changes no op. For each load and each
//! operand of a merge, it records in the [`Plan`] the value that arrives there. The events that it sends to
//! `plan.sink` are for lessons.

use cranelift_entity::{EntityRef, SecondaryMap};
use phiground_ir::analysis::Lists;
use phiground_ir::{Block, Body, Meaning, Op, Region, Value};

use super::graph::Graphs;
use super::plan::{Input, MergeId, OperandSource, Plan, PlannedMerge, Read, Site};
use super::trace::Event;
use crate::slots::{SlotId, Slots};

#[derive(Default)]
pub(super) struct Renamer {
    /// For each alloca, load and store of a promoted slot, the slot.
    slot_of_op: SecondaryMap<Op, Option<SlotId>>,
    /// The merges of each site, indexed by the site's block.
    merges: Lists<MergeId>,
    /// The value that each slot holds at this point of the walk.
    current: Vec<Value>,
    /// Each change to `current`, as the slot and the value that it held before.
    undo: Vec<(SlotId, Value)>,
    /// The rest of the walk, as a stack in place of recursion.
    tasks: Vec<Task>,
    /// False while renaming a block that the entry cannot reach.
    is_reachable: bool,
    /// The unreachable ops that the walk has passed.
    is_visited: SecondaryMap<Op, bool>,
}

struct Task {
    action: Action,
    is_reachable: bool,
}

enum Action {
    Enter(Block),
    /// Goes on after a structured op.
    Resume(Op),
    /// Undoes changes until the log has this length.
    Undo(usize),
}

impl Renamer {
    pub fn run(&mut self, slots: &Slots, plan: &mut Plan, graphs: &mut Graphs, body: &Body) {
        self.prepare(slots, plan, body);
        self.is_reachable = true;
        self.schedule(Body::ROOT, graphs, body);
        while let Some(Task { action, is_reachable }) = self.tasks.pop() {
            self.is_reachable = is_reachable;
            let next = match action {
                Action::Enter(block) => self.enter(block, plan, graphs, body),
                Action::Resume(op) => self.resume(op, plan, body),
                Action::Undo(length) => {
                    plan.sink.record(|| Event::Leave);
                    self.undo.drain(length..).rev().for_each(|(slot, old)| self.current[slot as usize] = old);
                    None
                }
            };
            self.visit_from(next, plan, graphs, body);
        }
    }

    fn prepare(&mut self, slots: &Slots, plan: &Plan, body: &Body) {
        self.is_visited.clear();
        self.slot_of_op.clear();
        self.slot_of_op.resize(body.op_count());
        for (id, slot, uses) in slots.iter().filter(|&(id, ..)| plan.is_promoted(id)) {
            self.slot_of_op[slot.alloca] = Some(id);
            uses.iter().filter(|used| used.is_access()).for_each(|used| self.slot_of_op[used.op] = Some(id));
        }
        let merges = (0..).zip(&plan.merges).filter(|(_, merge)| plan.is_promoted(merge.slot));
        let sited: Vec<_> = merges.map(|(id, merge)| (merge.site.block.index() as u32, id)).collect();
        self.merges = Lists::group(body.block_count(), &sited);
        self.current.clear();
        self.current.extend((0..slots.all.len() as SlotId).map(|slot| plan.unwritten(slot)));
    }

    /// Schedules the entry of a region, and its unreachable blocks. Each starts with the values that enter the
    /// region.
    fn schedule(&mut self, region: Region, graphs: &mut Graphs, body: &Body) {
        let blocks = body.blocks(region);
        if blocks.len() > 1 {
            let tree = &graphs.get(region, body).tree;
            let unreachable = blocks.iter().filter(|&&block| !tree.is_reachable(body.block_index(block)));
            self.tasks
                .extend(unreachable.map(|&block| Task { action: Action::Enter(block), is_reachable: false }));
        }
        self.tasks.extend(
            blocks
                .first()
                .map(|&entry| Task { action: Action::Enter(entry), is_reachable: self.is_reachable }),
        );
    }

    /// Starts a block: schedules its children in the dominator tree, and after them the undoing of its
    /// changes. Returns its first op.
    fn enter(&mut self, block: Block, plan: &mut Plan, graphs: &mut Graphs, body: &Body) -> Option<Op> {
        plan.sink.record(|| Event::Enter(block));
        self.tasks.push(Task { action: Action::Undo(self.undo.len()), is_reachable: self.is_reachable });
        let region = body.region_of(block)?;
        if let blocks @ [_, _, ..] = body.blocks(region) {
            let children = graphs.get(region, body).tree.children(body.block_index(block)).iter().rev();
            self.tasks.extend(children.map(|&child| Task {
                action: Action::Enter(blocks[child as usize]),
                is_reachable: self.is_reachable,
            }));
        }
        self.take_merges(block, plan, |merge| merge.argument);
        body.first_op(block)
    }

    /// Continues after a structured op, whose merges now give the slots' values. Returns the next op.
    fn resume(&mut self, op: Op, plan: &mut Plan, body: &Body) -> Option<Op> {
        plan.sink.record(|| Event::Resume(op));
        Site::of(op, body).for_each(|site| self.take_merges(site.block, plan, |merge| merge.result));
        body.next(op)
    }

    /// Visits ops up to the end of their block, or to one with regions.
    fn visit_from(&mut self, mut next: Option<Op>, plan: &mut Plan, graphs: &mut Graphs, body: &Body) {
        while let Some(op) = next {
            next = body.next(op);
            if !self.is_reachable {
                self.is_visited[op] = true;
            }
            if let Some(slot) = self.slot_of_op[op] {
                self.visit_access(op, slot, plan, body);
            } else if next.is_none() || !body.regions(op).is_empty() {
                self.visit_control(op, plan, body);
                if let regions @ [_, ..] = body.regions(op) {
                    self.tasks.push(Task { action: Action::Resume(op), is_reachable: self.is_reachable });
                    return regions.iter().rev().for_each(|&region| self.schedule(region, graphs, body));
                }
            }
        }
    }

    /// Handles a load, a store or the alloca of a promoted slot. The alloca makes the slot unwritten again.
    fn visit_access(&mut self, op: Op, slot: SlotId, plan: &mut Plan, body: &Body) {
        match body.meaning(op) {
            Meaning::Load => {
                let value = self.current[slot as usize];
                plan.reads.push(Read { load: op, slot, value, is_reachable: self.is_reachable });
                plan.sink.record(|| Event::Load { slot, op, value });
            }
            Meaning::Store => {
                let stored = body.operands(op)[0];
                let is_early = !self.is_reachable && self.is_defined_after(stored, op, body);
                let value = if is_early { plan.unwritten(slot) } else { stored };
                plan.sink.record(|| Event::Store { slot, op, value });
                self.assign(slot, value);
            }
            _ => {
                let value = plan.unwritten(slot);
                plan.sink.record(|| Event::Allocate { slot, value });
                self.assign(slot, value);
            }
        }
    }

    /// Gives the current values to the merges that control goes on to from `op`.
    fn visit_control(&self, op: Op, plan: &mut Plan, body: &Body) {
        for &edge in body.edges(op) {
            self.feed(body.target(edge), OperandSource::Edge(edge), op, plan);
        }
        let site = |owner: Option<Op>, position: usize| Site::of(owner?, body).nth(position);
        let (site, source) = match body.meaning(op) {
            Meaning::For | Meaning::While => (site(Some(op), 0), OperandSource::Operands(op)),
            Meaning::Yield => (site(body.parent(op), 0), OperandSource::Operands(op)),
            Meaning::Condition => (site(body.parent(op), 1), OperandSource::Operands(op)),
            Meaning::If if body.entry(body.regions(op)[1]).is_none() => {
                (site(Some(op), 0), OperandSource::MissingElse(op))
            }
            _ => return,
        };
        if let Some(site) = site {
            self.feed(site.block, source, op, plan);
        }
    }

    /// Gives each merge at `block` the current value of its slot as an operand.
    fn feed(&self, block: Block, source: OperandSource, op: Op, plan: &mut Plan) {
        for &merge in &self.merges[block.index() as u32] {
            let value = self.current[plan.merges[merge as usize].slot as usize];
            plan.inputs.push(Input { merge, source, value, is_reachable: self.is_reachable });
            plan.sink.record(|| Event::Feed { merge, op, edge: source.edge(), value });
        }
    }

    /// Makes the value that `pick` takes from each merge at `block` the current value of the merge's slot.
    fn take_merges(&mut self, block: Block, plan: &mut Plan, pick: impl Fn(&PlannedMerge) -> Option<Value>) {
        for &id in &self.merges[block.index() as u32] {
            let merge = &plan.merges[id as usize];
            if let Some(value) = pick(merge) {
                plan.sink.record(|| Event::Take { merge: id, value });
                self.undo
                    .push((merge.slot, std::mem::replace(&mut self.current[merge.slot as usize], value)));
            }
        }
    }

    fn assign(&mut self, slot: SlotId, value: Value) {
        self.undo.push((slot, std::mem::replace(&mut self.current[slot as usize], value)));
    }

    /// Whether `value` comes from further down the unreachable block of `user`. An unreachable op may use such a
    /// value, but an op in a region between the two may not, so the value must not be forwarded to loads.
    fn is_defined_after(&self, value: Value, user: Op, body: &Body) -> bool {
        let is_later = |op: Op| body.block_of(op) == body.block_of(user) && !self.is_visited[op];
        body.defining_op(value).is_some_and(is_later)
    }
}
