//! Unranked memrefs, whose number of dimensions is known only at run time.
//!
//! As in MLIR's own lowering, such a memref is held as its rank and the address of a *descriptor* in memory:
//! the base pointer twice, the offset, the sizes and the strides. The descriptor lies in the frame of the
//! function that made it, so the memref may be passed to a callee, but not returned, stored or merged at a
//! block argument.

use phiground_ir::{Type, Value};

use super::memref::Descriptor;
use super::{Selected, Selector, Unsupported};
use crate::build::{Part, Parts, Piece, Scalar};

/// The positions of the descriptor's fields, in words.
const BASE: u64 = 1;
const OFFSET: u64 = 2;
const SIZES: u64 = 3;

impl Selector<'_> {
    pub(super) fn is_unranked(&self, ty: Type) -> bool {
        self.context[ty].as_memref().is_some_and(|memref| memref.shape.is_none())
    }

    /// Refuses a type whose values may not be returned, stored or merged, since they could outlive their descriptor.
    pub(super) fn check_may_escape(&self, ty: Type) -> Selected {
        if self.is_unranked(ty) { Err(Unsupported::Type(ty)) } else { Ok(()) }
    }

    /// Casts a ranked memref to an unranked one, by writing its descriptor to the frame.
    pub(super) fn forget_rank(&mut self, result: Value, memref: &Descriptor) -> Selected {
        let descriptor = self.descriptor_slot(memref.sizes.len());
        self.store_descriptor(descriptor, memref);
        self.define(result, &[Part::Int(memref.sizes.len() as i64), descriptor])
    }

    /// Reads the descriptor of an unranked memref that is taken to have this rank.
    pub(super) fn recall_rank(&mut self, unranked: Value, rank: usize) -> Selected<Descriptor> {
        Ok(self.load_descriptor(self.parts(unranked)?[1], rank))
    }

    pub(super) fn descriptor_slot(&mut self, rank: usize) -> Part {
        self.build.slot(8 * (SIZES + 2 * rank as u64), 8)
    }

    pub(super) fn store_descriptor(&mut self, address: Part, memref: &Descriptor) {
        let words =
            [&[memref.base, memref.base, memref.offset], &memref.sizes[..], &memref.strides[..]].concat();
        (0..).zip(words).for_each(|(position, part)| self.build.store(address, word(position), part));
    }

    pub(super) fn load_descriptor(&mut self, address: Part, rank: usize) -> Descriptor {
        let rank = rank as u64;
        let mut load = |position| self.build.load(address, word(position));
        let [sizes, strides]: [Parts; 2] =
            [SIZES, SIZES + rank].map(|first| (first..first + rank).map(&mut load).collect());
        Descriptor { offset: load(OFFSET), sizes, strides, ..Descriptor::scalar(load(BASE)) }
    }

    /// Loads the size of a dimension.
    pub(super) fn unranked_size(&mut self, unranked: Value, dimension: Part) -> Selected<Part> {
        let shifted = self.build.index(self.parts(unranked)?[1], dimension, 8);
        Ok(self.build.load(shifted, word(SIZES)))
    }

    /// The base pointer of a ranked or unranked memref.
    pub(super) fn memref_base(&mut self, memref: Value) -> Selected<Part> {
        match self.is_unranked(self.body.type_of(memref)) {
            true => Ok(self.recall_rank(memref, 0)?.base),
            false => self.part(memref),
        }
    }

    /// The rank of a ranked or unranked memref.
    pub(super) fn rank(&self, memref: Value) -> Selected<Part> {
        match self.context[self.body.type_of(memref)].shape() {
            Some(shape) => Ok(Part::Int(shape.len() as i64)),
            None => self.part(memref),
        }
    }
}

fn word(position: u64) -> Piece {
    Piece::new(Scalar::WORD, 8 * position)
}
