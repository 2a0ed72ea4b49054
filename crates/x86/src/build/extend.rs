//! Changing the width of integers. Truncation costs nothing, and neither does an extension that the
//! instruction which made the value has done already.
//!
//! A [`Part`] is a register or a constant, and a register's bits above its integer's width are arbitrary
//! unless an [`Extension`] has been recorded for it.

use phiground_ir::table::IntOp;
use phiground_ir::table::Sign::{self, Signed, Unsigned};
use regalloc2::VReg;

use super::cse::Recipe;
use super::value_parts::wrap;
use super::{Builder, Computed, Int, Part};
use crate::machine::{Arg, Opcode, Size};

/// The low `to` bits of a register are its low `from` bits, extended.
#[derive(Clone, Copy)]
pub(super) struct Extension {
    pub sign: Sign,
    pub from: u8,
    pub to: u8,
}

impl Builder<'_> {
    /// Truncates or extends an integer to `width` bits.
    pub fn resize(&mut self, value: Int, width: u32, sign: Sign) -> Int {
        if let Some(known) = value.known(sign) {
            return Int::constant(known, width);
        }
        if width <= value.width {
            return if width > 64 { Int { width, ..value } } else { Int::narrow(value.low, width) };
        }
        if value.is_wide() {
            return Int { high: self.extend(value.high, value.width - 64, sign, Size::Quad), width, ..value };
        }
        let low = self.extend(value.low, value.width, sign, Size::computing(width));
        let high = if width > 64 && sign == Signed {
            self.word_op(IntOp::ShrS, low, Part::Int(63))
        } else {
            Part::ZERO
        };
        Int { low, high, width }
    }

    /// Makes the low `size` bytes of a part the extension of its low `width` bits.
    pub fn extend(&mut self, part: Part, width: u32, sign: Sign, size: Size) -> Part {
        if let Part::Int(value) = part {
            return Part::Int(wrap(value, width, sign));
        }
        if self.extended_to(part, width, sign) >= size.bits() {
            return part;
        }
        let key = (Recipe::Extension { width, sign, size }, part, Part::ZERO);
        self.reuse(key, |builder| builder.emit_extension(part, width, sign, size))
    }

    fn emit_extension(&mut self, part: Part, width: u32, sign: Sign, size: Size) -> Part {
        let from = Size::holding(width);
        let size = size.max(Size::Long);
        let result = if from.bits() <= self.extended_to(part, width, sign) {
            let source = self.reg_or_memory(part, from);
            match (sign, from) {
                (Signed, _) => self.produce(Opcode::SignExtend, size, source),
                (Unsigned, Size::Long) => self.produce(Opcode::Mov, Size::Long, source),
                (Unsigned, _) => self.produce(Opcode::ZeroExtend, Size::Long, source),
            }
        } else if sign == Unsigned && width < 32 {
            self.update(Opcode::And, Size::Long, part, &[Arg::Immediate((1 << width) - 1)])
        } else {
            let unused = [Arg::Immediate((size.bits() - width).into())];
            let top = self.update(Opcode::Shl, size, part, &unused);
            self.update(if sign == Signed { Opcode::Sar } else { Opcode::Shr }, size, top.into(), &unused)
        };
        let to = if sign == Signed { size.bits() as u8 } else { 64 };
        self.facts[result.vreg()].extension = Some(Extension { sign, from: width as u8, to });
        if width == 1 {
            self.facts[result.vreg()].meaning = self.test_in(part).map(Computed::Test);
        }
        result.into()
    }

    /// How many low bits of a part are known to be the extension of its low `width` bits.
    pub(super) fn extended_to(&self, part: Part, width: u32, sign: Sign) -> u32 {
        let known = part.as_reg().and_then(|reg| self.facts[reg.vreg()].extension);
        // An instruction that extends to 32 bits also clears the upper half.
        if (width, sign) == (32, Unsigned) && known.is_some_and(|known| known.to == 32) {
            return 64;
        }
        let holds = |known: &Extension| match (known.sign, sign) {
            (Unsigned, Signed) => u32::from(known.from) < width,
            (Signed, Unsigned) => false,
            _ => u32::from(known.from) <= width,
        };
        known.filter(holds).map_or(width, |known| width.max(known.to.into()))
    }

    #[inline]
    pub(super) fn note_zero_above(&mut self, reg: VReg, width: u32) {
        self.facts[reg.vreg()].extension = Some(Extension { sign: Unsigned, from: width as u8, to: 64 });
    }
}
