//! Cutting a module down to one function and what that needs, so that the rest is still a valid module.
//!
//! - `choice` finds the function that a name means.
//! - `symbols` removes the functions and globals that are not needed, and the bodies of the other functions.
//! - `definitions` then does the same for types, attributes and metadata.

mod choice;
mod definitions;
mod symbols;

use phiground_ir::verify::verify;
use phiground_ir::{BodyId, Diagnostic};

use crate::pipeline::{Run, blame};
use crate::report::Counts;
use choice::NoChoice;
pub use choice::symbol_meant;

/// The search for one function through the sections of a text.
pub struct FunctionSearch<'a> {
    name: &'a str,
    sections_left: usize,
    /// Whether some section has had the function, or an error of its own.
    is_settled: bool,
    /// The error to give if no section has the function.
    miss: Option<Diagnostic>,
}

#[derive(PartialEq)]
pub enum Section {
    Wanted,
    Unwanted,
}

impl<'a> FunctionSearch<'a> {
    pub fn new(name: &'a str, sections: usize) -> Self {
        Self { name, sections_left: sections, is_settled: false, miss: None }
    }

    /// Cuts the next section, which has been verified. If no section has the function, the last one gets the error.
    pub fn cut(&mut self, run: &mut Run) -> Section {
        self.sections_left -= 1;
        if run.ok {
            let errors = match choice::choose(&run.module, self.name) {
                Ok(function) => cut_to(function, run),
                Err(NoChoice::Ambiguous(error)) => vec![error],
                Err(NoChoice::Missing(error)) => {
                    // An error with a suggestion says more than one without.
                    if self.miss.as_ref().is_none_or(|earlier| earlier.notes.len() < error.notes.len()) {
                        self.miss = Some(error);
                    }
                    if self.is_settled || self.sections_left > 0 {
                        return Section::Unwanted;
                    }
                    Vec::from_iter(self.miss.take())
                }
            };
            run.ok = errors.is_empty();
            run.diagnostics.extend(errors);
        }
        self.is_settled = true;
        Section::Wanted
    }
}

/// Returns the verifier's errors on what is left, of which there should be none.
fn cut_to(function: BodyId, run: &mut Run) -> Vec<Diagnostic> {
    symbols::keep_needed(&mut run.module, function);
    definitions::keep_needed(run);
    run.module.show_changes_from_now();
    if let Some(input) = run.stages.last_mut() {
        input.counts = Counts::of(&run.module);
    }
    verify(&run.module).errors.into_iter().map(|error| blame("cutting out the function", error)).collect()
}
