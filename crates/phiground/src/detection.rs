//! Telling the language of a text. The first line that only one language could have decides.

use std::ops::Range;

use phiground_ir::{Diagnostic, Span};
use phiground_syntax::{is_space, llvm};

use crate::Language;
use crate::mistakes::mistake;
use crate::source::lines;

/// The language of a section. For what people paste by mistake, the error names the command that makes IR of it.
pub fn detect(text: &str, section: Range<usize>) -> Result<Language, Diagnostic> {
    let by_first_line = first_line_language(text, section.clone());
    // A prompt or a sentence can pass for C, or for a language without sigils. A definition further down then
    // decides, and its reader tells the user to delete what stands before it.
    if let Ok(Some(language)) = by_first_line
        && language.row().is_first_line_conclusive
    {
        return Ok(language);
    }
    if text[section.clone()].contains('@') {
        let mut lines_with_symbols = lines(text, section).filter(|(_, line)| line.contains('@'));
        if let Some(language) = lines_with_symbols.find_map(|(_, line)| language_of_definition(line)) {
            return Ok(language);
        }
    }
    by_first_line.map(Option::unwrap_or_default)
}

/// The language of a line that plainly starts a definition at the top of a module.
pub fn language_of_definition(line: &str) -> Option<Language> {
    Language::ALL.into_iter().rfind(|language| (language.row().is_definition)(line))
}

/// Judges by the first line of code alone, and gives no language for a line that could be anything.
pub fn first_line_language(text: &str, section: Range<usize>) -> Result<Option<Language>, Diagnostic> {
    // The words of a definition in LLVM IR may be spread over several lines.
    if llvm::starts_with_definition(text, section.clone()) {
        return Ok(Some(Language::Llvm));
    }
    // A bare label or a `#` comment suggests TAC, but the code after it may still say otherwise.
    let mut likeliest = None;
    for (place, line) in lines(text, section) {
        let after_label = strip_label(line);
        let code = after_label.unwrap_or(line);
        let is_hash_comment = code == "#" || code.starts_with("# ");
        if after_label.is_some() || is_hash_comment {
            likeliest = Some(Language::Tac);
        }
        if code.is_empty() || code.starts_with("//") || is_hash_comment {
            continue;
        }
        if let Some(language) =
            Language::ALL.into_iter().rfind(|language| (language.row().is_first_line)(code))
        {
            return Ok(Some(language));
        }
        if after_label.is_some() {
            return Ok(likeliest);
        }
        return match mistake(code, Span::new(place.start, place.end)) {
            Some(error) => Err(error),
            None => Ok(language_of_definition(code)),
        };
    }
    Ok(likeliest)
}

/// The rest of a line that starts with a label without a sigil, such as `loop:`.
fn strip_label(line: &str) -> Option<&str> {
    let first_word = line.split(is_space).next()?;
    if !first_word.ends_with(':') || first_word.starts_with(['^', '%']) {
        return None;
    }
    line.split_once(':').map(|(_, rest)| rest.trim_matches(is_space))
}
