//! Finding the IR in a text as people paste it, and telling its language. Nothing is rewritten, so every
//! position stays true.

use std::ops::Range;

use memchr::memmem;
use phiground_ir::{Diagnostic, Span};
use phiground_syntax::is_space;

use crate::Language;

pub const MAX_TEXT_BYTES: usize = 32 << 20;

/// The parts of a text that are each read as a module of their own: what Markdown fences enclose, what
/// follows each header of a pass dump and, with `at_markers`, what lies between `// -----` or
/// `; -----` lines.
pub fn sections(text: &str, at_markers: bool) -> Result<Vec<Range<usize>>, Diagnostic> {
    if text.len() > MAX_TEXT_BYTES {
        let message = format!("the text is larger than the limit of {} MiB", MAX_TEXT_BYTES >> 20);
        return Err(Diagnostic::error(Span::default(), message));
    }
    let fences = lines_with(text, "```", |line| line.starts_with("```"));
    let mut dividers = lines_with(text, "IR Dump ", |line| {
        let line = line.trim_start_matches(['/', ';', ' ']);
        line.starts_with("*** IR Dump ") || line.starts_with("-----// IR Dump ")
    });
    if at_markers {
        dividers.extend(lines_with(text, " -----", |line| matches!(line, "// -----" | "; -----")));
    }
    dividers.extend(fences.iter().cloned());
    dividers.sort_by_key(|line| line.start);
    let (mut sections, mut start) = (Vec::new(), 0);
    // With fences, the prose around them is left out. A lone fence may be the opening or the closing one.
    let mut is_prose = fences.len() > 1;
    for divider in dividers.into_iter().chain([text.len()..text.len()]) {
        if !is_prose && !trimmed(&text[start..divider.start]).is_empty() {
            sections.push(start..divider.start);
        }
        is_prose ^=
            fences.len() > 1 && fences.binary_search_by_key(&divider.start, |line| line.start).is_ok();
        start = divider.end;
    }
    if sections.is_empty() {
        sections.push(0..0);
    }
    Ok(sections)
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// The lines that have `needle` and pass the test.
fn lines_with(text: &str, needle: &str, test: impl Fn(&str) -> bool) -> Vec<Range<usize>> {
    let (bytes, mut lines, mut end) = (text.as_bytes(), Vec::new(), 0);
    for found in memmem::find_iter(bytes, needle) {
        if found >= end {
            let start = memchr::memrchr2(b'\n', b'\r', &bytes[..found]).map_or(0, |at| at + 1);
            end = memchr::memchr2(b'\n', b'\r', &bytes[found..]).map_or(text.len(), |at| found + at);
            lines.extend(test(trimmed(&text[start..end])).then_some(start..end));
        }
    }
    lines
}

/// The first line that only one language could have decides.
pub fn language(text: &str, section: Range<usize>) -> Result<Language, Diagnostic> {
    const CLANG: &str = "make LLVM IR of it with `clang -O0 -S -emit-llvm -fno-discard-value-names file.c`";
    let mut start = section.start;
    for raw in text[section].split_inclusive(['\n', '\r']) {
        let (line, span) = (trimmed(raw), Span::new(start, start + raw.trim_end().len()));
        start += raw.len();
        let mut words = line.split(|it: char| is_space(it) || it == '(').filter(|word| !word.is_empty());
        let (first, third) = (words.next().unwrap_or_default(), words.nth(1).unwrap_or_default());
        return match first {
            _ if first.is_empty() || first.starts_with("//") => continue,
            _ if first.starts_with("BC\u{fffd}") => {
                Err(Diagnostic::error(Span::default(), "this is LLVM bitcode, not text")
                    .help("make text of it with `llvm-dis`, or give clang `-S` along with `-emit-llvm`"))
            }
            _ if first.starts_with("ML\u{fffd}R") => {
                Err(Diagnostic::error(Span::default(), "this is MLIR bytecode, not text")
                    .help("make text of it with `mlir-opt`"))
            }
            "#include" | "#define" | "#pragma" | "#ifndef" | "/*" | "/**" | "int" | "void" | "long"
            | "char" | "unsigned" | "double" | "float" | "bool" | "static" | "struct" | "typedef"
            | "extern" | "const" | "class" | "template" => {
                Err(Diagnostic::error(span, "this looks like C or C++, not IR").help(CLANG))
            }
            "fn" | "pub" | "use" => Err(Diagnostic::error(span, "this looks like Rust, not IR")
                .help("make LLVM IR of it with `rustc --emit=llvm-ir --crate-type=lib file.rs`")),
            "define" | "declare" | "source_filename" | "target" | "attributes" => Ok(Language::Llvm),
            "store" | "br" | "ret" => Ok(Language::Llvm),
            "module" if line.starts_with("module asm") => Ok(Language::Llvm),
            _ if first.starts_with([';', '@', '$'])
                || first.ends_with(':') && !first.starts_with(['^', '%']) =>
            {
                Ok(Language::Llvm)
            }
            _ if first.starts_with('!')
                && (third.starts_with("!{") || third.starts_with("!DI") || third == "distinct") =>
            {
                Ok(Language::Llvm)
            }
            _ if first.starts_with("%\"") || first.starts_with('%') && line.contains(" = type ") => {
                Ok(Language::Llvm)
            }
            // An MLIR op has a dialect in its name; an LLVM instruction or `type` does not.
            _ if first.starts_with('%')
                && !third.is_empty()
                && third.bytes().all(|it| it.is_ascii_lowercase()) =>
            {
                Ok(Language::Llvm)
            }
            _ => Ok(Language::Mlir),
        };
    }
    Ok(Language::Mlir)
}
