//! A parser for the nodes that debug information is made of, in either language:
//!
//! ```text
//! !DILocalVariable(name: "x", line: 3, type: !7)
//! #llvm.di_local_variable<name = "x", line = 3, type = #llvm.di_basic_type<sizeInBits = 32>>
//! ```
//!
//! A module keeps its metadata as text, because the text must be printed back and almost none of it is ever
//! looked at. Parsing is therefore lazy: a node is parsed one level at a time, when a field is asked for, and
//! nothing is allocated. The readers have checked the syntax, so malformed text merely gives no answer.

use std::borrow::Cow;

use crate::Escapes;

/// A node, or any value inside one: a number, a word, a string, a list or a reference such as `!7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MetadataNode<'a> {
    /// The whole text of the value.
    pub text: &'a str,
    /// The leading word without its sigil, such as `DIFile`, `llvm.di_file`, `DW_OP_deref` or `32`.
    pub head: &'a str,
    content: Content<'a>,
    escapes: Escapes,
}

/// What follows the head of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Content<'a> {
    Nothing,
    /// The text between quotes, still escaped.
    String(&'a str),
    /// The text between brackets of any kind.
    Items(&'a str),
}

impl<'a> MetadataNode<'a> {
    /// Parses the value that a piece of LLVM IR starts with.
    pub fn parse_llvm(text: &'a str) -> Self {
        Self::split_off(text, Escapes::Llvm).0
    }

    /// Parses the value that the text of an MLIR attribute starts with.
    pub fn parse_mlir(text: &'a str) -> Self {
        Self::split_off(text, Escapes::Mlir).0
    }

    /// The value of the field `key: value` or `key = value`.
    pub fn field(self, key: &str) -> Option<Self> {
        self.item_texts().find_map(|item| {
            let value = item.strip_prefix(key)?.trim_start().strip_prefix([':', '='])?;
            Some(Self::split_off(value, self.escapes).0)
        })
    }

    /// The members of a list, or the arguments of a node whose arguments have no keys.
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.item_texts().map(move |item| Self::split_off(item, self.escapes).0)
    }

    pub fn number(self) -> Option<u64> {
        self.text.parse().ok()
    }

    /// The 7 of `!7`.
    pub fn reference(self) -> Option<u32> {
        if self.text.starts_with('!') { self.head.parse().ok() } else { None }
    }

    pub fn string(self) -> Option<Cow<'a, str>> {
        match self.content {
            Content::String(content) => self.escapes.unescape_text(content),
            _ => None,
        }
    }

    fn item_texts(self) -> impl Iterator<Item = &'a str> {
        let items = if let Content::Items(items) = self.content { items } else { "" };
        split_outside_brackets(items, b',', self.escapes)
    }

    /// Parses the value that `text` starts with, and returns it with the text after it.
    fn split_off(text: &'a str, escapes: Escapes) -> (Self, &'a str) {
        let text = text.trim_start();
        let text = text.strip_prefix("distinct").filter(|rest| !rest.starts_with('[')).unwrap_or(text);
        let text = text.trim_start();
        let (head, after_head) = split_word(text.trim_start_matches(['!', '#']).trim_start());
        let next = after_head.trim_start();
        let (content, rest) = if let Some(string) = escapes.leading_literal(next) {
            (Content::String(string), &next[string.len() + 2..])
        } else if let Some(inside) = next.strip_prefix(['(', '[', '{', '<']) {
            let end = find_outside_brackets(inside, escapes, is_closing_bracket);
            (Content::Items(&inside[..end]), inside.get(end + 1..).unwrap_or_default())
        } else {
            (Content::Nothing, after_head)
        };
        (Self { text: &text[..text.len() - rest.len()], head, content, escapes }, rest)
    }
}

/// One `!kind !7` of an instruction, a function or a global in LLVM IR.
#[derive(Clone, Copy, Debug)]
pub struct Attachment<'a> {
    /// The name without its `!`, such as `dbg` or `range`.
    pub kind: &'a str,
    pub node: MetadataNode<'a>,
}

