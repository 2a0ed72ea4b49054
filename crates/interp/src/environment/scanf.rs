//! The stubs for `scanf` and its kin, the only unknown functions whose writes have known types.

use super::Stub;
use crate::memory::Memory;
use crate::stop::{Result, Stop};
use crate::word::Word;

/// What one conversion of a format stores.
enum Conversion {
    /// An integer with this many bits.
    Integer(u32),
    Float(u32),
    Character,
    /// A string with at most this many characters.
    Text(u8),
}

impl Stub<'_> {
    /// If `callee` is `scanf` or one of its kin, fills in its targets and returns its result. Most calls
    /// convert everything, and the others stop early or meet the end of the file.
    pub fn scan(&mut self, callee: &str, arguments: &[Word], memory: &mut Memory) -> Result<Option<i64>> {
        let format_position = match callee.trim_start_matches("__isoc99_").trim_start_matches("__isoc23_") {
            "scanf" => 0,
            "fscanf" | "sscanf" => 1,
            _ => return Ok(None),
        };
        let Some([format, targets @ ..]) = arguments.get(format_position..) else { return Ok(None) };
        // A program in TAC may call a `scanf` that takes only numbers.
        let format = format.defined("the format")?;
        if memory.bytes_left(format) == 0 {
            return Ok(None);
        }
        let bytes = (0..memory.bytes_left(format)).map_while(|offset| memory.load(format + offset, 8).ok());
        let format: Vec<u8> = bytes.map(|byte| byte.frozen() as u8).take_while(|&byte| byte != 0).collect();
        let conversions = conversions(&format);
        let wanted = conversions.len() as i64;
        let converted = if self.rng.u8(..6) == 0 { self.rng.i64(-1..wanted) } else { wanted };
        for (position, conversion) in conversions.iter().enumerate().take(converted.max(0) as usize) {
            let target =
                targets.get(position).ok_or_else(|| Stop::undefined("this call has too few arguments"))?;
            let target = target.defined("an address that this call writes to")?;
            let (width, bits) = match *conversion {
                Conversion::Integer(width) => (width, self.number() as u64),
                Conversion::Float(width) => (width, self.float(width)),
                Conversion::Character if self.rng.bool() => (8, self.number() as u64),
                Conversion::Character => (8, self.word(1)[0].into()),
                Conversion::Text(longest) => {
                    let fitting = memory.bytes_left(target).saturating_sub(1).min(longest.into());
                    memory.write_bytes(target, &self.word(fitting as u8))?;
                    continue;
                }
            };
            memory.store(target, width, Word::new(bits).cut(width))?;
        }
        Ok(Some(converted))
    }
}

/// The conversions of a format that store something, in order.
fn conversions(format: &[u8]) -> Vec<Conversion> {
    const LONGEST_TEXT: u8 = 7;
    let format = String::from_utf8_lossy(format).replace("%%", "");
    let conversion = |text: &str| {
        let modifiers = text.trim_start_matches(|digit: char| digit.is_ascii_digit());
        let field_width = text[..text.len() - modifiers.len()].parse().unwrap_or(LONGEST_TEXT);
        let letter = modifiers.trim_start_matches(['h', 'l', 'j', 'z', 't', 'L']);
        let length = &modifiers[..modifiers.len() - letter.len()];
        Some(match (letter.chars().next()?, length) {
            ('*', _) => return None,
            ('c', _) => Conversion::Character,
            ('s' | '[', _) => Conversion::Text(field_width.min(LONGEST_TEXT)),
            ('a' | 'e' | 'f' | 'g' | 'E' | 'G', "") => Conversion::Float(32),
            ('a' | 'e' | 'f' | 'g' | 'E' | 'G', _) => Conversion::Float(64),
            (_, "hh") => Conversion::Integer(8),
            (_, "h") => Conversion::Integer(16),
            (_, "") => Conversion::Integer(32),
            _ => Conversion::Integer(64),
        })
    };
    format.split('%').skip(1).filter_map(conversion).collect()
}
