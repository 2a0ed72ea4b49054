//! Reading LLVM's list of constraints, such as `=&r,=*m,0,ir,~{memory}`.
//!
//! A constraint is a prefix and some *codes*, each of which names a kind of place that will do for the operand. A `|`
//! separates *alternatives*. A statement takes the same alternative for all of its operands.

use std::ops::RangeInclusive;

use regalloc2::{PReg, PRegSet};

use crate::attributes::quote;
use crate::machine::Cond;
use crate::machine::registers::{self, RAX, RBX, RCX, RDI, RDX, RSI, RSP};

pub struct Constraints<'a> {
    pub operands: Vec<Constraint<'a>>,
    pub clobbers: PRegSet,
}

pub struct Constraint<'a> {
    pub text: &'a str,
    pub is_output: bool,
    /// Whether the template writes the output before it has read all inputs.
    pub is_early_clobber: bool,
    /// Whether the call's argument is the address of the operand.
    pub is_indirect: bool,
    pub alternatives: Vec<Vec<Code>>,
}

#[derive(Clone, PartialEq)]
pub enum Code {
    /// Any register of a class.
    Class(RegisterClass),
    Fixed(PReg),
    Memory,
    /// The operand is a pointer, and the template names the memory that it points at.
    Pointer,
    Signed(RangeInclusive<i128>),
    Unsigned(RangeInclusive<i128>),
    Symbol,
    /// The place of the output with this number.
    Tied(usize),
    Flag(Cond),
}

#[derive(Clone, Copy, PartialEq)]
pub enum RegisterClass {
    General,
    /// The registers that need no prefix byte.
    Legacy,
    /// The registers that have a high byte.
    HighByte,
    Vector,
}

const ANY_NUMBER: Code = Code::Signed(i64::MIN as i128..=i64::MAX as i128);
const GENERAL: Code = Code::Class(RegisterClass::General);

/// Fails with the name of what is not supported.
pub fn parse(list: &str) -> Result<Constraints<'_>, String> {
    let mut constraints = Constraints { operands: Vec::new(), clobbers: PRegSet::empty() };
    for text in list.split(',').filter(|text| !text.is_empty()) {
        if let Some(clobber) = text.strip_prefix('~') {
            let name = clobber.trim_matches(['{', '}']).to_ascii_lowercase();
            match registers::named(&name) {
                Some(register) => constraints.clobbers.add(register),
                None if holds_nothing_of_ours(&name) => {}
                None => return Err(format!("the clobber {}", quote(&name))),
            }
            continue;
        }
        let codes = text.trim_start_matches(['=', '&', '*', '%']);
        let prefix = &text[..text.len() - codes.len()];
        constraints.operands.push(Constraint {
            text,
            is_output: prefix.contains('='),
            is_early_clobber: prefix.contains('&'),
            is_indirect: prefix.contains('*'),
            alternatives: codes.split('|').map(parse_codes).collect(),
        });
    }
    Ok(constraints)
}

impl Constraint<'_> {
    /// A constraint with fewer alternatives than the others goes on with its first.
    pub fn codes(&self, alternative: usize) -> &[Code] {
        self.alternatives.get(alternative).unwrap_or(&self.alternatives[0])
    }

    pub fn refusal(&self) -> String {
        format!("the constraint {} on this operand", quote(self.text))
    }
}

/// Every statement counts as changing memory and the flags, and no value stays in the other registers listed here.
fn holds_nothing_of_ours(clobber: &str) -> bool {
    const STEMS: &[&str] = &[
        "memory", "cc", "flags", "eflags", "dirflag", "df", "fpsr", "fpsw", "fpcr", "fpcw", "mxcsr",
        "redzone", "st", "mm", "k", "tmm", "xmm", "ymm", "zmm",
    ];
    STEMS.contains(&clobber.trim_end_matches(|last: char| last.is_ascii_digit() || "()".contains(last)))
}

/// Leaves out the codes that are not supported, since another one may do.
fn parse_codes(mut text: &str) -> Vec<Code> {
    let mut codes = Vec::new();
    while let Some(first) = text.chars().next() {
        let length = match first {
            '{' => text.find('}').map_or(text.len(), |end| end + 1),
            '^' => 3,
            '0'..='9' => text.find(|next: char| !next.is_ascii_digit()).unwrap_or(text.len()),
            '!' | '@' => text.len(),
            _ => first.len_utf8(),
        };
        let word;
        (word, text) = text.split_at_checked(length).unwrap_or((text, ""));
        match word {
            "g" | "X" => codes.extend([ANY_NUMBER, Code::Symbol, GENERAL, Code::Memory]),
            "i" => codes.extend([ANY_NUMBER, Code::Symbol]),
            _ => codes.extend(parse_code(word)),
        }
    }
    codes
}

fn parse_code(word: &str) -> Option<Code> {
    Some(match word {
        "r" | "q" | "l" => GENERAL,
        "R" => Code::Class(RegisterClass::Legacy),
        "Q" => Code::Class(RegisterClass::HighByte),
        "x" | "v" | "^Yi" | "^Yt" | "^Y2" => Code::Class(RegisterClass::Vector),
        "a" => Code::Fixed(RAX),
        "b" => Code::Fixed(RBX),
        "c" => Code::Fixed(RCX),
        "d" => Code::Fixed(RDX),
        "S" => Code::Fixed(RSI),
        "D" => Code::Fixed(RDI),
        "^Yz" => Code::Fixed(registers::xmm(0)),
        "m" | "o" => Code::Memory,
        "p" => Code::Pointer,
        "s" | "^Ws" => Code::Symbol,
        "n" => ANY_NUMBER,
        "e" => Code::Signed(i32::MIN.into()..=i32::MAX.into()),
        "K" => Code::Signed(-128..=127),
        "Z" => Code::Unsigned(0..=u32::MAX.into()),
        "I" => Code::Unsigned(0..=31),
        "J" => Code::Unsigned(0..=63),
        "M" => Code::Unsigned(0..=3),
        "N" => Code::Unsigned(0..=255),
        "O" => Code::Unsigned(0..=127),
        _ if let Ok(output) = word.parse() => Code::Tied(output),
        _ => {
            let name = word.strip_prefix('{')?.strip_suffix('}')?.to_ascii_lowercase();
            match name.strip_prefix("@cc") {
                Some(suffix) => Code::Flag(condition(suffix)?),
                // An operand in a high byte would need a shift on its way there.
                None if name.ends_with('h') => return None,
                None => Code::Fixed(registers::named(&name).filter(|&register| register != RSP)?),
            }
        }
    })
}

/// The condition that ends the name of an instruction such as `setnz`.
fn condition(suffix: &str) -> Option<Cond> {
    let positive = suffix.strip_prefix('n').unwrap_or(suffix);
    let cond = match positive {
        "a" => Cond::Above,
        "ae" => Cond::AboveOrEqual,
        "b" | "c" => Cond::Below,
        "be" => Cond::BelowOrEqual,
        "e" | "z" => Cond::Equal,
        "g" => Cond::Greater,
        "ge" => Cond::GreaterOrEqual,
        "l" => Cond::Less,
        "le" => Cond::LessOrEqual,
        "o" => Cond::Overflow,
        "p" => Cond::Parity,
        "s" => Cond::Sign,
        _ => return None,
    };
    Some(if positive == suffix { cond } else { cond.inverse() })
}
