//! Places in a text, and messages about them.

use std::ops::Range;

/// A range of bytes in a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub from: u32,
    pub to: u32,
}

impl Span {
    pub fn new(from: usize, to: usize) -> Self {
        Self { from: from as u32, to: to as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.from as usize..self.to as usize
    }

    /// Whether the span covers no text. An op that the text only implies, such as a terminator left out, has
    /// such a span.
    pub fn is_empty(self) -> bool {
        self.from == self.to
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// A further line of a diagnostic, which may point at a place of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub span: Option<Span>,
    pub message: String,
}

/// The implementation that defines a language, and whose verdict on a text ours must not contradict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reference {
    Llvm,
    Mlir,
}

impl Reference {
    pub fn name(self) -> &'static str {
        match self {
            Self::Llvm => "LLVM 22",
            Self::Mlir => "MLIR 22",
        }
    }
}

/// An error, a warning or a note about a place in the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub notes: Vec<Note>,
    /// For a tolerated fault, the implementation that refuses the text which we have read all the same.
    pub refused_by: Option<Reference>,
}

impl Diagnostic {
    pub fn new(severity: Severity, span: Span, message: impl Into<String>) -> Self {
        Self { severity, span, message: abridged(message.into()), notes: Vec::new(), refused_by: None }
    }

    /// A note on a fault for which `reference` refuses the text, but which Phiground reads past. The `remedy`
    /// says how the text was read.
    pub fn tolerated(reference: Reference, span: Span, fault: impl Into<String>, remedy: &str) -> Self {
        Self { refused_by: Some(reference), ..Self::new(Severity::Note, span, fault) }.help(remedy)
    }

    /// Turns a tolerated fault into an error, and leaves any other diagnostic as it is.
    pub fn make_strict(&mut self) {
        if let (Some(reference), Some(remedy)) = (self.refused_by, self.notes.first_mut()) {
            self.severity = Severity::Error;
            remedy.message = format!(
                "{} refuses this; when the reading is not strict, {}",
                reference.name(),
                remedy.message
            );
        }
    }

    pub fn is_tolerated_fault(&self) -> bool {
        self.refused_by.is_some()
    }

    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, span, message)
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, span, message)
    }

    /// Adds a note that points at another place.
    pub fn note(mut self, span: Span, message: impl Into<String>) -> Self {
        self.notes.push(Note { span: Some(span), message: abridged(message.into()) });
        self
    }

    /// Adds a note with no place of its own.
    pub fn help(mut self, message: impl Into<String>) -> Self {
        self.notes.push(Note { span: None, message: abridged(message.into()) });
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// Cuts the middle out of a very long message. A message quotes names and types, which may be as long as the
/// text.
fn abridged(mut message: String) -> String {
    const END: usize = 500;
    if message.len() > 3 * END {
        message.replace_range(
            message.floor_char_boundary(END)..message.floor_char_boundary(message.len() - END),
            " ... ",
        );
    }
    message
}

/// A count with its noun: "1 operand", "2 operands".
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
