//! Choosing the names that a printer writes: the user's own wherever it is free, else one derived from it.
//!
//! A *round* covers one function. The printer first *reserves* the labels that the user wrote, so that a value
//! which a pass has added cannot take one. It then *claims* a name for each value or block, and *releases* the name
//! at the end of its scope.

use phiground_ir::{Context, Label};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::labels::LabelTable;
use crate::output::{Output, Print};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrintedName {
    Label(Label),
    /// A text that the context does not have, by its position among the invented ones.
    Invented(u32),
}

#[derive(Clone, Copy, Default)]
struct LabelState {
    /// The round in which the label was last reserved.
    reserved: u32,
    taken: bool,
}

/// The names of one namespace.
pub struct UniqueNames<'a> {
    context: &'a Context,
    states: LabelTable<LabelState>,
    round: u32,
    /// The names that the context does not have. A printer cannot intern them, since threads share the context.
    invented: Vec<String>,
    invented_and_taken: FxHashSet<String>,
    /// The next suffix to try for each stem, so that many clashes of one name take linear time.
    suffixes: FxHashMap<String, u32>,
    next_number: u32,
}

impl<'a> UniqueNames<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self {
            context,
            states: LabelTable::default(),
            round: 0,
            invented: Vec::new(),
            invented_and_taken: FxHashSet::default(),
            suffixes: FxHashMap::default(),
            next_number: 0,
        }
    }

    /// Forgets reservations. Names that were not released stay taken.
    pub fn start_round(&mut self) {
        self.round += 1;
        self.next_number = 0;
        if !self.suffixes.is_empty() {
            self.suffixes = FxHashMap::default();
        }
    }

    /// Keeps one of the user's labels from going to a new value or block in this round.
    #[inline]
    pub fn reserve(&mut self, label: Label) {
        self.states.entry(label).reserved = self.round;
    }

    /// Takes the label if it is free. A reserved label goes only to something that the user wrote (`is_from_text`).
    #[inline]
    pub fn try_claim(&mut self, label: Label, is_from_text: bool) -> Option<PrintedName> {
        let state = self.states.entry(label);
        let is_free = label != Label::None && !state.taken && (is_from_text || state.reserved != self.round);
        state.taken |= is_free;
        is_free.then_some(PrintedName::Label(label))
    }

    /// Takes the next number that is free.
    pub fn claim_number(&mut self) -> PrintedName {
        loop {
            self.next_number += 1;
            if let Some(name) = self.try_claim(Label::Number(self.next_number - 1), false) {
                return name;
            }
        }
    }

    /// Takes `stem` if it is free, or else the first free one of `stem_1`, `stem_2` and so on.
    pub fn claim_like(&mut self, stem: &str) -> PrintedName {
        let mut suffix = self.suffixes.get(stem).copied().unwrap_or(0);
        loop {
            let text = if suffix == 0 { stem.to_owned() } else { format!("{stem}_{suffix}") };
            suffix += 1;
            let claimed = match self.context.find_name(&text) {
                Some(name) => self.try_claim(Label::Text(name), false),
                None => self.invented_and_taken.insert(text.clone()).then(|| {
                    self.invented.push(text);
                    PrintedName::Invented(self.invented.len() as u32 - 1)
                }),
            };
            if let Some(name) = claimed {
                self.suffixes.insert(stem.to_owned(), suffix);
                return name;
            }
        }
    }

    /// Frees a name at the end of its scope.
    #[inline(always)]
    pub fn release(&mut self, name: PrintedName) {
        match name {
            PrintedName::Label(label) => self.states.entry(label).taken = false,
            PrintedName::Invented(index) => self.release_invented(index),
        }
    }

    #[cold]
    fn release_invented(&mut self, index: u32) {
        self.invented_and_taken.remove(&self.invented[index as usize]);
    }

    /// The text of a name that is not a number.
    #[inline(always)]
    pub fn text(&self, name: PrintedName) -> Option<&str> {
        match name {
            PrintedName::Label(Label::Text(name)) => Some(&self.context[name]),
            PrintedName::Invented(index) => Some(&self.invented[index as usize]),
            PrintedName::Label(_) => None,
        }
    }

    /// Writes a name without its sigil.
    #[inline(always)]
    pub fn write(&self, name: PrintedName, out: &mut Output) {
        match name {
            PrintedName::Label(Label::Number(number)) => out.small_number(number),
            PrintedName::Label(Label::Text(name)) => out.put(&self.context[name]),
            PrintedName::Label(Label::None) => out.put("undefined"),
            PrintedName::Invented(index) => out.put(&self.invented[index as usize]),
        };
    }
}
