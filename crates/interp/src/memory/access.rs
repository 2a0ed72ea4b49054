//! Reading, writing and stepping through objects.
//!
//! An *object* is one allocation, whose bytes are kept in [`Word`]s so that each bit can be uninitialised or
//! poison. An address names a *zone*, an object in that zone's table, and an offset: see [`super::address`].
//! A *sealed* global has not been written in this run. Its first write is recorded, so that it can be reset
//! afterwards.

use super::address::{EntryId, ZONES, Zone, locate, zone_of};
use super::{Memory, Object, ObjectKind, StrayStep};
use crate::stop::{Result, Stop};
use crate::word::{self, Word, Words};

/// Bytes move in bulk through a buffer of this size.
const CHUNK_BYTES: u64 = 4096;

/// Whether the source and the target of a copy may partly overlap. They may always be the very same bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overlap {
    /// As for `memmove`.
    Allowed,
    /// As for `memcpy`.
    Forbidden,
}

impl Memory {
    /// Loads 1 to 64 bits.
    #[inline(always)]
    pub fn load(&self, address: u64, width: u32) -> Result<Word> {
        let (words, at) = self.readable(address, width.div_ceil(8).into())?;
        Ok(word::read(words, at, width))
    }

    #[inline(always)]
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
        self.bulk_bytes += bits / 8;
        Ok(value)
    }

    pub fn write(&mut self, address: u64, bytes: u64, value: impl IntoIterator<Item = Word>) -> Result<()> {
        if bytes > 0 {
            let (words, at) = self.writable(address, bytes)?;
            word::deposit(words, at, bytes * 8, value);
            self.bulk_bytes += bytes;
        }
        Ok(())
    }

    pub fn write_bytes(&mut self, address: u64, bytes: &[u8]) -> Result<()> {
        self.write(address, bytes.len() as u64, word::from_bytes(bytes))
    }

    /// Writes `count` copies of a byte. Multiplying by `0x0101…01` repeats the byte throughout a word.
    pub fn fill(&mut self, address: u64, byte: Word, count: u64) -> Result<()> {
        self.write(address, count, std::iter::repeat(byte.cut(8).map(|half| half * (u64::MAX / 0xff))))
    }

    pub fn copy(&mut self, target: u64, source: u64, count: u64, overlap: Overlap) -> Result<()> {
        if count == 0 {
            return Ok(());
        }
        self.readable(source, count)?;
        self.check_writable(target, count)?;
        if overlap == Overlap::Forbidden && (1..count).contains(&target.abs_diff(source)) {
            return Err(Stop::undefined("the source and the target of this copy overlap"));
        }
        // The order of the chunks ensures that none is overwritten before it has been read.
        let mut copy_chunk = |(offset, bytes): (u64, u64)| {
            let chunk = self.read(source + offset, bytes * 8)?;
            self.write(target + offset, bytes, chunk)
        };
        if target < source {
            chunks(count).try_for_each(&mut copy_chunk)
        } else {
            chunks(count).rev().try_for_each(&mut copy_chunk)
        }
    }

    /// Exchanges two stretches of `count` bytes that do not overlap.
    pub fn swap(&mut self, first: u64, second: u64, count: u64) -> Result<()> {
        chunks(count).try_for_each(|(offset, bytes)| {
            let saved = self.read(first + offset, bytes * 8)?;
            self.copy(first + offset, second + offset, bytes, Overlap::Forbidden)?;
            self.write(second + offset, bytes, saved)
        })
    }

    /// Adds to an address that must stay in its object.
    #[inline]
    pub fn add_in_bounds(&mut self, address: u64, distance: u64) -> u64 {
        let sum = address.wrapping_add(distance);
        let is_within = |zone: Zone| (sum ^ address) >> zone.offset_bits == 0;
        let is_near = is_within(ZONES[0]) || is_within(self.tables[zone_of(address)].zone);
        if is_near { sum } else { self.stray_step(address, sum) }
    }

    /// Remembers a step that leaves its object far behind, for the message about a later access. A step
    /// that would land in another object ends at the edge of its own object's reach instead.
    #[cold]
    fn stray_step(&mut self, address: u64, sum: u64) -> u64 {
        let stray_step = StrayStep { from: locate(address).0, to: locate(sum).0 };
        if stray_step.from == stray_step.to || (stray_step.from != 0 && self.object(address).is_none()) {
            return sum;
        }
        self.last_stray_step = Some(stray_step);
        if stray_step.from == 0 || self.bytes_left(sum) == 0 {
            return sum;
        }
        stray_step.from.wrapping_add_signed(self.tables[zone_of(stray_step.from)].zone.reach() - 1)
    }

    /// The words of the object that holds these bytes, and the bit at which they start.
    #[inline(always)]
    pub fn readable(&self, address: u64, bytes: u64) -> Result<(&[Word], u64)> {
        let within = |EntryId { zone, index }| {
            let object = self.tables[zone].objects.get(index)?;
            Some((&object.words[..], object.offset_within(object.readable, address, bytes)? * 8))
        };
        if let Some(found) = within(EntryId::among_small_objects(address)) {
            return Ok(found);
        }
        within(EntryId::of(address)).ok_or_else(|| self.refuse("reads", address, bytes))
    }

    pub fn check_writable(&mut self, address: u64, bytes: u64) -> Result<()> {
        if bytes == 0 { Ok(()) } else { self.writable(address, bytes).map(drop) }
    }

    #[inline(always)]
    fn writable(&mut self, address: u64, bytes: u64) -> Result<(&mut [Word], u64)> {
        let within = |EntryId { zone, index }| {
            let object = self.tables[zone].objects.get(index)?;
            object.offset_within(object.writable, address, bytes)
        };
        let small = EntryId::among_small_objects(address);
        if let Some(offset) = within(small) {
            return Ok((&mut self.tables[small.zone].objects[small.index].words, offset * 8));
        }
        let place = EntryId::of(address);
        match within(place) {
            Some(offset) => Ok((&mut self.tables[place.zone].objects[place.index].words, offset * 8)),
            None => self.unseal(address, bytes),
        }
    }

    /// Allows and records the first write to a sealed global. Any other write that comes here is refused.
    #[cold]
    fn unseal(&mut self, address: u64, bytes: u64) -> Result<(&mut [Word], u64)> {
        match self.live_object(address) {
            Some(&Object { kind: ObjectKind::Global, start, writable, size, .. }) if writable < size => {
                self.entry_mut(start).writable = size;
                self.written_globals.push(start);
                self.writable(address, bytes)
            }
            _ => Err(self.refuse("writes", address, bytes)),
        }
    }
}

/// The offset and the size of each chunk of `count` bytes.
fn chunks(count: u64) -> impl DoubleEndedIterator<Item = (u64, u64)> {
    (0..count.div_ceil(CHUNK_BYTES)).map(move |chunk| {
        let offset = chunk * CHUNK_BYTES;
        (offset, (count - offset).min(CHUNK_BYTES))
    })
}
