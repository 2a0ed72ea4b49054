//! Scalars, vectors and wide integers seen as strings of bits: bitcasts, and the splits and joins that legalisation
//! leaves around the values that the back end only moves.
//!
//! A value's *parts* are the registers or constants that hold it, and its *words* are its bits in groups of
//! 64, from the lowest up. The two differ for a float, which is held in a vector register, and for a *boxed*
//! value, whose one part is the address of its bytes. Legalisation is the earlier pass that cuts arithmetic
//! on vectors and very wide integers into arithmetic on scalars.

use phiground_ir::{OpRef, Type, Value};

use super::value_repr::bit_width;
use super::{Selected, Selector, Unsupported};
use crate::build::{Part, Parts, Piece, Scalar};

impl Selector<'_> {
    pub(super) fn bitcast(&mut self, op: OpRef) -> Selected {
        let from = self.repr(op.operand_type(0))?;
        let to = self.repr(op.result_type(0))?;
        let classes = [from, to].map(|repr| repr.pieces.iter().map(|piece| piece.scalar.class()));
        let [from_classes, to_classes] = classes;
        if !from.is_boxed && !to.is_boxed && from_classes.eq(to_classes) {
            return self.identity(op);
        }
        // MLIR's verifier lets the two widths differ.
        if self.bit_width(op.operand_type(0))? != self.bit_width(op.result_type(0))? {
            return Err(Unsupported::Type(op.result_type(0)));
        }
        if from.is_boxed {
            return self.identity(op);
        }
        let words = self.words(op.operands()[0])?;
        self.define_words(op.results()[0], &words)
    }

    /// Cuts the operand's bits into results of equal width, from the lowest up.
    pub(super) fn split(&mut self, op: OpRef) -> Selected {
        let whole = self.words(op.operands()[0])?;
        let width = self.bit_width(op.result_type(0))?;
        for (index, &result) in (0..).zip(op.results()) {
            let words = self.build.extract_bits(&whole, index * width, width);
            self.define_words(result, &words)?;
        }
        Ok(())
    }

    /// The inverse of [`Self::split`].
    pub(super) fn join(&mut self, op: OpRef) -> Selected {
        let mut whole = vec![Part::ZERO; self.bit_width(op.result_type(0))?.div_ceil(64) as usize];
        let width = self.bit_width(op.operand_type(0))?;
        for (index, &operand) in (0..).zip(op.operands()) {
            let words = self.words(operand)?;
            self.build.deposit_bits(&mut whole, index * width, &words, width);
        }
        self.define_words(op.results()[0], &whole)
    }

    pub(super) fn bit_width(&self, ty: Type) -> Selected<u32> {
        self.repr(ty).and(bit_width(self.context, ty).ok_or(Unsupported::Type(ty)))
    }

    fn words(&mut self, value: Value) -> Selected<Parts> {
        self.words_from_parts(self.body.type_of(value), &self.parts(value)?)
    }

    fn define_words(&mut self, value: Value, words: &[Part]) -> Selected {
        let parts = self.parts_from_words(self.body.type_of(value), words)?;
        self.define(value, &parts)
    }

    /// The bits of the value of type `ty` that has these parts.
    pub(super) fn words_from_parts(&mut self, ty: Type, parts: &[Part]) -> Selected<Parts> {
        let repr = self.repr(ty)?;
        Ok(match repr.pieces[..] {
            _ if repr.is_boxed => self.build.load_all(parts[0], &self.word_pieces(ty)?),
            [Piece { scalar: Scalar::Float(size), .. }] => self.build.float_to_bits(parts[0], size).parts(),
            _ => parts.into(),
        })
    }

    /// The parts of the value of type `ty` that has these bits.
    pub(super) fn parts_from_words(&mut self, ty: Type, words: &[Part]) -> Selected<Parts> {
        let repr = self.repr(ty)?;
        Ok(match repr.pieces[..] {
            _ if repr.is_boxed => {
                let memory = self.build.slot(repr.size, repr.align);
                self.build.store_all(memory, &self.word_pieces(ty)?, words);
                [memory].into_iter().collect()
            }
            [Piece { scalar: Scalar::Float(size), .. }] => {
                [self.build.float_from_bits(words[0], size)].into_iter().collect()
            }
            // The builder expects a narrow constant to be extended from its width.
            ref pieces => (pieces.iter().zip(words))
                .map(|(piece, &word)| match word {
                    Part::Int(bits) => piece.scalar.constant(bits as u64),
                    _ => word,
                })
                .collect(),
        })
    }

    /// The pieces of a boxed string of bits. They count towards the size of the current op.
    pub(super) fn word_pieces(&self, ty: Type) -> Selected<Vec<Piece>> {
        let pieces = Vec::from_iter(Piece::of_bits(self.bit_width(ty)?));
        self.count_pieces(pieces.len(), ty).map(|()| pieces)
    }
}
