//! Most ops differ from an earlier one only in the values that they use and give. What has been worked out
//! for one, be it a verdict or a line of text, then holds for the other.

use crate::{Meaning, Name, OpDef, OpRef};

/// An op's row, types and attributes. For LLVM IR that leaves out metadata, which differs from line to line.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    def: &'static OpDef,
    /// Those of the operands and of the result. Here and in `attributes`, zero marks a place that is not used.
    types: u128,
    result_count: usize,
    attributes: (u64, u64, u64),
}

/// What is known of recent shapes. A new one takes the place of any other with the same hash.
pub struct ShapeMemo<T>(Vec<Option<(Shape, T)>>);

const HASH_BITS: u32 = 9;

impl Meaning {
    /// Whether the rules and the text of such an op depend on nothing but its shape.
    #[inline]
    pub fn is_self_contained(self) -> bool {
        use Meaning::{
            Cast, CompareFloats, CompareInts, Constant, ElementAddress, Float, Int, Load, Select, Store,
        };
        matches!(
            self,
            Constant
                | Int(_)
                | Float(_)
                | CompareInts
                | CompareFloats
                | Cast(_)
                | Select
                | Load
                | Store
                | ElementAddress
        )
    }
}

impl Shape {
    /// A large op has none.
    #[inline(always)]
    pub fn of(op: OpRef) -> Option<Self> {
        let (body, operands, results) = (op.body, op.operands(), op.results());
        let mut listed = body.attributes(op.op);
        if let [others @ .., last] = listed
            && last.name == Name::LLVM_METADATA
            && op.context.is_llvm_ir()
        {
            listed = others;
        }
        if operands.len() + results.len() > 4 || listed.len() > 3 {
            return None;
        }
        let (mut types, mut attributes) = (0, (0, 0, 0));
        for values in [operands, results] {
            for &value in values {
                types = types << 32 | u128::from(body.type_of(value).as_u32() + 1);
            }
        }
        for attribute in listed {
            let word = u64::from(attribute.name.as_u32() + 1) << 32 | u64::from(attribute.value.as_u32());
            attributes = (word, attributes.0, attributes.1);
        }
        Some(Self { def: op.def(), types, result_count: results.len(), attributes })
    }

    #[inline(always)]
    fn hash(&self) -> usize {
        let (row, (a, b, c)) = (std::ptr::from_ref(self.def).addr() as u64, self.attributes);
        let types = self.types as u64 ^ ((self.types >> 64) as u64) << 11;
        let mixed = (row << 3 ^ types << 22 ^ types >> 5).wrapping_add(a ^ b << 13 ^ c << 26);
        (mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - HASH_BITS)) as usize
    }
}

impl<T> Default for ShapeMemo<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> ShapeMemo<T> {
    #[inline(always)]
    pub fn get(&self, shape: &Shape) -> Option<&T> {
        self.0.get(shape.hash())?.as_ref().filter(|known| known.0 == *shape).map(|known| &known.1)
    }

    pub fn insert(&mut self, shape: Shape, known: T) -> &T {
        self.0.resize_with(1 << HASH_BITS, || None);
        &self.0[shape.hash()].insert((shape, known)).1
    }
}
