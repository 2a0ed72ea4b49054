//! Making the most of two-address instructions and memory operands.
//!
//! A commutative instruction overwrites the operand that dies there. A load with one user becomes its
//! operand, and a load, an operation and a store back become one instruction.

use regalloc2::VReg;

use crate::machine::{Address, Arg, Block, Function, Inst, Opcode, Role, Size};

pub fn fold(function: &mut Function) {
    let mut regs: Vec<RegUse> =
        function.use_counts().into_iter().map(|count| RegUse { count, ..RegUse::default() }).collect();
    for data in function.blocks.values().filter(|data| !data.passed.is_empty()) {
        for (passed, &parameter) in data.passed.iter().zip(&function.blocks[data.successors[0]].parameters) {
            regs[passed.vreg()].becomes = Some(parameter);
        }
    }
    let mut folder = Folder { regs, epoch: 0, folded: Vec::new() };
    function.rewrite_blocks(|function, block, insts| folder.block(function, block, insts));
}

#[derive(Clone, Copy, Default)]
struct RegUse {
    count: u32,
    /// The block that defines it, once the walk has been there.
    home: Option<Block>,
    /// The parameter that it is passed to.
    becomes: Option<VReg>,
    /// The position in its block of the load that defines it, and the epoch of that load.
    load: Option<(u32, u32)>,
}

struct Folder {
    regs: Vec<RegUse>,
    /// Changes with each block, and wherever memory may.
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
            .for_each(|parameter| self.regs[parameter.vreg()].home = Some(block));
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
            let load = loaded(function, inst).map(|_| (position as u32, self.epoch));
            for result in function.written(inst) {
                (self.regs[result.vreg()].home, self.regs[result.vreg()].load) = (Some(block), load);
            }
        }
        let mut folded = self.folded.iter();
        insts.retain(|_| folded.next() == Some(&false));
    }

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
        // The best operand to overwrite is the one that the result merges with, in a loop or after a branch.
        let merge = self.regs[result.vreg()].becomes;
        let merit = |operand: VReg| match self.regs[operand.vreg()] {
            RegUse { becomes, .. } if merge.is_some() && [Some(operand), becomes].contains(&merge) => 3,
            _ if self.load_of(function, insts, operand).is_some() => 1,
            RegUse { count: 1, home, .. } if home == Some(block) => 2,
            _ => 0,
        };
        if merit(right) > merit(left) {
            function
                .args_mut(inst)
                .copy_from_slice(&[Arg::update(result, right, size), Arg::read_any(left, size)]);
        }
    }

    fn fold_load(&mut self, function: &mut Function, insts: &[Inst], inst: Inst) {
        for index in 0..function.args(inst).len().min(2) {
            let Arg::Reg { reg, size, role, hidden: false } = function.args(inst)[index] else { continue };
            // A comparison may have memory on either side, but not on both.
            let takes_memory = role == Role::ReadAny || (inst.opcode == Opcode::Cmp && role == Role::Read);
            let load = reg.holds.filter(|_| takes_memory).and_then(|reg| self.load_of(function, insts, reg));
            if let Some(load) = load.filter(|load| size <= load.size) {
                self.folded[load.position] = true;
                function.args_mut(inst)[index] = Arg::Memory(load.address, size);
                return function.args_mut(inst).iter_mut().for_each(Arg::demand_register);
            }
        }
    }

    /// Turns the instruction at `position` and a store right after it into one. Nothing reads its flags, since
    /// the builder puts no store between an instruction and the reader of its flags.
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
        let Some(load) = load.filter(|_| is_only_stored && size <= inst.size) else { return false };
        let operand = match operand {
            Arg::Immediate(value) => Arg::immediate(value, size),
            Arg::Reg { reg, .. } => Arg::read(reg, size),
            _ => return false,
        };
        insts[position + 1] = function.inst(inst.opcode, size, &[target, operand], inst.origin);
        (self.folded[load.position], self.folded[position]) = (true, true);
        true
    }

    fn load_of(&self, function: &Function, insts: &[Inst], reg: VReg) -> Option<Load> {
        let RegUse { count: 1, load: Some((position, epoch)), .. } = self.regs[reg.vreg()] else {
            return None;
        };
        let position = (epoch == self.epoch).then_some(position as usize)?;
        loaded(function, insts[position]).map(|(address, size)| Load { position, address, size })
    }
}

/// What a plain load reads.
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
