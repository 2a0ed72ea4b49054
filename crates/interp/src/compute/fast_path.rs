//! The fast path for the commonest computations: scalars of at most 64 bits that give a defined result.
//!
//! The general path works in 128 bits and loops over lanes, which is too slow for the inner loop. The fast
//! path declines whatever is unusual, such as an overflow under `nsw`, and the general path then runs. Debug
//! builds compare the two with [`cross_check`].

use phiground_ir::eval::{Operation, Scalar};
use phiground_ir::table::{Cast, FloatOp, FloatPredicate, IntOp, IntPredicate};

use super::Computation;
use crate::code::{FastOpcode, FastOperands};
use crate::word::Word;

/// Selects a fast instruction for the computation that has this index in its function.
pub fn select(computation: &Computation, index: u32) -> Option<(FastOpcode, FastOperands)> {
    use FastOpcode::*;
    let Computation { operation, flags, lanes, operands, results } = computation;
    let a = operands.first()?;
    let b = operands.last()?;
    let to = results.first()?;
    if *lanes != 1 || a.width.max(to.width) > 64 || flags.exact || flags.disjoint || flags.non_negative {
        return None;
    }
    let float = |single, double| if a.width == 32 { single } else { double };
    let opcode = match operation {
        Operation::Int(IntOp::Add) => Add,
        Operation::Int(IntOp::Sub) => Sub,
        Operation::Int(IntOp::Mul) => Mul,
        Operation::Int(IntOp::And) => And,
        Operation::Int(IntOp::Or) => Or,
        Operation::Int(IntOp::Xor) => Xor,
        Operation::Int(IntOp::Shl) => Shl,
        Operation::Int(IntOp::ShrS) => ShrS,
        Operation::Int(IntOp::ShrU) => ShrU,
        Operation::Int(IntOp::DivS) => DivS,
        Operation::Int(IntOp::DivU) => DivU,
        Operation::Int(IntOp::RemS) => RemS,
        Operation::Int(IntOp::RemU) => RemU,
        Operation::Cast(Cast::Signed) => Signed,
        Operation::Cast(Cast::Unsigned | Cast::PointerToInt | Cast::IntToPointer) => Unsigned,
        Operation::Float(FloatOp::Add) => float(AddF32, AddF64),
        Operation::Float(FloatOp::Sub) => float(SubF32, SubF64),
        Operation::Float(FloatOp::Mul) => float(MulF32, MulF64),
        Operation::Float(FloatOp::Div) => float(DivF32, DivF64),
        Operation::CompareFloats(FloatPredicate::Olt | FloatPredicate::Ogt) => float(LessF32, LessF64),
        Operation::CompareInts(IntPredicate::Eq) => Eq,
        Operation::CompareInts(IntPredicate::Ne) => Ne,
        Operation::CompareInts(IntPredicate::Slt | IntPredicate::Sgt) => Slt,
        Operation::CompareInts(IntPredicate::Sle | IntPredicate::Sge) => Sle,
        Operation::CompareInts(IntPredicate::Ult | IntPredicate::Ugt) => Ult,
        Operation::CompareInts(IntPredicate::Ule | IntPredicate::Uge) => Ule,
        _ => return None,
    };
    // `a > b` runs as `b < a`.
    let is_mirrored = matches!(
        operation,
        Operation::CompareInts(IntPredicate::Sgt | IntPredicate::Sge | IntPredicate::Ugt | IntPredicate::Uge)
            | Operation::CompareFloats(FloatPredicate::Ogt)
    );
    let fast = FastOperands {
        to: to.slot.register,
        operands: if is_mirrored { [b, a] } else { [a, b] }.map(|field| field.slot.register),
        computation: index,
        unused: [a, to].map(|field| 64 - field.width as u8),
        no_signed_wrap: flags.no_signed_wrap,
        no_unsigned_wrap: flags.no_unsigned_wrap,
    };
    Some((opcode, fast))
}

/// Runs the ops of a bit-field access, in which the rest of the word is often uninitialised.
#[inline(never)]
pub fn apply_to_partial(opcode: FastOpcode, fast: &FastOperands, a: Word, b: Word) -> Option<Word> {
    if a.is_poison() || b.is_poison() || fast.no_signed_wrap || fast.no_unsigned_wrap {
        return None;
    }
    let bits = apply(opcode, fast, a.bits, b.bits)?;
    let either = a.undefined | b.undefined;
    // A defined 0 decides a bit of an `and`, and a defined 1 decides a bit of an `or`. Casts and shifts move
    // the undefined bits as they move the others.
    let undefined = match opcode {
        FastOpcode::And => either & (a.bits | a.undefined) & (b.bits | b.undefined),
        FastOpcode::Or => either & !bits,
        FastOpcode::Signed | FastOpcode::Unsigned => apply(opcode, fast, a.undefined, 0)?,
        FastOpcode::Shl | FastOpcode::ShrS | FastOpcode::ShrU if b.undefined == 0 => {
            apply(opcode, fast, a.undefined, b.bits)?
        }
        _ => return None,
    };
    Some(Word { bits, undefined })
}

