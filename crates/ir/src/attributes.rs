//! Attributes: the constant data of ops. An [`Attr`] is an interned [`AttrKind`].

use crate::{AffineMap, Context, Name, Signedness, Type, TypeKind};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Attr(u32);
cranelift_entity::entity_impl!(Attr, "attr");

impl Attr {
    /// The attribute that holds nothing, and says something by being present. Every context interns it first.
    pub const UNIT: Self = Self(0);
}

/// An entry in the attributes of an op, or in a dictionary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NamedAttr {
    pub name: Name,
    pub value: Attr,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AttrKind {
    Unit,
    /// An integer, extended from its type's width as [`Context::wrap_int`] does it.
    Int {
        value: i128,
        ty: Type,
    },
    /// The bits of an `f32` or `f64`. Other floats are [`AttrKind::Opaque`].
    Float {
        bits: u64,
        ty: Type,
    },
    String(Name),
    /// A string that is not UTF-8.
    Bytes(Box<[u8]>),
    Type(Type),
    Array(Box<[Attr]>),
    Dictionary(Box<[NamedAttr]>),
    /// `@a`, or `@a::@b`.
    Symbol(Box<[Name]>),
    /// `array<i32: 1, 2>`. Floats are held as their bits.
    DenseArray {
        element: Type,
        values: Box<[i128]>,
    },
    /// `dense<[1, 2]> : tensor<2xi32>`, in row-major order. One value stands for all. Floats are held as
    /// their bits.
    Dense {
        ty: Type,
        values: Box<[i128]>,
    },
    Strided {
        strides: Box<[i64]>,
        offset: i64,
    },
    AffineMap(Box<AffineMap>),
    /// An attribute that we do not interpret, as its MLIR text up to the `: type`.
    Opaque {
        text: Name,
        ty: Option<Type>,
    },
}

impl AttrKind {
    pub fn as_int(&self) -> Option<i128> {
        match self {
            Self::Int { value, .. } => Some(*value),
            _ => None,
        }
    }

    pub fn as_type(&self) -> Option<Type> {
        match self {
            Self::Type(ty) => Some(*ty),
            _ => None,
        }
    }

    /// The text of a string, or of a symbol reference with one part.
    pub fn as_name(&self) -> Option<Name> {
        match self {
            Self::String(name) => Some(*name),
            Self::Symbol(path) if path.len() == 1 => Some(path[0]),
            _ => None,
        }
    }

    pub fn as_array(&self) -> Option<&[Attr]> {
        match self {
            Self::Array(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_dictionary(&self) -> Option<&[NamedAttr]> {
        match self {
            Self::Dictionary(entries) => Some(entries),
            _ => None,
        }
    }

    /// The numbers of `array<...>` or `dense<...>`.
    pub fn as_numbers(&self) -> Option<&[i128]> {
        match self {
            Self::DenseArray { values, .. } | Self::Dense { values, .. } => Some(values),
            _ => None,
        }
    }

    /// The type of the value that the attribute denotes, if it denotes one.
    pub fn value_type(&self) -> Option<Type> {
        match self {
            Self::Int { ty, .. } | Self::Float { ty, .. } | Self::Dense { ty, .. } => Some(*ty),
            Self::Opaque { ty, .. } => *ty,
            _ => None,
        }
    }
}

impl Context {
    /// Cuts `value` to the width of `ty`, then extends it: with zeros for `i1` and unsigned types, else
    /// with its sign.
    pub fn wrap_int(&self, value: i128, ty: Type) -> i128 {
        let width = self[ty].int_width().unwrap_or(128).min(128);
        let unsigned = matches!(self[ty], TypeKind::Int { signedness: Signedness::Unsigned, .. });
        match width {
            0 => 0,
            _ if unsigned || ty == Type::I1 => value & (u128::MAX >> (128 - width)) as i128,
            _ => value << (128 - width) >> (128 - width),
        }
    }

    pub fn int_attr(&mut self, value: i128, ty: Type) -> Attr {
        self.intern_attr(AttrKind::Int { value: self.wrap_int(value, ty), ty })
    }

    pub fn type_attr(&mut self, ty: Type) -> Attr {
        self.intern_attr(AttrKind::Type(ty))
    }

    pub fn symbol_attr(&mut self, name: Name) -> Attr {
        self.intern_attr(AttrKind::Symbol([name].into()))
    }

    pub fn string_attr(&mut self, bytes: &[u8]) -> Attr {
        let kind = match str::from_utf8(bytes) {
            Ok(text) => AttrKind::String(self.name(text)),
            Err(_) => AttrKind::Bytes(bytes.into()),
        };
        self.intern_attr(kind)
    }

    pub fn dense_array_attr(&mut self, element: Type, values: impl IntoIterator<Item = i128>) -> Attr {
        self.intern_attr(AttrKind::DenseArray { element, values: values.into_iter().collect() })
    }

    pub fn opaque_attr(&mut self, text: &str, ty: Option<Type>) -> Attr {
        let text = self.name(text);
        self.intern_attr(AttrKind::Opaque { text, ty })
    }

    #[inline]
    pub fn named_attr(&mut self, name: &str, value: Attr) -> NamedAttr {
        NamedAttr { name: Name::of_common_key(name).unwrap_or_else(|| self.name(name)), value }
    }

    /// The bytes of a string attribute.
    pub fn bytes(&self, attr: Attr) -> Option<&[u8]> {
        match &self[attr] {
            AttrKind::String(name) => Some(self[*name].as_bytes()),
            AttrKind::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// Looks a key up among the attributes of an op or the entries of a dictionary.
    #[inline(always)]
    pub fn lookup(&self, entries: &[NamedAttr], key: &str) -> Option<Attr> {
        match Name::of_common_key(key) {
            Some(name) => entries.iter().find(|entry| entry.name == name).map(|entry| entry.value),
            None => self.lookup_by_text(entries, key),
        }
    }

    pub(crate) fn lookup_by_text(&self, entries: &[NamedAttr], key: &str) -> Option<Attr> {
        entries.iter().find(|entry| self.names.is(entry.name, key)).map(|entry| entry.value)
    }
}
