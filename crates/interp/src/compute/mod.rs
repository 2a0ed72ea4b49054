//! What arithmetic, comparisons and casts give, for any width up to 128 bits and for each lane of a vector.

mod float;
mod int;
mod math;
mod partial;
pub mod quick;
#[cfg(test)]
mod tests;

use phiground_ir::Meaning;
use phiground_ir::table::{FloatPredicate, IntPredicate};
use smallvec::SmallVec;

pub use float::{from_float, to_float};
pub use int::reduce;
pub use math::MathFunction;

use crate::code::Slot;
use crate::stop::{Result, Stop};
use crate::word::{self, Word};

pub struct Computation {
    pub meaning: Meaning,
    pub detail: Detail,
    pub promises: Promises,
    pub lanes: u64,
    pub operands: SmallVec<[Field; 2]>,
    pub results: SmallVec<[Field; 1]>,
}

#[derive(Clone, Copy)]
pub enum Detail {
    None,
    Ints(IntPredicate),
    Floats(FloatPredicate),
    Classes(u32),
    Math(MathFunction),
}

/// What an op's flags say of its operands. Where they are wrong, the result is poison.
#[derive(Clone, Copy, Default)]
pub struct Promises {
    pub no_signed_wrap: bool,
    pub no_unsigned_wrap: bool,
    pub exact: bool,
    pub disjoint: bool,
    pub non_negative: bool,
    /// The operand is not zero where zeros are counted, and not the least number for `abs`.
    pub ordinary: bool,
}

/// Where the lanes of an operand or result are: side by side in a slot, from bit `start` on.
#[derive(Clone, Copy)]
pub struct Field {
    pub slot: Slot,
    pub start: u64,
    pub width: u32,
}

/// One lane, with the conventions of a [`Word`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Scalar {
    pub bits: u128,
    pub undefined: u128,
    pub width: u32,
}

/// The results of a lane, or why they are poison.
type Answer = std::result::Result<[u128; 2], &'static str>;

impl Computation {
    /// Returns the reason, if it makes poison out of operands that had none.
    pub fn run(&self, frame: &mut [Word]) -> Result<Option<&'static str>> {
        let mut new_poison = None;
        for lane in 0..self.lanes {
            let mut operands = [Scalar::default(); 3];
            for (operand, field) in operands.iter_mut().zip(&self.operands) {
                *operand = field.read(frame, lane);
            }
            if lane == 0 {
                self.results.iter().for_each(|field| frame[field.slot.range()].fill(Word::ZERO));
            }
            let results = if operands.iter().any(|operand| operand.undefined != 0) {
                partial::compute(self, operands)?
            } else {
                match self.exact(operands)? {
                    Ok([first, second]) => [(first, 0), (second, 0)],
                    Err(reason) => {
                        new_poison = Some(reason);
                        [partial::POISON; 2]
                    }
                }
            };
            for (field, (bits, undefined)) in self.results.iter().zip(results) {
                let half = |at: u32| Word { bits: (bits >> at) as u64, undefined: (undefined >> at) as u64 };
                let (at, width) = field.place(lane);
                word::deposit(&mut frame[field.slot.range()], at, width, [half(0), half(64)]);
            }
        }
        Ok(new_poison)
    }

    /// For operands that are all defined. Results may have stray bits above their widths.
    fn exact(&self, operands: [Scalar; 3]) -> Result<Answer> {
        let ([a, b, c], width) = (operands, self.results[0].width);
        let one = |bits: u128| [bits, 0];
        Ok(match (self.meaning, self.detail) {
            (Meaning::Int(op), _) => int::binary(op, a, b, self.promises)?.map(one),
            (Meaning::Unary(op), _) => int::unary(op, a, self.promises).map(one),
            (Meaning::Wide(op), _) => Ok(int::wide(op, a, b)),
            (Meaning::Overflowing(op), _) => Ok(int::overflowing(op, a, b)),
            (Meaning::Saturating(op), _) => Ok(one(int::saturating(op, a, b))),
            (Meaning::FunnelLeft, _) => Ok(one(int::funnel(a, b, c.bits, true))),
            (Meaning::FunnelRight, _) => Ok(one(int::funnel(a, b, c.bits, false))),
            (Meaning::ThreeWay { signed }, _) => Ok(one(int::order(a, b, signed) as i128 as u128)),
            (Meaning::Select, _) => Ok(one(if a.bits != 0 { b.bits } else { c.bits })),
            (Meaning::Cast(cast), _) => float::cast(cast, a, width, self.promises).map(one),
            (Meaning::Float(op), _) => Ok(one(float::binary(op, a, b))),
            (Meaning::MulAdd, _) => Ok(one(float::multiply_add(a, b, c))),
            (Meaning::IntPower, _) => Ok(one(int::power(a, b)?)),
            (Meaning::Clamp, _) => Ok(one(float::clamp(a, b, c))),
            (Meaning::InverseSqrt, _) => Ok(one(float::inverse_root(a))),
            (Meaning::SinCos, _) => Ok(float::sine_and_cosine(a)),
            (_, Detail::Math(function)) => Ok(one(function.apply(operands))),
            (_, Detail::Ints(predicate)) => Ok(one(int::compare(predicate, a, b).into())),
            (_, Detail::Floats(predicate)) => Ok(one(float::compare(predicate, a, b).into())),
            (_, Detail::Classes(classes)) => Ok(one((classes >> float::class(a) & 1).into())),
            (_, Detail::None) => return Err(Stop::unsupported("this op")),
        })
    }
}

impl Field {
    pub fn whole(slot: Slot) -> Self {
        Self { slot, start: 0, width: slot.bits }
    }

    fn place(self, lane: u64) -> (u64, u64) {
        (self.start + lane * u64::from(self.width), self.width.into())
    }

    /// A scalar among vectors, such as the exponent of `powi`, is the same in each lane.
    fn read(self, frame: &[Word], lane: u64) -> Scalar {
        let lane = if self.width == self.slot.bits { 0 } else { lane };
        Scalar::read(&frame[self.slot.range()], self.place(lane).0, self.width)
    }
}

impl Scalar {
    pub fn new(bits: u128, width: u32) -> Self {
        Self { bits: bits & ones(width), undefined: 0, width }
    }

    pub fn read(words: &[Word], at: u64, width: u32) -> Self {
        let low = word::read(words, at, width.min(64));
        let high = if width > 64 { word::read(words, at + 64, width - 64) } else { Word::ZERO };
        let join = |low: u64, high: u64| u128::from(high) << 64 | u128::from(low);
        Self { bits: join(low.bits, high.bits), undefined: join(low.undefined, high.undefined), width }
    }

    pub fn signed(self) -> i128 {
        (self.bits as i128) << (128 - self.width) >> (128 - self.width)
    }

    pub fn is_poison(self) -> bool {
        self.bits & self.undefined != 0
    }

    pub fn defined(self, what: &str) -> Result<u128> {
        if self.undefined == 0 { Ok(self.bits) } else { Err(Stop::indefinite(what, self.is_poison())) }
    }
}

/// The low `width` bits, of 1 to 128.
pub fn ones(width: u32) -> u128 {
    u128::MAX >> (128 - width)
}

/// `bits`, unless the promise that `reason` is about has been broken.
fn unless(broken: bool, reason: &'static str, bits: u128) -> std::result::Result<u128, &'static str> {
    if broken { Err(reason) } else { Ok(bits) }
}
