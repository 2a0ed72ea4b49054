use phiground::{ExplainOptions, Lesson, Outcome, Slot};

use crate::{compile, compile_with, slot, with_passes};

const CALLEES: &str = "
declare void @scanf(ptr, ...)
define void @bump(ptr %p) { %v = load i32, ptr %p  %w = add i32 %v, 1  store i32 %w, ptr %p  ret void }
define void @peek(ptr %p) { %v = load i32, ptr %p  ret void }
define void @keep(ptr %p) { store ptr %p, ptr @far  ret void }
define void @both(ptr %p, ptr %q) { store i32 1, ptr %p  store i32 2, ptr %q  ret void }
define void @make(ptr sret(i32) %p) { store i32 1, ptr %p  ret void }
define void @many(i32 %n, ...) { ret void }
define internal void @ignore(ptr %p) { ret void }
define void @_ZN3Box3setEv(ptr %this) { store i32 1, ptr %this  ret void }
define void @_ZN3Box3putEv(ptr %0) { store i32 1, ptr %0  ret void }
define linkonce_odr void @_ZSt3setRi(ptr %p) { store i32 1, ptr %p  ret void }
define void @_ZN3BoxC2ERKS_(ptr %this, ptr %other) { %v = load i32, ptr %other  ret void }
define void @_ZN4shop4main28_$u7b$$u7b$closure$u7d$$u7d$17h0123456789abcdefE(ptr %_1) { %v = load i32, ptr %_1  ret void }
define void @_ZN41_$LT$shop..Cart$u20$as$u20$shop..Same$GT$2eq17h0123456789abcdefE(ptr %self, ptr %other) { %v = load i32, ptr %other  ret void }
@far = global ptr null";

/// The verdict on an `i32` slot with the given uses.
fn verdict(passes: &[&str], uses: &str) -> Slot {
    let text = format!("define void @f(i1 %c, i64 %n) {{ %x = alloca i32\n{uses}\nret void }}{CALLEES}");
    slot(&compile_with(&text, &with_passes(passes)), "%x").clone()
}

const USUAL: &[&str] = &["sroa", "mem2reg"];

#[test]
fn passing_the_value_is_suggested_only_where_it_can_work() {
    // The offer to inline, which may follow the advice or stand alone, has a test of its own.
    let hint = |uses| {
        let advice = verdict(USUAL, uses).hint?.split("; or ").next()?.to_owned();
        (!advice.starts_with("run inline")).then_some(advice)
    };
    assert_eq!(
        hint("call void @bump(ptr %x) call void @peek(ptr %x)").unwrap(),
        "pass the value, and return the new one"
    );
    assert_eq!(hint("call void @peek(ptr %x)").unwrap(), "pass the value, since it is only read");
    for uses in [
        "call void (ptr, ...) @scanf(ptr null, ptr %x)",
        "call void (i32, ...) @many(i32 1, ptr %x)",
        "call void @keep(ptr %x)",
        "call void @both(ptr %x, ptr %x)",
        "call void @make(ptr sret(i32) %x)",
        "call void @_ZN3Box3setEv(ptr %x)",
        "call void @_ZN3Box3putEv(ptr %x)",
        "call void @_ZSt3setRi(ptr %x)",
        "call void @_ZN3BoxC2ERKS_(ptr null, ptr %x)",
        "call void @_ZN4shop4main28_$u7b$$u7b$closure$u7d$$u7d$17h0123456789abcdefE(ptr %x)",
        "call void @_ZN41_$LT$shop..Cart$u20$as$u20$shop..Same$GT$2eq17h0123456789abcdefE(ptr null, ptr %x)",
        "%p = getelementptr i8, ptr %x, i64 %n store volatile i8 0, ptr %p",
        "call void @bump(ptr %x) call void @keep(ptr %x)",
        "call void @bump(ptr %x) store ptr %x, ptr @far",
        "call void @bump(ptr %x) %p = getelementptr i8, ptr %x, i64 %n store i8 0, ptr %p",
        "call void @bump(ptr %x) %p = getelementptr i8, ptr %x, i64 1 call void @keep(ptr %p)",
        "store volatile i32 0, ptr %x call void @keep(ptr %x)",
    ] {
        assert_eq!(hint(uses), None, "{uses}");
    }
}

#[test]
fn inlining_is_offered_only_where_it_frees_the_slot() {
    let fix = |uses| verdict(USUAL, uses).fix;
    assert_eq!(fix("call void @bump(ptr %x)").unwrap(), ["sroa", "mem2reg", "inline", "sroa", "mem2reg"]);
    assert_eq!(fix("call void @bump(ptr %x) call void @keep(ptr %x)"), None);
}

