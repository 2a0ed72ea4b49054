//! Phiground's passes. Each takes a verified module and leaves one that verifies, with aliases resolved.

mod calls;
mod cells;
mod dead_values;
mod debug;
mod driver;
mod gvn;
mod identities;
mod inline;
mod legalise;
mod licm;
mod log;
mod lower_scf;
mod mem2reg;
mod merge_ifs;
mod out_of_ssa;
mod remark;
mod sccp;
mod simplifycfg;
mod slots;
mod sroa;

use phiground_ir::Module;

pub use legalise::{Legalised, legalise};
pub use log::{Blocker, Budgets, Log, Merge, SlotFate, Verdict};
pub use lower_scf::{flatten, flatten_functions};
use mem2reg::Policy;
pub use mem2reg::trace::{Event, Placement, Replay, Round, TracedMerge, TracedSlot, trace};
pub use slots::footprint::{Footprint, footprints};

/// One row of the table of passes, which the command line, the API and the page all read.
pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    pub run: fn(&mut Module, &mut Log),
}

pub static PASSES: &[Pass] = &[
    Pass {
        name: "sroa",
        summary: "Split structs, arrays and small memrefs into a slot for each part",
        run: sroa::run,
    },
    Pass {
        name: "mem2reg",
        summary: "Promote every single-cell slot that does not escape to SSA values",
        run: |module, log| mem2reg::run(module, log, Policy::Thorough),
    },
    Pass {
        name: "choir-mem2reg",
        summary: "Promote only the memref cells that are certain to be written before they are read",
        run: |module, log| mem2reg::run(module, log, Policy::Strict),
    },
    Pass {
        name: "inline",
        summary: "Replace calls by the bodies of their callees, and remove unused private functions",
        run: inline::run,
    },
    Pass { name: "sccp", summary: "Propagate constants along the paths that can run", run: sccp::run },
    Pass {
        name: "gvn",
        summary: "Compute each value once, and remove loads of what is already known",
        run: gvn::run,
    },
    Pass { name: "licm", summary: "Hoist out of loops what is the same in every iteration", run: licm::run },
    Pass {
        name: "adce",
        summary: "Remove the ops and branches that no effect depends on",
        run: dead_values::adce::run,
    },
    Pass {
        name: "simplifycfg",
        summary: "Fold constant branches, merge and drop blocks, and turn small diamonds into selects",
        run: simplifycfg::run,
    },
    Pass {
        name: "remove-dead-values",
        summary: "Remove the ops, arguments and results that nothing needs",
        run: dead_values::run,
    },
    Pass {
        name: "merge-ifs",
        summary: "Sink ops towards their users, and merge ifs on the same condition",
        run: merge_ifs::run,
    },
    Pass {
        name: "out-of-ssa",
        summary: "Replace phis by variables or slots, with as few copies as coalescing finds",
        run: out_of_ssa::run,
    },
    Pass {
        name: "convert-scf-to-cf",
        summary: "Lower structured control flow to blocks and branches",
        run: lower_scf::run,
    },
];

/// A pipeline with a name, which may stand wherever the name of a pass does.
pub struct Preset {
    pub name: &'static str,
    pub summary: &'static str,
    pub steps: &'static [&'static str],
}

/// The pipeline of `-O`. `docs/optimiser.md` lists the same steps. `remove-dead-values` is not among them, because it
/// takes an `scf.while` without effects to end.
pub static OPTIMISE: Preset = Preset {
    name: "O",
    summary: "Run the optimising pipeline",
    steps: &[
        "sroa",
        "mem2reg",
        "inline",
        "sroa",
        "mem2reg",
        "sccp",
        "simplifycfg",
        "gvn",
        "licm",
        "adce",
        "simplifycfg",
    ],
};

pub fn find(name: &str) -> Option<&'static Pass> {
    PASSES.iter().find(|pass| pass.name == name)
}
