//! Integer arithmetic in one register.
//!
//! A [`Part`] is a register, a constant or a fixed address, and an [`Int`] is one or two parts with a width
//! in bits. The register's bits above that width are arbitrary, so an operation that depends on them, such as
//! a right shift, extends its operand first.

use phiground_ir::eval::{self, PoisonFlags};
use phiground_ir::table::IntOp;
use phiground_ir::table::Sign::{self, Signed, Unsigned};

use super::cse::Recipe;
use super::value_parts::wrap;
use super::{Builder, Computed, Int, Part};
use crate::machine::registers::{RAX, RCX, RDX};
use crate::machine::{Address, Arg, Opcode, Reg, Size, fits_immediate};

impl Builder<'_> {
    /// Any operation on two integers of one width.
    pub fn int_op(&mut self, op: IntOp, left: Int, right: Int) -> Int {
        use IntOp::*;
        if let Some(folded) = fold(op, left, right) {
            return folded;
        }
        match op {
            MinS | MinU | MaxS | MaxU => self.extremum(op, left, right),
            CeilDivS | CeilDivU | FloorDivS => self.rounded_quotient(op, left, right),
            _ if left.is_wide() => self.wide_op(op, left, right),
            // A constant goes on the right, where folding and immediate operands expect it.
            Add | Mul | And | Or | Xor if left.known(Signed).is_some() && right.known(Signed).is_none() => {
                self.int_op(op, right, left)
            }
            _ => {
                let key = (Recipe::int(op, left.width), left.low, right.low);
                Int::narrow(self.reuse(key, |builder| builder.narrow_op(op, left, right)), left.width)
            }
        }
    }

    /// An operation with a constant on the right.
    pub fn int_op_with(&mut self, op: IntOp, left: Int, right: impl Into<i128>) -> Int {
        self.int_op(op, left, left.like(right.into()))
    }

    /// An operation on 64 bits.
    pub fn word_op(&mut self, op: IntOp, left: Part, right: Part) -> Part {
        self.int_op(op, Int::word(left), Int::word(right)).low
    }

    fn narrow_op(&mut self, op: IntOp, left: Int, right: Int) -> Part {
        let width = left.width;
        match op {
            IntOp::Add => self.add(left.low, right.low, width),
            IntOp::Sub => self.subtract(left.low, right.low, width),
            IntOp::Mul => self.multiply(left.low, right.low, width),
            IntOp::And => self.and(left.low, right.low, width),
            IntOp::Or => self.combine(Opcode::Or, Size::computing(width), left.low, right.low),
            IntOp::Xor => self.xor(left.low, right.low, width),
            IntOp::Shl | IntOp::ShrS | IntOp::ShrU => self.shift(op, left.low, right.low, width),
            _ => self.divide(op, left, right),
        }
    }

    fn add(&mut self, left: Part, right: Part, width: u32) -> Part {
        match right {
            // The sum may be an address, and `offset` lets a later access fold the constant in.
            Part::Int(bytes) if width > 32 => self.offset(left, bytes),
            _ => self.combine(Opcode::Add, Size::computing(width), left, right),
        }
    }

    fn subtract(&mut self, left: Part, right: Part, width: u32) -> Part {
        let size = Size::computing(width);
        match left {
            Part::ZERO => self.update(Opcode::Neg, size, right, &[]).into(),
            _ => self.combine(Opcode::Sub, size, left, right),
        }
    }

    fn multiply(&mut self, left: Part, right: Part, width: u32) -> Part {
        let size = Size::computing(width);
        match right {
            Part::Int(factor) if factor > 0 && factor.count_ones() == 1 => {
                self.shift(IntOp::Shl, left, Part::Int(factor.ilog2().into()), width)
            }
            // One `lea` computes `x + x * 2`, `x + x * 4` or `x + x * 8`.
            Part::Int(factor @ (3 | 5 | 9)) => {
                let reg = self.reg(left, size);
                let sum = Address::at(reg, 0).indexed(reg, factor as u8 - 1);
                self.produce(Opcode::Lea, size, Arg::Address(sum)).into()
            }
            Part::Int(factor) if fits_immediate(factor, size) => {
                let source = self.reg_or_memory(left, size);
                let result = self.new_int(size);
                self.emit(
                    Opcode::Imul,
                    size,
                    &[Arg::write(result, size), source, Arg::immediate(factor, size)],
                );
                result.into()
            }
            _ => self.combine(Opcode::Imul, size, left, right),
        }
    }

    fn and(&mut self, left: Part, right: Part, width: u32) -> Part {
        let Part::Int(mask) = right else {
            return self.combine(Opcode::And, Size::computing(width), left, right);
        };
        // The mask clears every bit from `kept` up. A mask of 8, 16 or 32 ones is a zero extension.
        let kept = 64 - wrap(mask, width, Unsigned).leading_zeros();
        if matches!(kept, 8 | 16 | 32) && mask.trailing_ones() == kept {
            return self.extend(left, kept, Unsigned, Size::computing(width));
        }
        let mask = wrap(mask, width, Unsigned);
        let size = Size::computing(kept);
        let source = self.source(Part::Int(mask), size);
        let result = self.update(Opcode::And, size, left, &[source]);
        self.facts[result.vreg()].meaning = Some(Computed::Masked(left, mask));
        self.note_zero_above(result, kept);
        result.into()
    }

    fn xor(&mut self, left: Part, right: Part, width: u32) -> Part {
        let size = Size::computing(width);
        match (right, self.test_in(left)) {
            // The negation of a comparison is the opposite comparison.
            (Part::Int(1 | -1), Some(test)) if width == 1 => self.outcome(test.inverse()),
            (Part::Int(-1), _) => self.update(Opcode::Not, size, left, &[]).into(),
            _ => self.combine(Opcode::Xor, size, left, right),
        }
    }

    fn shift(&mut self, op: IntOp, value: Part, count: Part, width: u32) -> Part {
        let size = Size::computing(width);
        let (opcode, value) = match op {
            IntOp::Shl => (Opcode::Shl, value),
            IntOp::ShrS => (Opcode::Sar, self.extend(value, width, Signed, size)),
            _ => (Opcode::Shr, self.extend(value, width, Unsigned, size)),
        };
        // The processor looks at no more than six bits of the count.
        let count = if width < 6 { self.extend(count, width, Unsigned, Size::Byte) } else { count };
        let count = self.shift_count(count, size);
        let result = self.update(opcode, size, value, &[count]);
        if let (Opcode::Shr, Arg::Immediate(count)) = (opcode, count) {
            self.note_zero_above(result, width.saturating_sub(count as u32));
        }
        result.into()
    }

    /// The count of a shift or rotation: an immediate, or `cl`.
    pub(super) fn shift_count(&mut self, count: Part, size: Size) -> Arg {
        match count {
            Part::Int(count) => Arg::Immediate(count & i64::from(size.bits() - 1)),
            _ => Arg::read(Reg::fixed(self.reg(count, Size::Long), RCX), Size::Byte),
        }
    }

    /// The product of two words, in 128 bits.
    pub(super) fn full_product(&mut self, left: Part, right: Part, sign: Sign) -> Int {
        let left = self.implied(left, RAX, Size::Quad);
        let right = self.reg_or_memory(right, Size::Quad);
        let low = self.new_int(Size::Quad);
        let high = self.new_int(Size::Quad);
        let args = [right, left, Arg::implied_write(low, RAX), Arg::implied_write(high, RDX)];
        self.emit(if sign == Signed { Opcode::Imul } else { Opcode::Mul }, Size::Quad, &args);
        Int { low: low.into(), high: high.into(), width: 128 }
    }
}

/// Gives the result if it needs no instruction. Addresses and sizes are computed with the same operations as
/// the program's own values, and they are full of zeros and ones.
#[inline]
fn fold(op: IntOp, left: Int, right: Int) -> Option<Int> {
    use IntOp::*;
    let constant = right.known(Signed)?;
    match (op, constant) {
        (Add | Sub | Or | Xor | Shl | ShrS | ShrU, 0) | (Mul | DivS | DivU, 1) | (And, -1) => Some(left),
        (Mul | And, 0) | (RemS | RemU, 1) => Some(left.like(0)),
        (Add | Sub | Mul | And | Or | Xor | Shl | ShrS | ShrU, _) => {
            // Evaluating in 128 bits lets a shift by the whole width fold too. Its result is poison, for
            // which any value will do.
            let [a, b] = [left.known(Sign::signed_if(op != ShrU))?, constant]
                .map(|value| eval::Scalar::from_signed(value, 128));
            Some(left.like(eval::int::binary(op, a, b, PoisonFlags::NONE).ok()?.signed()))
        }
        _ => None,
    }
}
