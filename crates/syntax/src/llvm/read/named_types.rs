//! Named types, which may be used before they are defined.
//!
//! A type is interned together with its fields, so a mention needs the definition at once. At an early mention the
//! reader searches on for the definition, reads it *ahead* of its place, and comes back. LLVM does not read ahead,
//! so we note as tolerated faults the places where it would have lacked the definition.

use std::borrow::Cow;

use phiground_ir::{Alias, Diagnostic, Span, StructType, Type, TypeKind, write_llvm_symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::file::outside_a_function;
use super::unquoted::NameRole;
use super::{Reader, faults, suggesting};
use crate::cursor::{Parse, fail};
use crate::expansion::Expansion;

#[derive(Default)]
pub struct NamedTypes<'a> {
    definitions: FxHashMap<Cow<'a, str>, TypeDefinition>,
    /// How far the text has been searched for definitions that come after their first use.
    searched: usize,
    /// The first mention of each name that comes before the end of its definition.
    early_mentions: FxHashMap<Cow<'a, str>, Span>,
    /// The position of the furthest definition that has been read ahead.
    read_ahead: usize,
    structs: FxHashMap<Type, StructPlaces>,
    /// How many definitions are being read.
    open: usize,
    /// Where a type that is being defined mentions itself, other than behind a pointer.
    pub recursion: Option<Span>,
    /// The names of the aliases that have been made for printing as MLIR.
    aliases: FxHashSet<String>,
    pub expansion: Expansion,
}

#[derive(Clone, Copy)]
struct TypeDefinition {
    /// The position of what follows `type`.
    position: usize,
    state: DefinitionState,
}

/// LLVM reads a text once, so it knows the fields and the size of a struct only after it has passed these
/// positions.
#[derive(Clone, Copy)]
struct StructPlaces {
    fields: usize,
    /// The size also needs the definitions of the structs that this one holds.
    size: usize,
}

#[derive(Clone, Copy)]
enum DefinitionState {
    Unread,
    /// The definition is being read.
    Open,
    /// The type, and the number of bytes that a mention expands to. That is zero for a struct, which is printed by
    /// name.
    Read(Type, usize),
}

impl<'a> Reader<'a> {
    /// Reads `%name = type ...`.
    pub(super) fn type_definition(&mut self) -> Parse {
        let start = self.cursor.position();
        let name = self.top_level_name(NameRole::Type)?;
        let span = self.cursor.span_from(start);
        self.cursor.expect("=")?;
        if super::instructions::is_instruction(self.cursor.peek_word()) {
            return Err(outside_a_function(span));
        }
        self.cursor.expect("type")?;
        let position = self.cursor.position();
        if self.types.definitions.get(&name).is_some_and(|first| first.position != position) {
            return fail(span, format!("the type %{name} is defined twice"));
        }
        let ty = self.define_type(name)?;
        // Only a struct keeps its name. A name for any other type is a shorthand, which is not printed back.
        if let TypeKind::Struct(structure @ StructType { name: Some(name), .. }) =
            self.module.context[ty].clone()
            && self.cursor_at(position).peek() != b'%'
        {
            self.header_line(b'%');
            let header = &mut self.module.llvm.header;
            let context = &self.module.context;
            write_llvm_symbol(header, '%', &context[name]);
            header.push_str(" = type ");
            context.write_llvm_fields(header, &structure);
            header.push('\n');
        }
        Ok(())
    }

