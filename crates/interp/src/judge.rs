//! Whether one run did what another did.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Cause, Datum, Ending, Extent, Globals, Observation};

/// How much of a value or a line of output a message quotes.
const MAX_QUOTED: usize = 120;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    Same,
    /// What the original does, and what the candidate does instead. Each is the predicate of a sentence.
    Differs([String; 2]),
    Unknown,
}

/// Judges many pairs of runs of the same two programs, and compares their initial globals only once.
#[derive(Default)]
pub struct Judge {
    /// The initial globals of the original and of the candidate, as last seen.
    initial: [Arc<BTreeMap<String, Datum>>; 2],
    /// The names of the globals that differ in `initial`.
    differ_initially: Vec<String>,
}

impl Judge {
    /// The candidate may define what the original leaves undefined.
    pub fn judge(&mut self, original: &Observation, candidate: &Observation) -> Judgement {
        if !original.is_binding() || matches!(candidate.ending, Ending::Stopped(Cause::Unsupported, _)) {
            return Judgement::Unknown;
        }
        let global = self.differing_global(&original.globals, &candidate.globals);
        original.difference(candidate, global).map_or(Judgement::Same, Judgement::Differs)
    }

    /// The first name under which the two runs leave different values.
    fn differing_global<'a>(&'a mut self, ours: &'a Globals, theirs: &'a Globals) -> Option<&'a String> {
        // A run that was stopped shows no globals.
        if ours.initial.is_empty() || theirs.initial.is_empty() {
            return None;
        }
        let differs = |one: Option<&Datum>, other: Option<&Datum>| {
            one.zip(other).is_some_and(|(one, other)| !one.allows(other))
        };
        if !Arc::ptr_eq(&self.initial[0], &ours.initial) || !Arc::ptr_eq(&self.initial[1], &theirs.initial) {
            let fewer = std::cmp::min_by_key(&ours.initial, &theirs.initial, |values| values.len());
            let names =
                fewer.keys().filter(|&name| differs(ours.initial.get(name), theirs.initial.get(name)));
            self.differ_initially = names.cloned().collect();
            self.initial = [ours.initial.clone(), theirs.initial.clone()];
        }
        // Each search stops at its first find, so it passes over only globals that one of the runs wrote.
        let differs_now = |name: &&String| differs(ours.last_value(name), theirs.last_value(name));
        let finds = [
            self.differ_initially.iter().find(differs_now),
            ours.written.keys().find(differs_now),
            theirs.written.keys().find(differs_now),
        ];
        finds.into_iter().flatten().min()
    }
}

impl Observation {
    /// Whether another program can be held to this run.
    pub fn is_binding(&self) -> bool {
        matches!(self.ending, Ending::Returned(_) | Ending::Exited(_) | Ending::Stopped(Cause::Aborted, _))
    }

    /// The candidate may define what this run, the original, leaves undefined.
    pub fn judge(&self, candidate: &Self) -> Judgement {
        Judge::default().judge(self, candidate)
    }

    /// How much this run showed, if it was stopped only because it went on for too long.
    pub fn unfinished_extent(&self) -> Option<Extent> {
        matches!(self.ending, Ending::Stopped(Cause::OutOfFuel | Cause::OverLimit, _)).then(|| self.extent())
    }

    /// Holds a candidate to the output and the calls of this run, which did not finish.
    pub fn judge_so_far(&self, candidate: &Self) -> Judgement {
        let has_ended = candidate.is_binding();
        let extent = self.extent();
        let shown = match has_ended {
            true => extent,
            false => Extent {
                printed: extent.printed.min(candidate.stdout.len()),
                calls: extent.calls.min(candidate.observations.calls.len()),
            },
        };
        let their_output = &candidate.stdout[..shown.printed.min(candidate.stdout.len())];
        let difference = self
            .other_call(candidate, shown.calls)
            .or_else(|| other_line(&self.stdout[..shown.printed], their_output, &self.unspecified[0]));
        match (difference, &candidate.ending) {
            (Some(difference), _) => Judgement::Differs(difference),
            _ if shown == extent => Judgement::Same,
            (_, ending @ Ending::Stopped(Cause::UndefinedBehaviour, _)) => {
                Judgement::Differs(["goes on".into(), ending.describe()])
            }
            _ => Judgement::Unknown,
        }
    }

