//! LLVM's attributes and metadata that count on the position of a parameter, or on there being a result.

use phiground_ir::{Module, OpRef};
use rustc_hash::FxHashSet;

const OF_PARAMETERS: [&str; 4] = ["llvm.inalloca", "llvm.preallocated", "llvm.returned", "llvm.allocalign"];
#[rustfmt::skip]
const OF_FUNCTIONS: [&str; 7] = [
    "naked", "allocsize", "allockind", "presplitcoroutine", "modular-format", "vector-function-abi-variant",
    "!callback",
];
#[rustfmt::skip]
const OF_RESULTS: [&str; 8] = [
    "!range", "!fpmath", "!nofpclass", "!nonnull", "!noundef", "!align", "!dereferenceable",
    "!dereferenceable_or_null",
];

/// The words that state one: those above, and the `#0` of each attribute group that has any.
pub(super) struct Contracts<'a>(FxHashSet<&'a str>);

impl<'a> Contracts<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut binding: FxHashSet<&str> = OF_FUNCTIONS.into_iter().chain(OF_RESULTS).collect();
        let mut group = None;
        for word in words(&module.llvm.footer) {
            if word.starts_with(['#', '!']) {
                group = word.starts_with('#').then_some(word);
            } else if OF_FUNCTIONS.contains(&word) {
                binding.extend(group);
            }
        }
        Self(binding)
    }

    /// For a function or a call.
    pub fn bind(&self, op: OpRef, parameters: usize) -> bool {
        let passed_through = op.attr("passthrough").map(|list| op.context.show_attr(list));
        let texts = [op.text("ll.attributes"), op.text("ll.metadata"), passed_through.as_deref()];
        texts.into_iter().flatten().flat_map(words).any(|word| self.0.contains(word))
            || (0..parameters).any(|index| OF_PARAMETERS.iter().any(|key| op.parameter(index).has(key)))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_ascii_alphanumeric() && !matches!(it, '_' | '-' | '#' | '!'))
}
