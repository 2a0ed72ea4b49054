//! `compile`, which gives the page all of its outputs at once: the IR, the report and the assembly, linked by source
//! maps.

use phiground_ir::{self as ir, Span};
use serde::Serialize;

use crate::demangle::SymbolName;
use crate::maps::Maps;
use crate::outline::{Folds, FunctionOutline, folds, marks};
use crate::pipeline::{ASSEMBLY_DIVIDER, Run, RunMode, append, run_sections};
use crate::positions::{IndexRange, Positions, Utf16};
use crate::report::{Diagnostic, Report};
use crate::verdicts::{self, Numbering};
use crate::{Language, Options};

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Compilation {
    /// The language that was read.
    pub language: Language,
    /// The IR after the passes. Empty unless `verifier.ok`.
    pub ir: String,
    /// x86-64 assembly for that IR. Empty unless `verifier.ok`.
    pub asm: String,
    pub verifier: Report,
    pub codegen: Codegen,
    /// The functions that have a body, in the order of the input.
    pub functions: Vec<FunctionOutline>,
    /// The names that mangled symbols stand for. The source maps say where each is mentioned.
    pub symbols: Vec<SymbolName>,
    pub folds: Folds,
    pub maps: Maps,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Codegen {
    pub instructions: usize,
    pub memory_accesses: usize,
    /// An error for each function that the back end cannot compile, and its notes on the others.
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads, verifies, transforms and compiles `text`. Sections between `// -----` lines are compiled one by one, and
/// their outputs are joined.
pub fn compile(text: &str, options: &Options) -> Compilation {
    let mut compiler = Compiler {
        text,
        options,
        positions: Positions::new(text),
        numbering: Numbering::default(),
        budget: phiground_x86::Budget::default(),
        result: Compilation::default(),
    };
    match run_sections(text, options, RunMode::DETAILED) {
        Ok(runs) => runs.for_each(|run| compiler.add_section(run)),
        Err(error) => compiler.result.verifier.refuse(&error),
    }
    let mut compilation = compiler.result;
    if !compilation.verifier.ok {
        compilation.verifier.slots.iter_mut().for_each(|slot| slot.function_index = None);
        return Compilation {
            language: compilation.language,
            verifier: compilation.verifier,
            ..Compilation::default()
        };
    }
    compilation.maps.directives = marks::directives(&compilation.asm);
    compilation.count_utf16(text);
    compilation
}

/// A compilation in progress. Its offsets count bytes.
struct Compiler<'a> {
    text: &'a str,
    options: &'a Options,
    positions: Positions,
    numbering: Numbering,
    budget: phiground_x86::Budget,
    result: Compilation,
}

impl Compiler<'_> {
    fn add_section(&mut self, mut run: Run) {
        self.result.language = run.language;
        self.result.verifier.add(&run, &self.positions);
        let Compilation { verifier, functions, .. } = &mut self.result;
        verdicts::list(&run, &self.positions, &mut self.numbering, functions, &mut verifier.slots);
        if !self.result.verifier.ok {
            return;
        }
        self.add_input(&mut run);
        if let Err(error) = self.add_ir(&run).and_then(|()| self.add_assembly(&mut run)) {
            self.result.verifier.refuse(&error);
        }
        self.result.symbols.extend(run.outline.symbols.into_values());
    }

    fn add_input(&mut self, run: &mut Run) {
        let Compilation { maps, symbols, .. } = &mut self.result;
        let ids = &mut self.numbering.values;
        maps.input.add_input(run, ids);
        maps.debug.add(std::mem::take(&mut run.debug_map), &run.module, ids);
        maps.variables.add(run, self.numbering.first_variable, ids);
        maps.input.symbols.extend(marks::symbols(self.text, run.section, &run.outline, symbols.len()));
        let functions = &run.input_map.functions;
        self.result.folds.input.extend(folds::find(self.text, run.section, functions, 0, run.language));
        // Freeing what has been copied leaves more memory for the back end.
        run.input_map = Default::default();
        run.variables = Vec::new();
        run.verdicts = Vec::new();
    }

    fn add_ir(&mut self, run: &Run) -> Result<(), ir::Diagnostic> {
        let emit = self.options.emit;
        let ir::Listing { text, map } = run.print(emit, true);
        let start = append(&mut self.result.ir, run.divider(emit), text)?;
        let Compilation { ir, maps, symbols, folds, .. } = &mut self.result;
        let section = Span::new(start as usize, ir.len());
        maps.ir.add(&map, start, &run.module, &mut self.numbering.values);
        maps.ir.symbols.extend(marks::symbols(ir, section, &run.outline, symbols.len()));
        folds.ir.extend(folds::find(ir, section, &map.functions, start, run.printed_language(emit)));
        for mark in &map.functions {
            if let Some(function) = self.function(run, mark.body) {
                function.ir = Some(IndexRange { from: start + mark.span.from, to: start + mark.span.to });
            }
        }
        Ok(())
    }

    fn add_assembly(&mut self, run: &mut Run) -> Result<(), ir::Diagnostic> {
        let assembly = run.assemble(&self.options.back_end(true), &mut self.budget);
        let ir::Listing { text, map } = assembly.listing;
        let start = append(&mut self.result.asm, ASSEMBLY_DIVIDER, text)?;
        let first_diagnostic = self.result.codegen.diagnostics.len();
        for mark in &map.functions {
            if let Some(function) = self.function(run, mark.body) {
                function.asm = Some(IndexRange { from: start + mark.span.from, to: start + mark.span.to });
                function.refusal =
                    assembly.refusals.get(&mark.body).map(|position| first_diagnostic + position);
            }
        }
        let Compilation { asm, maps, symbols, codegen, .. } = &mut self.result;
        let section = Span::new(start as usize, asm.len());
        maps.asm.add(&map, start, &run.module, &mut self.numbering.values);
        maps.asm.symbols.extend(marks::symbols(asm, section, &run.outline, symbols.len()));
        codegen.instructions += assembly.instructions;
        codegen.memory_accesses += assembly.memory_accesses;
        let place = |diagnostic| Diagnostic::new(diagnostic, &self.positions);
        codegen.diagnostics.extend(assembly.diagnostics.iter().map(place));
        Ok(())
    }

    /// The result's entry for a function of the current section.
    fn function(&mut self, run: &Run, body: ir::BodyId) -> Option<&mut FunctionOutline> {
        let position = run.outline.functions.get_index_of(&body)?;
        self.result.functions.get_mut(self.numbering.first_function + position)
    }
}

