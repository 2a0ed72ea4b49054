//! `out-of-ssa`: replaces merges by slots, after Boissinot et al., "Revisiting Out-of-SSA Translation for Correctness,
//! Code Quality, and Efficiency" (2009). In TAC a slot is a variable, and a store a plain assignment.
//!
//! A phi stands for a copy on each edge into its block. Three things make that hard.
//!
//! - An edge is *critical* if its source has other edges out and its target other edges in. A copy at either end would
//!   run on those other edges too, which is the *lost copy*. Such an edge gets a block of its own.
//! - The copies of one edge are *parallel*: all read before any writes. `copies` puts them in order, and breaks a
//!   cycle, such as the *swap*, with a temporary.
//! - Most copies are needless. `coalesce` lets a phi and its operand share a slot unless they *interfere*, which means
//!   that both are live at one point.
//!
//! `rewrite` makes these edits in the function's own graph. `handover` comes first, and takes the merges for which no
//! edge can hold a copy.

mod coalesce;
mod copies;
mod handover;
mod rewrite;
mod slot;

use cranelift_entity::EntitySet;
use phiground_ir::analysis::Symbols;
use phiground_ir::{Body, BodyId, Module};

use crate::calls::may_return_twice;
use crate::{Log, driver};

const PASS: &str = "out-of-ssa";

pub(crate) fn run(module: &mut Module, log: &mut Log) {
    let reentered = functions_that_call_setjmp(module);
    driver::for_each_function(module, log, |unit| {
        let mut slots = slot::SlotMaker::new(unit.context, unit.body);
        let merges = handover::run(&mut slots, unit);
        if !merges.is_empty() {
            // The graph has no edge for a second return, so a value that looks dead may still be needed then.
            let classes = if reentered.contains(unit.id) {
                merges.iter().map(|&merge| vec![merge]).collect()
            } else {
                coalesce::run(&merges, unit)
            };
            rewrite::run(&classes, &mut slots, unit);
        }
    });
}

fn functions_that_call_setjmp(module: &Module) -> EntitySet<BodyId> {
    let symbols = Symbols::new(module);
    let mut functions = EntitySet::new();
    for (id, body) in &module.bodies {
        if body.nested_ops(Body::ROOT).any(|op| may_return_twice(module, &symbols, id, module.view(id, op))) {
            functions.insert(id);
        }
    }
    functions
}
