//! Families of arithmetic ops that share a form, so that each op of the table is generated.

use super::expressions::in_mlir;
use super::{Form, Generator};

/// In a template, `$op` is one of `names`, `$T` the operands' type and `$S` its suffix in an intrinsic's name.
///
/// | Operand | Value |
/// | --- | --- |
/// | `$x`, `$y`, `$z` | Any integer, or a float between -2.5 and 5.5 |
/// | `$d` | A positive divisor |
/// | `$s` | An amount to shift by |
/// | `$n` | An `i32` from 0 to 3 |
struct Family {
    names: &'static str,
    types: &'static [&'static str],
    template: &'static str,
    /// The type of `%~r`, which is the result.
    result: &'static str,
}

const fn family(
    types: &'static [&'static str],
    result: &'static str,
    template: &'static str,
    names: &'static str,
) -> Family {
    Family { names, types, template, result }
}

const INTS: &[&str] = &["i64", "i32", "i8", "i16", "i13", "i48", "i128"];
const PAIRS_OF_BYTES: &[&str] = &["i64", "i32", "i16", "i48", "i128"];
const INDEX: &[&str] = &["index"];
const FLOATS: &[&str] = &["double", "float"];

#[rustfmt::skip]
const MLIR: &[Family] = &[
    family(INTS, "$T", "%~r = arith.$op $x, $y : $T", "minsi minui maxsi maxui"),
    family(INTS, "$T", "%~r = arith.$op $x, $d : $T", "ceildivsi ceildivui floordivsi"),
    family(INTS, "$T", "%~low, %~high = arith.$op $x, $y : $T\n%~r = arith.xori %~low, %~high : $T",
        "mulsi_extended mului_extended"),
    family(INTS, "$T", "%~sum, %~carry = arith.$op $x, $y : $T, i1\n%~r = arith.select %~carry, %~sum, $x : $T",
        "addui_extended"),
    family(INTS, "$T", "%~r = math.$op $x : $T", "absi ctlz cttz ctpop"),
    family(INTS, "$T", "%~r = math.$op $x, $s : $T", "ipowi"),
    family(INTS, "index", "%~r = $op $x : $T to index", "index.casts index.castu arith.index_cast arith.index_castui"),
    family(INDEX, "$T", "%~r = index.$op $x, $y", "add sub mul and or xor mins minu maxs maxu"),
    family(INDEX, "$T", "%~r = index.$op $x, $d", "divs divu ceildivs ceildivu floordivs rems remu"),
    family(INDEX, "$T", "%~r = index.$op $x, $s", "shl shrs shru"),
    family(INDEX, "i1", "%~r = index.cmp $op($x, $y)", "slt uge"),
    family(INDEX, "$T", "%~r = index.$op", "sizeof"),
    family(INDEX, "$T", "%~r = index.$op -77", "constant"),
    family(INDEX, "i1", "%~r = index.bool.constant $op", "true"),

    family(FLOATS, "$T", "%~r = arith.$op $x : $T", "negf"),
    family(FLOATS, "$T", "%~r = arith.$op $x, $y : $T", "divf remf minimumf maximumf minnumf maxnumf"),
    family(FLOATS, "i1", "%~q = arith.divf $x, $y : $T\n%~r = arith.cmpf $op, %~q, $z : $T", "oeq one ule ugt uno"),
    family(FLOATS, "i32", "%~r = arith.$op $x : $T to i32", "fptosi"),
    family(FLOATS, "i64", "%~size = math.absf $x : $T\n%~r = arith.$op %~size : $T to i64", "fptoui"),
    family(FLOATS, "$T", "%~r = arith.$op $n : i32 to $T", "uitofp"),
    family(&["float"], "double", "%~r = arith.$op $x : f32 to f64", "extf"),
    family(&["double"], "float", "%~r = arith.$op $x : f64 to f32", "truncf"),
    family(FLOATS, "$T", "%~r = math.$op $x : $T",
        "floor ceil trunc round roundeven sqrt rsqrt cbrt exp exp2 expm1 log log2 log10 log1p \
         sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc"),
    family(FLOATS, "$T", "%~r = math.$op $x, $y : $T", "atan2 copysign powf"),
    family(FLOATS, "$T", "%~r = math.$op $x, $n : $T, i32", "fpowi"),
    family(FLOATS, "$T", "%~r = math.$op $x, $y, $z : $T", "fma"),
    family(FLOATS, "$T", "%~most = arith.maximumf $y, $z : $T\n%~r = math.$op $x to [$y, %~most] : $T", "clampf"),
    family(FLOATS, "$T", "%~sin, %~cos = math.$op $x : $T\n%~r = arith.subf %~sin, %~cos : $T", "sincos"),
    family(FLOATS, "i1", "%~log = math.log $x : $T\n%~r = math.$op %~log : $T", "isnan isinf isfinite isnormal"),
];

