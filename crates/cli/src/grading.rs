//! `grade`: the reasons go to standard error, and the table or the JSON to standard output.

use std::path::PathBuf;

use phiground::{Grade, GradeOptions, Mark};
use serde_json::json;

use crate::running::{report, show_progress};
use crate::{Reply, Source};

pub const GRADE_STATUSES: &str = "Exit status: 0 if every submission is right, 1 for an error in the original or \
    a file that cannot be read, 2 for wrong usage, 3 if any submission is wrong or undecided.";

pub fn grade(
    original: &Source,
    paths: &[PathBuf],
    options: &GradeOptions,
    json: bool,
) -> Result<Reply, String> {
    let open = |path: &PathBuf| Source::open(Some(path.as_path()).filter(|path| path.as_os_str() != "-"));
    let submissions: Vec<Source> = paths.iter().map(open).collect::<Result<_, _>>()?;
    let texts: Vec<&str> = submissions.iter().map(|submission| submission.text.as_str()).collect();
    let grading = phiground::grade_with_progress(&original.text, &texts, options, show_progress());
    let status = if !grading.original_errors.is_empty() {
        1
    } else if grading.submissions.iter().all(|grade| grade.mark == Mark::Right) {
        0
    } else {
        3
    };
    if json {
        let mut value = json!(grading);
        for (position, submission) in submissions.iter().enumerate().take(grading.submissions.len()) {
            value["submissions"][position]["file"] = json!(submission.name);
        }
        return Ok(Reply { output: format!("{value:#}\n").into(), status });
    }
    report(original, &grading.original_errors);
    for (submission, grade) in submissions.iter().zip(&grading.submissions) {
        report(submission, grade.findings.iter().map(|finding| &finding.diagnostic));
    }
    Ok(Reply { output: table(&submissions, &grading.submissions).into(), status })
}

/// Lays out a line for each submission, with its file, its mark and the chief reason.
fn table(submissions: &[Source], grades: &[Grade]) -> String {
    let width = submissions.iter().map(|submission| submission.name.chars().count()).max().unwrap_or(0);
    let mut table = String::new();
    for (Source { name, .. }, Grade { mark, summary, .. }) in submissions.iter().zip(grades) {
        table += &format!("{name:width$}  {:9}  {summary}\n", format!("{mark:?}").to_lowercase());
    }
    if grades.len() > 1 {
        let right = grades.iter().filter(|grade| grade.mark == Mark::Right).count();
        table += &format!("{right} of {} right\n", grades.len());
    }
    table
}
