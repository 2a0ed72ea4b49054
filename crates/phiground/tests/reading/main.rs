//! Tests that texts are read as LLVM 22 and MLIR 22 read them, and that the report says so where we accept more than
//! they would.

mod lines;
mod rules;
mod strict;
mod transcripts;
mod typed_pointers;

use phiground::{Argument, Compilation, Options, RunOptions};

/// Reads and prints the text, with no passes.
fn read(text: &str, strict: bool) -> Compilation {
    phiground::compile(text, &Options { passes: Some(Vec::new()), strict, ..Options::default() })
}

/// The printed form of a text that has no fault at all.
fn printed(text: &str) -> String {
    let Compilation { ir, verifier, .. } = read(text, true);
    assert!(verifier.ok && verifier.tolerated_faults.is_empty(), "{text}\n{:#?}", verifier.diagnostics);
    ir
}

/// The text must be an error even where the reading is not strict, and the message must have `part`.
fn assert_refused(text: &str, part: &str) {
    let verifier = read(text, false).verifier;
    assert!(!verifier.ok, "{text}");
    assert!(verifier.diagnostics[0].message.contains(part), "{text}\n{}", verifier.diagnostics[0].message);
}

/// The text must be read with a tolerated fault whose message has `part`, which strict reading makes an error.
/// What is printed must have no fault left.
fn assert_tolerated(text: &str, part: &str) {
    let Compilation { ir, verifier, .. } = read(text, false);
    assert!(verifier.ok, "{text}\n{:#?}", verifier.diagnostics);
    let fault = verifier.tolerated_faults.iter().find(|fault| fault.message.contains(part));
    let fault = fault.unwrap_or_else(|| panic!("{text}\n{:#?}", verifier.diagnostics));
    printed(&ir);

    let strict = read(text, true).verifier;
    assert!(!strict.ok, "{text}");
    let is_the_error = |error: &phiground::Diagnostic| {
        error.severity == phiground::Severity::Error
            && (&error.message, error.from) == (&fault.message, fault.from)
    };
    assert!(strict.diagnostics.iter().any(is_the_error), "{text}");
}

fn result_of(text: &str, entry: &str, argument: i64) -> String {
    let options = RunOptions {
        entry: Some(entry.into()),
        args: vec![Argument::Integer(argument)],
        ..RunOptions::default()
    };
    let result = phiground::run(text, &options);
    assert!(result.ok, "{text}\n{result:#?}");
    result.after.unwrap().results.join(" ")
}
