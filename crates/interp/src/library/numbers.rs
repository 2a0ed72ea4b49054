//! The integers of `stdlib.h`: absolute values, conversions from text, and `rand`.

use std::collections::VecDeque;

use phiground_ir::System;
use phiground_ir::eval::Scalar;

use super::ctype::is_space;
use super::{LibraryCall, SimpleRoutine};
use crate::stop::{Result, Stop};
use crate::word::{Word, mask};

pub(super) fn find(name: &str) -> Option<SimpleRoutine> {
    Some(match name {
        "abs" => |call| absolute(call, 32),
        "labs" => |call| absolute(call, call.library.target.long_bits),
        "llabs" | "imaxabs" => |call| absolute(call, 64),
        "atoi" | "atol" => |call| Ok(read_decimal(call)?.signed(call.library.target.long_bits)),
        "atoll" | "_atoi64" => |call| Ok(read_decimal(call)?.signed(64)),
        "rand" => |call| {
            let system = call.library.target.system;
            Ok(call.library.random.get_or_insert_with(|| Random::new(system, 1)).next().into())
        },
        "srand" => |call| {
            call.library.random = Some(Random::new(call.library.target.system, call.int()?));
            Ok(0)
        },
        // Under these names glibc follows C23, which adds the prefix `0b`.
        _ if let Some(name) = name.strip_prefix("__isoc23_") => return find_conversion::<true>(name),
        _ => return find_conversion::<false>(name),
    })
}

fn find_conversion<const IS_C23: bool>(name: &str) -> Option<SimpleRoutine> {
    Some(match name {
        "strtol" => |call| Ok(convert::<IS_C23>(call)?.signed(call.library.target.long_bits)),
        "strtoul" => |call| Ok(convert::<IS_C23>(call)?.unsigned(call.library.target.long_bits)),
        "strtoll" | "strtoimax" | "_strtoi64" => |call| Ok(convert::<IS_C23>(call)?.signed(64)),
        "strtoull" | "strtoumax" | "_strtoui64" => |call| Ok(convert::<IS_C23>(call)?.unsigned(64)),
        _ => return None,
    })
}

fn absolute(call: &mut LibraryCall, width: u32) -> Result<u64> {
    Ok(Scalar::new(call.take(width)?.into(), width).signed().unsigned_abs() as u64)
}

/// Whether a number may start with `0x` alone, or also with `0b`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Prefixes {
    Hex,
    HexAndBinary,
}

/// The number at the start of a text.
struct ParsedInteger {
    value: i128,
    /// The number of bytes read, or zero if the text starts with no number.
    length: u64,
}

impl ParsedInteger {
    fn signed(&self, width: u32) -> u64 {
        let max = i128::from(mask(width - 1));
        self.value.clamp(!max, max) as u64
    }

    /// As in `strtoul`, a number whose magnitude is too large gives the maximum, and any other negative number wraps.
    fn unsigned(&self, width: u32) -> u64 {
        if self.value.abs() > mask(width).into() { mask(width) } else { self.value as u64 }
    }
}

fn read_decimal(call: &mut LibraryCall) -> Result<ParsedInteger> {
    let start = call.word()?;
    read_integer(call, start, 10, Prefixes::Hex)
}

/// Takes the arguments of `strtol`, reads the number, and stores where the number ends.
fn convert<const IS_C23: bool>(call: &mut LibraryCall) -> Result<ParsedInteger> {
    let prefixes = if IS_C23 { Prefixes::HexAndBinary } else { Prefixes::Hex };
    let start = call.word()?;
    let end = call.word()?;
    let base = call.int()?;
    if !matches!(base, 0 | 2..=36) {
        return Err(Stop::unsupported(format_args!("a conversion in base {base}")));
    }
    let parsed = read_integer(call, start, base as u32, prefixes)?;
    if end != 0 {
        call.memory.store(end, 64, Word::new(start + parsed.length))?;
    }
    Ok(parsed)
}

/// Reads no further than the first byte that cannot belong to the number.
fn read_integer(
    call: &mut LibraryCall,
    start: u64,
    mut base: u32,
    prefixes: Prefixes,
) -> Result<ParsedInteger> {
    let mut byte = |offset: u64| call.byte(start, offset);
    let mut at = 0;
    while is_space(byte(at)?) {
        at += 1;
    }
    let sign = byte(at)?;
    at += u64::from(matches!(sign, b'+' | b'-'));
    if byte(at)? == b'0' {
        let prefixed_base = match byte(at + 1)?.to_ascii_lowercase() {
            b'x' => Some(16),
            b'b' if prefixes == Prefixes::HexAndBinary => Some(2),
            _ => None,
        };
        match prefixed_base {
            Some(prefixed)
                if [0, prefixed].contains(&base) && char::from(byte(at + 2)?).is_digit(prefixed) =>
            {
                base = prefixed;
                at += 2;
            }
            _ if base == 0 => base = 8,
            _ => {}
        }
    } else if base == 0 {
        base = 10;
    }
    let mut parsed = ParsedInteger { value: 0, length: 0 };
    while let Some(digit) = char::from(byte(at)?).to_digit(base) {
        at += 1;
        parsed = ParsedInteger {
            value: parsed.value.saturating_mul(base.into()).saturating_add(digit.into()),
            length: at,
        };
    }
    if sign == b'-' {
        parsed.value = -parsed.value;
    }
    Ok(parsed)
}

/// The generator behind the target's `rand`, so that its numbers stay within that system's `RAND_MAX`.
pub enum Random {
    /// glibc adds two of its last 31 numbers.
    Additive(VecDeque<u32>),
    /// macOS has the generator of Park and Miller.
    Multiplicative(u32),
    /// Windows has a linear congruential generator, and gives 15 bits of it.
    Linear(u32),
}

impl Random {
    fn new(system: System, seed: i32) -> Self {
        match system {
            System::Apple => Self::Multiplicative(if seed == 0 { 123_459_876 } else { seed as u32 }),
            System::Windows => Self::Linear(seed as u32),
            System::Other | System::OtherUnix => {
                let first = if seed == 0 { 1 } else { seed.into() };
                let numbers = std::iter::successors(Some(first), |&last| Some(park_miller(last)));
                let mut recent: VecDeque<u32> = numbers.take(31).map(|number| number as u32).collect();
                recent.rotate_left(3);
                let mut random = Self::Additive(recent);
                for _ in 0..310 {
                    random.next();
                }
                random
            }
        }
    }

    fn next(&mut self) -> u32 {
        match self {
            Self::Additive(recent) => {
                recent[0] = recent[0].wrapping_add(recent[28]);
                recent.rotate_left(1);
                recent[30] >> 1
            }
            Self::Multiplicative(state) => {
                *state = park_miller((*state).into()) as u32;
                *state
            }
            Self::Linear(state) => {
                *state = state.wrapping_mul(214_013).wrapping_add(2_531_011);
                *state >> 16 & 0x7fff
            }
        }
    }
}

fn park_miller(last: i64) -> i64 {
    (last * 16807).rem_euclid(i32::MAX.into())
}
