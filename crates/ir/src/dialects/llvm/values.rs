//! Constants, and the members of aggregates and vectors.

use super::{POINTER_RESULT, RESULT};
use crate::table::{BLANK_ROW, Effects, Port, PortId, Property, PropertyKind, Rule, op};
use crate::verify::llvm::values;
use crate::{Meaning, OpDef, Type};

const TYPE_ONLY: OpDef = BLANK_ROW.form("attr-dict : type($res)").gives(RESULT);
const POSITION: &[Property] = &[Property::required("position", PropertyKind::Numbers(Type::I64))];
const LANE: Port = Port::one("position", Rule::INT);
const VECTOR: Port = Port::one("vector", Rule::VECTOR);

rows! {
    /// The type of `value` may differ from the result's: a string or a tensor stands for an array.
    CONSTANT = op("llvm.mlir.constant", Meaning::Constant)
        .form("( $value ) attr-dict : type($res)")
        .gives(RESULT)
        .with(&[Property::required("value", PropertyKind::Any)]).verify(values::constant);
    ZERO = TYPE_ONLY.row("llvm.mlir.zero", Meaning::Zero);
    UNDEF = TYPE_ONLY.row("llvm.mlir.undef", Meaning::Undef);
    POISON = TYPE_ONLY.row("llvm.mlir.poison", Meaning::Poison);
    NONE = TYPE_ONLY.row("llvm.mlir.none", Meaning::Other(Effects::None));
    ADDRESS_OF = op("llvm.mlir.addressof", Meaning::AddressOf)
        .form("$global_name attr-dict : type($res)")
        .gives(POINTER_RESULT)
        .with(&[Property::required("global_name", PropertyKind::Symbol)]).verify(values::address_of);
    DSO_LOCAL_EQUIVALENT = op("llvm.dso_local_equivalent", Meaning::AddressOf)
        .form("$function_name attr-dict : type($res)")
        .gives(POINTER_RESULT)
        .with(&[Property::required("function_name", PropertyKind::Symbol)]).verify(values::address_of);
    FREEZE = op("llvm.freeze", Meaning::Identity)
        .form("$val attr-dict : type($val)")
        .takes(&[Port::one("val", Rule::Any)])
        .gives(&[Port::one("res", Rule::AS_OPERAND)]);

    EXTRACT_VALUE = op("llvm.extractvalue", Meaning::ExtractValue)
        .form("$container $position attr-dict : type($container)")
        .takes(&[Port::one("container", Rule::Any)])
        .gives(RESULT)
        .with(POSITION).verify(values::member);
    INSERT_VALUE = op("llvm.insertvalue", Meaning::InsertValue)
        .form("$value , $container $position attr-dict : type($container)")
        .takes(&[Port::one("container", Rule::Any), Port::one("value", Rule::Any)])
        .gives(&[Port::one("res", Rule::AS_OPERAND)])
        .with(POSITION).verify(values::member);
    EXTRACT_ELEMENT = op("llvm.extractelement", Meaning::ExtractElement)
        .form("$vector [ $position : type($position) ] attr-dict : type($vector)")
        .takes(&[VECTOR, LANE])
        .gives(&[Port::one("res", Rule::ElementOf(PortId::Operand(0)))]);
    INSERT_ELEMENT = op("llvm.insertelement", Meaning::InsertElement)
        .form("$value , $vector [ $position : type($position) ] attr-dict : type($vector)")
        .takes(&[VECTOR, Port::one("value", Rule::ElementOf(PortId::Operand(0))), LANE])
        .gives(&[Port::one("res", Rule::AS_OPERAND)]);
    SHUFFLE_VECTOR = op("llvm.shufflevector", Meaning::Shuffle)
        .form("$v1 , $v2 _ $mask attr-dict : type($v1)")
        .takes(&[Port::one("v1", Rule::VECTOR), Port::one("v2", Rule::AS_OPERAND)])
        .gives(&[Port::one("res", Rule::VECTOR)])
        .with(&[Property::required("mask", PropertyKind::Numbers(Type::I32))]).verify(values::shuffle);
}
