//! Byte-addressed memory, made of objects that lie far apart.
//!
//! A byte of the program takes two of the host, since each bit also records whether it is defined. Nothing
//! else here may grow with the program's data without being counted against the limit.

mod access;
pub mod address;
mod refusals;

use std::collections::VecDeque;

use phiground_ir::Span;

use crate::stop::{Cause, Result, Stop};
use crate::word::Word;
use address::{MAX_OBJECT_BYTES, Place, ZONES, Zone, locate};

/// What an object counts against the limit besides its bytes.
const OVERHEAD: u64 = 64;
/// The first few freed entries keep up to so many words, for their next objects.
const KEPT_WORDS: usize = 8;
const ENTRIES_THAT_KEEP_WORDS: usize = 1 << 14;
/// An entry that has had all its tags rests until so many more have retired. A dangling address is by then
/// tens of millions of allocations old.
const RETIRED_ENTRIES: usize = 1 << 16;

pub struct Memory {
    tables: [Table; ZONES.len()],
    /// The addresses of the live stack objects, oldest first.
    stack: Vec<u64>,
    /// The addresses of the globals that have been written since they were sealed.
    written_globals: Vec<u64>,
    /// The last `inbounds` step that went far outside its object.
    last_leap: Option<Leap>,
    used: u64,
    limit: u64,
    /// Bytes that have been moved in bulk and not yet paid for with fuel.
    pub traffic: u64,
}

/// The objects of one zone of addresses.
struct Table {
    zone: Zone,
    objects: Vec<Object>,
    /// An entry keeps its kind when it is reused, so a dangling address still tells what it pointed at.
    spare_stack: Vec<u32>,
    spare_heap: Vec<u32>,
    retired: VecDeque<u32>,
}

/// Each field is the start of an object, or of the place where one could be.
#[derive(Clone, Copy)]
struct Leap {
    from: u64,
    to: u64,
}

/// The state of a memory that holds only symbols.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    objects: [usize; ZONES.len()],
    used: u64,
    traffic: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Stack,
    Heap,
    Global,
    Constant,
    /// A function, which has an address and no bytes.
    Opaque,
    /// A global whose contents we do not know.
    Unknown,
}

struct Object {
    start: u64,
    /// The size where the access is allowed, and zero where it is not.
    readable: u32,
    writable: u32,
    words: Box<[Word]>,
    size: u32,
    /// The number of objects that this entry held before.
    reuses: u16,
    kind: Kind,
    is_freed: bool,
    origin: Span,
}

impl Memory {
    pub fn new(limit: u64) -> Self {
        Self {
            tables: ZONES.map(Table::new),
            stack: Vec::new(),
            written_globals: Vec::new(),
            last_leap: None,
            used: 0,
            limit: limit.min(MAX_OBJECT_BYTES),
            traffic: 0,
        }
    }

    /// Counts bytes against the limit.
    pub fn reserve(&mut self, bytes: u64) -> Result<()> {
        self.check_room(bytes)?;
        self.used += bytes;
        Ok(())
    }

    pub fn unreserve(&mut self, bytes: u64) {
        self.used -= bytes;
    }

    pub fn check_room(&self, bytes: u64) -> Result<()> {
        if self.used.saturating_add(bytes) > self.limit {
            let message =
                format!("the program needs more than the {} MiB of memory it may use", self.limit >> 20);
            return Err(Stop::new(Cause::OverLimit, message));
        }
        Ok(())
    }

    pub fn allocate(&mut self, kind: Kind, size: u64, fill: Word, origin: Span) -> Result<u64> {
        self.allocate_aligned(kind, size, 1, fill, origin)
    }

    pub fn allocate_aligned(
        &mut self,
        kind: Kind,
        size: u64,
        align: u64,
        fill: Word,
        origin: Span,
    ) -> Result<u64> {
        self.reserve(size.saturating_add(OVERHEAD))?;
        let zone = address::zone_for(size, align);
        if align > 1 << ZONES[zone].offset_bits {
            return Err(Stop::unsupported(format_args!("an allocation that is aligned to {align} bytes")));
        }
        let too_many = || Stop::new(Cause::OverLimit, "the program makes too many allocations");
        let object = self.tables[zone].take_entry(zone, kind).ok_or_else(too_many)?;
        match size.div_ceil(8) as usize {
            count if count <= object.words.len() => object.words[..count].fill(fill),
            // The system hands out zeroed pages, and only when they are touched.
            count if fill == Word::ZERO => object.words = bytemuck::zeroed_slice_box(count),
            count => object.words = vec![fill; count].into(),
        }
        object.size = size as u32;
        object.readable = object.size;
        object.writable = object.size;
        object.kind = kind;
        object.is_freed = false;
        object.origin = origin;
        if kind == Kind::Stack {
            self.stack.push(object.start);
        }
        self.traffic += size;
        Ok(object.start)
    }

