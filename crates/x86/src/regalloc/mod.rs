//! Register allocation, by regalloc2's backtracking allocator.
//!
//! The allocator takes SSA form with block parameters, so it also leaves SSA: it turns the parallel copy of each edge
//! into moves. This module shows it the function through a [`View`], and then applies its answer.

mod long_chains;
mod segments;

use phiground_ir::analysis::Lists;
use regalloc2::checker::Checker;
use regalloc2::{
    Allocation, Block, Ctx, Edit, Inst, InstPosition, InstRange, Operand, OperandConstraint, OperandKind,
    Output, PReg, PRegSet, RegClass, RegallocOptions, VReg,
};

use crate::machine::registers::{self, CALL_CLOBBERS};
use crate::machine::{self, Address, Arg, Base, Function, Opcode, Role, Size, Slot, SlotData};

/// The size of one spill slot. A whole vector register takes two.
const SPILL_BYTES: u32 = 8;

/// regalloc2's working memory, which is reused from one function to the next.
#[derive(Default)]
pub struct Allocator(Ctx);

impl Allocator {
    /// Gives every virtual register a physical register or a spill slot, and inserts moves. Returns the frame slot
    /// that holds all spilled values. With `check`, regalloc2's checker proves the allocation right.
    pub fn allocate(&mut self, function: &mut Function, check: bool) -> Result<Slot, String> {
        let spills = function.slots.push(SlotData { size: 0, align: SPILL_BYTES });
        // Two steps save memory in a function that was spilled early. Ordinary functions do not repay their time.
        if function.homes.is_some() {
            long_chains::cut(function);
            segments::for_each(function, |segment| self.allocate_blocks(segment, spills, check))?;
        } else {
            self.allocate_blocks(function, spills, check)?;
        }
        Ok(spills)
    }

    /// Allocates the blocks of [`Function::order`]. No spilled value outlives them, so all segments share `spills`.
    fn allocate_blocks(&mut self, function: &mut Function, spills: Slot, check: bool) -> Result<(), String> {
        let view = View::new(function);
        let environment = registers::environment(function.reserved_registers());
        let options = RegallocOptions { validate_ssa: check, ..RegallocOptions::default() };
        let output = regalloc2::run_with_ctx(&view, &environment, &options, &mut self.0)
            .map_err(|error| format!("register allocation failed ({error})"))?;
        if check {
            let mut checker = Checker::new(&view, &environment);
            checker.prepare(output);
            checker.run().map_err(|errors| format!("the register allocation is wrong ({errors:?})"))?;
        }
        let size = &mut function.slots[spills].size;
        *size = (SPILL_BYTES * output.num_spillslots as u32).max(*size);
        apply(function, output, spills);
        Ok(())
    }
}

/// Writes regalloc2's allocations into the instructions, and inserts its moves between them.
fn apply(function: &mut Function, output: &Output, spills: Slot) {
    let mut edits = output.edits.iter().peekable();
    let mut allocations = output.allocs.iter().copied();
    let mut index = 0;
    let mut rewritten = Vec::new();
    function.rewrite_blocks(|function, _, insts| {
        for inst in insts.drain(..) {
            for arg in function.args_mut(inst) {
                place(arg, &mut allocations, spills);
            }
            for position in [InstPosition::Before, InstPosition::After] {
                while let Some((_, Edit::Move { from, to })) =
                    edits.next_if(|(at, _)| (at.inst().index(), at.pos()) == (index, position))
                {
                    if from != to {
                        rewritten.push(make_move(function, *to, *from, spills, inst));
                    }
                }
                if position == InstPosition::Before {
                    rewritten.push(inst);
                }
            }
            index += 1;
        }
        insts.append(&mut rewritten);
    });
}

/// Takes the allocations of an argument, in the order in which [`add_operands`] lists them.
#[inline]
fn place(arg: &mut Arg, allocations: &mut impl Iterator<Item = Allocation>, spills: Slot) {
    let mut spilled = None;
    arg.for_each_reg(|reg, role| {
        if reg.holds.is_some() {
            // A two-address target is two operands, a use and then a definition, in the same register.
            let allocation = allocations.nth(matches!(role, Role::Update(_)).into());
            reg.at = allocation.and_then(Allocation::as_reg);
            spilled = allocation.filter(|allocation| allocation.is_stack());
        }
    });
    if let (Some(allocation), Arg::Reg { size, .. }) = (spilled, *arg) {
        *arg = spill_memory(allocation, spills, size);
    }
}

/// Makes one of the allocator's moves. The source map attributes it to the same text as `cause`.
fn make_move(
    function: &mut Function,
    to: Allocation,
    from: Allocation,
    spills: Slot,
    cause: machine::Inst,
) -> machine::Inst {
    let (opcode, size) = function.move_of(to.as_reg().or(from.as_reg()).map_or(RegClass::Int, PReg::class));
    let target = to.as_reg().map_or_else(|| spill_memory(to, spills, size), |reg| Arg::write(reg, size));
    let source = from.as_reg().map_or_else(|| spill_memory(from, spills, size), |reg| Arg::read(reg, size));
    function.inst(opcode, size, &[target, source], cause.origin)
}

