//! Shortcuts for the common case of a computation. One that meets anything unusual declines.

use phiground_ir::Meaning;
use phiground_ir::table::{Cast, FloatOp, FloatPredicate, IntOp, IntPredicate};

use super::{Computation, Detail};
use crate::code::{Quick, Shortcut};
use crate::word::Word;

/// `general` is where the computation itself is kept.
pub fn choose(computation: &Computation, general: u32) -> Option<(Shortcut, Quick)> {
    use Shortcut::*;
    let Computation { meaning, detail, promises, lanes, operands, results } = computation;
    let (a, b, to) = (operands.first()?, operands.last()?, results.first()?);
    if *lanes != 1
        || a.width.max(to.width) > 64
        || promises.exact
        || promises.disjoint
        || promises.non_negative
    {
        return None;
    }
    let float = |single, double| if a.width == 32 { single } else { double };
    let shortcut = match (meaning, detail) {
        (Meaning::Int(IntOp::Add), _) => Add,
        (Meaning::Int(IntOp::Sub), _) => Sub,
        (Meaning::Int(IntOp::Mul), _) => Mul,
        (Meaning::Int(IntOp::And), _) => And,
        (Meaning::Int(IntOp::Or), _) => Or,
        (Meaning::Int(IntOp::Xor), _) => Xor,
        (Meaning::Int(IntOp::Shl), _) => Shl,
        (Meaning::Int(IntOp::ShrS), _) => ShrS,
        (Meaning::Int(IntOp::ShrU), _) => ShrU,
        (Meaning::Int(IntOp::DivS), _) => DivS,
        (Meaning::Int(IntOp::DivU), _) => DivU,
        (Meaning::Int(IntOp::RemS), _) => RemS,
        (Meaning::Int(IntOp::RemU), _) => RemU,
        (Meaning::Cast(Cast::Signed), _) => Signed,
        (Meaning::Cast(Cast::Unsigned | Cast::PointerToInt | Cast::IntToPointer), _) => Unsigned,
        (Meaning::Float(FloatOp::Add), _) => float(AddF32, AddF64),
        (Meaning::Float(FloatOp::Sub), _) => float(SubF32, SubF64),
        (Meaning::Float(FloatOp::Mul), _) => float(MulF32, MulF64),
        (Meaning::Float(FloatOp::Div), _) => float(DivF32, DivF64),
        (_, Detail::Floats(FloatPredicate::Olt | FloatPredicate::Ogt)) => float(LessF32, LessF64),
        (_, Detail::Ints(IntPredicate::Eq)) => Eq,
        (_, Detail::Ints(IntPredicate::Ne)) => Ne,
        (_, Detail::Ints(IntPredicate::Slt | IntPredicate::Sgt)) => Slt,
        (_, Detail::Ints(IntPredicate::Sle | IntPredicate::Sge)) => Sle,
        (_, Detail::Ints(IntPredicate::Ult | IntPredicate::Ugt)) => Ult,
        (_, Detail::Ints(IntPredicate::Ule | IntPredicate::Uge)) => Ule,
        _ => return None,
    };
    let is_mirrored = matches!(
        detail,
        Detail::Ints(IntPredicate::Sgt | IntPredicate::Sge | IntPredicate::Ugt | IntPredicate::Uge)
            | Detail::Floats(FloatPredicate::Ogt)
    );
    let quick = Quick {
        to: to.slot.register,
        operands: if is_mirrored { [b, a] } else { [a, b] }.map(|field| field.slot.register),
        general,
        unused: [a, to].map(|field| 64 - field.width as u8),
        no_signed_wrap: promises.no_signed_wrap,
        no_unsigned_wrap: promises.no_unsigned_wrap,
    };
    Some((shortcut, quick))
}

/// The steps of a bit-field access, where the rest of the word is often uninitialised.
#[inline(never)]
pub fn apply_to_partial(shortcut: Shortcut, quick: &Quick, a: Word, b: Word) -> Option<Word> {
    if a.is_poison() || b.is_poison() || quick.no_signed_wrap || quick.no_unsigned_wrap {
        return None;
    }
    let (bits, either) = (apply(shortcut, quick, a.bits, b.bits)?, a.undefined | b.undefined);
    let undefined = match shortcut {
        Shortcut::And => either & (a.bits | a.undefined) & (b.bits | b.undefined),
        Shortcut::Or => either & !bits,
        Shortcut::Signed | Shortcut::Unsigned => apply(shortcut, quick, a.undefined, 0)?,
        Shortcut::Shl | Shortcut::ShrS | Shortcut::ShrU if b.undefined == 0 => {
            apply(shortcut, quick, a.undefined, b.bits)?
        }
        _ => return None,
    };
    Some(Word { bits, undefined })
}

#[inline(always)]
pub fn apply(shortcut: Shortcut, quick: &Quick, a: u64, b: u64) -> Option<u64> {
    use Shortcut::*;
    let [unused, unused_in_result] = quick.unused;
    // At the top of a word, a number of any width overflows exactly when the word does.
    let (top_a, top_b) = (a << unused, b << unused);
    let (signed_a, signed_b) = (top_a as i64 >> unused, top_b as i64 >> unused);
    let wrapping = |bits: u64, fits_signed: bool, fits_unsigned: bool| {
        ((!quick.no_signed_wrap || fits_signed) && (!quick.no_unsigned_wrap || fits_unsigned)).then_some(bits)
    };
    let amount = || (b < 64 - u64::from(unused)).then_some(b);
    let divisor = || (signed_b != 0 && signed_b != -1).then_some(signed_b);
    let (x, y) = (f64::from_bits(a), f64::from_bits(b));
    let (p, q) = (f32::from_bits(a as u32), f32::from_bits(b as u32));
    let bits = match shortcut {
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
