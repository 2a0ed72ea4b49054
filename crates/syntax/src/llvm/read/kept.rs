//! Text that is kept as it stands, and the instructions that are kept as text with holes.
//!
//! An instruction that the llvm dialect lacks becomes an op with its text in an attribute. A *hole* is a character
//! in that text which stands for the op's next operand or target, so that passes can still replace them.

use std::borrow::Cow;

use phiground_ir::dialects::llvm::kept::{self, BLOCK_HOLE, VALUE_HOLE};
use phiground_ir::{Span, Type, TypeKind};

use super::Reader;
use super::draft::Draft;
use super::instructions::is_instruction;
use super::unquoted::NameRole;
use crate::cursor::{ByteSet, Cursor, Lexicon, Parse, fail, is_space};

/// The bytes that need attention between brackets whose text is kept. Any other is skipped.
const NOTEWORTHY: ByteSet = ByteSet::of(b"()[]{}\"!@;/=.");

impl<'a> Reader<'a> {
    /// Reads from the bracket `open` to its match, noting the metadata and the symbols between them.
    pub(super) fn bracketed(&mut self, open: u8) -> Parse<Cow<'a, str>> {
        if self.cursor.peek() != open {
            return self.cursor.expected(&format!("'{}'", char::from(open)));
        }
        let start = self.cursor.position();
        let bytes = self.text.as_bytes();
        let unclosed =
            || fail(Span::new(start, start + 1), format!("this '{}' is never closed", char::from(open)));
        let mut position = start;
        let mut depth = 0usize;
        loop {
            let plain = bytes[position..].iter().position(|&byte| NOTEWORTHY.has(byte) || !byte.is_ascii());
            let Some(plain) = plain else { return unclosed() };
            position += plain;
            let rest = &bytes[position..];
            let length = match rest {
                [b'(' | b'[' | b'{', ..] => {
                    depth += 1;
                    Some(1)
                }
                [b')' | b']' | b'}', ..] => {
                    depth -= 1;
                    Some(1)
                }
                [b'"', text @ ..] => memchr::memchr(b'"', text).map(|length| length + 2),
                [b';', ..] => memchr::memchr2(b'\n', b'\r', rest),
                [b'/', b'*', ..] => {
                    memchr::memmem::find(&rest[2..], b"*/").map(|length| length + "/**/".len())
                }
                [b'!', b'0'..=b'9', ..] => Some(self.mention_metadata(position).1),
                [b'@', ..] => {
                    self.links.symbols_in_kept_text.push(position);
                    Some(1)
                }
                // An `=` means that the next definition has begun, so the bracket was never closed.
                [b'=', ..] => None,
                [b'.', b'.', b'.', ..] | [0x80..=0xff, ..] => match self.text[position..].chars().next() {
                    Some(space) if is_space(space) => Some(space.len_utf8()),
                    _ => return self.cursor_at(position).expected("the rest of this list"),
                },
                _ => Some(1),
            };
            let Some(length) = length else { return unclosed() };
            position += length;
            if depth == 0 {
                self.cursor.advance(position - start);
                return Ok(self.kept_from(start));
            }
        }
    }

    /// The text since `start`, on one line and with plain spaces.
    #[inline]
    pub(super) fn kept_from(&self, start: usize) -> Cow<'a, str> {
        let text = self.cursor.text_from(start);
        // The test does not stop early, which lets the compiler vectorise it.
        let is_plain = |byte: u8| matches!(byte, b' '..=b'~') & (byte != b';') & (byte != b'*');
        if text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
            text.into()
        } else {
            respaced(text).into()
        }
    }

    /// Moves past a constant of this type that stays text. An aggregate or an expression is checked only for its
    /// brackets and the symbols that it mentions.
    pub(super) fn kept_constant_of(&mut self, ty: Type) -> Parse {
        if self.literal(ty)?.is_some() {
            return Ok(());
        }
        let kind = &self.module.context[ty];
        let is_pointer = kind.is_pointer();
        let is_aggregate =
            matches!(kind, TypeKind::Struct(_) | TypeKind::Array { .. } | TypeKind::Vector { .. });
        match (self.cursor.peek(), self.cursor.peek_word()) {
            (_, "undef" | "poison" | "zeroinitializer") => _ = self.cursor.take(&ByteSet::WORD),
            (_, "null") if is_pointer => _ = self.cursor.take(&ByteSet::WORD),
            (_, word @ ("dso_local_equivalent" | "no_cfi")) => {
                self.cursor.advance(word.len());
                return self.nested(|this| this.kept_constant_of(ty));
            }
            (b'@', _) if is_pointer => {
                self.links.symbols_in_kept_text.push(self.cursor.position());
                self.symbol_name(NameRole::Operand)?;
            }
            (open @ (b'{' | b'['), _) if is_aggregate => _ = self.bracketed(open)?,
            (b'<', _) if is_aggregate => {
                self.cursor.skip_to(|byte| byte == b'>');
                self.cursor.expect(">")?;
            }
            (_, word) if is_instruction(word) || matches!(word, "splat" | "blockaddress" | "ptrauth") => {
                while self.cursor.peek().is_ascii_lowercase() {
                    self.cursor.take(&ByteSet::WORD);
                }
                self.bracketed(b'(')?;
            }
            _ => return self.cursor.expected(&format!("a constant of type {}", self.show(ty))),
        }
        Ok(())
    }

    /// Reads an operand of this type, and appends a hole for it to `text`.
    pub(super) fn kept_value(&mut self, op: &mut Draft, text: &mut String, ty: Type) -> Parse {
        text.push(VALUE_HOLE);
        self.operand_of(op, ty)
    }

    /// Reads a type and a value, and appends the type and a hole to `text`.
    pub(super) fn kept_operand(&mut self, op: &mut Draft, text: &mut String) -> Parse {
        let ty = self.ty()?;
        text.extend([&self.show(ty), " "]);
        self.kept_value(op, text, ty)
    }

    pub(super) fn kept_operands(
        &mut self,
        op: &mut Draft,
        text: &mut String,
        open: &str,
        close: &str,
    ) -> Parse {
        self.kept_list(text, open, close, |this, text| this.kept_operand(op, text))
    }

    fn kept_list(
        &mut self,
        text: &mut String,
        open: &str,
        close: &str,
        mut item: impl FnMut(&mut Self, &mut String) -> Parse,
    ) -> Parse {
        self.cursor.expect(open)?;
        text.push_str(open);
        let mut separator = "";
        self.list(close, |this| {
            text.push_str(std::mem::replace(&mut separator, ", "));
            item(this, text)
        })?;
        text.push_str(close);
        Ok(())
    }

    /// Reads what follows the opcode `word` of a funclet instruction, such as `catchpad`. Windows' exceptions use
    /// these.
    pub(super) fn funclet(&mut self, op: &mut Draft, word: &str) -> Parse {
        let token = TypeKind::Opaque(self.context().name("!llvm.token"));
        let token = self.context().intern_type(token);
        let mut text = format!("{word} ");
        self.module.llvm.has_pads = true;
        let leaves = word.ends_with("ret");
        self.kept_word(&mut text, if leaves { "from" } else { "within" })?;
        self.kept_value(op, &mut text, token)?;
        text.push(' ');
        match word {
            "catchpad" | "cleanuppad" => self.kept_operands(op, &mut text, "[", "]")?,
            "catchret" => {
                self.kept_word(&mut text, "to")?;
                self.kept_target(op, &mut text)?;
            }
            _ => {
                if word == "catchswitch" {
                    self.kept_list(&mut text, "[", "]", |this, text| this.kept_target(op, text))?;
                    text.push(' ');
                }
                self.kept_word(&mut text, "unwind")?;
                if self.cursor.eat("to") {
                    self.cursor.expect("caller").map(|()| text.push_str("to caller"))?
                } else {
                    self.kept_target(op, &mut text)?
                }
            }
        }
        op.result = if leaves { Type::VOID } else { token };
        self.set_text(op, kept::TEXT, &text);
        Ok(())
    }

    fn kept_word(&mut self, text: &mut String, word: &str) -> Parse {
        text.extend([word, " "]);
        self.cursor.expect(word)
    }

    fn kept_target(&mut self, op: &mut Draft, text: &mut String) -> Parse {
        text.push(BLOCK_HOLE);
        self.target(op)
    }
}

/// The tokens of the text without its comments, spaced as LLVM prints them.
#[cold]
pub fn respaced(text: &str) -> String {
    let mut cursor = Cursor::new(text, 0..text.len(), Lexicon::Llvm);
    let mut respaced = String::new();
    while !cursor.at_end() {
        let start = cursor.position();
        let is_joined = respaced.ends_with(['(', '!']) || b"(),".contains(&cursor.peek());
        if !cursor.is_adjacent() && !is_joined {
            respaced.push(' ');
        }
        if cursor.peek() != b'"' || cursor.quoted().is_err() && cursor.position() == start {
            cursor.skip_char();
        }
        respaced.push_str(cursor.text_from(start));
    }
    respaced
}
