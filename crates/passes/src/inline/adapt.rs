//! Fitting a fresh copy of a callee to its caller: its names, its attributes and its debug information.

use phiground_ir::debug_info::{Attachment, InlinedAt, MetadataTable};
use phiground_ir::dialects::llvm::{self, kept};
use phiground_ir::{Body, Context, Label, Meaning, Op, OpRef, PhiText, Value, split_version};

use super::Site;
use super::splice::{Copy, Splicer};

/// The metadata and the properties that hold within one run of the callee, or name one of its instructions. Two
/// copies would be mistaken for each other.
const LOCAL_METADATA: &[&str] =
    &["alias.scope", "noalias", "llvm.access.group", "DIAssignID", "callsite", "memprof"];
const LOCAL_PROPERTIES: &[&str] = &["alias_scopes", "noalias_scopes", "access_groups"];

impl Splicer<'_, '_> {
    /// `number` counts the copies that the pass has made, from 1.
    pub(super) fn adapt(&mut self, site: Site, copy: &mut Copy, number: usize) {
        self.adopt_personality(site);
        let location =
            |op| OpRef::attachments(op).find(|attachment| attachment.kind == "dbg").map(|found| found.node);
        let call = location(self.module.view(self.caller, site.call));
        let mut inlined_at =
            self.metadata.start_copy(call, self.module.owner(self.caller).and_then(location));
        let context = &mut self.module.context;
        let body = &mut self.module.bodies[self.caller];
        let mut locator = Locator { table: self.metadata, site: &mut inlined_at };
        copy.ops.retain(|&op| {
            let is_kept =
                !declares_scopes(body.view(context, op)) && locator.relocate(context, body, op).is_some();
            if is_kept {
                drop_local_properties(context, body, op);
            } else {
                body.remove(op);
            }
            is_kept
        });
        for &block in &copy.blocks {
            for phi in body.arguments(block).to_vec() {
                if let Some(text) = body.phi_text(phi).filter(|text| !text.metadata.is_empty()) {
                    let metadata = locator.attachments(&text.metadata, false);
                    body.set_phi_text(phi, PhiText { metadata, ..text.clone() });
                }
            }
        }
        if context.language.has_variables {
            rename_variables(context, body, site.call, copy, number);
        } else {
            rename_blocks(context, body, copy);
        }
    }

    fn adopt_personality(&mut self, site: Site) -> Option<()> {
        let personality = self.module.owner(site.callee)?.attr("personality")?;
        let pointer = self.module.owner(site.callee)?.attr("ll.pointer_type");
        let (holder, function) = self.module.bodies[self.caller].owner?;
        for (key, value) in [("personality", Some(personality)), ("ll.pointer_type", pointer)] {
            self.module.bodies[holder].set_attribute(function, self.module.context.named_attr(key, value?));
        }
        Some(())
    }
}

/// Gives the ops of one copy their locations in the caller.
struct Locator<'a, 'text> {
    table: &'a mut MetadataTable<'text>,
    site: &'a mut InlinedAt,
}

impl Locator<'_, '_> {
    /// Returns `None` for a debug record that the caller cannot have.
    fn relocate(&mut self, context: &mut Context, body: &mut Body, op: Op) -> Option<()> {
        let view = body.view(context, op);
        let (key, text) = if let Some(location) = view.text("ll.location") {
            ("ll.location", self.table.location(location, self.site)?)
        } else if view.def() == &kept::DEBUG_RECORD {
            let record = view.text(kept::TEXT).filter(|text| !text.starts_with("#dbg_assign"))?;
            let (rest, location) = record.strip_suffix(')')?.rsplit_once(", ")?;
            (kept::TEXT, format!("{rest}, {})", self.table.location(location, self.site)?))
        } else {
            // LLVM wants a location on each call in a function that has debug information.
            let is_call = matches!(view.meaning(), Meaning::Call | Meaning::Invoke);
            ("ll.metadata", self.attachments(view.text("ll.metadata").unwrap_or_default(), is_call))
        };
        if text.is_empty() {
            body.copy_attachments(context, op, op, |_| false);
        } else {
            let text = context.string_attr(text.as_bytes());
            body.set_attribute(op, context.named_attr(key, text));
        }
        Some(())
    }

