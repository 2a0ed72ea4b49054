//! Printing one instruction, in AT&T or Intel syntax.

use phiground_ir::{BodyId, Span, ValueMark};

use super::Printer;
use super::labels::Labels;
use crate::Syntax;
use crate::machine::{Address, Arg, Base, Function, Inst, Opcode, Reg, Size, Spelling, X87Op, registers};
use crate::post_regalloc::Frame;
use crate::symbols::{Reach, Symbol, THREAD_LOCAL_LOOKUP};

/// The function that is being printed.
pub struct Scope<'a> {
    pub function: &'a Function,
    pub frame: &'a Frame,
    pub labels: &'a Labels,
    pub body: BodyId,
}

impl Printer<'_> {
    pub(super) fn instruction(&mut self, scope: &Scope, inst: Inst) {
        let args = scope.function.args(inst);
        match (inst.opcode, args) {
            (opcode, _) if opcode.is_directive() => return self.unwind_directive(scope, opcode, args),
            (Opcode::InlineAsm, _) => return self.inline_asm(scope, inst),
            (Opcode::X87(op), _) => return self.x87_instruction(scope, op, args, inst.origin.span),
            (Opcode::CallForThreadLocal, &[Arg::Callee(variable), ..]) => {
                return self.thread_local_lookup(variable, inst.origin.span);
            }
            _ => {}
        }
        let shown =
            &args[..args.iter().take_while(|arg| !matches!(arg, Arg::Reg { hidden: true, .. })).count()];
        let start = self.put("\t").position();
        self.mnemonic(inst, shown);
        for position in 0..shown.len() {
            let arg = if self.is_att() { &shown[shown.len() - 1 - position] } else { &shown[position] };
            self.put(if position == 0 { "\t" } else { ", " });
            if self.unit.options.source_map {
                self.marking_stack_cell(scope, arg, |printer| printer.arg(scope, inst.opcode, arg));
            } else {
                self.arg(scope, inst.opcode, arg);
            }
        }
        self.end_line(start, inst.origin.span);
        let accesses_memory =
            matches!(inst.opcode, Opcode::Push | Opcode::Pop | Opcode::RepeatMove | Opcode::RepeatStore)
                || shown.iter().any(|arg| matches!(arg, Arg::Memory(..)));
        self.assembly.instructions += 1;
        self.assembly.memory_accesses += usize::from(accesses_memory);
    }

    fn x87_instruction(&mut self, scope: &Scope, op: X87Op, args: &[Arg], origin: Span) {
        let start = self.put("\t").position();
        self.put(if self.is_att() { op.att() } else { op.intel() });
        if let [Arg::Memory(address, _)] = *args {
            self.address(scope, address).assembly.memory_accesses += 1;
        }
        self.end_line(start, origin);
        self.assembly.instructions += 1;
    }

    /// A directive has its arguments in the same order in both syntaxes, and stands for no source text.
    pub(super) fn unwind_directive(&mut self, scope: &Scope, opcode: Opcode, args: &[Arg]) {
        self.put("\t").put(opcode.spelling().0);
        for (position, arg) in args.iter().enumerate() {
            self.put(if position == 0 { " " } else { ", " });
            match *arg {
                Arg::Immediate(offset) => _ = self.number(offset),
                _ => self.arg(scope, opcode, arg),
            }
        }
        self.put("\n");
    }

    /// Writes the call of `__tls_get_addr`. Prefixes that do nothing pad the sequence to 16 bytes. The linker looks for
    /// exactly these bytes, so that in an executable it can put faster code in their place.
    fn thread_local_lookup(&mut self, variable: Symbol, origin: Span) {
        let name = self.unit.symbols[variable].reference();
        let start = self.put("\t").position();
        match self.is_att() {
            true => self.put("data16 leaq\t").put(name).put("@TLSGD(%rip), %rdi"),
            false => self.put("data16 lea\trdi, [rip + ").put(name).put("@TLSGD]"),
        };
        self.end_line(start, origin);
        let start = self.put("\t.byte\t0x66, 0x66, 0x48\n\t").position();
        self.put("call\t").put(THREAD_LOCAL_LOOKUP).put("@PLT").end_line(start, origin);
        self.assembly.instructions += 2;
    }

    #[inline]
    fn is_att(&self) -> bool {
        self.syntax == Syntax::Att
    }

    fn mnemonic(&mut self, Inst { opcode, size, .. }: Inst, args: &[Arg]) {
        let is_att = self.is_att();
        let letter = |size: Size| if is_att { ["b", "w", "l", "q", ""][size as usize] } else { "" };
        let scalar = |size: Size| if size == Size::Long { "ss" } else { "sd" };
        let from = match args.get(1) {
            Some(Arg::Reg { size, .. } | Arg::Memory(_, size)) => *size,
            _ => size,
        };
        let (stem, spelling) = opcode.spelling();
        self.put(stem);
        match (spelling, opcode) {
            (Spelling::Plain, _) => self.put(opcode.cond().map_or("", |cond| cond.suffix())),
            (Spelling::Sized, _) => self.put(letter(size)),
            (Spelling::Scalar, _) => self.put(scalar(size)),
            (_, Opcode::ZeroExtend | Opcode::SignExtend) if is_att => {
                self.put(letter(from)).put(letter(size))
            }
            (_, Opcode::ZeroExtend | Opcode::SignExtend) => {
                self.put(if from == Size::Long { "xd" } else { "x" })
            }
            (_, Opcode::SignFill) if is_att => self.put(if size == Size::Long { "cltd" } else { "cqto" }),
            (_, Opcode::SignFill) => self.put(if size == Size::Long { "cdq" } else { "cqo" }),
            (_, Opcode::IntToFloat) => self.put(scalar(size)).put(letter(from)),
            (_, Opcode::FloatToInt) => self.put(scalar(size)).put("2si"),
            (_, Opcode::ResizeFloat) => self.put(scalar(from)).put("2").put(scalar(size)),
            _ => self.put(if size == Size::Long { "movd" } else { "movq" }),
        };
    }

    /// Has `write` write an argument, and marks it if it is the stack cell of an alloca. Marks never overlap, so the mark of a
    /// cell with an index ends where the index starts.
    pub(super) fn marking_stack_cell(&mut self, scope: &Scope, arg: &Arg, write: impl FnOnce(&mut Self)) {
        let start = self.position();
        let first_mark = self.assembly.listing.map.values.len();
        write(self);
        if let Arg::Memory(address, _) | Arg::Address(address) = arg
            && let Base::Slot(slot) = address.base
            && let Some(value) = scope.function.allocas[slot]
        {
            let end = self.position();
            let marks = &mut self.assembly.listing.map.values;
            let span = Span::new(start, marks.get(first_mark).map_or(end, |index| index.span.range().start));
            marks.insert(first_mark, ValueMark { span, body: scope.body, value });
        }
    }

    fn arg(&mut self, scope: &Scope, opcode: Opcode, arg: &Arg) {
        let is_indirect = (opcode.is_call() || matches!(opcode, Opcode::JumpIndirect | Opcode::TailCall))
            && !matches!(arg, Arg::Callee(_));
        if is_indirect && self.is_att() {
            self.put("*");
        }
        match *arg {
            Arg::Reg { reg, size, .. } => self.reg(scope, reg, size),
            Arg::Immediate(value) => {
                let sigil = if self.is_att() { "$" } else { "" };
                match opcode {
                    Opcode::MovAbs => self.put(sigil).put(&format!("{value:#x}")),
                    _ => self.put(sigil).number(value),
                }
            }
            Arg::Memory(address, _) | Arg::Address(address) if self.is_att() => {
                self.att_address(scope, address)
            }
            Arg::Memory(address, size) => {
                self.put(["byte", "word", "dword", "qword", "xmmword"][size as usize]).put(" ptr ");
                self.intel_address(scope, address)
            }
            Arg::Address(address) => self.intel_address(scope, address),
            Arg::Callee(symbol) => {
                let data = &self.unit.symbols[symbol];
                // The assembler sends a call of an exported definition through the PLT without being told.
                self.put(data.reference()).put(if data.is_defined { "" } else { "@PLT" })
            }
            Arg::Label(block) => self.block_label(scope.labels, block),
        };
    }

    #[inline]
    pub(super) fn reg(&mut self, scope: &Scope, reg: Reg, size: Size) -> &mut Self {
        let start = self.position();
        if self.is_att() {
            self.put("%");
        }
        self.put(reg.at.map_or("?", |at| registers::name(at, size)));
        if self.unit.options.source_map
            && let Some(value) = reg.holds.and_then(|held| scope.function.values[held.vreg()])
        {
            let span = Span::new(start, self.position());
            self.assembly.listing.map.values.push(ValueMark { span, body: scope.body, value });
        }
        self
    }

    pub(super) fn address(&mut self, scope: &Scope, address: Address) -> &mut Self {
        if self.is_att() { self.att_address(scope, address) } else { self.intel_address(scope, address) }
    }

    fn att_address(&mut self, scope: &Scope, address: Address) -> &mut Self {
        let Address { base, index, scale, offset } = scope.frame.resolve(address);
        let base = match base {
            Base::Reg(base) => base,
            Base::ThreadPointer => return self.put("%fs:").number(offset),
            _ => return self.relative(scope, base, offset).put("(%rip)"),
        };
        if offset != 0 {
            self.number(offset);
        }
        self.put("(").reg(scope, base, Size::Quad);
        if let Some(index) = index {
            self.put(",").reg(scope, index, Size::Quad);
        }
        if scale > 1 {
            self.put(",").number(scale);
        }
        self.put(")")
    }

    fn intel_address(&mut self, scope: &Scope, address: Address) -> &mut Self {
        let Address { base, index, scale, offset } = scope.frame.resolve(address);
        let base = match base {
            Base::Reg(base) => base,
            Base::ThreadPointer => return self.put("fs:").number(offset),
            _ => return self.put("[rip + ").relative(scope, base, offset).put("]"),
        };
        self.put("[").reg(scope, base, Size::Quad);
        if let Some(index) = index {
            self.put(" + ").reg(scope, index, Size::Quad);
        }
        if scale > 1 {
            self.put("*").number(scale);
        }
        if offset != 0 {
            self.put(if offset < 0 { " - " } else { " + " }).number(offset.unsigned_abs());
        }
        self.put("]")
    }

    /// What an address that is relative to `rip` names.
    pub(super) fn relative(&mut self, scope: &Scope, base: Base, offset: i32) -> &mut Self {
        let symbols = &self.unit.symbols;
        match base {
            Base::Symbol(symbol) => self.put(symbols[symbol].reference()),
            Base::Got(symbol) => {
                let is_thread_local = symbols[symbol].reach == Reach::ThreadLocal;
                self.put(symbols[symbol].reference()).put(if is_thread_local {
                    "@GOTTPOFF"
                } else {
                    "@GOTPCREL"
                })
            }
            Base::Literal(index) => self.literal_label(scope.labels, index),
            _ => self,
        };
        self.addend(offset.into())
    }
}
