//! The syntax of what follows the word of an attribute, as in `memory(argmem: read)`.
//!
//! The text is printed back as it stands, so it must be what LLVM reads. Each function here takes a cursor that
//! stands after the word.

use crate::cursor::{ByteSet, Cursor, Parse, fail};

const ACCESSES: &[&str] = &["none", "read", "write", "readwrite"];
const LOCATIONS: &[&str] = &["argmem", "inaccessiblemem", "errnomem", "target_mem0", "target_mem1"];
const CAPTURES: &[&str] = &["none", "address", "address_is_null", "provenance", "read_provenance"];
const ALLOCATION_KINDS: &[&str] = &["alloc", "realloc", "free"];
const ALLOCATION_DETAILS: &[&str] = &["uninitialized", "zeroed", "aligned"];
#[rustfmt::skip]
const FLOAT_CLASSES: &[&str] = &[
    "all", "nan", "snan", "qnan", "inf", "ninf", "pinf", "norm", "nnorm", "pnorm", "sub", "nsub", "psub", "zero",
    "nzero", "pzero",
];
/// The string attributes whose value, if they have one, is `true` or `false`.
#[rustfmt::skip]
const BOOLEAN_ATTRIBUTES: &[&str] = &[
    "approx-func-fp-math", "less-precise-fpmad", "no-infs-fp-math", "no-inline-line-tables", "no-jump-tables",
    "no-nans-fp-math", "no-signed-zeros-fp-math", "profile-sample-accurate", "use-sample-profile",
];

/// Checks the arguments of the attribute `word`. Inside an attribute group, alignments are written with `=`.
pub fn check_arguments(word: &str, mut cursor: Cursor, is_in_group: bool) -> Parse {
    let cursor = &mut cursor;
    match word {
        "align" | "alignstack" if is_in_group => {
            return cursor.expect("=").and_then(|()| power_of_two(cursor)).map(drop);
        }
        "uwtable" if cursor.peek() != b'(' => return no_arguments(word, cursor),
        "alignstack"
        | "allockind"
        | "allocsize"
        | "captures"
        | "dereferenceable"
        | "dereferenceable_or_null"
        | "initializes"
        | "memory"
        | "nofpclass"
        | "range"
        | "uwtable"
        | "vscale_range" => cursor.expect("(")?,
        "align" | "preallocated" => return Ok(()),
        _ => return no_arguments(word, cursor),
    }
    let start = cursor.position();
    let broken_rule = match word {
        "alignstack" => power_of_two(cursor).map(|_| None)?,
        "uwtable" => one_of(cursor, &["sync", "async"]).map(|_| None)?,
        "memory" => memory(cursor).map(|()| None)?,
        "captures" => captures(cursor)?,
        "nofpclass" => float_classes(cursor)?,
        "range" => range(cursor)?,
        "initializes" => initialised_ranges(cursor)?,
        "allockind" => {
            let kinds: Vec<&str> = cursor.quoted()?.split(',').collect();
            let count = |words: &[&str]| kinds.iter().filter(|kind| words.contains(kind)).count();
            (count(ALLOCATION_KINDS) != 1 || count(ALLOCATION_DETAILS) + 1 != kinds.len()).then_some(
                "this needs one of alloc, realloc and free, and may add uninitialized, zeroed and aligned",
            )
        }
        "allocsize" => {
            let size = cursor.natural::<u32>("the position of a parameter")?;
            (cursor.eat(",") && cursor.natural::<u32>("the position of a parameter")? == size)
                .then_some("the size and the count must be different parameters")
        }
        "vscale_range" => {
            let least = power_of_two(cursor)?;
            let most = if cursor.eat(",") { cursor.natural("a number")? } else { least };
            (most != 0 && (most < least || !most.is_power_of_two()))
                .then_some("the maximum must be 0, or a power of two that is no less than the minimum")
        }
        _ => (cursor.natural::<u64>("a number of bytes")? == 0).then_some("the number of bytes cannot be 0"),
    };
    match broken_rule {
        Some(rule) => fail(cursor.span_from(start), rule),
        None => cursor.expect(")"),
    }
}

/// What the value of a function's attribute `"key"="value"` should be, if LLVM knows the key and the value is
/// wrong.
pub fn broken_string_rule(key: &str, value: &str) -> Option<&'static str> {
    let is_denormal_mode = |mode| ["", "ieee", "preserve-sign", "positive-zero", "dynamic"].contains(&mode);
    let (holds, rule) = match key {
        "frame-pointer" => (
            ["all", "non-leaf", "non-leaf-no-reserve", "reserved", "none"].contains(&value),
            "all, non-leaf, non-leaf-no-reserve, reserved or none",
        ),
        "denormal-fp-math" | "denormal-fp-math-f32" => {
            (value.split(',').all(is_denormal_mode), "ieee, preserve-sign, positive-zero or dynamic")
        }
        "warn-stack-size" | "patchable-function-entry" | "patchable-function-prefix" => {
            (value.parse::<u32>().is_ok(), "a number")
        }
        _ => (!BOOLEAN_ATTRIBUTES.contains(&key) || ["", "true", "false"].contains(&value), "true or false"),
    };
    (!holds).then_some(rule)
}

