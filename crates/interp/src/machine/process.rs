//! The life of a process, from its constructors to its last exit handler.

use phiground_ir::BodyId;

use super::Machine;
use crate::arguments::process_arguments;
use crate::hooks::Phase;
use crate::library::Handler;
use crate::stop::{Cleanup, Result, Stop};
use crate::word::{Word, Words};

impl Machine<'_, '_> {
    /// Runs the constructors, then the entry function, then whichever exit handlers its way of ending calls
    /// for.
    pub(super) fn start(&mut self, body: BodyId) -> Result<Vec<Words>> {
        let entry = self.program.address_of_function(body);
        let entry = entry.ok_or_else(|| Stop::unsupported("a function inside another"))?;
        if self.settings.moves_objects {
            self.state.memory.shuffle_addresses()?;
        }
        for argument in self.arguments {
            self.values.push(argument.place(&mut self.state.memory)?);
        }
        self.state.charge_for_bulk_bytes();
        let values = self.values.clone();
        let mut ending = self.run_constructors().and_then(|()| self.run_to_end(entry, &values));
        let mut destructors = None;
        loop {
            let cleanup = match ending {
                Ok(_) => Cleanup::Full,
                Err(Stop::Exit(_, cleanup)) => cleanup,
                Err(Stop::Fault(_)) => return ending,
            };
            let Some(Handler { function, argument }) = self.next_handler(cleanup, &mut destructors)? else {
                if cleanup != Cleanup::Full {
                    self.library.stdout.discard_buffer();
                }
                return ending;
            };
            // The frames that `exit` has left are abandoned, and their slots stay valid.
            self.frames.clear();
            self.lower_segments.clear();
            if let Err(stop) = self.run_to_end(function, &[[Word::new(argument)][..].into()]) {
                ending = Err(stop);
                // glibc runs all destructors as one handler, so an `exit` in one of them skips the others.
                destructors.iter_mut().for_each(Vec::clear);
            }
        }
    }

    fn run_constructors(&mut self) -> Result<()> {
        let constructors = self.program.hooks.functions(Phase::Start, self.program, &self.state.memory)?;
        if !constructors.is_empty() {
            let arguments = process_arguments().map(|argument| argument.place(&mut self.state.memory));
            let arguments = arguments.into_iter().collect::<Result<Vec<_>>>()?;
            for constructor in constructors {
                self.run_to_end(constructor, &arguments)?;
            }
        }
        Ok(())
    }

    /// The destructors run after the handlers that were registered before them. Once they have started,
    /// `destructors` holds those that are left, with the next one last.
    fn next_handler(
        &mut self,
        cleanup: Cleanup,
        destructors: &mut Option<Vec<u64>>,
    ) -> Result<Option<Handler>> {
        if cleanup != Cleanup::Full {
            return Ok(self.library.exit_handlers.take_next(cleanup));
        }
        if destructors.is_none() {
            if let Some(handler) = self.library.exit_handlers.take_next(cleanup) {
                return Ok(Some(handler));
            }
            let functions = self.program.hooks.functions(Phase::End, self.program, &self.state.memory)?;
            *destructors = Some(functions.into_iter().rev().collect());
        }
        let destructor =
            destructors.as_mut().and_then(Vec::pop).map(|function| Handler { function, argument: 0 });
        Ok(destructor.or_else(|| self.library.exit_handlers.take_next(cleanup)))
    }
}
