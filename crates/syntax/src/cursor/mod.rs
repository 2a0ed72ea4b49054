//! Scanning a text byte by byte. There is no lexer: a reader asks for what it expects next.
//!
//! The methods follow one scheme. `peek` looks without moving, `eat` moves past a token if it is there, `expect`
//! fails if it is not, and `take` moves past a run of bytes and returns it.

mod byte_set;
mod errors;
mod gaps;

use std::ops::Range;

use phiground_ir::{Diagnostic, Span};

use crate::damage::{CURLED, CURLED_QUOTES, check_string};
pub use byte_set::ByteSet;
pub use errors::{Parse, fail, too_deep};
pub use gaps::is_space;
use gaps::{after_gap, comment_length};

/// The rules for comments and strings, in which the languages differ.
#[derive(Clone, Copy, PartialEq)]
pub enum Lexicon {
    /// A comment starts with `//`. A string ends on its line, and may hold `\"`. TAC shares these rules.
    Mlir,
    /// A comment starts with `;`, or stands between `/*` and `*/`. A string runs to the next quote on any line.
    Llvm,
}

/// Between calls, a cursor stands at the start of a token: past spaces and comments. Copy it to look ahead.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// The whole text, cut off where the reading ends.
    text: &'a str,
    position: usize,
    /// Where the last token ended.
    previous_end: usize,
    lexicon: Lexicon,
}

impl<'a> Cursor<'a> {
    /// A cursor at the first token of the part `range` of the text.
    pub fn new(text: &'a str, range: Range<usize>, lexicon: Lexicon) -> Self {
        let mut cursor = Self { text: &text[..range.end], position: range.start, previous_end: 0, lexicon };
        cursor.advance(0);
        cursor
    }

    #[inline]
    pub fn position(&self) -> usize {
        self.position
    }