fn no_arguments(word: &str, cursor: &Cursor) -> Parse {
    match cursor.peek() {
        b'(' | b'=' => cursor.expected(&format!("nothing more after {word}")),
        _ => Ok(()),
    }
}

fn one_of<'a>(cursor: &mut Cursor<'a>, words: &[&str]) -> Parse<&'a str> {
    if words.contains(&cursor.peek_word()) {
        Ok(cursor.take(&ByteSet::WORD))
    } else {
        cursor.expected(&format!("one of {}", words.join(", ")))
    }
}

fn power_of_two(cursor: &mut Cursor) -> Parse<u64> {
    let start = cursor.position();
    let number = cursor.natural::<u64>("a power of two")?;
    if number.is_power_of_two() {
        Ok(number)
    } else {
        fail(cursor.span_from(start), "this must be a power of two")
    }
}

fn signed(cursor: &mut Cursor) -> Parse<i128> {
    let is_negative = cursor.eat("-");
    let magnitude = cursor.natural::<u128>("an integer")? as i128;
    Ok(if is_negative { magnitude.wrapping_neg() } else { magnitude })
}

/// Reads the inside of `memory(...)`. The access to all other memory comes before the accesses to single locations.
fn memory(cursor: &mut Cursor) -> Parse {
    let mut has_location = false;
    loop {
        if has_location || !ACCESSES.contains(&cursor.peek_word()) {
            has_location = true;
            one_of(cursor, LOCATIONS)?;
            cursor.expect(":")?;
        }
        one_of(cursor, ACCESSES)?;
        if !cursor.eat(",") {
            return Ok(());
        }
    }
}

/// Reads the inside of `captures(...)`, and returns the rule that it breaks, if any. The functions below do
/// likewise.
fn captures(cursor: &mut Cursor) -> Parse<Option<&'static str>> {
    let mut components = Vec::new();
    loop {
        if cursor.eat("ret") {
            cursor.expect(":")?;
            components.clear();
        }
        components.push(one_of(cursor, CAPTURES)?);
        if components.len() > 1 && [components[0], components[components.len() - 1]].contains(&"none") {
            return Ok(Some("none cannot be listed with anything else"));
        }
        if !cursor.eat(",") {
            return Ok(None);
        }
    }
}

fn float_classes(cursor: &mut Cursor) -> Parse<Option<&'static str>> {
    if cursor.peek().is_ascii_digit() {
        let mask = cursor.natural::<u32>("a mask")?;
        return Ok((!(1..1024).contains(&mask)).then_some("a mask of float classes is from 1 to 1023"));
    }
    one_of(cursor, FLOAT_CLASSES)?;
    while cursor.peek() != b')' {
        one_of(cursor, FLOAT_CLASSES)?;
    }
    Ok(None)
}

fn range(cursor: &mut Cursor) -> Parse<Option<&'static str>> {
    let Some(width) = cursor.peek_word().strip_prefix('i').and_then(|digits| digits.parse::<u32>().ok())
    else {
        return cursor.expected("an integer type");
    };
    cursor.take(&ByteSet::WORD);
    // The bounds of wider types would overflow the arithmetic below, so they are not checked.
    if width > 126 {
        cursor.skip_to(|byte| byte == b')');
        return Ok(None);
    }
    let from = signed(cursor)?;
    cursor.expect(",")?;
    let to = signed(cursor)?;
    let count = 1i128 << width;
    Ok(if [from, to].iter().any(|bound| !(-count / 2..count).contains(bound)) {
        Some("a bound of this range does not fit its type")
    } else {
        (from != 0 && (from - to) % count == 0)
            .then_some("the bounds of a range must differ, unless both are 0")
    })
}

fn initialised_ranges(cursor: &mut Cursor) -> Parse<Option<&'static str>> {
    let mut last_end = None;
    loop {
        cursor.expect("(")?;
        let from = signed(cursor)?;
        cursor.expect(",")?;
        let to = signed(cursor)?;
        cursor.expect(")")?;
        if from >= to || last_end.replace(to) >= Some(from) {
            return Ok(Some("these ranges must rise, with a gap between any two"));
        }
        if !cursor.eat(",") {
            return Ok(None);
        }
    }
}