    fn extent(&self) -> Extent {
        Extent { printed: self.stdout.len(), calls: self.observations.calls.len() }
    }

    /// The first difference in the first `count` calls of unknown functions.
    fn other_call(&self, other: &Self, count: usize) -> Option<[String; 2]> {
        (0..count).find_map(|position| {
            let calls = [self, other].map(|run| run.observations.calls.get(position));
            match calls {
                [Some(ours), Some(theirs)] if ours.allows(theirs) => {
                    let describe = |printed| format!("calls {} after {printed} bytes of output", quote(ours));
                    let printed = [ours.printed_before, theirs.printed_before];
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

    /// The first volatile store that the other run lacks. That run may have more, since a volatile copy can be
    /// split into stores.
    fn missing_volatile_store(&self, other: &Self) -> Option<[String; 2]> {
        let mut theirs = other.observations.volatile_stores.iter();
        let mut ours = self.observations.volatile_stores.iter();
        let missing = ours.find(|ours| !theirs.any(|theirs| ours.allows(theirs)))?;
        Some([format!("makes a volatile store of {missing}"), "does not make that store".into()])
    }

    /// `global` names the first global that the runs leave different.
    fn difference(&self, other: &Self, global: Option<&String>) -> Option<[String; 2]> {
        let ends_alike = match (&self.ending, &other.ending) {
            (Ending::Returned(ours), Ending::Returned(theirs)) => Datum::all_allow(ours, theirs),
            (Ending::Exited(ours), Ending::Exited(theirs)) => ours == theirs,
            (Ending::Stopped(ours, _), Ending::Stopped(theirs, _)) => ours == theirs,
            _ => false,
        };
        // Once the calls differ, so do their answers, so a different call is the cause of what follows it.
        let [ours, theirs] = [self, other].map(|run| run.observations.calls.len());
        let calls = if other.is_binding() { ours.max(theirs) } else { ours.min(theirs) };
        if let Some(difference) = self.other_call(other, calls) {
            return Some(difference);
        }
        if !ends_alike {
            return Some([&self.ending, &other.ending].map(Ending::describe));
        }
        let buffers = self.buffers.iter().zip(&other.buffers);
        let buffers = buffers
            .map(|((position, ours), (_, theirs))| (format!("argument {}", position + 1), ours, theirs));
        let globals = global.and_then(|name| {
            Some((name.clone(), self.globals.last_value(name)?, other.globals.last_value(name)?))
        });
        let memory = || {
            let (name, ours, theirs) =
                buffers.chain(globals).find(|(_, ours, theirs)| !ours.allows(theirs))?;
            let (path, values) = ours.first_difference(theirs);
            Some(values.map(|value| format!("leaves {} in {name}{path}", quote(value))))
        };
        other_line(&self.stdout, &other.stdout, &self.unspecified[0])
            .or_else(|| other_line(&self.stderr, &other.stderr, &self.unspecified[1]))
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

/// The candidate may print any byte where the original's is `unspecified`.
fn other_line(ours: &[u8], theirs: &[u8], unspecified: &[bool]) -> Option<[String; 2]> {
    let agrees = |&at: &usize| ours[at] == theirs[at] || unspecified.get(at) == Some(&true);
    let shared = (0..ours.len().min(theirs.len())).take_while(agrees).count();
    let start = memchr::memrchr(b'\n', &ours[..shared])
        .map_or(0, |at| at + 1)
        .max(shared.saturating_sub(MAX_QUOTED / 2));
    let describe = |output: &[u8]| match output[start..].split_inclusive(|&byte| byte == b'\n').next() {
        Some(line) => format!("prints \"{}\"", quote(line.escape_ascii())),
        None if start == 0 => "prints nothing".into(),
        None => "prints no more".into(),
    };
    (shared < ours.len().max(theirs.len())).then(|| [ours, theirs].map(describe))
}

pub fn quote(value: impl ToString) -> String {
    let text = value.to_string();
    text.char_indices().nth(MAX_QUOTED).map(|(end, _)| format!("{}...", &text[..end])).unwrap_or(text)
}
