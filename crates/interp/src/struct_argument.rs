//! An argument that points at a struct: `{0: i32 7, 8: {0: i32 9, 8: null}}` is a list of two nodes.
//!
//! Each field has its offset in bytes, and is a number with its type, or else any argument for a pointer. The
//! bytes between the fields are zeros, and `size: N` adds more of them at the end.

use phiground_ir::{Context, MAX_NESTING, Span};

use crate::arguments::{ArgumentValue, ParameterKind, number, pointer};
use crate::memory::{Memory, ObjectKind};
use crate::stop::Result;
use crate::word::{self, Word};

const MAX_BYTES: u64 = 1 << 24;

pub struct StructArgument {
    size: u64,
    fields: Vec<StructField>,
}

struct StructField {
    offset: u64,
    bytes: u64,
    value: ArgumentValue,
}

impl StructArgument {
    pub fn parse(context: &Context, text: &str) -> Option<Self> {
        let mut argument = Self { size: 0, fields: Vec::new() };
        for item in split_fields(text.strip_prefix('{')?.strip_suffix('}')?)? {
            let (key, value) = item.split_once(':').map(|(key, value)| (key.trim(), value.trim()))?;
            let end = if key == "size" {
                value.parse().ok()?
            } else {
                let field = StructField::parse(context, key.parse().ok()?, value)?;
                let end = field.offset.checked_add(field.bytes)?;
                argument.fields.push(field);
                end
            };
            argument.size = argument.size.max(end);
        }
        (argument.size <= MAX_BYTES).then_some(argument)
    }

    /// Makes the struct and all that it points at, and returns its address.
    pub fn place(&self, memory: &mut Memory) -> Result<u64> {
        let address = memory.allocate(ObjectKind::Heap, self.size, Word::ZERO, Span::default())?;
        for StructField { offset, bytes, value } in &self.fields {
            let words = value.place(memory)?;
            memory.write(address + offset, *bytes, words)?;
        }
        Ok(address)
    }
}

impl StructField {
    fn parse(context: &Context, offset: u64, text: &str) -> Option<Self> {
        if let Some(value) = pointer(context, text) {
            return Some(Self { offset, bytes: 8, value });
        }
        let (ty, digits) = text.split_once(' ')?;
        let (kind, width) = match (ty.get(..1)?, ty.get(1..)?.parse().ok()?) {
            ("i", width @ 1..=128) => (ParameterKind::Int(width), width),
            ("f", width @ (32 | 64)) => (ParameterKind::Float(width), width),
            _ => return None,
        };
        let value =
            ArgumentValue::Value(word::from_bytes(&number(&kind, digits.trim())?.to_le_bytes()).collect());
        Some(Self { offset, bytes: width.div_ceil(8).into(), value })
    }
}

/// Cuts a text at the commas that stand outside all brackets and strings. Fails if brackets nest too deeply.
fn split_fields(text: &str) -> Option<Vec<&str>> {
    let mut fields = Vec::new();
    let mut start = 0;
    let mut depth = 0usize;
    let mut is_in_string = false;
    for (position, byte) in text.bytes().enumerate() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            b'{' | b'[' if depth == MAX_NESTING => return None,
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.checked_sub(1)?,
            b',' if depth == 0 => {
                fields.push(&text[start..position]);
                start = position + 1;
            }
            _ => {}
        }
    }
    fields.extend(Some(&text[start..]).filter(|last| !last.trim().is_empty()));
    Some(fields)
}
