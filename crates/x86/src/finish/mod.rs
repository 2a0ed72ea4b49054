//! From virtual registers to the instructions of the listing.

mod allocate;
mod frame;
mod jumps;
mod name_moves;
mod narrow;
mod peephole;

pub use allocate::Allocator;
pub use frame::Frame;

use crate::Options;
use crate::machine::Function;

/// Fails, with the reason, only if the allocator does.
pub fn finish(
    function: &mut Function,
    allocator: &mut Allocator,
    options: &Options,
) -> Result<Frame, String> {
    let spills = allocator.allocate(function, options.check_allocation)?;
    if options.source_map {
        name_moves::name_moves(function, spills);
    }
    peephole::simplify(function);
    narrow::narrow_copies(function);
    let frame = Frame::build(function, spills);
    jumps::settle(function);
    Ok(frame)
}
