//! Reading numbers, alone and in arrays.
//!
//! A number's type comes after it, as in `255 : i8`. The digits are therefore kept as a [`Literal`], and converted
//! once the type is known.

use phiground_ir::{Attr, AttrKind, Signedness, Span, Type, TypeKind};

use super::Reader;
use crate::cursor::{ByteSet, Cursor, Parse, fail};

#[derive(Clone, Copy)]
struct Literal<'a> {
    negative: bool,
    /// The text of the number, without its sign.
    digits: &'a str,
    span: Span,
}

impl<'a> Literal<'a> {
    fn read(cursor: &mut Cursor<'a>) -> Parse<Self> {
        let start = cursor.position();
        let negative = cursor.eat("-");
        let digits_after = |length: usize| length + cursor.run(length, &ByteSet::DIGITS).len();
        let mut length = digits_after(0);
        if length == 0 {
            return cursor.expected("a number");
        } else if cursor.rest().starts_with(b"0x") && cursor.peek_at(2).is_ascii_hexdigit() {
            length = 2 + cursor.run(2, &ByteSet::HEX_DIGITS).len();
        } else if cursor.peek_at(length) == b'.' {
            length = digits_after(length + 1);
            let exponent = length + 1 + usize::from(matches!(cursor.peek_at(length + 1), b'+' | b'-'));
            if matches!(cursor.peek_at(length), b'e' | b'E') && cursor.peek_at(exponent).is_ascii_digit() {
                length = digits_after(exponent);
            }
        }
        let first_digit = cursor.position();
        cursor.advance(length);
        Ok(Self { negative, digits: cursor.text_from(first_digit), span: cursor.span_from(start) })
    }

    fn has_point(self) -> bool {
        self.digits.bytes().any(|byte| byte == b'.')
    }

    fn magnitude(self) -> Option<u128> {
        match self.digits.strip_prefix("0x") {
            Some(digits) => u128::from_str_radix(digits, 16).ok(),
            None => self.digits.parse().ok(),
        }
    }

    /// The bits of the literal as a float of this type and width, or `None` for a type that we keep as text.
    fn float_bits(self, ty: Type, width: u32) -> Parse<Option<i128>> {
        let bits = if self.has_point() {
            let magnitude: f64 = self.digits.parse().unwrap_or(f64::INFINITY);
            let value = if self.negative { -magnitude } else { magnitude };
            if ty == Type::F32 { (value as f32).to_bits().into() } else { value.to_bits().into() }
        } else if !self.digits.starts_with("0x") {
            return fail(self.span, format!("a float needs a decimal point: write {}.0", self.digits));
        } else {
            match self.magnitude().filter(|bits| !self.negative && 128 - bits.leading_zeros() <= width) {
                Some(bits) => bits as i128,
                None => {
                    return fail(
                        self.span,
                        format!("the bits of this float must fit in {width}, with no sign"),
                    );
                }
            }
        };
        Ok(matches!(ty, Type::F32 | Type::F64).then_some(bits))
    }
}

