//! Counting and rearranging bits, with the instructions that every x86-64 processor has.
//!
//! An [`Int`] is an integer of 1 to 128 bits, in registers or constant. A value of an odd width is padded
//! with zeros to 32, 64 or 128 bits, and the result is then corrected for the padding.

use phiground_ir::table::IntOp::*;
use phiground_ir::table::Sign::Unsigned;
use phiground_ir::table::{IntPredicate, UnaryOp};

use super::{Builder, Int, Part};
use crate::machine::{Arg, Cond, Opcode, Size};

const EVERY_OTHER_BIT: i64 = 0x5555_5555_5555_5555;
const EVERY_OTHER_PAIR: i64 = 0x3333_3333_3333_3333;
const EVERY_OTHER_NIBBLE: i64 = 0x0f0f_0f0f_0f0f_0f0f;
const EVERY_BYTE: i64 = 0x0101_0101_0101_0101;

impl Builder<'_> {
    pub fn unary(&mut self, op: UnaryOp, value: Int) -> Int {
        if op == UnaryOp::Abs {
            return self.absolute(value);
        }
        let width = value.width;
        let whole = value.width.next_power_of_two().max(32);
        let padded = self.resize(value, whole, Unsigned);
        let result = match op {
            UnaryOp::SwapBytes | UnaryOp::ReverseBits => {
                let reversed = self.reverse(padded, op == UnaryOp::ReverseBits);
                self.int_op_with(ShrU, reversed, whole - width)
            }
            UnaryOp::LeadingZeros => {
                let count = self.count(op, padded);
                self.int_op_with(Sub, count, whole - width)
            }
            // A set bit just above the value stops the count at the value's width.
            UnaryOp::TrailingZeros if width < whole => {
                let stopped = self.int_op_with(Or, padded, 1i128 << width);
                self.count(op, stopped)
            }
            _ => self.count(op, padded),
        };
        self.resize(result, width, Unsigned)
    }

    /// Shifts `high` and `low` as one number. Returns the high half after a left shift, and else the low half.
    pub fn funnel_shift(&mut self, to_left: bool, high: Int, low: Int, amount: Int) -> Int {
        let width = high.width;
        // A funnel shift of a value with itself is a rotation.
        if matches!(width, 32 | 64) && high.low == low.low {
            let size = Size::computing(width);
            let count = self.shift_count(amount.low, size);
            let opcode = if to_left { Opcode::Rol } else { Opcode::Ror };
            return Int::narrow(self.update(opcode, size, high.low, &[count]), width);
        }
        let (kept, entering, towards, away) =
            if to_left { (high, low, Shl, ShrU) } else { (low, high, ShrU, Shl) };
        if width == 1 {
            return kept;
        }
        let amount = self.int_op_with(RemU, amount, width);
        // The entering bits are shifted in two steps, since a shift by the whole width is undefined.
        let rest = self.int_op(Sub, amount.like((width - 1).into()), amount);
        let entering = self.int_op_with(away, entering, 1);
        let kept = self.int_op(towards, kept, amount);
        let entering = self.int_op(away, entering, rest);
        self.int_op(Or, kept, entering)
    }

    /// Counts the ones, leading zeros or trailing zeros of a value of 32, 64 or 128 bits.
    fn count(&mut self, op: UnaryOp, value: Int) -> Int {
        if !value.is_wide() {
            return if op == UnaryOp::CountOnes {
                self.count_ones(value)
            } else {
                self.count_zeros(op, value)
            };
        }
        let (first, second) =
            if op == UnaryOp::LeadingZeros { (value.high, value.low) } else { (value.low, value.high) };
        let [in_first, in_second] = [first, second].map(|half| self.count(op, Int::word(half)));
        let in_both = self.int_op(Add, in_first, in_second);
        if op == UnaryOp::CountOnes {
            return in_both;
        }
        let goes_on = self.compare(IntPredicate::Eq, Int::word(first), Int::word(Part::ZERO));
        self.select_int(goes_on, in_both, in_first)
    }

    /// A scan gives the position of the first set bit that it meets, and sets "equal" if there is none.
    fn count_zeros(&mut self, op: UnaryOp, value: Int) -> Int {
        let size = Size::computing(value.width);
        let width = i64::from(value.width);
        // The leading zeros are `width - 1 - position`, which equals `position ^ (width - 1)`. For a zero
        // operand, `if_none` is the position that this `xor` turns into `width`.
        let (scan, if_none, flip) = match op {
            UnaryOp::LeadingZeros => (Opcode::Bsr, 2 * width - 1, width - 1),
            _ => (Opcode::Bsf, width, 0),
        };
        let source = self.reg_or_memory(value.low, size);
        let if_none = self.reg(Part::Int(if_none), size);
        let position = self.produce(scan, size, source);
        let position =
            self.update(Opcode::Cmov(Cond::Equal), size, position.into(), &[Arg::read(if_none, size)]);
        self.int_op_with(Xor, Int::narrow(position, value.width), flip)
    }

    /// Adds up neighbouring fields, as in Warren's "Hacker's Delight", section 5-1.
    fn count_ones(&mut self, mut value: Int) -> Int {
        for (mask, distance) in [(EVERY_OTHER_BIT, 1), (EVERY_OTHER_PAIR, 2), (EVERY_OTHER_NIBBLE, 4)] {
            let (lower, upper) = self.alternate_fields(value, mask, distance);
            value = self.int_op(Add, lower, upper);
        }
        // Each byte now holds its own count, and the multiplication adds them all up in the top byte.
        let sums = self.int_op_with(Mul, value, EVERY_BYTE);
        self.int_op_with(ShrU, sums, value.width - 8)
    }

    /// Reverses the bytes of a value of 32, 64 or 128 bits, and with `within_bytes` the bits of each byte too.
    fn reverse(&mut self, value: Int, within_bytes: bool) -> Int {
        if value.is_wide() {
            let [low, high] =
                [value.high, value.low].map(|half| self.reverse(Int::word(half), within_bytes).low);
            return Int { low, high, ..value };
        }
        let mut value = Int::narrow(
            self.update(Opcode::Bswap, Size::computing(value.width), value.low, &[]),
            value.width,
        );
        if within_bytes {
            for (mask, distance) in [(EVERY_OTHER_NIBBLE, 4), (EVERY_OTHER_PAIR, 2), (EVERY_OTHER_BIT, 1)] {
                let (lower, upper) = self.alternate_fields(value, mask, distance);
                let raised = self.int_op_with(Shl, lower, distance);
                value = self.int_op(Or, raised, upper);
            }
        }
        value
    }

    /// The fields under `mask`, and the fields above those, moved down into their place.
    fn alternate_fields(&mut self, value: Int, mask: i64, distance: u32) -> (Int, Int) {
        let lowered = self.int_op_with(ShrU, value, distance);
        (self.int_op_with(And, value, mask), self.int_op_with(And, lowered, mask))
    }
}
