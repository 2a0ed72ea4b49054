//! Reading types.

use phiground_ir::limits::{MAX_MLIR_INT_BITS, MAX_RANK};
use phiground_ir::{Alias, Attr, AttrKind, DYNAMIC, FloatKind, MemRefType, Signedness, Span, Type, TypeKind};

use super::Reader;
use crate::cursor::{Parse, fail};

impl Reader<'_> {
    /// Reads a type. The commonest ones are recognised without interning.
    #[inline]
    pub fn ty(&mut self) -> Parse<Type> {
        let word = self.cursor.peek_word();
        let common = match word {
            "i32" => Type::I32,
            "i64" => Type::I64,
            "i1" => Type::I1,
            "index" => Type::INDEX,
            "f64" => Type::F64,
            _ => return self.cached_type(),
        };
        self.cursor.advance(word.len());
        Ok(common)
    }

    /// Reads any other type, unless the same text has been read before.
    fn cached_type(&mut self) -> Parse<Type> {
        const LONGEST_CACHED: usize = 48;
        let start = self.cursor.position();
        let rest = self.cursor.rest();
        // A type whose text ends at its first '>' is the same wherever that text recurs.
        let is_function_type = rest.first() == Some(&b'(');
        let close = rest.iter().take(LONGEST_CACHED).position(|&byte| byte == b'>');
        let text = if is_function_type { None } else { close.map(|close| &rest[..=close]) };
        if let Some((text, &ty)) = text.and_then(|text| self.type_cache.get_key_value(text)) {
            self.cursor.advance(text.len());
            return Ok(ty);
        }
        let ty = self.nested(Self::any_type, Alias::Type)?;
        if let Some(text) = text.filter(|text| text.len() == self.cursor.text_from(start).len()) {
            self.type_cache.insert(text, ty);
        }
        Ok(ty)
    }

    fn any_type(&mut self) -> Parse<Type> {
        let before = self.cursor;
        let kind = match self.cursor.peek() {
            b'(' => self.function_type()?,
            b'!' => return self.dialect_type(),
            _ => match self.word() {
                "memref" => self.memref_type()?,
                "tensor" => self.tensor_type()?,
                "vector" => self.vector_type()?,
                "complex" => {
                    TypeKind::Complex(self.in_angles(|reader| reader.element_type("complex", |_| false))?)
                }
                "tuple" => {
                    self.cursor.expect("<")?;
                    TypeKind::Tuple(self.list(">", Self::ty)?.into())
                }
                "none" => TypeKind::None,
                word => scalar_type(word).map_or_else(|| before.expected("a type"), Ok)?,
            },
        };
        if kind.int_width().is_some_and(|width| width > MAX_MLIR_INT_BITS) {
            let span = self.cursor.span_from(before.position());
            return fail(span, format!("an integer may have at most {MAX_MLIR_INT_BITS} bits"));
        }
        Ok(self.context().intern_type(kind))
    }

    /// Reads `<`, then whatever `read` reads, then `>`.
    pub fn in_angles<T>(&mut self, read: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        self.cursor.expect("<")?;
        let read = read(self)?;
        self.cursor.expect(">").map(|()| read)
    }

    fn function_type(&mut self) -> Parse<TypeKind> {
        self.cursor.expect("(")?;
        let inputs = self.list(")", Self::ty)?.into();
        self.cursor.expect("->")?;
        Ok(TypeKind::Function { inputs, results: self.result_types()?.into() })
    }

    /// Reads what follows `->`.
    pub fn result_types(&mut self) -> Parse<Vec<Type>> {
        if self.cursor.eat("(") { self.list(")", Self::ty) } else { Ok(vec![self.ty()?]) }
    }

    /// Reads `4x?x`, or `*x` for no shape.
    fn shape(&mut self) -> Parse<Option<Box<[i64]>>> {
        if self.cursor.eat("*") {
            return self.times().map(|()| None);
        }
        let mut shape = Vec::new();
        while matches!(self.cursor.peek(), b'?' | b'0'..=b'9') {
            if shape.len() == MAX_RANK {
                return self.cursor.expected(&format!("an element type after at most {MAX_RANK} dimensions"));
            }
            shape.push(if self.cursor.eat("?") { DYNAMIC } else { self.cursor.natural("a size")? });
            self.times()?;
        }
        Ok(Some(shape.into()))
    }

    /// Reads the `x` of a shape. The `x` is not a word, since the next size or type may follow it without a space.
    pub(super) fn times(&mut self) -> Parse {
        if self.cursor.peek() != b'x' {
            return self.cursor.expected("'x'");
        }
        self.cursor.advance(1);
        Ok(())
    }

    /// Reads the element type of a `container`. Scalars and the types of dialects are allowed in all containers.
    fn element_type(&mut self, container: &str, is_allowed: impl Fn(&TypeKind) -> bool) -> Parse<Type> {
        let start = self.cursor.position();
        let element = self.ty()?;
        let kind = &self.module.context[element];
        let is_of_a_dialect = matches!(kind, TypeKind::Opaque(_) | TypeKind::Pointer { .. });
        if kind.scalar_width().is_some() || is_of_a_dialect || is_allowed(kind) {
            return Ok(element);
        }
        fail(self.cursor.span_from(start), format!("a {container} cannot have elements of this type"))
    }

    fn memref_type(&mut self) -> Parse<TypeKind> {
        use TypeKind::{Complex, MemRef, Vector};
        self.cursor.expect("<")?;
        let shape = self.shape()?;
        let element =
            self.element_type("memref", |kind| matches!(kind, Complex(_) | MemRef(_) | Vector { .. }))?;
        let mut memref = MemRefType { shape, element, layout: None, space: None };
        while self.cursor.eat(",") {
            let start = self.cursor.position();
            let attr = self.attr()?;
            self.add_parameter(&mut memref, attr, self.cursor.span_from(start))?;
        }
        self.cursor.expect(">").map(|()| MemRef(memref))
    }

    /// Adds a layout or a memory space to a memref type. The identity layout and space 0 are stored as `None`, so
    /// that equal types compare equal.
    fn add_parameter(&self, memref: &mut MemRefType, attr: Attr, span: Span) -> Parse {
        let context = &self.module.context;
        let (rank, is_identity) = match &context[attr] {
            _ if memref.space.is_some() => return fail(span, "nothing may follow a memref's memory space"),
            AttrKind::Strided { strides, .. } => (strides.len(), false),
            AttrKind::AffineMap(map) => (map.dimensions as usize, map.is_identity()),
            other => {
                if other.as_int() != Some(0) {
                    memref.space = Some(attr);
                }
                return Ok(());
            }
        };
        if memref.shape.as_ref().is_none_or(|shape| shape.len() != rank) {
            return fail(span, "a memref's layout must have as many dimensions as its shape");
        }
        memref.layout = if is_identity { None } else { Some(attr) };
        Ok(())
    }

    fn tensor_type(&mut self) -> Parse<TypeKind> {
        use TypeKind::{Function, MemRef, None, Tensor, Tuple};
        self.in_angles(|reader| {
            let shape = reader.shape()?;
            let is_allowed = |kind: &TypeKind| {
                !matches!(kind, Function { .. } | MemRef(_) | None | Tensor { .. } | Tuple(_))
            };
            let element = reader.element_type("tensor", is_allowed)?;
            let encoding = (shape.is_some() && reader.cursor.eat(",")).then(|| reader.attr()).transpose()?;
            Ok(Tensor { shape, element, encoding })
        })
    }

    fn vector_type(&mut self) -> Parse<TypeKind> {
        self.cursor.expect("<")?;
        let mut shape = Vec::new();
        let mut scalable = 0;
        while matches!(self.cursor.peek(), b'[' | b'0'..=b'9') {
            let start = self.cursor.position();
            let is_scalable = self.cursor.eat("[");
            let size: i64 = self.cursor.natural("a size")?;
            if size == 0 || shape.len() == 64 {
                return fail(
                    self.cursor.span_from(start),
                    "a vector has at most 64 dimensions, and none of size 0",
                );
            }
            if is_scalable {
                self.cursor.expect("]")?;
                scalable |= 1 << shape.len();
            }
            shape.push(size);
            self.times()?;
        }
        let element = self.element_type("vector", |_| false)?;
        self.cursor.expect(">").map(|()| TypeKind::Vector { shape: shape.into(), scalable, element })
    }

    fn dialect_type(&mut self) -> Parse<Type> {
        if self.cursor.rest().starts_with(b"!llvm.") {
            self.cursor.advance("!llvm.".len());
            return self.llvm_type();
        }
        if self.cursor.rest().starts_with(b"!llvm<") {
            self.cursor.advance("!llvm".len());
            return self.in_angles(Self::llvm_type);
        }
        if let Some(Alias::Type(ty)) = self.alias_use()? {
            return Ok(ty);
        }
        let text = self.kept_text(1)?;
        Ok(self.opaque_type(&text))
    }

    pub fn opaque_type(&mut self, text: &str) -> Type {
        let text = self.context().name(text);
        self.context().intern_type(TypeKind::Opaque(text))
    }
}

fn scalar_type(word: &str) -> Option<TypeKind> {
    let (signedness, digits) = match word.split_once('i') {
        Some(("", digits)) => (Signedness::Signless, digits),
        Some(("s", digits)) => (Signedness::Signed, digits),
        Some(("u", digits)) => (Signedness::Unsigned, digits),
        _ => return FloatKind::named(word).map(TypeKind::Float),
    };
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| TypeKind::Int { width: digits.parse().unwrap_or(u32::MAX), signedness })
}
