//! Rewriting a function so that the spilled webs live in their homes.
//!
//! The registers of a web share one home, which is right only while their live ranges do not overlap. Computing
//! liveness would cost just what early spilling is there to save. The pass instead works out which register each home
//! *holds* at each point, by SSA construction over the homes (Cytron et al., 1991):
//!
//! - A definition puts its register in the home. So does a block parameter, since every edge sees to that.
//! - At a block in the iterated dominance frontier of those definitions, different contents meet. Unless the web has
//!   a parameter there, the home holds nothing of use.
//! - Elsewhere the home holds what it held at the end of the immediate dominator.
//!
//! A use that finds another register in the home reads a *backup* instead: a cell that only its register's definition
//! writes. The code is therefore right for any choice of webs, and a poor choice costs only copies.

use cranelift_entity::SecondaryMap;
use phiground_ir::analysis::{Cfg, DominatorTree, Lists};
use phiground_ir::budget::{Meter, OverLimit};
use regalloc2::VReg;

use super::webs::Webs;
use crate::machine::{Address, Arg, Base, Block, Function, Inst, Origin, Slot, SlotData};

/// A value that was in a register at most this many instructions ago, in the same block, is not loaded again.
const REUSE_DISTANCE: u32 = 8;

/// Gives a home to each web whose leader is in `spilled`. The search of frontiers is charged to `meter`.
pub fn run(
    function: &mut Function,
    webs: &Webs,
    spilled: &[VReg],
    meter: &mut Meter,
) -> Result<(), OverLimit> {
    let cfg = function.cfg();
    let tree = DominatorTree::new(&cfg);
    let mut rewriter = Rewriter::new(function, webs, spilled);
    let mixed_homes = rewriter.mixed_homes(&cfg, &tree, spilled, meter)?;

    let mut scopes: Vec<Scope> = Vec::new();
    for (position, &node) in (0..).zip(tree.preorder()) {
        while let Some(scope) = scopes.pop_if(|scope| scope.end <= position) {
            rewriter.undo_since(scope.first_change);
        }
        scopes.push(Scope { end: tree.subtree(node).end, first_change: rewriter.changes.len() });
        mixed_homes[node].iter().for_each(|&leader| rewriter.set_contents(leader, None));
        rewriter.rewrite_uses(Block::from_u32(node));
    }
    // Only now is it known which registers need a backup.
    tree.preorder().iter().for_each(|&node| rewriter.store_definitions(Block::from_u32(node)));
    Ok(())
}

/// A subtree of the dominator tree that the walk is in.
struct Scope {
    /// The position in preorder at which the subtree ends.
    end: u32,
    first_change: usize,
}

/// A change to what a home holds, which the walk undoes when it leaves the block's subtree.
struct Change {
    leader: VReg,
    previous: Option<VReg>,
}

/// What the pass knows about one of the function's original registers.
#[derive(Clone, Copy, Default)]
struct Spill {
    home: Option<Cell>,
    backup: Option<Cell>,
    /// For the leader of a web, the register that the web's home holds at this point of the walk.
    contents: Option<VReg>,
    /// The block that defines the register.
    block: Option<Block>,
    is_parameter: bool,
    recent: Option<Recent>,
}

/// The last register to have a spilled value, and the [`Rewriter::clock`] until which it may be read.
#[derive(Clone, Copy)]
struct Recent {
    reg: VReg,
    until: u32,
}

/// A place for one register, by its offset in [`Function::homes`].
#[derive(Clone, Copy, PartialEq, Eq)]
struct Cell(u32);

struct Rewriter<'a> {
    function: &'a mut Function,
    webs: &'a Webs,
    area: Slot,
    spills: Vec<Spill>,
    changes: Vec<Change>,
    /// Advances by one with each instruction, and by the whole distance of reuse with each block.
    clock: u32,
    /// The new instructions of the block in hand.
    insts: Vec<Inst>,
}

