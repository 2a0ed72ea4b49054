//! The heap, the ways to end, and numbers.

use std::collections::VecDeque;

use super::{Call, Plain};
use crate::memory::Kind;
use crate::stop::{Cause, Result, Stop};
use crate::word::Word;

pub(super) fn find(name: &str) -> Option<Plain> {
    Some(match name {
        // With C++'s `new` and `new[]`.
        "malloc" | "_Znwm" | "_Znam" => {
            |call| call.long().and_then(|size| call.allocate(size, Word::UNINITIALISED))
        }
        "aligned_alloc" => {
            |call| call.long().and(call.long()).and_then(|size| call.allocate(size, Word::UNINITIALISED))
        }
        "calloc" => |call| {
            let size = call.long()?.saturating_mul(call.long()?);
            call.allocate(size, Word::ZERO)
        },
        "realloc" => reallocate,
        "free" | "_ZdlPv" | "_ZdlPvm" | "_ZdaPv" | "_ZdaPvm" => |call| match call.long()? {
            0 => Ok(0),
            address => call.memory.free(address).map(|()| 0),
        },
        "exit" | "_exit" | "_Exit" => |call| Err(Stop::Exit(call.int()?)),
        "abort" => |_| Err(Stop::new(Cause::Aborted, "the program calls abort")),
        "__assert_fail" => |call| {
            let message = format!("an assertion fails: {}", String::from_utf8_lossy(&call.string()?));
            Err(Stop::new(Cause::Aborted, message))
        },
        "abs" => |call| Ok(call.int()?.unsigned_abs().into()),
        "labs" | "llabs" => |call| Ok((call.long()? as i64).unsigned_abs()),
        "atoi" | "atol" | "atoll" => |call| Ok(to_signed(read_integer(&call.string()?, 10).0)),
        "strtol" | "strtoll" | "__isoc23_strtol" | "__isoc23_strtoll" => {
            |call| string_to_integer(call).map(to_signed)
        }
        "strtoul" | "strtoull" | "__isoc23_strtoul" | "__isoc23_strtoull" => |call| {
            string_to_integer(call)
                .map(|number| if number.abs() > u64::MAX.into() { u64::MAX } else { number as u64 })
        },
        "rand" => |call| Ok(call.library.random.get_or_insert_with(|| Random::new(1)).next().into()),
        "srand" => |call| {
            call.library.random = Some(Random::new(call.int()?));
            Ok(0)
        },
        _ => return None,
    })
}

impl Call<'_> {
    /// Where a real heap would give a null pointer, so does this one.
    pub(super) fn allocate(&mut self, size: u64, fill: Word) -> Result<u64> {
        const ADDRESS_SPACE: u64 = 1 << 47;
        if size >= ADDRESS_SPACE { Ok(0) } else { self.memory.allocate(Kind::Heap, size, fill, self.span) }
    }
}

fn reallocate(call: &mut Call) -> Result<u64> {
    let (old, size) = (call.long()?, call.long()?);
    if old == 0 {
        return call.allocate(size, Word::UNINITIALISED);
    }
    let new = if size == 0 { 0 } else { call.allocate(size, Word::UNINITIALISED)? };
    if new != 0 || size == 0 {
        call.memory.relocate(new, old)?;
    }
    Ok(new)
}

fn string_to_integer(call: &mut Call) -> Result<i128> {
    let (start, end, base) = (call.long()?, call.long()?, call.int()?);
    let (number, length) = read_integer(&call.string_at(start, u64::MAX)?, base as u32);
    if end != 0 {
        call.memory.store(end, 64, Word::new(start + length as u64))?;
    }
    Ok(number)
}

fn to_signed(number: i128) -> u64 {
    number.clamp(i64::MIN.into(), i64::MAX.into()) as u64
}

/// The number at the start of a text, and how many bytes it takes.
fn read_integer(text: &[u8], base: u32) -> (i128, usize) {
    let (sign, rest) = match text.trim_ascii_start() {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] | rest => (1, rest),
    };
    let (base, rest) = match (base, rest) {
        (0 | 16, [b'0', b'x' | b'X', first, ..]) if first.is_ascii_hexdigit() => (16, &rest[2..]),
        (0, [b'0', ..]) => (8, rest),
        (0, _) => (10, rest),
        (2..=36, _) => (base, rest),
        _ => return (0, 0),
    };
    let digits = rest.iter().map_while(|&byte| char::from(byte).to_digit(base));
    let append = |number: i128, digit: u32| number.saturating_mul(base.into()).saturating_add(digit.into());
    match digits.clone().count() {
        0 => (0, 0),
        count => (sign * digits.fold(0, append), text.len() - rest.len() + count),
    }
}

/// The additive generator behind glibc's `rand`, so that a program prints the same here and natively.
pub struct Random(VecDeque<u32>);

impl Random {
    fn new(seed: i32) -> Self {
        let next = |&last: &i64| Some((last * 16807).rem_euclid(i32::MAX.into()));
        let first = std::iter::successors(Some(if seed == 0 { 1 } else { seed.into() }), next);
        let mut random = Self(first.take(31).map(|number| number as u32).collect());
        random.0.rotate_left(3);
        for _ in 0..310 {
            random.next();
        }
        random
    }

    fn next(&mut self) -> u32 {
        self.0[0] = self.0[0].wrapping_add(self.0[28]);
        self.0.rotate_left(1);
        self.0[30] >> 1
    }
}
