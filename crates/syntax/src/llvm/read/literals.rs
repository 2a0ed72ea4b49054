//! Constants that fit in an attribute: numbers, strings, and arrays and vectors of numbers.

use phiground_ir::{Attr, AttrKind, Diagnostic, FloatKind, Type, TypeKind};

use super::{Reader, faults};
use crate::cursor::{ByteSet, Parse, fail};
use crate::llvm::words::{HEX_FLOATS, in_literal_order};

const NUMBER: ByteSet = ByteSet::alphanumeric_or(b"+-.");

/// An integer or a float, without its type.
pub enum Number {
    /// The value of an integer, or the bits of an `f32` or `f64`.
    Bits(i128),
    /// Any other number, as MLIR writes it.
    Text(String),
}

impl Reader<'_> {
    /// Reads a constant of this type, if an attribute can hold the one that comes next.
    pub(super) fn literal(&mut self, ty: Type) -> Parse<Option<Attr>> {
        if let Some(number) = self.number(ty)? {
            return Ok(Some(self.number_attr(number, ty)));
        }
        match self.cursor.peek() {
            b'c' if self.cursor.peek_word() == "c" => self.byte_string(ty).map(Some),
            b'[' | b'<' | b's' => {
                let start = self.cursor;
                let numbers = self.numbers(ty)?;
                if numbers.is_none() {
                    self.cursor = start;
                }
                Ok(numbers)
            }
            _ => Ok(None),
        }
    }

    pub(super) fn number_attr(&mut self, number: Number, ty: Type) -> Attr {
        match number {
            Number::Text(text) => {
                // MLIR has no attribute of the type `ppc_fp128`, and uses one of `f128`.
                let is_wide =
                    matches!(self.module.context[ty], TypeKind::Float(FloatKind { width: 128, .. }));
                let ty = match FloatKind::named("f128") {
                    Some(kind) if is_wide => self.context().intern_type(TypeKind::Float(kind)),
                    _ => ty,
                };
                self.context().opaque_attr(&text, Some(ty))
            }
            Number::Bits(bits) if matches!(ty, Type::F32 | Type::F64) => {
                self.context().intern_attr(AttrKind::Float { bits: bits as u64, ty })
            }
            Number::Bits(value) => self.context().int_attr(value, ty),
        }
    }

    /// Reads a number of this type, if one comes next.
    #[inline]
    pub(super) fn number(&mut self, ty: Type) -> Parse<Option<Number>> {
        let start = self.cursor.position();
        let token = self.cursor.run(0, &NUMBER);
        if !matches!(
            token.as_bytes(),
            [b'0'..=b'9' | b'-' | b'+', ..] | [b'u' | b's', b'0', b'x', ..] | b"true" | b"false"
        ) {
            return Ok(None);
        }
        self.cursor.advance(token.len());
        let number = match self.module.context[ty] {
            TypeKind::Int { width, .. } => match integer(token, width) {
                Some(Number::Bits(value)) => Some(Number::Bits(self.module.context.wrap_int(value, ty))),
                other => other,
            },
            TypeKind::Float(kind) => self.float(token, kind, start),
            _ => None,
        };
        if token.starts_with('+') && !token.contains('.') {
            self.tolerate(self.cursor.span_from(start), faults::PLUS_SIGN);
        }
        if token.starts_with("-.") || token.starts_with("+.") {
            self.tolerate(self.cursor.span_from(start), faults::BARE_POINT);
        }
        number.map(Some).ok_or_else(|| self.not_a_number(token, ty, start))
    }

    #[cold]
    fn not_a_number(&self, token: &str, ty: Type, start: usize) -> Box<Diagnostic> {
        let message = format!("{token:.60} is not a constant of type {}", self.show(ty));
        let error = Diagnostic::error(self.cursor.span_from(start), message);
        Box::new(match (&self.module.context[ty], token.parse::<i64>()) {
            (TypeKind::Float(_), Ok(number)) => {
                error.help(format!("a float needs its point: write {number}.0"))
            }
            (TypeKind::Pointer { .. }, Ok(0)) => error.help("write null"),
            (TypeKind::Pointer { .. }, Ok(number)) => {
                error.help(format!("write inttoptr (i64 {number} to ptr)"))
            }
            (_, Ok(0)) => error.help("write zeroinitializer"),
            _ => error,
        })
    }

    /// Converts a float literal. A `double` in decimal or as its bits can stand for the narrower types too, and
    /// types such as `half` also have a hexadecimal form of their own, as in `0xH3C00`.
    fn float(&mut self, token: &str, kind: FloatKind, start: usize) -> Option<Number> {
        let own_form = HEX_FLOATS.iter().find(|row| row.0 == kind.name);
        let as_text =
            |bits: u128| own_form.map(|&(_, _, digits)| Number::Text(format!("0x{bits:0digits$X}")));
        let double = match (token.strip_prefix("0x"), own_form) {
            (Some(rest), Some(&(_, letter, digits))) if rest.starts_with(letter) => {
                if rest.len() != digits + 1 {
                    return None;
                }
                let bits = u128::from_str_radix(&rest[1..], 16).ok()?;
                return as_text(in_literal_order(bits, letter));
            }
            (Some(digits), _) => u64::from_str_radix(digits, 16).ok()?,
            (None, _) if token.contains('.') => token.parse::<f64>().ok()?.to_bits(),
            (None, _) => return None,
        };
        match kind.name {
            "f64" => Some(Number::Bits(double.into())),
            "f32" => Some(Number::Bits(narrowed(double, 8, 23).map(i128::from).unwrap_or_else(|| {
                self.tolerate(self.cursor.span_from(start), faults::INEXACT_FLOAT);
                (f64::from_bits(double) as f32).to_bits().into()
            }))),
            "f16" => as_text(narrowed(double, 5, 10)?.into()),
            "bf16" => as_text(narrowed(double, 8, 7)?.into()),
            _ => None,
        }
    }

    fn byte_string(&mut self, ty: Type) -> Parse<Attr> {
        let start = self.cursor.position();
        self.cursor.advance(1);
        let bytes = self.string()?;
        if self.module.context[ty] != (TypeKind::Array { length: bytes.len() as u64, element: Type::I8 }) {
            let message = format!("this string has the type [{} x i8], not {}", bytes.len(), self.show(ty));
            return fail(self.cursor.span_from(start), message);
        }
        Ok(self.context().string_attr(&bytes))
    }

    /// Reads an array or a vector as one attribute. Returns `None` unless it has just the right number of plain
    /// numbers.
    fn numbers(&mut self, ty: Type) -> Parse<Option<Attr>> {
        let (element, count, brackets) = match self.module.context[ty] {
            TypeKind::Array { length, element } if length <= i64::MAX as u64 => (element, length, ["[", "]"]),
            ref kind @ TypeKind::Vector { element, scalable, .. } => match self.cursor.eat("splat") {
                true => (element, 1, ["(", ")"]),
                false if scalable == 0 => (element, kind.element_count().unwrap_or(0), ["<", ">"]),
                false => return Ok(None),
            },
            _ => return Ok(None),
        };
        let mut values = Vec::new();
        while self.cursor.eat(if values.is_empty() { brackets[0] } else { "," }) {
            let is_next = self.cursor.peek().is_ascii_alphabetic() && self.ty()? == element;
            match if is_next { self.number(element)? } else { None } {
                Some(Number::Bits(value)) => values.push(value),
                _ => return Ok(None),
            }
        }
        if values.is_empty() || values.len() as u64 != count || !self.cursor.eat(brackets[1]) {
            return Ok(None);
        }
        let tensor = TypeKind::Tensor { shape: Some([count as i64].into()), element, encoding: None };
        let ty = if brackets[0] == "[" { self.context().intern_type(tensor) } else { ty };
        Ok(Some(self.context().intern_attr(AttrKind::Dense { ty, values: values.into() })))
    }
}

