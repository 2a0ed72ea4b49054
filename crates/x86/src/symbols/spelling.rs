//! Users' names, as the GNU assembler can take them.

use std::fmt::Write;

/// The symbol's name in the object file. The user's name stays, unless the assembler cannot spell it or would
/// take it for one of our own labels.
pub fn legal(name: &str) -> String {
    // A name with a leading dot could be a section's. No label of ours starts with `.L.`.
    let mut legal = String::from(if name.starts_with('.') || name.is_empty() { ".L." } else { "" });
    for character in name.strip_prefix('.').unwrap_or(name).chars() {
        if character.is_control() || matches!(character, '"' | '\\' | '@') {
            write!(legal, "$u{:x}$", u32::from(character)).expect("a string takes any text");
        } else {
            legal.push(character);
        }
    }
    legal
}

/// The name as a directive writes it.
pub fn spell(name: &str) -> String {
    quoted(legal(name))
}

pub fn quoted(name: String) -> String {
    if is_plain(&name) { name } else { format!("\"{name}\"") }
}

/// Intel syntax takes some names for registers or operators, even in quotes. A local alias, defined
/// before that syntax is switched on, avoids them.
pub fn needs_alias(name: &str) -> bool {
    #[rustfmt::skip]
    const RESERVED: &[&str] = &[
        "al", "ah", "ax", "bl", "bh", "bx", "cl", "ch", "cx", "dl", "dh", "dx", "si", "di", "sp", "bp",
        "sil", "dil", "spl", "bpl", "axl", "bxl", "cxl", "dxl", "cs", "ds", "es", "fs", "gs", "ss", "st",
        "eax", "ebx", "ecx", "edx", "esi", "edi", "esp", "ebp", "eip", "eiz",
        "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "rsp", "rbp", "rip", "riz", "flat",
        "and", "or", "xor", "not", "mod", "shl", "shr", "eq", "ne", "lt", "le", "gt", "ge",
        "byte", "word", "dword", "fword", "qword", "mmword", "tbyte", "oword", "xmmword", "ymmword", "zmmword",
        "near", "far", "short", "offset", "ptr", "bcst",
    ];
    const NUMBERED: &[&str] = &["r", "k", "mm", "xmm", "ymm", "zmm", "tmm", "cr", "dr", "db", "tr", "bnd"];
    let is_among = |word: &str, words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    let is_numbered = name
        .find(|character: char| character.is_ascii_digit())
        .is_some_and(|digits| is_among(&name[..digits], NUMBERED) && name.len() <= digits + 3);
    !is_plain(name) || is_numbered || is_among(name, RESERVED)
}

pub fn is_plain(name: &str) -> bool {
    let starts_well =
        name.starts_with(|first: char| first.is_ascii_alphabetic() || matches!(first, '_' | '.'));
    starts_well && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$'))
}
