//! Aliases, and the text that is kept without being interpreted.
//!
//! The types and attributes of other dialects, locations and resources are *kept*: their text is stored, and
//! printed back as it was. An *alias* is a name such as `!pair` or `#map` that the top of the file defines for a
//! type or an attribute. The two meet because kept text may mention an alias, whose definition must then be printed
//! too.

use phiground_ir::{Alias, Attr, AttrKind, Context, Diagnostic, Span, Type, TypeKind, nearest};
use rustc_hash::FxHashMap;

use super::Reader;
use crate::cursor::{ByteSet, Parse, fail, is_space};
use crate::expansion::Expansion;
use crate::mlir::faults;

/// What the text has said of one alias.
#[derive(Clone, Copy)]
struct AliasDefinition {
    alias: Alias,
    span: Span,
    /// How many bytes each mention adds to the output, if the printer spells the alias out. Otherwise zero.
    expanded_bytes: usize,
    /// What the alias points at, if it is a typed pointer.
    pointee: Option<Type>,
}

#[derive(Default)]
pub struct Aliases<'a> {
    /// The keys include the sigil.
    by_name: FxHashMap<&'a str, AliasDefinition>,
    pub expansion: Expansion,
    in_order: Vec<&'a str>,
    /// Whether an attribute mentions a location by its alias. If none does, locations are dropped, as `mlir-opt`
    /// drops them.
    pub locations_are_used: bool,
}

fn is_location(context: &Context, alias: Alias) -> bool {
    let Alias::Attr(attr) = alias else { return false };
    matches!(context[attr], AttrKind::Opaque { text, .. } if context[text].starts_with("loc("))
}

/// Whether custom forms print the members of the alias instead of its name, as a signature does with a function
/// type.
fn is_spelt_out_in_forms(context: &Context, alias: Alias) -> bool {
    match alias {
        Alias::Type(ty) => matches!(context[ty], TypeKind::Function { .. } | TypeKind::LlvmFunction { .. }),
        Alias::Attr(attr) => matches!(context[attr], AttrKind::Array(_) | AttrKind::Dictionary(_)),
    }
}

impl Aliases<'_> {
    /// What the alias that is mentioned at `span` stands for.
    pub fn resolve(&self, name: &str, span: Span) -> Parse<Alias> {
        if let Some(definition) = self.by_name.get(name) {
            return Ok(definition.alias);
        }
        let error = Diagnostic::error(span, format!("the alias {name} is not defined above"));
        Err(Box::new(match nearest(name, &self.in_order) {
            Some(near) => error.help(format!("did you mean {near}?")),
            None => error,
        }))
    }

    pub fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn pointee(&self, name: &str) -> Option<Type> {
        self.by_name.get(name)?.pointee
    }

    /// Hands the aliases to the context, so that the printer can define and use them.
    pub fn define_in(&self, context: &mut Context) {
        for name in &self.in_order {
            let alias = self.by_name[name].alias;
            // A preferred alias is printed wherever its target occurs, which would be confusing for `i32` or `4`.
            let preferred = match alias {
                Alias::Type(ty) => context.depth(alias) > 0 || matches!(context[ty], TypeKind::Opaque(_)),
                Alias::Attr(attr) => match &context[attr] {
                    AttrKind::Unit | AttrKind::Int { .. } | AttrKind::Float { .. } | AttrKind::Type(_) => {
                        false
                    }
                    _ => context.bytes(attr).is_none_or(|string| string.len() > 64),
                },
            };
            if self.locations_are_used || !is_location(context, alias) {
                let name = context.name(&name[1..]);
                context.define_alias(name, alias, preferred);
            }
        }
    }
}

