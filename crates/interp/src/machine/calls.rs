//! Entering and leaving functions.
//!
//! Each call has a *frame* of registers, and a frame's *base* is the position of its first register. A
//! [`FrameSlot`] is the registers of one value, counted from the base. A callee is defined in the program, or
//! is a routine of the interpreter's C library, or is *unknown*: see [`super::unknown`].

use std::rc::Rc;

use phiground_ir::{Context, Span};
use smallvec::smallvec;

use super::{Frame, Machine};
use crate::code::{Action, Argument, ByValue, Call, FrameSlot, Function};
use crate::library::Routine;
use crate::memory::{ObjectKind, Overlap};
use crate::program::Callee;
use crate::stop::{Cause, Result, Stop};
use crate::variadic::VaList;
use crate::word::{self, Word, Words};

impl Machine<'_, '_> {
    /// Enters a function that has no caller. The function may have fewer parameters than there are
    /// `arguments`, as a constructor may.
    pub(super) fn call_from_outside(&mut self, address: u64, arguments: &[Words]) -> Result<()> {
        let Callee::Defined(function) = self.program.callee(address)? else {
            return Err(Stop::unsupported("a library function as a constructor, destructor or exit handler"));
        };
        if arguments.len() < function.parameters.len() {
            return Err(mismatch("arguments"));
        }
        let base = self.enter(&function)?;
        for (parameter, value) in function.parameters.iter().zip(arguments) {
            if parameter.slot.range().len() != value.len() {
                return Err(mismatch("arguments"));
            }
            let value = word::extract(value, 0, parameter.slot.bits.into());
            self.registers[base..][parameter.slot.range()].copy_from_slice(&value);
        }
        self.pass_variadic(&function, base, (&[], 0), base, Span::default())
    }

    /// Runs a call instruction. `caller` is the base of the frame that makes the call.
    pub(super) fn call(&mut self, call: &Call, caller: usize) -> Result<()> {
        let address = self.registers[caller + call.callee as usize].defined("the function to call")?;
        match self.program.callee(address)? {
            Callee::Defined(function) => self.call_defined(&function, call, caller),
            Callee::Library(routine) => {
                self.call_library(routine, call, caller).and_then(|()| self.stop_if_far_enough())
            }
            Callee::Unknown(name) => {
                self.call_unknown(&name, call, caller).and_then(|()| self.stop_if_far_enough())
            }
        }
    }

    fn call_library(&mut self, routine: Routine, call: &Call, caller: usize) -> Result<()> {
        let span = self.current_span();
        let frame = &mut self.registers[caller..];
        let operands = || call.arguments.iter().flat_map(|argument| &frame[argument.slot.range()]);
        // A call that an optimiser may move must not fault on undefined operands, so they make its result
        // undefined.
        let result = if routine.is_speculatable() && operands().any(|word| word.undefined != 0) {
            let filler =
                if operands().any(|word| word.is_poison()) { Word::POISON } else { Word::UNINITIALISED };
            word::filled(filler, call.results.first().map_or(0, |slot| slot.bits.into()))
        } else {
            let arguments =
                call.arguments.iter().flat_map(|argument| c_words(self.state.context, argument, frame));
            self.library.call(routine, &arguments.collect::<Words>(), &mut self.state.memory, span)?
        };
        match call.results[..] {
            [] => {}
            [slot] if slot.range().len() == result.len() => {
                frame[slot.range()].copy_from_slice(&word::extract(&result, 0, slot.bits.into()));
            }
            _ => return Err(mismatch("result")),
        }
        Ok(())
    }

