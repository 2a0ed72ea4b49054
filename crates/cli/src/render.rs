//! Writes diagnostics to standard error, with excerpts of the source, and in colour on a terminal.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use anstream::{AutoStream, ColorChoice};
use phiground::Positions;
use phiground::ir::{Diagnostic, Severity, Span};

/// How much of a cut line is kept on each side of a span.
const CONTEXT_BYTES: usize = 200;
/// A span, or the line before it, is cut if it is longer than this.
const LONGEST_UNCUT_BYTES: usize = 2000;

pub fn failure(message: &str) {
    write([Group::with_title(Level::ERROR.primary_title(message))]);
}

pub fn diagnostics(name: &str, text: &str, diagnostics: &[Diagnostic]) {
    if !diagnostics.is_empty() {
        QuotedText::new(name, text).write(diagnostics);
    }
}

/// A text that diagnostics quote.
pub struct QuotedText<'a> {
    name: &'a str,
    text: &'a str,
    positions: Positions,
}

impl<'a> QuotedText<'a> {
    pub fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, text, positions: Positions::new(text) }
    }

    pub fn write(&self, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
        write(diagnostics.into_iter().map(|diagnostic| self.report(diagnostic)));
    }

    fn report(&self, diagnostic: &'a Diagnostic) -> Group<'a> {
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let title = match diagnostic.refused_by {
            Some(reference) if !diagnostic.is_error() => {
                format!("{} itself would refuse this text: {}", reference.name(), diagnostic.message)
            }
            _ => diagnostic.message.clone(),
        };
        let mut group = Group::with_title(level.primary_title(title));
        if diagnostic.span != Span::default() {
            group = group.elements(self.excerpt(diagnostic.span, AnnotationKind::Primary, None));
        }
        diagnostic.notes.iter().fold(group, |group, note| match note.span {
            Some(span) => group.elements(self.excerpt(span, AnnotationKind::Context, Some(&note.message))),
            None => group.element(Level::HELP.message(&note.message)),
        })
    }

    /// Quotes the source around `span`. The renderer's time grows with the text that it is given, so it gets only the
    /// text near the span.
    fn excerpt(&self, span: Span, kind: AnnotationKind, label: Option<&'a str>) -> Vec<Element<'a>> {
        let text = self.text;
        let from = span.from as usize;
        let to = text.floor_char_boundary((span.to as usize).min(from + LONGEST_UNCUT_BYTES));
        let (line, lines) = self.positions.lines_around(Span::new(from, to));
        let start = if from - lines.start > LONGEST_UNCUT_BYTES {
            text.floor_char_boundary(from - CONTEXT_BYTES)
        } else {
            lines.start
        };
        let end = text.floor_char_boundary(to + CONTEXT_BYTES).min(lines.end);
        let annotation = kind.span(from - start..to - start).label(label);
        let snippet = Snippet::source(&text[start..end]).line_start(line).annotation(annotation);
        if start == lines.start {
            return vec![snippet.path(self.name).into()];
        }
        // The snippet would count columns from where it was cut.
        let column = self.positions.place(span).column as usize;
        vec![Origin::path(self.name).line(line).char_column(column).into(), snippet.into()]
    }
}

fn write<'a>(reports: impl IntoIterator<Item = Group<'a>>) {
    let is_plain = AutoStream::choice(&io::stderr()) == ColorChoice::Never;
    let renderer = if is_plain { Renderer::plain() } else { Renderer::styled() };
    let mut stderr = anstream::stderr();
    // Writing stops at the first failure, such as a closed pipe. There is nowhere left to report that failure.
    _ = reports
        .into_iter()
        .try_for_each(|report| stderr.write_all((renderer.render(&[report]) + "\n").as_bytes()));
}
