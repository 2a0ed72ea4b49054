use phiground_ir::verify::verify;
use phiground_ir::{Body, MAX_NESTING, Meaning};

use crate::Run;

fn flattened(ops: &str) -> Run {
    let mut run = Run::of_ops("", ops);
    let (_, id) = run.module.functions().last().unwrap();
    phiground_passes::flatten(&mut run.module.context, &mut run.module.bodies[id]);
    assert_eq!(verify(&run.module).errors, []);
    let body = &run.module.bodies[id];
    assert!(body.nested_ops(Body::ROOT).all(|op| body.regions(op).is_empty()));
    run
}

#[test]
fn a_dissolved_scope_resets_the_stack_if_it_made_slots() {
    let run = flattened(
        "scf.for %i = %zero to %n step %one {
           memref.alloca_scope {
             memref.alloca_scope { scf.if %c { %m = memref.alloca(%n) : memref<?xi8> } }
           }
         }",
    );
    assert_eq!([Meaning::StackSave, Meaning::StackRestore].map(|meaning| run.count(meaning)), [1, 1]);
}

#[test]
fn a_parallel_loop_of_no_dimensions_runs_once() {
    let run = flattened("scf.forall () in () { %m = memref.alloca() : memref<i8> }");
    assert_eq!([Meaning::Alloca, Meaning::CondBranch].map(|meaning| run.count(meaning)), [1, 0]);
}

#[test]
fn an_unknown_region_keeps_its_one_block() {
    let ops = r#""other.body"() ({ scf.if %c { } "other.end"() : () -> () }) : () -> ()"#;
    let run = Run::of_ops("convert-scf-to-cf,convert-scf-to-cf", ops);
    assert_eq!([Meaning::If, Meaning::Execute].map(|meaning| run.count(meaning)), [0, 1]);
}

#[test]
fn the_deepest_nest_is_promoted_and_lowered() {
    let depth = MAX_NESTING - 8;
    let ops = format!(
        "%x = memref.alloca() : memref<i64> {} memref.store %a, %x[] : memref<i64> {}
         %r = memref.load %x[] : memref<i64> %used = arith.addi %r, %r : i64",
        "scf.if %c { ".repeat(depth),
        "} ".repeat(depth),
    );
    for passes in ["mem2reg,convert-scf-to-cf", "convert-scf-to-cf,mem2reg"] {
        let run = Run::of_ops(passes, &ops);
        assert_eq!((run.tally("merges placed"), run.tally("structured ops lowered")), (depth, depth));
    }
}
