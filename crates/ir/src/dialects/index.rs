//! The index dialect: arithmetic on `index`, which has 64 bits.
//!
//! Each op is a *row* of the op table, whose vocabulary [`crate::table`] explains. `BINARY` and `CAST` are templates
//! that several rows start from.

use super::arith;
use crate::table::{
    BLANK_ROW, Cast, Constraint, IntOp, IntPredicate, Port, Property, PropertyKind, Rule, op,
};
use crate::verify;
use crate::{Meaning, OpDef, Type};

const INDEX_RESULT: &[Port] = &[Port::one("result", Rule::INDEX)];
const BOOL_RESULT: &[Port] = &[Port::one("result", Rule::I1)];
const BINARY: OpDef = BLANK_ROW
    .form("$lhs , $rhs attr-dict")
    .takes(&[Port::one("lhs", Rule::INDEX), Port::one("rhs", Rule::INDEX)])
    .gives(INDEX_RESULT);
const SCALAR: Rule = Rule::Meets(&Constraint {
    wanted: "an integer or index",
    holds: |context, ty| context[ty].int_width().is_some(),
});
const CAST: OpDef = arith::CAST.takes(&[Port::one("in", SCALAR)]).gives(&[Port::one("out", SCALAR)]);
/// The string is what precedes the word in the generic form, as in `#index<cmp_predicate eq>`.
const PREDICATE: PropertyKind = PropertyKind::Keyword("#index<cmp_predicate ", IntPredicate::WORDS);

rows! {
    CONSTANT = op("index.constant", Meaning::Constant)
        .form("attr-dict $value")
        .gives(INDEX_RESULT)
        .with(&[Property::required("value", PropertyKind::Int(Type::INDEX))]);
    BOOL_CONSTANT = op("index.bool.constant", Meaning::Constant)
        .form("attr-dict $value")
        .gives(BOOL_RESULT)
        .with(&[Property::required("value", PropertyKind::Int(Type::I1))]);
    SIZEOF = op("index.sizeof", Meaning::IndexWidth).form("attr-dict").gives(INDEX_RESULT);

    ADD = BINARY.row("index.add", Meaning::Int(IntOp::Add));
    SUB = BINARY.row("index.sub", Meaning::Int(IntOp::Sub));
    MUL = BINARY.row("index.mul", Meaning::Int(IntOp::Mul));
    DIVS = BINARY.row("index.divs", Meaning::Int(IntOp::DivS));
    DIVU = BINARY.row("index.divu", Meaning::Int(IntOp::DivU));
    CEILDIVS = BINARY.row("index.ceildivs", Meaning::Int(IntOp::CeilDivS));
    CEILDIVU = BINARY.row("index.ceildivu", Meaning::Int(IntOp::CeilDivU));
    FLOORDIVS = BINARY.row("index.floordivs", Meaning::Int(IntOp::FloorDivS));
    REMS = BINARY.row("index.rems", Meaning::Int(IntOp::RemS));
    REMU = BINARY.row("index.remu", Meaning::Int(IntOp::RemU));
    MAXS = BINARY.row("index.maxs", Meaning::Int(IntOp::MaxS));
    MAXU = BINARY.row("index.maxu", Meaning::Int(IntOp::MaxU));
    MINS = BINARY.row("index.mins", Meaning::Int(IntOp::MinS));
    MINU = BINARY.row("index.minu", Meaning::Int(IntOp::MinU));
    SHL = BINARY.row("index.shl", Meaning::Int(IntOp::Shl));
    SHRS = BINARY.row("index.shrs", Meaning::Int(IntOp::ShrS));
    SHRU = BINARY.row("index.shru", Meaning::Int(IntOp::ShrU));
    AND = BINARY.row("index.and", Meaning::Int(IntOp::And));
    OR = BINARY.row("index.or", Meaning::Int(IntOp::Or));
    XOR = BINARY.row("index.xor", Meaning::Int(IntOp::Xor));

    CMP = BINARY
        .row("index.cmp", Meaning::CompareInts)
        .form("$pred ( $lhs , $rhs ) attr-dict")
        .gives(BOOL_RESULT)
        .with(&[Property::required("pred", PREDICATE)]);
    CASTS = CAST.row("index.casts", Meaning::Cast(Cast::Signed)).verify(verify::arith::index_cast);
    CASTU = CAST.row("index.castu", Meaning::Cast(Cast::Unsigned)).verify(verify::arith::index_cast);
}
