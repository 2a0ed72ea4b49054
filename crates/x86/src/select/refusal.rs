//! Saying why a function is not compiled.

use phiground_ir::{Block, Diagnostic, Meaning, OpRef, Span, Type, Value};

use crate::build::BuildFailure;
use crate::machine::{FRAME_TOO_LARGE, Size, registers};

pub enum Unsupported {
    Op,
    Type(Type),
    /// A constant that is an operand, with the span of its op.
    Constant(Span),
    Feature(&'static str),
    /// A feature that is spelled with a name from the program, such as an attribute.
    Named(String),
    Intrinsic(String),
    /// The whole reason, where it is not that the back end lacks something.
    Reason(String),
}

impl Unsupported {
    pub fn at(self, op: OpRef, function: OpRef) -> Diagnostic {
        // A branch only passes a value on. The type belongs to the merge that receives it.
        if let Self::Type(ty) = self
            && let Some((block, merge)) = merge_of_type(op, ty)
        {
            let name = op.body.show_value(op.context, merge);
            let ty = op.context.show_type(ty);
            let reason = format!("the x86-64 back end does not support the type {ty}, which {name} has");
            let places = [op.body.value_span(merge), op.body.block_span(block)];
            return refusal(
                function,
                places.into_iter().find(|span| !span.is_empty()).unwrap_or(op.span()),
                &reason,
            );
        }
        let name = op.shown_name();
        let is_header = op.meaning() == Meaning::Function;
        let lacking = match &self {
            Self::Type(ty) if is_header => {
                format!("an argument or result of type {}", op.context.show_type(*ty))
            }
            Self::Feature(feature) if is_header => (*feature).into(),
            Self::Named(feature) if is_header => feature.clone(),
            Self::Named(feature) => format!("{feature}, as in '{name}'"),
            Self::Reason(reason) => return refusal(function, op.span(), reason),
            Self::Op => format!("'{name}'"),
            Self::Type(ty) => format!("'{name}' with the type {}", op.context.show_type(*ty)),
            Self::Constant(_) => format!("a constant operand of '{name}'"),
            Self::Feature(feature) => format!("{feature}, as in '{name}'"),
            Self::Intrinsic(intrinsic) => format!("the intrinsic {intrinsic}"),
        };
        let error = refusal(function, op.span(), &format!("the x86-64 back end does not support {lacking}"));
        match self {
            Self::Constant(span) if !span.is_empty() => error.note(span, "this is the constant"),
            _ => error,
        }
    }
}

/// An argument of this type of a block that the op branches to.
fn merge_of_type(op: OpRef, ty: Type) -> Option<(Block, Value)> {
    let body = op.body;
    body.edges(op.op).iter().map(|&edge| body.target(edge)).find_map(|block| {
        Some((block, *body.arguments(block).iter().find(|&&argument| body.type_of(argument) == ty)?))
    })
}

/// The error for a function whose code has been built, but cannot be used.
pub(super) fn of_failure(function: OpRef, failure: BuildFailure) -> Diagnostic {
    match failure {
        BuildFailure::FrameTooLarge => refusal(function, function.span(), FRAME_TOO_LARGE),
        BuildFailure::NeedsSse => {
            unsupported(function, "floats in a function whose target features leave SSE2 out")
        }
        BuildFailure::Reserved(register) => {
            let name = registers::name(register, Size::Quad);
            unsupported(
                function,
                &format!("inline assembly that uses {name} where the frame needs that register"),
            )
        }
        BuildFailure::Unreachable(needed) => {
            let reason = format!(
                "this needs the library's {}, but the program has a symbol of that name",
                needed.name
            );
            refusal(function, needed.span, &reason).help("rename the program's symbol")
        }
    }
}

/// The error for a function or global whose header has something that the back end lacks.
pub fn unsupported(symbol: OpRef, what: &str) -> Diagnostic {
    refusal(symbol, symbol.span(), &format!("the x86-64 back end does not support {what}"))
}

/// The error for a function or global that is left out of the listing.
pub fn refusal(symbol: OpRef, span: Span, reason: &str) -> Diagnostic {
    let name = symbol.symbol_name().map(|name| symbol.context.show_symbol(name));
    Diagnostic::error(span, format!("cannot compile {}: {reason}", name.unwrap_or_default()))
}
