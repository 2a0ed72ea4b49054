//! Making the most of x86's two-address instructions and memory operands, by three rewrites within a block:
//!
//! - A commutative instruction swaps its operands, so that it overwrites the one that is no longer needed.
//! - A load with a single user becomes that user's memory operand: `add (%rdi), %eax`.
//! - A load, an operation and a store to the same address become one read-modify-write: `add %eax, (%rdi)`.
//!
//! A folded load happens later than it did, so no store may lie in between. The pass counts *epochs* for that: a new
//! one starts at each block and after each instruction that may write memory.

use regalloc2::VReg;

use crate::machine::{Address, Arg, Block, Function, Inst, Opcode, Role, Size};

pub fn run(function: &mut Function) {
    let mut regs: Vec<RegUse> =
        function.use_counts().into_iter().map(|count| RegUse { count, ..RegUse::default() }).collect();
    for block in function.blocks.keys() {
        for (passed, parameter) in function.passed_to_parameters(block) {
            regs[passed.vreg()].passed_to = Some(parameter);
        }
    }
    let mut folder = Folder { regs, epoch: 0, folded: Vec::new() };
    function.rewrite_blocks(|function, block, insts| folder.block(function, block, insts));
}

/// What the pass knows about one virtual register.
#[derive(Clone, Copy, Default)]
struct RegUse {
    /// The number of its uses in the whole function.
    count: u32,
    /// The block that defines the register, once the walk has been there.
    defined_in: Option<Block>,
    /// The block parameter that the register is passed to.
    passed_to: Option<VReg>,
    /// The load that defines the register, if a load does.
    load: Option<LoadSite>,
}

#[derive(Clone, Copy)]
struct LoadSite {
    /// The position of the load in its block.
    position: u32,
    epoch: u32,
}

/// How good an operand is as the one that a two-address instruction overwrites, from the worst to the best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum OverwriteMerit {
    /// The operand may be needed again, so it would have to be copied.
    MayLiveOn,
    /// The operand dies, but would do better as a memory operand.
    FoldableLoad,
    Dies,
    /// The operand and the result meet in a block parameter, so they should share a register.
    Coalesces,
}

struct Folder {
    regs: Vec<RegUse>,

    epoch: u32,
    /// For each instruction of the block, whether it has become part of another.
    folded: Vec<bool>,
}

/// A load that its only user may do in its place.
struct Load {
    position: usize,
    address: Address,
    size: Size,
}

impl Folder {
    fn block(&mut self, function: &mut Function, block: Block, insts: &mut Vec<Inst>) {
        self.epoch += 1;
        self.folded.clear();
        self.folded.resize(insts.len(), false);
        function.blocks[block]
            .parameters
            .iter()
            .for_each(|parameter| self.regs[parameter.vreg()].defined_in = Some(block));
        for position in 0..insts.len() {
            let inst = insts[position];
            if !self.folded[position] && !inst.pinned && !self.fold_update_in_place(function, insts, position)
            {
                self.commute(function, block, insts, inst);
                self.fold_load(function, insts, inst);
            }
            if !function.is_pure(insts[position]) {
                self.epoch += 1;
            }
            let load =
                loaded(function, inst).map(|_| LoadSite { position: position as u32, epoch: self.epoch });
            for result in function.written(inst) {
                self.regs[result.vreg()].defined_in = Some(block);
                self.regs[result.vreg()].load = load;
            }
        }
        let mut folded = self.folded.iter();
        insts.retain(|_| folded.next() == Some(&false));
    }

