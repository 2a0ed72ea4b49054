//! Stack slots, addresses and accesses.

use super::{ACCESS_GROUPS, ALIAS_SCOPES, DEREFERENCEABLE, NOALIAS_SCOPES, POINTER_RESULT, RESULT, TBAA};
use crate::table::{Port, PortId, Property, PropertyKind, Rule, op};
use crate::verify::llvm::memory;
use crate::{Meaning, Type};

/// An entry of a `getelementptr`'s `rawConstantIndices` with this value means that the index is the next operand.
pub const DYNAMIC_INDEX: i128 = i32::MIN as i128;

/// The bits of `noWrapFlags`. `inbounds` implies `nusw`, so it sets both their bits.
pub const IN_BOUNDS: i128 = 3;
pub const NO_SIGNED_OFFSET_WRAP: i128 = 2;
pub const NO_UNSIGNED_OFFSET_WRAP: i128 = 4;

pub const ORDERING: PropertyKind = PropertyKind::Enum(
    Type::I64,
    &["not_atomic", "unordered", "monotonic", "", "acquire", "release", "acq_rel", "seq_cst"],
);
#[rustfmt::skip]
pub const ATOMIC_OPERATION: PropertyKind = PropertyKind::Enum(Type::I64, &[
    "xchg", "add", "sub", "_and", "nand", "_or", "_xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax",
    "fmin", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum",
]);

const ADDRESS: Port = Port::one("addr", Rule::POINTER);
const POINTER: Port = Port::one("ptr", Rule::POINTER);
const ELEMENT_TYPE: Property = Property::required("elem_type", PropertyKind::Type);
const MAYBE_ATOMIC: Property = Property::defaulted("ordering", ORDERING, "0 : i64");
const ATOMIC: Property = Property::required("ordering", ORDERING);
const SCOPE: Property = Property::optional("syncscope", PropertyKind::String);
const VOLATILE: Property = Property::unit("volatile_");

const LOAD_FORM: &str = "{? volatile $volatile_ } $addr {? atomic {? syncscope ( $syncscope ) } $ordering } \
    {? invariant $invariant } {? invariant_group $invariantGroup } {? dereferenceable $dereferenceable } \
    attr-dict : type($addr) -> type($res)";
const STORE_FORM: &str = "{? volatile $volatile_ } $value , $addr {? atomic {? syncscope ( $syncscope ) } $ordering } \
    {? invariant_group $invariantGroup } attr-dict : type($value) , type($addr)";

rows! {
    ALLOCA = op("llvm.alloca", Meaning::Alloca)
        .form("{? inalloca $inalloca } $arraySize x $elem_type attr-dict : signature(operands,results)")
        .takes(&[Port::one("arraySize", Rule::INT)])
        .gives(POINTER_RESULT)
        .with(&[Property::ALIGNMENT, ELEMENT_TYPE, Property::unit("inalloca")]).verify(memory::alloca);
    GETELEMENTPTR = op("llvm.getelementptr", Meaning::ElementAddress)
        .takes(&[Port::one("base", Rule::POINTER_LIKE), Port::many("dynamicIndices", Rule::INT_LIKE)])
        .gives(&[Port::one("res", Rule::POINTER_LIKE)])
        .with(&[
            ELEMENT_TYPE,
            Property::defaulted("noWrapFlags", PropertyKind::Int(Type::I32), "0 : i32"),
            Property::required("rawConstantIndices", PropertyKind::Numbers(Type::I32)),
        ]).verify(memory::element_address);
    LOAD = op("llvm.load", Meaning::Load).form(LOAD_FORM).takes(&[ADDRESS]).gives(RESULT).with(&[
        ACCESS_GROUPS, ALIAS_SCOPES, Property::ALIGNMENT, DEREFERENCEABLE,
        Property::unit("invariant"), Property::unit("invariantGroup"), NOALIAS_SCOPES,
        Property::unit("nontemporal"), MAYBE_ATOMIC, SCOPE, TBAA, VOLATILE,
    ]).verify(memory::load);
    STORE = op("llvm.store", Meaning::Store).form(STORE_FORM).takes(&[Port::one("value", Rule::Any), ADDRESS]).with(&[
        ACCESS_GROUPS, ALIAS_SCOPES, Property::ALIGNMENT, Property::unit("invariantGroup"), NOALIAS_SCOPES,
        Property::unit("nontemporal"), MAYBE_ATOMIC, SCOPE, TBAA, VOLATILE,
    ]).verify(memory::store);

    ATOMIC_RMW = op("llvm.atomicrmw", Meaning::AtomicUpdate)
        .form("{? volatile $volatile_ } $bin_op $ptr , $val {? syncscope ( $syncscope ) } $ordering attr-dict \
               : type($ptr) , type($val)")
        .takes(&[POINTER, Port::one("val", Rule::Any)])
        .gives(&[Port::one("res", Rule::Same(PortId::Operand(1)))])
        .with(&[
            ACCESS_GROUPS, ALIAS_SCOPES, Property::ALIGNMENT, Property::required("bin_op", ATOMIC_OPERATION),
            NOALIAS_SCOPES, ATOMIC, SCOPE, TBAA, VOLATILE,
        ]).verify(memory::atomic_update);
    CMPXCHG = op("llvm.cmpxchg", Meaning::CompareExchange)
        .form("{? weak $weak } {? volatile $volatile_ } $ptr , $cmp , $val {? syncscope ( $syncscope ) } \
               $success_ordering $failure_ordering attr-dict : type($ptr) , type($cmp)")
        .takes(&[POINTER, Port::one("cmp", Rule::Any), Port::one("val", Rule::Same(PortId::Operand(1)))])
        .gives(RESULT)
        .with(&[
            ACCESS_GROUPS, ALIAS_SCOPES, Property::ALIGNMENT, Property::required("failure_ordering", ORDERING),
            NOALIAS_SCOPES, Property::required("success_ordering", ORDERING), SCOPE, TBAA, VOLATILE,
            Property::unit("weak"),
        ]).verify(memory::compare_exchange);
    FENCE = op("llvm.fence", Meaning::Fence)
        .form("{? syncscope ( $syncscope ) } $ordering attr-dict")
        .with(&[ATOMIC, SCOPE]).verify(memory::fence);
    VA_ARG = op("llvm.va_arg", Meaning::VaArg)
        .form("$arg attr-dict : signature(operands,results)")
        .takes(&[Port::one("arg", Rule::POINTER)])
        .gives(RESULT);
}
