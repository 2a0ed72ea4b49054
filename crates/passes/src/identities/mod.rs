//! Algebraic identities: laws that give an op's result although some of its operands are unknown.
//!
//! A law may make a result more defined, as `x * 0 = 0` does for a poison `x`, and never less. No law is about
//! floats, since infinities, NaN and -0.0 break nearly all of them.

pub(crate) mod bit_fields;

use phiground_ir::eval::{Constant, Scalar, int};
use phiground_ir::table::{Cast, IntOp, IntPredicate};
use phiground_ir::{Meaning, OpRef, Type, Value};

pub(crate) struct Identity {
    pub result: Simplified,
    /// The law, worded as the reason of a remark.
    pub law: &'static str,
}

#[derive(Clone, Copy)]
pub(crate) enum Simplified {
    /// A value that dominates the op.
    Value(Value),
    /// A constant that follows from the op's own operands, whatever computed them.
    Constant(Constant),
}

/// Finds a law for an op with one result. `constant_of` says what the caller knows of an operand.
pub(crate) fn find(op: OpRef, constant_of: impl Fn(Value) -> Option<Constant>) -> Option<Identity> {
    let number = |value: Value| constant_of(value)?.scalar();
    match (op.meaning(), op.operands()) {
        (Meaning::Int(kind), &[left, right]) => {
            let in_order = |x: Value, y: Value| match number(y) {
                Some(number) => with_number(kind, x, number),
                None => cancellation(op, kind, x, y),
            };
            with_equal_operands(op, kind)
                .or_else(|| in_order(left, right))
                .or_else(|| if op.meaning().is_commutative() { in_order(right, left) } else { None })
        }
        (Meaning::CompareInts, &[left, right]) if left == right && op.result_type(0) == Type::I1 => {
            let any = Scalar::from(false);
            constant(int::compare(op.int_predicate()?, any, any).into(), "it compares a value with itself")
        }
        (Meaning::CompareInts, &[left, right]) if number(right)?.bits() == 0 => {
            let truth = extended_value(op, left).filter(|&truth| op.body.type_of(truth) == Type::I1)?;
            if op.int_predicate()? != IntPredicate::Ne {
                return None;
            }
            value(truth, "a truth value is not 0 exactly if it is true")
        }
        (Meaning::Select, &[_, if_true, if_false]) if if_true == if_false => {
            value(if_true, "both choices are the same")
        }
        (Meaning::Select, &[condition, if_true, if_false]) => match number(condition)?.bits() {
            0 => value(if_false, "the condition is false"),
            _ => value(if_true, "the condition is true"),
        },
        (Meaning::Cast(Cast::Bits), &[operand]) if op.operand_type(0) == op.result_type(0) => {
            value(operand, "it is a copy")
        }
        (Meaning::Cast(Cast::Signed | Cast::Unsigned), &[operand]) => {
            let original =
                extended_value(op, operand).filter(|&x| op.body.type_of(x) == op.result_type(0))?;
            value(original, "it undoes an extension")
        }
        (Meaning::ElementAddress, &[base, ..]) if op.forwards_address() => value(base, "its offset is 0"),
        (Meaning::ExtractValue, &[aggregate]) => {
            let insert = source(op, aggregate, Meaning::InsertValue)?;
            if insert.position() != op.position() {
                return None;
            }
            value(insert.operands()[1], "it extracts the member that was just inserted")
        }
        _ => None,
    }
}

fn with_equal_operands(op: OpRef, kind: IntOp) -> Option<Identity> {
    let x = op.operands()[0];
    if x != op.operands()[1] {
        return None;
    }
    let zero = || {
        let width = op.context[op.result_type(0)].int_width().filter(|width| (1..=128).contains(width))?;
        Some(Scalar::new(0, width))
    };
    match kind {
        IntOp::Sub => constant(zero()?, "x - x is 0"),
        IntOp::Xor => constant(zero()?, "x ^ x is 0"),
        IntOp::And => value(x, "x & x is x"),
        IntOp::Or => value(x, "x | x is x"),
        IntOp::MinS | IntOp::MinU | IntOp::MaxS | IntOp::MaxU => value(x, "both operands are the same"),
        _ => None,
    }
}

/// The laws for `x` on the left and a known number on the right.
fn with_number(kind: IntOp, x: Value, number: Scalar) -> Option<Identity> {
    use IntOp::*;
    let is_all_ones = number.signed() == -1;
    match (kind, number.bits()) {
        (Add, 0) => value(x, "x + 0 is x"),
        (Sub, 0) => value(x, "x - 0 is x"),
        (Or, 0) => value(x, "x | 0 is x"),
        (Xor, 0) => value(x, "x ^ 0 is x"),
        (Shl | ShrS | ShrU, 0) => value(x, "a shift by 0 changes nothing"),
        (Mul, 0) => constant(number, "x * 0 is 0"),
        (And, 0) => constant(number, "x & 0 is 0"),
        (Mul, 1) => value(x, "x * 1 is x"),
        (DivS | DivU | CeilDivS | CeilDivU | FloorDivS, 1) => value(x, "x / 1 is x"),
        (RemS | RemU, 1) => constant(number.with_bits(0), "x % 1 is 0"),
        (And, _) if is_all_ones => value(x, "x & -1 is x"),
        (Or, _) if is_all_ones => constant(number, "x | -1 is -1"),
        _ => None,
    }
}

/// The laws by which `y` on the right undoes the op that computed `left`.
fn cancellation(op: OpRef, kind: IntOp, left: Value, y: Value) -> Option<Identity> {
    let (inverse, law) = match kind {
        IntOp::Sub => (IntOp::Add, "(x + y) - y is x"),
        IntOp::Add => (IntOp::Sub, "(x - y) + y is x"),
        IntOp::Xor => (IntOp::Xor, "(x ^ y) ^ y is x"),
        _ => return None,
    };
    let inner = source(op, left, Meaning::Int(inverse))?;
    match *inner.operands() {
        [x, other] if other == y => value(x, law),
        [other, x] if other == y && inner.meaning().is_commutative() => value(x, law),
        _ => None,
    }
}

/// The integer of which `extended` has all the bits, if a cast made it.
fn extended_value(user: OpRef, extended: Value) -> Option<Value> {
    let cast = source(user, extended, Meaning::Cast(Cast::Signed))
        .or_else(|| source(user, extended, Meaning::Cast(Cast::Unsigned)))?;
    let width = |ty: Type| user.context[ty].int_width();
    (width(cast.operand_type(0))? <= width(cast.result_type(0))?).then(|| cast.operands()[0])
}

/// The op that defines an operand of `user`, if it has this meaning.
fn source(user: OpRef<'_>, operand: Value, meaning: Meaning) -> Option<OpRef<'_>> {
    let source = user.body.view(user.context, user.body.defining_op(operand)?);
    (source.meaning() == meaning).then_some(source)
}

fn value(value: Value, law: &'static str) -> Option<Identity> {
    Some(Identity { result: Simplified::Value(value), law })
}

fn constant(number: Scalar, law: &'static str) -> Option<Identity> {
    Some(Identity { result: Simplified::Constant(Constant::Scalar(number)), law })
}
