//! The op that is being read, and the methods that fill in its attributes.
//!
//! A method whose name ends in `_into` reads something from the text and stores it in the draft.

use phiground_ir::table::PropertyKind;
use phiground_ir::{Attr, Block, BodyId, NamedAttr, Op, OpDef, Span, Type, Value};
use smallvec::SmallVec;

use super::Reader;
use crate::cursor::{Parse, fail};

/// The parts of an op that have been read, before the op is created.
#[derive(Clone)]
pub struct Draft {
    pub def: &'static OpDef,
    pub operands: SmallVec<[Value; 4]>,
    pub attributes: SmallVec<[NamedAttr; 4]>,
    pub targets: SmallVec<[Block; 4]>,
    /// The type of the result, or `void` if there is none.
    pub result: Type,
}

impl Draft {
    #[inline]
    pub fn new(def: &'static OpDef) -> Self {
        Self {
            def,
            operands: SmallVec::new(),
            attributes: SmallVec::new(),
            targets: SmallVec::new(),
            result: Type::VOID,
        }
    }

    /// Adds an attribute, in place of any earlier one with that name.
    fn set(&mut self, attribute: NamedAttr) {
        match self.attributes.iter_mut().find(|old| old.name == attribute.name) {
            Some(old) => *old = attribute,
            None => self.attributes.push(attribute),
        }
    }
}

impl Reader<'_> {
    /// Makes the op in the body `id`, in no block and with no result yet.
    #[inline(always)]
    pub(super) fn create(&mut self, id: BodyId, draft: &Draft, span: Span) -> Op {
        let body = &mut self.module.bodies[id];
        let op = body.create_op(draft.def, &draft.operands, &[], span);
        body.set_attributes(op, draft.attributes.iter().copied());
        for &target in &draft.targets {
            body.add_edge(op, target, &[]);
        }
        op
    }

    #[inline(always)]
    pub(super) fn set(&mut self, op: &mut Draft, key: &str, value: Attr) {
        op.set(self.context().named_attr(key, value));
    }

    pub(super) fn set_int(&mut self, op: &mut Draft, key: &str, value: i128, ty: Type) {
        let value = self.context().int_attr(value, ty);
        self.set(op, key, value);
    }

    pub(super) fn set_type(&mut self, op: &mut Draft, key: &str, ty: Type) {
        let value = self.context().type_attr(ty);
        self.set(op, key, value);
    }

    pub(super) fn set_numbers(&mut self, op: &mut Draft, key: &str, element: Type, numbers: &[i128]) {
        let value = self.context().dense_array_attr(element, numbers.iter().copied());
        self.set(op, key, value);
    }

    /// Stores the text as a string attribute, unless it is empty.
    #[inline]
    pub(super) fn set_text(&mut self, op: &mut Draft, key: &str, text: &str) {
        if !text.is_empty() {
            let name = self.context().name(text);
            let value = self.context().intern_attr(phiground_ir::AttrKind::String(name));
            self.set(op, key, value);
        }
    }

    /// Reads a string literal into an attribute.
    pub(super) fn string_into(&mut self, op: &mut Draft, key: &str) -> Parse {
        let value = self.string_attr()?;
        self.set(op, key, value);
        Ok(())
    }

    /// Reads one of the words of an enumerated property, if one comes next. MLIR's spelling of a few words starts
    /// with a `_` that LLVM's lacks.
    pub(super) fn eat_case(&mut self, op: &mut Draft, key: &str, kind: PropertyKind) -> bool {
        let word = self.cursor.peek_word();
        let is_written =
            |case: &&&str| case.strip_prefix('_').unwrap_or(case) == word && word != "not_atomic";
        let case = kind.words().iter().find(is_written);
        let Some(value) = case.and_then(|case| kind.attr_for(self.context(), case)) else { return false };
        self.cursor.advance(word.len());
        self.set(op, key, value);
        true
    }

    /// Reads an enumerated property of the op's row, which `what` names for messages.
    pub(super) fn case_into(&mut self, op: &mut Draft, key: &str, what: &str) -> Parse {
        let kind = op.def.property(key).map_or(PropertyKind::Any, |property| property.kind);
        if self.eat_case(op, key, kind) {
            return Ok(());
        }
        let words = kind.words().iter().filter(|word| !matches!(**word, "" | "not_atomic"));
        let words: Vec<&str> = words.map(|word| word.trim_start_matches('_')).collect();
        self.cursor.expected(what).map_err(|error| error.help(format!("one of {}", words.join(", "))).into())
    }

    /// Reads the number after `align`.
    #[inline]
    pub(super) fn alignment(&mut self) -> Parse<i128> {
        if let Some((bytes, length)) = self.cursor.small_number(0).filter(|number| number.0.is_power_of_two())
        {
            self.cursor.advance(length);
            return Ok(bytes.into());
        }
        let start = self.cursor.position();
        match self.cursor.natural::<u64>("an alignment")? {
            bytes if bytes.is_power_of_two() && bytes <= 1 << 32 => Ok(bytes.into()),
            _ => fail(self.cursor.span_from(start), "an alignment must be a power of two, up to 2^32"),
        }
    }

    #[inline]
    pub(super) fn alignment_into(&mut self, op: &mut Draft) -> Parse {
        let bytes = self.alignment()?;
        let Self { alignments, module, .. } = self;
        let known = &mut alignments[bytes.trailing_zeros() as usize];
        let value = *known.get_or_insert_with(|| module.context.int_attr(bytes, Type::I64));
        self.set(op, "alignment", value);
        Ok(())
    }
}
