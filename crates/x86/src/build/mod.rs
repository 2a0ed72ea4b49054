//! Writing machine code: the arithmetic, memory accesses and calls that selection is made of.
//!
//! The builder knows nothing of the source's ops. It works on [`Part`]s, which take a register only when an
//! instruction needs them in one, and it remembers [`Facts`] about each register, from which later
//! instructions fold addresses and comparisons and drop extensions. It writes each instruction at once;
//! those that folding leaves unused go when dead code is removed.

mod address;
mod atomic;
mod bit_string;
mod bits;
mod bulk;
mod call;
mod compare;
mod control;
mod convention;
mod convert;
mod cse;
mod divide;
mod exceptions;
mod expand;
mod extend;
mod float;
mod float_casts;
mod float_formats;
mod frame_address;
mod inline_asm;
mod integer;
mod library;
mod memory;
mod power;
mod protector;
mod special;
mod stack;
mod switch;
mod tail_call;
mod value_parts;
mod wide;
mod x87;

use phiground_ir::{Edge, Span, Value};
use regalloc2::{PReg, PRegSet, RegClass, VReg};

pub use atomic::AtomicCell;
pub use call::{Argument, Callee};
pub use convention::Passing;
pub use float_formats::{Float, promoted, sse_size};
pub use inline_asm::AsmArgs;
pub use stack::BuildFailure;
pub use value_parts::{Int, Part, Parts, Piece, ResultPlaces, Scalar};

use crate::machine::{
    Address, Arg, Base, Block, BlockData, CodeRules, Function, Literal, Opcode, Origin, Size, fits_immediate,
};
use crate::symbols::Symbols;

/// Appends instructions on virtual registers to one machine function. Each submodule adds the methods for one
/// kind of operation.
pub struct Builder<'a> {
    pub function: Function,
    pub symbols: &'a Symbols,
    /// The block that new instructions go to, and the source text that they come from.
    pub block: Block,
    pub origin: Span,
    /// The edge of the source IR that new instructions take, if any.
    pub edge: Option<Edge>,
    /// The registers that constants were put in since the selector last took them for the source map.
    pub materialised: Vec<(VReg, Part)>,
    /// What is known about each virtual register, by its number.
    facts: Vec<Facts>,
    /// Recent results, kept for common subexpression elimination.
    cse: cse::CseCache,
    /// How many bytes the slots of the frame take at most.
    frame_bytes: u64,
    entry: call::Entry,
    /// Whether the stack pointer is restored, which is needless unless something moves it.
    restores_stack: bool,
    guard: Option<protector::Guard>,
    /// Where an exception from the latest invoke lands, until the selector takes this record.
    landing: Option<exceptions::Landing>,
    /// The first function of the library that could not be called.
    unreachable: Option<library::Unreachable>,
    has_used_vector_register: bool,
    x87_memory: x87::X87Memory,
    /// The registers that inline assembly reads, writes or clobbers.
    asm_registers: PRegSet,
    /// The alignment of the most aligned argument that a call passes on the stack.
    outgoing_align: u64,
}

/// What is known about a virtual register.
#[derive(Clone, Copy, Default)]
struct Facts {
    extension: Option<extend::Extension>,
    meaning: Option<Computed>,
}

/// How a register was computed, so that a user of the register can fold the computation into itself.
#[derive(Clone, Copy)]
enum Computed {
    /// All 64 bits are this sum.
    Sum(Address),
    /// All 64 bits are the `and` of this part and this mask.
    Masked(Part, i64),
    /// The lowest bit is the outcome of this test.
    Test(compare::Test),
}

impl<'a> Builder<'a> {
    /// `ops` is an estimate of the number of ops, by which the builder reserves memory.
    pub fn new(symbols: &'a Symbols, rules: CodeRules, origin: Span, ops: usize) -> Self {
        let mut function = Function {
            args: Vec::with_capacity(2 * ops),
            values: Vec::with_capacity(ops),
            rules,
            ..Function::default()
        };
        let block = function.blocks.push(BlockData { origin, ..BlockData::default() });
        let facts = Vec::with_capacity(ops);
        Self {
            function,
            symbols,
            block,
            origin,
            edge: None,
            materialised: Vec::new(),
            facts,
            cse: cse::CseCache::default(),
            frame_bytes: 0,
            entry: call::Entry::default(),
            restores_stack: false,
            guard: None,
            landing: None,
            unreachable: None,
            has_used_vector_register: false,
            x87_memory: x87::X87Memory::default(),
            asm_registers: PRegSet::empty(),
            outgoing_align: 0,
        }
    }

    /// Records which value of the source a register holds, unless it has one already.
    #[inline]
    pub fn name(&mut self, reg: VReg, value: Value) {
        self.function.values[reg.vreg()].get_or_insert(value);
    }

    #[inline]
    fn new_reg(&mut self, class: RegClass) -> VReg {
        self.facts.push(Facts::default());
        self.has_used_vector_register |= class == RegClass::Float;
        self.function.new_reg(class, None)
    }

