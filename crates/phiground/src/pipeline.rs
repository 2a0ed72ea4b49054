//! One section from text to a verified module, through the passes. The driver owns the checking: the
//! verifier runs on the input and after every pass.

use std::ops::Range;

use phiground_ir::debug_info::DebugInfo;
use phiground_ir::limits::{IrSize, MAX_OUTPUT_BYTES, MAX_SECTIONS_HELD, too_many};
use phiground_ir::verify::{Checked, MAX_ERRORS, verify, verify_bodies, verify_input};
use phiground_ir::{Diagnostic, Listing, Module, SourceMap, Span};
use phiground_passes::{Budgets, Log, Pass};
use phiground_syntax::{Reading, mlir};
use phiground_x86 as x86;

use crate::cut::{FunctionSearch, Section};
use crate::debug_map::SectionDebugMap;
use crate::language::Variables;
use crate::outline::Outline;
use crate::report::Counts;
use crate::source::{self, Sections};
use crate::variables::Variable;
use crate::verdicts::{self, FinalVerdict};
use crate::{Emit, Language, Options};

/// One section of a text, and what reading it and running the passes have made of it.
pub struct Run {
    pub language: Language,
    pub module: Module,
    /// Whether the module is valid and has been through all passes.
    pub ok: bool,
    pub diagnostics: Vec<Diagnostic>,
    /// The source map of the input. Empty unless the run is detailed.
    pub input_map: SourceMap,
    /// Empty unless the run is detailed and the options ask for a debug map.
    pub debug_map: SectionDebugMap,
    /// The part of the text that was read.
    pub section: Span,
    /// The input's functions and the names of its symbols. Empty unless the run is detailed.
    pub outline: Outline,
    /// The input's slots. Empty unless the run is detailed.
    pub variables: Vec<Variable>,
    /// A record for the input and one for each pass. Empty unless the run is detailed.
    pub stages: Vec<StageRecord>,
    /// What became of each slot, in the order of the text. Empty unless the run is detailed.
    pub verdicts: Vec<FinalVerdict>,
}

/// The state of the module after reading, or after one pass.
pub struct StageRecord {
    pub name: &'static str,
    pub ok: bool,
    pub checked: Checked,
    pub changes: Vec<(&'static str, usize)>,
    pub counts: Counts,
}

/// How the caller wants a text run, apart from the user's [`Options`].
#[derive(Clone, Copy)]
pub struct RunMode {
    pub variables: Variables,
    /// Whether `// -----` lines divide sections.
    pub splits_at_markers: bool,
    /// Whether to collect what the report and the page show.
    pub detailed: bool,
}

impl RunMode {
    /// The mode in which the page compiles.
    pub const DETAILED: Self =
        Self { variables: Variables::Reassignable, splits_at_markers: true, detailed: true };
}

/// Runs each section in turn, so that only one module is in memory at a time.
pub fn run_sections<'a>(
    text: &'a str,
    options: &'a Options,
    RunMode { variables, splits_at_markers, detailed }: RunMode,
) -> Result<impl Iterator<Item = Run> + 'a, Diagnostic> {
    let passes = options.pipeline()?;
    let Sections { text, ranges, mut left_out } = source::sections(text, splits_at_markers)?;
    let mut budgets = Budgets::default();
    let mut search = options.function.as_deref().map(|name| FunctionSearch::new(name, ranges.len()));
    Ok(ranges.into_iter().filter_map(move |section| {
        let (language, mut reading) = read(variables, &text, section.clone(), options.language, detailed);
        reading.diagnostics.extend(left_out.take_diagnostics(language, &reading.module));
        if options.strict {
            reading.diagnostics.iter_mut().for_each(Diagnostic::make_strict);
        }
        let mut run = Run::new(language.unwrap_or_default(), Span::new(section.start, section.end), reading);
        let mut log = Log { detailed, budgets, ..Log::default() };
        run.verify(None, &mut log);
        if search.as_mut().is_some_and(|search| search.cut(&mut run) == Section::Unwanted) {
            return None;
        }
        run.run_pipeline(&passes, options, &mut log);
        budgets = log.budgets;
        Some(run)
    }))
}

