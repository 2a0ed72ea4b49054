//! The intrinsics that we interpret.

use super::{
    ACCESS_GROUPS, ALIAS_SCOPES, BUNDLE_SIZES, BUNDLE_TAGS, FAST_MATH, FLOAT_RESULT, INT_RESULT,
    NOALIAS_SCOPES, POINTER_RESULT, RESULT, TBAA,
};
use crate::dialects::arith::COMPARISON;
use crate::table::{
    BLANK_ROW, CheckedOp, DebugRecord, FloatOp, IntOp, Marker, MathOp, Port, Property, PropertyKind, Rule,
    UnaryOp, op,
};
use crate::verify::llvm::{control, memory, values};
use crate::{Meaning, OpDef, Type};

const ONE: &[Port] = &[Port::one("in", Rule::AS_RESULT)];
const TWO: &[Port] = &[Port::one("a", Rule::AS_RESULT), Port::one("b", Rule::AS_RESULT)];
const THREE: &[Port] = &[TWO[0], TWO[1], Port::one("c", Rule::AS_RESULT)];
const TWO_INTS: &[Port] = &[Port::one("a", Rule::INT_LIKE), Port::one("b", Rule::AS_OPERAND)];

const INT_1: OpDef =
    BLANK_ROW.form("( $in ) attr-dict : signature(operands,results)").takes(ONE).gives(INT_RESULT);
const INT_2: OpDef = INT_1.form("( $a , $b ) attr-dict : signature(operands,results)").takes(TWO);
const INT_3: OpDef = INT_1.form("( $a , $b , $c ) attr-dict : signature(operands,results)").takes(THREE);
const FLOAT_1: OpDef = INT_1.gives(FLOAT_RESULT).with(&[FAST_MATH]);
const FLOAT_2: OpDef = INT_2.gives(FLOAT_RESULT).with(&[FAST_MATH]);
const FLOAT_3: OpDef = INT_3.gives(FLOAT_RESULT).with(&[FAST_MATH]);
const FLOAT_AND_INT: OpDef =
    FLOAT_2.takes(&[Port::one("a", Rule::AS_RESULT), Port::one("b", Rule::INT_LIKE)]);
const FLOAT_TO_INT: OpDef = INT_1.takes(&[Port::one("in", Rule::FLOAT_LIKE)]);
const CHECKED: OpDef = BLANK_ROW.takes(TWO_INTS).gives(RESULT).verify(values::overflowing);
const COUNT_ZEROS: OpDef = BLANK_ROW.takes(ONE).gives(INT_RESULT).with(&[boolean("is_zero_poison")]);

const TARGET: Port = Port::one("dst", Rule::POINTER);
const SOURCE: Port = Port::one("src", Rule::POINTER);
const BYTE: Port = Port::one("val", Rule::Is(Type::I8));
const LENGTH: Port = Port::one("len", Rule::INT);
#[rustfmt::skip]
const BULK: OpDef = BLANK_ROW.with(&[
    ACCESS_GROUPS, ALIAS_SCOPES, Property::ARGUMENT_ATTRIBUTES, boolean("isVolatile"), NOALIAS_SCOPES,
    Property::RESULT_ATTRIBUTES, TBAA,
]);
#[rustfmt::skip]
const INLINE_BULK: OpDef = BLANK_ROW.verify(memory::inline_length).with(&[
    ACCESS_GROUPS, ALIAS_SCOPES, Property::ARGUMENT_ATTRIBUTES, boolean("isVolatile"),
    Property::required("len", PropertyKind::Any), NOALIAS_SCOPES, Property::RESULT_ATTRIBUTES, TBAA,
]);

const POINTER: Port = Port::one("ptr", Rule::POINTER);
const ON_POINTER: OpDef = BLANK_ROW.form("$ptr attr-dict : type($ptr)").takes(&[POINTER]);
const LIFETIME: OpDef = BLANK_ROW.takes(&[POINTER]).verify(memory::lifetime);
const SAME: &[Port] = &[Port::one("res", Rule::AS_OPERAND)];
const SIZE: &[Property] = &[number("size", Type::I64)];
const EXPECTED: OpDef =
    BLANK_ROW.takes(&[Port::one("val", Rule::INT_LIKE), Port::one("expected", Rule::AS_OPERAND)]).gives(SAME);
const VARIABLE: &[Property] = &[
    Property::defaulted("locationExpr", PropertyKind::Any, "#llvm.di_expression<>"),
    Property::required("varInfo", PropertyKind::Any),
];

const fn number(name: &'static str, ty: Type) -> Property {
    Property::required(name, PropertyKind::Int(ty))
}

