//! Treating values of the llvm dialect as the bytes that a store of them would write.
//!
//! Memory and values differ in how they hold poison. In memory each byte is poison or not on its own. A scalar is
//! poison as a whole, and a vector lane by lane. So wherever bytes of different origins come together in one
//! scalar, each is frozen first, or one poison byte would ruin its neighbours.

use phiground_ir::dialects::llvm;
use phiground_ir::{Context, Meaning, OpDef, Signedness, Type, TypeKind, Value};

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
        TypeKind::Pointer { .. } if context.is_non_integral_pointer(ty) => return None,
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

/// Whether a value of the type may not keep the bits that it was cast from. Many patterns of 80 bits are no
/// number of the x87, and LLVM turns those into a NaN when it folds the cast.
pub(crate) fn may_lose_bits(context: &Context, ty: Type) -> bool {
    matches!(context[context.scalar_of(ty)], TypeKind::Float(float) if float.width == 80)
}

/// The type of a lane and its size in bytes, if `ty` is a vector that can be cast.
pub(crate) fn lane(context: &Context, ty: Type) -> Option<(Type, u64)> {
    let TypeKind::Vector { element, .. } = context[ty] else { return None };
    width(context, ty)?;
    Some((element, u64::from(width(context, element)? / 8)))
}

/// The type that holds so many bytes as memory does, each with poison of its own.
pub(crate) fn byte_vector(length: u64, context: &mut Context) -> Type {
    if length == 1 {
        return Type::I8;
    }
    context.intern_type(TypeKind::Vector { shape: [length as i64].into(), scalable: 0, element: Type::I8 })
}

pub(crate) fn is_byte_vector(context: &Context, ty: Type) -> bool {
    context.scalar_of(ty) == Type::I8
}

/// Whether an access of type `accessed` can tell bytes apart that are poison or not together in a `cell` of
/// the same size.
pub(crate) fn has_other_lanes(context: &Context, accessed: Type, cell: Type) -> bool {
    accessed != cell && lane(context, accessed).is_some()
}

impl Builder<'_> {
    /// What a load of `ty` at `offset` would give after a store of `whole`.
    pub fn extract(&mut self, whole: Value, offset: u64, ty: Type) -> Value {
        let whole_type = self.body.type_of(whole);
        if self.width(whole_type) == self.width(ty) {
            return self.cast(whole, ty);
        }
        if let Some((lane, position)) = self.lane_at(whole_type, offset, ty) {
            let element = self.value(&llvm::EXTRACT_ELEMENT, &[whole, position], lane);
            return self.cast(element, ty);
        }
        let whole = if lane(self.context, whole_type).is_some() { self.freeze(whole) } else { whole };
        let bits = self.as_integer(whole);
        let bits = self.shift(&llvm::LSHR, bits, self.bits_below(whole_type, offset, ty));
        let narrow = self.integer_like(ty);
        let bits = self.value(&llvm::TRUNC, &[bits], narrow);
        self.cast(bits, ty)
    }

    /// What a load of `whole` would give after a store of it, then a store of the narrower `part` at `offset`.
    pub fn insert(&mut self, whole: Value, offset: u64, part: Value) -> Value {
        let (whole_type, part_type) = (self.body.type_of(whole), self.body.type_of(part));
        if let Some((lane, position)) = self.lane_at(whole_type, offset, part_type) {
            let element = self.cast(part, lane);
            return self.value(&llvm::INSERT_ELEMENT, &[whole, element, position], whole_type);
        }
        let wide = self.integer_like(whole_type);
        let part = self.freeze(part);
        let part = self.widen(part, offset, wide);

        let below = self.bits_below(whole_type, offset, part_type);
        let covered = u128::MAX >> (128 - self.width(part_type).next_multiple_of(8)) << below;
        let old = self.freeze(whole);
        let old = self.as_integer(old);
        let mask = self.integer(!covered as i128, wide);
        let rest = self.value(&llvm::AND, &[old, mask], wide);

        let bits = self.value(&llvm::OR, &[rest, part], wide);
        self.cast(bits, whole_type)
    }

    /// One step in putting an integer or a vector of the type `ty` together, as a load of adjacent parts would.
    /// Nothing is frozen, since that load spreads poison in the same way.
    pub fn append(&mut self, so_far: Option<Value>, offset: u64, part: Value, ty: Type) -> Value {
        if lane(self.context, ty).is_some() {
            let vector = so_far.unwrap_or_else(|| self.value(&llvm::POISON, &[], ty));
            return self.insert(vector, offset, part);
        }
        let bits = self.widen(part, offset, ty);
        so_far.map_or(bits, |so_far| self.value(&llvm::OR, &[so_far, bits], ty))
    }

    /// An integer of the type `wide` that has `part` at `offset`, and zeros elsewhere.
    fn widen(&mut self, part: Value, offset: u64, wide: Type) -> Value {
        let below = self.bits_below(wide, offset, self.body.type_of(part));
        let bits = self.as_integer(part);
        let bits = self.value(&llvm::ZEXT, &[bits], wide);
        self.shift(&llvm::SHL, bits, below)
    }

    /// What a cell of the type `cell` holds after a store of `value`, which has the same width.
    pub fn reinterpret(&mut self, value: Value, cell: Type) -> Value {
        let merges_lanes = has_other_lanes(self.context, self.body.type_of(value), cell);
        let value = if merges_lanes { self.freeze(value) } else { value };
        self.cast(value, cell)
    }

    /// A value of up to 16 bytes with `byte` in each. A constant zero fills any type.
    pub fn splat(&mut self, byte: Value, ty: Type) -> Value {
        let (known, width) = (self.body.constant_int(self.context, byte), self.width(ty));
        if known == Some(0) && self.context[ty].int_width().is_none() {
            return self.value(&llvm::ZERO, &[], ty);
        }
        let integer = self.integer_like(ty);
        let bits = match known {
            Some(byte) => self.integer(i128::from_ne_bytes([byte as u8; 16]), integer),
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

    /// The same bits as a type of the same width.
    fn cast(&mut self, mut value: Value, ty: Type) -> Value {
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

    /// The value with arbitrary bits in place of any poison.
    fn freeze(&mut self, value: Value) -> Value {
        let value = self.body.resolve(value);
        let is_never_poison = self.body.defining_op(value).is_some_and(|op| {
            let meaning = self.body.meaning(op);
            meaning.is_constant() && meaning != Meaning::Poison
        });
        if is_never_poison { value } else { self.value(&llvm::FREEZE, &[value], self.body.type_of(value)) }
    }

    /// The type and the position of the lane of `vector` that a scalar `part` at `offset` covers exactly.
    fn lane_at(&mut self, vector: Type, offset: u64, part: Type) -> Option<(Type, Value)> {
        let (element, size) = lane(self.context, vector)?;
        let is_one_lane = offset.is_multiple_of(size)
            && self.width(part) == self.width(element)
            && lane(self.context, part).is_none();
        is_one_lane.then(|| (element, self.integer((offset / size).into(), Type::I32)))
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
