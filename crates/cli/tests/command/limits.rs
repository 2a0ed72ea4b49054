//! Tests each limit with an input just under it and one past it, under caps on memory and time.

use std::process::Command;

use phiground::ir::limits::*;

use crate::{PHIGROUND, file_with};

pub struct Output {
    pub printed: String,
    pub errors: String,
    pub has_failed: bool,
}

/// Runs the command under the caps, and returns its output, or its diagnostics if it fails.
pub fn capped(verb: &str, text: &str) -> Result<String, String> {
    let output = capped_output(verb, text);
    if output.has_failed { Err(output.errors) } else { Ok(output.printed) }
}

pub fn capped_output(verb: &str, text: &str) -> Output {
    let script = format!("ulimit -v 1000000 && ulimit -t 20 && exec \"$0\" {verb} \"$1\"");
    let file = file_with(text);
    let mut command = Command::new("sh");
    // The command must keep its threads within the cap, however many cores it thinks that it has.
    command.env("RAYON_NUM_THREADS", "256").args(["-c", &script, PHIGROUND]).arg(file.path());
    let output = command.output().unwrap();
    let [printed, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    match output.status.code() {
        Some(status @ (0 | 1)) => Output { printed, errors, has_failed: status == 1 },
        _ => panic!("{verb} ended with {} on {text:.80}: {errors}", output.status),
    }
}

#[track_caller]
fn assert_refused(text: &str, message: &str) {
    let errors = capped("opt", text).expect_err(message);
    assert!(errors.contains(message) && errors.matches("error:").count() == 1, "{errors}");
}

#[track_caller]
pub fn assert_limit(under: usize, past: usize, message: &str, text: impl Fn(usize) -> String) {
    capped("opt --sroa --mem2reg", &text(under)).unwrap();
    assert_refused(&text(past), message);
}

pub fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[test]
fn size_of_the_text() {
    let function = "define i32 @f() {\n  ret i32 55\n}\n";
    let padded = |bytes: usize| format!("{function};{}", "x".repeat(bytes - function.len() - 1));
    assert_limit(MAX_TEXT_BYTES, MAX_TEXT_BYTES + 1, "limit of 64 MiB", padded);
    assert_refused(&" ".repeat(MAX_TEXT_BYTES + 1), "limit of 64 MiB");
}

/// The `llvm` dialect builds a constant field by field and names the whole type each time, so the output is
/// quadratic.
#[test]
fn size_of_the_output() {
    let text = format!("@g = global {{ {}i8 }} {{ {}i8 1 }}", "i8, ".repeat(30_000), "i8 1, ".repeat(30_000));
    assert!(capped("opt", &text).is_ok());
    assert!(capped("opt --emit=generic", &text).unwrap_err().contains("limit of 256 MiB"));
}

#[test]
fn nesting() {
    for [before, open, middle, close, after] in [
        ["func.func @f(%c: i1) {", "scf.if %c {", "", "}", "return }"],
        ["func.func private @f(", "tuple<", "i32", ">", ")"],
        ["func.func private @f() attributes {a = ", "[", "1", "]", "}"],
        ["@g = global ", "{", "i32", "}", " zeroinitializer"],
        ["@g = global ptr ", "getelementptr (i8, ptr ", "@g", ", i64 1)", ""],
        ["return ", "(", "1", ")", ""],
        ["", "if 1 {", "", "}", ""],
    ] {
        let text = |depth| [before, &open.repeat(depth), middle, &close.repeat(depth), after].concat();
        assert_limit(MAX_NESTING - 2, MAX_NESTING + 2, "limit of 512 levels", text);
        assert_refused(&text(100_000), "limit of 512 levels");
    }
}

#[test]
fn expansion_of_aliases() {
    assert_limit(10, 60, "expand past the limit", |count| {
        let doublings = lines(count, |n| format!("%t{} = type [1 x {{ %t{n}, %t{n} }}]", n + 1));
        format!("%t0 = type i8\n{doublings}@g = global %t{count} zeroinitializer")
    });
    assert_limit(10, 10_000, "expand past the limit", |count| {
        let properties =
            |n| format!("sym_name = \"f{n}\", sym_visibility = \"private\", function_type = !wide");
        let functions =
            lines(count, |n| format!("\"func.func\"() <{{{}}}> ({{}}) : () -> ()", properties(n)));
        format!("!wide = ({}i32) -> ()\n{functions}", "i32, ".repeat(2000))
    });
}

#[test]
fn aliases_that_stay_aliases_cost_nothing() {
    let doublings = lines(60, |n| format!("!t{} = tuple<!t{n}, !t{n}>", n + 1));
    let printed = capped("opt", &format!("!t0 = tuple<i8>\n{doublings}func.func private @f(!t60)")).unwrap();
    assert!(printed.ends_with("@f(!t60)\n"));
}

#[test]
fn widths_ranks_and_lanes() {
    let llvm = MAX_LLVM_INT_BITS as usize;
    let mlir = MAX_MLIR_INT_BITS as usize;
    let lanes = MAX_MASK_LANES as usize;
    assert_limit(llvm, llvm + 1, "8388608 bits", |bits| format!("@g = global i{bits} -1"));
    assert_limit(mlir, mlir + 1, "16777215 bits", |bits| format!("%c = arith.constant -1 : i{bits}"));
    assert_limit(MAX_RANK, MAX_RANK + 1, "512 dimensions", |rank| {
        format!("func.func private @f(memref<{}i8>)", "1x".repeat(rank))
    });
    assert_limit(lanes, lanes + 1, "65536", |lanes| {
        let shuffle =
            format!("shufflevector <1 x i8> undef, <1 x i8> undef, <{lanes} x i32> zeroinitializer");
        format!("define void @f() {{\n  %all = {shuffle}\n  ret void\n}}")
    });
    assert_limit((1 << 60) - 1, 1 << 60, "below 2^63 bytes", |length| {
        format!("@g = global [{length} x i64] zeroinitializer")
    });
}

#[test]
fn a_long_constant_costs_only_its_digits() {
    let digits = "9".repeat(200_000);
    for text in [format!("@g = global i800000 {digits}"), format!("%c = arith.constant {digits} : i800000")] {
        assert!(capped("opt", &text).unwrap().contains(&digits));
    }
}

#[test]
fn a_huge_array_costs_nothing_by_its_length() {
    let array = "[1000000000000 x i32]";
    let global = format!("@g = global {array} zeroinitializer\n");
    let function = format!(
        "define i32 @main() {{\n  %s = alloca {array}\n  store {array} zeroinitializer, ptr %s\n  \
         %v = load i32, ptr %s\n  ret i32 %v\n}}"
    );
    assert!(capped("asm", &global).unwrap().contains("4000000000000"));
    assert!(capped("opt --sroa --mem2reg", &function).unwrap().contains("@main"));
    assert!(capped("run", &(global + &function)).unwrap_err().contains("256 MiB"));
}

#[test]
fn a_message_does_not_quote_a_huge_type_in_full() {
    let errors = capped("opt", &format!("@g = global {{ {}i8 }} 1", "i8, ".repeat(50_000))).unwrap_err();
    assert!(errors.contains("is not a constant of type") && errors.len() < 3000, "{errors:.4000}");
}

/// Loading every symbol for each trial would take far longer than the cap on time.
#[test]
fn a_trial_of_compare_costs_nothing_by_the_symbols_that_it_leaves_alone() {
    let text = lines(4000, |n| {
        format!("@g{n} = global i32 {n}\ndefine void @f{n}() {{\n  store i32 1, ptr @g{n}\n  ret void\n}}")
    });
    let printed = capped("compare \"$1\"", &text).unwrap();
    assert_eq!(printed.matches(": agree").count(), 4000);
}

/// A byte of the program takes two bytes of the host, and the cap on memory is less than four times a run's limit.
#[test]
fn memory_of_a_run() {
    let program = |body: &str| {
        let library = "declare ptr @calloc(i64, i64)\ndeclare void @qsort(ptr, i64, i64, ptr)\n";
        format!("{library}define void @main() {{\n{body}\nret void\n}}")
    };
    let block = "%block = call ptr @calloc(i64 250000000, i64 1)";
    let sort = format!("{block}\ncall void @qsort(ptr %block, i64 250000000, i64 1, ptr null)");
    let large_frames = "%large = select i1 true, [500 x i64] undef, [500 x i64] undef\ncall void @main()";
    for body in [&sort, large_frames] {
        let errors = capped("run", &program(body)).unwrap_err();
        assert!(errors.contains("more than the 256 MiB"), "{errors}");
    }
    let moved = "declare ptr @memmove(ptr, ptr, i64)\n".to_owned()
        + &program(&format!("{block}\ncall ptr @memmove(ptr %block, ptr %block, i64 250000000)"));
    capped("run", &moved).unwrap();
}
