//! The laws that read a bit-field back out of the word that it was packed into.
//!
//! A compiler writes a field by masking, shifting and or-ing, and reads it by masking or shifting. Each law rests on
//! the *possible ones* of a value: the bits that the ops that computed it have not forced to 0. LLVM calls the same
//! analysis *known bits*.

use phiground_ir::eval::{Constant, Scalar, low_bits};
use phiground_ir::table::{Cast, IntOp};
use phiground_ir::{Meaning, OpRef, Value};

use super::{Identity, constant, source, value};

/// How many ops are followed back from a value. The bound keeps the cost of each law constant.
const MAX_DEPTH: usize = 5;

/// Finds a law for an `and` with a number, or for an unsigned shift to the right by a number.
pub(crate) fn find(op: OpRef) -> Option<Identity> {
    match (op.meaning(), op.operands()) {
        (Meaning::Int(IntOp::And), &[left, right]) => match number(op, right) {
            Some(mask) => masked(op, left, mask),
            None => masked(op, right, number(op, left)?),
        },
        (Meaning::Int(IntOp::ShrU), &[word, amount]) => shifted_down(op, word, shift_amount(op, amount)?),
        _ => None,
    }
}

/// The laws for `word & mask`.
fn masked(op: OpRef, word: Value, mask: Scalar) -> Option<Identity> {
    let is_inside = |part: Value| possible_ones(op, part, MAX_DEPTH) & !mask.bits() == 0;
    let is_outside = |part: Value| possible_ones(op, part, MAX_DEPTH) & mask.bits() == 0;
    if source(op, word, Meaning::Undef).is_some() {
        return constant(mask.with_bits(0), "an undefined value may be taken for 0");
    }
    if is_inside(word) {
        return value(word, "the mask keeps every bit that can be 1");
    }
    if is_outside(word) {
        return constant(mask.with_bits(0), "the mask clears every bit that can be 1");
    }
    let (field, _) = halves(op, word).find(|&(field, rest)| is_inside(field) && is_outside(rest))?;
    value(field, "the mask picks out the bits that were packed in")
}

/// The law for `word >> amount`, where the word is `field << amount`, perhaps with other bits below the field.
fn shifted_down(op: OpRef, word: Value, amount: u32) -> Option<Identity> {
    let room = low_bits(width_of(op, word)? - amount);
    let field_of = |shifted: Value| {
        let &[field, by] = source(op, shifted, Meaning::Int(IntOp::Shl))?.operands() else { return None };
        let is_whole = possible_ones(op, field, MAX_DEPTH) & !room == 0;
        (is_whole && shift_amount(op, by)? == amount).then_some(field)
    };
    let field = field_of(word).or_else(|| {
        halves(op, word)
            .filter(|&(_, rest)| possible_ones(op, rest, MAX_DEPTH) >> amount == 0)
            .find_map(|(shifted, _)| field_of(shifted))
    })?;
    value(field, "the shift gives back the bits that were packed in")
}

/// The operands of the `or` that computed `word`, if one did, in both orders.
fn halves(user: OpRef, word: Value) -> impl Iterator<Item = (Value, Value)> {
    let operands = source(user, word, Meaning::Int(IntOp::Or)).map(|or| (or.operands()[0], or.operands()[1]));
    operands.into_iter().flat_map(|(left, right)| [(left, right), (right, left)])
}

/// A mask of the bits that may be 1 in a value that is not poison.
fn possible_ones(user: OpRef, value: Value, depth: usize) -> u128 {
    let Some(width) = width_of(user, value) else { return u128::MAX };
    let all = low_bits(width);
    if let Some(number) = number(user, value) {
        return number.bits();
    }
    let Some(op) = user.body.defining_op(value) else { return all };
    if depth == 0 {
        return all;
    }
    let op = user.body.view(user.context, op);
    let ones = |operand: Value| possible_ones(user, operand, depth - 1);
    all & match (op.meaning(), op.operands()) {
        (Meaning::Int(IntOp::And), &[left, right]) => ones(left) & ones(right),
        (Meaning::Int(IntOp::Or | IntOp::Xor), &[left, right]) => ones(left) | ones(right),
        (Meaning::Int(IntOp::Shl), &[left, by]) => shift_amount(user, by).map_or(all, |by| ones(left) << by),
        (Meaning::Int(IntOp::ShrU), &[left, by]) => shift_amount(user, by).map_or(all, |by| ones(left) >> by),
        (Meaning::Cast(Cast::Unsigned), &[operand]) => ones(operand),
        _ => all,
    }
}

/// A constant amount that is less than the width. A shift by any other amount is poison.
fn shift_amount(user: OpRef, amount: Value) -> Option<u32> {
    let bits = u32::try_from(number(user, amount)?.bits()).ok()?;
    (bits < width_of(user, amount)?).then_some(bits)
}

fn number(user: OpRef, value: Value) -> Option<Scalar> {
    Constant::of(user.context, user.body, value)?.scalar()
}

/// The width of an integer that fits in a mask.
fn width_of(user: OpRef, value: Value) -> Option<u32> {
    user.context[user.body.type_of(value)].int_width().filter(|width| (1..=128).contains(width))
}
