//! A record of what the engine did to one function, from which a lesson can show any moment again.
//!
//! Placing and renaming change no op, so a copy of the body and the finished plan are enough: the state
//! after some events is the part of the plan that they have made, attached to that copy.

use phiground_ir::{Block, Body, BodyId, Context, Edge, Label, Module, Op, Span, Value};

use super::plan::{OperandSource, Plan};
use super::{Engine, Unit, attach};
use crate::Log;
use crate::slots::{SlotId, Slots};

/// Which of the joins in the iterated dominance frontier of a slot's stores get a merge. Clean-up leaves
/// the same IR after each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    /// Every such join gets one.
    Minimal,
    /// Every such join gets one, if some block reads the slot before it writes it.
    SemiPruned,
    /// The joins that the slot is live into get one.
    #[default]
    Pruned,
}

/// Slots and merges are positions in [`Round::slots`] and [`Round::merges`].
#[derive(Clone, Debug)]
pub enum Event {
    /// The blocks of one region that write the slot, and those that read it before they write it.
    Accesses { slot: u32, writers: Vec<Block>, readers: Vec<Block> },
    /// A block comes off the worklist.
    Visit { slot: u32, block: Block },
    /// `join` is in the frontier of `from`. It gets `merge` unless the placement prunes it.
    Candidate { slot: u32, from: Block, join: Block, is_queued: bool, merge: Option<u32> },
    /// A structured op holds a store, and so carries the slot.
    Carry { merge: u32 },
    /// The renaming walk enters a block.
    Enter(Block),
    /// The walk goes on after a structured op.
    Resume(Op),
    /// A merge's value becomes the slot's.
    Take { merge: u32, value: Value },
    /// An alloca makes the slot unwritten.
    Allocate { slot: u32, value: Value },
    /// A store goes, and the value that it stored becomes the slot's.
    Store { slot: u32, op: Op, value: Value },
    /// A load goes, and its uses take `value`.
    Load { slot: u32, op: Op, value: Value },
    /// A merge gets its operand from `op`: along `edge`, or else as an operand of that op.
    Feed { merge: u32, op: Op, edge: Option<Edge>, value: Value },
    /// The walk leaves the block that it entered last, and undoes what it did there.
    Leave,
    /// A merge sees only `value`, and gives way to it.
    Trivial { merge: u32, value: Value },
    /// Nothing that stays uses these merges.
    Dead(Vec<u32>),
}

impl Event {
    /// The one slot that the event is about.
    pub fn slot(&self, round: &Round) -> Option<u32> {
        match *self {
            Self::Accesses { slot, .. } | Self::Visit { slot, .. } | Self::Candidate { slot, .. } => {
                Some(slot)
            }
            Self::Allocate { slot, .. } | Self::Store { slot, .. } | Self::Load { slot, .. } => Some(slot),
            Self::Carry { merge }
            | Self::Take { merge, .. }
            | Self::Feed { merge, .. }
            | Self::Trivial { merge, .. } => Some(round.merges[merge as usize].slot),
            Self::Enter(_) | Self::Resume(_) | Self::Leave | Self::Dead(_) => None,
        }
    }
}

/// Where the engine sends events. Recording costs one test of a flag when nobody listens.
#[derive(Clone, Default)]
pub(super) struct EventSink(Option<Vec<Event>>);

impl EventSink {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub fn record(&mut self, event: impl FnOnce() -> Event) {
        if let Some(events) = &mut self.0 {
            events.push(event());
        }
    }
}

/// One round of the engine. There is another when promoting a slot frees one whose address it held.
pub struct Round {
    /// The body as it was before the round. The values of merges exist in it, but nothing defines them.
    pub body: Body,
    pub slots: Vec<TracedSlot>,
    pub merges: Vec<TracedMerge>,
    pub events: Vec<Event>,
    scanned: Slots,
    plan: Plan,
}

pub struct TracedSlot {
    pub address: Value,
    /// What the names of the slot's values start with.
    pub stem: String,
    /// The slot's value before any store.
    pub unwritten: Value,
    pub is_promoted: bool,
}

#[derive(Clone, Copy)]
pub struct TracedMerge {
    pub slot: u32,
    /// The join, or the entry of a region of `owner`.
    pub block: Block,
    pub owner: Option<Op>,
    pub argument: Option<Value>,
    pub result: Option<Value>,
}

/// Runs `mem2reg` on one body, on all its slots or on `only` one, and returns the record.
pub fn trace(
    module: &mut Module,
    id: BodyId,
    placement: Placement,
    only: Option<Value>,
    log: &mut Log,
) -> Vec<Round> {
    let mut engine = Engine { rounds: Some(Vec::new()), ..Engine::default() };
    (engine.plan.sink, engine.plan.placement, engine.promotability.only) =
        (EventSink(Some(Vec::new())), placement, only);
    crate::driver::on_body(module, id, log, |unit| engine.promote(unit));
    engine.rounds.unwrap_or_default()
}

