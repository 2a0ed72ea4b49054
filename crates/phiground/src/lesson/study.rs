//! What there is to know about one function: its graph, its slots, and where each placement puts merges.

use phiground_ir::analysis::{Cfg, DominatorTree, Lists};
use phiground_ir::{Block, Body, BodyId, Context, Label, Module, Op, Value};
use phiground_passes::{self as passes, Event, Log, Round, SlotFate, Verdict};
use rustc_hash::FxHashMap;

use super::{MergeCounts, Placement};

/// Nodes are the positions of the function's own blocks.
pub struct Study {
    pub id: BodyId,
    pub placement: Placement,
    /// The function before promotion.
    pub body: Body,
    pub cfg: Cfg,
    pub tree: DominatorTree,
    pub frontiers: Lists<u32>,
    /// Without sigils, and all different.
    pub block_names: Vec<String>,
    pub slots: Vec<StudiedSlot>,
    pub counts: MergeCounts,
    /// The number of events and of copied ops in the traces of all three placements.
    pub events: usize,
    slot_positions: FxHashMap<Value, usize>,
}

pub struct StudiedSlot {
    pub name: String,
    pub verdict: Verdict,
    /// These four list nodes.
    pub stores: Vec<u32>,
    pub readers: Vec<u32>,
    pub live_into: Vec<u32>,
    pub candidates: Vec<Candidate>,
    /// The structured ops that carry it.
    pub carriers: Vec<Op>,
}

/// A join in the iterated frontier of a slot's stores.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub join: u32,
    /// A node that has the join in its frontier.
    pub from: u32,
    pub fate: Fate,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Pruned,
    Stays,
    Trivial,
    Dead,
}

impl Study {
    /// Leaves the function as it is. `Limits::study` makes sure first that the function is not too large.
    pub fn new(module: &mut Module, id: BodyId, placement: Placement) -> Self {
        let body = module.bodies[id].clone();
        let blocks = body.blocks(Body::ROOT);
        let cfg = Cfg::new(&body, Body::ROOT);
        let tree = DominatorTree::new(&cfg);
        let fallback = |position: usize| if position == 0 { "entry".into() } else { format!("bb{position}") };
        let labels =
            blocks.iter().enumerate().map(|(position, &block)| (body.block_label(block), fallback(position)));
        let mut study = Self {
            id,
            placement,
            frontiers: tree.frontiers(&cfg),
            block_names: distinct_names(&module.context, labels),
            body,
            cfg,
            tree,
            slots: Vec::new(),
            counts: MergeCounts::default(),
            events: 0,
            slot_positions: FxHashMap::default(),
        };
        for each in [Placement::Minimal, Placement::SemiPruned, Placement::Pruned] {
            let mut log = Log { detailed: each == placement, ..Log::default() };
            let rounds = passes::trace(module, id, each.into(), None, &mut log);
            module.bodies[id] = study.body.clone();
            study.events +=
                rounds.iter().map(|round| round.events.len() + round.body.op_count()).sum::<usize>();
            *study.counts.of(each) =
                rounds.iter().flat_map(|round| &round.events).filter(|it| places_merge(it)).count();
            if each == placement {
                study.list_slots(&module.context, log.verdicts);
                rounds.iter().for_each(|round| study.absorb(round));
            }
        }
        study
    }

    /// Promotes all slots of the function, or one, and returns the trace.
    pub fn promote(&self, module: &mut Module, only: Option<usize>) -> Vec<Round> {
        let only = only.map(|slot| self.slots[slot].verdict.slot);
        passes::trace(module, self.id, self.placement.into(), only, &mut Log::default())
    }

    pub fn is_structured(&self) -> bool {
        self.body.region_count() > 1
            && self.body.nested_ops(Body::ROOT).any(|op| !self.body.regions(op).is_empty())
    }

    /// The block's node, unless it is in a nested region.
    pub fn node(&self, block: Block) -> Option<u32> {
        self.body.blocks(Body::ROOT).get(self.body.block_index(block) as usize).filter(|&&it| it == block)?;
        Some(self.body.block_index(block))
    }

    /// The node that holds a block, however deep.
    pub fn node_around(&self, block: Block) -> Option<u32> {
        let outer = |&block: &Block| self.body.block_of(self.body.region_owner(self.body.region_of(block)?)?);
        let is_known = (block.as_u32() as usize) < self.body.block_count();
        self.node(std::iter::successors(is_known.then_some(block), outer).last()?)
    }

    pub fn slot_at(&self, address: Value) -> Option<&StudiedSlot> {
        self.slot_positions.get(&address).map(|&position| &self.slots[position])
    }

