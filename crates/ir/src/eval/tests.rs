//! The evaluator against Rust's own 8-bit arithmetic, and the rules for poison operands.

use super::fold::fold_operation;
use super::{Constant, NoValue, Operation, PoisonFlags, Scalar, UndefinedBehaviour, int};
use crate::table::IntOp;

fn byte(value: i8) -> Scalar {
    Scalar::from_signed(value.into(), 8)
}

#[test]
fn a_wrap_flag_gives_poison_exactly_where_rust_overflows() {
    let nsw = PoisonFlags { no_signed_wrap: true, ..PoisonFlags::NONE };
    let nuw = PoisonFlags { no_unsigned_wrap: true, ..PoisonFlags::NONE };
    for a in i8::MIN..=i8::MAX {
        for b in (i8::MIN..=i8::MAX).step_by(3) {
            let [x, y] = [a as u8, b as u8];
            for (op, wrapped, signed, unsigned) in [
                (IntOp::Add, a.wrapping_add(b), a.checked_add(b), x.checked_add(y)),
                (IntOp::Sub, a.wrapping_sub(b), a.checked_sub(b), x.checked_sub(y)),
                (IntOp::Mul, a.wrapping_mul(b), a.checked_mul(b), x.checked_mul(y)),
            ] {
                let result = |flags| int::binary(op, byte(a), byte(b), flags).ok();
                assert_eq!(result(PoisonFlags::NONE), Some(byte(wrapped)), "{a} {op:?} {b}");
                assert_eq!(result(nsw), signed.map(byte), "{a} {op:?} nsw {b}");
                assert_eq!(result(nuw), unsigned.map(|value| byte(value as i8)), "{x} {op:?} nuw {y}");
            }
        }
    }
}

#[test]
fn a_bad_division_is_undefined_but_a_bad_shift_is_only_poison() {
    let result = |op, a, b| int::binary(op, byte(a), byte(b), PoisonFlags::NONE);
    let overflow = UndefinedBehaviour::DivisionOverflow { width: 8 };
    assert_eq!(result(IntOp::DivU, 1, 0), Err(UndefinedBehaviour::DivisionByZero.into()));
    assert_eq!(result(IntOp::RemS, -128, -1), Err(overflow.into()));
    assert_eq!(overflow.to_string(), "this division overflows: -128 by -1");
    assert!(matches!(result(IntOp::Shl, 1, 8), Err(NoValue::Poison(_))));
}

#[test]
fn poison_spreads_except_from_an_unchosen_operand_or_a_divisor() {
    let result = |operation, operands: &[Constant]| {
        fold_operation(operation, operands, PoisonFlags::NONE, 8).map(|results| results[0])
    };
    let [zero, seven] = [0, 7].map(|value| Constant::Scalar(byte(value)));
    let poison = Constant::Poison;
    let divide = Operation::Int(IntOp::DivS);
    assert_eq!(result(Operation::Int(IntOp::And), &[zero, poison]), Ok(poison));
    assert_eq!(result(Operation::Select, &[Constant::Scalar(true.into()), seven, poison]), Ok(seven));
    assert_eq!(result(Operation::Select, &[poison, seven, seven]), Ok(poison));
    assert_eq!(result(divide, &[poison, seven]), Ok(poison));
    assert_eq!(result(divide, &[poison, zero]), Err(UndefinedBehaviour::DivisionByZero));
    assert_eq!(result(divide, &[seven, poison]), Err(UndefinedBehaviour::DivisionByPoison));
}
