//! Whether one run did what another did.

use crate::{Cause, Datum, Ending, Outcome};

/// How much of a value or a line of output a message quotes.
const MAX_QUOTED: usize = 120;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    Same,
    /// With a sentence that says how.
    Differs(String),
    Unknown,
}

impl Outcome {
    /// Whether another program can be held to this run.
    pub fn is_binding(&self) -> bool {
        matches!(self.ending, Ending::Returned(_) | Ending::Exited(_) | Ending::Stopped(Cause::Aborted, _))
    }

    /// The candidate may define what this run, the original, leaves undefined.
    pub fn judge(&self, candidate: &Self) -> Judgement {
        if !self.is_binding() || matches!(candidate.ending, Ending::Stopped(Cause::Unsupported, _)) {
            return Judgement::Unknown;
        }
        self.difference(candidate).map_or(Judgement::Same, |[ours, theirs]| {
            Judgement::Differs(format!("The original {ours}, and the candidate {theirs}."))
        })
    }

    fn difference(&self, other: &Self) -> Option<[String; 2]> {
        let ends_alike = match (&self.ending, &other.ending) {
            (Ending::Returned(ours), Ending::Returned(theirs)) => Datum::all_allow(ours, theirs),
            (Ending::Exited(ours), Ending::Exited(theirs)) => ours == theirs,
            (Ending::Stopped(ours, _), Ending::Stopped(theirs, _)) => ours == theirs,
            _ => false,
        };
        if !ends_alike {
            return Some([&self.ending, &other.ending].map(Ending::describe));
        }
        let buffers = self.buffers.iter().zip(&other.buffers);
        let buffers = buffers
            .map(|((position, ours), (_, theirs))| (format!("argument {}", position + 1), ours, theirs));
        let globals = self
            .globals
            .iter()
            .filter_map(|(name, ours)| Some((name.clone(), ours, other.globals.get(name)?)));
        let memory = || {
            let (name, ours, theirs) =
                buffers.chain(globals).find(|(_, ours, theirs)| !ours.allows(theirs))?;
            let (path, values) = ours.first_difference(theirs);
            Some(values.map(|value| format!("leaves {} in {name}{path}", quote(value))))
        };
        other_line(&self.stdout, &other.stdout)
            .or_else(|| other_line(&self.stderr, &other.stderr))
            .or_else(memory)
    }
}

impl Ending {
    fn describe(&self) -> String {
        match self {
            Self::Returned(values) if values.is_empty() => "returns".into(),
            Self::Returned(values) => {
                format!("returns {}", values.iter().map(quote).collect::<Vec<_>>().join(", "))
            }
            Self::Exited(status) => format!("exits with status {status}"),
            Self::Stopped(Cause::UndefinedBehaviour, _) => "has undefined behaviour".into(),
            Self::Stopped(Cause::Aborted, _) => "aborts".into(),
            Self::Stopped(..) => "does not finish".into(),
        }
    }
}

fn other_line(ours: &[u8], theirs: &[u8]) -> Option<[String; 2]> {
    let shared = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
    let start = memchr::memrchr(b'\n', &ours[..shared])
        .map_or(0, |at| at + 1)
        .max(shared.saturating_sub(MAX_QUOTED / 2));
    let describe = |output: &[u8]| match output[start..].split_inclusive(|&byte| byte == b'\n').next() {
        Some(line) => format!("prints \"{}\"", quote(line.escape_ascii())),
        None if start == 0 => "prints nothing".into(),
        None => "prints no more".into(),
    };
    (ours != theirs).then(|| [ours, theirs].map(describe))
}

fn quote(value: impl ToString) -> String {
    let text = value.to_string();
    text.char_indices().nth(MAX_QUOTED).map(|(end, _)| format!("{}...", &text[..end])).unwrap_or(text)
}
