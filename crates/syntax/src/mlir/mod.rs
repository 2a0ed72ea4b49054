//! MLIR text, as `mlir-opt` 22 reads and writes it.
//!
//! Regions nest without recursion: the function that reads or prints an op returns whenever it comes to
//! a region, and is called again after it, with the number of regions done.

mod detect;
mod faults;
mod forms;
mod llvm_text;
mod print;
mod read;

pub use detect::is_definition;
pub use print::{Style, print};
pub use read::read;
