//! A tolerated fault is exactly what `opt` or `mlir-opt` 22 refuses. Each text here has had their verdict.

use phiground::{CompareOptions, ExplainOptions, Lesson, RunOptions};

use crate::{assert_tolerated, printed, read};

const UNDECLARED: &str = "define i32 @main() {\n  ret i32 0\n}\n@p = global ptr @gone";

#[test]
fn a_fault_has_its_place_and_is_among_the_diagnostics() {
    let verifier = read(UNDECLARED, false).verifier;
    let [fault] = &verifier.tolerated_faults[..] else { panic!("{verifier:#?}") };
    assert_eq!((fault.line, fault.column, &*fault.message), (4, 17, "@gone is not declared"));
    assert_eq!(verifier.diagnostics[0].message, fault.message);
}

#[test]
fn every_entry_point_reports_faults_and_can_be_strict() {
    let run = |strict| phiground::run(UNDECLARED, &RunOptions { strict, ..RunOptions::default() });
    assert_eq!(run(false).tolerated_faults.len(), 1);
    assert!(run(true).after.is_none());

    let clean = "define i32 @main() { ret i32 0 }";
    let compare = |strict| {
        phiground::compare(clean, UNDECLARED, &CompareOptions { strict, ..CompareOptions::default() })
    };
    let lenient = compare(false);
    assert_eq!((lenient.original_tolerated_faults.len(), lenient.candidate_tolerated_faults.len()), (0, 1));
    assert_eq!((compare(true).verdict, compare(true).candidate_errors.len()), (None, 1));

    let options = |strict| ExplainOptions { strict, ..ExplainOptions::default() };
    assert_eq!(phiground::explain(UNDECLARED, &options(false)).unwrap().tolerated_faults.len(), 1);
    assert!(phiground::explain(UNDECLARED, &options(true)).is_err());
    assert!(Lesson::new(UNDECLARED, &options(true)).is_err());
}

#[test]
fn no_other_implementation_can_refuse_tac() {
    printed("```\nx\u{a0}= 1\nreturn x\n```");
}

#[test]
fn what_llvm_accepts_is_no_fault() {
    printed("define void @f(i32** %p, void (i8*)* %g) { ret void }");
    printed("%node = type { i32, %node* }");
    printed("%outer = type { %inner } %inner = type { i32 } @g = global %outer zeroinitializer");
    printed("%unary = type i32 (i32) define i32 @f(%unary* %g) { %r = call %unary %g(i32 1) ret i32 %r }");
    printed("define void @f() #3 { ret void }");
    printed("define void @f() { %5 = add i32 1, 1 ret void }");
    printed("define void @f() {\n br label %1\n; <label>:1:\n ret void }");
    printed("define void @f() { ret void ret void }");
    printed("define void @f() { call void @llvm.donothing() ret void }");
    printed("define void @f() { %a = alloca i8 call void @llvm.lifetime.start.p0(i64 1, ptr %a) ret void }");
    printed("declare i32 @p(i8*, ...) define void @f() { %n = call i32 (i8*, ...)* @p(i8* null) ret void }");
    printed("/* a comment */ @g = global [2 x i8] c\"\u{a0}\" ; a\u{a0}b");
    printed("; *** IR Dump After A ***\ndeclare void @f()\n; *** IR Dump After B ***\ndeclare void @g()");
}

