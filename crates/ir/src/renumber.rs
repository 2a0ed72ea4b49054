//! Merging what a copy of a [`Context`] has interned back into the original.
//!
//! The ids that existed when the copy was made mean the same in both. Each later id of the copy is interned again in
//! the original, where it may get another number, and the bodies that use the copy's ids are then renumbered.

use cranelift_entity::EntityRef;

use crate::{Attr, AttrKind, Body, Context, Label, MemRefType, Name, NamedAttr, Type, TypeKind};

/// How many names, types and attributes a context holds at some moment.
#[derive(Clone, Copy)]
pub(crate) struct Watermark {
    names: usize,
    types: usize,
    attrs: usize,
}

/// The original's id for each id of one copy.
pub(crate) struct Renumbering {
    names: IdMap<Name>,
    types: IdMap<Type>,
    attrs: IdMap<Attr>,
}

/// The first `shared` ids map to themselves, and the ids after them to the items of `later`.
struct IdMap<Id> {
    shared: usize,
    later: Vec<Id>,
}

impl Watermark {
    pub fn of(context: &Context) -> Self {
        Self { names: context.names.len(), types: context.type_kinds().len(), attrs: context.attr_count() }
    }
}

impl Renumbering {
    /// `shared` is the watermark at which the copy was made.
    pub fn new(shared: Watermark) -> Self {
        Self {
            names: IdMap::new(shared.names),
            types: IdMap::new(shared.types),
            attrs: IdMap::new(shared.attrs),
        }
    }

    /// Interns in `original`, in order, what `copy` gained between the last call and the watermark `until`.
    pub fn merge(&mut self, copy: &Context, until: Watermark, original: &mut Context) {
        while let Some(name) = self.names.next(until.names) {
            self.names.later.push(original.name(&copy[name]));
        }
        // A type can hold attributes, and an attribute types. Each was interned after its parts, so whenever the
        // next type holds an attribute that is not mapped yet, the next attribute can be mapped.
        loop {
            if let Some(ty) = self.types.next(until.types)
                && copy[ty].parts().attrs.into_iter().flatten().all(|attr| self.attrs.has(attr))
            {
                self.types.later.push(original.intern_type(self.type_kind(copy[ty].clone())));
            } else if let Some(attr) = self.attrs.next(until.attrs) {
                self.attrs.later.push(original.intern_attr(self.attr_kind(copy[attr].clone())));
            } else {
                return;
            }
        }
    }

    /// Changes the copy's ids in a body to the original's.
    pub fn apply(&self, body: &mut Body) {
        if self.names.later.is_empty() && self.types.later.is_empty() && self.attrs.later.is_empty() {
            return;
        }
        for value in body.values.values_mut() {
            self.types.update(&mut value.ty);
            self.label(&mut value.label);
        }
        body.blocks.values_mut().for_each(|block| self.label(&mut block.label));
        body.attributes.iter_mut().for_each(|attribute| self.named_attr(attribute));
    }

    fn label(&self, label: &mut Label) {
        if let Label::Text(name) = label {
            self.names.update(name);
        }
    }

    fn named_attr(&self, attribute: &mut NamedAttr) {
        self.names.update(&mut attribute.name);
        self.attrs.update(&mut attribute.value);
    }

    /// The same type, with the original's ids for its parts.
    fn type_kind(&self, mut kind: TypeKind) -> TypeKind {
        let Self { names, types, attrs } = self;
        match &mut kind {
            TypeKind::Int { .. } | TypeKind::Index | TypeKind::Float(_) => {}
            TypeKind::None | TypeKind::Pointer { .. } | TypeKind::Void => {}
            TypeKind::Function { inputs, results } => {
                types.update_all(inputs);
                types.update_all(results);
            }
            TypeKind::MemRef(MemRefType { shape: _, element, layout, space }) => {
                types.update(element);
                attrs.update_all(layout.as_mut_slice());
                attrs.update_all(space.as_mut_slice());
            }
            TypeKind::Tensor { shape: _, element, encoding } => {
                types.update(element);
                attrs.update_all(encoding.as_mut_slice());
            }
            TypeKind::Vector { element, .. }
            | TypeKind::Complex(element)
            | TypeKind::Array { element, .. } => {
                types.update(element);
            }
            TypeKind::Tuple(members) => types.update_all(members),
            TypeKind::Struct(structure) => {
                names.update_all(structure.name.as_mut_slice());
                types.update_all(structure.fields.as_deref_mut().unwrap_or_default());
            }
            TypeKind::LlvmFunction { result, parameters, variadic: _ } => {
                types.update(result);
                types.update_all(parameters);
            }
            TypeKind::Opaque(text) => names.update(text),
        }
        kind
    }

    /// The same attribute, with the original's ids for its parts.
    fn attr_kind(&self, mut kind: AttrKind) -> AttrKind {
        let Self { names, types, attrs } = self;
        match &mut kind {
            AttrKind::Unit | AttrKind::Bytes(_) | AttrKind::Strided { .. } | AttrKind::AffineMap(_) => {}
            AttrKind::Int { ty, .. } | AttrKind::Float { ty, .. } | AttrKind::Dense { ty, .. } => {
                types.update(ty)
            }
            AttrKind::Type(ty) | AttrKind::DenseArray { element: ty, .. } => types.update(ty),
            AttrKind::String(text) => names.update(text),
            AttrKind::Array(items) => attrs.update_all(items),
            AttrKind::Dictionary(entries) => entries.iter_mut().for_each(|entry| self.named_attr(entry)),
            AttrKind::Symbol(path) => names.update_all(path),
            AttrKind::Opaque { text, ty } => {
                names.update(text);
                types.update_all(ty.as_mut_slice());
            }
        }
        kind
    }
}

impl<Id: EntityRef> IdMap<Id> {
    fn new(shared: usize) -> Self {
        Self { shared, later: Vec::new() }
    }

    fn has(&self, id: Id) -> bool {
        id.index() < self.shared + self.later.len()
    }

    /// The first id below `end` that is not mapped yet.
    fn next(&self, end: usize) -> Option<Id> {
        let index = self.shared + self.later.len();
        (index < end).then(|| Id::new(index))
    }

    #[inline]
    fn update(&self, id: &mut Id) {
        if let Some(position) = id.index().checked_sub(self.shared) {
            *id = self.later[position];
        }
    }

    fn update_all(&self, ids: &mut [Id]) {
        ids.iter_mut().for_each(|id| self.update(id));
    }
}
