//! Saying why a function is not compiled.

use phiground_ir::{Diagnostic, Meaning, OpRef, Span, Type};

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
        let (name, is_header) = (op.shown_name(), op.meaning() == Meaning::Function);
        let lacking = match &self {
            Self::Type(ty) if is_header => {
                format!("an argument or result of type {}", op.context.show_type(*ty))
            }
            Self::Feature(feature) if is_header => (*feature).into(),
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
