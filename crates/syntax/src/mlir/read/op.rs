//! Reading one op, from the names of its results to its place in a block.

use phiground_ir::dialects::{self, builtin, func};
use phiground_ir::table::{Arity, PortId, Property, Rule};
use phiground_ir::{
    Block, Context, Diagnostic, Label, NamedAttr, Op, OpDef, OpRef, Span, Type, Value, plural,
};
use smallvec::SmallVec;

use super::unknown_ops::misspelt_op;
use super::{Next, Reader};
use crate::cursor::{Parse, fail};
use crate::damage::STRAY_LINE;
use crate::mlir::faults;
use crate::mlir::forms::{self, Form};

/// We know every op of these dialects, and MLIR lets them have no others.
pub(super) const CLOSED_DIALECTS: &[&str] =
    &["arith", "builtin", "cf", "func", "index", "math", "memref", "scf", "ub"];

/// What has been read of an op so far. The names that it uses are looked up at its end, when their types are known.
pub struct PendingOp {
    pub id: Op,
    pub def: &'static OpDef,
    pub uses: Vec<Use>,
    /// The port and type of each result that the text has given a type.
    pub results: Vec<(usize, Type)>,
    pub attributes: Vec<NamedAttr>,
    pub targets: Vec<Block>,
    /// Numbers that a form collects from one region to the next, such as the cases of a switch.
    pub numbers: Vec<i128>,
    /// Where the last type of an operand starts.
    pub(super) last_type: usize,
    pub(super) regions_done: usize,
    form: &'static Form,
    /// Where the op's text starts, including the names of its results.
    pub(super) start: usize,
    /// Where the op's own name starts.
    name_start: usize,
    names: Vec<ResultName>,
}

/// A `%name` or `%name:count` before the `=`.
#[derive(Clone, Copy)]
struct ResultName {
    label: Label,
    span: Span,
    count: usize,
}

/// A mention of a value, before its name has been looked up.
#[derive(Clone, Copy)]
pub struct Use {
    pub label: Label,
    /// The position of the value in its group of results, which is 1 for `%pair#1`.
    pub member: u32,
    pub span: Span,
    pub port: usize,
    /// The position of the edge that passes the value, or `None` for an operand.
    pub edge: Option<u32>,
    /// The type that the op expects, once the text has given it or it has been inferred.
    pub ty: Option<Type>,
}

impl Default for PendingOp {
    fn default() -> Self {
        Self {
            id: Op::from_u32(0),
            def: &builtin::UNKNOWN,
            uses: Vec::new(),
            results: Vec::new(),
            attributes: Vec::new(),
            targets: Vec::new(),
            numbers: Vec::new(),
            last_type: 0,
            regions_done: 0,
            form: &Form::Generic,
            start: 0,
            name_start: 0,
            names: Vec::new(),
        }
    }
}

