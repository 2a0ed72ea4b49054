//! The form that the optimiser's remarks share: `pass: what: why`.
//!
//! A remark is a note at the op that it is about. *What* says what the pass did, as in "folded %x to 3", or what it
//! could not do, as in "kept the load %v". *Why* gives the reason. A further note may point at the op to blame.

use phiground_ir::eval::Constant;
use phiground_ir::{Body, Context, Diagnostic, Label, OpRef, Severity, Span, Type, TypeKind, Value};

use crate::Log;

/// The number of remarks that one pass may make on one section, over all of its runs.
const MAX_REMARKS: usize = 500;

impl Log {
    /// Adds a remark in the name of `pass`. Wording takes time, so `word` is called only if the remark will be shown.
    pub(crate) fn remark(&mut self, pass: &'static str, word: impl FnOnce() -> Diagnostic) {
        if !self.detailed {
            return;
        }
        let count = self.remark_counts.entry(pass).or_default();
        *count += 1;
        if *count <= MAX_REMARKS {
            let mut remark = word();
            remark.message = format!("{pass}: {}", remark.message);
            if *count == MAX_REMARKS {
                remark = remark.help(format!("{pass} makes no more than {MAX_REMARKS} remarks"));
            }
            self.diagnostics.push(remark);
        }
    }
}

/// Words a remark for [`Log::remark`].
pub(crate) fn remark(span: Span, what: impl AsRef<str>, why: impl AsRef<str>) -> Diagnostic {
    Diagnostic::new(Severity::Note, span, format!("{}: {}", what.as_ref(), why.as_ref()))
}

/// An op as the subject of a remark at its own place: by its result's name, or else as "this add".
pub(crate) fn op_name(op: OpRef) -> String {
    match *op.results() {
        [result] if op.body.label(result) != Label::None => op.body.show_value(op.context, result),
        // The user of a language with variables wrote no ops, and knows none of their names.
        [_] if op.context.language.has_variables => "this expression".into(),
        _ if op.context.language.has_variables => "this statement".into(),
        _ => format!("this {}", op.shown_name()),
    }
}

/// A value by its name, or by its number if it is a constant that has no name.
pub(crate) fn value_name(context: &Context, body: &Body, value: Value) -> String {
    match Constant::of(context, body, value) {
        Some(constant) if body.label(value) == Label::None => {
            constant_text(context, constant, body.type_of(value))
        }
        None if body.label(value) == Label::None && !body.is_llvm_constant(context, value) => {
            "an earlier result".into()
        }
        _ => body.show_value(context, value),
    }
}

pub(crate) fn constant_text(context: &Context, constant: Constant, ty: Type) -> String {
    match constant {
        Constant::Poison => "poison".into(),
        Constant::Scalar(scalar) if ty == Type::I1 => (scalar.bits() != 0).to_string(),
        Constant::Scalar(scalar) if ty == Type::F32 => format!("{:?}", scalar.float() as f32),
        Constant::Scalar(scalar) if matches!(context[ty], TypeKind::Float(_)) => {
            format!("{:?}", scalar.float())
        }
        Constant::Scalar(scalar) => context.wrap_int(scalar.signed(), ty).to_string(),
    }
}

/// A merge as the subject of a remark at its own place: by its name, or else as "this phi".
pub(crate) fn merge_name(context: &Context, body: &Body, merge: Value) -> String {
    match body.label(merge) {
        Label::None => format!("this {}", context.language.spelling.phi),
        _ => body.show_value(context, merge),
    }
}