    /// A new object that holds `bytes`.
    pub fn allocate_bytes(&mut self, kind: Kind, bytes: &[u8], origin: Span) -> Result<u64> {
        let address = self.allocate(kind, bytes.len() as u64, Word::UNINITIALISED, origin)?;
        self.write_bytes(address, bytes).map(|()| address)
    }

    /// Write-protects a global that has its initial value. Only a [`Kind::Global`] can be written after this.
    pub fn seal(&mut self, address: u64, kind: Kind) {
        let object = self.entry_mut(address);
        object.kind = kind;
        object.writable = 0;
        if kind == Kind::Unknown {
            object.readable = 0;
        }
    }

    /// The addresses of the globals that have been written since they were sealed.
    pub fn written_globals(&self) -> impl Iterator<Item = u64> {
        self.written_globals.iter().copied()
    }

    pub fn take_written_globals(&mut self) -> Vec<u64> {
        std::mem::take(&mut self.written_globals)
    }

    /// Sets each byte of a global to zero.
    pub fn clear(&mut self, address: u64) {
        let words = &mut self.entry_mut(address).words;
        let count = std::mem::take(words).len();
        *words = bytemuck::zeroed_slice_box(count);
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let objects = self.tables.each_ref().map(|table| table.objects.len());
        Checkpoint { objects, used: self.used, traffic: self.traffic }
    }

    /// Forgets every object that was made after the checkpoint. The globals keep their contents.
    pub fn roll_back(&mut self, checkpoint: &Checkpoint) {
        for (table, count) in self.tables.iter_mut().zip(checkpoint.objects) {
            let mut objects = std::mem::take(&mut table.objects);
            objects.truncate(count);
            objects.shrink_to(2 * count + ENTRIES_THAT_KEEP_WORDS);
            *table = Table { objects, ..Table::new(table.zone) };
        }
        self.stack = Vec::new();
        self.last_leap = None;
        self.used = checkpoint.used;
        self.traffic = checkpoint.traffic;
    }

    pub fn free(&mut self, address: u64) -> Result<()> {
        self.heap_size(address)?;
        self.release(address);
        Ok(())
    }

    /// Moves what fits of one block of the heap to another, and frees the first.
    pub fn relocate(&mut self, new: u64, old: u64) -> Result<()> {
        self.copy(new, old, self.heap_size(old)?.min(self.room(new)), false)?;
        self.free(old)
    }

    /// The size of the block at an address that is about to be freed.
    fn heap_size(&self, address: u64) -> Result<u64> {
        let problem = match self.object(address) {
            Some(object) if object.kind != Kind::Heap => "this frees memory that is not on the heap",
            Some(object) if !object.is_at(address) => "this frees memory that has already been freed",
            Some(object) if object.start == address => return Ok(object.size.into()),
            _ => "this frees an address that is not the start of an allocation",
        };
        Err(self.fault(address, Cause::UndefinedBehaviour, problem.into()))
    }

    pub fn stack_height(&self) -> usize {
        self.stack.len()
    }

    pub fn unwind_to(&mut self, height: usize) {
        while self.stack.len() > height
            && let Some(address) = self.stack.pop()
        {
            self.release(address);
        }
    }

    fn release(&mut self, address: u64) {
        let Place { zone, index } = Place::of(address);
        self.used -= u64::from(self.tables[zone].objects[index].size) + OVERHEAD;
        self.tables[zone].return_entry(index);
    }

    /// Starts or ends the lifetime of a stack slot. Either way, what it held is gone.
    pub fn set_alive(&mut self, address: u64, is_alive: bool) {
        if self.live_object(address).is_some_and(|it| it.kind == Kind::Stack && it.start == address) {
            let object = self.entry_mut(address);
            let size = if is_alive { object.size } else { 0 };
            object.readable = size;
            object.writable = size;
            if is_alive {
                object.words.fill(Word::UNINITIALISED);
            }
            self.traffic += u64::from(size);
        }
    }

