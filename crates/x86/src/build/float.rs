//! Arithmetic on `float` and `double`, in SSE2.
//!
//! A [`Part`] is a register or a constant. The [`Size`] of a `float` is `Long`, and that of a `double` is
//! `Quad`.

use phiground_ir::table::{FloatPredicate, MathOp};

use super::{Builder, Float, Part, Scalar};
use crate::machine::{Arg, Opcode, Size};

impl Builder<'_> {
    /// Computes `left opcode right`. Division by a power of two becomes a multiplication, which is exact and
    /// faster.
    pub(super) fn sse_arithmetic(&mut self, opcode: Opcode, left: Part, right: Part, size: Size) -> Part {
        if opcode == Opcode::DivFloat
            && let Some(reciprocal) = exact_reciprocal(right)
        {
            return self.combine(Opcode::MulFloat, size, left, reciprocal);
        }
        self.combine(opcode, size, left, right)
    }

    pub(super) fn sqrt(&mut self, operand: Part, size: Size) -> Part {
        let operand = self.reg(operand, size);
        self.update(Opcode::Sqrt, size, operand.into(), &[Arg::read(operand, size)]).into()
    }

    /// The C library's `sqrt`, which needs calling only to set `errno` for a negative operand.
    pub fn library_sqrt(&mut self, operand: Float) -> Part {
        let size = Size::holding(operand.format.width());
        let scalar = Scalar::Float(size);
        let root = self.sqrt(operand.low, size);
        let [negative, other, end] = [(); 3].map(|()| self.new_block());
        let is_negative = self.compare_floats(FloatPredicate::Olt, operand.low, Part::Float(0, size), size);
        let result = self.add_parameter(end, scalar);
        self.branch(is_negative, negative, other);
        self.block = other;
        self.jump(end, &[(root, scalar)]);
        self.block = negative;
        self.function.blocks[negative].is_cold = true;
        let error = self.call_math(MathOp::Sqrt.c_name(), &[operand], &[]);
        self.jump(end, &[(error.low, scalar)]);
        self.block = end;
        result
    }

    /// The bitwise instructions would read 16 aligned bytes from memory, so both operands are registers.
    pub(super) fn sse_bitwise(&mut self, opcode: Opcode, left: Part, right: Part, size: Size) -> Part {
        let right = Arg::read(self.reg(right, size), size);
        self.update(opcode, size, left, &[right]).into()
    }
}

/// The reciprocal of a constant power of two, if the reciprocal is a normal number even as an `f32`.
fn exact_reciprocal(divisor: Part) -> Option<Part> {
    let Part::Float(bits, size) = divisor else { return None };
    let value = if size == Size::Long { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) };
    // A power of two has no bit set in its fraction.
    let is_power = value.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1;
    (is_power && (1e-30..1e30).contains(&value.abs())).then(|| Part::float(1.0 / value, size))
}