    /// Reads what follows `type`.
    fn define_type(&mut self, name: Cow<'a, str>) -> Parse<Type> {
        let position = self.cursor.position();
        let earlier = self
            .types
            .definitions
            .insert(name.clone(), TypeDefinition { position, state: DefinitionState::Open });
        let outer_recursion = self.types.recursion.take();
        let expanded = self.types.expansion.bytes();
        self.types.open += 1;
        let read = self.nested(|this| this.type_named(&name, position));
        self.types.open -= 1;
        let read = match std::mem::replace(&mut self.types.recursion, outer_recursion) {
            Some(span) => fail(span, "a struct cannot hold itself, only a pointer to itself"),
            None => read,
        };
        if let Ok(ty) = read
            && !matches!(earlier, Some(TypeDefinition { state: DefinitionState::Read(..), .. }))
        {
            self.alias_for_mlir(&name, ty);
        }
        let bytes = self.types.expansion.bytes() - expanded + self.cursor.position() - position;
        let state = read.as_ref().map_or(DefinitionState::Unread, |&ty| match self.module.context[ty] {
            TypeKind::Struct(StructType { name: Some(_), .. }) => DefinitionState::Read(ty, 0),
            _ => DefinitionState::Read(ty, bytes),
        });
        self.types.definitions.insert(name, TypeDefinition { position, state });
        read
    }

    /// Reads the body of a definition: the fields of the struct `name`, or the type that `name` is a shorthand for.
    fn type_named(&mut self, name: &str, start: usize) -> Parse<Type> {
        let structure = match self.at_fields() {
            true => self.fields()?,
            false if self.cursor.eat("opaque") => StructType { name: None, fields: None, packed: false },
            false => {
                return match self.any_type()?.0 {
                    Type::VOID => fail(self.cursor.span_from(start), "void cannot be given a name"),
                    ty => Ok(ty),
                };
            }
        };
        let size =
            structure.fields.iter().flatten().map(|&field| self.place_of_size(field)).fold(start, usize::max);
        let name = Some(self.context().name(name));
        let ty = self.intern_within_limit(TypeKind::Struct(StructType { name, ..structure }), start)?;
        self.types.structs.insert(ty, StructPlaces { fields: start, size });
        Ok(ty)
    }

    /// The position of the last definition that the size of the type depends on.
    fn place_of_size(&self, ty: Type) -> usize {
        match &self.module.context[ty] {
            TypeKind::Array { element, .. } => self.place_of_size(*element),
            TypeKind::Struct(StructType { name: None, fields: Some(fields), .. }) => {
                fields.iter().map(|&field| self.place_of_size(field)).max().unwrap_or(0)
            }
            _ => self.types.structs.get(&ty).map_or(0, |places| places.size),
        }
    }

    /// Notes a fault if the text from `start` on needs the size of the type before LLVM would know it.
    #[inline]
    pub(super) fn needs_size_of(&mut self, ty: Type, start: usize) {
        if self.types.read_ahead > start && self.place_of_size(ty) > start {
            self.tolerate(self.cursor.span_from(start), faults::EARLY_STRUCT);
        }
    }

    /// Notes a fault if the text from `start` on has a value of a struct type before LLVM would know its fields.
    #[inline]
    pub(super) fn needs_fields_of(&mut self, ty: Type, start: usize) {
        if self.types.read_ahead > start
            && self.types.structs.get(&ty).is_some_and(|places| places.fields > start)
        {
            self.tolerate(Span::new(start, self.cursor.gap().start.max(start + 1)), faults::EARLY_STRUCT);
        }
    }

    /// Notes a fault for each early mention that is not of a struct. LLVM takes a name that it has not met to be
    /// that of a struct which is defined later.
    pub(super) fn check_early_type_names(&mut self) {
        let mut mentions: Vec<_> = std::mem::take(&mut self.types.early_mentions).into_iter().collect();
        mentions.sort_by_key(|mention| mention.1);
        for (name, span) in mentions {
            match self.types.definitions.get(&name).copied() {
                Some(TypeDefinition { position, state: DefinitionState::Read(ty, _) }) => {
                    if self.types.structs.get(&ty).is_none_or(|places| places.fields != position) {
                        self.tolerate(span, faults::EARLY_SHORTHAND);
                    }
                }
                _ => self.tolerate(span, faults::UNDEFINED_POINTEE),
            }
        }
    }

