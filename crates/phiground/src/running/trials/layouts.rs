//! Infers what a module expects to find behind its pointers, which the type `ptr` does not say.
//!
//! The method is Steensgaard's, from "Points-to Analysis in Almost Linear Time" (1996): two pointers that can
//! flow into each other share one *layout*, which collects all that is done through either. The result only
//! guides the making of arguments, so an imprecise layout costs trials and never changes a verdict.

use std::collections::BTreeMap;

use phiground_interp::ParameterKind;
use phiground_ir::analysis::Symbols;
use phiground_ir::{Body, BodyId, Meaning, Module, OpRef, Type, TypeKind, Value};
use rustc_hash::FxHashMap;

pub type LayoutId = usize;

/// What lies at the address in a pointer.
#[derive(Default)]
pub struct Layout {
    /// The number that is loaded or stored there.
    pub number: Option<ParameterKind>,
    /// The layout behind the pointer that is loaded or stored there.
    pub pointee: Option<LayoutId>,
    /// The members of a struct, by their offsets.
    pub members: BTreeMap<u64, LayoutId>,
    pub size: u64,
    /// The distance between elements, if the pointer is indexed.
    pub stride: Option<u64>,
    /// The number of elements, if a type gives it.
    pub length: Option<u64>,
    pub is_function: bool,
}

#[derive(Default)]
pub struct Layouts {
    layouts: Vec<Layout>,
    /// The union-find forest: for each layout, the one that it has been merged into, or else itself.
    merged_into: Vec<LayoutId>,
    /// The layout of each pointer. `None` stands for the result of the function.
    of_pointers: FxHashMap<(BodyId, Option<Value>), LayoutId>,
}

impl Layouts {
    pub fn infer(module: &Module) -> Self {
        let mut layouts = Self::default();
        let symbols = Symbols::new(module);
        for (_, id) in module.functions() {
            for op in module.bodies[id].nested_ops(Body::ROOT).map(|op| module.view(id, op)) {
                match op.meaning() {
                    Meaning::Call | Meaning::Invoke => layouts.note_call(module, &symbols, id, op),
                    _ => _ = layouts.note_op(id, op),
                }
                for &edge in op.body.edges(op.op) {
                    let phis = op.body.arguments(op.body.target(edge));
                    for (&value, &phi) in op.body.edge_arguments(edge).iter().zip(phis) {
                        layouts.flow(id, op, value, phi);
                    }
                }
            }
        }
        for id in 0..layouts.layouts.len() {
            layouts.merged_into[id] = layouts.find(id);
        }
        layouts
    }

    /// The layout behind a parameter, if the module does anything with that memory.
    pub fn of_parameter(&self, function: BodyId, parameter: Value) -> Option<LayoutId> {
        let id = *self.of_pointers.get(&(function, Some(parameter)))?;
        let Layout { number, pointee, members, size, is_function, .. } = self.get(id);
        (number.is_some() || pointee.is_some() || !members.is_empty() || *size > 0 || *is_function)
            .then_some(id)
    }

    pub fn get(&self, id: LayoutId) -> &Layout {
        &self.layouts[self.merged_into[id]]
    }

    pub fn are_same(&self, one: LayoutId, other: LayoutId) -> bool {
        self.merged_into[one] == self.merged_into[other]
    }

    /// Records what an op of the body `id` shows about its pointers. `None` only means that there is no more
    /// to learn.
    fn note_op(&mut self, id: BodyId, op: OpRef) -> Option<()> {
        let operands = op.operands();
        let results = op.results();
        match op.meaning() {
            Meaning::Load => self.note_access(id, op, operands[0], results[0])?,
            Meaning::Store => self.note_access(id, op, operands[1], operands[0])?,
            Meaning::ElementAddress => {
                let base = self.layout_of(id, op, operands[0])?;
                let [element, result] = [self.element(op, base)?, self.layout_of(id, op, results[0])?];
                self.merge(element, result);
            }
            Meaning::Select => operands[1..].iter().for_each(|&choice| self.flow(id, op, choice, results[0])),
            Meaning::MemCopy | Meaning::MemMove | Meaning::MemSet => {
                self.flow(id, op, operands[0], operands[1]);
                let target = self.layout_of(id, op, operands[0])?;
                self.grow(target, op.byte_count().ok()?);
            }
            Meaning::Return => {
                let [returned, result] =
                    [self.layout_of(id, op, *operands.first()?)?, self.at_key((id, None))];
                self.merge(returned, result);
            }
            _ if op.forwards_address() => self.flow(id, op, operands[0], results[0]),
            _ => {}
        }
        Some(())
    }

    fn note_access(&mut self, id: BodyId, op: OpRef, address: Value, value: Value) -> Option<()> {
        let place = self.layout_of(id, op, address)?;
        let ty = op.body.type_of(value);
        self.grow(place, op.context.layout(ty)?.store_size);
        match ParameterKind::of(op.context, ty) {
            ParameterKind::Pointer => {
                let pointee = self.layout_of(id, op, value).unwrap_or_else(|| self.fresh());
                let known = *self.layout_mut(place).pointee.get_or_insert(pointee);
                self.merge(known, pointee);
            }
            number @ (ParameterKind::Int(_) | ParameterKind::Float(_)) => {
                self.layout_mut(place).number = Some(number)
            }
            _ => {}
        }
        Some(())
    }

