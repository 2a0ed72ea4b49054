//! `explain`: the facts of a lesson without its steps, for answer keys.

use phiground_ir::{self as ir, Body, Span};
use phiground_lesson::cytron::{Analysis, TableBudget};
use serde::Serialize;

use super::{ExplainOptions, MergeCounts, Placement, Refusal, defined_functions};
use crate::{Place, Positions};

/// Fails with the input's errors, or if every function is too large to explain.
pub fn explain(text: &str, options: &ExplainOptions) -> Result<Explanation, Vec<ir::Diagnostic>> {
    let placement = options.placement.unwrap_or_default();
    let mut runs = options.read(text)?;
    let positions = Positions::new(text);
    let tolerated_faults = runs.iter().flat_map(|run| run.tolerated_faults()).cloned().collect();
    let mut budget = TableBudget::default();
    let mut functions = Vec::new();
    let mut refused = Vec::new();
    let wanted = options.symbol(&runs)?;
    for function in defined_functions(&runs) {
        if wanted.as_ref().is_some_and(|wanted| *wanted != function.name) {
            continue;
        }
        match budget.promote(&mut runs[function.section].module, function.id, placement) {
            Ok(promotion) => {
                functions.push(FunctionFacts::new(function.name, &promotion.analysis, &positions))
            }
            Err(error) => refused.push(Refusal::new(&function.name, &error, &positions)),
        }
    }
    match &options.function {
        _ if functions.is_empty() && !refused.is_empty() => Err(Refusal::errors(&refused).collect()),
        Some(name) if functions.is_empty() => Err(vec![super::no_such_function(name)]),
        _ => Ok(Explanation { placement, functions, refused, tolerated_faults }),
    }
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Explanation {
    pub placement: Placement,
    pub functions: Vec<FunctionFacts>,
    /// The functions that are too large to explain.
    pub refused: Vec<Refusal>,
    /// The faults for which LLVM 22 or MLIR 22 itself would refuse the text, for Rust callers.
    #[serde(skip)]
    pub tolerated_faults: Vec<ir::Diagnostic>,
}

/// Names have no sigils. Lists of blocks and slots are in the order of the text.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct FunctionFacts {
    pub name: String,
    /// The entry comes first.
    pub blocks: Vec<BlockFacts>,
    pub slots: Vec<SlotFacts>,
    /// The structured ops that gain results or carried values.
    pub carriers: Vec<Carrier>,
    /// How many merges each placement makes, before clean-up.
    pub merges: MergeCounts,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct BlockFacts {
    pub name: String,
    /// The immediate dominator, which is null for the entry and for a block that nothing reaches.
    #[cfg_attr(feature = "typescript", tsify(type = "string | null"))]
    pub idom: Option<String>,
    pub frontier: Vec<String>,
    /// The slots that get a merge here.
    pub phis: Vec<String>,
    /// The successors, in the order of the terminator's edges.
    pub successors: Vec<String>,
    /// The successors that dominate this block.
    pub back_edges: Vec<String>,
    /// The promoted slots that may be read from here on before they are written.
    pub live: Vec<String>,
    /// The block's text, from its label to the end of its last op.
    pub place: Place,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SlotFacts {
    pub name: String,
    pub promoted: bool,
    pub reason: String,
    /// The blocks that store to the slot, if it is promoted.
    pub stores: Vec<String>,
    pub place: Place,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Carrier {
    pub op: String,
    pub slots: Vec<String>,
    pub place: Place,
}

impl Explanation {
    /// The tolerated faults, and an error for each function that is refused.
    pub fn diagnostics(&self) -> Vec<ir::Diagnostic> {
        self.tolerated_faults.iter().cloned().chain(Refusal::errors(&self.refused)).collect()
    }
}

impl FunctionFacts {
    pub(super) fn new(name: String, analysis: &Analysis, positions: &Positions) -> Self {
        let graph = &analysis.graph;
        let body = &graph.body;
        let slot_lists = analysis.merged_slots(None).into_iter().zip(analysis.live_slots());
        let blocks = graph.nodes().zip(slot_lists).map(|(node, (phis, live))| {
            let successors = &graph.cfg.successors[node];
            let is_back_edge = |&to: &u32| graph.tree.is_reachable(node) && graph.tree.dominates(to, node);
            let back_edges: Vec<u32> = successors.iter().copied().filter(is_back_edge).collect();
            BlockFacts {
                name: graph.name(node).into(),
                idom: graph.tree.idom(node).map(|idom| graph.name(idom).into()),
                frontier: graph.names_of(&analysis.sorted_frontier(node)),
                phis,
                successors: graph.names_of(successors),
                back_edges: graph.names_of(&back_edges),
                live,
                place: positions.place(whole_block(body, node)),
            }
        });
        let slots = analysis.slots.iter().map(|slot| SlotFacts {
            name: slot.name.clone(),
            promoted: slot.is_promoted(),
            reason: slot.verdict.reason_with_llvm(),
            stores: graph.names_of(&slot.stores),
            place: positions.place(body.span(slot.verdict.alloca)),
        });
        let carriers = analysis.carried_slots(None).into_iter().map(|(op, slots)| Carrier {
            op: body.def(op).name.into(),
            slots,
            place: positions.place(body.span(op)),
        });
        Self {
            name,
            blocks: blocks.collect(),
            slots: slots.collect(),
            carriers: carriers.collect(),
            merges: analysis.counts,
        }
    }
}

/// The text of a block, from its label to the end of its last op.
fn whole_block(body: &Body, node: u32) -> Span {
    let block = body.blocks(Body::ROOT)[node as usize];
    let label = body.block_span(block);
    let end = body.last_op(block).map_or(label.to, |last| body.span(last).to.max(label.to));
    Span { from: label.from, to: end }
}
