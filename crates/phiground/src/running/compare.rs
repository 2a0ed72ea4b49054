//! Two programs on the same arguments. Agreement is evidence, and is never called a proof.

use phiground_interp::{self as interp, Interpreter, Judge, Judgement, Outcome, ParameterKind, Settings};
use phiground_ir::{self as ir, Body, Meaning, Span, plural};
use serde::{Deserialize, Serialize};

use super::entries::{Entry, Program};
use super::trials::trials;
use super::{Agreement, Binding, Execution};
use crate::{Diagnostic, Positions};

const DEFAULT_COUNT: u64 = 300;
const MAX_COUNT: u64 = 100_000;
/// What the trials of one function share by default.
const TOTAL_FUEL: u64 = 300_000_000;
/// The candidate may take this many times as long as the original, even beyond the fuel.
const SLACK: u64 = 10;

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
    pub verdict: Agreement,
    /// The verdict and its grounds, in sentences.
    pub summary: String,
    pub agreed: usize,
    /// Trials in which the original had undefined behaviour, did not finish or used something unsupported.
    pub skipped: usize,
    /// The stack slots that the candidate still has.
    pub slots_left: usize,
    /// The first trial in which the programs differ or, with no verdict, the first that was left open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witness: Option<Witness>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Witness {
    pub arguments: Vec<Binding>,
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

/// Verifies both texts, and runs them on boundary and seeded random arguments. They need not be in the same
/// language. Where the original's result is undefined, the candidate's may be anything.
pub fn compare(original: &str, candidate: &str, options: &CompareOptions) -> Comparison {
    compare_with_progress(original, candidate, options, |_| {})
}

/// Like [`compare`], and calls `report` before the first function and after each. If either text has an error,
/// `report` is never called.
pub fn compare_with_progress(
    original: &str,
    candidate: &str,
    options: &CompareOptions,
    mut report: impl FnMut(Progress),
) -> Comparison {
    let positions = [original, candidate].map(Positions::new);
    let refuse = |errors: [Vec<ir::Diagnostic>; 2]| {
        let [original_errors, candidate_errors] = [0, 1]
            .map(|side| errors[side].iter().map(|error| Diagnostic::new(error, &positions[side])).collect());
        Comparison { original_errors, candidate_errors, ..Comparison::default() }
    };
    let programs = match [original, candidate].map(|text| Program::read(text, None, options.strict)) {
        [Ok(original), Ok(candidate)] => [original, candidate],
        readings => return refuse(readings.map(|reading| reading.err().unwrap_or_default())),
    };
    let pairs = match pair_up(&programs, options.entry.as_deref()) {
        Ok(pairs) => pairs,
        Err(errors) => return refuse(errors),
    };
    let total = pairs.len();
    report(Progress { done: 0, total });
    // The functions of one section are compared together, so that its globals are loaded once.
    let mut order: Vec<usize> = (0..total).collect();
    order.sort_by_key(|&position| pairs[position].each_ref().map(|entry| entry.section));
    let [mut ours, mut theirs] = <[CurrentSection; 2]>::default();
    let mut judge = Judge::default();
    let mut functions = vec![None; total];
    for (done, position) in (1..).zip(order) {
        let entries = &pairs[position];
        let interpreters = [
            ours.interpreter_for(&programs[0], &entries[0]),
            theirs.interpreter_for(&programs[1], &entries[1]),
        ];
        let pair = Pair { programs: &programs, positions: &positions, entries };
        functions[position] = Some(pair.compare(interpreters, &mut judge, options));
        report(Progress { done, total });
    }
    let functions: Vec<FunctionComparison> = functions.into_iter().flatten().collect();
    Comparison {
        verdict: functions.iter().map(|it| it.verdict).max(),
        original_tolerated_faults: Diagnostic::tolerated_in(&programs[0].0, &positions[0]),
        candidate_tolerated_faults: Diagnostic::tolerated_in(&programs[1].0, &positions[1]),
        functions,
        ..Comparison::default()
    }
}

