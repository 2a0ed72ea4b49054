//! How a value of each type is represented in the machine.
//!
//! | Type | Representation |
//! | --- | --- |
//! | Integer, pointer, `f32`, `f64` | One part, or two for an integer of over 64 bits |
//! | `long double` | Its bits, in two parts |
//! | Small struct or array | The parts of its members |
//! | Any other struct or array | *Boxed*: one part, the address of memory that holds the value |
//! | Ranked memref | The base pointer, and a word for each `?` of the type |
//! | Unranked memref | The rank, and the address of a descriptor |
//! | Other floats, vectors, and integers of over 128 bits | *Raw bits* in general registers, or boxed if they are many |
//!
//! Any other type has no representation, and an op that uses it is refused.
//!
//! A *part* is as much of a value as fits one register, and a [`Piece`] is a part's type and its offset in
//! memory.

use cranelift_entity::PrimaryMap;
use phiground_ir::limits::MAX_SPLIT_BITS;
use phiground_ir::{AttrKind, Context, DYNAMIC, FloatFormat, MemRefType, StructType, Type, TypeKind};
use smallvec::{SmallVec, smallvec};

use crate::attributes::symbols::FIRST_SEGMENT_SPACE;
use crate::build::{Piece, Scalar};
use crate::machine::Size;

/// An aggregate of more scalars than this stays in memory.
const MAX_PIECES: usize = 16;

/// The widest integer that the builder computes with. Legalisation has split the arithmetic on wider ones.
pub const MAX_INT_BITS: u32 = 128;

type Pieces = SmallVec<[Piece; 2]>;

pub struct ValueRepr {
    pub pieces: Pieces,
    /// Whether the one piece is no part of the value, but the address of memory that holds it. Nothing
    /// writes that memory while the value is live.
    pub is_boxed: bool,
    /// Whether some of the value is held as raw bits in general registers, for want of instructions for its type.
    /// Such a value can be moved and cast, but a call passes it in other pieces. See [`super::carriers`].
    pub has_raw_bits: bool,
    /// The bytes that the value takes in memory. A boxed value has no padding at its end, so that a store of it
    /// overwrites nothing else.
    pub size: u64,
    pub align: u64,
}

impl ValueRepr {
    /// Whether a call passes the value in the same pieces as the function holds it in.
    #[inline]
    pub fn is_passed_as_held(&self) -> bool {
        !self.is_boxed && !self.has_raw_bits
    }
}

/// The representation of each type of a module, worked out once for all its functions.
pub struct ValueReprs(PrimaryMap<Type, Option<ValueRepr>>);

impl ValueReprs {
    pub fn new(context: &Context) -> Self {
        let mut reprs = Self(PrimaryMap::new());
        // The members of a type come before it.
        for ty in context.types() {
            let repr = reprs.derive(context, ty);
            reprs.0.push(repr);
        }
        reprs
    }

    #[inline]
    pub fn get(&self, ty: Type) -> Option<&ValueRepr> {
        self.0.get(ty)?.as_ref()
    }

    /// Works out the representation of a type from those of its members.
    fn derive(&self, context: &Context, ty: Type) -> Option<ValueRepr> {
        let one = |scalar| Some(smallvec![Piece::new(scalar, 0)]);
        // `None` means that the value is boxed, whereas an early return of `None` means that it has no
        // representation.
        let pieces = match &context[ty] {
            TypeKind::MemRef(MemRefType { shape: None, .. }) => return Some(words(2)),
            TypeKind::MemRef(memref) => return Some(words(1 + dynamic_fields(context, memref)?)),
            TypeKind::Function { .. } => return Some(words(1)),
            TypeKind::Int { width: width @ 1..=MAX_INT_BITS, .. } => Some(Piece::of_int(*width)),
            TypeKind::Pointer { space } if context.data_layout().narrow_index_spaces.contains(space) => {
                return None;
            }
            TypeKind::Index | TypeKind::Pointer { space: ..FIRST_SEGMENT_SPACE }
                if context.layout(ty)?.size == 8 =>
            {
                one(Scalar::WORD)
            }
            _ if ty == Type::F32 => one(Scalar::Float(Size::Long)),
            _ if ty == Type::F64 || is_float_pair(&context[ty]) => one(Scalar::Float(Size::Quad)),
            kind if is_long_double(kind) => Some(Piece::of_float(FloatFormat::Extended)),
            TypeKind::Struct(StructType { fields, .. }) => self
                .members(context.layout(ty)?.offsets.iter().copied().zip(fields.as_deref()?.iter().copied())),
            TypeKind::Array { length, element } => match context.layout(*element)?.size {
                0 => Some(Pieces::new()),
                stride => self.members((0..*length).map(|index| (index.wrapping_mul(stride), *element))),
            },
            _ => match raw_width(context, ty)? {
                bits if bits > 64 * MAX_PIECES as u32 => None,
                bits => Some(Piece::of_bits(bits).collect()),
            },
        };
        let has_raw_bits = match &context[ty] {
            TypeKind::Struct(StructType { fields, .. }) => {
                fields.iter().flatten().any(|&field| self.has_raw_bits(field))
            }
            TypeKind::Array { element, .. } => self.has_raw_bits(*element),
            _ => raw_width(context, ty).is_some(),
        };
        let layout = context.layout(ty)?;
        let is_boxed = pieces.is_none();
        Some(ValueRepr {
            pieces: pieces.or(one(Scalar::WORD))?,
            is_boxed,
            has_raw_bits,
            size: if is_boxed { layout.store_size } else { layout.size },
            align: layout.align,
        })
    }

