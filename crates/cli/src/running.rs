//! `run` and `compare`.

use std::io::{self, Write};

use phiground::{Agreement, CompareOptions, Diagnostic, RunOptions};

use crate::{Reply, Source, render};

pub const COMPARE_STATUSES: &str = "Exit status: 0 if the programs agree, 1 for an error in either, 2 for wrong \
    usage, 3 if they differ, 4 if nothing could be concluded.";

pub fn run(source: &Source, options: &RunOptions) -> Reply {
    let result = phiground::run(&source.text, options);
    report(source, &result.diagnostics);
    let Some(execution) = result.after else { return Reply { output: Vec::new(), status: 1 } };
    // There is nowhere left to report a failure to write.
    _ = io::stderr().write_all(&execution.stderr.0);
    report(source, &execution.stop);
    Reply { output: execution.transcript(), status: (!result.ok).into() }
}

pub fn compare(original: &Source, candidate: &Source, options: &CompareOptions) -> Reply {
    let comparison = phiground::compare(&original.text, &candidate.text, options);
    report(original, &comparison.original_errors);
    report(candidate, &comparison.candidate_errors);
    for witness in comparison.functions.iter().filter_map(|function| function.witness.as_ref()) {
        report(original, &witness.original.stop);
        report(candidate, &witness.candidate.stop);
    }
    let status = match comparison.verdict {
        Some(Agreement::Agree) => 0,
        None => 1,
        Some(Agreement::Differ) => 3,
        Some(Agreement::Inconclusive) => 4,
    };
    Reply { output: comparison.to_string().into(), status }
}

fn report<'a>(source: &Source, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
    let in_bytes: Vec<_> = diagnostics.into_iter().map(|diagnostic| diagnostic.in_bytes.clone()).collect();
    render::diagnostics(&source.name, &source.text, &in_bytes);
}
