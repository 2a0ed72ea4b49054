//! Strings of bits of any length, as lists of 64-bit words with the lowest word first.
//!
//! The bits of the last word past the end of the string are arbitrary, like those above the width of any integer.

use phiground_ir::table::IntOp;
use phiground_ir::table::Sign::Unsigned;

use super::{Builder, Part, Parts};
use crate::machine::{Arg, Opcode, Size};

/// The width of each word of a string of `bits` bits, with the bit at which the word starts.
pub fn words_in(bits: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..bits).step_by(64).map(move |start| (start, (bits - start).min(64)))
}

impl Builder<'_> {
    /// The `bits` bits of a string from bit `start` on.
    pub fn extract_bits(&mut self, string: &[Part], start: u32, bits: u32) -> Parts {
        let word_at = |index: u32| string.get(index as usize).copied().unwrap_or(Part::ZERO);
        let mut extracted = Parts::new();
        for (offset, width) in words_in(bits) {
            let index = (start + offset) / 64;
            let shift = (start + offset) % 64;
            let mut word = self.word_op(IntOp::ShrU, word_at(index), Part::Int(shift.into()));
            if shift + width > 64 {
                let rest = self.word_op(IntOp::Shl, word_at(index + 1), Part::Int((64 - shift).into()));
                word = self.word_op(IntOp::Or, word, rest);
            }
            extracted.push(word);
        }
        extracted
    }

    /// Writes a field of `bits` bits into a string from bit `start` on, where the string has only zeros so far.
    /// Whatever lies past the string's last word is dropped.
    pub fn deposit_bits(&mut self, string: &mut [Part], start: u32, field: &[Part], bits: u32) {
        for ((offset, width), &word) in words_in(bits).zip(field) {
            let index = ((start + offset) / 64) as usize;
            let shift = (start + offset) % 64;
            // The shift of a field that ends with its word pushes the arbitrary bits out.
            let word =
                if shift + width == 64 { word } else { self.extend(word, width, Unsigned, Size::Quad) };
            let mut add = |index: usize, op: IntOp, count: u32| {
                if let Some(target) = string.get_mut(index) {
                    let shifted = self.word_op(op, word, Part::Int(count.into()));
                    *target = self.word_op(IntOp::Or, *target, shifted);
                }
            };
            add(index, IntOp::Shl, shift);
            if shift + width > 64 {
                add(index + 1, IntOp::ShrU, 64 - shift);
            }
        }
    }

    /// Puts one or two words in a vector register, all of whose 128 bits then count.
    pub fn vector_from_words(&mut self, words: &[Part]) -> Part {
        self.function.has_full_vectors = true;
        let low = self.float_from_bits(words[0], Size::Quad);
        let low = self.reg(low, Size::Quad).into();
        let Some(&high) = words.get(1).filter(|&&high| high != Part::ZERO) else {
            // Every instruction that makes `low` clears the upper half of the register.
            return low;
        };
        let high = self.float_from_bits(high, Size::Quad);
        let high = Arg::read(self.reg(high, Size::Quad), Size::Octa);
        self.update(Opcode::JoinHalves, Size::Octa, low, &[high]).into()
    }

    /// Both halves of a vector register.
    pub fn words_of_vector(&mut self, vector: Part) -> [Part; 2] {
        self.function.has_full_vectors = true;
        let low = self.float_to_bits(vector, Size::Quad);
        let source = Arg::read(self.reg(vector, Size::Octa), Size::Octa);
        let moved = self.update(Opcode::MoveHighHalf, Size::Octa, vector, &[source]);
        let high = self.float_to_bits(moved.into(), Size::Quad);
        [low.low, high.low]
    }
}
