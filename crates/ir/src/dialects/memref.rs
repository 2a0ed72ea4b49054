//! Shaped memory.

use super::func::RETURN_LIKE;
use crate::table::{Count, FAMILY, Port, PortId, Property, PropertyKind, Rule, op};
use crate::verify;
use crate::{Meaning, OpDef, Type};

const MEMREF: Port = Port::one("memref", Rule::RANKED_MEMREF);
const INDICES: Port = Port::many("indices", Rule::INDEX);
const ACCESS: &[Property] =
    &[Property::ALIGNMENT, Property::optional("nontemporal", PropertyKind::Int(Type::I1))];

const ALLOCATION: OpDef = FAMILY
    .form("( $sizes ) {? [ $symbols ] } attr-dict : type($memref)")
    .takes(&[Port::many("sizes", Rule::INDEX), Port::many("symbols", Rule::INDEX)])
    .gives(&[MEMREF])
    .with(&[Property::ALIGNMENT, Property::SEGMENTS]);

rows! {
    ALLOCA = ALLOCATION.row("memref.alloca", Meaning::Alloca).verify(verify::memref::allocation);
    ALLOC = ALLOCATION.row("memref.alloc", Meaning::Alloc).verify(verify::memref::allocation);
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
        .gives(&[Port::one("result", Rule::ElementOf(PortId::Operand(0)))])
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

    /// Without an `initial_value` it is defined elsewhere; a unit value leaves it uninitialised.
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
