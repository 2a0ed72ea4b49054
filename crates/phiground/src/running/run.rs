//! Runs one function in the interpreter after the passes, and on request before them too.

use phiground_interp::{Interpreter, Observation, Refinement, Settings, parameters};
use phiground_ir::{self as ir, BodyId, Module};
use phiground_passes::Log;
use serde::{Deserialize, Serialize};

use super::entries::{Program, expose, name_parameters_as_written};
use super::{Agreement, Execution};
use crate::{Diagnostic, Language, Options, Positions};

/// Runs the passes on `text`, and then one of its functions in the interpreter.
pub fn run(text: &str, options: &RunOptions) -> RunResult {
    let positions = Positions::new(text);
    try_run(text, options, &positions).unwrap_or_else(|errors| RunResult {
        diagnostics: errors.iter().map(|error| Diagnostic::new(error, &positions)).collect(),
        ..RunResult::default()
    })
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default)]
pub struct RunOptions {
    /// The passes to run first. The default is `sroa`, then `mem2reg`.
    pub passes: Option<Vec<String>>,
    /// The default is to tell it from the text.
    pub language: Option<Language>,
    /// The function to call. The default is `main`, or `entry`, or the first that is public.
    pub entry: Option<String>,
    pub args: Vec<Argument>,
    /// How many ops may run. Zero means no limit; the default is a thousand million.
    pub fuel: Option<u64>,
    /// Whether to run the function before the passes too.
    pub baseline: bool,
    /// Whether to refuse the faults that we would tolerate although LLVM 22 or MLIR 22 refuses them.
    pub strict: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(untagged, expecting = "an argument must be a string, a number, a boolean or a list of numbers")]
pub enum Argument {
    Text(String),
    Truth(bool),
    Integer(#[cfg_attr(feature = "typescript", tsify(type = "bigint"))] i64),
    Number(f64),
    List(Vec<f64>),
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RunResult {
    /// Whether the function ran, and returned or exited.
    pub ok: bool,
    /// The reasons why the function could not be run.
    pub diagnostics: Vec<Diagnostic>,
    /// The faults for which LLVM 22 or MLIR 22 itself would refuse the text that ran.
    pub tolerated_faults: Vec<Diagnostic>,
    /// The run after the passes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Execution>,
    /// The run before the passes. This field and `agreement` are present with the option `baseline`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Execution>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agreement: Option<Agreement>,
}

fn try_run(
    text: &str,
    options: &RunOptions,
    positions: &Positions,
) -> Result<RunResult, Vec<ir::Diagnostic>> {
    let passes = Options { passes: options.passes.clone(), ..Options::default() }
        .pipeline()
        .map_err(|error| vec![error])?;
    let mut program = Program::read(text, options.language, options.strict)?;
    let tolerated_faults = Diagnostic::tolerated_in(&program.sections, positions);
    let entry = program.find(options.entry.as_deref()).map_err(|error| vec![error])?;
    let mut section = program.sections.swap_remove(entry.section);
    let parameters = parameters(&section.module, entry.body);

    let before = options.baseline.then(|| call(&section.module, entry.body, options)).transpose()?;
    expose(&mut section.module, entry.body);
    section.transform(&passes, &mut Log::default());
    if !section.ok {
        return Err(section.diagnostics);
    }
    // Each pass numbers the versions of TAC anew, those of the parameters too.
    name_parameters_as_written(text, &mut section.module);
    let after = call(&section.module, entry.body, options)?;

    let agreement = before.as_ref().map(|before| match before.check_refinement(&after) {
        Refinement::Holds => Agreement::Agree,
        Refinement::Fails(_) => Agreement::Differ,
        Refinement::Unknown => Agreement::Inconclusive,
    });
    let after = Execution::new(after, &parameters, positions);
    let before = before.map(|observation| Execution::new(observation, &parameters, positions));
    Ok(RunResult {
        ok: after.stop.is_none(),
        diagnostics: Vec::new(),
        tolerated_faults,
        after: Some(after),
        before,
        agreement,
    })
}

fn call(module: &Module, function: BodyId, options: &RunOptions) -> Result<Observation, Vec<ir::Diagnostic>> {
    let settings =
        Settings { watch_globals: options.baseline, ..Settings::default() }.with_fuel(options.fuel);
    let arguments: Vec<String> = options.args.iter().map(Argument::text).collect();
    Interpreter::new(module).run(function, &arguments, settings).map_err(|error| vec![error])
}

impl Argument {
    fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Truth(truth) => truth.to_string(),
            Self::Integer(number) => number.to_string(),
            Self::Number(number) => number.to_string(),
            Self::List(numbers) => {
                format!("[{}]", numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
