//! String literals: writing bytes with escapes, and reading the escapes back.

use std::borrow::Cow;
use std::fmt::Write;

/// The escapes that a language allows in a string literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Escapes {
    /// `\\`, and `\` with two hexadecimal digits. Any other backslash stands for itself.
    Llvm,
    /// The escapes of LLVM IR, and also `\n`, `\t` and `\"`. Any other backslash is an error.
    Mlir,
}

impl Escapes {
    /// The bytes that the content of a literal stands for, unless the content has an escape that is an error.
    pub fn unescape(self, content: &str) -> Option<Cow<'_, [u8]>> {
        let mut rest = content.as_bytes();
        if !rest.contains(&b'\\') {
            return Some(rest.into());
        }
        let is_mlir = self == Self::Mlir;
        let mut bytes = Vec::with_capacity(rest.len());
        loop {
            let (byte, length) = match *rest {
                [] => return Some(bytes.into()),
                [b'\\', b'\\', ..] => (b'\\', 2),
                [b'\\', high, low, ..] if let Some(byte) = hexadecimal_byte(high, low) => (byte, 3),
                [b'\\', b'n', ..] if is_mlir => (b'\n', 2),
                [b'\\', b't', ..] if is_mlir => (b'\t', 2),
                [b'\\', b'"', ..] if is_mlir => (b'"', 2),
                [b'\\', ..] if is_mlir => return None,
                [byte, ..] => (byte, 1),
            };
            bytes.push(byte);
            rest = &rest[length..];
        }
    }

    /// The content of the literal that `text` starts with: what stands between the quotes, still escaped.
    pub fn leading_literal(self, text: &str) -> Option<&str> {
        let content = text.strip_prefix('"')?;
        let mut bytes = content.bytes().enumerate();
        loop {
            match bytes.next()? {
                (end, b'"') => return Some(&content[..end]),
                (_, b'\\') if self == Self::Mlir => _ = bytes.next(),
                _ => {}
            }
        }
    }

    /// Like [`Self::unescape`], for a name. Bytes that are not UTF-8 become U+FFFD.
    pub(crate) fn unescape_text(self, content: &str) -> Option<Cow<'_, str>> {
        Some(match self.unescape(content)? {
            Cow::Borrowed(_) => content.into(),
            Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
        })
    }
}

fn hexadecimal_byte(high: u8, low: u8) -> Option<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    Some((digit(high)? * 16 + digit(low)?) as u8)
}

/// Writes a string literal that both MLIR and LLVM IR read.
pub fn write_quoted(out: &mut String, bytes: &[u8]) {
    out.push('"');
    for &byte in bytes {
        match byte {
            b'\\' => out.push_str("\\\\"),
            b' '..=b'~' if byte != b'"' => out.push(byte.into()),
            _ => _ = write!(out, "\\{byte:02X}"),
        }
    }
    out.push('"');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_languages_read_back_every_byte() {
        let bytes: Vec<u8> = (0..=255).collect();
        let mut literal = String::new();
        write_quoted(&mut literal, &bytes);
        for escapes in [Escapes::Llvm, Escapes::Mlir] {
            assert_eq!(escapes.unescape(escapes.leading_literal(&literal).unwrap()).unwrap(), bytes);
        }
    }

    #[test]
    fn only_mlir_has_escapes_by_letter_and_refuses_unknown_ones() {
        assert_eq!(Escapes::Mlir.unescape_text(r#"\n\t\""#).unwrap(), "\n\t\"");
        assert_eq!(Escapes::Mlir.unescape_text(r"\q"), None);
        assert_eq!(Escapes::Llvm.unescape_text(r"\n\q\").unwrap(), r"\n\q\");
        assert_eq!(Escapes::Llvm.leading_literal(r#""a\"b""#), Some(r"a\"));
        assert_eq!(Escapes::Mlir.leading_literal(r#""a\"b""#), Some(r#"a\"b"#));
    }
}
