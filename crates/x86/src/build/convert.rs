//! The conversions that SSE2 can do: between `float`, `double` and integers of up to 64 bits.
//!
//! A [`Part`] is a register or a constant. The [`Size`] of a `float` is `Long`, and that of a `double` is
//! `Quad`. SSE2 converts only signed integers, so an unsigned integer of 64 bits takes extra steps.

use phiground_ir::eval;
use phiground_ir::table::Sign::{self, Signed, Unsigned};
use phiground_ir::table::{IntOp, IntPredicate};

use super::{Builder, Int, Part, Scalar};
use crate::machine::{Arg, Opcode, Size};

impl Builder<'_> {
    pub(super) fn int_to_float(&mut self, value: Int, sign: Sign, size: Size) -> Part {
        // A signed conversion takes an unsigned value too, if it has a bit to spare.
        match value.width + u32::from(sign == Unsigned) {
            needed @ ..=64 => {
                let value = self.resize(value, Size::computing(needed).bits(), sign);
                self.signed_to_float(value, size)
            }
            _ => self.unsigned_word_to_float(value, size),
        }
    }

    pub(super) fn float_to_int(&mut self, float: Part, size: Size, width: u32, sign: Sign) -> Int {
        match width + u32::from(sign == Unsigned) {
            needed @ ..=64 => Int::narrow(self.truncate(float, size, Size::computing(needed)), width),
            // From 2^63 on, the conversion gives the top bit alone. The conversion of the rest is added to that.
            _ => {
                let rest =
                    self.sse_arithmetic(Opcode::SubFloat, float, Part::float(2f64.powi(63), size), size);
                let [small, rest] = [float, rest].map(|float| self.truncate(float, size, Size::Quad));
                let is_large = self.word_op(IntOp::ShrS, small, Part::Int(63));
                let added = self.word_op(IntOp::And, rest, is_large);
                Int::word(self.word_op(IntOp::Or, small, added))
            }
        }
    }

    /// Converts between `float` and `double`.
    pub(super) fn resize_float(&mut self, float: Part, from: Size, to: Size) -> Part {
        if from == to {
            return float;
        }
        let source = self.reg(float, from);
        self.update(Opcode::ResizeFloat, to, source.into(), &[Arg::read(source, from)]).into()
    }

    pub fn float_to_bits(&mut self, float: Part, size: Size) -> Int {
        if let Part::Float(bits, _) = float {
            return Int::constant(bits.into(), size.bits());
        }
        let source = Arg::read(self.reg(float, size), size);
        Int::narrow(self.produce(Opcode::MovBits, size, source), size.bits())
    }

    pub fn float_from_bits(&mut self, bits: Part, size: Size) -> Part {
        if let Part::Int(bits) = bits {
            return Scalar::Float(size).constant(bits as u64);
        }
        let source = Arg::read(self.reg(bits, size), size);
        self.produce_float(Opcode::MovBits, size, source).into()
    }

    /// Converts a signed integer of 32 or 64 bits.
    fn signed_to_float(&mut self, value: Int, size: Size) -> Part {
        match value.known(Signed) {
            Some(known) => Part::Float(eval::float::from_signed(known, size.bits()).bits() as u64, size),
            // The instruction keeps the rest of its target, so it would wait for whatever wrote that last.
            None => {
                let source = self.reg_or_memory(value.low, Size::computing(value.width));
                self.update(Opcode::IntToFloat, size, Part::Float(0, size), &[source]).into()
            }
        }
    }

    /// A value whose top bit is set is halved, keeping its lowest bit for the rounding, and then doubled.
    fn unsigned_word_to_float(&mut self, value: Int, size: Size) -> Part {
        let half = self.int_op_with(IntOp::ShrU, value, 1);
        let odd = self.int_op_with(IntOp::And, value, 1);
        let half = self.int_op(IntOp::Or, half, odd);
        let [small, half] = [value, half].map(|value| self.signed_to_float(value, size));
        let large = self.sse_arithmetic(Opcode::AddFloat, half, half, size);
        let is_large = self.compare(IntPredicate::Slt, value, value.like(0));
        self.select(is_large, large, small, Scalar::Float(size))
    }

    /// Converts a float to a signed integer of the size `to`, rounding towards zero.
    fn truncate(&mut self, float: Part, from: Size, to: Size) -> Part {
        let source = self.reg_or_memory(float, from);
        let result = self.new_int(to);
        self.emit(Opcode::FloatToInt, from, &[Arg::write(result, to), source]);
        result.into()
    }
}
