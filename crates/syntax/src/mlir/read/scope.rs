//! What the names of values and blocks stand for.
//!
//! A value's name holds until its region ends, and may not be shadowed. A block's name holds in its own
//! region alone. Either may be used before it is defined.

use phiground_ir::verify::MAX_ERRORS;
use phiground_ir::{
    Block, BodyId, Def, Diagnostic, Label, Region, Span, Type, Value, ValueMark, nearest, plural,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::op::Use;
use super::{Argument, Reader};
use crate::labels::LabelTable;

/// The block that a name stands for, and the region in which it does.
type BlockBinding = Option<(BodyId, Region, Block)>;

/// The name of one value in a body. `member` is the 1 of `%pair#1`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ValueName {
    body: BodyId,
    label: Label,
    member: u32,
}

/// A use that comes before its definition.
#[derive(Clone, Copy)]
struct ForwardUse {
    /// The value that the uses refer to, and that the definition will adopt.
    stand_in: Value,
    first_use: Span,
}

#[derive(Default)]
pub struct Scope {
    /// The first value that each name stands for.
    values: LabelTable<Option<(BodyId, Value)>>,
    /// The names of values that are in scope, in the order of their definitions.
    bound_values: Vec<Label>,
    /// The values that have been used, but not yet defined.
    awaited: FxHashMap<ValueName, ForwardUse>,
    blocks: LabelTable<BlockBinding>,
    /// The names of blocks that are in scope, each with what it stood for in the enclosing regions.
    bound_blocks: Vec<(Label, BlockBinding)>,
    /// The start of each op and each definition that an error about types has already pointed at.
    blamed: FxHashSet<u32>,
}

/// The numbers of names that were in scope when a region began. Those after them go out of scope at its end.
#[derive(Clone, Copy)]
pub struct ScopeMark {
    values: usize,
    blocks: usize,
}

impl Scope {
    pub fn mark(&self) -> ScopeMark {
        ScopeMark { values: self.bound_values.len(), blocks: self.bound_blocks.len() }
    }
}

