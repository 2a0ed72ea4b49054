//! Floating-point arithmetic, in SSE2. What SSE2 lacks comes from the C library.

use phiground_ir::table::{FloatOp, FloatPredicate, IntOp, IntPredicate, MathOp};

use super::{Argument, Builder, Int, Part, Piece, Scalar};
use crate::machine::{Arg, Opcode, Size};

impl Builder<'_> {
    pub fn float_op(&mut self, op: FloatOp, operands: &[Part], size: Size) -> Part {
        let opcode = match op {
            FloatOp::Add => Opcode::AddFloat,
            FloatOp::Sub => Opcode::SubFloat,
            FloatOp::Mul => Opcode::MulFloat,
            FloatOp::Div if let Some(reciprocal) = exact_reciprocal(operands[1]) => {
                return self.combine(Opcode::MulFloat, size, operands[0], reciprocal);
            }
            FloatOp::Div => Opcode::DivFloat,
            FloatOp::Neg => return self.bitwise(Opcode::XorFloat, operands[0], sign_bit(size), size),
            FloatOp::Rem => return self.call_on_floats("fmod", operands, size),
            FloatOp::MinNum => return self.call_on_floats("fmin", operands, size),
            FloatOp::MaxNum => return self.call_on_floats("fmax", operands, size),
            FloatOp::Minimum | FloatOp::Maximum => {
                return self.float_extremum(op, operands[0], operands[1], size);
            }
        };
        self.combine(opcode, size, operands[0], operands[1])
    }

    /// Computes a math function whose operands and result are floats of one size.
    pub fn math(&mut self, op: MathOp, operands: &[Part], size: Size) -> Part {
        let magnitude = Scalar::Float(size).constant(u64::MAX >> (65 - size.bits()));
        match op {
            MathOp::Abs => self.bitwise(Opcode::AndFloat, operands[0], magnitude, size),
            MathOp::CopySign => {
                let magnitude = self.bitwise(Opcode::AndFloat, operands[0], magnitude, size);
                let sign = self.bitwise(Opcode::AndFloat, operands[1], sign_bit(size), size);
                self.bitwise(Opcode::OrFloat, magnitude, sign, size)
            }
            MathOp::Sqrt => {
                let operand = self.reg(operands[0], size);
                self.update(Opcode::Sqrt, size, operand.into(), &[Arg::read(operand, size)]).into()
            }
            _ => self.call_on_floats(op.c_name(), operands, size),
        }
    }

    /// The C library's `sqrt`, which needs calling only to set `errno` for a negative operand.
    pub fn library_sqrt(&mut self, operand: Part, size: Size) -> Part {
        let scalar = Scalar::Float(size);
        let root = self.math(MathOp::Sqrt, &[operand], size);
        let [negative, other, end] = [(); 3].map(|()| self.new_block());
        let is_negative = self.compare_floats(FloatPredicate::Olt, operand, Part::Float(0, size), size);
        let result = self.add_parameter(end, scalar);
        self.branch(is_negative, negative, other);
        self.block = other;
        self.jump(end, &[(root, scalar)]);
        (self.block, self.function.blocks[negative].is_cold) = (negative, true);
        let error = self.call_on_floats(MathOp::Sqrt.c_name(), &[operand], size);
        self.jump(end, &[(error, scalar)]);
        self.block = end;
        result
    }

    /// Calls the C library's `name`, or its counterpart for `float` if that is the first argument's size.
    pub fn call_math(&mut self, name: &str, arguments: &[Argument], result: Scalar, size: Size) -> Part {
        let name = if size == Size::Long { crate::symbols::for_float(name) } else { name.into() };
        self.call_library(&name, arguments, &[Piece::new(result, 0)])[0]
    }

    /// Whether a float is in one of the classes that `Meaning::IsFloatClass` numbers.
    pub fn is_in_classes(&mut self, float: Part, classes: u32, size: Size) -> Part {
        let sign = 1i128 << (size.bits() - 1);
        let normal = 1i128 << if size == Size::Long { 23 } else { 52 };
        let infinity = sign - normal;
        let bits = self.float_to_bits(float, size);
        let magnitude = self.int_op_with(IntOp::And, bits, sign - 1);
        // Each class is a range of bit patterns.
        let positive = [0..1, 1..normal, normal..infinity, infinity..infinity + 1];
        let negative = positive.clone().map(|range| sign + range.start..sign + range.end);
        let nans = [infinity + 1..infinity + normal / 2, infinity + normal / 2..sign];
        let numbers = negative.into_iter().rev().chain(positive).map(|range| (bits, range));
        let ranges = nans.into_iter().map(|range| (magnitude, range)).chain(numbers);
        let mut any = Int::constant(0, 1);
        for (_, (bits, range)) in ranges.enumerate().filter(|(class, _)| classes >> class & 1 == 1) {
            let position = self.int_op_with(IntOp::Sub, bits, range.start);
            let inside = self.compare(IntPredicate::Ult, position, position.like(range.end - range.start));
            any = self.int_op(IntOp::Or, Int::narrow(inside, 1), any);
        }
        any.low
    }

    fn call_on_floats(&mut self, name: &str, operands: &[Part], size: Size) -> Part {
        let arguments: Vec<_> =
            operands.iter().map(|&part| Argument::new(part, Scalar::Float(size))).collect();
        self.call_math(name, &arguments, Scalar::Float(size), size)
    }

    fn float_extremum(&mut self, op: FloatOp, left: Part, right: Part, size: Size) -> Part {
        let (prefers_left, merge_signs) = match op {
            FloatOp::Minimum => (FloatPredicate::Olt, Opcode::OrFloat),
            _ => (FloatPredicate::Ogt, Opcode::AndFloat),
        };
        // Equal operands may be zeros of either sign, and a sum with a NaN is a NaN.
        let if_equal = self.bitwise(merge_signs, left, right, size);
        let if_unordered = self.combine(Opcode::AddFloat, size, left, right);
        let cases =
            [(prefers_left, left), (FloatPredicate::Ueq, if_equal), (FloatPredicate::Uno, if_unordered)];
        cases.into_iter().fold(right, |otherwise, (predicate, value)| {
            let holds = self.compare_floats(predicate, left, right, size);
            self.select(holds, value, otherwise, Scalar::Float(size))
        })
    }

    /// The bitwise instructions would read 16 aligned bytes from memory, so both operands are registers.
    fn bitwise(&mut self, opcode: Opcode, left: Part, right: Part, size: Size) -> Part {
        let right = Arg::read(self.reg(right, size), size);
        self.update(opcode, size, left, &[right]).into()
    }
}

/// The reciprocal of a constant power of two, if the reciprocal is a normal number even as an `f32`.
fn exact_reciprocal(divisor: Part) -> Option<Part> {
    let Part::Float(bits, size) = divisor else { return None };
    let value = if size == Size::Long { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) };
    let is_power = value.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1;
    (is_power && (1e-30..1e30).contains(&value.abs())).then(|| Part::float(1.0 / value, size))
}

fn sign_bit(size: Size) -> Part {
    Part::Float(1 << (size.bits() - 1), size)
}
