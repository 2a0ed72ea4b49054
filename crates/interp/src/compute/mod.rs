//! Runs arithmetic, comparisons and casts on the registers of a frame, one lane at a time.
//!
//! The results for defined operands come from [`phiground_ir::eval`]. [`partial`] has the rules for operands
//! with uninitialised or poison bits, and [`fast_path`] speeds up the commonest ops.

pub mod fast_path;
mod partial;
#[cfg(test)]
mod tests;

use phiground_ir::eval::{NoValue, Operation, PoisonFlags, Scalar};
use smallvec::SmallVec;

use self::partial::PartialBits;
use crate::code::FrameSlot;
use crate::stop::{Result, Stop};
use crate::word::{self, Word};

/// A pure op, with the places of its operands and results.
pub struct Computation {
    pub operation: Operation,
    pub flags: PoisonFlags,
    /// The length of the op's vectors, or 1 for an op on scalars.
    pub lanes: u64,
    pub operands: SmallVec<[Field; 2]>,
    pub results: SmallVec<[Field; 1]>,
}

/// Where the lanes of an operand or result are: side by side in a slot, from bit `start` on.
#[derive(Clone, Copy)]
pub struct Field {
    pub slot: FrameSlot,
    pub start: u64,
    /// The width of one lane.
    pub width: u32,
}

/// A scalar, or one lane of a vector, whose bits may be undefined. They are encoded as in a [`Word`].
#[derive(Clone, Copy, Debug)]
pub struct Lane {
    pub bits: u128,
    pub undefined: u128,
    pub width: u32,
}

struct LaneResults {
    /// An op with one result uses only the first.
    values: [PartialBits; 2],
    /// Why the op made poison out of operands that had none.
    new_poison: Option<&'static str>,
}

impl Computation {
    /// Writes the results to the frame. If the op makes poison out of operands that had none, the reason
    /// is returned, so that a later message can point at the op.
    pub fn run(&self, frame: &mut [Word]) -> Result<Option<&'static str>> {
        let mut new_poison = None;
        for lane in 0..self.lanes {
            let results = self.evaluate_lane(frame, lane)?;
            new_poison = results.new_poison.or(new_poison);
            if lane == 0 {
                self.results.iter().for_each(|field| frame[field.slot.range()].fill(Word::ZERO));
            }
            for (field, value) in self.results.iter().zip(results.values) {
                let words = &mut frame[field.slot.range()];
                word::deposit(words, field.start_of(lane), field.width.into(), value.words());
            }
        }
        Ok(new_poison)
    }

    #[inline]
    fn evaluate_lane(&self, frame: &[Word], lane: u64) -> Result<LaneResults> {
        let mut operands = [Lane::UNUSED; 3];
        for (operand, field) in operands.iter_mut().zip(&self.operands) {
            *operand = field.read(frame, lane);
        }
        let width = self.results[0].width;
        if operands.iter().any(|operand| operand.undefined != 0) {
            let value = partial::evaluate(self.operation, operands, width)?;
            return Ok(LaneResults { values: [value; 2], new_poison: None });
        }
        match self.operation.evaluate(&operands.map(Lane::known_ones), self.flags, width) {
            Ok(values) => Ok(LaneResults { values: values.map(PartialBits::from), new_poison: None }),
            Err(NoValue::Poison(reason)) => {
                Ok(LaneResults { values: [PartialBits::POISON; 2], new_poison: Some(reason) })
            }
            Err(NoValue::UndefinedBehaviour(behaviour)) => Err(behaviour.into()),
        }
    }
}

impl Field {
    pub fn whole(slot: FrameSlot) -> Self {
        Self { slot, start: 0, width: slot.bits }
    }

    fn start_of(self, lane: u64) -> u64 {
        self.start + lane * u64::from(self.width)
    }

    /// A scalar among vectors, such as the exponent of `powi`, is the same in each lane.
    fn read(self, frame: &[Word], lane: u64) -> Lane {
        let lane = if self.width == self.slot.bits { 0 } else { lane };
        Lane::read(&frame[self.slot.range()], self.start_of(lane), self.width)
    }
}

impl Lane {
    /// Fills the places of the operands that an op does not have.
    const UNUSED: Self = Self { bits: 0, undefined: 0, width: 1 };

    /// Reads `width` bits, from bit `at` on.
    pub fn read(words: &[Word], at: u64, width: u32) -> Self {
        let low = word::read(words, at, width.min(64));
        let high = if width > 64 { word::read(words, at + 64, width - 64) } else { Word::ZERO };
        let join = |low: u64, high: u64| u128::from(high) << 64 | u128::from(low);
        Self { bits: join(low.bits, high.bits), undefined: join(low.undefined, high.undefined), width }
    }

    /// The value with zeros for its uninitialised bits.
    pub fn known_ones(self) -> Scalar {
        Scalar::new(self.bits, self.width)
    }

    pub fn is_poison(self) -> bool {
        self.bits & self.undefined != 0
    }

    /// The bits, for a use that is undefined behaviour unless all of them are defined.
    pub fn defined(self, what: &str) -> Result<u128> {
        if self.undefined == 0 { Ok(self.bits) } else { Err(Stop::undefined_value(what, self.is_poison())) }
    }
}
