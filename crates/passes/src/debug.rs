//! Debug records never hold a pass back. Where their value is no longer to be had, they say `undef`, and
//! their variable shows as optimised out.

use phiground_ir::dialects::llvm;
use phiground_ir::table::Effects;
use phiground_ir::{Body, Op, Value};

/// Whether a record may go on naming the value at no cost to the program, as it may a constant.
pub(crate) fn is_free_to_show(body: &Body, value: Value) -> bool {
    body.defining_op(value).is_some_and(|op| {
        body.meaning(op).effects() == Effects::None
            && body.operands(op).is_empty()
            && body.regions(op).is_empty()
    })
}

/// Makes the record say `undef` for each value that is gone.
pub(crate) fn forget_removed_operands(record: Op, body: &mut Body) {
    for position in 0..body.operands(record).len() {
        if body.defining_block(body.resolve(body.operands(record)[position])).is_none() {
            forget_operand(record, position, body);
        }
    }
}

pub(crate) fn forget_operand(record: Op, position: usize, body: &mut Body) {
    let ty = body.type_of(body.operands(record)[position]);
    let undef = body.create_op(&llvm::UNDEF, &[], &[ty], body.span(record));
    body.insert_before(record, undef);
    body.operands_mut(record)[position] = body.result(undef);
}
