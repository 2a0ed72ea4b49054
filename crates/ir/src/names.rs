//! Interned strings. Each distinct string is stored once and has a [`Name`], so comparing two strings is
//! comparing two numbers.

use std::hash::BuildHasher;

use cranelift_entity::{EntityRef, PrimaryMap};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// An interned string.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(u32);
cranelift_entity::entity_impl!(Name, "name");

macro_rules! common_keys {
    ($($index:literal $text:literal)*) => {
        /// The attribute keys that ops are asked for most. Every context interns them first, so their names are fixed.
        const COMMON_KEYS: &[&str] = &[$($text),*];

        impl Name {
            /// The name of a common key, with no lookup. For a literal, the Rust compiler folds the call to a constant.
            #[inline(always)]
            pub(crate) fn of_common_key(key: &str) -> Option<Self> {
                match key {
                    $($text => Some(Self($index)),)*
                    _ => None,
                }
            }
        }
    };
}

common_keys! {
    0 "ll.metadata" 1 "value" 2 "alignment" 3 "elem_type" 4 "rawConstantIndices" 5 "volatile_" 6 "isVolatile"
    7 "ordering" 8 "predicate" 9 "callee" 10 "sym_name" 11 "arg_attrs" 12 "operandSegmentSizes"
    13 "op_bundle_sizes" 14 "function_type" 15 "res_attrs" 16 "global_name" 17 "var_callee_type"
    18 "branch_weights" 19 "ll.attributes" 20 "ll.location" 21 "ll.variable"
}

impl Name {
    pub(crate) const LLVM_METADATA: Self = Self(0);
}

/// The interner. The texts of all names lie end to end in one string.
#[derive(Clone)]
pub(crate) struct Names {
    text: String,
    /// The start and the end of each name in `text`.
    ranges: PrimaryMap<Name, (u32, u32)>,
    /// Each name with the hash of its text, so that the table can grow without reading the texts again.
    table: HashTable<(u32, Name)>,
}

impl Default for Names {
    fn default() -> Self {
        let mut names =
            Self { text: String::new(), ranges: PrimaryMap::new(), table: HashTable::with_capacity(200) };
        for key in COMMON_KEYS {
            names.intern(key);
        }
        names
    }
}

impl Names {
    #[inline]
    pub fn text(&self, name: Name) -> &str {
        let (start, end) = self.ranges[name];
        &self.text[start as usize..end as usize]
    }

    /// Whether the name has this text. Comparing bytes is quicker than calling [`Self::text`], which checks
    /// the boundaries of characters.
    #[inline]
    pub fn is(&self, name: Name, text: &str) -> bool {
        let (start, end) = self.ranges[name];
        (end - start) as usize == text.len()
            && self.text.as_bytes()[start as usize..end as usize] == *text.as_bytes()
    }

    pub fn len(&self) -> usize {
        self.ranges.len()
    }

    /// About how much memory the names take.
    pub fn size_in_bytes(&self) -> usize {
        self.text.len() + size_of::<(u32, u32)>() * (self.ranges.len() + self.table.capacity())
    }

    pub fn find(&self, text: &str) -> Option<Name> {
        self.find_hashed(hash(text), text)
    }

    pub fn intern(&mut self, text: &str) -> Name {
        let hash = hash(text);
        self.find_hashed(hash, text).unwrap_or_else(|| {
            let name = Name::new(self.ranges.len());
            let start = self.text.len() as u32;
            self.text.push_str(text);
            self.ranges.push((start, self.text.len() as u32));
            self.table.insert_unique(spread_hash(hash), (hash, name), |&(hash, _)| spread_hash(hash));
            name
        })
    }

    #[inline(always)]
    fn find_hashed(&self, hash: u32, text: &str) -> Option<Name> {
        let found = self.table.find(spread_hash(hash), |&(other, name)| other == hash && self.is(name, text));
        found.map(|&(_, name)| name)
    }
}

#[inline]
fn hash(text: &str) -> u32 {
    FxBuildHasher.hash_one(text) as u32
}

/// Widens a 32-bit hash for a `HashTable`, which uses both the top and the bottom bits of a 64-bit one.
#[inline]
pub fn spread_hash(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
