//! `string.h`. Strings stay in the program's memory, and are read no further than C would read them.
//!
//! A routine gets a [`LibraryCall`], whose methods `word`, `take` and `string` each take the next argument. A
//! *fortified* variant, such as `__strcpy_chk`, is also told the size of its target, which `check_capacity`
//! enforces.

use std::ops::Range;

use super::{LibraryCall, SimpleRoutine};
use crate::memory::Overlap;
use crate::stop::Result;
use crate::word::Word;

pub(super) fn find(name: &str) -> Option<SimpleRoutine> {
    Some(match name {
        "memcmp" | "bcmp" => |call| {
            let left = call.word()?;
            let right = call.word()?;
            let count = call.word()?;
            for offset in 0..count {
                let a = call.raw_byte(left, offset)?.frozen();
                let b = call.raw_byte(right, offset)?.frozen();
                if a != b {
                    return Ok(a.wrapping_sub(b));
                }
            }
            Ok(0)
        },
        "strcmp" => |call| compare_strings(call, Bound::Terminator),
        "strncmp" => |call| compare_strings(call, Bound::Count),
        "memchr" => |call| {
            let start = call.word()?;
            let wanted = call.take(8)?;
            let count = call.word()?;
            for offset in 0..count {
                if call.raw_byte(start, offset)?.frozen() == wanted {
                    return Ok(start + offset);
                }
            }
            Ok(0)
        },
        "strlen" => |call| Ok(measure(call, Bound::Terminator)?.length),
        "strnlen" => |call| Ok(measure(call, Bound::Count)?.length),
        "strdup" | "_strdup" | "__strdup" => |call| duplicate(call, Bound::Terminator),
        "strndup" => |call| duplicate(call, Bound::Count),
        "strchr" => |call| {
            let start = call.word()?;
            let wanted = call.take(8)? as u8;
            let offset = scan(call, start, u64::MAX, |byte| byte == wanted)?;
            Ok(if call.byte(start, offset)? == wanted { start + offset } else { 0 })
        },
        "strrchr" => |call| {
            let Text { start, length, .. } = measure(call, Bound::Terminator)?;
            let wanted = call.take(8)? as u8;
            let found =
                (0..=length).rfind(|&offset| call.byte(start, offset).is_ok_and(|byte| byte == wanted));
            Ok(found.map_or(0, |offset| start + offset))
        },
        "strstr" => |call| {
            let start = call.word()?;
            let pattern = call.string()?;
            let found = memchr::memmem::find(&call.string_at(start, u64::MAX)?, &pattern);
            Ok(found.map_or(0, |offset| start + offset as u64))
        },
        "strpbrk" => |call| {
            let Prefix { start, length } = prefix(call, Members::Stop)?;
            Ok(if call.byte(start, length)? == 0 { 0 } else { start + length })
        },
        "strspn" => |call| Ok(prefix(call, Members::Continue)?.length),
        "strcspn" => |call| Ok(prefix(call, Members::Stop)?.length),
        _ => return find_writer(name),
    })
}

/// Finds a function that writes to its first argument. Only these functions have fortified variants.
pub(super) fn find_writer(name: &str) -> Option<SimpleRoutine> {
    Some(match name {
        "memcpy" => |call| Ok(copy_bytes(call, Overlap::Forbidden)?.start),
        "mempcpy" => |call| Ok(copy_bytes(call, Overlap::Forbidden)?.end),
        "memmove" => |call| Ok(copy_bytes(call, Overlap::Allowed)?.start),
        "memset" => |call| {
            let target = call.word()?;
            let byte = call.take(8)?;
            let count = call.word()?;
            call.check_capacity(count)?;
            call.memory.fill(target, Word::new(byte), count).map(|()| target)
        },
        // Optimised code for macOS calls this function to fill an array.
        "memset_pattern16" => |call| {
            let target = call.word()?;
            let pattern = call.word()?;
            let count = call.word()?;
            let pattern = call.memory.read(pattern, 128)?;
            call.memory.write(target, count, pattern.iter().copied().cycle()).map(|()| 0)
        },
        "strcpy" => |call| Ok(copy_string(call, Bound::Terminator)?.start),
        "stpcpy" => |call| Ok(copy_string(call, Bound::Terminator)?.end),
        "strncpy" => |call| Ok(copy_string(call, Bound::Count)?.start),
        "stpncpy" => |call| Ok(copy_string(call, Bound::Count)?.end),
        "strcat" => |call| append(call, Bound::Terminator),
        "strncat" => |call| append(call, Bound::Count),
        _ => return None,
    })
}

