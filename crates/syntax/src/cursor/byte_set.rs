//! The classes of bytes that tokens are made of.

/// A set of ASCII bytes.
pub struct ByteSet([bool; 256]);

impl ByteSet {
    pub const DIGITS: Self = Self::of(b"0123456789");
    pub const HEX_DIGITS: Self = Self::of(b"0123456789abcdefABCDEF");
    /// The bytes of a keyword or an op's name.
    pub const WORD: Self = Self::alphanumeric_or(b"_$.");
    /// The bytes of a name after a sigil.
    pub const NAME: Self = Self::alphanumeric_or(b"_$.-");

    /// Bytes that can start neither a space nor a comment.
    pub(super) const TOKEN_STARTS: Self = Self::alphanumeric_or(b"%^@#!$\"()[]{}<>,:=-+*?._");

    pub const fn of(mut bytes: &[u8]) -> Self {
        let mut set = [false; 256];
        while let [first, rest @ ..] = bytes {
            set[*first as usize] = true;
            bytes = rest;
        }
        Self(set)
    }

    pub const fn alphanumeric_or(others: &[u8]) -> Self {
        let mut set = Self::of(others);
        let mut byte = 0u8;
        while byte < 128 {
            set.0[byte as usize] |= byte.is_ascii_alphanumeric();
            byte += 1;
        }
        set
    }

    #[inline]
    pub fn has(&self, byte: u8) -> bool {
        self.0[byte as usize]
    }
}
