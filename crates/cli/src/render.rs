//! Diagnostics on standard error: with excerpts of the source, and in colour on a terminal.

use std::io::Write;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use phiground::ir::{Diagnostic, Severity, Span};

pub fn failure(message: &str) {
    write(&[Group::with_title(Level::ERROR.primary_title(message))]);
}

pub fn diagnostics(name: &str, text: &str, diagnostics: &[Diagnostic]) {
    if diagnostics.is_empty() {
        return;
    }
    let lines = phiground::Positions::new(text);
    for diagnostic in diagnostics {
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        // The renderer takes time by the length of its source, so it gets only the lines that it shows.
        let excerpt = |span: Span, kind: AnnotationKind, label| {
            let (first_line, range) = lines.lines_around(span);
            let (span, range) = shortened(text, span, range);
            let inside = span.from as usize - range.start..span.to as usize - range.start;
            Snippet::source(&text[range])
                .path(name)
                .line_start(first_line)
                .annotation(kind.span(inside).label(label))
        };
        let mut group = Group::with_title(level.primary_title(&diagnostic.message));
        if diagnostic.span != Span::default() {
            group = group.element(excerpt(diagnostic.span, AnnotationKind::Primary, None));
        }
        for note in &diagnostic.notes {
            group = match note.span {
                Some(span) => {
                    group.element(excerpt(span, AnnotationKind::Context, Some(note.message.as_str())))
                }
                None => group.element(Level::HELP.message(&note.message)),
            };
        }
        write(&[group]);
    }
}

/// Cuts a long span short, and long lines to what lies near it.
fn shortened(text: &str, span: Span, lines: Range<usize>) -> (Span, Range<usize>) {
    const REACH: usize = 500;
    let (from, to) = (span.from as usize, span.to as usize);
    let to = text.floor_char_boundary(to.min(from + 4 * REACH));
    let start = text.floor_char_boundary(from.saturating_sub(REACH)).max(lines.start);
    (Span::new(from, to), start..text.floor_char_boundary(to + REACH).min(lines.end))
}

fn write(report: &[Group]) {
    // There is nowhere left to report a failure to write.
    _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(report));
}
