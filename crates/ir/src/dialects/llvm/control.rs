//! Branches, calls and exceptions.

use super::{
    ACCESS_GROUPS, ALIAS_SCOPES, BUNDLE_SIZES, BUNDLE_TAGS, CONVENTION, FAST_MATH, NOALIAS_SCOPES, RESULT,
    TBAA,
};
use crate::table::{BLANK_ROW, Count, Effects, Port, Property, PropertyKind, Rule, op};
use crate::verify::func;
use crate::verify::llvm::control;
use crate::{Meaning, OpDef, Type};

pub const TAIL_CALL: PropertyKind =
    PropertyKind::Keyword("#llvm.tailcallkind<", &["none", "tail", "musttail", "notail"]);
const NO_TAIL_CALL: &str = "#llvm.tailcallkind<none>";

const WEIGHTS: Property = Property::optional("branch_weights", PropertyKind::Numbers(Type::I32));
const LOOP: Property = Property::optional("loop_annotation", PropertyKind::Any);
const CALLEE: Property = Property::optional("callee", PropertyKind::Symbol);
/// A call of a variadic function states the callee's type, which its operands alone do not tell.
const CALLEE_TYPE: Property = Property::optional("var_callee_type", PropertyKind::Type);

const ASM_FORM: &str = "{? has_side_effects $has_side_effects } {? is_align_stack $is_align_stack } \
    {? tail_call_kind = _ < $tail_call_kind > } {? asm_dialect = $asm_dialect } {? operand_attrs = $operand_attrs } \
    attr-dict $asm_string , $constraints $operands : signature(operands,results)";

pub(super) const CALL_LIKE: OpDef =
    BLANK_ROW.takes(&[Port::many("operands", Rule::Any)]).gives(&[Port::optional("result", Rule::Any)]);

rows! {
    RETURN = op("llvm.return", Meaning::Return)
        .form("attr-dict {? $arg : type($arg) }")
        .takes(&[Port::optional("arg", Rule::Any)]).verify(func::returns);
    UNREACHABLE = op("llvm.unreachable", Meaning::Unreachable).form("attr-dict");
    BR = op("llvm.br", Meaning::Branch).form("edge attr-dict").with(&[LOOP]).edges(Count::Exactly(1));
    COND_BR = op("llvm.cond_br", Meaning::CondBranch)
        .form("$condition {? weights ( $branch_weights ) } , edge , edge attr-dict")
        .takes(&[Port::one("condition", Rule::I1)])
        .with(&[WEIGHTS, LOOP])
        .edges(Count::Exactly(2)).verify(func::branch_weights);
    SWITCH = op("llvm.switch", Meaning::Switch)
        .takes(&[Port::one("value", Rule::INT)])
        .with(&[WEIGHTS, Property::optional("case_values", PropertyKind::Any)])
        .edges(Count::AtLeast(1)).verify(control::switch);
    INDIRECT_BR = op("llvm.indirectbr", Meaning::OtherTerminator)
        .takes(&[Port::one("addr", Rule::POINTER)])
        .edges(Count::AtLeast(0));

    /// An intrinsic of LLVM IR that has no row is a call of a function whose name starts with `llvm.`.
    CALL = CALL_LIKE.row("llvm.call", Meaning::Call).with(&[
        CONVENTION, Property::defaulted("TailCallKind", TAIL_CALL, NO_TAIL_CALL), ACCESS_GROUPS, ALIAS_SCOPES,
        Property::unit("always_inline"), Property::ARGUMENT_ATTRIBUTES, CALLEE, Property::unit("convergent"),
        FAST_MATH, Property::unit("inline_hint"), Property::optional("memory_effects", PropertyKind::Any),
        Property::unit("no_inline"), Property::unit("no_unwind"), NOALIAS_SCOPES, BUNDLE_SIZES, BUNDLE_TAGS,
        Property::RESULT_ATTRIBUTES, TBAA, CALLEE_TYPE, Property::unit("will_return"),
    ]).verify(control::call);
    INVOKE = CALL_LIKE.row("llvm.invoke", Meaning::Invoke).edges(Count::Exactly(2)).with(&[
        CONVENTION, Property::ARGUMENT_ATTRIBUTES, WEIGHTS, CALLEE, BUNDLE_SIZES, BUNDLE_TAGS,
        Property::RESULT_ATTRIBUTES, CALLEE_TYPE,
    ]).verify(control::invoke);
    CALL_INTRINSIC = CALL_LIKE.row("llvm.call_intrinsic", Meaning::Other(Effects::Anything)).with(&[
        Property::ARGUMENT_ATTRIBUTES, FAST_MATH, Property::required("intrin", PropertyKind::String), BUNDLE_SIZES,
        BUNDLE_TAGS, Property::RESULT_ATTRIBUTES,
    ]);
    INLINE_ASM = CALL_LIKE.row("llvm.inline_asm", Meaning::Other(Effects::Anything)).form(ASM_FORM).with(&[
        Property::optional("asm_dialect", PropertyKind::Enum(Type::I64, &["att", "intel"])),
        Property::required("asm_string", PropertyKind::String),
        Property::required("constraints", PropertyKind::String),
        Property::unit("has_side_effects"),
        Property::unit("is_align_stack"),
        Property::optional("operand_attrs", PropertyKind::Array),
        Property::defaulted("tail_call_kind", TAIL_CALL, NO_TAIL_CALL),
    ]);

    /// A clause of an array type is a filter, and any other a catch.
    LANDING_PAD = op("llvm.landingpad", Meaning::Pad)
        .takes(&[Port::many("clauses", Rule::Any)])
        .gives(RESULT)
        .with(&[Property::unit("cleanup")]).verify(control::landing_pad);
    /// Gives the number by which a landing pad of this function knows the type that its operand describes.
    TYPE_ID = op("llvm.intr.eh.typeid.for", Meaning::Other(Effects::None))
        .form("$a attr-dict : signature(operands,results)")
        .takes(&[Port::one("a", Rule::POINTER)])
        .gives(RESULT);
    RESUME = op("llvm.resume", Meaning::OtherTerminator)
        .form("$value attr-dict : type($value)")
        .takes(&[Port::one("value", Rule::Any)]).verify(control::resume);
}