impl<'a> Attachment<'a> {
    /// Parses a list of attachments. An instruction has commas between them, and a function has none.
    pub fn parse_list(mut text: &'a str) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let (kind, after_kind) = split_word(text.trim_start_matches([' ', ',']).strip_prefix('!')?);
            let node;
            (node, text) = MetadataNode::split_off(after_kind, Escapes::Llvm);
            Some(Self { kind, node })
        })
    }
}

/// Parses each line of the form `!7 = ...`, and gives its number with the unparsed text of its node.
pub(super) fn numbered_definitions(text: &str) -> impl Iterator<Item = (u32, &str)> {
    split_outside_brackets(text, b'\n', Escapes::Llvm).filter_map(|line| {
        let (name, rest) = MetadataNode::split_off(line, Escapes::Llvm);
        Some((name.reference()?, rest.trim_start().strip_prefix('=')?))
    })
}

fn split_word(text: &str) -> (&str, &str) {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-$\\".contains(byte);
    text.split_at(text.bytes().take_while(is_in_word).count())
}

/// The trimmed parts between the separators that are neither in brackets nor in a string, but for empty parts.
fn split_outside_brackets(mut text: &str, separator: u8, escapes: Escapes) -> impl Iterator<Item = &str> {
    let parts = std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let end = find_outside_brackets(text, escapes, |byte| byte == separator);
        let part = &text[..end];
        text = text.get(end + 1..).unwrap_or_default();
        Some(part.trim())
    });
    parts.filter(|part| !part.is_empty())
}

/// The position of the first wanted byte that is neither in brackets nor in a string, or else the text's length.
fn find_outside_brackets(text: &str, escapes: Escapes, is_wanted: impl Fn(u8) -> bool) -> usize {
    let mut depth = 0usize;
    let mut position = 0;
    while let Some(&byte) = text.as_bytes().get(position) {
        match byte {
            _ if depth == 0 && is_wanted(byte) => return position,
            b'"' => match escapes.leading_literal(&text[position..]) {
                Some(content) => position += content.len() + 1,
                None => break,
            },
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            _ if is_closing_bracket(byte) => depth = depth.saturating_sub(1),
            _ => {}
        }
        position += 1;
    }
    text.len()
}

fn is_closing_bracket(byte: u8) -> bool {
    matches!(byte, b')' | b']' | b'}' | b'>')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_in_a_nested_node_or_in_a_string_is_not_a_field() {
        let mlir = r#"#v<scope = #s<name = "f", line = 1>, file = "a, name = \"b", name = "x">"#;
        let llvm = r#"distinct !V(scope: !S(name: "f", line: 1), file: "a, name: \", names: 1, name: "\78")"#;
        for node in [MetadataNode::parse_mlir(mlir), MetadataNode::parse_llvm(llvm)] {
            assert_eq!(node.field("name").unwrap().string().unwrap(), "x");
            assert_eq!(node.field("line"), None);
            assert_eq!(node.field("scope").unwrap().field("line").unwrap().number(), Some(1));
        }
    }

    #[test]
    fn attachments_are_told_apart_with_or_without_commas() {
        let text = "!dbg !DILocation(line: 2, scope: !1), !range !{i8 0, i8 2} !prof !3";
        let parsed: Vec<_> =
            Attachment::parse_list(text).map(|found| (found.kind, found.node.head)).collect();
        assert_eq!(parsed, [("dbg", "DILocation"), ("range", ""), ("prof", "3")]);
    }

    #[test]
    fn a_line_in_a_string_defines_nothing() {
        let text = "attributes #0 = { cold }\n\n!name = !{!1}\n!1 = !{!\"\n!2 = !{}\"}\n!3 = !{}\n";
        assert_eq!(Vec::from_iter(numbered_definitions(text).map(|(number, _)| number)), [1, 3]);
    }

    #[test]
    fn text_that_is_cut_short_causes_no_panic() {
        let text = r#"!dbg !V(é: [1, "é\"], name: <"é">)"#;
        for (end, _) in text.char_indices() {
            let nodes = Attachment::parse_list(&text[..end]).map(|found| found.node);
            assert!(nodes.flat_map(MetadataNode::items).all(|item| text.contains(item.text)));
        }
    }
}
