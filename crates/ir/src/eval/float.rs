//! Arithmetic on `f32` and `f64`, and conversions between floats and integers.
//!
//! Basic arithmetic on `f32` is done in `f64`, which is wide enough that the second rounding changes nothing
//! (Figueroa, "When is double rounding innocuous?").

use std::cmp::Ordering::{Equal, Greater, Less};
use std::num::FpCategory;

use super::{Evaluation, MathFunction, Scalar, poison_if};
use crate::table::{FloatOp, FloatPredicate};

const OUT_OF_RANGE: &str = "the float does not fit the integer type";

/// `FloatOp::Neg` ignores `b`.
pub fn binary(op: FloatOp, a: Scalar, b: Scalar) -> Scalar {
    let [x, y] = [a, b].map(Scalar::float);
    let result = match op {
        FloatOp::Neg => return negate(a),
        FloatOp::Add => x + y,
        FloatOp::Sub => x - y,
        FloatOp::Mul => x * y,
        FloatOp::Div => x / y,
        FloatOp::Rem => x % y,
        FloatOp::Minimum | FloatOp::Maximum if x.is_nan() || y.is_nan() => f64::NAN,
        _ if x.is_nan() => y,
        _ if y.is_nan() => x,
        FloatOp::Minimum | FloatOp::MinNum => std::cmp::min_by(x, y, f64::total_cmp),
        FloatOp::Maximum | FloatOp::MaxNum => std::cmp::max_by(x, y, f64::total_cmp),
    };
    Scalar::from_float(result, a.width())
}

/// Flips the sign bit alone, so a NaN keeps its payload.
pub(super) fn negate(a: Scalar) -> Scalar {
    a.with_bits(a.bits() ^ 1 << (a.width() - 1))
}

/// Rounds twice, as a machine without fused instructions does.
pub(super) fn multiply_add(a: Scalar, b: Scalar, c: Scalar) -> Scalar {
    binary(FloatOp::Add, binary(FloatOp::Mul, a, b), c)
}

pub(super) fn clamp(value: Scalar, min: Scalar, max: Scalar) -> Scalar {
    binary(FloatOp::Maximum, binary(FloatOp::Minimum, value, max), min)
}

pub(super) fn inverse_sqrt(a: Scalar) -> Scalar {
    let root = Scalar::from_float(a.float().sqrt(), a.width());
    Scalar::from_float(root.float().recip(), a.width())
}

pub fn sine_and_cosine(a: Scalar) -> [Scalar; 2] {
    let apply = |name| MathFunction::find(name, a.width()).map_or(0, |function| function.apply(&[a]));
    [a.with_bits(apply("sin")), a.with_bits(apply("cos"))]
}

pub fn compare(predicate: FloatPredicate, a: Scalar, b: Scalar) -> bool {
    use FloatPredicate::*;
    match a.float().partial_cmp(&b.float()) {
        None => matches!(predicate, Ueq | Ugt | Uge | Ult | Ule | Une | Uno | True),
        Some(Less) => matches!(predicate, Olt | Ole | One | Ord | Ult | Ule | Une | True),
        Some(Equal) => matches!(predicate, Oeq | Oge | Ole | Ord | Ueq | Uge | Ule | True),
        Some(Greater) => matches!(predicate, Ogt | Oge | One | Ord | Ugt | Uge | Une | True),
    }
}

/// The position of the float's class in the mask of `Meaning::IsFloatClass`.
pub(super) fn class(a: Scalar) -> u32 {
    let (category, quiet_bit) = match a.width() {
        32 => (f32::from_bits(a.bits() as u32).classify(), 22),
        _ => (a.float().classify(), 51),
    };
    let distance_from_zero = match category {
        FpCategory::Nan => return (a.bits() >> quiet_bit & 1) as u32,
        FpCategory::Zero => 0,
        FpCategory::Subnormal => 1,
        FpCategory::Normal => 2,
        FpCategory::Infinite => 3,
    };
    if a.signed() < 0 { 5 - distance_from_zero } else { 6 + distance_from_zero }
}

/// The nearest float of this width. The conversion is direct, because going through `f64` would round twice.
pub fn from_signed(value: i128, width: u32) -> Scalar {
    if width == 32 { (value as f32).into() } else { (value as f64).into() }
}

pub(super) fn from_unsigned(value: u128, width: u32) -> Scalar {
    if width == 32 { (value as f32).into() } else { (value as f64).into() }
}

pub(super) fn to_signed(operand: Scalar, width: u32) -> Evaluation {
    let limit = (1u128 << (width - 1)) as f64;
    poison_if(!(-limit..limit).contains(&operand.float().trunc()), OUT_OF_RANGE)?;
    Ok(Scalar::from_signed(operand.float() as i128, width))
}

pub(super) fn to_unsigned(operand: Scalar, width: u32) -> Evaluation {
    let limit = 2.0 * (1u128 << (width - 1)) as f64;
    poison_if(!(0.0..limit).contains(&operand.float().trunc()), OUT_OF_RANGE)?;
    Ok(Scalar::new(operand.float() as u128, width))
}
