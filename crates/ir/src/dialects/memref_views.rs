//! The ops of the memref dialect that make a new view of existing memory, or give a view's offset, sizes and strides.

use crate::table::{BLANK_ROW, Effects, Port, Property, PropertyKind, Rule, ViewOp, op};
use crate::verify::views;
use crate::{Meaning, OpDef, Type};

const SOURCE: Port = Port::one("source", Rule::RANKED_MEMREF);
const ANY_SOURCE: Port = Port::one("source", Rule::MEMREF);
const RESULT: &[Port] = &[Port::one("result", Rule::RANKED_MEMREF)];
const ANY_RESULT: &[Port] = &[Port::one("result", Rule::MEMREF)];
const INDEX: &[Port] = &[Port::one("result", Rule::INDEX)];
const OFFSETS: Port = Port::many("offsets", Rule::INDEX);
const SIZES: Port = Port::many("sizes", Rule::INDEX);
const STRIDES: Port = Port::many("strides", Rule::INDEX);
const GROUPS: Property = Property::required("reassociation", PropertyKind::Array);

const WINDOW: OpDef = BLANK_ROW.gives(RESULT).with(&[
    Property::SEGMENTS,
    numbers("static_offsets"),
    numbers("static_sizes"),
    numbers("static_strides"),
]);

const fn numbers(name: &'static str) -> Property {
    Property::required(name, PropertyKind::Numbers(Type::I64))
}

rows! {
    SUBVIEW = WINDOW
        .row("memref.subview", Meaning::View(ViewOp::Part))
        .form("$source [ mixed($offsets,$static_offsets) ] _ [ mixed($sizes,$static_sizes) ] \
               _ [ mixed($strides,$static_strides) ] attr-dict : type($source) to type($result)")
        .takes(&[SOURCE, OFFSETS, SIZES, STRIDES])
        .verify(views::part);
    REINTERPRET_CAST = WINDOW
        .row("memref.reinterpret_cast", Meaning::View(ViewOp::Reinterpret))
        .form("$source to offset ^: _ [ mixed($offsets,$static_offsets) ] \
               , sizes ^: _ [ mixed($sizes,$static_sizes) ] , strides ^: _ [ mixed($strides,$static_strides) ] \
               attr-dict : type($source) to type($result)")
        .takes(&[ANY_SOURCE, OFFSETS, SIZES, STRIDES])
        .verify(views::reinterpret);
    VIEW = op("memref.view", Meaning::View(ViewOp::Bytes))
        .form("$source [ $shift ] [ $sizes ] attr-dict : type($source) to type($result)")
        .takes(&[SOURCE, Port::one("shift", Rule::INDEX), SIZES])
        .gives(RESULT)
        .verify(views::bytes);
    COLLAPSE_SHAPE = op("memref.collapse_shape", Meaning::View(ViewOp::Collapse))
        .form("$source $reassociation attr-dict : type($source) into type($result)")
        .takes(&[SOURCE])
        .gives(RESULT)
        .with(&[GROUPS])
        .verify(views::collapse);
    EXPAND_SHAPE = op("memref.expand_shape", Meaning::View(ViewOp::Expand))
        .form("$source $reassociation output_shape _ [ mixed($sizes,$static_output_shape) ] attr-dict \
               : type($source) into type($result)")
        .takes(&[SOURCE, SIZES])
        .gives(RESULT)
        .with(&[GROUPS, numbers("static_output_shape")])
        .verify(views::expand);
    TRANSPOSE = op("memref.transpose", Meaning::View(ViewOp::Transpose))
        .takes(&[SOURCE])
        .gives(RESULT)
        .with(&[Property::required("permutation", PropertyKind::Any)])
        .verify(views::transpose);
    RESHAPE = op("memref.reshape", Meaning::Reshape)
        .form("$source ( $shape ) attr-dict : signature(operands,results)")
        .takes(&[ANY_SOURCE, Port::one("shape", Rule::RANKED_MEMREF)])
        .gives(ANY_RESULT)
        .verify(views::reshape);

    MEMORY_SPACE_CAST = op("memref.memory_space_cast", Meaning::MemRefCast)
        .form("$source attr-dict : type($source) to type($result)")
        .takes(&[ANY_SOURCE])
        .gives(ANY_RESULT)
        .verify(views::memory_space_cast);
    ASSUME_ALIGNMENT = op("memref.assume_alignment", Meaning::MemRefCast)
        .form("$source , $alignment attr-dict : type($source)")
        .takes(&[SOURCE])
        .gives(&[Port::one("result", Rule::AS_OPERAND)])
        .with(&[Property::required("alignment", PropertyKind::Int(Type::I32))])
        .verify(views::assume_alignment);
    DISTINCT_OBJECTS = op("memref.distinct_objects", Meaning::Other(Effects::None))
        .form("$memrefs attr-dict : type($memrefs)")
        .takes(&[Port::many("memrefs", Rule::RANKED_MEMREF)])
        .gives(&[Port::many("results", Rule::Any)])
        .verify(views::distinct_objects);

    RANK = op("memref.rank", Meaning::Rank)
        .form("$source attr-dict : type($source)")
        .takes(&[ANY_SOURCE])
        .gives(INDEX);
    EXTRACT_STRIDED_METADATA = op("memref.extract_strided_metadata", Meaning::Metadata)
        .form("$source : type($source) -> type($results) attr-dict")
        .takes(&[SOURCE])
        .gives(&[Port::many("results", Rule::Any)])
        .verify(views::metadata);
    EXTRACT_ALIGNED_POINTER_AS_INDEX = op("memref.extract_aligned_pointer_as_index", Meaning::BaseAddress)
        .form("$source : type($source) -> type($result) attr-dict")
        .takes(&[ANY_SOURCE])
        .gives(INDEX);
}
