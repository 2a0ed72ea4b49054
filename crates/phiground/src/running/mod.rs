//! Running programs: one function before and after the passes, or two programs against each other.

mod compare;
pub(crate) mod entries;
pub(crate) mod evidence;
mod execution;
pub(crate) mod pairing;
mod run;
pub(crate) mod tester;
mod trials;

pub use compare::{
    CompareOptions, Comparison, FunctionComparison, Progress, Witness, compare, compare_with_progress,
};
pub use entries::{FunctionInfo, ParameterInfo, functions};
pub use execution::{Agreement, Binding, Ending, Executed, Execution, Printed};
pub use run::{Argument, RunOptions, RunResult, run};
