//! Loads and stores.
//!
//! A [`Part`] is as much of a value as fits one register, and a [`Piece`] gives a part's type and its offset
//! in memory. An integer of an odd size is accessed in *chunks* of 1, 2, 4 or 8 bytes, so that no byte beyond
//! it is touched.

use phiground_ir::table::IntOp;
use phiground_ir::table::Sign::Unsigned;

use super::{Builder, Int, Part, Parts, Piece, Scalar};
use crate::machine::{Arg, Opcode, Size, fits_immediate};

impl Builder<'_> {
    pub fn load_all(&mut self, pointer: Part, pieces: &[Piece]) -> Parts {
        pieces.iter().map(|&piece| self.load(pointer, piece)).collect()
    }

    pub fn store_all(&mut self, pointer: Part, pieces: &[Piece], parts: &[Part]) {
        pieces.iter().zip(parts).for_each(|(&piece, &part)| self.store(pointer, piece, part));
    }

    /// Loads the piece from its offset after `pointer`.
    pub fn load(&mut self, pointer: Part, piece: Piece) -> Part {
        let width = match piece.scalar {
            Scalar::Int(width) => width,
            Scalar::Float(size) => {
                let source = self.memory(pointer, piece.offset, size);
                return self.produce_float(Opcode::moving_float(size), size, source).into();
            }
        };
        let mut value = Int::constant(0, width.next_multiple_of(8));
        for (start, size) in Size::Quad.chunks(width.div_ceil(8)) {
            let source = self.memory(pointer, piece.offset + u64::from(start), size);
            let opcode = if size < Size::Long { Opcode::ZeroExtend } else { Opcode::Mov };
            let chunk = self.produce(opcode, size.max(Size::Long), source);
            self.note_zero_above(chunk, size.bits());
            let shifted = self.int_op_with(IntOp::Shl, Int::narrow(chunk, value.width), 8 * start);
            value = self.int_op(IntOp::Or, shifted, value);
        }
        value.low
    }

    /// Stores `part` at the piece's offset after `pointer`.
    pub fn store(&mut self, pointer: Part, piece: Piece, part: Part) {
        let value = match (piece.scalar, part) {
            (Scalar::Int(width), _) if width % 8 == 0 => Int::narrow(part, width),
            // The register's bits above the width are arbitrary, so the rest of the last byte is cleared.
            (Scalar::Int(width), _) => Int::narrow(
                self.extend(part, width, Unsigned, Size::holding(width)),
                width.next_multiple_of(8),
            ),
            // Storing the constant's bits as an integer needs no vector register.
            (Scalar::Float(size), Part::Float(bits, _)) if fits_immediate(bits as i64, size) => {
                Int::constant(bits.into(), size.bits())
            }
            (Scalar::Float(size), _) => {
                let args = [self.memory(pointer, piece.offset, size), Arg::read(self.reg(part, size), size)];
                return self.emit(Opcode::moving_float(size), size, &args);
            }
        };
        for (start, size) in Size::Quad.chunks(value.width / 8) {
            let source = match self.int_op_with(IntOp::ShrU, value, 8 * start).low {
                Part::Int(known) if fits_immediate(known, size) => Arg::immediate(known, size),
                chunk => Arg::read(self.reg(chunk, size), size),
            };
            let target = self.memory(pointer, piece.offset + u64::from(start), size);
            self.emit(Opcode::Mov, size, &[target, source]);
        }
    }

    /// Keeps the accesses that `access` writes as they are: none is dropped, folded or moved.
    pub fn volatile<T>(&mut self, access: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.function.blocks[self.block].insts.len();
        let result = access(self);
        self.function.blocks[self.block].insts[start..].iter_mut().for_each(|inst| inst.pinned = true);
        result
    }
}
