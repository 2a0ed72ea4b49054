//! `simplifycfg`: tidies the control-flow graph, after the algorithm *Clean* in Cooper and Torczon, "Engineering a
//! Compiler" (section 10.2), with the if-conversion of LLVM's pass of this name.
//!
//! A *round* removes the blocks that nothing reaches, merges chains of blocks, and then sweeps the graph in postorder.
//! The sweep folds branches, leads edges past *forwarders*, which are blocks that do nothing but branch, and turns
//! small *diamonds* into selects. A diamond is a branch whose two *arms* meet again at once; one arm may be a bare edge.
//!
//! `sweep` works on graphs of blocks, `structured` on `scf` ops, and `selects` holds what the two share.

mod forwarders;
mod selects;
mod structured;
mod sweep;

use phiground_ir::analysis::{Cfg, Graph};
use phiground_ir::eval::{Constant, Scalar};
use phiground_ir::{Body, Context, Label, Meaning, Module, Region, Value};

use crate::Log;
use crate::driver::{self, Unit};
use crate::remark::remark;

const PASS: &str = "simplifycfg";

/// One change can enable another without end, so the rounds are capped to keep the time linear.
const MAX_ROUNDS: usize = 8;

pub(crate) fn run(module: &mut Module, log: &mut Log) {
    driver::for_each_function(module, log, |unit| {
        for _ in 0..MAX_ROUNDS {
            let mut has_changed = structured::simplify(unit);
            // The sweep sees what tidying has done, but an `scf` op sees it only in the next round.
            has_changed |= tidy(unit) && unit.body.region_count() > 1;
            has_changed |= sweep::run(unit);
            if !has_changed {
                return explain_what_stays(unit);
            }
        }
        tidy(unit);
    });
}

/// Removes unreachable blocks and merges chains. Returns whether a value was replaced or a block merged.
fn tidy(unit: &mut Unit) -> bool {
    let mut has_changed = false;
    // Inner regions come first, because an outer region may lose the block that holds them.
    for region in unit.body.branching_regions().into_iter().rev() {
        if unit.log.detailed {
            explain_tidying(region, unit);
        }
        let removed = unit.body.remove_unreachable(region);
        unit.log.count("blocks removed", removed);
        has_changed |= replace_single_source_arguments(region, unit.body);
    }
    if has_changed {
        unit.body.remove_replaced_arguments();
        unit.body.resolve_aliases();
    }
    let merged = unit.body.merge_blocks_in(&unit.body.branching_regions());
    unit.log.count("blocks merged", merged);
    has_changed || merged > 0
}

/// Replaces the arguments of each block that has only one way in, and returns whether there were any.
fn replace_single_source_arguments(region: Region, body: &mut Body) -> bool {
    let cfg = Cfg::new(body, region);
    let mut has_replaced = false;
    for node in cfg.reverse_postorder() {
        let Some(branch) = body.last_op(body.blocks(region)[node as usize]) else { continue };
        if !is_plain_branch(body.meaning(branch)) {
            continue;
        }
        for position in 0..body.edges(branch).len() {
            let edge = body.edges(branch)[position];
            let target = body.target(edge);
            if cfg.predecessors[body.block_index(target)].len() == 1 {
                for index in 0..body.arguments(target).len() {
                    replace_merge(body.arguments(target)[index], body.edge_arguments(edge)[index], body);
                    has_replaced = true;
                }
            }
        }
    }
    has_replaced
}

/// Makes `value` stand for a merge. A select that has no name takes the merge's.
fn replace_merge(merge: Value, value: Value, body: &mut Body) {
    let value = body.resolve(value);
    let is_select = body.defining_op(value).is_some_and(|op| body.meaning(op) == Meaning::Select);
    if is_select && body.label(value) == Label::None {
        body.take_over(merge, value);
        body.replace(value, merge);
    } else {
        body.replace(merge, value);
    }
}

fn explain_tidying(region: Region, Unit { context, body, log, .. }: &mut Unit) {
    let Graph { cfg, tree } = Graph::new(Cfg::new(body, region));
    let blocks = body.blocks(region);
    for (node, &block) in (0..).zip(blocks).filter(|&(_, &block)| !body.is_address_taken(block)) {
        let name = || body.show_block(context, block);
        let span = body.block_span(block);
        let mut sources = cfg.predecessors[node].iter().filter(|&&source| tree.is_reachable(source));
        if !tree.is_reachable(node) {
            log.remark(PASS, || remark(span, format!("removed {}", name()), "no path leads to it any more"));
        } else if let (Some(&source), None) = (sources.next(), sources.next())
            && let source = blocks[source as usize]
            && body.last_op(source).is_some_and(|jump| body.meaning(jump) == Meaning::Branch)
        {
            log.remark(PASS, || {
                let why = format!("the only way in is a jump from {}", body.show_block(context, source));
                remark(span, format!("merged {} into its predecessor", name()), why)
            });
        }
    }
}

/// Remarks on the diamonds that stay. This waits for the last round, since an earlier obstacle may yet go.
fn explain_what_stays(unit: &mut Unit) {
    if unit.log.detailed {
        sweep::explain_kept_diamonds(unit);
        structured::explain_kept_ifs(unit);
    }
}

/// Whether a terminator does nothing but choose an edge.
fn is_plain_branch(meaning: Meaning) -> bool {
    matches!(meaning, Meaning::Branch | Meaning::CondBranch | Meaning::Switch)
}

fn known_number(context: &Context, body: &Body, value: Value) -> Option<Scalar> {
    match Constant::of(context, body, body.resolve(value))? {
        Constant::Scalar(number) => Some(number),
        Constant::Poison => None,
    }
}
