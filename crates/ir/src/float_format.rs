//! The encodings of the float types that C has on x86-64.
//!
//! From the top bit down, each has a sign, a biased exponent and a fraction. The significand's leading bit, the
//! *integer bit*, is implied by the exponent, except in x87's extended format, which stores it above the fraction.

use crate::TypeKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatFormat {
    Half,
    BFloat,
    Single,
    Double,
    /// x87's format of 80 bits, which is `long double`.
    Extended,
    Quad,
}

impl FloatFormat {
    #[inline]
    pub fn of(kind: &TypeKind) -> Option<Self> {
        let TypeKind::Float(float) = kind else { return None };
        Some(match float.name {
            "f64" => Self::Double,
            "f32" => Self::Single,
            "f80" => Self::Extended,
            "f128" => Self::Quad,
            "f16" => Self::Half,
            "bf16" => Self::BFloat,
            _ => return None,
        })
    }

    pub fn width(self) -> u32 {
        1 + self.exponent_bits() + u32::from(self == Self::Extended) + self.fraction_bits()
    }

    pub fn exponent_bits(self) -> u32 {
        match self {
            Self::Half => 5,
            Self::BFloat | Self::Single => 8,
            Self::Double => 11,
            Self::Extended | Self::Quad => 15,
        }
    }

    pub fn fraction_bits(self) -> u32 {
        match self {
            Self::Half => 10,
            Self::BFloat => 7,
            Self::Single => 23,
            Self::Double => 52,
            Self::Extended => 63,
            Self::Quad => 112,
        }
    }

    /// The bits of the float that is nearest to `value`. A tie goes to the even one, and a NaN loses its payload.
    pub fn encode(self, value: f64) -> u128 {
        let fraction_bits = self.fraction_bits();
        let infinity = ((1 << self.exponent_bits()) - 1) << fraction_bits;
        let mut magnitude = if value.is_nan() {
            infinity | 1 << (fraction_bits - 1)
        } else if value.is_infinite() {
            infinity
        } else if value == 0.0 {
            0
        } else {
            self.round_magnitude(value.abs()).min(infinity)
        };
        if self == Self::Extended {
            let exponent = magnitude >> fraction_bits;
            magnitude = exponent << 64 | u128::from(exponent != 0) << 63 | magnitude & ((1 << 63) - 1);
        }
        u128::from(value.is_sign_negative()) << (self.width() - 1) | magnitude
    }

    /// The exponent and the fraction of a positive finite number. A number that is too large gives an exponent that
    /// does not fit.
    fn round_magnitude(self, value: f64) -> u128 {
        let (mantissa, exponent) = libm::frexp(value);
        let biased = exponent - 2 + (1 << (self.exponent_bits() - 1));
        // A subnormal number has the smallest normal exponent, and leading zeros instead.
        let leading_zeros = (1 - biased).max(0);
        let significand = libm::ldexp(mantissa, self.fraction_bits() as i32 + 1 - leading_zeros);
        // The integer bit adds the missing one to the exponent, and so does a carry out of the rounding.
        (((biased + leading_zeros - 1) as u128) << self.fraction_bits())
            + significand.round_ties_even() as u128
    }
}

#[cfg(test)]
mod tests {
    use super::FloatFormat::*;

    #[test]
    fn encoding_agrees_with_the_casts_of_rust() {
        for value in [0.0, -0.0, 1.0, -0.1, 1e-40, 7e-46, 8e-46, 3.402_823_56e38, 1e39, 5e-324, f64::INFINITY]
        {
            assert_eq!(Single.encode(value), (value as f32).to_bits().into(), "{value}");
            assert_eq!(Double.encode(value), value.to_bits().into(), "{value}");
        }
    }

    #[test]
    fn encodes_the_formats_that_rust_lacks() {
        assert_eq!([65519.0, 65520.0, 6e-8].map(|value| Half.encode(value)), [0x7bff, 0x7c00, 1]);
        assert_eq!(BFloat.encode(-1.5), 0xbfc0);
        assert_eq!(Extended.encode(-3.0), 0xc000_c000_0000_0000_0000);
        assert_eq!(Quad.encode(1.5), 0x3fff8 << 108);
    }
}
