//! The limits on what is explained. A function that passes one is refused, and the other functions go on.

use phiground_ir::budget::Budget;
use phiground_ir::{Body, BodyId, Diagnostic, Meaning, Module};

use super::{Analysis, Placement, Promotion};
use crate::wording::too_large;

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
/// The number of events in a trace that take as long as one entry.
const EVENTS_PER_ENTRY: usize = 8;

/// What is left of the limit on the tables of one text.
#[derive(Default)]
pub struct TableBudget {
    entries: Budget<MAX_ENTRIES>,
}

impl TableBudget {
    /// Promotes and analyses a function, unless it is too large in itself or for what is left of the budget.
    pub fn promote(
        &mut self,
        module: &mut Module,
        id: BodyId,
        placement: Placement,
    ) -> Result<Promotion, Diagnostic> {
        check_function_size(module, id)?;
        if self.entries.left() > 0 {
            let promotion = Promotion::new(module, id, placement);
            let entries = count_entries(&promotion.analysis);
            let reserved = if entries > SMALL_ENTRIES { RESERVED_FOR_SMALL } else { 0 };
            if entries <= self.entries.left().saturating_sub(reserved) {
                self.entries.spend(entries);
                return Ok(promotion);
            }
            self.entries.spend_in_vain(entries.min(MAX_ENTRIES));
        }
        let error = too_large(module, id, MAX_ENTRIES, "entries in the tables of a text");
        Err(error.help("a function that is explained by its name has that limit to itself"))
    }
}

fn check_function_size(module: &Module, id: BodyId) -> Result<(), Diagnostic> {
    let body = &module.bodies[id];
    let mut ops = 0;
    let mut slots = 0usize;
    let mut edges = 0;
    for op in body.nested_ops(Body::ROOT) {
        ops += 1;
        slots += usize::from(body.meaning(op) == Meaning::Alloca);
        edges += body.edges(op).len();
    }
    let check = |size: usize, limit: usize, counted: &str| {
        if size > limit { Err(too_large(module, id, limit, counted)) } else { Ok(()) }
    };
    check(body.blocks(Body::ROOT).len(), MAX_BLOCKS, "blocks")?;
    check(
        slots.saturating_mul(body.block_count()),
        MAX_BLOCKS_TIMES_SLOTS,
        "for its blocks times its slots",
    )?;
    check(slots.saturating_mul(edges), MAX_EDGES_TIMES_SLOTS, "for its edges times its slots")?;
    check(ops, MAX_OPS, "ops")
}

fn count_entries(analysis: &Analysis) -> usize {
    let Analysis { graph, frontiers, slots, .. } = analysis;
    let in_block_rows = graph.nodes().map(|node| frontiers[node].len() + graph.cfg.successors[node].len());
    let in_slot_rows = slots
        .iter()
        .map(|slot| slot.stores.len() + slot.live_in.len() + slot.candidates.len() + slot.carriers.len());
    let mentions: usize = in_block_rows.chain(in_slot_rows).sum();
    let rows = graph.names.len() + slots.len();
    let names = mentions.saturating_mul(1 + analysis.longest_name() / BYTES_PER_ENTRY);
    names.saturating_add(rows * ENTRIES_PER_ROW + analysis.trace_size / EVENTS_PER_ENTRY)
}
