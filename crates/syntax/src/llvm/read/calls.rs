//! Calls, invokes and inline assembly, and the calls of intrinsics that become ops.

use phiground_ir::dialects::llvm::{self, kept};
use phiground_ir::table::{Marker, PropertyKind};
use phiground_ir::{Attr, AttrKind, Meaning, Name, Span, Type, TypeKind, plural};
use smallvec::SmallVec;

use super::Reader;
use super::attribute_rules::{Attributed, Signature};
use super::draft::Draft;
use super::link::SymbolUse;
use super::unquoted::NameRole;
use crate::cursor::{Parse, fail};
use crate::llvm::intrinsics::Intrinsic;
use crate::llvm::words::{ASM_FLAGS, key};

const UPGRADED: &str = "this intrinsic took other arguments before LLVM 22, and is read in its new form";

#[derive(Clone, Copy)]
enum Callee {
    Symbol(Name, Span),
    Intrinsic(Intrinsic, Name),
    /// A pointer, or inline assembly.
    Other,
}

#[derive(Default)]
struct Arguments {
    /// The type of each argument, including the immediates, which become attributes of an intrinsic's op.
    types: SmallVec<[Type; 8]>,
    /// The arguments that become operands.
    operands: SmallVec<[Attributed; 8]>,
    has_metadata_node: bool,
}

impl Arguments {
    fn attributes(&self) -> SmallVec<[Option<Attr>; 8]> {
        self.operands.iter().map(|operand| operand.attributes).collect()
    }
}

/// What a call says before its callee.
struct CallHead {
    /// The type of the result, or the whole type of the callee.
    written: Type,
    result_attributes: Option<Attr>,
    /// The callee's address space.
    space: u32,
}

