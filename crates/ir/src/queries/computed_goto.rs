//! Computed goto, seen as a switch.
//!
//! A program may only jump to the address of a block, compare it with null, or work out its distance from another.
//! Small numbers serve for all three. Each block whose address is taken therefore gets a *block number*, from 1 up,
//! which stands for its address, and an `indirectbr` is a switch on those numbers. Unlike a jump to a real address, a
//! switch leaves room on each edge for the moves of its phis.

use rustc_hash::FxHashMap;

use crate::dialects::llvm::{BLOCK_ADDRESS, BLOCK_TAG, INDIRECT_BR, kept};
use crate::{AttrKind, Label, Name, OpRef};

/// The block numbers of LLVM IR, which names a block by its label. MLIR needs no table, since its tags are numbers.
#[derive(Clone, Default)]
pub struct BlockNumbers {
    /// Blocks of different functions may share a number, because no jump leaves its function.
    by_label: FxHashMap<Label, u64>,
    /// The key is the text of a `blockaddress` constant.
    by_text: FxHashMap<Name, u64>,
}

/// One way that a computed goto can go.
#[derive(Clone, Copy)]
pub struct GotoCase {
    pub block_number: u64,
    /// The position of the edge among the op's.
    pub edge: usize,
}

impl BlockNumbers {
    /// Records that the constant with this text is the address of the block `label`.
    pub fn add(&mut self, text: Name, label: Label) {
        let next = self.by_label.len() as u64 + 1;
        self.by_text.insert(text, *self.by_label.entry(label).or_insert(next));
    }
}

impl OpRef<'_> {
    /// The number that the op gives, if it takes the address of a block.
    pub fn block_number(self) -> Option<u64> {
        if self.def() == &kept::CONSTANT {
            self.context.block_numbers.by_text.get(&self.symbol(kept::TEXT)?).copied()
        } else if self.def() == &BLOCK_ADDRESS {
            self.number_of_tag("block_addr")
        } else {
            None
        }
    }

    /// The cases of the switch that the op stands for, if it is a computed goto. Any other operand is undefined.
    pub fn goto_cases(self) -> Option<Vec<GotoCase>> {
        if self.def() != &INDIRECT_BR {
            return None;
        }
        let Self { body, context, .. } = self;
        let mut cases = Vec::new();
        for (edge, block) in body.edges(self.op).iter().map(|&edge| body.target(edge)).enumerate() {
            let case = |block_number| GotoCase { block_number, edge };
            if let Some(&number) = context.block_numbers.by_label.get(&body.block_label(block)) {
                cases.push(case(number));
            } else {
                let tags = body.ops(block).filter(|&op| body.def(op) == &BLOCK_TAG);
                cases.extend(tags.filter_map(|tag| body.view(context, tag).number_of_tag("tag")).map(case));
            }
        }
        Some(cases)
    }

    /// The attribute under `key` ends in a tag such as `<id = 3>`. Tags start at 0, which would be the null pointer.
    fn number_of_tag(self, key: &str) -> Option<u64> {
        let &AttrKind::Opaque { text, .. } = self.kind(key)? else { return None };
        let (_, last_value) = self.context[text].rsplit_once('=')?;
        let id: u32 = last_value.split('>').next()?.trim().parse().ok()?;
        Some(u64::from(id) + 1)
    }
}
