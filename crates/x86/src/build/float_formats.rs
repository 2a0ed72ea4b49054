//! Arithmetic on floats of every format.
//!
//! | Format | Held as | Computed by |
//! | --- | --- | --- |
//! | `float`, `double` | A vector register | SSE2, in [`super::float`] |
//! | `long double` | Its bits | The x87 unit, in [`super::x87`] |
//! | `fp128` | Its bits | The compiler's runtime library |
//! | `half`, `bfloat` | Its bits | Promotion to `float`, and rounding back |
//!
//! A `float` has more than twice the precision of the two small formats, so rounding twice gives the same sum,
//! product, quotient and root as rounding once.

use phiground_ir::FloatFormat::{self, *};
use phiground_ir::table::{FloatOp, FloatPredicate, IntOp, IntPredicate, MathOp};

use super::{Argument, Builder, Int, Part, Parts, Passing, Piece, Scalar};
use crate::machine::{Opcode, Size, X87Op};
use crate::symbols::for_format;

/// A float. `high` has a meaning only if the format has over 64 bits.
#[derive(Clone, Copy)]
pub struct Float {
    pub low: Part,
    pub high: Part,
    pub format: FloatFormat,
}

impl Float {
    #[inline]
    pub fn from_parts(parts: &[Part], format: FloatFormat) -> Self {
        Self { low: parts[0], high: if format.width() > 64 { parts[1] } else { Part::ZERO }, format }
    }

    /// The float of this format that is nearest to `value`.
    pub fn constant(value: f64, format: FloatFormat) -> Self {
        match sse_size(format) {
            Some(size) => Self::from_parts(&[Part::float(value, size)], format),
            None => {
                Self::from_parts(&Int::constant(format.encode(value) as i128, format.width()).parts(), format)
            }
        }
    }

    #[inline]
    pub fn parts(self) -> Parts {
        Parts::from_buf_and_len([self.low, self.high], 1 + usize::from(self.format.width() > 64))
    }

    /// A float of the same format whose low part is `low`.
    #[inline]
    fn holding(self, low: Part) -> Self {
        Self { low, ..self }
    }
}

/// The size of the SSE2 instructions for a format, if there are any.
#[inline]
pub fn sse_size(format: FloatFormat) -> Option<Size> {
    match format {
        Single => Some(Size::Long),
        Double => Some(Size::Quad),
        _ => None,
    }
}

/// The format in which arithmetic on this format is done: `float` for the two small ones, and otherwise
/// itself.
#[inline]
pub fn promoted(format: FloatFormat) -> FloatFormat {
    if matches!(format, Half | BFloat) { Single } else { format }
}

