//! Treating values of the llvm dialect as the bytes that a store of them would write.
//!
//! Memory and values differ in how they hold poison. In memory each byte is poison or not on its own. A scalar is
//! poison as a whole, and a vector lane by lane. Wherever bytes of different origins come together in one
//! scalar, each is therefore frozen first, or one poison byte would ruin its neighbours.

use std::ops::Range;

use phiground_ir::dialects::llvm;
use phiground_ir::{Builder, Context, Meaning, OpDef, Signedness, Type, TypeKind, Value};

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

/// The type that holds `length` bytes as memory does, each with poison of its own.
pub(crate) fn byte_vector(length: u64, context: &mut Context) -> Type {
    if length == 1 {
        return Type::I8;
    }
    context.intern_type(TypeKind::Vector { shape: [length as i64].into(), scalable: 0, element: Type::I8 })
}

pub(crate) fn is_byte_vector(context: &Context, ty: Type) -> bool {
    context.scalar_of(ty) == Type::I8
}

/// Whether an access takes a cell in parts, so that it matters which of the cell's bytes are poison. A load or a
/// store has an `accessed` type, and a fill or a copy has none.
pub(crate) fn takes_in_parts(
    context: &Context,
    bytes: &Range<u64>,
    accessed: Option<Type>,
    cell_bytes: &Range<u64>,
    cell: Type,
) -> bool {
    bytes != cell_bytes || accessed.is_some_and(|accessed| has_other_lanes(context, accessed, cell))
}

/// Whether `accessed` is a vector whose lanes differ from those of a `cell` of the same size. Such an access can tell
/// apart bytes that the cell would make poison together.
fn has_other_lanes(context: &Context, accessed: Type, cell: Type) -> bool {
    accessed != cell && lane(context, accessed).is_some()
}

/// What a load of `ty` at `offset` would give after a store of `whole`.
pub(crate) fn extract(build: &mut Builder, whole: Value, offset: u64, ty: Type) -> Value {
    let whole_type = build.body.type_of(whole);
    if bit_width(build, whole_type) == bit_width(build, ty) {
        return cast(build, whole, ty);
    }
    if let Some((lane, position)) = lane_at(build, whole_type, offset, ty) {
        let element = build.value(&llvm::EXTRACT_ELEMENT, &[whole, position], lane);
        return cast(build, element, ty);
    }
    let whole = if lane(build.context, whole_type).is_some() { freeze(build, whole) } else { whole };
    let bits = as_integer(build, whole);
    let bits = shift(build, &llvm::LSHR, bits, bits_below(build, whole_type, offset, ty));
    let narrow = integer_like(build, ty);
    let bits = build.value(&llvm::TRUNC, &[bits], narrow);
    cast(build, bits, ty)
}

/// What a load of `whole` would give after a store of it, then a store of the narrower `part` at `offset`.
pub(crate) fn insert(build: &mut Builder, whole: Value, offset: u64, part: Value) -> Value {
    let whole_type = build.body.type_of(whole);
    let part_type = build.body.type_of(part);
    if let Some((lane, position)) = lane_at(build, whole_type, offset, part_type) {
        let element = cast(build, part, lane);
        return build.value(&llvm::INSERT_ELEMENT, &[whole, element, position], whole_type);
    }
    let wide = integer_like(build, whole_type);
    let part = freeze(build, part);
    let part = widen(build, part, offset, wide);

    let below = bits_below(build, whole_type, offset, part_type);
    let covered = u128::MAX >> (128 - bit_width(build, part_type).next_multiple_of(8)) << below;
    let old = freeze(build, whole);
    let old = as_integer(build, old);
    let mask = build.integer(!covered as i128, wide);
    let rest = build.value(&llvm::AND, &[old, mask], wide);

    let bits = build.value(&llvm::OR, &[rest, part], wide);
    cast(build, bits, whole_type)
}

/// One step in putting an integer or a vector of the type `ty` together, as a load of adjacent parts would.
/// Nothing is frozen, since that load spreads poison in the same way.
pub(crate) fn append(
    build: &mut Builder,
    so_far: Option<Value>,
    offset: u64,
    part: Value,
    ty: Type,
) -> Value {
    if lane(build.context, ty).is_some() {
        let vector = so_far.unwrap_or_else(|| build.poison(ty));
        return insert(build, vector, offset, part);
    }
    let bits = widen(build, part, offset, ty);
    so_far.map_or(bits, |so_far| build.value(&llvm::OR, &[so_far, bits], ty))
}

