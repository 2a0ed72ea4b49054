//! The locations of inlined code, in LLVM IR.
//!
//! An inlined instruction keeps its line and its scope in the callee, and gains the field `inlinedAt`, which is the
//! location of the call. Code that is inlined again has a chain of such locations, and the chain grows at its far end.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::MetadataNode;
use super::node::numbered_definitions;
use crate::MAX_NESTING;

/// The numbered metadata of a module, and the nodes that inlining has added to it.
pub struct MetadataTable<'a> {
    old: FxHashMap<u32, &'a str>,
    first_new: u64,
    new: Vec<String>,
}

/// The metadata of one copy of a callee.
pub struct InlinedAt {
    /// The location of the call. There is none if the caller has no debug information, and then the copy has none.
    call: Option<String>,
    /// What each node of the callee has become.
    copies: FxHashMap<String, String>,
}

impl InlinedAt {
    pub fn call(&self) -> Option<&str> {
        self.call.as_deref()
    }
}

impl<'a> MetadataTable<'a> {
    /// `footer` is [`crate::LlvmText::footer`].
    pub fn new(footer: &'a str) -> Self {
        let old: FxHashMap<u32, &str> = numbered_definitions(footer).collect();
        let first_new = old.keys().max().map_or(0, |&last| u64::from(last) + 1);
        Self { old, first_new, new: Vec::new() }
    }

    /// Whether the numbers of the metadata leave room for as many nodes as inlining can ever add.
    pub fn has_room(&self) -> bool {
        self.first_new < u64::from(u32::MAX / 2)
    }

    /// The lines that define the new nodes, which belong at the end of the footer.
    pub fn new_definitions(&self) -> String {
        let mut text = String::new();
        for (number, node) in (self.first_new..).zip(&self.new) {
            _ = writeln!(text, "!{number} = {node}");
        }
        text
    }

    /// Starts a copy of a callee, given the `!dbg` of the call and of the caller.
    pub fn start_copy(&mut self, call: Option<MetadataNode>, caller: Option<MetadataNode>) -> InlinedAt {
        let fields =
            caller.map(|subprogram| match call.and_then(|call| self.fields_of_location(call.text)) {
                Some((fields, Some(outer))) => format!("{fields}, inlinedAt: {outer}"),
                Some((fields, None)) => fields,
                None => format!("line: 0, scope: {}", subprogram.text),
            });
        // The node is distinct, so that two calls at one place have variables of their own.
        let call = fields.map(|fields| self.define(format!("distinct !DILocation({fields})")));
        InlinedAt { call, copies: FxHashMap::default() }
    }

    /// The location in the copy for a location of the callee.
    pub fn location(&mut self, location: &str, site: &mut InlinedAt) -> Option<String> {
        let mut outer = site.call.clone()?;
        let mut chain = Vec::new();
        let mut next = Some(location.to_owned());
        // Distinct nodes may form a cycle, so the chain is followed only so far.
        while let Some(link) = next.filter(|_| chain.len() < MAX_NESTING) {
            if let Some(copy) = site.copies.get(&link) {
                outer = copy.clone();
                break;
            }
            let fields;
            (fields, next) = self.fields_of_location(&link)?;
            chain.push((link, fields));
        }
        for (position, (link, fields)) in chain.into_iter().enumerate().rev() {
            let distinct = if position > 0 { "distinct " } else { "" };
            outer = self.define(format!("{distinct}!DILocation({fields}, inlinedAt: {outer})"));
            site.copies.insert(link, outer.clone());
        }
        Some(outer)
    }

    /// The `!llvm.loop` node in the copy for one of the callee. Such a node lists itself, and then the loop's
    /// locations and properties.
    pub fn loop_id(&mut self, id: &str, site: &mut InlinedAt) -> Option<String> {
        if let Some(copy) = site.copies.get(id) {
            return Some(copy.clone());
        }
        let items: Vec<String> = self.node(id)?.items().skip(1).map(|item| item.text.to_owned()).collect();
        let mut rest = String::new();
        for item in items {
            let is_location = self.node(&item).is_some_and(|node| node.head == "DILocation");
            if let Some(item) = if is_location { self.location(&item, site) } else { Some(item) } {
                rest.extend([", ", &item]);
            }
        }
        let copy = self.define(format!("distinct !{{!{}{rest}}}", self.next_number()));
        site.copies.insert(id.to_owned(), copy.clone());
        Some(copy)
    }

    /// A location's own fields as text, and apart from them its `inlinedAt`.
    fn fields_of_location(&self, location: &str) -> Option<(String, Option<String>)> {
        let node = self.node(location).filter(|node| node.head == "DILocation")?;
        let spell = |key: &str| Some(format!("{key}: {}", node.field(key)?.text));
        let fields: Vec<String> =
            ["line", "column", "scope", "isImplicitCode"].into_iter().filter_map(spell).collect();
        let outer = node.field("inlinedAt").filter(|outer| outer.text != "null");
        Some((fields.join(", "), outer.map(|outer| outer.text.to_owned())))
    }

    fn node<'b>(&'b self, text: &'b str) -> Option<MetadataNode<'b>> {
        MetadataNode::parse_llvm(text).resolve(|number| match u64::from(number).checked_sub(self.first_new) {
            Some(position) => self.new.get(position as usize).map(String::as_str),
            None => self.old.get(&number).copied(),
        })
    }

    fn next_number(&self) -> u64 {
        self.first_new + self.new.len() as u64
    }

    /// Adds a node, and returns the reference to it.
    fn define(&mut self, node: String) -> String {
        let reference = format!("!{}", self.next_number());
        self.new.push(node);
        reference
    }
}
