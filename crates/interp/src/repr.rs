//! The representation of each type in registers. An aggregate or a vector is laid out as it is in memory.

use phiground_ir::{Context, Type, TypeKind};

use crate::stop::{Result, Stop};
use crate::word::{Word, Words};

/// A memref is a descriptor of these words, and then a size and a stride for each dimension. The address
/// is that of the first element, so it already includes the offset.
pub mod descriptor {
    pub const ADDRESS: u32 = 0;
    pub const OFFSET: u32 = 1;
    pub const RANK: u32 = 2;
    /// The rank that an unranked memref has room for.
    pub const MAX_UNRANKED: usize = 8;

    pub const fn size(dimension: usize) -> u32 {
        3 + 2 * dimension as u32
    }

    pub const fn stride(dimension: usize) -> u32 {
        size(dimension) + 1
    }
}

/// The number of bits in a value of this type, if the interpreter can hold such a value.
pub fn bits(context: &Context, ty: Type) -> Option<u64> {
    match &context[ty] {
        // An address does not fit the narrower pointers that some address spaces have.
        TypeKind::Pointer { .. } => (context.layout(ty)?.store_size == 8).then_some(64),
        TypeKind::Function { .. } => Some(64),
        TypeKind::MemRef(memref) => {
            let rank = memref.shape.as_ref().map_or(descriptor::MAX_UNRANKED, |shape| shape.len());
            Some(u64::from(descriptor::size(rank)) * 64)
        }
        kind @ TypeKind::Vector { scalable: 0, element, .. } => {
            kind.element_count()?.checked_mul(bits(context, *element)?)
        }
        kind => match kind.scalar_width() {
            Some(width) => (width > 0).then_some(width.into()),
            None => context.layout(ty)?.store_size.checked_mul(8),
        },
    }
}

/// The distance in bytes between two elements of a memref or an array.
pub fn element_size(context: &Context, ty: Type) -> Option<u64> {
    context.layout(ty).map(|layout| layout.size).or_else(|| Some(bits(context, ty)?.div_ceil(8)))
}

/// The number of lanes of a vector, and 1 for any other type.
pub fn lanes(context: &Context, ty: Type) -> u64 {
    match &context[ty] {
        kind @ TypeKind::Vector { .. } => kind.element_count().unwrap_or(0),
        _ => 1,
    }
}

/// A decoded memref descriptor, which says where the elements are.
pub struct MemRefView {
    pub address: u64,
    pub dimensions: Vec<Dimension>,
}

#[derive(Clone, Copy)]
pub struct Dimension {
    pub size: u64,
    /// The distance, in elements, between two neighbours along this dimension.
    pub stride: u64,
}

impl MemRefView {
    pub fn new(words: &[Word]) -> Result<Self> {
        let field = |index: u32| match words.get(index as usize) {
            Some(word) => word.defined("the memref"),
            None => Err(Stop::undefined("the memref has another rank than its type")),
        };
        let dimension = |index| {
            Ok(Dimension { size: field(descriptor::size(index))?, stride: field(descriptor::stride(index))? })
        };
        let dimensions = (0..field(descriptor::RANK)? as usize).map(dimension).collect::<Result<_>>()?;
        Ok(Self { address: field(descriptor::ADDRESS)?, dimensions })
    }

    pub fn row_major(address: u64, sizes: &[u64]) -> Self {
        let mut dimensions: Vec<_> = sizes.iter().map(|&size| Dimension { size, stride: 1 }).collect();
        for inner in (1..sizes.len()).rev() {
            dimensions[inner - 1].stride = dimensions[inner].stride.wrapping_mul(sizes[inner]);
        }
        Self { address, dimensions }
    }

    /// Encodes the view as a descriptor with an offset of zero.
    pub fn descriptor(&self) -> Words {
        let extents = self.dimensions.iter().flat_map(|&Dimension { size, stride }| [size, stride]);
        [self.address, 0, self.dimensions.len() as u64].into_iter().chain(extents).map(Word::new).collect()
    }

    pub fn element_count(&self) -> u64 {
        self.dimensions.iter().fold(1, |count, dimension| count.saturating_mul(dimension.size))
    }

    /// The address of the element that comes `position`th in row-major order.
    pub fn element(&self, mut position: u64, element_size: u64) -> u64 {
        self.dimensions.iter().rev().fold(self.address, |address, &Dimension { size, stride }| {
            let index = position % size;
            position /= size;
            address.wrapping_add(index.wrapping_mul(stride).wrapping_mul(element_size))
        })
    }
}
