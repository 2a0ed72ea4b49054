//! Scanning a text byte by byte. There are no tokens: a reader asks for what it expects next.

use std::ops::Range;

use phiground_ir::{Diagnostic, MAX_NESTING, Span};

pub type Parse<T = ()> = Result<T, Box<Diagnostic>>;

pub fn fail<T>(span: Span, message: impl Into<String>) -> Parse<T> {
    Err(Diagnostic::error(span, message).into())
}

pub fn too_deep<T>(span: Span) -> Parse<T> {
    fail(span, format!("this nests deeper than the limit of {MAX_NESTING} levels"))
}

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
    const TOKEN_STARTS: Self = Self::alphanumeric_or(b"%^@#!$\"()[]{}<>,:=-+*?._");

    pub const fn of(mut bytes: &[u8]) -> Self {
        let mut set = [false; 256];
        while let [first, rest @ ..] = bytes {
            (set[*first as usize], bytes) = (true, rest);
        }
        Self(set)
    }

    pub const fn alphanumeric_or(others: &[u8]) -> Self {
        let (mut set, mut byte) = (Self::of(others), 0u8);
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

/// Besides what Unicode calls white space, pasted text has byte-order marks and zero-width spaces.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}'..='\u{200d}' | '\u{2060}')
}

/// Between calls, a cursor stands at the start of a token: past spaces and comments. Copy it to look ahead.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// Ends where the reading does.
    text: &'a str,
    position: usize,
    /// Where the last token ended.
    previous_end: usize,
    comment: &'static [u8],
}

impl<'a> Cursor<'a> {
    /// `comment` starts a comment that runs to the end of its line.
    pub fn new(text: &'a str, range: Range<usize>, comment: &'static [u8]) -> Self {
        let mut cursor = Self { text: &text[..range.end], position: range.start, previous_end: 0, comment };
        cursor.advance(0);
        cursor
    }

    #[inline]
    pub fn position(&self) -> usize {
        self.position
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
        let (bytes, mut position) = (self.text.as_bytes(), self.position + length);
        self.previous_end = position;
        position += usize::from(bytes.get(position) == Some(&b' '));
        self.position = position;
        if bytes.get(position).is_some_and(|&byte| !ByteSet::TOKEN_STARTS.has(byte)) {
            self.skip_gap();
        }
    }

    fn skip_gap(&mut self) {
        loop {
            let rest = self.rest();
            let spaces = rest.iter().position(|byte| !matches!(byte, b' ' | b'\n' | b'\t' | b'\r'));
            self.position += spaces.unwrap_or(rest.len());
            if ByteSet::TOKEN_STARTS.has(self.peek()) || !self.skip_comment_or_odd_space() {
                return;
            }
        }
    }

    #[inline(never)]
    fn skip_comment_or_odd_space(&mut self) -> bool {
        let rest = self.rest();
        let length = match rest.starts_with(self.comment) {
            true => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
            false => self.next_char().filter(|&next| is_space(next)).map_or(0, char::len_utf8),
        };
        self.position += length;
        length > 0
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

    #[cold]
    fn expected_token(&self, token: &str) -> Parse {
        self.expected(&format!("'{token}'"))
    }

    /// The error for anything other than `what` at this place.
    #[cold]
    pub fn expected<T>(&self, what: &str) -> Parse<T> {
        let Some(first) = self.next_char() else {
            return fail(self.end_of_last(), format!("expected {what}, but the text ends here"));
        };
        let continues = first.is_alphanumeric() || "%^@#!_".contains(first);
        let tail = if continues { self.run(first.len_utf8(), &ByteSet::NAME).len().min(60) } else { 0 };
        let span = Span::new(self.position, self.position + first.len_utf8() + tail);
        // What is missing at the end of a line is missed there, not on the next line.
        if self.starts_a_line() && what.starts_with('\'') {
            return self.missing(what);
        }
        let found = if self.rest().starts_with(b"...") { "..." } else { &self.text[span.range()] };
        let shown = if first.is_control() { found.escape_debug().to_string() } else { found.into() };
        let error = Diagnostic::error(span, format!("expected {what}, found '{shown}'"));
        Err(Box::new(match found {
            "“" | "”" | "„" | "‘" | "’" => {
                error.help("a word processor has curled this quote: type a straight \"")
            }
            "–" | "—" | "−" => error.help("a word processor has replaced a minus sign: type a plain -"),
            "..." | "…" => error.help("a part of the text has been left out here: paste all of it"),
            _ => error,
        }))
    }

    /// The error for a line that ends where `what` should have come.
    #[cold]
    pub fn missing<T>(&self, what: &str) -> Parse<T> {
        fail(self.end_of_last(), format!("expected {what} after this"))
    }

    /// The last character of the last token.
    fn end_of_last(&self) -> Span {
        let last = self.text[..self.previous_end].char_indices().next_back().map_or(0, |(start, _)| start);
        Span::new(last, self.previous_end)
    }

    /// Reads a string literal, and returns what is between its quotes, with its escapes as they are.
    /// Only MLIR has `\"` (`escaped_quotes`), and only LLVM IR has strings of several lines.
    pub fn quoted(&mut self, escaped_quotes: bool) -> Parse<&'a str> {
        if self.peek() != b'"' {
            return self.expected("a string");
        }
        let (start, rest) = (self.position, self.rest());
        let mut end = 1;
        while let Some(step) = rest.get(end..).and_then(|rest| memchr::memchr3(b'"', b'\\', b'\n', rest)) {
            end += step;
            match rest[end] {
                b'"' => {
                    self.advance(end + 1);
                    let content = &self.text[start + 1..start + end];
                    if !content.is_ascii() && content.contains(char::REPLACEMENT_CHARACTER) {
                        return fail(
                            self.span_from(start),
                            "this string has lost a character: save the file as UTF-8",
                        );
                    }
                    return Ok(content);
                }
                b'\n' if escaped_quotes => break,
                b'\\' if escaped_quotes => end += 2,
                _ => end += 1,
            }
        }
        fail(Span::new(start, start + 1), "this string has no closing quote")
    }

    /// The value and the length of the token that starts `offset` bytes ahead, if it is a short number with no
    /// leading zero. Most names and constants are, and this takes them in one pass.
    #[inline]
    pub fn small_number(&self, offset: usize) -> Option<(u32, usize)> {
        let (digits, mut number) = (self.rest().get(offset..)?.first_chunk::<8>()?, 0);
        for (length, &byte) in digits.iter().enumerate() {
            if !byte.is_ascii_digit() {
                let ends = byte.is_ascii() && !ByteSet::NAME.has(byte);
                return (ends && (length == 1 || length > 1 && digits[0] != b'0'))
                    .then_some((number, length));
            }
            number = number * 10 + u32::from(byte - b'0');
        }
        None
    }

    /// Reads decimal digits that fit the type.
    pub fn natural<T: std::str::FromStr>(&mut self, what: &str) -> Parse<T> {
        let start = self.position;
        match self.take(&ByteSet::DIGITS) {
            "" => self.expected(what),
            digits => digits
                .parse()
                .or_else(|_| fail(self.span_from(start), format!("this is too large for {what}"))),
        }
    }

    /// Moves one character on, for text that is kept but not understood.
    pub fn skip_char(&mut self) {
        self.advance(self.next_char().map_or(0, char::len_utf8));
    }
}
