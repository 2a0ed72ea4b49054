//! Webs: sets of virtual registers that would like to share a place, because edges pass one to another.
//!
//! A web is built by union-find, from each block parameter and the registers that are passed to it. The parameters of
//! one block are written at the same moment, so no web gets two of them. Any other overlap within a web is harmless,
//! since [`super::rewrite`] finds it and pays with a copy.
//!
//! After `a = b`, a register of `b` is passed to a parameter of `a`, and joining the two would cross the variables'
//! webs. The pairs are therefore joined in the order of the evidence that they belong to one variable.

use std::cmp::Reverse;

use regalloc2::VReg;
use rustc_hash::FxHashSet;

use crate::machine::{Block, Function};
use crate::majority::majority;

pub struct Webs {
    /// What is known of each virtual register, by its number.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
struct Node {
    /// The register that stands for the whole web.
    leader: VReg,
    /// The next member, in a ring through the web.
    next: VReg,
    /// For a leader, the number of members. A register that can be in no web has zero.
    size: u32,
    /// The block that the register is a parameter of.
    parameter_of: Option<Block>,
}

impl Webs {
    pub fn new(function: &Function) -> Self {
        let mut joiner = Joiner::new(function);
        joiner.join_usual_values(function);
        joiner.join_values_in_order(function);
        for &block in &function.order {
            function
                .passed_to_parameters(block)
                .for_each(|(passed, parameter)| joiner.join(passed, parameter));
        }
        joiner.webs
    }

    /// The register that stands for the web of `reg`.
    #[inline]
    pub fn leader(&self, reg: VReg) -> VReg {
        self.nodes[reg.vreg()].leader
    }

    pub fn leaders(&self) -> impl Iterator<Item = VReg> {
        let leading = self.nodes.iter().enumerate().filter(|(number, node)| node.leader.vreg() == *number);
        leading.filter(|(_, node)| node.size > 0).map(|(_, node)| node.leader)
    }

    pub fn members(&self, leader: VReg) -> impl Iterator<Item = VReg> {
        let ring = std::iter::successors(Some(leader), |member| Some(self.nodes[member.vreg()].next));
        ring.take(self.size(leader))
    }

    pub fn size(&self, leader: VReg) -> usize {
        self.nodes[leader.vreg()].size as usize
    }
}

struct Joiner {
    webs: Webs,
    /// Each leader, with each block that has a parameter in the leader's web.
    merges: FxHashSet<(VReg, Block)>,
    /// The pairs of leaders that are known to have parameters in the same block.
    rivals: FxHashSet<(VReg, VReg)>,
}

impl Joiner {
    /// Puts each register in a web of its own.
    fn new(function: &Function) -> Self {
        let undefined = Node { leader: VReg::invalid(), next: VReg::invalid(), size: 0, parameter_of: None };
        let mut nodes = vec![undefined; function.vreg_count()];
        let mut merges = FxHashSet::default();
        for (block, data) in &function.blocks {
            for &reg in &data.parameters {
                nodes[reg.vreg()] = Node { leader: reg, next: reg, size: 1, parameter_of: Some(block) };
                merges.insert((reg, block));
            }
            for &inst in &data.insts {
                // No store can follow a terminator, so its results cannot have a home.
                let size = u32::from(!inst.opcode.is_terminator());
                for reg in function.written(inst) {
                    nodes[reg.vreg()] = Node { leader: reg, next: reg, size, parameter_of: None };
                }
            }
        }
        Self { webs: Webs { nodes }, merges, rivals: FxHashSet::default() }
    }

    /// Joins each parameter with the register that most edges pass to it, starting at the block with the most edges.
    fn join_usual_values(&mut self, function: &Function) {
        let predecessors = function.cfg().predecessors;
        let edge_count = |block: &Block| predecessors[block.as_u32()].len();
        let mut merges: Vec<Block> = function.blocks.keys().filter(|block| edge_count(block) > 2).collect();
        merges.sort_by_key(|block| Reverse(edge_count(block)));
        for block in merges {
            for (position, &parameter) in function.blocks[block].parameters.iter().enumerate() {
                let sources = predecessors[block.as_u32()].iter().map(|&source| Block::from_u32(source));
                if let Some(usual) = majority(sources.map(|source| function.blocks[source].passed[position]))
                {
                    self.join(usual, parameter);
                }
            }
        }
    }

    /// Joins two neighbouring parameters with what an edge passes them, if those registers are neighbours too. Blocks
    /// list their variables in one order, and a copy or a swap breaks that order.
    fn join_values_in_order(&mut self, function: &Function) {
        for &block in &function.order {
            let pairs = || function.passed_to_parameters(block);
            for (first, second) in pairs().zip(pairs().skip(1)) {
                if first.0.vreg() + 1 == second.0.vreg() {
                    [first, second].into_iter().for_each(|(passed, parameter)| self.join(passed, parameter));
                }
            }
        }
    }

    /// Makes one web of two, if it may. Only the smaller web is walked, so all the joins take `n log n` steps.
    fn join(&mut self, first: VReg, second: VReg) {
        let webs = &mut self.webs;
        let mut leaders = [webs.leader(first), webs.leader(second)];
        if leaders[0] == leaders[1] {
            return;
        }
        leaders.sort_by_key(|&leader| webs.size(leader));
        let [small, large] = leaders;
        if webs.size(small) == 0 || self.rivals.contains(&(small, large)) {
            return;
        }
        let mut blocks = webs.members(small).filter_map(|member| webs.nodes[member.vreg()].parameter_of);
        if blocks.any(|block| self.merges.contains(&(large, block))) {
            self.rivals.insert((small, large));
            return;
        }
        drop(blocks);
        let mut member = small;
        for _ in 0..webs.size(small) {
            let node = &mut webs.nodes[member.vreg()];
            node.leader = large;
            if let Some(block) = node.parameter_of {
                self.merges.remove(&(small, block));
                self.merges.insert((large, block));
            }
            member = node.next;
        }
        // Swapping one link of each ring makes a single ring of the two.
        let absorbed = webs.nodes[small.vreg()];
        let leading = &mut webs.nodes[large.vreg()];
        leading.size += absorbed.size;
        webs.nodes[small.vreg()].next = std::mem::replace(&mut leading.next, absorbed.next);
    }
}
