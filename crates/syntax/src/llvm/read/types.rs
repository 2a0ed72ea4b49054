//! Reading types. Before LLVM 15 a pointer had the type of its *pointee*, as in `i32*`. Such a type is read as
//! `ptr`.

use phiground_ir::limits::MAX_LLVM_INT_BITS;
use phiground_ir::{Alias, FloatKind, LLVM_FLOATS, MAX_NESTING, Span, StructType, Type, TypeKind};

use super::names::is_number;
use super::{Reader, faults, suggesting};
use crate::cursor::{Parse, fail, too_deep};

const MAX_ADDRESS_SPACE: u32 = (1 << 24) - 1;
const TYPED_POINTER: &str = "pointers such as i32* are read as ptr, as LLVM has done since version 15";
const WORDS: &[&str] = &["ptr", "void", "label", "token", "metadata", "x86_amx", "x86_mmx", "target"];
/// The names that people bring from C and Rust, and what LLVM calls those types.
const C_TYPES: &[(&str, &str)] = &[
    ("bool", "i1"),
    ("char", "i8"),
    ("short", "i16"),
    ("int", "i32"),
    ("long", "i64"),
    ("u8", "i8"),
    ("u32", "i32"),
    ("u64", "i64"),
    ("f32", "float"),
    ("f64", "double"),
];

pub fn is_type_word(word: &str) -> bool {
    WORDS.contains(&word)
        || LLVM_FLOATS.iter().any(|row| row.0 == word)
        || matches!(word.as_bytes(), [b'i', b'0'..=b'9', ..])
}

