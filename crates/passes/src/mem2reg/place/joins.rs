//! The blocks of one region where one slot needs a merge. The work is in proportion to the slot's accesses and
//! candidates, never to the size of the region.
//!
//! A *candidate* is a block in the iterated dominance frontier of the blocks that write the slot. A *definer* is a
//! block that gives the slot a new value: a writer or a candidate. In pruned SSA form, only the candidates that the
//! slot is live into get a merge.
//!
//! A *slot* is the memory of an alloca, a *merge* is a φ, and a *join* is a block that may get one. A *node*
//! is the position of a block in its region. The subtree of a node in the dominator tree is a range of
//! positions in preorder, so dominance is a comparison of ranges. The events sent to the sink are for
//! lessons.

use std::ops::Range;

use phiground_ir::Block;

use crate::mem2reg::graph::RegionGraph;
use crate::mem2reg::trace::{Event, EventSink, Placement};
use crate::slots::SlotId;

/// What one search is given.
pub(super) struct Search<'a> {
    pub graph: &'a RegionGraph,
    pub placement: Placement,
    pub sink: &'a mut EventSink,
    /// The slot, which events name.
    pub slot: SlotId,
    /// The block of each node, which events name.
    pub blocks: &'a [Block],
}

/// The nodes that get a merge.
pub(super) struct Placed<'a> {
    pub joins: &'a [u32],
    /// How many of the joins, from the first, the slot is live into.
    pub live: usize,
}

/// What one block does to the slot.
#[derive(Clone, Copy)]
pub(super) struct BlockSummary {
    pub node: u32,
    /// Whether the block loads the value that enters it, before any store.
    pub reads_first: bool,
    pub writes: bool,
    /// Whether the block holds the alloca, and then reads the slot before it stores to it. No value enters the
    /// block for that read, but the textbooks, which have no alloca, count it as one.
    pub reads_unwritten: bool,
}

/// The working memory of the search, which is reused for each slot.
#[derive(Default)]
pub(super) struct Joins {
    /// The marks of each node, which are all false between two searches.
    marks: Vec<Mark>,
    readers: Vec<u32>,
    /// The writers, then the candidates that are not writers.
    definers: Vec<u32>,
    /// Runs of the preorder of the dominator tree: from each position on, the nearest definer that dominates the
    /// nodes.
    nearest: Vec<(u32, Option<u32>)>,
    /// The definers whose subtrees `index_definers` is inside.
    open: Vec<u32>,
    /// The live candidates, and in the end also the dead ones if the placement is not pruned.
    found: Vec<u32>,
    /// The members of frontiers and the edges that searches have looked at, until the caller takes the count.
    pub steps: usize,
}

#[derive(Clone, Copy, Default)]
struct Mark {
    writes: bool,
    is_candidate: bool,
    is_live: bool,
}

