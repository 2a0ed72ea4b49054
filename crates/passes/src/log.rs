//! What passes have to say about their work.

use phiground_ir::budget::Budget;
use phiground_ir::limits::{MAX_MERGE_OPERANDS, MAX_SPLITTING_OPS};
use phiground_ir::{BodyId, Diagnostic, Op, Span, Value};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Debug, Default)]
pub struct Log {
    /// Whether to record verdicts and diagnostics, which take time to word.
    pub detailed: bool,
    /// Whether `sroa` came earlier in the pipeline, so that `mem2reg` should split the slots that it frees.
    pub has_run_sroa: bool,
    /// What was done, and how many times, in the order of first occurrence.
    pub changes: Vec<(&'static str, usize)>,
    /// A later verdict on a slot supersedes an earlier one.
    pub verdicts: Vec<Verdict>,
    /// The slots for which `mem2reg` has given a "kept" verdict.
    pub kept_by_mem2reg: FxHashSet<(BodyId, Value)>,
    /// Whether `inline` must keep the functions that it leaves unused, so that their slots still get verdicts.
    pub keeps_unused_functions: bool,
    /// The functions that `inline` has removed. Their slots may live on in the copies.
    pub removed_functions: FxHashSet<BodyId>,
    pub diagnostics: Vec<Diagnostic>,
    /// The number of remarks that each pass has offered, whether or not they were kept.
    pub remark_counts: FxHashMap<&'static str, usize>,
    pub budgets: Budgets,
}

/// How much the passes may still add to a text. All the sections of a text share one `Budgets`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budgets {
    pub(crate) merges: Budget<MAX_MERGE_OPERANDS>,
    pub(crate) splitting: Budget<MAX_SPLITTING_OPS>,
}

/// What became of one stack slot, and why.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub body: BodyId,
    /// The result of `alloca`.
    pub slot: Value,
    pub alloca: Op,
    pub outcome: SlotFate,
    pub reason: String,
    /// What would let a kept slot be promoted.
    pub hint: Option<String>,
    /// The passes that the hint names. Only running them shows whether they do free the slot.
    pub hinted_passes: &'static [&'static str],
    /// The use that keeps the slot in memory.
    pub blocker: Option<Blocker>,
    /// How LLVM's own passes would treat the slot differently, if they would.
    pub llvm: Option<&'static str>,
    pub merges: Vec<Merge>,
    /// The addresses of the pieces of a split slot.
    pub pieces: Vec<Value>,
    /// The values that were stored in a promoted slot, or loaded from it.
    pub values: Vec<Value>,
}

impl Verdict {
    /// The reason, followed by what LLVM would do differently.
    pub fn reason_with_llvm(&self) -> String {
        self.llvm.map_or_else(|| self.reason.clone(), |difference| format!("{}; {difference}", self.reason))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Blocker {
    pub op: Op,
    /// The text to point at. For an address that a φ takes, this is the φ and not the branch.
    pub span: Span,
    /// Whether the slot could be promoted once the uses of this kind were gone.
    pub is_only_kind: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotFate {
    Promoted,
    Split,
    Kept,
}

/// A block argument or a result that stands for a slot where its values meet.
#[derive(Clone, Debug)]
pub struct Merge {
    pub value: Value,
    /// The block or the op that has the value: `^loop` or `scf.for`.
    pub site: String,
    pub span: Span,
}

impl Log {
    /// Adds to a tally. A tally of zero is not listed.
    pub(crate) fn count(&mut self, what: &'static str, count: usize) {
        match self.changes.iter_mut().find(|(name, _)| *name == what) {
            Some((_, total)) => *total += count,
            None if count > 0 => self.changes.push((what, count)),
            None => {}
        }
    }
}
