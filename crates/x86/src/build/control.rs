//! Blocks and branches.
//!
//! Machine code is in SSA form, with block parameters in place of φs. Only an unconditional jump passes
//! arguments. Conditions and arguments are [`Part`]s: registers, constants or fixed addresses.

use phiground_ir::table::IntPredicate;

use super::{Builder, Int, Part, Scalar};
use crate::machine::{Block, BlockData, Opcode, Size};

/// A loop that [`Builder::open_loop`] has begun.
pub struct CountedLoop {
    pub counter: Part,
    header: Block,
    exit: Block,
}

impl Builder<'_> {
    /// Makes an empty block that shares the current block's rank, by which the listing orders blocks.
    pub fn new_block(&mut self) -> Block {
        let rank = self.function.blocks[self.block].rank;
        self.function.blocks.push(BlockData { origin: self.origin, rank, ..BlockData::default() })
    }

    pub fn add_parameter(&mut self, block: Block, scalar: Scalar) -> Part {
        let parameter = self.new_reg(scalar.class());
        self.function.blocks[block].parameters.push(parameter);
        parameter.into()
    }

    pub fn jump(&mut self, target: Block, arguments: &[(Part, Scalar)]) {
        let passed = arguments.iter().map(|&(part, scalar)| self.reg(part, scalar.size())).collect();
        self.function.blocks[self.block].passed = passed;
        self.end_block(Opcode::Jump, &[target]);
    }

    /// Ends the block with a conditional branch. Neither target may have parameters.
    pub fn branch(&mut self, condition: Part, if_true: Block, if_false: Block) {
        if let Part::Int(known) = condition {
            return self.jump([if_false, if_true][known as usize & 1], &[]);
        }
        let cond = self.set_flags(self.truth(condition));
        self.end_block(Opcode::Branch(cond), &[if_true, if_false]);
    }

    /// Goes to `target` if the condition holds, and otherwise continues in a new block.
    pub fn branch_away(&mut self, condition: Part, target: Block) {
        let next = self.new_block();
        self.branch(condition, target, next);
        self.continue_in(next, true);
    }

    /// Ends the block with an instruction that stops the program.
    pub fn trap(&mut self) {
        self.function.blocks[self.block].is_cold = true;
        self.end_block(Opcode::Trap, &[]);
    }

    /// Stops the program, though the block goes on.
    pub fn trap_midway(&mut self) {
        self.volatile(|builder| builder.emit(Opcode::Stop, Size::Quad, &[]));
    }

    /// The code that follows, up to [`Self::close_loop`], runs with a counter from zero to below `count`.
    pub fn open_loop(&mut self, count: Part) -> CountedLoop {
        let header = self.new_block();
        let exit = self.new_block();
        let counter = self.add_parameter(header, Scalar::WORD);
        self.jump(header, &[(Part::ZERO, Scalar::WORD)]);
        self.block = header;
        let is_done = self.compare(IntPredicate::Sge, Int::word(counter), Int::word(count));
        self.branch_away(is_done, exit);
        CountedLoop { counter, header, exit }
    }

    pub fn close_loop(&mut self, CountedLoop { counter, header, exit }: CountedLoop) {
        let next = self.offset(counter, 1);
        self.jump(header, &[(next, Scalar::WORD)]);
        self.block = exit;
    }

    fn end_block(&mut self, terminator: Opcode, successors: &[Block]) {
        self.emit(terminator, Size::Quad, &[]);
        self.function.blocks[self.block].successors = successors.into();
    }
}
