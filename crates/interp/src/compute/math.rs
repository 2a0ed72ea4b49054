//! The functions of `math.h`, for both the ops and the C library.

use libm::Libm;

use super::{Scalar, from_float, to_float};

#[derive(Clone, Copy)]
pub enum MathFunction {
    /// With the number of its operands.
    Single(usize, fn(f32, f32, f32) -> f32),
    Double(usize, fn(f64, f64, f64) -> f64),
    /// Of a float and an integer.
    Scaling(fn(Scalar, i32) -> f64),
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
    /// The function on floats of this width that has this name for `double`.
    pub fn find(name: &str, width: u32) -> Option<Self> {
        Some(match name {
            "ldexp" | "scalbn" => Self::Scaling(|x, exponent| libm::ldexp(to_float(x), exponent)),
            "__powidf2" if width == 32 => Self::Scaling(|x, n| (to_float(x) as f32).powi(n).into()),
            "__powidf2" => Self::Scaling(|x, n| to_float(x).powi(n)),
            "lround" | "llround" => Self::ToInteger(f64::round),
            "lrint" | "llrint" => Self::ToInteger(f64::round_ties_even),
            _ if width == 32 => by_name!(name, Single, f32),
            _ => by_name!(name, Double, f64),
        })
    }

    pub fn apply(self, operands: [Scalar; 3]) -> u128 {
        let [a, b, _] = operands;
        match self {
            Self::Single(_, function) => {
                let [x, y, z] = operands.map(|operand| f32::from_bits(operand.bits as u32));
                function(x, y, z).to_bits().into()
            }
            Self::Double(_, function) => {
                let [x, y, z] = operands.map(to_float);
                function(x, y, z).to_bits().into()
            }
            Self::Scaling(function) => {
                from_float(function(a, b.signed().clamp(i32::MIN.into(), i32::MAX.into()) as i32), a.width)
            }
            // C leaves the result open for a float that does not fit. x86-64 gives the least integer.
            Self::ToInteger(round) => match round(to_float(a)) {
                whole if whole.abs() < -(i64::MIN as f64) => whole as i128 as u128,
                _ => i64::MIN as u128,
            },
        }
    }
}