impl Reader<'_> {
    /// The value of a literal, or the bits of a float, unless the type is one that we keep as text.
    fn value_of(&self, literal: Literal, ty: Type) -> Parse<Option<i128>> {
        let context = &self.module.context;
        let refuse = |why: &str| fail(literal.span, format!("{why} {}", context.show_type(ty)));
        let (width, signedness) = match context[ty] {
            TypeKind::Float(float) => return literal.float_bits(ty, float.width),
            TypeKind::Int { width, signedness } => (width, signedness),
            TypeKind::Index => (64, Signedness::Signed),
            _ => return refuse("a number cannot have the type"),
        };
        if literal.has_point() {
            return refuse("a number with a decimal point cannot have the type");
        }
        let magnitude = literal.magnitude();
        let bits_of = |number: u128| 128 - number.leading_zeros();
        let needed = match magnitude {
            None => 129,
            Some(0) => 0,
            Some(_) if literal.negative && signedness == Signedness::Unsigned => u32::MAX,
            Some(magnitude) if literal.negative => bits_of(magnitude - 1) + 1,
            Some(magnitude) => bits_of(magnitude) + u32::from(signedness == Signedness::Signed),
        };
        if needed > width {
            return refuse("this number does not fit in");
        }
        // An integer is held in an `i128`. Only a 128-bit type that is not unsigned lets larger values wrap around.
        let wraps_around = width == 128 && signedness != Signedness::Unsigned;
        let fits = |magnitude: &u128| wraps_around || *magnitude <= i128::MAX as u128;
        let value = magnitude.filter(fits).map(|magnitude| magnitude as i128);
        Ok(value
            .map(|value| context.wrap_int(if literal.negative { value.wrapping_neg() } else { value }, ty)))
    }

    /// Reads an integer, or the bits of an `f32` or `f64`.
    pub fn integer(&mut self, ty: Type) -> Parse<i128> {
        if ty == Type::I1 && matches!(self.cursor.peek_word(), "true" | "false") {
            return Ok((self.word() == "true").into());
        }
        let literal = Literal::read(&mut self.cursor)?;
        self.value_of(literal, ty)?.map_or_else(|| fail(literal.span, "this number is too large"), Ok)
    }

    pub(super) fn number_attr(&mut self, ty: Option<Type>) -> Parse<Attr> {
        let literal = Literal::read(&mut self.cursor)?;
        let ty = self.trailing_type(ty)?.unwrap_or(if literal.has_point() { Type::F64 } else { Type::I64 });
        let kind = match self.value_of(literal, ty)? {
            Some(bits) if matches!(ty, Type::F32 | Type::F64) => AttrKind::Float { bits: bits as u64, ty },
            Some(value) => AttrKind::Int { value, ty },
            None => {
                let text = format!("{}{}", if literal.negative { "-" } else { "" }, literal.digits);
                return Ok(self.context().opaque_attr(&text, Some(ty)));
            }
        };
        Ok(self.context().intern_attr(kind))
    }

    /// Whether numbers of this type are converted. Numbers of other types are kept as text.
    fn is_interpreted(&self, element: Type) -> bool {
        matches!(element, Type::F32 | Type::F64)
            || self.module.context[element].int_width().is_some_and(|width| width <= 64)
    }

    /// Reads `array<i32: 1, 2>`.
    pub(super) fn dense_array(&mut self) -> Parse<AttrKind> {
        let before = self.cursor;
        self.tokens(&["array", "<"])?;
        let element = self.ty()?;
        if !self.is_interpreted(element) {
            self.cursor = before;
            return self.kept_attr(0, None).map(|attr| self.module.context[attr].clone());
        }
        self.cursor.eat(":");
        Ok(AttrKind::DenseArray { element, values: self.list(">", |reader| reader.integer(element))?.into() })
    }

    /// Reads `dense<...> : type`. The elements are first passed over, and read once the type after them is known.
    pub(super) fn dense(&mut self, ty: Option<Type>) -> Parse<Attr> {
        let before = self.cursor;
        let text = self.kept_text(0)?;
        let Some(ty) = self.trailing_type(ty)? else { return self.cursor.expected("':' and a type") };
        let after = self.cursor;
        let span = self.cursor.span_from(before.position());
        let kind = self.module.context[ty].clone();
        let (Some(shape), Some(element), Some(count)) = (kind.shape(), kind.element(), kind.element_count())
        else {
            return fail(span, "dense elements need a tensor or vector type with a static shape");
        };
        let is_wide = self.module.context[element] == TypeKind::signless(128);
        if !self.is_interpreted(element) && !is_wide || text.starts_with("dense<\"") && element == Type::I1 {
            return Ok(self.context().opaque_attr(&text, Some(ty)));
        }
        self.cursor = before;
        self.tokens(&["dense", "<"])?;
        let values = match self.cursor.peek() {
            b'[' => self.nested_elements(shape, element)?,
            b'"' => self.hex_elements(element)?,
            b'>' => Vec::new(),
            _ => vec![self.integer(element)?],
        };
        self.cursor.expect(">")?;
        if values.len() != 1 && values.len() as u64 != count {
            return fail(span, format!("this has {} elements, but its type has {count}", values.len()));
        }
        self.cursor = after;
        Ok(self.context().intern_attr(AttrKind::Dense { ty, values: values.into() }))
    }

    /// Reads `[[1, 2], [3, 4]]`.
    fn nested_elements(&mut self, shape: &[i64], element: Type) -> Parse<Vec<i128>> {
        struct OpenList {
            start: usize,
            items: i64,
        }
        let mut values = Vec::new();
        let mut open: Vec<OpenList> = Vec::new();
        loop {
            if self.cursor.peek() != b']'
                && let Some(list) = open.last_mut()
            {
                list.items += 1;
            }
            if open.len() < shape.len() && self.cursor.peek() != b']' {
                open.push(OpenList { start: self.cursor.position(), items: 0 });
                self.cursor.expect("[")?;
                continue;
            } else if self.cursor.peek() != b']' {
                values.push(self.integer(element)?);
            }
            while self.cursor.eat("]") {
                let Some(OpenList { start, items }) = open.pop() else { return self.cursor.expected("'>'") };
                if items != shape[open.len()] {
                    let message =
                        format!("this list has {items} items, but its type has {}", shape[open.len()]);
                    return fail(self.cursor.span_from(start), message);
                }
            }
            if open.is_empty() {
                return Ok(values);
            }
            self.cursor.expect(",")?;
        }
    }

    /// Reads `"0x0100000002000000"`: the elements' bytes, little-endian.
    fn hex_elements(&mut self, element: Type) -> Parse<Vec<i128>> {
        let start = self.cursor.position();
        let digits = self
            .cursor
            .quoted()?
            .strip_prefix("0x")
            .filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let context = &self.module.context;
        let length = 2 * context[element].scalar_width().unwrap_or(8).div_ceil(8).max(1) as usize;
        let Some(digits) = digits.filter(|digits| digits.len() % length == 0) else {
            return fail(
                self.cursor.span_from(start),
                "expected \"0x\" and the hex digits of whole elements",
            );
        };
        let value_at = |start: usize| {
            let big_endian = u128::from_str_radix(&digits[start..start + length], 16).unwrap_or_default();
            context.wrap_int((big_endian.swap_bytes() >> (128 - 4 * length)) as i128, element)
        };
        Ok((0..digits.len()).step_by(length).map(value_at).collect())
    }
}
