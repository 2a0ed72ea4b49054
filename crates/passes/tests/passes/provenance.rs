//! Where an op came from, and where its text stands, must not decide what a pass does with it.

use phiground_ir::verify::verify;
use phiground_ir::{Body, Meaning, Span};

use crate::Run;

/// Runs `mem2reg` on a function after changing its body as an earlier pass might have.
fn promote_after(text: &str, change: impl FnOnce(&mut Body)) -> Run {
    let mut run = Run::new("", text);
    let (_, id) = run.module.functions().next().unwrap();
    change(&mut run.module.bodies[id]);
    (phiground_passes::find("mem2reg").unwrap().run)(&mut run.module, &mut run.log);
    assert_eq!(verify(&run.module).errors, []);
    run
}

fn replace_by_copy(body: &mut Body) {
    let original = body.clone();
    body.set_blocks(Body::ROOT, &[]);
    original.clone_into(body, Body::ROOT).unwrap();
}

const UNUSED_AND_UNWRITTEN: &str = "func.func @f(%a: i64) -> i64 {
    %x = memref.alloca() : memref<i64>
    %unused = arith.addi %a, %a : i64
    %r = memref.load %x[] : memref<i64>
    return %r : i64
}";

#[test]
fn promotion_leaves_the_unused_ops_that_another_pass_made() {
    let run = promote_after(UNUSED_AND_UNWRITTEN, replace_by_copy);
    assert_eq!(run.count(Meaning::Alloca), 0);
    assert_eq!(run.count(Meaning::Int(phiground_ir::table::IntOp::Add)), 1);
}

#[test]
fn a_copied_load_is_still_warned_of() {
    let run = promote_after(UNUSED_AND_UNWRITTEN, replace_by_copy);
    let messages: Vec<&str> = run.log.diagnostics.iter().map(|warning| &warning.message[..]).collect();
    assert_eq!(messages, ["this load reads %x before anything is stored to it"]);
}

#[test]
fn the_order_of_unreachable_ops_does_not_come_from_their_spans() {
    let text = "func.func @f(%c: i1, %far: memref<i64>) {
          %x = memref.alloca() : memref<i64>
          return
        ^never:
          memref.store %later, %x[] : memref<i64>
          scf.if %c {
            %r = memref.load %x[] : memref<i64>
            memref.store %r, %far[] : memref<i64>
          }
          %later = arith.constant 1 : i64
          return
        }";
    let run = promote_after(text, |body| body.all_ops().for_each(|op| body.set_span(op, Span::default())));
    assert_eq!([Meaning::Alloca, Meaning::Poison].map(|meaning| run.count(meaning)), [0, 1]);
}