    /// The whole text, up to where the reading ends.
    #[inline]
    pub fn bytes(&self) -> &'a [u8] {
        self.text.as_bytes()
    }

    /// Moves to a token that starts there.
    #[inline]
    pub fn move_to(&mut self, start: usize) {
        self.position = start;
    }

    /// Moves past a token that ends there.
    #[inline(always)]
    pub fn move_past(&mut self, end: usize) {
        self.position = end;
        self.advance(0);
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.position..]
    }

    pub fn rest_as_text(&self) -> &'a str {
        self.text.get(self.position..).unwrap_or_default()
    }

    pub fn at_end(&self) -> bool {
        self.position == self.text.len()
    }

    /// The next byte, or zero at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.peek_at(0)
    }

    #[inline]
    pub fn peek_at(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(self.position + offset).copied().unwrap_or(0)
    }

    /// Whether no space lies between the last token and the next.
    pub fn is_adjacent(&self) -> bool {
        self.previous_end == self.position
    }

    /// The spaces and comments between the last token and the next.
    #[inline]
    pub fn gap(&self) -> Range<usize> {
        self.previous_end..self.position
    }

    /// Whether the next token is the first of its line.
    pub fn starts_a_line(&self) -> bool {
        self.text[self.gap()].contains(['\n', '\r'])
    }

    /// From `start` to the end of the last token.
    #[inline]
    pub fn span_from(&self, start: usize) -> Span {
        Span::new(start, self.previous_end.max(start))
    }

    pub fn text_from(&self, start: usize) -> &'a str {
        &self.text[self.span_from(start).range()]
    }

    /// Moves past a token of this length, and the spaces and comments after it.
    #[inline(always)]
    pub fn advance(&mut self, length: usize) {
        let bytes = self.text.as_bytes();
        let mut position = self.position + length;
        self.previous_end = position;
        // Most gaps are empty or one space, which is handled here without a call.
        position += usize::from(bytes.get(position) == Some(&b' '));
        self.position = position;
        if bytes.get(position).is_some_and(|&byte| !ByteSet::TOKEN_STARTS.has(byte)) {
            self.position = after_gap(self.text, position, self.lexicon);
        }
    }

    fn next_char(&self) -> Option<char> {
        self.rest_as_text().chars().next()
    }

    /// The run of bytes of the set that starts `offset` bytes ahead, without moving.
    #[inline]
    pub fn run(&self, offset: usize, set: &ByteSet) -> &'a str {
        let start = self.position + offset;
        let rest = self.text.as_bytes().get(start..).unwrap_or_default();
        let length = rest.iter().position(|&byte| !set.has(byte)).unwrap_or(rest.len());
        self.text.get(start..start + length).unwrap_or_default()
    }

    /// Moves past the run of bytes of the set that comes next, and returns it. The run may be empty.
    #[inline]
    pub fn take(&mut self, set: &ByteSet) -> &'a str {
        let run = self.run(0, set);
        if !run.is_empty() {
            self.advance(run.len());
        }
        run
    }

    #[inline]
    pub fn peek_word(&self) -> &'a str {
        self.run(0, &ByteSet::WORD)
    }

    /// Moves past a piece of punctuation or a whole keyword, if it comes next.
    #[inline(always)]
    pub fn eat(&mut self, token: &str) -> bool {
        let found = match *token.as_bytes() {
            [only] if !only.is_ascii_alphanumeric() => self.peek() == only,
            [first, ..] => self.peek() == first && self.has_rest_of(token),
            [] => false,
        };
        if found {
            self.advance(token.len());
        }
        found
    }

    /// Whether all of `token` comes next, and is not merely the start of a longer word.
    #[inline]
    fn has_rest_of(&self, token: &str) -> bool {
        let is_keyword = token.as_bytes().last().is_some_and(u8::is_ascii_alphanumeric);
        self.rest().starts_with(token.as_bytes())
            && !(is_keyword && ByteSet::WORD.has(self.peek_at(token.len())))
    }

    #[inline(always)]
    pub fn expect(&mut self, token: &str) -> Parse {
        if self.eat(token) { Ok(()) } else { self.expected_token(token) }
    }

    /// Reads a string literal, and returns what is between its quotes, with its escapes as they are.
    pub fn quoted(&mut self) -> Parse<&'a str> {
        if self.peek() != b'"' {
            return self.expected("a string");
        }
        let start = self.position;
        let rest = self.rest();
        let mut end = 1;
        while let Some(step) = rest.get(end..).and_then(|rest| memchr::memchr3(b'"', b'\\', b'\n', rest)) {
            end += step;
            match rest[end] {
                b'"' => {
                    self.advance(end + 1);
                    let content = &self.text[start + 1..start + end];
                    return if content.is_ascii() { Ok(content) } else { check_string(content, start + 1) };
                }
                b'\n' if self.lexicon == Lexicon::Mlir => break,
                b'\\' if self.lexicon == Lexicon::Mlir => end += 2,
                _ => end += 1,
            }
        }
        let error = Diagnostic::error(Span::new(start, start + 1), "this string has no closing quote");
        let line = self.rest_as_text().lines().next().unwrap_or_default();
        Err(if line.contains(CURLED_QUOTES) { error.help(CURLED) } else { error }.into())
    }

    /// The value and the length of the token that starts `offset` bytes ahead, if it is a number of up to seven digits
    /// with no leading zero. Most names and constants are.
    ///
    /// Eight bytes are loaded into one `u64`, first byte lowest, and are tested and converted all at once.
    #[inline(always)]
    pub fn small_number(&self, offset: usize) -> Option<(u32, usize)> {
        let bytes: &[u8; 8] = self.bytes().get(self.position + offset..)?.first_chunk()?;
        // The exclusive or turns each digit into its value, and every other byte into ten or more.
        let digits = u64::from_le_bytes(*bytes) ^ splat(b'0');
        // Adding `0x80 - 10` sets the top bit of a byte that is ten or more, unless the bit was set already. A carry
        // can spoil only the bytes after the first that is no digit, and those are not looked at.
        let non_digits = (digits.wrapping_add(splat(0x80 - 10)) | digits) & splat(0x80);
        let length = non_digits.trailing_zeros() / 8;
        let &next = bytes.get(length as usize)?;
        if length == 0 || length > 1 && bytes[0] == b'0' || !next.is_ascii() || ByteSet::NAME.has(next) {
            return None;
        }
        // The shift drops the bytes after the number and pads it with leading zeros, so 123 becomes 00000123.
        let padded = digits << (64 - 8 * length);
        // Each multiplication adds 10, 100 or 10,000 times a lane to the lane after it. The shift and the mask keep
        // every second sum, which gives the lanes 00 00 01 23, then 0000 0123, then 123.
        let pairs = (padded.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        let number = fours.wrapping_mul(10_000 << 32 | 1) >> 32;
        Some((number as u32, length as usize))
    }

    /// Reads a decimal number that fits the type. `what` names the number in messages.
    pub fn natural<T: std::str::FromStr>(&mut self, what: &str) -> Parse<T> {
        let start = self.position;
        match self.take(&ByteSet::DIGITS) {
            "" => self.expected(what),
            digits => digits
                .parse()
                .or_else(|_| fail(self.span_from(start), format!("this is too large for {what}"))),
        }
    }

    /// Moves to the next byte that is wanted and lies in no string or comment, or else to the end.
    pub fn skip_to(&mut self, is_wanted: impl Fn(u8) -> bool) {
        loop {
            let rest = self.rest();
            let stops = |&byte: &u8| is_wanted(byte) || matches!(byte, b'"' | b';' | b'/');
            self.position += rest.iter().position(stops).unwrap_or(rest.len());
            if self.at_end() || is_wanted(self.peek()) {
                return;
            }
            // A string or a comment that is never closed has the rest of the text in it.
            let mut string = *self;
            let end = self.text.len();
            self.position = match comment_length(self.rest_as_text(), self.lexicon) {
                0 if self.peek() == b'"' => string.quoted().map_or(end, |_| string.previous_end),
                0 if self.rest().starts_with(b"/*") => end,
                length => self.position + length.max(1),
            };
        }
    }

    /// Moves one character on, for text that is kept but not understood.
    pub fn skip_char(&mut self) {
        self.advance(self.next_char().map_or(0, char::len_utf8));
    }
}

/// The number that has `byte` in each of its eight bytes.
const fn splat(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}
