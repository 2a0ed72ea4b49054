//! A contract is an LLVM attribute or a piece of metadata that refers to a parameter by its position, or that
//! needs a result. A function or a call that has a contract must keep its signature.

use phiground_ir::{Attribute, Module, OpRef};
use rustc_hash::FxHashSet;

/// The contracts that stand on a parameter.
const PARAMETER_ATTRIBUTES: [&str; 4] =
    ["llvm.inalloca", "llvm.preallocated", "llvm.returned", "llvm.allocalign"];

/// The contracts that stand on a function or a call.
const FUNCTION_ATTRIBUTES: [&str; 6] =
    ["naked", "allocsize", "allockind", "presplitcoroutine", "modular-format", "vector-function-abi-variant"];

/// The contracts that are metadata. `callback` names parameters, and the others describe a result.
#[rustfmt::skip]
const METADATA_KINDS: [&str; 9] = [
    "callback", "range", "fpmath", "nofpclass", "nonnull", "noundef", "align", "dereferenceable",
    "dereferenceable_or_null",
];

pub(super) struct Contracts {
    /// The number of each attribute group, such as `#0`, that holds a contract.
    groups: FxHashSet<u32>,
}

impl Contracts {
    pub fn new(module: &Module) -> Self {
        let groups = module.llvm.attribute_groups.iter();
        let with_contracts = groups.filter(|(_, text)| Attribute::split(text).any(is_contract));
        Self { groups: with_contracts.map(|(&number, _)| number).collect() }
    }

    /// Whether a function or a call with so many parameters has a contract.
    pub fn bind(&self, op: OpRef, parameters: usize) -> bool {
        let mut has_attribute = false;
        op.for_each_attribute(|attribute| {
            has_attribute |= match attribute {
                Attribute::Group(number) => self.groups.contains(&number),
                _ => is_contract(attribute),
            }
        });
        has_attribute
            || op.attachments().any(|attachment| METADATA_KINDS.contains(&attachment.kind))
            || (0..parameters)
                .any(|index| PARAMETER_ATTRIBUTES.iter().any(|key| op.parameter(index).has(key)))
    }
}

fn is_contract(attribute: Attribute) -> bool {
    matches!(attribute, Attribute::Llvm { name, .. } if FUNCTION_ATTRIBUTES.contains(&name))
}
