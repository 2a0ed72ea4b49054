//! `string.h` and `ctype.h`.

use super::{Call, Plain};
use crate::memory::Kind;
use crate::stop::Result;
use crate::word::Word;

pub(super) fn find(name: &str) -> Option<Plain> {
    Some(match name {
        "memcpy" => |call| copy(call, false),
        "memmove" => |call| copy(call, true),
        "memset" => |call| {
            let (target, byte, count) = (call.long()?, call.take(8)?, call.long()?);
            call.memory.fill(target, Word::new(byte), count).map(|()| target)
        },
        "memcmp" | "bcmp" => |call| compare(call, true, false),
        "strcmp" => |call| compare(call, false, true),
        "strncmp" => |call| compare(call, true, true),
        "memchr" => |call| {
            let (start, wanted, count) = (call.long()?, call.take(8)? as u8, call.long()?);
            for offset in 0..count {
                if call.byte(start, offset)? == wanted {
                    return Ok(start + offset);
                }
            }
            Ok(0)
        },
        "strlen" => |call| Ok(call.string()?.len() as u64),
        "strnlen" => |call| Ok(bounded_string(call)?.0.len() as u64),
        "strcpy" => |call| {
            let (target, text) = (call.long()?, call.string()?);
            call.write_string(target, &text).map(|()| target)
        },
        "strncpy" => |call| {
            let (target, (text, count)) = (call.long()?, bounded_string(call)?);
            call.memory.fill(target, Word::ZERO, count)?;
            call.memory.write_bytes(target, &text).map(|()| target)
        },
        "strcat" => |call| append(call, |call| call.string()),
        "strncat" => |call| append(call, |call| Ok(bounded_string(call)?.0)),
        "strdup" => |call| {
            let text = [call.string()?, vec![0]].concat();
            call.memory.allocate_bytes(Kind::Heap, &text, call.span)
        },
        "strchr" => |call| {
            search(call, |call, text| call.take(8).map(|it| text.iter().position(|&byte| byte == it as u8)))
        },
        "strrchr" => |call| {
            search(call, |call, text| call.take(8).map(|it| text.iter().rposition(|&byte| byte == it as u8)))
        },
        "strstr" => |call| search(call, |call, text| Ok(memchr::memmem::find(text, &call.string()?))),
        "strpbrk" => |call| {
            search(call, |call, text| call.string().map(|set| text.iter().position(|it| set.contains(it))))
        },
        "strspn" => |call| span(call, true),
        "strcspn" => |call| span(call, false),
        "tolower" => |call| change_case(call, u8::to_ascii_lowercase),
        "toupper" => |call| change_case(call, u8::to_ascii_uppercase),
        "isupper" => is_in::<UPPER>,
        "islower" => is_in::<LOWER>,
        "isalpha" => is_in::<ALPHA>,
        "isdigit" => is_in::<DIGIT>,
        "isxdigit" => is_in::<HEX_DIGIT>,
        "isspace" => is_in::<SPACE>,
        "isprint" => is_in::<PRINT>,
        "ispunct" => is_in::<PUNCTUATION>,
        "isalnum" => is_in::<ALPHANUMERIC>,
        "__ctype_b_loc" => class_table,
        _ => return None,
    })
}

fn copy(call: &mut Call, may_overlap: bool) -> Result<u64> {
    let (target, source, count) = (call.long()?, call.long()?, call.long()?);
    call.memory.copy(target, source, count, may_overlap).map(|()| target)
}

fn compare(call: &mut Call, is_bounded: bool, ends_at_zero: bool) -> Result<u64> {
    let (left, right, count) = (call.long()?, call.long()?, if is_bounded { call.long()? } else { u64::MAX });
    for offset in 0..count {
        let (a, b) = (call.byte(left, offset)?, call.byte(right, offset)?);
        if a != b || (a == 0 && ends_at_zero) {
            return Ok(u64::from(a).wrapping_sub(b.into()));
        }
    }
    Ok(0)
}

/// Takes a string and the most bytes to read of it.
fn bounded_string(call: &mut Call) -> Result<(Vec<u8>, u64)> {
    let (address, count) = (call.long()?, call.long()?);
    Ok((call.string_at(address, count)?, count))
}

fn append(call: &mut Call, more: fn(&mut Call) -> Result<Vec<u8>>) -> Result<u64> {
    let (target, more) = (call.long()?, more(call)?);
    let end = target + call.string_at(target, u64::MAX)?.len() as u64;
    call.write_string(end, &more).map(|()| target)
}

/// `position` sees the first argument with its final zero.
fn search(call: &mut Call, position: fn(&mut Call, &[u8]) -> Result<Option<usize>>) -> Result<u64> {
    let start = call.long()?;
    let text = [call.string_at(start, u64::MAX)?, vec![0]].concat();
    Ok(position(call, &text)?.map_or(0, |offset| start + offset as u64))
}

fn span(call: &mut Call, is_inside: bool) -> Result<u64> {
    let (text, set) = (call.string()?, call.string()?);
    Ok(text.iter().take_while(|byte| set.contains(byte) == is_inside).count() as u64)
}

fn change_case(call: &mut Call, change: fn(&u8) -> u8) -> Result<u64> {
    let character = call.int()?;
    Ok(u8::try_from(character).map_or(character as u64, |byte| change(&byte).into()))
}

// The macros of glibc's `ctype.h` test these bits in a table.
const BLANK: u16 = 0x1;
const CONTROL: u16 = 0x2;
const PUNCTUATION: u16 = 0x4;
const ALPHANUMERIC: u16 = 0x8;
const UPPER: u16 = 0x100;
const LOWER: u16 = 0x200;
const ALPHA: u16 = 0x400;
const DIGIT: u16 = 0x800;
const HEX_DIGIT: u16 = 0x1000;
const SPACE: u16 = 0x2000;
const PRINT: u16 = 0x4000;
const GRAPHIC: u16 = 0x8000;

fn classes(character: i32) -> u16 {
    let Ok(byte) = u8::try_from(character) else { return 0 };
    let tests = [
        (BLANK, matches!(byte, b' ' | b'\t')),
        (CONTROL, byte.is_ascii_control()),
        (PUNCTUATION, byte.is_ascii_punctuation()),
        (ALPHANUMERIC, byte.is_ascii_alphanumeric()),
        (UPPER, byte.is_ascii_uppercase()),
        (LOWER, byte.is_ascii_lowercase()),
        (ALPHA, byte.is_ascii_alphabetic()),
        (DIGIT, byte.is_ascii_digit()),
        (HEX_DIGIT, byte.is_ascii_hexdigit()),
        (SPACE, matches!(byte, b' ' | b'\t'..=b'\r')),
        (PRINT, matches!(byte, b' '..=b'~')),
        (GRAPHIC, byte.is_ascii_graphic()),
    ];
    tests.into_iter().filter(|test| test.1).map(|test| test.0).sum()
}

fn is_in<const CLASS: u16>(call: &mut Call) -> Result<u64> {
    Ok((classes(call.int()?) & CLASS).into())
}

/// The address of a pointer to the entry for 0, in a table that starts at -128.
fn class_table(call: &mut Call) -> Result<u64> {
    if let Some(address) = call.library.character_classes {
        return Ok(address);
    }
    let entries: Vec<u8> = (-128..256).flat_map(|character| classes(character).to_le_bytes()).collect();
    let zero = call.memory.allocate_bytes(Kind::Global, &entries, call.span)? + 256;
    let address = call.memory.allocate_bytes(Kind::Global, &zero.to_le_bytes(), call.span)?;
    Ok(*call.library.character_classes.insert(address))
}
