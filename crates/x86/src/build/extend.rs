//! Changing the width of integers. Truncation costs nothing, and neither does an extension that the
//! instruction which made the value has done already.
//!
//! A [`Part`] is a register or a constant, and a register's bits above its integer's width are arbitrary
//! unless an [`Extension`] has been recorded for it.

use phiground_ir::table::IntOp;
use regalloc2::VReg;

use super::cse::Recipe;
use super::value_parts::wrap;
use super::{Builder, Computed, Int, Part};
use crate::machine::{Arg, Opcode, Size};

/// The low `to` bits of a register are its low `from` bits, extended.
#[derive(Clone, Copy)]
pub(super) struct Extension {
    pub signed: bool,
    pub from: u8,
    pub to: u8,
}

impl Builder<'_> {
    /// Truncates or extends an integer to `width` bits.
    pub fn resize(&mut self, value: Int, width: u32, signed: bool) -> Int {
        if let Some(known) = value.known(signed) {
            return Int::constant(known, width);
        }
        if width <= value.width {
            return if width > 64 { Int { width, ..value } } else { Int::narrow(value.low, width) };
        }
        if value.is_wide() {
            return Int {
                high: self.extend(value.high, value.width - 64, signed, Size::Quad),
                width,
                ..value
            };
        }
        let low = self.extend(value.low, value.width, signed, Size::computing(width));
        let high =
            if width > 64 && signed { self.word_op(IntOp::ShrS, low, Part::Int(63)) } else { Part::ZERO };
        Int { low, high, width }
    }

    /// Makes the low `size` bytes of a part the extension of its low `width` bits.
    pub fn extend(&mut self, part: Part, width: u32, signed: bool, size: Size) -> Part {
        if let Part::Int(value) = part {
            return Part::Int(wrap(value, width, signed));
        }
        if self.extended_to(part, width, signed) >= size.bits() {
            return part;
        }
        let key = (Recipe::Extension { width, signed, size }, part, Part::ZERO);
        self.reuse(key, |builder| builder.emit_extension(part, width, signed, size))
    }

    fn emit_extension(&mut self, part: Part, width: u32, signed: bool, size: Size) -> Part {
        let from = Size::holding(width);
        let size = size.max(Size::Long);
        let result = if from.bits() <= self.extended_to(part, width, signed) {
            let source = self.reg_or_memory(part, from);
            match (signed, from) {
                (true, _) => self.produce(Opcode::SignExtend, size, source),
                (false, Size::Long) => self.produce(Opcode::Mov, Size::Long, source),
                (false, _) => self.produce(Opcode::ZeroExtend, Size::Long, source),
            }
        } else if !signed && width < 32 {
            self.update(Opcode::And, Size::Long, part, &[Arg::Immediate((1 << width) - 1)])
        } else {
            let unused = [Arg::Immediate((size.bits() - width).into())];
            let top = self.update(Opcode::Shl, size, part, &unused);
            self.update(if signed { Opcode::Sar } else { Opcode::Shr }, size, top.into(), &unused)
        };
        let to = if signed { size.bits() as u8 } else { 64 };
        self.facts[result.vreg()].extension = Some(Extension { signed, from: width as u8, to });
        if width == 1 {
            self.facts[result.vreg()].meaning = self.test_in(part).map(Computed::Test);
        }
        result.into()
    }

    /// How many low bits of a part are known to be the extension of its low `width` bits.
    pub(super) fn extended_to(&self, part: Part, width: u32, signed: bool) -> u32 {
        let known = part.as_reg().and_then(|reg| self.facts[reg.vreg()].extension);
        // An instruction that extends to 32 bits also clears the upper half.
        if (width, signed) == (32, false) && known.is_some_and(|known| known.to == 32) {
            return 64;
        }
        let holds = |known: &Extension| match (known.signed, signed) {
            (false, true) => u32::from(known.from) < width,
            (true, false) => false,
            _ => u32::from(known.from) <= width,
        };
        known.filter(holds).map_or(width, |known| width.max(known.to.into()))
    }

    #[inline]
    pub(super) fn note_zero_above(&mut self, reg: VReg, width: u32) {
        self.facts[reg.vreg()].extension = Some(Extension { signed: false, from: width as u8, to: 64 });
    }
}