impl<'a> Reader<'a> {
    /// Reads the sigil and the name of `!name` or `#name`.
    fn sigil_and_name(&mut self) -> Parse<&'a str> {
        let start = self.cursor.position();
        let name = self.cursor.run(1, &ByteSet::NAME);
        if name.is_empty() {
            return self.cursor.expected("a name");
        }
        self.cursor.advance(1 + name.len());
        Ok(self.cursor.text_from(start))
    }

    pub(super) fn alias_definition(&mut self) -> Parse {
        let start = self.cursor.position();
        let name = self.sigil_and_name()?;
        let span = self.cursor.span_from(start);
        if name.contains('.') {
            return fail(span, "an alias cannot have a '.' in its name");
        }
        self.cursor.expect("=")?;
        let keyword = self.cursor.position();
        if self.cursor.eat("type") {
            self.tolerate(keyword, faults::OLD_TYPE_ALIAS);
        }
        let pointee = self.pointee_at(self.cursor.position());
        let locations_were_used = self.aliases.locations_are_used;
        let alias = if name.starts_with('!') { Alias::Type(self.ty()?) } else { Alias::Attr(self.attr()?) };
        if is_location(&self.module.context, alias) {
            self.aliases.locations_are_used = locations_were_used;
        }
        let is_spelt_out = is_spelt_out_in_forms(&self.module.context, alias);
        let expanded_bytes = if is_spelt_out { self.cursor.position() - start } else { 0 };
        if let Some(first) =
            self.aliases.by_name.insert(name, AliasDefinition { alias, span, expanded_bytes, pointee })
        {
            let error = Diagnostic::error(span, format!("{name} is defined a second time"));
            return Err(error.note(first.span, "the first definition is here").into());
        }
        self.aliases.in_order.push(name);
        Ok(())
    }

    /// Reads `!name` or `#name` if it is an alias, and not a dialect's own type or attribute.
    pub(super) fn alias_use(&mut self) -> Parse<Option<Alias>> {
        let before = self.cursor;
        let name = self.sigil_and_name()?;
        if name.contains('.') || self.cursor.peek() == b'<' && self.cursor.is_adjacent() {
            self.cursor = before;
            return Ok(None);
        }
        let span = self.cursor.span_from(before.position());
        let alias = self.aliases.resolve(name, span)?;
        let expanded_bytes = self.note_mention(name).map_or(0, |definition| definition.expanded_bytes);
        self.aliases.expansion.add(expanded_bytes, span).map(|()| Some(alias))
    }

    fn note_mention(&mut self, name: &str) -> Option<AliasDefinition> {
        let definition = *self.aliases.by_name.get(name)?;
        self.aliases.locations_are_used |= is_location(&self.module.context, definition.alias);
        Some(definition)
    }

    /// Reads a name and the bracketed text after it, as in `#dialect.thing<...>` or `loc(...)`.
    pub(super) fn kept_text(&mut self, sigil_length: usize) -> Parse<String> {
        let start = self.cursor.position();
        let name = self.cursor.run(sigil_length, &ByteSet::WORD);
        if name.is_empty() {
            return self.cursor.expected("a name");
        }
        if self.cursor.rest().starts_with(b"#llvm.") {
            self.check_llvm_attribute()?;
        }
        self.cursor.advance(sigil_length + name.len());
        let mut text = self.cursor.text_from(start).to_owned();
        let openers: &[u8] = match (sigil_length, name) {
            (0, "loc") => {
                self.check_location();
                b"("
            }
            (0, "distinct") => b"[<",
            _ => b"<",
        };
        for &opener in openers {
            if self.cursor.peek() == opener && (sigil_length == 0 || self.cursor.is_adjacent()) {
                self.bracketed(Some(&mut text))?;
            }
        }
        Ok(text)
    }

    /// Reads the `<...>` of an attribute whose name the custom form leaves out.
    pub fn kept_attr_named(&mut self, name: &str) -> Parse<Attr> {
        if let Some(name) = name.strip_prefix("#llvm.") {
            self.check_llvm_parameters(name)?;
        }
        let mut text = name.to_owned();
        self.bracketed(Some(&mut text))?;
        Ok(self.context().opaque_attr(&text, None))
    }

    /// Moves past an opening bracket, up to and including the bracket that closes it. The text is appended to
    /// `copy`, with one space in place of each run of spaces and comments.
    pub(super) fn bracketed(&mut self, mut copy: Option<&mut String>) -> Parse {
        let opening = Span::new(self.cursor.position(), self.cursor.position() + 1);
        let mut closers = Vec::new();
        loop {
            let start = self.cursor.position();
            match self.cursor.peek() {
                0 if self.cursor.at_end() => return fail(opening, "this bracket is never closed"),
                b'"' => _ = self.cursor.quoted()?,
                // The `>` and `<` of an arrow or a comparison are not brackets.
                b'-' | b'>'
                    if self.cursor.eat("->") || closers.last() != Some(&b'>') && self.cursor.eat(">=") => {}
                b'<' if closers.last() == Some(&b')') && self.cursor.eat("<=") => {}
                b'#' if copy.is_some() && ByteSet::NAME.has(self.cursor.peek_at(1)) => {
                    let name = self.sigil_and_name()?;
                    self.note_mention(name);
                }
                byte => {
                    match b"([{<".iter().position(|&opener| opener == byte) {
                        Some(pair) => closers.push(b")]}>"[pair]),
                        None if b")]}>".contains(&byte) && closers.pop() != Some(byte) => {
                            return fail(
                                Span::new(start, start + 1),
                                "this bracket does not match the open one",
                            );
                        }
                        None => {}
                    }
                    if self.word().is_empty() {
                        self.cursor.skip_char();
                    }
                }
            }
            if let Some(copy) = &mut copy {
                copy.push_str(self.cursor.text_from(start));
                copy.extend((!closers.is_empty() && !self.cursor.is_adjacent()).then_some(' '));
            }
            if closers.is_empty() {
                return Ok(());
            }
        }
    }

    /// Reads the `{-# ... #-}` at the end of a file, and keeps its text.
    pub(super) fn resources(&mut self) -> Parse {
        let start = self.cursor.position();
        let Some(end) = memchr::memmem::find(self.cursor.rest(), b"#-}") else {
            return fail(Span::new(start, start + 3), "this '{-#' is never closed");
        };
        self.cursor.advance(end + 3);
        for line in self.cursor.text_from(start).lines() {
            self.module.resources.extend([line.trim_end_matches(is_space), "\n"]);
        }
        Ok(())
    }
}