    /// Pushes the callee's frame and passes the arguments. For a `byval` argument, the callee gets a pointer
    /// to a copy.
    fn call_defined(&mut self, function: &Rc<Function>, call: &Call, caller: usize) -> Result<()> {
        let named = call.arguments.get(..function.parameters.len()).ok_or_else(|| mismatch("arguments"))?;
        if named.iter().zip(&function.parameters).any(|(given, wanted)| given.slot.bits != wanted.slot.bits) {
            return Err(mismatch("arguments"));
        }
        let caller = self.prepare_call(caller, function.frame_size)?;
        let span = self.current_span();
        let base = self.enter(function)?;
        for (given, wanted) in named.iter().zip(&function.parameters) {
            self.transfer((base, wanted.slot), (caller, given.slot));
            if let Some(ByValue { size, align }) = wanted.by_value.or(given.by_value) {
                let memory = &mut self.state.memory;
                let pointer = &mut self.registers[base + wanted.slot.register as usize];
                let copy =
                    memory.allocate_aligned(ObjectKind::Stack, size, align, Word::UNINITIALISED, span)?;
                memory.copy(copy, pointer.defined("the address")?, size, Overlap::Forbidden)?;
                *pointer = Word::new(copy);
            }
        }
        self.pass_variadic(function, base, (&call.arguments, named.len()), caller, span)
    }

    /// Gives a variadic function its `va_list`. `arguments` comes with the number of those that are named.
    #[inline]
    fn pass_variadic(
        &mut self,
        function: &Function,
        base: usize,
        arguments: (&[Argument], usize),
        caller: usize,
        span: Span,
    ) -> Result<()> {
        if let Some((register, convention)) = function.va_list {
            let frame = &self.registers[caller..];
            let state = &mut self.state;
            let list =
                VaList::pass(convention, state.context, arguments, frame, &mut state.memory, span)?.words();
            self.registers[base + register as usize..][..list.len()].copy_from_slice(&list);
        }
        Ok(())
    }

    /// Pops the frame at `base`, and copies `values` from it to the results of the call that made it.
    pub(super) fn return_to_caller(&mut self, values: &[FrameSlot], base: usize) -> Result<()> {
        let base = self.prepare_return(base);
        self.leave();
        let Some(Frame { function, next, base: caller, .. }) = self.frames.last() else { return Ok(()) };
        let function = function.clone();
        let caller = *caller;
        let next = *next;
        let Action::Call(call) = &function.code[next - 1].action else { return Ok(()) };
        for (position, &result) in call.results.iter().enumerate() {
            let value = values.get(position).filter(|value| value.bits == result.bits);
            self.transfer((caller, result), (base, *value.ok_or_else(|| mismatch("result"))?));
        }
        Ok(())
    }

    /// Pushes a frame for the function, and returns the frame's base.
    fn enter(&mut self, function: &Rc<Function>) -> Result<usize> {
        if self.frames.len() >= self.settings.depth {
            return Err(Stop::new(
                Cause::OverLimit,
                format!("calls nest more than {} deep", self.settings.depth),
            ));
        }
        let base = self.frames.last().map_or(0, |caller| caller.base + caller.function.frame_size);
        self.grow_segment(base + function.frame_size)?;
        for &(register, word) in &function.constants {
            self.registers[base + register as usize] = word;
        }
        let stack_height = self.state.memory.stack_height();
        self.frames.push(Frame { function: function.clone(), next: 0, base, stack_height });
        Ok(base)
    }

    pub(super) fn leave(&mut self) {
        if let Some(frame) = self.frames.pop() {
            self.state.memory.unwind_to(frame.stack_height);
        }
    }

    /// Copies a value from one frame to another. Each slot comes with the base of its frame.
    fn transfer(&mut self, (to_base, to): (usize, FrameSlot), (from_base, from): (usize, FrameSlot)) {
        for (target, source) in to.range().zip(from.range()) {
            self.registers[to_base + target] = self.registers[from_base + source];
        }
    }

    fn current_span(&self) -> Span {
        self.frames.last().map_or_else(Span::default, |frame| frame.function.spans[frame.next - 1])
    }
}

/// An argument as the C library gets it. An `int` leaves the upper half of its word uninitialised, and a
/// memref is the address of its first element.
fn c_words(context: &Context, argument: &Argument, frame: &[Word]) -> Words {
    match frame[argument.slot.range()] {
        [int] if argument.slot.bits <= 32 => {
            smallvec![Word { undefined: int.undefined | !word::mask(32), ..int }]
        }
        [address, ..] if context[argument.ty].as_memref().is_some() => smallvec![address],
        ref words => words.into(),
    }
}

fn mismatch(what: &str) -> Stop {
    Stop::undefined(format!("this call and the function that it reaches disagree on the {what}"))
}
