//! What the trials of a pair of functions have shown. The terms are defined in [`super::tester`].

use phiground_interp::Difference;
use phiground_ir::{Edge, plural};
use rustc_hash::FxHashSet;

use super::Witness;

/// This many agreeing trials count as evidence, even if more were skipped.
const ENOUGH_TRIALS: usize = 20;

#[derive(Default)]
pub struct Evidence {
    pub agreed: usize,
    /// The number of trials that were skipped.
    pub skipped: usize,
    /// The number of skipped trials in which the interpreter was to blame, and not the original.
    pub unsupported: usize,
    /// The number of skipped trials in which the outcome of the original changed with the addresses of
    /// objects.
    pub address_dependent: usize,
    /// Whether the function never returns, so that the trials agree only as far as they were run.
    pub is_endless: bool,
    /// For each side, the edges that the agreeing trials took.
    pub edges_taken: [FxHashSet<Edge>; 2],
    /// The edges that the original took in the trials that were skipped, perhaps only because the interpreter
    /// lacks something or a pointer argument did not suit the code.
    pub edges_skipped: FxHashSet<Edge>,
    /// The reason why the trials ended early, if they did.
    pub early_stop: Option<EarlyStop>,
    /// The trial that ended the trials, or else the first that was skipped.
    pub witness: Option<Witness>,
}

pub enum EarlyStop {
    /// No text stands for an argument of the function.
    NoArguments,
    /// The interpreter cannot run the candidate.
    Unsupported,
    Differs {
        difference: Difference,
        /// The edges that the candidate took in that trial.
        edges: Vec<Edge>,
    },
}

impl Evidence {
    /// Whether the agreeing trials are more than a handful among skipped ones.
    pub fn has_enough_trials(&self) -> bool {
        self.agreed >= self.skipped.clamp(1, ENOUGH_TRIALS)
    }

    /// A clause that says why trials were skipped.
    pub fn reason_for_skips(&self) -> String {
        let reasons = [
            (self.unsupported, "uses something that is not supported"),
            (self.address_dependent, "depends on where its objects lie"),
            (
                self.skipped - self.unsupported - self.address_dependent,
                "has undefined behaviour or does not finish",
            ),
        ];
        let given: Vec<&str> =
            reasons.iter().filter(|(count, _)| *count > 0).map(|&(_, reason)| reason).collect();
        format!("the original {}", given.join(", or "))
    }

    /// A clause that says why there are not enough trials.
    pub fn lack_of_trials(&self) -> String {
        let reason = self.reason_for_skips();
        match self.agreed {
            0 => format!("in every trial {reason}"),
            agreed => format!(
                "only {} could be compared, and in {} more {reason}",
                plural(agreed, "trial"),
                self.skipped
            ),
        }
    }
}
