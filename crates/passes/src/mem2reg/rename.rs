//! One walk of the dominator tree, and of the regions in it, that finds the value of every slot everywhere.
//!
//! In place of a stack for each slot, there is one array of current values and one log to undo changes.

use cranelift_entity::{EntityRef, SecondaryMap};
use phiground_ir::analysis::Lists;
use phiground_ir::{Block, Body, Meaning, Op, Region, Value};

use super::graph::Graphs;
use super::plan::{Inlet, Input, Merge, MergeId, Plan, Read, Site};
use super::trace::Event;
use crate::slots::{SlotId, Slots};

#[derive(Default)]
pub(super) struct Renamer {
    /// The slot that each alloca makes, and that each load or store accesses.
    subjects: SecondaryMap<Op, Option<SlotId>>,
    /// The merges of each site, by its block.
    merges: Lists<MergeId>,
    current: Vec<Value>,
    undo: Vec<(SlotId, Value)>,
    tasks: Vec<(Task, bool)>,
    /// Whether anything leads to the ops of the task in hand, which is the flag beside it.
    is_reachable: bool,
    /// The unreachable ops that the walk has passed.
    is_visited: SecondaryMap<Op, bool>,
}

#[derive(Clone, Copy)]
enum Task {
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
        while let Some((task, is_reachable)) = self.tasks.pop() {
            self.is_reachable = is_reachable;
            let next = match task {
                Task::Enter(block) => self.enter(block, plan, graphs, body),
                Task::Resume(op) => self.resume(op, plan, body),
                Task::Undo(length) => {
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
        self.subjects.clear();
        self.subjects.resize(body.op_count());
        for (id, slot, uses) in slots.iter().filter(|slot| plan.is_promoted(slot.0)) {
            self.subjects[slot.alloca] = Some(id);
            uses.iter().filter(|used| used.is_access()).for_each(|used| self.subjects[used.op] = Some(id));
        }
        let merges = (0..).zip(&plan.merges).filter(|(_, merge)| plan.is_promoted(merge.slot));
        let sited: Vec<_> = merges.map(|(id, merge)| (merge.site.block.index() as u32, id)).collect();
        self.merges = Lists::group(body.block_count(), &sited);
        self.current.clear();
        self.current.extend((0..slots.all.len() as SlotId).map(|slot| plan.unwritten(slot)));
    }

    /// A block that nothing leads to starts with the values that its region does.
    fn schedule(&mut self, region: Region, graphs: &mut Graphs, body: &Body) {
        let blocks = body.blocks(region);
        if blocks.len() > 1 {
            let tree = &graphs.get(region, body).tree;
            let stranded = blocks.iter().filter(|&&block| !tree.is_reachable(body.block_index(block)));
            self.tasks.extend(stranded.map(|&block| (Task::Enter(block), false)));
        }
        self.tasks.extend(blocks.first().map(|&entry| (Task::Enter(entry), self.is_reachable)));
    }

    fn enter(&mut self, block: Block, plan: &mut Plan, graphs: &mut Graphs, body: &Body) -> Option<Op> {
        plan.sink.record(|| Event::Enter(block));
        self.tasks.push((Task::Undo(self.undo.len()), self.is_reachable));
        let region = body.region_of(block)?;
        if let blocks @ [_, _, ..] = body.blocks(region) {
            let children = graphs.get(region, body).tree.children(body.block_index(block)).iter().rev();
            self.tasks
                .extend(children.map(|&child| (Task::Enter(blocks[child as usize]), self.is_reachable)));
        }
        self.take_merges(block, plan, |merge| merge.argument);
        body.first_op(block)
    }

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
            if let Some(slot) = self.subjects[op] {
                self.visit_access(op, slot, plan, body);
            } else if next.is_none() || !body.regions(op).is_empty() {
                self.visit_control(op, plan, body);
                if let regions @ [_, ..] = body.regions(op) {
                    self.tasks.push((Task::Resume(op), self.is_reachable));
                    return regions.iter().rev().for_each(|&region| self.schedule(region, graphs, body));
                }
            }
        }
    }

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
            self.feed(body.target(edge), Inlet::Edge(edge), op, plan);
        }
        let site = |owner: Option<Op>, position: usize| Site::of(owner?, body).nth(position);
        let (site, inlet) = match body.meaning(op) {
            Meaning::For | Meaning::While => (site(Some(op), 0), Inlet::Operands(op)),
            Meaning::Yield => (site(body.parent(op), 0), Inlet::Operands(op)),
            Meaning::Condition => (site(body.parent(op), 1), Inlet::Operands(op)),
            Meaning::If if body.entry(body.regions(op)[1]).is_none() => {
                (site(Some(op), 0), Inlet::MissingElse(op))
            }
            _ => return,
        };
        if let Some(site) = site {
            self.feed(site.block, inlet, op, plan);
        }
    }

    fn feed(&self, block: Block, inlet: Inlet, op: Op, plan: &mut Plan) {
        for &merge in &self.merges[block.index() as u32] {
            let value = self.current[plan.merges[merge as usize].slot as usize];
            plan.inputs.push(Input { merge, inlet, value, is_reachable: self.is_reachable });
            plan.sink.record(|| Event::Feed { merge, op, edge: inlet.edge(), value });
        }
    }

    fn take_merges(&mut self, block: Block, plan: &mut Plan, pick: impl Fn(&Merge) -> Option<Value>) {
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