#[rustfmt::skip]
const LLVM: &[Family] = &[
    family(INTS, "$T", "%~r = call $T @llvm.$op.$S($T $x)", "ctpop bitreverse"),
    family(PAIRS_OF_BYTES, "$T", "%~r = call $T @llvm.$op.$S($T $x)", "bswap"),
    family(INTS, "$T", "%~r = call $T @llvm.$op.$S($T $x, i1 false)", "abs ctlz cttz"),
    family(INTS, "$T", "%~r = call $T @llvm.$op.$S($T $x, $T $y)",
        "smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat"),
    family(INTS, "$T", "%~r = call $T @llvm.$op.$S($T $x, $T $y, $T $z)", "fshl fshr"),
    family(INTS, "i8", "%~r = call i8 @llvm.$op.i8.$S($T $x, $T $y)", "scmp ucmp"),
    family(INTS, "$T",
        "%~both = call { $T, i1 } @llvm.$op.with.overflow.$S($T $x, $T $y)\n\
         %~wrapped = extractvalue { $T, i1 } %~both, 0\n\
         %~flag = extractvalue { $T, i1 } %~both, 1\n\
         %~r = select i1 %~flag, $T $z, $T %~wrapped",
        "sadd uadd ssub usub smul umul"),
    family(INTS, "$T", "%~r = call $T @llvm.$op.$S($T $x, $T 1)", "expect"),
    family(INTS, "$T", "%~r = call $T @llvm.$op.$S($T $x, $T 1, double 0.5)", "expect.with.probability"),
    family(INTS, "$T", "%~known = call i1 @llvm.$op.$S($T $x)\n%~r = select i1 %~known, $T $x, $T $x", "is.constant"),
    family(INTS, "$T", "%~r = $op $T $x", "freeze"),

    family(FLOATS, "$T", "%~r = $op $T $x", "fneg"),
    family(FLOATS, "$T", "%~r = $op $T $x, $y", "fdiv frem"),
    family(FLOATS, "i1", "%~q = fdiv $T $x, $y\n%~r = fcmp $op $T %~q, $z", "oeq one ule ugt uno"),
    family(FLOATS, "i32", "%~r = $op $T $x to i32", "fptosi"),
    family(FLOATS, "i64", "%~size = call $T @llvm.fabs.$S($T $x)\n%~r = $op $T %~size to i64", "fptoui"),
    family(FLOATS, "$T", "%~r = $op i32 $n to $T", "uitofp"),
    family(&["float"], "double", "%~r = $op float $x to double", "fpext"),
    family(&["double"], "float", "%~r = $op double $x to float", "fptrunc"),
    family(FLOATS, "$T", "%~r = call $T @llvm.$op.$S($T $x)",
        "sqrt floor ceil trunc round roundeven rint nearbyint exp exp2 exp10 log log2 log10 \
         sin cos tan asin acos atan sinh cosh tanh"),
    family(FLOATS, "$T", "%~r = call $T @llvm.$op.$S($T $x, $T $y)",
        "minnum maxnum minimum maximum copysign pow atan2"),
    family(FLOATS, "$T", "%~r = call $T @llvm.$op.$S($T $x, $T $y, $T $z)", "fma fmuladd"),
    family(FLOATS, "$T", "%~r = call $T @llvm.$op.$S.i32($T $x, i32 $n)", "powi ldexp"),
    family(FLOATS, "i64", "%~r = call i64 @llvm.$op.i64.$S($T $x)", "lround llround lrint llrint"),
    family(FLOATS, "i1", "%~r = call i1 @llvm.is.fpclass.$S($T $x, i32 $op)", "264 96"),
];

impl Generator<'_> {
    /// Applies one op, with each op as likely as any other.
    pub(super) fn family_member(&mut self) -> String {
        let members = self.either(MLIR, LLVM).iter();
        let members: Vec<_> = members
            .flat_map(|family| family.names.split_whitespace().map(move |name| (family, name)))
            .collect();
        let (family, name) = self.tape.pick(&members);
        let ty = self.tape.pick(family.types);
        let mut text = family.template.replace("$op", name).replace("$S", in_mlir(ty));
        text = text.replace("$T", self.either(in_mlir(ty), ty));
        for operand in ["$x", "$y", "$z", "$d", "$s", "$n"] {
            if text.contains(operand) {
                text = text.replace(operand, &self.operand(operand, ty));
            }
        }
        let result = self.instantiate(&text);
        match family.result.replace("$T", ty).as_str() {
            "index" => self.cast("index_cast", &result, "index", "i64"),
            ty @ ("float" | "double") => self.approximate(&result, ty),
            ty => self.widen(&result, ty),
        }
    }

    fn operand(&mut self, placeholder: &str, ty: &str) -> String {
        let value = self.expression(0);
        let value = match placeholder {
            "$n" => {
                let small = self.with_constant("and", &value, 3);
                return self.narrow(&small, "i32");
            }
            "$s" => self.with_constant("and", &value, 7),
            "$d" => self.divisor(&value),
            _ => value,
        };
        match ty {
            "index" => self.cast("index_cast", &value, "i64", ty),
            "float" | "double" => {
                let small = self.with_constant("and", &value, 63);
                let centred = self.with_constant("sub", &small, 20);
                let whole = self.narrow(&centred, ty);
                let eighth = self.float_constant("0.125", ty);
                self.binary("fmul", &whole, &eighth, ty)
            }
            _ => self.narrow(&value, ty),
        }
    }

    /// Reduces a float to its leading digits, or to -1 if it is huge or a NaN, since two C libraries may differ in
    /// the last digit of a result and in which NaN they give. An offset keeps round numbers off a rounding boundary.
    fn approximate(&mut self, value: &str, ty: &str) -> String {
        let [scale, offset, bound] =
            ["16.0", "0.328125", "1048576.0"].map(|number| self.float_constant(number, ty));
        let square = self.binary("fmul", value, value, ty);
        let scaled = self.binary("fmul", value, &scale, ty);
        let shifted = self.binary("fadd", &scaled, &offset, ty);
        let is_modest = self.op(self.either(
            format!("arith.cmpf olt, {square}, {bound} : {}", in_mlir(ty)),
            format!("fcmp olt {ty} {square}, {bound}"),
        ));
        let digits = self.cast("fptosi", &shifted, ty, "i64");
        let otherwise = self.constant(-1);
        self.select(&is_modest, &digits, &otherwise, "i64")
    }

    fn float_constant(&mut self, text: &str, ty: &str) -> String {
        match self.form {
            Form::Mlir => self.op(format!("arith.constant {text} : {}", in_mlir(ty))),
            Form::Llvm => text.into(),
        }
    }
}
