//! Metadata. It is kept as text; we follow only which nodes are defined and mentioned.

use std::borrow::Cow;

use phiground_ir::{ModuleFlag, Span};
use rustc_hash::FxHashSet;

use super::Reader;
use super::draft::Draft;
use crate::cursor::{ByteSet, Parse, fail};
use crate::llvm::words::key;

const KIND: ByteSet = ByteSet::alphanumeric_or(b"_$.-\\");

impl<'a> Reader<'a> {
    /// Reads `!7 = ...` or `!name = ...`.
    pub(super) fn metadata_definition(&mut self) -> Parse {
        let (start, name) = (self.cursor.position(), self.cursor.run(1, &KIND));
        self.cursor.advance(1 + name.len());
        let span = self.cursor.span_from(start);
        if name.is_empty() {
            return fail(span, "metadata needs a number or a name, as in !7");
        }
        self.cursor.expect("=")?;
        if self.omissions.metadata {
            self.cursor.eat("metadata");
        }
        let node = self.cursor.position();
        let earlier_mentions = self.links.metadata_mentions.len();
        self.metadata()?;
        if name == "llvm.module.flags" {
            self.links.module_flags.extend(&self.links.metadata_mentions[earlier_mentions..]);
        }
        let number = name.parse().ok();
        if number
            .is_some_and(|number| self.links.metadata.insert(number, self.cursor.text_from(node)).is_some())
        {
            return fail(span, format!("!{name} is defined twice"));
        }
        if !self.omissions.metadata {
            let line = self.kept_from(start);
            self.footer_line(if number.is_some() { b'0' } else { b'!' }).extend([&line, "\n"]);
        }
        Ok(())
    }

    /// Tells the back end of the nodes that `!llvm.module.flags` lists.
    pub(super) fn collect_module_flags(&mut self) {
        let mut seen = FxHashSet::default();
        for &(number, span) in self.links.module_flags.iter().filter(|mention| seen.insert(mention.0)) {
            let flag = self.links.metadata.get(&number).map(|node| ModuleFlag::parse(node, span));
            self.module.llvm.module_flags.extend(flag);
        }
    }

    /// Reads `!7`, `!"text"`, `!{...}` or `!Kind(...)`.
    pub(super) fn metadata(&mut self) -> Parse<Cow<'a, str>> {
        let start = self.cursor.position();
        self.cursor.eat("distinct");
        if self.cursor.peek() != b'!' {
            return self.cursor.expected("metadata, such as !7");
        }
        if self.cursor.peek_at(1).is_ascii_digit() {
            let length = self.mention_metadata(self.cursor.position());
            self.cursor.advance(length);
        } else {
            self.cursor.advance(1);
            match self.cursor.take(&ByteSet::WORD) {
                "" if self.cursor.peek() == b'"' => _ = self.cursor.quoted(false)?,
                "" => _ = self.bracketed(b'{')?,
                _ => _ = self.bracketed(b'(')?,
            }
        }
        Ok(self.kept_from(start))
    }

    /// Notes the `!7` at this position, and returns its length.
    #[inline]
    pub(super) fn mention_metadata(&mut self, position: usize) -> usize {
        let digits = self.text.as_bytes()[position + 1..].iter().take_while(|byte| byte.is_ascii_digit());
        let next = |(number, length): (u32, usize), digit: &u8| {
            (number.saturating_mul(10).saturating_add((digit - b'0').into()), length + 1)
        };
        let (number, length) = digits.fold((0, 1), next);
        self.links.metadata_mentions.push((number, Span::new(position, position + length)));
        length
    }

    /// Reads each `, !kind !7` at the end of an instruction.
    #[inline]
    pub(super) fn attachments(&mut self) -> Parse<Cow<'a, str>> {
        if !self.cursor.eat(",") {
            return Ok("".into());
        }
        let start = self.cursor.position();
        self.attachment()?;
        while self.cursor.eat(",") {
            self.attachment()?;
        }
        Ok(self.unless_omitted(start))
    }

    /// Reads each `!kind !7` in the header of a function.
    pub(super) fn function_attachments(&mut self, op: &mut Draft) -> Parse {
        let start = self.cursor.position();
        while self.cursor.peek() == b'!' {
            self.attachment()?;
        }
        let text = self.unless_omitted(start);
        self.set_text(op, key::METADATA, &text);
        Ok(())
    }

    pub(super) fn attachment(&mut self) -> Parse {
        let kind = self.cursor.run(1, &KIND);
        if self.cursor.peek() != b'!' || !kind.starts_with(|first: char| !first.is_ascii_digit()) {
            return self.cursor.expected("metadata, such as !dbg !7");
        }
        self.cursor.advance(1 + kind.len());
        self.metadata().map(drop)
    }

    pub(super) fn unless_omitted(&self, start: usize) -> Cow<'a, str> {
        if self.omissions.metadata { "".into() } else { self.kept_from(start) }
    }
}