/// Runs all sections of a text and holds them at once, or else returns the text's errors. The limits on the size of
/// the IR apply to the sum of the sections.
pub fn valid_sections(
    variables: Variables,
    text: &str,
    options: &Options,
) -> Result<Vec<Run>, Vec<Diagnostic>> {
    let mut runs = Vec::new();
    let mut size = IrSize::default();
    let mode = RunMode { variables, splits_at_markers: true, detailed: false };
    for run in run_sections(text, options, mode).map_err(|error| vec![error])? {
        size.add_module(&run.module);
        size.check(Span::default()).map_err(|error| vec![*error])?;
        if runs.len() == MAX_SECTIONS_HELD {
            return Err(vec![*too_many(MAX_SECTIONS_HELD, "sections", Span::default())]);
        }
        runs.push(run);
    }
    if runs.iter().all(|run| run.ok) {
        Ok(runs)
    } else {
        Err(runs.into_iter().flat_map(|run| run.diagnostics).collect())
    }
}

/// Reads one section, in `language` or else in the one that is detected. Also returns that language, unless the
/// section is in none of ours.
fn read(
    variables: Variables,
    text: &str,
    section: Range<usize>,
    language: Option<Language>,
    source_map: bool,
) -> (Option<Language>, Reading) {
    let language = language.map_or_else(|| crate::detection::detect(text, section.clone()), Ok);
    let reading = match &language {
        Ok(language) => language.row().reader(variables)(text, section, source_map),
        Err(error) => Reading::failed(Vec::new(), error.clone()),
    };
    let mut size = IrSize::default();
    size.add_module(&reading.module);
    match size.check(Span::default()) {
        Err(error) if !reading.diagnostics.iter().any(Diagnostic::is_error) => {
            (language.ok(), Reading::failed(reading.diagnostics, *error))
        }
        _ => (language.ok(), reading),
    }
}

impl Run {
    fn new(language: Language, section: Span, Reading { module, map, diagnostics }: Reading) -> Self {
        Self {
            language,
            module,
            ok: !diagnostics.iter().any(Diagnostic::is_error),
            diagnostics,
            input_map: map,
            debug_map: SectionDebugMap::default(),
            section,
            outline: Outline::default(),
            variables: Vec::new(),
            stages: Vec::new(),
            verdicts: Vec::new(),
        }
    }

    /// Takes a verified module through the passes, and puts the diagnostics and the verdicts in order.
    fn run_pipeline(&mut self, passes: &[&Pass], options: &Options, log: &mut Log) {
        if self.ok && log.detailed {
            self.survey(options);
        }
        self.transform(passes, log);
        self.verdicts = verdicts::conclude(self, passes, log);
        if passes.is_empty() {
            (self.language.row().name_values)(&mut self.module, &[]);
        }
        self.diagnostics.append(&mut log.diagnostics);
        self.diagnostics.sort_by_key(|diagnostic| (diagnostic.severity, diagnostic.span));
        self.diagnostics.dedup();
        if !self.ok {
            self.diagnostics.truncate(MAX_ERRORS);
        }
    }

    /// Notes the facts about the input that the passes would destroy.
    fn survey(&mut self, options: &Options) {
        let debug_info = DebugInfo::new(&self.module);
        self.outline = Outline::collect(&self.module, &debug_info);
        self.variables = Variable::collect(&self.module, &debug_info);
        if options.debug_map {
            self.debug_map = SectionDebugMap::collect(&self.module, &debug_info);
        }
    }