/// An integer of the type `wide` that has `part` at `offset`, and zeros elsewhere.
fn widen(build: &mut Builder, part: Value, offset: u64, wide: Type) -> Value {
    let below = bits_below(build, wide, offset, build.body.type_of(part));
    let bits = as_integer(build, part);
    let bits = build.value(&llvm::ZEXT, &[bits], wide);
    shift(build, &llvm::SHL, bits, below)
}

/// What a cell of the type `cell` holds after a store of `value`, which has the same width.
pub(crate) fn reinterpret(build: &mut Builder, value: Value, cell: Type) -> Value {
    let merges_lanes = has_other_lanes(build.context, build.body.type_of(value), cell);
    let value = if merges_lanes { freeze(build, value) } else { value };
    cast(build, value, cell)
}

/// A value of up to 16 bytes with `byte` in each. A constant zero fills any type.
pub(crate) fn splat(build: &mut Builder, byte: Value, ty: Type) -> Value {
    let known = build.body.constant_int(build.context, byte);
    let width = bit_width(build, ty);
    if known == Some(0) && build.context[ty].int_width().is_none() {
        return build.value(&llvm::ZERO, &[], ty);
    }
    let integer = integer_like(build, ty);
    let bits = match known {
        Some(byte) => build.integer(i128::from_ne_bytes([byte as u8; 16]), integer),
        _ if width == 8 => byte,
        _ => {
            let mut bits = build.value(&llvm::ZEXT, &[byte], integer);
            // Each step doubles the number of bits that hold copies of the byte: 8, 16, 32 and so on.
            for filled in (3..).map(|power| 1 << power).take_while(|&filled| filled < width) {
                let shifted = shift(build, &llvm::SHL, bits, filled);
                bits = build.value(&llvm::OR, &[bits, shifted], integer);
            }
            bits
        }
    };
    cast(build, bits, ty)
}

/// The same bits as a type of the same width.
fn cast(build: &mut Builder, mut value: Value, ty: Type) -> Value {
    if build.body.type_of(value) != ty && build.context[build.body.type_of(value)].is_pointer() {
        let integer = integer_like(build, ty);
        value = build.value(&llvm::PTRTOINT, &[value], integer);
    }
    if build.body.type_of(value) == ty {
        value
    } else if build.context[ty].is_pointer() {
        let bits = as_integer(build, value);
        build.value(&llvm::INTTOPTR, &[bits], ty)
    } else {
        build.value(&llvm::BITCAST, &[value], ty)
    }
}

/// The value with arbitrary bits in place of any poison.
fn freeze(build: &mut Builder, value: Value) -> Value {
    let value = build.body.resolve(value);
    let is_never_poison = build.body.defining_op(value).is_some_and(|op| {
        let meaning = build.body.meaning(op);
        meaning.is_constant() && meaning != Meaning::Poison
    });
    if is_never_poison { value } else { build.value(&llvm::FREEZE, &[value], build.body.type_of(value)) }
}

/// The type and the position of the lane of `vector` that a scalar `part` at `offset` covers exactly.
fn lane_at(build: &mut Builder, vector: Type, offset: u64, part: Type) -> Option<(Type, Value)> {
    let (element, size) = lane(build.context, vector)?;
    let is_one_lane = offset.is_multiple_of(size)
        && bit_width(build, part) == bit_width(build, element)
        && lane(build.context, part).is_none();
    is_one_lane.then(|| (element, build.integer((offset / size).into(), Type::I32)))
}

fn as_integer(build: &mut Builder, value: Value) -> Value {
    let integer = integer_like(build, build.body.type_of(value));
    cast(build, value, integer)
}

fn integer_like(build: &mut Builder, ty: Type) -> Type {
    build.context.int_type(bit_width(build, ty))
}

fn bit_width(build: &Builder, ty: Type) -> u32 {
    width(build.context, ty).unwrap_or(0)
}

/// How many bits of `whole` are less significant than a `part` at `offset`.
fn bits_below(build: &Builder, whole: Type, offset: u64, part: Type) -> u32 {
    let before = 8 * offset as u32;
    let after = bit_width(build, whole) - before - bit_width(build, part).next_multiple_of(8);
    if build.context.data_layout().big_endian { after } else { before }
}

fn shift(build: &mut Builder, shift: &'static OpDef, bits: Value, amount: u32) -> Value {
    if amount == 0 {
        return bits;
    }
    let ty = build.body.type_of(bits);
    let amount = build.integer(amount.into(), ty);
    build.value(shift, &[bits, amount], ty)
}