    fn has_raw_bits(&self, ty: Type) -> bool {
        self.get(ty).is_some_and(|repr| repr.has_raw_bits)
    }

    /// The pieces of all members, unless they are too many, or some member has none.
    fn members(&self, members: impl Iterator<Item = (u64, Type)>) -> Option<Pieces> {
        let mut pieces = Pieces::new();
        for (start, member) in members {
            let member = self
                .get(member)
                .filter(|repr| !repr.is_boxed && pieces.len() + repr.pieces.len() <= MAX_PIECES)?;
            pieces.extend(
                member
                    .pieces
                    .iter()
                    .map(|piece| Piece { offset: start.wrapping_add(piece.offset), ..*piece }),
            );
        }
        Some(pieces)
    }
}

/// The width of a float, a vector or an integer that has no instructions here.
fn raw_width(context: &Context, ty: Type) -> Option<u32> {
    match &context[ty] {
        kind if ty == Type::F32 || ty == Type::F64 || is_float_pair(kind) || is_long_double(kind) => None,
        TypeKind::Float(float) if float.width % 8 != 0 => None,
        TypeKind::Int { width: ..=MAX_INT_BITS, .. } | TypeKind::Index | TypeKind::Pointer { .. } => None,
        _ => bit_width(context, ty),
    }
}

/// The bits of a scalar or of a vector of fixed length, unless they are none or too many.
pub fn bit_width(context: &Context, ty: Type) -> Option<u32> {
    let (element, lanes) = match &context[ty] {
        kind @ TypeKind::Vector { scalable: 0, element, .. } => (*element, kind.element_count()?),
        _ => (ty, 1),
    };
    let is_address = context[element].is_pointer() && context.layout(element)?.size == 8;
    let width = if is_address { 64 } else { context[element].scalar_width()? };
    let bits = width.checked_mul(lanes.try_into().ok()?)?;
    (1..=MAX_SPLIT_BITS).contains(&bits).then_some(bits)
}

fn is_long_double(kind: &TypeKind) -> bool {
    FloatFormat::of(kind) == Some(FloatFormat::Extended)
}

/// `<2 x float>`, which is how clang passes a struct of two floats.
fn is_float_pair(kind: &TypeKind) -> bool {
    matches!(kind, TypeKind::Vector { shape, scalable: 0, element: Type::F32 } if **shape == [2])
}

/// The representation that consists of `count` integers of 64 bits.
fn words(count: usize) -> ValueRepr {
    let pieces = (0..count as u64).map(|position| Piece::new(Scalar::WORD, 8 * position)).collect();
    ValueRepr { pieces, is_boxed: false, has_raw_bits: false, size: 8 * count as u64, align: 8 }
}

/// How many `?` a memref's type has.
fn dynamic_fields(context: &Context, memref: &MemRefType) -> Option<usize> {
    Some(fields(context, memref)?.filter(|&field| field == DYNAMIC).count())
}

/// The numbers in a memref's type: its sizes, then the strides and the offset if it lists them.
pub fn fields<'a>(context: &'a Context, memref: &'a MemRefType) -> Option<impl Iterator<Item = i64> + 'a> {
    let (strides, offset) = match memref.layout.map(|layout| &context[layout]) {
        None => (&[][..], None),
        Some(AttrKind::Strided { strides, offset }) => (&strides[..], Some(*offset)),
        Some(_) => return None,
    };
    Some(memref.shape.as_deref()?.iter().chain(strides).copied().chain(offset))
}
