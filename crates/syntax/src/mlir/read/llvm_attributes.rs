//! Checking the `#llvm.*` attributes against their schemas.
//!
//! The attributes are kept as text and printed back, so a fault in one would pass into our output unnoticed. The
//! checks work on a copy of the cursor and build nothing.

use phiground_ir::dialects::llvm::{CALLING_CONVENTION, LINKAGE, TAIL_CALL};
use phiground_ir::{Alias, AttrKind, Diagnostic, MAX_NESTING, Span, nearest};

use super::Reader;
use super::llvm_schemas::{FieldKind, OTHER_NAMES, SCHEMAS, Schema};
use crate::cursor::{ByteSet, Cursor, Parse, fail, too_deep};

impl<'a> Reader<'a> {
    /// Checks the attribute that starts at the cursor with `#llvm.`, and those inside it, without moving the
    /// cursor.
    pub(super) fn check_llvm_attribute(&self) -> Parse {
        let mut cursor = self.cursor;
        self.llvm_attribute(&mut cursor, 0).map(drop)
    }

    /// Checks the `<...>` at the cursor, which belongs to the attribute `name`, without moving the cursor.
    pub(super) fn check_llvm_parameters(&self, name: &str) -> Parse {
        let mut cursor = self.cursor;
        self.parameters(name, &mut cursor, 0)
    }

