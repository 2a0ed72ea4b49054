//! Reading operands, and the constants among them.
//!
//! LLVM IR writes a constant where it is used, but in our IR every value has a definition. Each distinct constant
//! of a function therefore becomes one op at the top of the entry block, which the printer writes inline again.

use phiground_ir::dialects::llvm::{self, kept};
use phiground_ir::{Attr, Block, Diagnostic, NamedAttr, Op, OpDef, Span, StructType, Type, TypeKind, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::Reader;
use super::draft::Draft;
use super::known_lines::Mentioned;
use super::link::SymbolUse;
use super::literals::Number;
use super::unquoted::NameRole;
use crate::cursor::{Parse, fail};

/// The constants of the body that is being read.
#[derive(Default)]
pub struct ConstantPool {
    entry: Option<Block>,
    /// The last constant's op, after which the next one goes.
    last: Option<Op>,
    /// How many constant expressions are being read.
    pub open_expressions: usize,
    /// The numbers, which are by far the commonest constants. They are found again without interning an attribute.
    numbers: FxHashMap<(Type, i128), Value>,
    others: FxHashMap<ConstantKey, Value>,
}

/// The name, the type, the operands and the attributes of a constant's op.
type ConstantKey = (&'static str, Type, SmallVec<[Value; 4]>, SmallVec<[NamedAttr; 4]>);

impl ConstantPool {
    pub fn at(entry: Block) -> Self {
        let numbers = FxHashMap::with_capacity_and_hasher(14, FxBuildHasher);
        Self { entry: Some(entry), numbers, ..Self::default() }
    }
}

impl Reader<'_> {
    /// Reads a type and a value, and adds the value to the op's operands.
    #[inline]
    pub(super) fn operand(&mut self, op: &mut Draft) -> Parse<Type> {
        let ty = self.ty()?;
        self.operand_of(op, ty).map(|()| ty)
    }

    /// Reads a value whose type is known, and adds it to the op's operands.
    #[inline]
    pub(super) fn operand_of(&mut self, op: &mut Draft, ty: Type) -> Parse {
        self.value(ty).map(|value| op.operands.push(value))
    }

    /// Reads a local value or a constant. Inside a constant, only a constant may stand.
    #[inline]
    pub(super) fn value(&mut self, ty: Type) -> Parse<Value> {
        if self.cursor.peek() == b'%' && self.depth == 0 { self.use_value(ty) } else { self.constant(ty) }
    }

    pub(super) fn constant(&mut self, ty: Type) -> Parse<Value> {
        let start = self.cursor.position();
        if matches!(ty, Type::I32 | Type::I64)
            && let Some((number, length)) = self.cursor.small_number(0)
        {
            self.cursor.advance(length);
            return Ok(self.number_constant(number.into(), ty, start));
        }
        let literal = match self.number(ty)? {
            Some(Number::Bits(bits)) => return Ok(self.number_constant(bits, ty, start)),
            Some(number) => Some(self.number_attr(number, ty)),
            None => self.literal(ty)?,
        };
        if let Some(literal) = literal {
            return Ok(self.literal_constant(literal, ty, start));
        }
        self.needs_fields_of(ty, start);
        let value = match self.cursor.peek() {
            b'@' => self.address(&llvm::ADDRESS_OF, ty)?,
            b'[' | b'{' | b'<' => self.nested(|this| this.aggregate(ty))?,
            b'%' => self.cursor.expected("a constant")?,
            _ => self.keyword_constant(ty)?,
        };
        match self.body().type_of(value) {
            actual if actual == ty => Ok(value),
            actual => self.wrong_type(start, &self.show(actual), ty),
        }
    }

    fn wrong_type<T>(&self, start: usize, actual: &str, ty: Type) -> Parse<T> {
        fail(self.cursor.span_from(start), format!("this constant is {actual}, not {}", self.show(ty)))
    }

    /// The value of a number that has just been read from `start` on.
    pub(super) fn number_constant(&mut self, bits: i128, ty: Type, start: usize) -> Value {
        let span = self.cursor.span_from(start);
        match bits.try_into() {
            Ok(bits) => self.note_mention(span, Mentioned::Number(ty, bits)),
            Err(_) => self.mentions = None,
        }
        self.number_at(span, bits, ty)
    }

    /// The value of a number, whose op is created with this span unless the body has it already.
    #[inline]
    pub(super) fn number_at(&mut self, span: Span, bits: i128, ty: Type) -> Value {
        self.constants.numbers.get(&(ty, bits)).copied().unwrap_or_else(|| self.new_number(span, bits, ty))
    }

    #[inline(never)]
    fn new_number(&mut self, span: Span, bits: i128, ty: Type) -> Value {
        let mut op = Draft { result: ty, ..Draft::new(&llvm::CONSTANT) };
        let literal = self.number_attr(Number::Bits(bits), ty);
        self.set(&mut op, "value", literal);
        let value = self.add_constant(&op, span);
        self.constants.numbers.insert((ty, bits), value);
        value
    }

    pub(super) fn literal_constant(&mut self, literal: Attr, ty: Type, start: usize) -> Value {
        let mut op = Draft { result: ty, ..Draft::new(&llvm::CONSTANT) };
        self.set(&mut op, "value", literal);
        self.pooled(op, start)
    }

    fn plain_constant(&mut self, def: &'static OpDef, ty: Type, start: usize) -> Value {
        self.pooled(Draft { result: ty, ..Draft::new(def) }, start)
    }

    /// The value of the constant op, which is made unless the body has it already.
    pub(super) fn pooled(&mut self, op: Draft, start: usize) -> Value {
        self.mentions = None;
        let key = (op.def.name, op.result, op.operands.clone(), op.attributes.clone());
        if let Some(&known) = self.constants.others.get(&key) {
            return known;
        }
        let value = self.add_constant(&op, self.cursor.span_from(start));
        self.constants.others.insert(key, value);
        value
    }

    fn add_constant(&mut self, draft: &Draft, span: Span) -> Value {
        let op = self.create(self.id, draft, span);
        match (self.constants.last.replace(op), self.constants.entry) {
            (Some(last), _) => self.body().insert_after(last, op),
            (None, entry) => self.body().prepend(entry.expect("constants are read inside a body"), op),
        }
        self.body().set_inline(op, true);
        self.body().add_result(op, draft.result)
    }

    fn address(&mut self, def: &'static OpDef, ty: Type) -> Parse<Value> {
        let start = self.cursor.position();
        let (name, span) = self.symbol_name(NameRole::Operand)?;
        if !self.module.context[ty].is_pointer() {
            let symbol = self.module.context.show_symbol(name);
            let error = Diagnostic::error(
                span,
                format!("{symbol} is an address, of type ptr, not {}", self.show(ty)),
            );
            return Err(error.help("to get what a global holds, load it").into());
        }
        let wanted = if def == &llvm::DSO_LOCAL_EQUIVALENT {
            let any = TypeKind::LlvmFunction { result: Type::VOID, parameters: [].into(), variadic: false };
            SymbolUse::Function(self.context().intern_type(any))
        } else {
            SymbolUse::Address(ty)
        };
        self.links.mention(name, span, wanted);
        if self.module.context[name].starts_with("llvm.") {
            self.links.reserved_addresses.push((name, span));
        }
        let mut op = Draft { result: ty, ..Draft::new(def) };
        let symbol = self.context().symbol_attr(name);
        self.set(&mut op, def.properties[0].name, symbol);
        Ok(self.pooled(op, start))
    }

    fn keyword_constant(&mut self, ty: Type) -> Parse<Value> {
        let start = self.cursor.position();
        let word = self.cursor.peek_word();
        let kind = &self.module.context[ty];
        let (def, fits, actual) = match word {
            "undef" => (&llvm::UNDEF, true, ""),
            "poison" => (&llvm::POISON, true, ""),
            "zeroinitializer" => (&llvm::ZERO, true, ""),
            "null" => (&llvm::ZERO, kind.is_pointer(), "a pointer"),
            "none" => (&llvm::NONE, matches!(kind, TypeKind::Opaque(_)), "a token"),
            "dso_local_equivalent" => {
                self.cursor.advance(word.len());
                return self.address(&llvm::DSO_LOCAL_EQUIVALENT, ty);
            }
            "splat" | "blockaddress" | "no_cfi" | "ptrauth" => {
                return self.nested(|this| this.kept_constant(word, ty));
            }
            _ => return self.constant_expression(),
        };
        self.cursor.advance(word.len());
        if fits { Ok(self.plain_constant(def, ty, start)) } else { self.wrong_type(start, actual, ty) }
    }

    /// Reads a struct, an array or a vector, as insertions into `undef`.
    fn aggregate(&mut self, ty: Type) -> Parse<Value> {
        let start = self.cursor.position();
        let (open, close, count) = match &self.module.context[ty] {
            TypeKind::Struct(StructType { fields: Some(fields), packed, .. }) => {
                let count = fields.len() as u64;
                if *packed { ("<{", "}>", count) } else { ("{", "}", count) }
            }
            TypeKind::Array { length, .. } => ("[", "]", *length),
            kind @ TypeKind::Vector { scalable: 0, .. } => ("<", ">", kind.element_count().unwrap_or(0)),
            _ => return self.cursor.expected(&format!("a value of type {}", self.show(ty))),
        };
        (0..open.len()).try_for_each(|index| self.cursor.expect(&open[index..=index]))?;
        let base = match (count, open) {
            (0, "[") => &llvm::POISON,
            (0, _) => &llvm::ZERO,
            _ => &llvm::UNDEF,
        };
        let mut whole = self.plain_constant(base, ty, start);
        let mut given = 0;
        self.list(&close[..1], |this| {
            whole = this.member(whole, given)?;
            given += 1;
            Ok(())
        })?;
        if close.len() > 1 {
            self.cursor.expect(">")?;
        }
        if given != count {
            return fail(
                self.cursor.span_from(start),
                format!("{} has {count} members, not {given}", self.show(ty)),
            );
        }
        Ok(whole)
    }

    /// Reads the member at `index`, and returns the aggregate `whole` with that member inserted.
    fn member(&mut self, whole: Value, index: u64) -> Parse<Value> {
        let start = self.cursor.position();
        let ty = self.body().type_of(whole);
        let mut op = Draft { result: ty, ..Draft::new(&llvm::INSERT_VALUE) };
        op.operands.push(whole);
        let actual = self.operand(&mut op)?;
        let kind = &self.module.context[ty];
        let lane = kind.element();
        if let Some(wanted) = lane.or(kind.member(index)).filter(|&wanted| wanted != actual) {
            return self.wrong_type(start, &self.show(actual), wanted);
        }
        if lane.is_some() {
            op.def = &llvm::INSERT_ELEMENT;
            op.operands.push(self.number_constant(index.into(), Type::I32, start));
        } else {
            self.set_numbers(&mut op, "position", Type::I64, &[index.into()]);
        }
        // In a function, equal constants must be one value. The members of a global's large table would only fill
        // the pool.
        if !self.is_in_function() {
            return Ok(self.add_constant(&op, self.cursor.span_from(start)));
        }
        Ok(self.pooled(op, start))
    }

    /// Reads a constant that only LLVM IR has.
    fn kept_constant(&mut self, word: &str, ty: Type) -> Parse<Value> {
        let start = self.cursor.position();
        self.cursor.advance(word.len());
        let mut op = Draft { result: ty, ..Draft::new(&kept::CONSTANT) };
        let mut text = format!("{word} ");
        match word {
            "no_cfi" => self.kept_value(&mut op, &mut text, Type::PTR)?,
            "blockaddress" => {
                self.cursor.expect("(")?;
                text = "blockaddress(".into();
                let function = self.cursor;
                self.kept_value(&mut op, &mut text, Type::PTR)?;
                self.cursor.expect(",")?;
                let (label, span) = self.local_name(NameRole::Block)?;
                self.links.block_addresses.push((function, label, span));
                text.extend([", ", &self.show_label(label), ")"]);
                let name = self.context().name(&text);
                self.context().block_numbers.add(name, label);
                self.cursor.expect(")")?;
            }
            _ => self.kept_operands(&mut op, &mut text, "(", ")")?,
        }
        let lanes: SmallVec<[Type; 1]> = self.module.bodies[self.id].types_of(&op.operands).collect();
        if word == "splat" && self.module.context[ty].element().is_none_or(|lane| *lanes != [lane]) {
            return self.wrong_type(start, "a vector of its operand's type", ty);
        }
        self.set_text(&mut op, kept::TEXT, &text);
        Ok(self.pooled(op, start))
    }
}
