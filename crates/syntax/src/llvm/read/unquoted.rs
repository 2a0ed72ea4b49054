//! Finding the end of a name that should have been quoted, such as the demangled `@std::max<int>(int, int)`.
//!
//! Compiler Explorer demangles names and adds no quotes. A name is extended past its plain bytes only where what
//! follows them could not be valid LLVM IR, so valid text always reads as LLVM reads it.

use super::instructions::is_instruction;
use super::types::is_type_word;
use crate::cursor::ByteSet;

/// What a name stands for, which decides what may follow it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameRole {
    Value,
    /// A block. Inlining names blocks after functions, so their names get demangled too.
    Block,
    Type,
    /// A symbol that a list of parameters or arguments follows.
    Callee,
    /// Any other mention of a symbol.
    Operand,
}

const ANONYMOUS: &[u8] = b"(anonymous namespace)";

/// The bytes of a name as Microsoft's compiler mangles it.
const MICROSOFT: ByteSet = ByteSet::alphanumeric_or(b"_$?@");

/// The length of the name at the start of `text`.
pub fn name_length(text: &str, role: NameRole) -> usize {
    if text.starts_with('?') && matches!(role, NameRole::Callee | NameRole::Operand) {
        return text.bytes().take_while(|&byte| MICROSOFT.has(byte)).count();
    }
    let word = word_length(text);
    let name = &text[..word];
    let after = &text.as_bytes()[word..];
    let goes_on = match (role, after) {
        (NameRole::Value, _) => false,
        // On one line, a label may follow the operands of a terminator.
        (NameRole::Block, [b' ', ..]) if is_instruction(name) => false,
        (NameRole::Type, _) if after.starts_with(ANONYMOUS) => true,
        (_, [b':', b':', ..] | [b'<', ..]) => true,
        (NameRole::Type, _) => false,
        (_, [b'[', b'a', b'b', b'i', ..] | [b'*' | b'&', ..]) => true,
        (NameRole::Callee, [b'(', ..]) => {
            matches!(name, "" | "decltype") || group_length(after).is_some_and(|end| continues(&after[end..]))
        }
        (_, [b'(', ..]) => true,
        (_, [b' ', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..]) => !may_follow_a_symbol(first_word(&after[1..])),
        _ => name.starts_with("operator"),
    };
    let whole = match role {
        _ if !goes_on => None,
        NameRole::Callee => callee_length(text.as_bytes()),
        _ => Some(operand_length(text.as_bytes(), role)),
    };
    whole.and_then(|length| text.get(..length)).filter(|name| looks_demangled(name)).map_or(word, str::len)
}

/// The length of the plain bytes and the letters of other alphabets at the start of `text`.
#[inline]
fn word_length(text: &str) -> usize {
    let plain = text.bytes().position(|byte| !ByteSet::NAME.has(byte)).unwrap_or(text.len());
    if text.as_bytes().get(plain).is_none_or(u8::is_ascii) {
        return plain;
    }
    let belongs = |character: char| {
        if character.is_ascii() { ByteSet::NAME.has(character as u8) } else { character.is_alphanumeric() }
    };
    text.find(|character| !belongs(character)).unwrap_or(text.len())
}

fn first_word(bytes: &[u8]) -> &str {
    let length = bytes.iter().position(|&byte| !ByteSet::WORD.has(byte)).unwrap_or(bytes.len());
    str::from_utf8(&bytes[..length]).unwrap_or_default()
}

fn may_follow_a_symbol(word: &str) -> bool {
    matches!(word, "to" | "catch" | "filter" | "prefix" | "prologue" | "personality" | "unwind")
        || starts_an_ordering(word)
        || is_instruction(word)
}

fn starts_an_ordering(word: &str) -> bool {
    matches!(word, "syncscope" | "unordered" | "monotonic" | "acquire" | "release" | "acq_rel" | "seq_cst")
}

/// Whether the text has the marks of a demangled name. A slip such as a lost comma must not pass for one.
fn looks_demangled(name: &str) -> bool {
    ["(", "::", "<", " for ", "[abi"].iter().any(|mark| name.contains(mark))
        && !name.replace("operator%", "").contains(['%', '@', '"'])
}

/// The length of the parenthesised group at the start of `bytes`, if it closes on this line.
fn group_length(bytes: &[u8]) -> Option<usize> {
    let mut depth = 0usize;
    for position in memchr::memchr3_iter(b'(', b')', b'\n', bytes) {
        match bytes[position] {
            b'(' => depth += 1,
            b')' if depth > 1 => depth -= 1,
            b')' => return Some(position + 1),
            _ => break,
        }
    }
    None
}

/// Whether the text after a `)` continues a demangled name.
fn continues(after: &[u8]) -> bool {
    match after {
        [b'(' | b':' | b'>' | b')' | b'.' | b'*' | b'&' | b'<', ..] => true,
        [b'#', digits @ ..] => digits.iter().find(|byte| !byte.is_ascii_digit()) == Some(&b'}'),
        [b',', rest @ ..] => !rest.trim_ascii_start().starts_with(b"!"),
        [b' ', b'&' | b'(', ..] | [b' ', b'[', b'a'..=b'z', ..] => true,
        [b' ', rest @ ..] => matches!(first_word(rest), "const" | "volatile" | "noexcept"),
        _ => false,
    }
}

