//! Each refusal names what it refuses.

use crate::{assert_refused, listing};

#[test]
fn a_function_attribute_is_refused_however_it_is_written() {
    for name in ["no_caller_saved_registers", "split-stack", "made-up"] {
        for text in [
            format!("define void @f() \"{name}\" {{ ret void }}"),
            format!("define void @f() #4 {{ ret void }}\nattributes #4 = {{ nounwind \"{name}\" cold }}"),
            format!("llvm.func @f() attributes {{passthrough = [\"cold\", \"{name}\"]}} {{ llvm.return }}"),
            format!("func.func @f() attributes {{passthrough = [\"{name}\"]}} {{ return }}"),
        ] {
            assert_refused(&text, &format!("the attribute '{name}'"));
        }
    }
    assert_refused("define void @f() naked { unreachable }", "'naked'");
    assert_refused(
        "define void @f() #0 { ret void }\nattributes #0 = { cold from_the_future }",
        "'from_the_future'",
    );
    assert_refused(r#"define void @f() "probe-stack"="mine" { ret void }"#, "'probe-stack' = 'mine'");
    assert_refused(r#"define void @f() "target-features"="+sse2,+retpoline" { ret void }"#, "'+retpoline'");
    assert_refused(
        r#"llvm.func @f() attributes {instrument_function_entry = "count"} { llvm.return }"#,
        "'instrument-function-entry'",
    );
    assert_refused("llvm.func @f() attributes {llvm.made_up} { llvm.return }", "'made_up'");
}

#[test]
fn a_call_is_refused_only_for_what_concerns_the_caller() {
    let calling = |callee: &str, call: &str| {
        format!("declare void @g() {callee}\ndefine void @f() {{\n call void @g() {call}\n ret void\n}}")
    };
    assert!(listing(&calling(r#""no_caller_saved_registers" naked"#, "")).contains("call\tg@PLT"));
    assert_refused(&calling(r#""no_callee_saved_registers""#, ""), "'no_callee_saved_registers'");
    assert_refused(&calling("", r#""no_callee_saved_registers""#), "'no_callee_saved_registers'");
    assert_refused(&calling(r#""dontcall-error"="never""#, ""), "'dontcall-error'");
    assert_refused(&calling("", r#"[ "deopt"(i32 1) ]"#), "the operand bundle 'deopt'");
    assert_refused(
        "define void @f() {\n call void @llvm.trap() \"trap-func-name\"=\"g\"\n ret void\n}",
        "'trap-func-name'",
    );
}

#[test]
fn a_parameter_that_travels_elsewhere_is_refused_at_both_ends() {
    for name in ["nest", "swiftself", "swiftasync", "inalloca(i32)", "alignstack(32)"] {
        let words = format!("the parameter attribute '{}'", name.split('(').next().unwrap());
        assert_refused(&format!("define void @f(ptr {name} %p) {{ ret void }}"), &words);
        assert_refused(
            &format!("define void @f(ptr %g) {{\n call void %g(ptr {name} %g)\n ret void\n}}"),
            &words,
        );
        let declared = format!(
            "declare void @g(ptr {name})\ndefine void @f() {{\n call void @g(ptr null)\n ret void\n}}"
        );
        assert_refused(&declared, &words);
    }
    assert_refused("llvm.func @f(%p: !llvm.ptr {llvm.nest}) { llvm.return }", "'nest'");
}

#[test]
fn the_properties_of_a_symbol_are_refused_by_name() {
    for (text, words) in [
        ("define preserve_allcc void @f() { ret void }", "the calling convention 'preserve_allcc'"),
        ("define coldcc void @f() { ret void }", "'coldcc'"),
        ("define void @f() prefix i32 1 { ret void }", "prefix data"),
        ("define void @f() prologue i8 144 { ret void }", "prologue data"),
        (r#"define void @f() gc "erlang" { ret void }"#, "the garbage collector 'erlang'"),
        (r#"define void @f() partition "p" { ret void }"#, "the partition 'p'"),
        ("define void @f() align 1073741824 { ret void }", "such an alignment"),
        (
            "declare i32 @__CxxFrameHandler3(...)
             define void @f() personality ptr @__CxxFrameHandler3 {
               invoke void @f() to label %done unwind label %pad
             done:
               ret void
             pad:
               %token = cleanuppad within none []
               cleanupret from %token unwind to caller
             }",
            "Windows' exceptions",
        ),
        (r#"define float @f(float %x) "target-features"="-sse2" { ret float %x }"#, "SSE2"),
        (
            "target datalayout = \"p1:64:64:64:32\"\ndefine void @f(ptr addrspace(1) %p) { ret void }",
            "addrspace(1)",
        ),
        ("@g = addrspace(256) global i32 0", "the address space 256"),
        (r#"@g = global i32 0, code_model "large""#, "code_model large"),
        ("@g = appending global [1 x i32] [i32 1]", "'appending'"),
        ("$g = comdat largest\n@g = global i32 0, comdat", "'largest'"),
        ("@g = global i32 0 #0\nattributes #0 = { \"bss-section\"=\"b\" }", "'bss-section'"),
        (r#"@g = global i32 1, section ".rodata""#, "the section '.rodata'"),
        (r#"@g = global i32 1, section ".bss.g""#, "anything but zeros"),
        (r#"@g = global i32 1, section "g""#, "also that of a symbol"),
        (r#"@g = global i32 1, section "a\22\0A.text""#, "the section"),
    ] {
        assert_refused(text, words);
    }
}

#[test]
fn the_items_of_a_module_are_refused_by_name() {
    let in_mlir = |attributes: &str, op: &str| {
        format!("module attributes {{{attributes}}} {{\n{op}\nllvm.func @f()\n}}")
    };
    for (text, words) in [
        ("module asm \"nop\"\nmodule asm \"nop\"".into(), "module-level assembly"),
        ("target datalayout = \"p:64:64:64:32\"\n@g = global i8 0".into(), "fewer than 64 bits"),
        ("module asm \".globl a; nop\"".into(), "module-level assembly"),
        (in_mlir(r#"llvm.module_asm = ["nop"]"#, ""), "module-level assembly"),
        (
            "!llvm.module.flags = !{!0}\n!0 = !{i32 8, !\"cf-protection-branch\", i32 1}".into(),
            "'cf-protection-branch'",
        ),
        (
            in_mlir("", r#"llvm.module_flags [#llvm.mlir.module_flag<error, "Code Model", 4 : i32>]"#),
            "'Code Model' = '4'",
        ),
        (in_mlir("", r#""other.table"() : () -> ()"#), "'other.table' outside a function"),
        (in_mlir("dlti.dl_spec = #dlti.dl_spec<index = 16 : i32>", ""), "an index 16 bits"),
    ] {
        assert_refused(&text, words);
    }
}

#[test]
fn no_size_wraps_round() {
    let using = |alloca: &str| {
        format!(
            "declare void @use(ptr)\ndefine void @f() {{\n %a = {alloca}\n call void @use(ptr %a)\n ret void\n}}"
        )
    };
    for alloca in [
        "alloca [1073741825 x i8]",
        "alloca [4294967296 x i8]",
        "alloca i64, i64 2305843009213693952",
        "alloca [4294967296 x i8], i64 4294967296",
        "alloca i8, i64 -1",
    ] {
        assert_refused(&using(alloca), "its stack frame exceeds 1 GiB");
    }
    let huge = "memref<4294967296x4294967296xi8>";
    assert_refused(
        &format!("func.func @f() {{\n %m = memref.alloca() : {huge}\n return\n}}"),
        "exceeds 1 GiB",
    );
    assert_refused(&format!("func.func @f() {{\n %m = memref.alloc() : {huge}\n return\n}}"), "2^62 bytes");
    assert_refused("@g = global [9223372036854775807 x i8] zeroinitializer", "larger than the address space");
}

#[test]
fn an_op_is_refused_if_the_program_has_taken_every_name_of_its_helper() {
    let text = "define i128 @__udivti3(i128 %a, i128 %b) {\n %q = udiv i128 %a, %b\n ret i128 %q\n}";
    assert_refused(text, "needs the library's __udivti3");
}