impl Reader<'_> {
    /// Reads an op up to its first region, or to its end if it has none.
    pub(super) fn start_op(&mut self) -> Parse {
        let op = &mut self.op;
        op.start = self.cursor.position();
        op.regions_done = 0;
        op.uses.clear();
        op.results.clear();
        op.attributes.clear();
        op.targets.clear();
        op.names.clear();
        if self.cursor.peek() == b'%' {
            self.result_names()?;
        }
        if self.read_known_op()? {
            return Ok(());
        }
        self.parse_op()
    }

    #[inline(never)]
    fn parse_op(&mut self) -> Parse {
        self.op.name_start = self.cursor.position();
        (self.op.def, self.op.form) = match self.cursor.peek() {
            b'"' => (self.generic_name()?, &Form::Generic),
            _ => self.custom_name()?,
        };
        self.append_op(self.op.def, &[], Span::default());
        self.continue_op()
    }

    #[inline(always)]
    pub(super) fn append_op(&mut self, def: &'static OpDef, operands: &[Value], span: Span) -> Op {
        let block = self.place.block.expect("a region with an op has a block");
        let body = &mut self.module.bodies[self.place.body];
        self.op.id = body.create_op(def, operands, &[], span);
        body.append(block, self.op.id);
        self.op.id
    }

    /// Lets the pending op's form read on, to the next region or to the end of the op.
    pub(super) fn continue_op(&mut self) -> Parse {
        let form = self.op.form;
        let regions_done = self.op.regions_done;
        let next = form.read(self, regions_done)?;
        if regions_done == 0 {
            let id = self.op.id;
            let span = self.op_span();
            self.body().set_span(id, span);
            self.mark_line(span);
        }
        match next {
            Next::Region(start) => self.open_region(start),
            Next::End => self.finish_op(),
        }
    }

    /// The op's text so far, or up to its first region.
    pub fn op_span(&self) -> Span {
        match self.op.regions_done {
            0 => self.cursor.span_from(self.op.start),
            _ => self.module.bodies[self.place.body].span(self.op.id),
        }
    }

    fn result_names(&mut self) -> Parse {
        loop {
            let (label, span) = self.label("%")?;
            let count: u32 =
                if self.cursor.eat(":") { self.cursor.natural("a number of results")? } else { 1 };
            if count == 0 {
                return fail(span, "a name must stand for at least one result");
            }
            self.op.names.push(ResultName { label, span, count: count as usize });
            if !self.cursor.eat(",") {
                return self.cursor.expect("=");
            }
        }
    }

    fn generic_name(&mut self) -> Parse<&'static OpDef> {
        let start = self.cursor.position();
        let name = self.string_attr()?;
        let context = &self.module.context;
        let text = context[name].as_name().map_or("", |name| &context[name]);
        if text.is_empty() || text.contains('\0') {
            return fail(self.cursor.span_from(start), "this is no name for an op");
        }
        let text = text.to_owned();
        let text = self.current_name(&text, start);
        if let Some(def) = dialects::find(text) {
            return Ok(def);
        }
        if text.split_once('.').is_some_and(|(dialect, _)| CLOSED_DIALECTS.contains(&dialect)) {
            return Err(misspelt_op(text, self.cursor.span_from(start)).into());
        }
        self.set(OpRef::UNKNOWN_NAME, name);
        Ok(&builtin::UNKNOWN)
    }

    /// The name under which the op table has an op. It differs from the written name only for an op that MLIR has
    /// replaced.
    #[inline]
    fn current_name<'n>(&mut self, name: &'n str, start: usize) -> &'n str {
        if name == "arith.convertf" {
            self.tolerate(start, faults::LATER_SYNTAX);
        } else if name == "llvm.mlir.null" {
            self.tolerate(start, faults::OLD_NULL);
            return "llvm.mlir.zero";
        }
        name
    }

    #[inline]
    fn custom_name(&mut self) -> Parse<(&'static OpDef, &'static Form)> {
        let start = self.cursor.position();
        if !self.cursor.peek().is_ascii_alphabetic() && self.cursor.peek() != b'_' {
            let may_be_stray =
                self.suspended.is_empty() && self.op.names.is_empty() && self.cursor.peek() != b'}';
            return self.cursor.expected("an op").map_err(|error| {
                if may_be_stray && error.notes.is_empty() { error.help(STRAY_LINE).into() } else { error }
            });
        }
        let name = self.word();
        let name = self.current_name(name, start);
        let found = forms::find(name).or_else(|| {
            // Directly inside a function, func's ops need no prefix; nor do builtin's in a module.
            let in_function = self.suspended.last().is_some_and(|parent| parent.op.def == &func::FUNC);
            forms::find(&[if in_function { "func." } else { "builtin." }, name].concat())
        });
        match found {
            Some((def, form)) if !matches!(form, Form::Generic) => Ok((def, form)),
            _ => Err(self.unknown_op(name, self.cursor.span_from(start))),
        }
    }

    fn finish_op(&mut self) -> Parse {
        let id = self.op.id;
        let def = self.op.def;
        if !matches!(self.op.form, Form::Generic) {
            self.complete_custom_form()?;
        }
        if !self.op.attributes.is_empty() {
            let context = &self.module.context;
            self.op.attributes.retain(|entry| !has_no_effect(context, def, entry));
            self.module.bodies[self.place.body].set_attributes(id, self.op.attributes.iter().copied());
        }
        self.remember_op(self.op.name_start);
        self.skip_location()?;
        self.connect_uses();
        self.define_results(self.module.bodies[self.place.body].span(id))
    }

    /// Supplies what a custom form leaves out and the generic form would state: types, segment sizes and an empty
    /// body.
    fn complete_custom_form(&mut self) -> Parse {
        let def = self.op.def;
        for position in 0..self.op.uses.len() {
            let Use { ty, port, .. } = self.op.uses[position];
            if ty.is_none() {
                self.op.uses[position].ty = Some(self.infer(PortId::Operand(port))?);
            }
        }
        if self.op.results.len() < def.results.len() {
            for (position, port) in def.results.iter().enumerate() {
                if port.arity == Arity::One && self.written_type(PortId::Result(position)).is_none() {
                    let ty = self.infer(PortId::Result(position))?;
                    self.op.results.push((position, ty));
                }
            }
        }
        self.op.results.sort_by_key(|result| result.0);
        self.op.uses.sort_by_key(|operand| (operand.edge, operand.port));
        if def.has_segments() {
            let uses = || self.op.uses.iter().filter(|operand| operand.edge.is_none());
            let sizes = (0..def.operands.len())
                .map(|port| uses().filter(|operand| operand.port == port).count() as i128);
            self.set_numbers(Property::SEGMENTS.name, Type::I32, sizes.collect::<SmallVec<[_; 4]>>());
        }
        if def.is_isolated() && self.op.regions_done == 0 {
            self.module.add_body(self.place.body, self.op.id);
        }
        Ok(())
    }

    fn written_type(&self, port: PortId) -> Option<Type> {
        match port {
            PortId::Operand(port) => {
                self.op.uses.iter().find(|operand| operand.port == port && operand.edge.is_none())?.ty
            }
            PortId::Result(port) => self.op.results.iter().find(|&&(of, _)| of == port).map(|&(_, ty)| ty),
        }
    }

    /// The type that the port's rule demands, given the types that the text has.
    fn infer(&mut self, port: PortId) -> Parse<Type> {
        let def = self.op.def;
        let rule = match port {
            PortId::Operand(position) => def.operands[position].rule,
            PortId::Result(position) => def.results[position].rule,
        };
        let other = match rule {
            Rule::Is(ty) => return Ok(ty),
            Rule::Same(other) | Rule::BoolLike(other) | Rule::ElementOf(other) => other,
            _ => return fail(self.op_span(), format!("{} lacks the type of an operand or result", def.name)),
        };
        let other = self.written_type(other).map_or_else(|| self.infer(other), Ok)?;
        match rule {
            Rule::BoolLike(_) => Ok(self.context().with_scalar(other, Type::I1)),
            Rule::ElementOf(_) => self.module.context[other].element().map_or_else(
                || {
                    let written = self.module.context.show_type(other);
                    fail(
                        self.op_span(),
                        format!("{} needs a type with elements, such as memref<{written}>", def.name),
                    )
                },
                Ok,
            ),
            _ => Ok(other),
        }
    }

    /// Looks up the names that the op uses, and gives it its operands and its edges.
    fn connect_uses(&mut self) {
        let mut values: SmallVec<[Value; 8]> = SmallVec::new();
        for position in 0..self.op.uses.len() {
            values.push(self.resolve(self.op.uses[position]));
        }
        let op = &self.op;
        let body = &mut self.module.bodies[self.place.body];
        let mut end = op.uses.partition_point(|operand| operand.edge.is_none());
        body.set_operands(op.id, &values[..end]);
        for (edge, &target) in (0..).zip(&op.targets) {
            let start = end;
            end += op.uses[start..].iter().take_while(|argument| argument.edge == Some(edge)).count();
            body.add_edge(op.id, target, &values[start..end]);
        }
    }

    /// Creates the op's results, and binds the names before its `=` to them.
    #[inline(always)]
    pub(super) fn define_results(&mut self, op_span: Span) -> Parse {
        let id = self.op.id;
        let count = self.op.results.len();
        let named = self.op.names.iter().fold(0usize, |sum, name| sum.saturating_add(name.count));
        if named == 0 {
            let body = &mut self.module.bodies[self.place.body];
            self.op.results.iter().for_each(|&(_, ty)| _ = body.add_result(id, ty));
            return Ok(());
        }
        if named != count {
            let has = plural(count, "result");
            let names = plural(named, "name");
            return fail(op_span, format!("this op has {has}, but {names} before its '='"));
        }
        let mut position = 0;
        for name in 0..self.op.names.len() {
            let ResultName { label, span, count: members } = self.op.names[name];
            for member in 0..members as u32 {
                let value = self.define(label, member, span, self.op.results[position].1);
                self.body().attach_result(id, value);
                position += 1;
            }
        }
        Ok(())
    }
}

/// Whether the attribute gives a property its default. MLIR 22 also ignores `#llvm.overflow<nsw>`, unless it stands
/// among the properties of the generic form.
fn has_no_effect(context: &Context, def: &OpDef, entry: &NamedAttr) -> bool {
    let key = &context[entry.name];
    def.property(key).and_then(|property| property.default).is_some_and(|default| {
        let value = context.show_attr(entry.value);
        value == default || (def.is_llvm() && key == "overflowFlags" && value.starts_with("#llvm.overflow<"))
    })
}

pub(super) fn outside_a_function(span: Span) -> Box<Diagnostic> {
    crate::damage::outside_a_function(span, "func.func @main() { ... }")
}
