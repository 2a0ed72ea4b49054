//! Regular forms, which a string in the op's row describes.
//!
//! The string is compiled once into a [`Pattern`]: a list of pieces that the reader and the printer both follow
//! from left to right. For example, `$lhs , $rhs attr-dict : type($result)` has six pieces.

mod print;
mod read;

use phiground_ir::OpDef;
use phiground_ir::table::{PortId, Property};

use super::Completion;

pub struct Pattern {
    pieces: Vec<Piece>,
    /// The properties that have pieces of their own, and which `attr-dict` therefore leaves out.
    shown: Vec<&'static str>,
    completion: Option<Completion>,
}

enum Piece {
    /// A keyword or punctuation.
    Literal(&'static str),
    /// `^token`: a literal with no space before it.
    Glued(&'static str),
    /// `_`: a space where the printer would put none.
    Space,
    /// `$port`: the operands of the port at this position.
    Operands(usize),
    /// `$property`, in the short spelling of its kind.
    Property(&'static Property),
    /// `"$property"`: the word of an enumerated property, in quotes.
    Quoted(&'static Property),
    /// `type($port)`: the types of the port's values.
    Types(PortId),
    /// `signature($inputs,$results)`: a function type. `None` stands for all the operands, or all the results.
    Signature(Option<PortId>, Option<PortId>),
    /// `mixed($port,$property)`: a list such as `%i, 4`, whose values are in the port and whose numbers are in the
    /// property.
    Mixed(usize, &'static str),
    /// `edge`: a successor with its arguments.
    Edge,
    Region,
    /// `attr-dict`, or `attributes-dict` for a dictionary after the keyword `attributes`.
    Attributes {
        keyword: bool,
    },
    /// `{? ... }`: a group of this many pieces, which follow and may be left out together.
    Optional(usize),
}

impl Pattern {
    /// Panics on a form that names what its row does not have. A test compiles them all.
    pub fn compile(def: &'static OpDef, form: &'static str, completion: Option<Completion>) -> Self {
        let port = |word: &str| {
            def.ports().find(|(_, port)| word.strip_prefix('$') == Some(port.name)).map(|(id, _)| id)
        };
        let property =
            |word: &str| def.property(&word[1..]).unwrap_or_else(|| panic!("{def:?} has no {word}"));
        let mut pieces = Vec::new();
        let mut shown = Vec::new();
        let mut groups = Vec::new();
        for word in form.split_whitespace() {
            let call = word.strip_suffix(')').and_then(|call| call.split_once('('));
            let pair = call.and_then(|(name, arguments)| Some((name, arguments.split_once(',')?)));
            let piece = match (word, call, pair) {
                ("{?", ..) => {
                    groups.push(pieces.len());
                    Piece::Optional(0)
                }
                ("}", ..) => {
                    let start = groups.pop().expect("a group is open");
                    pieces[start] = Piece::Optional(pieces.len() - start - 1);
                    continue;
                }
                ("_", ..) => Piece::Space,
                ("edge", ..) => Piece::Edge,
                ("region", ..) => Piece::Region,
                ("attr-dict" | "attributes-dict", ..) => Piece::Attributes { keyword: word != "attr-dict" },
                (_, Some(("type", name)), _) => Piece::Types(port(name).expect("type() names a port")),
                (_, _, Some(("signature", (inputs, results)))) => {
                    Piece::Signature(port(inputs), port(results))
                }
                (_, _, Some(("mixed", (values, numbers)))) => {
                    let Some(PortId::Operand(position)) = port(values) else {
                        panic!("{def:?} has no {values}")
                    };
                    shown.push(property(numbers).name);
                    Piece::Mixed(position, property(numbers).name)
                }
                _ => match port(word) {
                    Some(PortId::Operand(position)) => Piece::Operands(position),
                    _ if word.starts_with('$') => {
                        shown.push(property(word).name);
                        Piece::Property(property(word))
                    }
                    _ if word.starts_with('"') => {
                        let property = property(word.trim_matches('"'));
                        shown.push(property.name);
                        Piece::Quoted(property)
                    }
                    _ => word.strip_prefix('^').map_or(Piece::Literal(word), Piece::Glued),
                },
            };
            pieces.push(piece);
        }
        Self { pieces, shown, completion }
    }

    /// The position of the piece that follows the last of the regions done.
    fn resume(&self, regions_done: usize) -> usize {
        let mut regions = self.pieces.iter().enumerate().filter(|(_, piece)| matches!(piece, Piece::Region));
        regions_done.checked_sub(1).and_then(|last| regions.nth(last)).map_or(0, |(position, _)| position + 1)
    }
}

/// The value of a `PropertyKind::Bits` with these words. The first word means no bits, and each later one is a bit.
pub fn bits_of(words: &[&str], is_listed: impl Fn(&str) -> bool) -> i128 {
    words[1..].iter().rev().fold(0, |bits, word| bits << 1 | i128::from(is_listed(word)))
}