impl Reader<'_> {
    /// Reads a type that values can have.
    #[inline]
    pub(super) fn ty(&mut self) -> Parse<Type> {
        Ok(self.type_and_pointee()?.0)
    }

    /// Like [`Self::ty`], and also returns the pointee of a typed pointer.
    #[inline]
    pub(super) fn type_and_pointee(&mut self) -> Parse<(Type, Option<Type>)> {
        match self.eat_common_type() {
            Some(ty) => Ok((ty, None)),
            None => self.value_type(),
        }
    }

    /// Moves past `ptr`, `i32` or `i64` if what follows shows that the type ends there. Nine types in ten are
    /// these.
    #[inline]
    fn eat_common_type(&mut self) -> Option<Type> {
        let (word, after) = self.cursor.rest().split_first_chunk()?;
        let ty = match word {
            b"ptr" => Type::PTR,
            b"i32" => Type::I32,
            b"i64" => Type::I64,
            _ => return None,
        };
        if !matches!(after, [b',', ..] | [b' ', b'%' | b'@' | b'0'..=b'9', ..]) {
            return None;
        }
        self.cursor.advance(word.len());
        Some(ty)
    }

    fn value_type(&mut self) -> Parse<(Type, Option<Type>)> {
        let start = self.cursor.position();
        let (ty, pointee) = self.any_type()?;
        if ty == Type::VOID || matches!(self.module.context[ty], TypeKind::LlvmFunction { .. }) {
            return fail(self.cursor.span_from(start), format!("no value has the type {}", self.show(ty)));
        }
        Ok((ty, pointee))
    }

    /// Like [`Self::type_and_pointee`], but `void` and the types of functions will do too.
    #[inline]
    pub(super) fn any_type(&mut self) -> Parse<(Type, Option<Type>)> {
        let start = self.cursor.position();
        let recursion = self.types.recursion;
        let ty = match self.cursor.peek() {
            b'%' => self.named_type()?,
            b'[' | b'<' | b'{' => self.nested(Self::composite)?,
            _ => self.simple_type()?,
        };
        match self.cursor.peek() {
            b'*' | b'(' | b'a' => self.suffixes(ty, start, recursion),
            _ => Ok((ty, None)),
        }
    }

    /// Reads each `*` and each list of parameters after the type `ty`. A struct may mention itself behind a
    /// pointer, so a `*` restores the note of `recursion` that was in force before the type.
    fn suffixes(
        &mut self,
        mut ty: Type,
        start: usize,
        recursion: Option<Span>,
    ) -> Parse<(Type, Option<Type>)> {
        let mut pointee = None;
        loop {
            let mut ahead = self.cursor;
            let has_space = ahead.eat("addrspace");
            if has_space || self.cursor.peek() == b'*' {
                let pointer = self.pointer_type()?;
                self.cursor.expect("*")?;
                let span = self.cursor.span_from(start);
                let is_impossible = self.module.context[ty].is_pointer()
                    && self.text[span.range()].starts_with("ptr")
                    || ty == Type::VOID
                    || self.unstorable_type_name(ty) == Some("label");
                if is_impossible && pointee.is_none() {
                    self.tolerate(span, faults::IMPOSSIBLE_POINTEE)
                } else {
                    self.assume(span, TYPED_POINTER)
                }
                (ty, pointee, self.types.recursion) = (pointer, Some(ty), recursion);
            } else if self.cursor.eat("(") {
                ty = self.nested(|this| this.function_type(ty, start))?;
                pointee = None;
            } else {
                return Ok((ty, pointee));
            }
        }
    }

    #[inline]
    fn simple_type(&mut self) -> Parse<Type> {
        let word = self.cursor.peek_word();
        let ty = match word {
            "i32" => Type::I32,
            "i64" => Type::I64,
            "i8" => Type::I8,
            "i1" => Type::I1,
            "i16" => Type::I16,
            "void" => Type::VOID,
            "double" => Type::F64,
            "float" => Type::F32,
            "ptr" => {
                self.cursor.advance(word.len());
                return self.pointer_type();
            }
            _ => return self.rare_type(word),
        };
        self.cursor.advance(word.len());
        Ok(ty)
    }

    fn rare_type(&mut self, word: &str) -> Parse<Type> {
        let start = self.cursor.position();
        let float = LLVM_FLOATS.iter().find(|row| row.0 == word).map(|row| row.1);
        let digits = word.strip_prefix('i').filter(|rest| is_number(rest));
        if float.is_none() && digits.is_none() && !WORDS.contains(&word) {
            if let Some((_, meant)) = C_TYPES.iter().find(|row| row.0 == word) {
                return self
                    .cursor
                    .expected("a type")
                    .map_err(|error| error.help(format!("did you mean {meant}?")).into());
            }
            let words =
                WORDS.iter().chain(LLVM_FLOATS.iter().map(|row| &row.0)).chain(&["i16", "i32", "i64"]);
            return self.cursor.expected("a type").map_err(|error| suggesting(*error, "", word, words));
        }
        self.cursor.advance(word.len());
        let kind = match (float, digits) {
            (Some(name), _) => {
                TypeKind::Float(FloatKind::named(name).unwrap_or(FloatKind { name, width: 128 }))
            }
            (_, Some(digits)) => match digits.parse() {
                Ok(width @ 1..=MAX_LLVM_INT_BITS) => TypeKind::signless(width),
                _ => {
                    let message = format!("an integer type has from 1 to {MAX_LLVM_INT_BITS} bits");
                    return fail(self.cursor.span_from(start), message);
                }
            },
            _ if word == "x86_mmx" => {
                self.tolerate(self.cursor.span_from(start), faults::OLD_MMX);
                TypeKind::Vector { shape: [1].into(), scalable: 0, element: Type::I64 }
            }
            _ if word == "target" => {
                let parameters = self.bracketed(b'(')?;
                let text = format!("!llvm.target<{}>", &parameters[1..parameters.len() - 1]);
                TypeKind::Opaque(self.context().name(&text))
            }
            _ => TypeKind::Opaque(self.context().name(&format!("!llvm.{word}"))),
        };
        Ok(self.context().intern_type(kind))
    }

    /// Reads `addrspace(n)` if it comes next, and returns the type of a pointer into that space.
    #[inline]
    pub(super) fn pointer_type(&mut self) -> Parse<Type> {
        match self.address_space()? {
            0 => Ok(Type::PTR),
            space => Ok(self.context().intern_type(TypeKind::Pointer { space })),
        }
    }

    #[inline]
    pub(super) fn address_space(&mut self) -> Parse<u32> {
        let start = self.cursor.position();
        if !self.cursor.eat("addrspace") {
            return Ok(0);
        }
        self.cursor.expect("(")?;
        let space = self.cursor.natural("an address space")?;
        self.cursor.expect(")")?;
        match space {
            0..=MAX_ADDRESS_SPACE => Ok(space),
            _ => {
                fail(self.cursor.span_from(start), format!("an address space is at most {MAX_ADDRESS_SPACE}"))
            }
        }
    }

    /// Reads an array, a struct or a vector.
    fn composite(&mut self) -> Parse<Type> {
        let start = self.cursor.position();
        let kind = if self.cursor.eat("[") {
            let (length, element) = self.count_and_element("]")?;
            TypeKind::Array { length, element }
        } else if self.at_fields() {
            TypeKind::Struct(self.fields()?)
        } else {
            self.vector(start)?
        };
        self.intern_within_limit(kind, start)
    }

    fn vector(&mut self, start: usize) -> Parse<TypeKind> {
        self.cursor.expect("<")?;
        let scalable = self.cursor.eat("vscale") && self.cursor.expect("x").map(|()| true)?;
        let (lanes, element) = self.count_and_element(">")?;
        let kind = &self.module.context[element];
        if !(1..=u32::MAX.into()).contains(&lanes) || !kind.is_pointer() && kind.scalar_width().is_none() {
            return fail(
                self.cursor.span_from(start),
                "a vector has from 1 to 2^32 - 1 integers, floats or pointers",
            );
        }
        Ok(TypeKind::Vector { shape: [lanes as i64].into(), scalable: scalable.into(), element })
    }

    fn count_and_element(&mut self, close: &str) -> Parse<(u64, Type)> {
        let count = self.cursor.natural("a number of elements")?;
        self.cursor.expect("x")?;
        let element = self.member_type()?;
        self.cursor.expect(close)?;
        Ok((count, element))
    }

    /// Reads the type of a field or an element.
    fn member_type(&mut self) -> Parse<Type> {
        let start = self.cursor.position();
        let ty = self.ty()?;
        match self.unstorable_type_name(ty) {
            Some(word) => {
                fail(self.cursor.span_from(start), format!("{word} cannot be part of another type"))
            }
            None => Ok(ty),
        }
    }

    /// The word for `label`, `metadata` or `token`, the types that memory cannot hold.
    pub(super) fn unstorable_type_name(&self, ty: Type) -> Option<&'static str> {
        let TypeKind::Opaque(name) = self.module.context[ty] else { return None };
        let word = self.module.context[name].strip_prefix("!llvm.")?;
        ["label", "metadata", "token"].into_iter().find(|&special| special == word)
    }

    /// Whether `{` or `<{` comes next.
    pub(super) fn at_fields(&self) -> bool {
        let mut ahead = self.cursor;
        ahead.eat("<");
        ahead.peek() == b'{'
    }

    pub(super) fn fields(&mut self) -> Parse<StructType> {
        let packed = self.cursor.eat("<");
        let mut fields = Vec::new();
        self.cursor.expect("{")?;
        self.list("}", |this| this.member_type().map(|field| fields.push(field)))?;
        if packed {
            self.cursor.expect(">")?;
        }
        Ok(StructType { name: None, fields: Some(fields.into()), packed })
    }

    fn function_type(&mut self, result: Type, start: usize) -> Parse<Type> {
        let mut parameters = Vec::new();
        let mut variadic = false;
        self.list(")", |this| {
            variadic = this.eat_variadic()?;
            if variadic { Ok(()) } else { this.ty().map(|ty| parameters.push(ty)) }
        })?;
        self.intern_within_limit(
            TypeKind::LlvmFunction { result, parameters: parameters.into(), variadic },
            start,
        )
    }

    /// Moves past the `...` that may end a list of parameters.
    pub(super) fn eat_variadic(&mut self) -> Parse<bool> {
        match self.cursor.eat("...") {
            true if self.cursor.peek() != b')' => self.cursor.expected("')'"),
            found => Ok(found),
        }
    }

    pub(super) fn intern_within_limit(&mut self, kind: TypeKind, start: usize) -> Parse<Type> {
        let ty = self.context().intern_type(kind);
        match self.module.context.depth(Alias::Type(ty)) {
            0..=MAX_NESTING => Ok(ty),
            _ => too_deep(self.cursor.span_from(start)),
        }
    }

    pub(super) fn show(&self, ty: Type) -> String {
        self.module.context.show_type(ty)
    }
}
