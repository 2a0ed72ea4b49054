//! The reference semantics of the IR. The interpreter shares no lowering with the passes or the back end, so
//! that each is a check on the other. Only the arithmetic of [`phiground_ir::eval`] is common to all three.
//!
//! A function is translated at its first call into [`code`] for a register [`machine`]. Registers and
//! [`memory`] are both strings of [`word`]s, in which each bit is 0, 1, uninitialised or poison.

mod arguments;
mod code;
mod compute;
mod datum;
mod hooks;
mod image;
mod inspect;
mod judge;
mod library;
mod linker;
mod machine;
mod memory;
mod program;
mod record;
mod scalars;
mod shape;
mod stop;
mod target;
mod translate;
mod variadic;
mod word;
mod world;

use std::collections::BTreeMap;
use std::sync::Arc;

use phiground_ir::{BodyId, Diagnostic, Edge, Module};

pub use arguments::{Parameter, ParameterKind, parameters, required_parameters};
pub use datum::{Datum, Style};
pub use judge::{Judge, Judgement};
pub use linker::{EntryPoint, entry_points};
pub use stop::Cause;
pub use world::{Extent, Model, Observations, UnknownCall};

/// Runs the functions of one verified module. Each run starts from fresh globals.
pub struct Interpreter<'a> {
    program: program::Program<'a>,
    /// The memory of the last run, from which that of the next is made.
    image: Option<image::Image>,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// One unit for each op, and more for one that moves much memory.
    pub fuel: u64,
    /// In bytes, for globals, stack and heap together.
    pub memory: u64,
    /// How many calls may be open at once.
    pub depth: usize,
    /// Whether to fill in [`Observation::globals`].
    pub watch_globals: bool,
    /// Decides the answers of unknown functions, where the interpreter has a [`Model`].
    pub seed: u64,
    /// Ends the run once it has shown this much, so that two runs that never end can be compared.
    pub stop_after: Option<Extent>,
    /// Gives the objects of the run other addresses, which shows whether its outcome depends on them.
    pub moves_objects: bool,
}

#[derive(Clone, Debug)]
pub struct Observation {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// For each of those two streams, true at the positions that hold padding or other unspecified bytes.
    unspecified: [Vec<bool>; 2],
    /// What each pointer or memref argument points at in the end, by its position.
    pub buffers: Vec<(usize, Datum)>,
    /// The last op that made poison, if there was one and a result or a buffer is poison.
    pub poison: Option<Diagnostic>,
    pub globals: Globals,
    pub executed: Executed,
    /// Empty unless the interpreter has a [`Model`], as is `edges_taken`.
    pub observations: Observations,
    /// The edges between blocks that the run took in the function that it started with.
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Executed {
    /// Constants and debug records do not count.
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
    /// As users give it: zero means no limit.
    pub fn with_fuel(self, fuel: Option<u64>) -> Self {
        Self { fuel: fuel.map_or(self.fuel, |fuel| if fuel == 0 { u64::MAX } else { fuel }), ..self }
    }
}

impl<'a> Interpreter<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { program: program::Program::new(module, None), image: None }
    }

    /// An interpreter for comparisons, in which the `model` stands in for unknown functions and variables.
    pub fn with_model(module: &'a Module, model: Model) -> Self {
        Self { program: program::Program::new(module, Some(model)), image: None }
    }

    /// Calls the function that has this body. It is an error if the arguments do not suit it.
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