impl Joins {
    /// Finds the joins that get a merge.
    pub fn find(
        &mut self,
        summaries: impl Iterator<Item = BlockSummary> + Clone,
        mut search: Search,
    ) -> Placed<'_> {
        let Search { graph, placement, slot, blocks, .. } = search;
        let summaries = summaries.filter(|summary| graph.tree.is_reachable(summary.node));
        let writers = summaries.clone().filter(|summary| summary.writes).map(|summary| summary.node);
        self.found.clear();
        self.readers.clear();
        self.readers
            .extend(summaries.clone().filter(|summary| summary.reads_first).map(|summary| summary.node));
        let shown_readers =
            summaries.clone().filter(|summary| summary.reads_first || summary.reads_unwritten);
        search.sink.record(|| Event::Accesses {
            slot,
            writers: writers.clone().map(|node| blocks[node as usize]).collect(),
            readers: shown_readers.clone().map(|summary| blocks[summary.node as usize]).collect(),
        });
        let is_shown = search.sink.is_on() && (placement == Placement::Minimal || shown_readers.count() > 0);
        let scope = match self.scope(summaries, graph) {
            None if !is_shown => return Placed { joins: &[], live: 0 },
            // A lesson shows the whole frontier, even where it is plain that most of it is pruned.
            Some(scope) if !is_shown => scope,
            _ => 0..u32::MAX,
        };
        self.marks.resize(self.marks.len().max(graph.cfg.node_count()), Mark::default());
        for node in writers {
            self.marks[node as usize].writes = true;
            self.definers.push(node);
        }
        if self.iterate_frontiers(scope, &mut search) {
            self.index_definers(graph);
            self.keep_live(graph);
        }
        let live = self.found.len();
        for node in self.definers.drain(..) {
            let mark = std::mem::take(&mut self.marks[node as usize]);
            self.found.extend(
                (placement != Placement::Pruned && mark.is_candidate && !mark.is_live).then_some(node),
            );
        }
        Placed { joins: &self.found, live }
    }

    /// The positions in preorder of the blocks that the slot can be live into, if there are any. Where one
    /// write dominates all reads, they are the blocks that it strictly dominates.
    fn scope(
        &self,
        summaries: impl Iterator<Item = BlockSummary>,
        graph: &RegionGraph,
    ) -> Option<Range<u32>> {
        let positions = self.readers.iter().map(|&node| graph.tree.subtree(node).start);
        let first = positions.clone().min()?;
        let last = positions.max()?;
        let covers =
            summaries.filter(|summary| !summary.reads_first).map(|summary| graph.tree.subtree(summary.node));
        let deepest =
            covers.filter(|cover| cover.start < first && last < cover.end).max_by_key(|cover| cover.start);
        Some(deepest.map_or(0..u32::MAX, |cover| cover.start + 1..cover.end))
    }

    /// Marks the candidates, and returns whether there are any.
    fn iterate_frontiers(&mut self, scope: Range<u32>, search: &mut Search) -> bool {
        let Search { graph, slot, blocks, .. } = *search;
        let mut done = 0;
        let mut any = false;
        while let Some(&definer) = self.definers.get(done) {
            done += 1;
            search.sink.record(|| Event::Visit { slot, block: blocks[definer as usize] });
            self.steps += 1 + graph.frontiers[definer].len();
            for &join in &graph.frontiers[definer] {
                let mark = &mut self.marks[join as usize];
                if !mark.is_candidate && scope.contains(&graph.tree.subtree(join).start) {
                    mark.is_candidate = true;
                    any = true;
                    self.definers.extend((!mark.writes).then_some(join));
                    search.sink.record(|| {
                        let from = blocks[definer as usize];
                        let join = blocks[join as usize];
                        Event::Candidate { slot, from, join, is_queued: !mark.writes, merge: None }
                    });
                }
            }
        }
        any
    }

    /// Fills in `nearest`. The subtrees of the definers nest, and so cut the preorder into runs that each
    /// have one nearest definer.
    fn index_definers(&mut self, graph: &RegionGraph) {
        let subtree = |node: u32| graph.tree.subtree(node);
        self.definers.sort_unstable_by_key(|&node| subtree(node).start);
        self.nearest.clear();
        for definer in self.definers.iter().copied().map(Some).chain([None]) {
            let start = definer.map_or(u32::MAX, |node| subtree(node).start);
            while let Some(closed) = self.open.pop_if(|node| subtree(*node).end <= start) {
                self.nearest.push((subtree(closed).end, self.open.last().copied()));
            }
            self.open.extend(definer);
            self.nearest.push((start, definer));
        }
    }

    /// Finds the live candidates. Each read is followed back to the candidate that it sees, and on through that one's
    /// predecessors. Unlike `analysis::Liveness`, this steps over the blocks in between.
    fn keep_live(&mut self, graph: &RegionGraph) {
        while let Some(reader) = self.readers.pop() {
            let is_candidate = self.marks[reader as usize].is_candidate;
            let above = || self.candidate_leaving(graph.tree.idom(reader)?, graph);
            self.note_live(is_candidate.then_some(reader).or_else(above));
        }
        let mut done = 0;
        while let Some(&join) = self.found.get(done) {
            done += 1;
            self.steps += graph.cfg.predecessors[join].len();
            for &node in graph.cfg.predecessors[join].iter().filter(|&&node| graph.tree.is_reachable(node)) {
                self.note_live(self.candidate_leaving(node, graph));
            }
        }
    }

    /// The candidate whose merge the slot holds at the end of `node`, or `None` if a write or nothing defines
    /// it there.
    fn candidate_leaving(&self, node: u32, graph: &RegionGraph) -> Option<u32> {
        let position = graph.tree.subtree(node).start;
        let run = self.nearest.partition_point(|run| run.0 <= position).checked_sub(1)?;
        self.nearest[run].1.filter(|&definer| !self.marks[definer as usize].writes)
    }

    fn note_live(&mut self, candidate: Option<u32>) {
        if let Some(node) = candidate
            && !std::mem::replace(&mut self.marks[node as usize].is_live, true)
        {
            self.found.push(node);
        }
    }
}

