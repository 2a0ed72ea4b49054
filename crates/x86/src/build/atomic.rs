//! Atomic accesses.
//!
//! On x86-64 every aligned load acquires, every aligned store releases, and an instruction with the `lock` prefix is
//! sequentially consistent (Sewell and others, "x86-TSO", 2010). Only a sequentially consistent store or fence needs
//! more than the plain instruction.
//!
//! The back end's own passes keep that order too. They never reuse or hoist a load, and the only access that they move
//! is a plain load, downwards, past no store and no pinned instruction. Each atomic load and store is pinned.
//!
//! An instruction is *pinned* if no pass may drop, fold or move it. A [`Part`] is a register, a constant or a
//! fixed address, and an [`Int`] is an integer held in one or two parts.

use phiground_ir::table::{CheckedOp, IntOp, IntPredicate};
use phiground_ir::{AtomicOp, FloatFormat};
use regalloc2::RegClass;

use super::{Argument, Builder, Int, Part, Parts, Piece, Scalar};
use crate::machine::registers::RAX;
use crate::machine::{Arg, Cond, Opcode, Size, fits_immediate};
use crate::symbols::{ATOMIC_COMPARE_EXCHANGE, ATOMIC_LOAD, ATOMIC_STORE};

/// `__ATOMIC_SEQ_CST`, which can stand in for any other ordering.
const SEQUENTIALLY_CONSISTENT: Part = Part::Int(5);

/// The memory that an atomic op accesses.
#[derive(Clone, Copy)]
pub struct AtomicCell {
    pub address: Part,
    /// A power of two from 8 to 128.
    pub width: u32,
    pub align: u64,
    /// The format of the value in the cell, if that is a float.
    pub format: Option<FloatFormat>,
}

/// The outcome of a compare-and-exchange.
pub struct Exchanged {
    pub old: Int,
    pub succeeded: Part,
}

impl AtomicCell {
    /// Whether one instruction can access the cell. As in LLVM, any other cell is left to libatomic.
    fn is_lock_free(self) -> bool {
        self.width <= 64 && self.align >= self.bytes()
    }

    fn bytes(self) -> u64 {
        (self.width / 8).into()
    }

    fn size(self) -> Size {
        Size::holding(self.width)
    }
}

