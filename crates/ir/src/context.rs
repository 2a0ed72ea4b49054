//! The interned names, types and attributes of a module. Equal things have equal ids, and an id is an index
//! into the context.

use std::ops::Index;

use cranelift_entity::{EntityRef, PrimaryMap};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::names::Names;
use crate::types::{COMMON_TYPES, TypeParts};
use crate::{Attr, AttrKind, BlockNumbers, DataLayout, Layout, Name, SourceLanguage, Type, TypeKind};

/// What `!name = ...` or `#name = ...` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Alias {
    Type(Type),
    Attr(Attr),
}

/// The tables behind the ids. Index a context with a [`Name`], [`Type`] or [`Attr`] to see what the id stands
/// for.
#[derive(Clone)]
pub struct Context {
    /// The language that the module was read from.
    pub language: &'static SourceLanguage,
    /// The numbers that stand for the addresses of blocks.
    pub block_numbers: BlockNumbers,
    pub(crate) names: Names,
    types: IndexSet<TypeKind, FxBuildHasher>,
    attrs: IndexSet<AttrKind, FxBuildHasher>,
    /// How deep each type nests. See [`Self::depth`].
    type_depths: PrimaryMap<Type, u32>,
    attr_depths: PrimaryMap<Attr, u32>,
    data_layout: DataLayout,
    layouts: PrimaryMap<Type, Option<Layout>>,
    aliases: Vec<(Name, Alias)>,
    /// The position in `aliases` of the one to print in place of a type or attribute.
    preferred_aliases: FxHashMap<Alias, usize>,
}

impl Default for Context {
    fn default() -> Self {
        let mut context = Self {
            language: &SourceLanguage::MLIR,
            block_numbers: BlockNumbers::default(),
            names: Names::default(),
            types: IndexSet::default(),
            attrs: IndexSet::default(),
            type_depths: PrimaryMap::new(),
            attr_depths: PrimaryMap::new(),
            data_layout: DataLayout::default(),
            layouts: PrimaryMap::new(),
            aliases: Vec::new(),
            preferred_aliases: FxHashMap::default(),
        };
        for kind in COMMON_TYPES {
            context.intern_type(kind.clone());
        }
        context.intern_attr(AttrKind::Unit);
        context
    }
}

impl Context {
    #[inline]
    pub fn name(&mut self, text: &str) -> Name {
        self.names.intern(text)
    }

    /// The name for `text`, if that text has been interned.
    pub fn find_name(&self, text: &str) -> Option<Name> {
        self.names.find(text)
    }

    pub fn intern_type(&mut self, kind: TypeKind) -> Type {
        let (index, is_new) = self.types.insert_full(kind);
        if is_new {
            let TypeParts { types, attrs } = self.types[index].parts();
            let depth = self.depth_around(types.into_iter().flatten().copied(), attrs.into_iter().flatten());
            self.type_depths.push(depth);
            self.layouts.push(self.data_layout.measure(self, &self.types[index]));
        }
        Type::new(index)
    }

    /// Every type so far, each after those that it is made of.
    pub fn types(&self) -> impl Iterator<Item = Type> + use<> {
        self.layouts.keys()
    }

    pub fn intern_attr(&mut self, kind: AttrKind) -> Attr {
        let (index, is_new) = self.attrs.insert_full(kind);
        if is_new {
            let kind = &self.attrs[index];
            let items = kind.as_array().unwrap_or_default().iter().copied();
            let entries = kind.as_dictionary().unwrap_or_default().iter().map(|entry| entry.value);
            let depth = self.depth_around(kind.as_type().or(kind.value_type()), items.chain(entries));
            self.attr_depths.push(depth);
        }
        Attr::new(index)
    }

    /// About how much memory a copy of the context takes.
    pub(crate) fn size_in_bytes(&self) -> usize {
        let contents = |kind: &AttrKind| match kind {
            AttrKind::Bytes(bytes) => bytes.len(),
            AttrKind::Array(items) => size_of_val(&**items),
            _ => kind.as_numbers().map_or(0, size_of_val),
        };
        let attrs: usize = self.attrs.iter().map(|kind| size_of::<AttrKind>() + contents(kind)).sum();
        self.names.size_in_bytes() + attrs + self.types.len() * (size_of::<TypeKind>() + size_of::<Layout>())
    }

    pub(crate) fn attr_count(&self) -> usize {
        self.attrs.len()
    }

    pub(crate) fn type_kinds(&self) -> impl ExactSizeIterator<Item = &TypeKind> {
        self.types.iter()
    }

    /// The depth of a type or attribute that is made of these types and attributes.
    fn depth_around(&self, types: impl IntoIterator<Item = Type>, attrs: impl Iterator<Item = Attr>) -> u32 {
        let types = types.into_iter().map(|ty| self.type_depths[ty]);
        types.chain(attrs.map(|attr| self.attr_depths[attr])).max().map_or(0, |deepest| deepest + 1)
    }

    /// How deep a type or attribute nests, seen through aliases. Readers hold it to the nesting limit.
    pub fn depth(&self, of: Alias) -> usize {
        match of {
            Alias::Type(ty) => self.type_depths[ty] as usize,
            Alias::Attr(attr) => self.attr_depths[attr] as usize,
        }
    }

    /// How a value of the type lies in memory, unless it has no size or the size overflows.
    pub fn layout(&self, ty: Type) -> Option<&Layout> {
        self.layouts[ty].as_ref()
    }

    pub fn data_layout(&self) -> &DataLayout {
        &self.data_layout
    }

    /// Changes the data layout, and measures every type again.
    pub fn set_data_layout(&mut self, data_layout: DataLayout) {
        self.data_layout = data_layout;
        // A type's parts were interned before it, so they are measured before it.
        for ty in self.layouts.keys() {
            self.layouts[ty] = self.data_layout.measure(self, &self[ty]);
        }
    }

    /// Records an alias. A `preferred` one is also printed wherever its target occurs.
    pub fn define_alias(&mut self, name: Name, target: Alias, preferred: bool) {
        if preferred {
            self.preferred_aliases.entry(target).or_insert(self.aliases.len());
        }
        self.aliases.push((name, target));
    }

    /// Forgets the aliases that `keep` rejects. What they stood for is printed in full from now on.
    pub fn retain_aliases(&mut self, keep: impl Fn(&str, Alias) -> bool) {
        let preferred = std::mem::take(&mut self.preferred_aliases);
        for (position, (name, target)) in std::mem::take(&mut self.aliases).into_iter().enumerate() {
            if keep(&self[name], target) {
                self.define_alias(name, target, preferred.get(&target) == Some(&position));
            }
        }
    }

    /// All aliases, in the order of their definitions.
    pub fn aliases(&self) -> &[(Name, Alias)] {
        &self.aliases
    }

    pub(crate) fn preferred_alias(&self, target: Alias) -> Option<usize> {
        self.preferred_aliases.get(&target).copied()
    }
}

impl Index<Name> for Context {
    type Output = str;

    #[inline]
    fn index(&self, name: Name) -> &str {
        self.names.text(name)
    }
}

impl Index<Type> for Context {
    type Output = TypeKind;

    #[inline]
    fn index(&self, ty: Type) -> &TypeKind {
        &self.types[ty.index()]
    }
}

impl Index<Attr> for Context {
    type Output = AttrKind;

    #[inline]
    fn index(&self, attr: Attr) -> &AttrKind {
        &self.attrs[attr.index()]
    }
}
