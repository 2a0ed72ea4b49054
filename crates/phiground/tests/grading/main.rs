//! `grade` passes right answers and fails flawed ones, in each language, and says why in the student's words.

mod flaws;
mod guide;
mod rules;

use phiground::{Grade, GradeOptions, Options, compile, grade};

fn grade_with(original: &str, submission: &str, options: GradeOptions) -> Grade {
    let mut grading = grade(original, &[submission], &GradeOptions { count: Some(200), ..options });
    assert!(grading.original_errors.is_empty(), "{:?}", grading.original_errors);
    grading.submissions.remove(0)
}

fn grade_one(original: &str, submission: &str) -> Grade {
    grade_with(original, submission, GradeOptions::default())
}

fn promoted(original: &str) -> String {
    compile(original, &Options::default()).ir
}

/// Returns `text` with `from` replaced by `to`. The text must contain `from`, or else a test would check nothing.
fn changed(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "{from} is not in\n{text}");
    text.replacen(from, to, 1)
}

/// Joins the messages of a grade's findings and of their notes.
fn words(grade: &Grade) -> String {
    let diagnostics = grade.findings.iter().map(|finding| &finding.diagnostic);
    let lines = diagnostics.flat_map(|diagnostic| {
        std::iter::once(&diagnostic.message).chain(diagnostic.notes.iter().map(|note| &note.message))
    });
    lines.map(|line| format!("{line}\n")).collect()
}
