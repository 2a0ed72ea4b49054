//! Reading the headers of functions.

use phiground_ir::dialects::llvm::{self, UNNAMED_ADDRESS};
use phiground_ir::{FunctionMark, Label, Module, Name, Span, Type, TypeKind};
use rustc_hash::FxHashSet;

use super::attribute_rules::{Attributed, Signature};
use super::blocks::Parameter;
use super::draft::Draft;
use super::link::SymbolUse;
use super::unquoted::NameRole;
use super::{Reader, faults};
use crate::cursor::{ByteSet, Parse, fail};
use crate::llvm::intrinsics::Intrinsic;
use crate::llvm::words::key;

/// What may follow the attributes of a function, in LLVM's order.
const CLAUSES: &[&str] =
    &["section", "partition", "comdat", "align", "gc", "prefix", "prologue", "personality"];

impl Reader<'_> {
    /// Reads a `define` or a `declare`.
    pub(super) fn function(&mut self) -> Parse {
        let start = self.cursor.position();
        let mut op = Draft::new(&llvm::FUNC);
        let has_body = self.cursor.take(&ByteSet::WORD) == "define";
        self.id = Module::FILE;
        if !has_body {
            self.function_attachments(&mut op)?;
        }
        self.linkage(&mut op);
        self.calling_convention(&mut op)?;
        let result_start = self.cursor.position();
        let attributes = self.parameter_attributes(None)?;
        self.set_parameters(&mut op, "res_attrs", &[attributes]);
        let (result, _) = self.any_type()?;
        let attributed_result =
            Attributed { attributes, ty: result, span: self.cursor.span_from(result_start) };
        let (name, name_span) = self.symbol_name(NameRole::Callee)?;
        let (parameters, variadic) = self.parameters(&mut op, attributed_result, name)?;
        if !has_body {
            self.check_declared_names(&parameters);
        }
        let inputs: Box<[Type]> = parameters.iter().map(|parameter| parameter.ty).collect();
        let is_outdated = !has_body && self.is_outdated_intrinsic(name, result, &inputs);
        let ty =
            self.intern_within_limit(TypeKind::LlvmFunction { result, parameters: inputs, variadic }, start)?;
        self.set_type(&mut op, "function_type", ty);
        self.function_details(&mut op, name)?;
        if has_body {
            self.function_attachments(&mut op)?;
        } else if self.cursor.peek() == b'{' {
            return fail(
                Span::new(start, start + "declare".len()),
                "a function with a body starts with define",
            );
        }
        if is_outdated {
            self.links.outdated_intrinsics.insert(name, ty);
            return Ok(());
        }
        if !has_body && self.is_known_function(name, ty, name_span) {
            return Ok(());
        }
        self.links.has_declarations |= !has_body;
        let function = self.start_symbol(op.def, start);
        self.finish_symbol(function, &mut op, (name, name_span))?;
        self.check_symbol(function, has_body, name_span)?;
        if has_body {
            self.function_body(start, &parameters)?;
            if let Some(map) = &mut self.map {
                map.functions.push(FunctionMark { span: self.cursor.span_from(start), body: self.id });
            }
        }
        Ok(())
    }

    /// Whether a declaration is that of an intrinsic in an older form. Such a declaration is dropped, since the
    /// printer declares the intrinsics that it calls as LLVM 22 has them.
    fn is_outdated_intrinsic(&self, name: Name, result: Type, inputs: &[Type]) -> bool {
        let context = &self.module.context;
        let name = &self.module.context[name];
        let differs = |intrinsic: Intrinsic| {
            intrinsic.argument_count() != inputs.len() || intrinsic.full_name(context, result, inputs) != name
        };
        name.starts_with("llvm.dbg.") || Intrinsic::named(name).is_some_and(differs)
    }

    /// Reads the parameters of the function `name`, and says whether they end in `...`.
    fn parameters(
        &mut self,
        op: &mut Draft,
        result: Attributed,
        name: Name,
    ) -> Parse<(Vec<Parameter>, bool)> {
        let mut parameters = Vec::new();
        let mut attributed = Vec::new();
        let mut variadic = false;
        self.cursor.expect("(")?;
        self.list(")", |this| {
            variadic = this.eat_variadic()?;
            if !variadic {
                let start = this.cursor.position();
                let (ty, pointee) = this.type_and_pointee()?;
                this.needs_fields_of(ty, start);
                let attributes = this.parameter_attributes(pointee)?;
                attributed.push(Attributed { attributes, ty, span: this.cursor.span_from(start) });
                let name =
                    (this.cursor.peek() == b'%').then(|| this.local_name(NameRole::Value)).transpose()?;
                let span = name.map_or(this.cursor.span_from(start), |name| name.1);
                parameters.push(Parameter { ty, name: name.map(|name| name.0), span });
            }
            Ok(())
        })?;
        let is_built_in = self.module.context[name].starts_with("llvm.");
        self.check_signature_types(result, &attributed, is_built_in)?;
        self.check_attributes(
            result,
            &attributed,
            Signature { is_call: false, is_built_in, fixed: attributed.len() },
        )?;
        let attributes: Vec<_> = attributed.iter().map(|parameter| parameter.attributes).collect();
        self.set_parameters(op, "arg_attrs", &attributes);
        Ok((parameters, variadic))
    }

    /// A declaration is printed without the names of its parameters, but LLVM holds them to the usual rules.
    fn check_declared_names(&mut self, parameters: &[Parameter]) {
        let mut names = FxHashSet::default();
        let mut next_number = 0;
        for parameter in parameters {
            match parameter.name.unwrap_or(Label::Number(next_number)) {
                Label::Number(number) if number >= next_number => next_number = number.saturating_add(1),
                name @ Label::Text(_) if names.insert(name) => {}
                _ => self.tolerate(parameter.span, faults::REPEATED_PARAMETER),
            }
        }
    }

    /// Reads what follows a function's parameters: its attributes, and the clauses of [`CLAUSES`].
    fn function_details(&mut self, op: &mut Draft, name: Name) -> Parse {
        self.eat_case(op, "unnamed_addr", UNNAMED_ADDRESS);
        self.code_address_space(op)?;
        let mut attributes = String::new();
        let mut details = String::new();
        let mut last_data = "";
        let first = self.cursor.position();
        let mut latest_clause = None;
        loop {
            let start = self.cursor.position();
            self.more_function_attributes(&mut attributes)?;
            if self.cursor.position() != start && latest_clause.is_some() {
                self.tolerate(self.cursor.span_from(start), faults::CLAUSE_OUT_OF_ORDER);
            }
            let clause_start = self.cursor.position();
            let word = self.cursor.peek_word();
            // An alignment may also stand among the attributes.
            if word != "align" || latest_clause.is_some() {
                let clause = CLAUSES.iter().position(|&clause| clause == word);
                if clause.is_some() && clause <= latest_clause {
                    self.tolerate(
                        Span::new(clause_start, clause_start + word.len()),
                        faults::CLAUSE_OUT_OF_ORDER,
                    );
                }
                latest_clause = latest_clause.max(clause);
            }
            if self.cursor.eat("gc") {
                self.string_into(op, "garbageCollector")?;
            } else if let word @ ("prefix" | "prologue") = self.cursor.peek_word() {
                let start = self.cursor.position();
                // The words are compared as text, in which "prefix" comes before "prologue".
                if std::mem::replace(&mut last_data, word) >= word {
                    let message = "a function has at most one prefix, and after that at most one prologue";
                    return fail(Span::new(start, start + word.len()), message);
                }
                self.cursor.advance(word.len());
                let ty = self.ty()?;
                self.kept_constant_of(ty)?;
                details.extend([if details.is_empty() { "" } else { " " }, &self.kept_from(start)]);
            } else if self.cursor.eat("personality") {
                self.symbol_into(op, "personality")?;
            } else if !self.eat_placement(op, name)? && self.cursor.position() == start {
                self.note_function_attributes(&attributes, false, self.cursor.span_from(first));
                self.set_text(op, key::ATTRIBUTES, &attributes);
                self.set_text(op, key::DETAILS, &details);
                return Ok(());
            }
        }
    }

    /// Reads the address space of a function or a callee. On a target whose code has an address space of its own,
    /// even `addrspace(0)` matters, so it is kept if it is written.
    pub(super) fn code_address_space(&mut self, op: &mut Draft) -> Parse<u32> {
        let start = self.cursor.position();
        let space = self.address_space()?;
        if self.cursor.position() != start {
            self.set_text(op, key::ADDRESS_SPACE, &format!("addrspace({space})"));
        }
        Ok(space)
    }

    /// Reads `ptr @function`, which old text wraps in a cast.
    pub(super) fn symbol_into(&mut self, op: &mut Draft, key: &str) -> Parse {
        let pointer = self.ty()?;
        if pointer != Type::PTR {
            self.set_type(op, key::POINTER_TYPE, pointer);
        }
        let is_cast = self.cursor.eat("bitcast");
        if is_cast {
            self.cursor.expect("(")?;
            self.ty()?;
        }
        let (name, span) = self.symbol_name(NameRole::Operand)?;
        if is_cast {
            self.cursor.expect("to")?;
            self.ty()?;
            self.cursor.expect(")")?;
        }
        let ty = TypeKind::LlvmFunction { result: Type::I32, parameters: [].into(), variadic: true };
        let ty = self.context().intern_type(ty);
        let symbol = self.context().symbol_attr(name);
        self.links.mention(name, span, SymbolUse::Function(ty));
        self.set(op, key, symbol);
        Ok(())
    }
}
