//! Common subexpression elimination, done while the code is built, since unoptimised IR computes the same index again
//! and again.
//!
//! This is local value numbering with a cache of fixed size. The cache holds within an extended basic block: a chain of
//! blocks in which each is the only predecessor of the next. To empty the cache, the builder starts a new *generation*,
//! and the entries of older generations are ignored.

use phiground_ir::table::IntOp;
use phiground_ir::table::Sign;

use super::{Builder, Part};
use crate::machine::{Block, Size};

const CAPACITY: usize = 64;

/// An operation, apart from its two operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Recipe {
    Int(u8, u32),
    Extension { width: u32, sign: Sign, size: Size },
    Index { scale: i64 },
}

/// An operation with its left and right operands.
type Key = (Recipe, Part, Part);

#[derive(Clone, Copy)]
struct Entry {
    generation: u32,
    key: Key,
    result: Part,
}

/// A two-way set-associative cache, so that a lookup takes constant time.
pub(super) struct CseCache {
    entries: Box<[[Option<Entry>; 2]; CAPACITY]>,
    generation: u32,
    /// The block in which the entries of this generation are available.
    block: Option<Block>,
}

impl Recipe {
    pub fn int(op: IntOp, width: u32) -> Self {
        Self::Int(op as u8, width)
    }
}

/// Hashes a key. A library's hash would differ between 32-bit and 64-bit hosts, and a browser would then print
/// another listing than the command line.
fn set_index((recipe, left, right): Key) -> usize {
    let [left, right] = [left, right].map(|part| match part {
        Part::Reg(reg) => reg.vreg(),
        Part::Int(value) => value as usize,
        Part::Address(_, offset) => offset as usize,
        Part::Float(..) => 0,
    } % CAPACITY);
    let op = if let Recipe::Int(op, _) = recipe { op.into() } else { CAPACITY / 2 };
    (left + 5 * right + 11 * op) % CAPACITY
}

impl Default for CseCache {
    fn default() -> Self {
        Self { entries: Box::new([[None; 2]; CAPACITY]), generation: 0, block: None }
    }
}

impl Builder<'_> {
    /// Returns the cached result for `key`, or else runs `compute` and caches what it returns.
    #[inline]
    pub(super) fn reuse(&mut self, key: Key, compute: impl FnOnce(&mut Self) -> Part) -> Part {
        if self.cse.block.replace(self.block) != Some(self.block) {
            self.cse.generation += 1;
        }
        let generation = self.cse.generation;
        let set = set_index(key);
        let mut entries = self.cse.entries[set].iter().flatten();
        if let Some(entry) = entries.find(|entry| entry.generation == generation && entry.key == key) {
            return entry.result;
        }
        let result = compute(self);
        let entries = &mut self.cse.entries[set];
        *entries = [Some(Entry { generation, key, result }), entries[0]];
        result
    }

    /// Makes `block` the current block. If the old one is its only predecessor, the cached results stay available.
    pub fn continue_in(&mut self, block: Block, is_only_predecessor: bool) {
        if is_only_predecessor && self.cse.block == Some(self.block) {
            self.cse.block = Some(block);
        }
        self.block = block;
    }

    /// Forgets all results. A call does this, since keeping a result across it costs more than computing it again.
    pub fn clear_cse_cache(&mut self) {
        self.cse.block = None;
    }
}
