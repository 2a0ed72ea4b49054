//! Reading the top level of a file: settings, comdats, and the dispatch to functions, globals, types and metadata.

use std::ops::Range;

use phiground_ir::{DataLayout, Diagnostic, Span, write_llvm_name, write_quoted};

use super::instructions::is_instruction;
use super::{Reader, faults, suggesting};
use crate::cursor::{ByteSet, Cursor, Lexicon, Parse, fail};
use crate::damage::STRAY_LINE;

const KEYWORDS: &[&str] = &["define", "declare", "attributes", "target", "source_filename", "module"];
const MAX_FAILED_FUNCTIONS: usize = 20;
/// Use lists and link-time summaries describe the module as it was, and mean nothing to its behaviour.
const DESCRIPTIONS_LEFT_OUT: &str = "use-list orders and summary entries are left out";

/// Whether the first tokens of this part of the text are those of LLVM IR, however they are spread over lines.
pub fn starts_with_definition(text: &str, range: Range<usize>) -> bool {
    at_definition(Cursor::new(text, range, Lexicon::Llvm))
}

/// Whether something that only the top level of LLVM IR can have comes next.
pub(super) fn at_definition(mut cursor: Cursor) -> bool {
    let sigil = cursor.peek();
    if !b"@$%!^".contains(&sigil) {
        return match cursor.take(&ByteSet::WORD) {
            "define" | "declare" => cursor.peek().is_ascii_lowercase() || b"%[{<!".contains(&cursor.peek()),
            "module" => cursor.eat("asm"),
            "target" => cursor.eat("triple") || cursor.eat("datalayout"),
            "attributes" => cursor.peek() == b'#',
            "source_filename" => cursor.eat("=") && cursor.peek() == b'"',
            _ => false,
        };
    }
    cursor.advance(1);
    let has_name = !cursor.take(&ByteSet::NAME).is_empty() || cursor.quoted().is_ok();
    has_name
        && cursor.eat("=")
        && match sigil {
            b'%' => cursor.eat("type"),
            b'!' if cursor.eat("!") => cursor.peek() == b'{' || cursor.peek_word().starts_with("DI"),
            b'!' => cursor.eat("distinct"),
            _ => true,
        }
}

/// Where reading can resume after an error: at the next `define` that starts a line or follows a function.
fn next_definition(text: &[u8], from: usize) -> Option<usize> {
    memchr::memmem::find_iter(&text[from..], "define").map(|found| from + found).find(|&position| {
        let before = text[..position].iter().rfind(|byte| !matches!(byte, b' ' | b'\t'));
        let after = text.get(position + "define".len());
        matches!(before, Some(b'\n' | b'\r' | b'}')) && after.is_some_and(u8::is_ascii_whitespace)
    })
}