    /// Gives a struct an alias, without which the MLIR printer would spell it out at each mention.
    fn alias_for_mlir(&mut self, name: &str, ty: Type) {
        if matches!(self.module.context[ty], TypeKind::Struct(_)) {
            let words = name
                .split(|character: char| !character.is_ascii_alphanumeric())
                .filter(|word| !word.is_empty());
            let mut alias = words.collect::<Vec<_>>().join("_");
            if !alias.starts_with(|first: char| first.is_ascii_alphabetic()) {
                alias.insert_str(0, "type");
            }
            if !self.types.aliases.insert(alias.clone()) {
                alias = format!("{alias}__{}", self.module.context.aliases().len());
            }
            let alias = self.context().name(&alias);
            self.context().define_alias(alias, Alias::Type(ty), true);
        }
    }

    /// Reads `%name` as a type.
    pub(super) fn named_type(&mut self) -> Parse<Type> {
        let start = self.cursor.position();
        let name = self.top_level_name(NameRole::Type)?;
        let span = self.cursor.span_from(start);
        let known = self.types.definitions.get(&name).copied();
        if !matches!(known, Some(TypeDefinition { position, state: DefinitionState::Read(..) }) if position < start)
        {
            self.types.early_mentions.entry(name.clone()).or_insert(span);
        }
        // Inside a definition the pointee of a typed pointer does not matter, so any type will do for it. That lets
        // types point at each other.
        if self.types.open > 0 && (self.cursor.peek() == b'*' || self.cursor.peek_word() == "addrspace") {
            return Ok(Type::I8);
        }
        match known.or_else(|| self.search_for_definition(&name)) {
            Some(TypeDefinition { state: DefinitionState::Read(ty, bytes), .. }) => {
                self.types.expansion.add(bytes, span).map(|()| ty)
            }
            Some(TypeDefinition { state: DefinitionState::Open, .. }) => {
                // The error is raised at the end of the definition, unless a `*` turns out to follow.
                self.types.recursion = Some(span);
                Ok(Type::I8)
            }
            Some(TypeDefinition { position, .. }) => {
                let resume = self.cursor;
                self.cursor = self.cursor_at(position);
                self.types.read_ahead = self.types.read_ahead.max(position);
                let ty = self.define_type(name);
                self.cursor = resume;
                ty
            }
            None if self.cursor.peek() == b'*' => Ok(Type::I8),
            None => Err(self.undefined_type(&name, span)),
        }
    }

    #[cold]
    fn undefined_type(&mut self, name: &str, span: Span) -> Box<Diagnostic> {
        let label = crate::labels::label_for(self.context(), name);
        if let Some(ty) = self.type_of_local(label) {
            let error = Diagnostic::error(span, format!("expected a type before the value %{name}"));
            return error.help(format!("write {} %{name}", self.show(ty))).into();
        }
        let error = Diagnostic::error(span, format!("the type %{name} is not defined"));
        let error = suggesting(error, "%", name, self.types.definitions.keys());
        if error.notes.is_empty() {
            error.help("its layout matters: paste the `= type` lines from the top of the file too").into()
        } else {
            error
        }
    }

    /// Notes each `%name = type` further down, up to that of the `wanted` name.
    fn search_for_definition(&mut self, wanted: &str) -> Option<TypeDefinition> {
        let resume = self.cursor;
        let notes = self.notes.len();
        self.cursor.move_to(self.types.searched.max(resume.position()));
        let mut found = None;
        while found.is_none() {
            self.cursor.skip_to(|byte| byte == b'%');
            if self.cursor.at_end() {
                break;
            }
            if let Ok(name) = self.top_level_name(NameRole::Type)
                && self.cursor.eat("=")
                && self.cursor.eat("type")
            {
                let is_wanted = name == wanted;
                let unread =
                    TypeDefinition { position: self.cursor.position(), state: DefinitionState::Unread };
                let definition = *self.types.definitions.entry(name).or_insert(unread);
                found = is_wanted.then_some(definition);
            }
        }
        self.types.searched = self.cursor.position();
        self.cursor = resume;
        self.notes.truncate(notes);
        found
    }
}
