//! The register machine that runs translated functions. Frames lie end to end in vectors, so a call takes
//! none of the host's stack.
//!
//! A *frame* holds the values of one call, in *registers* of 64 bits. *Fuel* bounds the length of a run: each
//! op costs one unit, and a run that has none left is stopped. The [`Image`] is the program's memory as
//! loaded, and is rolled back after each run so that the next one can use it.

mod calls;
mod dispatch;
mod process;
mod segments;
mod slow_path;
mod unknown;

use std::rc::Rc;

use phiground_ir::{BodyId, Context, Diagnostic, Span};

use crate::arguments::ArgumentValue;
use crate::code::{Action, Function};
use crate::image::Image;
use crate::inspect::Inspector;
use crate::library::Library;
use crate::library::sort::Sort;
use crate::memory::Memory;
use crate::program::{Program, name_of};
use crate::stop::{Cause, Fault, Result, Stop};
use crate::word::{self, Word, Words};
use crate::{Datum, Ending, Executed, ExternalEvents, Globals, Observation, Settings};

/// Runs a whole process whose entry is the function `body`, and collects what can be seen of it.
pub fn run(
    program: &mut Program,
    image: &mut Image,
    body: BodyId,
    arguments: &[ArgumentValue],
    settings: Settings,
) -> Observation {
    // An earlier run may have called this function and left its edges flagged.
    program.take_edges_taken(body);
    let memory = std::mem::replace(&mut image.memory, Memory::new(0));
    let fuel = settings.fuel;
    let context = &program.module.context;
    let state = State {
        context,
        memory,
        fuel,
        bulk_fuel: 0,
        loads: 0,
        stores: 0,
        sorts: Vec::new(),
        events: ExternalEvents::default(),
        poison_source: None,
    };
    let library = Library::new(program.target);
    let mut machine = Machine {
        program,
        settings,
        arguments,
        values: Vec::new(),
        frames: Vec::new(),
        registers: Vec::new(),
        lower_segments: Vec::new(),
        state,
        library,
    };
    let results = image.loaded.clone().and_then(|_| machine.start(body));
    let ending = results.map_err(|stop| match stop {
        Stop::Exit(status, _) => Ending::Exited(status),
        Stop::Fault(fault) => Ending::Stopped(fault.cause, machine.diagnose(*fault, body)),
    });

    let Machine { program, state, library, values, .. } = machine;
    let edges_taken = program.take_edges_taken(body);
    let mut inspector = Inspector::new(program, &state.memory, arguments, &values);
    let ending = match ending {
        Ok(results) => Ending::Returned(inspector.results(body, &results)),
        Err(early_ending) => early_ending,
    };
    let has_finished = !matches!(ending, Ending::Stopped(..));
    let buffers = if has_finished { inspector.buffers() } else { Vec::new() };
    let returns_poison =
        matches!(&ending, Ending::Returned(results) if results.iter().any(Datum::has_poison));
    let shows_poison = returns_poison || buffers.iter().any(|(_, buffer)| buffer.has_poison());
    let poison_source = if shows_poison { state.poison_source } else { None };
    let poison = poison_source.map(|PoisonSource { span, reason }| {
        let what = if returns_poison { "the result" } else { "what an argument points at" };
        Diagnostic::warning(span, format!("{what} is poison, and poison was last made here: {reason}"))
    });
    let globals = match &image.initial_values {
        Some(initial) if has_finished && settings.watch_globals => {
            let written = state.memory.written_globals().filter_map(|address| program.variable_at(address));
            Globals { initial: initial.clone(), written: inspector.globals(written) }
        }
        _ => Globals::default(),
    };
    let fuel = settings.fuel - state.fuel;
    let executed = Executed { ops: fuel - state.bulk_fuel, loads: state.loads, stores: state.stores, fuel };
    image.memory = state.memory;
    if let Ok(checkpoint) = &image.loaded {
        // The heap goes now, since `compare` runs the other program before this one runs again.
        image.memory.roll_back(checkpoint);
    }
    let Library { stdout, stderr, .. } = library;
    let unspecified = [stdout.unspecified, stderr.unspecified];
    Observation {
        ending,
        stdout: stdout.bytes,
        stderr: stderr.bytes,
        unspecified,
        buffers,
        poison,
        globals,
        executed,
        events: state.events,
        edges_taken,
    }
}

