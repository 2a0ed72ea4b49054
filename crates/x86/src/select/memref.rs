//! Ops on memrefs, MLIR's references to multidimensional arrays.
//!
//! A ranked memref is held as its base pointer, followed by a word for each `?` (dynamic size, stride or
//! offset) of its type. A [`Descriptor`] joins those words with the numbers that the type fixes, each as a
//! [`Part`]: a register or a constant. An element lies `offset + Σ index * stride` elements after the base.

use phiground_ir::table::{IntOp, IntPredicate};
use phiground_ir::{AttrKind, DYNAMIC, MemRefType, OpRef, Type, Value};

use super::value_repr::fields;
use super::{Selected, Selector, Unsupported};
use crate::build::{Part, Parts, Scalar};

/// All that there is to know of a memref, whether its type says it or not. All counts are in elements.
pub(super) struct Descriptor {
    pub base: Part,
    pub offset: Part,
    pub sizes: Parts,
    pub strides: Parts,
    pub element_size: i64,
}

impl Descriptor {
    /// A descriptor with only a base, for a memref whose elements are not accessed through it.
    pub fn scalar(base: Part) -> Self {
        Self { base, offset: Part::ZERO, sizes: Parts::new(), strides: Parts::new(), element_size: 0 }
    }
}

impl<'a> Selector<'a> {
    /// The address of the element at `indices`.
    pub(super) fn memref_element(&mut self, memref: Value, indices: &[Value]) -> Selected<Part> {
        let indices = indices.iter().map(|&index| self.part(index)).collect::<Selected<Parts>>()?;
        let memref = self.describe(memref)?;
        Ok(self.element_at(&memref, &indices))
    }

    /// How many elements lie from the base to the end of the last one.
    pub(super) fn memref_extent(&mut self, memref: Value) -> Selected<Part> {
        let is_row_major = self.memref_type(self.body.type_of(memref))?.layout.is_none();
        let memref = self.describe(memref)?;
        if is_row_major {
            return Ok(self.element_count(&memref));
        }
        // A whole stride is counted for the last index of each dimension, so that sizes of zero do no harm.
        let mut extent = self.build.offset(memref.offset, 1);
        for (&size, &stride) in memref.sizes.iter().zip(&memref.strides) {
            let span = self.build.word_op(IntOp::Mul, size, stride);
            extent = self.build.word_op(IntOp::Add, extent, span);
        }
        Ok(extent)
    }

    /// An upper bound on what the constants among a memref's sizes and strides make of its extent, in elements.
    /// Unlike the code for the extent, this does not wrap: it stops at the largest number.
    pub(super) fn known_extent(&mut self, memref: Value) -> Selected<u64> {
        let is_row_major = self.memref_type(self.body.type_of(memref))?.layout.is_none();
        let memref = self.describe(memref)?;
        let known = |part: &Part| if let Part::Int(number) = part { number.unsigned_abs() } else { 1 };
        let sizes = memref.sizes.iter().map(known);
        Ok(if is_row_major {
            sizes.fold(1, u64::saturating_mul)
        } else {
            let spans = sizes.zip(&memref.strides).map(|(size, stride)| size.saturating_mul(known(stride)));
            spans.fold(known(&memref.offset), u64::saturating_add)
        })
    }

    pub(super) fn has_dynamic_offset(&self, ty: Type) -> bool {
        let layout = self.context[ty].as_memref().and_then(|memref| memref.layout);
        layout.is_some_and(|layout| matches!(self.context[layout], AttrKind::Strided { offset: DYNAMIC, .. }))
    }

    pub(super) fn dim(&mut self, op: OpRef) -> Selected {
        let memref = op.operands()[0];
        let wanted = self.int(op.operands()[1])?;
        if self.is_unranked(op.operand_type(0)) {
            return self.unranked_size(memref, wanted.low).and_then(|size| self.define_part(op, size));
        }
        let sizes = self.describe(memref)?.sizes;
        // The dimension may be known only at run time, so a chain of selects picks its size. A constant folds
        // the chain.
        let mut result = sizes.first().copied().unwrap_or(Part::ZERO);
        for (dimension, size) in (0..).zip(sizes).skip(1) {
            let is_wanted = self.build.compare(IntPredicate::Eq, wanted, wanted.like(dimension));
            result = self.build.select(is_wanted, size, result, Scalar::WORD);
        }
        self.define_part(op, result)
    }

