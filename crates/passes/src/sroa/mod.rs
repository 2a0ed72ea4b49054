//! `sroa`, scalar replacement of aggregates: a slot with several cells becomes several slots, which
//! `mem2reg` can then promote one by one.
//!
//! A memref is split into its `elements`. An `llvm` slot is split by byte range, whatever type it was declared with,
//! as in LLVM's pass of the same name: `partition` decides where to cut, and `rewire` moves each access to its piece.
//! A *cell* is memory that one SSA value can stand for, and a *piece* is one of the new slots.
//!
//! A slot whose address or indices are held in other slots cannot be split until those are promoted. A later
//! `mem2reg` therefore comes back here, through [`split_freed`], between its rounds.

mod elements;
mod members;
mod partition;
mod rewire;
mod wide;

use cranelift_entity::SecondaryMap;
use phiground_ir::{Body, BodyId, Context, Module, Op, Value};
use rustc_hash::FxHashSet;

use crate::driver::{self, SharedBudgets, Unit};
use crate::slots::{self, KeepReason, Obstacle, Slot, SlotUse, Slots, bits};
use crate::{Log, SlotFate, Verdict};

/// In this many rounds, a slot of a lower [`Priority`] waits for the next round if another slot has just been
/// split. The limit keeps a long chain of copies from taking a round for each link.
const PATIENT_ROUNDS: usize = 4;

pub(crate) fn run(module: &mut Module, log: &mut Log) {
    log.has_run_sroa = true;
    let judged = log.verdicts.iter().map(|verdict| (verdict.body, verdict.slot)).collect();
    driver::for_each_body(module, log, |slots: &mut Slots, unit| {
        let ops_before = unit.body.op_count();
        Splitter::new(unit, &judged).run(slots);
        unit.log.count("ops created", unit.body.op_count() - ops_before);
    });
}

/// Splits what can be split in one body, now that some of its slots are promoted. Returns whether any could be.
pub(crate) fn split_freed(unit: &mut Unit) -> bool {
    Splitter::new(unit, &FxHashSet::default()).run(&mut Slots::default())
}

/// A quick test before planning a split. The result is false only if the slot cannot be split.
pub(crate) fn may_split(slot: &Slot, uses: &[SlotUse], context: &Context, body: &Body) -> bool {
    if slot.escape.is_some() || slot.count.is_none() || !has_parts(slot, uses, context, body) {
        false
    } else if slot.is_memref {
        elements::plan(slot, uses, context, body).is_ok()
    } else {
        uses.iter().all(|used| !used.is_access() || used.bytes(context, body).is_ok())
    }
}

/// Whether a slot is more than one cell.
fn has_parts(slot: &Slot, uses: &[SlotUse], context: &Context, body: &Body) -> bool {
    slot.is_aggregate(context) || is_only_bytes(slot, uses, context, body)
}

/// Whether a slot has a type that is unfit to carry bytes, and is never loaded or stored with that type.
pub(crate) fn is_only_bytes(slot: &Slot, uses: &[SlotUse], context: &Context, body: &Body) -> bool {
    let has_own_type = |used: &SlotUse| used.is_typed() && used.accessed_type(body) == slot.element;
    is_unfit_for_bytes(slot, context) && !uses.iter().any(has_own_type)
}

/// Whether a slot's own type should not be used to carry raw bytes. A wide vector or integer would bring a type into
/// the function that the back end may lack, and a long double could change the bytes.
fn is_unfit_for_bytes(slot: &Slot, context: &Context) -> bool {
    let is_wide =
        || context.layout(slot.element).is_some_and(|layout| layout.store_size > bits::WIDEST_CONSTANT);
    !slot.is_memref
        && !slot.is_aggregate(context)
        && (is_wide() || bits::may_lose_bits(context, slot.element))
}

/// What would keep the pass from splitting a slot.
pub(crate) fn obstacle(
    slot: &Slot,
    uses: &[SlotUse],
    budgets: SharedBudgets,
    context: &mut Context,
    body: &Body,
) -> Option<Obstacle> {
    Split::plan_within(slot, uses, budgets, context, body).err()
}

