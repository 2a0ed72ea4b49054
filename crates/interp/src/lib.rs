//! The reference semantics of the IR. The interpreter shares no lowering with the passes or the back end, so
//! that each is a check on the other. Only the arithmetic of [`phiground_ir::eval`] is common to all three.
//!
//! A function is translated at its first call into [`code`] for a register [`machine`]. Registers and
//! [`memory`] are both strings of [`word`]s, in which each bit is 0, 1, uninitialised or poison. A run ends
//! in an [`Observation`], which holds all that can be seen of it from outside.
//!
//! To compare two programs, the interpreter also has a model of the [`environment`], which stands in for
//! undefined functions, and a check for [`refinement`] between two observations.

mod arguments;
mod code;
mod compute;
mod datum;
mod environment;
mod hooks;
mod image;
mod inspect;
mod library;
mod linker;
mod machine;
mod memory;
mod program;
mod refinement;
mod repr;
mod scalars;
mod stop;
mod struct_argument;
mod target;
mod translate;
mod variadic;
mod word;

use std::collections::BTreeMap;
use std::sync::Arc;

use phiground_ir::{BodyId, Diagnostic, Edge, Module};

pub use arguments::{Parameter, ParameterKind, parameters, required_parameters};
pub use datum::{Datum, NumberFormat};
pub use environment::{EnvironmentModel, ExternalEvents, TraceLength, UnknownCall};
pub use linker::{EntryPoint, entry_points};
pub use refinement::{Difference, Refinement, RefinementChecker};
pub use stop::Cause;

/// Runs the functions of one verified module. Each run starts from fresh globals.
pub struct Interpreter<'a> {
    program: program::Program<'a>,
    /// The memory of the last run. The next run starts by rolling this memory back.
    image: Option<image::Image>,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The limit on work. Each op costs one unit of fuel, and an op that moves much memory costs more.
    pub fuel: u64,
    /// The limit in bytes on globals, stack and heap together.
    pub memory: u64,
    /// How many calls may be open at once.
    pub depth: usize,
    /// Whether to fill in [`Observation::globals`].
    pub watch_globals: bool,
    /// The seed decides what unknown functions return, if the interpreter has a [`EnvironmentModel`].
    pub seed: u64,
    /// The run stops once its trace is this long, so that two runs that never end can be compared.
    pub stop_after: Option<TraceLength>,
    /// Whether to give objects other addresses than usual, which shows whether a run depends on them.
    pub moves_objects: bool,
}

/// All that can be seen of one run from outside: how it ended, what it printed and what it left in memory.
#[derive(Clone, Debug)]
pub struct Observation {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// For `stdout` and then `stderr`, true at each position that holds padding or another unspecified byte.
    unspecified: [Vec<bool>; 2],
    /// The last contents of each pointer or memref argument, with the argument's position.
    pub buffers: Vec<(usize, Datum)>,
    /// A warning at the last op that made poison, if a result or a buffer is poison.
    pub poison: Option<Diagnostic>,
    pub globals: Globals,
    pub executed: Executed,
    /// The unknown calls and volatile stores, which are recorded only under a [`EnvironmentModel`].
    pub events: ExternalEvents,
    /// The edges that the run took in its entry function. They are recorded only under a
    /// [`EnvironmentModel`].
    pub edges_taken: Vec<Edge>,
}

/// The values of the globals that can be written, by their names.
#[derive(Clone, Debug, Default)]
pub struct Globals {
    /// The values before the run. All runs of one interpreter share them.
    pub initial: Arc<BTreeMap<String, Datum>>,
    /// The last values of the globals that the run wrote.
    pub written: BTreeMap<String, Datum>,
}

impl Globals {
    pub fn last_value(&self, name: &str) -> Option<&Datum> {
        self.written.get(name).or_else(|| self.initial.get(name))
    }
}

#[derive(Clone, Debug)]
pub enum Ending {
    Returned(Vec<Datum>),
    /// The program called `exit`.
    Exited(i32),
    Stopped(Cause, Diagnostic),
}

/// Counts of the work that a run did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Executed {
    /// The number of ops run, apart from constants and debug records.
    pub ops: u64,
    pub loads: u64,
    pub stores: u64,
    pub fuel: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            fuel: 1_000_000_000,
            memory: 256 << 20,
            depth: 200_000,
            watch_globals: false,
            seed: 0,
            stop_after: None,
            moves_objects: false,
        }
    }
}

impl Settings {
    /// Takes a limit on fuel as users give it: `None` keeps the current limit, and zero means no limit.
    pub fn with_fuel(self, fuel: Option<u64>) -> Self {
        Self { fuel: fuel.map_or(self.fuel, |fuel| if fuel == 0 { u64::MAX } else { fuel }), ..self }
    }
}

impl<'a> Interpreter<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { program: program::Program::new(module, None), image: None }
    }

    /// An interpreter for comparisons, in which the `model` stands in for unknown functions and variables.
    pub fn with_model(module: &'a Module, model: EnvironmentModel) -> Self {
        Self { program: program::Program::new(module, Some(model)), image: None }
    }

    /// Calls the function that has this body. Fails if the arguments do not suit its parameters.
    pub fn run(
        &mut self,
        body: BodyId,
        arguments: &[String],
        settings: Settings,
    ) -> Result<Observation, Diagnostic> {
        let values = arguments::parse(self.program.module, body, self.program.is_main(body), arguments)?;
        let image = image::Image::fresh(self.image.take(), &self.program, settings);
        Ok(machine::run(&mut self.program, self.image.insert(image), body, &values, settings))
    }
}
