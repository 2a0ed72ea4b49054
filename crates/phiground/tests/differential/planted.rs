//! Passes with faults that the verifier cannot see, which show that the differential tests catch such faults.

use std::collections::HashMap;

use phiground_ir::{Body, Meaning, Module, Step, Value};
use phiground_passes::Pass;

use crate::check::Stage;
use crate::generate::Form;
use crate::{find_failure, named};

pub const SWAP: Pass =
    Pass { name: "swap-merge-operands", summary: "", run: |module, _| swap_merge_operands(module) };
const FORWARD: Pass = Pass { name: "forward-stores", summary: "", run: |module, _| forward_stores(module) };

#[test]
fn swapped_merge_operands_are_caught() {
    assert_caught([named(&["mem2reg", "convert-scf-to-cf"]), vec![&SWAP]].concat());
}

#[test]
fn a_missed_alias_is_caught() {
    assert_caught(vec![&FORWARD]);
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
