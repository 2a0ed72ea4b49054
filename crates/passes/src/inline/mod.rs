//! `inline`: replaces a call by a copy of the callee's body, after Scheifler, "An Analysis of Inline Substitution for
//! a Structured Programming Language" (1977).
//!
//! Functions are taken *bottom-up*, callees before their callers, so each callee is copied with its own calls already
//! inlined and no copy is looked at again. A *site* is one call. For each caller the pass first decides on all sites,
//! and then edits. At the end it removes the private functions that nothing uses.
//!
//! - `summary` finds what must be known of a function, and what forbids copying it.
//! - `policy` decides on a site, and words the reasons.
//! - `splice` puts a copy in the place of a call.
//! - `exceptions` leads the copy's exceptions to the handler of an `invoke`.
//! - `adapt` fits the copy's names, attributes and debug information to the caller.

mod adapt;
mod exceptions;
mod policy;
mod splice;
mod summary;

use cranelift_entity::SecondaryMap;
use phiground_ir::analysis::{CallGraph, Mentions, Symbols};
use phiground_ir::debug_info::MetadataTable;
use phiground_ir::{Body, BodyId, Meaning, Module, Op, OpRef};

use crate::Log;
use crate::remark::remark;
use policy::Policy;
use splice::Splicer;
use summary::Summary;

/// A call that is to be inlined.
#[derive(Clone, Copy)]
struct Site {
    call: Op,
    callee: BodyId,
}

pub(crate) fn run(module: &mut Module, log: &mut Log) {
    let symbols = Symbols::new(module);
    let graph = CallGraph::new(module, &symbols);
    let footer = module.llvm.footer.clone();
    let mut metadata = MetadataTable::new(&footer);
    let mut policy = Policy::new(module, &symbols, &graph, metadata.has_room());
    let mut summaries: SecondaryMap<BodyId, Option<Summary>> = SecondaryMap::new();
    let mut copy_count = 0;
    for &caller in graph.bottom_up() {
        if !is_defined_function(module, caller) {
            continue;
        }
        let sites = policy.choose_sites(module, caller, &summaries, log);
        if !sites.is_empty() {
            log.count("calls inlined", sites.len());
            Splicer::new(module, &symbols, caller, &mut metadata).inline_all(&sites, copy_count);
            copy_count += sites.len();
        }
        if graph.call_count(caller) > 0 {
            let heights = sites.iter().filter_map(|site| summaries[site.callee].as_ref());
            let height = heights.map(|callee| callee.height + 1).max().unwrap_or(0);
            summaries[caller] = Summary::new(module, &symbols, caller, height);
        }
    }
    let definitions = metadata.new_definitions();
    if !definitions.is_empty() && !footer.is_empty() && !footer.ends_with('\n') {
        module.llvm.footer.push('\n');
    }
    module.llvm.footer.push_str(&definitions);
    if !log.keeps_unused_functions {
        remove_unused_functions(module, &symbols, log);
    }
}

/// Whether the body is that of a function that the user has defined. The private functions of a language with
/// variables are its runtime, such as TAC's `print`.
fn is_defined_function(module: &Module, id: BodyId) -> bool {
    let is_users = |function: OpRef| {
        function.meaning() == Meaning::Function
            && !(module.context.language.has_variables && function.is_private())
    };
    module.bodies[id].entry(Body::ROOT).is_some() && module.owner(id).is_some_and(is_users)
}

fn remove_unused_functions(module: &mut Module, symbols: &Symbols, log: &mut Log) {
    // A function in a comdat stands or falls with the group's other members.
    let is_discardable = |id: BodyId| {
        is_defined_function(module, id)
            && module.owner(id).is_some_and(|function| function.is_private() && function.comdat().is_none())
    };
    if !module.bodies.keys().any(is_discardable) {
        return;
    }
    let mentions = Mentions::new(module);
    let name_of = |id: BodyId| module.owner(id)?.symbol_name();
    let is_root =
        |&id: &BodyId| !is_discardable(id) || name_of(id).is_none_or(|name| mentions.place(name).is_some());
    let used = CallGraph::new(module, symbols).reachable_from(module.bodies.keys().filter(is_root));
    let unused: Vec<BodyId> = module.bodies.keys().skip(1).filter(|&id| !used.contains(id)).collect();
    log.count("functions removed", unused.len());
    for id in unused {
        if let Some(function) = module.owner(id)
            && let Some(name) = function.symbol_name()
        {
            log.remark("inline", || {
                let what = format!("removed {}", module.context.show_symbol(name));
                remark(function.span(), what, "it is private, and nothing that is left uses it")
            });
        }
        module.remove_function(id);
        log.removed_functions.insert(id);
    }
}
