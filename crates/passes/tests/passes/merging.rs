//! The counts of `merge-ifs`, and that long rows of ifs take no more sweeps than short ones.

use phiground_ir::{MAX_NESTING, Meaning};

use crate::Run;

const ROW: usize = 1000;

fn row(link: impl Fn(usize) -> String) -> Run {
    let links: String = (1..=ROW).map(link).collect();
    Run::of_ops(
        "merge-ifs",
        &format!(
            "%slot = memref.alloca() : memref<i64>
             %r0 = arith.addi %a, %a : i64
             %t0 = arith.muli %a, %a : i64
             {links}
             memref.store %r{ROW}, %slot[] : memref<i64>"
        ),
    )
}

#[test]
fn each_kind_of_change_is_counted() {
    let run = Run::of_ops(
        "merge-ifs",
        "%p = memref.alloca() : memref<i64>
         %q = memref.alloca() : memref<i64>
         %twice = arith.addi %a, %a : i64
         scf.if %c { memref.store %twice, %p[] : memref<i64> }
         memref.store %a, %q[] : memref<i64>
         scf.if %c { memref.store %a, %p[] : memref<i64> }",
    );
    let counts = ["iterations", "ops sunk", "ops moved", "ifs merged"].map(|what| run.tally(what));
    // Three sweeps of the function's block, and one of the merged arm.
    assert_eq!(counts, [4, 1, 1, 1]);
}

/// Each `%t` lies between two ifs and is used by the next two, so it sinks only once those have merged.
#[test]
fn a_cascade_of_merges_takes_few_sweeps() {
    let run = row(|n| {
        let last = n - 1;
        let before = n.saturating_sub(2);
        format!(
            "%r{n} = scf.if %c -> i64 {{
               %sum = arith.addi %t{last}, %t{before} : i64
               scf.yield %sum : i64
             }} else {{
               scf.yield %r{last} : i64
             }}
             %t{n} = arith.muli %r{n}, %a : i64
             memref.store %a, %slot[] : memref<i64>
            "
        )
    });
    assert_eq!((run.tally("ifs merged"), run.count(Meaning::If)), (ROW - 1, 1));
    assert!(run.tally("iterations") <= 5, "{}", run.tally("iterations"));
}

#[test]
fn a_chain_of_ifs_does_not_become_one_nest() {
    let run = row(|n| {
        format!(
            "%c{n} = arith.trunci %a : i64 to i1
             %r{n} = scf.if %c{n} -> i64 {{ scf.yield %a : i64 }} else {{ scf.yield %r{} : i64 }}
            ",
            n - 1
        )
    });
    let depths = run.module.bodies.values().flat_map(|body| {
        body.all_ops().map(|op| std::iter::successors(Some(op), |&op| body.parent(op)).count())
    });
    assert!((2..MAX_NESTING / 10).contains(&depths.max().unwrap()));
    assert_eq!(run.count(Meaning::If), ROW);
}
