//! Division and remainder of integers that fit one register.
//!
//! Division by a constant becomes a multiplication by the divisor's reciprocal, in fixed point, and a shift.
//! The method is from Granlund and Montgomery, "Division by Invariant Integers using Multiplication" (1994).

use phiground_ir::table::IntOp::{self, Add, And, DivS, DivU, Mul, RemS, RemU, ShrS, ShrU, Sub};
use phiground_ir::table::IntPredicate;
use phiground_ir::table::Sign::{self, Signed, Unsigned};

use super::cse::Recipe;
use super::{Builder, Int, Part};
use crate::machine::registers::{RAX, RDX};
use crate::machine::{Arg, Opcode, Size};

impl Builder<'_> {
    pub(super) fn divide(&mut self, op: IntOp, dividend: Int, divisor: Int) -> Part {
        let sign = Sign::signed_if(matches!(op, DivS | RemS));
        let wants_remainder = matches!(op, RemS | RemU);
        let width = Size::computing(dividend.width).bits();
        let dividend = self.resize(dividend, width, sign);
        let divisor = self.resize(divisor, width, sign);
        let (quotient_op, remainder_op) = if sign == Signed { (DivS, RemS) } else { (DivU, RemU) };
        let result = match divisor.known(sign) {
            None | Some(0) => {
                let (quotient, remainder) = self.divide_in_hardware(dividend, divisor, sign);
                // The instruction gives both results. Caching both lets `a / b` and `a % b` share it.
                for (op, result) in [(quotient_op, quotient), (remainder_op, remainder)] {
                    self.reuse((Recipe::int(op, width), dividend.low, divisor.low), |_| result);
                }
                return if wants_remainder { remainder } else { quotient };
            }
            Some(known) if op == RemU && known.count_ones() == 1 => {
                self.int_op_with(And, dividend, known - 1)
            }
            Some(_) if wants_remainder => {
                let quotient = self.int_op(quotient_op, dividend, divisor);
                let multiple = self.int_op(Mul, quotient, divisor);
                self.int_op(Sub, dividend, multiple)
            }
            Some(known) if sign == Signed => {
                let quotient = self.signed_quotient(dividend, known.unsigned_abs() as u64);
                if known < 0 { self.int_op(Sub, quotient.like(0), quotient) } else { quotient }
            }
            Some(known) => self.unsigned_quotient(dividend, known as u64),
        };
        result.low
    }

    /// Emits `div` or `idiv`, whose dividend is `rdx:rax`. Returns the quotient and the remainder.
    fn divide_in_hardware(&mut self, dividend: Int, divisor: Int, sign: Sign) -> (Part, Part) {
        let size = Size::computing(dividend.width);
        let divisor = self.reg_or_memory(divisor.low, size);
        let low = self.implied(dividend.low, RAX, size);
        let high = if sign == Signed { self.new_int(size) } else { self.reg(Part::ZERO, size) };
        if sign == Signed {
            self.emit(Opcode::SignFill, size, &[Arg::implied_write(high, RDX), low]);
        }
        let quotient = self.new_int(size);
        let remainder = self.new_int(size);
        let results = [Arg::implied_write(quotient, RAX), Arg::implied_write(remainder, RDX)];
        let args = [divisor, low, Arg::implied_read(high, RDX, size), results[0], results[1]];
        self.emit(if sign == Signed { Opcode::Idiv } else { Opcode::Div }, size, &args);
        (quotient.into(), remainder.into())
    }

    /// Divides an unsigned integer of 32 or 64 bits by a constant that is not zero.
    fn unsigned_quotient(&mut self, dividend: Int, divisor: u64) -> Int {
        let width = dividend.width;
        if divisor.is_power_of_two() {
            return self.int_op_with(ShrU, dividend, divisor.ilog2());
        }
        // A divisor whose top bit is set goes into the dividend at most once.
        if divisor >> (width - 1) == 1 {
            let once = self.compare(IntPredicate::Uge, dividend, dividend.like(divisor.into()));
            return self.resize(Int::narrow(once, 1), width, Unsigned);
        }
        let word = self.resize(dividend, 64, Unsigned);
        let (multiplier, shift) = reciprocal(divisor, width, width);
        // The multiplier may need one bit more than the width. The second element is that bit.
        let quotient = match (width, multiplier >> width) {
            (32, 0) => {
                let product = self.int_op_with(Mul, word, multiplier);
                self.int_op_with(ShrU, product, shift)
            }
            (32, _) => self.high_word(word, multiplier << (64 - shift), Unsigned),
            (_, 0) => {
                let high = self.high_word(word, multiplier, Unsigned);
                self.int_op_with(ShrU, high, shift - 64)
            }
            // Without its factors of two, the dividend is short enough for a multiplier of 64 bits.
            _ if divisor.is_multiple_of(2) => {
                let twos = divisor.trailing_zeros();
                let (multiplier, shift) = reciprocal(divisor >> twos, 64, 64 - twos);
                let shortened = self.int_op_with(ShrU, word, twos);
                let high = self.high_word(shortened, multiplier, Unsigned);
                self.int_op_with(ShrU, high, shift - 64)
            }
            // The multiplier has 65 bits. Its top one adds the dividend, halved so as not to overflow.
            _ => {
                let high = self.high_word(word, multiplier, Unsigned);
                let rest = self.int_op(Sub, word, high);
                let half = self.int_op_with(ShrU, rest, 1);
                let sum = self.int_op(Add, half, high);
                self.int_op_with(ShrU, sum, shift - 65)
            }
        };
        self.resize(quotient, width, Unsigned)
    }

    /// Divides a signed integer of 32 or 64 bits by a positive constant, rounding towards zero.
    fn signed_quotient(&mut self, dividend: Int, divisor: u64) -> Int {
        let width = dividend.width;
        if divisor == 1 {
            return dividend;
        }
        if divisor.is_power_of_two() {
            // A shift rounds down, so a negative dividend first gets `divisor - 1` added.
            let sign = if divisor == 2 { dividend } else { self.int_op_with(ShrS, dividend, width - 1) };
            let bias = self.int_op_with(ShrU, sign, width - divisor.ilog2());
            let biased = self.int_op(Add, bias, dividend);
            return self.int_op_with(ShrS, biased, divisor.ilog2());
        }
        let word = self.resize(dividend, 64, Signed);
        let (multiplier, shift) = reciprocal(divisor, width, width - 1);
        let floor = if width == 32 {
            let product = self.int_op_with(Mul, word, multiplier);
            self.int_op_with(ShrS, product, shift)
        } else {
            // A multiplier of 64 bits counts as negative, which takes the dividend off the high word.
            let high = self.high_word(word, multiplier, Signed);
            let high = if multiplier >> 63 == 1 { self.int_op(Add, high, word) } else { high };
            self.int_op_with(ShrS, high, shift - 64)
        };
        // The shift has rounded down, so the quotient of a negative dividend is one too small.
        let is_negative = self.int_op_with(ShrU, dividend, width - 1);
        self.int_op(Add, Int::narrow(floor.low, width), is_negative)
    }

    /// The upper 64 bits of the product of `word` and the low 64 bits of `multiplier`.
    fn high_word(&mut self, word: Int, multiplier: i128, sign: Sign) -> Int {
        Int::word(self.full_product(word.low, Part::Int(multiplier as i64), sign).high)
    }
}

/// The least `shift` from `width` on, with its `multiplier`, such that `n * multiplier >> shift` is
/// `n / divisor` for each `n` of `precision` bits. The divisor is below 2^63, and no power of two.
fn reciprocal(divisor: u64, width: u32, precision: u32) -> (i128, u32) {
    let divisor = u128::from(divisor);
    let mut shift = width;
    loop {
        let multiplier = (1u128 << shift).div_ceil(divisor);
        if multiplier * divisor - (1 << shift) <= 1 << (shift - precision) {
            return (multiplier as i128, shift);
        }
        shift += 1;
    }
}
