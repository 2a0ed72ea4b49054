//! Compares two programs by running them on the same arguments. Agreement is evidence, and is never called a
//! proof.

use phiground_interp::Difference;
use phiground_ir::{self as ir, Block, Body, Meaning, Span, plural};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::entries::Program;
use super::evidence::{EarlyStop, Evidence};
use super::pairing::{CANDIDATE, ORIGINAL, Pair, Side, pair_by_name};
use super::tester::{TOTAL_FUEL, Tester, TrialOptions};
use super::{Agreement, Binding, Execution};
use crate::Diagnostic;

const DEFAULT_COUNT: u64 = 300;

/// Verifies both texts, and runs them on boundary and seeded random arguments. They need not be in the same
/// language. Where the original's result is undefined, the candidate's may be anything.
pub fn compare(original: &str, candidate: &str, options: &CompareOptions) -> Comparison {
    compare_with_progress(original, candidate, options, |_| {})
}

/// Like [`compare`], and calls `report` before the first function and after each. If either text has an
/// error, `report` is never called.
pub fn compare_with_progress(
    original: &str,
    candidate: &str,
    options: &CompareOptions,
    mut report: impl FnMut(Progress),
) -> Comparison {
    let refuse = |[of_original, of_candidate]: [Vec<ir::Diagnostic>; 2]| Comparison {
        original_errors: Diagnostic::all(&of_original, original),
        candidate_errors: Diagnostic::all(&of_candidate, candidate),
        ..Comparison::default()
    };
    let sides = match [original, candidate].map(|text| Program::read(text, None, options.strict)) {
        [Ok(of_original), Ok(of_candidate)] => {
            [&Side::new(original, of_original), &Side::new(candidate, of_candidate)]
        }
        readings => return refuse(readings.map(|reading| reading.err().unwrap_or_default())),
    };
    let pairs = match pair_up(sides, options.entry.as_deref()) {
        Ok(pairs) => pairs,
        Err(errors) => return refuse(errors),
    };
    let total = pairs.len();
    report(Progress { done: 0, total });
    // The functions of one section are compared together, so that its globals are loaded once.
    let mut order: Vec<usize> = (0..total).collect();
    order.sort_by_key(|&position| pairs[position].entries.each_ref().map(|entry| entry.section));
    let trials = TrialOptions {
        count: options.count.unwrap_or(DEFAULT_COUNT),
        seed: options.seed.unwrap_or(0),
        fuel: options.fuel,
        fuel_of_lone_trial: TOTAL_FUEL,
    };
    let mut tester = Tester::new(sides);
    let mut functions = vec![None; total];
    for (done, position) in (1..).zip(order) {
        let evidence = tester.test(&pairs[position], &trials, |_| true);
        functions[position] = Some(FunctionComparison::new(sides, &pairs[position], evidence));
        report(Progress { done, total });
    }
    let functions: Vec<FunctionComparison> = functions.into_iter().flatten().collect();
    let [original_tolerated_faults, candidate_tolerated_faults] =
        sides.map(|side| Diagnostic::tolerated_in(&side.program.sections, &side.positions));
    Comparison {
        verdict: functions.iter().map(|function| function.verdict).max(),
        original_tolerated_faults,
        candidate_tolerated_faults,
        functions,
        ..Comparison::default()
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default)]
pub struct CompareOptions {
    /// The function to compare. The default is each function that both programs define.
    pub entry: Option<String>,
    /// How many lists of arguments to try on each function. The default is 300.
    pub count: Option<u64>,
    pub seed: Option<u64>,
    /// How many ops the original may run in one trial. Zero means no limit.
    pub fuel: Option<u64>,
    /// Whether to refuse the faults that we would tolerate although LLVM 22 or MLIR 22 refuses them.
    pub strict: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    /// The worst of the functions' verdicts. Absent where errors kept the programs from being compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Agreement>,
    pub original_errors: Vec<Diagnostic>,
    pub candidate_errors: Vec<Diagnostic>,
    /// The faults for which LLVM 22 or MLIR 22 itself would refuse the original.
    pub original_tolerated_faults: Vec<Diagnostic>,
    pub candidate_tolerated_faults: Vec<Diagnostic>,
    pub functions: Vec<FunctionComparison>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct FunctionComparison {
    pub name: String,
    /// The name as the original's language spells it: with `@`, unless that is TAC.
    pub shown_name: String,
    pub verdict: Agreement,
    /// The verdict and its grounds, in sentences.
    pub summary: String,
    pub agreed: usize,
    /// Trials in which the original had undefined behaviour, did not finish or used something unsupported.
    pub skipped: usize,
    /// The stack slots that the candidate still has. TAC has none.
    pub slots_left: usize,
    /// The first trial in which the programs differ or, with no verdict, the first that was left open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witness: Option<Witness>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Witness {
    pub arguments: Vec<Binding>,
    /// The first calls that the original makes of unknown functions, with their answers: `coin() = 1`.
    pub unknown_calls: Vec<String>,
    pub original: Execution,
    pub candidate: Execution,
}

/// How far a comparison has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Progress {
    /// The number of functions that have their verdict.
    pub done: usize,
    /// The number of functions to compare.
    pub total: usize,
}

