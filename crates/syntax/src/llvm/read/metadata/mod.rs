//! Reading metadata, which is printed back as the text that was read.
//!
//! A *node* is a tuple such as `!{i32 1}`, or a specialised node such as `!DIFile(...)`. An *attachment* ties a
//! node to an instruction or a symbol under a kind, as in `!tbaa !7`.
//!
//! Metadata that LLVM would refuse must not reach the output. The first fault in it is therefore noted, and the
//! text is then read again without any metadata.

mod nodes;
mod rules;
mod schema;

use std::borrow::Cow;

use phiground_ir::{Diagnostic, ModuleFlag, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Reader;
use super::draft::Draft;
use crate::cursor::{ByteSet, Parse, fail};
use crate::llvm::words::key;
use nodes::Operand;
use rules::{Attachment, CHECKED_KINDS, Subject};

/// The bytes of the name of a kind of attachment, or of a named list.
const KIND: ByteSet = ByteSet::alphanumeric_or(b"_$.-\\");

/// What the rules for metadata need, gathered while the text is read.
#[derive(Default)]
pub struct Metadata<'a> {
    /// The first fault in the syntax of a node.
    pub fault: Option<Diagnostic>,
    /// The operands of each numbered tuple.
    tuples: FxHashMap<u32, Vec<Operand<'a>>>,
    /// The attachments that have rules, each with its first place.
    attachments: FxHashMap<Attachment<'a>, Span>,
    /// The instruction whose attachments are being read.
    subject: Option<Subject>,
}

impl<'a> Reader<'a> {
    /// Reads `!7 = ...` or `!name = ...`.
    pub(super) fn metadata_definition(&mut self) -> Parse {
        let start = self.cursor.position();
        self.cursor.expect("!")?;
        let name = self.cursor.take(&KIND);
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
        let number = name.parse().ok();
        self.checked_or_skipped(|this| match number {
            Some(number) => this.numbered_node(number),
            None => this.named_list(name),
        })?;
        if name == "llvm.module.flags" {
            self.links.module_flags.extend(&self.links.metadata_mentions[earlier_mentions..]);
        }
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

    /// Records the nodes that `!llvm.module.flags` lists, for the back end.
    pub(super) fn collect_module_flags(&mut self) {
        let mut seen = FxHashSet::default();
        for &(number, span) in self.links.module_flags.iter().filter(|mention| seen.insert(mention.0)) {
            let flag = self.links.metadata.get(&number).map(|node| ModuleFlag::parse(node, span));
            self.module.llvm.module_flags.extend(flag);
        }
    }

    fn numbered_node(&mut self, number: u32) -> Parse {
        let is_distinct = self.cursor.eat("distinct");
        let start = self.cursor.position();
        let mut operands = Vec::new();
        if self.node(is_distinct, &mut operands)? != Operand::Inline {
            return fail(
                self.cursor.span_from(start),
                "a node is a tuple, such as !{!7}, or a kind with its fields",
            );
        }
        if self.cursor.text_from(start).ends_with('}') {
            self.metadata.tuples.insert(number, operands);
        }
        Ok(())
    }

    /// Reads the `!{!0, !1}` of named metadata.
    fn named_list(&mut self, name: &'a str) -> Parse {
        self.cursor.expect("!")?;
        self.cursor.expect("{")?;
        self.list("}", |this| {
            let start = this.cursor.position();
            match this.node(false, &mut Vec::new())? {
                Operand::Node(node) if matches!(name, "llvm.module.flags" | "llvm.ident") => {
                    let listed = Attachment { kind: name, node, subject: Subject::default() };
                    let span = this.cursor.span_from(start);
                    match this.metadata.attachments.insert(listed, span) {
                        Some(_) if name == "llvm.module.flags" => fail(span, "this flag is listed twice"),
                        _ => Ok(()),
                    }
                }
                Operand::Node(_) => Ok(()),
                _ if this.cursor.text_from(start).starts_with("!DIExpression") => Ok(()),
                _ => {
                    fail(this.cursor.span_from(start), "named metadata lists only numbered nodes, such as !7")
                }
            }
        })
    }

    /// Reads `!7`, `!"text"`, `!{...}` or `!Kind(...)`.
    pub(super) fn metadata(&mut self) -> Parse<Cow<'a, str>> {
        let start = self.cursor.position();
        self.checked_or_skipped(|this| this.node(false, &mut Vec::new()).map(drop))?;
        Ok(self.kept_from(start))
    }

