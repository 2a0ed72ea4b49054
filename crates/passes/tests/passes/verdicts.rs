use phiground_ir::{Meaning, Severity};
use phiground_passes::SlotFate;

use crate::Run;

const CELL: &str = "%x = memref.alloca() : memref<i64>";
const STORE: &str = "memref.store %a, %x[] : memref<i64>";

#[test]
fn a_promoted_slot_lists_its_merges_and_its_load_becomes_an_alias() {
    let run = Run::of_ops(
        "mem2reg",
        &format!(
            "{CELL} cf.br ^loop
             ^loop: scf.if %c {{ {STORE} }} cf.cond_br %c, ^loop, ^done
             ^done: %r = memref.load %x[] : memref<i64> %used = arith.addi %r, %r : i64"
        ),
    );
    let verdict = run.verdict("%x");
    let body = &run.module.bodies[verdict.body];
    let merges =
        verdict.merges.iter().map(|merge| (body.show_value(&run.module.context, merge.value), &*merge.site));
    assert_eq!(merges.collect::<Vec<_>>(), [("%x_2".into(), "^loop"), ("%x_3".into(), "scf.if")]);
    assert!(run.source(verdict.merges[1].span).starts_with("scf.if"));
    let load = body.all_ops().find(|&op| run.source(body.span(op)).contains("memref.load")).unwrap();
    assert_eq!(body.resolve(body.result(load)), verdict.merges[1].value);
    assert_eq!((run.tally("regions extended"), run.tally("ops created")), (1, 2));
}

