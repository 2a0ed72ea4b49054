//! The conversions of `printf`.
//!
//! The *template* is the format string, and is consumed from the front. A [`LibraryCall`] hands out the
//! arguments, one at each call of a method such as `int` or `word`.

use phiground_ir::eval::Scalar;

use super::LibraryCall;
use super::output::{MAX_OUTPUT_BYTES, too_much_output};
use crate::stop::{Result, Stop};

/// The greatest precision that we support. The exact value of a `double` has fewer digits than this after its point.
const MAX_FLOAT_PRECISION: usize = 1100;

/// The length modifiers. `hh` and `ll` come before `h` and `l`, so that the first match is the longest.
/// The two with an `I` are Microsoft's.
const LENGTHS: [&str; 10] = ["hh", "h", "ll", "l", "z", "j", "t", "q", "I32", "I64"];

/// One conversion specification, such as `%-8.3lf`.
struct Specification {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
    length: &'static str,
    /// The width in bits of an integer argument.
    size: u32,
    conversion: u8,
}

/// A converted argument, before it is padded to the width.
struct Field {
    /// A sign or `0x`, which stands before any zeros that pad the field.
    prefix: &'static str,
    body: Vec<u8>,
    /// Whether the flag `0` applies.
    may_pad_with_zeros: bool,
}

impl Field {
    fn text(body: Vec<u8>) -> Self {
        Self { prefix: "", body, may_pad_with_zeros: false }
    }
}

/// Formats the call's remaining arguments.
pub fn format(call: &mut LibraryCall, mut template: &[u8]) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    while let Some(&byte) = template.split_off_first() {
        match byte {
            b'%' => Specification::read(&mut template, call)?.write(call, &mut text)?,
            _ => text.push(byte),
        }
        if text.len() > MAX_OUTPUT_BYTES {
            return Err(too_much_output());
        }
    }
    // Long output costs fuel, as a long copy does.
    call.memory.bulk_bytes += text.len() as u64;
    Ok(text)
}

impl Specification {
    /// Parses what follows a `%`. As in C, a negative width means the flag `-`, and a negative precision
    /// means none.
    fn read(template: &mut &[u8], call: &mut LibraryCall) -> Result<Self> {
        let mut flags = take_any(template, b"-+ #0'").to_vec();
        let width = number(template, call)?;
        if width < 0 {
            flags.push(b'-');
        }
        let has_precision = !take_any(template, b".").is_empty();
        let precision = if has_precision { number(template, call)?.try_into().ok() } else { None };
        let length = LENGTHS.iter().find(|length| template.starts_with(length.as_bytes())).unwrap_or(&"");
        *template = &template[length.len()..];
        let size = match *length {
            "hh" => 8,
            "h" => 16,
            "" | "I32" => 32,
            "l" => call.library.target.long_bits,
            _ => 64,
        };
        let conversion = template
            .split_off_first()
            .ok_or_else(|| Stop::undefined("the format ends inside a conversion"))?;
        Ok(Self {
            flags,
            width: width.unsigned_abs() as usize,
            precision,
            length,
            size,
            conversion: *conversion,
        })
    }