/// The plan for one slot.
enum Split {
    /// Some uses of a memref must first become loads and stores.
    Restate,
    /// A memref becomes one slot for each element that is used.
    Elements,
    /// An `llvm` slot is cut into these byte ranges.
    Ranges(Vec<partition::Piece>),
}

impl Split {
    /// Plans a split that fits the budget. Each copy of a slot becomes a few ops for each piece, so splitting can
    /// make far more ops than the text has.
    fn plan_within(
        slot: &Slot,
        uses: &[SlotUse],
        budgets: SharedBudgets,
        context: &mut Context,
        body: &Body,
    ) -> Result<Self, Obstacle> {
        /// Each piece of a copy takes an address, a load and a store.
        const OPS_PER_PIECE: usize = 3;
        let split = Self::plan(slot, uses, context, body)?;
        let pieces_touched = |used: &SlotUse| match &split {
            Self::Ranges(pieces) => used.bytes(context, body).map_or(0, |bytes| {
                let before = pieces.partition_point(|piece| piece.bytes.end <= bytes.start);
                pieces[before..].partition_point(|piece| piece.bytes.start < bytes.end)
            }),
            _ if used.is_typed() => 1,
            _ => slot.count.unwrap_or(1) as usize,
        };
        let accesses = uses.iter().filter(|used| used.is_access());
        // An access's first piece reuses the access, so only the other pieces cost new ops.
        let further_pieces =
            accesses.map(|used| pieces_touched(used).saturating_sub(1)).fold(0, usize::saturating_add);
        if further_pieces >= budgets.lock().splitting.left() / OPS_PER_PIECE {
            return Err(KeepReason::TooManyPieces.at(slot.alloca));
        }
        Ok(split)
    }

    fn plan(slot: &Slot, uses: &[SlotUse], context: &mut Context, body: &Body) -> Result<Self, Obstacle> {
        slot.escape.map_or(Ok(()), Err)?;
        match slot.count {
            None => Err(KeepReason::ComputedSize.at(slot.alloca)),
            Some(_) if !has_parts(slot, uses, context, body) => Err(KeepReason::SingleCell.at(slot.alloca)),
            Some(_) if slot.is_memref => elements::plan(slot, uses, context, body),
            Some(_) => partition::plan(slot, uses, context, body).map(Self::Ranges),
        }
    }
}

/// Splits the slots of one body, in as many rounds as that takes.
struct Splitter<'a, 'unit> {
    unit: &'a mut Unit<'unit>,
    /// The slots that had a verdict before this pass.
    judged: &'a FxHashSet<(BodyId, Value)>,
    /// The allocas of the pieces, and of the slots that have been kept.
    is_done: SecondaryMap<Op, bool>,
    has_changed: bool,
    /// Whether some slot is left for another round.
    needs_round: bool,
}

/// When a slot is split in a round. Splitting turns its copies into loads and stores, which tell the slots at
/// their other ends what they hold. So the slots that know most go first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Priority {
    /// The slot is loaded or stored, so the types of its contents are known.
    Accessed,
    /// Splitting such a slot before its sources would take their values apart into bytes.
    AccessedAndCopiedThrough,
    /// The slot has no load or store, and learns its types from the slots that it is copied to and from.
    OnlyCopied,
}

impl Priority {
    fn of(uses: &[SlotUse]) -> Self {
        match (uses.iter().any(SlotUse::is_typed), slots::is_copied_through(uses)) {
            (true, false) => Self::Accessed,
            (true, true) => Self::AccessedAndCopiedThrough,
            (false, _) => Self::OnlyCopied,
        }
    }
}

impl<'a, 'unit> Splitter<'a, 'unit> {
    fn new(unit: &'a mut Unit<'unit>, judged: &'a FxHashSet<(BodyId, Value)>) -> Self {
        Self { unit, judged, is_done: SecondaryMap::new(), has_changed: false, needs_round: true }
    }

