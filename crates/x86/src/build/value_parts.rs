//! What the builder computes with.
//!
//! A value of the source is split into *parts* that each fit one register: an `i128` has two, and a struct has those of
//! its members. A [`Part`] is the part itself, a [`Scalar`] is its type, and a [`Piece`] is its type together with its
//! offset when the whole value lies in memory.

use phiground_ir::FloatFormat;
use phiground_ir::table::Sign::{self, Signed, Unsigned};
use regalloc2::{RegClass, VReg};
use smallvec::SmallVec;

use super::bit_string::words_in;
use crate::machine::{Base, Size};

/// As much of a value as fits one register. Above the width of an integer, its bits are arbitrary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Reg(VReg),
    Int(i64),
    /// A float constant, given by its bits.
    Float(u64, Size),
    /// A fixed distance from a slot, a symbol or a literal.
    Address(Base, i32),
}

pub type Parts = SmallVec<[Part; 2]>;

/// The type of a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// An integer of this width, from 1 to 64.
    Int(u32),
    /// A float, or with `Size::Octa` a whole vector register.
    Float(Size),
}

/// The type of a part, and where it lies when its value is in memory.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub scalar: Scalar,
    pub offset: u64,
    /// Whether the piece is the low half of a wide integer. A call keeps the halves together.
    pub starts_pair: bool,
    /// Whether the piece is a half of a `long double`, which is passed on the stack and returned on the x87 stack.
    pub is_x87: bool,
    pub result_places: ResultPlaces,
}

/// Where a piece may come back from a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultPlaces {
    /// The psABI's two registers of each class.
    AbiRegisters,
    /// Also `rcx`, `xmm2` and `xmm3`, which LLVM uses for the types that C does not have.
    MoreRegisters,
    Memory,
    /// The piece is the address of a boxed value, and that value's bytes come back in memory.
    MemoryForBox {
        bytes: u32,
    },
}

/// An integer of 1 to 128 bits. `high` has a meaning only if the width is over 64.
#[derive(Clone, Copy, Debug)]
pub struct Int {
    pub low: Part,
    pub high: Part,
    pub width: u32,
}

impl Part {
    pub const ZERO: Self = Self::Int(0);

    /// The nearest float of this size.
    pub fn float(value: f64, size: Size) -> Self {
        Self::Float(if size == Size::Long { (value as f32).to_bits().into() } else { value.to_bits() }, size)
    }

    #[inline]
    pub fn class(self) -> RegClass {
        match self {
            Self::Reg(reg) => reg.class(),
            Self::Float(..) => RegClass::Float,
            Self::Int(_) | Self::Address(..) => RegClass::Int,
        }
    }

    #[inline]
    pub fn as_reg(self) -> Option<VReg> {
        match self {
            Self::Reg(reg) => Some(reg),
            _ => None,
        }
    }
}

impl From<VReg> for Part {
    #[inline]
    fn from(reg: VReg) -> Self {
        Self::Reg(reg)
    }
}

impl Scalar {
    pub const WORD: Self = Self::Int(64);

    pub fn class(self) -> RegClass {
        match self {
            Self::Int(_) => RegClass::Int,
            Self::Float(_) => RegClass::Float,
        }
    }

    /// The size of the instructions that move such a part between registers.
    #[inline]
    pub fn size(self) -> Size {
        match self {
            Self::Int(width) => Size::computing(width),
            Self::Float(size) => size,
        }
    }

    /// The constant with these bits.
    pub fn constant(self, bits: u64) -> Part {
        match self {
            Self::Int(width) => Part::Int(wrap(bits as i64, width, Sign::signed_if(width > 1))),
            Self::Float(size) => Part::Float(wrap(bits as i64, size.bits(), Unsigned) as u64, size),
        }
    }
}

impl Piece {
    pub const fn new(scalar: Scalar, offset: u64) -> Self {
        Self { scalar, offset, starts_pair: false, is_x87: false, result_places: ResultPlaces::AbiRegisters }
    }

    pub const fn returned_in(self, result_places: ResultPlaces) -> Self {
        Self { result_places, ..self }
    }

    /// The words of a string of bits.
    pub fn of_bits(bits: u32) -> impl Iterator<Item = Self> {
        words_in(bits).map(|(start, width)| Self::new(Scalar::Int(width), (start / 8).into()))
    }

    pub fn of_float(format: FloatFormat) -> SmallVec<[Self; 2]> {
        if let Some(size) = super::sse_size(format) {
            return [Self::new(Scalar::Float(size), 0)].into_iter().collect();
        }
        let is_x87 = format == FloatFormat::Extended;
        Self::of_int(format.width()).into_iter().map(|piece| Self { is_x87, ..piece }).collect()
    }

    /// The pieces of an integer of 1 to 128 bits.
    pub fn of_int(width: u32) -> SmallVec<[Self; 2]> {
        let low = Self { starts_pair: width > 64, ..Self::new(Scalar::Int(width.min(64)), 0) };
        [low].into_iter().chain((width > 64).then(|| Self::new(Scalar::Int(width - 64), 8))).collect()
    }
}

impl Int {
    /// An integer of at most 64 bits.
    #[inline]
    pub fn narrow(low: impl Into<Part>, width: u32) -> Self {
        Self { low: low.into(), high: Part::ZERO, width }
    }

    #[inline]
    pub fn word(part: impl Into<Part>) -> Self {
        Self::narrow(part, 64)
    }

    #[inline]
    pub fn from_parts(parts: &[Part], width: u32) -> Self {
        Self { low: parts[0], high: parts.get(1).copied().unwrap_or(Part::ZERO), width }
    }

    pub fn constant(value: i128, width: u32) -> Self {
        let low = Scalar::Int(width.min(64)).constant(value as u64);
        Self { low, high: Part::Int((value >> 64) as i64), width }
    }

    /// A constant of the same width.
    pub fn like(self, value: i128) -> Self {
        Self::constant(value, self.width)
    }

    #[inline]
    pub fn is_wide(self) -> bool {
        self.width > 64
    }

    #[inline]
    pub fn parts(self) -> Parts {
        Parts::from_buf_and_len([self.low, self.high], 1 + usize::from(self.is_wide()))
    }

    /// The value of a constant, extended with its sign or with zeros.
    #[inline]
    pub fn known(self, sign: Sign) -> Option<i128> {
        let (Part::Int(low), Part::Int(high)) = (self.low, self.high) else { return None };
        let unused = 128 - self.width;
        let top = (i128::from(high) << 64 | i128::from(low as u64)) << unused;
        Some(if sign == Signed { top >> unused } else { (top as u128 >> unused) as i128 })
    }
}

/// The low `width` bits of `value`, extended with their sign or with zeros.
#[inline]
pub fn wrap(value: i64, width: u32, sign: Sign) -> i64 {
    let top = value << (64 - width);
    if sign == Signed { top >> (64 - width) } else { (top as u64 >> (64 - width)) as i64 }
}
