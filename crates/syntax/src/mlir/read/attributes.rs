//! Reading attributes.

use std::borrow::Cow;

use phiground_ir::{Alias, Attr, AttrKind, DYNAMIC, Name, NamedAttr, Span, Type};
use rustc_hash::FxHashSet;

use super::Reader;
use crate::cursor::{Parse, fail};

impl<'a> Reader<'a> {
    #[inline]
    pub fn attr(&mut self) -> Parse<Attr> {
        self.attr_of_type(None)
    }

    /// Where the type is known, the text does not give it.
    pub fn attr_of_type(&mut self, ty: Option<Type>) -> Parse<Attr> {
        self.nested(|reader| reader.any_attr(ty), Alias::Attr)
    }

    fn any_attr(&mut self, ty: Option<Type>) -> Parse<Attr> {
        let kind = match self.cursor.peek() {
            b'-' | b'0'..=b'9' => return self.number_attr(ty),
            b'"' => return self.typed_string(),
            b'#' => return self.dialect_attr(ty),
            b'{' => return self.dictionary_or_empty(),
            b'@' => self.symbol_path()?,
            b'[' => {
                self.cursor.advance(1);
                AttrKind::Array(self.list("]", Self::attr)?.into())
            }
            _ => match self.cursor.peek_word() {
                "true" | "false" => AttrKind::Int { value: (self.word() == "true").into(), ty: Type::I1 },
                "unit" => return self.cursor.expect("unit").map(|()| Attr::UNIT),
                "array" => self.dense_array()?,
                "dense" => return self.dense(ty),
                "strided" => self.strided()?,
                "affine_map" => {
                    self.cursor.expect("affine_map").and_then(|()| self.in_angles(Self::bare_affine_map))?
                }
                "affine_set" | "dense_resource" | "distinct" | "loc" | "sparse" => {
                    return self.kept_attr(0, ty);
                }
                _ if self.starts_type() => AttrKind::Type(self.ty()?),
                _ => return self.cursor.expected("an attribute"),
            },
        };
        Ok(self.context().intern_attr(kind))
    }

    fn starts_type(&self) -> bool {
        let first = self.cursor.peek();
        first == b'(' || first == b'!' || first.is_ascii_lowercase()
    }

    /// Reads `: type`, unless the type is known or the text gives none.
    pub(super) fn trailing_type(&mut self, known: Option<Type>) -> Parse<Option<Type>> {
        if known.is_none() && self.cursor.eat(":") { self.ty().map(Some) } else { Ok(known) }
    }

    fn dialect_attr(&mut self, ty: Option<Type>) -> Parse<Attr> {
        match self.alias_use()? {
            Some(Alias::Attr(attr)) => Ok(attr),
            _ => self.kept_attr(1, ty),
        }
    }

    pub(super) fn kept_attr(&mut self, sigil_length: usize, ty: Option<Type>) -> Parse<Attr> {
        let text = self.kept_text(sigil_length)?;
        let ty = self.trailing_type(ty)?;
        Ok(self.context().opaque_attr(&text, ty))
    }

    fn typed_string(&mut self) -> Parse<Attr> {
        let string = self.string_attr()?;
        let Some(ty) = self.trailing_type(None)? else { return Ok(string) };
        let text = self.context().show_attr(string);
        Ok(self.context().opaque_attr(&text, Some(ty)))
    }

    pub fn string_attr(&mut self) -> Parse<Attr> {
        let bytes = self.string()?;
        Ok(self.context().string_attr(&bytes))
    }

