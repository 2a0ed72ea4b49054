//! Random graphs, and a slow but plain search, for tests that compare an analysis with its definition.

use super::Cfg;

/// Small graphs of every kind: with irreducible cycles, endless loops, double edges and unreachable nodes.
pub fn random_graphs() -> impl Iterator<Item = Cfg> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..2000).map(move |_| {
        let nodes = random.u32(2..12);
        let edges = (0..random.u32(..3 * nodes)).map(|_| (random.u32(..nodes), random.u32(1..nodes)));
        Cfg::from_edges(nodes as usize, edges.collect())
    })
}

/// Whether some path from `start` to a goal has no blocked node, not even at one of its ends.
pub fn reaches(
    cfg: &Cfg,
    start: u32,
    is_goal: impl Fn(u32) -> bool,
    is_blocked: impl Fn(u32) -> bool,
) -> bool {
    let mut seen = Vec::new();
    let mut worklist = vec![start];
    while let Some(node) = worklist.pop() {
        if !is_blocked(node) && !seen.contains(&node) {
            seen.push(node);
            worklist.extend(&cfg.successors[node]);
        }
    }
    seen.into_iter().any(is_goal)
}
