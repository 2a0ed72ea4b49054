//! The limits on what is explained. A function past one is refused, and the others go on.

use phiground_ir::budget::{Budget, with_commas};
use phiground_ir::{self as ir, Body, BodyId, Meaning, Module};
use phiground_passes::Round;
use serde::Serialize;

use super::Placement;
use super::script::Script;
use super::study::Study;
use crate::{Diagnostic, Positions};

/// Frontiers can grow with the square of the blocks, and a minimal placement with blocks times slots.
const MAX_BLOCKS: usize = 2_000;
const MAX_BLOCKS_TIMES_SLOTS: usize = 250_000;
/// A trace has an event for each operand of each merge, and a copy of the function for each round.
const MAX_EDGES_TIMES_SLOTS: usize = 1_000_000;
const MAX_OPS: usize = 100_000;

/// The size of the tables of all the functions of a text. An entry is one mention of a short name.
const MAX_ENTRIES: usize = 5_000_000;
/// A function with more entries than this leaves the last part of the budget to the smaller ones after it.
const SMALL_ENTRIES: usize = 20_000;
const RESERVED_FOR_SMALL: usize = 1_500_000;
/// A block or a slot has a row of its own, which takes as much memory as this many entries.
const ENTRIES_PER_ROW: usize = 8;
/// A name counts as one more entry for each this many bytes.
const BYTES_PER_ENTRY: usize = 32;
/// So many events of a trace take as long as one entry.
const EVENTS_PER_ENTRY: usize = 8;

/// The words of each step come from the whole function as it stands then.
const MAX_STEPS_TIMES_SIZE: usize = 150_000_000;

/// A function that is too large to explain.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Refusal {
    pub name: String,
    /// The error at the function, which names the limit.
    pub error: Diagnostic,
}

impl Refusal {
    pub(super) fn new(name: &str, error: &ir::Diagnostic, positions: &Positions) -> Self {
        Self { name: name.into(), error: Diagnostic::new(error, positions) }
    }
}

pub(super) fn errors(refusals: &[Refusal]) -> impl Iterator<Item = ir::Diagnostic> {
    refusals.iter().map(|refusal| refusal.error.in_bytes.clone())
}

/// What is left of the limit on the tables of one text.
#[derive(Default)]
pub(super) struct Limits {
    entries: Budget<MAX_ENTRIES>,
}

impl Limits {
    /// Studies a function, unless it is too large in itself or for what is left.
    pub fn study(
        &mut self,
        module: &mut Module,
        id: BodyId,
        placement: Placement,
    ) -> Result<Study, ir::Diagnostic> {
        if let Some((limit, what)) = passed_limit(&module.bodies[id]) {
            return Err(too_large(module, id, limit, what));
        }
        if self.entries.left() > 0 {
            let study = Study::new(module, id, placement);
            let entries = entries(&study);
            let reserved = if entries > SMALL_ENTRIES { RESERVED_FOR_SMALL } else { 0 };
            if entries <= self.entries.left().saturating_sub(reserved) {
                self.entries.spend(entries);
                return Ok(study);
            }
            self.entries.spend_in_vain(entries.min(MAX_ENTRIES));
        }
        let error = too_large(module, id, MAX_ENTRIES, "entries in the tables of a text");
        Err(error.help("a function that is explained by its name has that limit to itself"))
    }
}

/// Refuses a lesson whose steps would take too long to word, all in one go.
pub(super) fn check_transcript(
    module: &Module,
    study: &Study,
    rounds: &[Round],
    script: &Script,
) -> Result<(), ir::Diagnostic> {
    let events: usize = rounds.iter().map(|round| round.events.len()).sum();
    let size = (study.body.op_count() + events).saturating_mul(1 + longest_name(study) / BYTES_PER_ENTRY);
    if script.steps.len().saturating_mul(size) <= MAX_STEPS_TIMES_SIZE {
        return Ok(());
    }
    let error = too_large(module, study.id, MAX_STEPS_TIMES_SIZE, "for the steps of a lesson times its size");
    Err(error.help("follow one slot, or ask for the tables without the steps"))
}

/// The first limit on a single function that a body passes, and what that limit counts.
fn passed_limit(body: &Body) -> Option<(usize, &'static str)> {
    let mut ops = 0;
    let mut slots = 0usize;
    let mut edges = 0;
    for op in body.nested_ops(Body::ROOT) {
        ops += 1;
        slots += usize::from(body.meaning(op) == Meaning::Alloca);
        edges += body.edges(op).len();
    }
    let sizes = [
        (body.blocks(Body::ROOT).len(), MAX_BLOCKS, "blocks"),
        (slots.saturating_mul(body.block_count()), MAX_BLOCKS_TIMES_SLOTS, "for its blocks times its slots"),
        (slots.saturating_mul(edges), MAX_EDGES_TIMES_SLOTS, "for its edges times its slots"),
        (ops, MAX_OPS, "ops"),
    ];
    sizes.into_iter().find(|&(size, limit, _)| size > limit).map(|(_, limit, what)| (limit, what))
}

fn entries(study: &Study) -> usize {
    let nodes = 0..study.block_names.len() as u32;
    let of_blocks = nodes.map(|node| study.frontiers[node].len() + study.cfg.successors[node].len());
    let of_slots = study
        .slots
        .iter()
        .map(|slot| slot.stores.len() + slot.live_into.len() + slot.candidates.len() + slot.carriers.len());
    let mentions: usize = of_blocks.chain(of_slots).sum();
    let rows = study.block_names.len() + study.slots.len();
    let names = mentions.saturating_mul(1 + longest_name(study) / BYTES_PER_ENTRY);
    names.saturating_add(rows * ENTRIES_PER_ROW + study.events / EVENTS_PER_ENTRY)
}

fn longest_name(study: &Study) -> usize {
    let names = study.block_names.iter().chain(study.slots.iter().map(|slot| &slot.name));
    names.map(String::len).max().unwrap_or(0)
}

fn too_large(module: &Module, id: BodyId, limit: usize, what: &str) -> ir::Diagnostic {
    let function = module.owner(id);
    let name =
        function.and_then(|function| function.symbol_name()).map(|name| module.context.show_symbol(name));
    let message = format!(
        "{} is too large to explain: it passes the limit of {} {what}",
        name.unwrap_or_default(),
        with_commas(limit)
    );
    ir::Diagnostic::error(function.map(|function| function.span()).unwrap_or_default(), message)
}
