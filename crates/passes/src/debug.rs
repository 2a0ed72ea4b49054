//! Debug records never hold a pass back. A record whose value is gone says `undef` instead, and its variable shows as
//! optimised out. See `Body::forget_removed_operands`.

use phiground_ir::table::Effects;
use phiground_ir::{Body, Value};

/// Whether a debug record may go on naming the value at no cost to the program, as is true of a constant.
pub(crate) fn is_free_to_show(body: &Body, value: Value) -> bool {
    body.defining_op(value).is_some_and(|op| {
        body.meaning(op).effects() == Effects::None
            && body.operands(op).is_empty()
            && body.regions(op).is_empty()
    })
}
