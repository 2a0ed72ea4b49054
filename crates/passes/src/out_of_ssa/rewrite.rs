//! Moves the classes into their slots. A member is stored where it is defined and loaded where it is used, and a phi
//! becomes copies on the edges into its block.

use cranelift_entity::SecondaryMap;
use phiground_ir::analysis::Use;
use phiground_ir::{Block, Body, Edge, Label, Op, Value};

use super::PASS;
use super::coalesce::Class;
use super::copies::{Move, ParallelCopy, sequentialise};
use super::slot::{Slot, SlotMaker};
use crate::driver::Unit;
use crate::remark::{remark, value_name};

pub(super) fn run(classes: &[Class], maker: &mut SlotMaker, unit: &mut Unit) {
    let Some(entry) = unit.body.entry(Body::ROOT) else { return };
    let Some(first) = unit.body.first_op(entry) else { return };
    let mut slots = SecondaryMap::new();
    for class in classes {
        let slot = maker.make(class[0], entry, unit.context, unit.body);
        class.iter().for_each(|&member| slots[member] = Some(slot));
    }
    let mut rewriter = Rewriter { unit, slots, expression_starts: SecondaryMap::new() };
    rewriter.split_critical_edges();
    let blocks = rewriter.unit.body.blocks(Body::ROOT).to_vec();
    for &block in &blocks {
        let start = if block == entry { Some(first) } else { rewriter.unit.body.first_op(block) };
        rewriter.rewrite_block(block, start);
    }
    for &block in &blocks {
        for edge in rewriter.unit.body.exits(block).to_vec() {
            rewriter.insert_copies(block, edge);
        }
    }
    let Rewriter { unit: Unit { body, log, .. }, slots, .. } = rewriter;
    for &block in &blocks[1..] {
        for merge in body.arguments(block).to_vec() {
            // The phi has no uses left. The alias makes the source maps lead from it to its slot.
            if let Some(slot) = slots[merge] {
                body.replace(merge, slot.address);
                log.count("merges replaced", 1);
            }
        }
    }
    body.remove_replaced_arguments();
}

struct Rewriter<'a, 'unit> {
    unit: &'a mut Unit<'unit>,
    slots: SecondaryMap<Value, Option<Slot>>,
    /// For each op, the first op of the expression that it ends.
    expression_starts: SecondaryMap<Op, Option<Op>>,
}

impl Rewriter<'_, '_> {
    /// Splits only the critical edges that coalescing has left a copy on.
    fn split_critical_edges(&mut self) {
        let Unit { context, body, log, .. } = &mut *self.unit;
        let graph = body.graph(Body::ROOT).clone();
        let split = body.split_edges(Body::ROOT, |body, source, edge| {
            let target = body.target(edge);
            let is_wanted = body.exits(source).len() > 1
                && graph.cfg.predecessors[body.block_index(target)].len() > 1
                && copies_on(body, &self.slots, edge).next().is_some();
            if is_wanted && let Some(branch) = body.last_op(source) {
                log.remark(PASS, || {
                    let [from, to] = [source, target].map(|block| body.show_block(context, block));
                    let why = "it is critical, so a copy at either end would run on other edges too";
                    remark(body.span(branch), format!("split the edge from {from} to {to}"), why)
                });
            }
            is_wanted
        });
        log.count("edges split", split.len());
    }

    fn rewrite_block(&mut self, block: Block, start: Option<Op>) {
        let body = &*self.unit.body;
        let ops: Vec<Op> = std::iter::successors(start, |&op| body.next(op)).collect();
        if body.block_index(block) == 0 {
            let parameters = body.arguments(block).to_vec();
            self.store_members(&parameters, start);
        }
        let mut is_at_top = true;
        for op in ops {
            let body = &*self.unit.body;
            let mut uses = Vec::new();
            let nested = body.regions(op).iter().flat_map(|&region| body.nested_ops(region));
            for user in std::iter::once(op).chain(nested) {
                Use::for_each(body, user, |_, used| uses.push(used));
            }
            // The argument for a phi that has a slot is read by a copy.
            uses.retain(|used| {
                used.edge.is_none_or(|edge| {
                    self.slots[body.arguments(body.target(edge))[used.position as usize]].is_none()
                })
            });
            is_at_top &= body.meaning(op).is_debug_record() || body.meaning(op).is_constant();
            let results = body.results(op).to_vec();
            self.load_members(op, &uses, is_at_top.then_some(block));
            self.store_members(&results, self.unit.body.next(op));
        }
    }