    /// Swaps the operands of a commutative instruction, if the right one is the better one to overwrite.
    fn commute(&self, function: &mut Function, block: Block, insts: &[Inst], inst: Inst) {
        let [
            Arg::Reg { reg: result, role: Role::Update(left), size, .. },
            Arg::Reg { reg: right, role: Role::ReadAny, .. },
        ] = *function.args(inst)
        else {
            return;
        };
        let (Some(result), Some(right), true) = (result.holds, right.holds, inst.opcode.commutes()) else {
            return;
        };

        let merge = self.regs[result.vreg()].passed_to;
        let merit = |operand: VReg| match self.regs[operand.vreg()] {
            RegUse { passed_to, .. } if merge.is_some() && [Some(operand), passed_to].contains(&merge) => {
                OverwriteMerit::Coalesces
            }
            _ if self.load_of(function, insts, operand).is_some() => OverwriteMerit::FoldableLoad,
            RegUse { count: 1, defined_in, .. } if defined_in == Some(block) => OverwriteMerit::Dies,
            _ => OverwriteMerit::MayLiveOn,
        };
        if merit(right) > merit(left) {
            function
                .args_mut(inst)
                .copy_from_slice(&[Arg::update(result, right, size), Arg::read_any(left, size)]);
        }
    }

    /// Replaces at most one register operand by the memory that it was loaded from.
    fn fold_load(&mut self, function: &mut Function, insts: &[Inst], inst: Inst) {
        for index in 0..function.args(inst).len().min(2) {
            let Arg::Reg { reg, size, role, hidden: false } = function.args(inst)[index] else { continue };
            // A comparison may have memory on either side, but not on both.
            let takes_memory = role == Role::ReadAny || (inst.opcode == Opcode::Cmp && role == Role::Read);
            if takes_memory
                && let Some(load) = reg.holds.and_then(|reg| self.load_of(function, insts, reg))
                && size <= load.size
            {
                self.folded[load.position] = true;
                function.args_mut(inst)[index] = Arg::Memory(load.address, size);
                return function.args_mut(inst).iter_mut().for_each(Arg::demand_register);
            }
        }
    }

    /// Turns a load, the operation at `position`, and a store right after it into one read-modify-write, and
    /// returns whether it did. The store may be narrower than the operation, which would change the flags.
    /// That does no harm: only early spilling puts a store between an instruction and the reader of its
    /// flags, and never a narrower one.
    fn fold_update_in_place(&mut self, function: &mut Function, insts: &mut [Inst], position: usize) -> bool {
        use Opcode::{Add, And, Mov, Or, Sub, Xor};
        let [inst @ Inst { opcode: Add | Sub | And | Or | Xor, .. }, store @ Inst { opcode: Mov, .. }, ..] =
            insts[position..]
        else {
            return false;
        };
        let [Arg::Reg { reg: result, role: Role::Update(old), .. }, operand] = *function.args(inst) else {
            return false;
        };
        let [target @ Arg::Memory(address, size), Arg::Reg { reg: stored, .. }] = *function.args(store)
        else {
            return false;
        };
        let is_only_stored =
            result == stored && result.holds.is_some_and(|result| self.regs[result.vreg()].count == 1);
        let load =
            self.load_of(function, insts, old).filter(|load| (load.address, load.size) == (address, size));
        let Some(load) = load else { return false };
        if !is_only_stored || store.pinned || size > inst.size {
            return false;
        }
        let operand = match operand {
            Arg::Immediate(value) => Arg::immediate(value, size),
            Arg::Reg { reg, .. } => Arg::read(reg, size),
            _ => return false,
        };
        insts[position + 1] = function.inst(inst.opcode, size, &[target, operand], inst.origin);
        self.folded[load.position] = true;
        self.folded[position] = true;
        true
    }

    /// The load that defines `reg`, if the current instruction is its only user and memory has not changed since.
    fn load_of(&self, function: &Function, insts: &[Inst], reg: VReg) -> Option<Load> {
        let RegUse { count: 1, load: Some(LoadSite { position, epoch }), .. } = self.regs[reg.vreg()] else {
            return None;
        };
        let position = (epoch == self.epoch).then_some(position as usize)?;
        loaded(function, insts[position]).map(|(address, size)| Load { position, address, size })
    }
}

/// The address and the size that an instruction reads, if it is a load that may be moved.
fn loaded(function: &Function, inst: Inst) -> Option<(Address, Size)> {
    match (inst.opcode, function.args(inst)) {
        (Opcode::Mov | Opcode::ZeroExtend | Opcode::MovFloat, [_, Arg::Memory(address, size)])
            if !inst.pinned =>
        {
            Some((*address, *size))
        }
        _ => None,
    }
}
