//! Values as people read them, and as two runs are compared.

use std::fmt;

use phiground_ir::eval::{Scalar, low_bits};

#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    /// `undefined` has a one for each bit that is uninitialised.
    Number {
        bits: u128,
        undefined: u128,
        width: u32,
        style: Style,
    },
    Poison,
    /// Named by what it points at, since addresses differ from program to program.
    Pointer(String),
    /// A pointer, named in the same way, with the contents of its object.
    Reference(String, Box<Datum>),
    /// Memory of an unknown type, in pieces of eight bytes. A piece that is no pointer has two halves.
    Object(Vec<Datum>),
    /// The fields of a struct.
    Record(Vec<Datum>),
    /// The elements of an array, a vector or a memref.
    List(Vec<Datum>),
    /// The bytes of a string.
    Text(Vec<Datum>),
    /// Too large to show, or no longer there.
    Unseen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Signed,
    Unsigned,
    Float,
    /// A float that the interpreter can only copy.
    Hexadecimal,
}

impl Datum {
    pub fn has_poison(&self) -> bool {
        match self {
            Self::Poison => true,
            Self::Record(parts) | Self::List(parts) | Self::Text(parts) => parts.iter().any(Self::has_poison),
            _ => false,
        }
    }

    /// Whether `other` may stand in for this value: it agrees wherever this one is defined. All NaNs are alike.
    pub fn allows(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Poison, _) => true,
            (&Self::Number { undefined, width, .. }, _) if undefined == low_bits(width) => true,
            (Self::Number { bits, undefined, .. }, Self::Number { bits: theirs, undefined: unknown, .. }) => {
                (bits ^ theirs | unknown) & !undefined == 0 || (self.is_nan() && other.is_nan())
            }
            (Self::Reference(name, ours), Self::Reference(other, theirs)) => {
                name == other && ours.allows(theirs)
            }
            (Self::Record(ours), Self::Record(theirs))
            | (Self::Object(ours), Self::Object(theirs))
            | (Self::List(ours), Self::List(theirs))
            | (Self::Text(ours), Self::Text(theirs)) => Self::all_allow(ours, theirs),
            _ => self == other,
        }
    }

    pub(crate) fn all_allow(ours: &[Self], theirs: &[Self]) -> bool {
        ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(ours, theirs)| ours.allows(theirs))
    }

    /// The first elements that disagree, with their indices as text.
    pub(crate) fn first_difference<'a>(&'a self, other: &'a Self) -> (String, [&'a Self; 2]) {
        let (mut path, mut pair) = (String::new(), [self, other]);
        loop {
            let (ours, theirs) = match pair {
                [Self::List(ours), Self::List(theirs)] => (ours, theirs),
                [Self::Object(ours), Self::Object(theirs)] => (ours, theirs),
                [Self::Reference(name, ours), Self::Reference(other, theirs)] if name == other => {
                    path += " →";
                    pair = [ours, theirs];
                    continue;
                }
                _ => return (path, pair),
            };
            let Some(index) = ours.iter().zip(theirs).position(|(ours, theirs)| !ours.allows(theirs)) else {
                return (path, pair);
            };
            let is_list = matches!(pair[0], Self::List(_));
            path += &if is_list { format!("[{index}]") } else { format!(" byte {}", index * 8) };
            pair = [&ours[index], &theirs[index]];
            // The halves of one piece are shown together.
            if !is_list && matches!(pair[0], Self::Object(_)) {
                return (path, pair);
            }
        }
    }

    fn is_nan(&self) -> bool {
        matches!(*self, Self::Number { bits, undefined: 0, width, style: Style::Float }
            if Scalar::new(bits, width).float().is_nan())
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let joined = |items: &[Self]| items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ");
        match *self {
            Self::Number { bits, undefined: 0, width, style } => match style {
                Style::Signed => write!(out, "{}", Scalar::new(bits, width).signed()),
                Style::Unsigned => write!(out, "{bits}"),
                Style::Float if width == 32 => write!(out, "{:?}", f32::from_bits(bits as u32)),
                Style::Float => write!(out, "{:?}", f64::from_bits(bits as u64)),
                Style::Hexadecimal => write!(out, "{bits:#x}"),
            },
            Self::Number { undefined, width, .. } if undefined == low_bits(width) => out.write_str("undef"),
            Self::Number { bits, undefined, .. } => write!(out, "{bits:#x} with undef bits {undefined:#x}"),
            Self::Poison => out.write_str("poison"),
            Self::Pointer(ref target) => out.write_str(target),
            Self::Reference(ref name, ref contents) => write!(out, "{name} holding {contents}"),
            Self::Object(ref pieces) => {
                let halves = pieces.iter().flat_map(|piece| match piece {
                    Self::Object(halves) => halves,
                    piece => std::slice::from_ref(piece),
                });
                write!(out, "{{{}}}", halves.map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Record(ref fields) => write!(out, "{{{}}}", joined(fields)),
            Self::List(ref items) => write!(out, "[{}]", joined(items)),
            Self::Text(ref items) => {
                let byte = |item: &Self| match *item {
                    Self::Number { bits, undefined: 0, .. } => bits as u8,
                    _ => b'?',
                };
                let bytes: Vec<u8> = items.iter().map(byte).collect();
                write!(out, "\"{}\"", bytes.strip_suffix(&[0]).unwrap_or(&bytes).escape_ascii())
            }
            Self::Unseen => out.write_str("..."),
        }
    }
}