#[test]
fn a_kept_slot_blames_the_very_use() {
    for (ops, reason, blocker) in [
        ("func.call @sink(%x) : (memref<i64>) -> ()", "passed to @sink", "func.call"),
        ("memref.store %x, %far[] : memref<memref<i64>>", "address is stored", "%far"),
        ("%y = arith.select %c, %x, %x : memref<i64>", "one of several", "arith.select"),
        ("cf.br ^next(%x : memref<i64>) ^next(%y: memref<i64>):", "one of several", "cf.br"),
        (r#""other.use"(%x) : (memref<i64>) -> ()"#, "other.use, an unknown op", "other.use"),
        (&format!("scf.forall (%i) in (4) {{ scf.if %c {{ {STORE} }} }}"), "inside scf.forall", STORE),
        (
            &format!(r#""other.loop"() ({{ {STORE} "other.end"() : () -> () }}) : () -> ()"#),
            "other.loop",
            STORE,
        ),
        (&format!(r#"scf.execute_region {{ {STORE} "other.end"() : () -> () }}"#), "execute_region", STORE),
    ] {
        Run::of_ops("sroa,mem2reg", &format!("{CELL} {ops}")).assert_kept("%x", reason, Some(blocker));
    }
}

#[test]
fn sroa_is_suggested_only_where_it_would_help() {
    let run = Run::of_ops(
        "mem2reg",
        "%pair = memref.alloca() : memref<2xi64>  memref.store %a, %pair[%one] : memref<2xi64>
         %table = memref.alloca() : memref<2xi64> memref.store %a, %table[%n] : memref<2xi64>
         %long = memref.alloca() : memref<17xi64> %twin = memref.alloca() : memref<17xi64>
         memref.copy %long, %twin : memref<17xi64> to memref<17xi64>
         %open = memref.alloca(%n) : memref<?xi64>",
    );
    assert!(run.verdict("%pair").hint.as_ref().unwrap().contains("sroa"));
    run.assert_kept("%table", "index is known only at run time", Some("%table[%n]"));
    run.assert_kept("%long", "more than 16 elements", None);
    run.assert_kept("%open", "size is known only at run time", None);
}

#[test]
fn sroa_alone_judges_every_slot_and_piece() {
    let pair = "%pair = memref.alloca() : memref<2xi64> memref.store %a, %pair[%one] : memref<2xi64>";
    let run = Run::of_ops("sroa", &format!("{CELL} {pair}"));
    assert_eq!(
        (run.verdict("%pair").outcome, &*run.verdict("%pair").reason),
        (SlotFate::Split, "split into %pair.1")
    );
    run.assert_kept("%pair.1", "single cell", None);
    run.assert_kept("%x", "single cell", None);
}

#[test]
fn sroa_leaves_the_better_reason_of_an_earlier_promotion() {
    let run = Run::of_ops("mem2reg,sroa", &format!("{CELL} scf.forall (%i) in (4) {{ {STORE} }}"));
    run.assert_kept("%x", "inside scf.forall", Some(STORE));
}

#[test]
fn a_slot_outside_any_function_stays() {
    let text =
        r#"%n = arith.constant 1 : i32 %x = "llvm.alloca"(%n) <{elem_type = i32}> : (i32) -> !llvm.ptr"#;
    Run::new("mem2reg", text).assert_kept("%x", "in no function", None);
}

#[test]
fn a_load_is_warned_of_if_a_path_reaches_it_before_any_store() {
    let warnings = |ops: &str| {
        let run = Run::of_ops("mem2reg", &format!("{CELL} {ops} %r = memref.load %x[] : memref<i64>"));
        assert!(run.log.diagnostics.iter().all(|warning| warning.severity == Severity::Warning));
        assert!(run.log.diagnostics.iter().all(|warning| run.source(warning.span).contains("memref.load")));
        run.log.diagnostics.into_iter().map(|warning| warning.message).collect::<Vec<_>>()
    };
    let maybe = ["this load may read %x before anything is stored to it"];
    assert_eq!(warnings(""), ["this load reads %x before anything is stored to it"]);
    assert_eq!(warnings(&format!("scf.if %c {{ {STORE} }}")), maybe);
    assert_eq!(warnings(&format!("scf.for %i = %zero to %n step %one {{ {STORE} }}")), maybe);
    assert_eq!(warnings(&format!("scf.if %c {{ {STORE} }} else {{ {STORE} }}")), [""; 0]);
    assert_eq!(warnings(&format!("{STORE} cf.br ^on ^nowhere: cf.br ^on ^on:")), [""; 0]);
    assert_eq!(warnings("return ^nowhere:"), [""; 0]);
}

#[test]
fn an_llvm_slot_says_what_would_help() {
    let run = Run::new(
        "mem2reg",
        "declare i32 @scanf(ptr, ...)
         declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
         define void @f(i64 %n) noinline optnone {
           %read = alloca i32
           %shaky = alloca i32
           %point = alloca { i32, i32 }
           %table = alloca [4 x i32]
           %short = alloca i8
           %cleared = alloca i32
           %count = call i32 (ptr, ...) @scanf(ptr null, ptr %read)
           store volatile i32 0, ptr %shaky
           store i32 0, ptr %point
           %element = getelementptr i32, ptr %table, i64 %n
           store i32 0, ptr %element
           store i32 0, ptr %short
           call void @llvm.memset.p0.i64(ptr %cleared, i8 0, i64 %n, i1 false)
           ret void
         }",
    );
    run.assert_kept("%read", "passed to @scanf", Some("@scanf"));
    run.assert_kept("%shaky", "volatile", Some("volatile"));
    run.assert_kept("%point", "a struct", Some("%point"));
    assert!(run.verdict("%point").hint.as_ref().unwrap().starts_with("run sroa"));
    run.assert_kept("%table", "index is known only at run time", Some("getelementptr"));
    run.assert_kept("%short", "reaches outside", Some("%short"));
    run.assert_kept("%cleared", "number of bytes", Some("memset"));
    assert!(matches!(&run.log.diagnostics[..], [note] if note.message.contains("optnone")));
}

#[test]
fn a_load_of_another_type_is_warned_of_but_a_narrow_store_is_not() {
    let function = |ops| format!("define void @f() {{\n %x = alloca i32\n {ops}\n ret void\n }}");
    assert_eq!(Run::new("mem2reg", &function("%r = load i8, ptr %x")).log.diagnostics.len(), 1);
    assert_eq!(Run::new("mem2reg", &function("store i8 0, ptr %x")).log.diagnostics, []);
}

#[test]
fn a_long_chain_of_slots_that_hold_addresses_is_followed_for_64_rounds() {
    let slots = (0..70).map(|n| format!("%s{n} = alloca ptr\n"));
    let stores = (1..70).map(|n| format!("store ptr %s{n}, ptr %s{}\n", n - 1));
    let body: String = slots.chain(stores).collect();
    let run = Run::new("mem2reg", &format!("define void @f() {{\n{body} ret void\n}}"));
    assert_eq!(run.verdict("%s63").outcome, SlotFate::Promoted);
    run.assert_kept("%s65", "its address is stored", Some("store ptr %s65"));
    run.assert_kept("%s64", "after 64 rounds", None);
}

#[test]
fn a_struct_or_an_array_that_promotion_frees_is_split_if_sroa_came_first() {
    let text = "define i64 @f(i64 %a) {
        %point = alloca { i64, i64 }
        %table = alloca [3 x i64]
        %wrapper = alloca { i8, ptr }
        %outer = alloca ptr
        %index = alloca i64
        %field = getelementptr i8, ptr %wrapper, i64 8
        store ptr %point, ptr %field
        store ptr %wrapper, ptr %outer
        %w = load ptr, ptr %outer
        %f = getelementptr i8, ptr %w, i64 8
        %p = load ptr, ptr %f
        store i64 2, ptr %p
        %two = load i64, ptr %point
        store i64 %two, ptr %index
        %i = load i64, ptr %index
        %element = getelementptr i64, ptr %table, i64 %i
        store i64 %a, ptr %element
        %r = load i64, ptr %element
        ret i64 %r
      }";
    let run = Run::new("sroa,mem2reg", text);
    assert_eq!(run.count(Meaning::Alloca), 0);
    assert_eq!(["%wrapper", "%point", "%table"].map(|slot| run.verdict(slot).outcome), [SlotFate::Split; 3]);
    assert_eq!(run.verdict("%table.16").outcome, SlotFate::Promoted);
    Run::new("mem2reg", text).assert_kept("%wrapper", "a struct", Some("%field"));
}

#[test]
fn a_slot_that_llvm_would_overlook_says_so() {
    let run = Run::new(
        "mem2reg",
        "define void @f() {\n %early = alloca i8\n br label %on\n on:\n %late = alloca i8\n ret void\n }",
    );
    assert!(run.verdict("%late").llvm.unwrap().contains("outside the entry block"));
    assert_eq!(run.verdict("%early").llvm, None);
}
