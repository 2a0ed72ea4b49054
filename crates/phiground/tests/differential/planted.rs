//! Passes with faults that the verifier cannot see, which show that the differential tests catch such faults.

use std::collections::HashMap;

use phiground_ir::analysis::Loops;
use phiground_ir::table::IntOp;
use phiground_ir::{Body, Meaning, Module, Step, Type, Value};
use phiground_passes::Pass;

use crate::check::Stage;
use crate::generate::Form;
use crate::{find_failure, named};

pub const SWAP: Pass =
    Pass { name: "swap-merge-operands", summary: "", run: |module, _| swap_merge_operands(module) };
const FORWARD: Pass = Pass { name: "forward-stores", summary: "", run: |module, _| forward_stores(module) };
const OPTIMISM: Pass = Pass { name: "keep-optimism", summary: "", run: |module, _| keep_optimism(module) };
const COMMUTE: Pass =
    Pass { name: "commute-all", summary: "", run: |module, _| commute_subtractions(module) };
const SWAP_ARGUMENTS: Pass =
    Pass { name: "swap-arguments", summary: "", run: |module, _| swap_arguments(module) };
const HOIST: Pass = Pass { name: "hoist-all-loads", summary: "", run: |module, _| hoist_loads(module) };
const CROSS: Pass = Pass { name: "cross-arms", summary: "", run: |module, _| cross_new_selects(module) };
const NO_CONTROL: Pass =
    Pass { name: "ignore-control", summary: "", run: |module, _| ignore_control(module) };
const LOSE: Pass = Pass { name: "lose-copies", summary: "", run: |module, _| lose_copies(module) };

#[test]
fn swapped_merge_operands_are_caught() {
    assert_caught([named(&["mem2reg", "convert-scf-to-cf"]), vec![&SWAP]].concat());
}

#[test]
fn a_missed_alias_is_caught() {
    assert_caught(vec![&FORWARD]);
}

#[test]
fn a_merge_that_is_taken_for_its_first_constant_is_caught() {
    assert_caught([named(&["mem2reg", "convert-scf-to-cf"]), vec![&OPTIMISM], named(&["sccp"])].concat());
}

#[test]
fn a_subtraction_that_is_taken_to_commute_is_caught() {
    assert_caught([named(&["mem2reg"]), vec![&COMMUTE], named(&["gvn"])].concat());
}

#[test]
fn arguments_that_reach_the_wrong_parameters_are_caught() {
    assert_caught([vec![&SWAP_ARGUMENTS], named(&["inline"])].concat());
}

#[test]
fn a_load_that_is_hoisted_past_a_store_is_caught() {
    assert_caught([named(&["convert-scf-to-cf"]), vec![&HOIST], named(&["licm"])].concat());
}

#[test]
fn a_select_with_crossed_arms_is_caught() {
    assert_caught([named(&["mem2reg", "adce", "simplifycfg"]), vec![&CROSS]].concat());
}

#[test]
fn a_missed_control_dependence_is_caught() {
    assert_caught([named(&["mem2reg", "convert-scf-to-cf"]), vec![&NO_CONTROL], named(&["adce"])].concat());
}

#[test]
fn a_lost_copy_is_caught() {
    assert_caught([named(&["mem2reg", "convert-scf-to-cf"]), vec![&LOSE], named(&["out-of-ssa"])].concat());
}

fn assert_caught(passes: Vec<&Pass>) {
    for form in [Form::Mlir, Form::Llvm] {
        let found =
            (0..30).find_map(|seed| find_failure(form, seed, std::slice::from_ref(&passes), Stage::Passes));
        let (text, failure) = found.expect("the fault goes unnoticed");
        assert_eq!(failure.kind, "another result in the interpreter", "{failure}\n{text}");
        assert!(text.lines().count() < 100, "the program has not been shrunk:\n{text}");
    }
}

/// Exchanges the first two values on each edge, where their types allow it.
fn swap_merge_operands(module: &mut Module) {
    for body in module.bodies.values_mut() {
        let edges: Vec<_> = body.nested_ops(Body::ROOT).flat_map(|op| body.edges(op)).copied().collect();
        for edge in edges {
            if let [first, second, ..] = *body.edge_arguments(edge)
                && body.type_of(first) == body.type_of(second)
            {
                body.edge_arguments_mut(edge).swap(0, 1);
            }
        }
    }
}

/// Gives a load of a single cell what its block last stored there, as if a cell had only one name.
fn forward_stores(module: &mut Module) {
    for body in module.bodies.values_mut() {
        let mut stored: HashMap<Value, Value> = HashMap::new();
        for step in body.walk(Body::ROOT).collect::<Vec<_>>() {
            match step {
                Step::Op(op) => match (body.meaning(op), body.operands(op)) {
                    (Meaning::Store, &[value, address]) => _ = stored.insert(address, value),
                    (Meaning::Load, [address]) => {
                        let loaded = body.result(op);
                        if let Some(&value) =
                            stored.get(address).filter(|&&value| body.type_of(value) == body.type_of(loaded))
                        {
                            body.replace(loaded, value);
                            body.remove(op);
                        }
                    }
                    _ => {}
                },
                _ => stored.clear(),
            }
        }
        body.resolve_aliases();
    }
}

