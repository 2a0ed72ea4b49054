//! The top level of a file.

use phiground_ir::{DataLayout, Diagnostic, Span, write_llvm_name, write_quoted};

use super::instructions::is_instruction;
use super::{Reader, suggesting};
use crate::cursor::{ByteSet, Parse, fail};

const KEYWORDS: &[&str] = &["define", "declare", "attributes", "target", "source_filename", "module"];
const MAX_ERRORS: usize = 20;

impl Reader<'_> {
    /// Returns the errors: the first of each function, and none after one outside a function.
    pub(super) fn file(&mut self) -> Vec<Diagnostic> {
        let mut errors: Vec<Diagnostic> = Vec::new();
        let mut failures = 0;
        while !self.cursor.at_end() && failures < MAX_ERRORS {
            let (start, is_function) = (self.cursor.position(), self.cursor.peek_word() == "define");
            let Err(error) = self.entity() else { continue };
            failures += 1;
            // A definition that is missing is missed everywhere, in the same words.
            if !errors.iter().any(|earlier| earlier.message == error.message) {
                errors.push(self.noting_elision(*error, start));
            }
            let resume = self.cursor.position().max(start + 2).min(self.text.len()) - 1;
            match memchr::memmem::find(&self.text.as_bytes()[resume..], b"\ndefine ") {
                Some(distance) if is_function => self.cursor = self.cursor_at(resume + distance),
                _ => break,
            }
        }
        errors
    }

    /// A handout cuts lines out and leaves `; ...`, and then a name or a terminator is missing.
    fn noting_elision(&self, error: Diagnostic, start: usize) -> Diagnostic {
        let read = &self.text[start..self.cursor.position().max(start)];
        match ["; ...", ";...", "; …"].iter().find_map(|mark| Some((start + read.find(mark)?, mark.len())))
        {
            Some((at, length)) => {
                error.note(Span::new(at, at + length), "if text was left out here, paste all of it")
            }
            None => error,
        }
    }

    fn entity(&mut self) -> Parse {
        let start = self.cursor.position();
        match (self.cursor.peek(), self.cursor.peek_word()) {
            (b'@', _) => self.global(),
            (b'%', _) => self.type_definition(),
            (b'!', _) => self.metadata_definition(),
            (b'$', _) => self.comdat_definition(),
            (b'^', _) => self.skip_line(),
            (_, "uselistorder" | "uselistorder_bb") => self.skip_line(),
            (_, "define" | "declare") => self.function(),
            (_, "attributes") => self.attribute_group(),
            (_, "source_filename" | "target" | "module") => self.setting(),
            (_, word) if is_instruction(word) || self.at_label() => {
                Err(outside_a_function(Span::new(start, start + word.len())))
            }
            (_, word) => self
                .cursor
                .expected("a definition or a declaration")
                .map_err(|error| suggesting(*error, "", word, KEYWORDS)),
        }
    }

    /// Use lists and link-time summaries describe the module as it was, and mean nothing to its behaviour.
    pub(super) fn skip_line(&mut self) -> Parse {
        let (start, rest) = (self.cursor.position(), self.cursor.rest());
        self.cursor.advance(memchr::memchr(b'\n', rest).unwrap_or(rest.len()));
        self.assume(self.cursor.span_from(start), "use-list orders and summary entries are left out");
        Ok(())
    }

    fn setting(&mut self) -> Parse {
        let start = self.cursor.position();
        let key = match self.cursor.take(&ByteSet::WORD) {
            "module" => self.cursor.expect("asm").map(|()| "module asm")?,
            "source_filename" => "source_filename =",
            _ if self.cursor.eat("triple") => "target triple =",
            _ if self.cursor.eat("datalayout") => "target datalayout =",
            _ => return self.cursor.expected("triple or datalayout"),
        };
        if key.ends_with('=') {
            self.cursor.expect("=")?;
        }
        let bytes = self.string()?;
        let text = String::from_utf8_lossy(&bytes);
        match key {
            "target triple =" => self.module.llvm.triple = Some(text.into_owned()),
            // An empty layout says no more than a missing one.
            "target datalayout =" if text.is_empty() => self.links.data_layout = None,
            "target datalayout =" => match DataLayout::from_llvm(&text) {
                Some(layout) => self.links.data_layout = Some(layout),
                None => return fail(self.cursor.span_from(start), "this is not a valid data layout"),
            },
            _ => {}
        }
        let settings = &mut self.links.settings;
        settings.extend([key, " "]);
        write_quoted(settings, &bytes);
        settings.push('\n');
        Ok(())
    }

    fn comdat_definition(&mut self) -> Parse {
        let name = self.comdat_name()?;
        self.cursor.expect("=")?;
        self.cursor.expect("comdat")?;
        let kind = self.cursor.peek_word();
        if !matches!(kind, "any" | "exactmatch" | "largest" | "nodeduplicate" | "samesize") {
            return self.cursor.expected("a selection kind, such as any");
        }
        self.cursor.advance(kind.len());
        self.define_comdat(name, kind);
        Ok(())
    }

    pub(super) fn define_comdat(&mut self, name: phiground_ir::Name, kind: &str) {
        if self.links.comdats.insert(name) {
            self.header_line(b'$').push('$');
            write_llvm_name(&mut self.module.llvm.header, &self.module.context[name]);
            self.module.llvm.header.extend([" = comdat ", kind, "\n"]);
        }
    }

    /// Starts a line of the header. A blank line stands between lines of different kinds.
    pub(super) fn header_line(&mut self, kind: u8) -> &mut String {
        paragraph(&mut self.module.llvm.header, &mut self.links.last_kinds[0], kind)
    }

    pub(super) fn footer_line(&mut self, kind: u8) -> &mut String {
        paragraph(&mut self.module.llvm.footer, &mut self.links.last_kinds[1], kind)
    }
}

fn paragraph<'a>(text: &'a mut String, last_kind: &mut u8, kind: u8) -> &'a mut String {
    if std::mem::replace(last_kind, kind) != kind && !text.is_empty() {
        text.push('\n');
    }
    text
}

pub fn outside_a_function(span: Span) -> Box<Diagnostic> {
    crate::damage::outside_a_function(span, "define i32 @main() { ... }")
}
