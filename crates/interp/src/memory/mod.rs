//! Byte-addressed memory, made of objects that lie far apart.
//!
//! A byte of the program takes two of the host, since each bit also records whether it is defined. Nothing
//! else here may grow with the program's data without being counted against the limit.

mod access;
pub mod address;
mod faults;
mod table;

use phiground_ir::Span;

use crate::stop::{Cause, Result, Stop};
use crate::word::Word;
pub use access::Overlap;
use address::{EntryId, MAX_OBJECT_BYTES, ZONES, locate};
use table::{Object, Table};

/// What an object counts against the limit besides its bytes.
const OVERHEAD: u64 = 64;
pub struct Memory {
    tables: [Table; ZONES.len()],
    /// The addresses of the live stack objects, oldest first.
    stack: Vec<u64>,
    /// The addresses of the globals that have been written since they were sealed.
    written_globals: Vec<u64>,
    /// The last `inbounds` step that went far outside its object.
    last_stray_step: Option<StrayStep>,
    used: u64,
    limit: u64,
    /// Bytes that have been moved in bulk and not yet paid for with fuel.
    pub bulk_bytes: u64,
}

/// Pointer arithmetic that has left its object far behind. Each field is the start of an object, or of the
/// place where one could be.
#[derive(Clone, Copy)]
struct StrayStep {
    from: u64,
    to: u64,
}

/// The state of a memory that holds only symbols.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    objects: [usize; ZONES.len()],
    used: u64,
    bulk_bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    Stack,
    Heap,
    Global,
    Constant,
    /// A function, which has an address and no bytes.
    Opaque,
    /// A global whose contents we do not know.
    Unknown,
}

impl Memory {
    pub fn new(limit: u64) -> Self {
        Self {
            tables: ZONES.map(Table::new),
            stack: Vec::new(),
            written_globals: Vec::new(),
            last_stray_step: None,
            used: 0,
            limit: limit.min(MAX_OBJECT_BYTES),
            bulk_bytes: 0,
        }
    }

    /// Counts bytes against the limit.
    pub fn reserve(&mut self, bytes: u64) -> Result<()> {
        self.check_limit(bytes)?;
        self.used += bytes;
        Ok(())
    }

    pub fn unreserve(&mut self, bytes: u64) {
        self.used -= bytes;
    }

    pub fn check_limit(&self, bytes: u64) -> Result<()> {
        if self.used.saturating_add(bytes) > self.limit {
            let message =
                format!("the program needs more than the {} MiB of memory it may use", self.limit >> 20);
            return Err(Stop::new(Cause::OverLimit, message));
        }
        Ok(())
    }

    pub fn allocate(&mut self, kind: ObjectKind, size: u64, fill: Word, origin: Span) -> Result<u64> {
        self.allocate_aligned(kind, size, 1, fill, origin)
    }

    pub fn allocate_aligned(
        &mut self,
        kind: ObjectKind,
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
        if kind == ObjectKind::Stack {
            self.stack.push(object.start);
        }
        self.bulk_bytes += size;
        Ok(object.start)
    }

    /// A new object that holds `bytes`.
    pub fn allocate_bytes(&mut self, kind: ObjectKind, bytes: &[u8], origin: Span) -> Result<u64> {
        let address = self.allocate(kind, bytes.len() as u64, Word::UNINITIALISED, origin)?;
        self.write_bytes(address, bytes).map(|()| address)
    }

