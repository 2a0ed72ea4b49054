//! Debug records, and what becomes of them when their slot is promoted or split.

use crate::dialects::llvm;
use crate::{AttrKind, Body, Context, Op, OpRef, Value};

impl<'a> OpRef<'a> {
    /// The source program's name for the variable that a debug record describes.
    pub fn debug_name(self) -> Option<&'a str> {
        let AttrKind::Opaque { text, .. } = self.kind("varInfo")? else { return None };
        own_field(&self.context[*text], "name")?.strip_prefix('"')?.split('"').next()
    }

    /// The size in bytes of the variable that a debug record describes, where its type says.
    pub fn debug_size(self) -> Option<u64> {
        let AttrKind::Opaque { text, .. } = self.kind("varInfo")? else { return None };
        let first = own_field(&self.context[*text], "type");
        let mut types = std::iter::successors(first, |ty| own_field(ty, "baseType"));
        let bits = types.find_map(|ty| own_field(ty, "sizeInBits"))?;
        bits.split([',', '>']).next()?.trim().parse::<u64>().ok().map(|bits| bits / 8)
    }

    /// Whether a debug record describes its whole variable, with no arithmetic on the way.
    pub fn describes_whole_variable(self) -> bool {
        match self.kind("locationExpr") {
            Some(AttrKind::Opaque { text, .. }) => !self.context[*text].contains("DW_OP"),
            _ => true,
        }
    }

    /// Whether what a `Declare` says of an address also holds, as a `Value`, of what is stored there.
    pub fn describes_stored_value(self) -> bool {
        let Some(AttrKind::Opaque { text, .. }) = self.kind("locationExpr") else { return true };
        let steps = self.context[*text].split("DW_OP_").skip(1);
        steps.enumerate().all(|(position, step)| {
            step.starts_with("LLVM_fragment") || (position == 0 && step.starts_with("deref]"))
        })
    }
}

impl Body {
    /// Makes a record, in no block yet, that says that the variable of `declare` now has `value`.
    pub fn create_debug_value(&mut self, declare: Op, value: Value) -> Op {
        let record = self.create_op(&llvm::DBG_VALUE, &[value], &[], self.span(declare));
        self.ops[record].attributes = self.copy_attributes(declare);
        record
    }

    /// Makes a record, in no block yet, that says that some `bytes` of the variable of `declare` live at
    /// `address`. They must be a proper part of it, and `declare` must describe it whole.
    pub fn create_debug_piece(
        &mut self,
        context: &mut Context,
        declare: Op,
        address: Value,
        bytes: std::ops::Range<u64>,
    ) -> Op {
        let record = self.create_op(&llvm::DBG_DECLARE, &[address], &[], self.span(declare));
        self.ops[record].attributes = self.copy_attributes(declare);
        let (start, size) = (u128::from(bytes.start) * 8, u128::from(bytes.end - bytes.start) * 8);
        let piece = format!("#llvm.di_expression<[DW_OP_LLVM_fragment({start}, {size})]>");
        let piece = context.opaque_attr(&piece, None);
        self.set_attribute(record, context.named_attr("locationExpr", piece));
        record
    }

    fn copy_attributes(&mut self, op: Op) -> std::ops::Range<u32> {
        let (old, start) = (self.ops[op].attributes.clone(), self.attributes.len() as u32);
        self.attributes.extend_from_within(old.start as usize..old.end as usize);
        start..self.attributes.len() as u32
    }
}

/// What follows `key =` in `#name<key = ..., ...>`, passing over strings and nested attributes.
fn own_field<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let (mut depth, mut quoted, mut escaped) = (0, false, false);
    for (position, byte) in text.bytes().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => quoted = !quoted,
            b'<' if !quoted => depth += 1,
            b'>' if !quoted && depth == 1 => return None,
            b'>' if !quoted => depth -= 1,
            _ => {}
        }
        if depth == 1 && !quoted && matches!(byte, b'<' | b',') {
            let rest = text[position + 1..].trim_start().strip_prefix(key);
            if let Some(value) = rest.and_then(|rest| rest.trim_start().strip_prefix('=')) {
                return Some(value.trim_start());
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::own_field;

    #[test]
    fn a_field_of_a_nested_attribute_or_a_string_is_not_the_variables_own() {
        let text = r#"#v<scope = #s<name = "f">, file = "a, name = \"b", name = "x">"#;
        assert_eq!(own_field(text, "name"), Some(r#""x">"#));
        assert_eq!(own_field(text, "line"), None);
    }
}
