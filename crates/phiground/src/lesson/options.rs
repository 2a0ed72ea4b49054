//! What a caller can choose about a lesson or `explain`.

use phiground_ir::Diagnostic;
use phiground_lesson::cytron::{self, Analysis, Placement};
use serde::Deserialize;

use crate::cut::symbol_meant;
use crate::language::Variables;
use crate::options::steps_of;
use crate::pipeline::{Run, valid_sections};
use crate::{Language, Options};

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct ExplainOptions {
    /// The passes to run first. The default is `sroa`.
    pub passes: Option<Vec<String>>,
    /// A whole pipeline, in the place of `passes`. Only its passes before the one that the lesson shows are run.
    pub pipeline: Option<Vec<String>>,
    /// Whether to lower nested regions to blocks after those passes, so that they show as a graph.
    pub lowered: bool,
    pub language: Option<Language>,
    /// The default is pruned.
    pub placement: Option<Placement>,
    /// A symbol without its `@`, or a demangled name. By default a lesson takes the first function with a slot, and
    /// `explain` all.
    pub function: Option<String>,
    /// The one slot that a lesson follows. The default is all.
    pub slot: Option<String>,
    /// Whether to refuse the faults that we would tolerate although LLVM 22 or MLIR 22 refuses them.
    pub strict: bool,
}

impl ExplainOptions {
    /// Reads all sections of a text, and takes them through the passes that come before the lesson.
    pub(super) fn read(&self, text: &str) -> Result<Vec<Run>, Vec<Diagnostic>> {
        let mut passes = match (&self.passes, &self.pipeline) {
            (Some(passes), _) => passes.clone(),
            (None, Some(pipeline)) => {
                let steps = pipeline.iter().flat_map(|name| steps_of(name));
                steps.take_while(|pass| !pass.ends_with(cytron::PASS)).map(String::from).collect()
            }
            (None, None) => vec!["sroa".into()],
        };
        if self.lowered {
            passes.push("convert-scf-to-cf".into());
        }
        let options = Options {
            passes: Some(passes),
            language: self.language,
            strict: self.strict,
            ..Options::default()
        };
        valid_sections(Variables::Reassignable, text, &options)
    }

    /// The symbol of the function that these options name. A name that fits no function is returned as it is.
    pub(super) fn symbol(&self, sections: &[Run]) -> Result<Option<String>, Vec<Diagnostic>> {
        let Some(name) = &self.function else { return Ok(None) };
        let symbol = symbol_meant(sections, name).map_err(|error| vec![error])?;
        Ok(Some(symbol.unwrap_or(name).into()))
    }

    /// The position of the slot that these options name, if the function has it.
    pub(super) fn followed_slot(&self, analysis: &Analysis) -> Option<usize> {
        analysis.slots.iter().position(|slot| Some(&slot.name) == self.slot.as_ref())
    }
}