/// Gives the result for defined operands, or `None` to leave the op to the general path.
#[inline(always)]
pub fn apply(opcode: FastOpcode, fast: &FastOperands, a: u64, b: u64) -> Option<u64> {
    use FastOpcode::*;
    let [unused, unused_in_result] = fast.unused;
    // At the top of a word, a number of any width overflows exactly when the word does.
    let top_a = a << unused;
    let top_b = b << unused;
    let signed_a = top_a as i64 >> unused;
    let signed_b = top_b as i64 >> unused;
    // A result that breaks the op's `nsw` or `nuw` is poison, which is left to the general path.
    let wrapping = |bits: u64, fits_signed: bool, fits_unsigned: bool| {
        ((!fast.no_signed_wrap || fits_signed) && (!fast.no_unsigned_wrap || fits_unsigned)).then_some(bits)
    };
    // The general path also takes a shift by the width or more, and a signed division by 0 or -1.
    let amount = || (b < 64 - u64::from(unused)).then_some(b);
    let divisor = || (signed_b != 0 && signed_b != -1).then_some(signed_b);
    let x = f64::from_bits(a);
    let y = f64::from_bits(b);
    let p = f32::from_bits(a as u32);
    let q = f32::from_bits(b as u32);
    let bits = match opcode {
        Add => {
            let fits = (top_a as i64).checked_add(top_b as i64).is_some();
            wrapping(a.wrapping_add(b), fits, top_a.checked_add(top_b).is_some())?
        }
        Sub => wrapping(a.wrapping_sub(b), (top_a as i64).checked_sub(top_b as i64).is_some(), a >= b)?,
        Mul => {
            let fits = (top_a as i64).checked_mul(signed_b).is_some();
            wrapping(a.wrapping_mul(b), fits, top_a.checked_mul(b).is_some())?
        }
        Shl => {
            let top = top_a << amount()?;
            wrapping(a << b, top as i64 >> b == top_a as i64, top >> b == top_a)?
        }
        Unsigned => {
            let top = a << unused_in_result;
            wrapping(a, top as i64 >> unused_in_result == signed_a, top >> unused_in_result == a)?
        }
        Signed => signed_a as u64,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        ShrS => (signed_a >> amount()?) as u64,
        ShrU => a >> amount()?,
        DivS => (signed_a / divisor()?) as u64,
        RemS => (signed_a % divisor()?) as u64,
        DivU => a.checked_div(b)?,
        RemU => a.checked_rem(b)?,
        Eq => (a == b).into(),
        Ne => (a != b).into(),
        Slt => (signed_a < signed_b).into(),
        Sle => (signed_a <= signed_b).into(),
        Ult => (a < b).into(),
        Ule => (a <= b).into(),
        AddF64 => (x + y).to_bits(),
        SubF64 => (x - y).to_bits(),
        MulF64 => (x * y).to_bits(),
        DivF64 => (x / y).to_bits(),
        LessF64 => (x < y).into(),
        AddF32 => (p + q).to_bits().into(),
        SubF32 => (p - q).to_bits().into(),
        MulF32 => (p * q).to_bits().into(),
        DivF32 => (p / q).to_bits().into(),
        LessF32 => (p < q).into(),
    };
    Some(bits & u64::MAX >> unused_in_result)
}

/// Panics unless the general path gives `result` too. The frame must still hold the operands.
pub fn cross_check(computation: &Computation, frame: &[Word], result: Word) {
    let width = computation.results[0].width;
    let general = computation.evaluate_lane(frame, 0).ok().map(|lane| lane.values[0].words()[0].cut(width));
    // IEEE 754 leaves open which NaN comes out.
    let is_nan = |word: Word| {
        matches!(computation.operation, Operation::Float(_))
            && Scalar::new(word.bits.into(), width).float().is_nan()
    };
    assert!(
        general.is_some_and(|general| general == result || is_nan(general) && is_nan(result)),
        "the fast path of {:?} gives {result:x?}, and the general path {general:x?}",
        computation.operation
    );
}
