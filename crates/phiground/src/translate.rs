//! `translate`, which gives the command line one output, the IR or the assembly. Unlike `compile`, it spends no time
//! on source maps.

use phiground_ir::{Diagnostic, Severity, Span};

use crate::language::Variables;
use crate::pipeline::{ASSEMBLY_DIVIDER, Run, RunMode, append, run_sections};
use crate::{Options, verdicts};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Ir,
    Assembly,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub target: Target,
    pub options: Options,
    /// Whether `// -----` lines divide the text into modules.
    pub split: bool,
    /// Whether to add the passes' warnings, and the verdict on each slot as a note, function by function.
    pub report: bool,
}

#[derive(Debug, Default)]
pub struct Translation {
    /// The output of every section, and of every function in it, that had no error.
    pub text: String,
    /// The diagnostics of all sections, with spans that count bytes.
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads `text`, runs the passes, and prints the target that `job` asks for.
pub fn translate(text: &str, job: &Job) -> Translation {
    let mut translation = Translation::default();
    let mut budget = phiground_x86::Budget::default();
    let mode =
        RunMode { variables: Variables::Reassignable, splits_at_markers: job.split, detailed: job.report };
    let mut advice = None;
    let refusal = run_sections(text, &job.options, mode).and_then(|mut runs| {
        runs.try_for_each(|run| {
            advice = advice.or_else(|| verdicts::advice(&run));
            translation.add(run, job, &mut budget)
        })
    });
    translation
        .diagnostics
        .extend(advice.map(|advice| Diagnostic::new(Severity::Note, Span::default(), advice)));
    translation.diagnostics.extend(refusal.err());
    translation
}

impl Translation {
    fn add(&mut self, mut run: Run, job: &Job, budget: &mut phiground_x86::Budget) -> Result<(), Diagnostic> {
        self.diagnostics.append(&mut run.diagnostics);
        if !run.ok {
            return Ok(());
        }
        self.diagnostics.extend(verdicts::notes(&run));

        let (divider, text) = match job.target {
            Target::Ir => (run.divider(job.options.emit), run.print(job.options.emit, false).text),
            Target::Assembly => {
                let assembly = run.assemble(&job.options.back_end(job.report), budget);
                self.diagnostics.extend(assembly.diagnostics);
                (ASSEMBLY_DIVIDER, assembly.listing.text)
            }
        };
        append(&mut self.text, divider, text).map(drop)
    }
}
