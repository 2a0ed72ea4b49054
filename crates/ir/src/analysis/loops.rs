//! The natural loops of a graph, and how they nest.
//!
//! A *back edge* goes to a node that dominates its source. That node is the *header* of a loop, whose body is all
//! that reaches one of its back edges without passing the header. A cycle with several entries has no header, and
//! is not a loop here. Inner loops are found first and collapsed with union-find, as in Tarjan, "Testing Flow Graph
//! Reducibility" (1974), so the time is nearly linear however deep the nest.

use std::ops::{Index, Range};

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};

use super::{Cfg, DominatorTree};

/// The loops of a [`Cfg`]. Index it with a [`Loop`].
#[derive(Clone, Default)]
pub struct Loops {
    loops: PrimaryMap<Loop, LoopData>,
    /// For each node, the innermost loop that holds it.
    innermost: Vec<Option<Loop>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Loop(u32);
entity_impl!(Loop, "loop");

#[derive(Clone)]
pub struct LoopData {
    pub header: u32,
    /// The innermost loop around this one.
    pub parent: Option<Loop>,
    /// An outermost loop has depth 1.
    pub depth: u32,
    /// The numbers of this loop and of the loops inside it, in a preorder of the nest.
    nest: Range<u32>,
}

impl Loops {
    /// Nodes that the entry does not reach are in no loop.
    pub fn new(cfg: &Cfg, tree: &DominatorTree) -> Self {
        let mut found = Self { loops: PrimaryMap::new(), innermost: vec![None; cfg.node_count()] };
        let predecessors =
            |node: u32| cfg.predecessors[node].iter().copied().filter(|&from| tree.is_reachable(from));
        // A union-find forest, in which the root above a loop is the outermost loop found around it so far.
        let mut enclosing = PrimaryMap::<Loop, Loop>::new();
        let mut worklist = Vec::new();
        for &header in tree.preorder().iter().rev() {
            worklist.extend(predecessors(header).filter(|&from| tree.dominates(header, from)));
            if worklist.is_empty() {
                continue;
            }
            let current = found.loops.push(LoopData { header, parent: None, depth: 1, nest: 0..1 });
            enclosing.push(current);
            found.innermost[header as usize] = Some(current);
            while let Some(node) = worklist.pop() {
                match found.innermost(node).map(|inner| find_root(&mut enclosing, inner)) {
                    Some(inner) if inner == current => {}
                    Some(inner) => {
                        enclosing[inner] = current;
                        found.loops[inner].parent = Some(current);
                        found.loops[current].nest.end += found[inner].nest.end;
                        worklist.extend(predecessors(found[inner].header));
                    }
                    None => {
                        found.innermost[node as usize] = Some(current);
                        worklist.extend(predecessors(node));
                    }
                }
            }
        }
        found.number_nests();
        found
    }

    /// Sets each depth, and moves each `nest`, which so far has only its length, to its place.
    fn number_nests(&mut self) {
        let mut next_outermost = 0;
        let mut next_inside = SecondaryMap::<Loop, u32>::new();
        for current in self.loops.keys().rev() {
            let parent = self[current].parent;
            let next = parent.map_or(&mut next_outermost, |parent| &mut next_inside[parent]);
            let nest = *next..*next + self[current].nest.end;
            *next = nest.end;
            next_inside[current] = nest.start + 1;
            self.loops[current].nest = nest;
            self.loops[current].depth += parent.map_or(0, |parent| self[parent].depth);
        }
    }

    /// Every loop, each before the loops around it.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Loop, &LoopData)> + ExactSizeIterator {
        self.loops.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.loops.is_empty()
    }

    /// The innermost loop that holds the node. A node that was added after the analysis is in none.
    #[inline]
    pub fn innermost(&self, node: u32) -> Option<Loop> {
        self.innermost.get(node as usize).copied().flatten()
    }

    /// The number of loops that hold the node.
    pub fn depth(&self, node: u32) -> u32 {
        self.innermost(node).map_or(0, |innermost| self[innermost].depth)
    }

    /// Whether the node is in `outer`, or in a loop inside it.
    pub fn contains(&self, outer: Loop, node: u32) -> bool {
        self.innermost(node).is_some_and(|inner| self[outer].nest.contains(&self[inner].nest.start))
    }

    /// The given loop and the loops around it, from the inside out.
    pub fn around(&self, innermost: Option<Loop>) -> impl Iterator<Item = Loop> {
        std::iter::successors(innermost, |&inner| self[inner].parent)
    }
}

impl Index<Loop> for Loops {
    type Output = LoopData;

    #[inline]
    fn index(&self, id: Loop) -> &LoopData {
        &self.loops[id]
    }
}

/// The "find" of union-find, with path halving.
fn find_root(forest: &mut PrimaryMap<Loop, Loop>, mut member: Loop) -> Loop {
    while forest[member] != member {
        forest[member] = forest[forest[member]];
        member = forest[member];
    }
    member
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::test_graphs::{random_graphs, reaches};

    #[test]
    fn a_loop_is_what_reaches_a_back_edge_without_passing_the_header() {
        for cfg in random_graphs() {
            let tree = DominatorTree::new(&cfg);
            let loops = Loops::new(&cfg, &tree);
            let latches = |header: u32| {
                let is_latch = |&from: &u32| tree.is_reachable(from) && tree.dominates(header, from);
                cfg.predecessors[header].iter().copied().filter(is_latch).collect::<Vec<_>>()
            };
            assert_eq!(loops.iter().len(), cfg.nodes().filter(|&node| !latches(node).is_empty()).count());
            for node in cfg.nodes() {
                let mut depth = 0;
                for (id, &LoopData { header, .. }) in loops.iter() {
                    let returns = reaches(&cfg, node, |at| latches(header).contains(&at), |at| at == header);
                    let is_inside = node == header || tree.is_reachable(node) && returns;
                    assert_eq!(loops.contains(id, node), is_inside, "{header}, {node} in {cfg:?}");
                    assert_eq!(loops.around(loops.innermost(node)).any(|outer| outer == id), is_inside);
                    depth += u32::from(is_inside);
                }
                assert_eq!(loops.depth(node), depth);
            }
        }
    }

    #[test]
    fn a_deep_nest_needs_no_stack() {
        let nodes = 100_001;
        let forward = (1..nodes).map(|node| (node - 1, node));
        let back = (1..=nodes / 2).map(|header| (nodes - header, header));
        let cfg = Cfg::from_edges(nodes as usize, forward.chain(back).collect());
        assert_eq!(Loops::new(&cfg, &DominatorTree::new(&cfg)).depth(nodes / 2), nodes / 2);
    }
}
