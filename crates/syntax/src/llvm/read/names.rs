//! Names and strings.

use std::borrow::Cow;

use phiground_ir::{Attr, Escapes, Label, Name, Span};

use super::unquoted::{self, NameRole};
use super::{Reader, faults};
use crate::cursor::{ByteSet, Parse, fail};
use crate::labels::{label_for, plain_label};

pub fn is_number(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}

impl<'a> Reader<'a> {
    /// Reads `%name`.
    #[inline(always)]
    pub(super) fn local_name(&mut self, role: NameRole) -> Parse<(Label, Span)> {
        if self.cursor.peek() != b'%' {
            return self.cursor.expected("a name that starts with %");
        }
        self.label_after(1, role)
    }

    /// Reads the name of a value or a block, which starts `offset` bytes ahead.
    #[inline(always)]
    pub(super) fn label_after(&mut self, offset: usize, role: NameRole) -> Parse<(Label, Span)> {
        let start = self.cursor.position();
        let may_be_plain = role == NameRole::Value || self.cursor.peek_at(offset).is_ascii_digit();
        match may_be_plain.then(|| plain_label(&self.cursor, offset, &mut self.module.context)).flatten() {
            Some((label, length)) => {
                self.cursor.advance(length);
                Ok((label, Span::new(start, start + length)))
            }
            None => self.unusual_label_after(offset, role),
        }
    }

    /// Reads a label that is quoted or otherwise not plain.
    #[inline(never)]
    fn unusual_label_after(&mut self, offset: usize, role: NameRole) -> Parse<(Label, Span)> {
        let start = self.cursor.position();
        let label = match self.name_after(offset, role)? {
            (name, true) => Label::Text(self.context().name(&name)),
            (name, false) if let Ok(number) = name.parse() => Label::Number(number),
            (name, false) => label_for(self.context(), &name),
        };
        Ok((label, self.cursor.span_from(start)))
    }

    /// Whether `name:` comes next.
    #[inline]
    pub(super) fn at_label(&self) -> bool {
        let rest = self.cursor.rest();
        let length = match rest {
            [b'"', name @ ..] => memchr::memchr(b'"', name).map_or(0, |length| length + 2),
            [b'0'..=b'9', ..] => self.cursor.run(0, &ByteSet::NAME).len(),
            _ => unquoted::name_length(&self.text[self.cursor.position()..], NameRole::Block),
        };
        length > 0 && rest.get(length) == Some(&b':')
    }

    /// Whether `%name =` comes next.
    pub(super) fn at_result_name(&self) -> bool {
        let mut ahead = self.cursor;
        ahead.eat("%") && (!ahead.take(&ByteSet::NAME).is_empty() || ahead.quoted().is_ok()) && ahead.eat("=")
    }

    /// Reads `@name`.
    pub(super) fn symbol_name(&mut self, role: NameRole) -> Parse<(Name, Span)> {
        if self.cursor.peek() != b'@' {
            return self.cursor.expected("a name that starts with @");
        }
        let start = self.cursor.position();
        let mut name = self.top_level_name(role)?;
        if self.omissions.symbol_numbers && is_number(&name) {
            name = format!("unnamed.{name}").into();
        }
        Ok((self.context().name(&name), self.cursor.span_from(start)))
    }

    /// Reads `$name`.
    pub(super) fn comdat_name(&mut self) -> Parse<Name> {
        if self.cursor.peek() != b'$' {
            return self.cursor.expected("a name that starts with $");
        }
        let start = self.cursor.position();
        let (name, is_quoted) = self.name_after(1, NameRole::Operand)?;
        // Unlike a symbol, a comdat cannot have a number for its name.
        if !is_quoted && is_number(&name) {
            self.tolerate(self.cursor.span_from(start), super::faults::UNQUOTED_NAME);
        }
        Ok(self.context().name(&name))
    }

    /// Reads the name of a symbol or a type, with its sigil. An unnamed one has its number for a name.
    pub(super) fn top_level_name(&mut self, role: NameRole) -> Parse<Cow<'a, str>> {
        let start = self.cursor.position();
        match self.name_after(1, role)? {
            (name, true) if is_number(&name) => {
                fail(self.cursor.span_from(start), "we cannot read a quoted name that has nothing but digits")
            }
            (name, _) => Ok(name),
        }
    }

    /// Reads the name that starts `offset` bytes ahead. Also returns whether the name was quoted.
    fn name_after(&mut self, offset: usize, role: NameRole) -> Parse<(Cow<'a, str>, bool)> {
        let start = self.cursor.position();
        let rest = &self.text[start + offset..];
        if rest.starts_with('"') {
            self.cursor.advance(offset);
            let name = match self.string()? {
                Cow::Borrowed(bytes) => str::from_utf8(bytes).ok().map(Cow::Borrowed),
                Cow::Owned(bytes) => String::from_utf8(bytes).ok().map(Cow::Owned),
            };
            return match name.filter(|name| !name.is_empty() && !name.contains('\0')) {
                Some(name) => Ok((name, true)),
                None => {
                    fail(self.cursor.span_from(start), "a name must be UTF-8, not empty, with no zero byte")
                }
            };
        }
        let plain = self.cursor.run(offset, &ByteSet::NAME).len();
        let length = unquoted::name_length(rest, role);
        self.cursor.advance(offset + length);
        if length == 0 {
            return self.cursor.expected("a name");
        }
        if length != plain {
            let is_symbol = matches!(role, NameRole::Callee | NameRole::Operand)
                && rest[..length].is_ascii()
                && !rest.starts_with('?');
            let fault = if is_symbol { faults::DEMANGLED_NAME } else { faults::UNQUOTED_NAME };
            self.tolerate(self.cursor.span_from(start), fault);
        } else if offset > 0 && rest.as_bytes()[0].is_ascii_digit() && !is_number(&rest[..length]) {
            self.tolerate(self.cursor.span_from(start), faults::UNQUOTED_NAME);
        }
        Ok((rest[..length].into(), false))
    }

    /// Reads a string literal, whose only escapes are `\\` and `\` with two hexadecimal digits.
    pub(super) fn string(&mut self) -> Parse<Cow<'a, [u8]>> {
        Ok(Escapes::Llvm.unescape(self.cursor.quoted()?).expect("LLVM IR has no invalid escape"))
    }

    pub(super) fn string_attr(&mut self) -> Parse<Attr> {
        let bytes = self.string()?;
        Ok(self.context().string_attr(&bytes))
    }
}
