//! The back end's interface. It selects no instructions yet, and so refuses every function.

use phiground_ir::{Diagnostic, Listing, Module};

#[derive(Clone, Copy, Default)]
pub enum Syntax {
    #[default]
    Att,
    Intel,
}

#[derive(Default)]
pub struct Options {
    pub syntax: Syntax,
    pub source_map: bool,
}

#[derive(Default)]
pub struct Assembly {
    pub listing: Listing,
    pub instructions: usize,
    pub memory_accesses: usize,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn compile(module: &mut Module, _: &Options) -> Assembly {
    let refusals =
        module.functions().map(|(function, _)| Diagnostic::error(function.span(), "cannot compile this"));
    Assembly { diagnostics: refusals.collect(), ..Assembly::default() }
}
