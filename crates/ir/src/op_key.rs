//! Most ops differ from an earlier one only in the values that they use and give. What has been worked out
//! for one, be it a verdict or a line of text, then holds for the other.

use cranelift_entity::packed_option::ReservedValue;

use crate::{Attr, Meaning, Name, NamedAttr, OpDef, OpRef, Type};

/// An op's row, types and attributes. For LLVM IR that leaves out metadata, which differs from line to line.
#[derive(Clone, Copy, PartialEq)]
pub struct OpKey {
    def: &'static OpDef,
    /// Those of three operands and a result. Here and in `attributes`, a reserved id marks an unused place.
    types: (u64, u64),
    attributes: (u64, u64, u64),
}

/// What is known of recent shapes. A new one takes the place of any other with the same hash.
pub struct OpMemo<T>(Vec<Option<(OpKey, T)>>);

const HASH_BITS: u32 = 10;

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

impl OpKey {
    /// A large op has none.
    #[inline(always)]
    pub fn of(op: OpRef) -> Option<Self> {
        let (body, data) = (op.body, &op.body.ops[op.op]);
        let ([first, second, third], [result]) = (data.operands.padded()?, data.results.padded()?);
        let mut listed = body.attributes(op.op);
        if let [others @ .., last] = listed
            && last.name == Name::LLVM_METADATA
            && op.context.language.keeps_llvm_text
        {
            listed = others;
        }
        if listed.len() > 3 {
            return None;
        }
        // There is no loop, since the processor could not foresee its end.
        let ty =
            |value| u64::from(body.values.get(value).map_or(&Type::reserved_value(), |it| &it.ty).as_u32());
        let attribute = |index: usize| {
            let unused = NamedAttr { name: Name::reserved_value(), value: Attr::UNIT };
            let found = listed.get(index).unwrap_or(&unused);
            u64::from(found.value.as_u32()) << 32 | u64::from(found.name.as_u32())
        };
        let types = (ty(first) << 32 | ty(second), ty(third) << 32 | ty(result));
        Some(Self { def: op.def(), types, attributes: (attribute(0), attribute(1), attribute(2)) })
    }

    #[inline(always)]
    fn hash(&self) -> usize {
        let (row, (a, b, c)) = (std::ptr::from_ref(self.def).addr() as u64, self.attributes);
        let mixed =
            (row << 3 ^ self.types.0 << 9 ^ self.types.1 << 20).wrapping_add(a >> 7 ^ b >> 15 ^ c >> 24);
        (mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - HASH_BITS)) as usize
    }
}

impl<T> Default for OpMemo<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> OpMemo<T> {
    #[inline(always)]
    pub fn get(&self, shape: &OpKey) -> Option<&T> {
        self.0.get(shape.hash())?.as_ref().filter(|known| known.0 == *shape).map(|known| &known.1)
    }

    pub fn insert(&mut self, shape: OpKey, known: T) -> &T {
        self.0.resize_with(1 << HASH_BITS, || None);
        &self.0[shape.hash()].insert((shape, known)).1
    }
}
