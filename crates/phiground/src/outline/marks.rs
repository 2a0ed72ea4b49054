//! The places in a text that a viewer may hide or reword: mangled symbols, and the assembler's directives.

use memchr::memmem;
use phiground_ir::Span;

use super::Outline;

/// The directives that lay down the contents of a global or a literal, which are part of the program.
const DATA_DIRECTIVES: &[&str] =
    &["byte", "short", "value", "long", "quad", "ascii", "asciz", "zero", "fill"];

/// `from, to, index` for each mention of a mangled symbol in a section of `text`. The outline's symbols are numbered
/// from `first_index`.
pub fn symbols(text: &str, section: Span, outline: &Outline, first_index: usize) -> Vec<u32> {
    if outline.symbols.is_empty() {
        return Vec::new();
    }
    let is_in_symbol = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$".contains(byte);
    let part = &text[section.range()];
    let mut starts: Vec<usize> =
        ["_Z", "_R"].iter().flat_map(|tag| memmem::find_iter(part.as_bytes(), tag)).collect();
    starts.sort_unstable();
    let mut records = Vec::new();
    for start in starts {
        let is_mention = match &part.as_bytes()[..start] {
            [.., b'@' | b'$', b'"'] => true,
            // A symbol in a string, as in the `linkageName` of debug information, is data.
            [.., b'"'] => false,
            // The sigil of a comdat is also a letter of symbols.
            [.., before, b'$'] => !is_in_symbol(before),
            [.., before] => !is_in_symbol(before),
            [] => true,
        };
        if is_mention {
            let end = start + part.as_bytes()[start..].iter().take_while(|byte| is_in_symbol(byte)).count();
            if let Some(index) = outline.symbols.get_index_of(&part[start..end]) {
                records.extend([
                    section.from + start as u32,
                    section.from + end as u32,
                    (first_index + index) as u32,
                ]);
            }
        }
    }
    records
}

/// `from, to` for each run of directives in a listing, with their line ends.
pub fn directives(listing: &str) -> Vec<u32> {
    let mut runs = Vec::new();
    for start in memmem::find_iter(listing.as_bytes(), "\t.") {
        if start > 0 && listing.as_bytes()[start - 1] != b'\n' {
            continue;
        }
        let line = listing[start..].split_inclusive('\n').next().unwrap_or_default();
        let name = line["\t.".len()..].split_ascii_whitespace().next().unwrap_or_default();
        if DATA_DIRECTIVES.contains(&name) {
            continue;
        }
        let end = (start + line.len()) as u32;
        match runs.last_mut() {
            Some(last_end) if *last_end == start as u32 => *last_end = end,
            _ => runs.extend([start as u32, end]),
        }
    }
    runs
}
