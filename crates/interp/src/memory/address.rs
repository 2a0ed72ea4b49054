//! How an address names an object.
//!
//! An address has 47 bits, as on x86-64 Linux, so it survives any trip through integers that it would
//! survive natively, such as NaN boxing. From the top, the bits are:
//!
//! | Field | Meaning |
//! | --- | --- |
//! | zone | One of four tables, for objects of rising size |
//! | tag | Changes each time that an entry of the table is reused, so a dangling address stays dead |
//! | index | The entry |
//! | offset | The byte. Most offsets lie beyond the object, so an access out of bounds meets nothing |

pub const ADDRESS_SPACE: u64 = 1 << 47;
const ZONE_SHIFT: u32 = 45;

#[derive(Clone, Copy)]
pub struct Zone {
    pub offset_bits: u32,
    index_bits: u32,
    /// The size of the largest object. The table has room for as many of the smallest as fit in memory.
    max_size: u64,
}

pub const MAX_OBJECT_BYTES: u64 = 1 << 29;
pub const ZONES: [Zone; 4] = [
    Zone { offset_bits: 14, index_bits: 22, max_size: 1 << 12 },
    Zone { offset_bits: 20, index_bits: 17, max_size: 1 << 18 },
    Zone { offset_bits: 26, index_bits: 12, max_size: 1 << 24 },
    Zone { offset_bits: 30, index_bits: 6, max_size: MAX_OBJECT_BYTES },
];

/// The `FILE` pointers of `stdout` and `stderr`. No object has them, since entry 0 is never used.
pub const STREAMS: [u64; 2] = [1 << 36, 2 << 36];

/// An entry of the table of a zone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct EntryId {
    pub zone: usize,
    pub index: usize,
}

impl Zone {
    #[inline]
    pub fn entries(self) -> usize {
        1 << self.index_bits
    }

    pub fn tags(self) -> u64 {
        1 << (ZONE_SHIFT - self.tag_shift())
    }

    fn tag_shift(self) -> u32 {
        self.offset_bits + self.index_bits
    }

    /// An address belongs to the object whose start is nearer than this.
    pub fn reach(self) -> i64 {
        1 << (self.offset_bits - 1)
    }

    pub fn tag_of(self, address: u64) -> u64 {
        (address >> self.tag_shift()) % self.tags()
    }

    #[inline]
    pub fn index_of(self, address: u64) -> usize {
        (address >> self.offset_bits) as usize & (self.entries() - 1)
    }
}

impl EntryId {
    /// The entry of the object that starts at an address, or holds the byte there.
    #[inline]
    pub fn of(address: u64) -> Self {
        let zone = zone_of(address);
        Self { zone, index: ZONES[zone].index_of(address) }
    }

    /// The entry that an address has if it lies in the first zone. Most do, so an access tries this first,
    /// with no look-up of the zone.
    #[inline]
    pub fn among_small_objects(address: u64) -> Self {
        Self { zone: 0, index: ZONES[0].index_of(address) }
    }

    /// The address of the entry's first object. Neighbours have different tags, so that a stray address
    /// seldom meets a live object. Constants all have the same, which keeps them within the 32-bit
    /// distances that optimised code puts in its tables.
    pub fn first_address(self, is_constant: bool) -> u64 {
        self.with_tag(if is_constant { 1 } else { self.index as u64 * 1237 })
    }

    /// The address of the object that follows the one at `previous` in this entry.
    pub fn next_address(self, previous: u64) -> u64 {
        self.with_tag(ZONES[self.zone].tag_of(previous) + 1)
    }

    fn with_tag(self, tag: u64) -> u64 {
        let zone = ZONES[self.zone];
        (self.zone as u64) << ZONE_SHIFT
            | (tag % zone.tags()) << zone.tag_shift()
            | ((self.index % zone.entries()) as u64) << zone.offset_bits
    }
}

#[inline]
pub fn zone_of(address: u64) -> usize {
    (address >> ZONE_SHIFT) as usize % ZONES.len()
}

/// The zone for an object of this size and alignment.
#[inline]
pub fn zone_for(size: u64, align: u64) -> usize {
    let fits = |zone: &Zone| size <= zone.max_size && align <= 1 << zone.offset_bits;
    ZONES.iter().position(fits).unwrap_or(ZONES.len() - 1)
}

/// The nearest address at which an object could start, and the offset from there.
pub fn locate(address: u64) -> (u64, i64) {
    let zone = ZONES[zone_of(address)];
    let start = address.wrapping_add_signed(zone.reach()) >> zone.offset_bits << zone.offset_bits;
    (start, address.wrapping_sub(start) as i64)
}
