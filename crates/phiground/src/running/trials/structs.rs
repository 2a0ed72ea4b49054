//! Pointer arguments that fit a layout: strings, arrays, structs, lists and trees.
//!
//! A [`Layout`] is what the program was inferred to expect behind a pointer. The result is a text in the
//! syntax of the interpreter's arguments, such as `{0: i32 7, 8: null}`, which gives each field by its
//! offset.

use std::collections::BTreeMap;

use phiground_interp::ParameterKind;

use super::layouts::Layout;
use super::{Generator, LayoutId, POINTEE_LENGTH};

/// The number of elements in an array of structs or of pointers, which exceeds every length that is passed
/// with one.
const ARRAY_LENGTH: u64 = 9;
/// The limits on fields and on depth bound the size of one made-up argument.
const MAX_FIELDS: usize = 400;
const MAX_DEPTH: usize = 12;
const MAX_BYTES: u64 = 1 << 20;

/// Bounds the size of one argument while it is being made.
struct ObjectBudget {
    /// The layouts of the objects that lead to the one being made.
    path: Vec<LayoutId>,
    /// How many more nodes a list or a tree may get.
    nodes_left: u64,
    fields_left: usize,
}

impl Generator<'_> {
    pub(super) fn pointer(&mut self, layout: LayoutId) -> String {
        let nodes_left = self.rng.u64(..8);
        self.object(layout, &mut ObjectBudget { path: Vec::new(), nodes_left, fields_left: MAX_FIELDS })
    }

    /// The text for the memory of one layout: a function, a string or a list of numbers if it is that simple,
    /// and otherwise a struct.
    fn object(&mut self, id: LayoutId, budget: &mut ObjectBudget) -> String {
        let layout = self.layouts.get(id);
        let is_flat = layout.members.is_empty() && layout.pointee.is_none();
        match &layout.number {
            _ if layout.is_function => return "function".into(),
            Some(ParameterKind::Int(8)) if is_flat => return self.string(),
            Some(number @ (ParameterKind::Int(16 | 32 | 64) | ParameterKind::Float(_))) if is_flat => {
                let length = if layout.stride.is_some() {
                    POINTEE_LENGTH
                } else {
                    layout.size.div_ceil(4).min(POINTEE_LENGTH)
                };
                let items: Vec<String> = (0..length).map(|_| self.value(number)).collect();
                return format!("{}[{}]", type_name(number), items.join(", "));
            }
            _ => {}
        }
        let mut fields = BTreeMap::new();
        let count = if layout.stride.is_some() { ARRAY_LENGTH } else { 1 };
        budget.path.push(id);
        self.elements(layout, count, 0, &mut fields, budget);
        budget.path.pop();
        let size =
            layout.stride.map_or(0, |stride| stride.saturating_mul(count)).max(layout.size).min(MAX_BYTES);
        let mut items: Vec<String> =
            fields.iter().map(|(offset, value)| format!("{offset}: {value}")).collect();
        if fields.last_key_value().is_none_or(|(&offset, last)| offset + size_of_field(last) < size) {
            items.push(format!("size: {size}"));
        }
        format!("{{{}}}", items.join(", "))
    }

    /// Adds the fields of `count` elements that start at the offset `start`.
    fn elements(
        &mut self,
        layout: &Layout,
        count: u64,
        start: u64,
        fields: &mut BTreeMap<u64, String>,
        budget: &mut ObjectBudget,
    ) {
        for index in 0..count {
            let offset = start.saturating_add(index.saturating_mul(layout.stride.unwrap_or(0)));
            if budget.fields_left == 0 || offset > MAX_BYTES {
                return;
            }
            budget.fields_left -= 1;
            if let Some(pointee) = layout.pointee {
                fields.insert(offset, self.link(pointee, budget));
            } else if let Some(number) = &layout.number {
                fields.insert(offset, format!("{} {}", type_name(number), self.value(number)));
            }
            for (&member_offset, &id) in &layout.members {
                let member = self.layouts.get(id);
                let count = match member.length {
                    // The last character of a string stays zero.
                    Some(length @ 2..) if member.number == Some(ParameterKind::Int(8)) => {
                        (length - 1).min(ARRAY_LENGTH)
                    }
                    // An array of length zero is C's flexible array member.
                    Some(0) => ARRAY_LENGTH,
                    length => length.unwrap_or(1).min(POINTEE_LENGTH),
                };
                if budget.path.len() < MAX_DEPTH {
                    budget.path.push(id);
                    self.elements(member, count, offset.saturating_add(member_offset), fields, budget);
                    budget.path.pop();
                }
            }
        }
    }

    /// Makes a pointer inside an object. If its layout is already on the path, the pointer is the link of a
    /// list or a tree, and is null once the nodes are used up.
    fn link(&mut self, pointee: LayoutId, budget: &mut ObjectBudget) -> String {
        let is_recursive = budget.path.iter().any(|&earlier| self.layouts.are_same(earlier, pointee));
        let is_null = if is_recursive {
            budget.nodes_left == 0 || self.rng.u8(..5) == 0
        } else {
            self.rng.u8(..24) == 0
        };
        if is_null || budget.path.len() >= MAX_DEPTH {
            return "null".into();
        }
        budget.nodes_left -= u64::from(is_recursive);
        self.object(pointee, budget)
    }

    /// A string of the characters that the program tests for, and of some of each common class.
    fn string(&mut self) -> String {
        let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !b"\"\\".contains(byte);
        let tested =
            self.constants.iter().filter_map(|&constant| u8::try_from(constant).ok()).filter(is_plain);
        let alphabet: Vec<u8> = tested.chain(*b"aabzAZ019 -").collect();
        let length = self.below(13);
        let text: String = (0..length).map(|_| char::from(alphabet[self.below(alphabet.len())])).collect();
        format!("\"{text}\"")
    }
}

fn type_name(number: &ParameterKind) -> String {
    match number {
        ParameterKind::Float(width) => format!("f{width}"),
        ParameterKind::Int(width) => format!("i{width}"),
        _ => String::new(),
    }
}

/// The bytes that a field takes: those of the type that its text starts with, or else those of a pointer.
fn size_of_field(text: &str) -> u64 {
    let width = text.split_once(' ').and_then(|(ty, _)| ty.strip_prefix(['i', 'f'])?.parse::<u64>().ok());
    width.map_or(8, |width| width.div_ceil(8))
}
