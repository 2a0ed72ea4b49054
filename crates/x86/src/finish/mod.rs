//! From virtual registers to the instructions of the listing.

mod allocate;
mod frame;
mod jumps;
mod name_moves;
mod narrow;
mod peephole;
mod prologue;
mod second_returns;

pub use allocate::Allocator;
pub use frame::Frame;

use crate::Options;
use crate::machine::Function;

/// Fails, with the reason, if the allocator does or the frame is too large.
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
    second_returns::guard(function, spills);
    let frame = Frame::lay_out(function)?;
    prologue::add_prologue_and_epilogues(function, &frame);
    jumps::settle(function);
    Ok(frame)
}
