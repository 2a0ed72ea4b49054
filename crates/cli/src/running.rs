//! The `run` and `compare` commands.

use std::io::{self, IsTerminal, Write};
use std::time::Instant;

use phiground::{Agreement, CompareOptions, Diagnostic, Progress, RunOptions};

use crate::progress::ProgressLine;
use crate::{Reply, Source, render};

pub const COMPARE_STATUSES: &str = "Exit status: 0 if the programs agree, 1 for an error in either, 2 for wrong \
    usage, 3 if they differ, 4 if nothing could be concluded.";

pub fn run(source: &Source, options: &RunOptions) -> Reply {
    let result = phiground::run(&source.text, options);
    report(source, result.tolerated_faults.iter().chain(&result.diagnostics));
    let Some(execution) = result.after else { return Reply { output: Vec::new(), status: 1 } };
    // There is nowhere left to report a failure to write.
    _ = io::stderr().write_all(&execution.stderr.0);
    report(source, execution.stop.iter().chain(&execution.poison));
    Reply { output: execution.transcript(), status: (!result.ok).into() }
}

pub fn compare(original: &Source, candidate: &Source, options: &CompareOptions) -> Reply {
    let comparison =
        phiground::compare_with_progress(&original.text, &candidate.text, options, show_progress());
    // Indexing the lines of a text takes time in proportion to its length, so each text is indexed once for all the
    // witnesses.
    let [original, candidate] =
        [original, candidate].map(|source| render::QuotedText::new(&source.name, &source.text));
    original.write(in_bytes(comparison.original_tolerated_faults.iter().chain(&comparison.original_errors)));
    candidate
        .write(in_bytes(comparison.candidate_tolerated_faults.iter().chain(&comparison.candidate_errors)));
    for witness in comparison.functions.iter().filter_map(|function| function.witness.as_ref()) {
        original.write(in_bytes(&witness.original.stop));
        candidate.write(in_bytes(&witness.candidate.stop));
    }
    let status = match comparison.verdict {
        Some(Agreement::Agree) => 0,
        None => 1,
        Some(Agreement::Differ) => 3,
        Some(Agreement::Inconclusive) => 4,
    };
    Reply { output: comparison.to_string().into(), status }
}

/// Draws each report of progress on a line of the terminal, until the closure is dropped.
pub fn show_progress() -> impl FnMut(Progress) {
    let mut line = io::stderr().is_terminal().then(|| ProgressLine::new(io::stderr(), Instant::now()));
    move |progress| {
        if let Some(line) = &mut line {
            line.update(progress, Instant::now());
        }
    }
}

pub fn report<'a>(source: &'a Source, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
    render::QuotedText::new(&source.name, &source.text).write(in_bytes(diagnostics));
}

fn in_bytes<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
) -> impl Iterator<Item = &'a phiground::ir::Diagnostic> {
    diagnostics.into_iter().map(|diagnostic| &diagnostic.in_bytes)
}
