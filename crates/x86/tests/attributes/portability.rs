//! IR for another target keeps the calls that are the same under both sets of rules, and only those.

use crate::{assert_refused, listing};

const APPLE: &str = "arm64-apple-macosx15.0.0";
const INTEL_MAC: &str = "x86_64-apple-macosx15.0.0";
const WINDOWS: &str = "x86_64-pc-windows-msvc";
const FREEBSD: &str = "x86_64-unknown-freebsd14.1";
const ARM_LINUX: &str = "aarch64-unknown-linux-gnu";

/// A module whose one function makes this call. The reader declares the callee by the call's type.
fn calling(triple: &str, format: &str, call: &str) -> String {
    format!(
        "target triple = \"{triple}\"
         @format = private constant [{} x i8] c\"{format}\\00\"
         define void @f(ptr %p) {{\n call {call}\n ret void\n}}",
        format.len() + 1
    )
}

#[test]
fn portable_calls_and_the_programs_own_compile_for_every_target() {
    for triple in [APPLE, INTEL_MAC, WINDOWS, FREEBSD, ARM_LINUX] {
        for call in [
            "i32 (ptr, ...) @printf(ptr @format, i32 1, i64 2, double 3.0)",
            "i32 @puts(ptr %p)",
            "double @drand48()",
            "ptr @malloc(i64 8)",
            "float @sinf(float 1.0)",
            "void @helper_in_another_file([2 x float] zeroinitializer)",
        ] {
            assert!(listing(&calling(triple, "%d %lld %lf", call)).contains("@PLT"));
        }
    }
    assert!(listing(&calling(APPLE, "", "[2 x i64] @ldiv(i64 7, i64 2)")).contains("ldiv@PLT"));
    assert!(listing(&calling(APPLE, "", r#"ptr @"\01_fopen"(ptr %p, ptr %p)"#)).contains("\tfopen@PLT"));
}

#[test]
fn a_call_under_other_rules_is_refused() {
    for (triple, format, call, words) in [
        (WINDOWS, "%lu", "i32 (ptr, ...) @printf(ptr @format, i32 1)", "%lu means something else"),
        (WINDOWS, "%ld", "i32 (ptr, ...) @scanf(ptr @format, ptr %p)", "%ld means something else"),
        (WINDOWS, "", "i32 (ptr, ...) @printf(ptr %p, i32 1)", "not a constant"),
        (APPLE, "%Lf", "i32 (ptr, ...) @printf(ptr @format, double 1.0)", "%Lf means something else"),
        (WINDOWS, "", "i32 @labs(i32 -1)", "@labs"),
        (WINDOWS, "", "i32 @rand()", "@rand"),
        (WINDOWS, "", "i32 @system(ptr %p)", "@system"),
        (WINDOWS, "", "i64 @wcslen(ptr %p)", "@wcslen"),
        (WINDOWS, "", "void @lldiv(ptr sret({ i64, i64 }) %p, i64 7, i64 2)", "@lldiv"),
        (WINDOWS, "", "void @own(ptr @printf)", "@printf"),
        (APPLE, "", "double @sqrtl(double 2.0)", "@sqrtl"),
        (APPLE, "", "ptr @__error()", "@__error"),
        (INTEL_MAC, "", "i32 @setjmp(ptr %p)", "@setjmp"),
        (FREEBSD, "", "i32 @setjmp(ptr %p)", "@setjmp"),
        (FREEBSD, "", "i32 @clock()", "@clock"),
        ("x86_64-unknown-linux-android30", "", "i32 @sigemptyset(ptr %p)", "@sigemptyset"),
        (ARM_LINUX, "", "i32 @stat(ptr %p, ptr %p)", "@stat"),
        (ARM_LINUX, "", "i32 @pthread_mutex_lock(ptr %p)", "@pthread_mutex_lock"),
        (ARM_LINUX, "", "i32 @vprintf(ptr %p, ptr %p)", "@vprintf"),
        (ARM_LINUX, "", "float @cargf([2 x float] zeroinitializer)", "@cargf"),
    ] {
        assert_refused(&calling(triple, format, call), words);
    }
    let table = format!("target triple = \"{WINDOWS}\"\n@table = constant ptr @labs\ndeclare i32 @labs(i32)");
    assert_refused(&table, "cannot compile @table: @labs");
}

#[test]
fn the_printf_of_windows_headers_gives_way_to_ours() {
    let header = "
        define linkonce_odr i32 @printf(ptr %format, ...) {
          %list = alloca ptr
          call void @llvm.va_start.p0(ptr %list)
          %count = call i32 @__stdio_common_vfprintf(ptr %format, ptr %list)
          ret i32 %count
        }";
    let printing = |format| calling(WINDOWS, format, "i32 (ptr, ...) @printf(ptr @format, i32 1)") + header;
    let text = listing(&printing("%d"));
    assert!(text.contains("printf@PLT") && !text.contains("printf:"), "{text}");
    assert_refused(&printing("%ld"), "%ld");
}
