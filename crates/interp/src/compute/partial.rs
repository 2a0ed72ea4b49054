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
    let only = |undefined: u128, bits: u128| (bits & !undefined, undefined);
    // A carry can take an uninitialised bit to any place above it.
    let upwards = either | either.wrapping_neg();
    let result = match (computation.meaning, computation.detail) {
        (Meaning::Int(IntOp::And), _) => {
            only(either & (a.bits | a.undefined) & (b.bits | b.undefined), a.bits & b.bits)
        }
        (Meaning::Int(IntOp::Or), _) => only(either & !(a.bits | b.bits), a.bits | b.bits),
        (Meaning::Int(IntOp::Xor), _) => only(either, a.bits ^ b.bits),
        (Meaning::Int(IntOp::Add), _) => only(upwards, a.bits.wrapping_add(b.bits)),
        (Meaning::Int(IntOp::Sub), _) => only(upwards, a.bits.wrapping_sub(b.bits)),
        (Meaning::Int(IntOp::Mul), _) => only(upwards, a.bits.wrapping_mul(b.bits)),
        (Meaning::Int(op @ (IntOp::Shl | IntOp::ShrS | IntOp::ShrU)), _) if b.undefined == 0 => {
            moved(&|it| int::shift(op, it, b.bits, Promises::default()))
        }
        (Meaning::Unary(op @ (UnaryOp::SwapBytes | UnaryOp::ReverseBits)), _) => {
            moved(&|it| int::unary(op, it, Promises::default()))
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
