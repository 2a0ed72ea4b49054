//! Recognising what editors, terminals, web pages and partial copies do to a text before it is pasted.

use phiground_ir::{Diagnostic, Span};

use crate::cursor::{Parse, fail};

pub const CURLED_QUOTES: [char; 3] = ['“', '”', '„'];
pub const CURLED: &str = "a word processor has curled this quote: type a straight \"";

/// The help for a line at the top level that cannot start anything in the language.
pub const STRAY_LINE: &str = "if this line is a prompt, a banner or other text around the IR, delete it";

/// The ways in which each kind of damage can start, and the advice for it.
const CURES: &[(&[&str], &str)] = &[
    (&["“", "”", "„", "‘", "’"], CURLED),
    (&["–", "—", "−"], "a word processor has replaced a minus sign: type a plain -"),
    (
        &["...", "…", "⋮", "[...]", "[…]", "<...>", "(...)"],
        "a part of the text has been left out here: paste all of it",
    ),
    (
        &["&lt;", "&gt;", "&quot;", "&amp;", "&nbsp;"],
        "this is HTML: copy the text from the page, not from its source",
    ),
    (
        &["\u{1b}["],
        "this is a terminal's code for a colour: copy the text from the screen, or turn colours off",
    ),
    // Only the reader of LLVM IR stops at `//`, which the other languages take for a comment.
    (&["//"], "in LLVM IR a comment starts with ;"),
];

/// The advice to give if `rest` starts with a known kind of damage.
pub fn damage(rest: &str) -> Option<&'static str> {
    CURES.iter().find(|(marks, _)| marks.iter().any(|mark| rest.starts_with(mark))).map(|&(_, cure)| cure)
}

/// Returns the content of a string, which starts at `start`, unless its characters outside ASCII show damage.
#[cold]
pub fn check_string(content: &str, start: usize) -> Parse<&str> {
    if content.contains(char::REPLACEMENT_CHARACTER) {
        let span = Span::new(start - 1, start + content.len() + 1);
        return fail(span, "this string has lost a character: save the file as UTF-8");
    }
    // With its closing quote curled, a string runs on to the next one.
    match content.split_once('\n').and_then(|(line, _)| line.rmatch_indices(CURLED_QUOTES).next()) {
        Some((at, quote)) => {
            let span = Span::new(start + at, start + at + quote.len());
            Err(Diagnostic::error(span, "this string does not end on its line").help(CURLED).into())
        }
        None => Ok(content),
    }
}

/// The error for code at the top level. `function` is an example of a function in the reader's language.
pub fn outside_a_function(span: Span, function: &str) -> Box<Diagnostic> {
    let cure = format!("put it in one, as in `{function}`, or look for a `}}` that comes too early");
    Diagnostic::error(span, "this code is outside any function").help(cure).into()
}
