//! Blocks, and the edges between them.
//!
//! The arguments of a block with several predecessors become parameters of its machine block. A block with
//! one predecessor needs none, and after a plain branch its code simply continues the predecessor's machine
//! block.
//!
//! A *threadable* block only branches on its argument, so an edge to it can take that branch itself: see
//! [`super::jump_threading`]. A *wide merge* is a block that receives arguments through memory: see
//! [`super::wide_merges`]. A *boxed* value is held as the address of memory that contains it.

use phiground_ir::dialects::llvm::DEBUG_TRAP;
use phiground_ir::{Block, Edge, GotoCase, Meaning, OpRef};
use smallvec::SmallVec;

use super::{Selected, Selector, Unsupported};
use crate::build::Parts;
use crate::machine::{self, Opcode};

impl Selector<'_> {
    /// Points the builder at the block's machine block, and receives the block's arguments.
    pub(super) fn start_block(&mut self, block: Block) -> Selected {
        // The builder may keep reusing earlier results only if control always comes from the block selected
        // last.
        let previous = self.previous.replace(block).filter(|previous| !self.threadable.contains(previous));
        let is_only_predecessor = previous.is_some_and(|previous| {
            self.cfg.predecessors[self.body.block_index(block)] == [self.body.block_index(previous)]
        });
        self.build.continue_in(self.blocks[block].unwrap_or(machine::Function::ENTRY), is_only_predecessor);
        if self.has_single_predecessor(block) {
            return Ok(());
        }
        if self.wide_merges.contains(block) {
            return self.enter_wide_merge(block);
        }
        // A boxed argument arrives as the address of another value, which the next trip of a loop may
        // overwrite. One argument may even arrive as another, so all are read before any is written.
        let mut staged = Vec::new();
        for &argument in self.body.arguments(block) {
            let repr = self.repr_of(argument)?;
            if repr.is_boxed {
                staged.push((argument, repr, self.copy_boxed_value(self.part(argument)?, repr)));
            }
        }
        for (argument, repr, memory) in staged {
            let own = self.copy_boxed_value(memory, repr);
            self.define(argument, &[own])?;
        }
        Ok(())
    }

    pub(super) fn branch(&mut self, op: OpRef) -> Selected {
        let edge = self.body.edges(op.op)[0];
        let target = self.body.target(edge);
        if self.has_single_predecessor(target) {
            self.blocks[target] = Some(self.build.block);
            return self.forward_arguments(edge);
        }
        self.jump(edge)
    }

    pub(super) fn conditional_branch(&mut self, op: OpRef) -> Selected {
        let condition = self.part(op.operands()[0])?;
        let targets = self.targets(op)?;
        self.build.branch(condition, targets[0], targets[1]);
        Ok(())
    }

    pub(super) fn switch(&mut self, op: OpRef) -> Selected {
        let selector = self.int(op.operands()[0])?;
        let targets = self.targets(op)?;
        self.build.switch(selector, op.case_values().zip(targets[1..].iter().copied()).collect(), targets[0]);
        Ok(())
    }

    /// Selects an indirect branch. The address of a block is represented by a number, so the branch is a
    /// switch.
    pub(super) fn computed_goto(&mut self, op: OpRef, cases: &[GotoCase]) -> Selected {
        let selector = self.int(op.operands()[0])?;
        let targets = self.targets(op)?;
        let cases = cases.iter().map(|case| (case.block_number.into(), targets[case.edge])).collect();
        let elsewhere = self.build.new_block();
        self.build.switch(selector, cases, elsewhere);
        self.build.block = elsewhere;
        self.build.trap();
        Ok(())
    }

    pub(super) fn assert(&mut self, op: OpRef) -> Selected {
        let holds = self.build.new_block();
        let fails = self.build.new_block();
        self.build.branch(self.part(op.operands()[0])?, holds, fails);
        self.build.block = fails;
        let message =
            op.attr("msg").and_then(|message| self.context.bytes(message)).ok_or(Unsupported::Op)?;
        self.build.abort_with(message);
        self.build.block = holds;
        Ok(())
    }

    pub(super) fn trap(&mut self, op: OpRef) -> Selected {
        self.call_requests(op)?;
        match op.meaning() {
            // A debugger or a signal handler may let the program go on.
            Meaning::Trap if op.def() == &DEBUG_TRAP => self.build.effect(Opcode::Breakpoint, None),
            Meaning::Trap => self.build.trap_midway(),
            _ => self.build.trap(),
        }
        Ok(())
    }

    /// For each edge, a block without parameters that leads along it.
    fn targets(&mut self, op: OpRef) -> Selected<SmallVec<[machine::Block; 2]>> {
        let source = self.build.block;
        let mut targets = SmallVec::new();
        for &edge in self.body.edges(op.op) {
            let target = self.body.target(edge);
            if self.has_single_predecessor(target) || self.body.arguments(target).is_empty() {
                targets.push(self.machine_block(target)?);
                self.forward_arguments(edge)?;
            } else {
                let target = self.machine_block(target)?;
                self.build.block = self.build.function.edge_block(source, target, self.build.origin);
                targets.push(self.build.block);
                self.jump(edge)?;
                self.build.block = source;
            }
        }
        Ok(targets)
    }

    /// Ends the current machine block by taking the edge, with its arguments.
    fn jump(&mut self, edge: Edge) -> Selected {
        let target = self.body.target(edge);
        let arguments = self.body.edge_arguments(edge);
        let start = self.machine_block(target)?;
        let outer_edge = self.build.edge.replace(edge);
        // Threadable blocks may form a cycle, so an edge is threaded through only one of them.
        let is_threaded = !self.is_threading && self.threadable.contains(&target);
        match self.body.last_op(target) {
            Some(branch) if is_threaded => {
                self.is_threading = true;
                let condition = self.part(arguments[0])?;
                let targets = self.targets(self.body.view(self.context, branch))?;
                self.build.branch(condition, targets[0], targets[1]);
                self.is_threading = false;
            }
            _ if self.wide_merges.contains(target) => {
                let passed = self.store_unusual_values(edge)?;
                self.build.jump(start, &passed);
            }
            _ => self.build.jump(start, &self.typed_parts(arguments)?),
        }
        self.build.edge = outer_edge;
        Ok(())
    }

    /// Defines the arguments of a block with a single predecessor as the very values that its edge passes.
    pub(super) fn forward_arguments(&mut self, edge: Edge) -> Selected {
        let mut pairs =
            self.body.arguments(self.body.target(edge)).iter().zip(self.body.edge_arguments(edge));
        pairs.try_for_each(|(&argument, &passed)| self.define(argument, &self.parts(passed)?))
    }

    pub(super) fn has_single_predecessor(&self, block: Block) -> bool {
        self.cfg.predecessors[self.body.block_index(block)].len() <= 1
    }

    /// The machine block that starts the code of `block`. The first call makes it, with its parameters.
    pub(super) fn machine_block(&mut self, block: Block) -> Selected<machine::Block> {
        if let Some(known) = self.blocks[block] {
            return Ok(known);
        }
        let start = self.build.new_block();
        let data = &mut self.build.function.blocks[start];
        data.label = self.body.block_label(block);
        // Ranks order the listing. Doubling leaves room for the blocks of edges between those of the source.
        data.rank = 2 * self.body.block_index(block);
        if !self.body.block_span(block).is_empty() {
            data.origin = self.body.block_span(block);
        }
        self.blocks[block] = Some(start);
        let merged = if self.has_single_predecessor(block) { &[] } else { self.body.arguments(block) };
        for (position, &argument) in merged.iter().enumerate() {
            if self.wide_merges.has_slot(block, position) {
                continue;
            }
            self.check_may_escape(self.body.type_of(argument))?;
            let scalars = self.repr_of(argument)?.pieces.iter().map(|piece| piece.scalar);
            let parts: Parts = scalars.map(|scalar| self.build.add_parameter(start, scalar)).collect();
            self.define(argument, &parts)?;
        }
        Ok(start)
    }
}
