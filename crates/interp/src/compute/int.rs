//! Integers whose bits are all defined.

use std::cmp::Ordering;

use phiground_ir::table::{CheckedOp, IntOp, IntPredicate, UnaryOp, WideOp};

use super::{Promises, Scalar, ones, unless};
use crate::stop::Stop;

type Value = Result<u128, &'static str>;

const SIGNED_WRAP: &str = "the result overflows as a signed number, and the op has `nsw`";
const UNSIGNED_WRAP: &str = "the result overflows as an unsigned number, and the op has `nuw`";
const INEXACT: &str = "the op has `exact`, and there is a remainder";

pub fn binary(op: IntOp, a: Scalar, b: Scalar, promises: Promises) -> Result<Value, Stop> {
    let wrapping = |signed: CheckedOp, unsigned: CheckedOp| {
        let ([bits, signed], [_, unsigned]) = (overflowing(signed, a, b), overflowing(unsigned, a, b));
        keep_promises(promises, signed != 0, unsigned != 0, bits)
    };
    let pick =
        |signed: bool, wanted: Ordering| Ok(if order(a, b, signed) == wanted { a.bits } else { b.bits });
    Ok(match op {
        IntOp::Add => wrapping(CheckedOp::AddS, CheckedOp::AddU),
        IntOp::Sub => wrapping(CheckedOp::SubS, CheckedOp::SubU),
        IntOp::Mul => wrapping(CheckedOp::MulS, CheckedOp::MulU),
        IntOp::And => Ok(a.bits & b.bits),
        IntOp::Xor => Ok(a.bits ^ b.bits),
        IntOp::Or => {
            let shared = promises.disjoint && a.bits & b.bits != 0;
            unless(shared, "the op has `disjoint`, and its operands share a bit", a.bits | b.bits)
        }
        IntOp::Shl | IntOp::ShrS | IntOp::ShrU => shift(op, a, b.bits, promises),
        IntOp::MinS => pick(true, Ordering::Less),
        IntOp::MinU => pick(false, Ordering::Less),
        IntOp::MaxS => pick(true, Ordering::Greater),
        IntOp::MaxU => pick(false, Ordering::Greater),
        _ if b.bits == 0 => return Err(Stop::undefined("this divides by zero")),
        IntOp::DivU => unless(promises.exact && !a.bits.is_multiple_of(b.bits), INEXACT, a.bits / b.bits),
        IntOp::RemU => Ok(a.bits % b.bits),
        IntOp::CeilDivU => Ok(a.bits.div_ceil(b.bits)),
        _ if is_least(a) && b.signed() == -1 => {
            return Err(Stop::undefined(format!("this division overflows: {} by -1", a.signed())));
        }
        IntOp::DivS | IntOp::RemS | IntOp::CeilDivS | IntOp::FloorDivS => {
            let (quotient, remainder) = (a.signed() / b.signed(), a.signed() % b.signed());
            let lost = remainder.signum() * b.signed().signum();
            let result = match op {
                IntOp::RemS => remainder,
                IntOp::CeilDivS => quotient + lost.max(0),
                IntOp::FloorDivS => quotient + lost.min(0),
                _ => quotient,
            };
            unless(promises.exact && remainder != 0, INEXACT, result as u128)
        }
    })
}

pub fn shift(op: IntOp, a: Scalar, amount: u128, promises: Promises) -> Value {
    let amount = unless(amount >= a.width.into(), "the shift is by the whole width or more", amount)?;
    if op == IntOp::Shl {
        let result = Scalar::new(a.bits << amount, a.width);
        let (signed, unsigned) = (result.signed() >> amount != a.signed(), result.bits >> amount != a.bits);
        return keep_promises(promises, signed, unsigned, result.bits);
    }
    let bits = if op == IntOp::ShrS { (a.signed() >> amount) as u128 } else { a.bits >> amount };
    unless(promises.exact && a.bits >> amount << amount != a.bits, INEXACT, bits)
}

/// Cuts, or extends with zeros.
pub fn resize(a: Scalar, width: u32, promises: Promises) -> Value {
    let result = Scalar::new(a.bits, width);
    unless(promises.non_negative && a.signed() < 0, "the op has `nneg`, and its operand is negative", 0)?;
    keep_promises(promises, result.signed() != a.signed(), result.bits != a.bits, result.bits)
}

fn keep_promises(promises: Promises, wraps_signed: bool, wraps_unsigned: bool, bits: u128) -> Value {
    unless(promises.no_signed_wrap && wraps_signed, SIGNED_WRAP, bits)?;
    unless(promises.no_unsigned_wrap && wraps_unsigned, UNSIGNED_WRAP, bits)
}

pub fn unary(op: UnaryOp, a: Scalar, promises: Promises) -> Value {
    let unused = 128 - a.width;
    let zeros = |count: u32| {
        unless(promises.ordinary && a.bits == 0, "the op promises an operand other than zero", count.into())
    };
    match op {
        UnaryOp::Abs => {
            let reason = "the least number has no absolute value";
            unless(promises.ordinary && is_least(a), reason, a.signed().unsigned_abs())
        }
        UnaryOp::LeadingZeros => zeros(a.bits.leading_zeros() - unused),
        UnaryOp::TrailingZeros => zeros(a.bits.trailing_zeros().min(a.width)),
        UnaryOp::CountOnes => Ok(a.bits.count_ones().into()),
        UnaryOp::SwapBytes => Ok(a.bits.swap_bytes() >> unused),
        UnaryOp::ReverseBits => Ok(a.bits.reverse_bits() >> unused),
    }
}

