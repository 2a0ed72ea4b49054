//! Checks that one run refines another.
//!
//! The *original* run is the specification. A *candidate* run refines it if the candidate does everything
//! that the original defines: it ends in the same way, makes the same unknown calls, prints the same bytes
//! and leaves the same values in memory. Where the original has poison or uninitialised bits, the candidate
//! may have anything. Alive2 (Lopes and others, 2021) holds LLVM's passes to the same relation, on all
//! inputs.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Cause, Datum, Ending, Globals, Observation, TraceLength};

/// How much of a value or a line of output a message quotes.
const MAX_QUOTED: usize = 120;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refinement {
    /// The candidate does all that the original defines.
    Holds,
    Fails(Difference),
    /// The original has undefined behaviour or does not finish, or the interpreter cannot run a program.
    Unknown,
}

/// The first thing in which two runs differ. Each field is the predicate of a sentence, such as "returns 3".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub original: String,
    pub candidate: String,
}

impl From<[String; 2]> for Difference {
    fn from([original, candidate]: [String; 2]) -> Self {
        Self { original, candidate }
    }
}

/// Checks many pairs of runs of the same two programs, and compares their initial globals only once.
#[derive(Default)]
pub struct RefinementChecker {
    /// The initial globals of the original and of the candidate, as last seen.
    initial: [Arc<BTreeMap<String, Datum>>; 2],
    /// The names of the globals that differ in `initial`.
    differ_initially: Vec<String>,
}

impl RefinementChecker {
    /// Checks that `candidate` refines `original`.
    pub fn check(&mut self, original: &Observation, candidate: &Observation) -> Refinement {
        if !original.is_conclusive() || matches!(candidate.ending, Ending::Stopped(Cause::Unsupported, _)) {
            return Refinement::Unknown;
        }
        let global = self.differing_global(&original.globals, &candidate.globals);
        original
            .difference(candidate, global)
            .map_or(Refinement::Holds, |phrases| Refinement::Fails(phrases.into()))
    }

    /// Finds the first global, by name, in which the two runs leave different values.
    fn differing_global<'a>(&'a mut self, expected: &'a Globals, actual: &'a Globals) -> Option<&'a String> {
        // A run that was stopped shows no globals.
        if expected.initial.is_empty() || actual.initial.is_empty() {
            return None;
        }
        let differs = |one: Option<&Datum>, other: Option<&Datum>| {
            one.zip(other).is_some_and(|(one, other)| !one.allows(other))
        };
        if !Arc::ptr_eq(&self.initial[0], &expected.initial)
            || !Arc::ptr_eq(&self.initial[1], &actual.initial)
        {
            let fewer = std::cmp::min_by_key(&expected.initial, &actual.initial, |values| values.len());
            let names =
                fewer.keys().filter(|&name| differs(expected.initial.get(name), actual.initial.get(name)));
            self.differ_initially = names.cloned().collect();
            self.initial = [expected.initial.clone(), actual.initial.clone()];
        }
        // Each search stops at its first find, so it passes over only globals that one of the runs wrote.
        let differs_now = |name: &&String| differs(expected.last_value(name), actual.last_value(name));
        let finds = [
            self.differ_initially.iter().find(differs_now),
            expected.written.keys().find(differs_now),
            actual.written.keys().find(differs_now),
        ];
        finds.into_iter().flatten().min()
    }
}

impl Observation {
    /// Whether the run came to a defined end, so that it says what another program must do.
    pub fn is_conclusive(&self) -> bool {
        matches!(self.ending, Ending::Returned(_) | Ending::Exited(_) | Ending::Stopped(Cause::Aborted, _))
    }

    /// Checks that `candidate` refines this run.
    pub fn check_refinement(&self, candidate: &Self) -> Refinement {
        RefinementChecker::default().check(self, candidate)
    }

    /// The length of this run's trace, if the run was stopped only because it went on for too long.
    pub fn unfinished_trace_length(&self) -> Option<TraceLength> {
        matches!(self.ending, Ending::Stopped(Cause::OutOfFuel | Cause::OverLimit, _))
            .then(|| self.trace_length())
    }

    /// Checks a candidate against the output and the calls that this run made before it was stopped.
    pub fn check_prefix(&self, candidate: &Self) -> Refinement {
        let has_ended = candidate.is_conclusive();
        let length = self.trace_length();
        let shown = if has_ended {
            length
        } else {
            TraceLength {
                printed: length.printed.min(candidate.stdout.len()),
                calls: length.calls.min(candidate.events.calls.len()),
            }
        };
        let actual_output = &candidate.stdout[..shown.printed.min(candidate.stdout.len())];
        let difference = self.first_different_call(candidate, shown.calls).or_else(|| {
            first_different_line(&self.stdout[..shown.printed], actual_output, &self.unspecified[0])
        });
        match (difference, &candidate.ending) {
            (Some(difference), _) => Refinement::Fails(difference.into()),
            _ if shown == length => Refinement::Holds,
            (_, ending @ Ending::Stopped(Cause::UndefinedBehaviour, _)) => {
                Refinement::Fails(["goes on".into(), ending.describe()].into())
            }
            _ => Refinement::Unknown,
        }
    }

