//! Computing addresses, and folding the computation into the instructions that use them.
//!
//! A [`Part`] is a register, a constant, or a fixed distance from a stack slot or a symbol. A *sum* is an
//! [`Address`], `base + index * scale + offset`, which x86-64 computes for free in a memory operand. The
//! builder remembers which sum a register holds, so that a later load or store can use the sum in place of
//! the register. The instruction that computed the register is then often dead, and is removed later.

use phiground_ir::table::IntOp;
use regalloc2::VReg;

use super::cse::Recipe;
use super::{Builder, Computed, Part};
use crate::machine::{Address, Arg, Base, Opcode, Reg, Size};
use crate::symbols::Reach;

impl Builder<'_> {
    /// `pointer + bytes`
    pub fn offset(&mut self, pointer: Part, bytes: i64) -> Part {
        let sum = self.as_sum(pointer).and_then(|sum| sum.plus(bytes));
        match (pointer, sum) {
            _ if bytes == 0 => pointer,
            (Part::Int(known), _) => Part::Int(known.wrapping_add(bytes)),
            (Part::Address(..), Some(sum)) => Part::Address(sum.base, sum.offset),
            (_, Some(sum)) if self.sum_in(pointer).is_some() => self.sum(sum),
            _ => {
                let result = self.combine(Opcode::Add, Size::Quad, pointer, Part::Int(bytes));
                self.note_sum(result, sum)
            }
        }
    }

    /// `pointer + index * scale`, where the index has 64 bits.
    pub fn index(&mut self, pointer: Part, index: Part, scale: i64) -> Part {
        // An index of the form `term + offset` is split, so that `a[i]` and `a[i + 1]` share the address of
        // `a[i]`.
        match (index, self.sum_in(index)) {
            (Part::Int(known), _) => self.offset(pointer, known.wrapping_mul(scale)),
            _ if scale == 0 => pointer,
            (
                _,
                Some(Address { base: Base::Reg(Reg { holds: Some(term), .. }), index: None, offset, .. }),
            ) => {
                let without_offset = self.reuse_index(pointer, term.into(), scale);
                self.offset(without_offset, scale.wrapping_mul(offset.into()))
            }
            _ => self.reuse_index(pointer, index, scale),
        }
    }

    /// Computes `pointer + index * scale`, unless a register holds the result already.
    fn reuse_index(&mut self, pointer: Part, index: Part, scale: i64) -> Part {
        self.reuse((Recipe::Index { scale }, pointer, index), |builder| {
            builder.emit_index(pointer, index, scale)
        })
    }

    fn emit_index(&mut self, pointer: Part, index: Part, scale: i64) -> Part {
        let (index, scale) = match scale {
            1 | 2 | 4 | 8 => (index, scale),
            // Each of these scales is 3, 5 or 9, which one `lea` multiplies by, times 2, 4 or 8, which an
            // address can scale by.
            6 | 10 | 12 | 18 | 20 | 24 | 36 | 40 | 72 => {
                let power = 1 << scale.trailing_zeros();
                (self.word_op(IntOp::Mul, index, Part::Int(scale / power)), power)
            }
            _ => (self.word_op(IntOp::Mul, index, Part::Int(scale)), 1),
        };
        // An address has room for one index, and an address that is relative to `rip` has room for none.
        let base = match self.as_sum(pointer) {
            Some(sum @ Address { base: Base::Reg(_) | Base::Slot(_), index: None, .. }) => sum,
            _ => Address::at(self.reg(pointer, Size::Quad), 0),
        };
        let index = self.reg(index, Size::Quad);
        self.sum(base.indexed(index, scale as u8))
    }

    /// The operand for the memory at `pointer + bytes`.
    pub(super) fn memory(&mut self, pointer: Part, bytes: u64, size: Size) -> Arg {
        // The address of any other symbol must first be put in a register.
        let is_direct = |sum: &Address| match sum.base {
            Base::Symbol(symbol) => self.symbols[symbol].reach == Reach::Direct,
            _ => true,
        };
        let folded = self.as_sum(pointer).and_then(|sum| sum.plus(bytes as i64));
        let address = match (folded.filter(is_direct), folded) {
            (Some(address), _) => address,
            (None, Some(Address { base, offset, .. })) => {
                Address::at(self.reg(Part::Address(base, 0), Size::Quad), offset)
            }
            (None, None) => {
                let sum = self.offset(pointer, bytes as i64);
                Address::at(self.reg(sum, Size::Quad), 0)
            }
        };
        Arg::Memory(address, size)
    }

    /// Puts `base + offset` in a new register. The global offset table (GOT) supplies the address of a symbol
    /// that may be in another library, and the distance of a thread-local variable from the thread pointer.
    pub(super) fn materialise_address(&mut self, base: Base, offset: i32) -> VReg {
        let reach =
            if let Base::Symbol(symbol) = base { Some((symbol, self.symbols[symbol].reach)) } else { None };
        let mut load =
            |base| self.produce(Opcode::Mov, Size::Quad, Arg::Memory(Address::new(base, 0), Size::Quad));
        let address = match reach {
            Some((symbol, Reach::ThroughGot)) if offset == 0 => return load(Base::Got(symbol)),
            Some((symbol, Reach::ThroughGot)) => Address::at(load(Base::Got(symbol)), offset),
            Some((symbol, Reach::ThreadLocal)) => {
                Address::at(load(Base::ThreadPointer), offset).indexed(load(Base::Got(symbol)), 1)
            }
            _ => Address::new(base, offset),
        };
        self.produce(Opcode::Lea, Size::Quad, Arg::Address(address))
    }

    /// Emits a `lea` that computes the sum, and remembers what its result holds.
    fn sum(&mut self, sum: Address) -> Part {
        let result = self.produce(Opcode::Lea, Size::Quad, Arg::Address(sum));
        self.note_sum(result.into(), Some(sum))
    }

    /// Records that the register `result` holds `sum`, and returns `result`.
    fn note_sum(&mut self, result: Part, sum: Option<Address>) -> Part {
        if let Part::Reg(reg) = result {
            self.facts[reg.vreg()].meaning = sum.map(Computed::Sum);
        }
        result
    }

    /// The sum that was recorded for a register, if any.
    fn sum_in(&self, part: Part) -> Option<Address> {
        match self.computed(part)? {
            Computed::Sum(sum) => Some(sum),
            _ => None,
        }
    }

    /// The part as an address: the sum recorded for it, or else the part itself as a base. A number has no
    /// such form.
    fn as_sum(&self, part: Part) -> Option<Address> {
        match part {
            Part::Reg(reg) => Some(self.sum_in(part).unwrap_or(Address::at(reg, 0))),
            Part::Address(base, offset) => Some(Address::new(base, offset)),
            Part::Int(_) | Part::Float(..) => None,
        }
    }
}
