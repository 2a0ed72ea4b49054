//! The attributes that belong to an op itself.

use crate::{Attr, AttrKind, Context, Type};

#[derive(Clone, Copy)]
pub struct Property {
    pub name: &'static str,
    pub kind: PropertyKind,
    pub required: bool,
    /// The text of the value that its absence means. A reader drops a property that has this value.
    pub default: Option<&'static str>,
}

/// What a property may hold, which also says how `$name` is written in a form.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PropertyKind {
    Any,
    /// A flag, which has no text of its own: the words of its optional group stand for it.
    Unit,
    /// An integer of this type, written without the type.
    Int(Type),
    /// An `f64`, written without its type.
    Double,
    String,
    /// A string that is written as `@name`.
    SymbolName,
    Symbol,
    Type,
    Array,
    /// `array<i64: 1, 2>`, written as `[1, 2]`.
    Numbers(Type),
    /// An integer that is written as the word at its position. An empty word marks a gap.
    Enum(Type, &'static [&'static str]),
    /// An attribute made of a prefix, one of the words and `>`, written as the word alone.
    Keyword(&'static str, &'static [&'static str]),
    /// An attribute such as `#arith.overflow<nsw, nuw>`, written from its `<` on. Holds its name and the
    /// words that it may list.
    Flags(&'static str, &'static [&'static str]),
    /// An `i32` that is written like flags. The first word stands for 0, and each other for the next bit.
    Bits(&'static [&'static str]),
    /// An attribute with this name, such as `#llvm.blocktag<id = 0>`, written from its `<` on.
    Dialect(&'static str),
}

impl Property {
    pub const fn required(name: &'static str, kind: PropertyKind) -> Self {
        Self { name, kind, required: true, default: None }
    }

    pub const fn optional(name: &'static str, kind: PropertyKind) -> Self {
        Self { name, kind, required: false, default: None }
    }

    pub const fn unit(name: &'static str) -> Self {
        Self::optional(name, PropertyKind::Unit)
    }

    pub const fn defaulted(name: &'static str, kind: PropertyKind, default: &'static str) -> Self {
        Self { name, kind, required: false, default: Some(default) }
    }

    pub const ALIGNMENT: Self = Self::optional("alignment", PropertyKind::Int(Type::I64));
    pub const ARGUMENT_ATTRIBUTES: Self = Self::optional("arg_attrs", PropertyKind::Array);
    pub const RESULT_ATTRIBUTES: Self = Self::optional("res_attrs", PropertyKind::Array);
    pub const SEGMENTS: Self = Self::required("operandSegmentSizes", PropertyKind::Numbers(Type::I32));
    pub const SYMBOL_NAME: Self = Self::required("sym_name", PropertyKind::SymbolName);
    pub const VISIBILITY: Self = Self::optional("sym_visibility", PropertyKind::String);
}

impl PropertyKind {
    pub fn admits(self, context: &Context, attr: Attr) -> bool {
        match (self, &context[attr]) {
            (Self::Any, _)
            | (Self::Unit, AttrKind::Unit)
            | (Self::String, AttrKind::Bytes(_))
            | (Self::String | Self::SymbolName, AttrKind::String(_))
            | (Self::Double, AttrKind::Float { ty: Type::F64, .. })
            | (Self::Type, AttrKind::Type(_))
            | (Self::Array, AttrKind::Array(_)) => true,
            (Self::Symbol, AttrKind::Symbol(path)) => path.len() == 1,
            (Self::Int(wanted), AttrKind::Int { ty, .. })
            | (Self::Numbers(wanted), AttrKind::DenseArray { element: ty, .. }) => *ty == wanted,
            (Self::Enum(..) | Self::Keyword(..), _) => self.case_of(context, attr).is_some(),
            (Self::Bits(words), AttrKind::Int { value, ty: Type::I32 }) => value >> (words.len() - 1) == 0,
            (Self::Dialect(name), AttrKind::Opaque { text, .. }) => {
                context[*text].strip_prefix(name).is_some_and(|rest| rest.starts_with('<'))
            }
            (Self::Flags(name, words), AttrKind::Opaque { text, .. }) => listed_flags(name, &context[*text])
                .is_some_and(|mut listed| listed.all(|word| words.contains(&word))),
            _ => false,
        }
    }

    /// Whether an attribute of the kind `Flags` or `Bits` has the flag that is written as `word`.
    pub fn has_flag(self, context: &Context, attr: Attr, word: &str) -> bool {
        match (self, &context[attr]) {
            (Self::Flags(name, _), AttrKind::Opaque { text, .. }) => {
                listed_flags(name, &context[*text]).is_some_and(|mut listed| listed.any(|flag| flag == word))
            }
            (Self::Bits(words), AttrKind::Int { value, .. }) => {
                words[1..].iter().position(|&flag| flag == word).is_some_and(|bit| value >> bit & 1 == 1)
            }
            _ => false,
        }
    }

    /// Describes the values that this kind admits, in words that complete "must be ...".
    pub fn wanted(self, context: &Context) -> String {
        let listed = |words: &[&str]| words.join(" ").split_whitespace().collect::<Vec<_>>().join(", ");
        match self {
            Self::Any => "an attribute".into(),
            Self::Unit => "a unit attribute".into(),
            Self::Int(ty) => format!("an {}", context.show_type(ty)),
            Self::String | Self::SymbolName => "a string".into(),
            Self::Symbol => "a symbol such as @name".into(),
            Self::Type => "a type".into(),
            Self::Double => "an f64".into(),
            Self::Bits(words) => format!("an i32 with at most the bits for {}", words[1..].join(", ")),
            Self::Dialect(name) => format!("a {name}<...>"),
            Self::Array => "an array".into(),
            Self::Numbers(ty) => format!("an array<{}>", context.show_type(ty)),
            Self::Enum(_, words) | Self::Keyword(_, words) => format!("one of {}", listed(words)),
            Self::Flags(name, words) => format!("a {name}<...> that lists some of {}", words.join(", ")),
        }
    }

    /// The position of an enumerated value among the words.
    pub fn case_of(self, context: &Context, attr: Attr) -> Option<usize> {
        match (self, &context[attr]) {
            (Self::Enum(wanted, words), AttrKind::Int { value, ty }) if *ty == wanted => {
                usize::try_from(*value)
                    .ok()
                    .filter(|&case| words.get(case).is_some_and(|word| !word.is_empty()))
            }
            (Self::Keyword(prefix, words), AttrKind::Opaque { text, .. }) => {
                let word = context[*text].strip_prefix(prefix)?.strip_suffix('>')?.trim();
                words.iter().position(|&known| known == word)
            }
            _ => None,
        }
    }

    /// The enumerated value that a word stands for.
    pub fn attr_for(self, context: &mut Context, word: &str) -> Option<Attr> {
        let case = self.words().iter().position(|&known| known == word && !word.is_empty())?;
        match self {
            Self::Enum(ty, _) => Some(context.int_attr(case as i128, ty)),
            Self::Keyword(prefix, _) => Some(context.opaque_attr(&format!("{prefix}{word}>"), None)),
            _ => None,
        }
    }

    pub fn words(self) -> &'static [&'static str] {
        match self {
            Self::Enum(_, words) | Self::Keyword(_, words) | Self::Flags(_, words) => words,
            _ => &[],
        }
    }
}

/// The words in `name<a, b>`, if the text has that form.
fn listed_flags<'a>(name: &str, text: &'a str) -> Option<impl Iterator<Item = &'a str>> {
    let listed = text.strip_prefix(name)?.strip_prefix('<')?.strip_suffix('>')?;
    Some(listed.split(',').map(str::trim))
}
