//! The one op of MLIR's test dialect that the examples for dead values use.

use crate::table::{Effects, Port, Property, PropertyKind, Rule, op};
use crate::{Meaning, verify};

rows! {
    /// A call whose last operand names a device, and is no argument of the callee. We do not interpret the op.
    CALL_ON_DEVICE = op("test.call_on_device", Meaning::Other(Effects::Anything))
        .form("$callee ( $arguments ) , $device attr-dict : signature(operands,results)")
        .takes(&[Port::many("arguments", Rule::Any), Port::one("device", Rule::Any)])
        .gives(&[Port::many("results", Rule::Any)])
        .with(&[
            Property::ARGUMENT_ATTRIBUTES,
            Property::required("callee", PropertyKind::Symbol),
            Property::RESULT_ATTRIBUTES,
        ]).verify(verify::func::call);
}
