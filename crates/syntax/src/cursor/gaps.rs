//! What lies between tokens: spaces and comments.

use super::{ByteSet, Lexicon, splat};

/// Whether a character separates tokens. Pasted text has byte-order marks and zero-width spaces, besides what
/// Unicode calls white space.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}'..='\u{200d}' | '\u{2060}')
}

/// Where the spaces and comments that start at `position` end.
#[inline(never)]
pub(super) fn after_gap(text: &str, mut position: usize, lexicon: Lexicon) -> usize {
    let bytes = text.as_bytes();
    loop {
        // Most gaps are the end of a line and the indentation of the next.
        position += usize::from(bytes.get(position) == Some(&b'\n'));
        while let Some(&eight) = bytes.get(position..).and_then(<[u8]>::first_chunk) {
            // The exclusive or turns each space into a zero byte, and the first byte of the text is the lowest.
            let spaces = (u64::from_le_bytes(eight) ^ splat(b' ')).trailing_zeros() / 8;
            position += spaces as usize;
            if spaces < 8 {
                break;
            }
        }
        position += match bytes.get(position) {
            Some(&byte) if ByteSet::TOKEN_STARTS.has(byte) => return position,
            Some(b' ' | b'\n' | b'\t' | b'\r') => 1,
            _ => match comment_or_odd_space(text.get(position..).unwrap_or_default(), lexicon) {
                0 => return position,
                length => length,
            },
        };
    }
}

/// The length of the comment or the unusual space that `text` starts with, or zero if there is none.
#[inline(never)]
fn comment_or_odd_space(text: &str, lexicon: Lexicon) -> usize {
    match comment_length(text, lexicon) {
        0 => text.chars().next().filter(|&next| is_space(next)).map_or(0, char::len_utf8),
        length => length,
    }
}

/// The length of the comment that `text` starts with, or zero if none does or it is never closed.
pub(super) fn comment_length(text: &str, lexicon: Lexicon) -> usize {
    match (lexicon, text.as_bytes()) {
        (Lexicon::Mlir, [b'/', b'/', ..]) | (Lexicon::Llvm, [b';', ..]) => {
            memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())
        }
        (Lexicon::Llvm, [b'/', b'*', ..]) => text[2..].find("*/").map_or(0, |length| length + "/**/".len()),
        _ => 0,
    }
}
