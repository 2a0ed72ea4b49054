//! The table of the objects in one zone of addresses, and how its entries are reused.
//!
//! An entry gets a new tag with each reuse, so the address of its earlier object stays invalid. See
//! [`super::address`] for the fields of an address.

use std::collections::VecDeque;

use phiground_ir::Span;

use super::ObjectKind;
use super::address::{EntryId, Zone, locate};
use crate::word::Word;

/// The first `ENTRIES_THAT_KEEP_WORDS` freed entries keep a buffer of up to this many words for reuse.
const KEPT_WORDS: usize = 8;
const ENTRIES_THAT_KEEP_WORDS: usize = 1 << 14;
/// An entry that has used up its tags is not reused until this many others have too. A dangling address is by
/// then tens of millions of allocations old.
const RETIRED_ENTRIES: usize = 1 << 16;

/// The objects of one zone of addresses.
pub struct Table {
    pub zone: Zone,
    pub objects: Vec<Object>,
    /// An entry keeps its kind when it is reused, so a dangling address still tells what it pointed at.
    spare_stack: Vec<u32>,
    spare_heap: Vec<u32>,
    retired: VecDeque<u32>,
}

/// One allocation: a stack slot, a block of the heap, a global or a function.
pub struct Object {
    /// The address of the first byte.
    pub start: u64,
    /// The number of bytes that may be read: the size, or zero if reading is not allowed.
    pub readable: u32,
    /// The number of bytes that may be written: the size, or zero if writing is not allowed.
    pub writable: u32,
    pub words: Box<[Word]>,
    pub size: u32,
    /// The number of objects that this entry held before.
    pub reuses: u16,
    pub kind: ObjectKind,
    pub is_freed: bool,
    /// The op that made the allocation.
    pub origin: Span,
}

impl Table {
    pub fn new(zone: Zone) -> Self {
        let objects = vec![Object::new(0)];
        Self { zone, objects, spare_stack: Vec::new(), spare_heap: Vec::new(), retired: VecDeque::new() }
    }

    /// Forgets all entries but the first `count`.
    pub fn truncate(&mut self, count: usize) {
        let mut objects = std::mem::take(&mut self.objects);
        objects.truncate(count);
        objects.shrink_to(2 * count + ENTRIES_THAT_KEEP_WORDS);
        *self = Self { objects, ..Self::new(self.zone) };
    }

    /// An entry for a new object, with its address set. `zone` is the number of this table's zone.
    #[inline]
    pub fn take_entry(&mut self, zone: usize, kind: ObjectKind) -> Option<&mut Object> {
        let is_full = self.objects.len() == self.zone.entries();
        let spare = match kind {
            ObjectKind::Stack => self.spare_stack.pop(),
            ObjectKind::Heap => self.spare_heap.pop(),
            _ => None,
        };
        let index = match spare {
            Some(index) => index,
            None if is_full || self.retired.len() > RETIRED_ENTRIES => self
                .retired
                .pop_front()
                .or_else(|| self.spare_stack.pop())
                .or_else(|| self.spare_heap.pop())?,
            None => {
                let place = EntryId { zone, index: self.objects.len() };
                self.objects.push(Object::new(place.first_address(kind == ObjectKind::Constant)));
                return self.objects.last_mut();
            }
        } as usize;
        let object = &mut self.objects[index];
        object.start = EntryId { zone, index }.next_address(object.start);
        object.reuses = (object.reuses + 1) & (self.zone.tags() - 1) as u16;
        Some(object)
    }

    pub fn return_entry(&mut self, index: usize) {
        let object = &mut self.objects[index];
        object.readable = 0;
        object.writable = 0;
        object.is_freed = true;
        let spares =
            if object.kind == ObjectKind::Stack { &mut self.spare_stack } else { &mut self.spare_heap };
        if object.words.len() > KEPT_WORDS || spares.len() >= ENTRIES_THAT_KEEP_WORDS {
            object.words = Box::default();
        }
        if u64::from(object.reuses) + 1 == self.zone.tags() {
            self.retired.push_back(index as u32);
        } else {
            spares.push(index as u32);
        }
    }
}

impl Object {
    fn new(start: u64) -> Self {
        Self {
            start,
            readable: 0,
            writable: 0,
            words: Box::default(),
            size: 0,
            reuses: 0,
            kind: ObjectKind::Opaque,
            is_freed: false,
            origin: Span::default(),
        }
    }

    /// Whether this is still the object that the address was made for.
    pub fn is_at(&self, address: u64) -> bool {
        !self.is_freed && self.start == locate(address).0
    }

    /// The offset of an access, if it lies in the first `size` bytes of this object.
    #[inline]
    pub fn offset_within(&self, size: u32, address: u64, bytes: u64) -> Option<u64> {
        let offset = address.wrapping_sub(self.start);
        (offset.saturating_add(bytes) <= size.into()).then_some(offset)
    }
}
