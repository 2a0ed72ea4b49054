//! The verifier's memo of ops that it has found valid.
//!
//! Most ops differ from an earlier op only in the values that they use and define. The [`OpKey`] of an op is
//! everything else about it, so the rules that look only at the key need checking once for all ops that share it.

use cranelift_entity::packed_option::ReservedValue;

use crate::{Attr, Meaning, Name, NamedAttr, OpDef, OpRef, Type};

/// An op's row, types and attributes. The metadata of LLVM IR is left out, because it differs from line to
/// line.
#[derive(Clone, Copy, PartialEq)]
pub struct OpKey {
    def: &'static OpDef,
    /// The ids of the types of three operands and a result, two to a word. A reserved id marks an unused
    /// place.
    types: (u64, u64),
    /// The name and the value of three attributes, one attribute to a word.
    attributes: (u64, u64, u64),
}

/// The keys of recent valid ops, in a direct-mapped cache: a new key takes the place of any other with the same hash.
#[derive(Default)]
pub struct ValidKeys(Vec<Option<OpKey>>);

const HASH_BITS: u32 = 10;

impl Meaning {
    /// Whether the rules and the text of such an op depend on nothing but its key.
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
    /// An op has a key only if it has at most three operands, one result and three attributes.
    #[inline(always)]
    pub fn of(op: OpRef) -> Option<Self> {
        let body = op.body;
        let data = &body.ops[op.op];
        let [first, second, third] = data.operands.padded()?;
        let [result] = data.results.padded()?;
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
        // Every key reads the same number of places, because a loop of varying length would be mispredicted.
        let ty = |value| {
            u64::from(body.values.get(value).map_or(&Type::reserved_value(), |data| &data.ty).as_u32())
        };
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
        let row = std::ptr::from_ref(self.def).addr() as u64;
        let (a, b, c) = self.attributes;
        // Ids are small, so the shifts move them apart, and one multiplication then mixes them into the top bits.
        let mixed =
            (row << 3 ^ self.types.0 << 9 ^ self.types.1 << 20).wrapping_add(a >> 7 ^ b >> 15 ^ c >> 24);
        (mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - HASH_BITS)) as usize
    }
}

impl ValidKeys {
    #[inline(always)]
    pub fn contains(&self, key: &OpKey) -> bool {
        self.0.get(key.hash()).is_some_and(|stored| stored.as_ref() == Some(key))
    }

    pub fn insert(&mut self, key: OpKey) {
        self.0.resize(1 << HASH_BITS, None);
        self.0[key.hash()] = Some(key);
    }
}