/// Functions pair up by name, except that two lone functions always do.
fn pair_up(sides: [&Side; 2], name: Option<&str>) -> Result<Vec<Pair>, [Vec<ir::Diagnostic>; 2]> {
    let [of_original, of_candidate] = sides.map(Side::functions);
    let entries = match sides.map(|side| side.program.find(name)) {
        [Ok(one), Ok(other)] if name.is_some() || of_original.len() + of_candidate.len() == 2 => {
            vec![[one, other]]
        }
        [Ok(_), Ok(_)] => pair_by_name(of_original, &of_candidate)
            .into_iter()
            .filter_map(|(one, other)| Some([one, other?]))
            .collect(),
        found => return Err(found.map(|entry| entry.err().into_iter().collect())),
    };
    let mut pairs = Vec::new();
    let mut errors = Vec::new();
    if entries.is_empty() {
        errors.push(ir::Diagnostic::error(
            Span::default(),
            "no function here has the name of one in the original",
        ));
    }
    for entries in entries {
        match Pair::new(sides, entries) {
            Ok(pair) => pairs.push(pair),
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() { Ok(pairs) } else { Err([Vec::new(), errors]) }
}

impl FunctionComparison {
    fn new(sides: [&Side; 2], pair: &Pair, evidence: Evidence) -> Self {
        let [original_entry, candidate_entry] = &pair.entries;
        let (verdict, summary) = conclude(sides[ORIGINAL], pair, &evidence);
        let body = sides[CANDIDATE].body(candidate_entry);
        let slots = body.nested_ops(Body::ROOT).filter(|&op| body.meaning(op) == Meaning::Alloca);
        Self {
            name: original_entry.name.clone(),
            shown_name: sides[ORIGINAL].function_name(original_entry),
            verdict,
            summary,
            agreed: evidence.agreed,
            skipped: evidence.skipped,
            slots_left: if sides[CANDIDATE].has_variables(candidate_entry) { 0 } else { slots.count() },
            witness: if verdict == Agreement::Agree { None } else { evidence.witness },
        }
    }
}

/// The verdict on a pair of functions, and its grounds in sentences.
fn conclude(original: &Side, pair: &Pair, evidence: &Evidence) -> (Agreement, String) {
    let inconclusive = |summary: String| (Agreement::Inconclusive, summary);
    match &evidence.early_stop {
        Some(EarlyStop::NoArguments) => {
            return inconclusive(
                "Its arguments are of types that cannot be made up. Compare a function that calls it.".into(),
            );
        }
        Some(EarlyStop::Unsupported) => {
            return inconclusive("The candidate cannot be run to its end.".into());
        }
        Some(EarlyStop::Differs { difference: Difference { original, candidate }, .. }) => {
            return (Agreement::Differ, format!("The original {original}, and the candidate {candidate}."));
        }
        None if evidence.agreed == 0 => {
            return inconclusive(format!("Nothing could be compared: {}.", evidence.lack_of_trials()));
        }
        None if !evidence.has_enough_trials() => {
            return inconclusive(format!("Nothing was shown: {}.", evidence.lack_of_trials()));
        }
        None => {}
    }
    let trials = plural(evidence.agreed, "trial");
    let reason = evidence.reason_for_skips();
    let entry = &pair.entries[ORIGINAL];
    let body = original.body(entry);
    if let Some(block) = block_of_skipped_trials(body, evidence) {
        let block = body.show_block(&original.program.module(entry).context, block);
        return inconclusive(format!(
            "They agree in {trials}, but nothing was shown about {block}: in each trial that gets there, {reason}."
        ));
    }
    let extent =
        if evidence.is_endless { ", as far as those were run: the original never returns" } else { "" };
    let mut summary = format!("They agree in {trials}{extent}. That is evidence, not a proof.");
    if evidence.skipped > 0 {
        summary += &format!(" In {} more, {reason}.", evidence.skipped);
    }
    (Agreement::Agree, summary)
}

/// The first block of the original that only skipped trials entered. A block that ends the run does not
/// count, since it may well be there for bad arguments.
fn block_of_skipped_trials(body: &Body, evidence: &Evidence) -> Option<Block> {
    let [agreed, skipped] = [&evidence.edges_taken[ORIGINAL], &evidence.edges_skipped]
        .map(|edges| edges.iter().map(|&edge| body.target(edge)).collect::<FxHashSet<Block>>());
    let goes_on =
        |block: Block| body.last_op(block).is_some_and(|op| body.meaning(op) != Meaning::Unreachable);
    let mut blocks = body.blocks(Body::ROOT).iter().copied();
    blocks.find(|&block| skipped.contains(&block) && !agreed.contains(&block) && goes_on(block))
}

impl Witness {
    /// ` on a = 1, b = 2`, or nothing for a function without parameters.
    pub(crate) fn on_arguments(&self) -> String {
        let bound: Vec<_> =
            self.arguments.iter().map(|argument| format!("{} = {}", argument.name, argument.value)).collect();
        if bound.is_empty() { String::new() } else { format!(" on {}", bound.join(", ")) }
    }
}

impl std::fmt::Display for Comparison {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        for FunctionComparison { shown_name, verdict, summary, slots_left, witness, .. } in &self.functions {
            let arguments = witness.as_ref().map(Witness::on_arguments).unwrap_or_default();
            writeln!(out, "{shown_name}: {}{arguments}\n  {summary}", format!("{verdict:?}").to_lowercase())?;
            if let Some(witness) = witness.as_ref().filter(|witness| !witness.unknown_calls.is_empty()) {
                writeln!(out, "  The original's unknown calls: {}.", witness.unknown_calls.join("; "))?;
            }
            if *slots_left > 0 {
                writeln!(out, "  The candidate still has {}.", plural(*slots_left, "stack slot"))?;
            }
        }
        Ok(())
    }
}
