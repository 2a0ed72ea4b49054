//! Checking the `#llvm.*` attributes. They are kept as text and printed back, so they must be what MLIR reads.

use phiground_ir::dialects::llvm::{CALLING_CONVENTION, LINKAGE, TAIL_CALL};
use phiground_ir::{Alias, AttrKind, Diagnostic, MAX_NESTING, Span, nearest};

use super::Reader;
use super::llvm_schemas::{Holds, OTHER_NAMES, SCHEMAS, Schema};
use crate::cursor::{ByteSet, Cursor, Parse, fail, too_deep};

impl<'a> Reader<'a> {
    /// Checks the attribute that starts at the cursor with `#llvm.`, and those inside it. The cursor stays.
    pub(super) fn check_llvm_attribute(&self) -> Parse {
        let mut cursor = self.cursor;
        self.llvm_attribute(&mut cursor, 0).map(drop)
    }

    /// Checks the `<...>` at the cursor, which belongs to the attribute `name`. The cursor stays.
    pub(super) fn check_llvm_parameters(&self, name: &str) -> Parse {
        let mut cursor = self.cursor;
        self.parameters(name, &mut cursor, 0)
    }

    /// Moves past the attribute, and gives its name.
    fn llvm_attribute(&self, cursor: &mut Cursor<'a>, depth: usize) -> Parse<&'a str> {
        let (start, name) = (cursor.position(), cursor.run("#llvm.".len(), &ByteSet::WORD));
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
                cursor.quoted(true)?;
                cursor.expect("in")?;
                self.value(Holds::Text, cursor, depth)?;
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

    fn fields(&self, schema: &Schema, cursor: &mut Cursor<'a>, depth: usize) -> Parse {
        let (start, mut given) = (cursor.position(), Vec::new());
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
                let Some(&(_, holds)) = schema.fields.iter().find(|field| field.0 == key) else {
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
                (*cursor, current) = (ahead, Some((key, holds)));
            } else if current.is_none_or(|(key, _)| !LISTS.contains(&key)) {
                return cursor.expected("a field, as in name = value");
            }
            current.map_or(Ok(()), |(_, holds)| self.value(holds, cursor, depth))?;
        }
        match schema.fields[..schema.required].iter().find(|field| !given.contains(&field.0)) {
            Some((key, _)) => {
                fail(cursor.span_from(start - 1), format!("#llvm.{} needs the field {key}", schema.name))
            }
            None => Ok(()),
        }
    }

    fn value(&self, holds: Holds, cursor: &mut Cursor<'a>, depth: usize) -> Parse {
        let start = cursor.position();
        let name = match (holds, cursor.peek()) {
            (Holds::Text, b'"') => return cursor.quoted(true).map(drop),
            (Holds::Truth, b't' | b'f') => return expect_one_of(cursor, &["true", "false"]),
            (Holds::Words(words), _) => return expect_one_of(cursor, words),
            (Holds::Number, b'-' | b'0'..=b'9') => {
                cursor.take(&ByteSet::NAME);
                return Ok(());
            }
            (Holds::Word, b'"') => return cursor.quoted(true).map(drop),
            (Holds::Word, b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z') => {
                while !cursor.take(&ByteSet::WORD).is_empty() && cursor.eat("|") {}
                return Ok(());
            }
            (Holds::Any, b'd') if cursor.eat("distinct") => {
                cursor.expect("[")?;
                cursor.natural::<u64>("a number")?;
                cursor.expect("]")?;
                cursor.expect("<")?;
                return self.skip_value(cursor, depth).and_then(|()| cursor.expect(">"));
            }
            (Holds::Truth, b'0'..=b'9')
            | (Holds::Text | Holds::Truth, b'#')
            | (Holds::One(_) | Holds::OneOf(_), b'[') => return self.skip_value(cursor, depth),
            (Holds::Any, next) if !b",>".contains(&next) => return self.skip_value(cursor, depth),
            (Holds::One(name), b'<') => return self.parameters(name, cursor, depth + 1),
            (Holds::One(_) | Holds::OneOf(_), b'#') => {
                self.mentioned_attribute(cursor, depth)?.unwrap_or_default()
            }
            (Holds::Text, _) => return cursor.expected("a string"),
            (Holds::Number, _) => return cursor.expected("a number"),
            (Holds::Truth, _) => return cursor.expected("true or false"),
            (Holds::Word, _) => return cursor.expected("a named constant"),
            _ => return cursor.expected("an attribute"),
        };
        let wanted = match holds {
            Holds::One(wanted) if name != wanted => wanted,
            Holds::OneOf(starts) if !starts.iter().any(|start| name.starts_with(start)) => starts[0],
            _ => return Ok(()),
        };
        let wanted = if wanted == "di_" { "di_basic_type" } else { wanted };
        fail(
            cursor.span_from(start),
            format!("this field needs another kind of attribute, such as #llvm.{wanted}"),
        )
    }

    /// Moves past an alias, or the name of an attribute. For the llvm dialect, it gives the attribute's name.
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
                b'"' => _ = cursor.quoted(true)?,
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

/// The word may stand in quotes.
fn expect_one_of(cursor: &mut Cursor, words: &[&str]) -> Parse {
    let before = *cursor;
    let word = if cursor.peek() == b'"' { cursor.quoted(true)? } else { cursor.take(&ByteSet::NAME) };
    if words.contains(&word) { Ok(()) } else { before.expected(&format!("one of {}", words.join(", "))) }
}
