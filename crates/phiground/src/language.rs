//! Telling the language of a text. The first line that only one language could have decides.

use std::ops::Range;

use phiground_ir::{Diagnostic, Span, nearest};
use phiground_syntax::is_space;

use crate::Language;
use crate::mistakes::mistake;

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
        return match is_llvm(line, first, third) {
            true => Ok(Language::Llvm),
            false if is_label => Ok(likeliest),
            false => mistake(line, first, span).map_or(Ok(Language::Mlir), Err),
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
        b"module" => line.starts_with("module asm"),
        _ if line.contains(" @") && nearest(first, ["define", "declare"]).is_some() => true,
        _ => ["define", "declare", "source_filename", "target", "attributes", "store", "br", "ret", "call"]
            .contains(&first),
    }
}
