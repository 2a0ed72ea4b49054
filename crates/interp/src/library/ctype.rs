//! `ctype.h` in the "C" locale, with the tables that the macros of glibc and macOS read.

use super::{LibraryCall, SimpleRoutine};
use crate::memory::ObjectKind;
use crate::stop::Result;

/// The address of each of glibc's tables, once a run has asked for that table.
#[derive(Default)]
pub struct Tables([Option<u64>; 3]);

#[derive(Clone, Copy)]
enum Table {
    Classes,
    LowerCase,
    UpperCase,
}

/// A class of characters, and its bit in each system's table.
struct Class {
    contains: fn(&u8) -> bool,
    glibc_bit: u32,
    apple_bit: u32,
}

const fn class(contains: fn(&u8) -> bool, glibc_bit: u32, apple_bit: u32) -> Class {
    Class { contains, glibc_bit, apple_bit }
}

const UPPER: Class = class(u8::is_ascii_uppercase, 0x100, 0x8000);
const LOWER: Class = class(u8::is_ascii_lowercase, 0x200, 0x1000);
const ALPHA: Class = class(u8::is_ascii_alphabetic, 0x400, 0x100);
const DIGIT: Class = class(u8::is_ascii_digit, 0x800, 0x400);
const HEX_DIGIT: Class = class(u8::is_ascii_hexdigit, 0x1000, 0x1_0000);
const SPACE: Class = class(|&byte| is_space(byte), 0x2000, 0x4000);
const PRINT: Class = class(|byte| matches!(byte, b' '..=b'~'), 0x4000, 0x4_0000);
const GRAPHIC: Class = class(u8::is_ascii_graphic, 0x8000, 0x800);
const BLANK: Class = class(|byte| matches!(byte, b' ' | b'\t'), 0x1, 0x2_0000);
const CONTROL: Class = class(u8::is_ascii_control, 0x2, 0x200);
const PUNCTUATION: Class = class(u8::is_ascii_punctuation, 0x4, 0x2000);
/// macOS has no bit for this class. Its `isalnum` tests the bits of letters and of digits.
const ALPHANUMERIC: Class = class(u8::is_ascii_alphanumeric, 0x8, 0);
const CLASSES: [Class; 12] =
    [UPPER, LOWER, ALPHA, DIGIT, HEX_DIGIT, SPACE, PRINT, GRAPHIC, BLANK, CONTROL, PUNCTUATION, ALPHANUMERIC];

pub(super) fn find(name: &str) -> Option<SimpleRoutine> {
    Some(match name {
        "isupper" => |call| test(call, UPPER),
        "islower" => |call| test(call, LOWER),
        "isalpha" => |call| test(call, ALPHA),
        "isdigit" => |call| test(call, DIGIT),
        "isxdigit" => |call| test(call, HEX_DIGIT),
        "isspace" => |call| test(call, SPACE),
        "isprint" => |call| test(call, PRINT),
        "isgraph" => |call| test(call, GRAPHIC),
        "isblank" => |call| test(call, BLANK),
        "iscntrl" => |call| test(call, CONTROL),
        "ispunct" => |call| test(call, PUNCTUATION),
        "isalnum" => |call| test(call, ALPHANUMERIC),
        "tolower" | "__tolower" => |call| Ok(to_lower(call.int()?).into()),
        "toupper" | "__toupper" => |call| Ok(to_upper(call.int()?).into()),
        "__ctype_b_loc" => |call| glibc_table(call, Table::Classes),
        "__ctype_tolower_loc" => |call| glibc_table(call, Table::LowerCase),
        "__ctype_toupper_loc" => |call| glibc_table(call, Table::UpperCase),
        "__maskrune" => |call| Ok(u64::from(apple_bits(call.int()?)) & call.take(32)?),
        _ => return None,
    })
}

/// The bytes of the locale that the macros of macOS read: a header, and then the tables of classes, of lower case
/// and of upper case.
pub(super) fn variable(name: &str) -> Option<Vec<u8>> {
    const HEADER_BYTES: usize = 60;
    (name == "_DefaultRuneLocale").then(|| {
        let entries = [apple_bits, to_lower, to_upper].into_iter().flat_map(|entry| (0..256).map(entry));
        std::iter::repeat_n(0, HEADER_BYTES).chain(entries.flat_map(u32::to_le_bytes)).collect()
    })
}

/// C's `isspace`. Rust's `is_ascii_whitespace` differs, since it leaves out the vertical tab.
pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn test(call: &mut LibraryCall, class: Class) -> Result<u64> {
    let is_member = u8::try_from(call.int()?).is_ok_and(|byte| (class.contains)(&byte));
    Ok(if is_member { class.glibc_bit.into() } else { 0 })
}

/// The bits of all the classes that a character is in.
fn bits(character: i32, bit_of: fn(&Class) -> u32) -> u32 {
    let Ok(byte) = u8::try_from(character) else { return 0 };
    CLASSES.iter().filter(|class| (class.contains)(&byte)).map(bit_of).sum()
}

fn glibc_bits(character: i32) -> u32 {
    bits(character, |class| class.glibc_bit)
}

fn apple_bits(character: i32) -> u32 {
    bits(character, |class| class.apple_bit)
}

fn to_lower(character: i32) -> u32 {
    change_case(character, u8::to_ascii_lowercase)
}

fn to_upper(character: i32) -> u32 {
    change_case(character, u8::to_ascii_uppercase)
}

/// glibc takes a negative `char`, other than `EOF`, for the byte with the same bits.
fn change_case(character: i32, change: fn(&u8) -> u8) -> u32 {
    match character {
        -128..=-2 | 0..=255 => change(&(character as u8)).into(),
        _ => character as u32,
    }
}

/// Gives the address of a pointer into a table, as `__ctype_b_loc` does. The table has entries from -128 to 255, so
/// that a signed `char` can index it, and the pointer points at the entry for 0.
fn glibc_table(call: &mut LibraryCall, table: Table) -> Result<u64> {
    if let Some(address) = call.library.character_tables.0[table as usize] {
        return Ok(address);
    }
    let entry = match table {
        Table::Classes => glibc_bits,
        Table::LowerCase => to_lower,
        Table::UpperCase => to_upper,
    };
    let entry_bytes = if matches!(table, Table::Classes) { 2 } else { 4 };
    let entries: Vec<u8> = (-128..256)
        .flat_map(|character| entry(character).to_le_bytes().into_iter().take(entry_bytes))
        .collect();
    let zero =
        call.memory.allocate_bytes(ObjectKind::Global, &entries, call.span)? + 128 * entry_bytes as u64;
    let address = call.memory.allocate_bytes(ObjectKind::Global, &zero.to_le_bytes(), call.span)?;
    Ok(*call.library.character_tables.0[table as usize].insert(address))
}
