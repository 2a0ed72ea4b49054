//! The parts that each value of the source has become.
//!
//! A [`Part`] is as much of a value as fits one register: a virtual register, a constant or a fixed address.
//! A type's [`ValueRepr`] lists its *pieces*, which are the types of those parts. To *define* a value is to
//! record its parts.

use cranelift_entity::SecondaryMap;
use phiground_ir::table::Sign;
use phiground_ir::{OpRef, Type, Value};

use super::value_repr::{MAX_INT_BITS, ValueRepr};
use super::{PARTS_PER_OPERAND, Selected, Selector, Unsupported};
use crate::build::{Int, Part, Parts, Scalar};

/// The parts of each value that has been selected so far.
pub struct ValueMap {
    /// Where each value's parts start and end. A constant that we cannot hold has no entry.
    ranges: SecondaryMap<Value, Option<(u32, u32)>>,
    parts: Vec<Part>,
}

impl ValueMap {
    /// `values` is an estimate of the number of values, by which the map reserves memory.
    pub fn new(values: usize) -> Self {
        Self { ranges: SecondaryMap::with_capacity(values), parts: Vec::with_capacity(values) }
    }

    pub fn part_count(&self) -> usize {
        self.parts.len()
    }

    #[inline]
    fn get(&self, value: Value) -> Option<&[Part]> {
        self.ranges[value].map(|(start, end)| &self.parts[start as usize..end as usize])
    }
}

impl<'a> Selector<'a> {
    /// The representation of a type. A type that has none is refused.
    #[inline]
    pub(super) fn repr(&self, ty: Type) -> Selected<&'a ValueRepr> {
        let repr = self.unit.reprs.get(ty).ok_or(Unsupported::Type(ty))?;
        self.count_pieces(repr.pieces.len(), ty).map(|()| repr)
    }

    /// Counts pieces of the type `ty` towards the size of the current op.
    #[inline]
    pub(super) fn count_pieces(&self, count: usize, ty: Type) -> Selected {
        self.pieces_of_op.update(|pieces| pieces + count);
        // `check_size` then refuses the function for its size, so this error is never shown.
        if self.pieces_of_op.get() > PARTS_PER_OPERAND * self.max_operands {
            return Err(Unsupported::Type(ty));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn repr_of(&self, value: Value) -> Selected<&'a ValueRepr> {
        self.repr(self.body.type_of(value))
    }

    /// The width of an integer, an index or a pointer that the builder can compute with.
    #[inline]
    pub(super) fn width(&self, ty: Type) -> Selected<u32> {
        let kind = &self.context[ty];
        let width =
            kind.int_width().filter(|&width| width <= MAX_INT_BITS).or(kind.is_pointer().then_some(64));
        self.repr(ty).and(width.ok_or(Unsupported::Type(ty)))
    }

    #[inline]
    fn borrow_parts(&self, value: Value) -> Selected<&[Part]> {
        self.value_map.get(value).ok_or_else(|| match self.repr_of(value) {
            Ok(_) => Unsupported::Constant(
                self.body.defining_op(value).map(|op| self.body.span(op)).unwrap_or_default(),
            ),
            Err(unsupported) => unsupported,
        })
    }

    #[inline]
    pub(super) fn parts(&self, value: Value) -> Selected<Parts> {
        self.borrow_parts(value).map(Parts::from_slice)
    }

    /// The first part of a value. An empty aggregate has none, and is refused.
    #[inline]
    pub(super) fn part(&self, value: Value) -> Selected<Part> {
        self.borrow_parts(value)?.first().copied().ok_or(Unsupported::Type(self.body.type_of(value)))
    }

    #[inline]
    pub(super) fn int(&self, value: Value) -> Selected<Int> {
        let width = self.width(self.body.type_of(value))?;
        Ok(Int::from_parts(self.borrow_parts(value)?, width))
    }

    /// An integer operand, which is refused if it has more than `max_width` bits.
    pub(super) fn narrow_int(&self, value: Value, max_width: u32) -> Selected<Int> {
        Some(self.int(value)?)
            .filter(|int| int.width <= max_width)
            .ok_or(Unsupported::Type(self.body.type_of(value)))
    }

    /// An integer, cut or extended to 64 bits.
    pub(super) fn word(&mut self, value: Value, sign: Sign) -> Selected<Part> {
        let int = self.int(value)?;
        Ok(self.build.resize(int, 64, sign).low)
    }

    /// The parts of all the values, each with its type.
    pub(super) fn typed_parts(&self, values: &[Value]) -> Selected<Vec<(Part, Scalar)>> {
        let mut all = Vec::with_capacity(values.len());
        for &value in values {
            let scalars = self.repr_of(value)?.pieces.iter().map(|piece| piece.scalar);
            all.extend(self.borrow_parts(value)?.iter().copied().zip(scalars));
        }
        Ok(all)
    }

    /// Records the parts that hold `value`, after checking that they suit its type.
    #[inline]
    pub(super) fn define(&mut self, value: Value, parts: &[Part]) -> Selected {
        // An op may claim any type for its result, in the llvm dialect above all.
        let pieces = &self.repr_of(value)?.pieces;
        if pieces.len() != parts.len()
            || pieces.iter().zip(parts).any(|(piece, part)| piece.scalar.class() != part.class())
        {
            return Err(Unsupported::Type(self.body.type_of(value)));
        }
        let start = self.value_map.parts.len() as u32;
        self.value_map.parts.extend_from_slice(parts);
        self.value_map.ranges[value] = Some((start, self.value_map.parts.len() as u32));
        parts.iter().filter_map(|part| part.as_reg()).for_each(|reg| self.build.name(reg, value));
        Ok(())
    }

    /// Defines each value in turn by as many of `parts` as its type has.
    pub(super) fn define_all(&mut self, values: &[Value], mut parts: &[Part]) -> Selected {
        for &value in values {
            let (own, rest) = parts.split_at(self.repr_of(value)?.pieces.len().min(parts.len()));
            self.define(value, own)?;
            parts = rest;
        }
        Ok(())
    }

    /// Defines the op's only result.
    #[inline]
    pub(super) fn define_part(&mut self, op: OpRef, part: Part) -> Selected {
        self.define(op.results()[0], &[part])
    }

    /// Selects an op whose result is its operand, which takes no instruction.
    pub(super) fn identity(&mut self, op: OpRef) -> Selected {
        self.define(op.results()[0], &self.parts(op.operands()[0])?)
    }

    /// Finds the operand of `op` that each newly materialised constant stands for, for the source map.
    #[inline]
    pub(super) fn name_constants(&mut self, op: OpRef) {
        // An op with very many operands would make the search quadratic.
        const MAX_OPERANDS: usize = 32;
        while self.unit.options.source_map
            && let Some((reg, part)) = self.build.materialised.pop()
        {
            let mut uses = self.body.uses(op.op).take(MAX_OPERANDS);
            if let Some(value) =
                uses.find(|&value| self.value_map.get(value).is_some_and(|parts| parts.contains(&part)))
            {
                self.build.name(reg, value);
            }
        }
        self.build.materialised.clear();
    }
}
