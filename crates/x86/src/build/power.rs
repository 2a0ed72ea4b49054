//! Powers with an integer exponent, by repeated squaring.

use phiground_ir::table::Sign::Signed;
use phiground_ir::table::{IntOp, IntPredicate};

use super::{Builder, Int, Part, Scalar};
use crate::machine::{Opcode, Size};

impl Builder<'_> {
    /// Raises an integer to a signed power. The base and the exponent have at most 64 bits.
    pub fn int_power(&mut self, base: Int, exponent: Int) -> Int {
        let base = self.resize(base, 64, Signed);
        let multiply = |builder: &mut Self, left, right| builder.word_op(IntOp::Mul, left, right);
        let power = self.power_of_magnitude(base.low, exponent, Part::Int(1), Scalar::WORD, multiply);
        // The powers of 1 and -1 are their own reciprocals, and any other's rounds to zero.
        let magnitude = self.absolute(base);
        let is_unit = self.compare(IntPredicate::Eq, magnitude, magnitude.like(1));
        let reciprocal = self.select(is_unit, power, Part::ZERO, Scalar::WORD);
        let is_negative = self.compare(IntPredicate::Slt, exponent, exponent.like(0));
        Int::narrow(self.select(is_negative, reciprocal, power, Scalar::WORD), exponent.width)
    }

    /// Raises a `float` or a `double` to a signed power of at most 64 bits.
    pub fn float_power(&mut self, base: Part, exponent: Int, size: Size) -> Part {
        let one = Part::float(1.0, size);
        let scalar = Scalar::Float(size);
        let multiply =
            |builder: &mut Self, left, right| builder.sse_arithmetic(Opcode::MulFloat, left, right, size);
        let power = self.power_of_magnitude(base, exponent, one, scalar, multiply);
        let reciprocal = self.sse_arithmetic(Opcode::DivFloat, one, power, size);
        let is_negative = self.compare(IntPredicate::Slt, exponent, exponent.like(0));
        self.select(is_negative, reciprocal, power, scalar)
    }

    /// Emits the loop that raises `base` to the absolute value of the exponent.
    fn power_of_magnitude(
        &mut self,
        base: Part,
        exponent: Int,
        one: Part,
        scalar: Scalar,
        multiply: impl Fn(&mut Self, Part, Part) -> Part,
    ) -> Part {
        let exponent = self.resize(exponent, 64, Signed);
        let magnitude = self.absolute(exponent).low;
        let header = self.new_block();
        let exit = self.new_block();
        let [product, square, bits] = [scalar, scalar, Scalar::WORD].map(|ty| self.add_parameter(header, ty));
        self.jump(header, &[(one, scalar), (base, scalar), (magnitude, Scalar::WORD)]);
        self.block = header;
        let is_done = self.compare(IntPredicate::Eq, Int::word(bits), Int::word(Part::ZERO));
        self.branch_away(is_done, exit);
        let with_square = multiply(self, product, square);
        // A select looks only at the lowest bit of its condition, which is the exponent's next bit.
        let next_product = self.select(bits, with_square, product, scalar);
        let next_square = multiply(self, square, square);
        let rest = self.word_op(IntOp::ShrU, bits, Part::Int(1));
        self.jump(header, &[(next_product, scalar), (next_square, scalar), (rest, Scalar::WORD)]);
        self.block = exit;
        product
    }
}
