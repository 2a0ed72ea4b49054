//! Telling the language of a text. The first line that only one language could have decides.

use std::ops::Range;

use phiground_ir::{Diagnostic, Span};
use phiground_syntax::is_space;

use crate::Language;

#[rustfmt::skip]
const STARTS_OF_C: &[&str] = &[
    "#include", "#define", "#pragma", "#ifndef", "#ifdef", "#if", "/*", "/**", "int", "void", "long", "char",
    "unsigned", "double", "float", "bool", "static", "struct", "typedef", "extern", "const", "class", "template",
];

/// Fails for what people paste by mistake, with the command that makes IR of it.
pub fn detect(text: &str, section: Range<usize>) -> Result<Language, Diagnostic> {
    let (mut start, mut likeliest) = (section.start, Language::Mlir);
    for raw in text[section].split_inclusive(['\n', '\r']) {
        let (line, span) = (raw.trim_matches(is_space), Span::new(start, start + raw.trim_end().len()));
        start += raw.len();
        let is_label =
            line.split(is_space).next().is_some_and(|it| it.ends_with(':') && !it.starts_with(['^', '%']));
        let line =
            if is_label { line.split_once(':').unwrap_or_default().1.trim_matches(is_space) } else { line };
        if is_label || line == "#" || line.starts_with("# ") {
            likeliest = Language::Tac;
        }
        if line.is_empty() || line.starts_with("//") || line == "#" || line.starts_with("# ") {
            continue;
        }
        if is_tac(line) {
            return Ok(Language::Tac);
        }
        let mut words = line.split(|it: char| is_space(it) || it == '(').filter(|word| !word.is_empty());
        let (first, third) = (words.next().unwrap_or_default(), words.nth(1).unwrap_or_default());
        return match mistake(first, span) {
            Some(error) => Err(error),
            None if is_llvm(line, first, third) => Ok(Language::Llvm),
            None => Ok(if is_label { likeliest } else { Language::Mlir }),
        };
    }
    Ok(likeliest)
}

/// TAC has no sigils.
fn is_tac(line: &str) -> bool {
    let (word, rest) = line
        .split_at(line.find(|it: char| !it.is_alphanumeric() && !"_'′".contains(it)).unwrap_or(line.len()));
    let (is_adjacent, rest) = (!rest.starts_with(is_space), rest.trim_start_matches(is_space));
    match word {
        "" | "source_filename" => false,
        "func" => rest.starts_with(char::is_alphabetic) && !rest.contains('@') || rest.starts_with('_'),
        "if" | "while" | "goto" | "print" | "return" => !rest.starts_with(['%', '.']),
        _ => {
            ["=", "←", ":=", "<-"].iter().any(|sign| rest.starts_with(sign))
                || is_adjacent && rest.starts_with('(')
        }
    }
}

fn is_llvm(line: &str, first: &str, third: &str) -> bool {
    match first.as_bytes() {
        [b';' | b'@' | b'$', ..] => true,
        [b'!', ..] => third.starts_with("!{") || third.starts_with("!DI") || third == "distinct",
        [b'%', ..] if first.starts_with("%\"") || line.contains(" = type ") => true,
        // An MLIR op has a dialect in its name; an LLVM instruction or `type` does not.
        [b'%', ..] => !third.is_empty() && third.bytes().all(|it| it.is_ascii_lowercase()),
        b"module" => line.starts_with("module asm"),
        _ => ["define", "declare", "source_filename", "target", "attributes", "store", "br", "ret", "call"]
            .contains(&first),
    }
}

fn mistake(first: &str, line: Span) -> Option<Diagnostic> {
    let (span, what, cure) = match first {
        _ if first.starts_with("BC\u{fffd}") => (
            Span::default(),
            "this is LLVM bitcode, not text",
            "make text of it with `llvm-dis`, or give clang `-S` along with `-emit-llvm`",
        ),
        _ if first.starts_with("ML\u{fffd}R") => {
            (Span::default(), "this is MLIR bytecode, not text", "make text of it with `mlir-opt`")
        }
        _ if STARTS_OF_C.contains(&first) || first.starts_with("#include") => (
            line,
            "this looks like C or C++, not IR",
            "make LLVM IR of it with `clang -O0 -S -emit-llvm -fno-discard-value-names file.c`",
        ),
        "fn" | "pub" | "use" => (
            line,
            "this looks like Rust, not IR",
            "make LLVM IR of it with `rustc --emit=llvm-ir --crate-type=lib file.rs`",
        ),
        _ => return None,
    };
    Some(Diagnostic::error(span, what).help(cure))
}
