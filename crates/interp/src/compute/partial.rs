//! The results of ops whose operands have undefined bits.
//!
//! Poison takes over the whole result. An uninitialised bit spreads only to the bits that it can change,
//! which is what makes bit-fields work. The rules resemble a compiler's known-bits analysis.

use phiground_ir::eval::{Operation, PoisonFlags, Scalar, UndefinedBehaviour, int};
use phiground_ir::table::{Cast, IntOp, IntPredicate, UnaryOp};

use super::Lane;
use crate::stop::Result;
use crate::word::Word;

/// The bits of a result, encoded as in a [`Word`]. The bits above the result's width mean nothing.
#[derive(Clone, Copy)]
pub struct PartialBits {
    bits: u128,
    undefined: u128,
}

/// `width` is that of the result. If the op has two results, the answer holds for both.
pub fn evaluate(operation: Operation, operands: [Lane; 3], width: u32) -> Result<PartialBits> {
    let [a, b, c] = operands;
    if matches!(operation, Operation::Int(op) if op.is_division()) && b.defined("the divisor")? == 0 {
        return Err(UndefinedBehaviour::DivisionByZero.into());
    }
    if matches!(operation, Operation::Select) && a.undefined == 0 {
        return Ok(if a.bits != 0 { b.into() } else { c.into() });
    }
    if operands.iter().any(|operand| operand.is_poison()) {
        return Ok(PartialBits::POISON);
    }
    let result_for = |operands: [Scalar; 3]| {
        operation.evaluate(&operands, PoisonFlags::NONE, width).ok().map(|results| results[0].bits())
    };
    // An op that only moves the bits of its first operands moves their masks of undefined bits the same way.
    let move_bits = |moved_operands: usize| {
        let values = operands.map(Lane::known_ones);
        let mut masks = values;
        for (mask, operand) in masks.iter_mut().zip(&operands[..moved_operands]) {
            *mask = mask.with_bits(operand.undefined);
        }
        match (result_for(values), result_for(masks)) {
            (Some(bits), Some(undefined)) => PartialBits { bits, undefined },
            _ => PartialBits::POISON,
        }
    };
    let either = a.undefined | b.undefined;
    Ok(match operation {
        Operation::Int(IntOp::And) => {
            PartialBits::new(a.bits & b.bits, either & (a.bits | a.undefined) & (b.bits | b.undefined))
        }
        Operation::Int(IntOp::Or) => PartialBits::new(a.bits | b.bits, either & !(a.bits | b.bits)),
        Operation::Int(IntOp::Xor) => PartialBits::new(a.bits ^ b.bits, either),
        Operation::Int(IntOp::Add) => add(a.into(), b.into()),
        Operation::Int(IntOp::Sub) => subtract(a.into(), b.into()),
        Operation::Int(IntOp::Mul) => multiply(a.into(), b.into()),
        Operation::Int(IntOp::Shl | IntOp::ShrS | IntOp::ShrU) if b.undefined == 0 => move_bits(1),
        Operation::Unary(UnaryOp::SwapBytes | UnaryOp::ReverseBits)
        | Operation::Cast(Cast::Signed | Cast::Unsigned | Cast::PointerToInt | Cast::IntToPointer) => {
            move_bits(1)
        }
        Operation::FunnelLeft | Operation::FunnelRight if c.undefined == 0 => move_bits(2),
        Operation::Unary(UnaryOp::LeadingZeros | UnaryOp::TrailingZeros) => {
            // The count is known if it is the same with all uninitialised bits clear and with all set.
            let count = |bits| result_for([Scalar::new(bits, a.width); 3]);
            match count(a.bits) {
                Some(zeros) if count(a.bits | a.undefined) == Some(zeros) => PartialBits::new(zeros, 0),
                _ => PartialBits::UNINITIALISED,
            }
        }
        Operation::Int(IntOp::MinS) => choose(compare(IntPredicate::Sle, a, b), a, b),
        Operation::Int(IntOp::MinU) => choose(compare(IntPredicate::Ule, a, b), a, b),
        Operation::Int(IntOp::MaxS) => choose(compare(IntPredicate::Sge, a, b), a, b),
        Operation::Int(IntOp::MaxU) => choose(compare(IntPredicate::Uge, a, b), a, b),
        Operation::Select => choose(None, b, c),
        Operation::CompareInts(predicate) => match compare(predicate, a, b) {
            Some(answer) => Scalar::from(answer).into(),
            None => PartialBits::UNINITIALISED,
        },
        _ => PartialBits::UNINITIALISED,
    })
}

