//! Arithmetic, comparisons and casts.

use super::{DEREFERENCEABLE, FAST_MATH, FLOAT_RESULT, INT_RESULT, RESULT};
use crate::dialects::arith::COMPARISON;
use crate::table::{
    BLANK_ROW, Cast, FloatOp, FloatPredicate, IntOp, IntPredicate, Port, Property, PropertyKind, Rule, op,
};
use crate::verify::arith;
use crate::verify::llvm::values;
use crate::{Meaning, OpDef, Type};

/// The bits of `overflowFlags`.
pub const NO_SIGNED_WRAP: i128 = 1;
pub const NO_UNSIGNED_WRAP: i128 = 2;
const OVERFLOW: Property =
    Property::defaulted("overflowFlags", PropertyKind::Bits(&["none", "nsw", "nuw"]), "0 : i32");

/// `llvm.fcmp` numbers its predicates as `arith.cmpf` does, but spells two of them differently.
const FLOAT_PREDICATES: [&str; 16] = {
    let mut words = *FloatPredicate::WORDS.first_chunk().unwrap();
    (words[0], words[15]) = ("_false", "_true");
    words
};

const PAIR: OpDef = BLANK_ROW.takes(&[Port::one("lhs", Rule::AS_RESULT), Port::one("rhs", Rule::AS_RESULT)]);
const WRAPPING: OpDef = PAIR
    .form("$lhs , $rhs {? overflow $overflowFlags } attr-dict : type($res)")
    .gives(INT_RESULT)
    .with(&[OVERFLOW]);
const INT: OpDef = PAIR.form("$lhs , $rhs attr-dict : type($res)").gives(INT_RESULT);
const EXACT: OpDef =
    INT.form("{? exact $isExact } $lhs , $rhs attr-dict : type($res)").with(&[Property::unit("isExact")]);
