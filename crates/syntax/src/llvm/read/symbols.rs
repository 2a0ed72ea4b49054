//! What functions and globals share: a name, linkage and a place in the file.

use phiground_ir::dialects::llvm::{LINKAGE, VISIBILITY};
use phiground_ir::{Attr, AttrKind, Module, Name, Op, OpDef, Span};

use super::draft::Draft;
use super::names::is_number;
use super::{Reader, faults};
use crate::cursor::{ByteSet, Parse};
use crate::llvm::words::key;

impl Reader<'_> {
    /// Reads a symbol's linkage, preemption, visibility and DLL storage class, each of which is optional.
    pub(super) fn linkage(&mut self, op: &mut Draft) {
        let start = self.cursor.position();
        if !self.eat_case(op, "linkage", LINKAGE) && self.cursor.peek_word().starts_with("linker_private") {
            self.cursor.take(&ByteSet::WORD);
            self.tolerate(self.cursor.span_from(start), faults::OLD_LINKAGE);
            self.set_linkage(op, "private");
        }
        if !self.cursor.eat("dso_preemptable") && self.cursor.eat("dso_local") {
            self.set(op, "dso_local", Attr::UNIT);
        }
        if !self.cursor.eat("default") {
            self.eat_case(op, "visibility_", VISIBILITY);
        }
        if let word @ ("dllimport" | "dllexport") = self.cursor.peek_word() {
            self.cursor.advance(word.len());
            self.set_text(op, key::STORAGE, word);
        }
    }

    /// Reads one clause on where the linker puts the symbol `name`, if one comes next.
    pub(super) fn eat_placement(&mut self, op: &mut Draft, name: Name) -> Parse<bool> {
        let start = self.cursor.position();
        if self.cursor.eat("align") {
            self.alignment_into(op)?;
        } else if self.cursor.eat("section") {
            self.string_into(op, "section")?;
        } else if self.cursor.eat("partition") {
            self.string_into(op, key::PARTITION)?;
        } else if self.cursor.eat("comdat") {
            let comdat = if self.cursor.eat("(") {
                self.comdat_name().and_then(|name| self.cursor.expect(")").map(|()| name))?
            } else {
                name
            };
            self.links.comdat_mentions.push((comdat, self.cursor.span_from(start)));
            let comdat = self.context().intern_attr(AttrKind::String(comdat));
            self.set(op, key::COMDAT, comdat);
        }
        Ok(self.cursor.position() != start)
    }

    /// Adds an op to the file, and makes its body the current one.
    pub(super) fn start_symbol(&mut self, def: &'static OpDef, start: usize) -> Op {
        let file = &mut self.module.bodies[Module::FILE];
        let op = file.create_op(def, &[], &[], Span::new(start, start));
        file.append(self.top, op);
        if def.is_isolated() {
            self.id = self.module.add_body(Module::FILE, op);
        }
        op
    }

    /// Gives a symbol's op its name and its attributes, once its header has been read.
    pub(super) fn finish_symbol(
        &mut self,
        op: Op,
        draft: &mut Draft,
        (name, name_span): (Name, Span),
    ) -> Parse {
        let name = self.unique_name(name, name_span)?;
        if is_number(&self.module.context[name]) {
            let number = self.module.context[name].parse().unwrap_or(u64::MAX);
            if number < self.links.next_symbol_number || number >= u32::MAX.into() {
                self.links.misnumbered_symbol.get_or_insert(name_span);
            }
            self.links.next_symbol_number = number.saturating_add(1);
        }
        let span = self.cursor.span_from(self.module.bodies[Module::FILE].span(op).from as usize);
        self.mark_line(span);
        self.name_symbol(op, draft, name, span);
        Ok(())
    }

    pub(super) fn name_symbol(&mut self, op: Op, draft: &mut Draft, name: Name, span: Span) {
        let text = self.context().intern_attr(AttrKind::String(name));
        self.set(draft, "sym_name", text);
        self.links.symbols.insert(name, op);
        let file = &mut self.module.bodies[Module::FILE];
        file.set_span(op, span);
        file.set_attributes(op, draft.attributes.iter().copied());
    }
}
