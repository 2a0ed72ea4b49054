//! Recognising LLVM IR by one line.

use phiground_ir::nearest;

use crate::is_space;

/// Whether the line plainly starts a definition at the top of a module.
pub fn is_definition(line: &str) -> bool {
    let mut words = line.split(is_space).filter(|word| !word.is_empty());
    let (Some(first), Some(second)) = (words.next(), words.next()) else { return false };
    match (first.as_bytes(), second) {
        (b"define" | b"declare", _) => line.contains('@'),
        (b"target", "triple" | "datalayout") | (b"source_filename" | [b'@' | b'$', _, ..], "=") => true,
        ([b'%', ..], "=") => words.next() == Some("type"),
        _ => false,
    }
}

/// Whether the first line of code in a text is LLVM IR, even if it is misspelt or cut out of a function.
pub fn is_first_line(line: &str) -> bool {
    const KEYWORDS: &[&str] =
        &["define", "declare", "source_filename", "target", "attributes", "store", "br", "ret", "call"];
    let mut words =
        line.split(|character| is_space(character) || character == '(').filter(|word| !word.is_empty());
    let first = words.next().unwrap_or_default();
    // In `%x = add ...` and `!0 = !{}`, the third word follows the `=`.
    let third = words.nth(1).unwrap_or_default();
    match first.as_bytes() {
        [b';' | b'@', ..] | [b'$', _, ..] => true,
        [b'!', ..] => third.starts_with("!{") || third.starts_with("!DI") || third == "distinct",
        [b'%', ..] if first.starts_with("%\"") || line.contains(" = type ") => true,
        // An MLIR op has a dialect in its name, and an LLVM instruction does not.
        [b'%', ..] => !third.is_empty() && third.bytes().all(|byte| byte.is_ascii_lowercase()),
        _ if line.contains(" @") && nearest(first, ["define", "declare"]).is_some() => true,
        _ => KEYWORDS.contains(&first),
    }
}
