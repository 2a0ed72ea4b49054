//! The facts about one function that hold at every step: its frontiers, its slots, and where they get merges.

use std::collections::BTreeMap;

use phiground_ir::analysis::{Lists, Liveness};
use phiground_ir::{Block, BodyId, Context, Module, Op, Value};
use phiground_passes::{self as passes, Event, Log, Round, SlotFate, Verdict};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::graph::{BlockGraph, distinct_names};

/// The outcome of promoting all slots of a function.
pub struct Promotion {
    pub analysis: Analysis,
    /// The trace of the pass.
    pub rounds: Vec<Round>,
}

pub struct Analysis {
    pub id: BodyId,
    pub placement: Placement,
    pub graph: BlockGraph,
    /// The dominance frontier of each node.
    pub frontiers: Lists<u32>,
    /// The slots, in the order of the text.
    pub slots: Vec<Slot>,
    pub counts: MergeCounts,
    /// The number of events and of copied ops in the traces that the analysis took.
    pub(super) trace_size: usize,
    /// The position in `slots` of each slot, by its address.
    slot_positions: FxHashMap<Value, usize>,
}

pub struct Slot {
    /// The name has no sigil, and no other slot has it.
    pub name: String,
    pub verdict: Verdict,
    /// The nodes that store to the slot, in order, if it is promoted.
    pub stores: Vec<u32>,
    /// Whether some node reads the slot before it writes it.
    pub(super) has_readers: bool,
    /// The nodes that the slot is live into.
    pub(super) live_in: Vec<u32>,
    pub(super) candidates: Vec<Candidate>,
    pub(super) carriers: Vec<Op>,
}

/// A join in the iterated frontier of a slot's stores.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub join: u32,
    /// A node that has the join in its frontier.
    pub from: u32,
    pub fate: MergeFate,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MergeFate {
    /// The placement never makes the merge.
    Pruned,
    Stays,
    /// Clean-up removes the merge, since it sees only one value.
    Trivial,
    /// Clean-up removes the merge, since nothing that stays uses it.
    Dead,
}

/// Which candidates get a merge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Placement {
    /// Every candidate gets one.
    Minimal,
    /// Every candidate gets one, if some block reads the slot before it writes it.
    SemiPruned,
    /// The candidates that the slot is live into get one.
    #[default]
    Pruned,
}

/// How many merges each placement makes, before clean-up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct MergeCounts {
    pub minimal: usize,
    pub semi_pruned: usize,
    pub pruned: usize,
}

impl Promotion {
    /// Leaves the function promoted. Callers go through `TableBudget::promote`, which checks the limits.
    pub(super) fn new(module: &mut Module, id: BodyId, placement: Placement) -> Self {
        let graph = BlockGraph::new(&module.context, module.bodies[id].clone());
        let mut analysis = Analysis {
            id,
            placement,
            frontiers: graph.tree.frontiers(&graph.cfg),
            graph,
            slots: Vec::new(),
            counts: MergeCounts::default(),
            trace_size: 0,
            slot_positions: FxHashMap::default(),
        };
        // A minimal and a pruned trace give the counts of all three placements.
        for other in [Placement::Minimal, Placement::Pruned].into_iter().filter(|&other| other != placement) {
            let rounds = passes::trace(module, id, other.into(), None, &mut Log::default());
            analysis.count_merges(other, &rounds);
            module.bodies[id] = analysis.graph.body.clone();
        }
        let mut log = Log { detailed: true, ..Log::default() };
        let rounds = passes::trace(module, id, placement.into(), None, &mut log);
        analysis.count_merges(placement, &rounds);
        analysis.list_slots(&module.context, log.verdicts);
        rounds.iter().for_each(|round| analysis.add_round(round));
        Self { analysis, rounds }
    }
}

impl Analysis {
    /// The members of a node's frontier, in the order of the text.
    pub fn sorted_frontier(&self, node: u32) -> Vec<u32> {
        let mut frontier = self.frontiers[node].to_vec();
        frontier.sort_unstable();
        frontier
    }

    /// For each node, the names of the slots that get a merge there. `followed` picks one slot out of all.
    pub fn merged_slots(&self, followed: Option<usize>) -> Vec<Vec<String>> {
        let mut names = vec![Vec::new(); self.graph.names.len()];
        for slot in &self.slots[self.slot_range(followed)] {
            for candidate in slot.candidates.iter().filter(|candidate| candidate.fate != MergeFate::Pruned) {
                names[candidate.join as usize].push(slot.name.clone());
            }
        }
        names
    }

    /// For each node, the names of the promoted slots that are live into it.
    pub fn live_slots(&self) -> Vec<Vec<String>> {
        let mut names = vec![Vec::new(); self.graph.names.len()];
        for slot in &self.slots {
            for &node in &slot.live_in {
                names[node as usize].push(slot.name.clone());
            }
        }
        names
    }

    /// For each carrier, the names of the slots that it carries. `followed` picks one slot out of all.
    pub fn carried_slots(&self, followed: Option<usize>) -> BTreeMap<Op, Vec<String>> {
        let mut names = BTreeMap::<Op, Vec<String>>::new();
        for slot in &self.slots[self.slot_range(followed)] {
            for &carrier in &slot.carriers {
                names.entry(carrier).or_default().push(slot.name.clone());
            }
        }
        names
    }

