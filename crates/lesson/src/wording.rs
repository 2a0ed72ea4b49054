//! Pieces of sentences that every lesson needs.

use phiground_ir::budget::with_commas;
use phiground_ir::{BodyId, Diagnostic, Module};

/// Joins items as "a", "a and b" or "a, b and c". A long list ends in "and 5 more".
pub fn list_in_words(items: impl ExactSizeIterator<Item = String>) -> String {
    const MAX_ITEMS: usize = 8;
    let count = items.len();
    let shown = if count > MAX_ITEMS { MAX_ITEMS - 1 } else { count };
    let mut items: Vec<String> = items.take(shown).collect();
    if shown < count {
        items.push(format!("{} more", count - shown));
    }
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
    }
}

/// The error for a function that passes a limit. `counted` says what the limit counts.
pub fn too_large(module: &Module, id: BodyId, limit: usize, counted: &str) -> Diagnostic {
    let function = module.owner(id);
    let name = function.and_then(|function| function.symbol_name());
    let message = format!(
        "{} is too large to explain: it passes the limit of {} {counted}",
        name.map(|name| module.context.show_symbol(name)).unwrap_or_default(),
        with_commas(limit)
    );
    Diagnostic::error(function.map(|function| function.span()).unwrap_or_default(), message)
}
