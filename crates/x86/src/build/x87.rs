//! `long double`, on the x87 unit.
//!
//! A value is its 80 bits in two general registers, so the allocator never sees an x87 register. Each operation pushes
//! its operands from memory, computes, and pops its result to a slot of its own, the result's *home*. The x87 stack is
//! therefore empty between operations, as a call requires. A later operation pushes the value straight from its home,
//! and the loads into general registers then go as dead code.

use phiground_ir::FloatFormat;
use phiground_ir::table::{FloatPredicate, IntOp};
use rustc_hash::FxHashMap;

use super::compare::float_condition;
use super::{Builder, Float, Int, Part, Parts, Piece, Scalar};
use crate::machine::{Literal, Opcode, Size, X87Op};

const CONTROL_WORD: Piece = Piece::new(Scalar::Int(16), 0);
/// The control word's field for the rounding mode. With both bits set, the unit rounds towards zero.
const ROUNDING_BITS: i128 = 0xc00;

#[derive(Default)]
pub(super) struct X87Memory {
    /// The home of each result, by the result's two parts. A home is written only where its value is defined.
    homes: FxHashMap<[Part; 2], Part>,
    /// The slot through which all other data passes between the x87 unit and the other registers.
    scratch: Option<Part>,
}

impl Builder<'_> {
    /// Applies an instruction that replaces its operands on the stack by one result.
    pub(super) fn x87_arithmetic(&mut self, op: X87Op, operands: &[Float]) -> Float {
        operands.iter().for_each(|&operand| self.push_float(operand));
        self.x87(op, None);
        self.pop_float(FloatFormat::Extended)
    }

    pub(super) fn x87_compare(&mut self, predicate: FloatPredicate, left: Float, right: Float) -> Part {
        let (cond, [left, right]) = float_condition(predicate, left, right);
        self.push_float(right);
        self.push_float(left);
        self.x87(X87Op::Compare, None);
        self.x87(X87Op::Discard, None);
        self.read_flags(cond).into()
    }

    /// Converts between any two of `float`, `double` and `long double`.
    pub(super) fn x87_convert(&mut self, value: Float, format: FloatFormat) -> Float {
        self.push_float(value);
        self.pop_float(format)
    }

    pub(super) fn x87_from_signed_word(&mut self, word: Part) -> Float {
        let scratch = self.x87_scratch();
        self.store(scratch, Piece::new(Scalar::WORD, 0), word);
        self.x87(X87Op::LoadInt, Some(scratch));
        self.pop_float(FloatFormat::Extended)
    }

    /// The one instruction that always rounds towards zero is newer than SSE2, so this changes the rounding mode.
    pub(super) fn x87_to_signed_word(&mut self, value: Float) -> Part {
        self.push_float(value);
        let scratch = self.x87_scratch();
        // The scratch slot holds the result in its first 8 bytes, and then the two control words.
        let old_control = self.offset(scratch, 8);
        let new_control = self.offset(scratch, 10);
        self.x87(X87Op::StoreControl, Some(old_control));
        let control = Int::narrow(self.load(old_control, CONTROL_WORD), 32);
        let control = self.int_op_with(IntOp::Or, control, ROUNDING_BITS);
        self.store(new_control, CONTROL_WORD, control.low);
        self.x87(X87Op::LoadControl, Some(new_control));
        self.x87(X87Op::PopInt, Some(scratch));
        self.x87(X87Op::LoadControl, Some(old_control));
        self.load(scratch, Piece::new(Scalar::WORD, 0))
    }

    /// The rounding mode as C's `FLT_ROUNDS` numbers it: towards zero, to the nearest, upwards or downwards.
    pub fn rounding_mode(&mut self) -> Int {
        // Two bits for each of the processor's modes: to the nearest, downwards, upwards and towards zero.
        const NUMBERS: i128 = 0b00_10_11_01;
        let scratch = self.x87_scratch();
        self.x87(X87Op::StoreControl, Some(scratch));
        let control = Int::narrow(self.load(scratch, CONTROL_WORD), 32);
        let mode = self.int_op_with(IntOp::And, control, ROUNDING_BITS);
        let position = self.int_op_with(IntOp::ShrU, mode, ROUNDING_BITS.trailing_zeros() - 1);
        let shifted = self.int_op(IntOp::ShrU, mode.like(NUMBERS), position);
        self.int_op_with(IntOp::And, shifted, 0b11)
    }

    /// Pushes the `long double`s among a function's results, so that the first is on top.
    pub(super) fn push_x87_results(&mut self, pieces: &[Piece], parts: &[Part]) {
        for (position, piece) in pieces.iter().enumerate().rev() {
            if piece.is_x87 && piece.starts_pair {
                self.push_float(Float::from_parts(&parts[position..], FloatFormat::Extended));
            }
        }
    }

    /// Pops the `long double`s that a call has returned, and inserts them among the `parts` of its other results.
    pub(super) fn pop_x87_results(&mut self, pieces: &[Piece], parts: &mut Parts) {
        for (position, piece) in pieces.iter().enumerate() {
            if piece.is_x87 && piece.starts_pair {
                parts.insert_many(position, self.pop_float(FloatFormat::Extended).parts());
            }
        }
    }

    /// Pushes a float on the x87 stack, from a literal, from its home, or else through the scratch slot.
    fn push_float(&mut self, value: Float) {
        let parts = [value.low, value.high];
        let op = match value.format {
            FloatFormat::Single => X87Op::LoadSingle,
            FloatFormat::Double => X87Op::LoadDouble,
            _ => X87Op::LoadExtended,
        };
        let source = if let [Part::Int(significand), Part::Int(top)] = parts {
            match (significand, top as u16) {
                (0, 0) => return self.x87(X87Op::LoadZero, None),
                // In 1.0, only the integer bit is set, and the exponent equals its bias.
                (i64::MIN, 0x3fff) => return self.x87(X87Op::LoadOne, None),
                (_, sign_and_exponent) => self
                    .address_of(Literal::LongDouble { significand: significand as u64, sign_and_exponent }),
            }
        } else if let Part::Float(bits, size) = value.low {
            self.address_of(Literal::Float { bits, size })
        } else if let Some(&home) = self.x87_memory.homes.get(&parts) {
            home
        } else {
            let scratch = self.x87_scratch();
            self.store_all(scratch, &Piece::of_float(value.format), &parts);
            scratch
        };
        self.x87(op, Some(source));
    }

    /// Pops the top of the x87 stack, rounded to `format`.
    fn pop_float(&mut self, format: FloatFormat) -> Float {
        let (op, target) = match format {
            FloatFormat::Single => (X87Op::PopSingle, self.x87_scratch()),
            FloatFormat::Double => (X87Op::PopDouble, self.x87_scratch()),
            _ => (X87Op::PopExtended, self.slot(16, 8)),
        };
        self.x87(op, Some(target));
        let value = Float::from_parts(&self.load_all(target, &Piece::of_float(format)), format);
        if format == FloatFormat::Extended {
            self.x87_memory.homes.insert([value.low, value.high], target);
        }
        value
    }

    fn x87_scratch(&mut self) -> Part {
        let scratch = self.x87_memory.scratch.unwrap_or_else(|| self.slot(16, 8));
        *self.x87_memory.scratch.insert(scratch)
    }

    /// No pass knows about the x87 stack, so every instruction on it is pinned in its place.
    fn x87(&mut self, op: X87Op, address: Option<Part>) {
        let memory = address.map(|address| self.memory(address, 0, Size::Octa));
        self.volatile(|builder| builder.emit(Opcode::X87(op), Size::Octa, memory.as_slice()));
    }
}
