//! The body of a function: its blocks, and the lines in them.

use phiground_ir::dialects::llvm;
use phiground_ir::{Block, Body, Diagnostic, Label, Op, Span, Type};

use super::Reader;
use super::constants::ConstantPool;
use super::draft::Draft;
use super::instructions::instruction_row;
use super::known_lines::KnownLines;
use super::unquoted::NameRole;
use crate::cursor::{Parse, fail};

/// A parameter as the header of its function gives it.
pub struct Parameter {
    pub ty: Type,
    pub name: Option<Label>,
    pub span: Span,
}

impl Reader<'_> {
    /// Reads from `{` to `}`, into the current body. The header is at `start`.
    pub(super) fn function_body(&mut self, start: usize, parameters: &[Parameter]) -> Parse {
        let opening = Span::new(self.cursor.position(), self.cursor.position() + 1);
        if !self.cursor.eat("{") {
            return self.cursor.expected("'{'").map_err(|error| self.suggesting_attribute(*error));
        }
        self.capacity.reserve_ops(&mut self.module.bodies[self.id], start, &self.cursor);
        self.open_locals();
        self.phis.clear();
        let arguments = parameters
            .iter()
            .map(|parameter| self.define_value(parameter.name, parameter.span, parameter.ty));
        let arguments = arguments.collect::<Parse<Vec<_>>>()?;
        let entry = self.start_block()?;
        self.body().set_arguments(entry, &arguments);
        self.constants = ConstantPool::at(entry);
        // The memo leaves the reader for a while, so that a known line can be borrowed while the reader changes.
        let mut known_lines = std::mem::take(&mut self.known_lines);
        self.block(entry, opening, &mut known_lines)?;
        while !self.cursor.eat("}") {
            if self.cursor.peek_word().starts_with("uselistorder") && !self.at_label() {
                self.skip_use_list_order()?;
                continue;
            }
            let block = self.start_block()?;
            self.block(block, opening, &mut known_lines)?;
        }
        self.known_lines = known_lines;
        self.close_locals()?;
        self.pass_phi_values()
    }

    /// Starts a block, and reads its label if it has one. Before LLVM 9 a numbered label stood only in a comment,
    /// as in `; <label>:7:`.
    fn start_block(&mut self) -> Parse<Block> {
        let start = self.cursor.position();
        let (name, span) = if self.at_label() {
            let (label, _) = self.label_after(0, NameRole::Block)?;
            self.cursor.expect(":")?;
            (Some(label), self.cursor.span_from(start))
        } else {
            let gap = self.cursor.gap();
            let number = self.text[gap.clone()].rfind("<label>:").and_then(|found| {
                let comment = gap.start + self.text[gap.start..gap.start + found].rfind(';')?;
                let digits = gap.start + found + "<label>:".len();
                let length = self.text[digits..].bytes().take_while(u8::is_ascii_digit).count();
                let number = self.text[digits..digits + length].parse().ok()?;
                let span = Span::new(comment, digits + length);
                Some((Some(self.label_from_comment(number, span)?), span))
            });
            number.unwrap_or((None, Span::new(start, start)))
        };
        let block = self.define_block(name, span)?;
        self.body().append_block(Body::ROOT, block);
        if name.is_some() {
            self.mark_line(span);
        }
        Ok(block)
    }

    /// Reads the instructions of a block, up to and including its terminator. `opening` is the function's brace.
    fn block(&mut self, block: Block, opening: Span, known_lines: &mut KnownLines) -> Parse {
        let mut last = None;
        loop {
            let start = self.cursor.position();
            let name = if self.cursor.peek() == b'%' { Some(self.result_name()?) } else { None };
            // The row is replaced unless the line is a debug record. A line that is not kept makes no op.
            let mut op = Draft::new(&llvm::kept::DEBUG_RECORD);
            let mut is_kept = true;
            if !self.read_known_instruction(&mut op, known_lines)? {
                let word_start = self.cursor.position();
                let word = self.cursor.peek_word();
                let row = instruction_row(word);
                if name.is_none() && (row.is_none() || self.cursor.peek_at(word.len()) != b' ') {
                    self.check_block_goes_on(block, last, opening)?;
                }
                if self.cursor.eat("phi") {
                    self.phi(block, name, start, last)?;
                    continue;
                }
                op.def = row.unwrap_or(op.def);
                self.watch_mentions(op.def);
                is_kept = match row {
                    Some(_) => self.instruction(&mut op, word)?,
                    None if self.cursor.peek() == b'#' && name.is_none() => self.debug_record(&mut op)?,
                    None => return Err(self.no_instruction(word)),
                };
                self.remember_instruction(&op, word_start, known_lines);
            }
            if self.cursor.peek() == b',' {
                self.instruction_attachments(&mut op)?;
            }
            let span = self.cursor.span_from(start);
            if std::mem::take(&mut self.links.next_is_musttail) {
                self.check_return_follows(span)?;
            }
            if is_kept || name.is_some() {
                self.append(block, &op, name, span)?;
                last = Some(span);
            }
            if is_kept && op.def.meaning.is_terminator() {
                return Ok(());
            }
        }
    }

    #[inline]
    fn result_name(&mut self) -> Parse<(Label, Span)> {
        let (label, span) = self.local_name(NameRole::Value)?;
        if self.cursor.peek() == b':' {
            return Err(Diagnostic::error(span, "a label is written without its %").into());
        }
        self.cursor.expect("=").map(|()| (label, span))
    }

    /// Creates the draft's op at the end of the block, and defines its result.
    #[inline]
    fn append(&mut self, block: Block, draft: &Draft, name: Option<(Label, Span)>, span: Span) -> Parse {
        let op = self.create(self.id, draft, span);
        self.body().append(block, op);
        self.mark_line(span);
        match (draft.result, name) {
            (Type::VOID, None) => {}
            (Type::VOID, Some((label, span))) => {
                return fail(
                    span,
                    format!(
                        "this instruction gives no value, so it cannot define {}",
                        self.show_label(label)
                    ),
                );
            }
            (ty, name) => {
                let value =
                    self.define_value(name.map(|name| name.0), name.map_or(span, |name| name.1), ty)?;
                self.body().attach_result(op, value);
            }
        }
        self.note_callee(op);
        Ok(())
    }

    /// Fails if what comes next shows that the block has ended without a terminator. `last` is the block's last
    /// instruction so far.
    #[inline]
    fn check_block_goes_on(&mut self, block: Block, last: Option<Span>, opening: Span) -> Parse {
        let has_ended = self.cursor.peek() == b'}' || self.at_label();
        let is_outside = self.cursor.at_end()
            || matches!(self.cursor.peek(), b'@' | b'!' | b'$')
            || matches!(self.cursor.peek_word(), "define" | "declare" | "attributes");
        match (has_ended, is_outside) {
            (true, _) => Err(self.no_terminator(block, last)),
            (false, true) => fail(opening, "this '{' is never closed: a '}' must end the function"),
            (false, false) => Ok(()),
        }
    }

    /// LLVM starts a new block after each terminator, even where no label stands. If `block` is such a block,
    /// returns the terminator before it.
    pub(super) fn terminator_before_unlabelled(&self, block: Block) -> Option<Op> {
        let body = &self.module.bodies[self.id];
        if !body.block_span(block).is_empty() {
            return None;
        }
        let previous = body.block_index(block).checked_sub(1)?;
        body.last_op(body.blocks(Body::ROOT)[previous as usize])
    }

    #[cold]
    fn after_terminator(&self, block: Block, terminator: Op) -> Box<Diagnostic> {
        let body = &self.module.bodies[self.id];
        let terminator = self.module.view(self.id, terminator);
        let first = body.first_op(block).map(|op| body.span(op));
        let word = terminator.llvm_word();
        let message = format!("this instruction comes after the `{word}` that ends its block");
        Diagnostic::error(first.unwrap_or(body.block_span(block)), message)
            .note(terminator.span(), "the block ends here")
            .help(format!(
                "move it above the `{word}`, delete it, or give it a label and a terminator of its own"
            ))
            .into()
    }

    #[cold]
    fn no_terminator(&mut self, block: Block, last: Option<Span>) -> Box<Diagnostic> {
        let body = &self.module.bodies[self.id];
        let here = self.cursor.position();
        let header = Some(body.block_span(block)).filter(|span| !span.is_empty());
        if let Some(terminator) = self.terminator_before_unlabelled(block) {
            return self.after_terminator(block, terminator);
        }
        let name = match header {
            None if body.block_index(block) == 0 => "the entry block".into(),
            _ => format!("the block {}", self.show_label(body.block_label(block))),
        };
        let span = last.or(header).unwrap_or(Span::new(here, here + 1));
        let error = Diagnostic::error(span, format!("{name} has no terminator"));
        Box::new(match self.at_label().then(|| self.label_after(0, NameRole::Block)) {
            Some(Ok((next, _))) => error.help(format!(
                "control never falls through to the next block: end this one with `br label {}`",
                self.show_label(next)
            )),
            _ => error.help("end it with ret, br or unreachable"),
        })
    }
}
