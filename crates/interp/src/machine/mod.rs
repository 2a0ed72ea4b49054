//! Runs compact code. Frames lie end to end in vectors, so a call takes none of the host's stack.

mod calls;
mod inner;
mod process;
mod rare;
mod segments;
mod unknown;

use std::rc::Rc;

use phiground_ir::{BodyId, Context, Diagnostic, Span};

use crate::arguments::Given;
use crate::code::{Action, Function};
use crate::image::Image;
use crate::inspect::Inspector;
use crate::library::Library;
use crate::library::sort::Sort;
use crate::memory::Memory;
use crate::program::{Program, name_of};
use crate::stop::{Cause, Fault, Result, Stop};
use crate::word::{self, Word, Words};
use crate::{Datum, Ending, Executed, Globals, Observation, Observations, Settings};

struct Machine<'p, 'a> {
    program: &'p mut Program<'a>,
    settings: Settings,
    arguments: &'p [Given],
    /// What was passed for each of `arguments`.
    values: Vec<Words>,
    frames: Vec<Frame>,
    /// The segment that holds the top frame, and those below it.
    registers: Vec<Word>,
    lower_segments: Vec<segments::Segment>,
    state: State<'a>,
    library: Library,
}

/// What the inner loop changes, besides its frame.
struct State<'a> {
    context: &'a Context,
    memory: Memory,
    fuel: u64,
    /// The fuel that went on moving memory and not on ops.
    surcharge: u64,
    loads: u64,
    stores: u64,
    sorts: Vec<Sort>,
    observations: Observations,
    /// The last op that made poison, and why.
    poisoned: Option<(Span, &'static str)>,
}

struct Frame {
    function: Rc<Function>,
    /// The instruction after the one that is running.
    next: usize,
    base: usize,
    stack_height: usize,
}

pub fn run(
    program: &mut Program,
    image: &mut Image,
    body: BodyId,
    arguments: &[Given],
    settings: Settings,
) -> Observation {
    // An earlier run may have called this function.
    program.take_edges_taken(body);
    let memory = std::mem::replace(&mut image.memory, Memory::new(0));
    let fuel = settings.fuel;
    let context = &program.module.context;
    let state = State {
        context,
        memory,
        fuel,
        surcharge: 0,
        loads: 0,
        stores: 0,
        sorts: Vec::new(),
        observations: Observations::default(),
        poisoned: None,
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
    let ending =
        ending.map_or_else(|ending| ending, |results| Ending::Returned(inspector.results(body, &results)));
    let has_finished = !matches!(ending, Ending::Stopped(..));
    let buffers = if has_finished { inspector.buffers() } else { Vec::new() };
    let returns_poison =
        matches!(&ending, Ending::Returned(results) if results.iter().any(Datum::has_poison));
    let shows_poison = returns_poison || buffers.iter().any(|(_, buffer)| buffer.has_poison());
    let poison = shows_poison.then_some(state.poisoned).flatten().map(|(span, reason)| {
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
    let (State { loads, stores, .. }, fuel) = (&state, settings.fuel - state.fuel);
    let executed = Executed { ops: fuel - state.surcharge, loads: *loads, stores: *stores, fuel };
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
        observations: state.observations,
        edges_taken,
    }
}

impl Machine<'_, '_> {
    fn run_to_end(&mut self, address: u64, arguments: &[Words]) -> Result<Vec<Words>> {
        self.call_from_outside(address, arguments)?;
        while let Some(frame) = self.frames.last_mut() {
            let (function, base) = (frame.function.clone(), frame.base);
            let registers = &mut self.registers[base..base + function.frame_size];
            match inner::run(&function, &mut frame.next, registers, &mut self.state)? {
                Action::Call(call) => self.call(call, base)?,
                Action::Return(values) if self.frames.len() == 1 => {
                    let results = values.iter().map(|slot| registers[slot.range()].into()).collect();
                    self.leave();
                    return Ok(results);
                }
                Action::Return(values) => self.return_to_caller(values, base)?,
                _ => {}
            }
            self.state.pay_for_traffic();
        }
        Ok(Vec::new())
    }

    fn diagnose(&self, fault: Fault, entry: BodyId) -> Diagnostic {
        const CALLERS_SHOWN: usize = 4;
        let places = self.frames.iter().rev().map(|frame| frame.function.spans[frame.next.saturating_sub(1)]);
        let mut places = places.filter(|span| !span.is_empty());
        let owner = self.program.module.owner(entry);
        let span = places.next().or(owner.map(|it| it.span())).unwrap_or_default();
        let mut diagnostic = Diagnostic::error(span, fault.message);
        if let Some(allocation) = fault.allocation {
            diagnostic = diagnostic.note(allocation, "it was allocated here");
        }
        if let Some((span, reason)) = self.state.poisoned.filter(|_| fault.is_about_poison) {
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
        self.poisoned = Some((span, "this reads a stack slot after the end of its lifetime"));
        Ok(word::filled(Word::POISON, bits.into()))
    }

    fn pay_for_traffic(&mut self) {
        const BYTES_PER_UNIT: u64 = 32;
        let cost = (std::mem::take(&mut self.memory.traffic) / BYTES_PER_UNIT).min(self.fuel);
        self.fuel -= cost;
        self.surcharge += cost;
    }
}
