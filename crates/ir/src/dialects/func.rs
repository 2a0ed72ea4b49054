//! Functions and calls.

use crate::table::{BLANK_ROW, Count, Port, Property, PropertyKind, Rule, op};
use crate::verify;
use crate::{Meaning, OpDef};

/// The family of terminators, such as `return` and `yield`, that pass their operands to the op around them.
pub(super) const RETURN_LIKE: OpDef =
    BLANK_ROW.form("attr-dict {? $operands : type($operands) }").takes(&[Port::many("operands", Rule::Any)]);

rows! {
    FUNC = op("func.func", Meaning::Function).regions(Count::Exactly(1)).with(&[
        Property::ARGUMENT_ATTRIBUTES,
        Property::required("function_type", PropertyKind::Type),
        Property::unit("no_inline"),
        Property::RESULT_ATTRIBUTES,
        Property::SYMBOL_NAME,
        Property::VISIBILITY,
    ]).verify(verify::func::function);
    RETURN = RETURN_LIKE.row("func.return", Meaning::Return).inside(&["func.func"]).verify(verify::func::returns);
    CALL = op("func.call", Meaning::Call)
        .form("$callee ( $operands ) attr-dict : signature(operands,results)")
        .takes(&[Port::many("operands", Rule::Any)])
        .gives(&[Port::many("results", Rule::Any)])
        .with(&[
            Property::ARGUMENT_ATTRIBUTES,
            Property::required("callee", PropertyKind::Symbol),
            Property::unit("no_inline"),
            Property::RESULT_ATTRIBUTES,
        ]).verify(verify::func::call);
    CALL_INDIRECT = op("func.call_indirect", Meaning::Call)
        .takes(&[Port::one("callee", Rule::FUNCTION), Port::many("arguments", Rule::Any)])
        .gives(&[Port::many("results", Rule::Any)])
        .with(&[Property::ARGUMENT_ATTRIBUTES, Property::RESULT_ATTRIBUTES])
        .verify(verify::func::call);
    CONSTANT = op("func.constant", Meaning::AddressOf)
        .form("attr-dict $value : type($result)")
        .gives(&[Port::one("result", Rule::FUNCTION)])
        .with(&[Property::required("value", PropertyKind::Symbol)])
        .verify(verify::func::constant);
}