#[test]
fn the_slips_of_a_student_compiler_are_faults() {
    assert_tolerated(
        "define void @f() { %3 = add i32 1, 1 %2 = add i32 1, 1 ret void }",
        "numbers must rise",
    );
    assert_tolerated("define void @f() { %0 = add i32 1, 1 ret void }", "already has this number");
    assert_tolerated("@1 = global i32 0 @0 = global i32 0", "order of their numbers");
    assert_tolerated("define void @f() { call void @g() ret void }", "@g is not declared");
    assert_tolerated("define void @f() { call void @llvm.sqr.f64(double 1.0) ret void }", "is not declared");
    assert_tolerated("declare void @f() declare void @f()", "repeats an earlier");
    assert_tolerated("declare void @f(i32 %a, i32 %a)", "repeats a name");
    assert_tolerated("define void @f() { %1st = add i32 1, 1 ret void }", "needs quotes");
    assert_tolerated("@g = global float 0.1", "must be exact");
    assert_tolerated("@g = global double -.5", "digit before its point");
    assert_tolerated("@g = global i32 +1", "plus sign");
    assert_tolerated("declare void @f(void*)", "no pointer to void");
    assert_tolerated("declare void @f(ptr*)", "no pointer to void");
    assert_tolerated("declare void @f(%T*)", "is not defined");
    assert_tolerated(
        "define void @f() { %a = alloca %S ret void } %S = type { i32 }",
        "defined only further down",
    );
    assert_tolerated(
        "%A = type { %B } define void @f() { %a = alloca %A ret void } %B = type { i32 }",
        "defined only further down",
    );
    assert_tolerated("@g = global %S zeroinitializer %S = type { i32 }", "defined only further down");
    assert_tolerated("%A = type { %B } %B = type [2 x i32]", "must be defined before");
    assert_tolerated(r#"module asm "" target triple = "x86_64-linux-gnu""#, "before every definition");
    assert_tolerated("define void @f() { %a = alloca i32, align 4, i32 2 ret void }", "must come before");
    assert_tolerated(r#"define void @f() section "a" nounwind { ret void }"#, "must come before");
    assert_tolerated("define void @f() { %a = add nsw nsw i32 1, 1 ret void }", "given twice");
    assert_tolerated("define void @f() comdat { ret void }", "comdat is not defined");
    assert_tolerated("declare void @f() #0 attributes #0 = { }", "cannot be empty");
    assert_tolerated("declare void @f() #0 attributes #0 = { fancy }", "cannot have this attribute");
}

#[test]
fn older_llvm_ir_is_a_fault_unless_llvm_upgrades_it() {
    assert_tolerated("define i32 @f(i32* %p) { %a = load i32* %p ret i32 %a }", "since LLVM 3.7");
    assert_tolerated(
        "declare i32 @p(...) define i32 @f() { %n = call i32 (...)* @p() ret i32 %n }",
        "since LLVM 3.7",
    );
    assert_tolerated("declare void @f(i32* byval)", "needs a type");
    assert_tolerated("define void @f() {\n br label %3\n; <label>:3:\n ret void }", "only a comment");
    assert_tolerated("@g = external global x86_mmx", "x86_mmx");
}

#[test]
fn what_a_paste_adds_is_a_fault() {
    assert_tolerated("\u{feff}declare void @f()", "byte-order mark");
    assert_tolerated("declare\u{a0}void @f()", "non-breaking space");
    assert_tolerated("declare \x0cvoid @f()", "U+000C");
    assert_tolerated("```llvm\ndeclare void @f()\n```", "Markdown");
    assert_tolerated(
        "; *** IR Dump After A ***\ndeclare void @f()\n; *** IR Dump After B ***\ndeclare void @f()",
        "has @f too",
    );
}

#[test]
fn what_mlir_accepts_is_no_fault() {
    printed(r#"func.func @f(%a: i32) { %c = arith.cmpi "slt", %a, %a : i32 return }"#);
    printed(
        r#"func.func @f() { return loc(#later) } #later = loc(callsite("f"("a.c":1:2 to :5) at fused[unknown]))"#,
    );
}

#[test]
fn older_or_damaged_mlir_is_a_fault() {
    assert_tolerated("func.func\u{a0}private @f()", "non-breaking space");
    assert_tolerated("!t = type i32 func.func private @f(!t)", "older syntax");
    assert_tolerated("llvm.func @f(!llvm.vec<4 x ptr>)", "older type");
    assert_tolerated("llvm.func @f(%a: i32) { %c = llvm.icmp slt %a, %a : i32 llvm.return }", "needs quotes");
    assert_tolerated("func.func @f() { return loc(#gone) }", "#gone is not defined");
    assert_tolerated(r#"func.func @f() { return loc("a.c":1 2) }"#, "expected ')'");
}