/// The length of a callee's name, which ends at the first group that holds LLVM's types and that no more of a name
/// follows.
fn callee_length(bytes: &[u8]) -> Option<usize> {
    let mut start = 0;
    loop {
        start +=
            memchr::memchr3(b'(', b'\n', b'\r', &bytes[start..]).filter(|&at| bytes[start + at] == b'(')?;
        let end = start + group_length(&bytes[start..])?;
        let inside = bytes[start + 1..end].trim_ascii_start();
        let holds_types =
            matches!(inside[0], b')' | b'%' | b'{' | b'[' | b'<' | b'.') || is_type_word(first_word(inside));
        if start > 0 && holds_types && !continues(&bytes[end..]) {
            return Some(start);
        }
        start = end;
    }
}

/// The length of any other name, which ends at the first delimiter outside its own brackets.
fn operand_length(bytes: &[u8], role: NameRole) -> usize {
    let mut end = 0;
    let mut depth = 0usize;
    while let rest @ [byte, ..] = &bytes[end..] {
        match byte {
            b'\n' | b'\r' | b';' => break,
            // The signs of a C++ operator are not brackets or delimiters.
            b'o' if let Some(after) = rest.strip_prefix(b"operator") => {
                let signs = after.iter().take(3).take_while(|byte| b"<>=!+-*/%&|^~".contains(byte)).count();
                let signs = signs + usize::from(after.starts_with(b",("));
                end += "operator".len() - 1 + if after.starts_with(b"<<<") { 2 } else { signs };
            }
            b'(' if rest.starts_with(ANONYMOUS) => end += ANONYMOUS.len() - 1,
            b' ' | b'*' | b'(' if depth == 0 && role == NameRole::Type => break,
            b'(' | b'<' | b'[' | b'{' => depth += 1,
            b':' if rest.starts_with(b"::") => end += 1,
            b')' | b'>' | b']' | b'}' | b',' | b':' if depth == 0 => break,
            b')' | b'>' | b']' | b'}' => depth -= 1,
            b' ' if depth == 0 && starts_an_ordering(first_word(&rest[1..])) => break,
            b' ' if depth == 0
                && [&b" ="[..], b" to ", b" unwind ", b" {", b" !", b" #"]
                    .iter()
                    .any(|delimiter| rest.starts_with(delimiter)) =>
            {
                let is_thunk = bytes[..end].ends_with(b"thunk");
                if !is_thunk {
                    break;
                }
            }
            _ => {}
        }
        end += 1;
    }
    bytes[..end].trim_ascii_end().len()
}

#[cfg(test)]
mod tests {
    use super::{NameRole, name_length};

    /// Each text has a `|` where its name ends.
    fn check(role: NameRole, texts: &[&str]) {
        for text in texts {
            assert_eq!(Some(name_length(&text.replace('|', ""), role)), text.find('|'), "{text}");
        }
    }

    #[test]
    fn a_callee_ends_before_its_arguments() {
        check(
            NameRole::Callee,
            &[
                "f|(i32 1), !dbg !3",
                "f|(ptr %p) [ \"deopt\"() ]",
                "f|() #1",
                "f| (i32 1)",
                "operator|(i32 1)",
                "f(double)|(double %x) {",
                "Foo::get() const|(ptr %this)",
                "(anonymous namespace)::f()|()",
                "int std::max<int>(int, int)|(i32 1, i32 2)",
                "decltype(auto) f<void (float), int>()|() unnamed_addr",
                "main::{lambda(int)#1}::operator()(int) const|(ptr %0, i32 1)",
                "Foo::Foo() [base object constructor]|(ptr %0) comdat",
                "operator new(unsigned long)|(i64 4)",
                "operator==(A, A)|(ptr %a, ptr %b)",
                "core::fmt::write::h12ab|(ptr %0)",
            ],
        );
    }

    #[test]
    fn a_block_ends_at_its_colon_or_before_the_rest_of_a_branch() {
        check(
            NameRole::Block,
            &[
                "next|: ; preds = %f(int)",
                "next| unwind label %pad",
                "next| [label %other]",
                "next| ], [ 1, %other ]",
                "A::f[abi:cxx11](int, int) const [clone .exit]|: ; preds = %0",
                "void g<int>(int) (.exit)| unwind label %pad",
                "core::fmt::write::h12ab.exit| ]",
            ],
        );
    }

    #[test]
    fn an_operand_ends_at_a_delimiter_outside_its_brackets() {
        check(
            NameRole::Operand,
            &[
                "g|, align 4",
                "g| to i64)",
                "g| i32 1)",
                "g| ret void",
                "A::operator,(int)| = comdat any",
                "guard variable for f()::count| acquire, align 8",
                "?square@@YAHH@Z|, align 4",
                "std::cout|, ptr @.str)",
                "vtable for Foo| = constant",
                "std::pair<int, int>::swap(std::pair<int, int>&)|]",
                "A::operator<(A const&) const|, ptr null",
                "non-virtual thunk to B::f()|, ptr null",
            ],
        );
    }
}
