//! `remove-dead-values`: ops, arguments and results that nothing needs.
//!
//! All is dead until something with an effect is found to need it, so values that feed only each other
//! round a loop or a recursion go too. One search of one graph decides this for the whole module, and one
//! walk removes the rest.

mod contracts;
mod liveness;
mod remarks;
mod remove;
mod signatures;

use phiground_ir::Module;

use crate::Log;
use liveness::Liveness;
use signatures::Signatures;

pub(crate) fn run(module: &mut Module, log: &mut Log) {
    let signatures = Signatures::new(module);
    let liveness = Liveness::new(module, &signatures);
    if log.detailed {
        log.diagnostics.extend(remarks::on(module, &signatures, &liveness));
    }
    remove::dead_parts(module, &signatures, &liveness, log);
}
