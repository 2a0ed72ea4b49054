//! The data layout that a module names in `dlti.dl_spec` or `llvm.data_layout`, or implies by its triple.
//!
//! What a `dl_spec` leaves out stays as on x86-64. One layout serves the whole file.

use phiground_ir::{
    Attr, AttrKind, BodyId, DataLayout, Diagnostic, Meaning, Module, OpRef, Span, Triple, TypeKind,
};
use rustc_hash::FxHashMap;

use super::Reader;
use crate::cursor::{Cursor, Lexicon, Parse, fail};

/// What one `module` op says about the data layout.
pub struct LayoutSource {
    body: BodyId,
    span: Span,
    /// The text of `llvm.data_layout`.
    llvm: Option<String>,
    /// The layout that the target triple implies.
    implied: Option<DataLayout>,
    /// The text of `#dlti.dl_spec`, from its `<` on.
    spec: Option<String>,
}

/// The modules that name a layout, in the order of their bodies.
pub fn sources(module: &Module) -> Vec<LayoutSource> {
    let source = |body: BodyId| {
        let op = module.owner(body).filter(|op| op.meaning() == Meaning::Module)?;
        let llvm = op.text("llvm.data_layout").map(str::to_owned);
        let spec = spec_text(op).map(str::to_owned);
        let implied = op.target_triple().and_then(Triple::parse).map(Triple::data_layout);
        let names_one = llvm.is_some() || implied.is_some() || spec.is_some();
        names_one.then_some(LayoutSource { body, span: op.span(), llvm, implied, spec })
    };
    module.bodies.keys().filter_map(source).collect()
}

fn spec_text(op: OpRef<'_>) -> Option<&str> {
    op.body.attributes(op.op).iter().find_map(|entry| match op.context[entry.value] {
        AttrKind::Opaque { text, .. } => op.context[text].strip_prefix("#dlti.dl_spec"),
        _ => None,
    })
}

impl<'a> Reader<'a> {
    /// Works out the layout of each function, and gives it to the context. Fails if two functions differ in it.
    pub(super) fn adopt_layout(&mut self, sources: &'a [LayoutSource]) -> Parse {
        let Some(first) = sources.first() else { return Ok(()) };
        let mut layouts = vec![DataLayout::default()];
        let mut layout_of = FxHashMap::default();
        let mut sources = sources.iter().peekable();
        // A body comes after the one around it, whose layout it inherits.
        for body in self.module.bodies.keys() {
            let mut position = self.module.bodies[body].owner.map_or(0, |(outer, _)| layout_of[&outer]);
            if let Some(source) = sources.next_if(|source| source.body == body) {
                layouts.push(self.layout(source, layouts[position].clone())?);
                position = layouts.len() - 1;
            }
            layout_of.insert(body, position);
        }
        let mut used = self.module.functions().map(|(function, body)| (function, &layouts[layout_of[&body]]));
        let chosen = used.next().map_or(&layouts[1], |(_, layout)| layout);
        if let Some((function, _)) = used.find(|(_, layout)| *layout != chosen) {
            let error =
                Diagnostic::error(function.span(), "this function has another data layout than the first");
            let error = error.note(first.span, "a layout is named here");
            return Err(error
                .help("one layout serves a whole file: give each module a file of its own")
                .into());
        }
        drop(used);
        self.module.context.set_data_layout(chosen.clone());
        Ok(())
    }

    /// The layout of one module: what it inherits, overridden by its triple, `llvm.data_layout` and `dl_spec` in
    /// turn.
    fn layout(&mut self, source: &'a LayoutSource, inherited: DataLayout) -> Parse<DataLayout> {
        let refuse =
            |why: &str| fail(source.span, format!("this module's data layout cannot be read: {why}"));
        let mut layout =
            match source.llvm.as_deref().filter(|text| !text.is_empty()).map(DataLayout::from_llvm) {
                None => source.implied.clone().unwrap_or(inherited),
                Some(Some(layout)) => layout,
                Some(None) => return refuse("llvm.data_layout is not as LLVM writes it"),
            };
        let Some(spec) = &source.spec else { return Ok(layout) };
        self.cursor = Cursor::new(spec, 0..spec.len(), Lexicon::Mlir);
        let entries = match self.cursor.expect("<").and_then(|()| self.list(">", Self::layout_entry)) {
            Ok(entries) => entries,
            Err(error) => return refuse(&error.message),
        };
        for (key, value) in entries {
            if self.apply_entry(&mut layout, key, value).is_none() {
                return refuse(&format!("the entry for {} is not valid", self.module.context.show_attr(key)));
            }
        }
        Ok(layout)
    }

    /// Reads `key = value` or `#dlti.dl_entry<key, value>`.
    fn layout_entry(&mut self) -> Parse<(Attr, Attr)> {
        let pair = |reader: &mut Self, between: &str| {
            let key = reader.attr()?;
            reader.cursor.expect(between)?;
            Ok((key, reader.attr()?))
        };
        if self.cursor.eat("#dlti.dl_entry") {
            self.in_angles(|reader| pair(reader, ","))
        } else {
            pair(self, "=")
        }
    }

    /// Applies one entry of a `dl_spec`, whose sizes and alignments are in bits. Returns `None` if the entry is
    /// invalid.
    fn apply_entry(&self, layout: &mut DataLayout, key: Attr, value: Attr) -> Option<()> {
        let context = &self.module.context;
        let Some(ty) = context[key].as_type() else {
            if context.bytes(key) == Some(b"dlti.stack_alignment") {
                layout.stack_align =
                    u64::try_from(context[value].as_int()? / 8).ok().filter(|&bytes| bytes > 0);
            } else if context.bytes(key) == Some(b"dlti.endianness") {
                layout.big_endian = match context.bytes(value)? {
                    b"big" => true,
                    b"little" => false,
                    _ => return None,
                };
            }
            return Some(());
        };
        if context[ty] == TypeKind::Index {
            layout.index_width = u32::try_from(context[value].as_int()?).ok().filter(|&width| width > 0)?;
            return Some(());
        }
        let bytes = |position: usize| {
            let numbers = context[value].as_numbers()?;
            let bits = u32::try_from(*numbers.get(position).or(numbers.first())?).ok()?;
            Some(u64::from(bits.div_ceil(8).max(1)))
        };
        let alignment = |position: usize| bytes(position).filter(|bytes| bytes.is_power_of_two());
        match context[ty] {
            TypeKind::Int { width, .. } => {
                DataLayout::set_alignment(&mut layout.integers, width, alignment(0)?)
            }
            TypeKind::Float(float) => {
                DataLayout::set_alignment(&mut layout.floats, float.width, alignment(0)?)
            }
            TypeKind::Pointer { space } => layout.set_pointer(space, bytes(0)?, alignment(1)?)?,
            _ => {}
        }
        Some(())
    }
}
