//! Most ops repeat the row, the types and the attributes of an earlier one, and need not be held against
//! their row's ports and properties again.

use crate::{AttrKind, OpDef, OpRef};

/// All that the rules for ports and properties can see of an op.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    def: &'static OpDef,
    /// The numbers of operands, results and attributes; then their types, and their names and values.
    words: [u32; 10],
    slot: u8,
}

/// Shapes that have passed. A new one takes the place of any other with the same slot.
pub struct Shapes(Vec<Option<Shape>>);

impl Shape {
    /// A large op has none.
    #[inline]
    pub fn of(op: OpRef) -> Option<Self> {
        let (operands, results, attributes) = (op.operands(), op.results(), op.body.attributes(op.op));
        let mut words = [0; 10];
        if operands.len() + results.len() + 2 * attributes.len() >= words.len() {
            return None;
        }
        let (mut length, mut hash) = (0, std::ptr::from_ref(op.def()).addr() as u32);
        let mut push = |word: u32| {
            words[length] = word;
            (length, hash) = (length + 1, (hash ^ word).wrapping_mul(0x9e37_79b9).rotate_left(8));
        };
        push((operands.len() << 16 | results.len() << 8 | attributes.len()) as u32);
        for values in [operands, results] {
            op.body.types_of(values).for_each(|ty| push(ty.as_u32()));
        }
        for attribute in attributes {
            // No property cares which string it holds, and debug locations differ from op to op.
            let is_string = matches!(op.context[attribute.value], AttrKind::String(_));
            push(attribute.name.as_u32());
            push(if is_string { u32::MAX } else { attribute.value.as_u32() });
        }
        Some(Self { def: op.def(), words, slot: hash as u8 })
    }
}

impl Default for Shapes {
    fn default() -> Self {
        Self(vec![None; usize::from(u8::MAX) + 1])
    }
}

impl Shapes {
    #[inline]
    pub fn contains(&self, shape: &Shape) -> bool {
        self.0[usize::from(shape.slot)].as_ref() == Some(shape)
    }

    pub fn insert(&mut self, shape: Shape) {
        self.0[usize::from(shape.slot)] = Some(shape);
    }
}