    /// A register for the result of an instruction of this size.
    #[inline]
    fn new_int(&mut self, size: Size) -> VReg {
        let reg = self.new_reg(RegClass::Int);
        if size == Size::Long {
            self.note_zero_above(reg, 32);
        }
        reg
    }

    /// How the part was computed, if it is a register for which that was recorded.
    #[inline]
    fn computed(&self, part: Part) -> Option<Computed> {
        self.facts[part.as_reg()?.vreg()].meaning
    }

    #[inline]
    fn emit(&mut self, opcode: Opcode, size: Size, args: &[Arg]) {
        let origin = Origin { span: self.origin, edge: self.edge.into() };
        let inst = self.function.inst(opcode, size, args, origin);
        self.function.blocks[self.block].insts.push(inst);
    }

    /// `result = opcode source`, in a general register.
    #[inline]
    fn produce(&mut self, opcode: Opcode, size: Size, source: Arg) -> VReg {
        let result = self.new_int(size);
        self.emit(opcode, size, &[Arg::write(result, size), source]);
        result
    }

    /// `result = opcode source`, in a vector register.
    fn produce_float(&mut self, opcode: Opcode, size: Size, source: Arg) -> VReg {
        let result = self.new_reg(RegClass::Float);
        self.function.has_full_vectors |= size == Size::Octa;
        self.emit(opcode, size, &[Arg::write(result, size), source]);
        result
    }

    /// A two-address instruction: `result = target; result opcode= others`.
    #[inline]
    fn update(&mut self, opcode: Opcode, size: Size, target: Part, others: &[Arg]) -> VReg {
        let source = self.reg(target, size);
        let is_int = source.class() == RegClass::Int;
        let result = if is_int { self.new_int(size) } else { self.new_reg(RegClass::Float) };
        let mut args = [Arg::update(result, source, size); 3];
        args[1..=others.len()].copy_from_slice(others);
        self.emit(opcode, size, &args[..=others.len()]);
        result
    }

    /// The commonest form: `result = left opcode right`.
    #[inline]
    fn combine(&mut self, opcode: Opcode, size: Size, left: Part, right: Part) -> Part {
        let right = self.source(right, size);
        self.update(opcode, size, left, &[right]).into()
    }

    /// The part as an immediate if it fits one, or else in a register that may as well be memory.
    #[inline]
    fn source(&mut self, part: Part, size: Size) -> Arg {
        match part {
            Part::Int(value) if fits_immediate(value, size) => Arg::immediate(value, size),
            _ => self.reg_or_memory(part, size),
        }
    }

    #[inline]
    fn reg_or_memory(&mut self, part: Part, size: Size) -> Arg {
        Arg::read_any(self.reg(part, size), size)
    }

    /// The part in the register that an instruction reads without naming it.
    fn implied(&mut self, part: Part, at: PReg, size: Size) -> Arg {
        Arg::implied_read(self.reg(part, size), at, size)
    }

    /// A register whose low `size` bytes are the part. Putting the part there leaves the flags alone.
    #[inline]
    fn reg(&mut self, part: Part, size: Size) -> VReg {
        match part {
            Part::Reg(reg) => reg,
            _ => self.materialise(part, size),
        }
    }

    /// A constant gets a new register at each use, so none is ever kept alive, or spilled, for long.
    fn materialise(&mut self, part: Part, size: Size) -> VReg {
        let reg = match part {
            Part::Reg(reg) => reg,
            // A 32-bit move is shorter, and clears the upper half of the register.
            Part::Int(value) if size < Size::Quad || u32::try_from(value).is_ok() => {
                let value = if size < Size::Quad { (value as i32).into() } else { value };
                self.produce(Opcode::Mov, Size::Long, Arg::Immediate(value))
            }
            Part::Int(value) => {
                let opcode = if fits_immediate(value, size) { Opcode::Mov } else { Opcode::MovAbs };
                self.produce(opcode, size, Arg::Immediate(value))
            }
            Part::Float(0, size) => {
                let zero = self.new_reg(RegClass::Float);
                self.emit(Opcode::ZeroFloat, size, &[Arg::write(zero, size)]);
                zero
            }
            Part::Float(bits, size) => {
                let address = Address::new(self.literal(Literal::Float { bits, size }), 0);
                self.produce_float(Opcode::MovFloat, size, Arg::Memory(address, size))
            }
            Part::Address(base, offset) => self.materialise_address(base, offset),
        };
        self.materialised.push((reg, part));
        reg
    }

    /// Adds read-only data to the function, unless equal data is there already, and returns its label.
    fn literal(&mut self, literal: Literal) -> Base {
        Base::Literal(self.function.literals.insert_full(literal).0 as u32)
    }

    pub fn address_of(&mut self, literal: Literal) -> Part {
        Part::Address(self.literal(literal), 0)
    }

    /// The address of read-only bytes, with a zero after them.
    pub fn text(&mut self, bytes: &[u8]) -> Part {
        self.address_of(Literal::Text(bytes.into()))
    }
}
