//! Merges whose copies cannot stand on an edge: those of `scf` ops and of the blocks within them, and the phis that an
//! exception or a computed goto reaches.
//!
//! Each gets a slot that only hands the value over: every source stores just before it passes control on, and the
//! merge becomes a load. This is Method I of Sreedhar et al., "Translating Out of Static Single Assignment Form"
//! (1999). All other uses read the loaded value and not the slot, so no copy can be lost or swapped.

use cranelift_entity::SecondaryMap;
use phiground_ir::analysis::{Cfg, Merges, Source};
use phiground_ir::{Block, Body, Edge, Meaning, Op, Step, Value, Walk};
use rustc_hash::FxHashMap;

use super::PASS;
use super::slot::SlotMaker;
use crate::driver::Unit;
use crate::remark::{merge_name, remark};

/// One list of merges.
struct Site {
    merges: Vec<Value>,
    start: Start,
    /// The loop whose results receive the same values as the merges, and so can share their slots.
    twin: Option<Op>,
    /// The block that gets the slots. Each run of a parallel body needs its own.
    home: Block,
}

/// Where the merges of a site are defined.
#[derive(Clone, Copy)]
enum Start {
    Of(Block),
    After(Op),
}

/// Replaces the merges that need a handover. Returns those of the other phis that a slot can hold.
pub(super) fn run(slots: &mut SlotMaker, unit: &mut Unit) -> Vec<Value> {
    let needs_handover = split_edges(unit.body);
    let body = &*unit.body;
    let merges = Merges::new(body);
    let mut branches: SecondaryMap<Edge, Option<Op>> = SecondaryMap::new();
    for op in body.nested_ops(Body::ROOT) {
        body.edges(op).iter().for_each(|&edge| branches[edge] = Some(op));
    }
    let mut remaining = Vec::new();
    for site in find_sites(body) {
        let sources = merges.sources(&site.merges);
        let obstacle = find_obstacle(&site, sources, &branches, unit.body);
        let mut is_storable = Vec::new();
        for &merge in &site.merges {
            let has_slot = slots.dialect_for(unit.context, unit.body.type_of(merge)).is_some();
            let why = obstacle.or((!has_slot).then_some("no slot can hold its type"));
            if let Some(why) = why {
                let Unit { context, body, log, .. } = unit;
                log.remark(PASS, || {
                    remark(body.value_span(merge), format!("kept {}", merge_name(context, body, merge)), why)
                });
            }
            is_storable.push(why.is_none());
        }
        match site.start {
            Start::Of(block) if !needs_handover(unit.body, block) => {
                remaining.extend(selected(&site.merges, &is_storable, true));
            }
            _ => hand_over(&site, &is_storable, sources, &branches, slots, unit),
        }
    }
    unit.body.remove_replaced_arguments();
    remaining
}

/// Gives each edge into a block that needs a handover a source of its own, where that is possible. Returns the test
/// for such a block.
fn split_edges(body: &mut Body) -> impl Fn(&Body, Block) -> bool + use<> {
    let mut has_fixed_edge: SecondaryMap<Block, bool> = SecondaryMap::new();
    for branch in body.blocks(Body::ROOT).iter().filter_map(|&block| body.last_op(block)) {
        for &edge in body.edges(branch) {
            has_fixed_edge[body.target(edge)] |= !body.can_split_edge(branch, edge);
        }
    }
    let needs_handover =
        move |body: &Body, block: Block| has_fixed_edge[block] || body.region_of(block) != Some(Body::ROOT);
    for region in body.branching_regions() {
        let cfg = Cfg::new(body, region);
        body.split_edges(region, |body, source, edge| {
            let target = body.target(edge);
            needs_handover(body, target)
                && !body.arguments(target).is_empty()
                && body.exits(source).len() > 1
                && (cfg.predecessors[body.block_index(target)].len() > 1
                    || body.last_op(source).is_some_and(|op| body.meaning(op) == Meaning::Invoke))
        });
    }
    needs_handover
}