/// Passes the first constant that reaches a merge along all its edges, as an `sccp` that never lowers a constant would
/// believe. Only constants of the entry block are used, since they dominate every edge.
fn keep_optimism(module: &mut Module) {
    for body in module.bodies.values_mut() {
        let mut first_constants: HashMap<Value, Value> = HashMap::new();
        let edges: Vec<_> = body.nested_ops(Body::ROOT).flat_map(|op| body.edges(op)).copied().collect();
        for edge in edges {
            for (position, merge) in body.arguments(body.target(edge)).to_vec().into_iter().enumerate() {
                let passed = body.edge_arguments(edge)[position];
                if body.defining_op(passed).is_some_and(|op| body.meaning(op) == Meaning::Constant)
                    && body.defining_block(passed) == body.entry(Body::ROOT)
                {
                    first_constants.entry(merge).or_insert(passed);
                }
                body.edge_arguments_mut(edge)[position] = *first_constants.get(&merge).unwrap_or(&passed);
            }
        }
    }
}

/// Puts the operands of each subtraction in order, as `gvn` may do only for an op that commutes. Subtractions of
/// constants stay, since they count the trips of loops.
fn commute_subtractions(module: &mut Module) {
    for body in module.bodies.values_mut() {
        for op in body.nested_ops(Body::ROOT).collect::<Vec<_>>() {
            let is_constant =
                |value: Value| body.defining_op(value).is_some_and(|op| body.meaning(op).is_constant());
            if body.meaning(op) == Meaning::Int(IntOp::Sub) && !is_constant(body.operands(op)[1]) {
                body.operands_mut(op).sort();
            }
        }
    }
}

/// Exchanges the first two arguments of each call, as an inliner would that paired them with the wrong parameters.
fn swap_arguments(module: &mut Module) {
    for body in module.bodies.values_mut() {
        for op in body.nested_ops(Body::ROOT).collect::<Vec<_>>() {
            if let (Meaning::Call, &[first, second]) = (body.meaning(op), body.operands(op))
                && body.types_of(&[first, second]).all(|ty| ty == Type::I64)
            {
                body.operands_mut(op).swap(0, 1);
            }
        }
    }
}

/// Hoists one load of a slot from each block of a loop, as a `licm` would that overlooked the loop's stores.
fn hoist_loads(module: &mut Module) {
    for body in module.bodies.values_mut().filter(|body| body.blocks(Body::ROOT).len() > 1) {
        let graph = body.graph(Body::ROOT).clone();
        let blocks = body.blocks(Body::ROOT).to_vec();
        let loops = Loops::new(&graph.cfg, &graph.tree);
        for (node, &block) in (0..).zip(&blocks) {
            let Some(before) = loops.innermost(node).and_then(|id| graph.tree.idom(loops[id].header)) else {
                continue;
            };
            let is_invariant_load = |&op: &_| {
                body.meaning(op) == Meaning::Load
                    && body
                        .operands(op)
                        .iter()
                        .all(|&operand| body.defining_block(operand) == Some(blocks[0]))
            };
            // A lone load is often of the loop's counter, and a program that never ends shows nothing.
            let is_data = |&op: &_| body.next(op).is_some_and(|next| body.meaning(next) == Meaning::Load);
            let found = body.ops(block).filter(is_invariant_load).find(is_data);
            if let Some(load) = found {
                body.remove(load);
                body.insert_before(body.last_op(blocks[before as usize]).unwrap(), load);
            }
        }
    }
}

/// Exchanges the choices of each select that a pass has made.
fn cross_new_selects(module: &mut Module) {
    for body in module.bodies.values_mut() {
        for op in body.nested_ops(Body::ROOT).collect::<Vec<_>>() {
            if body.meaning(op) == Meaning::Select && body.is_new_op(op) {
                body.operands_mut(op).swap(1, 2);
            }
        }
    }
}

/// Always skips the arm of an `if` without an `else`, as an `adce` would that found nothing to depend on the branch.
fn ignore_control(module: &mut Module) {
    for body in module.bodies.values_mut() {
        for op in body.nested_ops(Body::ROOT).collect::<Vec<_>>() {
            if let (Meaning::CondBranch, &[arm, past]) = (body.meaning(op), body.edges(op))
                && let &[onward] = body.exits(body.target(arm))
                && body.target(onward) == body.target(past)
            {
                body.fold_branch(&mut module.context, op, past);
            }
        }
    }
}

/// Leaves out the last copy of each back edge, as if its operand had been coalesced with the merge but never stored.
fn lose_copies(module: &mut Module) {
    for body in module.bodies.values_mut() {
        let graph = body.graph(Body::ROOT).clone();
        for (node, block) in (0..).zip(body.blocks(Body::ROOT).to_vec()) {
            for edge in body.exits(block).to_vec() {
                let header = body.target(edge);
                if graph.tree.dominates(body.block_index(header), node)
                    && let [.., merge] = *body.arguments(header)
                    && let [.., passed] = body.edge_arguments_mut(edge)
                {
                    *passed = merge;
                }
            }
        }
    }
}
