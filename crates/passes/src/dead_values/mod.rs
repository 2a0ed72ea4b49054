//! `remove-dead-values`: removes the ops, arguments and results that nothing needs.
//!
//! This is mark and sweep, as in the dead code elimination of Cytron et al. (1991), but with every branch
//! kept. Everything counts as dead until an op with an effect is found to need it, so values that feed only
//! each other round a loop or a recursion go too.
//!
//! `signatures` finds the functions that may lose arguments and results, `marking` decides what stays in one
//! search over the whole module, and `remove` takes out the rest in one walk. `adce` uses the last two on one
//! function at a time, and removes branches too.

pub(crate) mod adce;
mod contracts;
mod marking;
mod remarks;
mod remove;
mod signatures;

use phiground_ir::Module;

use crate::Log;
use marking::Marking;
use signatures::Signatures;

pub(crate) fn run(module: &mut Module, log: &mut Log) {
    let signatures = Signatures::new(module);
    let marking = Marking::new(module, &signatures);
    if log.detailed {
        log.diagnostics.extend(remarks::on(module, &signatures, &marking));
    }
    remove::dead_parts(module, &signatures, &marking, log);
}
