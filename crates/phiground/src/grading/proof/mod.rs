//! A proof that two functions behave alike, by translation validation (Pnueli, Siegel and Singerman, 1998).
//!
//! Both functions are first promoted by our own passes, so that they differ only in names, in the order of
//! blocks and in where they have φs. Then `product` walks them in lock step, and pairs their branches and
//! their ops with effects. Last, `values` shows that paired ops get equal operands on every path. A call is
//! compared by its callee's name, since each function has a proof of its own.
//!
//! The proof never says that two functions differ. Where it fails it leaves a *gap*, which trials must reach.

mod function;
mod product;
mod values;

use phiground_ir::analysis::Cfg;
use phiground_ir::{Block, Body, Edge, Meaning, Span, Value};
use rustc_hash::FxHashSet;

use super::versions::{ProgramVersions, Promotion};
use crate::running::pairing::{CANDIDATE, ORIGINAL, Pair, Side};
use function::ProofFunction;
use product::Product;

/// Tries the proof with whole slots promoted and then with split ones, and gives the smaller set of gaps.
pub fn gaps(versions: [&ProgramVersions; 2], pair: &Pair) -> Gaps {
    let has_no_output = has_no_output(&versions[ORIGINAL].side, pair);
    let attempt = |promotion| {
        let functions = [ORIGINAL, CANDIDATE].map(|side| {
            let module = versions[side].promoted(&pair.entries[side], promotion);
            ProofFunction::new(&module.context, &module.bodies[pair.entries[side].body], has_no_output)
        });
        let mut gaps = Gaps::default();
        let is_complete = Product::build(&functions, &mut gaps)
            .and_then(|product| values::check(&functions, &product, pair, &mut gaps));
        match is_complete {
            Some(()) => gaps,
            None => Gaps {
                suspects: gaps.suspects,
                ..Gaps::everywhere(versions.map(|program| &program.side), pair)
            },
        }
    };
    let first = attempt(Promotion::WholeSlots);
    if first.is_empty() {
        first
    } else {
        std::cmp::min_by_key(first, attempt(Promotion::SplitSlots), Gaps::count)
    }
}

/// The places, on each side, about which the proof says nothing.
#[derive(Default)]
pub struct Gaps {
    pub blocks: [FxHashSet<Block>; 2],
    pub edges: [FxHashSet<Edge>; 2],
    /// The statements of the submission at which the proof failed.
    suspects: Vec<Suspect>,
}

/// A statement of the submission that the proof could not match, and at which a message can point.
#[derive(Clone, Copy)]
pub struct Suspect {
    pub span: Span,
    /// The value of a φ or of a pure op.
    value: Option<Value>,
    block: Block,
    /// For a φ, the edge whose operand failed, and the block that the edge leaves.
    edge: Option<Edge>,
    pub from: Option<Block>,
}

/// Whether the original is TAC that passes no value to a call and returns none, as many a textbook's fragment
/// does. Nearly any program behaves as that one does, so an answer must match its arithmetic instead.
pub fn has_no_output(original: &Side, pair: &Pair) -> bool {
    let entry = &pair.entries[ORIGINAL];
    let context = &original.program.module(entry).context;
    let body = original.body(entry);
    let shows_a_value = |op| match body.meaning(op) {
        Meaning::Call => !body.operands(op).is_empty(),
        Meaning::Return => {
            body.operands(op).iter().any(|&value| body.constant_int(context, value) != Some(0))
        }
        _ => false,
    };
    original.has_variables(entry) && !body.nested_ops(Body::ROOT).any(shows_a_value)
}

impl Gaps {
    /// The gaps when nothing is proved: every block that can run, and every edge that feeds a φ.
    pub fn everywhere(sides: [&Side; 2], pair: &Pair) -> Self {
        let mut gaps = Self::default();
        for side in [ORIGINAL, CANDIDATE] {
            let body = sides[side].body(&pair.entries[side]);
            for node in Cfg::new(body, Body::ROOT).reverse_postorder() {
                let block = body.blocks(Body::ROOT)[node as usize];
                if node == 0
                    || body.first_op(block).is_some_and(|op| body.meaning(op) != Meaning::Unreachable)
                {
                    gaps.blocks[side].insert(block);
                }
                gaps.edges[side]
                    .extend(body.exits(block).iter().filter(|&&edge| !body.edge_arguments(edge).is_empty()));
            }
        }
        gaps
    }

    pub fn is_empty(&self) -> bool {
        self.count() == 0
    }

    fn count(&self) -> usize {
        self.blocks.iter().map(FxHashSet::len).chain(self.edges.iter().map(FxHashSet::len)).sum()
    }

    /// The first suspect that a run of the submission has passed, where the run took these `edges`.
    pub fn suspect_on_path(&self, body: &Body, edges: &[Edge]) -> Option<Suspect> {
        self.first_suspect(body, &edges.iter().copied().collect(), true)
    }

    /// The first suspect that no run has passed, where the runs took these `edges`.
    pub fn suspect_unreached(&self, body: &Body, edges: &FxHashSet<Edge>) -> Option<Suspect> {
        self.first_suspect(body, edges, false).or_else(|| self.first_suspect(body, edges, true))
    }

    fn first_suspect(&self, body: &Body, edges: &FxHashSet<Edge>, is_passed: bool) -> Option<Suspect> {
        let blocks: FxHashSet<Block> =
            edges.iter().map(|&edge| body.target(edge)).chain(body.entry(Body::ROOT)).collect();
        let was_passed = |suspect: &Suspect| {
            suspect.edge.map_or(blocks.contains(&suspect.block), |edge| edges.contains(&edge))
        };
        let suspects = self
            .suspects
            .iter()
            .filter(|suspect| !suspect.span.is_empty() && was_passed(suspect) == is_passed);
        suspects.min_by_key(|suspect| suspect.span).copied()
    }
}
