//! One sweep over the branches of a graph. In postorder a block's successors are already simple, so a whole nest of
//! empty diamonds goes in one sweep. Blocks that the sweep cuts off stay until the next round removes them.

use cranelift_entity::EntitySet;
use phiground_ir::analysis::Cfg;
use phiground_ir::{Block, Body, Edge, Meaning, Op, Value};
use rustc_hash::FxHashMap;

use super::forwarders::{Forwarders, seen_from};
use super::selects::{self, Arm};
use super::{PASS, is_plain_branch, known_number};
use crate::driver::Unit;
use crate::remark::remark;

/// Each edge that avoids a forwarder gets a copy of the values that the forwarder passes. Where many edges would
/// copy more values than this, the forwarder stays, or the function could grow quadratically.
const MAX_COPIED_VALUES: usize = 8;

/// Sweeps each region, and returns whether anything changed.
pub(super) fn run(unit: &mut Unit) -> bool {
    let regions = unit.body.branching_regions();
    if regions.is_empty() {
        return false;
    }
    let mut forwarders = Forwarders::new(unit.body);
    let mut has_changed = false;
    for region in regions {
        let cfg = Cfg::new(unit.body, region);
        let blocks = unit.body.blocks(region).to_vec();
        blocks.iter().for_each(|&block| forwarders.examine(unit.context, unit.body, block));
        let mut sweep = Sweep {
            unit,
            forwarders: &mut forwarders,
            entry: blocks[0],
            ways_in: count_ways_in(&cfg),
            without_constants: EntitySet::new(),
        };
        for node in cfg.reverse_postorder().into_iter().rev() {
            has_changed |= sweep.simplify(blocks[node as usize]);
        }
    }
    has_changed
}

struct Sweep<'a, 'unit> {
    unit: &'a mut Unit<'unit>,
    forwarders: &'a mut Forwarders,
    entry: Block,
    /// For each node, the number of edges into it. The number may be too high, but never too low.
    ways_in: Vec<usize>,
    /// The forwarders whose constants have moved to the entry.
    without_constants: EntitySet<Block>,
}

impl Sweep<'_, '_> {
    fn simplify(&mut self, block: Block) -> bool {
        let body = &*self.unit.body;
        let Some(branch) = body.last_op(block).filter(|&op| is_plain_branch(body.meaning(op))) else {
            return false;
        };
        let has_bypassed = self.bypass_forwarders(block, branch);
        let has_become_jump = self.fold(branch) || self.convert_to_selects(branch);
        if has_become_jump {
            self.without_constants.remove(block);
            self.forwarders.examine(self.unit.context, self.unit.body, block);
        }
        has_bypassed || has_become_jump
    }

    fn bypass_forwarders(&mut self, block: Block, branch: Op) -> bool {
        let mut has_changed = false;
        // One edge of the branch to each of its targets. The map is filled when it is first needed.
        let mut edges_to: FxHashMap<Block, Edge> = FxHashMap::default();
        for position in 0..self.unit.body.edges(branch).len() {
            let Unit { context, body, log, .. } = &mut *self.unit;
            let edge = body.edges(branch)[position];
            let forwarder = body.target(edge);
            let Some(onward) = self.forwarders.onward_edge(context, body, edge) else { continue };
            let is_shared = self.ways_in[body.block_index(forwarder) as usize] > 1;
            if forwarder == block || is_shared && body.edge_arguments(onward).len() > MAX_COPIED_VALUES {
                continue;
            }
            let target = body.target(onward);
            let values: Vec<Value> =
                body.edge_arguments(onward).iter().map(|&value| seen_from(body, edge, value)).collect();
            if edges_to.is_empty() {
                edges_to.extend(body.edges(branch).iter().map(|&edge| (body.target(edge), edge)));
            }
            // A phi has one value for each predecessor, so the forwarder must stay to tell the two edges apart.
            let twin = *edges_to.entry(target).or_insert(edge);
            if body.target(twin) == target && body.edge_arguments(twin) != values {
                continue;
            }
            log.count("edges redirected", 1);
            log.remark(PASS, || {
                let [from, past, to] =
                    [block, forwarder, target].map(|block| body.show_block(context, block));
                let why = match body.exits(forwarder) {
                    [_] => format!("{past} only jumps there"),
                    _ => format!("{past} only branches, and its condition is constant on this edge"),
                };
                remark(body.span(branch), format!("led {from} straight to {to}"), why)
            });
            self.ways_in[body.block_index(forwarder) as usize] -= 1;
            self.ways_in[body.block_index(target) as usize] += 1;
            body.set_target(edge, target);
            body.set_edge_arguments(edge, &values);
            self.move_constants_to_entry(forwarder);
            has_changed = true;
        }
        has_changed
    }

