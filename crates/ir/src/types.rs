//! Types. A [`Type`] is an interned [`TypeKind`], so equal types have equal ids.

use crate::{Attr, AttrKind, Context, Name};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type(u32);
cranelift_entity::entity_impl!(Type, "type");

/// A size, stride or offset that is known only at run time: `?` in the text.
pub const DYNAMIC: i64 = i64::MIN;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Int {
        width: u32,
        signedness: Signedness,
    },
    Index,
    Float(FloatKind),
    None,
    Function {
        inputs: Box<[Type]>,
        results: Box<[Type]>,
    },
    MemRef(MemRefType),
    /// With no shape, a tensor is unranked.
    Tensor {
        shape: Option<Box<[i64]>>,
        element: Type,
        encoding: Option<Attr>,
    },
    /// Bit `n` of `scalable` is set where dimension `n` is written `[4]`.
    Vector {
        shape: Box<[i64]>,
        scalable: u64,
        element: Type,
    },
    Complex(Type),
    Tuple(Box<[Type]>),
    Pointer {
        space: u32,
    },
    Void,
    Array {
        length: u64,
        element: Type,
    },
    Struct(StructType),
    LlvmFunction {
        result: Type,
        parameters: Box<[Type]>,
        variadic: bool,
    },
    /// A type that we do not interpret, as its MLIR text.
    Opaque(Name),
}

/// Whether an integer type says how to read its top bit. A signless type, such as `i32`, leaves that to each
/// op.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatKind {
    pub name: &'static str,
    pub width: u32,
}

impl FloatKind {
    pub fn named(name: &str) -> Option<Self> {
        #[rustfmt::skip]
        const ALL: &[(&str, u32)] = &[
            ("f32", 32), ("f64", 64), ("f16", 16), ("bf16", 16), ("tf32", 19), ("f80", 80), ("f128", 128),
            ("f8E5M2", 8), ("f8E4M3", 8), ("f8E4M3FN", 8), ("f8E5M2FNUZ", 8), ("f8E4M3FNUZ", 8),
            ("f8E4M3B11FNUZ", 8), ("f8E3M4", 8), ("f8E8M0FNU", 8), ("f6E2M3FN", 6), ("f6E3M2FN", 6),
            ("f4E2M1FN", 4),
        ];
        ALL.iter().find(|&&(known, _)| known == name).map(|&(name, width)| Self { name, width })
    }
}

/// MLIR's reference to an array in memory, such as `memref<4x?xf32>`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemRefType {
    /// With no shape, a memref is unranked.
    pub shape: Option<Box<[i64]>>,
    pub element: Type,
    /// With no layout, elements are in row-major order from offset zero.
    pub layout: Option<Attr>,
    pub space: Option<Attr>,
}

impl MemRefType {
    /// The number of elements, if it is static and fits.
    pub fn element_count(&self) -> Option<u64> {
        static_count(self.shape.as_deref()?)
    }

    /// The stride of each dimension and the offset, in elements, unless the layout is of another kind.
    pub fn strides(&self, context: &Context) -> Option<(Vec<i64>, i64)> {
        let shape = self.shape.as_deref()?;
        match self.layout.map(|layout| &context[layout]) {
            Some(AttrKind::Strided { strides, offset }) => Some((strides.to_vec(), *offset)),
            Some(AttrKind::AffineMap(map)) => map.strides(),
            Some(_) => None,
            None => {
                let mut strides = vec![1; shape.len()];
                for dimension in (1..shape.len()).rev() {
                    let inner = static_count(&[strides[dimension], shape[dimension]]);
                    strides[dimension - 1] = inner.and_then(|n| n.try_into().ok()).unwrap_or(DYNAMIC);
                }
                Some((strides, 0))
            }
        }
    }
}

