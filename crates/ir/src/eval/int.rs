//! Integer arithmetic at any width up to 128 bits. Both operands of a function have the same width.

use std::cmp::{max_by_key, min_by_key};

use super::{Evaluation, PoisonFlags, Scalar, UndefinedBehaviour, low_bits, poison_if};
use crate::table::{CheckedOp, IntOp, IntPredicate, UnaryOp, WideOp};

const SIGNED_WRAP: &str = "the result overflows as a signed number, and the op has `nsw`";
const UNSIGNED_WRAP: &str = "the result overflows as an unsigned number, and the op has `nuw`";
const INEXACT: &str = "the op has `exact`, and there is a remainder";

pub fn binary(op: IntOp, a: Scalar, b: Scalar, flags: PoisonFlags) -> Evaluation {
    let wrapping = |signed: CheckedOp, unsigned: CheckedOp| {
        let (result, wraps_unsigned) = overflowing(unsigned, a, b);
        poison_if(flags.no_signed_wrap && overflowing(signed, a, b).1, SIGNED_WRAP)?;
        poison_if(flags.no_unsigned_wrap && wraps_unsigned, UNSIGNED_WRAP)?;
        Ok(result)
    };
    match op {
        IntOp::Add => wrapping(CheckedOp::AddS, CheckedOp::AddU),
        IntOp::Sub => wrapping(CheckedOp::SubS, CheckedOp::SubU),
        IntOp::Mul => wrapping(CheckedOp::MulS, CheckedOp::MulU),
        IntOp::And => Ok(a.with_bits(a.bits() & b.bits())),
        IntOp::Xor => Ok(a.with_bits(a.bits() ^ b.bits())),
        IntOp::Or => {
            let share_a_bit = a.bits() & b.bits() != 0;
            poison_if(flags.disjoint && share_a_bit, "the op has `disjoint`, and its operands share a bit")?;
            Ok(a.with_bits(a.bits() | b.bits()))
        }
        IntOp::Shl | IntOp::ShrS | IntOp::ShrU => shift(op, a, b.bits(), flags),
        IntOp::MinS => Ok(min_by_key(a, b, |operand| operand.signed())),
        IntOp::MinU => Ok(min_by_key(a, b, |operand| operand.bits())),
        IntOp::MaxS => Ok(max_by_key(a, b, |operand| operand.signed())),
        IntOp::MaxU => Ok(max_by_key(a, b, |operand| operand.bits())),
        _ if b.bits() == 0 => Err(UndefinedBehaviour::DivisionByZero.into()),
        IntOp::DivU => {
            poison_if(flags.exact && !a.bits().is_multiple_of(b.bits()), INEXACT)?;
            Ok(a.with_bits(a.bits() / b.bits()))
        }
        IntOp::RemU => Ok(a.with_bits(a.bits() % b.bits())),
        IntOp::CeilDivU => Ok(a.with_bits(a.bits().div_ceil(b.bits()))),
        IntOp::DivS | IntOp::RemS | IntOp::CeilDivS | IntOp::FloorDivS => divide_signed(op, a, b, flags),
    }
}

/// The divisor is not zero.
fn divide_signed(op: IntOp, dividend: Scalar, divisor: Scalar, flags: PoisonFlags) -> Evaluation {
    let width = dividend.width();
    if dividend == Scalar::signed_min(width) && divisor.signed() == -1 {
        return Err(UndefinedBehaviour::DivisionOverflow { width }.into());
    }
    let quotient = dividend.signed() / divisor.signed();
    let remainder = dividend.signed() % divisor.signed();
    poison_if(flags.exact && remainder != 0, INEXACT)?;
    // The quotient is rounded towards zero. The sign of the dropped fraction says which way that was.
    let fraction_sign = remainder.signum() * divisor.signed().signum();
    let result = match op {
        IntOp::RemS => remainder,
        IntOp::CeilDivS => quotient + fraction_sign.max(0),
        IntOp::FloorDivS => quotient + fraction_sign.min(0),
        _ => quotient,
    };
    Ok(Scalar::from_signed(result, width))
}

fn shift(op: IntOp, value: Scalar, amount: u128, flags: PoisonFlags) -> Evaluation {
    poison_if(amount >= value.width().into(), "the shift is by the whole width or more")?;
    if op == IntOp::Shl {
        // A left shift has wrapped if shifting back does not restore the operand.
        let result = value.with_bits(value.bits() << amount);
        poison_if(flags.no_signed_wrap && result.signed() >> amount != value.signed(), SIGNED_WRAP)?;
        poison_if(flags.no_unsigned_wrap && result.bits() >> amount != value.bits(), UNSIGNED_WRAP)?;
        return Ok(result);
    }
    poison_if(flags.exact && value.bits() >> amount << amount != value.bits(), INEXACT)?;
    let bits = if op == IntOp::ShrS { (value.signed() >> amount) as u128 } else { value.bits() >> amount };
    Ok(value.with_bits(bits))
}

pub fn unary(op: UnaryOp, a: Scalar, flags: PoisonFlags) -> Evaluation {
    let unused = 128 - a.width();
    let count_of_zeros = |count: u32| -> Evaluation<u128> {
        poison_if(flags.zero_is_poison && a.bits() == 0, "the op promises an operand other than zero")?;
        Ok(count.into())
    };
    Ok(a.with_bits(match op {
        UnaryOp::Abs => {
            let is_min = a == Scalar::signed_min(a.width());
            poison_if(flags.int_min_is_poison && is_min, "the least number has no absolute value")?;
            a.signed().unsigned_abs()
        }
        UnaryOp::LeadingZeros => count_of_zeros(a.bits().leading_zeros() - unused)?,
        UnaryOp::TrailingZeros => count_of_zeros(a.bits().trailing_zeros().min(a.width()))?,
        UnaryOp::CountOnes => a.bits().count_ones().into(),
        UnaryOp::SwapBytes => a.bits().swap_bytes() >> unused,
        UnaryOp::ReverseBits => a.bits().reverse_bits() >> unused,
    }))
}

