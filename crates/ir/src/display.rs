//! The MLIR text of types and attributes, for messages and for the printer.

use crate::{
    Alias, Attr, AttrKind, Context, DYNAMIC, MemRefType, Name, NamedAttr, Signedness, StructType, Type,
    TypeKind, write_quoted,
};

impl Context {
    /// A type as messages spell it: in the language of the input, and cut short if it is huge.
    pub fn show_type(&self, ty: Type) -> String {
        let mut text = String::new();
        (self.language.spelling.write_type)(self, &mut text, ty);
        shortened(&text, LONGEST_SHOWN)
    }

    /// A list of types in parentheses, such as `(i32, f64)`.
    pub fn show_types(&self, types: impl IntoIterator<Item = Type>) -> String {
        let types: Vec<String> = types.into_iter().map(|ty| self.show_type(ty)).collect();
        format!("({})", types.join(", "))
    }

    pub fn show_attr(&self, attr: Attr) -> String {
        let mut text = String::new();
        Speller::new(self, &mut text).attr(attr);
        text
    }

    /// A symbol as messages spell it, such as `@name`, with quotes if it needs them.
    pub fn show_symbol(&self, name: Name) -> String {
        let mut text = String::new();
        (self.language.spelling.write_symbol)(self, &mut text, name);
        text
    }
}

/// How much of a type or a name a message shows.
pub(crate) const LONGEST_SHOWN: usize = 400;

/// The text itself, or its start and `...` if it is longer than `bytes`.
pub fn shortened(text: &str, bytes: usize) -> String {
    if text.len() <= bytes { text.into() } else { format!("{}...", &text[..text.floor_char_boundary(bytes)]) }
}

/// Whether MLIR can read the text as a name without quotes.
pub fn is_bare_identifier(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$.".contains(&byte))
}

/// Appends types and attributes to a text.
pub struct Speller<'a> {
    context: &'a Context,
    out: &'a mut String,
    /// How many of the context's aliases have been defined at this point of the text.
    aliases: usize,
}

impl<'a> Speller<'a> {
    pub fn new(context: &'a Context, out: &'a mut String) -> Self {
        Self { context, out, aliases: usize::MAX }
    }

    /// Writes `!name = ...` or `#name = ...` for each alias, in terms of the earlier ones.
    pub fn alias_definitions(&mut self) {
        for (position, &(name, target)) in self.context.aliases().iter().enumerate() {
            self.aliases = position;
            self.alias_name(name, target).put(" = ");
            match target {
                Alias::Type(ty) => self.ty(ty),
                Alias::Attr(attr) => self.attr(attr),
            };
            self.put("\n");
        }
        self.aliases = usize::MAX;
    }

    pub fn ty(&mut self, ty: Type) -> &mut Self {
        self.type_with_prefix(ty, "!llvm.")
    }

    /// Writes a type that stands inside an llvm type, where llvm types go without their `!llvm.` prefix.
    pub fn llvm_member(&mut self, ty: Type) -> &mut Self {
        self.type_with_prefix(ty, "")
    }

    fn type_with_prefix(&mut self, ty: Type, llvm: &str) -> &mut Self {
        if self.write_as_alias(Alias::Type(ty)) {
            return self;
        }
        let context = self.context;
        match &context[ty] {
            TypeKind::Int { width, signedness: Signedness::Signless } => self.put("i").number(*width),
            TypeKind::Int { width, signedness: Signedness::Signed } => self.put("si").number(*width),
            TypeKind::Int { width, signedness: Signedness::Unsigned } => self.put("ui").number(*width),
            TypeKind::Index => self.put("index"),
            TypeKind::Float(float) => self.put(float.name),
            TypeKind::None => self.put("none"),
            TypeKind::Function { inputs, results } => {
                self.list("(", inputs.iter().copied(), ") -> ", Self::ty).result_types(results)
            }
            TypeKind::MemRef(MemRefType { shape, element, layout, space }) => {
                self.put("memref<").shape(shape.as_deref(), 0).ty(*element).parameters([*layout, *space])
            }
            TypeKind::Tensor { shape, element, encoding } => {
                self.put("tensor<").shape(shape.as_deref(), 0).ty(*element).parameters([*encoding, None])
            }
            TypeKind::Vector { shape, scalable, element } => {
                self.put("vector<").shape(Some(shape), *scalable).ty(*element).put(">")
            }
            TypeKind::Complex(element) => self.put("complex<").ty(*element).put(">"),
            TypeKind::Tuple(types) => self.list("tuple<", types.iter().copied(), ">", Self::ty),
            TypeKind::Pointer { space: 0 } => self.put(llvm).put("ptr"),
            TypeKind::Pointer { space } => self.put(llvm).put("ptr<").number(*space).put(">"),
            TypeKind::Void => self.put(llvm).put("void"),
            TypeKind::Array { length, element } => {
                self.put(llvm).put("array<").number(*length).put(" x ").llvm_member(*element).put(">")
            }
            TypeKind::Struct(structure) => self.put(llvm).structure(structure),
            TypeKind::LlvmFunction { result, parameters, variadic } => {
                self.put(llvm).put("func<").llvm_member(*result);
                self.list(" (", parameters.iter().copied(), "", Self::llvm_member);
                match (variadic, parameters.is_empty()) {
                    (false, _) => self.put(")>"),
                    (true, false) => self.put(", ...)>"),
                    (true, true) => self.put("...)>"),
                }
            }
            TypeKind::Opaque(text) => self.put(&context[*text]),
        }
    }

