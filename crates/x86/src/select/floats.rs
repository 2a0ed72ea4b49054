//! Ops and intrinsics on floats.
//!
//! A [`Float`] is a value of any format, as the registers or constants that hold it. The builder chooses
//! between an instruction and a library call. Formats of 16 bits are *promoted*: they are computed in a wider
//! format and rounded back.

use phiground_ir::table::Sign::{self, Signed};
use phiground_ir::table::{Cast, FloatOp, MathOp};
use phiground_ir::{FloatFormat, Meaning, OpRef, Type, Value};
use smallvec::SmallVec;

use super::{Selected, Selector, Unsupported};
use crate::build::{Argument, Float, Int, Parts, Piece, Scalar, promoted, sse_size};

impl Selector<'_> {
    /// Selects an arithmetic op, a mathematical function, a comparison or a classification of floats.
    pub(super) fn floating(&mut self, op: OpRef) -> Selected {
        // The second operand of these two functions is an integer.
        let has_exponent = matches!(op.meaning(), Meaning::Math(MathOp::PowI | MathOp::Ldexp));
        let floats = if has_exponent { &op.operands()[..1] } else { op.operands() };
        let operands: SmallVec<[Float; 3]> =
            floats.iter().map(|&operand| self.float(operand)).collect::<Selected<_>>()?;
        let first = operands[0];
        let result = match op.meaning() {
            Meaning::Float(kind) => self.build.arithmetic(kind, &operands),
            Meaning::CompareFloats => {
                let predicate = op.float_predicate().ok_or(Unsupported::Op)?;
                let outcome = self.build.compare_any_floats(predicate, first, operands[1]);
                return self.define_part(op, outcome);
            }
            Meaning::Math(MathOp::PowI) if let Some(size) = sse_size(promoted(first.format)) => {
                let exponent = self.narrow_int(op.operands()[1], 64)?;
                self.build.compute_in(promoted(first.format), &operands, |build, base| Float {
                    low: build.float_power(base[0].low, exponent, size),
                    ..base[0]
                })
            }
            Meaning::Math(kind) if has_exponent => {
                let exponent = self.narrow_int(op.operands()[1], 32)?;
                let exponent = self.build.resize(exponent, 32, Signed).low;
                self.build.call_math(kind.c_name(), &operands, &[Argument::new(exponent, Scalar::Int(32))])
            }
            Meaning::Math(kind @ (MathOp::RoundToInt | MathOp::RoundEvenToInt)) => {
                let width = self.width(op.result_type(0))?;
                let rounded = self.build.call_math_for_int(kind.c_name(), &operands, 64);
                let rounded = self.build.resize(rounded, width, Signed);
                return self.define(op.results()[0], &rounded.parts());
            }
            // No wider format holds every sum of a product and an addend, so the result could be rounded twice.
            Meaning::Math(MathOp::Fma) if first.format == FloatFormat::BFloat => {
                return Err(Unsupported::Type(op.result_type(0)));
            }
            Meaning::Math(kind) => self.build.math(kind, &operands),
            Meaning::MulAdd => {
                let product = self.build.arithmetic(FloatOp::Mul, &operands[..2]);
                self.build.arithmetic(FloatOp::Add, &[product, operands[2]])
            }
            Meaning::InverseSqrt => {
                let root = self.build.math(MathOp::Sqrt, &operands);
                self.build.arithmetic(FloatOp::Div, &[Float::constant(1.0, first.format), root])
            }
            Meaning::SinCos => {
                let both = self.sine_and_cosine(first);
                return self.define_all(op.results(), &both);
            }
            Meaning::Clamp => {
                let capped = self.build.arithmetic(FloatOp::Minimum, &[first, operands[2]]);
                self.build.arithmetic(FloatOp::Maximum, &[capped, operands[1]])
            }
            meaning => {
                // The remaining ops ask whether a float is in a set of classes, such as the NaNs. The set is
                // a bit mask.
                let classes = match meaning {
                    Meaning::IsFloat(test) => test.classes(),
                    _ => op.int("bit").unwrap_or(0) as u32,
                };
                let outcome = self.build.is_in_classes(first, classes);
                return self.define_part(op, outcome);
            }
        };
        self.define(op.results()[0], &result.parts())
    }

    /// Selects a cast whose operand or result is a float.
    pub(super) fn float_cast(&mut self, op: OpRef, cast: Cast) -> Selected {
        let source = op.operands()[0];
        let to = op.result_type(0);
        let parts = match cast {
            Cast::FloatToSigned | Cast::FloatToUnsigned => {
                let value = self.float(source)?;
                let width = self.width(to)?;
                self.build.int_from_float(value, width, Sign::signed_if(cast == Cast::FloatToSigned)).parts()
            }
            Cast::SignedToFloat | Cast::UnsignedToFloat => {
                let value = self.int(source)?;
                let format = self.float_format(to)?;
                self.build.float_from_int(value, Sign::signed_if(cast == Cast::SignedToFloat), format).parts()
            }
            _ if op.enum_case("roundingmode").is_some_and(|mode| mode != 0) => {
                return Err(Unsupported::Feature("rounding modes"));
            }
            _ => {
                let value = self.float(source)?;
                let format = self.float_format(to)?;
                self.build.convert_float(value, format).parts()
            }
        };
        self.define(op.results()[0], &parts)
    }

    /// The result of a call of an intrinsic on floats that has no meaning in the op table. `is` tells whether the
    /// intrinsic has a certain stem. Returns `None` for any other intrinsic.
    pub(super) fn float_intrinsic(
        &mut self,
        call: OpRef,
        arguments: &[Value],
        is: impl Fn(&str) -> bool,
    ) -> Selected<Option<Parts>> {
        let &[result] = call.results() else { return Ok(None) };
        let result_type = self.body.type_of(result);
        Ok(Some(match *arguments {
            [value] if is("fptosi.sat") || is("fptoui.sat") => {
                let value = self.float(value)?;
                let width = self.width(result_type)?;
                self.build.saturated_int_from_float(value, width, Sign::signed_if(is("fptosi.sat"))).parts()
            }
            [value] if is("modf") => {
                let value = self.float(value)?;
                let format = promoted(value.format);
                let (fraction, whole) = self.split_float("modf", value, &Piece::of_float(format));
                let whole = self.build.convert_float(Float::from_parts(&whole, format), value.format);
                fraction.parts().into_iter().chain(whole.parts()).collect()
            }
            [value] if is("frexp") => {
                let (_, exponent_type) = self.context.member_at(result_type, &[1]).ok_or(Unsupported::Op)?;
                let width = self.width(exponent_type)?;
                let (fraction, exponent) = self.split_float("frexp", self.float(value)?, &Piece::of_int(32));
                let exponent = self.build.resize(Int::from_parts(&exponent, 32), width, Signed);
                fraction.parts().into_iter().chain(exponent.parts()).collect()
            }
            [value] if is("sincos") => self.sine_and_cosine(self.float(value)?),
            // Any arithmetic makes a signalling NaN quiet.
            [value] if is("canonicalize") => {
                let value = self.float(value)?;
                self.build.arithmetic(FloatOp::Mul, &[value, Float::constant(1.0, value.format)]).parts()
            }
            [left, right] if is("minimumnum") || is("maximumnum") => {
                if self.body.type_of(left) != self.body.type_of(right) {
                    return Ok(None);
                }
                let op = if is("minimumnum") { FloatOp::Minimum } else { FloatOp::Maximum };
                let [left, right] = [self.float(left)?, self.float(right)?];
                self.build.number_extremum(op, left, right).parts()
            }
            _ => return Ok(None),
        }))
    }

    #[inline]
    pub(super) fn float(&self, value: Value) -> Selected<Float> {
        let format = self.float_format(self.body.type_of(value))?;
        Ok(Float::from_parts(&self.parts(value)?, format))
    }

    #[inline]
    pub(super) fn float_format(&self, ty: Type) -> Selected<FloatFormat> {
        FloatFormat::of(&self.context[ty]).ok_or(Unsupported::Type(ty))
    }

    fn sine_and_cosine(&mut self, angle: Float) -> Parts {
        [MathOp::Sin, MathOp::Cos].into_iter().flat_map(|op| self.build.math(op, &[angle]).parts()).collect()
    }

    /// Calls a function that returns one part of a float, and stores the other, which has the pieces `stored`.
    fn split_float(&mut self, name: &str, value: Float, stored: &[Piece]) -> (Float, Parts) {
        let size = 8 * stored.len() as u64;
        let cell = self.build.slot(size, size);
        let returned = self.build.call_math(name, &[value], &[Argument::word(cell)]);
        (returned, self.build.load_all(cell, stored))
    }
}
