//! The result of grading, and how a mark follows from the findings.

use phiground_ir::{self as ir, plural};
use serde::Serialize;

use crate::{Diagnostic, Positions, Severity, Witness};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Grading {
    /// If the original has errors, no submission is marked.
    pub original_errors: Vec<Diagnostic>,
    /// The grades, in the order in which the submissions were given.
    pub submissions: Vec<Grade>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Grade {
    pub mark: Mark,
    /// The grounds of the mark, in one line.
    pub summary: String,
    /// Errors make the mark wrong, and warnings leave it undecided. Notes do not count. They come in that
    /// order.
    pub findings: Vec<Finding>,
    /// The number of functions that match the original on every path.
    pub functions_proved: usize,
    /// The number of functions that were only shown to agree with the original in trials.
    pub functions_tested: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Right,
    /// No mistake was found, but some of the submission could not be checked. This is not a pass.
    Undecided,
    Wrong,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Finding {
    pub kind: FindingKind,
    /// The place in the submission, and the reason.
    pub diagnostic: Diagnostic,
    /// The trial that shows a difference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witness: Option<Witness>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum FindingKind {
    /// The text cannot be read, does not verify, or is TAC that is not in SSA form.
    Invalid,
    /// A function is absent, or takes other parameters than the original's.
    MissingFunction,
    /// A slot that can be promoted is still in memory.
    SlotLeft,
    /// A slot or an access that must stay in memory is gone.
    SlotRemoved,
    Differs,
    /// Neither the proof nor the trials could show that a function behaves the same.
    NotShown,
    NeedlessPhi,
}

/// The findings on one submission so far.
pub struct Findings {
    positions: Positions,
    list: Vec<Finding>,
    pub functions_proved: usize,
    pub functions_tested: usize,
    /// The number of agreeing trials of the functions that were tested.
    pub trials: usize,
    /// What the submission's language calls a φ.
    pub phi_noun: &'static str,
}

impl Findings {
    pub fn new(text: &str) -> Self {
        Self {
            positions: Positions::new(text),
            list: Vec::new(),
            functions_proved: 0,
            functions_tested: 0,
            trials: 0,
            phi_noun: "φ",
        }
    }

    pub fn add(&mut self, kind: FindingKind, diagnostic: ir::Diagnostic) {
        self.add_with_witness(kind, diagnostic, None);
    }

    pub fn add_with_witness(
        &mut self,
        kind: FindingKind,
        diagnostic: ir::Diagnostic,
        witness: Option<Witness>,
    ) {
        self.list.push(Finding { kind, diagnostic: Diagnostic::new(&diagnostic, &self.positions), witness });
    }

    pub fn into_grade(mut self) -> Grade {
        self.list.sort_by_key(|finding| finding.diagnostic.in_bytes.severity);
        let (mark, summary) = match self.list.first().map(|finding| finding.diagnostic.severity) {
            Some(severity @ Severity::Error) => (Mark::Wrong, self.chief_reason(severity)),
            Some(severity @ Severity::Warning) => (Mark::Undecided, self.chief_reason(severity)),
            _ => (Mark::Right, self.grounds_for_right()),
        };
        let Self { list: findings, functions_proved, functions_tested, .. } = self;
        Grade { mark, summary, findings, functions_proved, functions_tested }
    }

    /// Quotes the first finding with its line, and says how many more have the same severity.
    fn chief_reason(&self, severity: Severity) -> String {
        const LONGEST: usize = 160;
        let Diagnostic { message, line, from, to, .. } = &self.list[0].diagnostic;
        let mut reason = if (from, to) == (&0, &0) { String::new() } else { format!("line {line}: ") };
        reason.extend(message.chars().take(LONGEST));
        if message.chars().count() > LONGEST {
            reason += "...";
        }
        match self.list.iter().filter(|finding| finding.diagnostic.severity == severity).count() - 1 {
            0 => reason,
            others => format!("{reason} (and {others} more)"),
        }
    }

    fn grounds_for_right(&self) -> String {
        let trials = plural(self.trials, "trial");
        let mut grounds = match (self.functions_proved, self.functions_tested) {
            (_, 0) => "it matches the original on every path".into(),
            (0, _) => format!("it agrees with the original in {trials}, which is evidence and not a proof"),
            (proved, tested) => format!(
                "it matches the original on every path of {}, and agrees in {trials} of {tested} more",
                plural(proved, "function")
            ),
        };
        let needless = format!("needless {}", self.phi_noun);
        let mut kept = Vec::new();
        for (kind, noun) in [(FindingKind::NeedlessPhi, &*needless), (FindingKind::SlotLeft, "optional slot")]
        {
            let count = self.list.iter().filter(|finding| finding.kind == kind).count();
            kept.extend((count > 0).then(|| plural(count, noun)));
        }
        if !kept.is_empty() {
            grounds += &format!("; it keeps {}", kept.join(" and "));
        }
        grounds
    }
}
