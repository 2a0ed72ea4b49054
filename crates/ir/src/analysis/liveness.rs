//! Where a variable is live: at the start of each node from which a read can come before any write.
//!
//! The method is path exploration, from Brandner et al., "Computing Liveness Sets for SSA-Form Programs" (2011):
//! walk backwards from the reads, and stop at the writes. The sets of all variables together can be quadratic in
//! the size of the text, so the analysis holds one variable at a time, and the caller keeps what it needs.

use super::{Cfg, Uses};
use crate::{Body, Value};

/// The liveness of the variable that was solved last. Reuse one for many variables: each then takes time only
/// for the nodes where it is live, and for the edges into them.
#[derive(Default)]
pub struct Liveness {
    /// The number of variables solved so far. Marks hold this number, so that they never need clearing.
    epoch: u32,
    marks: Vec<Marks>,
    live_in: Vec<u32>,
}

/// The last epochs in which a node wrote the variable, and in which the variable was live into the node.
#[derive(Clone, Copy, Default)]
struct Marks {
    written: u32,
    live_in: u32,
}

impl Liveness {
    /// Solves for a variable that `writers` write, and that `readers` read before any write of their own. Either
    /// may name a node twice. Returns the nodes that the variable is live into, breadth first from the readers.
    pub fn solve(
        &mut self,
        cfg: &Cfg,
        writers: impl IntoIterator<Item = u32>,
        readers: impl IntoIterator<Item = u32>,
    ) -> &[u32] {
        self.epoch += 1;
        self.live_in.clear();
        if self.marks.len() < cfg.node_count() {
            self.marks.resize(cfg.node_count(), Marks::default());
        }
        for node in writers {
            self.marks[node as usize].written = self.epoch;
        }
        for node in readers {
            self.mark_live_in(node);
        }
        let mut done = 0;
        while let Some(&node) = self.live_in.get(done) {
            done += 1;
            for &predecessor in &cfg.predecessors[node] {
                if self.marks[predecessor as usize].written != self.epoch {
                    self.mark_live_in(predecessor);
                }
            }
        }
        &self.live_in
    }

    /// Solves for an SSA value, in the graph of the region that defines it. An edge's argument is read at the
    /// end of the block that the edge leaves. Debug records keep no value alive.
    pub fn solve_value(&mut self, body: &Body, uses: &Uses, value: Value) -> &[u32] {
        let home = body.defining_block(value);
        let Some((home, region)) = home.and_then(|home| Some((home, body.region_of(home)?))) else {
            return self.solve(&Cfg::from_edges(0, Vec::new()), None, None);
        };
        let users =
            uses[value].iter().map(|used| used.user).filter(|&op| !body.meaning(op).is_debug_record());
        let blocks = users.filter_map(|user| {
            let holders = std::iter::successors(Some(user), |&op| body.parent(op));
            holders.filter_map(|op| body.block_of(op)).find(|&block| body.region_of(block) == Some(region))
        });
        let readers = blocks.filter(|&block| block != home).map(|block| body.block_index(block));
        self.solve(&body.graph(region).cfg, [body.block_index(home)], readers)
    }

    #[inline]
    fn mark_live_in(&mut self, node: u32) {
        if std::mem::replace(&mut self.marks[node as usize].live_in, self.epoch) != self.epoch {
            self.live_in.push(node);
        }
    }

    /// The nodes that the variable is live into.
    pub fn live_in(&self) -> &[u32] {
        &self.live_in
    }

    #[inline]
    pub fn is_live_in(&self, node: u32) -> bool {
        self.marks.get(node as usize).is_some_and(|marks| marks.live_in == self.epoch)
    }

    pub fn is_live_out(&self, cfg: &Cfg, node: u32) -> bool {
        cfg.successors[node].iter().any(|&successor| self.is_live_in(successor))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::test_graphs::{random_graphs, reaches};
    use crate::dialects::cf;
    use crate::{Label, Span, Type};

    #[test]
    fn a_variable_is_live_where_a_read_can_come_before_any_write() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut liveness = Liveness::default();
        for cfg in random_graphs() {
            let writers: Vec<u32> = cfg.nodes().filter(|_| random.u32(..3) == 0).collect();
            let readers: Vec<u32> = cfg.nodes().filter(|_| random.u32(..4) == 0).collect();
            let live = liveness.solve(&cfg, writers.clone(), readers.repeat(2)).to_vec();
            let only_writes = |node| writers.contains(&node) && !readers.contains(&node);
            for node in cfg.nodes() {
                let is_live = reaches(&cfg, node, |at| readers.contains(&at), only_writes);
                assert_eq!(liveness.is_live_in(node), is_live, "{node} in {cfg:?}");
                assert_eq!(live.iter().filter(|&&other| other == node).count(), usize::from(is_live));
            }
        }
    }

    #[test]
    fn an_edge_argument_is_live_up_to_its_branch_and_no_further() {
        let mut body = Body::default();
        let blocks = [(); 4].map(|()| body.create_block(Label::None, Span::default()));
        body.set_blocks(Body::ROOT, &blocks);
        let value = body.add_argument(blocks[0], Type::I64);
        for (from, arguments) in [&[][..], &[], &[value]].into_iter().enumerate() {
            let branch = body.create_op(&cf::BR, &[], &[], Span::default());
            body.add_edge(branch, blocks[from + 1], arguments);
            body.append(blocks[from], branch);
        }
        let mut liveness = Liveness::default();
        assert_eq!(liveness.solve_value(&body, &Uses::new(&body), value), [2, 1]);
        let cfg = &body.graph(Body::ROOT).cfg;
        assert_eq!([0, 1, 2].map(|node| liveness.is_live_out(cfg, node)), [true, true, false]);
    }
}
