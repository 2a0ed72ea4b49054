//! The intrinsics that no pass, interpreter or back end looks into. Their rows give them their forms, and
//! say what they do to memory. No code refers to a single row, so the rows are not named statics.

use super::{FAST_MATH, FLOAT_RESULT, INT_RESULT, POINTER_RESULT, RESULT};
use crate::table::{BLANK_ROW, Constraint, Effects, Port, PortId, Property, PropertyKind, Rule, op};
use crate::{Meaning, OpDef, Type, TypeKind};

const PURE: Meaning = Meaning::Other(Effects::None);
const TRAPS: Meaning = Meaning::Other(Effects::Traps);
/// Many impure intrinsics reach memory through a vector of pointers, which no pass traces.
const IMPURE: Meaning = Meaning::Other(Effects::Anything);

const fn any(name: &'static str) -> Port {
    Port::one(name, Rule::Any)
}

const fn pointer(name: &'static str) -> Port {
    Port::one(name, Rule::POINTER)
}

const fn vector(name: &'static str) -> Port {
    Port::one(name, Rule::VECTOR)
}

const fn count(name: &'static str) -> Property {
    Property::required(name, PropertyKind::Int(Type::I32))
}

const fn token(name: &'static str) -> Port {
    const TOKEN: Constraint = Constraint {
        wanted: "a token",
        holds: |context, ty| matches!(context[ty], TypeKind::Opaque(text) if &context[text] == "!llvm.token"),
    };
    Port::one(name, Rule::Meets(&TOKEN))
}

const VECTOR_RESULT: &[Port] = &[vector("res")];
const SAME: &[Port] = &[Port::one("res", Rule::AS_OPERAND)];
const MASK: Port = Port::one("mask", Rule::BOOL_LIKE);
const OPERANDS: &[Port] = &[Port::many("operands", Rule::Any)];

const CALL: OpDef = BLANK_ROW.form("( $in ) attr-dict : signature(operands,results)").gives(RESULT);
const OF_FLOAT: OpDef = CALL.takes(&[Port::one("in", Rule::FLOAT_LIKE)]).with(&[FAST_MATH]);
const SHIFT: OpDef = BLANK_ROW
    .form("( $a , $b ) attr-dict : signature(operands,results)")
    .takes(&[Port::one("a", Rule::AS_RESULT), Port::one("b", Rule::AS_RESULT)])
    .gives(INT_RESULT);
const PAIR: OpDef = BLANK_ROW.form("$a , $b attr-dict : signature(operands,results)").gives(RESULT);
const TRIPLE: OpDef = PAIR.form("$a , $b , $c attr-dict : signature(operands,results)");
const SINGLE: OpDef = PAIR.form("$a attr-dict : signature(operands,results)").takes(&[pointer("a")]);
const NULLARY: OpDef = BLANK_ROW.form("attr-dict : type($res)").gives(RESULT);

const ELEMENT: &[Port] = &[Port::one("res", Rule::ElementOf(PortId::Operand(0)))];
const REDUCE: OpDef = BLANK_ROW.takes(&[vector("in")]).gives(ELEMENT);
const REDUCE_FLOATS: OpDef = CALL.takes(&[vector("in")]).gives(ELEMENT).with(&[FAST_MATH]);
const ACCUMULATE: OpDef =
    BLANK_ROW.takes(&[Port::one("start", Rule::FLOAT_LIKE), vector("in")]).gives(SAME).with(&[FAST_MATH]);

const LENGTH: Port = Port::one("evl", Rule::Is(Type::I32));
const VP_1: OpDef = BLANK_ROW.takes(&[any("a"), MASK, LENGTH]).gives(RESULT);
const VP_2: OpDef = VP_1.takes(&[any("a"), any("b"), MASK, LENGTH]);
const VP_3: OpDef = VP_1.takes(&[any("a"), any("b"), any("c"), MASK, LENGTH]);
const VP_SELECT: OpDef = VP_1.takes(&[MASK, vector("a"), vector("b"), LENGTH]);

const ALIGNED: &[Property] = &[count("alignment")];
const WITH_PARAMETERS: OpDef = BLANK_ROW.with(&[Property::ARGUMENT_ATTRIBUTES, Property::RESULT_ATTRIBUTES]);
const STRIDE: Port = Port::one("stride", Rule::INT);
const MATRIX_ACCESS: OpDef = BLANK_ROW.with(&[
    count("columns"),
    Property::required("isVolatile", PropertyKind::Int(Type::I1)),
    count("rows"),
]);
const POSITION: &[Property] = &[Property::required("pos", PropertyKind::Int(Type::I64))];

