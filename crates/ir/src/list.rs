//! The lists of an op's operands and results, which are nearly always short.

use cranelift_entity::packed_option::ReservedValue;
use cranelift_entity::{EntityList, EntityRef, ListPool};

/// A list that holds up to `N` items itself, so that reading them touches no second cache line. A longer list
/// lies in a pool.
#[derive(Clone)]
pub(crate) enum ShortList<T: EntityRef + ReservedValue, const N: usize> {
    /// The length, and the items followed by reserved ids.
    Inline(u8, [T; N]),
    Pooled(EntityList<T>),
}

impl<T: EntityRef + ReservedValue, const N: usize> Default for ShortList<T, N> {
    #[inline]
    fn default() -> Self {
        Self::Inline(0, [T::reserved_value(); N])
    }
}

impl<T: EntityRef + ReservedValue, const N: usize> ShortList<T, N> {
    #[inline(always)]
    pub fn new(items: &[T], pool: &mut ListPool<T>) -> Self {
        if items.len() > N {
            return Self::Pooled(EntityList::from_slice(items, pool));
        }
        let item = |index| items.get(index).copied().unwrap_or(T::reserved_value());
        Self::Inline(items.len() as u8, std::array::from_fn(item))
    }

    #[inline(always)]
    pub fn as_slice<'a>(&'a self, pool: &'a ListPool<T>) -> &'a [T] {
        match self {
            Self::Inline(length, items) => &items[..usize::from(*length).min(N)],
            Self::Pooled(list) => list.as_slice(pool),
        }
    }

    #[inline(always)]
    pub fn as_mut_slice<'a>(&'a mut self, pool: &'a mut ListPool<T>) -> &'a mut [T] {
        match self {
            Self::Inline(length, items) => &mut items[..usize::from(*length).min(N)],
            Self::Pooled(list) => list.as_mut_slice(pool),
        }
    }

    /// The items followed by reserved ids, unless the list has moved to the pool.
    #[inline(always)]
    pub fn padded(&self) -> Option<[T; N]> {
        match self {
            Self::Inline(_, items) => Some(*items),
            Self::Pooled(_) => None,
        }
    }

    /// Appends an item, and returns its position.
    #[inline(always)]
    pub fn push(&mut self, item: T, pool: &mut ListPool<T>) -> usize {
        match self {
            Self::Inline(length, items) if usize::from(*length) < N => {
                items[usize::from(*length)] = item;
                *length += 1;
                usize::from(*length) - 1
            }
            _ => self.push_to_pool(item, pool),
        }
    }

    #[inline(never)]
    fn push_to_pool(&mut self, item: T, pool: &mut ListPool<T>) -> usize {
        let mut list = match self {
            Self::Inline(_, items) => EntityList::from_slice(items, pool),
            Self::Pooled(list) => list.take(),
        };
        let position = list.push(item, pool);
        *self = Self::Pooled(list);
        position
    }

    #[inline]
    pub fn clear(&mut self, pool: &mut ListPool<T>) {
        if let Self::Pooled(mut list) = std::mem::take(self) {
            list.clear(pool);
        }
    }
}
