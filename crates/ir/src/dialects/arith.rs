//! Integer and floating-point arithmetic.

use crate::table::{
    BLANK_ROW, Cast, Effects, FloatOp, FloatPredicate, IntOp, IntPredicate, Port, PortId, Property,
    PropertyKind, Rule, WideOp, op,
};
use crate::verify;
use crate::{Meaning, OpDef, Type};

const OVERFLOW: Property = Property::defaulted(
    "overflowFlags",
    PropertyKind::Flags("#arith.overflow", &["none", "nsw", "nuw"]),
    "#arith.overflow<none>",
);
pub(super) const FAST_MATH_WORDS: &[&str] =
    &["none", "reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "fast"];
const FAST_MATH_KIND: PropertyKind = PropertyKind::Flags("#arith.fastmath", FAST_MATH_WORDS);
pub(super) const FAST_MATH: Property =
    Property::defaulted("fastmath", FAST_MATH_KIND, "#arith.fastmath<none>");
/// On a cast, `fastmath` has no default, because `<none>` and no flags at all are different texts.
const CAST_FAST_MATH: Property = Property::optional("fastmath", FAST_MATH_KIND);
const ROUNDING: Property = Property::optional(
    "roundingmode",
    PropertyKind::Enum(
        Type::I32,
        &["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"],
    ),
);

pub(super) const BINARY: OpDef = BLANK_ROW
    .form("$lhs , $rhs attr-dict : type($result)")
    .takes(&[Port::one("lhs", Rule::AS_RESULT), Port::one("rhs", Rule::AS_RESULT)]);
pub(super) const INT: OpDef = BINARY.gives(&[Port::one("result", Rule::INT_OR_INDEX_LIKE)]);
const WRAPPING: OpDef =
    INT.form("$lhs , $rhs {? overflow $overflowFlags } attr-dict : type($result)").with(&[OVERFLOW]);
const EXACT: OpDef =
    INT.form("$lhs , $rhs {? exact $isExact } attr-dict : type($result)").with(&[Property::unit("isExact")]);
const WIDE_PRODUCT: OpDef = BINARY
    .form("$lhs , $rhs attr-dict : type($low)")
    .gives(&[Port::one("low", Rule::INT_OR_INDEX_LIKE), Port::one("high", Rule::AS_RESULT)]);
pub(super) const FLOAT: OpDef = BINARY
    .form("$lhs , $rhs {? fastmath $fastmath } attr-dict : type($result)")
    .gives(&[Port::one("result", Rule::FLOAT_LIKE)])
    .with(&[FAST_MATH]);
pub(super) const FLOAT_UNARY: OpDef = FLOAT
    .form("$operand {? fastmath $fastmath } attr-dict : type($result)")
    .takes(&[Port::one("operand", Rule::AS_RESULT)]);

pub(super) const CAST: OpDef = BLANK_ROW
    .form("$in attr-dict : type($in) to type($out)")
    .takes(&[Port::one("in", Rule::Any)])
    .gives(&[Port::one("out", Rule::Any)]);
/// `nneg` and `arith.convertf` came after MLIR 22.
const UNSIGNED_CAST: OpDef =
    CAST.form("$in {? nneg $nonNeg } attr-dict : type($in) to type($out)").with(&[Property::unit("nonNeg")]);
const FLOAT_CAST: OpDef = BLANK_ROW
    .form("$in {? $roundingmode } {? fastmath $fastmath } attr-dict : type($in) to type($out)")
    .takes(FROM_FLOAT)
    .gives(TO_FLOAT)
    .with(&[CAST_FAST_MATH, ROUNDING]);
const FROM_INT: &[Port] = &[Port::one("in", Rule::INT_LIKE)];
const FROM_FLOAT: &[Port] = &[Port::one("in", Rule::FLOAT_LIKE)];
const TO_INT: &[Port] = &[Port::one("out", Rule::INT_LIKE)];
const TO_FLOAT: &[Port] = &[Port::one("out", Rule::FLOAT_LIKE)];
const SCALING: OpDef = BLANK_ROW
    .takes(&[Port::one("in", Rule::FLOAT_LIKE), Port::one("scale", Rule::FLOAT_LIKE)])
    .gives(TO_FLOAT);

pub(super) const COMPARISON: &[Port] = &[Port::one("result", Rule::BoolLike(PortId::Operand(0)))];

rows! {
    CONSTANT = op("arith.constant", Meaning::Constant)
        .gives(&[Port::one("result", Rule::Any)])
        .with(&[Property::required("value", PropertyKind::Any)])
        .verify(verify::arith::constant);

    ADDI = WRAPPING.row("arith.addi", Meaning::Int(IntOp::Add));
    SUBI = WRAPPING.row("arith.subi", Meaning::Int(IntOp::Sub));
    MULI = WRAPPING.row("arith.muli", Meaning::Int(IntOp::Mul));
    SHLI = WRAPPING.row("arith.shli", Meaning::Int(IntOp::Shl));
    SHRSI = EXACT.row("arith.shrsi", Meaning::Int(IntOp::ShrS));
    SHRUI = EXACT.row("arith.shrui", Meaning::Int(IntOp::ShrU));
    DIVSI = EXACT.row("arith.divsi", Meaning::Int(IntOp::DivS));
    DIVUI = EXACT.row("arith.divui", Meaning::Int(IntOp::DivU));
    REMSI = INT.row("arith.remsi", Meaning::Int(IntOp::RemS));
    REMUI = INT.row("arith.remui", Meaning::Int(IntOp::RemU));
    CEILDIVSI = INT.row("arith.ceildivsi", Meaning::Int(IntOp::CeilDivS));
    CEILDIVUI = INT.row("arith.ceildivui", Meaning::Int(IntOp::CeilDivU));
    FLOORDIVSI = INT.row("arith.floordivsi", Meaning::Int(IntOp::FloorDivS));
    ANDI = INT.row("arith.andi", Meaning::Int(IntOp::And));
    ORI = INT.row("arith.ori", Meaning::Int(IntOp::Or));
    XORI = INT.row("arith.xori", Meaning::Int(IntOp::Xor));
    MINSI = INT.row("arith.minsi", Meaning::Int(IntOp::MinS));
    MINUI = INT.row("arith.minui", Meaning::Int(IntOp::MinU));
    MAXSI = INT.row("arith.maxsi", Meaning::Int(IntOp::MaxS));
    MAXUI = INT.row("arith.maxui", Meaning::Int(IntOp::MaxU));
    MULSI_EXTENDED = WIDE_PRODUCT.row("arith.mulsi_extended", Meaning::Wide(WideOp::MulS));
    MULUI_EXTENDED = WIDE_PRODUCT.row("arith.mului_extended", Meaning::Wide(WideOp::MulU));
    ADDUI_EXTENDED = BINARY
        .row("arith.addui_extended", Meaning::Wide(WideOp::AddCarry))
        .form("$lhs , $rhs attr-dict : type($sum) , type($overflow)")
        .gives(&[Port::one("sum", Rule::INT_OR_INDEX_LIKE), Port::one("overflow", Rule::BoolLike(PortId::Result(0)))]);

    NEGF = FLOAT_UNARY.row("arith.negf", Meaning::Float(FloatOp::Neg));
    ADDF = FLOAT.row("arith.addf", Meaning::Float(FloatOp::Add));
    SUBF = FLOAT.row("arith.subf", Meaning::Float(FloatOp::Sub));
    MULF = FLOAT.row("arith.mulf", Meaning::Float(FloatOp::Mul));
    DIVF = FLOAT.row("arith.divf", Meaning::Float(FloatOp::Div));
    REMF = FLOAT.row("arith.remf", Meaning::Float(FloatOp::Rem));
    MINIMUMF = FLOAT.row("arith.minimumf", Meaning::Float(FloatOp::Minimum));
    MAXIMUMF = FLOAT.row("arith.maximumf", Meaning::Float(FloatOp::Maximum));
    MINNUMF = FLOAT.row("arith.minnumf", Meaning::Float(FloatOp::MinNum));
    MAXNUMF = FLOAT.row("arith.maxnumf", Meaning::Float(FloatOp::MaxNum));

    EXTSI = CAST.row("arith.extsi", Meaning::Cast(Cast::Signed)).takes(FROM_INT).gives(TO_INT).verify(verify::arith::widens);
    EXTUI = UNSIGNED_CAST.row("arith.extui", Meaning::Cast(Cast::Unsigned)).takes(FROM_INT).gives(TO_INT).verify(verify::arith::widens);
    TRUNCI = op("arith.trunci", Meaning::Cast(Cast::Unsigned))
        .form("$in {? overflow $overflowFlags } attr-dict : type($in) to type($out)")
        .takes(FROM_INT).gives(TO_INT).with(&[OVERFLOW])
        .verify(verify::arith::narrows);
    EXTF = op("arith.extf", Meaning::Cast(Cast::Float))
        .form("$in {? fastmath $fastmath } attr-dict : type($in) to type($out)")
        .takes(FROM_FLOAT).gives(TO_FLOAT).with(&[CAST_FAST_MATH])
        .verify(verify::arith::widens);
    TRUNCF = FLOAT_CAST.row("arith.truncf", Meaning::Cast(Cast::Float)).verify(verify::arith::narrows);
    CONVERTF = FLOAT_CAST.row("arith.convertf", Meaning::Other(Effects::None)).verify(verify::arith::keeps_width);
    SITOFP = CAST.row("arith.sitofp", Meaning::Cast(Cast::SignedToFloat)).takes(FROM_INT).gives(TO_FLOAT).verify(verify::arith::keeps_shape);
    UITOFP = UNSIGNED_CAST.row("arith.uitofp", Meaning::Cast(Cast::UnsignedToFloat)).takes(FROM_INT).gives(TO_FLOAT).verify(verify::arith::keeps_shape);
    FPTOSI = CAST.row("arith.fptosi", Meaning::Cast(Cast::FloatToSigned)).takes(FROM_FLOAT).gives(TO_INT).verify(verify::arith::keeps_shape);
    FPTOUI = CAST.row("arith.fptoui", Meaning::Cast(Cast::FloatToUnsigned)).takes(FROM_FLOAT).gives(TO_INT).verify(verify::arith::keeps_shape);
    INDEX_CAST = CAST.row("arith.index_cast", Meaning::Cast(Cast::Signed)).verify(verify::arith::index_cast);
    INDEX_CASTUI = UNSIGNED_CAST.row("arith.index_castui", Meaning::Cast(Cast::Unsigned)).verify(verify::arith::index_cast);
    BITCAST = CAST.row("arith.bitcast", Meaning::Cast(Cast::Bits)).verify(verify::arith::keeps_width);
    SCALING_EXTF = SCALING
        .row("arith.scaling_extf", Meaning::Other(Effects::None))
        .form("$in , $scale {? fastmath $fastmath } attr-dict : type($in) , type($scale) to type($out)")
        .with(&[CAST_FAST_MATH])
        .verify(verify::arith::widens);
    SCALING_TRUNCF = SCALING
        .row("arith.scaling_truncf", Meaning::Other(Effects::None))
        .form("$in , $scale {? $roundingmode } {? fastmath $fastmath } attr-dict : type($in) , type($scale) to type($out)")
        .with(&[CAST_FAST_MATH, ROUNDING])
        .verify(verify::arith::narrows);

    CMPI = op("arith.cmpi", Meaning::CompareInts)
        .form("$predicate , $lhs , $rhs attr-dict : type($lhs)")
        .takes(&[Port::one("lhs", Rule::INT_OR_INDEX_LIKE), Port::one("rhs", Rule::AS_OPERAND)])
        .gives(COMPARISON)
        .with(&[Property::required("predicate", PropertyKind::Enum(Type::I64, IntPredicate::WORDS))]);
    CMPF = op("arith.cmpf", Meaning::CompareFloats)
        .form("$predicate , $lhs , $rhs {? fastmath $fastmath } attr-dict : type($lhs)")
        .takes(&[Port::one("lhs", Rule::FLOAT_LIKE), Port::one("rhs", Rule::AS_OPERAND)])
        .gives(COMPARISON)
        .with(&[FAST_MATH, Property::required("predicate", PropertyKind::Enum(Type::I64, FloatPredicate::WORDS))]);
    SELECT = op("arith.select", Meaning::Select)
        .takes(&[
            Port::one("condition", Rule::BOOL_LIKE),
            Port::one("true value", Rule::AS_RESULT),
            Port::one("false value", Rule::AS_RESULT),
        ])
        .gives(&[Port::one("result", Rule::Any)])
        .verify(verify::arith::select);
}
