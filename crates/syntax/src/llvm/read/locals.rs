//! The names of a function's values and blocks.
//!
//! Values and blocks share one namespace, and may be used before their definitions. A first use creates the value
//! or the block, and the definition then adopts it. A definition without a name takes the next number.

use phiground_ir::{Block, BodyId, Diagnostic, Label, Span, Type, Value, ValueMark, write_llvm_name};

use super::known_lines::Mentioned;
use super::unquoted::NameRole;
use super::{Reader, faults, suggesting};
use crate::cursor::Parse;
use crate::labels::LabelTable;
use crate::llvm::words::MAX_LOCAL_NUMBER;

#[derive(Default)]
pub struct Locals {
    bindings: LabelTable<Option<Binding>>,
    /// Every name of this function, in the order of first mentions.
    labels: Vec<Label>,
    /// The number of the next value or block that has no name.
    next_number: u32,
    /// How many names have been used, and wait for their definitions.
    awaited: usize,
}

/// What a name stands for.
#[derive(Clone, Copy)]
struct Binding {
    /// The function that has the name. The table is never cleared, so a binding of another function counts as none.
    function: BodyId,
    local: Local,
    state: BindingState,
    /// The definition, or else the first use.
    span: Span,
}

#[derive(Clone, Copy)]
enum Local {
    Value(Value),
    Block(Block),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum BindingState {
    /// The name has been used, and waits for its definition.
    OnlyUsed,
    /// The definition has no name and so took this number, which nothing has used yet.
    Implied,
    Defined,
}

impl Reader<'_> {
    pub(super) fn open_locals(&mut self) {
        self.locals.labels.clear();
        self.locals.next_number = 0;
        self.locals.awaited = 0;
    }

    /// Reads `%name`, as a value of this type.
    #[inline]
    pub(super) fn use_value(&mut self, ty: Type) -> Parse<Value> {
        let name = self.local_name(NameRole::Value)?;
        self.note_mention(name.1, Mentioned::Value(ty));
        self.value_named(name, ty)
    }

    #[inline(always)]
    pub(super) fn value_named(&mut self, (label, span): (Label, Span), ty: Type) -> Parse<Value> {
        let value = match self.used(label) {
            Some(Binding { local: Local::Value(value), .. }) if self.body().type_of(value) == ty => value,
            Some(binding) => return Err(self.conflicting_use(label, binding, span, Some(ty))),
            None => {
                let value = self.body().create_value(ty, label, span);
                self.bind(label, Local::Value(value), BindingState::OnlyUsed, span);
                value
            }
        };
        self.mark_value(span, value);
        Ok(value)
    }

    /// Reads `%name`, as a block.
    pub(super) fn use_block(&mut self) -> Parse<Block> {
        let name = self.local_name(NameRole::Block)?;
        self.note_mention(name.1, Mentioned::Block);
        self.block_named(name)
    }

    pub(super) fn block_named(&mut self, (label, span): (Label, Span)) -> Parse<Block> {
        match self.used(label) {
            Some(Binding { local: Local::Block(block), .. }) => Ok(block),
            Some(binding) => Err(self.conflicting_use(label, binding, span, None)),
            None => {
                let block = self.body().create_block(label, span);
                self.bind(label, Local::Block(block), BindingState::OnlyUsed, span);
                Ok(block)
            }
        }
    }

    /// Defines the value with this name, or with the next number. `span` is the place of the name, if there is one.
    #[inline(always)]
    pub(super) fn define_value(&mut self, name: Option<Label>, span: Span, ty: Type) -> Parse<Value> {
        let (label, earlier) = self.claim(name, span)?;
        let value = match earlier {
            None => self.body().create_value(ty, label, span),
            Some(Binding { local: Local::Value(value), .. }) if self.body().type_of(value) == ty => value,
            Some(used) => return Err(self.conflicting_definition(label, used, span, Some(ty))),
        };
        self.body().set_value_span(value, span);
        self.bind_definition(label, Local::Value(value), name.or(earlier.map(|_| label)).is_some(), span);
        if name.is_some() {
            self.mark_value(span, value);
        }
        Ok(value)
    }