/// What ends a string.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Bound {
    /// Only a zero byte does, as for `strcpy`.
    Terminator,
    /// A zero byte does, or a count in the next argument, as for `strncpy`.
    Count,
}

impl Bound {
    /// The most bytes that the function may read.
    fn take_limit(self, call: &mut LibraryCall) -> Result<u64> {
        match self {
            Self::Terminator => Ok(u64::MAX),
            Self::Count => call.word(),
        }
    }
}

/// A string that is an argument.
struct Text {
    start: u64,
    /// The number of bytes before the first zero, or `limit` if that is less.
    length: u64,
    limit: u64,
}

/// Takes a string, and then its count if it has one, and finds the length of the string.
fn measure(call: &mut LibraryCall, bound: Bound) -> Result<Text> {
    let start = call.word()?;
    let limit = bound.take_limit(call)?;
    Ok(Text { start, length: scan(call, start, limit, |_| false)?, limit })
}

/// The offset of the first byte that is zero or that `stops` the scan, or else `limit`.
fn scan(call: &mut LibraryCall, start: u64, limit: u64, stops: impl Fn(u8) -> bool) -> Result<u64> {
    for offset in 0..limit {
        let byte = call.byte(start, offset)?;
        if byte == 0 || stops(byte) {
            return Ok(offset);
        }
    }
    Ok(limit)
}

/// What the members of a set of bytes do to a scan. All other bytes do the opposite.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Members {
    Continue,
    Stop,
}

struct Prefix {
    start: u64,
    length: u64,
}

/// Takes a string and a set, and gives the part of the string before the first byte that stops the scan.
fn prefix(call: &mut LibraryCall, members: Members) -> Result<Prefix> {
    let start = call.word()?;
    let mut is_member = [false; 256];
    for byte in call.string()? {
        is_member[usize::from(byte)] = true;
    }
    let stops = |byte: u8| is_member[usize::from(byte)] == (members == Members::Stop);
    Ok(Prefix { start, length: scan(call, start, u64::MAX, stops)? })
}

fn compare_strings(call: &mut LibraryCall, bound: Bound) -> Result<u64> {
    let left = call.word()?;
    let right = call.word()?;
    let count = bound.take_limit(call)?;
    for offset in 0..count {
        let a = call.byte(left, offset)?;
        let b = call.byte(right, offset)?;
        if a != b || a == 0 {
            return Ok(u64::from(a).wrapping_sub(b.into()));
        }
    }
    Ok(0)
}

/// Returns the addresses that were written.
fn copy_bytes(call: &mut LibraryCall, overlap: Overlap) -> Result<Range<u64>> {
    let target = call.word()?;
    let source = call.word()?;
    let count = call.word()?;
    call.check_capacity(count)?;
    call.memory.copy(target, source, count, overlap).map(|()| target..target + count)
}

/// Returns the addresses of the copy, without its final zeros.
fn copy_string(call: &mut LibraryCall, bound: Bound) -> Result<Range<u64>> {
    let target = call.word()?;
    let text = measure(call, bound)?;
    let size = if bound == Bound::Count { text.limit } else { text.length + 1 };
    call.check_capacity(size)?;
    write_padded(call, target, &text, size).map(|()| target..target + text.length)
}

fn append(call: &mut LibraryCall, bound: Bound) -> Result<u64> {
    let target = measure(call, Bound::Terminator)?;
    let more = measure(call, bound)?;
    call.check_capacity(target.length + more.length + 1)?;
    write_padded(call, target.start + target.length, &more, more.length + 1).map(|()| target.start)
}

fn duplicate(call: &mut LibraryCall, bound: Bound) -> Result<u64> {
    let text = measure(call, bound)?;
    let copy = call.malloc(text.length + 1)?;
    write_padded(call, copy, &text, text.length + 1).map(|()| copy)
}

/// Writes `size` bytes: the text, and then zeros.
fn write_padded(call: &mut LibraryCall, target: u64, text: &Text, size: u64) -> Result<()> {
    call.memory.check_writable(target, size)?;
    call.memory.copy(target, text.start, text.length, Overlap::Forbidden)?;
    call.memory.fill(target + text.length, Word::ZERO, size - text.length)
}
