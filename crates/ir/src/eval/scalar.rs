//! The values that the evaluator computes with.

/// An integer, an address or a float, as 1 to 128 bits. As in LLVM, the op decides how the bits are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scalar {
    /// The bits above `width` are zeros.
    bits: u128,
    width: u32,
}

impl Scalar {
    /// Cuts `bits` to `width`, which must be from 1 to 128.
    #[inline]
    pub fn new(bits: u128, width: u32) -> Self {
        Self { bits: bits & low_bits(width), width }
    }

    #[inline]
    pub fn from_signed(value: i128, width: u32) -> Self {
        Self::new(value as u128, width)
    }

    /// Rounds to an `f32` if `width` is 32, and gives an `f64` otherwise.
    #[inline]
    pub fn from_float(value: f64, width: u32) -> Self {
        if width == 32 { (value as f32).into() } else { value.into() }
    }

    /// The most negative number of a width.
    #[inline]
    pub fn signed_min(width: u32) -> Self {
        Self::new(1 << (width - 1), width)
    }

    /// A scalar of the same width with other bits.
    #[inline]
    pub fn with_bits(self, bits: u128) -> Self {
        Self::new(bits, self.width)
    }

    #[inline]
    pub fn width(self) -> u32 {
        self.width
    }

    /// The bits, which are also the value as an unsigned integer.
    #[inline]
    pub fn bits(self) -> u128 {
        self.bits
    }

    /// The value as an integer in two's complement.
    #[inline]
    pub fn signed(self) -> i128 {
        let unused = 128 - self.width;
        (self.bits as i128) << unused >> unused
    }

    /// The value as a float. An `f32` is widened, which is exact.
    #[inline]
    pub fn float(self) -> f64 {
        if self.width == 32 {
            f32::from_bits(self.bits as u32).into()
        } else {
            f64::from_bits(self.bits as u64)
        }
    }
}

impl From<bool> for Scalar {
    #[inline]
    fn from(value: bool) -> Self {
        Self { bits: value.into(), width: 1 }
    }
}

impl From<f32> for Scalar {
    #[inline]
    fn from(value: f32) -> Self {
        Self { bits: value.to_bits().into(), width: 32 }
    }
}

impl From<f64> for Scalar {
    #[inline]
    fn from(value: f64) -> Self {
        Self { bits: value.to_bits().into(), width: 64 }
    }
}

/// A mask of the low `width` bits, for a width from 1 to 128.
#[inline]
pub fn low_bits(width: u32) -> u128 {
    u128::MAX >> (128 - width)
}
