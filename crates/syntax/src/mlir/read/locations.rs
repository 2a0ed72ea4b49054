//! Locations, such as `loc("file.c":3:7)`. They are left out of the output, unless an attribute mentions one.

use phiground_ir::{Diagnostic, MAX_NESTING, Reference, Span};
use rustc_hash::FxHashMap;

use super::Reader;
use crate::cursor::{ByteSet, Cursor, Parse, fail};

const REMEDY: &str = "we leave all locations out";

#[derive(Default)]
pub struct Locations<'a> {
    /// The first fault in any location.
    fault: Option<Box<Diagnostic>>,
    /// The aliases that stand for the whole location of an op. Only these may be defined further down.
    awaited: FxHashMap<&'a str, Span>,
}

impl<'a> Reader<'a> {
    /// Moves past `loc(...)`, if it is there.
    #[inline(always)]
    pub fn skip_location(&mut self) -> Parse {
        if self.cursor.eat("loc") { self.skip_trailing_location() } else { Ok(()) }
    }

    fn skip_trailing_location(&mut self) -> Parse {
        if self.cursor.peek() != b'(' {
            return self.cursor.expected("'('");
        }
        let mut ahead = self.cursor;
        ahead.advance(1);
        if let Some((name, span)) = alias_name(&mut ahead)
            && ahead.eat(")")
        {
            self.locations.awaited.entry(name).or_insert(span);
            self.cursor = ahead;
            return Ok(());
        }
        match self.check_location() {
            Some(after) => self.cursor = after,
            None => self.bracketed(None)?,
        }
        Ok(())
    }

    /// Checks the `(...)` that follows `loc` at the cursor, and returns a cursor past it. Only the first fault is
    /// noted: from then on nothing is checked, and the result is `None`.
    pub(super) fn check_location(&mut self) -> Option<Cursor<'a>> {
        let mut cursor = self.cursor;
        if self.locations.fault.is_none() {
            self.locations.fault = self.location_in_parentheses(&mut cursor, 0).err();
        }
        self.locations.fault.is_none().then_some(cursor)
    }

    /// Reports the first fault in a location. The fault is tolerated if no location will be printed.
    pub(super) fn report_faulty_location(&mut self) {
        let awaited = &self.locations.awaited;
        let undefined =
            awaited.iter().filter(|(name, _)| !self.aliases.has(name)).min_by_key(|alias| alias.1);
        if let Some((name, &span)) = undefined {
            let fault = format!("the alias {name} is not defined");
            self.diagnostics.push(Diagnostic::tolerated(Reference::Mlir, span, fault, REMEDY));
        }
        self.diagnostics.extend(self.locations.fault.take().map(|fault| {
            if self.aliases.locations_are_used {
                *fault
            } else {
                Diagnostic::tolerated(Reference::Mlir, fault.span, fault.message, REMEDY)
            }
        }));
    }

    fn location_in_parentheses(&self, cursor: &mut Cursor<'a>, depth: usize) -> Parse {
        cursor.expect("(")?;
        self.location(cursor, depth + 1)?;
        cursor.expect(")")
    }

    fn location(&self, cursor: &mut Cursor<'a>, depth: usize) -> Parse {
        // MLIR has no limit on nesting, so deeper locations are passed over unchecked instead of being refused.
        if depth > MAX_NESTING {
            return self.skip_value(cursor, 0);
        }
        if let Some((name, span)) = alias_name(cursor) {
            return if self.aliases.has(name) {
                Ok(())
            } else {
                fail(span, format!("the alias {name} is not defined above"))
            };
        }
        match cursor.peek() {
            b'#' => self.skip_value(cursor, depth),
            b'"' => {
                cursor.quoted()?;
                if cursor.peek() == b'(' {
                    self.location_in_parentheses(cursor, depth)
                } else {
                    position_in_file(cursor)
                }
            }
            _ if cursor.eat("unknown") => Ok(()),
            _ if cursor.eat("callsite") => {
                cursor.expect("(")?;
                self.location(cursor, depth + 1)?;
                // At the limit, passing over the callee has also passed over `at` and the caller.
                if depth < MAX_NESTING || cursor.peek() != b')' {
                    cursor.expect("at")?;
                    self.location(cursor, depth + 1)?;
                }
                cursor.expect(")")
            }
            _ if cursor.eat("fused") => {
                if cursor.eat("<") {
                    self.skip_value(cursor, 0)?;
                    cursor.expect(">")?;
                }
                cursor.expect("[")?;
                while cursor.peek() != b']' {
                    self.location(cursor, depth + 1)?;
                    if !cursor.eat(",") {
                        break;
                    }
                }
                cursor.expect("]")
            }
            _ => cursor.expected("a location"),
        }
    }
}

/// Moves past `#name`, if it comes next and is an alias rather than the attribute of a dialect.
fn alias_name<'a>(cursor: &mut Cursor<'a>) -> Option<(&'a str, Span)> {
    let start = cursor.position();
    let name = cursor.run(1, &ByteSet::NAME);
    if cursor.peek() != b'#'
        || name.is_empty()
        || name.contains('.')
        || cursor.peek_at(1 + name.len()) == b'<'
    {
        return None;
    }
    cursor.advance(1 + name.len());
    Some((cursor.text_from(start), cursor.span_from(start)))
}

/// Reads `:line:column to line:column`, or a shorter form of that.
fn position_in_file(cursor: &mut Cursor) -> Parse {
    for what in ["a line", "a column"] {
        if !cursor.eat(":") {
            return Ok(());
        }
        cursor.natural::<u32>(what)?;
    }
    if cursor.eat("to") {
        cursor.take(&ByteSet::DIGITS);
        cursor.expect(":")?;
        cursor.natural::<u32>("a column")?;
    }
    Ok(())
}
