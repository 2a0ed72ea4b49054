use phiground_ir::Meaning;

use crate::Run;

const STORE: &str = "memref.store %a, %x[] : memref<i64>";
const LOAD: &str = "%r = memref.load %x[] : memref<i64>";

fn strictly(ops: &str) -> Run {
    Run::of_ops("choir-mem2reg", &format!("%x = memref.alloca() : memref<i64> {ops}"))
}

#[test]
fn the_accesses_go_and_the_alloca_stays() {
    let run = strictly(&format!("{STORE} {LOAD}"));
    assert_eq!([Meaning::Alloca, Meaning::Load, Meaning::Store].map(|meaning| run.count(meaning)), [1, 0, 0]);
    assert_eq!(run.tally("ops created"), 0);
}

#[test]
fn a_refused_cell_keeps_all_its_accesses() {
    for (ops, reason, blocker) in [
        (format!("{LOAD} {STORE}"), "not certain", LOAD),
        (format!("scf.if %c {{ {STORE} }} {LOAD}"), "not certain", LOAD),
        (format!("scf.for %i = %zero to %one step %one {{ {STORE} }} {LOAD}"), "not certain", LOAD),
        (
            format!("scf.while : () -> () {{ scf.condition(%c) }} do {{ {STORE} scf.yield }} {LOAD}"),
            "not certain",
            LOAD,
        ),
        (format!("{STORE} func.call @sink(%x) : (memref<i64>) -> () {LOAD}"), "passed to @sink", "@sink"),
        (format!("{STORE} scf.execute_region {{ {LOAD} scf.yield }}"), "inside scf.execute_region", LOAD),
        (format!("{STORE} scf.index_switch %n default {{ scf.if %c {{ {LOAD} }} }}"), "index_switch", LOAD),
        (format!("{STORE} cf.br ^next ^next: {LOAD}"), "another block", LOAD),
        (format!("{STORE} %y = memref.cast %x : memref<i64> to memref<*xi64> {LOAD}"), "memref.cast", "cast"),
    ] {
        let run = strictly(&ops);
        run.assert_kept("%x", reason, Some(blocker));
        assert_eq!([Meaning::Load, Meaning::Store].map(|meaning| run.count(meaning)), [1, 1], "{ops}");
        assert_eq!(run.log.changes, [], "{ops}");
    }
}

#[test]
fn the_reason_for_which_mem2reg_kept_a_slot_stands() {
    let ops = "%y = memref.alloca() : memref<4xi64> memref.store %a, %y[%n] : memref<4xi64>";
    let run = Run::of_ops("mem2reg,choir-mem2reg", ops);
    run.assert_kept("%y", "known only at run time", Some("%n"));
}

#[test]
fn only_one_element_at_a_literal_zero_is_a_cell() {
    let run = strictly(
        "%computed = memref.alloca() : memref<1xi64> %also = arith.subi %one, %one : index
         memref.store %a, %computed[%also] : memref<1xi64>
         %pair = memref.alloca() : memref<2xi64> memref.store %a, %pair[%zero] : memref<2xi64>",
    );
    run.assert_kept("%computed", "literal zero", Some("%also"));
    run.assert_kept("%pair", "several cells", None);
}

#[test]
fn a_cell_that_was_stored_in_another_stays_when_that_one_goes() {
    let holder = "%h = memref.alloca() : memref<memref<i64>> memref.store %x, %h[] : memref<memref<i64>>";
    strictly(&format!("{STORE} {holder} {LOAD}")).assert_kept("%x", "address is stored", Some("%h"));
}

#[test]
fn a_loop_starts_one_unwritten_cell_at_zero_beside_one_that_it_refuses() {
    let run = strictly(&format!(
        "%y = memref.alloca() : memref<i64>
         scf.for %i = %zero to %n step %one {{ {STORE} memref.store %a, %y[] : memref<i64> }} {LOAD}"
    ));
    assert_eq!([Meaning::Load, Meaning::Store].map(|meaning| run.count(meaning)), [1, 1]);
    assert_eq!((run.tally("ops created"), run.tally("regions extended")), (1, 1));
}

#[test]
fn each_region_is_extended_once_however_many_cells_it_carries() {
    for (passes, depth, cells) in [("choir-mem2reg", 1, 1), ("choir-mem2reg", 4, 12), ("mem2reg", 4, 12)] {
        let each = |op: &str| (0..cells).map(|cell| op.replace('#', &cell.to_string())).collect::<String>();
        let loops = (0..depth).map(|level| format!("scf.for %i{level} = %zero to %n step %one {{ "));
        let ops = [
            each("%s# = memref.alloca() : memref<i64> memref.store %a, %s#[] : memref<i64> "),
            loops.collect(),
            each("%v# = memref.load %s#[] : memref<i64> %w# = arith.addi %v#, %a : i64 "),
            each("memref.store %w#, %s#[] : memref<i64> "),
            "} ".repeat(depth),
        ];
        let run = Run::of_ops(passes, &ops.concat());
        assert_eq!((run.tally("regions extended"), run.tally("ops created")), (depth, 0));
        assert_eq!((run.tally("merges placed"), run.count(Meaning::Load)), (depth * cells, 0));
    }
}