struct Machine<'p, 'a> {
    program: &'p mut Program<'a>,
    settings: Settings,
    arguments: &'p [ArgumentValue],
    /// The words that were passed for each of `arguments`.
    values: Vec<Words>,
    frames: Vec<Frame>,
    /// The segment of registers that holds the top frame.
    registers: Vec<Word>,
    lower_segments: Vec<segments::Segment>,
    state: State<'a>,
    library: Library,
}

/// All that the dispatch loop changes, apart from its frame.
struct State<'a> {
    context: &'a Context,
    memory: Memory,
    fuel: u64,
    /// The part of the spent fuel that paid for moving memory, and not for ops.
    bulk_fuel: u64,
    loads: u64,
    stores: u64,
    sorts: Vec<Sort>,
    events: ExternalEvents,
    /// The last op that made poison out of values that had none.
    poison_source: Option<PoisonSource>,
}

#[derive(Clone, Copy)]
struct PoisonSource {
    span: Span,
    reason: &'static str,
}

struct Frame {
    function: Rc<Function>,
    /// The instruction after the one that is running.
    next: usize,
    /// The position of the frame's first register in its segment.
    base: usize,
    /// The height of the program's stack at the call. The return frees every alloca above it.
    stack_height: usize,
}

impl Machine<'_, '_> {
    /// Calls the function at `address`, and runs until that call returns.
    fn run_to_end(&mut self, address: u64, arguments: &[Words]) -> Result<Vec<Words>> {
        self.call_from_outside(address, arguments)?;
        while let Some(frame) = self.frames.last_mut() {
            let function = frame.function.clone();
            let base = frame.base;
            let registers = &mut self.registers[base..base + function.frame_size];
            match dispatch::run(&function, &mut frame.next, registers, &mut self.state)? {
                Action::Call(call) => self.call(call, base)?,
                Action::Return(values) if self.frames.len() == 1 => {
                    let results = values.iter().map(|slot| registers[slot.range()].into()).collect();
                    self.leave();
                    return Ok(results);
                }
                Action::Return(values) => self.return_to_caller(values, base)?,
                _ => {}
            }
            self.state.charge_for_bulk_bytes();
        }
        Ok(Vec::new())
    }

    /// Turns a fault into an error at the op that was running, with notes on the calls that led there.
    fn diagnose(&self, fault: Fault, entry: BodyId) -> Diagnostic {
        const CALLERS_SHOWN: usize = 4;
        let places = self.frames.iter().rev().map(|frame| frame.function.spans[frame.next.saturating_sub(1)]);
        let mut places = places.filter(|span| !span.is_empty());
        let owner = self.program.module.owner(entry);
        let span = places.next().or(owner.map(|function| function.span())).unwrap_or_default();
        let mut diagnostic = Diagnostic::error(span, fault.message);
        if let Some(allocation) = fault.allocation {
            diagnostic = diagnostic.note(allocation, "it was allocated here");
        }
        if fault.is_about_poison
            && let Some(PoisonSource { span, reason }) = self.state.poison_source
        {
            diagnostic = diagnostic.note(span, format!("poison was last made here: {reason}"));
        }
        let mut callers: Vec<Span> = places.collect();
        callers.dedup();
        for &caller in callers.iter().filter(|&&caller| caller != span).take(CALLERS_SHOWN) {
            diagnostic = diagnostic.note(caller, "during this call");
        }
        if fault.cause == Cause::OutOfFuel {
            let name = owner.map(name_of).unwrap_or_default();
            diagnostic = diagnostic
                .help(format!("{name} may never end, or may need more fuel than {}", self.settings.fuel));
        }
        diagnostic
    }
}

impl State<'_> {
    /// LLVM may hoist a load out of the lifetime of its slot, so the LangRef makes such a load give poison.
    /// Any other load that memory has refused ends in `refusal`.
    #[cold]
    fn load_after_lifetime(&mut self, address: u64, bits: u32, span: Span, refusal: Stop) -> Result<Words> {
        if !self.memory.is_in_dead_slot(address, bits.div_ceil(8).into()) {
            return Err(refusal);
        }
        self.poison_source =
            Some(PoisonSource { span, reason: "this reads a stack slot after the end of its lifetime" });
        Ok(word::filled(Word::POISON, bits.into()))
    }

    /// Takes fuel for the bytes that have been copied or filled in bulk, so that fuel bounds the time of a
    /// run.
    fn charge_for_bulk_bytes(&mut self) {
        const BYTES_PER_UNIT: u64 = 32;
        let cost = (std::mem::take(&mut self.memory.bulk_bytes) / BYTES_PER_UNIT).min(self.fuel);
        self.fuel -= cost;
        self.bulk_fuel += cost;
    }
}
