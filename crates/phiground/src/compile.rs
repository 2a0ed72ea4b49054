//! `compile`, which gives the page all of its outputs at once: the IR, the report and the assembly, linked by source
//! maps.

use serde::Serialize;

use crate::maps::{Maps, ValueIds};
use crate::pipeline::{ASSEMBLY_DIVIDER, Run, append, run_sections};
use crate::positions::Positions;
use crate::report::{Diagnostic, Report};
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
    let mut compilation = Compilation::default();
    match run_sections(text, options, true, true) {
        Ok(runs) => {
            let positions = Positions::new(text);
            let mut ids = ValueIds::default();
            let mut budget = phiground_x86::Budget::default();
            runs.for_each(|run| compilation.add(run, options, &positions, &mut ids, &mut budget));
        }
        Err(error) => compilation.verifier.refuse(&error),
    }
    if !compilation.verifier.ok {
        return Compilation {
            language: compilation.language,
            verifier: compilation.verifier,
            ..Compilation::default()
        };
    }
    compilation.maps.count_utf16(text, &compilation.ir, &compilation.asm);
    compilation
}

impl Compilation {
    /// Adds the report, the IR and the assembly of one section.
    fn add(
        &mut self,
        mut run: Run,
        options: &Options,
        positions: &Positions,
        ids: &mut ValueIds,
        budget: &mut phiground_x86::Budget,
    ) {
        self.language = run.language;
        ids.start_section();
        self.verifier.add(&run, positions, ids);
        if !self.verifier.ok {
            return;
        }
        self.maps.input.add_input(&run, ids);
        self.maps.debug.add(std::mem::take(&mut run.debug_map), &run.module, ids);
        // The input's map and the verdicts have been copied into `self`. Freeing them leaves more memory for the
        // back end.
        run.input_map = Default::default();
        run.verdicts = Vec::new();
        let listing = run.print(options.emit, true);
        let start = match append(&mut self.ir, run.divider(options.emit), listing.text) {
            Ok(start) => start,
            Err(error) => return self.verifier.refuse(&error),
        };
        self.maps.ir.add(&listing.map, start, &run.module, ids);
        drop(listing.map);

        let assembly = run.assemble(&options.back_end(true), budget);
        let start = match append(&mut self.asm, ASSEMBLY_DIVIDER, assembly.listing.text) {
            Ok(start) => start,
            Err(error) => return self.verifier.refuse(&error),
        };
        self.maps.asm.add(&assembly.listing.map, start, &run.module, ids);
        self.codegen.instructions += assembly.instructions;
        self.codegen.memory_accesses += assembly.memory_accesses;
        self.codegen
            .diagnostics
            .extend(assembly.diagnostics.iter().map(|diagnostic| Diagnostic::new(diagnostic, positions)));
    }
}
