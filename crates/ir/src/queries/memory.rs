//! Queries for ops that allocate, address and access memory.

use smallvec::SmallVec;

use crate::dialects::llvm::{
    DYNAMIC_INDEX, MEMCPY_INLINE, MEMCPY_INLINE_VARIABLE, MEMSET_INLINE, MEMSET_INLINE_VARIABLE,
};
use crate::table::Effects;
use crate::{Meaning, OpRef, Type, TypeKind, Value};

/// What an allocation makes room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allocation {
    pub element: Type,
    /// The number of elements, unless the op's operands decide it at run time.
    pub count: Option<u64>,
}

/// The distance in bytes from a base to an address: `constant`, plus each index times its scale. An index is
/// extended with its sign, and the arithmetic wraps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AddressOffset {
    pub constant: i64,
    pub scaled: SmallVec<[(Value, i64); 2]>,
}

impl<'a> OpRef<'a> {
    /// What an `Alloca` or an `Alloc` makes room for.
    pub fn allocation(self) -> Option<Allocation> {
        if let Some(memref) = self.context[self.result_type(0)].as_memref() {
            return Some(Allocation { element: memref.element, count: memref.element_count() });
        }
        let count = self.unsigned_constant(*self.operands().first()?);
        Some(Allocation { element: self.type_attr("elem_type")?, count })
    }

    /// The indices of an `ElementAddress`: `Ok` for those that are part of the op, `Err` for operands.
    pub fn indices(self) -> impl Iterator<Item = Result<i128, Value>> + 'a {
        let mut operands = self.operands().iter().skip(1);
        self.numbers("rawConstantIndices").iter().filter_map(move |&index| match index {
            DYNAMIC_INDEX => operands.next().copied().map(Err),
            _ => Some(Ok(index)),
        })
    }

    /// How far an `ElementAddress` moves its base, unless the op gives a vector of addresses or steps over a
    /// type with no size.
    pub fn address_offset(self) -> Option<AddressOffset> {
        let Self { context, body, .. } = self;
        let mut ty = self.type_attr("elem_type")?;
        if !context[self.result_type(0)].is_pointer() {
            return None;
        }
        let mut offset = AddressOffset::default();
        for (position, index) in self.indices().enumerate() {
            let index = index.or_else(|operand| {
                let operand = body.resolve(operand);
                // An index is extended with its sign, so `i1 true` is -1.
                let sign = if body.type_of(operand) == Type::I1 { -1 } else { 1 };
                body.constant_int(context, operand).map(|index| index * sign).ok_or(operand)
            });
            // The first index steps over whole values of the type, and each later one into it.
            ty = match &context[ty] {
                _ if position == 0 => ty,
                TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => *element,
                _ => {
                    let (start, field) = context.member_at(ty, &[index.ok()?])?;
                    offset.constant = offset.constant.wrapping_add(start as i64);
                    ty = field;
                    continue;
                }
            };
            let scale = context.layout(ty)?.size as i64;
            match index {
                Ok(index) => offset.constant = offset.constant.wrapping_add(scale.wrapping_mul(index as i64)),
                Err(operand) => offset.scaled.push((operand, scale)),
            }
        }
        Some(offset)
    }

    /// The length of a `MemSet`, `MemCopy` or `MemMove`: `Ok` if it is constant, or else the operand.
    pub fn byte_count(self) -> Result<u64, Value> {
        match self.operands().get(2) {
            Some(&length) => self.unsigned_constant(length).ok_or(length),
            None => {
                let length =
                    self.kind("len").and_then(|kind| self.unsigned(kind.as_int()?, kind.value_type()?));
                Ok(length.unwrap_or(u64::MAX))
            }
        }
    }

    /// Whether a `MemSet` or `MemCopy` is of the kind that must not call a function.
    pub fn is_inline_bulk(self) -> bool {
        [&MEMSET_INLINE, &MEMCPY_INLINE, &MEMSET_INLINE_VARIABLE, &MEMCPY_INLINE_VARIABLE]
            .contains(&self.def())
    }

    /// The operands of a `memref.dma_start`, if they fit it: the source, the target, the count, the tag and
    /// the strides. Each memref comes with its indices.
    pub fn transfer_operands(self) -> Option<[&'a [Value]; 5]> {
        let mut rest = self.operands();
        let mut take = |is_memref: bool| {
            let first = &self.context[self.body.type_of(*rest.first()?)];
            let length = if is_memref { 1 + first.as_memref()?.shape.as_ref()?.len() } else { 1 };
            rest.split_off(..length).filter(|taken| self.are_indices(&taken[usize::from(is_memref)..]))
        };
        let parts = [take(true)?, take(true)?, take(false)?, take(true)?, rest];
        (matches!(rest.len(), 0 | 2) && self.are_indices(rest)).then_some(parts)
    }

    fn are_indices(self, values: &[Value]) -> bool {
        self.body.types_of(values).all(|ty| ty == Type::INDEX)
    }

    #[inline]
    pub fn is_volatile(self) -> bool {
        self.flag("volatile_") || self.flag("isVolatile")
    }

    /// Whether a load or store is atomic.
    #[inline]
    pub fn is_atomic(self) -> bool {
        self.flag("ordering")
    }

    /// What the op does, apart from the ops nested in it.
    pub fn effects(self) -> Effects {
        match self.meaning().effects() {
            Effects::Reads | Effects::Writes if self.is_volatile() || self.is_atomic() => Effects::Anything,
            effects => effects,
        }
    }

    /// Whether the op is a loop that no count bounds, or has blocks that may form one.
    pub fn may_never_end(self) -> bool {
        let has_branches = |&region| self.body.blocks(region).len() > 1;
        self.meaning() == Meaning::While || self.body.regions(self.op).iter().any(has_branches)
    }

    /// The path to the member that an `ExtractValue` or `InsertValue` means. See `Context::member_at`.
    pub fn position(self) -> &'a [i128] {
        self.numbers("position")
    }

    /// Whether the op's result is the address in its first operand, under another name.
    pub fn forwards_address(self) -> bool {
        use crate::table::Cast::{AddressSpace, Bits};
        match self.meaning() {
            Meaning::Identity | Meaning::Cast(Bits | AddressSpace) => {
                self.context[self.operand_type(0)].is_pointer()
                    && self.context[self.result_type(0)].is_pointer()
            }
            Meaning::ElementAddress => self.address_offset() == Some(AddressOffset::default()),
            _ => false,
        }
    }

    fn unsigned_constant(self, value: Value) -> Option<u64> {
        let value = self.body.resolve(value);
        self.unsigned(self.body.constant_int(self.context, value)?, self.body.type_of(value))
    }

    /// Reads the bits of an integer of type `ty` as an unsigned number, if that number fits.
    fn unsigned(self, value: i128, ty: Type) -> Option<u64> {
        let unused = 128 - self.context[ty].int_width()?.clamp(1, 128);
        (value as u128 & u128::MAX >> unused).try_into().ok()
    }
}
