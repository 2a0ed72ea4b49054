//! Calls that may throw to a landing pad.
//!
//! A call with a landing pad is a terminator with two successors, like Cranelift's `try_call`. The unwinder restores the stack
//! pointer and the callee-saved registers before it enters a pad, so the allocator may treat both edges alike. The
//! exception arrives in `rax` and `rdx`, which the call therefore defines whether or not it has results there.

use phiground_ir::Value;
use regalloc2::PReg;

use super::{Builder, Part};
use crate::machine::registers::INT_RESULTS;
use crate::machine::{Arg, Block, Opcode, Reg, Role, Size};
use crate::symbols::RESUME_UNWINDING;

/// Where the code goes on if a call throws.
pub struct Landing {
    /// The block that ends in the call.
    pub call: Block,
    /// An empty block, at which the unwinder enters the function.
    pub block: Block,
    /// The address of the exception, and the id of the type that it was caught as.
    pub exception: [Part; 2],
}

impl Builder<'_> {
    /// Ends the block with a call that has these arguments, and continues in the block that it returns to.
    pub(super) fn emit_invoke(&mut self, args: &[Arg]) {
        let mut args = args.to_vec();
        let exception = INT_RESULTS.map(|register| self.defined_by_call(&mut args, register));
        self.emit(Opcode::Invoke, Size::Quad, &args);
        let returned = self.new_block();
        let landing = Landing { call: self.block, block: self.new_block(), exception };
        self.function.blocks[self.block].successors = [returned, landing.block].into();
        self.landing = Some(landing);
        self.block = returned;
    }

    /// The landing of the call that was just made with `Callee::has_landing_pad`.
    pub fn take_landing(&mut self) -> Option<Landing> {
        self.landing.take()
    }

    /// Gives the empty block of a landing pad two more parameters for the exception, which is the source's `value`.
    ///
    /// Returns copies of them. The parameters themselves can then stay in `rax` and `rdx`, so that most edges to the
    /// pad need no moves.
    pub fn receive_exception(&mut self, pad: Block, value: Value) -> [Part; 2] {
        let current = std::mem::replace(&mut self.block, pad);
        let copies = INT_RESULTS.map(|register| {
            let parameter = self.new_reg(register.class());
            self.function.blocks[pad].parameters.push(parameter);
            self.name(parameter, value);
            self.produce(Opcode::Mov, Size::Quad, Arg::read(Reg::fixed(parameter, register), Size::Quad))
                .into()
        });
        self.block = current;
        copies
    }

    /// Lets an exception go on to the callers. This ends the block.
    pub fn resume(&mut self, exception: Part) {
        self.call_with_words(RESUME_UNWINDING, &[exception]);
        self.trap();
    }

    /// What a call leaves in `register`. An instruction may define a register only once, so a result there is shared.
    fn defined_by_call(&mut self, args: &mut Vec<Arg>, register: PReg) -> Part {
        let result = args.iter().find_map(|arg| match *arg {
            Arg::Reg { reg: Reg { holds, at }, role: Role::Write, .. } if at == Some(register) => holds,
            _ => None,
        });
        let defined = result.unwrap_or_else(|| {
            let unused = self.new_reg(register.class());
            args.push(Arg::implied_write(unused, register));
            unused
        });
        defined.into()
    }
}