    /// Whether these bytes lie in a stack slot that is still allocated, and whose lifetime has ended.
    pub fn is_in_dead_slot(&self, address: u64, bytes: u64) -> bool {
        self.live_object(address).is_some_and(|object| {
            object.kind == Kind::Stack && object.offset_within(object.size, address, bytes).is_some()
        })
    }

    /// Whether bits of an unknown type are likely to be an address. Few numbers are as large as a dead object's.
    pub fn is_address(&self, bits: u64) -> bool {
        self.live_object(bits).is_some() || (bits >= address::STREAMS[0] && self.object(bits).is_some())
    }

    /// Makes the next small objects lie elsewhere than they would, and in the opposite order.
    pub fn shuffle_addresses(&mut self) -> Result<()> {
        const OBJECTS: usize = 37;
        for kind in [Kind::Stack, Kind::Heap] {
            let addresses = (0..OBJECTS).map(|_| self.allocate(kind, 1, Word::ZERO, Span::default()));
            addresses.collect::<Result<Vec<_>>>()?.into_iter().for_each(|address| self.release(address));
        }
        self.stack.clear();
        Ok(())
    }

    /// How many bytes of its object lie from an address on.
    pub fn room(&self, address: u64) -> u64 {
        let size = self.live_object(address).map_or(0, |object| object.readable);
        u64::from(size).saturating_sub(locate(address).1 as u64)
    }

    /// The entry of an object that is known to exist.
    fn entry_mut(&mut self, address: u64) -> &mut Object {
        let Place { zone, index } = Place::of(address);
        &mut self.tables[zone].objects[index]
    }

    /// The entry that an address means, unless it never had the address's tag.
    fn object(&self, address: u64) -> Option<&Object> {
        let start = Some(locate(address).0).filter(|&start| start < address::ADDRESS_SPACE)?;
        let Place { zone, index } = Place::of(start);
        let Table { zone, objects, .. } = &self.tables[zone];
        let object = objects.get(index).filter(|_| index > 0)?;
        let age = zone.tag_of(object.start).wrapping_sub(zone.tag_of(start)) % zone.tags();
        (age <= object.reuses.into()).then_some(object)
    }

    fn live_object(&self, address: u64) -> Option<&Object> {
        self.object(address).filter(|object| object.is_at(address))
    }
}

impl Table {
    fn new(zone: Zone) -> Self {
        let objects = vec![Object::new(0)];
        Self { zone, objects, spare_stack: Vec::new(), spare_heap: Vec::new(), retired: VecDeque::new() }
    }

    /// An entry for a new object, with its address set. `zone` is the number of this table's zone.
    #[inline]
    fn take_entry(&mut self, zone: usize, kind: Kind) -> Option<&mut Object> {
        let is_full = self.objects.len() == self.zone.entries();
        let spare = match kind {
            Kind::Stack => self.spare_stack.pop(),
            Kind::Heap => self.spare_heap.pop(),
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
                let place = Place { zone, index: self.objects.len() };
                self.objects.push(Object::new(place.first_address(kind == Kind::Constant)));
                return self.objects.last_mut();
            }
        } as usize;
        let object = &mut self.objects[index];
        object.start = Place { zone, index }.next_address(object.start);
        object.reuses = (object.reuses + 1) & (self.zone.tags() - 1) as u16;
        Some(object)
    }

    fn return_entry(&mut self, index: usize) {
        let object = &mut self.objects[index];
        object.readable = 0;
        object.writable = 0;
        object.is_freed = true;
        let spares = if object.kind == Kind::Stack { &mut self.spare_stack } else { &mut self.spare_heap };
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
            kind: Kind::Opaque,
            is_freed: false,
            origin: Span::default(),
        }
    }

    /// Whether this is still the object that the address was made for.
    fn is_at(&self, address: u64) -> bool {
        !self.is_freed && self.start == locate(address).0
    }

    /// The offset of an access, if it lies in the first `size` bytes of this object.
    #[inline]
    fn offset_within(&self, size: u32, address: u64, bytes: u64) -> Option<u64> {
        let offset = address.wrapping_sub(self.start);
        (offset.saturating_add(bytes) <= size.into()).then_some(offset)
    }
}
