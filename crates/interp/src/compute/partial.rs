//! Operands with undefined bits. Poison takes over the whole result; an uninitialised bit spreads only to
//! the bits that it can change, which is what makes bit-fields work.

use phiground_ir::Meaning;
use phiground_ir::table::{Cast, IntOp, IntPredicate, UnaryOp};

use super::{Computation, Detail, Promises, Scalar, int};
use crate::stop::Result;

/// The bits of a result, and which of them are undefined.
type Partial = (u128, u128);

pub const POISON: Partial = (u128::MAX, u128::MAX);
const UNINITIALISED: Partial = (0, u128::MAX);

pub fn compute(computation: &Computation, operands: [Scalar; 3]) -> Result<[Partial; 2]> {
    use IntOp::{CeilDivS, CeilDivU, DivS, DivU, FloorDivS, RemS, RemU};
    let [a, b, c] = operands;
    if let Meaning::Int(DivS | DivU | RemS | RemU | CeilDivS | CeilDivU | FloorDivS) = computation.meaning {
        b.defined("the divisor")?;
        int::binary(DivU, a, b, Promises::default()).map(drop)?;
    }
    if computation.meaning == Meaning::Select && a.undefined == 0 {
        let chosen = if a.bits != 0 { b } else { c };
        return Ok([(chosen.bits, chosen.undefined); 2]);
    }
    if operands.iter().any(|operand| operand.is_poison()) {
        return Ok([POISON; 2]);
    }
    let (known, unknown) = (a, Scalar::new(a.undefined, a.width));
    let moved = |place: &dyn Fn(Scalar) -> std::result::Result<u128, &'static str>| {
        place(known).and_then(|bits| Ok((bits, place(unknown)?))).unwrap_or(POISON)
    };
    let either = a.undefined | b.undefined;
    let [left, right] = [a, b].map(|operand| (operand.bits, operand.undefined));
    let result = match (computation.meaning, computation.detail) {
        (Meaning::Int(IntOp::And), _) => {
            only(either & (a.bits | a.undefined) & (b.bits | b.undefined), a.bits & b.bits)
        }
        (Meaning::Int(IntOp::Or), _) => only(either & !(a.bits | b.bits), a.bits | b.bits),
        (Meaning::Int(IntOp::Xor), _) => only(either, a.bits ^ b.bits),
        (Meaning::Int(IntOp::Add), _) => add(left, right),
        (Meaning::Int(IntOp::Sub), _) => subtract(left, right),
        (Meaning::Int(IntOp::Mul), _) => multiply(left, right),
        (Meaning::Int(op @ (IntOp::Shl | IntOp::ShrS | IntOp::ShrU)), _) if b.undefined == 0 => {
            moved(&|it| int::shift(op, it, b.bits, Promises::default()))
        }
        (Meaning::Unary(op @ (UnaryOp::SwapBytes | UnaryOp::ReverseBits)), _) => {
            moved(&|it| int::unary(op, it, Promises::default()))
        }
        (Meaning::Unary(op @ (UnaryOp::LeadingZeros | UnaryOp::TrailingZeros)), _) => {
            // The count is known if it is the same with all uninitialised bits clear and with all set.
            let [clear, set] = [a.bits, a.bits | a.undefined]
                .map(|bits| int::unary(op, Scalar::new(bits, a.width), Promises::default()));
            clear.ok().filter(|_| clear == set).map_or(UNINITIALISED, |count| (count, 0))
        }
        (meaning @ (Meaning::FunnelLeft | Meaning::FunnelRight), _) if c.undefined == 0 => {
            let shift = |high, low| int::funnel(high, low, c.bits, meaning == Meaning::FunnelLeft);
            (shift(a, b), shift(unknown, Scalar::new(b.undefined, b.width)))
        }
        (Meaning::Int(op @ (IntOp::MinS | IntOp::MinU | IntOp::MaxS | IntOp::MaxU)), _) => {
            let prefers_left = match op {
                IntOp::MinS => IntPredicate::Sle,
                IntOp::MinU => IntPredicate::Ule,
                IntOp::MaxS => IntPredicate::Sge,
                _ => IntPredicate::Uge,
            };
            match compare(prefers_left, a, b) {
                Some(true) => left,
                Some(false) => right,
                None => only(either | (a.bits ^ b.bits), a.bits),
            }
        }
        (Meaning::Cast(Cast::Signed), _) => moved(&|it| Ok(it.signed() as u128)),
        (Meaning::Cast(Cast::Unsigned | Cast::PointerToInt | Cast::IntToPointer), _) => {
            moved(&|it| Ok(it.bits))
        }
        (Meaning::Select, _) => only(b.undefined | c.undefined | (b.bits ^ c.bits), b.bits),
        (_, Detail::Ints(predicate)) => compare(predicate, a, b).map_or(UNINITIALISED, |it| (it.into(), 0)),
        _ => UNINITIALISED,
    };
    Ok([result; 2])
}

/// `bits`, but for those that are `undefined`.
fn only(undefined: u128, bits: u128) -> Partial {
    (bits & !undefined, undefined)
}

/// A carry is known wherever the least and the greatest possible sum agree on it.
fn add((a, a_undefined): Partial, (b, b_undefined): Partial) -> Partial {
    let least = a.wrapping_add(b);
    let greatest = (a | a_undefined).wrapping_add(b | b_undefined);
    only(least ^ greatest | a_undefined | b_undefined, least)
}

/// A borrow is known wherever the least and the greatest possible difference agree on it.
fn subtract((a, a_undefined): Partial, (b, b_undefined): Partial) -> Partial {
    let least = a.wrapping_sub(b | b_undefined);
    let greatest = (a | a_undefined).wrapping_sub(b);
    only(least ^ greatest | a_undefined | b_undefined, least)
}

/// Long multiplication, with one row for each bit of `b` that may be set.
fn multiply((a, a_undefined): Partial, (b, b_undefined): Partial) -> Partial {
    let rows = (0..u128::BITS - (b | b_undefined).leading_zeros()).map(|shift| {
        match (b >> shift & 1, b_undefined >> shift & 1) {
            (0, 0) => (0, 0),
            (_, 0) => (a << shift, a_undefined << shift),
            _ => (0, (a | a_undefined) << shift),
        }
    });
    rows.fold((0, 0), add)
}

/// The answer, if it is the same whatever the uninitialised bits are.
fn compare(predicate: IntPredicate, a: Scalar, b: Scalar) -> Option<bool> {
    if let IntPredicate::Eq | IntPredicate::Ne = predicate {
        let differ = (a.bits ^ b.bits) & !(a.undefined | b.undefined) != 0;
        return differ.then_some(predicate == IntPredicate::Ne);
    }
    let sign = u128::from(int::is_signed(predicate)) << (a.width - 1);
    let least = |it: Scalar| Scalar::new(it.bits | it.undefined & sign, it.width);
    let greatest = |it: Scalar| Scalar::new(it.bits | it.undefined & !sign, it.width);
    let answer = int::compare(predicate, least(a), greatest(b));
    (answer == int::compare(predicate, greatest(a), least(b))).then_some(answer)
}
