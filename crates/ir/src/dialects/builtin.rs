//! The builtin dialect, and the row that all unknown ops share.

use crate::table::{Count, Effects, Port, Property, PropertyKind, Rule, op};
use crate::verify;
use crate::{Meaning, OpDef};

pub static UNKNOWN: OpDef = op("an unknown op", Meaning::Unknown)
    .takes(&[Port::many("operands", Rule::Any)])
    .gives(&[Port::many("results", Rule::Any)])
    .regions(Count::AtLeast(0))
    .edges(Count::AtLeast(0));

rows! {
    MODULE = op("builtin.module", Meaning::Module)
        .form("{? $sym_name } attributes-dict region")
        .with(&[Property::optional("sym_name", PropertyKind::SymbolName), Property::VISIBILITY])
        .blocks(Count::Exactly(1), &[])
        .verify(verify::symbols::module);
    UNREALIZED_CONVERSION_CAST = op("builtin.unrealized_conversion_cast", Meaning::Other(Effects::None))
        .form("{? $inputs : type($inputs) } to type($outputs) attr-dict")
        .takes(&[Port::many("inputs", Rule::Any)])
        .gives(&[Port::many("outputs", Rule::Any)]);
}
