//! Calls of functions, of inline assembly and of intrinsics.

use phiground_ir::dialects::llvm::{self, kept};
use phiground_ir::{Attr, AttrKind, Meaning, OpRef, Parameter, Type, Value, write_llvm_symbol, write_quoted};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Printer;
use crate::llvm::intrinsics::Intrinsic;
use crate::llvm::words::{ASM_FLAGS, key};
use crate::output::Print;

/// An argument of an intrinsic, put back in its place among the others.
enum IntrinsicArgument {
    Immediate(Attr),
    Operand { index: usize, value: Value },
}

impl Printer<'_> {
    pub(super) fn call(&mut self, op: OpRef) -> &mut Self {
        let result = op.results().first().map_or(Type::VOID, |&result| op.body.type_of(result));
        if let Some(case @ 1..) =
            op.attr("TailCallKind").and_then(|attr| llvm::TAIL_CALL.case_of(self.context, attr))
        {
            self.put(llvm::TAIL_CALL.words()[case]).put(" ");
        }
        self.put(if op.meaning().is_terminator() { op.llvm_word() } else { "call" }).put(" ").flags(op);
        self.convention_and_result_attributes(op).text(op, "", key::ADDRESS_SPACE, " ");
        self.ty(op.type_attr("var_callee_type").unwrap_or(result)).put(" ");
        let bundled = op.numbers("op_bundle_sizes").iter().sum::<i128>() as usize;
        let (own, bundled) = op.operands().split_at(op.operands().len() - bundled);
        match (op.meaning(), op.callee()) {
            (_, Some(name)) => self.symbol(name).arguments(op, own),
            (Meaning::Call | Meaning::Invoke, None) => self.value(own[0]).arguments(op, &own[1..]),
            _ if let Some(intrinsic) = Intrinsic::of(op.def()) => self.intrinsic(op, intrinsic, result, own),
            _ => self.inline_assembly(op).arguments(op, own),
        };
        self.text(op, " ", key::ATTRIBUTES, "").bundles(op, bundled);
        match *op.body.edges(op.op) {
            [next, ..] if op.def() == &kept::CALLBR => {
                self.put("\n          to ").target(next).put(" [").targets(op, 1).put("]")
            }
            [normal, unwind] => self.put("\n          to ").target(normal).put(" unwind ").target(unwind),
            _ => self,
        }
    }

    /// Prints the calling convention and the attributes of the result, with a space after each.
    pub(super) fn convention_and_result_attributes(&mut self, op: OpRef) -> &mut Self {
        if let Some(convention) = op.calling_convention() {
            self.put(convention).put(" ");
        }
        self.parameter_attributes(op.result_parameter(), "", " ")
    }

    /// Prints each attribute of a parameter between `before` and `after`.
    pub(super) fn parameter_attributes(
        &mut self,
        parameter: Parameter,
        before: &str,
        after: &str,
    ) -> &mut Self {
        let context = self.context;
        for attribute in parameter.attributes {
            let word = &context[attribute.name];
            let word = word.strip_prefix("llvm.").or(word.strip_prefix("ll.")).unwrap_or(word);
            self.put(before).put(word);
            match context[attribute.value] {
                AttrKind::Int { value, .. } if word == "align" => self.put(" ").number(value as u64),
                AttrKind::Int { value, .. } => self.put("(").number(value as u64).put(")"),
                AttrKind::Type(ty) => self.put("(").ty(ty).put(")"),
                AttrKind::String(text) => self.put(&context[text]),
                _ => self,
            }
            .put(after);
        }
        self
    }

    fn arguments(&mut self, op: OpRef, arguments: &[Value]) -> &mut Self {
        self.put("(")
            .list(arguments.iter().enumerate(), |this, (index, &value)| this.argument(op, index, value));
        self.flag(op, key::FORWARDS_VARIADIC, if arguments.is_empty() { "..." } else { ", ..." }).put(")")
    }

    fn argument(&mut self, op: OpRef, index: usize, value: Value) -> &mut Self {
        self.ty(op.body.type_of(value))
            .parameter_attributes(op.parameter(index), " ", "")
            .put(" ")
            .value(value)
    }

    /// Prints the callee and the arguments of an op that stands for a call of an intrinsic.
    fn intrinsic(&mut self, op: OpRef, intrinsic: Intrinsic, result: Type, operands: &[Value]) -> &mut Self {
        let mut operands = operands.iter().copied().enumerate();
        let argument = |position| match intrinsic.immediate(position) {
            Some(key) => op
                .attr(key)
                .and_then(|attr| Some((op.context[attr].value_type()?, IntrinsicArgument::Immediate(attr)))),
            None => operands
                .next()
                .map(|(index, value)| (op.body.type_of(value), IntrinsicArgument::Operand { index, value })),
        };
        let arguments: SmallVec<[_; 4]> = (0..intrinsic.argument_count()).filter_map(argument).collect();
        let types: Vec<Type> = arguments.iter().map(|argument| argument.0).collect();
        let name = intrinsic.full_name(self.context, result, &types);
        write_llvm_symbol(&mut self.out.text, '@', &name);
        self.intrinsics.entry(name).or_insert((result, types));
        self.put("(").list(arguments, |this, argument| match argument {
            (ty, IntrinsicArgument::Immediate(literal)) => this.ty(ty).put(" ").literal(literal, ty),
            (_, IntrinsicArgument::Operand { index, value }) => this.argument(op, index, value),
        });
        self.put(")")
    }

    /// Declares the intrinsics that the module calls but does not declare, such as those that a pass has added.
    pub(super) fn missing_declarations(&mut self) {
        let declared: FxHashSet<_> =
            self.module.functions().filter_map(|(function, _)| function.symbol_name()).collect();
        for (name, (result, parameters)) in std::mem::take(&mut self.intrinsics) {
            if self.context.find_name(&name).is_none_or(|name| !declared.contains(&name)) {
                write_llvm_symbol(&mut self.put("\ndeclare ").ty(result).put(" ").out.text, '@', &name);
                self.put("(").list(parameters, Self::ty).put(")\n");
            }
        }
    }

    fn inline_assembly(&mut self, op: OpRef) -> &mut Self {
        self.put("asm");
        for (word, _) in ASM_FLAGS.iter().filter(|row| op.flag(row.1)) {
            self.put(" ").put(word);
        }
        self.flag(op, "asm_dialect", " inteldialect").flag(op, key::MAY_UNWIND, " unwind");
        self.quoted(op, " ", "asm_string").quoted(op, ", ", "constraints")
    }

    fn bundles(&mut self, op: OpRef, mut operands: &[Value]) -> &mut Self {
        let Some(tags @ [_, ..]) = op.kind("op_bundle_tags").and_then(AttrKind::as_array) else {
            return self;
        };
        self.put(" [ ").list(tags.iter().zip(op.numbers("op_bundle_sizes")), |this, (&tag, &size)| {
            write_quoted(&mut this.out.text, op.context.bytes(tag).unwrap_or_default());
            this.put("(").operands(operands.split_off(..size as usize).unwrap_or_default()).put(")")
        });
        self.put(" ]")
    }
}
