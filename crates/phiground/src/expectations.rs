//! `--verify-diagnostics`: comments such as `// expected-error @+1 {{is not defined}}` say what a file
//! test must report.

use phiground_ir::{Diagnostic, Severity, Span};

use crate::positions::Positions;

struct Expectation<'a> {
    severity: Severity,
    /// Counts from 1.
    line: usize,
    part: &'a str,
    comment: Span,
    is_met: bool,
}

/// An error for each expectation that nothing meets, and each error or warning that nothing expects.
pub fn unmet_expectations(text: &str, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
    let positions = Positions::new(text);
    let mut expectations = expectations(text, &positions);
    expectations.sort_by_key(|expectation| expectation.line);
    let mut meet = |severity: Severity, span: Span, message: &str| {
        let line = positions.place(span).line as usize;
        let first = expectations.partition_point(|it| it.line < line);
        let mut on_line = expectations[first..].iter_mut().take_while(|it| it.line == line);
        let found = on_line.find(|it| !it.is_met && it.severity == severity && message.contains(it.part));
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
    unmet.extend(
        missed.map(|it| Diagnostic::error(it.comment, format!("line {} did not report this", it.line))),
    );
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
        let ((severity, target, part), comment) = parsed[here]?;
        let line = match target {
            "@below" => nearest(here, 1),
            "@above" => nearest(here, -1),
            _ => here.saturating_add_signed(target.trim_start_matches('@').parse().unwrap_or(0)),
        };
        Some(Expectation { severity, line: line.saturating_add(1), part, comment, is_met: false })
    };
    (0..parsed.len()).filter_map(expectation).collect()
}

/// The severity, the `@...` and the text between the braces.
fn parse(line: &str) -> Option<(Severity, &str, &str)> {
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
    Some((severity, target.trim(), rest.rsplit_once("}}")?.0))
}