impl Reader<'_> {
    /// Reads the whole text, and returns its errors. Reading resumes after the first error in a function, but stops
    /// at an error outside one.
    pub(super) fn file(&mut self) -> Vec<Diagnostic> {
        let mut errors: Vec<Diagnostic> = Vec::new();
        let mut failures = 0;
        while !self.cursor.at_end() && failures < MAX_FAILED_FUNCTIONS {
            let start = self.cursor.position();
            let is_function = self.cursor.peek_word() == "define";
            if let Err(error) = crate::check_size(&self.module, 0, &self.cursor) {
                errors.push(*error);
                break;
            }
            let Err(error) = self.entity() else { continue };
            failures += 1;
            // A missing definition would give the same error in every function that needs it.
            if !errors.iter().any(|earlier| earlier.message == error.message) {
                errors.push(self.with_elision_note(*error, start));
            }
            let resume = self.cursor.position().max(start + 2).min(self.text.len()) - 1;
            match next_definition(self.text.as_bytes(), resume) {
                Some(position) if is_function => self.cursor = self.cursor_at(position),
                _ => break,
            }
        }
        errors
    }

    /// Adds a note to the error if its function has a comment `; ...`. Handouts cut lines out and leave such a
    /// comment, and a name or a terminator is then missing.
    fn with_elision_note(&self, error: Diagnostic, start: usize) -> Diagnostic {
        let read = &self.text[start..self.cursor.position().max(start)];
        match ["; ...", ";...", "; …"].iter().find_map(|mark| Some((start + read.find(mark)?, mark.len())))
        {
            Some((at, length)) => {
                error.note(Span::new(at, at + length), "if text was left out here, paste all of it")
            }
            None => error,
        }
    }

    /// Reads one definition, declaration or setting.
    fn entity(&mut self) -> Parse {
        let start = self.cursor.position();
        let word = self.cursor.peek_word();
        if !matches!(word, "source_filename" | "target") {
            self.links.has_definitions = true;
        } else if self.links.has_definitions {
            self.tolerate(Span::new(start, start + word.len()), faults::LATE_SETTING);
        }
        match (self.cursor.peek(), word) {
            (b'@', _) => self.global(),
            (b'%', _) => self.type_definition(),
            (b'!', _) => self.metadata_definition(),
            (b'$', _) => self.comdat_definition(),
            (b'^', _) => self.skip_summary_entry(),
            (_, "uselistorder" | "uselistorder_bb") => self.skip_use_list_order(),
            (_, "define" | "declare") => self.function(),
            (_, "attributes") => self.attribute_group(),
            (_, "source_filename" | "target" | "module") => self.setting(),
            (_, word) if is_instruction(word) => {
                Err(outside_a_function(Span::new(start, start + word.len())))
            }
            (_, word) if self.at_label() => {
                Err(outside_a_function(Span::new(start, start + word.len())).help(STRAY_LINE).into())
            }
            (next, word) => self.cursor.expected("a definition or a declaration").map_err(|error| {
                let error = suggesting(*error, "", word, KEYWORDS);
                if error.notes.is_empty() && next != b'}' { error.help(STRAY_LINE).into() } else { error }
            }),
        }
    }

    /// Moves past `uselistorder ptr @g, { 1, 0 }`.
    pub(super) fn skip_use_list_order(&mut self) -> Parse {
        let start = self.cursor.position();
        loop {
            self.cursor.skip_to(|byte| byte == b'{');
            self.cursor.expect("{")?;
            // A brace that no number follows belongs to the value.
            if self.cursor.peek().is_ascii_digit() {
                break;
            }
        }
        self.list("}", |this| this.cursor.natural::<u32>("the position of a use").map(drop))?;
        self.assume(self.cursor.span_from(start), DESCRIPTIONS_LEFT_OUT);
        Ok(())
    }

    /// Moves past `^0 = module: (...)` or `^1 = flags: 8`.
    fn skip_summary_entry(&mut self) -> Parse {
        let start = self.cursor.position();
        self.cursor.expect("^")?;
        self.cursor.natural::<u32>("the number of a summary entry")?;
        self.cursor.expect("=")?;
        self.cursor.take(&ByteSet::WORD);
        self.cursor.expect(":")?;
        if self.cursor.take(&ByteSet::DIGITS).is_empty() {
            self.bracketed(b'(')?;
        }
        self.assume(self.cursor.span_from(start), DESCRIPTIONS_LEFT_OUT);
        Ok(())
    }

    /// Reads `source_filename`, `target triple`, `target datalayout` or `module asm`.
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
            "module asm" => {
                self.module.llvm.module_assembly.push((text.into_owned(), self.cursor.span_from(start)));
            }
            "target datalayout =" => match DataLayout::from_llvm(&text) {
                Some(layout) => {
                    self.links.data_layout = Some(layout);
                    self.module.llvm.data_layout = Some(text.into_owned());
                }
                None => return fail(self.cursor.span_from(start), "this is not a valid data layout"),
            },
            _ => {}
        }
        let settings = if key == "module asm" { &mut self.links.assembly } else { &mut self.links.settings };
        settings.extend([key, " "]);
        write_quoted(settings, &bytes);
        settings.push('\n');
        Ok(())
    }

    fn comdat_definition(&mut self) -> Parse {
        let start = self.cursor.position();
        let name = self.comdat_name()?;
        if self.links.comdats.contains(&name) {
            self.tolerate(self.cursor.span_from(start), faults::REPEATED_COMDAT);
        }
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
            self.module.llvm.comdats.insert(name, kind.into());
            self.header_line(b'$').push('$');
            write_llvm_name(&mut self.module.llvm.header, &self.module.context[name]);
            self.module.llvm.header.extend([" = comdat ", kind, "\n"]);
        }
    }

    /// Starts a line of the text that is printed before the definitions. `kind` is the line's sigil.
    pub(super) fn header_line(&mut self, kind: u8) -> &mut String {
        paragraph(&mut self.module.llvm.header, &mut self.links.last_kinds[0], kind)
    }

    /// Starts a line of the text that is printed after the definitions.
    pub(super) fn footer_line(&mut self, kind: u8) -> &mut String {
        paragraph(&mut self.module.llvm.footer, &mut self.links.last_kinds[1], kind)
    }
}

/// Puts a blank line between lines of different kinds.
fn paragraph<'a>(text: &'a mut String, last_kind: &mut u8, kind: u8) -> &'a mut String {
    if std::mem::replace(last_kind, kind) != kind && !text.is_empty() {
        text.push('\n');
    }
    text
}

pub fn outside_a_function(span: Span) -> Box<Diagnostic> {
    crate::damage::outside_a_function(span, "define i32 @main() { ... }")
}
