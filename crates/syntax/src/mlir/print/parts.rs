//! Printing the parts that forms are made of: values, types, successors and attributes.

use phiground_ir::table::Property;
use phiground_ir::{Block, BodyId, Edge, OpRef, Speller, Type, Value};

use super::Printer;
use crate::output::Print;

impl<'a> Printer<'a> {
    /// A writer of types, attributes and symbols into the output.
    #[inline]
    pub fn spell(&mut self) -> Speller<'_> {
        Speller::new(&self.module.context, &mut self.out.text)
    }

    /// Prints a space, unless a space or an opening bracket has just been printed.
    #[inline]
    pub fn gap(&mut self) -> &mut Self {
        let is_open = matches!(self.out.text.as_bytes().last(), Some(b' ' | b'(' | b'[' | b'<'));
        if is_open { self } else { self.put(" ") }
    }

    /// Prints a keyword or a piece of punctuation, with a space before it where MLIR has one.
    #[inline]
    pub fn token(&mut self, token: &str) -> &mut Self {
        match token.as_bytes()[0] {
            b',' | b'(' | b')' | b'[' | b']' | b'<' | b'>' => self.put(token),
            _ => self.gap().put(token),
        }
    }

    #[inline]
    pub(super) fn indent(&mut self, depth: usize) -> &mut Self {
        (0..depth).fold(self, |printer, _| printer.put("  "))
    }

    /// Goes on with the same op on another line.
    pub fn new_line(&mut self) -> &mut Self {
        let depth = self.depth;
        self.put("\n").indent(depth)
    }

    #[inline]
    pub fn value(&mut self, value: Value) -> &mut Self {
        self.value_of(self.body, value)
    }

    #[inline]
    pub fn value_of(&mut self, body: BodyId, value: Value) -> &mut Self {
        let start = self.out.position();
        if let Some(member) = self.names.write_value(body, value, &mut self.out) {
            self.put("#").number(member);
        }
        self.out.mark_value(start, body, value);
        self
    }

    /// Prints the definition of a value, and then `rest`, such as its type. Both are marked if a pass added the
    /// value.
    #[inline]
    pub fn defining(&mut self, value: Value, rest: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        let start = self.out.position();
        rest(self.value(value)).mark_if_new(start, value)
    }

    #[inline]
    fn mark_if_new(&mut self, start: usize, value: Value) -> &mut Self {
        if self.module.bodies[self.body].is_added_value(value) {
            self.out.mark_added(start);
        }
        self
    }

    #[inline]
    pub(super) fn result_names(&mut self, results: &[Value]) {
        if let [only] = *results {
            self.defining(only, |printer| printer).put(" = ");
            return;
        }
        let body = &self.module.bodies[self.body];
        self.list(super::names::groups(body, results), |printer, group| {
            let start = printer.out.position();
            printer.names.write_value(printer.body, group[0], &mut printer.out);
            printer.out.mark_value(start, printer.body, group[0]);
            if group.len() > 1 {
                printer.put(":").number(group.len());
            }
            printer.mark_if_new(start, group[0])
        });
        if !results.is_empty() {
            self.put(" = ");
        }
    }

    #[inline]
    pub fn values(&mut self, values: &[Value]) -> &mut Self {
        self.list(values, |printer, &value| printer.value(value))
    }

    /// Prints `%a, %b : i32, i64`.
    pub fn typed_values(&mut self, values: &[Value]) -> &mut Self {
        self.values(values).put(" : ").types_of(values)
    }

    pub fn block(&mut self, block: Block) -> &mut Self {
        self.names.write_block(self.body, block, &mut self.out);
        self
    }

    pub fn edge(&mut self, edge: Edge) -> &mut Self {
        let body = &self.module.bodies[self.body];
        self.block(body.target(edge));
        match body.edge_arguments(edge) {
            [] => self,
            _ if self.style == super::Style::Phis => self,
            arguments => {
                self.put("(").list(
                    arguments.iter().zip(body.arguments(body.target(edge))),
                    |printer, (&value, &to)| {
                        let start = printer.out.position();
                        printer.value(value).mark_if_new(start, to)
                    },
                );
                self.put(" : ").types_of(arguments).put(")")
            }
        }
    }

    #[inline]
    pub fn ty(&mut self, ty: Type) -> &mut Self {
        let text = &mut self.type_texts[ty];
        if text.is_empty() {
            Speller::new(&self.module.context, text).ty(ty);
        }
        self.out.put(text);
        self
    }

    #[inline]
    pub fn types_of(&mut self, values: &[Value]) -> &mut Self {
        self.list(self.module.bodies[self.body].types_of(values), Self::ty)
    }

    /// Prints `(i32, i32) -> i64`.
    pub fn signature_of(&mut self, inputs: &[Value], results: &[Value]) -> &mut Self {
        let results: smallvec::SmallVec<[Type; 4]> =
            self.module.bodies[self.body].types_of(results).collect();
        self.put("(").types_of(inputs).put(") -> ").spell().result_types(&results);
        self
    }

    /// Prints ` -> (i32)`, if there are results.
    pub fn arrow_results(&mut self, results: &[Value]) -> &mut Self {
        if results.is_empty() { self } else { self.put(" -> (").types_of(results).put(")") }
    }

    pub fn unit_keyword(&mut self, op: OpRef, keyword: &str) -> &mut Self {
        if op.flag(keyword) { self.put(" ").put(keyword) } else { self }
    }

    /// Prints the attributes that the form has not `shown` in some other way, if there are any.
    #[inline]
    pub fn attributes(&mut self, op: OpRef, shown: &[&str]) -> &mut Self {
        self.dictionary(op, " ", |name| belongs_in_dictionary(op, name, shown))
    }

    pub fn attributes_after_keyword(&mut self, op: OpRef, shown: &[&str]) -> &mut Self {
        self.dictionary(op, " attributes ", |name| belongs_in_dictionary(op, name, shown))
    }

    #[inline]
    pub fn dictionary(&mut self, op: OpRef, before: &str, is_wanted: impl Fn(&str) -> bool) -> &mut Self {
        let attributes = op.body.attributes(op.op).iter().copied();
        let mut wanted = attributes.filter(|entry| is_wanted(&op.context[entry.name])).peekable();
        if wanted.peek().is_some() {
            self.put(before).spell().dictionary(wanted);
        }
        self
    }
}

fn belongs_in_dictionary(op: OpRef, name: &str, shown: &[&str]) -> bool {
    !(shown.contains(&name) || name == Property::SEGMENTS.name && op.def().has_segments())
}