    /// Takes the next argument, and appends it to `text`, converted and padded.
    fn write(&self, call: &mut LibraryCall, text: &mut Vec<u8>) -> Result<()> {
        let Field { prefix, body, may_pad_with_zeros } = match self.conversion {
            b'%' => {
                text.push(b'%');
                return Ok(());
            }
            b'c' if self.length.is_empty() => Field::text(vec![call.int()? as u8]),
            b's' if self.length.is_empty() => {
                let address = call.word()?;
                let limit = self.precision.map_or(u64::MAX, |limit| limit as u64);
                Field::text(call.string_at(address, limit)?)
            }
            b'p' => match call.word()? {
                0 => Field::text(b"(nil)".into()),
                address => {
                    let digits = format!("{address:x}");
                    let zeros = "0".repeat(self.precision.unwrap_or(0).saturating_sub(digits.len()));
                    Field {
                        prefix: "0x",
                        body: (zeros + &digits).into(),
                        may_pad_with_zeros: self.precision.is_none(),
                    }
                }
            },
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => {
                let (prefix, digits) = self.integer(call.take(self.size)?);
                Field { prefix, body: digits.into(), may_pad_with_zeros: self.precision.is_none() }
            }
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' if self.precision <= Some(MAX_FLOAT_PRECISION) => {
                let value = call.double()?;
                Field {
                    prefix: self.sign(value.is_sign_negative()),
                    body: self.float(value.abs()).into(),
                    may_pad_with_zeros: value.is_finite(),
                }
            }
            other => {
                return Err(Stop::unsupported(format_args!(
                    "this use of the conversion %{}",
                    other.escape_ascii()
                )));
            }
        };
        let start = text.len();
        let padding = self.width.saturating_sub(prefix.len() + body.len());
        text.extend(prefix.bytes().chain(body));
        if let b'X' | b'F' | b'E' | b'G' = self.conversion {
            text[start..].make_ascii_uppercase();
        }
        let (at, filler) = if self.has(b'-') {
            (text.len(), b' ')
        } else if self.has(b'0') && may_pad_with_zeros {
            (start + prefix.len(), b'0')
        } else {
            (start, b' ')
        };
        text.splice(at..at, std::iter::repeat_n(filler, padding));
        Ok(())
    }

    /// Gives the prefix and the digits of an integer.
    fn integer(&self, bits: u64) -> (&'static str, String) {
        let signed = Scalar::new(bits.into(), self.size).signed();
        let (prefix, digits) = match self.conversion {
            b'd' | b'i' => (self.sign(signed < 0), signed.unsigned_abs().to_string()),
            b'u' => ("", bits.to_string()),
            b'o' => ("", format!("{bits:o}")),
            _ => (if self.has(b'#') && bits != 0 { "0x" } else { "" }, format!("{bits:x}")),
        };
        let digits = digits.trim_start_matches('0');
        let marks_octal = self.conversion == b'o' && self.has(b'#');
        let zeros = self.precision.unwrap_or(1).saturating_sub(digits.len()).max(marks_octal.into());
        (prefix, "0".repeat(zeros) + digits)
    }

    /// The digits and any exponent of a float that is not negative.
    fn float(&self, value: f64) -> String {
        if !value.is_finite() {
            return if value.is_nan() { "nan" } else { "inf" }.into();
        }
        let scientific = |precision: usize| {
            let text = format!("{value:.precision$e}");
            let (digits, exponent) = text.split_once('e').unwrap_or_default();
            (digits.to_owned(), exponent.parse::<i32>().ok())
        };
        let precision = self.precision.unwrap_or(6);
        let (mut digits, exponent) = match self.conversion.to_ascii_lowercase() {
            b'f' => (format!("{value:.precision$}"), None),
            b'e' => scientific(precision),
            _ => {
                // `%g` writes no exponent if that would be at least -4, and less than the precision.
                let last = precision.saturating_sub(1);
                let (mut digits, mut exponent) = scientific(last);
                if let Some(small) = exponent.take_if(|exponent| (-4..=last as i32).contains(exponent)) {
                    digits = format!("{value:.*}", (last as i32 - small) as usize);
                }
                if !self.has(b'#') && digits.contains('.') {
                    digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
                }
                (digits, exponent)
            }
        };
        if self.has(b'#') && !digits.contains('.') {
            digits.push('.');
        }
        digits + &exponent.map(|exponent| format!("e{exponent:+03}")).unwrap_or_default()
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        if is_negative {
            "-"
        } else if self.has(b'+') {
            "+"
        } else if self.has(b' ') {
            " "
        } else {
            ""
        }
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }
}

/// Reads a width or a precision, which is digits or a `*` that stands for the next argument.
fn number(template: &mut &[u8], call: &mut LibraryCall) -> Result<i64> {
    let number = match take_any(template, b"*") {
        b"" => take_any(template, b"0123456789")
            .iter()
            .fold(0i64, |number, digit| number.saturating_mul(10).saturating_add((digit - b'0').into())),
        _ => call.int()?.into(),
    };
    if number.unsigned_abs() > MAX_OUTPUT_BYTES as u64 { Err(too_much_output()) } else { Ok(number) }
}

/// Takes the longest prefix of the template whose bytes are all in `set`.
fn take_any<'a>(template: &mut &'a [u8], set: &[u8]) -> &'a [u8] {
    let length = template.iter().take_while(|byte| set.contains(byte)).count();
    template.split_off(..length).unwrap_or_default()
}