const fn boolean(name: &'static str) -> Property {
    number(name, Type::I1)
}

rows! {
    MEMSET = BULK.row("llvm.intr.memset", Meaning::MemSet).takes(&[TARGET, BYTE, LENGTH]);
    MEMCPY = BULK.row("llvm.intr.memcpy", Meaning::MemCopy).takes(&[TARGET, SOURCE, LENGTH]);
    MEMMOVE = BULK.row("llvm.intr.memmove", Meaning::MemMove).takes(&[TARGET, SOURCE, LENGTH]);
    MEMSET_INLINE = INLINE_BULK.row("llvm.intr.memset.inline", Meaning::MemSet).takes(&[TARGET, BYTE]);
    MEMCPY_INLINE = INLINE_BULK.row("llvm.intr.memcpy.inline", Meaning::MemCopy).takes(&[TARGET, SOURCE]);
    /// This op and the next have a length that is not a constant, which MLIR's own ops cannot have.
    MEMSET_INLINE_VARIABLE = BULK.row("ll.memset.inline", Meaning::MemSet).takes(&[TARGET, BYTE, LENGTH]);
    MEMCPY_INLINE_VARIABLE = BULK.row("ll.memcpy.inline", Meaning::MemCopy).takes(&[TARGET, SOURCE, LENGTH]);

    LIFETIME_START = LIFETIME.row("llvm.intr.lifetime.start", Meaning::Marker(Marker::LifetimeStart));
    LIFETIME_END = LIFETIME.row("llvm.intr.lifetime.end", Meaning::Marker(Marker::LifetimeEnd));
    INVARIANT_START = ON_POINTER
        .row("llvm.intr.invariant.start", Meaning::Marker(Marker::InvariantStart))
        .form("$size , $ptr attr-dict : type($ptr)")
        .gives(&[Port::one("res", Rule::Is(Type::PTR))])
        .with(SIZE);
    INVARIANT_END = op("llvm.intr.invariant.end", Meaning::Marker(Marker::InvariantEnd))
        .form("$start , $size , $ptr attr-dict : type($ptr)")
        .takes(&[Port::one("start", Rule::Is(Type::PTR)), POINTER])
        .with(SIZE);
    LAUNDER_INVARIANT_GROUP = ON_POINTER.row("llvm.intr.launder.invariant.group", Meaning::Identity).gives(SAME);
    STRIP_INVARIANT_GROUP = ON_POINTER.row("llvm.intr.strip.invariant.group", Meaning::Identity).gives(SAME);
    THREADLOCAL_ADDRESS = op("llvm.intr.threadlocal.address", Meaning::Identity).takes(&[POINTER]).gives(SAME);

    DBG_DECLARE = op("llvm.intr.dbg.declare", Meaning::Debug(DebugRecord::Declare))
        .form("$varInfo {? $locationExpr } = $addr : type($addr) attr-dict")
        .takes(&[Port::one("addr", Rule::POINTER)])
        .with(VARIABLE);
    DBG_VALUE = op("llvm.intr.dbg.value", Meaning::Debug(DebugRecord::Value))
        .form("$varInfo {? $locationExpr } = $value : type($value) attr-dict")
        .takes(&[Port::one("value", Rule::Any)])
        .with(VARIABLE);
    DBG_LABEL = op("llvm.intr.dbg.label", Meaning::Debug(DebugRecord::Other))
        .form("$label attr-dict")
        .with(&[Property::required("label", PropertyKind::Any)]);

    VA_START = ON_POINTER.row("llvm.intr.vastart", Meaning::VaStart);
    VA_END = ON_POINTER.row("llvm.intr.vaend", Meaning::Hint);
    VA_COPY = op("llvm.intr.vacopy", Meaning::VaCopy)
        .form("$src to $dst attr-dict : type($dst) , type($src)")
        .takes(&[TARGET, SOURCE]);
    STACK_SAVE = op("llvm.intr.stacksave", Meaning::StackSave).form("attr-dict : type($res)").gives(POINTER_RESULT);
    STACK_RESTORE = ON_POINTER.row("llvm.intr.stackrestore", Meaning::StackRestore);

    EXPECT = EXPECTED.row("llvm.intr.expect", Meaning::Identity).form("$val , $expected attr-dict : type($val)");
    EXPECT_WITH_PROBABILITY = EXPECTED
        .row("llvm.intr.expect.with.probability", Meaning::Identity)
        .form("$val , $expected , $prob attr-dict : type($val)")
        .with(&[Property::required("prob", PropertyKind::Double)]);
    ASSUME = op("llvm.intr.assume", Meaning::Hint)
        .takes(&[Port::one("cond", Rule::I1), Port::many("op_bundle_operands", Rule::Any)])
        .with(&[BUNDLE_SIZES, BUNDLE_TAGS]).verify(control::assume);
    PREFETCH = op("llvm.intr.prefetch", Meaning::Hint)
        .takes(&[POINTER])
        .with(&[number("cache", Type::I32), number("hint", Type::I32), number("rw", Type::I32)]);
    IS_CONSTANT = op("llvm.intr.is.constant", Meaning::IsConstant)
        .takes(&[Port::one("val", Rule::Any)])
        .gives(&[Port::one("res", Rule::I1)]);
    TRAP = op("llvm.intr.trap", Meaning::Trap).form("attr-dict");
    DEBUG_TRAP = op("llvm.intr.debugtrap", Meaning::Trap).form("attr-dict");
    UBSAN_TRAP = op("llvm.intr.ubsantrap", Meaning::Trap).with(&[number("failureKind", Type::I8)]);

    ABS = op("llvm.intr.abs", Meaning::Unary(UnaryOp::Abs))
        .takes(ONE).gives(INT_RESULT).with(&[boolean("is_int_min_poison")]);
    CTLZ = COUNT_ZEROS.row("llvm.intr.ctlz", Meaning::Unary(UnaryOp::LeadingZeros));
    CTTZ = COUNT_ZEROS.row("llvm.intr.cttz", Meaning::Unary(UnaryOp::TrailingZeros));
    CTPOP = INT_1.row("llvm.intr.ctpop", Meaning::Unary(UnaryOp::CountOnes));
    BSWAP = INT_1.row("llvm.intr.bswap", Meaning::Unary(UnaryOp::SwapBytes)).verify(values::swap_bytes);
    BITREVERSE = INT_1.row("llvm.intr.bitreverse", Meaning::Unary(UnaryOp::ReverseBits));
    FSHL = INT_3.row("llvm.intr.fshl", Meaning::FunnelLeft);
    FSHR = INT_3.row("llvm.intr.fshr", Meaning::FunnelRight);
    SMIN = INT_2.row("llvm.intr.smin", Meaning::Int(IntOp::MinS));
    SMAX = INT_2.row("llvm.intr.smax", Meaning::Int(IntOp::MaxS));
    UMIN = INT_2.row("llvm.intr.umin", Meaning::Int(IntOp::MinU));
    UMAX = INT_2.row("llvm.intr.umax", Meaning::Int(IntOp::MaxU));
    SCMP = INT_2.row("llvm.intr.scmp", Meaning::ThreeWay { signed: true }).takes(TWO_INTS);
    UCMP = INT_2.row("llvm.intr.ucmp", Meaning::ThreeWay { signed: false }).takes(TWO_INTS);
    SADD_SAT = INT_2.row("llvm.intr.sadd.sat", Meaning::Saturating(CheckedOp::AddS));
    UADD_SAT = INT_2.row("llvm.intr.uadd.sat", Meaning::Saturating(CheckedOp::AddU));
    SSUB_SAT = INT_2.row("llvm.intr.ssub.sat", Meaning::Saturating(CheckedOp::SubS));
    USUB_SAT = INT_2.row("llvm.intr.usub.sat", Meaning::Saturating(CheckedOp::SubU));
    SADD_WITH_OVERFLOW = CHECKED.row("llvm.intr.sadd.with.overflow", Meaning::Overflowing(CheckedOp::AddS));
    UADD_WITH_OVERFLOW = CHECKED.row("llvm.intr.uadd.with.overflow", Meaning::Overflowing(CheckedOp::AddU));
    SSUB_WITH_OVERFLOW = CHECKED.row("llvm.intr.ssub.with.overflow", Meaning::Overflowing(CheckedOp::SubS));
    USUB_WITH_OVERFLOW = CHECKED.row("llvm.intr.usub.with.overflow", Meaning::Overflowing(CheckedOp::SubU));
    SMUL_WITH_OVERFLOW = CHECKED.row("llvm.intr.smul.with.overflow", Meaning::Overflowing(CheckedOp::MulS));
    UMUL_WITH_OVERFLOW = CHECKED.row("llvm.intr.umul.with.overflow", Meaning::Overflowing(CheckedOp::MulU));

    MINNUM = FLOAT_2.row("llvm.intr.minnum", Meaning::Float(FloatOp::MinNum));
    MAXNUM = FLOAT_2.row("llvm.intr.maxnum", Meaning::Float(FloatOp::MaxNum));
    MINIMUM = FLOAT_2.row("llvm.intr.minimum", Meaning::Float(FloatOp::Minimum));
    MAXIMUM = FLOAT_2.row("llvm.intr.maximum", Meaning::Float(FloatOp::Maximum));
    IS_FPCLASS = op("llvm.intr.is.fpclass", Meaning::IsFloatClass)
        .takes(&[Port::one("in", Rule::FLOAT_LIKE)]).gives(COMPARISON).with(&[number("bit", Type::I32)]);
    FMULADD = FLOAT_3.row("llvm.intr.fmuladd", Meaning::MulAdd);
    FMA = FLOAT_3.row("llvm.intr.fma", Meaning::Math(MathOp::Fma));
    POWI = FLOAT_AND_INT.row("llvm.intr.powi", Meaning::Math(MathOp::PowI));
    LDEXP = FLOAT_AND_INT.row("llvm.intr.ldexp", Meaning::Math(MathOp::Ldexp));
    COPYSIGN = FLOAT_2.row("llvm.intr.copysign", Meaning::Math(MathOp::CopySign));
    POW = FLOAT_2.row("llvm.intr.pow", Meaning::Math(MathOp::Pow));
    ATAN2 = FLOAT_2.row("llvm.intr.atan2", Meaning::Math(MathOp::Atan2));
    FABS = FLOAT_1.row("llvm.intr.fabs", Meaning::Math(MathOp::Abs));
    SQRT = FLOAT_1.row("llvm.intr.sqrt", Meaning::Math(MathOp::Sqrt));
    FLOOR = FLOAT_1.row("llvm.intr.floor", Meaning::Math(MathOp::Floor));
    CEIL = FLOAT_1.row("llvm.intr.ceil", Meaning::Math(MathOp::Ceil));
    FTRUNC = FLOAT_1.row("llvm.intr.trunc", Meaning::Math(MathOp::Trunc));
    ROUND = FLOAT_1.row("llvm.intr.round", Meaning::Math(MathOp::Round));
    ROUNDEVEN = FLOAT_1.row("llvm.intr.roundeven", Meaning::Math(MathOp::RoundEven));
    RINT = FLOAT_1.row("llvm.intr.rint", Meaning::Math(MathOp::RoundEven));
    NEARBYINT = FLOAT_1.row("llvm.intr.nearbyint", Meaning::Math(MathOp::RoundEven));
    EXP = FLOAT_1.row("llvm.intr.exp", Meaning::Math(MathOp::Exp));
    EXP2 = FLOAT_1.row("llvm.intr.exp2", Meaning::Math(MathOp::Exp2));
    EXP10 = FLOAT_1.row("llvm.intr.exp10", Meaning::Math(MathOp::Exp10));
    LOG = FLOAT_1.row("llvm.intr.log", Meaning::Math(MathOp::Log));
    LOG2 = FLOAT_1.row("llvm.intr.log2", Meaning::Math(MathOp::Log2));
    LOG10 = FLOAT_1.row("llvm.intr.log10", Meaning::Math(MathOp::Log10));
    SIN = FLOAT_1.row("llvm.intr.sin", Meaning::Math(MathOp::Sin));
    COS = FLOAT_1.row("llvm.intr.cos", Meaning::Math(MathOp::Cos));
    TAN = FLOAT_1.row("llvm.intr.tan", Meaning::Math(MathOp::Tan));
    ASIN = FLOAT_1.row("llvm.intr.asin", Meaning::Math(MathOp::Asin));
    ACOS = FLOAT_1.row("llvm.intr.acos", Meaning::Math(MathOp::Acos));
    ATAN = FLOAT_1.row("llvm.intr.atan", Meaning::Math(MathOp::Atan));
    SINH = FLOAT_1.row("llvm.intr.sinh", Meaning::Math(MathOp::Sinh));
    COSH = FLOAT_1.row("llvm.intr.cosh", Meaning::Math(MathOp::Cosh));
    TANH = FLOAT_1.row("llvm.intr.tanh", Meaning::Math(MathOp::Tanh));
    LROUND = FLOAT_TO_INT.row("llvm.intr.lround", Meaning::Math(MathOp::RoundToInt));
    LLROUND = FLOAT_TO_INT.row("llvm.intr.llround", Meaning::Math(MathOp::RoundToInt));
    LRINT = FLOAT_TO_INT.row("llvm.intr.lrint", Meaning::Math(MathOp::RoundEvenToInt));
    LLRINT = FLOAT_TO_INT.row("llvm.intr.llrint", Meaning::Math(MathOp::RoundEvenToInt));
}