/// Under an unknown condition, a bit is defined only where both choices agree on it.
fn choose(condition: Option<bool>, if_true: Lane, if_false: Lane) -> PartialBits {
    match condition {
        Some(true) => if_true.into(),
        Some(false) => if_false.into(),
        None => {
            let differing = if_true.bits ^ if_false.bits;
            PartialBits::new(if_true.bits, if_true.undefined | if_false.undefined | differing)
        }
    }
}

/// A carry is known wherever the least and the greatest possible sum agree on it.
fn add(a: PartialBits, b: PartialBits) -> PartialBits {
    let least = a.bits.wrapping_add(b.bits);
    let greatest = a.greatest().wrapping_add(b.greatest());
    PartialBits::new(least, least ^ greatest | a.undefined | b.undefined)
}

/// A borrow is known wherever the least and the greatest possible difference agree on it.
fn subtract(a: PartialBits, b: PartialBits) -> PartialBits {
    let least = a.bits.wrapping_sub(b.greatest());
    let greatest = a.greatest().wrapping_sub(b.bits);
    PartialBits::new(least, least ^ greatest | a.undefined | b.undefined)
}

/// Does a long multiplication, with one row for each bit of `b` that may be set.
fn multiply(a: PartialBits, b: PartialBits) -> PartialBits {
    let row = |shift: u32| match (b.bits >> shift & 1, b.undefined >> shift & 1) {
        (0, 0) => PartialBits::ZERO,
        (_, 0) => PartialBits::new(a.bits << shift, a.undefined << shift),
        _ => PartialBits::new(0, a.greatest() << shift),
    };
    (0..u128::BITS - b.greatest().leading_zeros()).map(row).fold(PartialBits::ZERO, add)
}

/// Gives the answer of a comparison if it is the same whatever the uninitialised bits are.
fn compare(predicate: IntPredicate, a: Lane, b: Lane) -> Option<bool> {
    if let IntPredicate::Eq | IntPredicate::Ne = predicate {
        let differ = (a.bits ^ b.bits) & !(a.undefined | b.undefined) != 0;
        return differ.then_some(predicate == IntPredicate::Ne);
    }
    let sign = u128::from(predicate.is_signed()) << (a.width - 1);
    let least = |lane: Lane| Scalar::new(lane.bits | lane.undefined & sign, lane.width);
    let greatest = |lane: Lane| Scalar::new(lane.bits | lane.undefined & !sign, lane.width);
    let answer = int::compare(predicate, least(a), greatest(b));
    (answer == int::compare(predicate, greatest(a), least(b))).then_some(answer)
}

impl PartialBits {
    pub const POISON: Self = Self { bits: u128::MAX, undefined: u128::MAX };
    const UNINITIALISED: Self = Self { bits: 0, undefined: u128::MAX };
    const ZERO: Self = Self { bits: 0, undefined: 0 };

    fn new(bits: u128, uninitialised: u128) -> Self {
        Self { bits: bits & !uninitialised, undefined: uninitialised }
    }

    /// The value with ones for its uninitialised bits.
    fn greatest(self) -> u128 {
        self.bits | self.undefined
    }

    /// The low word, then the high one.
    pub fn words(self) -> [Word; 2] {
        [0, 64].map(|at| Word { bits: (self.bits >> at) as u64, undefined: (self.undefined >> at) as u64 })
    }
}

impl From<Lane> for PartialBits {
    fn from(lane: Lane) -> Self {
        Self { bits: lane.bits, undefined: lane.undefined }
    }
}

impl From<Scalar> for PartialBits {
    fn from(scalar: Scalar) -> Self {
        Self { bits: scalar.bits(), undefined: 0 }
    }
}
