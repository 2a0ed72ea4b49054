//! The integer constants that do not fit an `i128`, which the readers keep as text.

use crate::limits::MAX_SPLIT_BITS;

/// The low `width` bits of a decimal or hexadecimal number in two's complement, as little-endian words.
pub(super) fn parse_words(text: &str, width: u32) -> Option<Vec<u64>> {
    let magnitude = text.strip_prefix('-').unwrap_or(text);
    let (digits, radix) = magnitude.strip_prefix("0x").map_or((magnitude, 10), |digits| (digits, 16));
    if width > MAX_SPLIT_BITS {
        return None;
    }
    // Fifteen digits of either radix fit a word. The list grows only as far as the number needs.
    let mut words = Vec::<u64>::new();
    for group in digits.as_bytes().chunks(15) {
        let mut carry = u64::from_str_radix(str::from_utf8(group).ok()?, radix).ok()?;
        let scale = u64::from(radix).pow(group.len() as u32);
        for word in &mut words {
            let sum = u128::from(*word) * u128::from(scale) + u128::from(carry);
            *word = sum as u64;
            carry = (sum >> 64) as u64;
        }
        if carry != 0 && words.len() < width.div_ceil(64) as usize {
            words.push(carry);
        }
    }
    // One more word holds the sign.
    words.push(0);
    if text.starts_with('-') {
        let mut carry = true;
        for word in &mut words {
            (*word, carry) = (!*word).overflowing_add(carry.into());
        }
    }
    Some(words)
}

#[cfg(test)]
mod tests {
    use super::parse_words;

    #[test]
    fn a_number_ends_in_a_word_of_its_sign() {
        let two_to_the_128 = "340282366920938463463374607431768211456";
        assert_eq!(parse_words(two_to_the_128, 256).unwrap(), [0, 0, 1, 0]);
        assert_eq!(parse_words(&format!("-{two_to_the_128}"), 256).unwrap(), [0, 0, u64::MAX, u64::MAX]);
        assert_eq!(parse_words("0x300000000000000020000000000000001", 256).unwrap(), [1, 2, 3, 0]);
        assert_eq!(parse_words("12x", 256), None);
    }
}