impl Reader<'_> {
    /// The value that a use means. After an error it is a value that nothing defines, of the type that the
    /// op expects, so that the op has no further error because of it.
    #[inline(always)]
    pub(super) fn resolve(&mut self, operand: Use) -> Value {
        match *self.scope.values.entry(operand.label) {
            Some((body, value))
                if body == self.place.body
                    && operand.member == 0
                    && Some(self.module.bodies[body].type_of(value)) == operand.ty =>
            {
                self.mark_value(operand.span, value);
                value
            }
            _ => self.resolve_unusual(operand),
        }
    }

    /// Resolves a use that is forward, is of a later member of a group, or is wrong.
    #[inline(never)]
    fn resolve_unusual(&mut self, operand: Use) -> Value {
        let here = self.place.body;
        let ty = operand.ty.unwrap_or(Type::NONE);
        let name = ValueName { body: here, label: operand.label, member: operand.member };
        let value = match *self.scope.values.entry(operand.label) {
            Some((body, first)) if body == here && operand.member == 0 => Some(first),
            Some((body, first)) if body == here => self.member(first, operand),
            Some((body, outer)) => {
                let definition = self.module.bodies[body].value_span(outer);
                self.report(|reader| {
                    let name = reader.show("%", operand.label);
                    Diagnostic::error(
                        operand.span,
                        format!("{name} is defined outside this function or module"),
                    )
                    .note(definition, "it is defined here")
                    .help("a function is isolated from above: pass the value as an argument")
                });
                None
            }
            None => {
                let body = &mut self.module.bodies[here];
                let forward_use = || ForwardUse {
                    stand_in: body.create_value(ty, operand.label, Span::default()),
                    first_use: operand.span,
                };
                Some(self.scope.awaited.entry(name).or_insert_with(forward_use).stand_in)
            }
        };
        match value {
            Some(value) if self.body().type_of(value) == ty => {
                self.mark_value(operand.span, value);
                return value;
            }
            Some(value) => {
                let awaited = self.scope.awaited.get(&name).map(|forward| forward.first_use);
                let other = (self.body().type_of(value), awaited.unwrap_or(self.body().value_span(value)));
                self.report_types(operand.label, (ty, operand.span), other);
            }
            None => {}
        }
        let placeholder = self.body().create_value(ty, operand.label, Span::default());
        self.module.unresolved.values.insert((here, placeholder));
        placeholder
    }

    /// The result that a use such as `%pair#1` means, given the first result of the group.
    fn member(&mut self, first: Value, operand: Use) -> Option<Value> {
        let body = &self.module.bodies[self.place.body];
        let from_first = match body.definition(first) {
            Def::Result { op, index } => &body.results(op)[index as usize..],
            _ => std::slice::from_ref(&first),
        };
        let in_group = |value: &&Value| body.label(**value) == operand.label;
        let found = from_first.get(operand.member as usize).filter(in_group).copied();
        if found.is_none() {
            let size = from_first.iter().take_while(in_group).count();
            let definition = body.value_span(first);
            self.report(|reader| {
                let message =
                    format!("{} has only {}", reader.show("%", operand.label), plural(size, "result"));
                Diagnostic::error(operand.span, message)
                    .note(definition, "it is defined here; results count from #0")
            });
        }
        found
    }

    /// Makes the value that a name, or one member of its group, stands for.
    #[inline(always)]
    pub(super) fn define(&mut self, label: Label, member: u32, span: Span, ty: Type) -> Value {
        let here = self.place.body;
        let awaited = if self.scope.awaited.is_empty() {
            None
        } else {
            self.scope.awaited.remove(&ValueName { body: here, label, member })
        };
        let value = match awaited {
            Some(ForwardUse { stand_in, .. }) if self.body().type_of(stand_in) == ty => {
                self.body().set_value_span(stand_in, span);
                stand_in
            }
            _ => {
                if let Some(ForwardUse { stand_in, first_use }) = awaited {
                    let used_as = self.body().type_of(stand_in);
                    self.report_types(label, (used_as, first_use), (ty, span));
                    self.module.unresolved.values.insert((here, stand_in));
                }
                self.body().create_value(ty, label, span)
            }
        };
        if member == 0 {
            self.bind(label, span, value);
            self.mark_value(span, value);
        }
        value
    }

    /// Brings a name into scope, or reports that it is in scope already.
    #[inline]
    fn bind(&mut self, label: Label, span: Span, value: Value) {
        let binding = self.scope.values.entry(label);
        let Some((body, first)) = *binding else {
            *binding = Some((self.place.body, value));
            return self.scope.bound_values.push(label);
        };
        self.report(|reader| {
            Diagnostic::error(span, format!("{} is defined a second time", reader.show("%", label)))
                .note(reader.module.bodies[body].value_span(first), "the first definition is here")
                .help(
                    "in SSA form each name is assigned once: pick a new name, or keep the variable in a slot",
                )
        });
    }

    pub(super) fn define_argument(&mut self, block: Block, argument: Argument) {
        let value = self.define(argument.label, 0, argument.span, argument.ty);
        self.body().attach_argument(block, value);
    }

    /// The block of this region that has the label. At a label's first mention the block is created, but not yet
    /// placed.
    pub(super) fn block_named(&mut self, label: Label, span: Span) -> Block {
        let place = self.place;
        let binding = self.scope.blocks.entry(label);
        match *binding {
            Some((body, region, block)) if (body, region) == (place.body, place.region) => block,
            _ => {
                let block = self.module.bodies[place.body].create_block(label, span);
                self.scope.bound_blocks.push((label, binding.replace((place.body, place.region, block))));
                block
            }
        }
    }

    /// The block that a label in the text starts. A second block with the same label is reported, and gets a new
    /// id.
    pub(super) fn define_block(&mut self, label: Label, span: Span) -> Block {
        let block = self.block_named(label, span);
        if self.body().region_of(block).is_none() {
            return block;
        }
        let first = self.body().block_span(block);
        self.report(|reader| {
            Diagnostic::error(span, format!("{} is defined a second time", reader.show("^", label)))
                .note(first, "the first definition is here")
        });
        self.body().create_block(label, span)
    }

    /// Takes the names of a region out of scope, and reports those that were used but never defined. A value may
    /// still be defined until its body ends.
    pub(super) fn end_scope(&mut self, mark: ScopeMark, ends_body: bool) {
        while self.scope.bound_blocks.len() > mark.blocks
            && let Some((label, earlier)) = self.scope.bound_blocks.pop()
        {
            let ended = std::mem::replace(self.scope.blocks.entry(label), earlier);
            if let Some((.., block)) = ended.filter(|&(.., block)| self.body().region_of(block).is_none()) {
                self.report(|reader| reader.undefined_block(block, earlier));
                self.module.unresolved.blocks.insert((self.place.body, block));
            }
        }
        for label in self.scope.bound_values.drain(mark.values..) {
            *self.scope.values.entry(label) = None;
        }
        if ends_body && !self.scope.awaited.is_empty() {
            let here = self.place.body;
            let mut undefined: Vec<_> = self.scope.awaited.extract_if(|name, _| name.body == here).collect();
            undefined.sort_by_key(|(_, forward)| forward.first_use);
            for (ValueName { label, member, .. }, ForwardUse { first_use, stand_in }) in undefined {
                self.module.unresolved.values.insert((here, stand_in));
                self.report(|reader| reader.undefined_value(label, member, first_use));
            }
        }
    }

    fn undefined_block(&self, block: Block, outer: BlockBinding) -> Diagnostic {
        let body = &self.module.bodies[self.place.body];
        let name = self.show("^", body.block_label(block));
        let error = Diagnostic::error(body.block_span(block), format!("this region has no block {name}"));
        let names =
            body.blocks(self.place.region).iter().map(|&other| self.show("^", body.block_label(other)));
        match nearest(&name, names) {
            _ if outer.is_some() => error.help("a branch cannot leave its region"),
            Some(near) => error.help(format!("did you mean {near}?")),
            None => error,
        }
    }

    fn undefined_value(&self, label: Label, member: u32, first_use: Span) -> Diagnostic {
        let body = &self.module.bodies[self.place.body];
        let name = self.show("%", label);
        let values = || {
            (0..body.value_count() as u32)
                .map(Value::from_u32)
                .filter(|&value| body.definition(value) != Def::None)
        };
        let error = |message: String| Diagnostic::error(first_use, message);
        match values().filter(|&other| body.label(other) == label).map(|other| body.value_span(other)).min() {
            Some(definition) if definition > first_use && member > 0 => {
                error(format!("{name} has no result #{member}")).note(definition, "it is defined here")
            }
            Some(definition) => error(format!("{name} is not visible here"))
                .note(definition, "it is defined here, in a region that has ended")
                .help("a value leaves a region only by being yielded as a result"),
            None => {
                let error = error(format!("{name} is not defined"));
                // A number gets no suggestion, since any number is spelt nearly like another.
                if !matches!(label, Label::Text(_)) {
                    return error;
                }
                match nearest(&name, values().map(|other| self.show("%", body.label(other)))) {
                    Some(near) => error.help(format!("did you mean {near}?")),
                    None => error,
                }
            }
        }
    }

    #[cold]
    fn report_types(&mut self, label: Label, (used_as, span): (Type, Span), (ty, elsewhere): (Type, Span)) {
        if !self.blame(elsewhere) {
            return;
        }
        self.report(|reader| {
            let context = &reader.module.context;
            let name = reader.show("%", label);
            let used_as = context.show_type(used_as);
            let ty = context.show_type(ty);
            Diagnostic::error(span, format!("{name} has type {ty}, but is used as {used_as}"))
                .note(elsewhere, format!("it has type {ty} here"))
        });
    }

    /// Returns whether neither the pending op nor the definition has been blamed yet, and if so blames both. One
    /// wrong type would otherwise give an error for each operand of its op, and for each use of its value.
    #[cold]
    fn blame(&mut self, definition: Span) -> bool {
        let blamed = &mut self.scope.blamed;
        let places = [self.op.start as u32, definition.from];
        let is_new = !places.iter().any(|place| blamed.contains(place));
        if is_new {
            blamed.extend(places);
        }
        is_new
    }

    /// Records an error that does not end the reading. Past the limit on errors, the message is not even built.
    #[cold]
    fn report(&mut self, error: impl FnOnce(&Self) -> Diagnostic) {
        if self.diagnostics.len() < MAX_ERRORS {
            self.diagnostics.push(error(self));
        }
    }

    fn show(&self, sigil: &str, label: Label) -> String {
        format!("{sigil}{}", self.module.context.label_text(label).unwrap_or_default())
    }

    #[inline]
    fn mark_value(&mut self, span: Span, value: Value) {
        if let Some(map) = &mut self.map {
            map.values.push(ValueMark { span, body: self.place.body, value });
        }
    }
}