    /// Returns whether the body has changed. `slots` is scratch space.
    fn run(mut self, slots: &mut Slots) -> bool {
        let mut round = 0;
        while std::mem::take(&mut self.needs_round) {
            self.run_round(round, slots);
            round += 1;
        }
        self.has_changed
    }

    /// Splitting one side of a copy changes the uses of the other, which then waits for the next round.
    fn run_round(&mut self, round: usize, slots: &mut Slots) {
        let Unit { context, body, log, .. } = &*self.unit;
        slots.scan(context, body, |slot| {
            !self.is_done[slot.alloca]
                && (log.detailed || slot.is_aggregate(context) || is_unfit_for_bytes(slot, context))
        });
        let mut has_split = false;
        let priorities: Vec<Priority> = slots.iter().map(|(_, _, uses)| Priority::of(uses)).collect();
        for priority in [Priority::Accessed, Priority::AccessedAndCopiedThrough, Priority::OnlyCopied] {
            let defers = round < PATIENT_ROUNDS && has_split;
            for (_, slot, uses) in slots.iter().filter(|(id, ..)| priorities[*id as usize] == priority) {
                if (defers && !uses.is_empty()) || (has_split && slots::is_stale(uses, self.unit.body)) {
                    self.needs_round = true;
                    continue;
                }
                match Split::plan_within(slot, uses, self.unit.budgets, self.unit.context, self.unit.body) {
                    Ok(split) => {
                        self.split(split, slot, uses);
                        has_split = true;
                    }
                    Err(obstacle) => self.keep(obstacle, slot, uses),
                }
            }
        }
        if has_split {
            self.unit.body.resolve_aliases();
            self.has_changed = true;
        }
    }

    /// Carries out a plan, removes the old slot, and reports the pieces.
    fn split(&mut self, split: Split, slot: &Slot, uses: &[SlotUse]) {
        let Unit { context, body, id, log, budgets, .. } = self.unit;
        let ops_before = body.op_count();
        let pieces = match split {
            Split::Restate => {
                elements::restate(slot, uses, context, body);
                self.needs_round = true;
                return;
            }
            Split::Elements => elements::split(slot, uses, context, body),
            Split::Ranges(pieces) => {
                let rewired = rewire::split(slot, uses, &pieces, context, body);
                self.needs_round |= rewired.has_buffer;
                rewired.pieces
            }
        };
        slots::discard(slot, uses, body);
        budgets.lock().splitting.spend(body.op_count() - ops_before);
        log.count("slots split", 1);
        log.count("pieces made", pieces.len());
        if log.detailed {
            let verdict = slot.verdict(*id, SlotFate::Split, describe(&pieces, context, body));
            log.verdicts
                .push(Verdict { pieces: pieces.iter().map(|piece| piece.address).collect(), ..verdict });
        }
        for piece in &pieces {
            let why = match piece.is_aggregate(self.unit.context) {
                true => partition::why_whole(piece.element, &[], self.unit.context, self.unit.body),
                false => KeepReason::SingleCell,
            };
            self.keep(why.at(piece.alloca), piece, &[]);
        }
    }

    /// Leaves a slot whole for good, and reports why.
    fn keep(&mut self, obstacle: Obstacle, slot: &Slot, uses: &[SlotUse]) {
        let Unit { context, body, id, log, .. } = self.unit;
        self.is_done[slot.alloca] = true;
        // An earlier promotion's verdict on a single cell says more than "there is nothing to split".
        if log.detailed && (slot.is_aggregate(context) || !self.judged.contains(&(*id, slot.address))) {
            log.verdicts.push(obstacle.verdict(slot, uses, *id, context, body));
        }
    }
}

fn describe(pieces: &[Slot], context: &Context, body: &Body) -> String {
    const LISTED: usize = 8;
    let names: Vec<_> =
        pieces.iter().take(LISTED).map(|piece| body.show_value(context, piece.address)).collect();
    match pieces.len() {
        0 => "nothing reads what is written to it, so it leaves no piece".into(),
        1..=LISTED => format!("split into {}", names.join(", ")),
        count => format!("split into {} and {} more", names.join(", "), count - LISTED),
    }
}
