//! The syntax of metadata nodes: tuples such as `!{i32 1, !7}`, and specialised nodes such as `!DIFile(...)`.

use phiground_ir::{Diagnostic, Span, Type};

use super::schema::{self, ConstantFamily, FieldKind, NODE_KINDS, NodeKind};
use crate::cursor::{ByteSet, Parse, fail};
use crate::llvm::read::literals::Number;
use crate::llvm::read::{Reader, suggesting};

/// An operand of a tuple, in as much detail as the rules for attachments need.
#[derive(Clone, Copy, PartialEq)]
pub enum Operand<'a> {
    Null,
    /// A node that has a number.
    Node(u32),
    /// A node that is written in place.
    Inline,
    Text(&'a str),
    Integer(Type, i128),
    OtherConstant,
}

impl<'a> Reader<'a> {
    /// Reads `!7`, `!"text"`, `!{...}` or `!Kind(...)`. The operands of a tuple go to `operands`.
    pub(super) fn node(&mut self, is_distinct: bool, operands: &mut Vec<Operand<'a>>) -> Parse<Operand<'a>> {
        let start = self.cursor.position();
        if self.cursor.peek() != b'!' {
            return self.cursor.expected("metadata, such as !7");
        }
        if self.cursor.peek_at(1).is_ascii_digit() {
            let (number, length) = self.mention_metadata(start);
            self.cursor.advance(length);
            return Ok(Operand::Node(number));
        }
        self.cursor.advance(1);
        match self.cursor.peek() {
            b'"' => return self.cursor.quoted().map(Operand::Text),
            b'0'..=b'9' => {
                let number = self.cursor.natural("the number of a node")?;
                self.links.metadata_mentions.push((number, self.cursor.span_from(start)));
                return Ok(Operand::Node(number));
            }
            b'{' => self.nested(|this| this.tuple_operands(operands))?,
            _ => self.nested(|this| this.specialised_node(is_distinct, start))?,
        }
        Ok(Operand::Inline)
    }

    fn tuple_operands(&mut self, operands: &mut Vec<Operand<'a>>) -> Parse {
        self.cursor.expect("{")?;
        self.list("}", |this| this.node_operand().map(|operand| operands.push(operand)))
    }

    fn node_operand(&mut self) -> Parse<Operand<'a>> {
        if self.cursor.peek() == b'!' {
            return self.node(false, &mut Vec::new());
        }
        if self.cursor.eat("null") {
            return Ok(Operand::Null);
        }
        let start = self.cursor.position();
        let ty = self.ty()?;
        if self.is_metadata(ty) {
            return fail(self.cursor.span_from(start), "the word metadata no longer stands inside a node");
        }
        match self.number(ty)? {
            Some(Number::Bits(value)) if self.module.context[ty].int_width().is_some() => {
                Ok(Operand::Integer(ty, value))
            }
            Some(_) => Ok(Operand::OtherConstant),
            None => self.kept_constant_of(ty).map(|()| Operand::OtherConstant),
        }
    }

    fn specialised_node(&mut self, is_distinct: bool, start: usize) -> Parse {
        let name = self.cursor.take(&ByteSet::WORD);
        let span = self.cursor.span_from(start);
        if name == "DIExpression" {
            self.cursor.expect("(")?;
            return self.list(")", |this| {
                if this.cursor.peek_word().starts_with("DW_ATE_") {
                    this.word_of(&schema::ENCODINGS)
                } else {
                    this.word_of(&schema::OPERATIONS)
                }
            });
        }
        let Some(kind) = NODE_KINDS.iter().find(|kind| kind.name == name) else {
            let error = Diagnostic::error(span, format!("there is no kind of node !{name}"));
            return Err(suggesting(error, "!", name, NODE_KINDS.iter().map(|kind| kind.name)));
        };
        // Bit `n` is set once the kind's field `n` has been given.
        let mut given = 0u32;
        self.cursor.expect("(")?;
        self.list(")", |this| this.field(kind, &mut given))?;

        let has = |field: &str| {
            kind.fields.iter().position(|&name| name == field).is_some_and(|at| given >> at & 1 == 1)
        };
        let missing = match name {
            _ if (given.trailing_ones() as usize) < kind.required => {
                Some(kind.fields[given.trailing_ones() as usize])
            }
            "DICompileUnit" if !has("language") && !has("sourceLanguageName") => Some("language"),
            "DIFile" if has("checksum") != has("checksumkind") => {
                Some(if has("checksum") { "checksumkind" } else { "checksum" })
            }
            _ => None,
        };
        if let Some(field) = missing {
            return fail(span, format!("!{name} needs the field {field}"));
        }
        let is_unique = match name {
            "DICompileUnit" | "DIAssignID" => true,
            "DISubprogram" => self.cursor.text_from(start).contains("DISPFlagDefinition"),
            _ => false,
        };
        if is_unique && !is_distinct {
            fail(span, format!("this !{name} needs the word distinct before it"))
        } else {
            Ok(())
        }
    }

