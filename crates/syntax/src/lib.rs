//! The readers and printers: text to [`Module`] and back, with source maps.
//!
//! Each language has a module here: [`mlir`], [`llvm`] and [`tac`]. The private modules are what they share:
//!
//! - For reading: `cursor` scans the text, `labels` keys tables by name, `damage` recognises mangled pastes,
//!   `tolerance` notes faults that we accept, and `expansion` bounds the text that aliases stand for.
//! - For printing: `output` holds the text and its source map, and `unique` chooses names.
//! - For speed alone: `line_memo`, `capacity` and `shares`.

mod capacity;
mod cursor;
mod damage;
mod expansion;
mod labels;
mod line_memo;
pub mod llvm;
pub mod mlir;
mod output;
mod shares;
pub mod tac;
mod tolerance;
mod unique;

pub use cursor::is_space;
use phiground_ir::{Diagnostic, Module, SourceMap};

/// What a reader made of a text.
pub struct Reading {
    /// After a syntax error the module is empty. After a wrong name or type it is whole, and can be verified.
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

/// Stops a reader at the limits on ops and bodies, before the IR fills the memory. A reader whose ops each take
/// several bytes of text may pass zero for `ops`, since the driver counts them afterwards.
#[inline]
fn check_size(module: &Module, ops: usize, cursor: &cursor::Cursor) -> cursor::Parse {
    let here = phiground_ir::Span::new(cursor.position(), cursor.position());
    phiground_ir::limits::IrSize { ops, bodies: module.bodies.len() - 1 }.check(here)
}
