//! The functions of `math.h`, for both the ops and the C library.

use libm::Libm;

use super::Scalar;

#[derive(Clone, Copy, Debug)]
pub enum MathFunction {
    /// A function on `f32`, with the number of operands that it uses.
    Single(usize, fn(f32, f32, f32) -> f32),
    /// A function on `f64`, with the number of operands that it uses.
    Double(usize, fn(f64, f64, f64) -> f64),
    /// A function of a float and an integer exponent.
    Scaling(fn(Scalar, i32) -> f64),
    /// A rounding whose result is converted to an integer.
    ToInteger(fn(f64) -> f64),
}

/// The standard library's functions come first: natively they are the C library's own.
macro_rules! by_name {
    ($name:expr, $case:ident, $float:ty) => {
        match $name {
            "fabs" => Self::$case(1, |x, _, _| x.abs()),
            "sqrt" => Self::$case(1, |x, _, _| x.sqrt()),
            "cbrt" => Self::$case(1, |x, _, _| x.cbrt()),
            "floor" => Self::$case(1, |x, _, _| x.floor()),
            "ceil" => Self::$case(1, |x, _, _| x.ceil()),
            "trunc" => Self::$case(1, |x, _, _| x.trunc()),
            "round" => Self::$case(1, |x, _, _| x.round()),
            "nearbyint" | "rint" | "roundeven" => Self::$case(1, |x, _, _| x.round_ties_even()),
            "exp" => Self::$case(1, |x, _, _| x.exp()),
            "exp2" => Self::$case(1, |x, _, _| x.exp2()),
            "exp10" => Self::$case(1, |x, _, _| <$float>::powf(10.0, x)),
            "expm1" => Self::$case(1, |x, _, _| x.exp_m1()),
            "log" => Self::$case(1, |x, _, _| x.ln()),
            "log2" => Self::$case(1, |x, _, _| x.log2()),
            "log10" => Self::$case(1, |x, _, _| x.log10()),
            "log1p" => Self::$case(1, |x, _, _| x.ln_1p()),
            "sin" => Self::$case(1, |x, _, _| x.sin()),
            "cos" => Self::$case(1, |x, _, _| x.cos()),
            "tan" => Self::$case(1, |x, _, _| x.tan()),
            "asin" => Self::$case(1, |x, _, _| x.asin()),
            "acos" => Self::$case(1, |x, _, _| x.acos()),
            "atan" => Self::$case(1, |x, _, _| x.atan()),
            "sinh" => Self::$case(1, |x, _, _| x.sinh()),
            "cosh" => Self::$case(1, |x, _, _| x.cosh()),
            "tanh" => Self::$case(1, |x, _, _| x.tanh()),
            "asinh" => Self::$case(1, |x, _, _| Libm::<$float>::asinh(x)),
            "acosh" => Self::$case(1, |x, _, _| Libm::<$float>::acosh(x)),
            "atanh" => Self::$case(1, |x, _, _| Libm::<$float>::atanh(x)),
            "erf" => Self::$case(1, |x, _, _| Libm::<$float>::erf(x)),
            "erfc" => Self::$case(1, |x, _, _| Libm::<$float>::erfc(x)),
            "copysign" => Self::$case(2, |x, y, _| x.copysign(y)),
            "pow" => Self::$case(2, |x, y, _| x.powf(y)),
            "atan2" => Self::$case(2, |x, y, _| x.atan2(y)),
            "hypot" => Self::$case(2, |x, y, _| x.hypot(y)),
            "fmod" => Self::$case(2, |x, y, _| x % y),
            "fmin" => Self::$case(2, |x, y, _| x.min(y)),
            "fmax" => Self::$case(2, |x, y, _| x.max(y)),
            "fma" => Self::$case(3, |x, y, z| x.mul_add(y, z)),
            _ => return None,
        }
    };
}

impl MathFunction {
    /// Finds a function by the name of its `double` version. `width` is that of the floats that it takes.
    pub fn find(name: &str, width: u32) -> Option<Self> {
        Some(match name {
            "ldexp" | "scalbn" => Self::Scaling(|x, exponent| libm::ldexp(x.float(), exponent)),
            "__powidf2" if width == 32 => Self::Scaling(|x, n| (x.float() as f32).powi(n).into()),
            "__powidf2" => Self::Scaling(|x, n| x.float().powi(n)),
            "lround" | "llround" => Self::ToInteger(f64::round),
            "lrint" | "llrint" => Self::ToInteger(f64::round_ties_even),
            _ if width == 32 => by_name!(name, Single, f32),
            _ => by_name!(name, Double, f64),
        })
    }

    /// Gives the bits of the result, which the caller cuts to the width of its type.
    pub fn apply(self, operands: &[Scalar]) -> u128 {
        let first = operands[0];
        let padded = [0, 1, 2].map(|index| operands.get(index).copied().unwrap_or(first));
        match self {
            Self::Single(_, function) => {
                let [x, y, z] = padded.map(|operand| f32::from_bits(operand.bits() as u32));
                function(x, y, z).to_bits().into()
            }
            Self::Double(_, function) => {
                let [x, y, z] = padded.map(Scalar::float);
                function(x, y, z).to_bits().into()
            }
            Self::Scaling(function) => {
                let exponent = operands[1].signed().clamp(i32::MIN.into(), i32::MAX.into()) as i32;
                Scalar::from_float(function(first, exponent), first.width()).bits()
            }
            // C leaves the result open for a float that does not fit. x86-64 gives the least integer.
            Self::ToInteger(round) => match round(first.float()) {
                whole if whole.abs() < -(i64::MIN as f64) => whole as i128 as u128,
                _ => i64::MIN as u128,
            },
        }
    }
}