    /// Writes what follows `->`. A single type needs no parentheses, unless it is a function type.
    pub fn result_types(&mut self, results: &[Type]) -> &mut Self {
        match *results {
            [only] if !matches!(self.context[only], TypeKind::Function { .. }) => self.ty(only),
            _ => self.list("(", results.iter().copied(), ")", Self::ty),
        }
    }

    fn shape(&mut self, shape: Option<&[i64]>, scalable: u64) -> &mut Self {
        let Some(shape) = shape else { return self.put("*x") };
        for (dimension, &size) in shape.iter().enumerate() {
            match scalable.checked_shr(dimension as u32).unwrap_or(0) & 1 {
                0 => self.size(size).put("x"),
                _ => self.put("[").size(size).put("]x"),
            };
        }
        self
    }

    fn size(&mut self, size: i64) -> &mut Self {
        if size == DYNAMIC { self.put("?") } else { self.number(size) }
    }

    fn parameters(&mut self, attrs: [Option<Attr>; 2]) -> &mut Self {
        for attr in attrs.into_iter().flatten() {
            self.put(", ").short_attr(attr);
        }
        self.put(">")
    }

    fn structure(&mut self, structure: &StructType) -> &mut Self {
        self.put("struct<");
        if let Some(name) = structure.name {
            write_quoted(self.out, self.context[name].as_bytes());
            self.put(", ");
        }
        let open = if structure.packed { "packed (" } else { "(" };
        match &structure.fields {
            Some(fields) => self.list(open, fields.iter().copied(), ")>", Self::llvm_member),
            None => self.put("opaque>"),
        }
    }

    pub fn attr(&mut self, attr: Attr) -> &mut Self {
        if self.write_as_alias(Alias::Attr(attr)) {
            return self;
        }
        self.untyped_attr(attr);
        match self.context[attr] {
            AttrKind::Int { ty: Type::I1, .. } => self,
            ref kind => match kind.value_type() {
                Some(ty) => self.put(" : ").ty(ty),
                None => self,
            },
        }
    }

    /// Writes an attribute in a place where an integer is taken to be an `i64`.
    fn short_attr(&mut self, attr: Attr) -> &mut Self {
        match self.context[attr] {
            AttrKind::Int { value, ty: Type::I64 } => self.number(value),
            _ => self.attr(attr),
        }
    }

    /// Writes an attribute without its `: type`.
    pub fn untyped_attr(&mut self, attr: Attr) -> &mut Self {
        let context = self.context;
        match &context[attr] {
            AttrKind::Unit => self.put("unit"),
            AttrKind::Int { value, ty } => self.scalar(*value, *ty),
            AttrKind::Float { bits, ty } => self.scalar((*bits).into(), *ty),
            AttrKind::String(_) | AttrKind::Bytes(_) => {
                write_quoted(self.out, context.bytes(attr).unwrap_or_default());
                self
            }
            AttrKind::Type(ty) => self.ty(*ty),
            AttrKind::Array(items) => self.list("[", items.iter().copied(), "]", Self::short_attr),
            AttrKind::Dictionary(entries) => self.dictionary(entries.iter().copied()),
            AttrKind::Symbol(path) => {
                for (position, &name) in path.iter().enumerate() {
                    self.put(if position == 0 { "" } else { "::" }).symbol(name);
                }
                self
            }
            AttrKind::DenseArray { element, values } => {
                let open = if values.is_empty() { "" } else { ": " };
                self.put("array<").ty(*element).list(open, values, ">", |this, &n| this.scalar(n, *element))
            }
            AttrKind::Dense { ty, values } => self.put("dense<").dense(values, *ty).put(">"),
            AttrKind::Strided { strides, offset } => {
                self.list("strided<[", strides.iter().copied(), "]", Self::size);
                if *offset != 0 {
                    self.put(", offset: ").size(*offset);
                }
                self.put(">")
            }
            AttrKind::AffineMap(map) => self.put(&format!("affine_map<{map}>")),
            AttrKind::Opaque { text, .. } => self.put(&context[*text]),
        }
    }

