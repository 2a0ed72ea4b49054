//! Byte-addressed memory, made of objects that lie far apart.
//!
//! An address is a tag (11 bits), an index into the table of objects (22) and an offset (30), so it
//! survives any trip through integers and memory. An entry of the table takes a new tag at each reuse and
//! retires when it has had them all: no dangling address ever comes back to life.

use phiground_ir::{Span, plural};

use crate::stop::{Cause, Fault, Result, Stop};
use crate::word::{self, Word, Words};

const OFFSET_BITS: u32 = 30;
const INDEX_BITS: u32 = 22;
const TAGS: u64 = 1 << 11;
/// An address belongs to the object whose start is nearer than this.
const REACH: i64 = 1 << (OFFSET_BITS - 1);
/// What an object counts against the limit besides its bytes.
const OVERHEAD: u64 = 64;
/// The room that a freed entry keeps for its next object.
const KEPT_WORDS: usize = 8;

pub struct Memory {
    objects: Vec<Object>,
    /// The live stack objects, oldest first.
    stack: Vec<u32>,
    /// An entry keeps its kind when it is reused, so a dangling address still tells what it pointed at.
    spare_stack: Vec<u32>,
    spare_heap: Vec<u32>,
    /// The globals that have been written since they were sealed.
    written_globals: Vec<u32>,
    used: u64,
    limit: u64,
    /// Bytes that have been moved in bulk and not yet paid for with fuel.
    pub traffic: u64,
}

/// The state of a memory that holds only symbols.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    objects: usize,
    used: u64,
    traffic: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Stack,
    Heap,
    Global,
    Constant,
    /// It has an address and no bytes: a function, or a stream of the C library.
    Opaque,
    /// A global whose contents we do not know.
    Unknown,
}

struct Object {
    /// The tag and the index.
    key: u64,
    /// The size where the access is allowed, and zero where it is not.
    readable: u32,
    writable: u32,
    words: Vec<Word>,
    size: u32,
    reuses: u16,
    kind: Kind,
    is_freed: bool,
    origin: Span,
}

/// The address of the object that is made `index`th, from 1, while nothing has been freed.
pub fn first_address(index: usize) -> u64 {
    key(index as u64, 0) << OFFSET_BITS
}

/// The index of the object nearest to an address, and the offset from its start.
pub fn locate(address: u64) -> (usize, i64) {
    let key = nearest_key(address);
    (index_of(key), address.wrapping_sub(key << OFFSET_BITS) as i64)
}

/// Adds to an address that must stay in its object: a leap out of the object's reach ends at the edge.
#[inline]
pub fn add_in_bounds(address: u64, distance: u64) -> u64 {
    let (sum, key) = (address.wrapping_add(distance), nearest_key(address));
    if nearest_key(sum) == key || key == 0 { sum } else { (key << OFFSET_BITS) + REACH as u64 - 1 }
}

/// The tags of neighbours differ, so that a stray address seldom meets a live object.
fn key(index: u64, reuses: u16) -> u64 {
    ((index * 1237 + u64::from(reuses)) % TAGS) << INDEX_BITS | index
}

#[inline]
fn nearest_key(address: u64) -> u64 {
    address.wrapping_add(REACH as u64) >> OFFSET_BITS
}

#[inline]
fn index_of(key: u64) -> usize {
    (key & word::mask(INDEX_BITS)) as usize
}

impl Memory {
    pub fn new(limit: u64) -> Self {
        let (stack, spare_stack, spare_heap, written_globals) = Default::default();
        let objects = vec![Object::new(Kind::Opaque)];
        Self {
            objects,
            stack,
            spare_stack,
            spare_heap,
            written_globals,
            used: 0,
            limit: limit.min(REACH as u64),
            traffic: 0,
        }
    }

    /// Counts bytes against the limit for good.
    pub fn reserve(&mut self, bytes: u64) -> Result<()> {
        self.check_room(bytes)?;
        self.used += bytes;
        Ok(())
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
        self.reserve(size.saturating_add(OVERHEAD))?;
        let spare = match kind {
            Kind::Stack => self.spare_stack.pop(),
            Kind::Heap => self.spare_heap.pop(),
            _ => None,
        };
        let index = match spare {
            Some(index) => index,
            None if self.objects.len() < 1 << INDEX_BITS => {
                self.objects.push(Object::new(kind));
                self.objects.len() as u32 - 1
            }
            None => return Err(Stop::new(Cause::OverLimit, "the program makes too many allocations")),
        };
        if kind == Kind::Stack {
            self.stack.push(index);
        }
        self.traffic += size;
        let (object, size) = (&mut self.objects[index as usize], size as u32);
        match size.div_ceil(8) as usize {
            // The system hands out zeroed pages, and only when they are touched.
            count @ KEPT_WORDS.. if fill == Word::ZERO => object.words = bytemuck::zeroed_vec(count),
            count => object.words.resize(count, fill),
        }
        (object.key, object.is_freed, object.origin) = (key(index.into(), object.reuses), false, origin);
        (object.size, object.readable, object.writable) = (size, size, size);
        Ok(object.key << OFFSET_BITS)
    }