const FLOAT: OpDef = INT.gives(FLOAT_RESULT).with(&[FAST_MATH]);
const COMPARE: OpDef = BLANK_ROW.form(r#""$predicate" $lhs , $rhs attr-dict : type($lhs)"#);

const FROM_INT: &[Port] = &[Port::one("arg", Rule::INT_LIKE)];
const FROM_FLOAT: &[Port] = &[Port::one("arg", Rule::FLOAT_LIKE)];
const FROM_POINTER: &[Port] = &[Port::one("arg", Rule::POINTER_LIKE)];
const TO_POINTER: &[Port] = &[Port::one("res", Rule::POINTER_LIKE)];
const CAST: OpDef = BLANK_ROW.form("$arg attr-dict : type($arg) to type($res)");
const UNSIGNED_CAST: OpDef = BLANK_ROW
    .form("{? nneg $nonNeg } $arg attr-dict : type($arg) to type($res)")
    .takes(FROM_INT)
    .with(&[Property::unit("nonNeg")]);

rows! {
    ADD = WRAPPING.row("llvm.add", Meaning::Int(IntOp::Add));
    SUB = WRAPPING.row("llvm.sub", Meaning::Int(IntOp::Sub));
    MUL = WRAPPING.row("llvm.mul", Meaning::Int(IntOp::Mul));
    SHL = WRAPPING.row("llvm.shl", Meaning::Int(IntOp::Shl));
    ASHR = EXACT.row("llvm.ashr", Meaning::Int(IntOp::ShrS));
    LSHR = EXACT.row("llvm.lshr", Meaning::Int(IntOp::ShrU));
    SDIV = EXACT.row("llvm.sdiv", Meaning::Int(IntOp::DivS));
    UDIV = EXACT.row("llvm.udiv", Meaning::Int(IntOp::DivU));
    SREM = INT.row("llvm.srem", Meaning::Int(IntOp::RemS));
    UREM = INT.row("llvm.urem", Meaning::Int(IntOp::RemU));
    AND = INT.row("llvm.and", Meaning::Int(IntOp::And));
    XOR = INT.row("llvm.xor", Meaning::Int(IntOp::Xor));
    OR = INT
        .row("llvm.or", Meaning::Int(IntOp::Or))
        .form("{? disjoint $isDisjoint } $lhs , $rhs attr-dict : type($res)")
        .with(&[Property::unit("isDisjoint")]);

    FADD = FLOAT.row("llvm.fadd", Meaning::Float(FloatOp::Add));
    FSUB = FLOAT.row("llvm.fsub", Meaning::Float(FloatOp::Sub));
    FMUL = FLOAT.row("llvm.fmul", Meaning::Float(FloatOp::Mul));
    FDIV = FLOAT.row("llvm.fdiv", Meaning::Float(FloatOp::Div));
    FREM = FLOAT.row("llvm.frem", Meaning::Float(FloatOp::Rem));
    FNEG = FLOAT
        .row("llvm.fneg", Meaning::Float(FloatOp::Neg))
        .form("$operand attr-dict : type($res)")
        .takes(&[Port::one("operand", Rule::AS_RESULT)]);

    ICMP = COMPARE.row("llvm.icmp", Meaning::CompareInts)
        .takes(&[Port::one("lhs", Rule::INT_OR_POINTER_LIKE), Port::one("rhs", Rule::AS_OPERAND)])
        .gives(COMPARISON)
        .with(&[Property::required("predicate", PropertyKind::Enum(Type::I64, IntPredicate::WORDS))]);
    FCMP = COMPARE.row("llvm.fcmp", Meaning::CompareFloats)
        .takes(&[Port::one("lhs", Rule::FLOAT_LIKE), Port::one("rhs", Rule::AS_OPERAND)])
        .gives(COMPARISON)
        .with(&[FAST_MATH, Property::required("predicate", PropertyKind::Enum(Type::I64, &FLOAT_PREDICATES))]);
    SELECT = op("llvm.select", Meaning::Select)
        .form("$condition , $trueValue , $falseValue attr-dict : type($condition) , type($res)")
        .takes(&[
            Port::one("condition", Rule::BOOL_LIKE),
            Port::one("trueValue", Rule::AS_RESULT),
            Port::one("falseValue", Rule::AS_RESULT),
        ])
        .gives(RESULT)
        .with(&[FAST_MATH]).verify(arith::select);

    TRUNC = op("llvm.trunc", Meaning::Cast(Cast::Unsigned))
        .form("$arg {? overflow $overflowFlags } attr-dict : type($arg) to type($res)")
        .takes(FROM_INT).gives(INT_RESULT).with(&[OVERFLOW])
        .verify(arith::narrows);
    ZEXT = UNSIGNED_CAST.row("llvm.zext", Meaning::Cast(Cast::Unsigned)).gives(INT_RESULT)
        .verify(arith::widens);
    SEXT = CAST.row("llvm.sext", Meaning::Cast(Cast::Signed)).takes(FROM_INT).gives(INT_RESULT)
        .verify(arith::widens);
    FPTRUNC = CAST.row("llvm.fptrunc", Meaning::Cast(Cast::Float)).takes(FROM_FLOAT).gives(FLOAT_RESULT)
        .verify(arith::narrows);
    FPEXT = CAST.row("llvm.fpext", Meaning::Cast(Cast::Float)).takes(FROM_FLOAT).gives(FLOAT_RESULT)
        .verify(arith::widens);
    UITOFP = UNSIGNED_CAST.row("llvm.uitofp", Meaning::Cast(Cast::UnsignedToFloat)).gives(FLOAT_RESULT)
        .verify(arith::keeps_shape);
    SITOFP = CAST.row("llvm.sitofp", Meaning::Cast(Cast::SignedToFloat)).takes(FROM_INT).gives(FLOAT_RESULT)
        .verify(arith::keeps_shape);
    FPTOUI = CAST.row("llvm.fptoui", Meaning::Cast(Cast::FloatToUnsigned)).takes(FROM_FLOAT).gives(INT_RESULT)
        .verify(arith::keeps_shape);
    FPTOSI = CAST.row("llvm.fptosi", Meaning::Cast(Cast::FloatToSigned)).takes(FROM_FLOAT).gives(INT_RESULT)
        .verify(arith::keeps_shape);
    PTRTOINT = CAST.row("llvm.ptrtoint", Meaning::Cast(Cast::PointerToInt)).takes(FROM_POINTER).gives(INT_RESULT)
        .verify(arith::keeps_shape);
    INTTOPTR = op("llvm.inttoptr", Meaning::Cast(Cast::IntToPointer))
        .form("$arg {? dereferenceable $dereferenceable } attr-dict : type($arg) to type($res)")
        .takes(FROM_INT)
        .gives(TO_POINTER)
        .with(&[DEREFERENCEABLE]).verify(arith::keeps_shape);
    ADDRSPACECAST = CAST
        .row("llvm.addrspacecast", Meaning::Cast(Cast::AddressSpace)).takes(FROM_POINTER).gives(TO_POINTER)
        .verify(values::address_space_cast);
    BITCAST = CAST.row("llvm.bitcast", Meaning::Cast(Cast::Bits)).takes(&[Port::one("arg", Rule::Any)]).gives(RESULT)
        .verify(values::bitcast);
}