impl Reader<'_> {
    /// Reads a `call`, `invoke` or `callbr` from its first word. Returns false if the call is dropped and makes no
    /// op.
    pub(super) fn call(&mut self, op: &mut Draft) -> Parse<bool> {
        let start = self.cursor.position();
        let CallHead { written, result_attributes, space } = self.call_head(op)?;
        let (result, variadic, fixed) = match &self.module.context[written] {
            TypeKind::LlvmFunction { result, variadic, parameters } => (*result, *variadic, parameters.len()),
            _ => (written, false, usize::MAX),
        };
        op.result = result;
        if self.module.context.lookup(&op.attributes, "fastmathFlags").is_some() {
            self.check_fast_math(result, start)?;
        }
        let attributed_result =
            Attributed { attributes: result_attributes, ty: result, span: self.cursor.span_from(start) };
        let is_assembly = self.cursor.peek() == b'a' && self.cursor.peek_word() == "asm";
        let mut callee = self.callee(op, space)?;
        if let Callee::Symbol(name, _) = callee
            && op.def == &llvm::CALL
            && let Some(kind) = self.module.context[name].strip_prefix("llvm.dbg.").map(str::to_owned)
        {
            return self.debug_call(op, &kind, start);
        }
        let arguments = self.arguments(op, &mut callee)?;
        let ty = self.callee_type(written, &arguments.types, start)?;
        if variadic {
            self.set_type(op, "var_callee_type", ty);
        }
        let span = self.cursor.span_from(start);
        let is_built_in = match callee {
            Callee::Symbol(name, _) => {
                self.check_intrinsic_call(op, name, &arguments.types, span)?;
                self.module.context[name].starts_with("llvm.")
            }
            Callee::Intrinsic(..) => self.check_intrinsic_op(op, span).map(|()| true)?,
            Callee::Other if is_assembly => {
                self.check_assembly_constraints(op, &arguments.operands, span).map(|()| true)?
            }
            Callee::Other => false,
        };
        self.check_attributes(
            attributed_result,
            &arguments.operands,
            Signature { is_call: true, is_built_in, fixed },
        )?;
        self.set_parameters(op, "arg_attrs", &arguments.attributes());
        self.function_attributes(op)?;
        self.bundles(op)?;
        self.call_targets(op)?;
        match callee {
            _ if arguments.has_metadata_node && self.omissions.metadata => return Ok(false),
            Callee::Symbol(name, span) => {
                self.links.mention(name, span, SymbolUse::Function(ty));
                self.links.next_call = Some((name, ty));
            }
            Callee::Intrinsic(intrinsic, name) => {
                let is_kept = self.finish_intrinsic(op, intrinsic, &arguments, start)?;
                self.links.next_call = is_kept.then_some((name, ty));
                return Ok(is_kept);
            }
            Callee::Other => {}
        }
        Ok(true)
    }

    /// Reads a call up to its callee.
    fn call_head(&mut self, op: &mut Draft) -> Parse<CallHead> {
        self.links.next_is_musttail = self.cursor.peek() == b'm';
        if self.eat_case(op, "TailCallKind", llvm::TAIL_CALL) {
            self.cursor.expect("call")?
        } else {
            self.cursor.advance(self.cursor.peek_word().len())
        }
        self.flags(op)?;
        self.calling_convention(op)?;
        let attributes = self.parameter_attributes(None)?;
        self.set_parameters(op, "res_attrs", &[attributes]);
        let space = self.code_address_space(op)?;
        // Before LLVM 3.7 a call gave the type of the pointer to its callee.
        let start = self.cursor.position();
        let written = match self.any_type()? {
            (_, Some(pointee))
                if matches!(self.module.context[pointee], TypeKind::LlvmFunction { variadic: true, .. }) =>
            {
                self.links.next_old_call = Some(self.cursor.span_from(start));
                pointee
            }
            (ty, _) => ty,
        };
        Ok(CallHead { written, result_attributes: attributes, space })
    }

    fn callee(&mut self, op: &mut Draft, space: u32) -> Parse<Callee> {
        if self.cursor.eat("asm") {
            return self.inline_assembly(op).map(|()| Callee::Other);
        }
        if op.def == &kept::CALLBR {
            return self.cursor.expected("'asm'");
        }
        if self.cursor.peek() != b'@' {
            let pointer = self.context().intern_type(TypeKind::Pointer { space });
            return self.operand_of(op, pointer).map(|()| Callee::Other);
        }
        let (name, span) = self.symbol_name(NameRole::Callee)?;
        if op.def == &llvm::CALL
            && let Some(intrinsic) = Intrinsic::named(&self.module.context[name])
        {
            op.def = intrinsic.def;
            return Ok(Callee::Intrinsic(intrinsic, name));
        }
        let symbol = self.context().symbol_attr(name);
        self.set(op, "callee", symbol);
        Ok(Callee::Symbol(name, span))
    }

    fn inline_assembly(&mut self, op: &mut Draft) -> Parse {
        op.def = match op.def.meaning {
            Meaning::Call => &llvm::INLINE_ASM,
            Meaning::Invoke => &kept::INVOKE_ASM,
            _ => op.def,
        };
        for (word, key) in ASM_FLAGS {
            if self.cursor.eat(word) {
                self.set(op, key, Attr::UNIT);
            }
        }
        if self.cursor.eat("inteldialect") {
            self.set_int(op, "asm_dialect", 1, Type::I64);
        }
        if self.cursor.eat("unwind") {
            self.set(op, key::MAY_UNWIND, Attr::UNIT);
        }
        self.string_into(op, "asm_string")?;
        self.cursor.expect(",")?;
        self.string_into(op, "constraints")
    }

    fn arguments(&mut self, op: &mut Draft, callee: &mut Callee) -> Parse<Arguments> {
        let mut arguments = Arguments::default();
        self.cursor.expect("(")?;
        self.list(")", |this| {
            // A `musttail` call hands its function's own variable arguments on.
            if this.cursor.peek() == b'.'
                && op.attributes.iter().any(|attribute| this.is_musttail(attribute.value))
            {
                this.set(op, key::FORWARDS_VARIADIC, Attr::UNIT);
                return this.cursor.expect("...");
            }
            let start = this.cursor.position();
            let (ty, pointee) = this.type_and_pointee()?;
            let attributes = this.parameter_attributes(pointee)?;
            if let Callee::Intrinsic(intrinsic, _) = callee {
                if this.skip_old_argument(op, arguments.types.len(), ty, start)? {
                    return Ok(());
                }
                if intrinsic.immediate(arguments.types.len()) == Some("len")
                    && !matches!(this.cursor.peek(), b'0'..=b'9' | b'-')
                    && let Some(variant) = intrinsic.with_variable_length()
                {
                    *intrinsic = variant;
                    op.def = variant.def;
                }
                if let Some(key) = intrinsic.immediate(arguments.types.len()) {
                    arguments.types.push(ty);
                    return this.immediate(op, key, ty, start);
                }
            }
            arguments.types.push(ty);
            arguments.operands.push(Attributed { attributes, ty, span: this.cursor.span_from(start) });
            if !this.is_metadata(ty) {
                return this.operand_of(op, ty);
            }
            arguments.has_metadata_node |= this.cursor.peek_at(1).is_ascii_digit();
            this.metadata_argument(ty).map(|value| op.operands.push(value))
        })?;
        Ok(arguments)
    }

    fn is_musttail(&self, attr: Attr) -> bool {
        llvm::TAIL_CALL
            .case_of(&self.module.context, attr)
            .is_some_and(|case| llvm::TAIL_CALL.words()[case] == "musttail")
    }

    /// Moves past an argument that an intrinsic no longer has, and returns whether it did. The size of a lifetime
    /// and the alignment of a copy were once arguments, and both are only hints.
    fn skip_old_argument(&mut self, op: &Draft, position: usize, ty: Type, start: usize) -> Parse<bool> {
        let is_old = match op.def.meaning {
            Meaning::Marker(Marker::LifetimeStart | Marker::LifetimeEnd) => position == 0 && ty == Type::I64,
            Meaning::MemSet | Meaning::MemCopy | Meaning::MemMove => position == 3 && ty == Type::I32,
            _ => false,
        };
        let is_skipped = is_old && self.number(ty)?.is_some();
        if is_skipped {
            self.assume(self.cursor.span_from(start), UPGRADED);
            self.links.has_old_intrinsics = true;
        }
        Ok(is_skipped)
    }

    /// Reads an argument that must be a constant, and stores it as the attribute `key`.
    fn immediate(&mut self, op: &mut Draft, key: &str, ty: Type, start: usize) -> Parse {
        let Some(number) = self.number(ty)? else { return self.cursor.expected("a constant number") };
        if let Some(PropertyKind::Int(wanted)) = op.def.property(key).map(|property| property.kind)
            && wanted != ty
        {
            return fail(
                self.cursor.span_from(start),
                format!("this argument must be an {}", self.show(wanted)),
            );
        }
        let value = self.number_attr(number, ty);
        self.set(op, key, value);
        Ok(())
    }

    /// The callee's type: the one that is `written`, or else that of the result and the arguments.
    fn callee_type(&mut self, written: Type, arguments: &[Type], start: usize) -> Parse<Type> {
        let TypeKind::LlvmFunction { parameters, variadic, .. } = &self.module.context[written] else {
            let kind =
                TypeKind::LlvmFunction { result: written, parameters: arguments.into(), variadic: false };
            return self.intern_within_limit(kind, start);
        };
        if **parameters == *arguments || *variadic && arguments.starts_with(parameters) {
            return Ok(written);
        }
        let passed = self.module.context.show_types(arguments.iter().copied());
        let ty = self.show(written);
        fail(self.cursor.span_from(start), format!("this call passes {passed} to a function of type {ty}"))
    }

    /// Reads `[ "tag"(i32 1), ... ]`, if it comes next.
    fn bundles(&mut self, op: &mut Draft) -> Parse {
        if !self.cursor.eat("[") {
            return Ok(());
        }
        if self.cursor.peek() == b']' {
            return self.cursor.expected("an operand bundle");
        }
        let mut tags = Vec::new();
        let mut sizes = Vec::new();
        self.list("]", |this| {
            let before = op.operands.len();
            tags.push(this.string_attr()?);
            this.cursor.expect("(")?;
            this.list(")", |this| {
                let ty = this.ty()?;
                let value = if this.is_metadata(ty) { this.metadata_argument(ty) } else { this.value(ty) };
                value.map(|value| op.operands.push(value))
            })?;
            sizes.push((op.operands.len() - before) as i128);
            Ok(())
        })?;
        let tags = self.context().intern_attr(AttrKind::Array(tags.into()));
        self.set(op, "op_bundle_tags", tags);
        self.set_numbers(op, "op_bundle_sizes", Type::I32, &sizes);
        Ok(())
    }

    fn call_targets(&mut self, op: &mut Draft) -> Parse {
        if !op.def.meaning.is_terminator() {
            return Ok(());
        }
        self.cursor.expect("to")?;
        self.target(op)?;
        if op.def == &kept::CALLBR {
            return self.targets(op);
        }
        self.cursor.expect("unwind")?;
        self.target(op)
    }

    /// Checks the arguments of an intrinsic's op, and upgrades an older form. Returns false if the call is dropped.
    fn finish_intrinsic(
        &mut self,
        op: &mut Draft,
        intrinsic: Intrinsic,
        arguments: &Arguments,
        start: usize,
    ) -> Parse<bool> {
        let span = self.cursor.span_from(start);
        let wanted = intrinsic.argument_count();
        // LLVM still reads the older `ctlz` and `cttz`, which had no second argument and never gave poison.
        let counts_zeros = op.def == &llvm::CTLZ || op.def == &llvm::CTTZ;
        if counts_zeros && arguments.types.len() == 1 && op.operands.len() == 1 {
            self.assume(span, UPGRADED);
            self.set_int(op, "is_zero_poison", 0, Type::I1);
        } else if arguments.types.len() != wanted {
            return fail(span, format!("this intrinsic takes {}", plural(wanted, "argument")));
        }
        // Of the intrinsics' ops only `assume` has room for bundles. On Windows, any call inside an exception
        // handler has a bundle that names the handler.
        if op.operands.len() > arguments.operands.len() && op.def != &llvm::ASSUME {
            return self.intrinsic_as_call(op, intrinsic, arguments, start).map(|()| true);
        }
        let Some(source) = op.operands.first().and_then(|&first| self.body().defining_op(first)) else {
            return Ok(!self.is_old_lifetime(op));
        };
        if op.def == &llvm::THREADLOCAL_ADDRESS
            && let Some(name) = self.module.view(self.id, source).symbol("global_name")
        {
            self.links.thread_locals.entry(name).or_insert(span);
        }
        if self.is_old_lifetime(op) {
            // A lifetime marker could once take any pointer, such as a cast of a slot. Now it must take the slot
            // itself, so a marker of anything else is dropped.
            let cast = self.module.view(self.id, source);
            if cast.def() == &llvm::BITCAST {
                op.operands[0] = cast.operands()[0];
            }
            let body = self.body();
            return Ok(body
                .defining_op(op.operands[0])
                .is_some_and(|slot| body.meaning(slot) == Meaning::Alloca));
        }
        Ok(true)
    }

    fn is_old_lifetime(&self, op: &Draft) -> bool {
        self.links.has_old_intrinsics && (op.def == &llvm::LIFETIME_START || op.def == &llvm::LIFETIME_END)
    }

    /// Turns the op back into the call that it was written as.
    fn intrinsic_as_call(
        &mut self,
        op: &mut Draft,
        intrinsic: Intrinsic,
        arguments: &Arguments,
        start: usize,
    ) -> Parse {
        let mut attributes = arguments.attributes();
        for (position, &ty) in arguments.types.iter().enumerate() {
            let context = &self.module.context;
            let is_immediate =
                |key| op.attributes.iter().position(|attribute| &context[attribute.name] == key);
            if let Some(found) = intrinsic.immediate(position).and_then(is_immediate) {
                let literal = op.attributes.remove(found).value;
                op.operands.insert(position, self.literal_constant(literal, ty, start));
                attributes.insert(position, None);
            }
        }
        let name = intrinsic.full_name(&self.module.context, op.result, &arguments.types);
        let name = self.context().name(&name);
        let ty = self.callee_type(op.result, &arguments.types, start)?;
        let symbol = self.context().symbol_attr(name);
        op.def = &llvm::CALL;
        self.set(op, "callee", symbol);
        self.set_parameters(op, "arg_attrs", &attributes);
        self.links.mention(name, self.cursor.span_from(start), SymbolUse::Function(ty));
        Ok(())
    }
}
