//! Integers of 65 to 128 bits, in two registers.
//!
//! An [`Int`] holds the two halves. Each helper that returns a pair returns the low half first. The bits
//! above an integer's width are arbitrary, so an operation that depends on them first extends its operands to
//! 128 bits.

use phiground_ir::table::IntOp::{self, *};
use phiground_ir::table::IntPredicate;
use phiground_ir::table::Sign::{self, Signed, Unsigned};

use super::{Argument, Builder, Int, Part, Piece};
use crate::machine::{Arg, Cond, Opcode, Size};

impl Builder<'_> {
    pub(super) fn wide_op(&mut self, op: IntOp, left: Int, right: Int) -> Int {
        let (low, high) = match op {
            Add => self.with_carry(Opcode::Add, Opcode::Adc, left, right),
            Sub => self.with_carry(Opcode::Sub, Opcode::Sbb, left, right),
            Mul => self.wide_product(left, right),
            Shl | ShrS | ShrU => self.wide_shift(op, left, right.low),
            DivS => self.wide_division("__divti3", left, right, Signed),
            DivU => self.wide_division("__udivti3", left, right, Unsigned),
            RemS => self.wide_division("__modti3", left, right, Signed),
            RemU => self.wide_division("__umodti3", left, right, Unsigned),
            _ => (self.word_op(op, left.low, right.low), self.word_op(op, left.high, right.high)),
        };
        Int { low, high, width: left.width }
    }

    /// Applies `first` to the low halves, and then `second`, which takes in the carry, to the high halves.
    fn with_carry(&mut self, first: Opcode, second: Opcode, left: Int, right: Int) -> (Part, Part) {
        let low = self.combine(first, Size::Quad, left.low, right.low);
        (low, self.combine(second, Size::Quad, left.high, right.high))
    }

    /// Long multiplication in base 2^64. The product of the high halves lies wholly above bit 127, so it is
    /// left out.
    fn wide_product(&mut self, left: Int, right: Int) -> (Part, Part) {
        let crossed = [self.word_op(Mul, left.low, right.high), self.word_op(Mul, right.low, left.high)];
        let product = self.full_product(left.low, right.low, Unsigned);
        (product.low, crossed.into_iter().fold(product.high, |sum, term| self.word_op(Add, sum, term)))
    }

    /// Shifts without a branch. The processor takes a count modulo 64, so the code computes the results for a
    /// count below 64 and for a larger one, and bit 6 of the count selects between them.
    fn wide_shift(&mut self, op: IntOp, value: Int, count: Part) -> (Part, Part) {
        // Bits move out of the `source` half into the `target` half.
        let (opcode, source, target) = match op {
            Shl => (Opcode::Shld, value.low, value.high),
            _ => (Opcode::Shrd, self.resize(value, 128, Sign::signed_if(op == ShrS)).high, value.low),
        };
        let within_word = if let Part::Int(count) = count { Part::Int(count & 63) } else { count };
        let args = [Arg::read(self.reg(source, Size::Quad), Size::Quad), self.shift_count(count, Size::Quad)];
        let merged = self.update(opcode, Size::Quad, target, &args);
        let shifted = self.word_op(op, source, within_word);
        let fill = if op == ShrS { self.word_op(ShrS, source, Part::Int(63)) } else { Part::ZERO };
        let crosses = self.int_op_with(And, Int::narrow(count, 32), 64);
        let crosses = self.compare(IntPredicate::Ne, crosses, crosses.like(0));
        // In both candidates, `low` stands for the target half and `high` for the source half.
        let far = Int { low: shifted, high: fill, width: 128 };
        let halves = self.select_int(crosses, far, Int { low: merged.into(), high: shifted, width: 128 });
        if op == Shl { (halves.high, halves.low) } else { (halves.low, halves.high) }
    }

    /// Calls `name`, a division routine of the compiler's runtime library.
    fn wide_division(&mut self, name: &str, left: Int, right: Int, sign: Sign) -> (Part, Part) {
        let operands = [self.resize(left, 128, sign), self.resize(right, 128, sign)];
        let arguments: Vec<_> = operands.into_iter().flat_map(Argument::of_int).collect();
        let result = self.call_library(name, &arguments, &Piece::of_int(128));
        (result[0], result[1])
    }

    /// Returns the outcome of the comparison as an `i1`.
    pub(super) fn compare_wide(&mut self, predicate: IntPredicate, left: Int, right: Int) -> Part {
        use IntPredicate::*;
        let sign = Sign::signed_if(matches!(predicate, Slt | Sle | Sgt | Sge));
        let left = self.resize(left, 128, sign);
        let right = self.resize(right, 128, sign);
        // After a subtraction with borrow, the flags tell less from not less, but not equal from unequal.
        let (cond, left, right) = match predicate {
            Eq | Ne => {
                let difference = self.int_op(Xor, left, right);
                let any = Int::word(self.word_op(Or, difference.low, difference.high));
                return self.compare(predicate, any, any.like(0));
            }
            Slt => (Cond::Less, left, right),
            Sge => (Cond::GreaterOrEqual, left, right),
            Sgt => (Cond::Less, right, left),
            Sle => (Cond::GreaterOrEqual, right, left),
            Ult => (Cond::Below, left, right),
            Uge => (Cond::AboveOrEqual, left, right),
            Ugt => (Cond::Below, right, left),
            Ule => (Cond::AboveOrEqual, right, left),
        };
        self.with_carry(Opcode::Sub, Opcode::Sbb, left, right);
        self.flag(cond).into()
    }
}
