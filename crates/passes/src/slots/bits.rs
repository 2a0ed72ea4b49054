//! Treating values of the llvm dialect as the bytes that a store of them would write.

use phiground_ir::dialects::llvm;
use phiground_ir::{Context, Op, OpDef, OpRef, Signedness, Type, TypeKind, Value};

use crate::build::Builder;

/// Integer constants, and so masks, have this many bytes at most.
pub(crate) const WIDEST_CONSTANT: u64 = 16;

/// How many bits a value has, if it can be cast to an integer of that width and back.
pub(crate) fn width(context: &Context, ty: Type) -> Option<u32> {
    const WIDEST: u64 = 1 << 16;
    let scalar = |ty: Type| match context[ty] {
        TypeKind::Int { width, signedness: Signedness::Signless } => Some(u64::from(width)),
        TypeKind::Float(float) if float.width % 16 == 0 => Some(float.width.into()),
        _ => None,
    };
    let width = match context[ty] {
        TypeKind::Pointer { .. } => context.layout(ty)?.store_size.checked_mul(8)?,
        TypeKind::Vector { ref shape, scalable: 0, element } if shape.len() == 1 => {
            scalar(element).filter(|width| width % 8 == 0)?.checked_mul(context[ty].element_count()?)?
        }
        _ => scalar(ty)?,
    };
    (1..=WIDEST).contains(&width).then_some(width as u32)
}

/// Whether a value can be cast, and holds every bit of the bytes that it is loaded from, as an `i1` does not.
pub(crate) fn is_whole_bytes(context: &Context, ty: Type) -> bool {
    width(context, ty).is_some_and(|width| width % 8 == 0)
}

/// An address, and the alignment that it is known to have.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    pub pointer: Value,
    pub align: u64,
}

impl Address {
    /// The operand of a fill or copy at `position`.
    pub fn operand(op: OpRef, position: usize) -> Self {
        let align = op.parameter(position).alignment().filter(|align| align.is_power_of_two());
        Self { pointer: op.operands()[position], align: align.unwrap_or(1) }
    }
}

/// The alignment of what lies `offset` bytes after something that has `align`.
pub(crate) fn align_at(align: u64, offset: u64) -> u64 {
    1 << (align | offset).trailing_zeros().min(32)
}

