//! The symbols that a module names other than to call them.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;

use crate::{Alias, Attr, AttrKind, Body, Context, Escapes, Module, Name, Span, TypeKind};

/// The symbols whose addresses may be taken. The set errs towards too many: it takes no account of scopes, and has
/// each `@name` in any text that we keep without understanding it.
pub struct Mentions<'a> {
    context: &'a Context,
    places: FxHashMap<Name, Span>,
}

impl<'a> Mentions<'a> {
    pub fn new(module: &'a Module) -> Self {
        let context = &module.context;
        let mut mentions = Self { context, places: FxHashMap::default() };
        let mut holders = holders(module);
        // An attribute is interned after its parts, so this loop meets it before them.
        for attr in (0..context.attr_count()).rev().map(Attr::new) {
            let Some(place) = holders[attr] else { continue };
            match &context[attr] {
                AttrKind::Symbol(path) => path.iter().for_each(|&name| mentions.add(name, place)),
                AttrKind::String(text) | AttrKind::Opaque { text, .. } => {
                    mentions.scan(&context[*text], place)
                }
                AttrKind::Array(items) => items.iter().for_each(|&item| holders[item] = Some(place)),
                AttrKind::Dictionary(entries) => {
                    entries.iter().for_each(|entry| holders[entry.value] = Some(place))
                }
                _ => {}
            }
        }
        for kind in context.type_kinds() {
            if let TypeKind::Opaque(text) = kind {
                mentions.scan(&context[*text], Span::default());
            }
        }
        for text in [&module.resources, &module.llvm.header, &module.llvm.footer] {
            mentions.scan(text, Span::default());
        }
        mentions
    }

    /// An op that mentions the symbol. The span is empty where no op does, but a type or other text.
    pub fn place(&self, name: Name) -> Option<Span> {
        self.places.get(&name).copied()
    }

    fn add(&mut self, name: Name, place: Span) {
        self.places.entry(name).or_insert(place);
    }

    fn scan(&mut self, text: &str, place: Span) {
        Self::in_text(self.context, text).for_each(|name| self.add(name, place));
    }

    /// The known names that follow an `@` in a text that we keep without understanding it.
    pub fn in_text(context: &Context, text: &str) -> impl Iterator<Item = Name> {
        let names_at = |(at, _): (usize, &str)| {
            let rest = &text[at + 1..];
            match rest.strip_prefix('"') {
                Some(_) => [Escapes::Llvm, Escapes::Mlir].map(|escapes| {
                    context.find_name(&escapes.unescape_text(escapes.leading_literal(rest)?)?)
                }),
                // A dash may be part of a name in LLVM IR, but not in MLIR.
                None => ["_$.", "_$.-"].map(|marks| {
                    let end = rest.find(|next: char| !next.is_ascii_alphanumeric() && !marks.contains(next));
                    context.find_name(&rest[..end.unwrap_or(rest.len())])
                }),
            }
        };
        text.match_indices('@').flat_map(names_at).flatten()
    }
}

/// For each attribute that an op, a type or an alias holds directly, the place of one holder.
fn holders(module: &Module) -> SecondaryMap<Attr, Option<Span>> {
    let context = &module.context;
    let mut holders = SecondaryMap::new();
    let in_types = context.type_kinds().flat_map(|kind| kind.parts().attrs).flatten();
    let aliased = context.aliases().iter().filter_map(|alias| match alias.1 {
        Alias::Attr(attr) => Some(attr),
        Alias::Type(_) => None,
    });
    in_types.chain(aliased).for_each(|attr| holders[attr] = Some(Span::default()));
    let callee = context.find_name("callee");
    for body in module.bodies.values() {
        for op in body.nested_ops(Body::ROOT) {
            for attribute in body.attributes(op) {
                if Some(attribute.name) != callee || body.view(context, op).callee().is_none() {
                    holders[attribute.value] = Some(body.span(op));
                }
            }
        }
    }
    holders
}
