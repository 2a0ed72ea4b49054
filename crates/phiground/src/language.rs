//! Telling the language of a text. The first line that only one language could have decides.

use std::ops::Range;

use phiground_ir::{Diagnostic, Span, nearest};
use phiground_syntax::{is_space, llvm};

use crate::Language;
use crate::mistakes::mistake;
use crate::source::lines;

/// Fails for what people paste by mistake, with the command that makes IR of it.
pub fn detect(text: &str, section: Range<usize>) -> Result<Language, Diagnostic> {
    let first = first_line_language(text, section.clone());
    if let Ok(Some(language @ (Language::Llvm | Language::Mlir))) = first {
        return Ok(language);
    }
    // A prompt or a sentence can pass for TAC or for C. The reader of the IR below it says to delete it.
    let has_symbols = memchr::memchr(b'@', text[section.clone()].as_bytes()).is_some();
    let is_code = |(_, line): &(_, &str)| line.contains('@');
    if has_symbols
        && let Some(language) =
            lines(text, section).filter(is_code).find_map(|it| language_of_definition(it.1))
    {
        return Ok(language);
    }
    first.map(Option::unwrap_or_default)
}

/// The language of a line that plainly starts a definition at the top of a module.
pub fn language_of_definition(line: &str) -> Option<Language> {
    let mut words = line.split(is_space).filter(|word| !word.is_empty());
    let (first, second, third) = (words.next()?, words.next()?, words.next().unwrap_or_default());
    match (first.as_bytes(), second) {
        (b"define" | b"declare", _) if line.contains('@') => Some(Language::Llvm),
        (b"target", "triple" | "datalayout") | ([b'@' | b'$', _, ..], "=") => Some(Language::Llvm),
        (b"source_filename", "=") => Some(Language::Llvm),
        ([b'%', ..], "=") if third == "type" => Some(Language::Llvm),
        (b"func.func" | b"llvm.func" | b"llvm.mlir.global" | b"memref.global", _) => Some(Language::Mlir),
        (b"module", _) if second.starts_with(['{', '@']) || second == "attributes" => Some(Language::Mlir),
        ([b'#' | b'!', b'a'..=b'z', ..], "=") if !third.starts_with("!{") => Some(Language::Mlir),
        _ if first.starts_with("\"builtin.module\"") || first.starts_with("\"func.func\"") => {
            Some(Language::Mlir)
        }
        _ => None,
    }
}

/// Judges by the first line of code alone, and gives no language for a line that could be anything.
pub fn first_line_language(text: &str, section: Range<usize>) -> Result<Option<Language>, Diagnostic> {
    if llvm::starts_with_definition(text, section.clone()) {
        return Ok(Some(Language::Llvm));
    }
    let mut likeliest = None;
    for (place, line) in lines(text, section) {
        let is_label =
            line.split(is_space).next().is_some_and(|it| it.ends_with(':') && !it.starts_with(['^', '%']));
        let line =
            if is_label { line.split_once(':').unwrap_or_default().1.trim_matches(is_space) } else { line };
        if is_label || line == "#" || line.starts_with("# ") {
            likeliest = Some(Language::Tac);
        }
        if line.is_empty() || line.starts_with("//") || line == "#" || line.starts_with("# ") {
            continue;
        }
        if is_tac(line) {
            return Ok(Some(Language::Tac));
        }
        let mut words = line.split(|it: char| is_space(it) || it == '(').filter(|word| !word.is_empty());
        let (first, third) = (words.next().unwrap_or_default(), words.nth(1).unwrap_or_default());
        return match is_llvm(line, first, third) {
            true => Ok(Some(Language::Llvm)),
            false if is_label => Ok(likeliest),
            false => mistake(line, first, Span::new(place.start, place.end))
                .map_or(Ok(language_of_definition(line)), Err),
        };
    }
    Ok(likeliest)
}

/// TAC has no sigils.
fn is_tac(line: &str) -> bool {
    let (word, rest) = line
        .split_at(line.find(|it: char| !it.is_alphanumeric() && !"_'′".contains(it)).unwrap_or(line.len()));
    let (is_adjacent, rest) = (!rest.starts_with(is_space), rest.trim_start_matches(is_space));
    let is_definition = rest.split_once(')').is_some_and(|(_, after)| after.trim_start().starts_with('{'));
    match word {
        "" | "source_filename" => false,
        "func" => rest.starts_with(char::is_alphabetic) && !rest.contains('@') || rest.starts_with('_'),
        "if" | "while" | "goto" | "print" | "return" => !rest.starts_with(['%', '.']),
        _ => {
            ["=", "←", ":=", "<-"].iter().any(|sign| rest.starts_with(sign))
                || is_adjacent && rest.starts_with('(') && !is_definition
        }
    }
}

fn is_llvm(line: &str, first: &str, third: &str) -> bool {
    match first.as_bytes() {
        [b';' | b'@', ..] | [b'$', _, ..] => true,
        [b'!', ..] => third.starts_with("!{") || third.starts_with("!DI") || third == "distinct",
        [b'%', ..] if first.starts_with("%\"") || line.contains(" = type ") => true,
        // An MLIR op has a dialect in its name; an LLVM instruction or `type` does not.
        [b'%', ..] => !third.is_empty() && third.bytes().all(|it| it.is_ascii_lowercase()),
        _ if line.contains(" @") && nearest(first, ["define", "declare"]).is_some() => true,
        _ => ["define", "declare", "source_filename", "target", "attributes", "store", "br", "ret", "call"]
            .contains(&first),
    }
}