impl Builder<'_> {
    /// What a load of `ty` at `offset` would give after a store of `whole`.
    pub fn extract(&mut self, whole: Value, offset: u64, ty: Type) -> Value {
        let whole_type = self.body.type_of(whole);
        if self.width(whole_type) == self.width(ty) {
            return self.cast(whole, ty);
        }
        let bits = self.as_integer(whole);
        let bits = self.shift(&llvm::LSHR, bits, self.bits_below(whole_type, offset, ty));
        let narrow = self.integer_like(ty);
        let bits = self.value(&llvm::TRUNC, &[bits], narrow);
        self.cast(bits, ty)
    }

    /// What a load of `whole` would give after a store of it, then a store of the narrower `part` at `offset`.
    pub fn insert(&mut self, whole: Value, offset: u64, part: Value) -> Value {
        let (whole_type, part_type) = (self.body.type_of(whole), self.body.type_of(part));
        let (wide, below) = (self.integer_like(whole_type), self.bits_below(whole_type, offset, part_type));
        let (old, part) = (self.as_integer(whole), self.as_integer(part));
        let part = self.value(&llvm::ZEXT, &[part], wide);
        let part = self.shift(&llvm::SHL, part, below);
        let covered = u128::MAX >> (128 - self.width(part_type).next_multiple_of(8)) << below;
        let mask = self.integer(!covered as i128, wide);
        let rest = self.value(&llvm::AND, &[old, mask], wide);
        let bits = self.value(&llvm::OR, &[rest, part], wide);
        self.cast(bits, whole_type)
    }

    /// The same bits as a type of the same width.
    pub fn cast(&mut self, mut value: Value, ty: Type) -> Value {
        if self.body.type_of(value) != ty && self.context[self.body.type_of(value)].is_pointer() {
            let integer = self.integer_like(ty);
            value = self.value(&llvm::PTRTOINT, &[value], integer);
        }
        if self.body.type_of(value) == ty {
            value
        } else if self.context[ty].is_pointer() {
            let bits = self.as_integer(value);
            self.value(&llvm::INTTOPTR, &[bits], ty)
        } else {
            self.value(&llvm::BITCAST, &[value], ty)
        }
    }

    /// A value with `byte` in each of its bytes. A constant zero fills any type.
    fn splat(&mut self, byte: Value, ty: Type) -> Value {
        let (known, width) = (self.body.constant_int(self.context, byte), self.width(ty));
        if known == Some(0) && self.context[ty].int_width().is_none() {
            return self.value(&llvm::ZERO, &[], ty);
        }
        let integer = self.integer_like(ty);
        let bits = match known {
            Some(byte) if byte == 0 || width <= 128 => {
                self.integer(i128::from_ne_bytes([byte as u8; 16]), integer)
            }
            _ if width == 8 => byte,
            _ => {
                let mut bits = self.value(&llvm::ZEXT, &[byte], integer);
                for filled in (3..).map(|power| 1 << power).take_while(|&filled| filled < width) {
                    let shifted = self.shift(&llvm::SHL, bits, filled);
                    bits = self.value(&llvm::OR, &[bits, shifted], integer);
                }
                bits
            }
        };
        self.cast(bits, ty)
    }

    pub fn integer(&mut self, number: i128, ty: Type) -> Value {
        let number = self.context.int_attr(number, ty);
        self.value_with(&llvm::CONSTANT, &[], ty, ("value", number))
    }

    /// A fill or a copy of one value of `ty`. The `source` of a fill holds its byte.
    pub fn transfer(&mut self, is_fill: bool, ty: Type, target: Address, source: Address) {
        let value = if is_fill { self.splat(source.pointer, ty) } else { self.load(source, ty) };
        self.store(value, target);
    }

    pub fn load(&mut self, from: Address, ty: Type) -> Value {
        let load = self.op(&llvm::LOAD, &[from.pointer], &[ty]);
        self.align(load, from.align);
        self.body.result(load)
    }

    pub fn store(&mut self, value: Value, to: Address) {
        let store = self.op(&llvm::STORE, &[value, to.pointer], &[]);
        self.align(store, to.align);
    }

    pub fn align(&mut self, op: Op, align: u64) {
        let align = self.context.int_attr(align.into(), Type::I64);
        self.set(op, "alignment", align);
    }

    /// The address `offset` bytes on, in the same object.
    pub fn advance(&mut self, base: Address, offset: u64) -> Address {
        if offset == 0 {
            return base;
        }
        let op = self.op(&llvm::GETELEMENTPTR, &[base.pointer], &[self.body.type_of(base.pointer)]);
        let index = if offset < 1 << 28 { offset.into() } else { llvm::DYNAMIC_INDEX };
        if index == llvm::DYNAMIC_INDEX {
            let offset = Builder::before(op, self.context, self.body).integer(offset.into(), Type::I64);
            self.body.add_operand(op, offset);
        }
        let attributes = [
            ("elem_type", self.context.type_attr(Type::I8)),
            ("noWrapFlags", self.context.int_attr(llvm::IN_BOUNDS, Type::I32)),
            ("rawConstantIndices", self.context.dense_array_attr(Type::I32, [index])),
        ];
        attributes.into_iter().for_each(|(key, attr)| self.set(op, key, attr));
        Address { pointer: self.body.result(op), align: align_at(base.align, offset) }
    }

    fn as_integer(&mut self, value: Value) -> Value {
        let integer = self.integer_like(self.body.type_of(value));
        self.cast(value, integer)
    }

    fn integer_like(&mut self, ty: Type) -> Type {
        self.context.int_type(self.width(ty))
    }

    fn width(&self, ty: Type) -> u32 {
        width(self.context, ty).unwrap_or(0)
    }

    /// How many bits of `whole` are less significant than a `part` at `offset`.
    fn bits_below(&self, whole: Type, offset: u64, part: Type) -> u32 {
        let before = 8 * offset as u32;
        let after = self.width(whole) - before - self.width(part).next_multiple_of(8);
        if self.context.data_layout().big_endian { after } else { before }
    }

    fn shift(&mut self, shift: &'static OpDef, bits: Value, amount: u32) -> Value {
        if amount == 0 {
            return bits;
        }
        let ty = self.body.type_of(bits);
        let amount = self.integer(amount.into(), ty);
        self.value(shift, &[bits, amount], ty)
    }
}