#[test]
fn a_choice_of_address_gets_a_hint_only_if_the_address_is_merely_accessed() {
    let select = "%p = select i1 %c, ptr %x, ptr @far";
    let phi =
        "br i1 %c, label %a, label %b a: br label %j b: br label %j j: %p = phi ptr [%x, %a], [@far, %b]";
    let walk = "br label %a a: br label %j j: %p = phi ptr [%x, %a], [%q, %j]";
    let load = "%v = load i8, ptr %p";
    // The last column says whether LLVM 22's sroa frees the slot.
    for (choice, uses, hint, is_freed_by_llvm) in [
        (select, load, Some("choose"), true),
        (select, "store i32 0, ptr %p", Some("branch"), true),
        (select, "call void @keep(ptr %p)", None, false),
        (select, "%q = getelementptr i8, ptr %p, i64 %n %v = load i8, ptr %q", None, false),
        (phi, load, Some("choose"), true),
        (phi, "store i32 0, ptr %p", Some("branch"), false),
        (phi, "store i32 0, ptr @far %v = load i8, ptr %p", Some("choose"), false),
        (phi, "br label %k k: %v = load i8, ptr %p", Some("choose"), false),
        (phi, "%v = load volatile i8, ptr %p", None, false),
        (
            walk,
            "%v = load i8, ptr %p %q = getelementptr i8, ptr %p, i64 1 br i1 %c, label %j, label %k k:",
            None,
            false,
        ),
    ] {
        let slot = verdict(USUAL, &format!("{choice} {uses}"));
        assert_eq!(slot.hint.as_deref().and_then(|hint| hint.split(' ').next()), hint, "{choice} {uses}");
        assert_eq!(slot.llvm.is_some(), is_freed_by_llvm, "{choice} {uses}");
    }
}

#[test]
fn a_lesson_says_where_llvm_differs_and_promises_no_untried_pass() {
    let text = "define void @f() { %pair = alloca { i32, i32 } store i32 0, ptr %pair br label %later
                later: %late = alloca i32 ret void }";
    let options = ExplainOptions { passes: Some(Vec::new()), ..ExplainOptions::default() };
    let transcript = Lesson::for_transcript(text, &options).unwrap().transcript();
    assert!(
        transcript.contains("outside the entry block") && !transcript.contains("run sroa"),
        "{transcript}"
    );
    assert!(phiground::explain(text, &options).unwrap().to_string().contains("outside the entry block"));
}

#[test]
fn a_callee_has_its_source_name() {
    assert_eq!(
        verdict(USUAL, "call void @_ZN3Box3setEv(ptr %x)").reason,
        "its address is passed to Box::set"
    );
}

#[test]
fn nobody_is_told_to_change_a_library() {
    let hint = |symbol: &str| {
        let text = format!(
            "define linkonce_odr void @{symbol}() {{ %x = alloca i32 store volatile i32 0, ptr %x ret void }}"
        );
        slot(&compile(&text), "%x").hint.clone()
    };
    assert!(hint("_Z4spinv").is_some());
    assert_eq!(hint("_ZSt4spinv"), None);
}

#[test]
fn a_fix_is_a_pipeline_that_frees_the_slot() {
    let held = "%p = alloca ptr store ptr %x, ptr %p";
    for (passes, uses, added) in [
        (&["sroa"][..], "store i32 0, ptr %x", &["mem2reg"][..]),
        (&["sroa"], held, &["mem2reg"]),
        (&["choir-mem2reg"], "store i32 0, ptr %x", &["mem2reg"]),
        (USUAL, "call void @ignore(ptr %x)", &["remove-dead-values", "mem2reg"]),
        (USUAL, "%unused = ptrtoint ptr %x to i64", &["remove-dead-values", "mem2reg"]),
    ] {
        let fix = verdict(passes, uses).fix.expect(uses);
        assert_eq!(fix, [passes, added].concat());
        assert_eq!(verdict(&fix, uses).outcome, Outcome::Promoted);
    }
    assert_eq!(verdict(&["sroa"], &format!("{held} call void @keep(ptr %p)")).fix, None);
}

#[test]
fn a_fix_needs_no_promotion_before_sroa_even_if_the_address_was_held_in_a_slot() {
    let text = "define i32 @f(i32 %a) {
  %pair = alloca { i32, i32 }
  %holder = alloca ptr
  store ptr %pair, ptr %holder
  %held = load ptr, ptr %holder
  %second = getelementptr i8, ptr %held, i64 4
  store i32 %a, ptr %second
  %r = load i32, ptr %second
  ret i32 %r
}";
    let fix = slot(&compile_with(text, &with_passes(&["mem2reg"])), "%pair").fix.clone().unwrap();
    assert_eq!(fix, USUAL);
    assert!(!compile_with(text, &with_passes(&fix)).ir.contains("alloca"));
}