    /// Reads a node with `check`. If that finds a fault, the node is passed over by its brackets alone.
    fn checked_or_skipped(&mut self, check: impl FnOnce(&mut Self) -> Parse) -> Parse {
        if !self.omissions.metadata && self.metadata.fault.is_none() {
            let start = self.cursor;
            let notes = std::mem::take(&mut self.notes);
            let outcome = check(self);
            // The text is printed as it stands, so no fault in it can be tolerated.
            let mut tolerated = std::mem::replace(&mut self.notes, notes).into_iter();
            self.metadata.fault = outcome.err().map(|error| *error).or_else(|| {
                let fault = tolerated.find(Diagnostic::is_tolerated_fault)?;
                Some(Diagnostic::error(fault.span, fault.message))
            });
            if self.metadata.fault.is_none() {
                return Ok(());
            }
            self.cursor = start;
        }
        self.skip_node()
    }

    fn skip_node(&mut self) -> Parse {
        self.cursor.eat("distinct");
        if self.cursor.peek() != b'!' {
            return self.cursor.expected("metadata, such as !7");
        }
        if self.cursor.peek_at(1).is_ascii_digit() {
            let (_, length) = self.mention_metadata(self.cursor.position());
            self.cursor.advance(length);
        } else {
            self.cursor.advance(1);
            match self.cursor.take(&ByteSet::WORD) {
                "" if self.cursor.peek() == b'"' => _ = self.cursor.quoted()?,
                "" => _ = self.bracketed(b'{')?,
                _ => _ = self.bracketed(b'(')?,
            }
        }
        Ok(())
    }

    /// Notes the `!7` at this position, and returns its number and its length.
    #[inline]
    pub(super) fn mention_metadata(&mut self, position: usize) -> (u32, usize) {
        let digits = self.text.as_bytes()[position + 1..].iter().take_while(|byte| byte.is_ascii_digit());
        let next = |(number, length): (u32, usize), digit: &u8| {
            (number.saturating_mul(10).saturating_add((digit - b'0').into()), length + 1)
        };
        let (number, length) = digits.fold((0, 1), next);
        self.links.metadata_mentions.push((number, Span::new(position, position + length)));
        (number, length)
    }

    /// Reads each `, !kind !7` at the end of the instruction `op`.
    #[inline]
    pub(super) fn instruction_attachments(&mut self, op: &mut Draft) -> Parse {
        self.metadata.subject = Some(Subject::new(op.def.meaning, op.result, op.targets.len()));
        let attachments = self.attachments();
        self.metadata.subject = None;
        attachments.map(|text| self.set_text(op, key::METADATA, &text))
    }

    /// Reads each `, !kind !7`.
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
        let start = self.cursor.position();
        self.cursor.advance(1 + kind.len());
        if self.cursor.peek() != b'!' || !self.cursor.peek_at(1).is_ascii_digit() {
            return self.checked_or_skipped(|this| match this.node(false, &mut Vec::new())? {
                Operand::Text(_) => {
                    fail(this.cursor.span_from(start), "an attachment is a node, not a string")
                }
                _ => Ok(()),
            });
        }
        let (node, length) = self.mention_metadata(self.cursor.position());
        self.cursor.advance(length);
        if kind != "dbg"
            && let Some(subject) = self.metadata.subject
            && CHECKED_KINDS.contains(&kind)
        {
            let attachment = Attachment { kind, node, subject };
            self.metadata.attachments.entry(attachment).or_insert(self.cursor.span_from(start));
        }
        Ok(())
    }

    /// The text since `start`, or nothing if metadata is being left out.
    pub(super) fn unless_omitted(&self, start: usize) -> Cow<'a, str> {
        if self.omissions.metadata { "".into() } else { self.kept_from(start) }
    }
}