impl<'a> Rewriter<'a> {
    fn new(function: &'a mut Function, webs: &'a Webs, spilled: &[VReg]) -> Self {
        let mut spills = vec![Spill::default(); function.vreg_count()];
        for (block, data) in &function.blocks {
            for reg in data.insts.iter().flat_map(|&inst| function.written(inst)) {
                spills[reg.vreg()].block = Some(block);
            }
            for parameter in &data.parameters {
                spills[parameter.vreg()] =
                    Spill { block: Some(block), is_parameter: true, ..Spill::default() };
            }
        }
        let area = function.slots.push(SlotData { size: 0, align: 8 });
        function.homes = Some(area);
        let mut rewriter =
            Self { function, webs, area, spills, changes: Vec::new(), clock: 0, insts: Vec::new() };
        for &leader in spilled {
            let home = rewriter.new_cell(leader);
            webs.members(leader).for_each(|member| rewriter.spills[member.vreg()].home = Some(home));
        }
        rewriter
    }

    /// For each block, the leaders of the webs in whose homes different contents meet there.
    fn mixed_homes(
        &self,
        cfg: &Cfg,
        tree: &DominatorTree,
        spilled: &[VReg],
        meter: &mut Meter,
    ) -> Result<Lists<VReg>, OverLimit> {
        // A step that is kept takes about as much memory as this many live-ins take the allocator.
        const COST: usize = 8;
        let frontiers = tree.lean_frontiers(cfg, meter.left() / COST).ok_or(OverLimit)?;
        let mut mixed = Vec::new();
        // For each block, the last web that was defined or mixed there, and the last that was mixed there.
        let mut visited = SecondaryMap::<Block, Option<VReg>>::new();
        let mut merged = SecondaryMap::<Block, Option<VReg>>::new();
        let mut pending = Vec::new();
        // A home with a single register holds that register wherever its definition dominates.
        for &leader in spilled.iter().filter(|&&leader| self.webs.size(leader) > 1) {
            for spill in self.webs.members(leader).map(|member| self.spills[member.vreg()]) {
                pending.extend(spill.block);
                if let (Some(block), true) = (spill.block, spill.is_parameter) {
                    merged[block] = Some(leader);
                }
            }
            while let Some(block) = pending.pop() {
                if visited[block].replace(leader) == Some(leader) {
                    continue;
                }
                meter.charge(frontiers[block.as_u32()].len())?;
                for &join in &frontiers[block.as_u32()] {
                    if merged[Block::from_u32(join)].replace(leader) != Some(leader) {
                        meter.charge(COST)?;
                        mixed.push((join, leader));
                        pending.push(Block::from_u32(join));
                    }
                }
            }
        }
        Ok(Lists::group(cfg.node_count(), &mixed))
    }

    /// Loads what the block reads of the spilled webs, and stores what its jump passes to them.
    fn rewrite_uses(&mut self, block: Block) {
        self.clock += REUSE_DISTANCE;
        for position in 0..self.function.blocks[block].parameters.len() {
            self.define(self.function.blocks[block].parameters[position]);
        }
        for inst in std::mem::take(&mut self.function.blocks[block].insts) {
            self.clock += 1;
            for index in 0..self.function.args(inst).len() {
                let mut arg = self.function.args(inst)[index];
                arg.map_reads(|reg| self.read(reg, inst.origin));
                self.function.args_mut(inst)[index] = arg;
            }
            if inst.opcode.is_terminator() {
                self.rewrite_edge(block, inst.origin);
            }
            self.insts.push(inst);
            for index in 0..self.function.args(inst).len() {
                if let Some(result) = self.function.args(inst)[index].written() {
                    self.define(result);
                    self.remember(result, result);
                }
            }
        }
        self.function.blocks[block].insts = std::mem::take(&mut self.insts);
    }

    /// An edge is a parallel copy, so all of its loads come before its first store.
    fn rewrite_edge(&mut self, block: Block, origin: Origin) {
        let pairs: Vec<_> = self.function.passed_to_parameters(block).collect();
        let mut still_passed = Vec::new();
        let mut stores = Vec::new();
        for (passed, parameter) in pairs {
            match self.spills[parameter.vreg()].home {
                None => still_passed.push(self.read(passed, origin)),
                Some(_) if self.contents(parameter) == Some(passed) => {}
                Some(home) => stores.push((home, self.read(passed, origin))),
            }
        }
        stores.into_iter().for_each(|(home, source)| self.store(home, source, origin));
        self.function.blocks[block].passed = still_passed;
    }