fn find_sites(body: &Body) -> Vec<Site> {
    let mut sites = Vec::new();
    let mut homes: Vec<Block> = Vec::new();
    let mut walk = Walk::new(Body::ROOT);
    while let Some(step) = walk.next(body) {
        let mut add = |merges: &[Value], start, twin| {
            if let (Some(&home), false) = (homes.last(), merges.is_empty()) {
                sites.push(Site { merges: merges.to_vec(), start, twin, home });
            }
        };
        match step {
            Step::EnterRegion(region) => {
                let is_parallel = |op| matches!(body.meaning(op), Meaning::Parallel | Meaning::Forall);
                let has_own = body.region_owner(region).is_none_or(is_parallel);
                homes.extend(if has_own { body.entry(region) } else { homes.last().copied() });
            }
            Step::LeaveRegion(_) => _ = homes.pop(),
            Step::Block(block) if body.block_index(block) > 0 => {
                add(body.arguments(block), Start::Of(block), None)
            }
            Step::Op(op) => {
                let entry = |position: usize| body.entry(body.regions(op)[position]);
                match body.meaning(op) {
                    Meaning::For => {
                        entry(0)
                            .into_iter()
                            .for_each(|block| add(body.split_counter(block).1, Start::Of(block), Some(op)));
                    }
                    Meaning::While => {
                        for (block, twin) in [(entry(0), None), (entry(1), Some(op))] {
                            block
                                .into_iter()
                                .for_each(|block| add(body.arguments(block), Start::Of(block), twin));
                        }
                    }
                    Meaning::If | Meaning::IndexSwitch | Meaning::Execute | Meaning::AllocaScope => {
                        add(body.results(op), Start::After(op), None);
                    }
                    meaning if !meaning.is_structured() && !body.regions(op).is_empty() => {
                        walk.skip_regions()
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
    sites
}

fn find_obstacle(
    site: &Site,
    sources: &[Source],
    branches: &SecondaryMap<Edge, Option<Op>>,
    body: &Body,
) -> Option<&'static str> {
    const NO_PLACE: &str = "an edge into its block cannot be split, and leaves no place for the copy";
    // A `callbr` may pass its own result, and a `catchswitch` allows no other op in its block.
    let is_closed = |op: Op| body.meaning(op) == Meaning::OtherTerminator && !body.results(op).is_empty();
    if sources.is_empty() {
        return Some("no op that we interpret is certain to give it its value");
    } else if matches!(site.start, Start::Of(block) if body.last_op(block).is_some_and(is_closed)) {
        return Some(NO_PLACE);
    }
    let mut first_edges: FxHashMap<Op, Edge> = FxHashMap::default();
    for source in sources {
        if let &Source::Edge(edge) = source
            && let Some(branch) = branches[edge].filter(|&branch| !body.can_split_edge(branch, edge))
        {
            let first = *first_edges.entry(branch).or_insert(edge);
            if is_closed(branch) || body.edge_arguments(first) != body.edge_arguments(edge) {
                return Some(NO_PLACE);
            }
        }
    }
    None
}

fn hand_over(
    site: &Site,
    is_storable: &[bool],
    sources: &[Source],
    branches: &SecondaryMap<Edge, Option<Op>>,
    slots: &mut SlotMaker,
    Unit { context, body, log, .. }: &mut Unit,
) {
    let results = site.twin.map(|op| body.results(op).to_vec());
    let reader = match site.start {
        Start::Of(block) => first_after_pad(body, block),
        Start::After(op) => body.next(op),
    };
    let twin_reader = site.twin.and_then(|op| body.next(op));
    let mut filled = Vec::new();
    for (position, &merge) in site.merges.iter().enumerate().filter(|&(position, _)| is_storable[position]) {
        log.count("merges replaced", 1);
        log.remark(PASS, || {
            let what = format!("gave {} a slot of its own", merge_name(context, body, merge));
            remark(
                body.value_span(merge),
                what,
                "each source stores its value just before it passes control on",
            )
        });
        let slot = slots.make(merge, site.home, context, body);
        let twin = results.as_ref().map(|results| results[position]);
        for (value, anchor) in [Some(merge).zip(reader), twin.zip(twin_reader)].into_iter().flatten() {
            let loaded = slot.load(anchor, context, body);
            body.take_over(value, loaded);
        }
        filled.push((position, slot));
    }
    // The stores follow all the loads, because a loop may pass its own merges on.
    for (position, slot) in filled {
        for &source in sources {
            let anchor = match source {
                Source::Edge(edge) => branches[edge],
                Source::Operands { op, .. } => Some(op),
                Source::Unknown => None,
            };
            if let Some(anchor) = anchor {
                slot.store(source.values(body)[position], anchor, context, body);
            }
        }
    }
    for &source in sources {
        if let Source::Operands { op, skipped } = source {
            let (own, passed) = body.operands(op).split_at(skipped);
            body.set_operands(op, &[own, &selected(passed, is_storable, false)].concat());
        }
    }
    if let Some((op, results)) = site.twin.zip(results) {
        body.set_results(op, &selected(&results, is_storable, false));
    } else if let Start::After(op) = site.start {
        body.set_results(op, &selected(&site.merges, is_storable, false));
    }
}

/// The first op of a block before which a load may stand. Nothing but constants and debug records may precede a pad.
fn first_after_pad(body: &Body, block: Block) -> Option<Op> {
    let is_instruction = |&op: &Op| {
        !body.meaning(op).is_constant() && !body.is_inline(op) && !body.meaning(op).is_debug_record()
    };
    match body.ops(block).find(is_instruction) {
        Some(pad) if body.meaning(pad) == Meaning::Pad => body.next(pad),
        _ => body.first_op(block),
    }
}

/// The values whose mark is the wanted one.
fn selected(values: &[Value], marks: &[bool], wanted: bool) -> Vec<Value> {
    values.iter().zip(marks).filter(|&(_, &mark)| mark == wanted).map(|(&value, _)| value).collect()
}