    fn attachments(&mut self, text: &str, mut needs_location: bool) -> String {
        let mut kept = Vec::new();
        for Attachment { kind, node } in Attachment::parse_list(text) {
            let node = match kind {
                "dbg" => self.table.location(node.text, self.site).inspect(|_| needs_location = false),
                "llvm.loop" => self.table.loop_id(node.text, self.site),
                _ if LOCAL_METADATA.contains(&kind) => None,
                _ => Some(node.text.to_owned()),
            };
            kept.extend(node.map(|node| format!("!{kind} {node}")));
        }
        if needs_location {
            kept.extend(self.site.call().map(|call| format!("!dbg {call}")));
        }
        kept.join(", ")
    }
}

fn declares_scopes(op: OpRef) -> bool {
    op.text("callee").unwrap_or(op.name()).ends_with("experimental.noalias.scope.decl")
        && (op.is_idle_call() || op.meaning() == Meaning::Hint)
}

/// Besides the [`LOCAL_PROPERTIES`], this drops the mark `tail`. The mark promises that a call uses no slot of its
/// function, and the copy may pass on the address of one of the caller's.
fn drop_local_properties(context: &Context, body: &mut Body, op: Op) {
    let view = body.view(context, op);
    let is_tail_call =
        view.enum_case("TailCallKind").is_some_and(|case| llvm::TAIL_CALL.words()[case] == "tail");
    let is_local = |key: &str| LOCAL_PROPERTIES.contains(&key) || is_tail_call && key == "TailCallKind";
    while let Some(local) = body.attributes(op).iter().find(|attribute| is_local(&context[attribute.name])) {
        body.remove_attribute(op, local.name);
    }
}

/// Adds `.i` to the names of the blocks, as LLVM does, so that the caller's own blocks keep theirs. A numbered block
/// keeps its number, by which remarks know it.
fn rename_blocks(context: &mut Context, body: &mut Body, copy: &Copy) {
    for &block in &copy.blocks {
        let label = match body.block_label(block) {
            Label::Text(name) if context[name].starts_with(|first: char| !first.is_ascii_digit()) => {
                Label::Text(context.name(&format!("{}.i", &context[name])))
            }
            number @ Label::Number(_) => number,
            _ => Label::None,
        };
        body.name_block(block, label, body.block_span(block));
    }
}

/// Gives the copy's variables and blocks a prefix that makes them new: the `x` of `square` becomes `square1_x`. A
/// variable is known by its name alone, so the printer cannot settle a clash as it does for values.
fn rename_variables(context: &mut Context, body: &mut Body, call: Op, copy: &Copy, number: usize) {
    let arguments = copy.blocks.iter().flat_map(|&block| body.arguments(block));
    let values: Vec<Value> =
        arguments.chain(copy.ops.iter().flat_map(|&op| body.results(op))).copied().collect();
    let mut prefix = format!("{}{number}_", body.view(context, call).text("callee").unwrap_or_default());
    let clashes = |prefix: &str, value: Value| {
        let Some(name) = context.label_text(body.label(value)) else { return false };
        let variable = split_version(&name).map_or(&*name, |(stem, _)| stem);
        [&*name, variable].iter().any(|name| context.find_name(&format!("{prefix}{name}")).is_some())
    };
    while values.iter().any(|&value| clashes(&prefix, value)) {
        prefix.push('_');
    }
    let mut renamed = |label: Label| match label {
        Label::Text(name) => Label::Text(context.name(&format!("{prefix}{}", &context[name]))),
        _ => Label::None,
    };
    values.iter().for_each(|&value| body.set_label(value, renamed(body.label(value))));
    for &block in &copy.blocks {
        body.name_block(block, renamed(body.block_label(block)), body.block_span(block));
    }
}