    /// Removes the block's spilled parameters, and stores each spilled register that the block defines.
    fn store_definitions(&mut self, block: Block) {
        let origin = self.function.blocks[block].origin.into();
        for parameter in std::mem::take(&mut self.function.blocks[block].parameters) {
            match self.spills[parameter.vreg()] {
                Spill { home: None, .. } => self.function.blocks[block].parameters.push(parameter),
                Spill { home: Some(home), backup: Some(backup), .. } => {
                    let loaded = self.load(home, parameter, origin);
                    self.store(backup, loaded, origin);
                }
                Spill { backup: None, .. } => {}
            }
        }
        for inst in std::mem::take(&mut self.function.blocks[block].insts) {
            self.insts.push(inst);
            for index in 0..self.function.args(inst).len() {
                // The registers that this pass has loaded into are past the end of the table.
                if let Some(result) = self.function.args(inst)[index].written()
                    && let Some(&Spill { home, backup, .. }) = self.spills.get(result.vreg())
                {
                    home.into_iter().chain(backup).for_each(|cell| self.store(cell, result, inst.origin));
                }
            }
        }
        self.function.blocks[block].insts = std::mem::take(&mut self.insts);
    }

    /// A register with the value of `reg`, at this point of the walk.
    fn read(&mut self, reg: VReg, origin: Origin) -> VReg {
        let spill = self.spills[reg.vreg()];
        let Some(home) = spill.home else { return reg };
        if let Some(recent) = spill.recent
            && self.clock <= recent.until
        {
            return recent.reg;
        }
        let cell = if self.contents(reg) == Some(reg) {
            home
        } else {
            let backup = spill.backup.unwrap_or_else(|| self.new_cell(reg));
            self.spills[reg.vreg()].backup = Some(backup);
            backup
        };
        let loaded = self.load(cell, reg, origin);
        self.remember(reg, loaded);
        loaded
    }

    fn remember(&mut self, original: VReg, reg: VReg) {
        self.spills[original.vreg()].recent = Some(Recent { reg, until: self.clock + REUSE_DISTANCE });
    }

    /// What the home of the web of `reg` holds.
    fn contents(&self, reg: VReg) -> Option<VReg> {
        self.spills[self.webs.leader(reg).vreg()].contents
    }

    fn define(&mut self, reg: VReg) {
        if self.spills[reg.vreg()].home.is_some() {
            self.set_contents(self.webs.leader(reg), Some(reg));
        }
    }

    fn set_contents(&mut self, leader: VReg, contents: Option<VReg>) {
        let previous = std::mem::replace(&mut self.spills[leader.vreg()].contents, contents);
        self.changes.push(Change { leader, previous });
    }

    fn undo_since(&mut self, first_change: usize) {
        for Change { leader, previous } in self.changes.drain(first_change..).rev() {
            self.spills[leader.vreg()].contents = previous;
        }
    }

    fn new_cell(&mut self, reg: VReg) -> Cell {
        let (_, size) = self.function.move_of(reg.class());
        let area = &mut self.function.slots[self.area];
        let start = area.size.next_multiple_of(size.bytes());
        *area = SlotData { size: start + size.bytes(), align: area.align.max(size.bytes()) };
        Cell(start)
    }

    /// Loads the value of `reg` from a cell into a new register.
    fn load(&mut self, cell: Cell, reg: VReg, origin: Origin) -> VReg {
        let (opcode, size) = self.function.move_of(reg.class());
        let loaded = self.function.new_reg(reg.class(), self.function.values[reg.vreg()]);
        let args = [Arg::write(loaded, size), Arg::Memory(self.address(cell), size)];
        self.insts.push(self.function.inst(opcode, size, &args, origin));
        loaded
    }

    fn store(&mut self, cell: Cell, reg: VReg, origin: Origin) {
        let (opcode, size) = self.function.move_of(reg.class());
        let args = [Arg::Memory(self.address(cell), size), Arg::read(reg, size)];
        self.insts.push(self.function.inst(opcode, size, &args, origin));
    }

    fn address(&self, Cell(offset): Cell) -> Address {
        Address::new(Base::Slot(self.area), offset as i32)
    }
}
