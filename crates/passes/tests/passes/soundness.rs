//! Rules of LLVM and MLIR that a pass could break though the interpreter computes the same.

use phiground_ir::Meaning;
use phiground_ir::table::Cast;
use phiground_passes::SlotFate;
use phiground_syntax::llvm;

use crate::Run;

const COLLECTED: &str = r#"target datalayout = "e-i64:64-ni:3"
    declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
    declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)"#;

fn with_collected_object(passes: &str, ty: &str, instructions: &str) -> Run {
    let function = format!(
        "define void @f(ptr addrspace(3) %object, i64 %number, i8 %byte, ptr %far) {{
           %x = alloca {ty}
           {instructions}
           ret void
         }}"
    );
    Run::new(passes, &format!("{COLLECTED}\n{function}"))
}

#[test]
fn a_non_integral_pointer_is_never_cast() {
    for instructions in [
        "store ptr addrspace(3) %object, ptr %x  %r = load i64, ptr %x",
        "store i64 %number, ptr %x  %r = load ptr addrspace(3), ptr %x",
        "store ptr addrspace(3) %object, ptr %x  %r = load ptr, ptr %x",
        "store ptr addrspace(3) %object, ptr %x  %r = load i8, ptr %x",
        "call void @llvm.memset.p0.i64(ptr %x, i8 %byte, i64 8, i1 false)  %r = load ptr addrspace(3), ptr %x",
    ] {
        for ty in ["i64", "ptr addrspace(3)", "{ ptr addrspace(3) }", "[8 x i8]"] {
            let run = with_collected_object("sroa,mem2reg", ty, instructions);
            let casts = [Cast::PointerToInt, Cast::IntToPointer].map(|cast| run.count(Meaning::Cast(cast)));
            assert_eq!(casts, [0, 0], "{ty}: {instructions}");
            let reason = &run.log.verdicts.last().unwrap().reason;
            assert!(reason.contains("non-integral"), "{ty}: {instructions}: {reason}");
        }
    }
}

#[test]
fn a_non_integral_pointer_can_be_zeroed_and_copied_whole() {
    for ty in ["ptr addrspace(3)", "{ ptr addrspace(3) }"] {
        let run = with_collected_object(
            "sroa,mem2reg",
            ty,
            "call void @llvm.memset.p0.i64(ptr %x, i8 0, i64 8, i1 false)
             call void @llvm.memcpy.p0.p0.i64(ptr %x, ptr %far, i64 8, i1 false)
             call void @llvm.memcpy.p0.p0.i64(ptr %far, ptr %x, i64 8, i1 false)",
        );
        assert_eq!(
            [Meaning::Alloca, Meaning::Cast(Cast::IntToPointer)].map(|meaning| run.count(meaning)),
            [0, 0]
        );
    }
}

#[test]
fn bytes_never_travel_as_a_long_double_or_a_wide_vector() {
    let fill = "call void @llvm.memset.p0.i64(ptr %x, i8 5, i64 SIZE, i1 false)";
    let copy_in = "call void @llvm.memcpy.p0.p0.i64(ptr %x, ptr %far, i64 SIZE, i1 false)";
    let copy_out = "call void @llvm.memcpy.p0.p0.i64(ptr %far, ptr %x, i64 SIZE, i1 false)";
    for (ty, size) in [("x86_fp80", "10"), ("{ x86_fp80, i32 }", "32"), ("<4 x double>", "32")] {
        for write in [fill, copy_in, "store i64 %number, ptr %x"] {
            let instructions = format!("{write}\n{copy_out}").replace("SIZE", size);
            let split = with_collected_object("sroa,mem2reg", ty, &instructions);
            let text = llvm::print(&split.module, false).text;
            assert!(["alloca", "x86_fp80", "<4 x double>"].iter().all(|word| !text.contains(word)), "{text}");
            assert_eq!(
                with_collected_object("mem2reg", ty, &instructions).verdict("%x").outcome,
                SlotFate::Kept
            );
        }
    }
}

