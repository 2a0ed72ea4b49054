//! `f32` and `f64`, and casts. Basic arithmetic on `f32` is done in `f64`, which is wide enough that the
//! second rounding changes nothing (Figueroa, "When is double rounding innocuous?").

use std::cmp::Ordering::{Equal, Greater, Less};
use std::num::FpCategory;

use phiground_ir::table::{Cast, FloatOp, FloatPredicate};

use super::{MathFunction, Promises, Scalar, int, unless};

pub fn to_float(a: Scalar) -> f64 {
    if a.width == 32 { f32::from_bits(a.bits as u32).into() } else { f64::from_bits(a.bits as u64) }
}

pub fn from_float(value: f64, width: u32) -> u128 {
    if width == 32 { (value as f32).to_bits().into() } else { value.to_bits().into() }
}

pub fn binary(op: FloatOp, a: Scalar, b: Scalar) -> u128 {
    let (x, y) = (to_float(a), to_float(b));
    let result = match op {
        FloatOp::Neg => return a.bits ^ 1 << (a.width - 1),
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
    from_float(result, a.width)
}

/// Rounds twice, as a machine without fused instructions does.
pub fn multiply_add(a: Scalar, b: Scalar, c: Scalar) -> u128 {
    binary(FloatOp::Add, Scalar::new(binary(FloatOp::Mul, a, b), a.width), c)
}

pub fn clamp(value: Scalar, least: Scalar, most: Scalar) -> u128 {
    binary(FloatOp::Maximum, Scalar::new(binary(FloatOp::Minimum, value, most), value.width), least)
}

pub fn inverse_root(a: Scalar) -> u128 {
    let root = Scalar::new(from_float(to_float(a).sqrt(), a.width), a.width);
    from_float(to_float(root).recip(), a.width)
}

pub fn sine_and_cosine(a: Scalar) -> [u128; 2] {
    ["sin", "cos"].map(|name| MathFunction::find(name, a.width).map_or(0, |function| function.apply([a; 3])))
}

pub fn compare(predicate: FloatPredicate, a: Scalar, b: Scalar) -> bool {
    use FloatPredicate::*;
    match to_float(a).partial_cmp(&to_float(b)) {
        None => matches!(predicate, Ueq | Ugt | Uge | Ult | Ule | Une | Uno | True),
        Some(Less) => matches!(predicate, Olt | Ole | One | Ord | Ult | Ule | Une | True),
        Some(Equal) => matches!(predicate, Oeq | Oge | Ole | Ord | Ueq | Uge | Ule | True),
        Some(Greater) => matches!(predicate, Ogt | Oge | One | Ord | Ugt | Uge | Une | True),
    }
}

/// The float's bit in the mask of `Meaning::IsFloatClass`.
pub fn class(a: Scalar) -> u32 {
    let (category, quiet_bit) = match a.width {
        32 => (f32::from_bits(a.bits as u32).classify(), 22),
        _ => (to_float(a).classify(), 51),
    };
    let distance_from_zero = match category {
        FpCategory::Nan => return (a.bits >> quiet_bit & 1) as u32,
        FpCategory::Zero => 0,
        FpCategory::Subnormal => 1,
        FpCategory::Normal => 2,
        FpCategory::Infinite => 3,
    };
    if a.signed() < 0 { 5 - distance_from_zero } else { 6 + distance_from_zero }
}

pub fn cast(cast: Cast, a: Scalar, width: u32, promises: Promises) -> Result<u128, &'static str> {
    const TOO_LARGE: &str = "the float does not fit the integer type";
    let fits = |range: std::ops::Range<f64>| range.contains(&to_float(a).trunc());
    let half = || (1u128 << (width - 1)) as f64;
    match cast {
        Cast::Signed => Ok(a.signed() as u128),
        Cast::Float => Ok(from_float(to_float(a), width)),
        Cast::SignedToFloat if width == 32 => Ok((a.signed() as f32).to_bits().into()),
        Cast::SignedToFloat => Ok((a.signed() as f64).to_bits().into()),
        Cast::UnsignedToFloat => int::resize(a, a.width, promises).map(|bits| {
            if width == 32 { (bits as f32).to_bits().into() } else { (bits as f64).to_bits().into() }
        }),
        Cast::FloatToSigned => unless(!fits(-half()..half()), TOO_LARGE, to_float(a) as i128 as u128),
        Cast::FloatToUnsigned => unless(!fits(0.0..2.0 * half()), TOO_LARGE, to_float(a) as u128),
        Cast::Unsigned | Cast::Bits | Cast::PointerToInt | Cast::IntToPointer | Cast::AddressSpace => {
            int::resize(a, width, promises)
        }
    }
}
