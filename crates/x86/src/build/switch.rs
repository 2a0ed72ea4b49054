//! A switch becomes a binary search, whose leaves are jump tables where the cases are dense.

use indexmap::IndexSet;
use phiground_ir::table::Sign::{Signed, Unsigned};
use phiground_ir::table::{IntOp, IntPredicate};
use rustc_hash::FxBuildHasher;

use super::{Builder, Int};
use crate::machine::{Address, Arg, Block, Literal, Opcode, Size};

/// The most cases that are tested one by one.
const MAX_CHAIN: usize = 3;
/// The most entries that a jump table may have for each case.
const MAX_SPREAD: u128 = 8;

impl Builder<'_> {
    /// Ends the block with a switch. No target may have parameters. Of two equal cases, the first counts.
    pub fn switch(&mut self, selector: Int, mut cases: Vec<(i128, Block)>, default: Block) {
        // The search compares with sign, so each case is read as a signed number of the selector's width.
        for (value, _) in &mut cases {
            *value = selector.like(*value).known(Signed).unwrap_or(*value);
        }
        cases.sort_by_key(|case| case.0);
        cases.dedup_by_key(|case| case.0);
        let selector = self.resize(selector, selector.width.next_power_of_two().max(32), Signed);
        let mut pending = vec![(self.block, &cases[..])];
        while let Some((block, cases)) = pending.pop() {
            self.block = block;
            if cases.len() <= MAX_CHAIN {
                self.test_each(selector, cases, default);
            } else if cases[0].0.abs_diff(cases[cases.len() - 1].0) < MAX_SPREAD * cases.len() as u128
                && !self.function.rules.avoids_jump_tables
            {
                self.jump_through_table(selector, cases, default);
            } else {
                let (lower, upper) = cases.split_at(cases.len() / 2);
                let is_lower = self.compare(IntPredicate::Slt, selector, selector.like(upper[0].0));
                let lower_block = self.new_block();
                let upper_block = self.new_block();
                self.branch(is_lower, lower_block, upper_block);
                pending.extend([(upper_block, upper), (lower_block, lower)]);
            }
        }
        // Not every target is reached through the block that came last.
        self.clear_cse_cache();
    }

    fn test_each(&mut self, selector: Int, cases: &[(i128, Block)], default: Block) {
        for &(value, target) in cases {
            let matches = self.compare(IntPredicate::Eq, selector, selector.like(value));
            self.branch_away(matches, target);
        }
        self.jump(default, &[]);
    }

    fn jump_through_table(&mut self, selector: Int, cases: &[(i128, Block)], default: Block) {
        let first = cases[0].0;
        let mut targets = vec![default; (cases[cases.len() - 1].0 - first) as usize + 1];
        cases.iter().for_each(|&(value, target)| targets[(value - first) as usize] = target);
        let position = self.int_op_with(IntOp::Sub, selector, first);
        // A selector below the first case wraps round to a large position, so one comparison checks both
        // ends.
        let is_outside = self.compare(IntPredicate::Ugt, position, position.like(targets.len() as i128 - 1));
        self.branch_away(is_outside, default);

        let mut successors = IndexSet::<Block, FxBuildHasher>::default();
        let entries = targets.into_iter().map(|target| successors.insert_full(target).0 as u32).collect();
        let table = self.address_of(Literal::JumpTable { from: self.block, entries });
        let position = self.resize(position, 64, Unsigned).low;
        let [table, position] = [table, position].map(|part| self.reg(part, Size::Quad));
        // Entries are distances from the table, so that it needs no relocation at run time.
        let entry = Arg::Memory(Address::at(table, 0).indexed(position, 4), Size::Long);
        let distance = self.produce(Opcode::SignExtend, Size::Quad, entry);
        let target = self.update(Opcode::Add, Size::Quad, distance.into(), &[Arg::read(table, Size::Quad)]);
        self.emit(Opcode::JumpIndirect, Size::Quad, &[Arg::read(target, Size::Quad)]);
        self.function.blocks[self.block].successors = successors.into_iter().collect();
    }
}