/// The product of the sizes, unless one is dynamic or the product overflows.
pub(crate) fn static_count(shape: &[i64]) -> Option<u64> {
    shape.iter().try_fold(1u64, |count, &size| count.checked_mul(size.try_into().ok()?))
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StructType {
    pub name: Option<Name>,
    /// With no fields, a struct is opaque.
    pub fields: Option<Box<[Type]>>,
    pub packed: bool,
}

macro_rules! common_types {
    ($($index:literal $name:ident = $kind:expr;)*) => {
        impl Type {
            $(pub const $name: Self = Self($index);)*
        }
        /// What every context interns first, in the order of the constants on [`Type`].
        pub(crate) const COMMON_TYPES: &[TypeKind] = &[$($kind),*];
    };
}

common_types! {
    0 I1 = TypeKind::signless(1);
    1 I8 = TypeKind::signless(8);
    2 I16 = TypeKind::signless(16);
    3 I32 = TypeKind::signless(32);
    4 I64 = TypeKind::signless(64);
    5 INDEX = TypeKind::Index;
    6 F32 = TypeKind::Float(FloatKind { name: "f32", width: 32 });
    7 F64 = TypeKind::Float(FloatKind { name: "f64", width: 64 });
    8 PTR = TypeKind::Pointer { space: 0 };
    9 VOID = TypeKind::Void;
    10 NONE = TypeKind::None;
}

impl TypeKind {
    pub const fn signless(width: u32) -> Self {
        Self::Int { width, signedness: Signedness::Signless }
    }

    /// The width of an integer, or of `index`, which has 64 bits.
    pub fn int_width(&self) -> Option<u32> {
        match self {
            Self::Int { width, .. } => Some(*width),
            Self::Index => Some(64),
            _ => None,
        }
    }

    /// The width of an integer, `index` or float.
    pub fn scalar_width(&self) -> Option<u32> {
        match self {
            Self::Float(kind) => Some(kind.width),
            _ => self.int_width(),
        }
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self, Self::Pointer { .. })
    }

    pub fn as_memref(&self) -> Option<&MemRefType> {
        match self {
            Self::MemRef(memref) => Some(memref),
            _ => None,
        }
    }

    /// The element type of a memref, tensor or vector.
    pub fn element(&self) -> Option<Type> {
        match self {
            Self::MemRef(MemRefType { element, .. })
            | Self::Tensor { element, .. }
            | Self::Vector { element, .. } => Some(*element),
            _ => None,
        }
    }

    /// The shape of a ranked memref or tensor, or of a vector.
    pub fn shape(&self) -> Option<&[i64]> {
        match self {
            Self::MemRef(MemRefType { shape, .. }) | Self::Tensor { shape, .. } => shape.as_deref(),
            Self::Vector { shape, .. } => Some(shape),
            _ => None,
        }
    }

    /// The number of elements of a memref, tensor or vector, if it is static and fits.
    pub fn element_count(&self) -> Option<u64> {
        static_count(self.shape()?)
    }

    /// The type of an array's element or a struct's field, if `index` is in range.
    pub fn member(&self, index: u64) -> Option<Type> {
        match self {
            Self::Array { length, element } => (index < *length).then_some(*element),
            Self::Struct(StructType { fields, .. }) => {
                fields.as_deref()?.get(usize::try_from(index).ok()?).copied()
            }
            _ => None,
        }
    }

    /// The inputs and results of either kind of function type. `void` counts as no result.
    pub fn signature(&self) -> Option<(&[Type], &[Type])> {
        match self {
            Self::Function { inputs, results } => Some((inputs, results)),
            Self::LlvmFunction { result: Type::VOID, parameters, .. } => Some((parameters, &[])),
            Self::LlvmFunction { result, parameters, .. } => Some((parameters, std::slice::from_ref(result))),
            _ => None,
        }
    }

    /// The types and attributes that this type is made of.
    pub(crate) fn parts(&self) -> TypeParts<'_> {
        use std::slice::from_ref as one;
        let (types, attrs): ([&[Type]; 2], _) = match self {
            Self::Function { inputs, results } => ([inputs, results], [None; 2]),
            Self::MemRef(memref) => ([one(&memref.element), &[]], [memref.layout, memref.space]),
            Self::Tensor { element, encoding, .. } => ([one(element), &[]], [*encoding, None]),
            Self::Vector { element, .. } | Self::Complex(element) | Self::Array { element, .. } => {
                ([one(element), &[]], [None; 2])
            }
            Self::Tuple(types) | Self::Struct(StructType { fields: Some(types), .. }) => {
                ([types, &[]], [None; 2])
            }
            Self::LlvmFunction { result, parameters, .. } => ([one(result), parameters], [None; 2]),
            _ => ([&[], &[]], [None; 2]),
        };
        TypeParts { types, attrs }
    }
}

/// What a type is directly made of. No kind of type has more than two lists of types, or two attributes.
pub(crate) struct TypeParts<'a> {
    pub types: [&'a [Type]; 2],
    pub attrs: [Option<Attr>; 2],
}

impl Context {
    /// Advice for the user, if LLVM has no such type. As in MLIR, the members of an aggregate are not looked
    /// at.
    #[inline]
    pub fn why_llvm_lacks(&self, ty: Type) -> Option<&'static str> {
        Some(match &self[ty] {
            TypeKind::Vector { shape, element, .. } if shape.len() == 1 => {
                return self.why_llvm_lacks(*element);
            }
            TypeKind::Index => "use an integer such as i64",
            TypeKind::Int { signedness: Signedness::Signed | Signedness::Unsigned, .. } => {
                "its integers are signless"
            }
            TypeKind::Float(float) if float.width < 16 || float.name == "tf32" => "it has no such float",
            TypeKind::Vector { .. } => "its vectors have one dimension",
            TypeKind::MemRef(_) | TypeKind::Function { .. } => "use a pointer",
            TypeKind::Tensor { .. } | TypeKind::Complex(_) | TypeKind::Tuple(_) | TypeKind::None => {
                "use a struct or an array"
            }
            _ => return None,
        })
    }

    pub fn int_type(&mut self, width: u32) -> Type {
        self.intern_type(TypeKind::signless(width))
    }

    pub fn function_type(&mut self, inputs: &[Type], results: &[Type]) -> Type {
        self.intern_type(TypeKind::Function { inputs: inputs.into(), results: results.into() })
    }

    /// The element of a vector or tensor; any other type is its own scalar.
    pub fn scalar_of(&self, ty: Type) -> Type {
        match self[ty] {
            TypeKind::Vector { element, .. } | TypeKind::Tensor { element, .. } => element,
            _ => ty,
        }
    }

    /// The type `ty` with another scalar: `vector<4xf32>` and `i1` give `vector<4xi1>`.
    pub fn with_scalar(&mut self, ty: Type, scalar: Type) -> Type {
        let mut kind = self[ty].clone();
        match &mut kind {
            TypeKind::Vector { element, .. } | TypeKind::Tensor { element, .. } => *element = scalar,
            _ => return scalar,
        }
        self.intern_type(kind)
    }

    /// Whether two types differ in their scalars at most.
    pub fn same_shape(&self, a: Type, b: Type) -> bool {
        use TypeKind::{Tensor, Vector};
        let same_dimensions = self[a].shape() == self[b].shape();
        match (&self[a], &self[b]) {
            (Vector { scalable: a, .. }, Vector { scalable: b, .. }) => same_dimensions && a == b,
            (Tensor { encoding: a, .. }, Tensor { encoding: b, .. }) => same_dimensions && a == b,
            (Vector { .. } | Tensor { .. }, _) | (_, Vector { .. } | Tensor { .. }) => false,
            _ => true,
        }
    }
}
