//! Diagnostics on standard error: with excerpts of the source, and in colour on a terminal.

use std::io::Write;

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

fn write(report: &[Group]) {
    // There is nowhere left to report a failure to write.
    _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(report));
}
