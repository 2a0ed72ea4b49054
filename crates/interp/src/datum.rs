//! Values in a form that people can read, and that can be compared between two programs.

use std::fmt;

use phiground_ir::eval::{Scalar, low_bits};

/// A value that a run has produced, with no raw addresses in it.
#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    /// `undefined` has a one for each bit that is uninitialised.
    Number {
        bits: u128,
        undefined: u128,
        width: u32,
        style: NumberFormat,
    },
    Poison,
    /// A pointer, named by what it points at, since addresses differ from program to program.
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
    /// A value that is too large to show, or whose memory is gone.
    Unseen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberFormat {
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

    /// Whether `other` may stand in for this value: it agrees wherever this one is defined. All NaNs are
    /// alike.
    pub fn allows(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Poison, _) => true,
            (&Self::Number { undefined, width, .. }, _) if undefined == low_bits(width) => true,
            (Self::Number { bits, undefined, .. }, Self::Number { bits: actual, undefined: unknown, .. }) => {
                (bits ^ actual | unknown) & !undefined == 0 || (self.is_nan() && other.is_nan())
            }
            (Self::Reference(name, expected), Self::Reference(other, actual)) => {
                name == other && expected.allows(actual)
            }
            (Self::Record(expected), Self::Record(actual))
            | (Self::Object(expected), Self::Object(actual))
            | (Self::List(expected), Self::List(actual))
            | (Self::Text(expected), Self::Text(actual)) => Self::all_allow(expected, actual),
            _ => self == other,
        }
    }

    pub(crate) fn all_allow(expected: &[Self], actual: &[Self]) -> bool {
        expected.len() == actual.len()
            && expected.iter().zip(actual).all(|(expected, actual)| expected.allows(actual))
    }

    /// Finds the first pair of elements that disagree, and the path to them as text, such as `[2][0]`.
    pub(crate) fn first_difference<'a>(&'a self, other: &'a Self) -> (String, [&'a Self; 2]) {
        let mut path = String::new();
        let mut pair = [self, other];
        loop {
            let (expected, actual) = match pair {
                [Self::List(expected), Self::List(actual)] => (expected, actual),
                [Self::Object(expected), Self::Object(actual)] => (expected, actual),
                [Self::Reference(name, expected), Self::Reference(other, actual)] if name == other => {
                    path += " →";
                    pair = [expected, actual];
                    continue;
                }
                _ => return (path, pair),
            };
            let Some(index) =
                expected.iter().zip(actual).position(|(expected, actual)| !expected.allows(actual))
            else {
                return (path, pair);
            };
            let is_list = matches!(pair[0], Self::List(_));
            path += &if is_list { format!("[{index}]") } else { format!(" byte {}", index * 8) };
            pair = [&expected[index], &actual[index]];
            // The halves of one piece are shown together.
            if !is_list && matches!(pair[0], Self::Object(_)) {
                return (path, pair);
            }
        }
    }

    fn is_nan(&self) -> bool {
        matches!(*self, Self::Number { bits, undefined: 0, width, style: NumberFormat::Float }
            if Scalar::new(bits, width).float().is_nan())
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let joined = |items: &[Self]| items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ");
        match *self {
            Self::Number { bits, undefined: 0, width, style } => match style {
                NumberFormat::Signed => write!(out, "{}", Scalar::new(bits, width).signed()),
                NumberFormat::Unsigned => write!(out, "{bits}"),
                NumberFormat::Float if width == 32 => write!(out, "{:?}", f32::from_bits(bits as u32)),
                NumberFormat::Float => write!(out, "{:?}", f64::from_bits(bits as u64)),
                NumberFormat::Hexadecimal => write!(out, "{bits:#x}"),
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