/// The interpreter of the section of one program that is being compared. An interpreter keeps its globals in
/// memory, so those of the other sections are not kept.
#[derive(Default)]
struct CurrentSection<'a>(Option<(usize, Interpreter<'a>)>);

impl<'a> CurrentSection<'a> {
    fn interpreter_for(&mut self, program: &'a Program, entry: &Entry) -> &mut Interpreter<'a> {
        self.0.take_if(|(section, _)| *section != entry.section);
        &mut self.0.get_or_insert_with(|| (entry.section, Interpreter::new(program.module(entry)))).1
    }
}

/// Functions pair up by name, except that two lone functions always do.
fn pair_up(programs: &[Program; 2], name: Option<&str>) -> Result<Vec<[Entry; 2]>, [Vec<ir::Diagnostic>; 2]> {
    let [ours, theirs] = programs.each_ref().map(Program::entries);
    let pairs = match programs.each_ref().map(|program| program.find(name)) {
        [Ok(one), Ok(other)] if name.is_some() || ours.len() + theirs.len() == 2 => vec![[one, other]],
        [Ok(_), Ok(_)] => {
            // Nested modules and sections may repeat a name. Those pair up in order.
            let mut by_name = rustc_hash::FxHashMap::<_, Vec<_>>::default();
            theirs.iter().rev().for_each(|entry| by_name.entry(&entry.name).or_default().push(entry));
            ours.into_iter()
                .filter_map(|one| Some([one.clone(), by_name.get_mut(&one.name)?.pop()?.clone()]))
                .collect()
        }
        found => return Err(found.map(|entry| entry.err().into_iter().collect())),
    };
    let mut errors = Vec::new();
    if pairs.is_empty() {
        errors.push(ir::Diagnostic::error(
            Span::default(),
            "no function here has the name of one in the original",
        ));
    }
    for pair in &pairs {
        let [one, other] = [0, 1].map(|side| signature(&programs[side], &pair[side]));
        if one.0 != other.0 {
            let message =
                format!("@{} has the type {} here, and {} in the original", pair[1].name, other.1, one.1);
            errors.push(ir::Diagnostic::error(pair[1].span, message));
        }
    }
    if errors.is_empty() { Ok(pairs) } else { Err([Vec::new(), errors]) }
}

/// A function's type as far as it matters across languages, and as text.
fn signature(program: &Program, entry: &Entry) -> ([Vec<ParameterKind>; 2], String) {
    let module = program.module(entry);
    let (inputs, results) =
        module.owner(entry.body).and_then(|function| function.signature()).unwrap_or_default();
    let kinds = |types: &[ir::Type]| types.iter().map(|&ty| ParameterKind::of(&module.context, ty)).collect();
    let [takes, gives] = [inputs, results]
        .map(|types| types.iter().map(|&ty| module.context.show_type(ty)).collect::<Vec<_>>().join(", "));
    ([kinds(inputs), kinds(results)], format!("({takes}) -> ({gives})"))
}

struct Pair<'a> {
    programs: &'a [Program; 2],
    positions: &'a [Positions; 2],
    entries: &'a [Entry; 2],
}

