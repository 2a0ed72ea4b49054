//! Saying why a function is not compiled.

use phiground_ir::{Diagnostic, OpRef, Span, Type};

pub enum Unsupported {
    Op,
    Type(Type),
    /// A constant that is an operand, with the span of its op.
    Constant(Span),
    Feature(&'static str),
    Intrinsic(String),
}

impl Unsupported {
    pub fn at(self, op: OpRef, function: OpRef) -> Diagnostic {
        let name = op.name();
        let lacking = match &self {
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

/// The error for a function or global that is left out of the listing.
pub fn refusal(symbol: OpRef, span: Span, reason: &str) -> Diagnostic {
    let name = symbol.symbol_name().map(|name| symbol.context.show_symbol(name));
    Diagnostic::error(span, format!("cannot compile {}: {reason}", name.unwrap_or_default()))
}
