//! What the phases of a round hand on to each other.

use cranelift_entity::EntityRef;
use phiground_ir::{Block, Body, Edge, Label, Meaning, Op, Span, Value};

use super::trace::{EventSink, Placement};
use crate::slots::{Obstacle, Slot, SlotId};

/// A position in [`Plan::merges`].
pub(super) type MergeId = u32;

/// All that a round has decided. The values that a plan makes have no definition until `attach` adds the needed ones.
#[derive(Clone, Default)]
pub(super) struct Plan {
    pub placement: Placement,
    pub sink: EventSink,
    /// For each slot, what keeps it in memory.
    pub obstacles: Vec<Option<Obstacle>>,
    /// The merges, sorted by slot.
    pub merges: Vec<PlannedMerge>,
    /// The loads of promoted slots, each after the loads that dominate it.
    pub reads: Vec<Read>,
    /// The operands of all merges, in the order of the renaming walk. The operands from one source are in the order
    /// of their merges.
    pub inputs: Vec<Input>,
    /// For each slot, whether any remaining op or merge uses the value that the slot has while unwritten.
    pub needs_unwritten: Vec<bool>,
    /// The plan's values have consecutive ids from this one on: one for each slot, then those of merges.
    first_value: usize,
    /// For each value of a merge, in the order of their ids, the merge.
    owners: Vec<MergeId>,
}

#[derive(Clone, Copy)]
pub(super) struct PlannedMerge {
    pub slot: SlotId,
    pub site: Site,
    pub argument: Option<Value>,
    pub result: Option<Value>,
    /// Whether the merge is to become part of the IR.
    pub is_needed: bool,
}

/// Where values merge: in an argument of `block`, in a result of `op`, or in one of each.
///
/// | Values meet | `block` | `op` |
/// | --- | --- | --- |
/// | in a graph of blocks | the join | |
/// | after an op that runs one of its regions | the first entry block, which gains nothing | the op |
/// | around a `for` | its body | the loop |
/// | before the condition of a `while` | its first block | |
/// | after that condition | its second block | the loop |
///
/// No two sites have the same `block`.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub block: Block,
    pub has_argument: bool,
    pub op: Option<Op>,
}

/// A load, and the value that it finds.
#[derive(Clone, Copy)]
pub(super) struct Read {
    pub load: Op,
    pub slot: SlotId,
    pub value: Value,
    pub is_reachable: bool,
}

/// One operand of a merge.
#[derive(Clone, Copy)]
pub(super) struct Input {
    pub merge: MergeId,
    pub source: OperandSource,
    pub value: Value,
    pub is_reachable: bool,
}

/// Where the operand of a merge is written in the IR.
#[derive(Clone, Copy)]
pub(super) enum OperandSource {
    Edge(Edge),
    /// The operands of a loop or of a terminator.
    Operands(Op),
    /// The `else` that an `if` does not have yet.
    MissingElse(Op),
}

impl Plan {
    /// Forgets all but the obstacles, and gives each slot the value that it has before any store.
    pub fn start(&mut self, slots: &[Slot], body: &mut Body) {
        self.merges.clear();
        self.reads.clear();
        self.inputs.clear();
        self.owners.clear();
        self.first_value = body.value_count();
        for slot in slots {
            body.create_value(slot.element, Label::None, body.span(slot.alloca));
        }
    }

    pub fn add_merge(&mut self, id: SlotId, slot: &Slot, site: Site, body: &mut Body) {
        let merge = self.merges.len() as MergeId;
        let span = site.span(body);
        let mut value = || {
            self.owners.push(merge);
            body.create_value(slot.element, Label::None, span)
        };
        let argument = site.has_argument.then(&mut value);
        let result = site.op.map(|_| value());
        self.merges.push(PlannedMerge { slot: id, site, argument, result, is_needed: false });
    }

    pub fn is_promoted(&self, slot: SlotId) -> bool {
        self.obstacles[slot as usize].is_none()
    }

    pub fn promotes_any(&self) -> bool {
        self.promoted().next().is_some()
    }

    pub fn promoted(&self) -> impl Iterator<Item = SlotId> {
        (0..self.obstacles.len() as SlotId).filter(|&slot| self.is_promoted(slot))
    }

    /// Whether the value is one of the plan's own: that of a merge, or of an unwritten slot.
    pub fn has_made(&self, value: Value) -> bool {
        value.index() >= self.first_value
    }

    /// What `slot` holds before any store.
    pub fn unwritten(&self, slot: SlotId) -> Value {
        Value::new(self.first_value + slot as usize)
    }

    /// The slot that holds `value` before any store.
    pub fn unwritten_slot(&self, value: Value) -> Option<SlotId> {
        let slot = value.index().checked_sub(self.first_value)?;
        (slot < self.obstacles.len()).then_some(slot as SlotId)
    }

    /// The merge that gives `value`.
    pub fn merge_of(&self, value: Value) -> Option<MergeId> {
        self.owners.get(value.index().checked_sub(self.first_value + self.obstacles.len())?).copied()
    }
}

impl PlannedMerge {
    pub fn values(&self) -> impl Iterator<Item = Value> + use<> {
        self.result.into_iter().chain(self.argument)
    }
}

impl Site {
    pub fn join(block: Block) -> Self {
        Self { block, has_argument: true, op: None }
    }

    /// The sites of a structured op that carries values.
    pub fn of(op: Op, body: &Body) -> impl Iterator<Item = Self> + use<> {
        let entry = |position: usize| body.entry(*body.regions(op).get(position)?);
        let ending = |has_argument| move |block| Self { block, has_argument, op: Some(op) };
        let sites = match body.meaning(op) {
            Meaning::For => [entry(0).map(ending(true)), None],
            Meaning::While => [entry(0).map(Self::join), entry(1).map(ending(true))],
            _ => [entry(0).map(ending(false)), None],
        };
        sites.into_iter().flatten()
    }

    /// The structured op that the site belongs to.
    pub fn owner(&self, body: &Body) -> Option<Op> {
        if body.block_index(self.block) != 0 {
            return None;
        }
        body.region_owner(body.region_of(self.block)?)
    }

    pub fn span(&self, body: &Body) -> Span {
        self.owner(body).map_or(body.block_span(self.block), |owner| body.span(owner))
    }
}
