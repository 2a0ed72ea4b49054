//! The compact form of a function: instructions on the words of a frame.

use std::cell::Cell;
use std::ops::Range;

use phiground_ir::{Span, Type};

use crate::compute::Computation;
use crate::memory::Kind;
use crate::stop::Stop;
use crate::variadic::Convention;
use crate::word::{Word, words_for};

/// The position of a word in a frame.
pub type Register = u32;

#[derive(Default)]
pub struct Function {
    pub code: Vec<Instruction>,
    /// The op that each instruction comes from.
    pub spans: Vec<Span>,
    pub frame_size: usize,
    /// What a frame starts with. Every other register is written before it is read.
    pub constants: Vec<(Register, Word)>,
    pub parameters: Vec<Argument>,
    /// For a variadic function, the registers that receive its `va_list`, and how that is laid out.
    pub va_list: Option<(Register, Convention)>,
    pub moves: Vec<Move>,
    pub edges: Vec<Edge>,
    pub computations: Vec<Computation>,
}

/// The registers of one value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slot {
    pub register: Register,
    pub bits: u32,
}

#[derive(Clone, Copy)]
pub struct Argument {
    pub slot: Slot,
    pub ty: Type,
    pub by_value: Option<ByValue>,
}

/// The copy that a callee gets of what a `byval` pointer points at.
#[derive(Clone, Copy)]
pub struct ByValue {
    pub size: u64,
    pub align: u64,
}

#[derive(Clone, Copy)]
pub struct Move {
    pub to: Register,
    pub from: Register,
    pub words: u32,
}

/// A jump, after moves that may be made in order.
pub struct Edge {
    pub target: u32,
    pub moves: Range<u32>,
    /// The edge of the IR that this one stands for, unless it is part of a structured op.
    pub origin: Option<phiground_ir::Edge>,
    /// Whether a run has taken the edge since the flag was last cleared.
    pub is_taken: Cell<bool>,
}

pub struct Instruction {
    /// True for the first instruction of each op.
    pub counts: bool,
    pub action: Action,
}

#[rustfmt::skip]
pub enum Action {
    Nothing,
    Move(Move),
    Fast(FastOpcode, FastOperands),
    /// An index into `computations`.
    Compute(u32),
    Select { to: Slot, condition: Register, choices: [Register; 2] },
    /// `to = base + index * scale`, where the index is extended with its sign from `width` bits.
    Offset { to: Register, base: Register, index: Register, scale: Register, width: u8, in_bounds: bool },
    /// The same for one dimension of a memref, whose size is in `size` and whose stride follows it.
    Element { to: Register, base: Register, index: Register, size: Register, spacing: u32 },
    /// `Load` and `Store` access one scalar of at most 64 bits.
    Load { to: Register, address: Register, width: u32 },
    Store { from: Register, address: Register, width: u32 },
    /// These three hold indices into `edges`.
    Jump(u32),
    Branch { condition: Register, edges: [u32; 2] },
    Switch(Box<Switch>),
    Call(Box<Call>),
    Return(Box<[Slot]>),
    Rare(Box<Rare>),
}

/// The operands of an instruction on the [fast path](crate::compute::fast_path).
#[derive(Clone, Copy)]
pub struct FastOperands {
    pub to: Register,
    pub operands: [Register; 2],
    /// The index of the computation that runs when the fast path declines.
    pub computation: u32,
    /// How many of a word's 64 bits the operands leave unused, and how many the result does.
    pub unused: [u8; 2],
    pub no_signed_wrap: bool,
    pub no_unsigned_wrap: bool,
}

#[derive(Clone, Copy)]
#[rustfmt::skip]
pub enum FastOpcode {
    Add, Sub, Mul, And, Or, Xor, Shl, ShrS, ShrU, DivS, DivU, RemS, RemU,
    Eq, Ne, Slt, Sle, Ult, Ule, Signed, Unsigned,
    AddF64, SubF64, MulF64, DivF64, LessF64, AddF32, SubF32, MulF32, DivF32, LessF32,
}

pub struct Switch {
    pub selector: Slot,
    /// Values and their edges, sorted.
    pub cases: Vec<(u128, u32)>,
    pub default: u32,
}

pub struct Call {
    /// Holds the callee's address.
    pub callee: Register,
    pub arguments: Vec<Argument>,
    pub results: Vec<Slot>,
    pub result_types: Vec<Type>,
}

/// What is too large or too seldom run for the machine's inner loop.
#[rustfmt::skip]
pub enum Rare {
    Stop(Stop),
    Require { condition: Register, otherwise: Stop },
    /// Shows the world the value of a volatile store.
    Observe(Slot),
    Freeze { to: Register, from: Slot },
    /// The number that goes with a register counts bits from its start.
    ExtractBits { to: Slot, from: (Register, u64) },
    InsertBits { to: (Register, u64), from: Slot },
    Shuffle { to: Slot, vectors: [Slot; 2], mask: Vec<u32> },
    ExtractLane { to: Slot, vector: Slot, lane: Register },
    InsertLane { vector: Slot, element: Slot, lane: Register },
    /// Its size is the product of `spacing` and all `counts`.
    Allocate { to: Register, kind: Kind, counts: Vec<Register>, spacing: u64, align: u64 },
    Free(Register),
    Relocate { to: Register, from: Register },
    /// `ty` is the type of the value that these three give or take.
    Load { to: Slot, address: Register, ty: Type },
    Store { from: Slot, address: Register, ty: Type },
    Bitcast { to: Slot, from: Register, ty: Type },
    Fill { target: Register, byte: Register, count: Register },
    Copy { target: Register, source: Register, count: Register, may_overlap: bool },
    Lifetime { address: Register, starts: bool },
    StackSave(Register),
    StackRestore(Register),
    Dimension { to: Register, memref: Slot, index: Register },
    CopyElements { target: Slot, source: Slot, spacing: u64 },
    Sort { starts: bool },
    VaStart { list: Register, initial: Slot, is_target_assumed: bool },
    VaArg { to: Argument, list: Register, convention: Convention },
}

impl Slot {
    pub fn word(register: Register) -> Self {
        Self { register, bits: 64 }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.register as usize..self.register as usize + words_for(self.bits.into())
    }
}

impl Move {
    pub fn new(to: Slot, from: Slot) -> Self {
        Self { to: to.register, from: from.register, words: to.bits.min(from.bits).div_ceil(64) }
    }
}

impl From<Rare> for Action {
    fn from(rare: Rare) -> Self {
        Self::Rare(Box::new(rare))
    }
}
