//! Cutting text into chunks, sixteen bytes at a time.
//!
//! The technique is called SWAR, "SIMD within a register": sixteen bytes are loaded into one `u128`, and ordinary
//! arithmetic then tests all of them at once, with no loop and no branch. The answer for each byte is left in the
//! top bit of that byte. The load is little-endian, so the first byte of the text is the lowest one.

/// Up to sixteen bytes of text, padded with zeros. Two `u64`s need less alignment than a `u128`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chunk {
    low: u64,
    high: u64,
}

/// The number that has `byte` in each of its sixteen bytes.
const fn splat(byte: u8) -> u128 {
    u128::from_le_bytes([byte; 16])
}

impl Chunk {
    /// Returns the chunk that starts at `position`, and where it ends, unless fewer than sixteen bytes are left.
    ///
    /// A chunk ends after its first *stop*, or else after sixteen bytes. A stop is any byte below `)` except the
    /// space. That one comparison catches line ends and the sigils `%`, `!` and `#`.
    #[inline(always)]
    pub fn at(text: &[u8], position: usize) -> Option<(Self, usize)> {
        const TOP_BITS: u128 = splat(0x80);
        const LAST_TOP_BIT: u128 = 1 << 127;
        let bytes = u128::from_le_bytes(*text.get(position..)?.first_chunk()?);
        // With the top bits cleared, adding up to 0x7f to a byte cannot carry into the next byte.
        let seven_bits = bytes & !TOP_BITS;
        // Adding `0x80 - n` to a byte sets its top bit exactly if the byte is at least `n`. A byte that is not ASCII
        // had its top bit set from the start.
        let is_at_least_parenthesis = (seven_bits + splat(0x80 - b')')) | bytes;
        // The exclusive or turns a space into zero, and the sum then tests for at least one.
        let is_not_space = (seven_bits ^ splat(b' ')) + splat(0x80 - 1);
        // The sixteenth byte always counts as a stop.
        let stops = (!is_at_least_parenthesis & is_not_space & TOP_BITS) | LAST_TOP_BIT;
        // `x ^ (x - 1)` has ones up to and including the lowest one of `x`, which is the top bit of the first stop.
        let kept = bytes & (stops ^ (stops - 1));
        let length = stops.trailing_zeros() as usize / 8 + 1;
        Some((Self { low: kept as u64, high: (kept >> 64) as u64 }, position + length))
    }

    /// The hash of a line up to the end of this chunk, given the hash up to its start.
    #[inline(always)]
    pub fn hash_after(self, earlier: u32) -> u32 {
        /// 2^64 divided by the golden ratio: the multiplier of Fibonacci hashing.
        const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
        let mixed = (self.low ^ u64::from(earlier)).wrapping_mul(MULTIPLIER).rotate_left(29) ^ self.high;
        ((mixed ^ mixed >> 32).wrapping_mul(MULTIPLIER) >> 32) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::Chunk;

    #[test]
    fn a_chunk_ends_where_a_loop_over_its_bytes_would_end_it() {
        for filler in [b'a', b' ', b')', 0x7f, 0x80, 0xff] {
            for (place, byte) in (0..16).flat_map(|place| (0..=255).map(move |byte| (place, byte))) {
                let mut text = [filler; 16];
                text[place] = byte;
                let length =
                    text.iter().position(|&byte| byte < b')' && byte != b' ').map_or(16, |stop| stop + 1);
                let (chunk, end) = Chunk::at(&text, 0).unwrap();
                text[length..].fill(0);
                assert_eq!(end, length);
                assert_eq!([chunk.low.to_le_bytes(), chunk.high.to_le_bytes()].concat(), text);
            }
        }
    }
}
