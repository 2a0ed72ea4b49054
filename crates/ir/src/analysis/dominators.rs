//! Dominators, by the Semi-NCA algorithm of Georgiadis, "Linear-Time Algorithms for Dominators and Related Problems"
//! (2005). Unlike the iterative algorithm, Semi-NCA stays fast on irreducible graphs.
//!
//! A node *dominates* another if every path from the entry to the other passes through it. The *semidominator* of a
//! node is the earliest node, in depth-first order, that has a path to it through later nodes alone. The immediate
//! dominator is the nearest common ancestor (NCA) of the semidominator and the depth-first parent.

use std::ops::Range;

use super::{Cfg, Lists};

const NONE: u32 = u32::MAX;

/// Nodes that the entry does not reach are not in the tree.
#[derive(Clone, Debug)]
pub struct DominatorTree {
    idom: Vec<u32>,
    depth: Vec<u32>,
    children: Lists<u32>,
    preorder: Vec<u32>,
    /// The positions in `preorder` of each node's subtree.
    subtree: Vec<Range<u32>>,
}

impl DominatorTree {
    pub fn new(cfg: &Cfg) -> Self {
        let search = DepthFirst::new(cfg);
        let nodes = cfg.node_count();
        let mut idom = vec![NONE; nodes];
        let mut depth = vec![0; nodes];
        let mut size = vec![1; nodes];
        for (&node, &dominator) in search.order.iter().zip(&search.immediate_dominators(cfg)).skip(1) {
            idom[node as usize] = search.order[dominator as usize];
            depth[node as usize] = depth[idom[node as usize] as usize] + 1;
        }
        for &node in search.order.iter().skip(1).rev() {
            size[idom[node as usize] as usize] += size[node as usize];
        }
        let links: Vec<_> = (0..)
            .zip(&idom)
            .filter(|&(_, &parent)| parent != NONE)
            .map(|(node, &parent)| (parent, node))
            .collect();
        let children = Lists::group(nodes, &links);
        let mut preorder = Vec::with_capacity(nodes);
        let mut subtree = vec![NONE..NONE; nodes];
        let mut stack = Vec::from_iter(search.order.first().copied());
        while let Some(node) = stack.pop() {
            subtree[node as usize] = preorder.len() as u32..preorder.len() as u32 + size[node as usize];
            preorder.push(node);
            stack.extend(children[node].iter().rev());
        }
        Self { idom, depth, children, preorder, subtree }
    }

    #[inline]
    pub fn is_reachable(&self, node: u32) -> bool {
        self.subtree[node as usize].start != NONE
    }

    #[inline]
    pub fn idom(&self, node: u32) -> Option<u32> {
        Some(self.idom[node as usize]).filter(|&idom| idom != NONE)
    }

    /// The entry has depth 0.
    #[inline]
    pub fn depth(&self, node: u32) -> u32 {
        self.depth[node as usize]
    }

    /// The nodes whose immediate dominator is `node`, in ascending order.
    #[inline]
    pub fn children(&self, node: u32) -> &[u32] {
        &self.children[node]
    }

    /// The reachable nodes, each before those that it dominates.
    pub fn preorder(&self) -> &[u32] {
        &self.preorder
    }

    /// The positions in [`Self::preorder`] of a reachable node and all that it dominates.
    #[inline]
    pub fn subtree(&self, node: u32) -> Range<u32> {
        self.subtree[node as usize].clone()
    }

    /// Whether every path from the entry to `node` passes through `dominator`. An unreachable node has no such path,
    /// so every node dominates it.
    #[inline]
    pub fn dominates(&self, dominator: u32, node: u32) -> bool {
        !self.is_reachable(node) || self.subtree(dominator).contains(&self.subtree[node as usize].start)
    }

    /// The dominance frontier of each node.
    ///
    /// As in Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm" (2001): a join is in the frontier
    /// of each node on the way up from one of its predecessors to its immediate dominator.
    pub fn frontiers(&self, cfg: &Cfg) -> Lists<u32> {
        self.frontiers_within(cfg, usize::MAX).unwrap_or_default()
    }

    /// Like [`Self::frontiers`], but gives up after `max_steps` steps up the tree.
    pub(super) fn frontiers_within(&self, cfg: &Cfg, max_steps: usize) -> Option<Lists<u32>> {
        self.climb_from_joins(cfg, self.preorder().iter().copied(), Frontiers::Exact, max_steps)
    }

    /// Frontiers that have the same iterated frontiers as the true ones. Where a node has the header of a loop
    /// around it in its frontier, it leaves outer joins to that header, which keeps a nest of loops linear.
    /// Other graphs still have quadratic frontiers, so the search gives up after `max_steps` steps up the tree.
    pub fn lean_frontiers(&self, cfg: &Cfg, max_steps: usize) -> Option<Lists<u32>> {
        // Inner loops must come first, so that their headers are known to the climbs from outer joins.
        self.climb_from_joins(cfg, self.preorder().iter().rev().copied(), Frontiers::Lean, max_steps)
    }

