//! The passes after register allocation, which need to know the physical registers and the spill slots. The
//! function is no longer in SSA form, and each instruction that these passes leave is a line of the listing.

mod branch_folding;
mod frame;
mod move_values;
mod narrow_copies;
mod peephole;
mod prologue;
mod returns_twice;

pub use frame::Frame;

use crate::Options;
use crate::machine::{Function, Slot};

/// Runs the passes on a function whose spilled values lie in `spills`. Fails, with the reason, if the frame is
/// too large.
pub fn run(function: &mut Function, spills: Slot, options: &Options) -> Result<Frame, &'static str> {
    if options.source_map {
        move_values::annotate(function, spills);
    }
    peephole::run(function);
    narrow_copies::run(function);
    for area in function.homes.into_iter().chain([spills]) {
        returns_twice::preserve_spills(function, area);
    }
    let frame = Frame::lay_out(function)?;
    prologue::add_prologue_and_epilogues(function, &frame);
    branch_folding::run(function);
    Ok(frame)
}