#[cfg(test)]
mod tests {
    use phiground_ir::analysis::{self, Cfg};
    use phiground_ir::budget::Meter;

    use super::*;
    use crate::mem2reg::graph::FrontierKind;

    /// The least set that holds the frontier of each write and of each of its own members.
    fn iterated_frontier(graph: &RegionGraph, summaries: &[BlockSummary]) -> Vec<u32> {
        let cfg = &graph.cfg;
        let tree = &graph.tree;
        let in_frontier = |node: u32, join: u32| {
            let mut ends = cfg.predecessors[join].iter().filter(|&&end| tree.is_reachable(end));
            ends.any(|&end| tree.dominates(node, end)) && (node == join || !tree.dominates(node, join))
        };
        let mut joins = Vec::new();
        for _ in 0..cfg.node_count() {
            let writes = summaries.iter().filter(|summary| summary.writes).map(|summary| summary.node);
            let definers: Vec<u32> = writes.chain(joins).collect();
            let nodes = 0..cfg.node_count() as u32;
            joins = nodes.filter(|&join| definers.iter().any(|&node| in_frontier(node, join))).collect();
        }
        joins
    }

    fn is_live_into(start: u32, cfg: &Cfg, summaries: &[BlockSummary]) -> bool {
        let mut pending = vec![start];
        let mut seen = vec![false; cfg.node_count()];
        while let Some(node) = pending.pop() {
            match summaries.iter().find(|summary| summary.node == node) {
                Some(summary) if summary.reads_first => return true,
                None if !std::mem::replace(&mut seen[node as usize], true) => {
                    pending.extend(&cfg.successors[node])
                }
                _ => {}
            }
        }
        false
    }

    #[test]
    fn joins_are_the_iterated_frontier_where_the_slot_is_live() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut joins = Joins::default();
        let mut total = 0;
        for _ in 0..5000 {
            let nodes = random.u32(2..16);
            let edges = (0..random.u32(..3 * nodes)).map(|_| (random.u32(..nodes), random.u32(1..nodes)));
            let mut graph = RegionGraph::from_shared(
                analysis::Graph::new(Cfg::from_edges(nodes as usize, edges.collect())).into(),
            );
            let kind = if random.bool() { FrontierKind::Exact } else { FrontierKind::Lean };
            graph.find_frontiers(kind, &mut Meter::new(usize::MAX)).unwrap();
            let summaries = (0..nodes).map(|node| BlockSummary {
                node,
                reads_first: random.bool(),
                writes: random.bool(),
                reads_unwritten: false,
            });
            let summaries: Vec<_> =
                summaries.filter(|summary| summary.reads_first || summary.writes).collect();

            let mut wanted = iterated_frontier(&graph, &summaries);
            wanted.retain(|&join| is_live_into(join, &graph.cfg, &summaries));
            let placement = Placement::Pruned;
            let sink = &mut EventSink::default();
            let search = Search { graph: &graph, placement, sink, slot: 0, blocks: &[] };
            let mut found = joins.find(summaries.iter().copied(), search).joins.to_vec();
            found.sort_unstable();
            assert_eq!(found, wanted, "in {:?}", graph.cfg);
            total += found.len();
        }
        assert!(total > 1000, "the graphs are too plain to show anything");
    }
}
