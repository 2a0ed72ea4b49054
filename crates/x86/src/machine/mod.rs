//! The machine IR: x86-64 instructions in blocks, in SSA form until registers are allocated.
//!
//! An instruction is an opcode and a list of [`Arg`]s, each of which says how it is used. So no pass needs
//! a case for each opcode. The flags are not an argument: they never live across blocks, and no move that
//! the allocator inserts changes them.

mod arg;
mod exceptions;
mod liveness;
mod opcode;
pub mod registers;
mod rules;
mod template;
mod x87;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use indexmap::IndexSet;
use phiground_ir::analysis::Cfg;
use phiground_ir::{Edge, Label, Span, Value};
use regalloc2::{PRegSet, RegClass, VReg};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

pub use arg::{Address, Arg, Base, Reg, Role, Size, fits_immediate};
pub use exceptions::{Action, Clause, Exceptions, TypeId};
pub use liveness::Liveness;
pub use opcode::{Cond, Opcode, Spelling};
pub use rules::{CodeRules, FramePointer};
pub use template::{ArgStyle, Fragment, Template};
pub use x87::X87Op;

#[derive(Default)]
pub struct Function {
    pub blocks: PrimaryMap<Block, BlockData>,
    /// The blocks in the order of the listing. The list is empty until block placement has run.
    pub order: Vec<Block>,
    /// The arguments of all instructions.
    pub args: Vec<Arg>,
    /// The value of the source that each virtual register holds, if it is not a temporary.
    pub values: Vec<Option<Value>>,
    pub slots: PrimaryMap<Slot, SlotData>,
    /// How near to the guard each slot lies, in a function with a stack protector.
    pub layers: SecondaryMap<Slot, ProtectorLayer>,
    /// The result of the alloca that each slot was made for, if it was made for one.
    pub allocas: SecondaryMap<Slot, Option<Value>>,
    /// The slot of the values that were spilled ahead of the register allocator, if any were.
    pub homes: Option<Slot>,
    pub literals: IndexSet<Literal, FxBuildHasher>,
    /// The text of each statement of inline assembly.
    pub templates: Vec<Template>,
    /// The bytes at the bottom of the frame for stack arguments, unless the function calls nothing.
    pub outgoing: Option<u32>,
    /// Whether the body changes the stack pointer, so that the frame needs a pointer of its own.
    pub moves_stack: bool,
    /// Whether all 16 bytes count in some vector register. Copies and spills of that class then take all 16.
    pub has_full_vectors: bool,
    pub rules: CodeRules,
    pub exceptions: Exceptions,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "block");

#[derive(Default)]
pub struct BlockData {
    pub parameters: Vec<VReg>,
    /// The last instruction is a terminator.
    pub insts: Vec<Inst>,
    /// A branch goes to the first successor if its condition holds, or else to the second.
    pub successors: SmallVec<[Block; 2]>,
    /// What a jump passes to the parameters of its target. No other terminator passes anything.
    pub passed: Vec<VReg>,
    /// Which exceptions the landing pad wants, if the block ends in an invoke.
    pub action: Action,
    pub label: Label,
    pub origin: Span,
    /// Where the block would like to stand in the listing: twice the index of its source block, which leaves the odd
    /// numbers for the blocks on edges.
    pub rank: u32,
    /// Whether the block hardly ever runs. Cold code goes to the end of the function.
    pub is_cold: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub opcode: Opcode,
    /// The size that the mnemonic names.
    pub size: Size,
    /// Whether no pass may delete, fold or move the instruction, as with a volatile load.
    pub pinned: bool,
    /// The instruction's arguments are `Function::args[args_start..args_end]`.
    args_start: u32,
    args_end: u32,
    pub origin: Origin,
}

/// The part of the source that an instruction was made for. An origin is only ever reported: no pass decides
/// anything by it.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub span: Span,
    /// The edge of the source IR, if the instruction was made to take that edge.
    pub edge: PackedOption<Edge>,
}

impl From<Span> for Origin {
    fn from(span: Span) -> Self {
        Self { span, edge: None.into() }
    }
}

/// A piece of the frame.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Slot(u32);
entity_impl!(Slot, "slot");

#[derive(Clone, Copy)]
pub struct SlotData {
    pub size: u32,
    /// The alignment is at most [`STACK_ALIGNMENT`].
    pub align: u32,
}

/// The order of the slots in a protected frame, from the bottom. An overflow runs upwards, so the likeliest
/// one reaches the guard before it reaches any other variable.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProtectorLayer {
    #[default]
    Ordinary,
    AddressTaken,
    SmallArray,
    LargeArray,
    Guard,
}

