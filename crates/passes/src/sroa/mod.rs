//! `sroa`, scalar replacement of aggregates: a slot with several cells becomes several slots, which
//! `mem2reg` can then promote one by one.
//!
//! A memref is split into its `elements`. An `llvm` slot is split by byte range, whatever type it was
//! declared with: `partition` decides where to cut, and `rewire` moves each access to its piece.

mod elements;
mod members;
mod partition;
mod rewire;

use cranelift_entity::SecondaryMap;
use phiground_ir::{Body, BodyId, Context, Module, Op, Value};
use rustc_hash::FxHashSet;

use crate::slots::{self, Obstacle, Role, Slot, Slots, Use, Why};
use crate::{Log, Outcome};

/// For how many rounds a slot that is only copied waits to learn its fields from those that it is copied to.
const PATIENT_ROUNDS: usize = 4;

pub(crate) fn run(module: &mut Module, log: &mut Log) {
    let judged = log.verdicts.iter().map(|verdict| (verdict.body, verdict.slot)).collect();
    let mut splitter = Splitter { log, judged, slots: Slots::default(), is_done: SecondaryMap::new() };
    for (id, body) in &mut module.bodies {
        let given = body.op_count();
        splitter.is_done.clear();
        let mut round = 0;
        while splitter.round(round < PATIENT_ROUNDS, id, &mut module.context, body) {
            round += 1;
        }
        splitter.log.count("ops created", body.op_count() - given);
    }
}

/// What would keep the pass from splitting a slot.
pub(crate) fn obstacle(slot: &Slot, uses: &[Use], context: &mut Context, body: &Body) -> Option<Obstacle> {
    Split::plan(slot, uses, context, body).err()
}

enum Split {
    /// Some uses of a memref must first become loads and stores.
    Restate,
    Elements,
    Ranges(Vec<partition::Piece>),
}

impl Split {
    fn plan(slot: &Slot, uses: &[Use], context: &mut Context, body: &Body) -> Result<Self, Obstacle> {
        slot.escape.map_or(Ok(()), Err)?;
        match slot.count {
            None => Err(Why::ComputedSize.at(slot.alloca)),
            Some(_) if !slot.is_aggregate(context) => Err(Why::SingleCell.at(slot.alloca)),
            Some(_) if slot.is_memref => elements::plan(slot, uses, context, body),
            Some(_) => partition::plan(slot, uses, context, body).map(Self::Ranges),
        }
    }
}

struct Splitter<'a> {
    log: &'a mut Log,
    /// The slots that had a verdict before this pass.
    judged: FxHashSet<(BodyId, Value)>,
    slots: Slots,
    /// The allocas of the pieces, and of the slots that have been kept.
    is_done: SecondaryMap<Op, bool>,
}

impl Splitter<'_> {
    /// Splitting one side of a copy changes the uses of the other, which then waits for the next round.
    /// Returns whether any slot waits.
    fn round(&mut self, is_patient: bool, id: BodyId, context: &mut Context, body: &mut Body) -> bool {
        let mut slots = std::mem::take(&mut self.slots);
        slots.scan(context, body, |slot| {
            !self.is_done[slot.alloca] && (self.log.detailed || slot.is_aggregate(context))
        });
        let (mut has_split, mut again) = (false, false);
        for wanted in [true, false] {
            let defers = !wanted && is_patient && has_split;
            for (_, slot, uses) in slots.iter() {
                let has_fields = uses.iter().any(|used| matches!(used.role, Role::Load | Role::Store));
                if has_fields != wanted {
                    continue;
                }
                if (defers && !uses.is_empty()) || (has_split && slots::is_stale(uses, body)) {
                    again = true;
                    continue;
                }
                match Split::plan(slot, uses, context, body) {
                    Ok(split) => {
                        again |= self.split(split, slot, uses, id, context, body);
                        has_split = true;
                    }
                    Err(obstacle) => self.keep(obstacle, slot, id, context, body),
                }
            }
        }
        if has_split {
            body.resolve_aliases();
        }
        self.slots = slots;
        again
    }

    /// Returns whether it has left work for another round.
    fn split(
        &mut self,
        split: Split,
        slot: &Slot,
        uses: &[Use],
        id: BodyId,
        context: &mut Context,
        body: &mut Body,
    ) -> bool {
        let (pieces, again) = match split {
            Split::Restate => {
                elements::restate(slot, uses, context, body);
                return true;
            }
            Split::Elements => (elements::split(slot, uses, context, body), false),
            Split::Ranges(pieces) => rewire::split(slot, uses, &pieces, context, body),
        };
        slots::discard(slot, uses, body);
        self.log.count("slots split", 1);
        self.log.count("pieces made", pieces.len());
        if self.log.detailed {
            self.log.verdicts.push(slot.verdict(id, Outcome::Split, describe(&pieces, context, body)));
        }
        for piece in &pieces {
            let why = if piece.is_aggregate(context) { Why::LongArray } else { Why::SingleCell };
            self.keep(why.at(piece.alloca), piece, id, context, body);
        }
        again
    }

    fn keep(&mut self, obstacle: Obstacle, slot: &Slot, id: BodyId, context: &Context, body: &Body) {
        self.is_done[slot.alloca] = true;
        // Of a single cell, an earlier promotion had more to say.
        if self.log.detailed && (slot.is_aggregate(context) || !self.judged.contains(&(id, slot.address))) {
            self.log.verdicts.push(obstacle.verdict(slot, id, context, body));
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
