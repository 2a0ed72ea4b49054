//! Names, keywords and separators.

use phiground_ir::{MAX_NESTING, Name, SUBSCRIPTS, Span};

use super::Reader;
use crate::cursor::{Parse, too_deep};

const KEYWORDS: &[&str] = &[
    "and", "else", "func", "goto", "if", "mod", "not", "or", "phi", "print", "return", "undef", "while", "φ",
    "ϕ", "Φ",
];

impl<'a> Reader<'a> {
    pub(super) fn peek_word(&self) -> &'a str {
        let rest = self.cursor.rest_as_text();
        let is_part = |it: char| it.is_alphanumeric() || matches!(it, '_' | '\'' | '′' | '.');
        let word = &rest[..rest.find(|it| !is_part(it)).unwrap_or(rest.len())];
        if word.starts_with(|first: char| first.is_alphabetic() || first == '_') { word } else { "" }
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let found = self.peek_word() == word;
        if found {
            self.cursor.advance(word.len());
        }
        found
    }

    /// Moves past a keyword or a sign, in any of its spellings.
    pub(super) fn eat_any(&mut self, spellings: &[&str]) -> bool {
        spellings.iter().any(|spelling| match spelling.starts_with(char::is_alphabetic) {
            true => self.eat_word(spelling),
            false => self.cursor.eat(spelling),
        })
    }

    /// Reads a name. `x₂` is the same as `x_2`.
    pub(super) fn name(&mut self, what: &str) -> Parse<(Name, Span)> {
        let (start, word) = (self.cursor.position(), self.peek_word());
        if word.is_empty() || KEYWORDS.contains(&word) {
            return self.cursor.expected(what);
        }
        self.cursor.advance(word.len());
        let mut name = word.trim_end_matches(SUBSCRIPTS).to_owned();
        let digits =
            word[name.len()..].chars().filter_map(|it| SUBSCRIPTS.iter().position(|&digit| digit == it));
        let digits: String = digits.map(|digit| char::from(b'0' + digit as u8)).collect();
        if !digits.is_empty() {
            name.extend(["_", &digits]);
        }
        Ok((self.module.context.name(&name), self.cursor.span_from(start)))
    }

    /// Reads the name of a label, which may also be a number.
    pub(super) fn label_name(&mut self) -> Parse<(Name, Span)> {
        let start = self.cursor.position();
        match self.cursor.take(&crate::cursor::ByteSet::DIGITS) {
            "" => self.name("a label"),
            digits => Ok((self.module.context.name(digits), self.cursor.span_from(start))),
        }
    }

    /// Whether `name:` comes next.
    pub(super) fn at_label(&mut self) -> bool {
        let before = self.cursor;
        let found = self.label_name().is_ok() && self.cursor.peek() == b':' && self.cursor.peek_at(1) != b'=';
        self.cursor = before;
        found
    }

    /// Moves past `;` and `#` comments. Returns whether any text is left.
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

    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        if self.depth >= MAX_NESTING {
            return too_deep(Span::new(self.cursor.position(), self.cursor.position()));
        }
        self.depth += 1;
        let read = read(self);
        self.depth -= 1;
        read
    }
}