pub const STACK_ALIGNMENT: u32 = 16;
/// The largest frame, which is well below what the 32 bits of an offset can reach.
pub const MAX_FRAME_BYTES: u64 = 1 << 30;
pub const FRAME_TOO_LARGE: &str = "its stack frame exceeds 1 GiB";

/// Read-only data that follows the function.
#[derive(PartialEq, Eq, Hash)]
pub enum Literal {
    Float {
        bits: u64,
        size: Size,
    },
    LongDouble {
        significand: u64,
        sign_and_exponent: u16,
    },
    Text(Box<[u8]>),
    /// The bytes of a constant aggregate of the source.
    Aggregate(Value),
    /// A number of zero bytes. A copy from them becomes a fill, so they seldom reach the listing.
    Zeros(u64),
    /// The entries are positions among the successors of the block that jumps through the table.
    JumpTable {
        from: Block,
        entries: Box<[u32]>,
    },
}

impl Function {
    pub const ENTRY: Block = Block(0);

    /// Makes an instruction that is in no block yet. Arguments are in Intel's order: the target first.
    #[inline]
    pub fn inst(&mut self, opcode: Opcode, size: Size, args: &[Arg], origin: Origin) -> Inst {
        let start = self.args.len() as u32;
        self.args.extend_from_slice(args);
        Inst { opcode, size, pinned: false, args_start: start, args_end: self.args.len() as u32, origin }
    }

    #[inline]
    pub fn args(&self, inst: Inst) -> &[Arg] {
        &self.args[inst.args_start as usize..inst.args_end as usize]
    }

    #[inline]
    pub fn args_mut(&mut self, inst: Inst) -> &mut [Arg] {
        &mut self.args[inst.args_start as usize..inst.args_end as usize]
    }

    #[inline]
    pub fn new_reg(&mut self, class: RegClass, value: Option<Value>) -> VReg {
        self.values.push(value);
        VReg::new(self.values.len() - 1, class)
    }

    /// Whether `rbp` points at the frame.
    pub fn has_frame_pointer(&self) -> bool {
        let is_asked_for = match self.rules.frame_pointer {
            FramePointer::WhereNeeded | FramePointer::Reserved => false,
            FramePointer::UnlessLeaf => self.outgoing.is_some(),
            FramePointer::Always => true,
        };
        is_asked_for || self.moves_stack || self.rules.realignment.is_some()
    }

    /// Whether the slots need a register of their own, being at no fixed distance from `rbp` or from `rsp`.
    pub fn has_base_pointer(&self) -> bool {
        self.moves_stack && self.rules.realignment.is_some()
    }

    /// The callee-saved registers that the frame takes from the allocator.
    pub fn reserved_registers(&self) -> PRegSet {
        let mut reserved = PRegSet::empty();
        if self.has_frame_pointer() || self.rules.frame_pointer != FramePointer::WhereNeeded {
            reserved.add(registers::RBP);
        }
        if self.has_base_pointer() {
            reserved.add(registers::BASE_POINTER);
        }
        reserved
    }

