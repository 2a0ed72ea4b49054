//! A statement of inline assembly, as one pinned instruction.
//!
//! Every register of the statement is a fixed one, which selection has chosen. The allocator therefore needs to know
//! nothing about tied or early-clobber operands, and a clobber is an output that nothing reads.
//!
//! An instruction is *pinned* if no pass may drop or move it. A statement is built by [`Builder::begin_asm`],
//! then a call for each operand, and then [`Builder::emit_asm`].

use regalloc2::{PReg, PRegSet};

use super::{Builder, Part, Scalar};
use crate::machine::registers::{COPY_BUFFER, RSP};
use crate::machine::{Address, Arg, Base, Cond, Opcode, Reg, Size, Template};
use crate::symbols::Reach;

/// The arguments of a statement under construction. Each method that adds one returns its position.
pub struct AsmArgs {
    args: Vec<Arg>,
    read: PRegSet,
    written: PRegSet,
    /// The input for `xmm15`. The allocator does not know that register, so it is filled last.
    buffered: Option<Part>,
}

impl AsmArgs {
    fn push(&mut self, arg: Arg) -> usize {
        self.args.push(arg);
        self.args.len() - 1
    }

    pub fn reads(&self, register: PReg) -> bool {
        self.read.contains(register)
    }

    pub fn symbol(&mut self, base: Base, offset: i32) -> usize {
        self.push(Arg::Address(Address::new(base, offset)))
    }
}

impl Builder<'_> {
    /// Starts a statement. Its first argument is the index that its template will have in the function.
    pub fn begin_asm(&mut self) -> AsmArgs {
        let index = Arg::Immediate(self.function.templates.len() as i64);
        AsmArgs { args: vec![index], read: PRegSet::empty(), written: PRegSet::empty(), buffered: None }
    }

    /// Adds an input that the statement finds in the register `at`.
    pub fn asm_input(&mut self, asm: &mut AsmArgs, part: Part, scalar: Scalar, at: PReg) -> usize {
        self.asm_registers.add(at);
        asm.read.add(at);
        if at == COPY_BUFFER {
            asm.buffered = Some(self.reg(part, scalar.size()).into());
            return asm.push(Arg::whole(at));
        }
        let reg = self.reg(part, scalar.size());
        asm.push(Arg::implied_read(reg, at, Size::Quad))
    }

    /// Adds an output that the statement leaves in the register `at`.
    pub fn asm_output(&mut self, asm: &mut AsmArgs, at: PReg) -> usize {
        self.asm_registers.add(at);
        asm.written.add(at);
        match at {
            COPY_BUFFER => asm.push(Arg::whole(at)),
            _ => asm.push(Arg::implied_write(self.new_reg(at.class()), at)),
        }
    }

    /// Whether an operand can name the memory at this pointer without a register.
    pub fn is_addressable(&self, pointer: Part) -> bool {
        match pointer {
            Part::Address(Base::Symbol(symbol), _) => self.symbols[symbol].reach == Reach::Direct,
            _ => matches!(pointer, Part::Address(..)),
        }
    }

    /// Adds the memory at a pointer, which is put in the register `at` unless it [`Self::is_addressable`].
    pub fn asm_memory(&mut self, asm: &mut AsmArgs, pointer: Part, at: Option<PReg>) -> usize {
        let address = match (pointer, at) {
            (Part::Address(base, offset), None) => Address::new(base, offset),
            _ => {
                let holds = Some(self.reg(pointer, Size::Quad));
                self.asm_registers.union_from(at.into_iter().collect());
                Address::at(Reg { holds, at }, 0)
            }
        };
        asm.push(Arg::Address(address))
    }

    /// Emits the statement. If it `calls`, the stack is aligned for that.
    pub fn emit_asm(&mut self, asm: &mut AsmArgs, template: Template, clobbers: PRegSet, calls: bool) {
        for at in clobbers {
            if at != RSP && !asm.written.contains(at) {
                self.asm_output(asm, at);
            }
        }
        if calls {
            self.function.outgoing.get_or_insert(0);
        }
        // A template may push, which would overwrite the red zone.
        self.function.rules.avoids_red_zone |= !template.fragments.is_empty();
        self.function.templates.push(template);
        self.volatile(|builder| {
            if let Some(Part::Reg(source)) = asm.buffered {
                let args = [Arg::write(COPY_BUFFER, Size::Octa), Arg::read(source, Size::Octa)];
                builder.emit(Opcode::MovAligned, Size::Octa, &args);
            }
            builder.emit(Opcode::InlineAsm, Size::Quad, &asm.args);
        });
    }

    /// What the statement has left in the output at this position.
    pub fn asm_result(&mut self, asm: &AsmArgs, position: usize) -> Part {
        let output = asm.args[position];
        output.written().unwrap_or_else(|| self.produce_float(Opcode::MovAligned, Size::Octa, output)).into()
    }

    /// A condition of the flags that the statement has left, as an `i1`.
    pub fn asm_flag(&mut self, cond: Cond) -> Part {
        self.flag(cond).into()
    }
}
