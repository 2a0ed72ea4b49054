//! The result of one run as the public API reports it, and the verdict on two runs.

use phiground_interp::{self as interp, Cause, Datum, Observation};
use serde::{Serialize, Serializer};

use crate::{Diagnostic, Positions};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Execution {
    pub ending: Ending,
    /// What the function returned, or the status that it gave `exit`. Integers are signed decimals.
    pub results: Vec<String>,
    #[cfg_attr(feature = "typescript", tsify(type = "string"))]
    pub stdout: Printed,
    #[cfg_attr(feature = "typescript", tsify(type = "string"))]
    pub stderr: Printed,
    /// What each pointer or memref argument holds in the end.
    pub buffers: Vec<Binding>,
    /// Where and why the run stopped, unless it returned or exited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop: Option<Diagnostic>,
    /// Where and why an op last made poison, if one did and a result or a buffer has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub poison: Option<Diagnostic>,
    /// Whether a result or a buffer has poison, or bits that nothing defined.
    #[serde(rename = "hasUndefined", default, skip_serializing_if = "std::ops::Not::not")]
    pub has_undefined: bool,
    pub executed: Executed,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Ending {
    Returned,
    Exited,
    UndefinedBehaviour,
    Aborted,
    Unsupported,
    /// The run took more steps than it was allowed.
    OutOfFuel,
    /// The run passed another limit of the interpreter, such as the depth of calls.
    OverLimit,
}

/// A program's output, which is bytes in Rust and a string in JavaScript.
#[derive(Clone, Debug)]
pub struct Printed(pub Vec<u8>);

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Binding {
    pub name: String,
    pub value: String,
}

/// Counts of the work that a run did. Constants and debug records do not count as ops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Executed {
    pub ops: u64,
    pub loads: u64,
    pub stores: u64,
}

/// The verdict on two runs, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Agreement {
    Agree,
    /// The first program has undefined behaviour or does not finish, or one of the two cannot be run.
    Inconclusive,
    Differ,
}

fn has_undefined(datum: &Datum) -> bool {
    match datum {
        Datum::Poison => true,
        Datum::Number { undefined, .. } => *undefined != 0,
        Datum::Record(parts) | Datum::List(parts) | Datum::Text(parts) => parts.iter().any(has_undefined),
        _ => false,
    }
}

impl Execution {
    pub(super) fn new(
        observation: Observation,
        parameters: &[interp::Parameter],
        positions: &Positions,
    ) -> Self {
        let returns_undefined = matches!(&observation.ending, interp::Ending::Returned(values) if values.iter().any(has_undefined));
        let leaves_undefined = observation.buffers.iter().any(|(_, content)| has_undefined(content));
        let (ending, results, stop) = match observation.ending {
            interp::Ending::Returned(values) => {
                (Ending::Returned, values.iter().map(Datum::to_string).collect(), None)
            }
            interp::Ending::Exited(status) => (Ending::Exited, vec![status.to_string()], None),
            interp::Ending::Stopped(cause, error) => {
                (cause.into(), Vec::new(), Some(Diagnostic::new(&error, positions)))
            }
        };
        let buffer = |(position, value): &(usize, Datum)| Binding {
            name: parameters[*position].name.clone(),
            value: value.to_string(),
        };
        let interp::Executed { ops, loads, stores, .. } = observation.executed;
        Self {
            ending,
            results,
            stop,
            poison: observation.poison.map(|warning| Diagnostic::new(&warning, positions)),
            has_undefined: returns_undefined || leaves_undefined,
            buffers: observation.buffers.iter().map(buffer).collect(),
            stdout: Printed(observation.stdout),
            stderr: Printed(observation.stderr),
            executed: Executed { ops, loads, stores },
        }
    }

    /// The program's output, and then each result on a line of its own.
    pub fn transcript(&self) -> Vec<u8> {
        let mut bytes = self.stdout.0.clone();
        if bytes.last().is_some_and(|&last| last != b'\n') && !self.results.is_empty() {
            bytes.push(b'\n');
        }
        bytes.extend(self.results.iter().flat_map(|result| result.bytes().chain([b'\n'])));
        bytes
    }
}

impl From<Cause> for Ending {
    fn from(cause: Cause) -> Self {
        match cause {
            Cause::UndefinedBehaviour => Self::UndefinedBehaviour,
            Cause::Aborted => Self::Aborted,
            Cause::Unsupported => Self::Unsupported,
            Cause::OutOfFuel => Self::OutOfFuel,
            Cause::OverLimit => Self::OverLimit,
        }
    }
}

impl Serialize for Printed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&String::from_utf8_lossy(&self.0))
    }
}
