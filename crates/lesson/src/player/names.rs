//! The names by which a sentence calls values, which must be the names in the step's code.
//!
//! A printer chooses names for a whole function at once, so in general only printing a step tells them. A frame
//! prints its step anyway. A transcript shows no code, and printing each of its steps would take quadratic time.
//! However, nearly every value has a *settled* name: one that stays the same throughout a phase. A transcript finds
//! those names by printing the two ends of the phase, and prints a step only if it mentions some other value.

use std::cell::Cell;
use std::sync::Arc;

use phiground_ir::{Context, Label, Value};
use rustc_hash::FxHashMap;

use super::Notation;
use super::code::PrintedFunction;

#[derive(Clone, Copy)]
pub(super) enum Names<'a> {
    /// The step has been printed. The earlier code still names what the step removes.
    Printed { now: &'a PrintedFunction, earlier: &'a PrintedFunction },
    Settled {
        names: &'a SettledNames,
        context: &'a Context,
        /// Set when a name is asked for that is not settled. The words must then be made again.
        has_missed: &'a Cell<bool>,
    },
}

impl<'a> Names<'a> {
    pub fn get(self, value: Value) -> Option<&'a str> {
        match self {
            Self::Printed { now, earlier } => {
                now.names.get(&value).or(earlier.names.get(&value)).map(String::as_str)
            }
            Self::Settled { names, context, has_missed } => {
                let name = names.name(value);
                if name.is_none() && !names.is_never_named(value, context) {
                    has_missed.set(true);
                }
                name
            }
        }
    }
}

/// The settled names of one phase.
pub(super) struct SettledNames {
    first: Arc<PrintedFunction>,
    last: Arc<PrintedFunction>,
    notation: Notation,
    /// How many named values have each label.
    label_counts: FxHashMap<Label, usize>,
}

impl SettledNames {
    /// Takes the code at the start of the phase, and the code after its last change.
    pub fn new(first: Arc<PrintedFunction>, last: Arc<PrintedFunction>, notation: Notation) -> Self {
        let staying = last.names.keys().map(|&value| last.body.label(value));
        let going = first.names.keys().filter(|value| !last.names.contains_key(value));
        let mut label_counts = FxHashMap::default();
        for label in staying.chain(going.map(|&value| first.body.label(value))) {
            *label_counts.entry(label).or_default() += 1;
        }
        Self { first, last, notation, label_counts }
    }

    /// A name is settled if both ends agree on it, or if it comes from a label that no other value competes for.
    fn name(&self, value: Value) -> Option<&str> {
        let has_own_label = |code: &PrintedFunction| {
            let label = code.body.label(value);
            label != Label::None && self.label_counts.get(&label) == Some(&1)
        };
        match (self.first.names.get(&value), self.last.names.get(&value)) {
            (Some(first), Some(last)) if first == last => Some(last),
            (_, Some(last)) if defines(&self.first, value) && has_own_label(&self.last) => Some(last),
            (Some(first), None) if !defines(&self.last, value) && has_own_label(&self.first) => Some(first),
            _ => None,
        }
    }

    /// Whether no step of the phase gives the value a name, as for a constant that is written where it is used.
    fn is_never_named(&self, value: Value, context: &Context) -> bool {
        if Arc::ptr_eq(&self.first, &self.last) {
            return true;
        }
        let inlines_constants = self.notation != Notation::Arguments;
        if !inlines_constants || self.first.names.contains_key(&value) || self.last.names.contains_key(&value)
        {
            return false;
        }
        let Some(code) = [&self.last, &self.first].into_iter().find(|code| defines(code, value)) else {
            // A value that neither end defines stands for an unwritten variable, and is written as `undef`.
            return true;
        };
        let body = &code.body;
        body.defining_op(value).is_some_and(|op| {
            let is_literal = body.meaning(op).is_constant() && body.label(value) == Label::None;
            is_literal || body.view(context, op).is_written_in_place()
        })
    }
}

fn defines(code: &PrintedFunction, value: Value) -> bool {
    (value.as_u32() as usize) < code.body.value_count() && code.body.defining_block(value).is_some()
}
