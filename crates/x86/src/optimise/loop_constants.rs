//! Hoisting constants out of loops.
//!
//! Instruction selection gives a constant that an instruction cannot encode (see `fits_immediate`) a register of its
//! own at each use. This pass visits the loops from the innermost outwards. In each, equal constants come to share one
//! register that is set in the preheader. The most used constants go first, for as long as a register is free.
//!
//! A loop's *preheader* is the block that takes what is hoisted out of it, and `free` estimates how many
//! registers each loop leaves unused.

use std::cmp::Reverse;

use cranelift_entity::SecondaryMap;
use indexmap::IndexMap;
use phiground_ir::analysis::{Loop, Loops};
use phiground_ir::{Diagnostic, Severity};
use regalloc2::VReg;
use rustc_hash::FxBuildHasher;

use super::block_order::Preheaders;
use super::register_pressure::{FreeRegisters, FreeRegistersByLoop};
use crate::CompilationUnit;
use crate::machine::{Address, Arg, Base, Block, Function, Inst, Literal, Opcode, Reg, Role};

/// An instruction that puts a constant in a register.
#[derive(Clone, Copy)]
struct Constant {
    inst: Inst,
    reg: VReg,
    source: Arg,
    /// Whether the instruction has been hoisted out of an inner loop already.
    is_hoisted: bool,
}

/// What happens to the instruction that defines a register.
#[derive(Clone, Copy)]
enum Action {
    Keep,
    MoveTo(Block),
    /// The instruction is deleted, and its users read this register, which holds the same constant.
    ReplaceWith(VReg),
}

/// Returns a remark on each constant, if the options ask for remarks.
pub fn hoist(
    function: &mut Function,
    loops: &Loops,
    preheaders: &Preheaders,
    free: &mut FreeRegistersByLoop,
    unit: &CompilationUnit,
) -> Vec<Diagnostic> {
    let mut constants = constants_in_loops(function, loops);
    let mut actions = vec![Action::Keep; function.vreg_count()];
    let mut remarks = Vec::new();
    for (current, data) in loops.iter() {
        for equals in group_equals(std::mem::take(&mut constants[current])) {
            let first = equals[0];
            let free_count = &mut free[current].counts[first.reg.class() as usize];
            let fits = *free_count > 0;
            if fits {
                *free_count -= 1;
                actions[first.reg.vreg()] = Action::MoveTo(preheaders[current]);
                for other in &equals[1..] {
                    actions[other.reg.vreg()] = Action::ReplaceWith(first.reg);
                }
                if let Some(parent) = data.parent {
                    constants[parent].push(Constant { is_hoisted: true, ..first });
                }
            }
            // A constant that came from an inner loop has had its remark.
            if unit.options.source_map
                && let Some(own) = equals.iter().find(|constant| !constant.is_hoisted)
            {
                remarks.push(remark(function, unit, *own, fits, free[current]));
            }
        }
        // What leaves the outer loop is live in this loop too.
        if let Some(parent) = data.parent {
            let free_inside = free[current];
            free[parent].limit_to(free_inside);
        }
    }
    if actions.iter().any(|action| !matches!(action, Action::Keep)) {
        apply(function, &actions);
    }
    remarks.sort_by_key(|remark| remark.span);
    remarks
}

/// The constants in each loop's own blocks that would be better off in a register.
fn constants_in_loops(function: &Function, loops: &Loops) -> SecondaryMap<Loop, Vec<Constant>> {
    let mut constants = SecondaryMap::<Loop, Vec<Constant>>::new();
    // A register that is only passed on or overwritten would need a copy, which is no cheaper than most constants.
    let mut is_read_in_place = vec![false; function.vreg_count()];
    for &block in function.order.iter().rev() {
        let Some(innermost) = loops.innermost(block.as_u32()) else { continue };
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

/// Whether the instruction puts a number or a fixed address in a register. Zero is too cheap to be worth
/// hoisting.
fn is_constant(opcode: Opcode, source: Arg) -> bool {
    match (opcode, source) {
        (Opcode::Mov | Opcode::MovAbs, Arg::Immediate(value)) => value != 0,
        (Opcode::Mov, Arg::Memory(Address { base: Base::Got(_), .. }, _))
        | (Opcode::MovFloat, Arg::Memory(Address { base: Base::Literal(_), .. }, _))
        | (Opcode::Lea, Arg::Address(Address { base: Base::Symbol(_) | Base::Literal(_), .. })) => true,
        _ => false,
    }
}

/// Groups the constants that are equal. The largest group comes first.
fn group_equals(constants: Vec<Constant>) -> Vec<Vec<Constant>> {
    let mut groups = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
    for constant in constants {
        groups.entry((constant.inst.size, constant.source)).or_default().push(constant);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|equals| Reverse(equals.len()));
    groups
}

/// Carries out the action for each register. A replacement may itself be replaced, in an outer loop.
fn apply(function: &mut Function, actions: &[Action]) {
    let replacement = |mut reg: VReg| {
        while let Action::ReplaceWith(other) = actions[reg.vreg()] {
            reg = other;
        }
        reg
    };
    let mut moved = Vec::new();
    function.rewrite_blocks(|function, block, insts| {
        function.blocks[block].passed.iter_mut().for_each(|passed| *passed = replacement(*passed));
        insts.retain(|&inst| {
            function.args_mut(inst).iter_mut().for_each(|arg| arg.map_reads(replacement));
            let action = function.written(inst).next().map_or(Action::Keep, |result| actions[result.vreg()]);
            if let Action::MoveTo(preheader) = action {
                moved.push((preheader, inst));
            }
            matches!(action, Action::Keep)
        });
    });
    for (preheader, inst) in moved {
        function.blocks[preheader].insert_before_terminator(inst);
    }
}

/// The note that tells the user whether a constant was hoisted, or why not.
fn remark(
    function: &Function,
    unit: &CompilationUnit,
    constant: Constant,
    is_hoisted: bool,
    free: FreeRegisters,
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
    let message = match (is_hoisted, free.has_call) {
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
