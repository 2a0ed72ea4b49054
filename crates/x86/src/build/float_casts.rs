//! Conversions to, from and between floats of every format. [`super::convert`] has those that SSE2 can do.
//!
//! A conversion that no instruction does calls the compiler's runtime library. The code names such a routine
//! by its version for `double`, such as `__floattidf`, and `for_format` derives the name for another format.
//! Going through a third format must not round twice, and several helpers below exist only to prevent that.

use phiground_ir::FloatFormat::{self, *};
use phiground_ir::table::Sign::{self, Signed, Unsigned};
use phiground_ir::table::{FloatPredicate, IntOp, IntPredicate, MathOp};

use super::float_formats::{promoted, sse_size};
use super::{Argument, Builder, Float, Int, Part};
use crate::symbols::{for_format, resizing};

/// A `bfloat` is the upper half of a `float`.
const BFLOAT_SHIFT: u32 = 16;

impl Builder<'_> {
    #[inline]
    pub fn convert_float(&mut self, value: Float, format: FloatFormat) -> Float {
        if value.format == format { value } else { self.change_format(value, format) }
    }

    pub fn float_from_int(&mut self, value: Int, sign: Sign, format: FloatFormat) -> Float {
        let fits_signed_word = value.width + u32::from(sign == Unsigned) <= 64;
        match (format, sse_size(format)) {
            // An integer that a `float` must round is too large for a `half` either way.
            (Half, _) => {
                let single = self.float_from_int(value, sign, Single);
                self.convert_float(single, Half)
            }
            (BFloat, _) => {
                let exact = [Single, Double].into_iter().find(|wide| value.width <= wide.fraction_bits());
                let value = self.shorten_to_fit_quad(value, sign);
                let wide = self.float_from_int(value, sign, exact.unwrap_or(Quad));
                self.convert_float(wide, BFloat)
            }
            (_, Some(size)) if value.width <= 64 => {
                Float::from_parts(&[self.int_to_float(value, sign, size)], format)
            }
            (Extended, _) if fits_signed_word => {
                let word = self.resize(value, 64, sign).low;
                self.x87_from_signed_word(word)
            }
            _ => {
                let arguments = Vec::from_iter(Argument::of_int(self.resize(value, 128, sign)));
                let name = if sign == Signed { "__floattidf" } else { "__floatuntidf" };
                self.call_for_float(&for_format(name, format), &arguments, format)
            }
        }
    }

    /// Rounds towards zero. A float that the integer cannot hold gives an arbitrary result.
    pub fn int_from_float(&mut self, value: Float, width: u32, sign: Sign) -> Int {
        let value = self.convert_float(value, promoted(value.format));
        match sse_size(value.format) {
            Some(size) if width <= 64 => self.float_to_int(value.low, size, width, sign),
            None if value.format == Extended && width + u32::from(sign == Unsigned) <= 64 => {
                Int::narrow(self.x87_to_signed_word(value), width)
            }
            _ => {
                let name = if sign == Signed { "__fixdfti" } else { "__fixunsdfti" };
                let wide = self.call_math_for_int(name, &[value], 128);
                self.resize(wide, width, sign)
            }
        }
    }

    /// Rounds towards zero, and gives the nearest limit of the integer for a float beyond it, and zero for a NaN.
    pub fn saturated_int_from_float(&mut self, value: Float, width: u32, sign: Sign) -> Int {
        let value = self.convert_float(value, promoted(value.format));
        let mut result = self.int_from_float(value, width, sign);
        // `max` is the greatest integer, `!max` is the least, and `end` is the first float that is too large.
        let (max, end) = match sign {
            Signed => (i128::MAX >> (128 - width), 2f64.powi(width as i32 - 1)),
            Unsigned => (-1, 2f64.powi(width as i32)),
        };
        let cases = [
            (FloatPredicate::Oge, end, max),
            (FloatPredicate::Olt, if sign == Signed { -end } else { 0.0 }, !max),
            (FloatPredicate::Uno, 0.0, 0),
        ];
        for (predicate, bound, limit) in cases {
            let holds = self.compare_any_floats(predicate, value, Float::constant(bound, value.format));
            result = self.select_int(holds, result.like(limit), result);
        }
        result
    }

    fn change_format(&mut self, value: Float, format: FloatFormat) -> Float {
        if let (Some(from), Some(to)) = (sse_size(value.format), sse_size(format)) {
            return Float::from_parts(&[self.resize_float(value.low, from, to)], format);
        }
        match (value.format, format) {
            (BFloat, Single) => {
                let bits = self.int_op_with(IntOp::Shl, Int::narrow(value.low, 32), BFLOAT_SHIFT);
                self.float_with_bits(bits, Single)
            }
            (Single, BFloat) => self.round_to_bfloat(value),
            (Half | BFloat, _) if format != Single => {
                let single = self.convert_float(value, Single);
                self.convert_float(single, format)
            }
            (_, BFloat) => {
                let single = self.round_to_odd_single(value);
                self.round_to_bfloat(single)
            }
            (Single | Double | Extended, Single | Double | Extended) => self.x87_convert(value, format),
            _ => {
                let arguments = self.float_arguments(&[value]);
                self.call_for_float(&resizing(value.format, format), &arguments, format)
            }
        }
    }

    /// Rounds to the nearest, with ties to even. Before GCC 13, the runtime library has no function for this.
    fn round_to_bfloat(&mut self, single: Float) -> Float {
        /// The top bit of a `bfloat`'s fraction, which marks a NaN as quiet.
        const QUIET: i128 = 0x40;
        let bits = self.bits_of_float(single);
        let upper = self.int_op_with(IntOp::ShrU, bits, BFLOAT_SHIFT);
        let is_odd = self.int_op_with(IntOp::And, upper, 1);
        let bias = self.int_op_with(IntOp::Add, is_odd, (1 << (BFLOAT_SHIFT - 1)) - 1);
        let biased = self.int_op(IntOp::Add, bits, bias);
        let rounded = self.int_op_with(IntOp::ShrU, biased, BFLOAT_SHIFT);
        let quiet_nan = self.int_op_with(IntOp::Or, upper, QUIET);
        let is_nan = self.compare_any_floats(FloatPredicate::Uno, single, single);
        let chosen = self.select_int(is_nan, quiet_nan, rounded);
        let chosen = self.resize(chosen, BFloat.width(), Unsigned);
        self.float_with_bits(chosen, BFloat)
    }

    /// Of the two `float`s around an inexact value, picks the one whose last bit is set. That bit stands for all that
    /// is lost, so a second rounding to fewer bits gives what one rounding would have given.
    fn round_to_odd_single(&mut self, value: Float) -> Float {
        let nearest = self.convert_float(value, Single);
        let widened = self.convert_float(nearest, value.format);
        let [exact, rounded] = [value, widened].map(|float| self.math(MathOp::Abs, &[float]));
        let [has_grown, is_inexact] = [FloatPredicate::Ogt, FloatPredicate::Une].map(|predicate| {
            let holds = self.compare_any_floats(predicate, rounded, exact);
            self.resize(Int::narrow(holds, 1), 32, Unsigned)
        });
        let bits = self.bits_of_float(nearest);
        let towards_zero = self.int_op(IntOp::Sub, bits, has_grown);
        let odd = self.int_op(IntOp::Or, towards_zero, is_inexact);
        self.float_with_bits(odd, Single)
    }

    /// Rounds an integer of over 64 significant bits to an odd multiple of 2^16, which an `fp128` holds exactly.
    fn shorten_to_fit_quad(&mut self, value: Int, sign: Sign) -> Int {
        const LOST: i128 = 0xffff;
        if value.width <= Quad.fraction_bits() {
            return value;
        }
        let lost = self.int_op_with(IntOp::And, value, LOST);
        // The sum carries into bit 16 exactly if one of the lost bits is set.
        let carried = self.int_op_with(IntOp::Add, lost, LOST);
        let sticky = self.int_op(IntOp::Or, value, carried);
        let shortened = self.int_op_with(IntOp::And, sticky, !LOST);
        let extended = self.resize(Int::word(value.low), value.width, sign);
        let is_small = self.compare(IntPredicate::Eq, value, extended);
        self.select_int(is_small, value, shortened)
    }

    /// Whether a float is in one of the classes that `Meaning::IsFloatClass` numbers.
    pub fn is_in_classes(&mut self, value: Float, classes: u32) -> Part {
        let bits = self.bits_of_float(value);
        let bits = if value.format == Extended { self.hide_integer_bit(bits) } else { bits };
        let sign = 1u128 << (bits.width - 1);
        let normal = 1u128 << value.format.fraction_bits();
        let infinity = sign - normal;
        let magnitude = self.int_op_with(IntOp::And, bits, (sign - 1) as i128);
        // Each class is a range of bit patterns.
        let positive = [0..1, 1..normal, normal..infinity, infinity..infinity + 1];
        let negative = positive.clone().map(|range| sign + range.start..sign + range.end);
        let nans = [infinity + 1..infinity + normal / 2, infinity + normal / 2..sign];
        let numbers = negative.into_iter().rev().chain(positive).map(|range| (bits, range));
        let ranges = nans.into_iter().map(|range| (magnitude, range)).chain(numbers);
        let mut any = Int::constant(0, 1);
        for (_, (bits, range)) in ranges.enumerate().filter(|(class, _)| classes >> class & 1 == 1) {
            let position = self.int_op_with(IntOp::Sub, bits, range.start as i128);
            let count = position.like((range.end - range.start) as i128);
            let inside = self.compare(IntPredicate::Ult, position, count);
            any = self.int_op(IntOp::Or, Int::narrow(inside, 1), any);
        }
        any.low
    }

    /// The 79 bits that a `long double` would have if its integer bit were implied. An encoding whose integer bit
    /// contradicts its exponent counts as a NaN, as it does in LLVM.
    fn hide_integer_bit(&mut self, bits: Int) -> Int {
        let top = self.resize(Int::narrow(bits.high, 16), 79, Unsigned);
        let top = self.int_op_with(IntOp::Shl, top, 63);
        let fraction = self.resize(Int::narrow(bits.low, 63), 79, Unsigned);
        let packed = self.int_op(IntOp::Or, top, fraction);
        let exponent = self.int_op_with(IntOp::And, Int::narrow(bits.high, 16), 0x7fff);
        let needs_bit = self.compare(IntPredicate::Ne, exponent, exponent.like(0));
        let has_bit = self.compare(IntPredicate::Slt, Int::word(bits.low), Int::word(Part::ZERO));
        let is_invalid = self.int_op(IntOp::Xor, Int::narrow(needs_bit, 1), Int::narrow(has_bit, 1));
        self.select_int(is_invalid.low, packed.like(-1), packed)
    }
}
