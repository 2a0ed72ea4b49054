//! Reading attributes.

use std::borrow::Cow;

use phiground_ir::{Alias, Attr, AttrKind, DYNAMIC, Escapes, Name, NamedAttr, Span, Type};
use rustc_hash::FxHashSet;

use super::Reader;
use crate::cursor::{Parse, fail};

impl<'a> Reader<'a> {
    #[inline]
    pub fn attr(&mut self) -> Parse<Attr> {
        self.attr_of_type(None)
    }

    /// Reads an attribute. If the form has already given its type as `ty`, no `: type` follows in the text.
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

    /// Reads an attribute that we do not interpret, and keeps its text.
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
        match Escapes::Mlir.unescape(self.cursor.quoted()?) {
            Some(bytes) => Ok(bytes),
            None => fail(self.cursor.span_from(start), r#"an escape is \n, \t, \", \\ or two hex digits"#),
        }
    }

    pub(super) fn quoted_name(&mut self) -> Parse<Name> {
        let start = self.cursor.position();
        let bytes = self.string()?;
        let name = str::from_utf8(&bytes).map(|text| self.context().name(text));
        name.or_else(|_| fail(self.cursor.span_from(start), "a name must be UTF-8"))
    }

    pub(super) fn identifier(&mut self, what: &str) -> Parse<Name> {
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

    /// Reads `{name = value, ...}` as one attribute, which is an empty dictionary if no brace comes next.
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

    /// Reads `strided<[4, 1], offset: ?>`.
    fn strided(&mut self) -> Parse<AttrKind> {
        let number = |reader: &mut Self| {
            if reader.cursor.eat("?") {
                Ok(DYNAMIC)
            } else {
                reader.integer(Type::INDEX).map(|number| number as i64)
            }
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
}
