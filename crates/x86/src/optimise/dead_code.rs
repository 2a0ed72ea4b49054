//! Dead code elimination: a pure instruction goes if nothing reads its results or the flags that it sets.

use crate::machine::Function;

/// Each definition comes before its uses in the order of the blocks, so one sweep from the end is enough. A value
/// that is passed to a block always counts as read.
pub fn remove(function: &mut Function) {
    let mut is_read = vec![false; function.vreg_count()];
    for position in (0..function.order.len()).rev() {
        let data = &mut function.blocks[function.order[position]];
        data.passed.iter().for_each(|passed| is_read[passed.vreg()] = true);
        let mut insts = std::mem::take(&mut data.insts);
        let mut flags_are_read = false;
        let mut first_kept = insts.len();
        for index in (0..insts.len()).rev() {
            let inst = insts[index];
            let is_needed = (flags_are_read && inst.opcode.sets_flags())
                || function.written(inst).any(|result| is_read[result.vreg()])
                || !function.is_pure(inst);
            if is_needed {
                function.for_each_read(inst, |read| is_read[read.vreg()] = true);
                flags_are_read = inst.opcode.needs_flags(flags_are_read);
                first_kept -= 1;
                insts[first_kept] = inst;
            }
        }
        insts.drain(..first_kept);
        function.blocks[function.order[position]].insts = insts;
    }
}
