//! The memref dialect: allocating, reading and writing memory that has a shape.

use super::func::RETURN_LIKE;
use crate::table::{BLANK_ROW, Count, Effects, Port, PortId, Property, PropertyKind, Rule, op};
use crate::verify;
use crate::{Meaning, OpDef, Type};

const MEMREF: Port = Port::one("memref", Rule::RANKED_MEMREF);
const INDICES: Port = Port::many("indices", Rule::INDEX);
const ACCESS: &[Property] =
    &[Property::ALIGNMENT, Property::optional("nontemporal", PropertyKind::Int(Type::I1))];

const ALLOCATION: OpDef = BLANK_ROW
    .form("( $sizes ) {? [ $symbols ] } attr-dict : type($memref)")
    .takes(&[Port::many("sizes", Rule::INDEX), Port::many("symbols", Rule::INDEX)])
    .gives(&[MEMREF])
    .with(&[Property::ALIGNMENT, Property::SEGMENTS]);

#[rustfmt::skip]
pub const ATOMIC_KINDS: &[&str] = &[
    "addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu", "minimumf", "minnumf",
    "mins", "minu", "mulf", "muli", "ori", "xori",
];
const ELEMENT: &[Port] = &[Port::one("result", Rule::ElementOf(PortId::Operand(0)))];
/// An atomic access or a DMA transfer also orders accesses to other memory than its operands.
const SYNCHRONISES: Meaning = Meaning::Other(Effects::Anything);

rows! {
    ALLOCA = ALLOCATION.row("memref.alloca", Meaning::Alloca).verify(verify::memref::allocation);
    ALLOC = ALLOCATION.row("memref.alloc", Meaning::Alloc).verify(verify::memref::allocation);
    REALLOC = op("memref.realloc", Meaning::Realloc)
        .form("$memref {? ( $size ) } attr-dict : type($memref) to type($result)")
        .takes(&[MEMREF, Port::optional("size", Rule::INDEX)])
        .gives(&[Port::one("result", Rule::RANKED_MEMREF)])
        .with(&[Property::ALIGNMENT])
        .verify(verify::views::realloc);
    DEALLOC = op("memref.dealloc", Meaning::Dealloc)
        .form("$memref attr-dict : type($memref)")
        .takes(&[Port::one("memref", Rule::MEMREF)]);
    ALLOCA_SCOPE = op("memref.alloca_scope", Meaning::AllocaScope)
        .gives(&[Port::many("results", Rule::Any)])
        .blocks(Count::Exactly(1), &["memref.alloca_scope.return"])
        .verify(verify::scf::regions_without_arguments);
    ALLOCA_SCOPE_RETURN =
        RETURN_LIKE.row("memref.alloca_scope.return", Meaning::Yield).inside(&["memref.alloca_scope"]).verify(verify::scf::forwards);

    LOAD = op("memref.load", Meaning::Load)
        .form("$memref [ $indices ] attr-dict : type($memref)")
        .takes(&[MEMREF, INDICES])
        .gives(ELEMENT)
        .with(ACCESS)
        .verify(verify::memref::access);
    STORE = op("memref.store", Meaning::Store)
        .form("$value , $memref [ $indices ] attr-dict : type($memref)")
        .takes(&[Port::one("value", Rule::ElementOf(PortId::Operand(1))), MEMREF, INDICES])
        .with(ACCESS)
        .verify(verify::memref::access);
    COPY = op("memref.copy", Meaning::MemRefCopy)
        .form("$source , $target attr-dict : type($source) to type($target)")
        .takes(&[Port::one("source", Rule::MEMREF), Port::one("target", Rule::MEMREF)])
        .verify(verify::memref::copy);

    ATOMIC_RMW = op("memref.atomic_rmw", Meaning::AtomicUpdate)
        .form("$kind $value , $memref [ $indices ] attr-dict : _ ( type($value) , type($memref) ) -> type($result)")
        .takes(&[Port::one("value", Rule::ElementOf(PortId::Operand(1))), MEMREF, INDICES])
        .gives(&[Port::one("result", Rule::AS_OPERAND)])
        .with(&[Property::required("kind", PropertyKind::Enum(Type::I64, ATOMIC_KINDS))])
        .verify(verify::memref::atomic_update);
    GENERIC_ATOMIC_RMW = op("memref.generic_atomic_rmw", SYNCHRONISES)
        .form("$memref [ $indices ] : type($memref) region attr-dict")
        .takes(&[MEMREF, INDICES])
        .gives(ELEMENT)
        .blocks(Count::Exactly(1), &["memref.atomic_yield"])
        .verify(verify::memref::atomic_body);
    ATOMIC_YIELD = op("memref.atomic_yield", Meaning::OtherTerminator)
        .form("$result attr-dict : type($result)")
        .takes(&[Port::one("result", Rule::Any)])
        .inside(&["memref.generic_atomic_rmw"])
        .verify(verify::memref::atomic_yield);
    PREFETCH = op("memref.prefetch", Meaning::Hint).takes(&[MEMREF, INDICES]).with(&[
        Property::required("isDataCache", PropertyKind::Int(Type::I1)),
        Property::required("isWrite", PropertyKind::Int(Type::I1)),
        Property::required("localityHint", PropertyKind::Int(Type::I32)),
    ]).verify(verify::memref::prefetch);
    DMA_START = op("memref.dma_start", SYNCHRONISES)
        .takes(&[Port::many("operands", Rule::Any)])
        .verify(verify::memref::transfer);
    DMA_WAIT = op("memref.dma_wait", SYNCHRONISES)
        .form("$memref [ $indices ] , $count attr-dict : type($memref)")
        .takes(&[MEMREF, INDICES, Port::one("count", Rule::INDEX)])
        .verify(verify::memref::access);

    DIM = op("memref.dim", Meaning::Dim)
        .form("attr-dict $source , $dimension : type($source)")
        .takes(&[Port::one("source", Rule::MEMREF), Port::one("dimension", Rule::INDEX)])
        .gives(&[Port::one("result", Rule::INDEX)])
        .verify(verify::memref::dim);
    CAST = op("memref.cast", Meaning::MemRefCast)
        .form("$source attr-dict : type($source) to type($result)")
        .takes(&[Port::one("source", Rule::MEMREF)])
        .gives(&[Port::one("result", Rule::MEMREF)])
        .verify(verify::memref::cast);

    /// A global without an `initial_value` is defined elsewhere, and one with a unit value is uninitialised.
    GLOBAL = op("memref.global", Meaning::Global).with(&[
        Property::ALIGNMENT,
        Property::unit("constant"),
        Property::optional("initial_value", PropertyKind::Any),
        Property::SYMBOL_NAME,
        Property::VISIBILITY,
        Property::required("type", PropertyKind::Type),
    ]).verify(verify::memref::global);
    GET_GLOBAL = op("memref.get_global", Meaning::AddressOf)
        .form("$name : type($memref) attr-dict")
        .gives(&[MEMREF])
        .with(&[Property::required("name", PropertyKind::Symbol)])
        .verify(verify::memref::get_global);
}
