//! Finding out which value each of the allocator's moves carries. The allocator does not say, and the source map
//! needs the value to link a register in the listing to its name in the IR.

use cranelift_entity::SecondaryMap;
use regalloc2::{PReg, RegClass, VReg};
use rustc_hash::FxHashMap;

use crate::machine::registers::INT_RESULTS;
use crate::machine::{Address, Arg, Base, Function, Opcode, Reg, Slot};

/// The virtual register that each physical register last held: 16 general ones, then 16 vector ones.
type Contents = [Option<VReg>; 32];

/// Follows the contents of the registers forwards, into each block from the first one that leads there.
pub fn annotate(function: &mut Function, spills: Slot) {
    let mut at_start = SecondaryMap::<_, Option<Box<Contents>>>::new();
    // The virtual register last stored at each offset of the slot `spills`.
    let mut spilled = FxHashMap::<i32, Option<VReg>>::default();
    function.rewrite_blocks(|function, block, insts| {
        let mut contents = at_start[block].take().unwrap_or_default();
        for &inst in insts.iter() {
            let args = function.args_mut(inst);
            if let (Opcode::Mov | Opcode::MovFloat | Opcode::MovUnaligned, [target, source]) =
                (inst.opcode, &mut *args)
            {
                let spill_offset = |arg: &Arg| match arg {
                    Arg::Memory(Address { base: Base::Slot(slot), offset, .. }, _) if *slot == spills => {
                        Some(*offset)
                    }
                    _ => None,
                };
                let value = match source {
                    Arg::Reg { reg: Reg { holds, at: Some(at) }, .. } => {
                        *holds = holds.or(contents[index(*at)]);
                        *holds
                    }
                    _ => spill_offset(source).and_then(|offset| *spilled.get(&offset)?),
                };
                match target {
                    Arg::Reg { reg, .. } => reg.holds = reg.holds.or(value),
                    _ => spilled.extend(spill_offset(target).map(|offset| (offset, value))),
                }
            }
            // The target comes first among the arguments. Visiting it last lets it win over a source in the
            // same register.
            for arg in args.iter_mut().rev() {
                arg.for_each_reg(|reg, _| {
                    if let Some(at) = reg.at {
                        contents[index(at)] = reg.holds;
                    }
                });
            }
        }
        let data = &function.blocks[block];
        for &next in &data.successors {
            if at_start[next].is_some() {
                continue;
            }
            let mut renamed: FxHashMap<_, _> = function.passed_to_parameters(block).collect();
            // Where an invoke lands, its result registers hold the exception, which the landing passes on last.
            if insts.last().is_some_and(|last| last.opcode == Opcode::Invoke) && next == data.successors[1] {
                let others = function.blocks[next].passed.len().saturating_sub(INT_RESULTS.len());
                renamed.extend(function.passed_to_parameters(next).skip(others));
            }
            let rename = |held: VReg| renamed.get(&held).copied().unwrap_or(held);
            at_start[next] = Some(Box::new(contents.map(|held| held.map(rename))));
        }
    });
}

fn index(register: PReg) -> usize {
    register.hw_enc() + if register.class() == RegClass::Int { 0 } else { 16 }
}