    /// A new object that holds `bytes`.
    pub fn allocate_bytes(&mut self, kind: Kind, bytes: &[u8], origin: Span) -> Result<u64> {
        let address = self.allocate(kind, bytes.len() as u64, Word::UNINITIALISED, origin)?;
        self.write_bytes(address, bytes).map(|()| address)
    }

    /// Write-protects a global that has its initial value. Only a [`Kind::Global`] can be written after this.
    pub fn seal(&mut self, address: u64, kind: Kind) {
        let object = &mut self.objects[locate(address).0];
        (object.kind, object.writable) = (kind, 0);
        if kind == Kind::Unknown {
            object.readable = 0;
        }
    }

    /// The addresses of the globals that have been written since they were sealed.
    pub fn written_globals(&self) -> impl Iterator<Item = u64> {
        self.written_globals.iter().map(|&index| first_address(index as usize))
    }

    pub fn take_written_globals(&mut self) -> Vec<u64> {
        let addresses = self.written_globals().collect();
        self.written_globals.clear();
        addresses
    }

    /// Sets each byte of a global to zero.
    pub fn clear(&mut self, address: u64) {
        let words = &mut self.objects[locate(address).0].words;
        let count = std::mem::take(words).len();
        *words = bytemuck::zeroed_vec(count);
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { objects: self.objects.len(), used: self.used, traffic: self.traffic }
    }

    /// Forgets every object that was made after the checkpoint. The globals keep their contents.
    pub fn roll_back(&mut self, checkpoint: &Checkpoint) {
        self.objects.truncate(checkpoint.objects);
        self.stack.clear();
        self.spare_stack.clear();
        self.spare_heap.clear();
        self.used = checkpoint.used;
        self.traffic = checkpoint.traffic;
    }

