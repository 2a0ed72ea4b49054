//! Conversions between floats and wide integers. Scaling a float by a power of two is exact, so both reduce to
//! conversions that the back end has, whatever the kind of float.

use phiground_ir::dialects::llvm;
use phiground_ir::table::Sign;
use phiground_ir::table::{FloatPredicate, IntPredicate};
use phiground_ir::{Type, Value};

use super::MAX_LEGAL_BITS;
use super::emit::Emitter;
use super::words::{Amount, Words};

/// The float nearest to a magnitude with a sign. The top 128 bits are more than any float keeps, and one *sticky* bit
/// tells the rounding whether anything lay below them.
pub(super) fn from_words(emit: &mut Emitter, magnitude: &[Value], is_negative: Value, ty: Type) -> Value {
    let beyond = emit.word(64 * magnitude.len() as i128 - i128::from(MAX_LEGAL_BITS));
    let leading = emit.leading_zeros(magnitude);
    let dropped = emit.apply(&llvm::USUB_SAT, &[beyond, leading]);
    let top = emit.shift_right(magnitude, Amount::Computed(dropped), Sign::Unsigned);

    let trailing = emit.count_zeros(&llvm::CTTZ, magnitude);
    let is_inexact = emit.compare(IntPredicate::Ult, trailing, dropped);
    let sticky = emit.resize(is_inexact, Type::I64);
    let low = emit.apply(&llvm::OR, &[top[0], sticky]);

    let legal = emit.int_type(MAX_LEGAL_BITS);
    let top = emit.join(&[low, top[1]], legal);
    let rounded = emit.cast(&llvm::UITOFP, top, ty);
    let exponent = emit.resize(dropped, Type::I32);
    let scaled = emit.apply(&llvm::LDEXP, &[rounded, exponent]);
    let negated = emit.apply(&llvm::FNEG, &[scaled]);
    emit.select(is_negative, negated, scaled)
}

/// The whole part of a float, in `length` words. Each word is taken off the magnitude in turn, from the highest.
pub(super) fn to_words(emit: &mut Emitter, float: Value, length: usize) -> Words {
    let ty = emit.type_of(float);
    // No finite float of the type reaches past this many words.
    let reach = match emit.width(ty) {
        ..=32 => 2,
        64 => 16,
        _ => 256,
    };
    let mut words = emit.number(0, length);
    let mut rest = emit.apply(&llvm::FABS, &[float]);
    for (index, word) in words.iter_mut().enumerate().take(reach).skip(1).rev() {
        let [down, up] = [-64, 64].map(|bits| emit.int(bits * index as i128, Type::I32));
        let scaled = emit.apply(&llvm::LDEXP, &[rest, down]);
        *word = emit.cast(&llvm::FPTOUI, scaled, Type::I64);
        let taken = emit.cast(&llvm::UITOFP, *word, ty);
        let taken = emit.apply(&llvm::LDEXP, &[taken, up]);
        rest = emit.apply(&llvm::FSUB, &[rest, taken]);
    }
    words[0] = emit.cast(&llvm::FPTOUI, rest, Type::I64);
    let zero = emit.zero(ty);
    let is_negative = emit.compare_floats(FloatPredicate::Olt, float, zero);
    emit.negate_if(is_negative, &words)
}
