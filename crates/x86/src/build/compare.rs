//! Comparisons and selects.
//!
//! An `i1` that comes from a comparison remembers its [`Test`]. A branch or a select on that `i1` repeats the
//! comparison and reads the flags directly, so the flags never have to survive other instructions.

use phiground_ir::table::Sign::{Signed, Unsigned};
use phiground_ir::table::{FloatPredicate, IntPredicate};
use regalloc2::VReg;

use super::extend::Extension;
use super::value_parts::wrap;
use super::{Builder, Computed, Int, Part, Scalar};
use crate::machine::{Arg, Cond, Opcode, Size};

/// An instruction that only sets the flags, and the condition to read from them.
#[derive(Clone, Copy)]
pub(super) struct Test {
    opcode: Opcode,
    size: Size,
    left: Part,
    right: Part,
    cond: Cond,
}

impl Test {
    pub fn inverse(self) -> Self {
        Self { cond: self.cond.inverse(), ..self }
    }
}

impl Builder<'_> {
    /// Compares two integers, and returns the outcome as an `i1`.
    pub fn compare(&mut self, predicate: IntPredicate, left: Int, right: Int) -> Part {
        use IntPredicate::*;
        let (cond, mirrored, sign) = match predicate {
            Eq => (Cond::Equal, Eq, Unsigned),
            Ne => (Cond::NotEqual, Ne, Unsigned),
            Slt => (Cond::Less, Sgt, Signed),
            Sle => (Cond::LessOrEqual, Sge, Signed),
            Sgt => (Cond::Greater, Slt, Signed),
            Sge => (Cond::GreaterOrEqual, Sle, Signed),
            Ult => (Cond::Below, Ugt, Unsigned),
            Ule => (Cond::BelowOrEqual, Uge, Unsigned),
            Ugt => (Cond::Above, Ult, Unsigned),
            Uge => (Cond::AboveOrEqual, Ule, Unsigned),
        };
        let is_equality = matches!(predicate, Eq | Ne);
        match (left.known(Signed), right.known(Signed)) {
            (Some(left), Some(right)) if is_equality => {
                return Part::Int(((left == right) == (predicate == Eq)).into());
            }
            (Some(_), None) => return self.compare(mirrored, right, left),
            _ if left.is_wide() => return self.compare_wide(predicate, left, right),
            // C widens the outcome of a comparison, only to compare it with zero.
            (_, Some(0)) if is_equality && self.extended_to(left.low, 1, Unsigned) >= left.width => {
                let test = self.truth(left.low);
                return self.outcome(if predicate == Ne { test } else { test.inverse() });
            }
            (_, Some(0))
                if is_equality && let Some(Computed::Masked(whole, mask)) = self.computed(left.low) =>
            {
                let mask = wrap(mask, left.width, Unsigned);
                let size =
                    if mask >> 8 == 0 { Size::Byte } else { Size::computing(64 - mask.leading_zeros()) };
                return self.outcome(Test {
                    opcode: Opcode::Test,
                    size,
                    left: whole,
                    right: Part::Int(mask),
                    cond,
                });
            }
            _ => {}
        }
        let size = Size::holding(left.width);
        let [left, right] = [left, right].map(|side| self.extend(side.low, side.width, sign, size));
        self.outcome(Test { opcode: Opcode::Cmp, size, left, right, cond })
    }

    /// Compares two `float`s or `double`s by a predicate that depends on them, and returns the outcome as an `i1`.
    pub(super) fn compare_floats(
        &mut self,
        predicate: FloatPredicate,
        left: Part,
        right: Part,
        size: Size,
    ) -> Part {
        let (cond, [left, right]) = float_condition(predicate, left, right);
        self.outcome(Test { opcode: Opcode::CompareFloats, size, left, right, cond })
    }

    pub fn select_int(&mut self, condition: Part, if_true: Int, if_false: Int) -> Int {
        let width = if_true.width;
        let count = if_true.parts().len();
        let halves = [(if_true.low, if_false.low), (if_true.high, if_false.high)];
        let mut parts = [Part::ZERO; 2];
        for (part, (if_true, if_false)) in parts.iter_mut().zip(halves).take(count) {
            *part = self.select(condition, if_true, if_false, Scalar::Int(width.min(64)));
        }
        Int::from_parts(&parts, width)
    }

    pub fn select(&mut self, condition: Part, if_true: Part, if_false: Part, scalar: Scalar) -> Part {
        let size = scalar.size();
        match (condition, scalar) {
            _ if if_true == if_false => if_true,
            (Part::Int(known), _) => [if_false, if_true][known as usize & 1],
            // SSE2 has no conditional move, so the choice is made in general registers.
            (_, Scalar::Float(_)) => {
                let [if_true, if_false] = [if_true, if_false].map(|float| self.float_to_bits(float, size));
                let bits = self.select_int(condition, if_true, if_false);
                self.float_from_bits(bits.low, size)
            }
            (_, Scalar::Int(_)) => {
                let if_true = self.reg_or_memory(if_true, size);
                let if_false = self.reg(if_false, size);
                let test = self.truth(condition);
                let test = if test.cond.takes_two_flags() { lowest_bit(condition) } else { test };
                let cond = self.set_flags(test);
                self.update(Opcode::Cmov(cond), size, if_false.into(), &[if_true]).into()
            }
        }
    }

    /// The test whose outcome the part holds, if one was recorded.
    pub(super) fn test_in(&self, part: Part) -> Option<Test> {
        match self.computed(part)? {
            Computed::Test(test) => Some(test),
            _ => None,
        }
    }

    /// The test of whether an `i1` is true.
    pub(super) fn truth(&self, condition: Part) -> Test {
        self.test_in(condition).unwrap_or(lowest_bit(condition))
    }

    /// Emits the test's instruction. Returns the condition to read from the flags.
    pub(super) fn set_flags(&mut self, Test { opcode, size, left, right, cond }: Test) -> Cond {
        let left = self.reg(left, size);
        let right = self.source(right, size);
        let left =
            if let Arg::Immediate(_) = right { Arg::read_any(left, size) } else { Arg::read(left, size) };
        self.emit(opcode, size, &[left, right]);
        cond
    }

    /// The outcome of a test, as an `i1`.
    pub(super) fn outcome(&mut self, test: Test) -> Part {
        let cond = self.set_flags(test);
        let result = self.read_flags(cond);
        self.facts[result.vreg()].meaning = Some(Computed::Test(test));
        result.into()
    }

    /// Reads any condition into an `i1`, even one that takes two flags.
    pub(super) fn read_flags(&mut self, cond: Cond) -> VReg {
        let both = |builder: &mut Self, opcode, first, second| {
            let first = builder.flag(first);
            let second = builder.flag(second);
            builder.update(opcode, Size::Byte, first.into(), &[Arg::read(second, Size::Byte)])
        };
        match cond {
            Cond::EqualAndNoParity => both(self, Opcode::And, Cond::Equal, Cond::NoParity),
            Cond::NotEqualOrParity => both(self, Opcode::Or, Cond::NotEqual, Cond::Parity),
            cond => self.flag(cond),
        }
    }

    /// Reads the flags into an `i1`.
    pub(super) fn flag(&mut self, cond: Cond) -> VReg {
        let result = self.new_int(Size::Byte);
        self.emit(Opcode::Set(cond), Size::Byte, &[Arg::write(result, Size::Byte)]);
        self.facts[result.vreg()].extension = Some(Extension { sign: Unsigned, from: 1, to: 8 });
        result
    }
}

/// The condition that holds for `predicate` after an unordered comparison of the two floats in the returned order.
pub(super) fn float_condition<T>(predicate: FloatPredicate, left: T, right: T) -> (Cond, [T; 2]) {
    use FloatPredicate::*;
    // A NaN sets the flags for "below", "equal" and "parity" all at once.
    let cond = match predicate {
        Oeq => Cond::EqualAndNoParity,
        Une => Cond::NotEqualOrParity,
        One => Cond::NotEqual,
        Ueq => Cond::Equal,
        Ord => Cond::NoParity,
        Ogt | Olt => Cond::Above,
        Oge | Ole => Cond::AboveOrEqual,
        Ult | Ugt => Cond::Below,
        Ule | Uge => Cond::BelowOrEqual,
        // The two constant predicates need no comparison, and never come here.
        Uno | False | True => Cond::Parity,
    };
    (cond, if matches!(predicate, Olt | Ole | Ugt | Uge) { [right, left] } else { [left, right] })
}

/// The test of whether bit 0 is set. The other bits of an `i1` are arbitrary.
fn lowest_bit(part: Part) -> Test {
    Test { opcode: Opcode::Test, size: Size::Byte, left: part, right: Part::Int(1), cond: Cond::NotEqual }
}