    pub(super) fn string(&mut self) -> Parse<Cow<'a, [u8]>> {
        let start = self.cursor.position();
        let mut rest = self.cursor.quoted(true)?.as_bytes();
        if !rest.contains(&b'\\') {
            return Ok(rest.into());
        }
        let (mut bytes, digit) = (Vec::with_capacity(rest.len()), |byte: &u8| char::from(*byte).to_digit(16));
        while let [first, after @ ..] = rest {
            let (byte, length) = match (first, after) {
                (b'\\', [b'n', ..]) => (b'\n', 2),
                (b'\\', [b't', ..]) => (b'\t', 2),
                (b'\\', [escaped @ (b'"' | b'\\'), ..]) => (*escaped, 2),
                (b'\\', _) => match after.first().and_then(digit).zip(after.get(1).and_then(digit)) {
                    Some((high, low)) => ((high * 16 + low) as u8, 3),
                    None => {
                        return fail(
                            self.cursor.span_from(start),
                            r#"an escape is \n, \t, \", \\ or two hex digits"#,
                        );
                    }
                },
                _ => (*first, 1),
            };
            bytes.push(byte);
            rest = &rest[length..];
        }
        Ok(bytes.into())
    }

    pub(super) fn quoted_name(&mut self) -> Parse<Name> {
        let start = self.cursor.position();
        let bytes = self.string()?;
        let name = str::from_utf8(&bytes).map(|text| self.context().name(text));
        name.or_else(|_| fail(self.cursor.span_from(start), "a name must be UTF-8"))
    }

    fn identifier(&mut self, what: &str) -> Parse<Name> {
        match self.cursor.peek() {
            b'"' => self.quoted_name(),
            b'_' | b'a'..=b'z' | b'A'..=b'Z' => {
                let word = self.word();
                Ok(self.context().name(word))
            }
            _ => self.cursor.expected(what),
        }
    }

    pub fn symbol(&mut self) -> Parse<Name> {
        const WHAT: &str = "a symbol such as @name";
        if self.cursor.eat("@") { self.identifier(WHAT) } else { self.cursor.expected(WHAT) }
    }

    /// Reads `@name` where it is defined, which makes a string.
    pub fn symbol_name_attr(&mut self) -> Parse<Attr> {
        let name = self.symbol()?;
        Ok(self.context().intern_attr(AttrKind::String(name)))
    }

    fn symbol_path(&mut self) -> Parse<AttrKind> {
        let mut path = vec![self.symbol()?];
        while self.cursor.eat("::") {
            path.push(self.symbol()?);
        }
        Ok(AttrKind::Symbol(path.into()))
    }

    pub fn dictionary_or_empty(&mut self) -> Parse<Attr> {
        let mut entries = Vec::new();
        if self.cursor.peek() == b'{' {
            self.dictionary_entries(&mut entries)?;
        }
        let context = self.context();
        entries.sort_by_key(|entry| &context[entry.name]);
        Ok(context.intern_attr(AttrKind::Dictionary(entries.into())))
    }

    pub(super) fn dictionary_entries(&mut self, entries: &mut Vec<NamedAttr>) -> Parse {
        self.cursor.expect("{")?;
        let mut keys: FxHashSet<Name> = entries.iter().map(|entry| entry.name).collect();
        let read = self.list("}", |reader| {
            let start = reader.cursor.position();
            let name = reader.identifier("the name of an attribute")?;
            let span: Span = reader.cursor.span_from(start);
            if reader.context()[name].bytes().next().is_none_or(|first| first == 0) {
                return fail(span, "this is no name for an attribute");
            }
            if !keys.insert(name) {
                return fail(span, "this attribute is given twice");
            }
            Ok(NamedAttr { name, value: if reader.cursor.eat("=") { reader.attr()? } else { Attr::UNIT } })
        })?;
        entries.extend(read);
        Ok(())
    }

    fn strided(&mut self) -> Parse<AttrKind> {
        let number = |reader: &mut Self| match reader.cursor.eat("?") {
            true => Ok(DYNAMIC),
            false => reader.integer(Type::INDEX).map(|number| number as i64),
        };
        self.tokens(&["strided", "<", "["])?;
        let strides = self.list("]", number)?.into();
        let offset = if self.cursor.eat(",") {
            self.tokens(&["offset", ":"]).and_then(|()| number(self))?
        } else {
            0
        };
        self.cursor.expect(">").map(|()| AttrKind::Strided { strides, offset })
    }

    /// Gives the map one spelling, so that two types with the same layout are the same type.
    pub fn bare_affine_map(&mut self) -> Parse<AttrKind> {
        let start = self.cursor.position();
        self.cursor.expect("(")?;
        let variable = |reader: &mut Self| reader.identifier("a variable");
        let dimensions = self.list(")", variable)?;
        let symbols = if self.cursor.eat("[") { self.list("]", variable)? } else { Vec::new() };
        let named =
            |prefix: char, count: usize| (0..count).map(|n| format!("{prefix}{n}")).collect::<Vec<_>>();
        let (new_dimensions, new_symbols) = (named('d', dimensions.len()), named('s', symbols.len()));
        let renamed: rustc_hash::FxHashMap<_, _> =
            dimensions.iter().zip(&new_dimensions).chain(symbols.iter().zip(&new_symbols)).collect();
        if renamed.len() < dimensions.len() + symbols.len() {
            return fail(self.cursor.span_from(start), "two of this map's variables have the same name");
        }
        let mut text = format!("affine_map<({})", new_dimensions.join(", "));
        if !symbols.is_empty() {
            text += &format!("[{}]", new_symbols.join(", "));
        }
        self.tokens(&["->", "("])?;
        text += " -> (";
        let mut open_brackets = 1usize;
        while open_brackets > 0 {
            let (before, after_operand) = (self.cursor, !text.ends_with([' ', '(', '-']));
            let follows_operand = matches!(self.cursor.peek_word(), "mod" | "floordiv" | "ceildiv")
                || b"+*,)".contains(&self.cursor.peek());
            let fits_either =
                self.cursor.peek() == b'-' || self.cursor.peek() == b')' && text.ends_with("-> (");
            if follows_operand != after_operand && !fits_either {
                return before.expected(if after_operand { "an operator" } else { "an affine expression" });
            }
            match self.word() {
                word @ ("mod" | "floordiv" | "ceildiv") => text += &format!(" {word} "),
                word if word.starts_with(|first: char| first.is_ascii_digit()) => text += word,
                "" => match ["(", ")", ",", "+", "-", "*"].into_iter().find(|token| self.cursor.eat(token)) {
                    Some(",") => text += ", ",
                    Some(operator @ ("+" | "-" | "*")) if after_operand => text += &format!(" {operator} "),
                    Some(token) => {
                        open_brackets = open_brackets + usize::from(token == "(") - usize::from(token == ")");
                        text += token;
                    }
                    None => return before.expected("an affine expression"),
                },
                word => match renamed.get(&self.context().name(word)) {
                    Some(name) => text += name,
                    None => return before.expected("one of the map's variables"),
                },
            }
        }
        let text = self.context().name(&(text + ">"));
        Ok(AttrKind::AffineMap { dimensions: dimensions.len() as u32, symbols: symbols.len() as u32, text })
    }
}
