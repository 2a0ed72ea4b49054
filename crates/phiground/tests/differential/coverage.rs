//! The generators must keep up with the op table.

use std::collections::BTreeSet;

use phiground_ir::{Body, Meaning, dialects};

use crate::check::{Stage, read};
use crate::generate::{Form, generate};
use crate::tape::Tape;
use crate::{find_failure, named};

/// The search gives up after this many seeds, which is several times the number that it takes to meet every op.
const MAX_SEEDS: u64 = 3000;

/// Whether a run can do anything with an op of this meaning, other than refuse it or pass over it.
fn is_runnable(meaning: Meaning) -> bool {
    use Meaning::{Debug, Module, Other, OtherTerminator, Pad, Unknown};
    !matches!(meaning, Unknown | Other(_) | OtherTerminator | Pad | Module | Debug(_))
}

/// Each program that brings a new op also goes through the default passes and all the checks.
#[test]
fn every_runnable_op_is_generated_and_keeps_its_meaning() {
    let mut missing: BTreeSet<&str> =
        dialects::all().filter(|def| is_runnable(def.meaning)).map(|def| def.name).collect();
    for seed in 0..MAX_SEEDS {
        for form in [Form::Mlir, Form::Llvm] {
            let text = generate(form, &mut Tape::random(seed));
            let module = read(form, &text).unwrap_or_else(|why| panic!("seed {seed}: {why}\n\n{text}"));
            let before = missing.len();
            for body in module.bodies.values() {
                for op in body.nested_ops(Body::ROOT) {
                    missing.remove(body.def(op).name);
                }
            }
            if missing.len() < before
                && let Some((text, failure)) =
                    find_failure(form, seed, &[named(&["sroa", "mem2reg"])], Stage::Assembly)
            {
                panic!("seed {seed}: {failure}\n\n{text}");
            }
        }
        if missing.is_empty() {
            return;
        }
    }
    panic!("no generator makes these ops: {missing:?}");
}
