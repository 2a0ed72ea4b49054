//! Entering and leaving functions.

use std::rc::Rc;

use phiground_ir::Span;

use super::{Frame, Machine};
use crate::code::{Action, Argument, Call, Function, Slot};
use crate::memory::Kind;
use crate::program::Callee;
use crate::stop::{Cause, Result, Stop};
use crate::word::{self, Word, Words};

impl Machine<'_, '_> {
    pub(super) fn call_from_outside(&mut self, address: u64, arguments: &[Words]) -> Result<()> {
        let Callee::Defined(function) = self.program.callee(address)? else {
            return Err(Stop::unsupported("a function without a body"));
        };
        if arguments.len() != function.parameters.len() {
            return Err(mismatch("arguments"));
        }
        let base = self.enter(&function)?;
        for (parameter, value) in function.parameters.iter().zip(arguments) {
            self.registers[base..][parameter.slot.range()].copy_from_slice(value);
        }
        if let Some(rest) = function.rest {
            self.registers[base + rest as usize] = Word::ZERO;
        }
        Ok(())
    }

    /// `caller` is the base of the frame that makes the call.
    pub(super) fn call(&mut self, call: &Call, caller: usize) -> Result<()> {
        let address = self.registers[caller + call.callee as usize].defined("the function to call")?;
        match self.program.callee(address)? {
            Callee::Defined(function) => self.call_defined(&function, call, caller),
            Callee::Library(routine) => {
                let (arguments, span) = (self.pack(&call.arguments, caller)?, self.current_span());
                let result = self.library.call(routine, &arguments, &mut self.state.memory, span)?;
                match call.results[..] {
                    [] => {}
                    [slot] if slot.range().len() == result.len() => {
                        let result = word::extract(&result, 0, slot.bits.into());
                        self.registers[caller..][slot.range()].copy_from_slice(&result);
                    }
                    _ => return Err(mismatch("result")),
                }
                Ok(())
            }
        }
    }

    fn call_defined(&mut self, function: &Rc<Function>, call: &Call, caller: usize) -> Result<()> {
        let (named, rest) = call
            .arguments
            .split_at_checked(function.parameters.len())
            .ok_or_else(|| mismatch("arguments"))?;
        if named.iter().zip(&function.parameters).any(|(given, wanted)| given.slot.bits != wanted.slot.bits) {
            return Err(mismatch("arguments"));
        }
        let (span, base) = (self.current_span(), self.enter(function)?);
        for (given, wanted) in named.iter().zip(&function.parameters) {
            self.transfer((base, wanted.slot), (caller, given.slot));
            if let Some(size) = wanted.by_value.or(given.by_value) {
                let value = self.pointee(*given, caller, size)?;
                self.registers[base + wanted.slot.register as usize] = self.push_copy(value, size, span)?;
            }
        }
        if let Some(register) = function.rest {
            let packed = self.pack(rest, caller)?;
            let size = packed.len() as u64 * 8;
            self.registers[base + register as usize] = self.push_copy(packed, size, span)?;
        }
        Ok(())
    }

    pub(super) fn return_to_caller(&mut self, values: &[Slot], base: usize) -> Result<()> {
        self.leave();
        let Some(Frame { function, next, base: caller, .. }) = self.frames.last() else { return Ok(()) };
        let (function, caller, next) = (function.clone(), *caller, *next);
        let Action::Call(call) = &function.code[next - 1].action else { return Ok(()) };
        for (position, &result) in call.results.iter().enumerate() {
            let value = values.get(position).filter(|value| value.bits == result.bits);
            self.transfer((caller, result), (base, *value.ok_or_else(|| mismatch("result"))?));
        }
        Ok(())
    }

    /// Returns the base of the new frame.
    fn enter(&mut self, function: &Rc<Function>) -> Result<usize> {
        if self.frames.len() >= self.settings.depth {
            return Err(Stop::new(
                Cause::OverLimit,
                format!("calls nest more than {} deep", self.settings.depth),
            ));
        }
        let base = self.frames.last().map_or(0, |caller| caller.base + caller.function.frame_size);
        if let Some(more @ 1..) = (base + function.frame_size).checked_sub(self.registers.len()) {
            self.state.memory.reserve(more as u64 * 8)?;
            self.registers.resize(base + function.frame_size, Word::ZERO);
        }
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

    /// Each slot comes with the base of its frame.
    fn transfer(&mut self, (to_base, to): (usize, Slot), (from_base, from): (usize, Slot)) {
        for (target, source) in to.range().zip(from.range()) {
            self.registers[to_base + target] = self.registers[from_base + source];
        }
    }

    /// Lays arguments out as they would lie on the stack. An `int` leaves half of its word uninitialised.
    fn pack(&mut self, arguments: &[Argument], caller: usize) -> Result<Words> {
        let mut packed = Words::new();
        for &argument in arguments {
            if argument.is_overaligned && packed.len() % 2 == 1 {
                packed.push(Word::UNINITIALISED);
            }
            match (argument.by_value, &self.registers[caller..][argument.slot.range()]) {
                (Some(size), _) => packed.extend(self.pointee(argument, caller, size)?),
                (None, [address, ..]) if argument.is_memref => packed.push(*address),
                (None, [int]) if argument.slot.bits <= 32 => {
                    packed.push(Word { undefined: int.undefined | !word::mask(32), ..*int });
                }
                (None, words) => packed.extend_from_slice(words),
            }
        }
        Ok(packed)
    }

    fn pointee(&mut self, pointer: Argument, caller: usize, size: u64) -> Result<Words> {
        let address = self.registers[caller + pointer.slot.register as usize].defined("the address")?;
        self.state.memory.read(address, size.saturating_mul(8))
    }

    fn push_copy(&mut self, value: Words, size: u64, span: Span) -> Result<Word> {
        let address = self.state.memory.allocate(Kind::Stack, size, Word::UNINITIALISED, span)?;
        self.state.memory.write(address, size, value).map(|()| Word::new(address))
    }

    fn current_span(&self) -> Span {
        self.frames.last().map_or_else(Span::default, |frame| frame.function.spans[frame.next - 1])
    }
}

fn mismatch(what: &str) -> Stop {
    Stop::undefined(format!("this call and the function that it reaches disagree on the {what}"))
}