    /// Write-protects a global that has its initial value. Only a [`ObjectKind::Global`] can be written after
    /// this.
    pub fn seal(&mut self, address: u64, kind: ObjectKind) {
        let object = self.entry_mut(address);
        object.kind = kind;
        object.writable = 0;
        if kind == ObjectKind::Unknown {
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
        Checkpoint { objects, used: self.used, bulk_bytes: self.bulk_bytes }
    }

    /// Forgets every object that was made after the checkpoint. The globals keep their contents.
    pub fn roll_back(&mut self, checkpoint: &Checkpoint) {
        for (table, count) in self.tables.iter_mut().zip(checkpoint.objects) {
            table.truncate(count);
        }
        self.stack = Vec::new();
        self.last_stray_step = None;
        self.used = checkpoint.used;
        self.bulk_bytes = checkpoint.bulk_bytes;
    }

    pub fn free(&mut self, address: u64) -> Result<()> {
        self.heap_size(address)?;
        self.release(address);
        Ok(())
    }

    /// Moves what fits of one block of the heap to another, and frees the first.
    pub fn relocate(&mut self, new: u64, old: u64) -> Result<()> {
        self.copy(new, old, self.heap_size(old)?.min(self.bytes_left(new)), Overlap::Forbidden)?;
        self.free(old)
    }

    /// The size of the block at an address that is about to be freed.
    fn heap_size(&self, address: u64) -> Result<u64> {
        let problem = match self.object(address) {
            Some(object) if object.kind != ObjectKind::Heap => "this frees memory that is not on the heap",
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
        let EntryId { zone, index } = EntryId::of(address);
        self.used -= u64::from(self.tables[zone].objects[index].size) + OVERHEAD;
        self.tables[zone].return_entry(index);
    }

    /// Starts or ends the lifetime of a stack slot. Either way, what it held is gone.
    pub fn set_alive(&mut self, address: u64, is_alive: bool) {
        if self
            .live_object(address)
            .is_some_and(|object| object.kind == ObjectKind::Stack && object.start == address)
        {
            let object = self.entry_mut(address);
            let size = if is_alive { object.size } else { 0 };
            object.readable = size;
            object.writable = size;
            if is_alive {
                object.words.fill(Word::UNINITIALISED);
            }
            self.bulk_bytes += u64::from(size);
        }
    }

    /// Whether these bytes lie in a stack slot that is still allocated, and whose lifetime has ended.
    pub fn is_in_dead_slot(&self, address: u64, bytes: u64) -> bool {
        self.live_object(address).is_some_and(|object| {
            object.kind == ObjectKind::Stack && object.offset_within(object.size, address, bytes).is_some()
        })
    }

    /// Whether bits of an unknown type are likely to be an address. Few numbers are as large as a dead
    /// object's.
    pub fn is_address(&self, bits: u64) -> bool {
        self.live_object(bits).is_some() || (bits >= address::STREAMS[0] && self.object(bits).is_some())
    }

    /// Makes the next small objects lie elsewhere than they would, and in the opposite order.
    pub fn shuffle_addresses(&mut self) -> Result<()> {
        const OBJECTS: usize = 37;
        for kind in [ObjectKind::Stack, ObjectKind::Heap] {
            let addresses = (0..OBJECTS).map(|_| self.allocate(kind, 1, Word::ZERO, Span::default()));
            addresses.collect::<Result<Vec<_>>>()?.into_iter().for_each(|address| self.release(address));
        }
        self.stack.clear();
        Ok(())
    }

    /// The number of readable bytes from an address to the end of its object.
    pub fn bytes_left(&self, address: u64) -> u64 {
        let size = self.live_object(address).map_or(0, |object| object.readable);
        u64::from(size).saturating_sub(locate(address).1 as u64)
    }

    /// The entry of an object that is known to exist.
    fn entry_mut(&mut self, address: u64) -> &mut Object {
        let EntryId { zone, index } = EntryId::of(address);
        &mut self.tables[zone].objects[index]
    }

    /// The entry that an address points into, even if its object is freed. Gives `None` if the entry never
    /// had the address's tag.
    fn object(&self, address: u64) -> Option<&Object> {
        let start = Some(locate(address).0).filter(|&start| start < address::ADDRESS_SPACE)?;
        let EntryId { zone, index } = EntryId::of(start);
        let Table { zone, objects, .. } = &self.tables[zone];
        // Entry 0 is never used, so that a null pointer has no object.
        if index == 0 {
            return None;
        }
        let object = objects.get(index)?;
        let age = zone.tag_of(object.start).wrapping_sub(zone.tag_of(start)) % zone.tags();
        (age <= object.reuses.into()).then_some(object)
    }

    fn live_object(&self, address: u64) -> Option<&Object> {
        self.object(address).filter(|object| object.is_at(address))
    }
}
