//! The code that the machine runs: a function as a flat list of instructions on the words of a frame.
//!
//! A *register* is one word of the frame, and each SSA value has its own run of registers. Block arguments
//! become moves on the edges, and ops with regions become jumps.

use std::cell::Cell;
use std::ops::Range;

use phiground_ir::{Span, Type};

use crate::compute::Computation;
use crate::library::sort::SortStep;
use crate::memory::{ObjectKind, Overlap};
use crate::stop::Stop;
use crate::variadic::Convention;
use crate::word::{Word, words_for};

/// The position of a word in a frame.
pub type Register = u32;

/// A translated function. Instructions refer to its moves, edges and computations by index.
#[derive(Default)]
pub struct Function {
    pub code: Vec<Instruction>,
    /// The op that each instruction comes from.
    pub spans: Vec<Span>,
    pub frame_size: usize,
    /// The registers that are set when a frame is made. Every other register is written before it is read.
    pub constants: Vec<(Register, Word)>,
    pub parameters: Vec<Argument>,
    /// For a variadic function, the registers that receive its `va_list`, and how that is laid out.
    pub va_list: Option<(Register, Convention)>,
    pub moves: Vec<Move>,
    pub edges: Vec<Edge>,
    pub computations: Vec<Computation>,
}

/// The consecutive registers that hold one value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameSlot {
    pub register: Register,
    pub bits: u32,
}

/// An argument of a call, or a parameter of a function.
#[derive(Clone, Copy)]
pub struct Argument {
    pub slot: FrameSlot,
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
    /// The index of the instruction to go on with.
    pub target: u32,
    /// A range of [`Function::moves`].
    pub moves: Range<u32>,
    /// The edge of the IR that this one stands for, unless it is part of a structured op.
    pub origin: Option<phiground_ir::Edge>,
    /// Whether a run has taken the edge since the flag was last cleared.
    pub is_taken: Cell<bool>,
}

pub struct Instruction {
    /// True for the first instruction of each op, so that an op costs one unit of fuel however it is
    /// translated.
    pub costs_fuel: bool,
    pub action: Action,
}

#[rustfmt::skip]
pub enum Action {
    Nothing,
    Move(Move),
    Fast(FastOpcode, FastOperands),
    /// Runs the computation at this index in [`Function::computations`].
    Compute(u32),
    Select { to: FrameSlot, condition: Register, choices: [Register; 2] },
    /// Computes `to = base + index * scale`, where the index is extended with its sign from `width` bits.
    Offset { to: Register, base: Register, index: Register, scale: Register, width: u8, in_bounds: bool },
    /// Steps along one dimension of a memref. The dimension's size is in `size`, and its stride in the next
    /// register.
    Element { to: Register, base: Register, index: Register, size: Register, element_size: u32 },
    /// `Load` and `Store` access one scalar of at most 64 bits.
    Load { to: Register, address: Register, width: u32 },
    Store { from: Register, address: Register, width: u32 },
    /// `Jump`, `Branch` and `Switch` name their targets by indices into [`Function::edges`].
    Jump(u32),
    Branch { condition: Register, edges: [u32; 2] },
    Switch(Box<Switch>),
    Call(Box<Call>),
    Return(Box<[FrameSlot]>),
    Slow(Box<SlowAction>),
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
    pub selector: FrameSlot,
    /// The value and the edge of each case, sorted by value.
    pub cases: Vec<(u128, u32)>,
    pub default: u32,
}

pub struct Call {
    /// The register that holds the callee's address.
    pub callee: Register,
    pub arguments: Vec<Argument>,
    pub results: Vec<FrameSlot>,
    pub result_types: Vec<Type>,
}

/// An instruction that is too large or too seldom run to be inlined in the dispatch loop.
#[rustfmt::skip]
pub enum SlowAction {
    Stop(Stop),
    /// Stops the run unless the condition is true.
    Require { condition: Register, otherwise: Stop },
    /// Records the value of a volatile store as an external event.
    Observe(FrameSlot),
    Freeze { to: Register, from: FrameSlot },
    /// Reads the member of the aggregate at `from` that starts at bit `start`.
    ExtractBits { to: FrameSlot, from: Register, start: u64 },
    /// Writes the member of the aggregate at `to` that starts at bit `start`.
    InsertBits { to: Register, start: u64, from: FrameSlot },
    Shuffle { to: FrameSlot, vectors: [FrameSlot; 2], mask: Vec<u32> },
    ExtractLane { to: FrameSlot, vector: FrameSlot, lane: Register },
    InsertLane { vector: FrameSlot, element: FrameSlot, lane: Register },
    /// Allocates an object whose size is the product of `element_size` and all `counts`.
    Allocate { to: Register, kind: ObjectKind, counts: Vec<Register>, element_size: u64, align: u64 },
    Free(Register),
    /// Moves the contents of the heap block at `from` to the one at `to`, and frees the first, as `realloc`
    /// does.
    Relocate { to: Register, from: Register },
    /// In `Load`, `Store` and `Bitcast`, `ty` says where the value has its scalars and its padding.
    Load { to: FrameSlot, address: Register, ty: Type },
    Store { from: FrameSlot, address: Register, ty: Type },
    Bitcast { to: FrameSlot, from: Register, ty: Type },
    Fill { target: Register, byte: Register, count: Register },
    Copy { target: Register, source: Register, count: Register, overlap: Overlap },
    Lifetime { address: Register, starts: bool },
    StackSave(Register),
    StackRestore(Register),
    Dimension { to: Register, memref: FrameSlot, index: Register },
    CopyElements { target: FrameSlot, source: FrameSlot, element_size: u64 },
    /// Advances the innermost `qsort` to its next comparison.
    Sort(SortStep),
    VaStart { list: Register, initial: FrameSlot, is_target_assumed: bool },
    VaArg { to: Argument, list: Register, convention: Convention },
}

impl FrameSlot {
    pub fn word(register: Register) -> Self {
        Self { register, bits: 64 }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.register as usize..self.register as usize + words_for(self.bits.into())
    }
}

impl Move {
    pub fn new(to: FrameSlot, from: FrameSlot) -> Self {
        Self { to: to.register, from: from.register, words: to.bits.min(from.bits).div_ceil(64) }
    }
}

impl From<SlowAction> for Action {
    fn from(slow_action: SlowAction) -> Self {
        Self::Slow(Box::new(slow_action))
    }
}
