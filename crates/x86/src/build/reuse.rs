//! Reusing what the code just before has computed. Unoptimised IR works out the same index again and again.

use std::hash::BuildHasher;

use phiground_ir::table::IntOp;
use rustc_hash::FxBuildHasher;

use super::{Builder, Part};
use crate::machine::{Block, Size};

const CAPACITY: usize = 64;

/// What, with its two operands, makes a result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Recipe {
    Int(u8, u32),
    Extension { width: u32, signed: bool, size: Size },
    Index { scale: i64 },
}

type Key = (Recipe, Part, Part);

/// A cache, so that its cost is fixed. An entry counts only in the era that made it.
pub(super) struct Recent {
    entries: Box<[Option<(u32, Key, Part)>; CAPACITY]>,
    era: u32,
    /// The block in which the entries of this era are available.
    block: Option<Block>,
}

impl Recipe {
    pub fn int(op: IntOp, width: u32) -> Self {
        Self::Int(op as u8, width)
    }
}

impl Default for Recent {
    fn default() -> Self {
        Self { entries: Box::new([None; CAPACITY]), era: 0, block: None }
    }
}

impl Builder<'_> {
    /// What `compute` gives, without running it if it has just been run for the same key.
    #[inline]
    pub(super) fn reuse(&mut self, key: Key, compute: impl FnOnce(&mut Self) -> Part) -> Part {
        if self.recent.block.replace(self.block) != Some(self.block) {
            self.recent.era += 1;
        }
        let (era, position) = (self.recent.era, FxBuildHasher.hash_one(key) as usize % CAPACITY);
        match self.recent.entries[position] {
            Some((made, known, result)) if made == era && known == key => result,
            _ => {
                let result = compute(self);
                self.recent.entries[position] = Some((era, key, result));
                result
            }
        }
    }

    /// Goes on in a block. If the current one is the only way there, its results stay available.
    pub fn continue_in(&mut self, block: Block, is_only_way: bool) {
        if is_only_way && self.recent.block == Some(self.block) {
            self.recent.block = Some(block);
        }
        self.block = block;
    }

    /// To keep a result across a call would cost more than to compute it again.
    pub(super) fn forget_results(&mut self) {
        self.recent.block = None;
    }
}
