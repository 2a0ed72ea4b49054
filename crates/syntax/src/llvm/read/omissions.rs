//! What a reading leaves out, because the text mentions it but no longer defines it.

use std::ops::Range;

use memchr::memmem;
use phiground_ir::{Diagnostic, Reference, Severity, Span};
use rustc_hash::FxHashSet;

use super::Reader;
use super::names::is_number;
use super::unquoted::NameRole;

/// Metadata that has any of these texts is older than LLVM 8, and LLVM 22 cannot read it.
const OBSOLETE: &[&str] = &[
    " = metadata !{",
    " = !MDLocation(",
    ", subprograms: !",
    ", variables: !",
    "(tag: DW_TAG_auto_variable",
];

#[derive(Default)]
pub struct Omissions {
    /// The attribute groups whose mentions are left out.
    pub groups: FxHashSet<u32>,
    /// Whether all metadata is left out. Debug information is valid only as a whole, so no single node can be.
    pub metadata: bool,
    /// Whether numbered symbols get names, because they are not defined in the order of their numbers as LLVM
    /// requires.
    pub symbol_numbers: bool,
    pub notes: Vec<Diagnostic>,
}

impl Omissions {
    /// The omissions that a search of the text shows before it is read, and without which it could not be read at
    /// all.
    pub fn evident_in(text: &str, range: Range<usize>) -> Self {
        let mut omissions = Self::default();
        let bytes = &text.as_bytes()[..range.end];
        let Some(nodes) = memmem::find(&bytes[range.start..], b"!0 = ").map(|found| range.start + found)
        else {
            return omissions;
        };
        if let Some(found) = OBSOLETE.iter().find_map(|mark| memmem::find(&bytes[nodes..], mark.as_bytes())) {
            let span = Span::new(nodes + found, nodes + found + 1);
            omissions
                .drop_metadata(Diagnostic::error(span, "this metadata is of a form that no longer exists"));
        }
        omissions
    }

    fn drop_metadata(&mut self, Diagnostic { span, message, notes, .. }: Diagnostic) {
        self.metadata = true;
        let mut tolerated =
            Diagnostic::tolerated(Reference::Llvm, span, message, "we leave all metadata out");
        tolerated.notes.extend(notes);
        self.notes.push(tolerated);
    }
}

impl Reader<'_> {
    /// Returns whether the text must be read again, leaving more out.
    pub(super) fn find_omissions(&mut self) -> bool {
        let before = self.omissions.notes.len();
        let is_missing = |(group, _): &&(u32, Span)| {
            !self.links.groups.contains_key(group) && !self.omissions.groups.contains(group)
        };
        let missing: Vec<(u32, Span)> =
            self.links.group_mentions.iter().filter(is_missing).copied().collect();
        if let Some(&(group, span)) = missing.first() {
            let message = format!("attribute groups that are not defined, such as #{group}, are left out");
            self.omissions.notes.push(Diagnostic::new(Severity::Note, span, message));
            self.omissions.groups.extend(missing.iter().map(|mention| mention.0));
        }
        if let Some(span) = self.links.misnumbered_symbol.or_else(|| self.missing_numbered_symbol()) {
            self.omissions.symbol_numbers = true;
            let fault = "numbered symbols must be defined, in the order of their numbers";
            let remedy = "we give them names such as @unnamed.0";
            self.omissions.notes.push(Diagnostic::tolerated(Reference::Llvm, span, fault, remedy));
        }
        if !self.omissions.metadata
            && let Some(fault) = self.metadata_fault()
        {
            self.omissions.drop_metadata(fault);
        }
        self.omissions.notes.len() > before
    }

    fn metadata_fault(&mut self) -> Option<Diagnostic> {
        match self.dangling_mention() {
            Some(span) => {
                Some(Diagnostic::error(span, format!("{} is not defined", &self.text[span.range()])))
            }
            None => self.metadata.fault.take().or_else(|| self.broken_metadata_rule()),
        }
    }

    /// The first mention of a numbered symbol that is not defined. We would declare such a symbol last, whatever
    /// its number.
    fn missing_numbered_symbol(&self) -> Option<Span> {
        let is_missing =
            |name| is_number(&self.module.context[name]) && !self.links.symbols.contains_key(&name);
        self.links.early_mentions.iter().find(|mention| is_missing(mention.name)).map(|mention| mention.span)
    }

    /// The first mention of a metadata node that is not defined, or else of an undefined symbol in kept text.
    fn dangling_mention(&mut self) -> Option<Span> {
        let links = &self.links;
        if let Some(mention) =
            links.metadata_mentions.iter().find(|mention| !links.metadata.contains_key(&mention.0))
        {
            return Some(mention.1);
        }
        std::mem::take(&mut self.links.symbols_in_kept_text).into_iter().find_map(|position| {
            self.cursor = self.cursor_at(position);
            let (name, span) = self.symbol_name(NameRole::Operand).ok()?;
            let is_printable = self.text[span.range()].ends_with('"')
                || self.module.context.show_symbol(name).len() == span.range().len();
            (!is_printable || !self.links.symbols.contains_key(&name)).then_some(span)
        })
    }
}