    pub fn free(&mut self, address: u64) -> Result<()> {
        self.heap_size(address)?;
        self.release(locate(address).0 as u32);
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
            Some(object) if locate(address).1 == 0 => return Ok(object.size.into()),
            _ => "this frees an address that is not the start of an allocation",
        };
        Err(self.fault(address, Cause::UndefinedBehaviour, problem.into()))
    }

    pub fn stack_height(&self) -> usize {
        self.stack.len()
    }

    pub fn unwind_to(&mut self, height: usize) {
        while self.stack.len() > height
            && let Some(index) = self.stack.pop()
        {
            self.release(index);
        }
    }

    fn release(&mut self, index: u32) {
        let object = &mut self.objects[index as usize];
        self.used -= u64::from(object.size) + OVERHEAD;
        (object.readable, object.writable, object.is_freed) = (0, 0, true);
        object.reuses += 1;
        object.words.clear();
        object.words.shrink_to(KEPT_WORDS);
        match object.kind {
            _ if u64::from(object.reuses) == TAGS => {}
            Kind::Stack => self.spare_stack.push(index),
            _ => self.spare_heap.push(index),
        }
    }

    /// Starts or ends the lifetime of a stack slot. Either way, what it held is gone.
    pub fn set_alive(&mut self, address: u64, is_alive: bool) {
        if let (index, 0) = locate(address)
            && let Some(object) = self.objects.get_mut(index)
            && object.kind == Kind::Stack
            && object.is_at(address)
        {
            let size = if is_alive { object.size } else { 0 };
            (object.readable, object.writable) = (size, size);
            object.words.fill(Word::UNINITIALISED);
            self.traffic += u64::from(size);
        }
    }

    /// Whether these bytes lie in a stack slot that is still allocated, and whose lifetime has ended.
    pub fn is_in_dead_slot(&self, address: u64, bytes: u64) -> bool {
        let end = u64::try_from(locate(address).1).map_or(u64::MAX, |offset| offset + bytes);
        self.object(address).is_some_and(|object| {
            object.kind == Kind::Stack && object.is_at(address) && end <= object.size.into()
        })
    }

    /// Loads 1 to 64 bits.
    #[inline]
    pub fn load(&self, address: u64, width: u32) -> Result<Word> {
        let (words, at) = self.readable(address, width.div_ceil(8).into())?;
        Ok(word::read(words, at, width))
    }

    #[inline]
    pub fn store(&mut self, address: u64, width: u32, value: Word) -> Result<()> {
        let bytes = width.div_ceil(8);
        let (words, at) = self.writable(address, bytes.into())?;
        word::write(words, at, bytes * 8, value);
        Ok(())
    }

    pub fn read(&mut self, address: u64, bits: u64) -> Result<Words> {
        if bits == 0 {
            return Ok(Words::new());
        }
        let value =
            self.readable(address, bits.div_ceil(8)).map(|(words, at)| word::extract(words, at, bits))?;
        self.traffic += bits / 8;
        Ok(value)
    }

    pub fn write(&mut self, address: u64, bytes: u64, value: impl IntoIterator<Item = Word>) -> Result<()> {
        if bytes > 0 {
            let (words, at) = self.writable(address, bytes)?;
            word::deposit(words, at, bytes * 8, value);
            self.traffic += bytes;
        }
        Ok(())
    }

    pub fn write_bytes(&mut self, address: u64, bytes: &[u8]) -> Result<()> {
        self.write(address, bytes.len() as u64, word::from_bytes(bytes))
    }

    pub fn fill(&mut self, address: u64, byte: Word, count: u64) -> Result<()> {
        self.write(address, count, std::iter::repeat(byte.cut(8).map(|half| half * (u64::MAX / 0xff))))
    }

    pub fn copy(&mut self, target: u64, source: u64, count: u64, may_overlap: bool) -> Result<()> {
        let value = self.read(source, count.saturating_mul(8))?;
        if !may_overlap && (1..count).contains(&target.abs_diff(source)) {
            return Err(Stop::undefined("the source and the target of this copy overlap"));
        }
        self.write(target, count, value)
    }

    /// How many bytes of its object lie from an address on.
    pub fn room(&self, address: u64) -> u64 {
        let size = self.object(address).filter(|object| object.is_at(address)).map_or(0, |it| it.readable);
        u64::from(size).saturating_sub(locate(address).1 as u64)
    }

    #[inline]
    pub fn readable(&self, address: u64, bytes: u64) -> Result<(&[Word], u64)> {
        let (key, offset) = (address >> OFFSET_BITS, address & word::mask(OFFSET_BITS));
        match self.objects.get(index_of(key)) {
            Some(object) if object.key == key && offset.saturating_add(bytes) <= object.readable.into() => {
                Ok((&object.words, offset * 8))
            }
            _ => Err(self.refuse("reads", address, bytes)),
        }
    }

    #[inline]
    fn writable(&mut self, address: u64, bytes: u64) -> Result<(&mut [Word], u64)> {
        let (key, offset) = (address >> OFFSET_BITS, address & word::mask(OFFSET_BITS));
        match self.objects.get(index_of(key)) {
            Some(object) if object.key == key && offset.saturating_add(bytes) <= object.writable.into() => {
                Ok((&mut self.objects[index_of(key)].words, offset * 8))
            }
            _ => self.unseal(address, bytes),
        }
    }

    /// Allows and records the first write to a sealed global. Any other write that comes here is refused.
    #[cold]
    fn unseal(&mut self, address: u64, bytes: u64) -> Result<(&mut [Word], u64)> {
        let index = index_of(address >> OFFSET_BITS);
        match self.objects.get_mut(index) {
            Some(object) if object.kind == Kind::Global && object.writable < object.size => {
                object.writable = object.size;
                self.written_globals.push(index as u32);
                self.writable(address, bytes)
            }
            _ => Err(self.refuse("writes", address, bytes)),
        }
    }

    /// The entry that an address means, unless it never had the address's tag.
    fn object(&self, address: u64) -> Option<&Object> {
        let wanted = nearest_key(address);
        let object = self.objects.get(index_of(wanted))?;
        (0..=object.reuses)
            .rev()
            .any(|reuses| key(index_of(wanted) as u64, reuses) == wanted)
            .then_some(object)
    }

    #[cold]
    fn refuse(&self, verb: &str, address: u64, bytes: u64) -> Stop {
        let (index, offset) = locate(address);
        let problem = match self.object(address) {
            None => "through a pointer that points at no object".into(),
            Some(_) if index == 0 => "through a null pointer".into(),
            Some(object) => match object.kind {
                Kind::Unknown => {
                    let message =
                        format!("this {verb} a global whose contents the interpreter does not know");
                    return self.fault(address, Cause::Unsupported, message);
                }
                Kind::Opaque => "through a pointer to a function or a stream".into(),
                Kind::Heap if !object.is_at(address) => "memory that has been freed".into(),
                _ if !object.is_at(address) => "a stack slot after its function or scope has returned".into(),
                _ if object.readable < object.size => "a stack slot after the end of its lifetime".into(),
                Kind::Constant if bytes <= self.room(address) => "a constant".into(),
                _ => {
                    let place = if offset == REACH - 1 {
                        "far outside".into()
                    } else {
                        format!("at offset {offset} of")
                    };
                    let [bytes, size] =
                        [bytes, object.size.into()].map(|count| plural(count as usize, "byte"));
                    format!("out of bounds: {bytes} {place} an object of {size}")
                }
            },
        };
        self.fault(address, Cause::UndefinedBehaviour, format!("this {verb} {problem}"))
    }

    fn fault(&self, address: u64, cause: Cause, message: String) -> Stop {
        let object = self.object(address).filter(|object| object.key == nearest_key(address));
        let allocation = object.map(|object| object.origin).filter(|origin| !origin.is_empty());
        Fault { allocation, ..Fault::new(cause, message) }.into()
    }
}

impl Object {
    fn new(kind: Kind) -> Self {
        let (words, origin) = Default::default();
        Self { key: 0, readable: 0, writable: 0, words, size: 0, reuses: 0, kind, is_freed: false, origin }
    }

    /// Whether this is still the object that the address was made for.
    fn is_at(&self, address: u64) -> bool {
        !self.is_freed && self.key == nearest_key(address)
    }
}
