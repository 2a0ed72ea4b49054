//! What LLVM asks of calls of intrinsics and of inline assembly, beyond the rules of their rows.

use phiground_ir::dialects::llvm;
use phiground_ir::{Meaning, Module, Name, Span, Type, TypeKind, plural};

use super::Reader;
use super::attribute_rules::{Attributed, holds_only_floats};
use super::draft::Draft;
use crate::cursor::{Parse, fail};
use crate::llvm::intrinsic_signatures::{TypeRule, signature};
use crate::llvm::intrinsics::stem_of_name;

/// The starts of the stems of the intrinsics that may throw, and so may be invoked.
const INVOKABLE: &[&str] = &["donothing", "experimental.", "coro.", "seh.", "wasm.", "objc."];

/// The constant arguments that have a largest value, by the property that holds each.
const LARGEST_IMMEDIATES: &[(&str, i128)] = &[("rw", 1), ("hint", 3), ("cache", 1), ("bit", 1023)];

const NOT_THREAD_LOCAL: &str = "llvm.threadlocal.address needs a thread_local global";

impl Reader<'_> {
    /// Checks a call of a symbol, if that is an intrinsic which we do not interpret.
    #[inline]
    pub(super) fn check_intrinsic_call(
        &self,
        op: &Draft,
        name: Name,
        arguments: &[Type],
        span: Span,
    ) -> Parse {
        let context = &self.module.context;
        let Some(stem) = stem_of_name(&context[name]) else { return Ok(()) };
        if op.def.meaning == Meaning::Invoke && !INVOKABLE.iter().any(|start| stem.starts_with(start)) {
            return fail(span, format!("llvm.{stem} cannot throw, so it must be called and not invoked"));
        }
        let Some((result, rules)) = signature(stem) else { return Ok(()) };
        if rules.len() != arguments.len() {
            return fail(span, format!("this intrinsic takes {}", plural(rules.len(), "argument")));
        }
        if !result.admits(context, op.result, op.result) {
            return fail(span, format!("llvm.{stem} cannot give {}", self.show(op.result)));
        }
        for ((rule, &ty), &value) in rules.iter().zip(arguments).zip(&op.operands) {
            if !rule.admits(context, ty, op.result) {
                let argument = self.show(ty);
                let result = self.show(op.result);
                return fail(span, format!("llvm.{stem} cannot take {argument} where it gives {result}"));
            }
            if matches!(rule, TypeRule::Immediate(_)) && !self.is_constant(value) {
                return fail(span, format!("llvm.{stem} needs a constant number as its last argument"));
            }
        }
        Ok(())
    }

    /// Checks a call of an intrinsic that has become an op.
    pub(super) fn check_intrinsic_op(&self, op: &Draft, span: Span) -> Parse {
        let context = &self.module.context;
        if op.def == &llvm::VA_START
            && self.module.owner(self.id).is_some_and(|function| !function.is_variadic())
        {
            return fail(span, "llvm.va_start needs a function whose parameters end in `...`");
        }
        let is_variable = |&operand| !self.is_constant(operand);
        if op.def == &llvm::THREADLOCAL_ADDRESS && op.operands.iter().any(is_variable) {
            return fail(span, NOT_THREAD_LOCAL);
        }
        if op.def == &llvm::PREFETCH || op.def == &llvm::IS_FPCLASS {
            for &(key, largest) in LARGEST_IMMEDIATES {
                let number = context.lookup(&op.attributes, key).and_then(|attr| context[attr].as_int());
                if let Some(number) = number.filter(|number| !(0..=largest).contains(number)) {
                    return fail(
                        span,
                        format!("this intrinsic takes a number from 0 to {largest} where it has {number}"),
                    );
                }
            }
        }
        Ok(())
    }

    pub(super) fn check_thread_local_addresses(&self) -> Parse {
        let is_shared = |name| {
            self.links
                .symbols
                .get(name)
                .is_some_and(|&op| !self.module.view(Module::FILE, op).is_thread_local())
        };
        let calls = self.links.thread_locals.iter().filter(|(name, _)| is_shared(*name));
        calls.map(|(_, &span)| span).min().map_or(Ok(()), |span| fail(span, NOT_THREAD_LOCAL))
    }

    /// Checks the constraints of inline assembly. Each input needs an argument, and so does each output to memory.
    pub(super) fn check_assembly_constraints(
        &self,
        op: &Draft,
        arguments: &[Attributed],
        span: Span,
    ) -> Parse {
        let context = &self.module.context;
        let constraints = context.lookup(&op.attributes, "constraints").and_then(|attr| context.bytes(attr));
        let mut arguments = arguments.iter();
        let mut results = 0;
        for constraint in constraints.unwrap_or_default().split(|&byte| byte == b',') {
            match constraint {
                [] | [b'~' | b'!', ..] => {}
                [b'=', rest @ ..] if !rest.starts_with(b"*") => results += 1,
                _ => {
                    let Some(argument) = arguments.next() else {
                        return fail(span, "this inline assembly has more inputs than arguments");
                    };
                    let entries =
                        argument.attributes.and_then(|attributes| context[attributes].as_dictionary());
                    let has_type = context.lookup(entries.unwrap_or_default(), "llvm.elementtype").is_some();
                    if has_type != matches!(constraint, [b'*', ..] | [b'=', b'*', ..]) {
                        let rule =
                            "an argument has elementtype(...) if its constraint has a `*`, and not otherwise";
                        return fail(argument.span, rule);
                    }
                }
            }
        }
        let fits = match &context[op.result] {
            TypeKind::Void => results <= 1,
            TypeKind::Struct(structure) => {
                results > 1 && structure.fields.iter().flatten().count() == results
            }
            _ => results == 1,
        };
        match arguments.next() {
            Some(extra) => fail(extra.span, "this inline assembly has no input for this argument"),
            None if !fits => fail(
                span,
                format!(
                    "this inline assembly has {}, but its type is {}",
                    plural(results, "output"),
                    self.show(op.result)
                ),
            ),
            None => Ok(()),
        }
    }

    /// Checks the `musttail` call that has just been read. Only a cast may come between it and the return.
    pub(super) fn check_return_follows(&self, call: Span) -> Parse {
        let mut next = self.cursor;
        if self.at_result_name() {
            next.skip_to(|byte| byte == b'=');
            next.advance(1);
        }
        if next.peek() == b'#' || matches!(next.peek_word(), "ret" | "bitcast") {
            Ok(())
        } else {
            fail(call, "a musttail call must be followed at once by a ret")
        }
    }

    /// Checks a call, a select or a phi that has fast-math flags, and has been read from `start` on.
    pub(super) fn check_fast_math(&self, result: Type, start: usize) -> Parse {
        if holds_only_floats(&self.module.context, result) {
            Ok(())
        } else {
            fail(
                self.cursor.span_from(start),
                format!("fast-math flags need a float, not {}", self.show(result)),
            )
        }
    }
}