pub fn wide(op: WideOp, a: Scalar, b: Scalar) -> [u128; 2] {
    if op == WideOp::AddCarry {
        return overflowing(CheckedOp::AddU, a, b);
    }
    // With one factor at the top of its 128 bits, the product's upper 128 are the high half.
    let (_, mut high) = (a.bits << (128 - a.width)).carrying_mul(b.bits, 0);
    for (factor, other) in [(a, b), (b, a)] {
        if op == WideOp::MulS && factor.signed() < 0 {
            high = high.wrapping_sub(other.bits);
        }
    }
    [a.bits.wrapping_mul(b.bits), high]
}

/// The wrapped result, and whether it wrapped.
pub fn overflowing(op: CheckedOp, a: Scalar, b: Scalar) -> [u128; 2] {
    let signed = |(bits, wrapped): (i128, bool)| {
        (bits as u128, wrapped || Scalar::new(bits as u128, a.width).signed() != bits)
    };
    let unsigned = |(bits, wrapped): (u128, bool)| (bits, wrapped || bits > ones(a.width));
    let (bits, wrapped) = match op {
        CheckedOp::AddS => signed(a.signed().overflowing_add(b.signed())),
        CheckedOp::SubS => signed(a.signed().overflowing_sub(b.signed())),
        CheckedOp::MulS => signed(a.signed().overflowing_mul(b.signed())),
        CheckedOp::AddU => unsigned(a.bits.overflowing_add(b.bits)),
        CheckedOp::SubU => unsigned(a.bits.overflowing_sub(b.bits)),
        CheckedOp::MulU => unsigned(a.bits.overflowing_mul(b.bits)),
    };
    [bits, wrapped.into()]
}

pub fn saturating(op: CheckedOp, a: Scalar, b: Scalar) -> u128 {
    let signed_limit = |is_negative: bool| (ones(a.width) >> 1) + u128::from(is_negative);
    match (overflowing(op, a, b), op) {
        ([bits, 0], _) => bits,
        (_, CheckedOp::AddU | CheckedOp::MulU) => u128::MAX,
        (_, CheckedOp::SubU) => 0,
        (_, CheckedOp::AddS | CheckedOp::SubS) => signed_limit(a.signed() < 0),
        (_, CheckedOp::MulS) => signed_limit((a.signed() < 0) != (b.signed() < 0)),
    }
}

pub fn power(base: Scalar, exponent: Scalar) -> Result<u128, Stop> {
    let square_and_multiply = |power: u128, bit: u32| {
        power.wrapping_mul(power).wrapping_mul(if exponent.bits >> bit & 1 == 1 { base.bits } else { 1 })
    };
    match (base.signed(), exponent.signed()) {
        (0, ..0) => Err(Stop::undefined("this raises zero to a negative power")),
        (..=-2 | 2.., ..0) => Ok(0),
        _ => Ok((0..exponent.width).rev().fold(1, square_and_multiply)),
    }
}

pub fn funnel(high: Scalar, low: Scalar, amount: u128, is_left: bool) -> u128 {
    let width = u128::from(high.width);
    match (amount % width, is_left) {
        (0, true) => high.bits,
        (0, false) => low.bits,
        (amount, true) => high.bits << amount | low.bits >> (width - amount),
        (amount, false) => high.bits << (width - amount) | low.bits >> amount,
    }
}

pub fn order(a: Scalar, b: Scalar, signed: bool) -> Ordering {
    if signed { a.signed().cmp(&b.signed()) } else { a.bits.cmp(&b.bits) }
}

pub fn is_signed(predicate: IntPredicate) -> bool {
    matches!(predicate, IntPredicate::Slt | IntPredicate::Sle | IntPredicate::Sgt | IntPredicate::Sge)
}

pub fn compare(predicate: IntPredicate, a: Scalar, b: Scalar) -> bool {
    let order = order(a, b, is_signed(predicate));
    match predicate {
        IntPredicate::Eq => order.is_eq(),
        IntPredicate::Ne => order.is_ne(),
        IntPredicate::Slt | IntPredicate::Ult => order.is_lt(),
        IntPredicate::Sle | IntPredicate::Ule => order.is_le(),
        IntPredicate::Sgt | IntPredicate::Ugt => order.is_gt(),
        IntPredicate::Sge | IntPredicate::Uge => order.is_ge(),
    }
}

fn is_least(a: Scalar) -> bool {
    a.bits == 1 << (a.width - 1)
}

/// Combines the lanes from the first to the last, with an op that cannot give poison.
pub fn reduce(op: IntOp, mut lanes: impl Iterator<Item = Scalar>) -> Result<u128, Stop> {
    let mut total = lanes.next().unwrap_or_default();
    for lane in lanes {
        let bits = binary(op, total, lane, Promises::default())?.map_err(Stop::undefined)?;
        total = Scalar::new(bits, lane.width);
    }
    Ok(total.bits)
}
