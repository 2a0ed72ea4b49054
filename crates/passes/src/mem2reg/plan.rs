//! What the phases of a round hand on to each other.

use cranelift_entity::EntityRef;
use phiground_ir::{Block, Body, Edge, Label, Meaning, Op, Span, Value};

use super::trace::{Placement, Sink};
use crate::slots::{Obstacle, Slot, SlotId};

/// A position in [`Plan::merges`].
pub(super) type MergeId = u32;

/// The values that a plan makes are defined by nothing until `attach` finds them worth it.
#[derive(Clone, Default)]
pub(super) struct Plan {
    pub placement: Placement,
    pub sink: Sink,
    /// For each slot, what keeps it in memory.
    pub obstacles: Vec<Option<Obstacle>>,
    /// Those of one slot are together, and slots are in order.
    pub merges: Vec<Merge>,
    /// Each comes after those that dominate it, as do `inputs`.
    pub reads: Vec<Read>,
    /// Those that come by one inlet are in the order of their merges.
    pub inputs: Vec<Input>,
    /// For each slot, whether anything is left that sees it unwritten.
    pub needs_unwritten: Vec<bool>,
    /// The plan's values have consecutive ids from this one on: one for each slot, then those of merges.
    first_value: usize,
    /// For each of the latter, its merge.
    owners: Vec<MergeId>,
}

#[derive(Clone, Copy)]
pub(super) struct Merge {
    pub slot: SlotId,
    pub site: Site,
    pub argument: Option<Value>,
    pub result: Option<Value>,
    /// Whether it is to be part of the IR.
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
    pub inlet: Inlet,
    pub value: Value,
    pub is_reachable: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Inlet {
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
        let (merge, span) = (self.merges.len() as MergeId, site.span(body));
        let mut value = || {
            self.owners.push(merge);
            body.create_value(slot.element, Label::None, span)
        };
        let (argument, result) = (site.has_argument.then(&mut value), site.op.map(|_| value()));
        self.merges.push(Merge { slot: id, site, argument, result, is_needed: false });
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

impl Merge {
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
        body.region_owner(body.region_of(self.block).filter(|_| body.block_index(self.block) == 0)?)
    }

    pub fn span(&self, body: &Body) -> Span {
        self.owner(body).map_or(body.block_span(self.block), |owner| body.span(owner))
    }
}
