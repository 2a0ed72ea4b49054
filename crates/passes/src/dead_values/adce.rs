//! `adce`: aggressive dead code elimination, after Cytron et al., "Efficiently Computing Static Single Assignment Form
//! and the Control Dependence Graph" (1991), section 7.1.
//!
//! The marking is that of `remove-dead-values`, within one function, except that a branch too is dead until it is
//! found to be needed. A block is *control dependent* on a branch if one edge of the branch is certain to lead to the
//! block and another may avoid it. An op that stays needs the branches on which its block depends, and a phi that
//! stays needs the terminators that lead to it. A dead branch becomes a jump to its immediate post-dominator.
//!
//! Running forever is an effect, so every loop stays that no count bounds.

use phiground_ir::analysis::{Cfg, Lists, PostDominators};
use phiground_ir::{Block, Body, Label, Meaning, Module, Op, Region, Step};

use super::marking::Marking;
use super::remove;
use crate::Log;
use crate::driver::{self, Unit};
use crate::remark::{merge_name, op_name, remark};

const PASS: &str = "adce";

/// Control dependences can be quadratic in number. A graph that needs more steps for each edge keeps its branches.
const STEPS_PER_EDGE: usize = 64;

pub(crate) fn run(module: &mut Module, log: &mut Log) {
    driver::for_each_function(module, log, |unit| {
        let regions = unit.body.branching_regions();
        let graphs: Vec<ControlGraph> =
            regions.into_iter().filter_map(|region| ControlGraph::new(region, unit)).collect();
        let marking = Marking::of_function(unit, &graphs);
        let shortcuts: Vec<Shortcut> =
            graphs.iter().flat_map(|graph| graph.shortcuts(unit, &marking)).collect();
        if unit.log.detailed {
            explain(unit, &marking, &shortcuts);
        }
        remove::dead_code(unit, &marking);
        take_shortcuts(&shortcuts, unit);
    });
}

/// What decides which blocks of one region run.
pub(super) struct ControlGraph {
    pub region: Region,
    /// For each node, the nodes on whose terminators it is control dependent.
    pub dependences: Lists<u32>,
    /// The nodes whose terminators close a cycle.
    pub latches: Vec<u32>,
    pub post_dominators: PostDominators,
}

/// A dead branch, and the block that all its paths reach first.
struct Shortcut {
    region: Region,
    branch: Op,
    target: Block,
}

impl ControlGraph {
    fn new(region: Region, Unit { body, log, .. }: &mut Unit) -> Option<Self> {
        let cfg = Cfg::new(body, region);
        let post_dominators = PostDominators::new(&cfg);
        let edges: usize = cfg.nodes().map(|node| cfg.successors[node].len()).sum();
        let Some(dependences) = post_dominators.control_dependences(STEPS_PER_EDGE * (edges + 1000)) else {
            log.remark(PASS, || {
                let span = body.block_span(body.blocks(region)[0]);
                remark(span, "kept every branch of this graph", "it has too many control dependences")
            });
            return None;
        };
        // Every cycle has an edge that does not go forward in reverse postorder, even if it has several entries.
        let order = cfg.reverse_postorder();
        let mut ranks = vec![0; cfg.node_count()];
        order.iter().enumerate().for_each(|(rank, &node)| ranks[node as usize] = rank);
        let goes_back = |&node: &u32| {
            cfg.successors[node].iter().any(|&next| ranks[next as usize] <= ranks[node as usize])
        };
        let latches = order.iter().copied().filter(goes_back).collect();
        Some(Self { region, dependences, latches, post_dominators })
    }

    fn shortcuts(&self, unit: &Unit, marking: &Marking) -> Vec<Shortcut> {
        let body = &*unit.body;
        let blocks = body.blocks(self.region);
        if body.region_owner(self.region).is_some_and(|owner| !marking.keeps_op(unit.id, owner)) {
            return Vec::new();
        }
        let shortcut = |(node, &block): (u32, &Block)| {
            let branch = body.last_op(block)?;
            let target = blocks[self.post_dominators.immediate(node)? as usize];
            (is_choice(body.meaning(branch)) && !marking.keeps_op(unit.id, branch)).then_some(Shortcut {
                region: self.region,
                branch,
                target,
            })
        };
        (0..).zip(blocks).filter_map(shortcut).collect()
    }
}

pub(super) fn is_choice(meaning: Meaning) -> bool {
    matches!(meaning, Meaning::CondBranch | Meaning::Switch)
}

/// No target has an argument left, because a phi that stays there would have needed the branch.
fn take_shortcuts(shortcuts: &[Shortcut], Unit { context, body, log, .. }: &mut Unit) {
    log.count("branches removed", shortcuts.len());
    // Inner regions come first, because an outer region may lose the block that holds them.
    for of_region in shortcuts.chunk_by(|one, other| one.region == other.region).rev() {
        for &Shortcut { branch, target, .. } in of_region {
            let jump = body.fold_branch(context, branch, body.edges(branch)[0]);
            body.set_target(body.edges(jump)[0], target);
        }
        log.count("blocks removed", body.remove_unreachable(of_region[0].region));
    }
}

fn explain(Unit { context, body, id, log, .. }: &mut Unit, marking: &Marking, shortcuts: &[Shortcut]) {
    const UNNEEDED: &str = "no effect or result of the function depends on it";
    for &Shortcut { branch, target, .. } in shortcuts {
        log.remark(PASS, || {
            let target = body.show_block(context, target);
            let why = format!("every path from it reaches {target}, and does nothing needed on the way");
            remark(body.span(branch), "removed this branch", why)
        });
    }
    for &op in marking.kept_for_loops() {
        let (what, why) = match body.meaning(op) {
            Meaning::While => ("kept this loop", "nothing needs its work, but it may never end"),
            _ => ("kept this branch", "no effect depends on it, but whether a loop runs forever may"),
        };
        log.remark(PASS, || remark(body.span(op), what, why));
    }
    for step in body.walk(Body::ROOT) {
        match step {
            Step::Block(block) => {
                for &merge in body.arguments(block).iter().filter(|&&merge| !marking.keeps_value(*id, merge))
                {
                    log.remark(PASS, || {
                        let what = format!("removed {}", merge_name(context, body, merge));
                        remark(body.value_span(merge), what, UNNEEDED)
                    });
                }
            }
            Step::Op(op) if !marking.keeps_op(*id, op) && !body.meaning(op).is_terminator() => {
                let op = body.view(context, op);
                // The parts of a statement have no names, and go without a remark of their own.
                let is_part = context.language.has_variables
                    && op.results().iter().all(|&result| body.label(result) == Label::None);
                if !op.is_written_in_place() && !is_part {
                    log.remark(PASS, || remark(op.span(), format!("removed {}", op_name(op)), UNNEEDED));
                }
            }
            _ => {}
        }
    }
}
