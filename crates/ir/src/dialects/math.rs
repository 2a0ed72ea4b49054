//! The functions of `math.h`, and some on integers.

use super::arith::{COMPARISON, FAST_MATH, FLOAT, FLOAT_UNARY, INT};
use crate::table::{BLANK_ROW, FloatTest, MathOp, Port, Rule, UnaryOp};
use crate::verify;
use crate::{Meaning, OpDef};

const INT_UNARY: OpDef =
    INT.form("$operand attr-dict : type($result)").takes(&[Port::one("operand", Rule::AS_RESULT)]);
const TEST: OpDef = BLANK_ROW
    .form("$operand attr-dict : type($operand)")
    .takes(&[Port::one("operand", Rule::FLOAT_LIKE)])
    .gives(COMPARISON)
    .with(&[FAST_MATH]);

const fn like_result(name: &'static str) -> Port {
    Port::one(name, Rule::AS_RESULT)
}

rows! {
    ABSI = INT_UNARY.row("math.absi", Meaning::Unary(UnaryOp::Abs));
    CTLZ = INT_UNARY.row("math.ctlz", Meaning::Unary(UnaryOp::LeadingZeros));
    CTTZ = INT_UNARY.row("math.cttz", Meaning::Unary(UnaryOp::TrailingZeros));
    CTPOP = INT_UNARY.row("math.ctpop", Meaning::Unary(UnaryOp::CountOnes));
    IPOWI = INT.row("math.ipowi", Meaning::IntPower);

    ABSF = FLOAT_UNARY.row("math.absf", Meaning::Math(MathOp::Abs));
    FLOOR = FLOAT_UNARY.row("math.floor", Meaning::Math(MathOp::Floor));
    CEIL = FLOAT_UNARY.row("math.ceil", Meaning::Math(MathOp::Ceil));
    TRUNC = FLOAT_UNARY.row("math.trunc", Meaning::Math(MathOp::Trunc));
    ROUND = FLOAT_UNARY.row("math.round", Meaning::Math(MathOp::Round));
    ROUNDEVEN = FLOAT_UNARY.row("math.roundeven", Meaning::Math(MathOp::RoundEven));
    SQRT = FLOAT_UNARY.row("math.sqrt", Meaning::Math(MathOp::Sqrt));
    CBRT = FLOAT_UNARY.row("math.cbrt", Meaning::Math(MathOp::Cbrt));
    EXP = FLOAT_UNARY.row("math.exp", Meaning::Math(MathOp::Exp));
    EXP2 = FLOAT_UNARY.row("math.exp2", Meaning::Math(MathOp::Exp2));
    EXPM1 = FLOAT_UNARY.row("math.expm1", Meaning::Math(MathOp::ExpM1));
    LOG = FLOAT_UNARY.row("math.log", Meaning::Math(MathOp::Log));
    LOG2 = FLOAT_UNARY.row("math.log2", Meaning::Math(MathOp::Log2));
    LOG10 = FLOAT_UNARY.row("math.log10", Meaning::Math(MathOp::Log10));
    LOG1P = FLOAT_UNARY.row("math.log1p", Meaning::Math(MathOp::Log1p));
    SIN = FLOAT_UNARY.row("math.sin", Meaning::Math(MathOp::Sin));
    COS = FLOAT_UNARY.row("math.cos", Meaning::Math(MathOp::Cos));
    TAN = FLOAT_UNARY.row("math.tan", Meaning::Math(MathOp::Tan));
    ASIN = FLOAT_UNARY.row("math.asin", Meaning::Math(MathOp::Asin));
    ACOS = FLOAT_UNARY.row("math.acos", Meaning::Math(MathOp::Acos));
    ATAN = FLOAT_UNARY.row("math.atan", Meaning::Math(MathOp::Atan));
    SINH = FLOAT_UNARY.row("math.sinh", Meaning::Math(MathOp::Sinh));
    COSH = FLOAT_UNARY.row("math.cosh", Meaning::Math(MathOp::Cosh));
    TANH = FLOAT_UNARY.row("math.tanh", Meaning::Math(MathOp::Tanh));
    ASINH = FLOAT_UNARY.row("math.asinh", Meaning::Math(MathOp::Asinh));
    ACOSH = FLOAT_UNARY.row("math.acosh", Meaning::Math(MathOp::Acosh));
    ATANH = FLOAT_UNARY.row("math.atanh", Meaning::Math(MathOp::Atanh));
    ERF = FLOAT_UNARY.row("math.erf", Meaning::Math(MathOp::Erf));
    ERFC = FLOAT_UNARY.row("math.erfc", Meaning::Math(MathOp::Erfc));
    RSQRT = FLOAT_UNARY.row("math.rsqrt", Meaning::InverseSqrt);
    ATAN2 = FLOAT.row("math.atan2", Meaning::Math(MathOp::Atan2));
    COPYSIGN = FLOAT.row("math.copysign", Meaning::Math(MathOp::CopySign));
    POWF = FLOAT.row("math.powf", Meaning::Math(MathOp::Pow));
    FPOWI = FLOAT
        .row("math.fpowi", Meaning::Math(MathOp::PowI))
        .form("$lhs , $rhs {? fastmath $fastmath } attr-dict : type($result) , type($rhs)")
        .takes(&[like_result("lhs"), Port::one("rhs", Rule::INT_OR_INDEX_LIKE)])
        .verify(verify::arith::power);
    FMA = FLOAT
        .row("math.fma", Meaning::Math(MathOp::Fma))
        .form("$a , $b , $c {? fastmath $fastmath } attr-dict : type($result)")
        .takes(&[like_result("a"), like_result("b"), like_result("c")]);
    CLAMPF = FLOAT
        .row("math.clampf", Meaning::Clamp)
        .form("$value to _ [ $min , $max ] {? fastmath $fastmath } attr-dict : type($result)")
        .takes(&[like_result("value"), like_result("min"), like_result("max")]);
    SINCOS = FLOAT_UNARY
        .row("math.sincos", Meaning::SinCos)
        .form("$operand {? fastmath $fastmath } attr-dict : type($sin)")
        .gives(&[Port::one("sin", Rule::FLOAT_LIKE), like_result("cos")]);

    ISNAN = TEST.row("math.isnan", Meaning::IsFloat(FloatTest::Nan));
    ISINF = TEST.row("math.isinf", Meaning::IsFloat(FloatTest::Infinite));
    ISFINITE = TEST.row("math.isfinite", Meaning::IsFloat(FloatTest::Finite));
    ISNORMAL = TEST.row("math.isnormal", Meaning::IsFloat(FloatTest::Normal));
}
