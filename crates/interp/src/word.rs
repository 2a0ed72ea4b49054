//! Words in which each bit is 0, 1, uninitialised or poison, and bit fields in strings of such words.

use smallvec::SmallVec;

use crate::stop::{Result, Stop};

/// Sixty-four bits of a register or of memory.
///
/// Where `undefined` has a zero, `bits` has the value. Where `undefined` has a one, a zero in `bits` means
/// uninitialised and a one means poison. In a register, the bits above a scalar's width are defined zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Zeroable)]
pub struct Word {
    pub bits: u64,
    pub undefined: u64,
}

/// A value of any type, laid out as in memory, from its lowest bit up.
pub type Words = SmallVec<[Word; 4]>;

impl Word {
    pub const ZERO: Self = Self::new(0);
    pub const UNINITIALISED: Self = Self { bits: 0, undefined: u64::MAX };
    pub const POISON: Self = Self { bits: u64::MAX, undefined: u64::MAX };

    #[inline]
    pub const fn new(bits: u64) -> Self {
        Self { bits, undefined: 0 }
    }

    pub fn is_poison(self) -> bool {
        self.bits & self.undefined != 0
    }

    /// The bits, with zeros for those that are undefined.
    pub fn frozen(self) -> u64 {
        self.bits & !self.undefined
    }

    /// The bits, for a use that is undefined behaviour unless all of them are defined.
    #[inline]
    pub fn defined(self, what: &str) -> Result<u64> {
        if self.undefined == 0 { Ok(self.bits) } else { Err(Stop::undefined_value(what, self.is_poison())) }
    }

    /// Keeps the low `width` bits.
    #[inline]
    pub fn cut(self, width: u32) -> Self {
        self.map(|half| half & mask(width))
    }

    #[inline]
    pub fn map(self, change: impl Fn(u64) -> u64) -> Self {
        Self { bits: change(self.bits), undefined: change(self.undefined) }
    }

    #[inline]
    fn zip(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self { bits: join(self.bits, other.bits), undefined: join(self.undefined, other.undefined) }
    }
}

/// A mask of the low `width` bits, for a width from 1 to 64.
#[inline]
pub fn mask(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

pub fn words_for(bits: u64) -> usize {
    bits.div_ceil(64) as usize
}

/// Reads 1 to 64 bits, from bit `at` on.
#[inline]
pub fn read(words: &[Word], at: u64, width: u32) -> Word {
    let index = (at / 64) as usize;
    let shift = (at % 64) as u32;
    let mut word = words[index].map(|half| half >> shift);
    if shift + width > 64 {
        word = word.zip(words[index + 1], |low, high| low | high << (64 - shift));
    }
    word.cut(width)
}

/// Writes 1 to 64 bits, from bit `at` on. `value` must have no bits above `width`.
#[inline]
pub fn write(words: &mut [Word], at: u64, width: u32, value: Word) {
    let index = (at / 64) as usize;
    let shift = (at % 64) as u32;
    let mask = mask(width);
    words[index] = words[index].zip(value, |old, new| old & !(mask << shift) | new << shift);
    if shift + width > 64 {
        let done = 64 - shift;
        words[index + 1] = words[index + 1].zip(value, |old, new| old & !(mask >> done) | new >> done);
    }
}

/// Reads any number of bits, from bit `at` on.
pub fn extract(words: &[Word], at: u64, bits: u64) -> Words {
    pieces(bits).map(|(start, width)| read(words, at + start, width)).collect()
}

/// Writes any number of bits, from bit `at` on.
pub fn deposit(words: &mut [Word], at: u64, bits: u64, value: impl IntoIterator<Item = Word>) {
    for ((start, width), word) in pieces(bits).zip(value) {
        write(words, at + start, width, word.cut(width));
    }
}

/// A value of `bits` bits, with `pattern` in each word.
pub fn filled(pattern: Word, bits: u64) -> Words {
    pieces(bits).map(|(_, width)| pattern.cut(width)).collect()
}

pub fn from_bytes(bytes: &[u8]) -> impl Iterator<Item = Word> {
    bytes.chunks(8).map(|chunk| Word::new(chunk.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))))
}

/// Splits a number of bits into words, and gives the start and the width of each.
fn pieces(bits: u64) -> impl Iterator<Item = (u64, u32)> {
    (0..words_for(bits)).map(move |index| index as u64 * 64).map(move |at| (at, (bits - at).min(64) as u32))
}
