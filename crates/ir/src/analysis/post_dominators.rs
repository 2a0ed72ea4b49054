//! Post-dominators and control dependence, after Ferrante, Ottenstein and Warren, "The Program Dependence Graph
//! and Its Use in Optimization" (1987).
//!
//! Both come from the dominators of the reversed graph, whose entry is a *virtual exit* that follows each node
//! with no successor. An endless loop leads to no such node, so one of its own nodes counts as an exit too.

use super::{Cfg, DominatorTree, Lists};

pub struct PostDominators {
    /// Node 0 is the virtual exit, and node `n + 1` is node `n` of the original graph.
    reversed: Cfg,
    tree: DominatorTree,
}

impl PostDominators {
    pub fn new(cfg: &Cfg) -> Self {
        let mut edges: Vec<_> = exits(cfg).into_iter().map(|exit| (0, exit + 1)).collect();
        for from in cfg.nodes() {
            edges.extend(cfg.successors[from].iter().map(|&to| (to + 1, from + 1)));
        }
        let reversed = Cfg::from_edges(cfg.node_count() + 1, edges);
        Self { tree: DominatorTree::new(&reversed), reversed }
    }

    /// The nodes that lead straight to the virtual exit.
    pub fn exits(&self) -> impl Iterator<Item = u32> {
        self.reversed.successors[0].iter().map(|&exit| exit - 1)
    }

    /// The nearest other node that post-dominates this one, unless only the virtual exit does.
    pub fn immediate(&self, node: u32) -> Option<u32> {
        self.tree.idom(node + 1)?.checked_sub(1)
    }

    /// Whether every path from `node` to the virtual exit passes through `later`.
    pub fn post_dominates(&self, later: u32, node: u32) -> bool {
        self.tree.dominates(later + 1, node + 1)
    }

    /// For each node, the nodes whose branches decide whether it runs. The lists can be quadratic in the size of
    /// the graph, so the search gives up after `max_steps` steps up the tree.
    pub fn control_dependences(&self, max_steps: usize) -> Option<Lists<u32>> {
        let frontiers = self.tree.frontiers_within(&self.reversed, max_steps)?;
        let mut pairs = Vec::new();
        for node in self.reversed.nodes().skip(1) {
            pairs.extend(frontiers[node].iter().map(|&branch| (node - 1, branch - 1)));
        }
        Some(Lists::group(self.reversed.node_count() - 1, &pairs))
    }
}

/// The nodes with no successor, and enough others that every node leads to one of them all.
fn exits(cfg: &Cfg) -> Vec<u32> {
    let returns = cfg.nodes().filter(|&node| cfg.successors[node].is_empty());
    // In postorder the end of an endless loop comes before its header and before the code that leads to it.
    let postorder = cfg.reverse_postorder().into_iter().rev();
    let mut exits = Vec::new();
    let mut leads_to_exit = vec![false; cfg.node_count()];
    let mut worklist = Vec::new();
    for candidate in returns.chain(postorder).chain(cfg.nodes()) {
        if !leads_to_exit[candidate as usize] {
            exits.push(candidate);
            worklist.push(candidate);
        }
        while let Some(node) = worklist.pop() {
            if !std::mem::replace(&mut leads_to_exit[node as usize], true) {
                worklist.extend(&cfg.predecessors[node]);
            }
        }
    }
    exits
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::test_graphs::{random_graphs, reaches};

    #[test]
    fn post_dominance_and_control_dependence_meet_their_definitions() {
        for cfg in random_graphs() {
            let post = PostDominators::new(&cfg);
            let dependences = post.control_dependences(usize::MAX).unwrap();
            let is_exit = |node| post.exits().any(|exit| exit == node);
            for node in cfg.nodes() {
                assert!(reaches(&cfg, node, is_exit, |_| false), "{node} in {cfg:?}");
                for later in cfg.nodes() {
                    let is_unavoidable = !reaches(&cfg, node, is_exit, |at| at == later);
                    assert_eq!(
                        post.post_dominates(later, node),
                        is_unavoidable,
                        "{later}, {node} in {cfg:?}"
                    );
                    let depends = cfg.successors[node].iter().any(|&next| post.post_dominates(later, next))
                        && (later == node || !is_unavoidable);
                    assert_eq!(dependences[later].contains(&node), depends, "{later}, {node} in {cfg:?}");
                }
            }
        }
    }

    #[test]
    fn the_end_of_an_endless_loop_counts_as_an_exit() {
        let post = PostDominators::new(&Cfg::from_edges(4, vec![(0, 1), (0, 3), (1, 2), (2, 1)]));
        assert_eq!(post.exits().collect::<Vec<_>>(), [3, 2]);
        assert_eq!([0, 1, 2].map(|node| post.immediate(node)), [None, Some(2), None]);
    }
}
