//! Calls of unknown functions, which the model of the environment answers.
//!
//! An *unknown* function is one that the program only declares, and that the interpreter's C library lacks.
//! When two programs are compared, each call of one is recorded with its arguments. A [`Stub`] then makes up
//! its results and what it writes through its pointers, from the run's seed and the number of the call, so
//! that both programs get the same answers.

use super::Machine;
use crate::code::{Action, Call, SlowAction};
use crate::environment::{MAX_EVENTS, Stub, TraceLength, UnknownCall};
use crate::inspect::Inspector;
use crate::stop::{Cause, Result, Stop};
use crate::word::{self, Word};

/// How many values are recorded of the memory that the arguments of a call lead to. A run that goes on
/// calling gets the smaller number, which bounds the size of its record.
const VALUES_OF_EARLY_CALL: u64 = 2048;
const VALUES_OF_LATE_CALL: u64 = 32;
const EARLY_CALLS: usize = 64;

impl Machine<'_, '_> {
    /// `caller` is the base of the frame that makes the call.
    pub(super) fn call_unknown(&mut self, callee: &str, call: &Call, caller: usize) -> Result<()> {
        let earlier_calls = self.state.events.calls.len();
        if earlier_calls == MAX_EVENTS {
            return Err(Stop::new(
                Cause::OverLimit,
                format!("the run makes over {MAX_EVENTS} unknown calls"),
            ));
        }
        let model = self.program.model.clone().unwrap_or_default();
        let context = self.state.context;
        let frame = &mut self.registers[caller..];
        let budget = if earlier_calls < EARLY_CALLS { VALUES_OF_EARLY_CALL } else { VALUES_OF_LATE_CALL };
        let mut inspector = Inspector::new(self.program, &self.state.memory, self.arguments, &self.values)
            .during_call(budget);
        let arguments = call
            .arguments
            .iter()
            .map(|argument| inspector.value(argument.ty, &frame[argument.slot.range()], 0));
        let arguments = arguments.collect();

        let memory = &mut self.state.memory;
        let mut stub = Stub::new(&model, self.settings.seed, earlier_calls);
        // The first word of a pointer or of a memref is its address.
        let first_words: Vec<Word> = call
            .arguments
            .iter()
            .map(|argument| frame[argument.slot.range()].first().copied().unwrap_or_default())
            .collect();
        // A function of the `scanf` family fills in its arguments by its format, and returns how many it
        // filled.
        let scanned = stub.scan(callee, &first_words, memory)?;
        for (argument, word) in call.arguments.iter().zip(&first_words) {
            let is_address = context[argument.ty].is_pointer() || context[argument.ty].as_memref().is_some();
            if scanned.is_none() && is_address && argument.by_value.is_none() {
                stub.overwrite(word.frozen(), memory);
            }
        }
        for (slot, &ty) in call.results.iter().zip(&call.result_types) {
            let result = match scanned {
                Some(count) => word::filled(Word::new(count as u64), slot.bits.into()),
                None => stub.result(context, ty, slot.bits, memory)?,
            };
            frame[slot.range()].copy_from_slice(&result);
        }

        let mut inspector = Inspector::new(self.program, memory, &[], &[]).during_call(0);
        let results = call.results.iter().zip(&call.result_types);
        let results = results.map(|(slot, &ty)| inspector.value(ty, &frame[slot.range()], 0)).collect();
        let printed_before = self.library.stdout.bytes.len();
        self.state.events.calls.push(UnknownCall {
            callee: callee.into(),
            arguments,
            results,
            printed_before,
        });
        if self.expects_no_return() {
            Err(Stop::new(Cause::Aborted, format!("{callee} ends the program")))
        } else {
            Ok(())
        }
    }

    /// Whether `unreachable` follows the call that is running, as it does a call of a function such as
    /// `panic`.
    fn expects_no_return(&self) -> bool {
        let next = self.frames.last().and_then(|frame| frame.function.code.get(frame.next));
        next.is_some_and(|next| match &next.action {
            Action::Slow(slow_action) => {
                matches!(&**slow_action, SlowAction::Stop(Stop::Fault(fault)) if fault.cause == Cause::UndefinedBehaviour)
            }
            _ => false,
        })
    }

    /// Stops a run whose trace is as long as the settings ask for.
    pub(super) fn stop_if_far_enough(&self) -> Result<()> {
        let length =
            TraceLength { printed: self.library.stdout.bytes.len(), calls: self.state.events.calls.len() };
        if self.settings.stop_after.is_some_and(|goal| length.covers(goal)) {
            Err(Stop::new(Cause::OutOfFuel, "the run was stopped here, as far on as the original's"))
        } else {
            Ok(())
        }
    }
}
