//! Reading names, keywords and separators.

use std::borrow::Cow;

use phiground_ir::{MAX_NESTING, Name, SUBSCRIPTS, Span};

use super::Reader;
use crate::cursor::{ByteSet, Parse, too_deep};

const KEYWORDS: &[&str] = &[
    "and", "else", "func", "goto", "if", "mod", "not", "or", "phi", "print", "return", "undef", "while", "φ",
    "ϕ", "Φ",
];

const ASCII_PARTS: ByteSet = ByteSet::alphanumeric_or(b"_'.");

impl<'a> Reader<'a> {
    /// The name or keyword that comes next, or nothing. Names may have letters of any alphabet, and primes.
    pub(super) fn peek_word(&self) -> &'a str {
        let rest = self.cursor.rest_as_text();
        let ascii_length = self.cursor.run(0, &ASCII_PARTS).len();
        let is_part = |character: char| character.is_alphanumeric() || "_'′.".contains(character);
        let length = if self.cursor.peek_at(ascii_length).is_ascii() {
            ascii_length
        } else {
            rest.find(|character| !is_part(character)).unwrap_or(rest.len())
        };
        if rest.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            &rest[..length]
        } else {
            ""
        }
    }

    #[inline]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let found = word.as_bytes().first() == Some(&self.cursor.peek()) && self.peek_word() == word;
        if found {
            self.cursor.advance(word.len());
        }
        found
    }

    /// Moves past a keyword or a sign, in any of its spellings.
    pub(super) fn eat_any(&mut self, spellings: &[&str]) -> bool {
        let next = self.cursor.peek();
        spellings.iter().filter(|spelling| spelling.as_bytes().first() == Some(&next)).any(|spelling| {
            if spelling.starts_with(char::is_alphabetic) {
                self.eat_word(spelling)
            } else {
                self.cursor.eat(spelling)
            }
        })
    }

    /// Reads a name. `x₂` is the same as `x_2`.
    pub(super) fn name(&mut self, what: &str) -> Parse<(Name, Span)> {
        let start = self.cursor.position();
        let word = self.peek_word();
        if word.is_empty() || KEYWORDS.contains(&word) {
            return self.cursor.expected(what);
        }
        self.cursor.advance(word.len());
        let stem =
            word.trim_end_matches(|character: char| !character.is_ascii() && SUBSCRIPTS.contains(&character));
        let digits = word[stem.len()..]
            .chars()
            .filter_map(|character| SUBSCRIPTS.iter().position(|&digit| digit == character));
        let name = if stem.len() == word.len() {
            Cow::Borrowed(word)
        } else {
            stem.chars().chain(['_']).chain(digits.map(|digit| char::from(b'0' + digit as u8))).collect()
        };
        Ok((self.module.context.name(&name), self.cursor.span_from(start)))
    }

    /// Reads the name of a label, which may also be a number.
    pub(super) fn label_name(&mut self) -> Parse<(Name, Span)> {
        let start = self.cursor.position();
        match self.cursor.take(&ByteSet::DIGITS) {
            "" => self.name("a label"),
            digits => Ok((self.module.context.name(digits), self.cursor.span_from(start))),
        }
    }

    /// Whether `name:` comes next.
    pub(super) fn at_label(&self) -> bool {
        let word = match self.cursor.run(0, &ByteSet::DIGITS) {
            "" => self.peek_word(),
            digits => digits,
        };
        let mut ahead = self.cursor;
        ahead.advance(word.len());
        !word.is_empty() && ahead.peek() == b':' && ahead.peek_at(1) != b'=' && !KEYWORDS.contains(&word)
    }

    /// Moves past any `;` and any `#` comments. Returns whether any text is left.
    pub(super) fn skip_separators(&mut self) -> bool {
        loop {
            let rest = self.cursor.rest();
            match rest.first() {
                Some(b';') => self.cursor.advance(1),
                Some(b'#') => self.cursor.advance(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())),
                next => return next.is_some(),
            }
        }
    }

    pub(super) fn at_end_of_statement(&self) -> bool {
        self.cursor.at_end()
            || self.cursor.starts_a_line()
            || matches!(self.cursor.peek(), b';' | b'}' | b'#')
    }

    /// Reads items between commas, and the `)` after them.
    pub(super) fn list_in_parentheses<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Parse<T>,
    ) -> Parse<Vec<T>> {
        let mut items = Vec::new();
        while !self.cursor.eat(")") {
            if !items.is_empty() && !self.cursor.eat(",") {
                return self.cursor.expected("',' or ')'");
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Reads an expression or braces that may hold others, within the nesting limit.
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        if self.depth >= MAX_NESTING {
            return too_deep(Span::new(self.cursor.position(), self.cursor.position()));
        }
        self.check_size()?;
        self.depth += 1;
        let read = read(self);
        self.depth -= 1;
        read
    }
}
