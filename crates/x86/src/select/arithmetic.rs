//! Ops on scalars.

use phiground_ir::table::{Cast, CheckedOp, FloatOp, MathOp, WideOp};
use phiground_ir::{Meaning, OpRef};

use super::{Selected, Selector, Unsupported};
use crate::build::{Argument, Int, Part, Parts, Scalar};

impl Selector<'_> {
    pub(super) fn integer(&mut self, op: OpRef) -> Selected {
        let operands = op.operands();
        let left = self.int(operands[0])?;
        let right = operands.get(1).map_or(Ok(left), |&right| self.int(right))?;
        let with_flag = |(result, flag): (Int, Part)| result.parts().into_iter().chain([flag]).collect();
        let parts: Parts = match op.meaning() {
            Meaning::Int(kind) => self.build.int_op(kind, left, right).parts(),
            Meaning::CompareInts => {
                let outcome = self.build.compare(op.int_predicate().ok_or(Unsupported::Op)?, left, right);
                return self.define_part(op, outcome);
            }
            Meaning::Wide(WideOp::AddCarry) => {
                with_flag(self.build.overflowing(CheckedOp::AddU, left, right))
            }
            Meaning::Wide(kind) => {
                let (low, high) = self.build.product_halves(left, right, kind == WideOp::MulS);
                low.parts().into_iter().chain(high.parts()).collect()
            }
            Meaning::IntPower => self.build.int_power(self.narrow_int(operands[0], 64)?, right).parts(),
            Meaning::Unary(kind) => self.build.unary(kind, left).parts(),
            Meaning::Overflowing(kind) => with_flag(self.build.overflowing(kind, left, right)),
            Meaning::Saturating(kind) => self.build.saturating(kind, left, right).parts(),
            Meaning::ThreeWay { signed } => {
                let width = self.width(op.result_type(0))?;
                self.build.three_way(left, right, signed, width).parts()
            }
            meaning => {
                let amount = self.int(operands[2])?;
                self.build.funnel_shift(meaning == Meaning::FunnelLeft, left, right, amount).parts()
            }
        };
        self.define_all(op.results(), &parts)
    }

    pub(super) fn floating(&mut self, op: OpRef) -> Selected {
        let size = self.float_size(op.operand_type(0))?;
        let operands =
            op.operands().iter().map(|&operand| self.part(operand)).collect::<Selected<Parts>>()?;
        let result = match op.meaning() {
            Meaning::Float(kind) => self.build.float_op(kind, &operands, size),
            Meaning::CompareFloats => {
                let predicate = op.float_predicate().ok_or(Unsupported::Op)?;
                self.build.compare_floats(predicate, operands[0], operands[1], size)
            }
            Meaning::Math(MathOp::PowI) => {
                let exponent = self.narrow_int(op.operands()[1], 64)?;
                self.build.float_power(operands[0], exponent, size)
            }
            Meaning::Math(kind @ MathOp::Ldexp) => {
                let exponent = self.narrow_int(op.operands()[1], 32)?;
                let exponent = self.build.resize(exponent, 32, true).low;
                let arguments = [
                    Argument::new(operands[0], Scalar::Float(size)),
                    Argument::new(exponent, Scalar::Int(32)),
                ];
                self.build.call_math(kind.c_name(), &arguments, Scalar::Float(size), size)
            }
            Meaning::Math(kind @ (MathOp::RoundToInt | MathOp::RoundEvenToInt)) => {
                let width = self.width(op.result_type(0))?;
                let argument = Argument::new(operands[0], Scalar::Float(size));
                let rounded = self.build.call_math(kind.c_name(), &[argument], Scalar::WORD, size);
                let rounded = self.build.resize(Int::word(rounded), width, true);
                return self.define(op.results()[0], &rounded.parts());
            }
            Meaning::Math(kind) => self.build.math(kind, &operands, size),
            Meaning::MulAdd => {
                let product = self.build.float_op(FloatOp::Mul, &operands, size);
                self.build.float_op(FloatOp::Add, &[product, operands[2]], size)
            }
            Meaning::InverseSqrt => {
                let root = self.build.math(MathOp::Sqrt, &operands, size);
                self.build.float_op(FloatOp::Div, &[Part::float(1.0, size), root], size)
            }
            Meaning::SinCos => {
                let both = [MathOp::Sin, MathOp::Cos].map(|kind| self.build.math(kind, &operands, size));
                return self.define_all(op.results(), &both);
            }
            Meaning::Clamp => {
                let capped = self.build.float_op(FloatOp::Minimum, &[operands[0], operands[2]], size);
                self.build.float_op(FloatOp::Maximum, &[capped, operands[1]], size)
            }
            Meaning::IsFloat(test) => self.build.is_in_classes(operands[0], test.classes(), size),
            _ => self.build.is_in_classes(operands[0], op.int("bit").unwrap_or(0) as u32, size),
        };
        self.define_part(op, result)
    }

    pub(super) fn cast(&mut self, op: OpRef, cast: Cast) -> Selected {
        let source = op.operands()[0];
        let from = op.operand_type(0);
        let to = op.result_type(0);
        let result = match cast {
            Cast::Signed | Cast::Unsigned | Cast::PointerToInt | Cast::IntToPointer | Cast::AddressSpace => {
                let value = self.int(source)?;
                let width = self.width(to)?;
                self.build.resize(value, width, cast == Cast::Signed)
            }
            Cast::FloatToSigned | Cast::FloatToUnsigned => {
                let size = self.float_size(from)?;
                let width = self.width(to)?;
                let float = self.part(source)?;
                self.build.float_to_int(float, size, width, cast == Cast::FloatToSigned)
            }
            Cast::SignedToFloat | Cast::UnsignedToFloat => {
                let value = self.int(source)?;
                let size = self.float_size(to)?;
                let float = self.build.int_to_float(value, cast == Cast::SignedToFloat, size);
                return self.define_part(op, float);
            }
            Cast::Float if op.enum_case("roundingmode").is_some_and(|mode| mode != 0) => {
                return Err(Unsupported::Feature("rounding modes"));
            }
            Cast::Float => {
                let from = self.float_size(from)?;
                let to = self.float_size(to)?;
                let float = self.part(source)?;
                let float = self.build.resize_float(float, from, to);
                return self.define_part(op, float);
            }
            Cast::Bits => return self.bitcast(op),
        };
        self.define(op.results()[0], &result.parts())
    }

    pub(super) fn select(&mut self, op: OpRef) -> Selected {
        let [condition, if_true, if_false] = *op.operands() else { return Err(Unsupported::Op) };
        let condition = self.int(condition)?.low;
        let if_false = self.parts(if_false)?;
        let pairs = self.typed_parts(&[if_true])?.into_iter().zip(if_false);
        let chosen: Parts = pairs
            .map(|((if_true, scalar), if_false)| self.build.select(condition, if_true, if_false, scalar))
            .collect();
        self.define(op.results()[0], &chosen)
    }
}
