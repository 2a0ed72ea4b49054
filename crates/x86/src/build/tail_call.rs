//! Calls that take the place of their caller's frame, as `musttail` demands.
//!
//! The arguments on the stack overwrite the caller's own, the epilogue takes the frame down, and a jump enters the
//! callee, which then returns to the caller's caller.

use smallvec::SmallVec;

use super::convention::{ArgumentAllocator, Location, Passing, result_registers};
use super::{Argument, Builder, Callee, Part, Piece};
use crate::machine::registers::{FLOAT_ARGUMENTS, R11, RAX};
use crate::machine::{Arg, Base, Opcode, Reg, STACK_ALIGNMENT, Size};

impl Builder<'_> {
    /// Ends the block with a tail call. Fails if the callee expects its stack arguments or its results in other places
    /// than the caller has for them.
    pub fn tail_call(&mut self, callee: Callee, arguments: &[Argument], results: &[Piece]) -> Option<()> {
        if result_registers(results).is_some() == self.entry.result_cells.is_some() {
            return None;
        }
        let result_cells = self.entry.result_cells.map(Argument::word);
        let mut arguments = Vec::from_iter(result_cells.into_iter().chain(arguments.iter().copied()));
        let mut taken = ArgumentAllocator::default();
        let locations = Vec::from_iter(arguments.iter().map(|argument| taken.place(argument.passing)));
        if taken.stack > self.entry.stack_bytes {
            return None;
        }

        // A `byval` argument may lie among the bytes that are about to be overwritten.
        for argument in &mut arguments {
            if let Passing::Copy { size, .. } = argument.passing {
                let copy = self.slot(size, STACK_ALIGNMENT.into());
                self.copy(copy, argument.part, Part::Int(size as i64));
                argument.part = copy;
            }
        }
        for (&argument, &location) in arguments.iter().zip(&locations) {
            if let Location::Stack(offset) = location {
                self.pass_on_stack(argument, Part::Address(Base::Incoming, offset as i32));
            }
        }
        self.check_guard();

        let mut args: SmallVec<[Arg; 8]> = SmallVec::new();
        args.push(match callee.address {
            Part::Address(Base::Symbol(symbol), 0) => self.direct_callee(symbol, callee),
            // The epilogue restores the callee-saved registers and leaves no slot, so the target waits in `r11`.
            address => Arg::read(Reg::fixed(self.reg(address, Size::Quad), R11), Size::Quad),
        });
        self.pass_in_registers(&arguments, &locations, &mut args);
        if callee.is_variadic {
            let is_forwarding = self.forward_variadic_registers(taken, &mut args);
            let floats = if is_forwarding { FLOAT_ARGUMENTS.len() } else { taken.floats };
            args.push(self.implied(Part::Int(floats as i64), RAX, Size::Long));
        }
        self.emit(Opcode::TailCall, Size::Quad, &args);
        Some(())
    }
}