    fn field(&mut self, kind: &NodeKind, given: &mut u32) -> Parse {
        let start = self.cursor.position();
        let field = self.cursor.peek_word();
        let span = Span::new(start, start + field.len());
        if field.is_empty() || self.cursor.peek_at(field.len()) != b':' {
            return self.cursor.expected("a field and its colon, such as line:");
        }
        let Some(position) = kind.fields.iter().position(|&name| name == field) else {
            let error = Diagnostic::error(span, format!("!{} has no field {field}", kind.name));
            return Err(suggesting(error, "", field, kind.fields));
        };
        if *given >> position & 1 == 1 {
            return fail(span, format!("the field {field} is given twice"));
        }
        *given |= 1 << position;
        self.cursor.advance(field.len() + 1);
        match schema::field_kind(kind.name, field) {
            _ if field == "operands" => self.tuple_operands(&mut Vec::new()),
            FieldKind::Unsigned(most) => {
                if self.cursor.natural::<u64>("a number that is not negative")? > most {
                    fail(self.cursor.span_from(start), format!("the field {field} is at most {most}"))
                } else {
                    Ok(())
                }
            }
            FieldKind::Signed => self.signed_digits(),
            FieldKind::NumberOrOperand if matches!(self.cursor.peek(), b'-' | b'0'..=b'9') => {
                self.signed_digits()
            }
            FieldKind::Bool if self.cursor.eat("true") || self.cursor.eat("false") => Ok(()),
            FieldKind::Bool => self.cursor.expected("true or false"),
            FieldKind::Text => self.cursor.quoted().map(drop),
            FieldKind::PresentOperand if self.cursor.eat("null") => {
                fail(self.cursor.span_from(start), format!("the field {field} cannot be null"))
            }
            FieldKind::Operand | FieldKind::PresentOperand | FieldKind::NumberOrOperand => {
                self.node_operand().map(drop)
            }
            FieldKind::Word(family) => self.word_of(family),
            FieldKind::Flags(family) => {
                self.word_of(family)?;
                while self.cursor.eat("|") {
                    self.word_of(family)?;
                }
                Ok(())
            }
        }
    }

    fn signed_digits(&mut self) -> Parse {
        self.cursor.eat("-");
        match self.cursor.take(&ByteSet::DIGITS) {
            "" => self.cursor.expected("a number"),
            _ => Ok(()),
        }
    }

    /// Reads a named constant of the family, or a number in its place.
    fn word_of(&mut self, family: &ConstantFamily) -> Parse {
        let word = self.cursor.peek_word();
        if self.cursor.peek().is_ascii_digit() {
            return self.cursor.natural::<u64>("a number").map(drop);
        }
        if !family.has(word) {
            let known = || family.endings.iter().map(|ending| [family.prefix, ending].concat());
            let wanted =
                format!("a constant such as {}", known().next().unwrap_or(format!("{}...", family.prefix)));
            return self.cursor.expected(&wanted).map_err(|error| suggesting(*error, "", word, known()));
        }
        self.cursor.advance(word.len());
        Ok(())
    }
}