    /// The predecessor of `join` that puts it in the frontier of `node`.
    pub fn frontier_edge(&self, node: u32, join: u32) -> Option<u32> {
        let dominated = |&&from: &&u32| self.tree.is_reachable(from) && self.tree.dominates(node, from);
        self.cfg.predecessors[join].iter().find(dominated).copied()
    }

    fn list_slots(&mut self, context: &Context, mut verdicts: Vec<Verdict>) {
        verdicts.reverse();
        verdicts.sort_by_key(|verdict| (self.body.span(verdict.alloca), verdict.slot));
        verdicts.dedup_by_key(|verdict| verdict.slot);
        let names =
            distinct_names(context, verdicts.iter().map(|it| (self.body.label(it.slot), "slot".into())));
        self.slot_positions = verdicts.iter().enumerate().map(|(position, it)| (it.slot, position)).collect();
        let slot = |(name, verdict)| StudiedSlot {
            name,
            verdict,
            stores: Vec::new(),
            readers: Vec::new(),
            live_into: Vec::new(),
            candidates: Vec::new(),
            carriers: Vec::new(),
        };
        self.slots = names.into_iter().zip(verdicts).map(slot).collect();
    }

    fn absorb(&mut self, round: &Round) {
        let mut fates = vec![Fate::Stays; round.merges.len()];
        for event in &round.events {
            match event {
                Event::Trivial { merge, .. } => fates[*merge as usize] = Fate::Trivial,
                Event::Dead(merges) => merges.iter().for_each(|&merge| fates[merge as usize] = Fate::Dead),
                _ => {}
            }
        }
        let mut slots = std::mem::take(&mut self.slots);
        for event in &round.events {
            let position =
                event.slot(round).and_then(|it| self.slot_positions.get(&round.slots[it as usize].address));
            let Some(slot) = position.map(|&position| &mut slots[position]) else { continue };
            let nodes =
                |blocks: &[Block]| blocks.iter().filter_map(|&block| self.node(block)).collect::<Vec<_>>();
            match *event {
                Event::Accesses { ref writers, ref readers, .. } if !nodes(readers).is_empty() => {
                    slot.readers = nodes(readers);
                    slot.live_into = self.live_into(&nodes(writers), &slot.readers);
                }
                Event::Candidate { from, join, merge, .. } => {
                    let fate = merge.map_or(Fate::Pruned, |merge| fates[merge as usize]);
                    let nodes = self.node(from).zip(self.node(join));
                    slot.candidates.extend(nodes.map(|(from, join)| Candidate { join, from, fate }));
                }
                Event::Carry { merge } => slot.carriers.extend(round.merges[merge as usize].owner),
                Event::Store { op, .. } => {
                    slot.stores.extend(round.body.block_of(op).and_then(|it| self.node_around(it)))
                }
                _ => {}
            }
        }
        for slot in &mut slots {
            slot.stores.sort_unstable();
            slot.stores.dedup();
            slot.carriers.dedup();
        }
        self.slots = slots;
    }

    /// Liveness by its definition, for display: the nodes from which a read can come before any write.
    fn live_into(&self, writers: &[u32], readers: &[u32]) -> Vec<u32> {
        let mut is_closed = vec![false; self.cfg.node_count()];
        writers.iter().chain(readers).for_each(|&node| is_closed[node as usize] = true);
        let (mut live, mut done) = (readers.to_vec(), 0);
        while let Some(&node) = live.get(done) {
            done += 1;
            let before = self.cfg.predecessors[node].iter().filter(|&&from| self.tree.is_reachable(from));
            live.extend(before.filter(|&&from| !std::mem::replace(&mut is_closed[from as usize], true)));
        }
        live
    }
}

impl StudiedSlot {
    pub fn is_promoted(&self) -> bool {
        self.verdict.outcome == SlotFate::Promoted
    }
}

fn places_merge(event: &Event) -> bool {
    matches!(event, Event::Candidate { merge: Some(_), .. } | Event::Carry { .. })
}

/// The text of each label, or else its fallback. A name that has been given already gets `#2`, `#3`.
fn distinct_names(context: &Context, labels: impl Iterator<Item = (Label, String)>) -> Vec<String> {
    let mut counts = FxHashMap::<String, usize>::default();
    let name = |(label, fallback): (Label, String)| {
        let name = context.label_text(label).unwrap_or(fallback);
        let count = counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count == 1 { name } else { format!("{name}#{count}") }
    };
    labels.map(name).collect()
}

impl From<Placement> for passes::Placement {
    fn from(placement: Placement) -> Self {
        match placement {
            Placement::Minimal => Self::Minimal,
            Placement::SemiPruned => Self::SemiPruned,
            Placement::Pruned => Self::Pruned,
        }
    }
}
