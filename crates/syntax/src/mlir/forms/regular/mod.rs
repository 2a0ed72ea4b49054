//! The forms that a row describes, compiled once into pieces that both the reader and the printer follow.

mod print;
mod read;

use phiground_ir::OpDef;
use phiground_ir::table::{PortId, Property};

use super::Completion;

pub struct Pattern {
    pieces: Vec<Piece>,
    /// The properties that the pieces show, and so `attr-dict` leaves out.
    shown: Vec<&'static str>,
    completion: Option<Completion>,
}

enum Piece {
    Literal(&'static str),
    /// A literal with no space before it.
    Glued(&'static str),
    Space,
    Operands(usize),
    Property(&'static Property),
    Quoted(&'static Property),
    Types(PortId),
    /// `None` stands for all the operands, or all the results.
    Signature(Option<PortId>, Option<PortId>),
    Mixed(usize, &'static str),
    Edge,
    Region,
    Attributes {
        keyword: bool,
    },
    /// The next so many pieces may be left out.
    Optional(usize),
}

impl Pattern {
    /// Panics on a form that names what its row does not have. A test compiles them all.
    pub fn compile(def: &'static OpDef, form: &'static str, completion: Option<Completion>) -> Self {
        let port = |word: &str| {
            def.ports().find(|(_, port)| word.strip_prefix('$') == Some(port.name)).map(|it| it.0)
        };
        let property =
            |word: &str| def.property(&word[1..]).unwrap_or_else(|| panic!("{def:?} has no {word}"));
        let (mut pieces, mut shown, mut groups) = (Vec::new(), Vec::new(), Vec::new());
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

    /// Where to go on after so many regions.
    fn resume(&self, regions_done: usize) -> usize {
        let mut regions = self.pieces.iter().enumerate().filter(|(_, piece)| matches!(piece, Piece::Region));
        regions_done.checked_sub(1).and_then(|last| regions.nth(last)).map_or(0, |(position, _)| position + 1)
    }
}

/// The value of a `PropertyKind::Bits` with these words.
pub fn bits_of(words: &[&str], is_listed: impl Fn(&str) -> bool) -> i128 {
    words[1..].iter().rev().fold(0, |bits, word| bits << 1 | i128::from(is_listed(word)))
}
