//! `string.h`. Strings stay in the program's memory, and are read no further than C would read them.

use std::ops::Range;

use super::{LibraryCall, SimpleRoutine};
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
        "strcmp" => |call| compare_strings(call, false),
        "strncmp" => |call| compare_strings(call, true),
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
        "strlen" => |call| Ok(measure(call, false)?.length),
        "strnlen" => |call| Ok(measure(call, true)?.length),
        "strdup" | "_strdup" | "__strdup" => |call| duplicate(call, false),
        "strndup" => |call| duplicate(call, true),
        "strchr" => |call| {
            let start = call.word()?;
            let wanted = call.take(8)? as u8;
            let offset = scan(call, start, u64::MAX, |byte| byte == wanted)?;
            Ok(if call.byte(start, offset)? == wanted { start + offset } else { 0 })
        },
        "strrchr" => |call| {
            let Text { start, length, .. } = measure(call, false)?;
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
            let (start, length) = span(call, false)?;
            Ok(if call.byte(start, length)? == 0 { 0 } else { start + length })
        },
        "strspn" => |call| Ok(span(call, true)?.1),
        "strcspn" => |call| Ok(span(call, false)?.1),
        _ => return find_writer(name),
    })
}

/// The functions that write to their first argument. Each has a fortified twin.
pub(super) fn find_writer(name: &str) -> Option<SimpleRoutine> {
    Some(match name {
        "memcpy" => |call| Ok(copy_bytes(call, false)?.start),
        "mempcpy" => |call| Ok(copy_bytes(call, false)?.end),
        "memmove" => |call| Ok(copy_bytes(call, true)?.start),
        "memset" => |call| {
            let target = call.word()?;
            let byte = call.take(8)?;
            let count = call.word()?;
            call.check_capacity(count)?;
            call.memory.fill(target, Word::new(byte), count).map(|()| target)
        },
        // Optimised code for macOS fills arrays with this.
        "memset_pattern16" => |call| {
            let target = call.word()?;
            let pattern = call.word()?;
            let count = call.word()?;
            let pattern = call.memory.read(pattern, 128)?;
            call.memory.write(target, count, pattern.iter().copied().cycle()).map(|()| 0)
        },
        "strcpy" => |call| Ok(copy_string(call, false)?.start),
        "stpcpy" => |call| Ok(copy_string(call, false)?.end),
        "strncpy" => |call| Ok(copy_string(call, true)?.start),
        "stpncpy" => |call| Ok(copy_string(call, true)?.end),
        "strcat" => |call| append(call, false),
        "strncat" => |call| append(call, true),
        _ => return None,
    })
}

/// A string that is an argument.
struct Text {
    start: u64,
    /// The number of bytes before the first zero, or `limit` if that is less.
    length: u64,
    limit: u64,
}

/// Takes a string and, if it `is_bounded`, the most bytes to read of it.
fn measure(call: &mut LibraryCall, is_bounded: bool) -> Result<Text> {
    let start = call.word()?;
    let limit = if is_bounded { call.word()? } else { u64::MAX };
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

/// Takes a string and a set. Returns the string's start, and the length of its first stretch that is all
/// inside the set, or all outside.
fn span(call: &mut LibraryCall, is_inside: bool) -> Result<(u64, u64)> {
    let start = call.word()?;
    let mut is_member = [false; 256];
    for byte in call.string()? {
        is_member[usize::from(byte)] = true;
    }
    Ok((start, scan(call, start, u64::MAX, |byte| is_member[usize::from(byte)] != is_inside)?))
}

fn compare_strings(call: &mut LibraryCall, is_bounded: bool) -> Result<u64> {
    let left = call.word()?;
    let right = call.word()?;
    let count = if is_bounded { call.word()? } else { u64::MAX };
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
fn copy_bytes(call: &mut LibraryCall, may_overlap: bool) -> Result<Range<u64>> {
    let target = call.word()?;
    let source = call.word()?;
    let count = call.word()?;
    call.check_capacity(count)?;
    call.memory.copy(target, source, count, may_overlap).map(|()| target..target + count)
}

/// Returns the addresses of the copy, without its final zeros.
fn copy_string(call: &mut LibraryCall, is_bounded: bool) -> Result<Range<u64>> {
    let target = call.word()?;
    let text = measure(call, is_bounded)?;
    let size = if is_bounded { text.limit } else { text.length + 1 };
    call.check_capacity(size)?;
    place(call, target, &text, size).map(|()| target..target + text.length)
}

fn append(call: &mut LibraryCall, is_bounded: bool) -> Result<u64> {
    let target = measure(call, false)?;
    let more = measure(call, is_bounded)?;
    call.check_capacity(target.length + more.length + 1)?;
    place(call, target.start + target.length, &more, more.length + 1).map(|()| target.start)
}

fn duplicate(call: &mut LibraryCall, is_bounded: bool) -> Result<u64> {
    let text = measure(call, is_bounded)?;
    let copy = call.malloc(text.length + 1)?;
    place(call, copy, &text, text.length + 1).map(|()| copy)
}

/// Writes `size` bytes: the text, and then zeros.
fn place(call: &mut LibraryCall, target: u64, text: &Text, size: u64) -> Result<()> {
    call.memory.check_writable(target, size)?;
    call.memory.copy(target, text.start, text.length, false)?;
    call.memory.fill(target + text.length, Word::ZERO, size - text.length)
}
