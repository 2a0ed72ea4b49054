//! Reading the parts that forms are made of: operands, types, successors and attributes.
//!
//! Most methods add what they read to the pending op. A *port* is a named group of operands or results in the op's
//! row, and is given by its position there.

use phiground_ir::table::PortId;
use phiground_ir::{Attr, Context, Label, Span, Type, TypeKind, plural};

use super::op::Use;
use super::{Argument, Reader};
use crate::cursor::{ByteSet, Cursor, Parse, fail};
use crate::labels::{label_for, plain_label};

impl<'a> Reader<'a> {
    #[inline]
    pub fn word(&mut self) -> &'a str {
        self.cursor.take(&ByteSet::WORD)
    }

    /// Expects each of the tokens in turn.
    pub fn tokens(&mut self, tokens: &[&str]) -> Parse {
        tokens.iter().try_for_each(|token| self.cursor.expect(token))
    }

    /// Reads items between commas, and the token that closes their list.
    pub fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Parse<T>) -> Parse<Vec<T>> {
        let mut items = Vec::new();
        while !self.cursor.eat(close) {
            if !items.is_empty() && !self.cursor.eat(",") {
                return self.cursor.expected(&format!("',' or '{close}'"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Reads `%name` or `^name`.
    #[inline]
    pub(super) fn label(&mut self, sigil: &str) -> Parse<(Label, Span)> {
        label(&mut self.cursor, &mut self.module.context, sigil)
    }

    /// Reads the name of a region's argument.
    pub fn argument(&mut self, ty: Type) -> Parse<Argument> {
        self.label("%").map(|(label, span)| Argument { label, span, ty })
    }

    pub fn typed_argument(&mut self) -> Parse<Argument> {
        let argument = self.argument(Type::NONE)?;
        self.cursor.expect(":")?;
        Ok(Argument { ty: self.ty()?, ..argument })
    }

    #[inline]
    pub fn operand(&mut self, port: usize) -> Parse {
        let (label, mut span) = self.label("%")?;
        let mut member = 0;
        if self.cursor.peek() == b'#' && self.cursor.peek_at(1).is_ascii_digit() {
            self.cursor.advance(1);
            member = self.cursor.natural("the number of a result")?;
            span = self.cursor.span_from(span.from as usize);
        }
        self.op.uses.push(Use { label, member, span, port, edge: None, ty: None });
        Ok(())
    }

    /// Reads zero or more operands between commas. A comma that no value follows is left for the caller.
    #[inline]
    pub fn operands(&mut self, port: usize) -> Parse {
        let mut ahead = self.cursor;
        while ahead.peek() == b'%' {
            self.cursor = ahead;
            self.operand(port)?;
            ahead = self.cursor;
            if !ahead.eat(",") {
                break;
            }
        }
        Ok(())
    }

    /// Reads one type for each operand of the port that has none yet.
    #[inline]
    pub fn operand_types(&mut self, port: usize) -> Parse {
        self.types_from(0, port)
    }

    fn types_from(&mut self, first_use: usize, port: usize) -> Parse {
        let mut is_first = true;
        for position in first_use..self.op.uses.len() {
            if self.op.uses[position].port == port && self.op.uses[position].ty.is_none() {
                if !is_first && !self.cursor.eat(",") {
                    return fail(
                        self.op.uses[position].span,
                        "each value needs a type, but this one has none",
                    );
                }
                is_first = false;
                self.op.last_type = self.cursor.position();
                self.op.uses[position].ty = Some(self.ty()?);
            }
        }
        Ok(())
    }

    /// Reads `%a, %b : i32, i64`.
    pub fn typed_operands(&mut self, port: usize) -> Parse {
        let first_use = self.op.uses.len();
        self.operands(port)?;
        if self.op.uses.len() > first_use {
            self.cursor.expect(":")?;
        }
        self.types_from(first_use, port)
    }

    /// Reads `^next`, and adds that block to the op's targets.
    pub fn successor(&mut self) -> Parse {
        let (label, span) = self.label("^")?;
        let block = self.block_named(label, span);
        self.op.targets.push(block);
        Ok(())
    }

    /// Reads `^next` or `^next(%a : i32)`.
    pub fn edge(&mut self) -> Parse {
        let edge = self.op.targets.len() as u32;
        let first_use = self.op.uses.len();
        self.successor()?;
        if !self.cursor.eat("(") {
            return Ok(());
        }
        self.typed_operands(0)?;
        self.op.uses[first_use..].iter_mut().for_each(|argument| argument.edge = Some(edge));
        self.cursor.expect(")")
    }

    /// Reads a function type as the types of two ports, where `None` means all operands or all results.
    pub fn signature_of(&mut self, inputs: Option<PortId>, results: Option<PortId>) -> Parse<Type> {
        let before = self.cursor;
        let ty = self.ty()?;
        let TypeKind::Function { inputs: input_types, results: result_types } =
            self.module.context[ty].clone()
        else {
            return before.expected("a function type such as (i32) -> i64");
        };
        self.assign_types(inputs, &input_types, before.position())?;
        let port = if let Some(PortId::Result(position)) = results { position } else { 0 };
        self.op.results.extend(result_types.iter().map(|&ty| (port, ty)));
        Ok(ty)
    }

    /// Gives `types`, which have been read since `start`, to the operands that have none yet. With a port, only the
    /// operands of that port count.
    pub fn assign_types(&mut self, port: Option<PortId>, types: &[Type], start: usize) -> Parse {
        let is_waiting = |operand: &Use| {
            operand.ty.is_none() && port.is_none_or(|port| port == PortId::Operand(operand.port))
        };
        let count = self.op.uses.iter().filter(|operand| is_waiting(operand)).count();
        if count != types.len() {
            let message =
                format!("this lists {} for {}", plural(types.len(), "type"), plural(count, "value"));
            return fail(self.cursor.span_from(start), message);
        }
        for (operand, &ty) in self.op.uses.iter_mut().filter(|operand| is_waiting(operand)).zip(types) {
            operand.ty = Some(ty);
        }
        Ok(())
    }

    /// Reads `-> i32` or `-> (i32, i64)`, if it is there.
    pub fn arrow_results(&mut self) -> Parse {
        if self.cursor.eat("->") {
            let types = self.result_types()?;
            self.op.results.extend(types.into_iter().map(|ty| (0, ty)));
        }
        Ok(())
    }

    /// Whether a dictionary or a region comes next, and not the `{-#` of the file's resources.
    #[inline]
    pub fn at_brace(&self) -> bool {
        self.cursor.peek() == b'{' && self.cursor.peek_at(1) != b'-'
    }

    /// Reads `{name = value, ...}`, if it is there.
    #[inline]
    pub fn attributes(&mut self) -> Parse {
        if self.at_brace() {
            let mut attributes = std::mem::take(&mut self.op.attributes);
            self.dictionary_entries(&mut attributes)?;
            self.op.attributes = attributes;
        }
        Ok(())
    }

    /// Reads `attributes {name = value, ...}`, if it is there.
    pub fn attributes_after_keyword(&mut self) -> Parse {
        match self.cursor.eat("attributes") {
            true if self.cursor.peek() != b'{' => self.cursor.expected("'{'"),
            true => self.attributes(),
            false => Ok(()),
        }
    }

    /// Reads a keyword that stands for the unit attribute of the same name, if it is there.
    pub fn unit_keyword(&mut self, keyword: &str) {
        if self.cursor.eat(keyword) {
            self.set(keyword, Attr::UNIT);
        }
    }

    /// Gives the pending op an attribute, in place of any earlier one with that key.
    #[inline]
    pub fn set(&mut self, key: &str, value: Attr) {
        let attribute = self.module.context.named_attr(key, value);
        self.op.attributes.retain(|earlier| earlier.name != attribute.name);
        self.op.attributes.push(attribute);
    }

    pub fn set_type(&mut self, key: &str, ty: Type) {
        let attr = self.context().type_attr(ty);
        self.set(key, attr);
    }

    pub fn set_numbers(&mut self, key: &str, element: Type, numbers: impl IntoIterator<Item = i128>) {
        let attr = self.context().dense_array_attr(element, numbers);
        self.set(key, attr);
    }
}

#[inline(always)]
pub(super) fn label(cursor: &mut Cursor, context: &mut Context, sigil: &str) -> Parse<(Label, Span)> {
    let start = cursor.position();
    match plain_label(cursor, 1, context) {
        Some((label, length)) if cursor.peek() == sigil.as_bytes()[0] => {
            cursor.advance(length);
            Ok((label, Span::new(start, start + length)))
        }
        _ => unusual_label(cursor, context, sigil),
    }
}

/// Reads a label that `plain_label` has declined, such as `%007`, or says why there is none.
#[cold]
fn unusual_label(cursor: &mut Cursor, context: &mut Context, sigil: &str) -> Parse<(Label, Span)> {
    let set = if cursor.peek_at(1).is_ascii_digit() { &ByteSet::DIGITS } else { &ByteSet::NAME };
    let start = cursor.position();
    let name = cursor.run(1, set);
    if cursor.peek() != sigil.as_bytes()[0] || name.is_empty() {
        return cursor.expected(if sigil == "%" { "a value such as %x" } else { "a block such as ^next" });
    }
    if ByteSet::WORD.has(cursor.peek_at(1 + name.len())) {
        let span = Span::new(start, start + 1 + cursor.run(1, &ByteSet::NAME).len());
        return fail(span, "a name that starts with a digit may have digits only");
    }
    cursor.advance(1 + name.len());
    Ok((label_for(context, name), cursor.span_from(start)))
}
