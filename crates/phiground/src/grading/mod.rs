//! Marking answers to the exercise of putting a program into SSA form.
//!
//! A submission is right if it is valid, has every function, has promoted the slots that it should and no
//! others, and behaves as the original does. Behaviour is settled in two steps. First `proof` matches the two
//! programs op for op, which decides most right answers without running anything. Whatever that leaves open,
//! the trials of `behaviour` must reach without finding a difference.

mod behaviour;
mod findings;
mod initial_values;
mod phis;
mod pinned;
mod proof;
mod slots;
mod versions;

use phiground_ir::{self as ir, Span};
use serde::Deserialize;

pub use findings::{Finding, FindingKind, Grade, Grading, Mark};

use crate::running::entries::{Entry, Program};
use crate::running::pairing::{Pair, Side, pair_by_name};
use crate::running::tester::{Tester, TrialOptions};
use crate::{Diagnostic, Placement, Progress};
use findings::Findings;
use versions::ProgramVersions;

const DEFAULT_COUNT: u64 = 1000;
/// The fuel for a `main` that the proof leaves open, which takes some 20 seconds. Such a function has only
/// one trial, so its mark depends on that trial finishing.
const FUEL_OF_MAIN: u64 = 3_000_000_000;

/// Marks each of the `submissions` as the SSA form of `original`.
pub fn grade(original: &str, submissions: &[&str], options: &GradeOptions) -> Grading {
    grade_with_progress(original, submissions, options, |_| {})
}

/// Like [`grade`], and calls `report` as the functions of all submissions get their verdicts.
pub fn grade_with_progress(
    original: &str,
    submissions: &[&str],
    options: &GradeOptions,
    mut report: impl FnMut(Progress),
) -> Grading {
    let program =
        Program::read(original, None, options.strict).and_then(|program| match program.find(None) {
            Ok(_) => Ok(program),
            Err(error) => Err(vec![error]),
        });
    let original = match program {
        Ok(program) => ProgramVersions::new(original, program),
        Err(errors) => {
            return Grading { original_errors: Diagnostic::all(&errors, original), submissions: Vec::new() };
        }
    };
    let functions = original.side.functions().len();
    let total = functions * submissions.len();
    let mut grades = Vec::new();
    report(Progress { done: 0, total });
    for text in submissions {
        let earlier = functions * grades.len();
        let mut findings = Findings::new(text);
        match read_submission(text, &original, options.strict) {
            Ok(program) => {
                let submission = ProgramVersions::new(text, program);
                let with_inputs =
                    initial_values::original_with_inputs([&original.side, &submission.side], options.strict)
                        .map(|program| ProgramVersions::new(original.side.text, program));
                check(
                    with_inputs.as_ref().unwrap_or(&original),
                    &submission,
                    options,
                    &mut findings,
                    |done| {
                        report(Progress { done: earlier + done, total });
                    },
                );
            }
            Err(diagnostics) => {
                diagnostics.into_iter().for_each(|diagnostic| findings.add(FindingKind::Invalid, diagnostic));
                report(Progress { done: earlier + functions, total });
            }
        }
        grades.push(findings.into_grade());
    }
    Grading { original_errors: Vec::new(), submissions: grades }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default)]
pub struct GradeOptions {
    /// With `pruned`, a φ that pruned placement would not make is a mistake. Otherwise it is only named.
    pub placement: Option<Placement>,
    /// How many lists of arguments to try on a function that needs trials. The default is 1000.
    pub count: Option<u64>,
    pub seed: Option<u64>,
    /// How many ops the original may run in one trial. Zero means no limit.
    pub fuel: Option<u64>,
    /// Whether to refuse the faults that we would tolerate although LLVM 22 or MLIR 22 refuses them.
    pub strict: bool,
}

/// A text that is in no language is read in the original's, whose reader can say what is wrong with it.
fn read_submission(
    text: &str,
    original: &ProgramVersions,
    strict: bool,
) -> Result<Program, Vec<ir::Diagnostic>> {
    let sections = &original.side.program.sections;
    let has_variables = sections.iter().all(|section| section.module.context.language.has_variables);
    Program::read_ssa(text, None, strict).or_else(|errors| {
        let is_unclear = !matches!(crate::detection::first_line_language(text, 0..text.len()), Ok(Some(_)));
        if has_variables && is_unclear && !text.contains(['@', '%']) {
            Program::read_ssa(text, sections.first().map(|section| section.language), strict)
        } else {
            Err(errors)
        }
    })
}

/// Checks a valid submission, and calls `report` with the number of functions that are done.
fn check(
    original: &ProgramVersions,
    submission: &ProgramVersions,
    options: &GradeOptions,
    findings: &mut Findings,
    mut report: impl FnMut(usize),
) {
    for fault in submission.side.program.sections.iter().flat_map(|section| section.tolerated_faults()) {
        findings.add(FindingKind::Invalid, fault.clone());
    }
    slots::check_globals(original, submission, findings);
    let sides = [&original.side, &submission.side];
    let trials = TrialOptions {
        count: options.count.unwrap_or(DEFAULT_COUNT),
        seed: options.seed.unwrap_or(0),
        fuel: options.fuel,
        fuel_of_lone_trial: FUEL_OF_MAIN,
    };
    let mut tester = Tester::new(sides);
    let has_same_symbols = original.agrees_on_symbols(submission);
    let mut partners = partners(sides);
    slots::check_added_functions(submission, &partners, findings);
    partners.sort_by_key(|(entry, _)| entry.section);
    for (done, (entry, partner)) in (1..).zip(partners) {
        let name = original.side.function_name(&entry);
        let missing = || {
            let message = if original.side.is_headerless(&entry) {
                "the statements that the original has outside any function are missing".into()
            } else {
                format!("{name} is missing: the original defines it, and the submission does not")
            };
            ir::Diagnostic::error(Span::default(), message)
        };
        match partner.ok_or_else(missing).and_then(|partner| Pair::new(sides, [entry.clone(), partner])) {
            Ok(pair) => {
                let versions = [original, submission];
                slots::check(versions, &pair, findings);
                pinned::check(versions, &pair, findings);
                let gaps = if has_same_symbols {
                    proof::gaps(versions, &pair)
                } else {
                    proof::Gaps::everywhere(sides, &pair)
                };
                behaviour::check(sides, &pair, &gaps, &mut tester, &trials, findings);
                phis::check(versions, &pair, options.placement == Some(Placement::Pruned), findings);
            }
            Err(error) => findings.add(FindingKind::MissingFunction, error),
        }
        report(done);
    }
}

/// Functions pair up by name. TAC without a `func` line has no name of its own, and pairs with a lone
/// function.
fn partners(sides: [&Side; 2]) -> Vec<(Entry, Option<Entry>)> {
    let [original, submission] = sides.map(Side::functions);
    match (&original[..], &submission[..]) {
        ([one], [other]) if sides[0].is_headerless(one) || sides[1].is_headerless(other) => {
            vec![(one.clone(), Some(other.clone()))]
        }
        _ => pair_by_name(original, &submission),
    }
}