    fn climb_from_joins(
        &self,
        cfg: &Cfg,
        joins: impl Iterator<Item = u32>,
        frontiers: Frontiers,
        mut steps_left: usize,
    ) -> Option<Lists<u32>> {
        let mut pairs = Vec::new();
        let mut last_join = vec![NONE; cfg.node_count()];
        // For each node, the header of a loop that is in its frontier. A climb that reaches the node jumps to that
        // header.
        let mut headers = vec![NONE; cfg.node_count()];
        for join in joins.filter(|&join| cfg.predecessors[join].len() > 1 || join == 0) {
            let top = self.idom[join as usize];
            for &(mut node) in cfg.predecessors[join].iter().filter(|&&node| self.is_reachable(node)) {
                let is_loop = frontiers == Frontiers::Lean && self.dominates(join, node);
                while node != top && std::mem::replace(&mut last_join[node as usize], join) != join {
                    steps_left = steps_left.checked_sub(1)?;
                    let header = headers[node as usize];
                    if header != NONE && self.depth(header) >= self.depth(join) {
                        node = header;
                        continue;
                    }
                    pairs.push((node, join));
                    if is_loop && node != join {
                        headers[node as usize] = join;
                    }
                    node = self.idom[node as usize];
                }
            }
        }
        Some(Lists::group(cfg.node_count(), &pairs))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Frontiers {
    Exact,
    Lean,
}

/// A depth-first spanning tree. Apart from `number`, its tables are indexed by position in `order`.
struct DepthFirst {
    order: Vec<u32>,
    parent: Vec<u32>,
    number: Vec<u32>,
}

impl DepthFirst {
    fn new(cfg: &Cfg) -> Self {
        let nodes = cfg.node_count();
        let order = Vec::with_capacity(nodes);
        let parent = Vec::with_capacity(nodes);
        let mut search = Self { order, parent, number: vec![NONE; nodes] };
        let mut stack = Vec::from_iter((nodes > 0).then_some((0, 0)));
        while let Some((node, parent)) = stack.pop() {
            if search.number[node as usize] == NONE {
                let number = search.order.len() as u32;
                search.number[node as usize] = number;
                search.order.push(node);
                search.parent.push(parent);
                stack.extend(cfg.successors[node].iter().rev().map(|&next| (next, number)));
            }
        }
        search
    }

    fn immediate_dominators(&self, cfg: &Cfg) -> Vec<u32> {
        let mut idom = self.parent.clone();
        for (node, semidominator) in self.semidominators(cfg).into_iter().enumerate().skip(1) {
            while idom[node] > semidominator {
                idom[node] = idom[idom[node] as usize];
            }
        }
        idom
    }

    fn semidominators(&self, cfg: &Cfg) -> Vec<u32> {
        let mut semi: Vec<u32> = (0..self.order.len() as u32).collect();
        // A forest of the nodes done so far; `least` is the least semidominator on the way to `ancestor`.
        let mut ancestor = self.parent.clone();
        let mut least = semi.clone();
        let mut path = Vec::new();
        for node in (1..self.order.len()).rev() {
            for &predecessor in &cfg.predecessors[self.order[node]] {
                let start = self.number[predecessor as usize];
                if start == NONE {
                    continue;
                }
                let mut top = start as usize;
                while top > node && ancestor[top] as usize > node {
                    path.push(top);
                    top = ancestor[top] as usize;
                }
                while let Some(below) = path.pop() {
                    least[below] = least[below].min(least[top]);
                    ancestor[below] = ancestor[top];
                    top = below;
                }
                semi[node] = semi[node].min(least[start as usize]);
            }
            least[node] = semi[node];
        }
        semi
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lean_frontiers_of_a_nest_of_loops_stay_small() {
        let nodes = 2001;
        let forward = (1..nodes).map(|node| (node - 1, node));
        let back = (1..=nodes / 2).map(|header| (nodes - header, header));
        let cfg = Cfg::from_edges(nodes as usize, forward.chain(back).collect());
        let frontiers = DominatorTree::new(&cfg).lean_frontiers(&cfg, usize::MAX).unwrap();
        assert_eq!((0..nodes).map(|node| frontiers[node].len()).max(), Some(2));
    }

    #[test]
    fn a_node_dominates_what_no_path_reaches_without_it() {
        for cfg in crate::analysis::test_graphs::random_graphs() {
            let nodes = cfg.node_count() as u32;
            let tree = DominatorTree::new(&cfg);
            for (dominator, node) in (0..nodes).flat_map(|a| (0..nodes).map(move |b| (a, b))) {
                let by_definition = dominator == node || cfg.path_avoiding(node, dominator).is_none();
                assert_eq!(tree.dominates(dominator, node), by_definition, "{dominator}, {node} in {cfg:?}");
            }
        }
    }
}