pub fn compare(predicate: IntPredicate, a: Scalar, b: Scalar) -> bool {
    let order = if predicate.is_signed() { a.signed().cmp(&b.signed()) } else { a.bits().cmp(&b.bits()) };
    match predicate {
        IntPredicate::Eq => order.is_eq(),
        IntPredicate::Ne => order.is_ne(),
        IntPredicate::Slt | IntPredicate::Ult => order.is_lt(),
        IntPredicate::Sle | IntPredicate::Ule => order.is_le(),
        IntPredicate::Sgt | IntPredicate::Ugt => order.is_gt(),
        IntPredicate::Sge | IntPredicate::Uge => order.is_ge(),
    }
}

/// Truncates the operand to `width`, or extends it with zeros.
pub(super) fn resize(operand: Scalar, width: u32, flags: PoisonFlags) -> Evaluation {
    check_non_negative(operand, flags)?;
    let result = Scalar::new(operand.bits(), width);
    poison_if(flags.no_signed_wrap && result.signed() != operand.signed(), SIGNED_WRAP)?;
    poison_if(flags.no_unsigned_wrap && result.bits() != operand.bits(), UNSIGNED_WRAP)?;
    Ok(result)
}

pub(super) fn check_non_negative(operand: Scalar, flags: PoisonFlags) -> Evaluation<()> {
    poison_if(flags.non_negative && operand.signed() < 0, "the op has `nneg`, and its operand is negative")
}

/// Gives a sum and its carry, or the low and the high half of a product.
pub(super) fn wide(op: WideOp, a: Scalar, b: Scalar) -> [Scalar; 2] {
    if op == WideOp::AddCarry {
        let (sum, carry) = overflowing(CheckedOp::AddU, a, b);
        return [sum, carry.into()];
    }
    // With one factor at the top of its 128 bits, the product's upper 128 are the high half.
    let (_, mut high) = (a.bits() << (128 - a.width())).carrying_mul(b.bits(), 0);
    // A negative factor that is read as unsigned is too large by 2^width, which adds the other factor to
    // the high half.
    for (factor, other) in [(a, b), (b, a)] {
        if op == WideOp::MulS && factor.signed() < 0 {
            high = high.wrapping_sub(other.bits());
        }
    }
    [a.with_bits(a.bits().wrapping_mul(b.bits())), a.with_bits(high)]
}

/// Gives the wrapped result and whether it wrapped, like Rust's `overflowing_add`.
pub(super) fn overflowing(op: CheckedOp, a: Scalar, b: Scalar) -> (Scalar, bool) {
    let signed = |(exact, overflows_128_bits): (i128, bool)| {
        let result = Scalar::from_signed(exact, a.width());
        (result, overflows_128_bits || result.signed() != exact)
    };
    let unsigned = |(exact, overflows_128_bits): (u128, bool)| {
        let result = a.with_bits(exact);
        (result, overflows_128_bits || result.bits() != exact)
    };
    match op {
        CheckedOp::AddS => signed(a.signed().overflowing_add(b.signed())),
        CheckedOp::SubS => signed(a.signed().overflowing_sub(b.signed())),
        CheckedOp::MulS => signed(a.signed().overflowing_mul(b.signed())),
        CheckedOp::AddU => unsigned(a.bits().overflowing_add(b.bits())),
        CheckedOp::SubU => unsigned(a.bits().overflowing_sub(b.bits())),
        CheckedOp::MulU => unsigned(a.bits().overflowing_mul(b.bits())),
    }
}

pub(super) fn saturating(op: CheckedOp, a: Scalar, b: Scalar) -> Scalar {
    let (result, overflows) = overflowing(op, a, b);
    if !overflows {
        return result;
    }
    let signed_limit = |is_negative: bool| (low_bits(a.width()) >> 1) + u128::from(is_negative);
    a.with_bits(match op {
        CheckedOp::AddU | CheckedOp::MulU => u128::MAX,
        CheckedOp::SubU => 0,
        CheckedOp::AddS | CheckedOp::SubS => signed_limit(a.signed() < 0),
        CheckedOp::MulS => signed_limit((a.signed() < 0) != (b.signed() < 0)),
    })
}

pub(super) fn power(base: Scalar, exponent: Scalar) -> Evaluation {
    let square_and_multiply = |power: u128, bit: u32| {
        let factor = if exponent.bits() >> bit & 1 == 1 { base.bits() } else { 1 };
        power.wrapping_mul(power).wrapping_mul(factor)
    };
    match (base.signed(), exponent.signed()) {
        (0, ..0) => Err(UndefinedBehaviour::ZeroToNegativePower.into()),
        (..=-2 | 2.., ..0) => Ok(base.with_bits(0)),
        _ => Ok(base.with_bits((0..exponent.width()).rev().fold(1, square_and_multiply))),
    }
}

/// Shifts the pair `high:low` left, and gives its high half.
pub(super) fn funnel_left(high: Scalar, low: Scalar, amount: Scalar) -> Scalar {
    let width = u128::from(high.width());
    match amount.bits() % width {
        0 => high,
        amount => high.with_bits(high.bits() << amount | low.bits() >> (width - amount)),
    }
}

/// Shifts the pair `high:low` right, and gives its low half.
pub(super) fn funnel_right(high: Scalar, low: Scalar, amount: Scalar) -> Scalar {
    let width = u128::from(high.width());
    match amount.bits() % width {
        0 => low,
        amount => low.with_bits(high.bits() << (width - amount) | low.bits() >> amount),
    }
}
