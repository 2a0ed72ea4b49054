//! `licm`: loop-invariant code motion, after Allen and Cocke, "A Catalogue of Optimizing Transformations" (1972).
//!
//! An op is *invariant* in a loop if all its operands are defined outside the loop. In SSA form that is the whole test,
//! except that a load also needs a loop that cannot write its cell. The op is *hoisted* to the loop's *preheader*, the
//! one block that runs just before the loop, or in front of a structured loop. There the op runs even if the loop would
//! never have come to it, so it must be harmless to *speculate*, or else *certain* to run in the first iteration.
//!
//! `nest` finds the loops, `plan` decides and explains, `loads` knows what memory is always readable, and this
//! file edits.

mod loads;
mod nest;
mod plan;

use phiground_ir::analysis::{AliasAnalysis, Symbols};
use phiground_ir::{Block, Body, Builder, Context, Dialect, Edge, Label, Module, Op, Region, Value};
use rustc_hash::FxHashMap;

use crate::Log;
use crate::driver::{self, Unit};
use loads::Globals;
use nest::{Entrance, Nest};
use plan::{Hoist, Planner, is_operand_only};

/// The attributes that make an op undefined where their claim is false. The claim may have relied on the conditions
/// under which the op ran.
const CLAIMS: &[&str] = &[
    "arg_attrs",
    "res_attrs",
    "dereferenceable",
    "invariant",
    "invariantGroup",
    "alias_scopes",
    "noalias_scopes",
    "access_groups",
    "tbaa",
];

pub(crate) fn run(module: &mut Module, log: &mut Log) {
    let symbols = Symbols::new(module);
    let globals = Globals::new(module, &symbols);
    driver::for_each_function(module, log, |Unit { context, body, id, log, .. }| {
        let nest = Nest::new(context, body);
        if nest.is_empty() {
            return;
        }
        let aliasing = AliasAnalysis::new(context, &symbols, *id, body);
        let readable = globals.for_function(body, *id, &aliasing);
        let hoists = Planner::new(context, body, &nest, aliasing, readable).plan(log);
        log.count("ops hoisted", hoists.len());
        apply(&hoists, &nest, context, body);
    });
}

fn apply(hoists: &[Hoist], nest: &Nest, context: &mut Context, body: &mut Body) {
    let mut anchors: FxHashMap<u32, Op> = FxHashMap::default();
    let mut preheaders: FxHashMap<Block, Block> = FxHashMap::default();
    for &Hoist { op, out_of } in hoists {
        let anchor = *anchors.entry(out_of).or_insert_with(|| match &nest[out_of].entrance {
            Entrance::Before(anchor) => *anchor,
            Entrance::Edges { header, edges } => {
                let (preheader, jump) = make_preheader(context, body, *header, edges);
                preheaders.insert(*header, preheader);
                jump
            }
        });
        for operand in body.operands(op).to_vec() {
            if let Some(constant) = body.defining_op(operand)
                && is_operand_only(body.view(context, constant))
                && body.block_of(constant).is_some_and(|block| nest.contains(out_of, nest.around(block)))
            {
                body.hoist_to_entry(constant);
            }
        }
        body.remove(op);
        body.insert_before(anchor, op);
        CLAIMS.iter().filter_map(|key| context.find_name(key)).for_each(|key| body.remove_attribute(op, key));
        body.copy_attachments(context, op, op, |attachment| matches!(attachment.kind, "dbg" | "fpmath"));
    }
    place_preheaders(body, &preheaders);
}

/// Leads all the edges that enter a loop to a new block, which is in no region yet. Returns it and its jump.
fn make_preheader(context: &mut Context, body: &mut Body, header: Block, edges: &[Edge]) -> (Block, Op) {
    let label = match body.block_label(header) {
        Label::Text(name) if !context[name].starts_with(|first: char| first.is_ascii_digit()) => {
            Label::Text(context.name(&format!("before_{}", &context[name])))
        }
        _ => Label::None,
    };
    let span = body.block_span(header);
    let preheader = body.create_block(label, span);
    let passed: Vec<Value> = match *edges {
        [only] => {
            let passed = body.edge_arguments(only).to_vec();
            body.set_edge_arguments(only, &[]);
            passed
        }
        _ => (body.arguments(header).to_vec().into_iter())
            .map(|phi| {
                let merged = body.add_argument(preheader, body.type_of(phi));
                body.set_label(merged, body.label(phi));
                merged
            })
            .collect(),
    };
    edges.iter().for_each(|&edge| body.set_target(edge, preheader));
    let dialect = body.last_op(header).map_or(Dialect::Core, |terminator| Dialect::of(body.def(terminator)));
    let jump = Builder::at_end(preheader, span, dialect, context, body).branch(header, &passed);
    (preheader, jump)
}

/// Puts each preheader just before its header in the text.
fn place_preheaders(body: &mut Body, preheaders: &FxHashMap<Block, Block>) {
    let mut regions: Vec<Region> = preheaders.keys().filter_map(|&header| body.region_of(header)).collect();
    regions.sort_unstable();
    regions.dedup();
    for region in regions {
        let with_preheader = |block: &Block| preheaders.get(block).copied().into_iter().chain([*block]);
        let order: Vec<Block> = body.blocks(region).iter().flat_map(with_preheader).collect();
        body.set_blocks(region, &order);
    }
}
