//! Globals, aliases and ifuncs.

use phiground_ir::dialects::llvm::{self, LINKAGE, UNNAMED_ADDRESS};
use phiground_ir::{Attr, Body, Diagnostic, Label, Name, Span, Type, Value};

use super::constants::ConstantPool;
use super::draft::Draft;
use super::unquoted::NameRole;
use super::{Reader, faults};
use crate::cursor::Parse;
use crate::llvm::words::key;

const SANITIZER_FLAGS: &[&str] =
    &["no_sanitize_address", "no_sanitize_hwaddress", "sanitize_address_dyninit", "sanitize_memtag"];

impl Reader<'_> {
    /// Reads `@name = ...`.
    pub(super) fn global(&mut self) -> Parse {
        let start = self.cursor.position();
        let mut op = Draft::new(&llvm::GLOBAL);
        let (name, name_span) = self.symbol_name(NameRole::Operand)?;
        self.cursor.expect("=")?;
        let is_declaration = matches!(self.cursor.peek_word(), "external" | "extern_weak");
        self.set_linkage(&mut op, "external");
        self.linkage(&mut op);
        self.storage(&mut op)?;
        let word = self.cursor.peek_word();
        op.def = match word {
            "global" | "constant" => &llvm::GLOBAL,
            "alias" => &llvm::ALIAS,
            "ifunc" => &llvm::IFUNC,
            _ => return self.cursor.expected("global, constant or alias"),
        };
        self.cursor.advance(word.len());
        if word == "alias" && self.skip_alias_of_itself(name_span) {
            return Ok(());
        }
        let global = self.start_symbol(op.def, start);
        match word {
            "alias" => self.alias(&mut op)?,
            "ifunc" => self.ifunc(&mut op)?,
            _ => self.variable(&mut op, word == "constant", is_declaration)?,
        }
        self.check_list_of_constructors(&op, name, name_span)?;
        self.global_details(&mut op, name)?;
        self.finish_symbol(global, &mut op, (name, name_span))?;
        self.check_symbol(global, !is_declaration, name_span)
    }

    pub(super) fn set_linkage(&mut self, op: &mut Draft, word: &str) {
        if let Some(linkage) = LINKAGE.attr_for(self.context(), word) {
            self.set(op, "linkage", linkage);
        }
    }

    /// Reads what may stand between a global's linkage and its keyword.
    fn storage(&mut self, op: &mut Draft) -> Parse {
        if self.cursor.eat("thread_local") {
            self.set(op, "thread_local_", Attr::UNIT);
            if self.cursor.peek() == b'(' {
                let mut model = self.cursor;
                model.advance(1);
                if !matches!(model.peek_word(), "localdynamic" | "initialexec" | "localexec") {
                    return model.expected("localdynamic, initialexec or localexec");
                }
                let model = self.bracketed(b'(')?;
                self.set_text(op, key::THREAD_MODEL, &model);
            }
        }
        self.eat_case(op, "unnamed_addr", UNNAMED_ADDRESS);
        if let space @ 1.. = self.address_space()? {
            self.set_int(op, "addr_space", space.into(), Type::I32);
        }
        if self.cursor.eat("externally_initialized") {
            self.set(op, "externally_initialized", Attr::UNIT);
        }
        Ok(())
    }

    fn variable(&mut self, op: &mut Draft, is_constant: bool, is_declaration: bool) -> Parse {
        let ty = self.ty()?;
        self.set_type(op, "global_type", ty);
        if is_constant {
            self.set(op, "constant", Attr::UNIT);
        }
        if is_declaration {
            return Ok(());
        }
        if self.cursor.at_end() || self.cursor.peek() == b',' || super::file::at_definition(self.cursor) {
            let error = self.cursor.missing::<()>("an initial value").unwrap_err();
            return Err(error.help("a global that is defined elsewhere is written `external global`").into());
        }
        match self.literal(ty)? {
            Some(literal) => self.set(op, "value", literal),
            None => self.initializer(|this| this.constant(ty))?,
        }
        Ok(())
    }

    /// Fails if the entries of `llvm.global_ctors` or `llvm.global_dtors` have the older two fields, which LLVM 22
    /// refuses.
    fn check_list_of_constructors(&self, op: &Draft, name: Name, span: Span) -> Parse {
        let context = &self.module.context;
        if !matches!(&context[name], "llvm.global_ctors" | "llvm.global_dtors") {
            return Ok(());
        }
        let entry =
            op.attributes.iter().find_map(|attribute| context[context[attribute.value].as_type()?].member(0));
        if entry.is_some_and(|entry| context[entry].member(2).is_none()) {
            let error = Diagnostic::error(span, "in LLVM 22 each entry of this list has three fields");
            return Err(error.help("add `ptr` to its struct type, and `ptr null` to each entry").into());
        }
        Ok(())
    }

    fn alias(&mut self, op: &mut Draft) -> Parse {
        // Older text has the linkage after the word `alias`.
        let linkage = self.cursor.position();
        self.linkage(op);
        if self.cursor.position() != linkage {
            self.tolerate(self.cursor.span_from(linkage), faults::OLD_ALIAS);
        }
        let start = self.cursor.position();
        let (ty, pointee) = self.any_type()?;
        if self.cursor.peek() != b','
            && let Some(pointee) = pointee
        {
            self.tolerate(self.cursor.span_from(start), faults::OLD_ALIAS);
            self.set_type(op, "alias_type", pointee);
            return self.initializer(|this| this.constant(ty));
        }
        self.set_type(op, "alias_type", ty);
        self.cursor.expect(",")?;
        self.initializer(|this| {
            if super::instructions::is_instruction(this.cursor.peek_word()) {
                this.constant_expression()
            } else {
                this.ty().and_then(|ty| this.constant(ty))
            }
        })
    }

    fn ifunc(&mut self, op: &mut Draft) -> Parse {
        let (ty, _) = self.any_type()?;
        self.set_type(op, "i_func_type", ty);
        self.set_type(op, "resolver_type", Type::PTR);
        self.cursor.expect(",")?;
        self.symbol_into(op, "resolver")
    }

    /// Fills the current body with a block that returns the constant.
    fn initializer(&mut self, constant: impl FnOnce(&mut Self) -> Parse<Value>) -> Parse {
        let start = self.cursor.position();
        let block = self.body().create_block(Label::None, Span::new(start, start));
        self.body().append_block(Body::ROOT, block);
        self.constants = ConstantPool::at(block);
        let value = constant(self)?;
        let span = self.cursor.span_from(start);
        let end = self.body().create_op(&llvm::RETURN, &[value], &[], span);
        self.body().append(block, end);
        Ok(())
    }

    /// Reads the clauses, the metadata and the attributes that end a global's definition.
    fn global_details(&mut self, op: &mut Draft, name: Name) -> Parse {
        let mut details = String::new();
        while self.eat_comma() {
            let start = self.cursor.position();
            let word = self.cursor.peek_word();
            if self.cursor.eat("code_model") {
                let before = self.cursor;
                if !matches!(self.cursor.quoted()?, "tiny" | "small" | "kernel" | "medium" | "large") {
                    return before.expected("the model tiny, small, kernel, medium or large");
                }
            } else if SANITIZER_FLAGS.contains(&word) {
                self.cursor.advance(word.len());
            } else if self.eat_placement(op, name)? {
                continue;
            } else {
                return self.cursor.expected("align, section or comdat");
            }
            details.extend([if details.is_empty() { "" } else { ", " }, &self.kept_from(start)]);
        }
        self.set_text(op, key::DETAILS, &details);
        let attachments = self.attachments()?;
        self.set_text(op, key::METADATA, &attachments);
        self.function_attributes(op)
    }
}