const EXCEPTIONS: Property = Property::required(
    "fpExceptionBehavior",
    PropertyKind::Enum(Type::I64, &["ignore", "maytrap", "strict"]),
);
const ROUNDING: PropertyKind = PropertyKind::Enum(
    Type::I64,
    &["towardzero", "tonearest", "upward", "downward", "tonearestaway", "", "", "dynamic"],
);
const CONSTRAINED: OpDef = BLANK_ROW
    .form("$arg $roundingmode $fpExceptionBehavior attr-dict : type($arg) to type($res)")
    .takes(&[any("arg")])
    .gives(FLOAT_RESULT)
    .with(&[EXCEPTIONS, Property::required("roundingmode", ROUNDING)]);

#[rustfmt::skip]
pub(super) static ROWS: &[&OpDef] = &[
    &OF_FLOAT.row("llvm.intr.frexp", PURE),
    &OF_FLOAT.row("llvm.intr.sincos", PURE),
    &SHIFT.row("llvm.intr.sshl.sat", PURE),
    &SHIFT.row("llvm.intr.ushl.sat", PURE),
    &PAIR.row("llvm.intr.ptrmask", PURE)
        .takes(&[Port::one("a", Rule::POINTER_LIKE), Port::one("b", Rule::INT_LIKE)]).gives(SAME),
    &op("llvm.intr.ssa.copy", Meaning::Identity).form("$a attr-dict : type($a)").takes(&[any("a")]).gives(SAME),
    &op("llvm.intr.experimental.noalias.scope.decl", Meaning::Hint)
        .form("_ $scope attr-dict")
        .with(&[Property::required("scope", PropertyKind::Dialect("#llvm.alias_scope"))]),
    &op("llvm.intr.annotation", IMPURE).takes(OPERANDS).gives(INT_RESULT),
    &op("llvm.intr.ptr.annotation", IMPURE).takes(OPERANDS).gives(POINTER_RESULT),
    &op("llvm.intr.var.annotation", IMPURE).takes(OPERANDS),

    &CONSTRAINED.row("llvm.intr.experimental.constrained.fptrunc", IMPURE),
    &CONSTRAINED.row("llvm.intr.experimental.constrained.sitofp", IMPURE),
    &CONSTRAINED.row("llvm.intr.experimental.constrained.uitofp", IMPURE),
    &CONSTRAINED.row("llvm.intr.experimental.constrained.fpext", IMPURE)
        .form("$arg $fpExceptionBehavior attr-dict : type($arg) to type($res)")
        .with(&[EXCEPTIONS]),

    &NULLARY.row("llvm.intr.coro.align", IMPURE),
    &NULLARY.row("llvm.intr.coro.size", IMPURE),
    &SINGLE.row("llvm.intr.coro.save", IMPURE),
    &PAIR.row("llvm.intr.coro.begin", IMPURE).takes(&[token("a"), pointer("b")]),
    &PAIR.row("llvm.intr.coro.free", IMPURE).takes(&[token("a"), pointer("b")]),
    &TRIPLE.row("llvm.intr.coro.end", IMPURE).takes(&[pointer("a"), Port::one("b", Rule::I1), token("c")]),
    &TRIPLE.row("llvm.intr.coro.promise", IMPURE)
        .takes(&[pointer("a"), Port::one("b", Rule::Is(Type::I32)), Port::one("c", Rule::I1)]),
    &PAIR.row("llvm.intr.coro.id", IMPURE)
        .form("$align , $promise , $coroutine , $parts attr-dict : signature(operands,results)")
        .takes(&[Port::one("align", Rule::Is(Type::I32)), pointer("promise"), pointer("coroutine"), pointer("parts")]),
    &op("llvm.intr.coro.resume", IMPURE).form("$handle attr-dict : type($handle)").takes(&[pointer("handle")]),
    &op("llvm.intr.coro.suspend", IMPURE)
        .form("$save , $final attr-dict : type($res)")
        .takes(&[token("save"), Port::one("final", Rule::I1)]).gives(RESULT),

    &op("llvm.intr.vscale", PURE).gives(INT_RESULT),
    &NULLARY.row("llvm.intr.stepvector", PURE).gives(VECTOR_RESULT),
    &op("llvm.intr.get.active.lane.mask", PURE)
        .form("$base , $n attr-dict : type($base) , type($n) to type($res)")
        .takes(&[Port::one("base", Rule::INT), Port::one("n", Rule::INT)]).gives(RESULT),
    &op("llvm.intr.vector.extract", PURE)
        .form("$source [ $pos ] attr-dict : type($res) from type($source)")
        .takes(&[vector("source")]).gives(VECTOR_RESULT).with(POSITION),
    &op("llvm.intr.vector.insert", PURE)
        .form("$source , $target [ $pos ] attr-dict : type($source) into type($res)")
        .takes(&[Port::one("target", Rule::AS_RESULT), vector("source")]).gives(VECTOR_RESULT).with(POSITION),
    &op("llvm.intr.vector.interleave2", PURE)
        .takes(&[vector("a"), Port::one("b", Rule::AS_OPERAND)]).gives(VECTOR_RESULT),
    &op("llvm.intr.vector.deinterleave2", PURE).takes(&[vector("a")]).gives(RESULT),
    &REDUCE.row("llvm.intr.vector.reduce.add", PURE), &REDUCE.row("llvm.intr.vector.reduce.mul", PURE),
    &REDUCE.row("llvm.intr.vector.reduce.and", PURE), &REDUCE.row("llvm.intr.vector.reduce.or", PURE),
    &REDUCE.row("llvm.intr.vector.reduce.xor", PURE), &REDUCE.row("llvm.intr.vector.reduce.smax", PURE),
    &REDUCE.row("llvm.intr.vector.reduce.smin", PURE), &REDUCE.row("llvm.intr.vector.reduce.umax", PURE),
    &REDUCE.row("llvm.intr.vector.reduce.umin", PURE),
    &REDUCE_FLOATS.row("llvm.intr.vector.reduce.fmax", PURE),
    &REDUCE_FLOATS.row("llvm.intr.vector.reduce.fmin", PURE),
    &REDUCE_FLOATS.row("llvm.intr.vector.reduce.fmaximum", PURE),
    &REDUCE_FLOATS.row("llvm.intr.vector.reduce.fminimum", PURE),
    &ACCUMULATE.row("llvm.intr.vector.reduce.fadd", PURE),
    &ACCUMULATE.row("llvm.intr.vector.reduce.fmul", PURE),

    &op("llvm.intr.masked.load", IMPURE)
        .form("$data , $mask {? , $others } attr-dict : signature(operands,results)")
        .takes(&[pointer("data"), MASK, Port::optional("others", Rule::VECTOR)]).gives(VECTOR_RESULT)
        .with(&[count("alignment"), Property::unit("nontemporal")]),
    &op("llvm.intr.masked.gather", IMPURE)
        .form("$pointers , $mask {? , $others } attr-dict : signature(operands,results)")
        .takes(&[vector("pointers"), MASK, Port::optional("others", Rule::VECTOR)]).gives(VECTOR_RESULT).with(ALIGNED),
    &op("llvm.intr.masked.store", IMPURE)
        .form("$value , $data , $mask attr-dict : type($value) , type($mask) into type($data)")
        .takes(&[vector("value"), pointer("data"), MASK]).with(ALIGNED),
    &op("llvm.intr.masked.scatter", IMPURE)
        .form("$value , $pointers , $mask attr-dict : type($value) , type($mask) into type($pointers)")
        .takes(&[vector("value"), vector("pointers"), MASK]).with(ALIGNED),
    &WITH_PARAMETERS.row("llvm.intr.masked.expandload", IMPURE)
        .takes(&[pointer("data"), MASK, vector("others")]).gives(VECTOR_RESULT),
    &WITH_PARAMETERS.row("llvm.intr.masked.compressstore", IMPURE).takes(&[vector("value"), pointer("data"), MASK]),

    &MATRIX_ACCESS.row("llvm.intr.matrix.column.major.load", IMPURE)
        .form("$data , _ < stride = $stride > attr-dict : type($res) from type($data) stride type($stride)")
        .takes(&[pointer("data"), STRIDE]).gives(VECTOR_RESULT),
    &MATRIX_ACCESS.row("llvm.intr.matrix.column.major.store", IMPURE)
        .form("$matrix , $data , _ < stride = $stride > attr-dict : type($matrix) to type($data) stride type($stride)")
        .takes(&[vector("matrix"), pointer("data"), STRIDE]),
    &PAIR.row("llvm.intr.matrix.multiply", PURE)
        .takes(&[vector("a"), vector("b")]).gives(VECTOR_RESULT)
        .with(&[count("lhs_columns"), count("lhs_rows"), count("rhs_columns")]),
    &op("llvm.intr.matrix.transpose", PURE)
        .form("$matrix attr-dict : type($matrix) into type($res)")
        .takes(&[vector("matrix")]).gives(VECTOR_RESULT).with(&[count("columns"), count("rows")]),

    &VP_1.row("llvm.intr.vp.fneg", PURE), &VP_1.row("llvm.intr.vp.trunc", PURE),
    &VP_1.row("llvm.intr.vp.zext", PURE), &VP_1.row("llvm.intr.vp.sext", PURE),
    &VP_1.row("llvm.intr.vp.fptrunc", PURE), &VP_1.row("llvm.intr.vp.fpext", PURE),
    &VP_1.row("llvm.intr.vp.fptoui", PURE), &VP_1.row("llvm.intr.vp.fptosi", PURE),
    &VP_1.row("llvm.intr.vp.uitofp", PURE), &VP_1.row("llvm.intr.vp.sitofp", PURE),
    &VP_1.row("llvm.intr.vp.ptrtoint", PURE), &VP_1.row("llvm.intr.vp.inttoptr", PURE),
    &VP_2.row("llvm.intr.vp.add", PURE), &VP_2.row("llvm.intr.vp.sub", PURE),
    &VP_2.row("llvm.intr.vp.mul", PURE), &VP_2.row("llvm.intr.vp.and", PURE),
    &VP_2.row("llvm.intr.vp.or", PURE), &VP_2.row("llvm.intr.vp.xor", PURE),
    &VP_2.row("llvm.intr.vp.shl", PURE), &VP_2.row("llvm.intr.vp.ashr", PURE),
    &VP_2.row("llvm.intr.vp.lshr", PURE), &VP_2.row("llvm.intr.vp.smax", PURE),
    &VP_2.row("llvm.intr.vp.smin", PURE), &VP_2.row("llvm.intr.vp.umax", PURE),
    &VP_2.row("llvm.intr.vp.umin", PURE), &VP_2.row("llvm.intr.vp.fadd", PURE),
    &VP_2.row("llvm.intr.vp.fsub", PURE), &VP_2.row("llvm.intr.vp.fmul", PURE),
    &VP_2.row("llvm.intr.vp.fdiv", PURE), &VP_2.row("llvm.intr.vp.frem", PURE),
    &VP_2.row("llvm.intr.vp.sdiv", TRAPS), &VP_2.row("llvm.intr.vp.udiv", TRAPS),
    &VP_2.row("llvm.intr.vp.srem", TRAPS), &VP_2.row("llvm.intr.vp.urem", TRAPS),
    &VP_2.row("llvm.intr.vp.reduce.add", PURE), &VP_2.row("llvm.intr.vp.reduce.mul", PURE),
    &VP_2.row("llvm.intr.vp.reduce.and", PURE), &VP_2.row("llvm.intr.vp.reduce.or", PURE),
    &VP_2.row("llvm.intr.vp.reduce.xor", PURE), &VP_2.row("llvm.intr.vp.reduce.smax", PURE),
    &VP_2.row("llvm.intr.vp.reduce.smin", PURE), &VP_2.row("llvm.intr.vp.reduce.umax", PURE),
    &VP_2.row("llvm.intr.vp.reduce.umin", PURE), &VP_2.row("llvm.intr.vp.reduce.fadd", PURE),
    &VP_2.row("llvm.intr.vp.reduce.fmul", PURE), &VP_2.row("llvm.intr.vp.reduce.fmax", PURE),
    &VP_2.row("llvm.intr.vp.reduce.fmin", PURE),
    &VP_3.row("llvm.intr.vp.fma", PURE), &VP_3.row("llvm.intr.vp.fmuladd", PURE),
    &VP_SELECT.row("llvm.intr.vp.select", PURE), &VP_SELECT.row("llvm.intr.vp.merge", PURE),
    &VP_1.row("llvm.intr.vp.load", IMPURE), &VP_2.row("llvm.intr.experimental.vp.strided.load", IMPURE),
    &VP_2.row("llvm.intr.vp.store", IMPURE).gives(&[]),
    &VP_3.row("llvm.intr.experimental.vp.strided.store", IMPURE).gives(&[]),
];
