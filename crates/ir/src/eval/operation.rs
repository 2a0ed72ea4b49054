//! A pure op, decoded from its meaning and its attributes, so that it can be evaluated many times with no look-up.

use super::{Evaluation, MathFunction, PoisonFlags, Scalar, float, int};
use crate::table::{Cast, CheckedOp, FloatOp, FloatPredicate, IntOp, IntPredicate, UnaryOp, WideOp};
use crate::{Meaning, OpRef};

/// The number of `to_nearest_even` among the cases of MLIR's attribute `roundingmode`.
const TO_NEAREST_EVEN: i128 = 0;

/// What a pure op does to scalars. An op on vectors does the same to each element. Each case is described at the
/// [`Meaning`] of the same name.
#[derive(Clone, Copy, Debug)]
pub enum Operation {
    Int(IntOp),
    Unary(UnaryOp),
    /// An addition or a multiplication whose second result holds the bits that do not fit the first.
    Wide(WideOp),
    Overflowing(CheckedOp),
    Saturating(CheckedOp),
    FunnelLeft,
    FunnelRight,
    ThreeWay {
        signed: bool,
    },
    IntPower,
    CompareInts(IntPredicate),
    Select,
    Cast(Cast),
    Float(FloatOp),
    MulAdd,
    Clamp,
    InverseSqrt,
    SinCos,
    Math(MathFunction),
    CompareFloats(FloatPredicate),
    /// Tests the class of a float, such as NaN or subnormal. The mask has one bit for each class that passes.
    IsFloatClass(u32),
}

impl Operation {
    /// Decodes a verified op. Gives `None` unless the op is arithmetic, a comparison, a cast or a select.
    ///
    /// The evaluator always rounds to the nearest float, so an op that asks for another rounding mode gives `None` too.
    pub fn of(op: OpRef) -> Option<Self> {
        let operation = match op.meaning() {
            Meaning::Int(kind) => Self::Int(kind),
            Meaning::Unary(kind) => Self::Unary(kind),
            Meaning::Wide(kind) => Self::Wide(kind),
            Meaning::Overflowing(kind) => Self::Overflowing(kind),
            Meaning::Saturating(kind) => Self::Saturating(kind),
            Meaning::FunnelLeft => Self::FunnelLeft,
            Meaning::FunnelRight => Self::FunnelRight,
            Meaning::ThreeWay { signed } => Self::ThreeWay { signed },
            Meaning::IntPower => Self::IntPower,
            Meaning::CompareInts => Self::CompareInts(op.int_predicate()?),
            Meaning::Select => Self::Select,
            Meaning::Cast(kind) => Self::Cast(kind),
            Meaning::Float(kind) => Self::Float(kind),
            Meaning::MulAdd => Self::MulAdd,
            Meaning::Clamp => Self::Clamp,
            Meaning::InverseSqrt => Self::InverseSqrt,
            Meaning::SinCos => Self::SinCos,
            Meaning::Math(kind) => {
                let width = op.context[op.context.scalar_of(op.operand_type(0))].scalar_width()?;
                Self::Math(MathFunction::find(kind.c_name(), width)?)
            }
            Meaning::CompareFloats => Self::CompareFloats(op.float_predicate()?),
            // `llvm.is.fpclass` states its mask, in an attribute that MLIR calls `bit`.
            Meaning::IsFloatClass => Self::IsFloatClass(op.int("bit")? as u32),
            // `math.isnan` and its like are the same test with a fixed mask.
            Meaning::IsFloat(test) => Self::IsFloatClass(test.classes()),
            _ => return None,
        };
        let rounds_to_nearest = op.int("roundingmode").is_none_or(|mode| mode == TO_NEAREST_EVEN);
        rounds_to_nearest.then_some(operation)
    }

    /// Computes the results from the operands that a verified op has. `width` is that of the first result.
    /// An operation with only one result gives it twice.
    pub fn evaluate(self, operands: &[Scalar], flags: PoisonFlags, width: u32) -> Evaluation<[Scalar; 2]> {
        let a = operands[0];
        let b = || operands[1];
        let c = || operands[2];
        let result = match self {
            Self::Int(op) => int::binary(op, a, b(), flags)?,
            Self::Unary(op) => int::unary(op, a, flags)?,
            Self::Wide(op) => return Ok(int::wide(op, a, b())),
            Self::Overflowing(op) => {
                let (result, overflows) = int::overflowing(op, a, b());
                return Ok([result, overflows.into()]);
            }
            Self::Saturating(op) => int::saturating(op, a, b()),
            Self::FunnelLeft => int::funnel_left(a, b(), c()),
            Self::FunnelRight => int::funnel_right(a, b(), c()),
            Self::ThreeWay { signed: true } => {
                Scalar::from_signed(a.signed().cmp(&b().signed()) as i128, width)
            }
            Self::ThreeWay { signed: false } => Scalar::from_signed(a.bits().cmp(&b().bits()) as i128, width),
            Self::IntPower => int::power(a, b())?,
            Self::CompareInts(predicate) => int::compare(predicate, a, b()).into(),
            Self::Select if a.bits() != 0 => b(),
            Self::Select => c(),
            Self::Cast(kind) => cast(kind, a, width, flags)?,
            Self::Float(FloatOp::Neg) => float::negate(a),
            Self::Float(op) => float::binary(op, a, b()),
            Self::MulAdd => float::multiply_add(a, b(), c()),
            Self::Clamp => float::clamp(a, b(), c()),
            Self::InverseSqrt => float::inverse_sqrt(a),
            Self::SinCos => return Ok(float::sine_and_cosine(a)),
            Self::Math(function) => Scalar::new(function.apply(operands), width),
            Self::CompareFloats(predicate) => float::compare(predicate, a, b()).into(),
            Self::IsFloatClass(mask) => (mask >> float::class(a) & 1 == 1).into(),
        };
        Ok([result; 2])
    }
}

fn cast(kind: Cast, operand: Scalar, width: u32, flags: PoisonFlags) -> Evaluation {
    match kind {
        // `sext`, and any other change of width that reads the integer as signed.
        Cast::Signed => Ok(Scalar::from_signed(operand.signed(), width)),
        // A `Scalar` has no type, so `zext`, `bitcast` and the casts of pointers all just cut or pad its bits.
        Cast::Unsigned | Cast::Bits | Cast::PointerToInt | Cast::IntToPointer | Cast::AddressSpace => {
            int::resize(operand, width, flags)
        }
        Cast::Float => Ok(Scalar::from_float(operand.float(), width)),
        Cast::SignedToFloat => Ok(float::from_signed(operand.signed(), width)),
        Cast::UnsignedToFloat => {
            int::check_non_negative(operand, flags)?;
            Ok(float::from_unsigned(operand.bits(), width))
        }
        Cast::FloatToSigned => float::to_signed(operand, width),
        Cast::FloatToUnsigned => float::to_unsigned(operand, width),
    }
}