    /// The length in bytes of the longest name of a block or a slot.
    pub fn longest_name(&self) -> usize {
        let names = self.graph.names.iter().chain(self.slots.iter().map(|slot| &slot.name));
        names.map(String::len).max().unwrap_or(0)
    }

    /// The position of the followed slot, or else the positions of all.
    pub(super) fn slot_range(&self, followed: Option<usize>) -> std::ops::Range<usize> {
        followed.map_or(0..self.slots.len(), |slot| slot..slot + 1)
    }

    pub(super) fn slot_at(&self, address: Value) -> Option<&Slot> {
        self.slot_positions.get(&address).map(|&position| &self.slots[position])
    }

    /// A predecessor of `join` that `node` dominates. The edge from there is why `join` is in the frontier of `node`.
    pub(super) fn frontier_edge(&self, node: u32, join: u32) -> Option<u32> {
        let BlockGraph { cfg, tree, .. } = &self.graph;
        cfg.predecessors[join]
            .iter()
            .copied()
            .find(|&from| tree.is_reachable(from) && tree.dominates(node, from))
    }

    fn count_merges(&mut self, placement: Placement, rounds: &[Round]) {
        let count = |is_counted: fn(&Event) -> bool| {
            rounds.iter().flat_map(|round| &round.events).filter(|event| is_counted(event)).count()
        };
        let placed =
            count(|event| matches!(event, Event::Candidate { merge: Some(_), .. } | Event::Carry { .. }));
        match placement {
            Placement::Minimal => self.counts.minimal = placed,
            Placement::SemiPruned => {}
            Placement::Pruned => {
                self.counts.pruned = placed;
                // Semi-pruned placement searches the same slots, and gives every candidate a merge.
                self.counts.semi_pruned =
                    count(|event| matches!(event, Event::Candidate { .. } | Event::Carry { .. }));
            }
        }
        self.trace_size +=
            rounds.iter().map(|round| round.events.len() + round.body.op_count()).sum::<usize>();
    }

    fn list_slots(&mut self, context: &Context, mut verdicts: Vec<Verdict>) {
        let body = &self.graph.body;
        // A later verdict on a slot supersedes an earlier one.
        verdicts.reverse();
        verdicts.sort_by_key(|verdict| (body.span(verdict.alloca), verdict.slot));
        verdicts.dedup_by_key(|verdict| verdict.slot);
        let names =
            distinct_names(context, verdicts.iter().map(|verdict| (body.label(verdict.slot), "slot".into())));
        self.slot_positions = verdicts.iter().map(|verdict| verdict.slot).zip(0..).collect();
        let slot = |(name, verdict)| Slot {
            name,
            verdict,
            stores: Vec::new(),
            has_readers: false,
            live_in: Vec::new(),
            candidates: Vec::new(),
            carriers: Vec::new(),
        };
        self.slots = names.into_iter().zip(verdicts).map(slot).collect();
    }

    /// Adds to each slot what the events of a round say about it.
    fn add_round(&mut self, round: &Round) {
        let Self { graph, slots, slot_positions, .. } = self;
        let fates = merge_fates(round);
        let nodes =
            |blocks: &[Block]| blocks.iter().filter_map(|&block| graph.node(block)).collect::<Vec<_>>();
        let mut liveness = Liveness::default();
        for event in &round.events {
            let address = event.slot(round).map(|slot| round.slots[slot as usize].address);
            let Some(&position) = address.and_then(|address| slot_positions.get(&address)) else { continue };
            let slot = &mut slots[position];
            match *event {
                Event::Accesses { ref writers, ref readers, .. } if !nodes(readers).is_empty() => {
                    slot.has_readers = true;
                    slot.live_in = liveness.solve(&graph.cfg, nodes(writers), nodes(readers)).to_vec();
                    slot.live_in.retain(|&node| graph.tree.is_reachable(node));
                }
                Event::Candidate { from, join, merge, .. } => {
                    if let (Some(from), Some(join)) = (graph.node(from), graph.node(join)) {
                        let fate = merge.map_or(MergeFate::Pruned, |merge| fates[merge as usize]);
                        slot.candidates.push(Candidate { join, from, fate });
                    }
                }
                Event::Carry { merge } => slot.carriers.extend(round.merges[merge as usize].owner),
                Event::Store { op, .. } => {
                    slot.stores.extend(round.body.block_of(op).and_then(|block| graph.enclosing_node(block)));
                }
                _ => {}
            }
        }
        for slot in slots {
            slot.stores.sort_unstable();
            slot.stores.dedup();
            slot.carriers.dedup();
        }
    }
}

/// What clean-up does to each merge of a round.
fn merge_fates(round: &Round) -> Vec<MergeFate> {
    let mut fates = vec![MergeFate::Stays; round.merges.len()];
    for event in &round.events {
        match event {
            Event::Trivial { merge, .. } => fates[*merge as usize] = MergeFate::Trivial,
            Event::Dead(merges) => merges.iter().for_each(|&merge| fates[merge as usize] = MergeFate::Dead),
            _ => {}
        }
    }
    fates
}

impl Slot {
    pub fn is_promoted(&self) -> bool {
        self.verdict.outcome == SlotFate::Promoted
    }
}

impl Placement {
    /// Whether the placement looks for candidates for a slot that these blocks read before they write it.
    pub(super) fn searches(self, readers: &[Block]) -> bool {
        !readers.is_empty() || self == Self::Minimal
    }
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