impl Pair<'_> {
    fn compare(
        &self,
        [original, candidate]: [&mut Interpreter; 2],
        judge: &mut Judge,
        options: &CompareOptions,
    ) -> FunctionComparison {
        let body = &self.programs[1].module(&self.entries[1]).bodies[self.entries[1].body];
        let mut found = FunctionComparison {
            name: self.entries[0].name.clone(),
            verdict: Agreement::Inconclusive,
            summary: String::new(),
            agreed: 0,
            skipped: 0,
            slots_left: body.nested_ops(Body::ROOT).filter(|&op| body.meaning(op) == Meaning::Alloca).count(),
            witness: None,
        };
        let kinds: Vec<_> = self.parameters(0).into_iter().map(|parameter| parameter.kind).collect();
        let count = options.count.unwrap_or(DEFAULT_COUNT).clamp(1, MAX_COUNT);
        let trials = trials(&kinds, count as usize, options.seed.unwrap_or(0));
        let fuel = TOTAL_FUEL / DEFAULT_COUNT.min(trials.len() as u64);
        let settings = Settings { fuel, watch_globals: true, ..Settings::default() }.with_fuel(options.fuel);
        let mut unsupported = 0;
        for arguments in &trials {
            let Ok(ours) = original.run(self.entries[0].body, arguments, settings) else {
                found.summary =
                    "Its arguments are of types that cannot be made up. Compare a function that calls it."
                        .into();
                return found;
            };
            unsupported +=
                usize::from(matches!(ours.ending, interp::Ending::Stopped(interp::Cause::Unsupported, _)));
            if !ours.is_binding() && found.skipped > 0 {
                found.skipped += 1;
                continue;
            }
            let fuel = settings.fuel.max(ours.executed.fuel.saturating_mul(SLACK));
            let Ok(theirs) = candidate.run(self.entries[1].body, arguments, Settings { fuel, ..settings })
            else {
                continue;
            };
            (found.verdict, found.summary) = match judge.judge(&ours, &theirs) {
                Judgement::Same => {
                    found.agreed += 1;
                    continue;
                }
                Judgement::Unknown if !ours.is_binding() => {
                    (found.skipped, found.witness) = (1, Some(self.witness(arguments, ours, theirs)));
                    continue;
                }
                Judgement::Unknown => {
                    (Agreement::Inconclusive, "The candidate cannot be run to its end.".into())
                }
                Judgement::Differs(how) => (Agreement::Differ, how),
            };
            found.witness = Some(self.witness(arguments, ours, theirs));
            return found;
        }
        found.conclude(unsupported)
    }

    fn witness(&self, arguments: &[String], ours: Outcome, theirs: Outcome) -> Witness {
        let execution =
            |side: usize, outcome| Execution::new(outcome, &self.parameters(side), &self.positions[side]);
        let bound = self.parameters(0).into_iter().zip(arguments);
        Witness {
            arguments: bound
                .map(|(parameter, value)| Binding { name: parameter.name, value: value.clone() })
                .collect(),
            original: execution(0, ours),
            candidate: execution(1, theirs),
        }
    }

    fn parameters(&self, side: usize) -> Vec<interp::Parameter> {
        self.programs[side].required_parameters(&self.entries[side])
    }
}

impl FunctionComparison {
    /// For trials that have found no difference. In `unsupported` of the skipped ones, the interpreter was
    /// to blame and not the original.
    fn conclude(self, unsupported: usize) -> Self {
        let reason = match unsupported {
            0 => "the original has undefined behaviour or does not finish",
            _ if unsupported == self.skipped => "the original uses something that is not supported",
            _ => {
                "the original uses something that is not supported, has undefined behaviour or does not finish"
            }
        };
        if self.agreed == 0 {
            return Self { summary: format!("Nothing could be compared: in every trial {reason}."), ..self };
        }
        let mut summary =
            format!("They agree in {}. That is evidence, not a proof.", plural(self.agreed, "trial"));
        if self.skipped > 0 {
            summary += &format!(" In {} more, {reason}.", self.skipped);
        }
        Self { verdict: Agreement::Agree, summary, witness: None, ..self }
    }
}

impl std::fmt::Display for Comparison {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        for FunctionComparison { name, verdict, summary, slots_left, witness, .. } in &self.functions {
            write!(out, "@{name}: {}", format!("{verdict:?}").to_lowercase())?;
            if let Some(Witness { arguments, .. }) = witness.as_ref().filter(|it| !it.arguments.is_empty()) {
                let bound: Vec<_> =
                    arguments.iter().map(|it| format!("{} = {}", it.name, it.value)).collect();
                write!(out, " on {}", bound.join(", "))?;
            }
            writeln!(out, "\n  {summary}")?;
            if *slots_left > 0 {
                writeln!(out, "  The candidate still has {}.", plural(*slots_left, "stack slot"))?;
            }
        }
        Ok(())
    }
}
