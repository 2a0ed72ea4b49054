//! `--verify-diagnostics`: comments such as `// expected-error @+1 {{is not defined}}` say what a file
//! test must report.

use phiground_ir::{Diagnostic, Severity, Span};

use crate::positions::Positions;

/// An `expected-...` comment as it is written.
#[derive(Clone, Copy)]
struct Comment<'a> {
    severity: Severity,
    /// The line that the comment is about: `@+1`, `@below`, `@above`, or empty for the comment's own line.
    target: &'a str,
    substring: &'a str,
}

/// A diagnostic that a comment expects.
struct Expectation<'a> {
    severity: Severity,
    /// The line on which the diagnostic is expected, counting from 1.
    line: usize,
    /// The text that the diagnostic's message must contain.
    substring: &'a str,
    comment: Span,
    is_met: bool,
}

/// Returns an error for each expectation that no diagnostic meets, and for each error or warning that no comment
/// expects.
pub fn unmet_expectations(text: &str, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
    let positions = Positions::new(text);
    let mut expectations = expectations(text, &positions);
    expectations.sort_by_key(|expectation| expectation.line);
    // Marks the first open expectation that a diagnostic meets, and tells whether there was one.
    let mut meet = |severity: Severity, span: Span, message: &str| {
        let line = positions.place(span).line as usize;
        let first = expectations.partition_point(|expected| expected.line < line);
        let mut on_line = expectations[first..].iter_mut().take_while(|expected| expected.line == line);
        let found = on_line.find(|expected| {
            !expected.is_met && expected.severity == severity && message.contains(expected.substring)
        });
        found.map(|expectation| expectation.is_met = true).is_some()
    };
    let mut unmet = Vec::new();
    for diagnostic in diagnostics {
        if !meet(diagnostic.severity, diagnostic.span, &diagnostic.message)
            && diagnostic.severity != Severity::Note
        {
            let message = format!("unexpected: {}", diagnostic.message);
            unmet.push(Diagnostic { severity: Severity::Error, message, ..diagnostic.clone() });
        }
        for note in &diagnostic.notes {
            meet(Severity::Note, note.span.unwrap_or(diagnostic.span), &note.message);
        }
    }
    let missed = expectations.iter().filter(|expectation| !expectation.is_met);
    unmet.extend(missed.map(|expected| {
        Diagnostic::error(expected.comment, format!("line {} did not report this", expected.line))
    }));
    unmet
}

fn expectations<'a>(text: &'a str, positions: &Positions) -> Vec<Expectation<'a>> {
    let starts = positions.line_starts();
    let ends = starts.iter().skip(1).map(|&end| end as usize).chain([text.len()]);
    let lines =
        starts.iter().zip(ends).map(|(&start, end)| (start as usize, text[start as usize..end].trim_end()));
    let parsed: Vec<_> =
        lines.map(|(start, line)| Some((parse(line)?, Span::new(start, start + line.len())))).collect();
    // `@below` and `@above` mean the nearest line that is no expectation itself.
    let nearest = |here: usize, step: isize| {
        let mut lines = std::iter::successors(Some(here), |line| line.checked_add_signed(step));
        lines.find(|&line| parsed.get(line).is_none_or(Option::is_none)).unwrap_or(here)
    };
    let expectation = |here: usize| {
        let (Comment { severity, target, substring }, comment) = parsed[here]?;
        let line = match target {
            "@below" => nearest(here, 1),
            "@above" => nearest(here, -1),
            _ => here.saturating_add_signed(target.trim_start_matches('@').parse().unwrap_or(0)),
        };
        Some(Expectation { severity, line: line.saturating_add(1), substring, comment, is_met: false })
    };
    (0..parsed.len()).filter_map(expectation).collect()
}

/// Parses the expectation in `line`, if the line has one.
fn parse(line: &str) -> Option<Comment<'_>> {
    let (_, rest) = line.split_once("expected-")?;
    let kinds = [
        ("error", Severity::Error),
        ("warning", Severity::Warning),
        ("note", Severity::Note),
        ("remark", Severity::Note),
    ];
    let (rest, severity) =
        kinds.into_iter().find_map(|(word, severity)| Some((rest.strip_prefix(word)?, severity)))?;
    let (target, rest) = rest.split_once("{{")?;
    Some(Comment { severity, target: target.trim(), substring: rest.rsplit_once("}}")?.0 })
}
