//! `explain`: the facts of a lesson without its steps, for answer keys.

use phiground_ir::{self as ir, Body, Module, Span};
use serde::Serialize;

use super::limits::{self, Limits, Refusal};
use super::study::{Fate, Study};
use super::{ExplainOptions, Placement, defined_functions, valid_runs};
use crate::{Place, Positions};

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
    /// Null for the entry, and for a block that nothing reaches.
    #[cfg_attr(feature = "typescript", tsify(type = "string | null"))]
    pub idom: Option<String>,
    pub frontier: Vec<String>,
    /// The slots that get a merge here.
    pub phis: Vec<String>,
    /// In the order of the terminator's edges.
    pub successors: Vec<String>,
    /// The successors that dominate this block.
    pub back_edges: Vec<String>,
    /// The promoted slots that may be read from here on before they are written.
    pub live: Vec<String>,
    /// From its label to the end of its last op.
    pub place: Place,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SlotFacts {
    pub name: String,
    pub promoted: bool,
    pub reason: String,
    /// The blocks that store to it, if it is promoted.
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct MergeCounts {
    pub minimal: usize,
    pub semi_pruned: usize,
    pub pruned: usize,
}

impl Explanation {
    /// The tolerated faults, and an error for each function that is refused.
    pub fn diagnostics(&self) -> Vec<ir::Diagnostic> {
        self.tolerated_faults.iter().cloned().chain(limits::errors(&self.refused)).collect()
    }
}

/// Fails with the input's errors, or if every function is too large to explain.
pub fn explain(text: &str, options: &ExplainOptions) -> Result<Explanation, Vec<ir::Diagnostic>> {
    let (placement, mut functions) = (options.placement.unwrap_or_default(), Vec::new());
    let runs = valid_runs(text, options)?;
    let positions = Positions::new(text);
    let tolerated_faults = runs.iter().flat_map(|run| run.tolerated_faults()).cloned().collect();
    let mut limits = Limits::default();
    let mut refused = Vec::new();
    for mut run in runs {
        let wanted = |(name, _): &(String, _)| options.function.as_ref().is_none_or(|wanted| wanted == name);
        for (name, id) in defined_functions(&run).filter(wanted).collect::<Vec<_>>() {
            match limits.study(&mut run.module, id, placement) {
                Ok(study) => functions.push(FunctionFacts::new(&study, &run.module, &positions)),
                Err(error) => refused.push(Refusal::new(&name, &error, &positions)),
            }
        }
    }
    match &options.function {
        _ if functions.is_empty() && !refused.is_empty() => Err(limits::errors(&refused).collect()),
        Some(name) if functions.is_empty() => {
            Err(vec![ir::Diagnostic::error(Span::default(), format!("no function '{name}' has a body"))])
        }
        _ => Ok(Explanation { placement, functions, refused, tolerated_faults }),
    }
}

impl FunctionFacts {
    pub(super) fn new(study: &Study, module: &Module, positions: &Positions) -> Self {
        let mut blocks: Vec<_> =
            (0..study.block_names.len() as u32).map(|node| block(study, node, positions)).collect();
        let mut carried = std::collections::BTreeMap::<_, Vec<String>>::new();
        for slot in &study.slots {
            for candidate in slot.candidates.iter().filter(|candidate| candidate.fate != Fate::Pruned) {
                blocks[candidate.join as usize].phis.push(slot.name.clone());
            }
            slot.live_into.iter().for_each(|&node| blocks[node as usize].live.push(slot.name.clone()));
            slot.carriers.iter().for_each(|&op| carried.entry(op).or_default().push(slot.name.clone()));
        }
        let slots = study.slots.iter().map(|slot| SlotFacts {
            name: slot.name.clone(),
            promoted: slot.is_promoted(),
            reason: slot.verdict.reason.clone(),
            stores: names(study, &slot.stores),
            place: positions.place(study.body.span(slot.verdict.alloca)),
        });
        let carriers = carried.into_iter().map(|(op, slots)| Carrier {
            op: study.body.def(op).name.into(),
            slots,
            place: positions.place(study.body.span(op)),
        });
        let name =
            module.owner(study.id).and_then(|function| function.text("sym_name")).unwrap_or_default().into();
        Self { name, blocks, slots: slots.collect(), carriers: carriers.collect(), merges: study.counts }
    }
}

fn block(study: &Study, node: u32, positions: &Positions) -> BlockFacts {
    let (body, block) = (&study.body, study.body.blocks(Body::ROOT)[node as usize]);
    let mut frontier = study.frontiers[node].to_vec();
    frontier.sort_unstable();
    let is_back = |next: &u32| study.tree.is_reachable(node) && study.tree.dominates(*next, node);
    let back_edges: Vec<u32> = study.cfg.successors[node].iter().copied().filter(is_back).collect();
    let label = body.block_span(block);
    let end = body.last_op(block).map_or(label.to, |last| body.span(last).to.max(label.to));
    BlockFacts {
        name: study.block_names[node as usize].clone(),
        idom: study.tree.idom(node).map(|idom| study.block_names[idom as usize].clone()),
        frontier: names(study, &frontier),
        phis: Vec::new(),
        successors: names(study, &study.cfg.successors[node]),
        back_edges: names(study, &back_edges),
        live: Vec::new(),
        place: positions.place(Span { from: label.from, to: end }),
    }
}

fn names(study: &Study, nodes: &[u32]) -> Vec<String> {
    nodes.iter().map(|&node| study.block_names[node as usize].clone()).collect()
}

impl MergeCounts {
    pub(super) fn of(&mut self, placement: Placement) -> &mut usize {
        match placement {
            Placement::Minimal => &mut self.minimal,
            Placement::SemiPruned => &mut self.semi_pruned,
            Placement::Pruned => &mut self.pruned,
        }
    }
}