    pub(super) fn memref_cast(&mut self, op: OpRef) -> Selected {
        let source = op.operands()[0];
        let result = op.results()[0];
        let rank = self.context[op.result_type(0)].shape().map(<[_]>::len);
        let memref = match (self.is_unranked(op.operand_type(0)), rank) {
            (true, None) => return self.identity(op),
            (true, Some(rank)) => self.recall_rank(source, rank)?,
            (false, _) => self.describe(source)?,
        };
        if rank.is_some() { self.define_memref(result, &memref) } else { self.forget_rank(result, &memref) }
    }

    /// Copies all elements: in one go if neither type has a layout, and otherwise with a loop for each
    /// dimension.
    pub(super) fn memref_copy(&mut self, op: OpRef) -> Selected {
        let source = self.describe(op.operands()[0])?;
        let target = self.describe(op.operands()[1])?;
        let element_size = Part::Int(source.element_size);
        if self
            .memref_type(op.operand_type(0))?
            .layout
            .or(self.memref_type(op.operand_type(1))?.layout)
            .is_none()
        {
            let count = self.element_count(&source);
            let bytes = self.build.word_op(IntOp::Mul, count, element_size);
            self.build.copy(target.base, source.base, bytes);
            return Ok(());
        }
        let loops: Vec<_> = source.sizes.iter().map(|&size| self.build.open_loop(size)).collect();
        let indices: Parts = loops.iter().map(|open| open.counter).collect();
        let [target, source] = [&target, &source].map(|memref| self.element_at(memref, &indices));
        self.build.copy(target, source, element_size);
        loops.into_iter().rev().for_each(|open| self.build.close_loop(open));
        Ok(())
    }

    /// The descriptor of a ranked memref.
    pub(super) fn describe(&mut self, memref: Value) -> Selected<Descriptor> {
        self.describe_parts(self.body.type_of(memref), &self.parts(memref)?)
    }

    /// The descriptor of a memref of the type `ty` that is held as `parts`.
    pub(super) fn describe_parts(&mut self, ty: Type, parts: &[Part]) -> Selected<Descriptor> {
        let mut dynamic = parts[1..].iter().copied();
        let fill = |field| if field == DYNAMIC { dynamic.next() } else { Some(Part::Int(field)) };
        let memref = self.memref_type(ty)?;
        let mut fields = fields(self.context, memref).ok_or(Unsupported::Type(ty))?.filter_map(fill);
        let sizes: Parts = fields.by_ref().take(self.context[ty].shape().map_or(0, <[_]>::len)).collect();
        let (strides, offset) = match memref.layout {
            Some(_) => (fields.by_ref().take(sizes.len()).collect(), fields.next().unwrap_or(Part::ZERO)),
            None => (self.row_major_strides(&sizes), Part::ZERO),
        };
        Ok(Descriptor {
            base: parts[0],
            offset,
            sizes,
            strides,
            element_size: self.footprint(memref.element)?.0 as i64,
        })
    }

    /// Defines a memref by its base, and by the fields of the descriptor that its type leaves dynamic.
    pub(super) fn define_memref(&mut self, value: Value, memref: &Descriptor) -> Selected {
        let ty = self.body.type_of(value);
        let fields = fields(self.context, self.memref_type(ty)?).ok_or(Unsupported::Type(ty))?;
        let known = memref.sizes.iter().chain(&memref.strides).chain([&memref.offset]);
        let dynamic = fields.zip(known).filter(|(field, _)| *field == DYNAMIC).map(|(_, &part)| part);
        self.define(value, &[memref.base].into_iter().chain(dynamic).collect::<Parts>())
    }

    /// The strides of a contiguous array whose last index varies fastest.
    pub(super) fn row_major_strides(&mut self, sizes: &[Part]) -> Parts {
        let mut strides = Parts::from_elem(Part::Int(1), sizes.len());
        for dimension in (1..sizes.len()).rev() {
            strides[dimension - 1] = self.build.word_op(IntOp::Mul, sizes[dimension], strides[dimension]);
        }
        strides
    }

    pub(super) fn element_at(&mut self, memref: &Descriptor, indices: &[Part]) -> Part {
        let mut address = self.build.index(memref.base, memref.offset, memref.element_size);
        for (&index, &stride) in indices.iter().zip(&memref.strides) {
            let (index, stride) = match stride {
                Part::Int(known) => (index, known),
                _ => (self.build.word_op(IntOp::Mul, index, stride), 1),
            };
            address = self.build.index(address, index, stride.wrapping_mul(memref.element_size));
        }
        address
    }

    fn element_count(&mut self, memref: &Descriptor) -> Part {
        memref.sizes.iter().fold(Part::Int(1), |count, &size| self.build.word_op(IntOp::Mul, size, count))
    }

    fn memref_type(&self, ty: Type) -> Selected<&'a MemRefType> {
        self.context[ty].as_memref().ok_or(Unsupported::Type(ty))
    }
}
