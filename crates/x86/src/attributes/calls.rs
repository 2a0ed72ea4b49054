//! The tables of the conventions and attributes that decide how arguments are passed.
//! Each check fails with the name of what it refuses.

use phiground_ir::{AttrKind, OpRef, Parameter};

use super::quote;

/// Checks the convention, the parameters and the results of a function or a call.
pub fn check_signature(op: OpRef) -> Result<(), String> {
    match op.calling_convention() {
        // On x86-64 these conventions pass arguments as C does. A `coldcc` function saves more registers, which harms no caller.
        None | Some("fastcc" | "coldcc" | "x86_64_sysvcc") => {}
        Some(other) => return Err(format!("the calling convention {}", quote(other))),
    }
    for key in ["arg_attrs", "res_attrs"] {
        let count = op.kind(key).and_then(AttrKind::as_array).map_or(0, <[_]>::len);
        (0..count).try_for_each(|position| check_parameter(op, op.parameter_in(key, position)))?;
    }
    Ok(())
}

/// Checks what only a call can have.
pub fn check_call(call: OpRef) -> Result<(), String> {
    // Every bundle on a call asks for more than the call: a stack map, a check of the callee or a token.
    if let Some(tag) = call.bundle_tags().next() {
        return Err(format!("the operand bundle {}", quote(tag)));
    }
    check_signature(call)
}

#[rustfmt::skip]
fn check_parameter(op: OpRef, parameter: Parameter) -> Result<(), String> {
    for entry in parameter.attributes {
        let key = &op.context[entry.name];
        // The attributes of other dialects never reach LLVM.
        let Some(name) = key.strip_prefix("llvm.").or(key.strip_prefix("ll.")) else { continue };
        match name {
            // Honoured.
            "byval" | "sret" | "signext" | "zeroext" | "align" => {}
            // Harmless: promises about the value.
            "allocalign" | "allocptr" | "captures" | "dead_on_return" | "dead_on_unwind" | "dereferenceable"
            | "dereferenceable_or_null" | "elementtype" | "immarg" | "initializes" | "noalias" | "nocapture"
            | "nofpclass" | "nofree" | "nonnull" | "noundef" | "range" | "readnone" | "readonly" | "returned"
            | "writable" | "writeonly" => {}
            // Harmless: System V passes such a value as it would without the attribute.
            "byref" | "inreg" | "noext" => {}
            // Harmless: every argument on the stack is aligned to 8 bytes.
            "alignstack" if parameter.by_value().is_none()
                && op.context[entry.value].as_int().is_some_and(|bytes| bytes <= 8) => {}
            // Refused: `nest`, `swiftself`, `swiftasync`, `swifterror`, `inalloca`, `preallocated` and the unknown.
            _ => return Err(format!("the parameter attribute {}", quote(name.trim_matches('"')))),
        }
    }
    Ok(())
}
