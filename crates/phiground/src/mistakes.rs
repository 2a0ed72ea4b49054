//! Recognising what people paste instead of IR, such as C or bitcode, to tell them how to get IR from it.

use phiground_ir::{Diagnostic, Span};
use phiground_syntax::is_space;

use crate::Language;

#[rustfmt::skip]
const STARTS_OF_C: &[&str] = &[
    "#define", "#pragma", "#ifndef", "#ifdef", "#if", "#import", "int", "void", "long", "char", "unsigned",
    "double", "float", "bool", "static", "struct", "typedef", "extern", "const", "class", "template", "namespace",
    "auto", "enum",
];

const STARTS_OF_RUST: &[&str] = &["fn", "pub", "use", "impl", "mod"];

/// How functions start on x86-64 and AArch64.
const STARTS_OF_ASSEMBLY: &[&str] =
    &["push", "pushq", "mov", "movl", "movq", "sub", "subq", "lea", "leal", "xor", "xorl", "endbr64", "stp"];

const FROM_C: &str = "make LLVM IR of it with `clang -O0 -S -emit-llvm -fno-discard-value-names file.c`";

/// The error for a first line that no language has claimed, unless the line may still be MLIR.
pub fn mistake(line: &str, span: Span) -> Option<Diagnostic> {
    let mut words = line.split(|character| is_space(character) || character == '(');
    let first = words.find(|word| !word.is_empty()).unwrap_or_default();
    let error = |what: &str, cure: &str| Some(Diagnostic::error(span, what).help(cure));
    let binary = |what: &str, cure: &str| Some(Diagnostic::error(Span::default(), what).help(cure));
    // An MLIR op has a dialect in its name, except for `module` and for old ops, whose lines have a sigil.
    let cannot_be_op = first.starts_with(char::is_alphabetic)
        && !first.contains('.')
        && !first.starts_with("module")
        && !line.contains(['@', '%', '^']);
    // The magic numbers of binary files are not UTF-8, so they arrive with replacement characters.
    match first {
        _ if first.starts_with("BC\u{fffd}") || first.starts_with("\u{fffd}\u{fffd}\u{17}") => binary(
            "this is LLVM bitcode, not text",
            "make text of it with `llvm-dis`, or give clang `-S` along with `-emit-llvm`",
        ),
        _ if first.starts_with("ML\u{fffd}R") => {
            binary("this is MLIR bytecode, not text", "make text of it with `mlir-opt`")
        }
        _ if line.contains('\0') => {
            binary("this is a binary file, not IR", "give clang `-S -emit-llvm` to get LLVM IR as text")
        }
        _ if STARTS_OF_RUST.contains(&first) || first.starts_with("#[") || first.starts_with("#![") => error(
            "this looks like Rust, not IR",
            "make LLVM IR of it with `rustc --emit=llvm-ir --crate-type=lib file.rs`",
        ),
        _ if STARTS_OF_C.contains(&first.trim_end_matches(['*', '&']))
            || first.starts_with("#include")
            || first.starts_with("/*")
            || cannot_be_op && (line.ends_with(';') || line.contains(") {") || line.contains("){"))
            // A type such as `size_t` may start a function whose brace is on the next line.
            || cannot_be_op && first.ends_with("_t") =>
        {
            error("this looks like C or C++, not IR", FROM_C)
        }
        _ if STARTS_OF_ASSEMBLY.contains(&first) || first.starts_with('.') && !first.starts_with("..") => {
            error(
                "this looks like assembly, not IR",
                "give clang `-emit-llvm` along with `-S`, on the command line or in Compiler Explorer",
            )
        }
        _ if first.bytes().all(|byte| byte.is_ascii_digit()) && !first.is_empty() => {
            error("this line starts with a number", "copy the IR without its line numbers")
        }
        _ if cannot_be_op => error(
            &format!("this is not {}", all_languages()),
            &format!("if IR follows, delete what stands before it; if this is C, {FROM_C}"),
        ),
        _ => None,
    }
}

/// "MLIR, LLVM IR or TAC".
fn all_languages() -> String {
    let [others @ .., last] = Language::ALL.map(|language| language.row().title);
    format!("{} or {last}", others.join(", "))
}
