//! Integer operations that x86-64 has no instruction for. Each is expanded into simpler operations, and so is written
//! once for every width.
//!
//! An [`Int`] is an integer of 1 to 128 bits. `value.like(n)` is the constant `n` with the width of `value`.

use phiground_ir::table::IntOp::{self, *};
use phiground_ir::table::Sign::{self, Signed, Unsigned};
use phiground_ir::table::{CheckedOp, IntPredicate};

use super::{Builder, Int, Part};
use crate::machine::{Cond, Opcode, Size};

impl Builder<'_> {
    /// The minimum or the maximum, as `op` says.
    pub(super) fn extremum(&mut self, op: IntOp, left: Int, right: Int) -> Int {
        let prefers_left = match op {
            MinS => IntPredicate::Slt,
            MinU => IntPredicate::Ult,
            MaxS => IntPredicate::Sgt,
            _ => IntPredicate::Ugt,
        };
        let condition = self.compare(prefers_left, left, right);
        self.select_int(condition, left, right)
    }

    /// Division rounds towards zero, so an inexact quotient may need a step away from it.
    pub(super) fn rounded_quotient(&mut self, op: IntOp, dividend: Int, divisor: Int) -> Int {
        let quotient = self.int_op(if op == CeilDivU { DivU } else { DivS }, dividend, divisor);
        let multiple = self.int_op(Mul, quotient, divisor);
        let mut steps = Int::narrow(self.compare(IntPredicate::Ne, multiple, dividend), 1);
        // Truncation already gives the ceiling of a negative quotient, and the floor of a positive one.
        if op != CeilDivU {
            let signs = self.int_op(Xor, dividend, divisor);
            let side = if op == CeilDivS { IntPredicate::Sge } else { IntPredicate::Slt };
            let is_on_side = self.compare(side, signs, signs.like(0));
            steps = self.int_op(And, steps, Int::narrow(is_on_side, 1));
        }
        let steps = self.resize(steps, quotient.width, Unsigned);
        self.int_op(if op == FloorDivS { Sub } else { Add }, quotient, steps)
    }

    pub fn absolute(&mut self, value: Int) -> Int {
        let negated = self.int_op(Sub, value.like(0), value);
        self.extremum(MaxS, value, negated)
    }

    /// Returns -1, 0 or 1, as `left` is less than, equal to or greater than `right`.
    pub fn three_way(&mut self, left: Int, right: Int, sign: Sign, width: u32) -> Int {
        let above = if sign == Signed { IntPredicate::Sgt } else { IntPredicate::Ugt };
        let [above, below] = [(left, right), (right, left)].map(|(left, right)| {
            let outcome = self.compare(above, left, right);
            self.resize(Int::narrow(outcome, 1), width, Unsigned)
        });
        self.int_op(Sub, above, below)
    }

    /// The low and the high half of the exact product.
    pub fn product_halves(&mut self, left: Int, right: Int, sign: Sign) -> (Int, Int) {
        let width = left.width;
        if left.is_wide() {
            return (self.int_op(Mul, left, right), self.wide_high_half(left, right, sign));
        }
        let [left, right] = [left, right].map(|factor| self.resize(factor, 64, sign));
        let product = if width <= 32 {
            self.int_op(Mul, left, right)
        } else {
            self.full_product(left.low, right.low, sign)
        };
        let high = self.int_op_with(ShrU, product, width);
        (Int::narrow(product.low, width), Int::narrow(high.low, width))
    }

    /// With the left factor moved to the top of 128 bits, the result is the high half of a 256-bit product.
    fn wide_high_half(&mut self, left: Int, right: Int, sign: Sign) -> Int {
        let width = left.width;
        let left = self.int_op_with(Shl, Int { width: 128, ..left }, 128 - width);
        let right = self.resize(right, 128, sign);
        let word = |part| Int { low: part, high: Part::ZERO, width: 128 };
        let mut product_plus = |left, right, addend| {
            let product = self.full_product(left, right, Unsigned);
            self.int_op(Add, product, word(addend))
        };
        let lowest = product_plus(left.low, right.low, Part::ZERO);
        let first = product_plus(left.high, right.low, lowest.high);
        let second = product_plus(left.low, right.high, first.low);
        let highest = product_plus(left.high, right.high, first.high);
        let mut high = self.int_op(Add, highest, word(second.high));
        // Read as unsigned, a negative factor is 2^128 too large.
        if sign == Signed {
            for (factor, other) in [(left, right), (right, left)] {
                let sign = self.int_op_with(ShrS, factor, 127);
                let excess = self.int_op(And, sign, other);
                high = self.int_op(Sub, high, excess);
            }
        }
        Int { width, ..high }
    }

    /// The wrapped result, and an `i1` that says whether it wrapped.
    pub fn overflowing(&mut self, op: CheckedOp, left: Int, right: Int) -> (Int, Part) {
        let in_flags = match op {
            CheckedOp::AddS => Some((Opcode::Add, Cond::Overflow)),
            CheckedOp::SubS => Some((Opcode::Sub, Cond::Overflow)),
            CheckedOp::MulS if right.known(Signed).is_none() => Some((Opcode::Imul, Cond::Overflow)),
            _ => None,
        };
        if let (Some((opcode, cond)), 32 | 64) = (in_flags, left.width) {
            let result = self.combine(opcode, Size::computing(left.width), left.low, right.low);
            return (Int::narrow(result, left.width), self.flag(cond).into());
        }
        match op {
            CheckedOp::AddU => {
                let sum = self.int_op(Add, left, right);
                (sum, self.compare(IntPredicate::Ult, sum, left))
            }
            CheckedOp::SubU => (self.int_op(Sub, left, right), self.compare(IntPredicate::Ult, left, right)),
            // A signed sum or difference has overflowed if it lies on the wrong side of `left`.
            CheckedOp::AddS | CheckedOp::SubS => {
                let adds = op == CheckedOp::AddS;
                let result = self.int_op(if adds { Add } else { Sub }, left, right);
                let fell = self.compare(IntPredicate::Slt, result, left);
                let should_fall = self.compare(
                    if adds { IntPredicate::Slt } else { IntPredicate::Sgt },
                    right,
                    right.like(0),
                );
                (result, self.int_op(Xor, Int::narrow(fell, 1), Int::narrow(should_fall, 1)).low)
            }
            CheckedOp::MulS | CheckedOp::MulU => {
                let sign = Sign::signed_if(op == CheckedOp::MulS);
                let (low, high) = self.product_halves(left, right, sign);
                let extension =
                    if sign == Signed { self.int_op_with(ShrS, low, low.width - 1) } else { low.like(0) };
                (low, self.compare(IntPredicate::Ne, high, extension))
            }
        }
    }

    /// Shifts left, and gives the nearest limit of the type if that loses bits.
    pub fn saturating_shift(&mut self, value: Int, count: Int, sign: Sign) -> Int {
        let shifted = self.int_op(Shl, value, count);
        let restored = self.int_op(if sign == Signed { ShrS } else { ShrU }, shifted, count);
        let has_lost_bits = self.compare(IntPredicate::Ne, restored, value);
        let limit = if sign == Signed { self.limit_with_sign_of(value) } else { value.like(-1) };
        self.select_int(has_lost_bits, limit, shifted)
    }

    /// The least signed integer if `value` is negative, and otherwise the greatest.
    fn limit_with_sign_of(&mut self, value: Int) -> Int {
        let sign = self.int_op_with(ShrS, value, value.width - 1);
        self.int_op_with(Xor, sign, i128::MAX >> (128 - value.width))
    }

    /// The result, or the nearest limit of the type if the result overflows.
    pub fn saturating(&mut self, op: CheckedOp, left: Int, right: Int) -> Int {
        let (result, wrapped) = self.overflowing(op, left, right);
        let limit = match op {
            CheckedOp::AddU | CheckedOp::MulU => left.like(-1),
            CheckedOp::SubU => left.like(0),
            CheckedOp::AddS | CheckedOp::SubS | CheckedOp::MulS => {
                // This value has the sign of the exact result, whenever that result overflows.
                let signed_like_exact =
                    if op == CheckedOp::MulS { self.int_op(Xor, left, right) } else { left };
                self.limit_with_sign_of(signed_like_exact)
            }
        };
        self.select_int(wrapped, limit, result)
    }
}