impl Builder<'_> {
    pub fn atomic_load(&mut self, cell: AtomicCell) -> Int {
        if cell.is_lock_free() {
            return self.volatile(|builder| builder.load_int(cell.address, cell.width));
        }
        let loaded = self.slot(cell.bytes(), cell.bytes());
        self.call_libatomic(ATOMIC_LOAD, cell, &[loaded, SEQUENTIALLY_CONSISTENT], &[]);
        self.load_int(loaded, cell.width)
    }

    pub fn atomic_store(&mut self, cell: AtomicCell, value: Int, is_sequentially_consistent: bool) {
        if !cell.is_lock_free() {
            let stored = self.copy_to_slot(cell, value);
            self.call_libatomic(ATOMIC_STORE, cell, &[stored, SEQUENTIALLY_CONSISTENT], &[]);
        } else if is_sequentially_consistent {
            // An `xchg` with memory is always locked, so it is a store and a fence in one.
            self.swap(Opcode::Exchange, cell, value);
        } else {
            self.volatile(|builder| {
                builder.store_all(cell.address, &Piece::of_int(cell.width), &value.parts())
            });
        }
    }

    /// Keeps the loads that follow from overtaking the stores that came before.
    pub fn fence(&mut self) {
        self.volatile(|builder| builder.emit(Opcode::Fence, Size::Quad, &[]));
    }

    pub fn compare_exchange(&mut self, cell: AtomicCell, expected: Int, desired: Int) -> Exchanged {
        if !cell.is_lock_free() {
            let [expected, desired] = [expected, desired].map(|value| self.copy_to_slot(cell, value));
            let arguments = [expected, desired, SEQUENTIALLY_CONSISTENT, SEQUENTIALLY_CONSISTENT];
            let flag = [Piece::new(Scalar::Int(1), 0)];
            let succeeded = self.call_libatomic(ATOMIC_COMPARE_EXCHANGE, cell, &arguments, &flag)[0];
            return Exchanged { old: self.load_int(expected, cell.width), succeeded };
        }
        let size = cell.size();
        let old = self.new_reg(RegClass::Int);
        let args = [
            self.memory(cell.address, 0, size),
            Arg::read(self.reg(desired.low, size), size),
            self.implied(expected.low, RAX, size),
            Arg::implied_write(old, RAX),
        ];
        self.emit(Opcode::CompareExchange, size, &args);
        Exchanged { old: Int::narrow(old, cell.width), succeeded: self.flag(Cond::Equal).into() }
    }

    /// Applies the operation to the cell, and returns the old value. A float is given and returned as its bits.
    pub fn atomic_update(&mut self, cell: AtomicCell, operation: AtomicOp, operand: Int) -> Int {
        match operation {
            _ if !cell.is_lock_free() => self.update_in_loop(cell, operation, operand),
            AtomicOp::Exchange => self.swap(Opcode::Exchange, cell, operand),
            AtomicOp::Int(IntOp::Add) => self.swap(Opcode::ExchangeAdd, cell, operand),
            AtomicOp::Int(IntOp::Sub) => {
                let negated = self.int_op(IntOp::Sub, operand.like(0), operand);
                self.swap(Opcode::ExchangeAdd, cell, negated)
            }
            _ => self.update_in_loop(cell, operation, operand),
        }
    }

    /// Like [`Self::atomic_update`], where nothing needs the old value. More operations then have an instruction.
    pub fn atomic_update_in_place(&mut self, cell: AtomicCell, operation: AtomicOp, operand: Int) {
        let opcode = match operation {
            AtomicOp::Int(IntOp::Add) => Some(Opcode::LockedAdd),
            AtomicOp::Int(IntOp::Sub) => Some(Opcode::LockedSub),
            AtomicOp::Int(IntOp::And) => Some(Opcode::LockedAnd),
            AtomicOp::Int(IntOp::Or) => Some(Opcode::LockedOr),
            AtomicOp::Int(IntOp::Xor) => Some(Opcode::LockedXor),
            _ => None,
        };
        let (Some(opcode), true) = (opcode, cell.is_lock_free()) else {
            self.atomic_update(cell, operation, operand);
            return;
        };
        let size = cell.size();
        let source = match operand.low {
            Part::Int(known) if fits_immediate(known, size) => Arg::immediate(known, size),
            part => Arg::read(self.reg(part, size), size),
        };
        let target = self.memory(cell.address, 0, size);
        self.emit(opcode, size, &[target, source]);
    }

    /// Emits `xchg` or `xadd`, each of which leaves the old value in the register of its operand.
    fn swap(&mut self, opcode: Opcode, cell: AtomicCell, operand: Int) -> Int {
        let size = cell.size();
        let old = self.new_reg(RegClass::Int);
        let args = [self.memory(cell.address, 0, size), Arg::update(old, self.reg(operand.low, size), size)];
        self.emit(opcode, size, &args);
        Int::narrow(old, cell.width)
    }

    /// Computes the new value from the one last seen, and tries again whenever another thread has come between.
    fn update_in_loop(&mut self, cell: AtomicCell, operation: AtomicOp, operand: Int) -> Int {
        let scalars = Vec::from_iter(Piece::of_int(cell.width).iter().map(|piece| piece.scalar));
        let passed = |value: Int| Vec::from_iter(value.parts().into_iter().zip(scalars.iter().copied()));
        let first = self.atomic_load(cell);
        let attempt = self.new_block();
        let parameters = Vec::from_iter(scalars.iter().map(|&scalar| self.add_parameter(attempt, scalar)));
        self.jump(attempt, &passed(first));

        self.block = attempt;
        let expected = Int::from_parts(&parameters, cell.width);
        let desired = self.updated(cell, operation, expected, operand);
        let Exchanged { old, succeeded } = self.compare_exchange(cell, expected, desired);
        let retry = self.new_block();
        let done = self.new_block();
        self.branch(succeeded, done, retry);
        self.block = retry;
        self.jump(attempt, &passed(old));
        self.block = done;
        old
    }

    /// Computes the value that an update stores, from the cell's old value.
    fn updated(&mut self, cell: AtomicCell, operation: AtomicOp, old: Int, operand: Int) -> Int {
        match operation {
            AtomicOp::Exchange => operand,
            AtomicOp::Int(op) => self.int_op(op, old, operand),
            AtomicOp::Float(op) => {
                // Selection allows float arithmetic only on a cell that holds a float.
                let Some(format) = cell.format else { return old };
                let operands = [old, operand].map(|bits| self.float_with_bits(bits, format));
                let result = self.arithmetic(op, &operands);
                self.bits_of_float(result)
            }
            AtomicOp::Nand => {
                let both = self.int_op(IntOp::And, old, operand);
                self.int_op_with(IntOp::Xor, both, -1)
            }
            AtomicOp::IncrementWrapping => {
                let next = self.int_op_with(IntOp::Add, old, 1);
                let wraps = self.compare(IntPredicate::Uge, old, operand);
                self.select_int(wraps, old.like(0), next)
            }
            // Zero less one is the highest number, so the minimum covers both reasons to wrap.
            AtomicOp::DecrementWrapping => {
                let previous = self.int_op_with(IntOp::Sub, old, 1);
                self.int_op(IntOp::MinU, previous, operand)
            }
            AtomicOp::SubtractIfEnough => {
                let difference = self.int_op(IntOp::Sub, old, operand);
                let is_enough = self.compare(IntPredicate::Uge, old, operand);
                self.select_int(is_enough, difference, old)
            }
            AtomicOp::SubtractSaturating => self.saturating(CheckedOp::SubU, old, operand),
        }
    }

    /// Each function of libatomic takes the cell's size and address first, and all values by address.
    fn call_libatomic(&mut self, name: &str, cell: AtomicCell, others: &[Part], results: &[Piece]) -> Parts {
        let words = [Part::Int(cell.bytes() as i64), cell.address].into_iter().chain(others.iter().copied());
        self.call_library(name, &Vec::from_iter(words.map(Argument::word)), results)
    }

    /// Stores the value in new memory in the frame, and returns its address.
    fn copy_to_slot(&mut self, cell: AtomicCell, value: Int) -> Part {
        let slot = self.slot(cell.bytes(), cell.bytes());
        self.store_all(slot, &Piece::of_int(cell.width), &value.parts());
        slot
    }

    pub fn load_int(&mut self, pointer: Part, width: u32) -> Int {
        Int::from_parts(&self.load_all(pointer, &Piece::of_int(width)), width)
    }
}
