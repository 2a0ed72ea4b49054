use phiground::{ExplainOptions, Lesson, Options, RunOptions};

use crate::{compile_with, with_passes};

fn options(name: &str) -> Options {
    Options { function: Some(name.into()), ..with_passes(&[]) }
}

/// Cuts a function out, and checks that the rest has no fault that LLVM or MLIR would refuse.
fn cut(text: &str, name: &str) -> String {
    let ir = compile_with(text, &options(name)).ir;
    compile_with(&ir, &Options { strict: true, ..Options::default() });
    ir
}

fn assert_words(text: &str, present: &[&str], absent: &[&str]) {
    present.iter().for_each(|word| assert!(text.contains(word), "{word} is missing from\n{text}"));
    absent.iter().for_each(|word| assert!(!text.contains(word), "{word} is in\n{text}"));
}

#[test]
fn llvm_ir_keeps_only_what_the_function_refers_to() {
    let text = r#"target triple = "x86_64-unknown-linux-gnu"
%inner = type { i32 }
%outer = type { %inner }
%spare = type { i8 }
$wanted = comdat any
$helper = comdat any
@table = constant [1 x ptr] [ptr @listed]
@idle = global %spare zeroinitializer
@short = alias void (), ptr @aliased
define linkonce_odr void @wanted() #0 comdat !dbg !3 {
  %x = alloca %outer
  call void @helper(ptr @table), !dbg !5
  call void @short(), !dbg !5
  ret void
}
define linkonce_odr void @helper(ptr %p) #1 comdat personality ptr @unwinder !dbg !4 {
  call void @deeper(), !dbg !6
  ret void
}
define internal void @listed() { ret void }
define void @aliased() { ret void }
declare void @deeper() #2
declare i32 @unwinder(...)
attributes #0 = { nounwind }
attributes #1 = { noinline }
attributes #2 = { cold }
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug, retainedTypes: !7)
!1 = !DIFile(filename: "a.c", directory: "!4")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "first", file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "second", file: !1, line: 2, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocation(line: 1, scope: !3)
!6 = !DILocation(line: 2, scope: !4)
!7 = !{!8}
!8 = !DIBasicType(name: "retained", size: 8, encoding: DW_ATE_signed)
"#;
    assert_words(
        &cut(text, "wanted"),
        &[
            "triple",
            "%x = alloca",
            "%inner = type",
            "$wanted",
            "declare void @helper(ptr) #1\n",
            "declare void @listed",
            "define void @aliased",
            "\"first\"",
        ],
        &["%spare", "$helper", "@idle", "@deeper", "@unwinder", "cold", "second", "retained"],
    );
}

#[test]
fn mlir_keeps_only_what_the_function_refers_to() {
    let text = "!cell = memref<i32>
!spare = memref<i8>
memref.global @used : !cell = dense<1>
memref.global @idle : !spare = dense<1>
func.func @helper() { call @deeper() : () -> () return }
func.func private @deeper()
func.func @wanted() { %x = memref.alloca() : !cell %g = memref.get_global @used : !cell call @helper() : () -> () return }";
    assert_words(
        &cut(text, "wanted"),
        &["!cell =", "global @used", "func.func private @helper()\n", "memref.alloca"],
        &["!spare", "@idle", "@deeper"],
    );
}

#[test]
fn tac_keeps_its_variables_and_can_still_print() {
    let text =
        "func helper(a) { return a * 7 }\nfunc wanted(n) { x = helper(n); x = x + 1; print x; return x }";
    let ir = cut(text, "wanted");
    assert_words(&ir, &["func wanted", "print"], &["func helper"]);
    assert!(compile_with(&ir, &Options::default()).verifier.slots.iter().any(|slot| slot.name == "x"));
}

const OVERLOADS: &str = "define void @_ZN3geo4areaEi() { ret void }
define void @_ZN3geo4areaEii() { ret void }
define void @_Z5twiceIiET_S0_() { ret void }
define linkonce_odr void @_ZSt5twicev() { ret void }
; -----
define void @main() { ret void }
define void @_ZN4shop4main17h0123456789abcdefE() { ret void }";

#[test]
fn a_name_may_lack_its_parameters_and_its_scope() {
    for (name, meant) in [
        ("_ZN3geo4areaEi", "geo::area(int)"),
        ("geo::area(int,int)", "geo::area(int, int)"),
        ("area(int)", "geo::area(int)"),
        ("twice<int>", "twice<int>(int)"),
        ("twice", "twice<int>(int)"),
        ("std::twice", "std::twice()"),
        ("main", "shop::main"),
        ("@main", "main"),
        ("@\"_ZN3geo4areaEi\"", "geo::area(int)"),
    ] {
        let functions = compile_with(OVERLOADS, &options(name)).functions;
        assert_eq!(Vec::from_iter(functions.iter().map(|function| &*function.name)), [meant]);
    }
}

#[test]
fn overloads_are_listed_and_a_near_name_is_suggested() {
    let error = |name| {
        let report = phiground::compile(OVERLOADS, &options(name)).verifier;
        let [error] = &report.diagnostics[..] else { panic!("{:#?}", report.diagnostics) };
        assert!(!report.ok);
        error.notes.iter().fold(error.message.clone(), |text, note| text + "\n" + &note.message)
    };
    assert_words(
        &error("area"),
        &["2 functions", "geo::area(int) is @_ZN3geo4areaEi\n", "geo::area(int, int)"],
        &[],
    );
    assert_words(&error("twise"), &["no function 'twise'", "did you mean 'twice'?"], &[]);
    assert_words(&error("geo::area(long)"), &["did you mean 'geo::area'?"], &[]);
    assert_words(&error("unheard_of"), &["no function"], &["did you mean"]);
}

#[test]
fn lessons_and_runs_take_a_demangled_name_too() {
    let text = "define void @_Z3onev() { %x = alloca i32 ret void } define void @_Z3onei(i32 %n) { ret void }
                define void @_ZN3geo3twoEv() { ret void }";
    let named = |name: &str| ExplainOptions { function: Some(name.into()), ..ExplainOptions::default() };
    assert_eq!(phiground::explain(text, &named("two")).unwrap().functions[0].name, "_ZN3geo3twoEv");
    assert_eq!(Lesson::new(text, &named("geo::two()")).unwrap().outline().function.name, "_ZN3geo3twoEv");
    assert!(phiground::explain(text, &named("one")).unwrap_err()[0].message.contains("may mean 2"));
    assert!(Lesson::for_transcript(text, &named("three")).is_err());
    let run =
        |name: &str| phiground::run(text, &RunOptions { entry: Some(name.into()), ..RunOptions::default() });
    assert!(run("two").ok);
    assert!(run("one").diagnostics[0].message.contains("may mean 2"));
}

#[test]
fn a_comdat_goes_with_its_last_selector() {
    let text = "llvm.comdat @group { llvm.comdat_selector @shared any }
                llvm.func linkonce_odr @shared() comdat(@group::@shared) { llvm.return }
                llvm.func @alone() { llvm.return }";
    assert_words(&cut(text, "alone"), &[], &["comdat"]);
    assert_words(&cut(text, "shared"), &["comdat_selector @shared"], &[]);
}
