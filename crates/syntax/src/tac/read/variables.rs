//! Variables. Each is a slot, except in a function that has a φ, where each is a single value.

use indexmap::IndexMap;
use phiground_ir::dialects::{arith, memref};
use phiground_ir::{
    Diagnostic, Label, Meaning, MemRefType, Name, Op, Span, Type, TypeKind, Value, ValueMark, nearest,
};
use rustc_hash::FxBuildHasher;

use super::Reader;

#[derive(Default)]
pub struct Variables {
    by_name: IndexMap<Name, Variable, FxBuildHasher>,
    last_slot: Option<Op>,
    /// The store of the last parameter. These stores follow the slots.
    last_parameter: Option<Op>,
}

#[derive(Clone, Copy)]
struct Variable {
    /// The variable's slot. In SSA form, a stand-in that its one assignment replaces.
    home: Value,
    first_mention: Span,
    first_assignment: Span,
    assignments: usize,
}

impl Reader<'_> {
    fn variable(&mut self, name: Name, span: Span) -> Variable {
        if let Some(&known) = self.variables.by_name.get(&name) {
            return known;
        }
        let home = if self.assumed.is_ssa {
            self.body().create_value(Type::I64, Label::Text(name), Span::default())
        } else {
            self.make_slot(name, span)
        };
        let variable = Variable { home, first_mention: span, first_assignment: span, assignments: 0 };
        self.variables.by_name.insert(name, variable);
        variable
    }

    /// The name of a variable for our own use: `truth`, with enough primes to occur nowhere in the text.
    pub(super) fn spare_variable(&mut self) -> Name {
        let name = *self.spare.get_or_insert_with(|| {
            let taken = self
                .text
                .split("truth")
                .skip(1)
                .map(|after| after.bytes().take_while(|&byte| byte == b'\'').count() + 1);
            self.module.context.name(&format!("truth{}", "'".repeat(taken.max().unwrap_or(0))))
        });
        self.variable(name, Span::new(self.cursor.position(), self.cursor.position()));
        name
    }

    fn make_slot(&mut self, name: Name, span: Span) -> Value {
        let cell = MemRefType { shape: Some([].into()), element: Type::I64, layout: None, space: None };
        let ty = self.module.context.intern_type(TypeKind::MemRef(cell));
        let entry = self.entry();
        let alloca = self.body().create_op(&memref::ALLOCA, &[], &[ty], span);
        let no_operands = self.module.context.dense_array_attr(Type::I32, [0, 0]);
        self.set(self.body, alloca, "operandSegmentSizes", no_operands);
        match self.variables.last_slot.replace(alloca) {
            Some(last) => self.body().insert_after(last, alloca),
            None => self.body().prepend(entry, alloca),
        }
        let slot = self.body().result(alloca);
        self.body().set_label(slot, Label::Text(name));
        slot
    }

    pub(super) fn read_variable(&mut self, name: Name, span: Span) -> Value {
        let mut value = self.variable(name, span).home;
        if !self.assumed.is_ssa {
            value = self.build(|build| build.value(&memref::LOAD, &[value], Type::I64));
            self.body().set_value_span(value, span);
        }
        self.mark_value(span, value);
        value
    }

    /// Assigns a value to a variable. Each assignment gets a value of its own, by a copy if need be, so that it
    /// survives promotion as in the textbooks.
    pub(super) fn assign(&mut self, name: Name, span: Span, mut value: Value) {
        let body = self.body();
        let is_own = body.label(value) == Label::None
            && body.defining_op(value).is_none_or(|op| body.meaning(op) != Meaning::Load);
        if !is_own {
            value = self.build(|build| build.value(&arith::BITCAST, &[value], Type::I64));
        }
        if let Some(slot) = self.add_version(name, span, value) {
            self.build(|build| build.op(&memref::STORE, &[value, slot], &[]));
        }
    }

    pub(super) fn add_parameter(&mut self, name: Name, span: Span) {
        if self.variable(name, span).assignments > 0 {
            return self.report(|reader| {
                Diagnostic::error(span, format!("{} is a parameter twice", reader.show(name)))
            });
        }
        let entry = self.entry();
        let argument = self.body().add_argument(entry, Type::I64);
        if let Some((slot, last)) = self.add_version(name, span, argument).zip(self.variables.last_slot) {
            let store = self.body().create_op(&memref::STORE, &[argument, slot], &[], span);
            let last = self.variables.last_parameter.replace(store).unwrap_or(last);
            self.body().insert_after(last, store);
        }
    }

    /// Names the value as the variable's next version. Returns the slot to store it in, if the variable has one.
    fn add_version(&mut self, name: Name, span: Span, value: Value) -> Option<Value> {
        let Variable { home, first_assignment, assignments, .. } = self.variable(name, span);
        let variable = &mut self.variables.by_name[&name];
        variable.assignments += 1;
        if assignments == 0 {
            variable.first_assignment = span;
        }
        self.body().set_value_span(value, span);
        self.mark_value(span, value);
        if !self.assumed.is_ssa {
            let version = format!("{}_{assignments}", &self.module.context[name]);
            let version = Label::Text(self.module.context.name(&version));
            self.body().set_label(value, version);
            return Some(home);
        }
        self.body().set_label(value, Label::Text(name));
        if assignments == 0 {
            self.body().replace(home, value);
        } else {
            self.report(|reader| {
                Diagnostic::error(span, format!("{} is assigned a second time", reader.show(name)))
                    .note(first_assignment, "the first assignment is here")
                    .help(if reader.requires_ssa {
                        "in SSA form, each assignment has a name of its own, and so has each parameter"
                    } else {
                        "a function that has a φ must be in SSA form: give each assignment a name of its own"
                    })
            });
        }
        None
    }

    /// Ends the function. A variable that was never assigned becomes a parameter if `takes_unassigned`, or else is
    /// an error.
    pub(super) fn finish_variables(&mut self, takes_unassigned: bool) {
        for (name, Variable { home, first_mention, assignments, .. }) in self.variables.by_name.clone() {
            if assignments == 0 && takes_unassigned {
                self.add_parameter(name, first_mention);
                self.map.values.pop();
            } else if assignments == 0 {
                self.report(|reader| reader.never_assigned(name, first_mention));
                if self.assumed.is_ssa {
                    self.module.unresolved.values.insert((self.body, home));
                }
            }
        }
        self.body().resolve_aliases();
    }

    fn never_assigned(&self, name: Name, span: Span) -> Diagnostic {
        let error = Diagnostic::error(span, format!("{} is never assigned", self.show(name)));
        let assigned = self.variables.by_name.iter().filter(|(_, variable)| variable.assignments > 0);
        match nearest(&self.show(name), assigned.map(|(&other, _)| self.show(other))) {
            Some(near) => error.help(format!("did you mean {near}?")),
            None => error.help("make it a parameter, or write `undef` for a value that does not matter"),
        }
    }

    fn mark_value(&mut self, span: Span, value: Value) {
        if self.makes_map && !span.is_empty() {
            self.map.values.push(ValueMark { span, body: self.body, value });
        }
    }
}
