//! Symbols that share a name.
//!
//! Demangling gives one name to all *variants* of a C++ constructor or destructor. The reader tells them apart with
//! the suffixes `.1`, `.2` and so on.

use phiground_ir::dialects::llvm;
use phiground_ir::{AttrKind, Diagnostic, Module, Name, Op, Span, Type};

use super::link::SymbolUse;
use super::{Reader, faults};
use crate::cursor::Parse;

impl Reader<'_> {
    /// Moves past the rest of a line that defines `name` as an alias of `name`, and returns whether the line was
    /// one.
    pub(super) fn skip_alias_of_itself(&mut self, name: Span) -> bool {
        let rest = self.cursor.rest_as_text();
        let text = &self.text[name.range()];
        let line = &rest[..memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len())];
        let is_skipped = text.contains("::") && line.trim_end().ends_with(text);
        if is_skipped {
            self.cursor.advance(line.len());
            self.tolerate(name, faults::ALIAS_OF_ITSELF);
        }
        is_skipped
    }

    /// Whether a declaration only repeats an earlier function with the same name and type, which is noted as a
    /// fault.
    pub(super) fn is_known_function(&mut self, name: Name, ty: Type, span: Span) -> bool {
        let first = self.links.symbols.get(&name).map(|&op| self.module.view(Module::FILE, op));
        let is_known = first.is_some_and(|first| first.type_attr("function_type") == Some(ty));
        if is_known {
            self.tolerate(span, faults::REPEATED_DECLARATION);
        }
        is_known
    }

    /// The name under which a symbol that is written as `name` is defined.
    #[inline]
    pub(super) fn unique_name(&mut self, name: Name, span: Span) -> Parse<Name> {
        if let Some(&first) = self.links.symbols.get(&name) {
            self.rename_to_variant(first, name, span)?;
        }
        Ok(if self.links.variants.contains_key(&name) { self.next_variant(name) } else { name })
    }

    /// Renames the first symbol called `name` to a variant, or fails if the name is not that of a constructor or
    /// destructor.
    #[cold]
    fn rename_to_variant(&mut self, first: Op, name: Name, span: Span) -> Parse {
        let holder = self.module.view(Module::FILE, first);
        let may_have_variants = is_constructor_or_destructor(&holder.context[name]);
        let (true, Some(ty)) = (may_have_variants, holder.type_attr("function_type")) else {
            let error =
                Diagnostic::error(span, format!("{} is defined twice", holder.context.show_symbol(name)))
                    .note(holder.span(), "this is the first time");
            let is_declaration = self.text[holder.span().range()].starts_with("declare");
            return Err(Box::new(match holder.def() == &llvm::FUNC && is_declaration {
                true => error.help("a function can be called above its definition: delete the `declare`"),
                false if holder.context[name].contains("::") => {
                    error.help("demangling can give two symbols one name: turn it off")
                }
                false => error,
            }));
        };
        self.tolerate(span, faults::SHARED_NAME);
        let variant = self.next_variant(name);
        let text = self.context().intern_attr(AttrKind::String(variant));
        let attribute = self.context().named_attr("sym_name", text);
        self.module.bodies[Module::FILE].set_attribute(first, attribute);
        self.links.symbols.remove(&name);
        self.links.symbols.insert(variant, first);
        self.links.mention(name, span, SymbolUse::Function(ty));
        Ok(())
    }

    fn next_variant(&mut self, name: Name) -> Name {
        let count = self.links.variants.entry(name).or_default();
        *count += 1;
        let variant = format!("{}.{count}", &self.module.context[name]);
        self.context().name(&variant)
    }
}

/// Whether a demangled name is like `A::~A()` or `ns::A<int>::A(int)`, or is that of a thunk to one of them.
fn is_constructor_or_destructor(name: &str) -> bool {
    let repeats_its_class = |(at, _): (usize, &str)| {
        let member = name[at + 2..].split(['(', '<', '[', ':']).next().unwrap_or_default();
        member.starts_with('~') || !member.is_empty() && name[..at].contains(member)
    };
    // The search is quadratic, so it is kept to the end of a name.
    name.rmatch_indices("::").take(64).any(repeats_its_class)
}
