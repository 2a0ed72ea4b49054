//! The options of `compile` and `translate`.

use phiground_ir::{Diagnostic, Span};
use phiground_passes::{OPTIMISE, PASSES, Pass};
use serde::{Deserialize, Serialize};

use crate::Language;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    /// The passes to run, in order. `O` stands for the optimising pipeline. The default is `sroa`, then `mem2reg`.
    pub passes: Option<Vec<String>>,
    /// The syntax of the assembly. The default is AT&T.
    pub syntax: Option<Syntax>,
    /// Whether the back end hoists constants out of loops. The default is true.
    pub loop_constants: Option<bool>,
    /// The form in which to print the IR. The default is the language that was read.
    pub emit: Option<Emit>,
    /// The language of the input. The default is to detect the language from the text.
    pub language: Option<Language>,
    /// Whether to refuse the faults that we would tolerate although LLVM 22 or MLIR 22 refuses them.
    pub strict: bool,
    /// Whether `compile` also maps the input back to its source program, by its debug information.
    pub debug_map: bool,
    /// The one function to keep, with what it needs: a symbol, or a demangled name with or without its parameters.
    pub function: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    Att,
    Intel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Emit {
    Mlir,
    /// MLIR as `--mlir-print-op-generic` prints it.
    Generic,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct PassInfo {
    pub name: &'static str,
    pub summary: &'static str,
    /// The passes that a preset stands for, in order. A single pass has none.
    pub steps: Vec<&'static str>,
}

/// Every pass and preset that [`Options::passes`] may name.
pub fn passes() -> Vec<PassInfo> {
    let passes =
        PASSES.iter().map(|pass| PassInfo { name: pass.name, summary: pass.summary, steps: Vec::new() });
    let preset = PassInfo { name: OPTIMISE.name, summary: OPTIMISE.summary, steps: OPTIMISE.steps.into() };
    passes.chain([preset]).collect()
}

impl Options {
    /// Looks up the passes to run, or returns an error for the first name that is unknown.
    pub(crate) fn pipeline(&self) -> Result<Vec<&'static Pass>, Diagnostic> {
        let find = |name: &str| {
            phiground_passes::find(name).ok_or_else(|| {
                let known: Vec<_> = passes().iter().map(|pass| pass.name).collect();
                Diagnostic::error(Span::default(), format!("there is no pass '{name}'"))
                    .help(format!("the passes are {}", known.join(", ")))
            })
        };
        match &self.passes {
            Some(names) => names.iter().flat_map(|name| steps_of(name)).map(find).collect(),
            None => ["sroa", "mem2reg"].into_iter().map(find).collect(),
        }
    }

    pub(crate) fn back_end(&self, source_map: bool) -> phiground_x86::Options {
        let syntax = match self.syntax {
            Some(Syntax::Intel) => phiground_x86::Syntax::Intel,
            Some(Syntax::Att) | None => phiground_x86::Syntax::Att,
        };
        let loop_constants = self.loop_constants.unwrap_or(true);
        phiground_x86::Options { syntax, source_map, loop_constants, ..Default::default() }
    }
}

/// The passes that a name stands for: the steps of a preset, or else the one pass of that name.
pub(crate) fn steps_of(name: &str) -> Vec<&str> {
    if name == OPTIMISE.name { OPTIMISE.steps.into() } else { vec![name] }
}