/// Converts an integer literal. As in LLVM, one that is too large for its type is truncated.
#[inline]
fn integer(token: &str, width: u32) -> Option<Number> {
    if let Ok(small) = token.parse::<i64>() {
        return Some(Number::Bits(small.into()));
    }
    // In a signed hexadecimal number, the highest bit that is set is the sign.
    if let Some(digits) = token.strip_prefix("s0x") {
        let bits = i128::from_str_radix(digits, 16).ok().filter(|&bits| bits >= 0)?;
        let spare = bits.leading_zeros() % 128;
        return Some(Number::Bits(bits << spare >> spare));
    }
    let (digits, radix) = match token {
        "true" | "false" => return (width == 1).then(|| Number::Bits((token == "true").into())),
        _ => token
            .strip_prefix("u0x")
            .map_or((token.strip_prefix('-').unwrap_or(token), 10), |digits| (digits, 16)),
    };
    let next = |sum: i128, digit: char| {
        Some(sum.wrapping_mul(radix.into()).wrapping_add(digit.to_digit(radix)?.into()))
    };
    if digits.is_empty() {
        return None;
    }
    let low_bits = digits.chars().try_fold(0, next)?;
    Some(if width <= 128 || i128::from_str_radix(digits, radix).is_ok() {
        Number::Bits(if token.starts_with('-') { low_bits.wrapping_neg() } else { low_bits })
    } else {
        Number::Text(token.trim_start_matches('u').into())
    })
}

/// The bits of a narrower IEEE float that is exactly this `double`, if there is one. A NaN keeps its payload.
fn narrowed(double: u64, exponent_bits: u32, fraction_bits: u32) -> Option<u64> {
    let sign = double >> 63;
    let exponent = (double >> 52 & 0x7ff) as i32;
    let fraction = double & ((1 << 52) - 1);
    let highest = (1 << exponent_bits) - 1;
    let dropped = 52 - fraction_bits;
    // The exponent is rebiased. The arms are infinity or NaN, zero, a subnormal result, a normal one, and overflow.
    let (exponent, significand, dropped) = match exponent - 1023 + highest / 2 {
        _ if exponent == 0x7ff => (highest, fraction, dropped),
        _ if exponent == 0 && fraction == 0 => (0, 0, dropped),
        biased @ ..=0 => (0, fraction | 1 << 52, dropped + (1 - biased) as u32),
        biased if biased < highest => (biased, fraction, dropped),
        _ => return None,
    };
    let kept = (significand.trailing_zeros() >= dropped).then(|| significand >> dropped)?;
    Some((sign << exponent_bits | exponent as u64) << fraction_bits | kept)
}

#[cfg(test)]
mod tests {
    use super::narrowed;

    #[test]
    fn only_an_exact_double_narrows() {
        for single in [0.0, -0.0, 1.5, 0.1, f32::MAX, f32::MIN_POSITIVE, 1e-45, -3e-42, f32::INFINITY] {
            assert_eq!(narrowed(f64::from(single).to_bits(), 8, 23), Some(single.to_bits().into()));
        }
        for double in [0.1, 1e39, 1e-46, f64::MIN_POSITIVE, 5e-324] {
            assert_eq!(narrowed(double.to_bits(), 8, 23), None);
        }
        assert_eq!(narrowed(0x7FF4_0000_0000_0000, 8, 23), Some(0x7FA0_0000), "a signalling NaN");
        assert_eq!(narrowed((-2.0f64).to_bits(), 5, 10), Some(0xC000));
    }
}
