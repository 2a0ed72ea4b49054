//! Which slots can be promoted.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use phiground_ir::{Block, Body, Context, Meaning, Op, Value};

use super::plan::Plan;
use super::{Policy, Unit, adapt};
use crate::slots::{self, Obstacle, Role, Slot, SlotId, Slots, Use, Why, memrefs};
use crate::sroa;

#[derive(Default)]
pub(super) struct Judge {
    /// A lesson may follow one slot, and leave the others as they are.
    pub only: Option<Value>,
    /// Values can be carried between two blocks if they have the same home. A block with none is its own.
    homes: SecondaryMap<Block, PackedOption<Block>>,
    /// The innermost unknown op around each block.
    unknown_holders: SecondaryMap<Block, PackedOption<Op>>,
}

impl Judge {
    /// Fills in the plan's obstacles. Returns the slots that have none, but need adapting.
    pub fn run(&mut self, policy: Policy, slots: &Slots, plan: &mut Plan, unit: &Unit) -> Vec<SlotId> {
        self.find_homes(policy, slots, unit.body);
        plan.obstacles.clear();
        let mut to_adapt = Vec::new();
        for (id, slot, uses) in slots.iter() {
            let needs_adapting = self.judge(policy, slot, uses, unit);
            to_adapt.extend(matches!(needs_adapting, Ok(true)).then_some(id));
            plan.obstacles.push(needs_adapting.err());
        }
        to_adapt
    }

    fn judge(&self, policy: Policy, slot: &Slot, uses: &[Use], unit: &Unit) -> Result<bool, Obstacle> {
        let (context, body) = (&*unit.context, &*unit.body);
        if self.only.is_some_and(|only| only != slot.address) {
            return Err(Why::SingleCell.at(slot.alloca));
        }
        slot.escape.map_or(Ok(()), Err)?;
        if unit.owner == Meaning::Module && body.parent(slot.alloca).is_none() {
            return Err(Why::OutsideFunction.at(slot.alloca));
        }
        if policy == Policy::Strict && !slot.is_memref {
            return Err(Why::NotMemRef.at(slot.alloca));
        }
        if slot.is_memref && slot.count != Some(1) {
            return Err(Why::Aggregate.at(slot.alloca));
        }
        let (home, mut needs_adapting) = (self.home(slot.alloca, body), false);
        for used in uses {
            let is_at_home = self.home(used.op, body) == home;
            if policy == Policy::Strict {
                check_strictly(used, context, body)?;
                if !is_at_home {
                    let why = self.barrier(slot, used, body).map_or(Why::UsedInOtherBlock, Why::UsedInside);
                    return Err(why.at(used.op));
                }
            } else if !is_at_home && matches!(used.role, Role::Store | Role::Fill | Role::CopyInto) {
                return Err(Why::StoredInside(self.barrier(slot, used, body).unwrap_or(used.op)).at(used.op));
            } else if !is_at_home
                && used.is_access()
                && let Some(holder) = self.unknown_holder(used.op, body)
                && Some(holder) != self.unknown_holder(slot.alloca, body)
            {
                return Err(Why::ReadInside(holder).at(used.op));
            }
            needs_adapting |= adapt::is_needed(slot, used, context, body)?;
        }
        // A struct as a value cannot carry the poison of single bytes from one copy to another.
        if needs_adapting && slots::is_aggregate(context, slot.element) && slots::is_copied_through(uses) {
            return Err(Why::Aggregate.at(slot.alloca));
        }
        if needs_adapting && sroa::is_only_bytes(slot, uses, context, body) {
            return Err(Why::OnlyBytes.at(slot.alloca));
        }
        Ok(needs_adapting)
    }

    fn find_homes(&mut self, policy: Policy, slots: &Slots, body: &Body) {
        self.homes.clear();
        self.unknown_holders.clear();
        let holders = slots
            .ops
            .iter()
            .take_while(|_| body.region_count() > 1)
            .flat_map(|&op| body.regions(op).iter().map(move |&it| (Some(op), it)));
        for (owner, region) in std::iter::once((None, Body::ROOT)).chain(holders) {
            let outer =
                owner.filter(|&owner| carries(policy, owner, body)).and_then(|it| self.home(it, body));
            let home = outer.or(body.entry(region).filter(|_| policy == Policy::Thorough));
            let unknown_holder = owner.and_then(|owner| match body.meaning(owner) {
                Meaning::Unknown => Some(owner),
                _ => self.unknown_holder(owner, body),
            });
            for &block in body.blocks(region) {
                self.homes[block] = home.into();
                if unknown_holder.is_some() {
                    self.unknown_holders[block] = unknown_holder.into();
                }
            }
        }
    }

    fn home(&self, op: Op, body: &Body) -> Option<Block> {
        body.block_of(op).map(|block| self.homes[block].expand().unwrap_or(block))
    }

    fn unknown_holder(&self, op: Op, body: &Body) -> Option<Op> {
        self.unknown_holders[body.block_of(op)?].expand()
    }

    /// The op around a use, but not around its slot, that carries no values.
    fn barrier(&self, slot: &Slot, used: &Use, body: &Body) -> Option<Op> {
        let region = body.region_of(self.home(used.op, body)?)?;
        body.region_owner(region).filter(|&owner| Some(owner) != body.parent(slot.alloca))
    }
}

/// Whether the op can take values into its regions and out again.
fn carries(policy: Policy, op: Op, body: &Body) -> bool {
    // An unknown terminator may leave the region, and cannot be given a value to take along.
    let is_unknown =
        |&block: &Block| body.last_op(block).is_some_and(|last| body.meaning(last) == Meaning::Unknown);
    match body.meaning(op) {
        Meaning::If | Meaning::For | Meaning::While => true,
        Meaning::IndexSwitch | Meaning::AllocaScope => policy == Policy::Thorough,
        Meaning::Execute => {
            policy == Policy::Thorough
                && !body.regions(op).iter().flat_map(|&it| body.blocks(it)).any(is_unknown)
        }
        _ => false,
    }
}

fn check_strictly(used: &Use, context: &Context, body: &Body) -> Result<(), Obstacle> {
    let is_zero = |&index| body.constant_int(context, index) == Some(0);
    match used.role {
        Role::Load | Role::Store if memrefs::index_operands(used, body).iter().all(is_zero) => Ok(()),
        Role::Load | Role::Store => Err(Why::IndexNotZero.at(used.op)),
        _ => Err(Why::NotLoadOrStore.at(used.op)),
    }
}
