//! The memory that each run starts from, with the globals in place.
//!
//! `compare` makes hundreds of runs for each function, so a run must cost only what it touches, however many
//! symbols the module has. The globals are therefore loaded once, and write-protected. The first write to a
//! global lifts its protection and records it, and only the recorded globals are inspected and put back.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::Settings;
use crate::datum::Datum;
use crate::inspect::Inspector;
use crate::memory::{Checkpoint, Memory};
use crate::program::Program;
use crate::stop::Result;

pub struct Image {
    /// The limit on memory under which the globals were loaded.
    limit: u64,
    pub memory: Memory,
    /// The state of `memory` just after loading, or the reason why the globals could not be loaded.
    pub loaded: Result<Checkpoint>,
    /// The values of the variables before any run. They are read when a run first watches the globals.
    pub initial_values: Option<Arc<BTreeMap<String, Datum>>>,
}

impl Image {
    /// Makes an image ready for a run, from that of the `previous` run where there is one.
    pub fn fresh(previous: Option<Self>, program: &Program, settings: Settings) -> Self {
        let mut image = match previous {
            Some(image) if image.limit == settings.memory => image,
            _ => Self::load(program, settings.memory),
        };
        for address in image.memory.take_written_globals() {
            program.reload(address, &mut image.memory);
        }
        if let Ok(checkpoint) = &image.loaded {
            image.memory.roll_back(checkpoint);
            if settings.watch_globals && image.initial_values.is_none() {
                let values = Inspector::new(program, &image.memory, &[], &[]).globals(program.variables());
                image.initial_values = Some(Arc::new(values));
            }
        }
        image
    }

    fn load(program: &Program, limit: u64) -> Self {
        let mut memory = Memory::new(limit);
        let loaded = program.load(&mut memory).map(|()| memory.checkpoint());
        Self { limit, memory, loaded, initial_values: None }
    }
}