    pub fn dictionary(&mut self, entries: impl IntoIterator<Item = NamedAttr>) -> &mut Self {
        self.list("{", entries, "}", |this, entry| {
            this.identifier(entry.name);
            if entry.value == Attr::UNIT { this } else { this.put(" = ").attr(entry.value) }
        })
    }

    pub fn symbol(&mut self, name: Name) -> &mut Self {
        self.put("@").identifier(name)
    }

    fn identifier(&mut self, name: Name) -> &mut Self {
        let text = &self.context[name];
        if is_bare_identifier(text) {
            return self.put(text);
        }
        write_quoted(self.out, text.as_bytes());
        self
    }

    /// Writes the elements of a `dense<...>` as nested lists. One value that stands for all has no brackets.
    fn dense(&mut self, values: &[i128], ty: Type) -> &mut Self {
        let kind = &self.context[ty];
        let element = kind.element().unwrap_or(ty);
        // A bracket opens, and one closes, wherever the position is a multiple of an inner size.
        let mut inner_sizes = Vec::new();
        let shape = if values.len() > 1 { kind.shape().unwrap_or_default() } else { &[] };
        for &size in shape.iter().rev() {
            inner_sizes.push(inner_sizes.last().unwrap_or(&1) * size as usize);
        }
        let brackets = |position: usize| inner_sizes.iter().filter(|&&n| position.is_multiple_of(n)).count();
        self.list("", values.iter().enumerate(), "", |this, (position, &value)| {
            this.put(&"[".repeat(brackets(position))).scalar(value, element);
            this.put(&"]".repeat(brackets(position + 1)))
        })
    }

    /// Writes an integer, or a float that is given as its bits.
    pub fn scalar(&mut self, value: i128, ty: Type) -> &mut Self {
        let single = f32::from_bits(value as u32);
        let double = f64::from_bits(value as u64);
        let digits = match ty {
            Type::I1 => return self.put(if value == 0 { "false" } else { "true" }),
            Type::F32 if !single.is_finite() => return self.put(&format!("0x{:08X}", single.to_bits())),
            Type::F64 if !double.is_finite() => return self.put(&format!("0x{:016X}", double.to_bits())),
            // MLIR reads an `f32` by way of a double, which can round the shortest digits the other way.
            Type::F32 => Some(format!("{single:?}"))
                .filter(|digits| digits.parse::<f64>().is_ok_and(|read| read as f32 == single))
                .unwrap_or_else(|| format!("{:?}", f64::from(single))),
            Type::F64 => format!("{double:?}"),
            _ => return self.number(value),
        };
        // A float literal needs its point.
        if digits.contains('.') { self.put(&digits) } else { self.put(&digits.replace('e', ".0e")) }
    }

    /// Writes the alias of a type or attribute, if it has one that is defined by now. Returns whether it did.
    fn write_as_alias(&mut self, target: Alias) -> bool {
        let found = self.context.preferred_alias(target).filter(|&position| position < self.aliases);
        let Some(position) = found else { return false };
        let (name, _) = self.context.aliases()[position];
        self.alias_name(name, target);
        true
    }

    fn alias_name(&mut self, name: Name, target: Alias) -> &mut Self {
        let context = self.context;
        self.put(if matches!(target, Alias::Type(_)) { "!" } else { "#" }).put(&context[name])
    }

    /// Writes the items between `open` and `close`, with commas between them.
    pub fn list<T>(
        &mut self,
        open: &str,
        items: impl IntoIterator<Item = T>,
        close: &str,
        mut item: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        self.put(open);
        for (position, next) in items.into_iter().enumerate() {
            item(self.put(if position == 0 { "" } else { ", " }), next);
        }
        self.put(close)
    }

    pub fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.put(itoa::Buffer::new().format(number))
    }

    pub fn put(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }
}