impl Builder<'_> {
    /// Applies `op` to one or two floats of one format, by whatever means that format has.
    pub fn arithmetic(&mut self, op: FloatOp, operands: &[Float]) -> Float {
        let left = operands[0];
        let right = operands[operands.len() - 1];
        let format = left.format;
        let (in_sse, in_x87, in_library) = match op {
            FloatOp::Rem => return self.call_on_floats("fmod", operands),
            FloatOp::MinNum => return self.call_on_floats("fmin", operands),
            FloatOp::MaxNum => return self.call_on_floats("fmax", operands),
            FloatOp::Minimum | FloatOp::Maximum => return self.float_extremum(op, left, right),
            FloatOp::Neg => return self.bitwise(IntOp::Xor, left, Float::constant(-0.0, format)),
            FloatOp::Add => (Opcode::AddFloat, X87Op::Add, "__adddf3"),
            FloatOp::Sub => (Opcode::SubFloat, X87Op::Sub, "__subdf3"),
            FloatOp::Mul => (Opcode::MulFloat, X87Op::Mul, "__muldf3"),
            FloatOp::Div => (Opcode::DivFloat, X87Op::Div, "__divdf3"),
        };
        match format {
            _ if let Some(size) = sse_size(format) => {
                left.holding(self.sse_arithmetic(in_sse, left.low, right.low, size))
            }
            Extended => self.x87_arithmetic(in_x87, operands),
            Quad => self.call_on_floats(in_library, operands),
            _ => self.compute_in(Single, operands, |builder, operands| builder.arithmetic(op, operands)),
        }
    }

    /// Computes a math function whose operands and result are floats of one format.
    pub fn math(&mut self, op: MathOp, operands: &[Float]) -> Float {
        let first = operands[0];
        let format = first.format;
        match op {
            MathOp::Abs => {
                let all_but_sign = Int::constant(i128::MAX >> (128 - format.width()), format.width());
                let mask = self.float_with_bits(all_but_sign, format);
                self.bitwise(IntOp::And, first, mask)
            }
            MathOp::CopySign => {
                let magnitude = self.math(MathOp::Abs, operands);
                let sign = self.bitwise(IntOp::And, operands[1], Float::constant(-0.0, format));
                self.bitwise(IntOp::Or, magnitude, sign)
            }
            MathOp::Sqrt if let Some(size) = sse_size(format) => first.holding(self.sqrt(first.low, size)),
            MathOp::Sqrt if format == Extended => self.x87_arithmetic(X87Op::Sqrt, operands),
            // The exact product and the addend can lie so far apart that a `float` would round their sum twice.
            MathOp::Fma if format == Half => {
                self.compute_in(Double, operands, |builder, operands| builder.math(op, operands))
            }
            _ => self.call_on_floats(op.c_name(), operands),
        }
    }

    /// Compares two floats of any format, and returns the outcome as an `i1`.
    pub fn compare_any_floats(&mut self, predicate: FloatPredicate, left: Float, right: Float) -> Part {
        if let FloatPredicate::False | FloatPredicate::True = predicate {
            return Part::Int((predicate == FloatPredicate::True).into());
        }
        let format = promoted(left.format);
        let [left, right] = [left, right].map(|side| self.convert_float(side, format));
        match sse_size(format) {
            Some(size) => self.compare_floats(predicate, left.low, right.low, size),
            None if format == Extended => self.x87_compare(predicate, left, right),
            None => self.compare_by_library(predicate, left, right),
        }
    }

    pub fn select_float(&mut self, condition: Part, if_true: Float, if_false: Float) -> Float {
        let pairs = if_true.parts().into_iter().zip(if_false.parts());
        let parts: Parts = (pairs.zip(Piece::of_float(if_true.format)))
            .map(|((if_true, if_false), piece)| self.select(condition, if_true, if_false, piece.scalar))
            .collect();
        Float::from_parts(&parts, if_true.format)
    }

    /// IEEE 754's `minimumNumber` or `maximumNumber`: like `op`, but a NaN loses against any number.
    pub fn number_extremum(&mut self, op: FloatOp, left: Float, right: Float) -> Float {
        let [left, right] = [(left, right), (right, left)].map(|(own, other)| {
            let is_nan = self.compare_any_floats(FloatPredicate::Uno, own, own);
            self.select_float(is_nan, other, own)
        });
        self.float_extremum(op, left, right)
    }

    pub fn bits_of_float(&mut self, value: Float) -> Int {
        match sse_size(value.format) {
            Some(size) => self.float_to_bits(value.low, size),
            None => Int { low: value.low, high: value.high, width: value.format.width() },
        }
    }

    pub fn float_with_bits(&mut self, bits: Int, format: FloatFormat) -> Float {
        match sse_size(format) {
            Some(size) => Float::from_parts(&[self.float_from_bits(bits.low, size)], format),
            None => Float::from_parts(&bits.parts(), format),
        }
    }

    /// Calls the counterpart of the library's function `name` for the format of `operands`, with these and then
    /// `others` as its arguments. The result has the same format.
    pub fn call_math(&mut self, name: &str, operands: &[Float], others: &[Argument]) -> Float {
        let format = promoted(operands[0].format);
        self.compute_in(format, operands, |builder, operands| {
            let mut arguments = builder.float_arguments(operands);
            arguments.extend(others);
            builder.call_for_float(&for_format(name, format), &arguments, format)
        })
    }

    /// Like [`Self::call_math`], for a function that returns an integer of this width.
    pub fn call_math_for_int(&mut self, name: &str, operands: &[Float], width: u32) -> Int {
        let format = promoted(operands[0].format);
        let operands = Vec::from_iter(operands.iter().map(|&operand| self.convert_float(operand, format)));
        let arguments = self.float_arguments(&operands);
        Int::from_parts(
            &self.call_library(&for_format(name, format), &arguments, &Piece::of_int(width)),
            width,
        )
    }

    /// The ABI passes a `long double` on the stack, and every other float in a vector register.
    pub(super) fn float_arguments(&mut self, floats: &[Float]) -> Vec<Argument> {
        let mut arguments = Vec::new();
        for float in floats {
            let parts = match float.format {
                Half | BFloat => [self.float_from_bits(float.low, Size::Long)].into_iter().collect(),
                Quad => [self.vector_from_words(&float.parts())].into_iter().collect(),
                Single | Double | Extended => float.parts(),
            };
            let passings = carriers(float.format).into_iter().map(Passing::Piece);
            arguments
                .extend(parts.into_iter().zip(passings).map(|(part, passing)| Argument { part, passing }));
        }
        arguments
    }

    /// Calls a function of the library that returns a float of this format.
    pub(super) fn call_for_float(
        &mut self,
        name: &str,
        arguments: &[Argument],
        format: FloatFormat,
    ) -> Float {
        let returned = self.call_library(name, arguments, &carriers(format));
        let parts = match format {
            Half | BFloat => self.float_to_bits(returned[0], Size::Long).parts(),
            Quad => self.words_of_vector(returned[0]).into(),
            Single | Double | Extended => returned,
        };
        Float::from_parts(&parts, format)
    }

    /// Converts the operands to the format `wide`, and what `compute` makes of them back to their own format.
    pub fn compute_in(
        &mut self,
        wide: FloatFormat,
        operands: &[Float],
        compute: impl FnOnce(&mut Self, &[Float]) -> Float,
    ) -> Float {
        let widened = Vec::from_iter(operands.iter().map(|&operand| self.convert_float(operand, wide)));
        let result = compute(self, &widened);
        self.convert_float(result, operands[0].format)
    }

    fn call_on_floats(&mut self, name: &str, operands: &[Float]) -> Float {
        self.call_math(name, operands, &[])
    }

    /// Each of the library's comparisons returns an integer that compares with zero as the left float does with the
    /// right one. They differ in the sign that a NaN gives.
    fn compare_by_library(&mut self, predicate: FloatPredicate, left: Float, right: Float) -> Part {
        use FloatPredicate::*;
        let (function, relation) = match predicate {
            Oeq => ("__ledf2", IntPredicate::Eq),
            Une => ("__ledf2", IntPredicate::Ne),
            Olt => ("__ledf2", IntPredicate::Slt),
            Ole => ("__ledf2", IntPredicate::Sle),
            Ugt => ("__ledf2", IntPredicate::Sgt),
            Uge => ("__ledf2", IntPredicate::Sge),
            Ult => ("__gedf2", IntPredicate::Slt),
            Ule => ("__gedf2", IntPredicate::Sle),
            Ogt => ("__gedf2", IntPredicate::Sgt),
            Oge => ("__gedf2", IntPredicate::Sge),
            Ord => ("__unorddf2", IntPredicate::Eq),
            Uno => ("__unorddf2", IntPredicate::Ne),
            _ => {
                // "Ordered and unequal" and "unordered or equal" each take two calls.
                let (join, both) =
                    if predicate == One { (IntOp::And, [Ord, Une]) } else { (IntOp::Or, [Uno, Oeq]) };
                let [first, second] =
                    both.map(|half| Int::narrow(self.compare_by_library(half, left, right), 1));
                return self.int_op(join, first, second).low;
            }
        };
        let order = self.call_math_for_int(function, &[left, right], 32);
        self.compare(relation, order, order.like(0))
    }

    /// IEEE 754's `minimum` or `maximum`: a NaN gives a NaN, and -0 is less than +0.
    fn float_extremum(&mut self, op: FloatOp, left: Float, right: Float) -> Float {
        let (prefers_left, merge_signs) = match op {
            FloatOp::Minimum => (FloatPredicate::Olt, IntOp::Or),
            _ => (FloatPredicate::Ogt, IntOp::And),
        };
        // Equal operands may be zeros of either sign, and a sum with a NaN is a NaN.
        let if_equal = self.bitwise(merge_signs, left, right);
        let if_unordered = self.arithmetic(FloatOp::Add, &[left, right]);
        let cases =
            [(prefers_left, left), (FloatPredicate::Ueq, if_equal), (FloatPredicate::Uno, if_unordered)];
        cases.into_iter().fold(right, |otherwise, (predicate, value)| {
            let holds = self.compare_any_floats(predicate, left, right);
            self.select_float(holds, value, otherwise)
        })
    }

    /// Applies `and`, `or` or `xor` to the bits of two floats.
    fn bitwise(&mut self, op: IntOp, left: Float, right: Float) -> Float {
        if let Some(size) = sse_size(left.format) {
            let opcode = match op {
                IntOp::And => Opcode::AndFloat,
                IntOp::Or => Opcode::OrFloat,
                _ => Opcode::XorFloat,
            };
            return left.holding(self.sse_bitwise(opcode, left.low, right.low, size));
        }
        let [left_bits, right_bits] = [left, right].map(|side| self.bits_of_float(side));
        let bits = self.int_op(op, left_bits, right_bits);
        self.float_with_bits(bits, left.format)
    }
}

/// The pieces in which a call passes a float.
fn carriers(format: FloatFormat) -> Vec<Piece> {
    match format {
        Half | BFloat => vec![Piece::new(Scalar::Float(Size::Long), 0)],
        Quad => vec![Piece::new(Scalar::Float(Size::Octa), 0)],
        Single | Double | Extended => Piece::of_float(format).into_vec(),
    }
}
