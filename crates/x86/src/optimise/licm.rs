//! Loop-invariant code motion: arithmetic whose operands do not change in a loop, such as the address of a matrix's
//! row, moves to the loop's preheader.
//!
//! An instruction moves only while the loop has a register free for its result. A multiplication by a constant, and
//! the instruction that computes its factor, leave their innermost loop in any case, since a reload is cheaper.

use cranelift_entity::SecondaryMap;
use phiground_ir::analysis::{Loop, Loops};

use super::block_order::Preheaders;
use super::register_pressure::FreeRegistersByLoop;
use crate::machine::{Arg, Block, Function, Inst, Opcode, Reg};

/// The most loops that one instruction is hoisted out of. The limit keeps the pass linear.
const MAX_LOOPS_LEFT: usize = 8;

pub fn hoist(
    function: &mut Function,
    loops: &Loops,
    preheaders: &Preheaders,
    free: &mut FreeRegistersByLoop,
) {
    let mut hoister = Hoister {
        loops,
        preheaders,
        free,
        positions: function.block_positions(),
        use_counts: function.use_counts(),
        is_product: products_and_factors(function, loops),
        definitions: vec![DefinitionSite::default(); function.vreg_count()],
        sets_live_flags: Vec::new(),
    };
    function.rewrite_blocks(|function, block, insts| hoister.block(function, block, insts));
}

struct Hoister<'a> {
    loops: &'a Loops,
    preheaders: &'a Preheaders,
    /// How many registers each loop is estimated to leave unused.
    free: &'a mut FreeRegistersByLoop,
    /// The position of each block in the listing. A loop's blocks are contiguous there, so an operand is
    /// invariant if its block comes before the loop's header.
    positions: SecondaryMap<Block, u32>,
    use_counts: Vec<u32>,
    /// The result of [`products_and_factors`].
    is_product: Vec<bool>,
    definitions: Vec<DefinitionSite>,
    /// For each instruction still to visit in the block, the last first, whether it sets flags that are read.
    sets_live_flags: Vec<bool>,
}

/// Where a register is defined, after any hoisting.
#[derive(Clone, Copy, Default)]
struct DefinitionSite {
    block_position: u32,
    /// The innermost loop that the definition has been hoisted out of.
    hoisted_from: Option<Loop>,
}

impl Hoister<'_> {
    fn block(&mut self, function: &mut Function, block: Block, insts: &mut Vec<Inst>) {
        let innermost = self.loops.innermost(block.as_u32());
        for parameter in &function.blocks[block].parameters {
            self.definitions[parameter.vreg()].block_position = self.positions[block];
        }
        let mut flags_are_read = false;
        for inst in insts.iter().rev() {
            self.sets_live_flags.push(flags_are_read && inst.opcode.sets_flags());
            flags_are_read = inst.opcode.needs_flags(flags_are_read);
        }
        insts.retain(|&inst| {
            let is_movable = self.sets_live_flags.pop() == Some(false)
                && innermost.is_some()
                && is_arithmetic(function, inst);
            let preheader = if is_movable { self.choose_preheader(function, inst, innermost) } else { None };
            let site = DefinitionSite {
                block_position: self.positions[preheader.unwrap_or(block)],
                hoisted_from: preheader.and(innermost),
            };
            function.written(inst).for_each(|result| self.definitions[result.vreg()] = site);
            if let Some(preheader) = preheader {
                function.blocks[preheader].insert_before_terminator(inst);
            }
            preheader.is_none()
        });
    }

    /// Finds the outermost preheader that the instruction can move to, and takes a register for the result in
    /// each loop that the instruction leaves.
    fn choose_preheader(
        &mut self,
        function: &Function,
        inst: Inst,
        innermost: Option<Loop>,
    ) -> Option<Block> {
        let mut latest_operand = 0;
        let mut registers_needed = 1;
        function.for_each_read(inst, |operand| {
            let site = self.definitions[operand.vreg()];
            latest_operand = latest_operand.max(site.block_position);
            // An operand that was hoisted for this instruction alone gives its register back.
            if site.hoisted_from == innermost && self.use_counts[operand.vreg()] == 1 {
                registers_needed -= 1;
            }
        });
        let result = function.written(inst).next();
        let class = result.map_or(0, |result| result.class() as usize);
        let is_product = result.is_some_and(|result| self.is_product[result.vreg()]);
        let mut chosen = None;
        for current in self.loops.around(innermost).take(MAX_LOOPS_LEFT) {
            let preheader = self.preheaders[current];
            let free = &mut self.free[current].counts[class];
            let is_invariant = latest_operand < self.positions[Block::from_u32(self.loops[current].header)];
            let may_spill = is_product && Some(current) == innermost;
            let fits = may_spill || registers_needed <= 0 || *free >= registers_needed;
            // Before a conditional branch, the instruction would overwrite the flags that the branch reads.
            if !is_invariant || !fits || !function.blocks[preheader].ends_in(Opcode::Jump) {
                break;
            }
            *free -= registers_needed;
            chosen = Some(preheader);
        }
        chosen
    }
}

/// For each register, whether a loop multiplies it by a constant, or gets it from such a multiplication.
fn products_and_factors(function: &Function, loops: &Loops) -> Vec<bool> {
    let mut is_product = vec![false; function.vreg_count()];
    let in_loops = function.order.iter().filter(|&&block| loops.innermost(block.as_u32()).is_some());
    for &inst in in_loops.flat_map(|&block| &function.blocks[block].insts) {
        if let (Opcode::Imul, [_, _, Arg::Immediate(_)]) = (inst.opcode, function.args(inst)) {
            function.for_each_read(inst, |factor| is_product[factor.vreg()] = true);
            function.written(inst).for_each(|product| is_product[product.vreg()] = true);
        }
    }
    is_product
}

/// Whether the instruction computes one result from virtual registers, and could do so anywhere.
fn is_arithmetic(function: &Function, inst: Inst) -> bool {
    let mut reads_any = false;
    let args = function.args(inst);
    function.for_each_read(inst, |_| reads_any = true);
    let is_memory_or_fixed =
        |arg: &Arg| matches!(arg, Arg::Memory(..) | Arg::Reg { reg: Reg { at: Some(_), .. }, .. });
    reads_any && function.is_pure(inst) && !inst.opcode.reads_flags() && !args.iter().any(is_memory_or_fixed)
}