#[test]
fn a_long_double_that_is_written_in_parts_stays() {
    let run = with_collected_object(
        "sroa,mem2reg",
        "x86_fp80",
        "%exponent = getelementptr i8, ptr %x, i64 8
         store i16 16383, ptr %exponent
         store i64 %number, ptr %x
         %r = load x86_fp80, ptr %x",
    );
    assert_eq!(run.verdict("%x").outcome, SlotFate::Kept);
}

#[test]
fn an_invariant_group_goes_with_its_launder() {
    let run = Run::new(
        "sroa",
        "declare ptr @llvm.strip.invariant.group.p0(ptr)
         define i8 @f() {
           %x = alloca [2 x i8]
           store i8 3, ptr %x, !invariant.group !0
           %other = call ptr @llvm.strip.invariant.group.p0(ptr %x)
           store i8 4, ptr %other, !invariant.group !0
           %r = load i8, ptr %other, !invariant.group !0
           ret i8 %r
         }
         !0 = !{}",
    );
    assert_eq!(run.verdict("%x").outcome, SlotFate::Split);
    assert!(!llvm::print(&run.module, false).text.contains("!invariant.group"));
}

#[test]
fn a_slot_that_an_unknown_region_reads_stays() {
    let cell = "memref.alloca() : memref<i64>";
    let load = "%r = memref.load %x[] : memref<i64>";
    let later = |ops: &str| format!(r#""other.later"() ({{ {ops} "other.end"() : () -> () }}) : () -> ()"#);
    let store = "memref.store %a, %x[] : memref<i64>";
    for inside in [load.to_owned(), format!("scf.forall (%i) in (2) {{ scf.if %c {{ {load} }} }}")] {
        let run = Run::of_ops("mem2reg", &format!("%x = {cell} {store} {}", later(&inside)));
        run.assert_kept("%x", "read inside other.later", Some(load));
    }
    let own =
        Run::of_ops("mem2reg", &later(&format!("%x = {cell} {store} scf.forall (%i) in (2) {{ {load} }}")));
    assert_eq!(own.verdict("%x").outcome, SlotFate::Promoted);
}

#[test]
fn a_result_that_llvm_insists_on_stays() {
    for (body, call) in [
        (r#"%r = call ptr (...) @llvm.experimental.deoptimize.p0() [ "deopt"() ] ret ptr %r"#, ""),
        (r#"call void (i1, ...) @llvm.experimental.guard(i1 false) [ "deopt"() ] ret ptr null"#, ""),
        ("ret ptr null", r#"[ "clang.arc.attachedcall"(ptr @objc_unsafeClaimAutoreleasedReturnValue) ]"#),
    ] {
        let text = format!(
            "declare ptr @llvm.experimental.deoptimize.p0(...)
             declare void @llvm.experimental.guard(i1, ...)
             declare ptr @objc_unsafeClaimAutoreleasedReturnValue(ptr)
             define private ptr @inner() {{\n {body}\n }}
             define void @outer() {{\n %ignored = call ptr @inner() {call}\n ret void\n }}"
        );
        assert_eq!(Run::new("remove-dead-values", &text).tally("function results removed"), 0, "{text}");
    }
}

#[test]
fn copied_bytes_do_not_pass_through_a_long_double_that_is_also_loaded() {
    let run = Run::new(
        "sroa,mem2reg",
        "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
         define x86_fp80 @f(ptr %from, ptr %to) {
           %x = alloca { x86_fp80 }
           call void @llvm.memcpy.p0.p0.i64(ptr %x, ptr %from, i64 16, i1 false)
           call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %x, i64 16, i1 false)
           %r = load x86_fp80, ptr %x
           ret x86_fp80 %r
         }",
    );
    let text = llvm::print(&run.module, false).text;
    assert!(run.count(Meaning::Alloca) == 0 && !text.contains("store x86_fp80"), "{text}");
}