    pub(super) fn define_block(&mut self, name: Option<Label>, span: Span) -> Parse<Block> {
        let (label, earlier) = self.claim(name, span)?;
        let block = match earlier {
            None => self.body().create_block(label, span),
            Some(Binding { local: Local::Block(block), .. }) => block,
            Some(used) => return Err(self.conflicting_definition(label, used, span, None)),
        };
        self.body().name_block(block, label, span);
        self.bind_definition(label, Local::Block(block), name.or(earlier.map(|_| label)).is_some(), span);
        Ok(block)
    }

    /// Ends the function's scope. Fails if a name was used and never defined.
    pub(super) fn close_locals(&mut self) -> Parse {
        if self.locals.awaited == 0 {
            return Ok(());
        }
        let labels = std::mem::take(&mut self.locals.labels);
        let undefined = |&label| {
            Some((label, self.binding(label).filter(|binding| binding.state == BindingState::OnlyUsed)?))
        };
        let Some((label, used)) = labels.iter().find_map(undefined) else {
            self.locals.labels = labels;
            return Ok(());
        };
        let is_block = |binding: Binding| matches!(binding.local, Local::Block(_));
        let mut alike = labels;
        alike.retain(|&other| {
            self.binding(other).is_some_and(|binding| {
                binding.state != BindingState::OnlyUsed && is_block(binding) == is_block(used)
            })
        });
        let context = &self.module.context;
        let name = self.show_label(label);
        let message = if is_block(used) {
            format!("there is no block {name} in this function")
        } else {
            format!("{name} is not defined in this function")
        };
        let error = Diagnostic::error(used.span, message);
        // A number gets no suggestion, since any number is spelt nearly like another.
        let Label::Text(text) = label else { return Err(error.into()) };
        let names = alike.into_iter().filter_map(|label| context.label_text(label));
        Err(if self.links.symbols.contains_key(&text) && !is_block(used) {
            error.help(format!("did you mean the global {}?", context.show_symbol(text))).into()
        } else {
            suggesting(error, "%", &context[text], names)
        })
    }

    /// The label of a block whose number stands only in a comment. LLVM ignores the comment and numbers the block
    /// by its place. We do the same, and return `None`, wherever that makes sense of the text.
    pub(super) fn label_from_comment(&mut self, number: u32, span: Span) -> Option<Label> {
        let by_place = self.locals.next_number;
        let [is_awaited, is_awaited_by_place] = [number, by_place].map(|number| {
            let binding = self.binding(Label::Number(number));
            matches!(binding, Some(Binding { local: Local::Block(_), state: BindingState::OnlyUsed, .. }))
        });
        if number != by_place && !is_awaited && (is_awaited_by_place || number < by_place) {
            return None;
        }
        if number != by_place && is_awaited && !is_awaited_by_place {
            self.tolerate(span, faults::LABEL_IN_COMMENT);
        }
        Some(Label::Number(number))
    }

    pub(super) fn type_of_local(&mut self, label: Label) -> Option<Type> {
        match self.binding(label)?.local {
            Local::Value(value) => Some(self.body().type_of(value)),
            Local::Block(_) => None,
        }
    }

    pub(super) fn show_label(&self, label: Label) -> String {
        let mut text = "%".to_owned();
        match label {
            Label::Text(name) => write_llvm_name(&mut text, &self.module.context[name]),
            _ => text.extend(self.module.context.label_text(label)),
        }
        text
    }

    #[inline]
    fn binding(&mut self, label: Label) -> Option<Binding> {
        self.locals.bindings.entry(label).filter(|binding| binding.function == self.id)
    }

    /// The binding of a name that is being used. From then on a later definition cannot take over its number.
    #[inline]
    fn used(&mut self, label: Label) -> Option<Binding> {
        let binding =
            self.locals.bindings.entry(label).as_mut().filter(|binding| binding.function == self.id)?;
        if binding.state == BindingState::Implied {
            binding.state = BindingState::Defined;
        }
        Some(*binding)
    }

    #[inline(always)]
    fn bind(&mut self, label: Label, local: Local, state: BindingState, span: Span) {
        let old =
            self.locals.bindings.entry(label).replace(Binding { function: self.id, local, state, span });
        self.locals.awaited += usize::from(state == BindingState::OnlyUsed);
        match old.filter(|old| old.function == self.id) {
            Some(old) => self.locals.awaited -= usize::from(old.state == BindingState::OnlyUsed),
            None => self.locals.labels.push(label),
        }
    }

    #[inline]
    fn bind_definition(&mut self, label: Label, local: Local, is_mentioned: bool, span: Span) {
        self.bind(
            label,
            local,
            if is_mentioned { BindingState::Defined } else { BindingState::Implied },
            span,
        );
    }