    pub fn vreg_count(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub fn for_each_read(&self, inst: Inst, mut visit: impl FnMut(VReg)) {
        self.args(inst).iter().for_each(|arg| arg.for_each_read(&mut visit));
    }

    #[inline]
    pub fn written(&self, inst: Inst) -> impl Iterator<Item = VReg> {
        self.args(inst).iter().filter_map(Arg::written)
    }

    #[inline]
    fn writes_memory(&self, inst: Inst) -> bool {
        let targets_memory = matches!(self.args(inst).first(), Some(Arg::Memory(..)));
        inst.opcode.is_call() || (targets_memory && !inst.opcode.only_compares())
    }

    /// The opcode and the size of a copy or a spill of a register of this class.
    #[inline]
    pub fn move_of(&self, class: RegClass) -> (Opcode, Size) {
        match class {
            RegClass::Int => (Opcode::Mov, Size::Quad),
            _ if self.has_full_vectors => (Opcode::MovUnaligned, Size::Octa),
            _ => (Opcode::MovFloat, Size::Quad),
        }
    }

    /// Makes an instruction that copies all of one virtual register to another.
    pub fn copy(&mut self, target: VReg, source: VReg, origin: Origin) -> Inst {
        let (opcode, size) = self.move_of(source.class());
        self.inst(opcode, size, &[Arg::write(target, size), Arg::read_any(source, size)], origin)
    }

    /// Whether the instruction does nothing but write virtual registers and flags.
    #[inline]
    pub fn is_pure(&self, inst: Inst) -> bool {
        let writes_reserved = self.args(inst).first().is_some_and(Arg::is_reserved_target);
        !(inst.pinned || inst.opcode.is_terminator() || writes_reserved || self.writes_memory(inst))
    }

    /// Replaces each block's instructions by what `rewrite` makes of them, in the order of the listing.
    pub fn rewrite_blocks(&mut self, mut rewrite: impl FnMut(&mut Self, Block, &mut Vec<Inst>)) {
        for position in 0..self.order.len() {
            let block = self.order[position];
            let mut insts = std::mem::take(&mut self.blocks[block].insts);
            rewrite(self, block, &mut insts);
            self.blocks[block].insts = insts;
        }
    }

    /// Makes an empty block for an edge, ranked just before the target, or after the source if that is later.
    pub fn edge_block(&mut self, source: Block, target: Block, origin: Span) -> Block {
        let rank = self.blocks[source].rank.max(self.blocks[target].rank.saturating_sub(1));
        self.blocks.push(BlockData { origin, rank, ..BlockData::default() })
    }

    /// Empties the blocks that the entry does not lead to, and takes them out of the listing.
    pub fn drop_unreachable(&mut self) {
        let mut is_reached = SecondaryMap::<Block, bool>::with_capacity(self.blocks.len());
        let mut pending = vec![Self::ENTRY];
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut is_reached[block], true) {
                pending.extend(&self.blocks[block].successors);
            }
        }
        self.blocks
            .iter_mut()
            .filter(|(block, _)| !is_reached[*block])
            .for_each(|(_, data)| *data = BlockData::default());
        self.order.retain(|&block| is_reached[block]);
    }

    /// The index of each block in [`Self::order`].
    pub fn block_positions(&self) -> SecondaryMap<Block, u32> {
        let mut positions = SecondaryMap::with_capacity(self.blocks.len());
        (0..).zip(&self.order).for_each(|(position, &block)| positions[block] = position);
        positions
    }

    /// Each register that the block's jump passes, with the parameter that receives it.
    pub fn passed_to_parameters(&self, block: Block) -> impl Iterator<Item = (VReg, VReg)> {
        let data = &self.blocks[block];
        let parameters = data.successors.first().map_or(&[][..], |&target| &self.blocks[target].parameters);
        data.passed.iter().copied().zip(parameters.iter().copied())
    }

    /// How many instructions the blocks of the listing have.
    pub fn inst_count(&self) -> usize {
        self.order.iter().map(|&block| self.blocks[block].insts.len()).sum()
    }

    /// How many registers all the jumps pass between them.
    pub fn passed_count(&self) -> usize {
        self.blocks.values().map(|data| data.passed.len()).sum()
    }

    /// How many edges lead to each block.
    pub fn predecessor_counts(&self) -> SecondaryMap<Block, u32> {
        let mut counts = SecondaryMap::with_capacity(self.blocks.len());
        self.blocks.values().flat_map(|data| &data.successors).for_each(|&target| counts[target] += 1);
        counts
    }

    /// How often each virtual register is read, or passed to a block.
    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.vreg_count()];
        for data in self.blocks.values() {
            data.insts.iter().for_each(|&inst| self.for_each_read(inst, |reg| counts[reg.vreg()] += 1));
            data.passed.iter().for_each(|reg| counts[reg.vreg()] += 1);
        }
        counts
    }

    /// The control-flow graph, whose nodes are the numbers of the blocks.
    pub fn cfg(&self) -> Cfg {
        let mut edges = Vec::with_capacity(2 * self.blocks.len());
        for (block, data) in &self.blocks {
            edges.extend(data.successors.iter().map(|successor| (block.0, successor.0)));
        }
        Cfg::from_edges(self.blocks.len(), edges)
    }
}

impl Inst {
    pub fn with_opcode(self, opcode: Opcode) -> Self {
        Self { opcode, ..self }
    }
}

impl BlockData {
    pub fn insert_before_terminator(&mut self, inst: Inst) {
        self.insts.insert(self.insts.len() - 1, inst);
    }

    pub fn ends_in(&self, opcode: Opcode) -> bool {
        self.insts.last().is_some_and(|last| last.opcode == opcode)
    }
}

impl Literal {
    pub fn show_float(bits: u64, size: Size) -> String {
        if size == Size::Long {
            format!("{:?}", f32::from_bits(bits as u32))
        } else {
            format!("{:?}", f64::from_bits(bits))
        }
    }
}