#[test]
fn a_pass_that_would_not_free_the_slot_is_not_suggested() {
    let kept = |store: &str| {
        let text = format!(
            r#"func.func @f(%a: i64, %i: index) {{ %x = memref.alloca() : memref<2xi64> %one = arith.constant 1 : index {store} return }}"#
        );
        slot(&compile_with(&text, &with_passes(&["mem2reg"])), "%x").clone()
    };
    let store = "memref.store %a, %x[%one] : memref<2xi64>";
    assert_eq!(kept(store).fix.unwrap(), USUAL);
    let hidden = kept(&format!(r#""other.loop"() ({{ {store} "other.end"() : () -> () }}) : () -> ()"#));
    assert_eq!((hidden.fix, hidden.hint), (None, None));
}

#[test]
fn a_split_into_one_piece_is_no_news() {
    let compilation = compile(
        "define i64 @f(i64 %a) { %x = alloca [8 x i8] store i64 %a, ptr %x %r = load i64, ptr %x ret i64 %r }",
    );
    let [only] = &compilation.verifier.slots[..] else { panic!("{:#?}", compilation.verifier.slots) };
    assert_eq!((&*only.name, &*only.ty, only.outcome), ("%x", "[8 x i8]", Outcome::Promoted));
    assert_eq!((compilation.functions[0].kept, compilation.functions[0].promoted), (0, 1));
}

#[test]
fn a_long_array_with_constant_indices_is_promoted() {
    for length in [32u64, 1 << 40] {
        let last = length - 1;
        let llvm = format!(
            "define i32 @f(i32 %a) {{ %x = alloca [{length} x i32]
               call void @llvm.memset.p0.i64(ptr %x, i8 0, i64 {}, i1 false)
               %p = getelementptr i32, ptr %x, i64 {last} store i32 %a, ptr %p
               %l = load i32, ptr %p %z = load i32, ptr %x %r = add i32 %l, %z ret i32 %r }}",
            4 * length
        );
        assert!(compile(&llvm).ir.contains("add i32 %a, 0"));
        let mlir = format!(
            "func.func @f(%a: i32) -> i32 {{ %x = memref.alloca() : memref<{length}xi32> %i = arith.constant {last} : index
               memref.store %a, %x[%i] : memref<{length}xi32> %r = memref.load %x[%i] : memref<{length}xi32> return %r : i32 }}"
        );
        assert!(compile(&mlir).ir.contains("return %a"));
    }
}

#[test]
fn a_verdict_says_where_llvm_would_differ() {
    let difference = |passes, uses| verdict(passes, uses).llvm.unwrap_or_default();
    let as_float = "store float 0.0, ptr %x";
    assert!(difference(&["mem2reg"], as_float).contains("another type"));
    assert_eq!(difference(USUAL, as_float), "");
    assert_eq!(difference(&["mem2reg"], "store i32 0, ptr %x"), "");
    assert!(
        difference(USUAL, "%p = select i1 %c, ptr %x, ptr @far %v = load i32, ptr %p").contains("sroa may")
    );

    let compilation = compile(
        "define void @f([40 x i32] %v) noinline optnone { %whole = alloca [40 x i32] store [40 x i32] %v, ptr %whole
           %first = load i32, ptr %whole
           br label %later
         later: %late = alloca i32 ret void }",
    );
    assert!(slot(&compilation, "%late").llvm.unwrap().contains("outside the entry block"));
    assert!(slot(&compilation, "%whole").llvm.unwrap().contains("this bound is ours"));
    assert!(compilation.functions[0].llvm.unwrap().contains("optnone"));
}

#[test]
fn debug_information_names_a_numbered_slot() {
    let compilation = compile(
        r#"define void @f() !dbg !3 {
  %1 = alloca i32
    #dbg_declare(ptr %1, !4, !DIExpression(), !5)
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "sum.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "total", scope: !3, file: !1, line: 12)
!5 = !DILocation(line: 12, scope: !3)"#,
    );
    let source = slot(&compilation, "%1").source.clone().unwrap();
    assert_eq!((&*source.name, source.file.as_deref(), source.line), ("total", Some("sum.c"), Some(12)));
    assert!(compilation.verifier.advice.is_empty());
}

#[test]
fn the_flag_for_names_is_mentioned_once() {
    let numbered = "define void @f() { %1 = alloca i32 %2 = alloca i32 ret void }";
    let advice = compile(&format!("{numbered}\n; -----\n{numbered}")).verifier.advice;
    assert!(matches!(advice[..], [only] if only.contains("-fno-discard-value-names")));
    assert!(compile(&numbered.replace("%2", "%x")).verifier.advice.is_empty());
}
