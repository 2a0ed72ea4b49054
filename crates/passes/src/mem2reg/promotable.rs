//! Deciding which slots can be promoted.
//!
//! A slot's value can travel from a store to a load only through ops that carry values. The blocks between which it
//! can travel form a *domain*, which is named by one of its blocks. Every store must be in the domain of its alloca.
//!
//! A *slot* is the memory of an alloca, and an *obstacle* is a reason why it must stay. An op *carries*
//! values if it can take them into its regions and out again, as `scf.if` and `scf.for` can. An access needs
//! *adapting* if it is not a load or a store of the whole slot: see [`super::adapt`].

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use phiground_ir::{Block, Body, Context, Meaning, Op, Value};

use super::plan::Plan;
use super::{Policy, Unit, adapt};
use crate::slots::{self, KeepReason, Obstacle, Role, Slot, SlotId, SlotUse, Slots, memrefs};
use crate::sroa;

#[derive(Default)]
pub(super) struct Promotability {
    /// The address of the one slot to promote, when a lesson follows that slot and leaves the others as they are.
    pub only: Option<Value>,
    /// The domain of each block. A block with no entry here is a domain of its own.
    domains: SecondaryMap<Block, PackedOption<Block>>,
    /// The innermost unknown op around each block.
    unknown_holders: SecondaryMap<Block, PackedOption<Op>>,
}

impl Promotability {
    /// Fills in the plan's obstacles. Returns the slots that have no obstacle, but whose accesses need adapting.
    pub fn run(&mut self, policy: Policy, slots: &Slots, plan: &mut Plan, unit: &Unit) -> Vec<SlotId> {
        self.find_domains(policy, slots, unit.body);
        plan.obstacles.clear();
        let mut to_adapt = Vec::new();
        for (id, slot, uses) in slots.iter() {
            let needs_adapting = self.check_slot(policy, slot, uses, unit);
            to_adapt.extend(matches!(needs_adapting, Ok(true)).then_some(id));
            plan.obstacles.push(needs_adapting.err());
        }
        to_adapt
    }

    /// Returns whether the slot's accesses need adapting, or else what keeps the slot in memory.
    fn check_slot(
        &self,
        policy: Policy,
        slot: &Slot,
        uses: &[SlotUse],
        unit: &Unit,
    ) -> Result<bool, Obstacle> {
        let Unit { context, body, .. } = unit;
        if self.only.is_some_and(|only| only != slot.address) {
            return Err(KeepReason::SingleCell.at(slot.alloca));
        }
        slot.escape.map_or(Ok(()), Err)?;
        if unit.owner == Meaning::Module && body.parent(slot.alloca).is_none() {
            return Err(KeepReason::OutsideFunction.at(slot.alloca));
        }
        if policy == Policy::Strict && !slot.is_memref {
            return Err(KeepReason::NotMemRef.at(slot.alloca));
        }
        if slot.is_memref && slot.count != Some(1) {
            return Err(KeepReason::Aggregate.at(slot.alloca));
        }
        let domain = self.domain(slot.alloca, body);
        let mut needs_adapting = false;
        for used in uses {
            let is_in_domain = self.domain(used.op, body) == domain;
            if policy == Policy::Strict {
                check_strictly(used, context, body)?;
                if !is_in_domain {
                    let why = self
                        .barrier(slot, used, body)
                        .map_or(KeepReason::UsedInOtherBlock, KeepReason::UsedInside);
                    return Err(why.at(used.op));
                }
            } else if !is_in_domain && matches!(used.role, Role::Store | Role::Fill | Role::CopyInto) {
                return Err(
                    KeepReason::StoredInside(self.barrier(slot, used, body).unwrap_or(used.op)).at(used.op)
                );
            } else if !is_in_domain
                && used.is_access()
                && let Some(holder) = self.unknown_holder(used.op, body)
                && Some(holder) != self.unknown_holder(slot.alloca, body)
            {
                return Err(KeepReason::ReadInside(holder).at(used.op));
            }
            needs_adapting |= adapt::is_needed(slot, used, context, body)?;
        }
        // A struct as a value cannot carry the poison of single bytes from one copy to another.
        if needs_adapting && slots::is_aggregate(context, slot.element) && slots::is_copied_through(uses) {
            return Err(KeepReason::Aggregate.at(slot.alloca));
        }
        if needs_adapting && sroa::is_only_bytes(slot, uses, context, body) {
            return Err(KeepReason::OnlyBytes.at(slot.alloca));
        }
        Ok(needs_adapting)
    }

    /// Gives each block its domain and its unknown holder. A region of an op that carries values joins the
    /// domain around that op. Any other region is a domain of its own, or under the strict policy each of its
    /// blocks is.
    fn find_domains(&mut self, policy: Policy, slots: &Slots, body: &Body) {
        self.domains.clear();
        self.unknown_holders.clear();
        let ops = if body.region_count() > 1 { &slots.ops[..] } else { &[] };
        let holders =
            ops.iter().flat_map(|&op| body.regions(op).iter().map(move |&region| (Some(op), region)));
        for (owner, region) in std::iter::once((None, Body::ROOT)).chain(holders) {
            let outer = owner
                .filter(|&owner| carries(policy, owner, body))
                .and_then(|owner| self.domain(owner, body));
            let domain = match policy {
                Policy::Thorough => outer.or(body.entry(region)),
                Policy::Strict => outer,
            };
            let unknown_holder = owner.and_then(|owner| match body.meaning(owner) {
                Meaning::Unknown => Some(owner),
                _ => self.unknown_holder(owner, body),
            });
            for &block in body.blocks(region) {
                self.domains[block] = domain.into();
                if unknown_holder.is_some() {
                    self.unknown_holders[block] = unknown_holder.into();
                }
            }
        }
    }

    fn domain(&self, op: Op, body: &Body) -> Option<Block> {
        body.block_of(op).map(|block| self.domains[block].expand().unwrap_or(block))
    }

    fn unknown_holder(&self, op: Op, body: &Body) -> Option<Op> {
        self.unknown_holders[body.block_of(op)?].expand()
    }

    /// The op that separates a use from its slot, because it carries no values.
    fn barrier(&self, slot: &Slot, used: &SlotUse, body: &Body) -> Option<Op> {
        let region = body.region_of(self.domain(used.op, body)?)?;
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
                && !body.regions(op).iter().flat_map(|&region| body.blocks(region)).any(is_unknown)
        }
        _ => false,
    }
}

/// The strict policy allows only loads and stores whose indices are all the constant zero.
fn check_strictly(used: &SlotUse, context: &Context, body: &Body) -> Result<(), Obstacle> {
    let is_zero = |&index| body.constant_int(context, index) == Some(0);
    match used.role {
        Role::Load | Role::Store if memrefs::index_operands(used, body).iter().all(is_zero) => Ok(()),
        Role::Load | Role::Store => Err(KeepReason::IndexNotZero.at(used.op)),
        _ => Err(KeepReason::NotLoadOrStore.at(used.op)),
    }
}
