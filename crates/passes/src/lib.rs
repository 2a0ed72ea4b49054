//! Phiground's passes. Each takes a verified module and leaves one that verifies, with aliases resolved.

mod build;
mod log;
mod lower_scf;

use phiground_ir::Module;

pub use log::{Log, Merge, Outcome, Verdict};
pub use lower_scf::flatten;

pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    pub run: fn(&mut Module, &mut Log),
}

pub static PASSES: &[Pass] = &[Pass {
    name: "convert-scf-to-cf",
    summary: "Lower structured control flow to blocks and branches",
    run: lower_scf::run,
}];

pub fn find(name: &str) -> Option<&'static Pass> {
    PASSES.iter().find(|pass| pass.name == name)
}
