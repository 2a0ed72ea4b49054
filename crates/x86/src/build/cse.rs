//! Reusing what the code just before has computed. Unoptimised IR works out the same index again and again.

use phiground_ir::table::IntOp;

use super::{Builder, Part};
use crate::machine::{Block, Size};

const CAPACITY: usize = 64;

/// What, with its two operands, makes a result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Recipe {
    Int(u8, u32),
    Extension { width: u32, signed: bool, size: Size },
    Index { scale: i64 },
}

type Key = (Recipe, Part, Part);
/// An era, a key and its result.
type Entry = (u32, Key, Part);

/// A cache with two entries at each position, so that its cost is fixed. An entry counts only in the era that made it.
pub(super) struct CseCache {
    entries: Box<[[Option<Entry>; 2]; CAPACITY]>,
    era: u32,
    /// The block in which the entries of this era are available.
    block: Option<Block>,
}

impl Recipe {
    pub fn int(op: IntOp, width: u32) -> Self {
        Self::Int(op as u8, width)
    }
}

/// A library's hash would differ between 32 and 64 bits, and with it the listing in a browser.
fn position((recipe, left, right): Key) -> usize {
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
        Self { entries: Box::new([[None; 2]; CAPACITY]), era: 0, block: None }
    }
}

impl Builder<'_> {
    /// What `compute` gives, without running it if it has just been run for the same key.
    #[inline]
    pub(super) fn reuse(&mut self, key: Key, compute: impl FnOnce(&mut Self) -> Part) -> Part {
        if self.cse.block.replace(self.block) != Some(self.block) {
            self.cse.era += 1;
        }
        let era = self.cse.era;
        let position = position(key);
        let mut entries = self.cse.entries[position].iter().flatten();
        if let Some(&(.., result)) = entries.find(|entry| (entry.0, entry.1) == (era, key)) {
            return result;
        }
        let result = compute(self);
        let entries = &mut self.cse.entries[position];
        *entries = [Some((era, key, result)), entries[0]];
        result
    }

    /// Goes on in a block. If the current one is the only way there, its results stay available.
    pub fn continue_in(&mut self, block: Block, is_only_predecessor: bool) {
        if is_only_predecessor && self.cse.block == Some(self.block) {
            self.cse.block = Some(block);
        }
        self.block = block;
    }

    /// To keep a result across a call would cost more than to compute it again.
    pub(super) fn clear_cse_cache(&mut self) {
        self.cse.block = None;
    }
}