    fn note_call(&mut self, module: &Module, symbols: &Symbols, id: BodyId, call: OpRef) {
        let Some(name) = call.callee() else {
            if let Some(callee) = call.operands().first().and_then(|&callee| self.layout_of(id, call, callee))
            {
                self.layout_mut(callee).is_function = true;
            }
            return;
        };
        let callee = symbols.resolve(id, name).and_then(|(table, op)| module.bodies[table].inner(op));
        let definition = callee.and_then(|callee| Some((callee, module.bodies[callee].entry(Body::ROOT)?)));
        let takes_strings =
            ["str", "ato", "puts", "printf"].iter().any(|prefix| call.context[name].starts_with(prefix));
        for (position, &argument) in call.call_arguments().iter().enumerate() {
            let Some(argument) = self.layout_of(id, call, argument) else { continue };
            if let Some((callee, entry)) = definition
                && let Some(&parameter) = module.bodies[callee].arguments(entry).get(position)
            {
                let parameter = self.at_key((callee, Some(parameter)));
                self.merge(argument, parameter);
            } else if takes_strings {
                let layout = self.layout_mut(argument);
                layout.number.get_or_insert(ParameterKind::Int(8));
                layout.stride.get_or_insert(1);
            }
        }
        if let (Some((callee, _)), &[result]) = (definition, call.results())
            && let Some(result) = self.layout_of(id, call, result)
        {
            let returned = self.at_key((callee, None));
            self.merge(result, returned);
        }
    }

    /// The layout at the address that an `ElementAddress` gives, where `base` is that of its base.
    fn element(&mut self, op: OpRef, base: LayoutId) -> Option<LayoutId> {
        let context = op.context;
        let mut ty = op.type_attr("elem_type")?;
        let mut indices =
            op.indices().map(|index| index.ok().or_else(|| op.body.constant_int(context, index.err()?)));
        let size = context.layout(ty)?.size;
        match indices.next()? {
            // Optimised code reaches a member by a number of bytes.
            Some(offset @ 4..=4096) if ty == Type::I8 => return Some(self.member(base, offset as u64)),
            Some(0) => {}
            _ => self.layout_mut(base).stride = Some(size),
        }
        self.grow(base, size);
        let mut place = base;
        for index in indices {
            if let TypeKind::Array { element, length } = context[ty] {
                place = self.member(place, 0);
                ty = element;
                self.layout_mut(place).stride = Some(context.layout(element)?.size);
                self.layout_mut(place).length = Some(length);
            } else {
                let (offset, member) = context.member_at(ty, &[index?])?;
                place = self.member(place, offset);
                ty = member;
            }
        }
        Some(place)
    }

    /// The layout of a value, if the value is a pointer. A constant such as `null` would join unrelated
    /// layouts.
    fn layout_of(&mut self, id: BodyId, user: OpRef, value: Value) -> Option<LayoutId> {
        let is_constant = user.body.defining_op(value).is_some_and(|op| user.body.meaning(op).is_constant());
        (user.context[user.body.type_of(value)].is_pointer() && !is_constant)
            .then(|| self.at_key((id, Some(value))))
    }

    /// Merges the layouts of two values, if both are pointers.
    fn flow(&mut self, id: BodyId, user: OpRef, from: Value, to: Value) {
        if let (Some(from), Some(to)) = (self.layout_of(id, user, from), self.layout_of(id, user, to)) {
            self.merge(from, to);
        }
    }

    /// The layout of a pointer or of a function's result, which is made on first use.
    fn at_key(&mut self, key: (BodyId, Option<Value>)) -> LayoutId {
        let id = self.of_pointers.get(&key).copied().unwrap_or_else(|| self.fresh());
        *self.of_pointers.entry(key).or_insert(id)
    }

    fn member(&mut self, id: LayoutId, offset: u64) -> LayoutId {
        let member = self.layout_mut(id).members.get(&offset).copied().unwrap_or_else(|| self.fresh());
        *self.layout_mut(id).members.entry(offset).or_insert(member)
    }

    /// Notes that at least `size` bytes lie behind the pointer.
    fn grow(&mut self, id: LayoutId, size: u64) {
        let layout = self.layout_mut(id);
        layout.size = layout.size.max(size);
    }

    fn fresh(&mut self) -> LayoutId {
        self.merged_into.push(self.layouts.len());
        self.layouts.push(Layout::default());
        self.layouts.len() - 1
    }

    fn layout_mut(&mut self, id: LayoutId) -> &mut Layout {
        let id = self.find(id);
        &mut self.layouts[id]
    }

    /// The representative of a layout in the union-find forest, with path halving.
    fn find(&mut self, mut id: LayoutId) -> LayoutId {
        while self.merged_into[id] != id {
            self.merged_into[id] = self.merged_into[self.merged_into[id]];
            id = self.merged_into[id];
        }
        id
    }

    /// Makes two layouts one, and so too the layouts of their pointees and members.
    fn merge(&mut self, one: LayoutId, other: LayoutId) {
        let mut pending = vec![[one, other]];
        while let Some(pair) = pending.pop() {
            let [kept, gone] = pair.map(|id| self.find(id));
            if kept == gone {
                continue;
            }
            self.merged_into[gone] = kept;
            let gone = std::mem::take(&mut self.layouts[gone]);
            let kept = &mut self.layouts[kept];
            kept.number = kept.number.take().or(gone.number);
            kept.size = kept.size.max(gone.size);
            kept.stride = kept.stride.max(gone.stride);
            kept.length = kept.length.max(gone.length);
            kept.is_function |= gone.is_function;
            pending.extend(gone.pointee.map(|pointee| [*kept.pointee.get_or_insert(pointee), pointee]));
            for (offset, member) in gone.members {
                pending.push([*kept.members.entry(offset).or_insert(member), member]);
            }
        }
    }
}
