//! The table of what the definition of a symbol may say, besides its attributes.
//!
//! Linkage, visibility, `dso_local`, sections, comdats, alignment, thread-local storage and personalities are
//! honoured: see [`crate::symbols`] and [`crate::print`]. `unnamed_addr`, `externally_initialized`, `dllimport`
//! and `dllexport` are harmless.

use phiground_ir::dialects::llvm::Linkage;
use phiground_ir::{Meaning, OpRef};

use super::{Requests, quote};

pub const MAX_ALIGNMENT: u64 = 1 << 24;
/// From this number on, an address space of x86 is a segment or a pointer of another size.
pub const FIRST_SEGMENT_SPACE: u32 = 256;

/// Fails with the name of the first thing that keeps the definition from being compiled.
pub fn check_definition(op: OpRef, requests: &Requests) -> Result<(), String> {
    if let Some(attribute) = &requests.refused_in_body {
        return Err(attribute.clone());
    }
    if op
        .alignment()
        .max(requests.alignment)
        .is_some_and(|align| !align.is_power_of_two() || align > MAX_ALIGNMENT)
    {
        return Err("such an alignment".into());
    }
    match op.linkage() {
        Linkage::Appending => return Err("the linkage 'appending'".into()),
        Linkage::Common if op.meaning() != Meaning::Global || op.section().is_some() => {
            return Err("the linkage 'common' for anything but a variable with no section".into());
        }
        _ => {}
    }
    // Only our own code calls a private function, and it expects no more registers to be saved than C does.
    if op.calling_convention() == Some("coldcc") && !op.is_private() {
        return Err("the calling convention 'coldcc' for a function that other files may call".into());
    }
    op.body.attributes(op.op).iter().try_for_each(|entry| check_property(op, &op.context[entry.name]))
}

fn check_property(op: OpRef, key: &str) -> Result<(), String> {
    let text = || op.text(key).unwrap_or_default();
    let refused = match key {
        "garbageCollector" => Some(format!("the garbage collector {}", quote(text()))),
        "ll.partition" => Some(format!("the partition {}", quote(text()))),
        "addr_space" | "address_space" => refused_space(op.int(key)),
        "ll.address_space" => {
            refused_space(text().trim_matches(|character: char| !character.is_ascii_digit()).parse().ok())
        }
        "ll.details" => text().split(", ").find_map(refused_detail),
        // Any other metadata may be dropped.
        "ll.metadata" => text()
            .split([' ', ','])
            .find(|word| matches!(*word, "!kcfi_type" | "!pcsections" | "!exclude"))
            .map(|kind| format!("the metadata {}", quote(kind))),
        _ => None,
    };
    refused.map_or(Ok(()), Err)
}

fn refused_space(space: Option<i128>) -> Option<String> {
    space
        .filter(|&space| space >= FIRST_SEGMENT_SPACE.into())
        .map(|space| format!("the address space {space}"))
}

fn refused_detail(detail: &str) -> Option<String> {
    match detail.split_whitespace().next()? {
        "code_model" if detail.ends_with("\"small\"") => None,
        "no_sanitize_address" | "no_sanitize_hwaddress" | "sanitize_address_dyninit" => None,
        word @ ("prefix" | "prologue") => Some(format!("{word} data")),
        _ => Some(format!("the property {}", quote(&detail.replace('"', "")))),
    }
}