    /// Chooses the label for a definition, and returns it with the binding that earlier uses have made, if any.
    #[inline(always)]
    fn claim(&mut self, name: Option<Label>, span: Span) -> Parse<(Label, Option<Binding>)> {
        let label = name.unwrap_or(Label::Number(self.locals.next_number));
        let earlier = self.binding(label);
        match earlier {
            Some(first) if first.state == BindingState::Defined => {
                return Err(self.defined_twice(label, first, span));
            }
            Some(implied) if implied.state == BindingState::Implied => {
                self.rename_implied(implied.local, span);
                return Ok((label, None));
            }
            _ => {}
        }
        match label {
            Label::Number(number) if !(self.locals.next_number..MAX_LOCAL_NUMBER).contains(&number) => {
                self.tolerate(span, faults::NUMBER_OUT_OF_ORDER);
                self.links.renumbered.insert((self.id, label));
            }
            Label::Number(number) => self.locals.next_number = number + 1,
            _ => {}
        }
        Ok((label, earlier))
    }

    /// Gives a name to an unnamed definition whose number the text now gives to something else.
    #[cold]
    fn rename_implied(&mut self, local: Local, span: Span) {
        self.tolerate(span, faults::NUMBER_TAKEN);
        let name = match local {
            Local::Block(block) if self.body().block_index(block) == 0 => "entry",
            _ => "unused",
        };
        let label = Label::Text(self.context().name(name));
        let body = self.body();
        match local {
            Local::Value(value) => body.set_label(value, label),
            Local::Block(block) => body.name_block(block, label, body.block_span(block)),
        }
    }

    #[inline]
    fn mark_value(&mut self, span: Span, value: Value) {
        if let Some(map) = &mut self.map {
            map.values.push(ValueMark { span, body: self.id, value });
        }
    }
}

/// The errors about names. In these methods a type of `None` stands for a block.
impl Reader<'_> {
    #[cold]
    fn defined_twice(&self, label: Label, first: Binding, span: Span) -> Box<Diagnostic> {
        let name = self.show_label(label);
        let error = Diagnostic::error(span, format!("{name} is defined twice"))
            .note(first.span, "this is the first time");
        Box::new(match first.local {
            Local::Value(_) => error.help(
                "in SSA form each name is assigned once: pick a new name, and merge with a phi where paths meet, \
                 or keep the variable in an alloca",
            ),
            Local::Block(_) => error,
        })
    }

    /// The error for a use that does not agree with the name's definition, or with an earlier use.
    #[cold]
    fn conflicting_use(
        &mut self,
        label: Label,
        known: Binding,
        span: Span,
        wanted: Option<Type>,
    ) -> Box<Diagnostic> {
        let name = self.show_label(label);
        let actual = self.type_of_local(label);
        if known.state != BindingState::OnlyUsed {
            return self.mismatch(&name, (known.span, actual), (span, wanted));
        }
        let now = self.describe(wanted);
        let before = self.describe(actual);
        let error = Diagnostic::error(span, format!("{name} is used as {now} here, but as {before} before"));
        error.note(known.span, "this is the earlier use").into()
    }

    /// The error for a definition that does not agree with an earlier use.
    #[cold]
    fn conflicting_definition(
        &mut self,
        label: Label,
        used: Binding,
        span: Span,
        actual: Option<Type>,
    ) -> Box<Diagnostic> {
        let wanted = self.type_of_local(label);
        self.mismatch(&self.show_label(label), (span, actual), (used.span, wanted))
    }

    fn mismatch(
        &self,
        name: &str,
        definition: (Span, Option<Type>),
        usage: (Span, Option<Type>),
    ) -> Box<Diagnostic> {
        let actual = self.describe(definition.1);
        let wanted = self.describe(usage.1);
        let error = Diagnostic::error(usage.0, format!("{name} is used as {wanted}, but it is {actual}"))
            .note(definition.0, format!("{name} is defined here"));
        Box::new(match (definition.1, usage.1) {
            (Some(Type::PTR), Some(_)) => {
                error.help("it is an address: to get what is stored there, load it")
            }
            _ => error,
        })
    }

    fn describe(&self, ty: Option<Type>) -> String {
        ty.map_or("a block".into(), |ty| self.show(ty))
    }
}