    /// Makes the uses within `op` read slots. `top_of` is the op's block, if no code precedes the op there.
    fn load_members(&mut self, op: Op, uses: &[Use], top_of: Option<Block>) {
        let Unit { context, body, .. } = &mut *self.unit;
        let mut anchor = op;
        for used in uses.iter().rev() {
            let value = used.get(body);
            let Some(slot) = self.slots[value] else {
                // TAC prints `b + a * 10` on one line only if `b` is loaded before the product begins.
                if context.language.has_variables
                    && let Some(part) = part_before(body, anchor, value)
                {
                    anchor = self.expression_starts[part].unwrap_or(part);
                }
                continue;
            };
            if body.meaning(used.user).is_debug_record() {
                let home = body.defining_block(value);
                if body.defining_op(value).is_some() || home == body.entry(Body::ROOT) {
                    continue;
                } else if home != top_of {
                    // A debug record keeps no value alive, so the slot may hold another by now.
                    body.forget_operand(used.user, used.position as usize);
                    continue;
                }
            }
            let loaded = slot.load(anchor, context, body);
            if !context.language.has_variables
                && let label @ Label::Text(_) = body.label(value)
            {
                body.set_label(loaded, label);
            }
            used.set(body, loaded);
            anchor = body.defining_op(loaded).unwrap_or(anchor);
        }
        self.expression_starts[op] = Some(anchor);
    }

    fn store_members(&mut self, values: &[Value], anchor: Option<Op>) {
        let Unit { context, body, .. } = &mut *self.unit;
        for &value in values {
            if let (Some(slot), Some(anchor)) = (self.slots[value], anchor) {
                let store = slot.store(value, anchor, context, body);
                body.set_span(
                    store,
                    body.defining_op(value).map_or(body.value_span(value), |op| body.span(op)),
                );
            }
        }
    }

    /// No edge with a copy is critical any more, so one of its two ends belongs to it alone.
    fn insert_copies(&mut self, source: Block, edge: Edge) {
        let Unit { context, body, log, .. } = &mut *self.unit;
        let target = body.target(edge);
        let anchor = if body.exits(source).len() == 1 { body.last_op(source) } else { body.first_op(target) };
        let Some(anchor) = anchor else { return };
        let copies: Vec<(Slot, Value)> = copies_on(body, &self.slots, edge).collect();
        log.count("copies inserted", copies.len());
        let between_slots: Vec<ParallelCopy<Slot>> = copies
            .iter()
            .filter_map(|&(to, value)| Some(ParallelCopy { to, from: self.slots[value]? }))
            .collect();
        let mut temporary = None;
        for step in sequentialise(&between_slots) {
            match step {
                Move::Copy { to, from } => {
                    _ = to.store(from.load(anchor, context, body), anchor, context, body)
                }
                Move::Save(slot) => {
                    log.remark(PASS, || {
                        let what =
                            format!("saved {} in a temporary", value_name(context, body, slot.address));
                        let why =
                            format!("the copies into {} form a cycle", body.show_block(context, target));
                        remark(body.span(anchor), what, why)
                    });
                    temporary = Some(slot.load(anchor, context, body));
                }
                Move::Restore(to) => _ = temporary.map(|saved| to.store(saved, anchor, context, body)),
            }
        }
        // A value that is in no slot cannot be overwritten, so its copy can wait until all slots have been read.
        for (to, value) in copies.into_iter().filter(|&(_, value)| self.slots[value].is_none()) {
            to.store(value, anchor, context, body);
        }
    }
}

/// Each slot that an edge must write, with the value that it gets.
fn copies_on(
    body: &Body,
    slots: &SecondaryMap<Value, Option<Slot>>,
    edge: Edge,
) -> impl Iterator<Item = (Slot, Value)> {
    let pairs = body.arguments(body.target(edge)).iter().zip(body.edge_arguments(edge));
    pairs
        .filter_map(|(&merge, &value)| Some((slots[merge]?, value)))
        .filter(|&(slot, value)| slots[value] != Some(slot))
}

/// The op of `value`, if that is an unnamed part of an expression and only numbers stand between it and `anchor`.
fn part_before(body: &Body, anchor: Op, value: Value) -> Option<Op> {
    let is_number = |op: Op| body.meaning(op).is_constant();
    let part = body.defining_op(value)?;
    if is_number(part) || body.label(value) != Label::None {
        return None;
    }
    let mut earlier = std::iter::successors(body.previous(anchor), |&op| body.previous(op));
    (earlier.find(|&op| !is_number(op)) == Some(part)).then_some(part)
}
