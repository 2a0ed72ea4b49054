//! Debug records never hold a pass back. Where their value is no longer to be had, they say `undef`, and
//! their variable shows as optimised out.

use phiground_ir::dialects::llvm;
use phiground_ir::table::Effects;
use phiground_ir::{Body, Value};

use crate::build::Builder;

/// Whether a record may go on naming the value at no cost to the program, as it may a constant.
pub(crate) fn is_free_to_show(body: &Body, value: Value) -> bool {
    body.defining_op(value).is_some_and(|op| {
        body.meaning(op).effects() == Effects::None
            && body.operands(op).is_empty()
            && body.regions(op).is_empty()
    })
}

/// Makes the record that is the cause of `build` say `undef` for each value that is gone.
pub(crate) fn forget_removed_operands(mut build: Builder) {
    for position in 0..build.body.operands(build.cause).len() {
        let value = build.body.resolve(build.body.operands(build.cause)[position]);
        if build.body.defining_block(value).is_none() {
            forget_operand(&mut build, position);
        }
    }
}

pub(crate) fn forget_operand(build: &mut Builder, position: usize) {
    let ty = build.body.type_of(build.body.operands(build.cause)[position]);
    let undef = build.value(&llvm::UNDEF, &[], ty);
    build.body.operands_mut(build.cause)[position] = undef;
}