    pub fn tolerated_faults(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_tolerated_fault())
    }

    /// Runs the passes and verifies the module after each, for as long as it is valid.
    pub fn transform(&mut self, passes: &[&Pass], log: &mut Log) {
        for pass in passes {
            if self.ok {
                let value_counts: Vec<usize> =
                    self.module.bodies.values().map(|body| body.value_count()).collect();
                (pass.run)(&mut self.module, log);
                (self.language.row().name_values)(&mut self.module, &value_counts);
                self.verify(Some(pass), log);
            }
        }
    }

    /// Verifies the module as it was read, or as the pass `after` has left it.
    fn verify(&mut self, after: Option<&Pass>, log: &mut Log) {
        let mut verification =
            if after.is_some() { verify(&self.module) } else { verify_input(&self.module) };
        self.ok &= verification.errors.is_empty();
        // An op in which the reader has found an error would otherwise get a second one for the same mistake.
        let reader_errors =
            self.diagnostics.iter().filter(|error| error.is_error() && !error.is_tolerated_fault());
        let reported = reader_errors.map(|error| error.span.from as usize);
        verification
            .errors
            .retain(|error| !reported.clone().any(|start| error.span.range().contains(&start)));
        self.diagnostics.extend(verification.errors.into_iter().map(|error| match after {
            Some(pass) => blame(pass.name, error),
            None => error,
        }));
        if log.detailed {
            self.stages.push(StageRecord {
                name: after.map_or("input", |pass| pass.name),
                ok: self.ok,
                checked: verification.checked,
                changes: std::mem::take(&mut log.changes),
                counts: Counts::of(&self.module),
            });
        }
    }

    /// Rewrites what the back end does not take, and compiles the module.
    pub fn assemble(&mut self, options: &x86::Options, budget: &mut x86::Budget) -> x86::Assembly {
        let mut changed = phiground_passes::flatten_functions(&mut self.module);
        let mut legalised = phiground_passes::legalise(&mut self.module, budget);
        changed.append(&mut legalised.changed);
        changed.sort_unstable();
        changed.dedup();
        if !changed.is_empty() {
            let errors = verify_bodies(&self.module, &changed).errors;
            if !errors.is_empty() {
                let diagnostics =
                    errors.into_iter().map(|error| blame("lowering for the back end", error)).collect();
                return x86::Assembly { diagnostics, ..x86::Assembly::default() };
            }
        }
        let mut assembly = x86::compile_within(&self.module, options, budget);
        legalised.restore_values(&mut assembly.listing.map);
        assembly.diagnostics.append(&mut legalised.errors);
        assembly
    }

    pub fn print(&self, emit: Option<Emit>, source_map: bool) -> Listing {
        match emit {
            None => (self.language.row().print)(&self.module, source_map),
            Some(Emit::Mlir) => mlir::print(&self.module, mlir::Style::Custom, source_map),
            Some(Emit::Generic) => mlir::print(&self.module, mlir::Style::Generic, source_map),
        }
    }

    /// The line that goes between the printed IR of two sections.
    pub fn divider(&self, emit: Option<Emit>) -> &'static str {
        self.printed_language(emit).row().divider
    }

    pub fn printed_language(&self, emit: Option<Emit>) -> Language {
        if emit.is_some() { Language::Mlir } else { self.language }
    }
}

/// Tells the user that one of our own steps made the module invalid.
pub fn blame(step: &str, error: Diagnostic) -> Diagnostic {
    error.help(format!("{step} caused this: it is a fault in Phiground, not in your input"))
}

pub const ASSEMBLY_DIVIDER: &str = "\n# -----\n";

/// Adds the output of a section to that of the earlier ones, and returns where it starts.
pub fn append(whole: &mut String, divider: &str, part: String) -> Result<u32, Diagnostic> {
    let length = part.len();
    if whole.len() + length > MAX_OUTPUT_BYTES {
        let message = format!("the output is larger than the limit of {} MiB", MAX_OUTPUT_BYTES >> 20);
        return Err(Diagnostic::error(Span::default(), message));
    }
    if whole.is_empty() {
        *whole = part;
    } else if length > 0 {
        whole.extend([divider, &part]);
    }
    Ok((whole.len() - length) as u32)
}
