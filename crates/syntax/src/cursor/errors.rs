//! The errors for text that is not what a reader expects.

use phiground_ir::{Diagnostic, MAX_NESTING, Span};

use super::{ByteSet, Cursor};
use crate::damage::damage;

/// The result of reading something. The error is boxed to keep the result small on the usual path.
pub type Parse<T = ()> = Result<T, Box<Diagnostic>>;

pub fn fail<T>(span: Span, message: impl Into<String>) -> Parse<T> {
    Err(Diagnostic::error(span, message).into())
}

pub fn too_deep<T>(span: Span) -> Parse<T> {
    fail(span, format!("this nests deeper than the limit of {MAX_NESTING} levels"))
}

impl Cursor<'_> {
    #[cold]
    pub(super) fn expected_token(&self, token: &str) -> Parse {
        self.expected(&format!("'{token}'"))
    }

    /// The error for finding anything other than `what` at the cursor. A `what` in single quotes is a literal
    /// token.
    #[cold]
    pub fn expected<T>(&self, what: &str) -> Parse<T> {
        let Some(first) = self.next_char() else {
            return fail(self.end_of_last(), format!("expected {what}, but the text ends here"));
        };
        let continues = first.is_alphanumeric() || "%^@#!_".contains(first);
        let tail = if continues { self.run(first.len_utf8(), &ByteSet::NAME).len().min(60) } else { 0 };
        let span = Span::new(self.position, self.position + first.len_utf8() + tail);
        // A token that is missing at the end of a line is reported there, not on the next line.
        if self.starts_a_line() && what.starts_with('\'') && damage(self.rest_as_text()).is_none() {
            return self.missing(what);
        }
        let found = if self.rest().starts_with(b"...") { "..." } else { &self.text[span.range()] };
        let shown = if first.is_control() { found.escape_debug().to_string() } else { found.into() };
        let error = Diagnostic::error(span, format!("expected {what}, found '{shown}'"));
        Err(damage(self.rest_as_text()).into_iter().fold(error, Diagnostic::help).into())
    }

    /// The error for a line that ends where `what` should have come.
    #[cold]
    pub fn missing<T>(&self, what: &str) -> Parse<T> {
        fail(self.end_of_last(), format!("expected {what} after this"))
    }

    /// The last character of the last token.
    fn end_of_last(&self) -> Span {
        let last = self.text[..self.previous_end].char_indices().next_back().map_or(0, |(start, _)| start);
        Span::new(last, self.previous_end)
    }
}
