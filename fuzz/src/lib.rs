//! What must hold for any text, besides that nothing panics or hangs.

mod mutate;

pub use mutate::mutate;
use phiground::ir::Diagnostic;
use phiground::{
    Agreement, CompareOptions, Emit, Ending, ExplainOptions, Job, Language, Lesson, Options, Placement,
    Syntax, Target, Witness,
};

/// A text that is accepted prints, in its own language and as MLIR. Each of those reads back.
pub fn check_reader(text: &str, language: Language) {
    for emit in [None, Some(Emit::Mlir), Some(Emit::Generic)] {
        let Ok(printed) = reprint(text, language, emit) else { return };
        match emit {
            _ if emit.is_none() || language == Language::Mlir => check_rereading(&printed, language, emit),
            // MLIR sorts attributes that LLVM IR has in another order.
            _ => check_rereading(&reread(&printed, Language::Mlir, emit), Language::Mlir, emit),
        }
    }
}

const PIPELINES: [&[&str]; 5] = [
    &["sroa", "mem2reg"],
    &["sroa", "mem2reg", "sroa", "mem2reg", "merge-ifs", "remove-dead-values"],
    &["choir-mem2reg", "convert-scf-to-cf", "remove-dead-values"],
    &["merge-ifs", "convert-scf-to-cf", "mem2reg"],
    &["remove-dead-values"],
];

/// Passes keep a valid program valid, and keep what it computes. The text's length picks the options, so that
/// a corpus is plain IR.
pub fn check_pipeline(text: &str) {
    let passes = PIPELINES[text.len() % PIPELINES.len()];
    let options = Options {
        passes: Some(passes.iter().map(|&name| name.into()).collect()),
        syntax: Some([Syntax::Att, Syntax::Intel][text.len() % 2]),
        ..Options::default()
    };
    let result = phiground::compile(text, &options);
    if let Some(stage) = result.verifier.stages.iter().find(|stage| !stage.ok && stage.name != "input") {
        panic!("{} of {passes:?} broke the program: {:#?}", stage.name, result.verifier.diagnostics);
    }
    if !result.verifier.ok {
        return;
    }
    // Sections may be in different languages.
    if !result.ir.contains(" -----\n") {
        check_rereading(&result.ir, result.language, None);
    }
    // This pass alone changes signatures.
    if !passes.contains(&"remove-dead-values") {
        check_agreement(text, &result.ir);
    }
    teach(text);
}

fn check_agreement(original: &str, candidate: &str) {
    let options = CompareOptions { count: Some(3), fuel: Some(500), ..CompareOptions::default() };
    // A lowered loop nest with an empty inner loop takes fuel that the parallel loop did not.
    let is_slower = |witness: &Witness| witness.candidate.ending == Ending::OutOfFuel;
    let functions = phiground::compare(original, candidate, &options).functions;
    for function in functions.iter().filter(|function| !function.witness.as_ref().is_some_and(is_slower)) {
        assert!(
            function.verdict != Agreement::Differ,
            "@{}: {}\n{candidate}",
            function.name,
            function.summary
        );
    }
}

fn teach(text: &str) {
    let placement = [Placement::Minimal, Placement::SemiPruned, Placement::Pruned][text.len() % 3];
    let options = ExplainOptions { placement: Some(placement), ..ExplainOptions::default() };
    let _ = phiground::explain(text, &options).map(|facts| facts.to_string());
    let Ok(mut lesson) = Lesson::new(text, &options) else { return };
    lesson.transcript();
    let outline = lesson.outline().contents.clone();
    for (index, &notation) in outline.notations.iter().enumerate() {
        lesson.frame((text.len() + index * 7) % outline.steps.max(1), notation);
    }
}

fn check_rereading(printed: &str, language: Language, emit: Option<Emit>) {
    let again = reread(printed, language, emit);
    assert!(again == printed, "this:\n{printed}\nreads back as:\n{again}");
}

fn reread(printed: &str, language: Language, emit: Option<Emit>) -> String {
    reprint(printed, language, emit)
        .unwrap_or_else(|error| panic!("{}, in this output:\n{printed}", error.message))
}

fn reprint(text: &str, language: Language, emit: Option<Emit>) -> Result<String, Diagnostic> {
    let options = Options { passes: Some(Vec::new()), language: Some(language), emit, ..Options::default() };
    let result = phiground::translate(text, &Job { target: Target::Ir, options, split: true, report: false });
    result.diagnostics.into_iter().find(Diagnostic::is_error).map_or(Ok(result.text), Err)
}
