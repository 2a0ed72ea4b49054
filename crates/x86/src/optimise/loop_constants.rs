//! Hoisting constants out of loops.
//!
//! Selection gives a constant that an instruction cannot encode (see `fits_immediate`) a register of its own
//! at each use. Here, from the innermost loop outwards, equal ones come to share a register that is set
//! before the loop, the most used first, for as long as the loop has registers to spare.

use std::cmp::Reverse;

use cranelift_entity::SecondaryMap;
use indexmap::IndexMap;
use phiground_ir::{Diagnostic, Severity};
use regalloc2::VReg;
use rustc_hash::FxBuildHasher;

use super::loops::{Loop, Loops};
use super::register_pressure::{FreeRegisters, FreeRegistersByLoop};
use crate::CompilationUnit;
use crate::machine::{Address, Arg, Base, Block, Function, Inst, Literal, Opcode, Reg, Role};

/// An instruction that puts a constant in a register.
#[derive(Clone, Copy)]
struct Constant {
    inst: Inst,
    reg: VReg,
    source: Arg,
    /// Whether it has left an inner loop already.
    is_hoisted: bool,
}

#[derive(Clone, Copy)]
enum Fate {
    Stays,
    MovesTo(Block),
    Becomes(VReg),
}

pub fn hoist(
    function: &mut Function,
    loops: &Loops,
    rooms: &mut FreeRegistersByLoop,
    unit: &CompilationUnit,
) -> Vec<Diagnostic> {
    let mut constants = constants_in_loops(function, loops);
    let mut fates = vec![Fate::Stays; function.vreg_count()];
    let mut remarks = Vec::new();
    for (current, data) in &loops.all {
        for equals in group_equals(std::mem::take(&mut constants[current])) {
            let first = equals[0];
            let free = &mut rooms[current].free[equals[0].reg.class() as usize];
            let fits = *free > 0;
            if fits {
                *free -= 1;
                equals[1..].iter().for_each(|other| fates[other.reg.vreg()] = Fate::Becomes(first.reg));
                fates[first.reg.vreg()] = Fate::MovesTo(data.preheader);
                data.parent
                    .into_iter()
                    .for_each(|parent| constants[parent].push(Constant { is_hoisted: true, ..first }));
            }
            if let Some(own) = equals.iter().find(|it| unit.options.source_map && !it.is_hoisted) {
                remarks.push(remark(function, unit, *own, fits, rooms[current]));
            }
        }
        let room = rooms[current];
        data.parent.into_iter().for_each(|parent| rooms[parent].limit_to(room));
    }
    if fates.iter().any(|fate| !matches!(fate, Fate::Stays)) {
        carry_out(function, &fates);
    }
    remarks.sort_by_key(|remark| remark.span);
    remarks
}

/// The constants in each loop's own blocks that would be better off in a register.
fn constants_in_loops(function: &Function, loops: &Loops) -> SecondaryMap<Loop, Vec<Constant>> {
    let mut constants = SecondaryMap::<Loop, Vec<Constant>>::new();
    // A register that is only passed on or overwritten would need a copy, which is no cheaper than most constants.
    let mut is_read_in_place = vec![false; function.vreg_count()];
    for (block, innermost) in
        function.order.iter().rev().filter_map(|&block| Some((block, loops.innermost[block]?)))
    {
        for &inst in function.blocks[block].insts.iter().rev().filter(|inst| !inst.pinned) {
            if let [target, source] = *function.args(inst)
                && let Some(reg) = target.written()
                && is_constant(inst.opcode, source)
                && (is_read_in_place[reg.vreg()] || inst.opcode == Opcode::MovAbs)
            {
                constants[innermost].push(Constant { inst, reg, source, is_hoisted: false });
            }
            for mut arg in function.args(inst).iter().copied() {
                arg.for_each_reg(|reg, role| {
                    if let (Reg { holds: Some(read), at: None }, Role::Read | Role::ReadAny) = (*reg, role) {
                        is_read_in_place[read.vreg()] = true;
                    }
                });
            }
        }
    }
    constants.values_mut().for_each(|found| found.reverse());
    constants
}

fn is_constant(opcode: Opcode, source: Arg) -> bool {
    match (opcode, source) {
        (Opcode::Mov | Opcode::MovAbs, Arg::Immediate(value)) => value != 0,
        (Opcode::Mov, Arg::Memory(Address { base: Base::Got(_), .. }, _))
        | (Opcode::MovFloat, Arg::Memory(Address { base: Base::Literal(_), .. }, _))
        | (Opcode::Lea, Arg::Address(Address { base: Base::Symbol(_) | Base::Literal(_), .. })) => true,
        _ => false,
    }
}

/// The largest group comes first.
fn group_equals(constants: Vec<Constant>) -> Vec<Vec<Constant>> {
    let mut groups = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
    for constant in constants {
        groups.entry((constant.inst.size, constant.source)).or_default().push(constant);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|equals| Reverse(equals.len()));
    groups
}

fn carry_out(function: &mut Function, fates: &[Fate]) {
    let survivor = |mut reg: VReg| loop {
        match fates[reg.vreg()] {
            Fate::Becomes(other) => reg = other,
            _ => return reg,
        }
    };
    let mut moved = Vec::new();
    function.rewrite_blocks(|function, block, insts| {
        function.blocks[block].passed.iter_mut().for_each(|passed| *passed = survivor(*passed));
        insts.retain(|&inst| {
            function.args_mut(inst).iter_mut().for_each(|arg| arg.map_reads(survivor));
            let fate = function.written(inst).next().map_or(Fate::Stays, |result| fates[result.vreg()]);
            if let Fate::MovesTo(preheader) = fate {
                moved.push((preheader, inst));
            }
            matches!(fate, Fate::Stays)
        });
    });
    moved.into_iter().for_each(|(preheader, inst)| function.blocks[preheader].insert_before_terminator(inst));
}

fn remark(
    function: &Function,
    unit: &CompilationUnit,
    constant: Constant,
    is_hoisted: bool,
    room: FreeRegisters,
) -> Diagnostic {
    let what = match constant.source {
        Arg::Immediate(value) if constant.inst.opcode == Opcode::MovAbs => format!("the constant {value:#x}"),
        Arg::Immediate(value) => format!("the constant {value}"),
        Arg::Memory(address, _) | Arg::Address(address) => match address.base {
            Base::Symbol(symbol) | Base::Got(symbol) => {
                format!("the address of {}", unit.symbols[symbol].name)
            }
            Base::Literal(index) if let Literal::Float { bits, size } = function.literals[index as usize] => {
                format!("the constant {}", Literal::show_float(bits, size))
            }
            _ => "the address of a table".into(),
        },
        _ => "a constant".into(),
    };
    let message = match (is_hoisted, room.has_call) {
        (true, _) => format!("{what} is hoisted: it gets a register before the loop"),
        (false, true) => {
            format!("{what} stays in the loop: no register that survives the loop's calls is free")
        }
        (false, false) => {
            format!("{what} stays in the loop: no register is free, so hoisting it would spill")
        }
    };
    Diagnostic::new(Severity::Note, constant.inst.origin.span, message)
}
