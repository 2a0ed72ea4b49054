//! Recognising MLIR by one line.

use crate::is_space;

/// Whether the line plainly starts a definition at the top of a module.
pub fn is_definition(line: &str) -> bool {
    let mut words = line.split(is_space).filter(|word| !word.is_empty());
    let (Some(first), Some(second)) = (words.next(), words.next()) else { return false };
    match (first.as_bytes(), second) {
        (b"func.func" | b"llvm.func" | b"llvm.mlir.global" | b"memref.global", _) => true,
        (b"module", _) => second.starts_with(['{', '@']) || second == "attributes",
        // An alias looks like the named metadata of LLVM IR, except that the latter is a list.
        ([b'#' | b'!', b'a'..=b'z', ..], "=") => !words.next().is_some_and(|third| third.starts_with("!{")),
        _ => first.starts_with("\"builtin.module\"") || first.starts_with("\"func.func\""),
    }
}