    /// Moves past the attribute, and gives its name.
    fn llvm_attribute(&self, cursor: &mut Cursor<'a>, depth: usize) -> Parse<&'a str> {
        let start = cursor.position();
        let name = cursor.run("#llvm.".len(), &ByteSet::WORD);
        cursor.advance("#llvm.".len() + name.len());
        let names = || SCHEMAS.iter().map(|schema| schema.name).chain(OTHER_NAMES.iter().copied());
        if !names().any(|known| known == name) {
            let error =
                Diagnostic::error(cursor.span_from(start), format!("there is no attribute #llvm.{name}"));
            let near = nearest(name, names()).map(|near| format!("did you mean #llvm.{near}?"));
            return Err(near.into_iter().fold(error, Diagnostic::help).into());
        }
        if cursor.peek() == b'<' && cursor.is_adjacent() {
            self.parameters(name, cursor, depth)?;
        }
        Ok(name)
    }

    /// Moves past the `<...>` of the attribute `name`.
    fn parameters(&self, name: &str, cursor: &mut Cursor<'a>, depth: usize) -> Parse {
        let start = cursor.position();
        if depth > MAX_NESTING {
            return too_deep(Span::new(start, start + 1));
        }
        cursor.expect("<")?;
        match name {
            "linkage" => expect_one_of(cursor, LINKAGE.words())?,
            "cconv" => expect_one_of(cursor, CALLING_CONVENTION.words())?,
            "tailcallkind" => expect_one_of(cursor, TAIL_CALL.words())?,
            "framePointerKind" => {
                expect_one_of(cursor, &["none", "non-leaf", "non-leaf-no-reserve", "all", "reserved"])?
            }
            "uwtableKind" => expect_one_of(cursor, &["none", "sync", "async"])?,
            "di_file" if cursor.peek() == b'"' => {
                cursor.quoted()?;
                cursor.expect("in")?;
                self.value(FieldKind::Text, cursor, depth)?;
            }
            _ => match SCHEMAS.iter().find(|schema| schema.name == name) {
                Some(schema) => self.fields(schema, cursor, depth)?,
                None => {
                    self.skip_value(cursor, depth)?;
                    while cursor.eat(",") {
                        self.skip_value(cursor, depth)?;
                    }
                }
            },
        }
        cursor.expect(">")
    }

    /// Moves past `key = value, ...`, up to the closing `>`.
    fn fields(&self, schema: &Schema, cursor: &mut Cursor<'a>, depth: usize) -> Parse {
        let start = cursor.position();
        let mut given = Vec::new();
        // A list has no brackets, so after a comma comes the next item or the next field.
        let mut current = None;
        while cursor.peek() != b'>' {
            if current.is_some() {
                cursor.expect(",")?;
            }
            let mut ahead = *cursor;
            let key = ahead.take(&ByteSet::WORD);
            let span = ahead.span_from(cursor.position());
            if ahead.eat("=") {
                let Some(&(_, kind)) = schema.fields.iter().find(|field| field.0 == key) else {
                    let error = Diagnostic::error(span, format!("#llvm.{} has no field {key}", schema.name));
                    let near = nearest(key, schema.fields.iter().map(|field| field.0));
                    return Err(near
                        .map(|near| format!("did you mean {near}?"))
                        .into_iter()
                        .fold(error, Diagnostic::help)
                        .into());
                };
                if given.contains(&key) {
                    return fail(span, format!("the field {key} is given twice"));
                }
                given.push(key);
                *cursor = ahead;
                current = Some((key, kind));
            } else if current.is_none_or(|(key, _)| !LISTS.contains(&key)) {
                return cursor.expected("a field, as in name = value");
            }
            current.map_or(Ok(()), |(_, kind)| self.value(kind, cursor, depth))?;
        }
        match schema.fields[..schema.required].iter().find(|field| !given.contains(&field.0)) {
            Some((key, _)) => {
                fail(cursor.span_from(start - 1), format!("#llvm.{} needs the field {key}", schema.name))
            }
            None => Ok(()),
        }
    }

    /// Moves past the value of a field, or one item of it if the field is a list.
    fn value(&self, kind: FieldKind, cursor: &mut Cursor<'a>, depth: usize) -> Parse {
        let start = cursor.position();
        let name = match (kind, cursor.peek()) {
            (FieldKind::Text, b'"') => return cursor.quoted().map(drop),
            (FieldKind::Bool, b't' | b'f') => return expect_one_of(cursor, &["true", "false"]),
            (FieldKind::Words(words), _) => return expect_one_of(cursor, words),
            (FieldKind::Number, b'-' | b'0'..=b'9') => {
                cursor.take(&ByteSet::NAME);
                return Ok(());
            }
            (FieldKind::Word, b'"') => return cursor.quoted().map(drop),
            (FieldKind::Word, b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z') => {
                while !cursor.take(&ByteSet::WORD).is_empty() && cursor.eat("|") {}
                return Ok(());
            }
            (FieldKind::Any, b'd') if cursor.eat("distinct") => {
                cursor.expect("[")?;
                cursor.natural::<u64>("a number")?;
                cursor.expect("]")?;
                cursor.expect("<")?;
                return self.skip_value(cursor, depth).and_then(|()| cursor.expect(">"));
            }
            (FieldKind::Bool, b'0'..=b'9')
            | (FieldKind::Text | FieldKind::Bool, b'#')
            | (FieldKind::One(_) | FieldKind::OneOf(_), b'[') => return self.skip_value(cursor, depth),
            (FieldKind::Any, next) if !b",>".contains(&next) => return self.skip_value(cursor, depth),
            (FieldKind::One(name), b'<') => return self.parameters(name, cursor, depth + 1),
            (FieldKind::One(_) | FieldKind::OneOf(_), b'#') => {
                self.mentioned_attribute(cursor, depth)?.unwrap_or_default()
            }
            (FieldKind::Text, _) => return cursor.expected("a string"),
            (FieldKind::Number, _) => return cursor.expected("a number"),
            (FieldKind::Bool, _) => return cursor.expected("true or false"),
            (FieldKind::Word, _) => return cursor.expected("a named constant"),
            _ => return cursor.expected("an attribute"),
        };
        let wanted = match kind {
            FieldKind::One(wanted) if name != wanted => wanted,
            FieldKind::OneOf(starts) if !starts.iter().any(|start| name.starts_with(start)) => starts[0],
            _ => return Ok(()),
        };
        let wanted = if wanted == "di_" { "di_basic_type" } else { wanted };
        fail(
            cursor.span_from(start),
            format!("this field needs another kind of attribute, such as #llvm.{wanted}"),
        )
    }

    /// Moves past an alias or an attribute that starts with `#`. If it is or stands for an attribute of the llvm
    /// dialect, returns that attribute's name.
    fn mentioned_attribute<'s>(&'s self, cursor: &mut Cursor<'a>, depth: usize) -> Parse<Option<&'s str>> {
        if cursor.rest().starts_with(b"#llvm.") {
            return self.llvm_attribute(cursor, depth + 1).map(Some);
        }
        let start = cursor.position();
        cursor.advance(1 + cursor.run(1, &ByteSet::NAME).len());
        let name = cursor.text_from(start);
        if name.contains('.') || cursor.peek() == b'<' && cursor.is_adjacent() {
            return Ok(None);
        }
        let context = &self.module.context;
        Ok(match self.aliases.resolve(name, cursor.span_from(start))? {
            Alias::Attr(attr) if let AttrKind::Opaque { text, .. } = context[attr] => {
                context[text].strip_prefix("#llvm.").and_then(|rest| rest.split('<').next())
            }
            _ => None,
        })
    }

    /// Moves to the next comma or closing bracket outside any brackets, checking the attributes on the way.
    pub(super) fn skip_value(&self, cursor: &mut Cursor<'a>, depth: usize) -> Parse {
        let mut open = 0usize;
        loop {
            match cursor.peek() {
                b',' | b'>' | b')' | b']' | b'}' if open == 0 => return Ok(()),
                _ if cursor.at_end() => return cursor.expected("'>'"),
                b'"' => _ = cursor.quoted()?,
                b'#' | b'!' => _ = self.mentioned_attribute(cursor, depth)?,
                b'-' if cursor.eat("->") => {}
                next => {
                    open = open + usize::from(b"<([{".contains(&next)) - usize::from(b">)]}".contains(&next));
                    if cursor.take(&ByteSet::WORD).is_empty() {
                        cursor.skip_char();
                    }
                }
            }
        }
    }
}

/// The fields that hold lists.
const LISTS: &[&str] = &["types", "elements", "retainedNodes", "annotations", "parallelAccesses"];

/// Moves past one of the words, which may stand in quotes.
fn expect_one_of(cursor: &mut Cursor, words: &[&str]) -> Parse {
    let before = *cursor;
    let word = if cursor.peek() == b'"' { cursor.quoted()? } else { cursor.take(&ByteSet::NAME) };
    if words.contains(&word) { Ok(()) } else { before.expected(&format!("one of {}", words.join(", "))) }
}