impl Compilation {
    /// Turns the byte offsets that were collected into UTF-16 offsets. The offsets that the report and the list of
    /// functions have into the input are in those units already.
    fn count_utf16(&mut self, input: &str) {
        fn convert<'a>(text: &str, offsets: impl Iterator<Item = &'a mut u32>) {
            let utf16 = Utf16::new(text);
            if !utf16.is_identity() {
                offsets.for_each(|offset| *offset = utf16.offset(*offset));
            }
        }
        fn ends(extent: &mut IndexRange) -> [&mut u32; 2] {
            [&mut extent.from, &mut extent.to]
        }
        let Self { maps, folds, functions, .. } = self;
        let input_folds = folds.input.iter_mut().flat_map(|fold| [&mut fold.from, &mut fold.to]);
        convert(input, maps.input.offsets_mut().chain(input_folds));
        let ir_folds = folds.ir.iter_mut().flat_map(|fold| [&mut fold.from, &mut fold.to]);
        let in_ir = functions.iter_mut().filter_map(|function| function.ir.as_mut()).flat_map(ends);
        convert(&self.ir, maps.ir.offsets_mut().chain(ir_folds).chain(in_ir));
        let in_asm = functions.iter_mut().filter_map(|function| function.asm.as_mut()).flat_map(ends);
        convert(&self.asm, maps.asm.offsets_mut().chain(&mut maps.directives).chain(in_asm));
    }
}