impl Round {
    /// Copies the body and the plan. The engine calls this between renaming and its first change to the body.
    pub(super) fn begin(slots: &Slots, plan: &Plan, unit: &Unit) -> Self {
        let context = &*unit.context;
        let body = &*unit.body;
        let slot = |(id, slot, uses): (SlotId, &crate::slots::Slot, _)| TracedSlot {
            address: slot.address,
            stem: slot.stem(uses, context, body),
            unwritten: plan.unwritten(id),
            is_promoted: plan.is_promoted(id),
        };
        let merge = |merge: &super::plan::PlannedMerge| TracedMerge {
            slot: merge.slot,
            block: merge.site.block,
            owner: merge.site.owner(body),
            argument: merge.argument,
            result: merge.result,
        };
        Self {
            body: body.clone(),
            slots: slots.iter().map(slot).collect(),
            merges: plan.merges.iter().map(merge).collect(),
            events: Vec::new(),
            scanned: slots.clone(),
            plan: plan.clone(),
        }
    }

    /// Takes the events of the promoted slots, and adds what only clean-up could tell. The engine calls this after it.
    pub(super) fn end(&mut self, plan: &mut Plan, body: &Body) {
        self.events = plan.sink.0.replace(Vec::new()).unwrap_or_default();
        self.plan.sink = EventSink::default();
        let placed = (0..).zip(&self.merges).map(|(id, merge)| ((merge.slot, merge.block), id));
        let placed: rustc_hash::FxHashMap<_, u32> = placed.collect();
        self.events.retain_mut(|event| match event {
            Event::Candidate { slot, join, merge, .. } => {
                *merge = placed.get(&(*slot, *join)).copied();
                plan.is_promoted(*slot)
            }
            Event::Accesses { slot, .. } | Event::Visit { slot, .. } => plan.is_promoted(*slot),
            Event::Carry { merge } => plan.is_promoted(plan.merges[*merge as usize].slot),
            _ => true,
        });
        let is_dead = |merge: &super::plan::PlannedMerge| {
            plan.is_promoted(merge.slot)
                && !merge.is_needed
                && merge.values().all(|value| body.resolve(value) == value)
        };
        let dead: Vec<u32> =
            (0..).zip(&plan.merges).filter(|(_, merge)| is_dead(merge)).map(|(id, _)| id).collect();
        if !dead.is_empty() {
            self.events.push(Event::Dead(dead));
        }
    }
}

/// A round that is being done again, one event at a time. Each method takes the round that the replay was made for.
pub struct Replay {
    body: Body,
    /// The round's plan, in which a merge is needed only if it has been placed and not yet removed.
    plan: Plan,
    done: usize,
    /// The number of operands that merges have been given.
    fed: usize,
}

impl Replay {
    pub fn new(round: &Round) -> Self {
        Self { body: round.body.clone(), plan: round.plan.clone(), done: 0, fed: 0 }
    }

    /// The number of events that have been replayed.
    pub fn done(&self) -> usize {
        self.done
    }

    /// Replays the next event, which the round must have, and returns it.
    pub fn advance<'a>(&mut self, round: &'a Round) -> &'a Event {
        let Self { body, plan, .. } = self;
        let event = &round.events[self.done];
        self.done += 1;
        match *event {
            Event::Candidate { merge: Some(merge), .. } | Event::Carry { merge } => {
                plan.merges[merge as usize].is_needed = true;
            }
            Event::Store { op, .. } => body.remove(op),
            Event::Load { slot, op, value } => {
                super::rewrite::remove_load(op, value, plan.unwritten(slot), body)
            }
            Event::Feed { .. } => self.fed += 1,
            Event::Trivial { merge, value } => {
                plan.merges[merge as usize].is_needed = false;
                for merged in plan.merges[merge as usize].values() {
                    body.replace(merged, value);
                }
            }
            Event::Dead(ref merges) => {
                for &merge in merges {
                    plan.merges[merge as usize].is_needed = false;
                }
            }
            _ => {}
        }
        event
    }

    /// The body with the loads and stores that are left, and with an alias for each value that has been replaced.
    pub fn body_without_merges(&self) -> &Body {
        &self.body
    }

    /// The whole body as it stands. An operand that a merge still waits for has no definition.
    pub fn body(&self, round: &Round, context: &mut Context) -> Body {
        let mut body = self.body.clone();
        let mut plan = self.plan.clone();
        for input in &mut plan.inputs[self.fed..] {
            input.value = body.create_value(body.type_of(input.value), Label::None, Span::default());
        }
        body.resolve_aliases();
        plan.needs_unwritten = vec![false; round.slots.len()];
        let inputs = plan.inputs.iter().filter(|input| plan.merges[input.merge as usize].is_needed);
        let uses = body.nested_ops(Body::ROOT).flat_map(|op| body.uses(op));
        let used = uses.chain(inputs.map(|input| body.resolve(input.value)));
        for slot in used.filter_map(|value| self.plan.unwritten_slot(value)) {
            plan.needs_unwritten[slot as usize] = true;
        }
        attach::values(&round.scanned, &plan, context, &mut body);
        body
    }
}

impl OperandSource {
    pub(super) fn edge(self) -> Option<Edge> {
        match self {
            Self::Edge(edge) => Some(edge),
            Self::Operands(_) | Self::MissingElse(_) => None,
        }
    }
}
