//! Phiground's Rust API. It does no I/O, and bad input is a result, never a panic.
//!
//! ```
//! let text = "func.func @one() -> i32 {
//!     %x = memref.alloca() : memref<i32>
//!     %c = arith.constant 1 : i32
//!     memref.store %c, %x[] : memref<i32>
//!     %v = memref.load %x[] : memref<i32>
//!     return %v : i32
//! }";
//! let compilation = phiground::compile(text, &phiground::Options::default());
//! assert!(compilation.verifier.ok);
//! assert!(compilation.ir.contains("return %c : i32"));
//! ```

mod compile;
mod cut;
mod debug_map;
mod demangle;
mod detection;
mod expectations;
mod grading;
mod language;
mod lesson;
mod maps;
mod mistakes;
mod options;
mod outline;
mod pipeline;
mod positions;
mod report;
mod running;
mod slot_report;
mod source;
mod transcript;
mod translate;
mod variables;
mod verdicts;

pub use compile::{Codegen, Compilation, compile};
pub use debug_map::{DebugMap, DebugVariable};
pub use demangle::SymbolName;
pub use expectations::unmet_expectations;
pub use grading::{Finding, FindingKind, Grade, GradeOptions, Grading, Mark, grade, grade_with_progress};
pub use language::Language;
pub use lesson::*;
pub use maps::{Maps, SourceMap};
pub use options::{Emit, Options, PassInfo, Syntax, passes};
pub use outline::{Fold, FoldKind, Folds, FunctionOutline};
pub use phiground_ir as ir;
pub use phiground_ir::limits::MAX_TEXT_BYTES;
pub use positions::{IndexRange, Place, Positions};
pub use report::{Counts, Diagnostic, Note, Report, Severity, Stage, Tally};
pub use running::*;
pub use slot_report::{FunctionReport, SlotReport, report};
pub use translate::{Job, Target, Translation, translate};
pub use variables::{SourceName, VariableMap};
pub use verdicts::{Merge, Outcome, Slot};