    /// A forwarder that an edge avoids no longer dominates the users of its constants, as the entry does.
    fn move_constants_to_entry(&mut self, forwarder: Block) {
        let body = &mut *self.unit.body;
        if self.without_constants.insert(forwarder)
            && let Some(anchor) = body.last_op(self.entry)
        {
            let constants: Vec<Op> =
                body.ops(forwarder).filter(|&op| body.meaning(op).is_constant()).collect();
            for constant in constants {
                body.remove(constant);
                body.insert_before(anchor, constant);
            }
        }
    }

    /// Makes a jump of a branch that has no choice.
    fn fold(&mut self, branch: Op) -> bool {
        let Unit { context, body, log, .. } = &mut *self.unit;
        let Some(&selector) = body.operands(branch).first() else { return false };
        let edges = body.edges(branch);
        let is_like_first = |&edge: &Edge| {
            body.target(edge) == body.target(edges[0])
                && body.edge_arguments(edge) == body.edge_arguments(edges[0])
        };
        let (taken, why) = match known_number(context, body, selector) {
            Some(number) => {
                (edges[body.view(context, branch).choice_for(number)], "it chooses by a constant")
            }
            None if edges.iter().all(is_like_first) => (edges[0], "all its edges lead there"),
            None => return false,
        };
        log.count("branches folded", 1);
        log.remark(PASS, || {
            let target = body.show_block(context, body.target(taken));
            remark(body.span(branch), format!("made this branch a jump to {target}"), why)
        });
        body.fold_branch(context, branch, taken);
        true
    }

    fn convert_to_selects(&mut self, branch: Op) -> bool {
        let Unit { context, body, log, .. } = &mut *self.unit;
        let Some(Diamond { arms, join }) = Diamond::at(body, branch, &self.ways_in) else { return false };
        if selects::find_obstacle(context, body, &arms).is_some() {
            return false;
        }
        log.count("branches made selects", 1);
        log.remark(PASS, || {
            let what = format!("reached {} without this branch", body.show_block(context, join));
            remark(
                body.span(branch),
                what,
                "both arms are cheap and safe to run, and selects can pick the values",
            )
        });
        let values = selects::convert(context, body, branch, &arms);
        let jump = body.fold_branch(context, branch, body.edges(branch)[0]);
        let edge = body.edges(jump)[0];
        body.set_target(edge, join);
        body.set_edge_arguments(edge, &values);
        self.ways_in[body.block_index(join) as usize] += 1;
        true
    }
}

struct Diamond {
    arms: [Arm; 2],
    join: Block,
}

impl Diamond {
    fn at(body: &Body, branch: Op, ways_in: &[usize]) -> Option<Self> {
        let (Meaning::CondBranch, &[first, second]) = (body.meaning(branch), body.edges(branch)) else {
            return None;
        };
        // An edge leads to the join either through a block of its own, which ends in this jump, or directly.
        let jump_after = |edge: Edge| {
            let block = body.target(edge);
            let is_arm = ways_in[body.block_index(block) as usize] == 1
                && body.arguments(block).is_empty()
                && body.meaning(body.last_op(block)?) == Meaning::Branch
                && !body.is_named_by_address(block);
            is_arm.then(|| body.exits(block)[0])
        };
        let last_edges = [first, second].map(|edge| jump_after(edge).unwrap_or(edge));
        let join = body.target(last_edges[0]);
        let arm = |edge: Edge, last: Edge| Arm {
            block: (edge != last).then(|| body.target(edge)),
            values: body.edge_arguments(last).to_vec(),
        };
        (join == body.target(last_edges[1]))
            .then(|| Self { arms: [arm(first, last_edges[0]), arm(second, last_edges[1])], join })
    }
}

pub(super) fn explain_kept_diamonds(Unit { context, body, log, .. }: &mut Unit) {
    for region in body.branching_regions() {
        let ways_in = count_ways_in(&Cfg::new(body, region));
        for branch in body.blocks(region).iter().filter_map(|&block| body.last_op(block)) {
            if let Some(diamond) = Diamond::at(body, branch, &ways_in)
                && !body.arguments(diamond.join).is_empty()
                && let Some(obstacle) = selects::find_obstacle(context, body, &diamond.arms)
            {
                log.remark(PASS, || obstacle.explain(body, body.span(branch)));
            }
        }
    }
}

fn count_ways_in(cfg: &Cfg) -> Vec<usize> {
    cfg.nodes().map(|node| cfg.predecessors[node].len()).collect()
}