/// The operand for a spill slot, which lies inside the frame slot `spills`.
fn spill_memory(allocation: Allocation, spills: Slot, size: Size) -> Arg {
    Arg::Memory(Address::new(Base::Slot(spills), (allocation.index() as u32 * SPILL_BYTES) as i32), size)
}

/// Lists the virtual registers of an argument as regalloc2's operands, each with its constraint.
#[inline]
fn add_operands(mut arg: Arg, operands: &mut Vec<Operand>, first_of_inst: usize) {
    arg.for_each_reg(|reg, role| {
        let Some(vreg) = reg.holds else { return };
        let operand = match (role, reg.at) {
            (Role::Read | Role::ReadAny, Some(at)) => Operand::reg_fixed_use(vreg, at),
            (Role::Read, None) => Operand::reg_use(vreg),
            (Role::ReadAny, None) => Operand::any_use(vreg),
            (Role::Write, Some(at)) => Operand::reg_fixed_def(vreg, at),
            (Role::Write, None) => Operand::reg_def(vreg),
            (Role::Update(source), _) => {
                operands.push(Operand::reg_use(source));
                Operand::reg_reuse_def(vreg, operands.len() - 1 - first_of_inst)
            }
        };
        operands.push(operand);
    });
}

/// The function as regalloc2 sees it: blocks and instructions are numbered in the order of the listing.
struct View<'a> {
    function: &'a Function,
    opcodes: Vec<Opcode>,
    operands: Vec<Operand>,
    /// Where the operands of each instruction start, and the instructions of each block. Both have an end mark.
    first_operands: Vec<u32>,
    first_insts: Vec<u32>,
    successors: Lists<Block>,
    predecessors: Lists<Block>,
}

impl<'a> View<'a> {
    fn new(function: &'a Function) -> Self {
        let positions = function.block_positions();
        let count = function.inst_count();
        let mut opcodes = Vec::with_capacity(count);
        let mut operands = Vec::with_capacity(3 * count);
        let mut first_operands = vec![0];
        let mut first_insts = vec![0];
        let mut edges = Vec::new();
        for (position, &block) in (0..).zip(&function.order) {
            for &inst in &function.blocks[block].insts {
                let first = operands.len();
                function.args(inst).iter().for_each(|&arg| add_operands(arg, &mut operands, first));
                first_operands.push(operands.len() as u32);
                opcodes.push(inst.opcode);
            }
            first_insts.push(opcodes.len() as u32);
            edges.extend(
                function.blocks[block].successors.iter().map(|&next| (position, Block(positions[next]))),
            );
        }
        let successors = Lists::group(function.order.len(), &edges);
        edges.iter_mut().for_each(|edge| *edge = (edge.1.0, Block(edge.0)));
        let predecessors = Lists::group(function.order.len(), &edges);
        Self { function, opcodes, operands, first_operands, first_insts, successors, predecessors }
    }

    fn block(&self, block: Block) -> &machine::BlockData {
        &self.function.blocks[self.function.order[block.index()]]
    }
}

impl regalloc2::Function for View<'_> {
    fn num_insts(&self) -> usize {
        self.opcodes.len()
    }

    fn num_blocks(&self) -> usize {
        self.function.order.len()
    }

    fn num_vregs(&self) -> usize {
        self.function.vreg_count()
    }

    fn entry_block(&self) -> Block {
        Block(0)
    }

    fn block_insns(&self, block: Block) -> InstRange {
        InstRange::new(Inst(self.first_insts[block.index()]), Inst(self.first_insts[block.index() + 1]))
    }

    fn block_succs(&self, block: Block) -> &[Block] {
        &self.successors[block.0]
    }

    fn block_preds(&self, block: Block) -> &[Block] {
        &self.predecessors[block.0]
    }

    fn block_params(&self, block: Block) -> &[VReg] {
        &self.block(block).parameters
    }

    fn branch_blockparams(&self, block: Block, _: Inst, _: usize) -> &[VReg] {
        &self.block(block).passed
    }

    fn is_block_cold(&self, block: Block) -> bool {
        self.block(block).is_cold
    }

    fn is_ret(&self, inst: Inst) -> bool {
        matches!(self.opcodes[inst.index()], Opcode::Return | Opcode::TailCall | Opcode::Trap)
    }

    fn is_branch(&self, inst: Inst) -> bool {
        self.opcodes[inst.index()].is_terminator() && !self.is_ret(inst)
    }

    fn inst_operands(&self, inst: Inst) -> &[Operand] {
        &self.operands
            [self.first_operands[inst.index()] as usize..self.first_operands[inst.index() + 1] as usize]
    }

    fn inst_clobbers(&self, inst: Inst) -> PRegSet {
        if !self.opcodes[inst.index()].is_call() {
            return PRegSet::empty();
        }
        // A register that takes a result must not be listed as well.
        let mut clobbers = CALL_CLOBBERS;
        for operand in self.inst_operands(inst) {
            if let (OperandKind::Def, OperandConstraint::FixedReg(at)) =
                (operand.kind(), operand.constraint())
            {
                clobbers.remove(at);
            }
        }
        clobbers
    }

    fn spillslot_size(&self, class: RegClass) -> usize {
        (self.function.move_of(class).1.bytes() / SPILL_BYTES) as usize
    }
}