    fn trace_length(&self) -> TraceLength {
        TraceLength { printed: self.stdout.len(), calls: self.events.calls.len() }
    }

    /// The first difference in the first `count` calls of unknown functions.
    fn first_different_call(&self, other: &Self, count: usize) -> Option<[String; 2]> {
        (0..count).find_map(|position| {
            let calls = [self, other].map(|run| run.events.calls.get(position));
            match calls {
                [Some(expected), Some(actual)] if expected.allows(actual) => {
                    let describe =
                        |printed| format!("calls {} after {printed} bytes of output", quote(expected));
                    let printed = [expected.printed_before, actual.printed_before];
                    (printed[0] != printed[1]).then(|| printed.map(describe))
                }
                _ => Some(calls.map(|call| match (call, position) {
                    (Some(call), 0) => format!("calls {}", quote(call)),
                    (Some(call), _) => format!("calls {} as call {}", quote(call), position + 1),
                    (None, 0) => "calls no unknown function".into(),
                    (None, _) => "makes no such call".into(),
                })),
            }
        })
    }

    /// The first volatile store that the other run lacks. That run may have more, since a volatile copy can
    /// be split into stores.
    fn missing_volatile_store(&self, other: &Self) -> Option<[String; 2]> {
        let mut actual = other.events.volatile_stores.iter();
        let mut expected = self.events.volatile_stores.iter();
        let missing = expected.find(|expected| !actual.any(|actual| expected.allows(actual)))?;
        Some([format!("makes a volatile store of {missing}"), "does not make that store".into()])
    }

    /// Describes the first difference between the runs. `global` names the first global that they leave
    /// different.
    fn difference(&self, other: &Self, global: Option<&String>) -> Option<[String; 2]> {
        let ends_alike = match (&self.ending, &other.ending) {
            (Ending::Returned(expected), Ending::Returned(actual)) => Datum::all_allow(expected, actual),
            (Ending::Exited(expected), Ending::Exited(actual)) => expected == actual,
            (Ending::Stopped(expected, _), Ending::Stopped(actual, _)) => expected == actual,
            _ => false,
        };
        // Once the calls differ, so do their answers, so a different call is the cause of what follows it.
        let [expected, actual] = [self, other].map(|run| run.events.calls.len());
        let calls = if other.is_conclusive() { expected.max(actual) } else { expected.min(actual) };
        if let Some(difference) = self.first_different_call(other, calls) {
            return Some(difference);
        }
        if !ends_alike {
            return Some([&self.ending, &other.ending].map(Ending::describe));
        }
        let buffers = self.buffers.iter().zip(&other.buffers);
        let buffers = buffers.map(|((position, expected), (_, actual))| {
            (format!("argument {}", position + 1), expected, actual)
        });
        let globals = global.and_then(|name| {
            Some((name.clone(), self.globals.last_value(name)?, other.globals.last_value(name)?))
        });
        let memory = || {
            let (name, expected, actual) =
                buffers.chain(globals).find(|(_, expected, actual)| !expected.allows(actual))?;
            let (path, values) = expected.first_difference(actual);
            Some(values.map(|value| format!("leaves {} in {name}{path}", quote(value))))
        };
        first_different_line(&self.stdout, &other.stdout, &self.unspecified[0])
            .or_else(|| first_different_line(&self.stderr, &other.stderr, &self.unspecified[1]))
            .or_else(memory)
            .or_else(|| self.missing_volatile_store(other))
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

/// Quotes the first line in which two outputs differ. Any byte matches one that is `unspecified`.
fn first_different_line(expected: &[u8], actual: &[u8], unspecified: &[bool]) -> Option<[String; 2]> {
    let agrees = |&at: &usize| expected[at] == actual[at] || unspecified.get(at) == Some(&true);
    let shared = (0..expected.len().min(actual.len())).take_while(agrees).count();
    let start = memchr::memrchr(b'\n', &expected[..shared])
        .map_or(0, |at| at + 1)
        .max(shared.saturating_sub(MAX_QUOTED / 2));
    let describe = |output: &[u8]| match output[start..].split_inclusive(|&byte| byte == b'\n').next() {
        Some(line) => format!("prints \"{}\"", quote(line.escape_ascii())),
        None if start == 0 => "prints nothing".into(),
        None => "prints no more".into(),
    };
    (shared < expected.len().max(actual.len())).then(|| [expected, actual].map(describe))
}

/// Shortens a value's text for use in a message.
pub fn quote(value: impl ToString) -> String {
    let text = value.to_string();
    text.char_indices().nth(MAX_QUOTED).map(|(end, _)| format!("{}...", &text[..end])).unwrap_or(text)
}
