//! Text to [`Module`] and back, with source maps.

mod cursor;
mod damage;
mod expansion;
mod labels;
pub mod llvm;
pub mod mlir;
mod output;
mod repeats;
mod room;
mod shares;
mod stencils;
pub mod tac;
mod tolerance;
mod unique;

pub use cursor::is_space;
use phiground_ir::{Diagnostic, Module, SourceMap};

/// What a reader made of a text.
pub struct Reading {
    /// After a syntax error this is empty. After a wrong name or type it is whole, and can be verified.
    pub module: Module,
    pub map: SourceMap,
    pub diagnostics: Vec<Diagnostic>,
}

impl Reading {
    /// The outcome of a text that could not be read to its end.
    pub fn failed(mut diagnostics: Vec<Diagnostic>, error: Diagnostic) -> Self {
        diagnostics.push(error);
        Self { module: Module::default(), map: SourceMap::default(), diagnostics }
    }
}
