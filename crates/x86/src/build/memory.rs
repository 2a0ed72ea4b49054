//! Loads, stores and copies.

use phiground_ir::table::IntOp;

use super::{Argument, Builder, Int, Part, Parts, Piece, Scalar};
use crate::machine::registers::COPY_BUFFER;
use crate::machine::{Arg, Base, Literal, Opcode, Size, fits_immediate};

/// A longer copy or fill calls the C library.
const MAX_INLINE_BYTES: i64 = 128;
/// An overlapping copy holds all its bytes in general registers at once.
const MAX_INLINE_MOVE_BYTES: i64 = 32;

impl Builder<'_> {
    pub fn load_all(&mut self, pointer: Part, pieces: &[Piece]) -> Parts {
        pieces.iter().map(|&piece| self.load(pointer, piece)).collect()
    }

    pub fn store_all(&mut self, pointer: Part, pieces: &[Piece], parts: &[Part]) {
        pieces.iter().zip(parts).for_each(|(&piece, &part)| self.store(pointer, piece, part));
    }

    pub fn load(&mut self, pointer: Part, piece: Piece) -> Part {
        let width = match piece.scalar {
            Scalar::Int(width) => width,
            Scalar::Float(size) => {
                let source = self.memory(pointer, piece.offset, size);
                return self.produce_float(Opcode::MovFloat, size, source).into();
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

    pub fn store(&mut self, pointer: Part, piece: Piece, part: Part) {
        let value = match (piece.scalar, part) {
            (Scalar::Int(width), _) if width % 8 == 0 => Int::narrow(part, width),
            (Scalar::Int(width), _) => {
                Int::narrow(self.extend(part, width, false, Size::holding(width)), width.next_multiple_of(8))
            }
            (Scalar::Float(size), Part::Float(bits, _)) if fits_immediate(bits as i64, size) => {
                Int::constant(bits.into(), size.bits())
            }
            (Scalar::Float(size), _) => {
                let args = [self.memory(pointer, piece.offset, size), Arg::read(self.reg(part, size), size)];
                return self.emit(Opcode::MovFloat, size, &args);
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

    /// Copies between memory that is the same, or does not overlap.
    pub fn copy(&mut self, target: Part, source: Part, bytes: Part) {
        if let Part::Address(Base::Literal(index), _) = source
            && let Literal::Zeros(_) = self.function.literals[index as usize]
        {
            return self.fill(target, Part::ZERO, bytes);
        }
        let Part::Int(bytes @ 0..=MAX_INLINE_BYTES) = bytes else {
            return self.call_with_words("memcpy", &[target, source, bytes]);
        };
        for (start, size) in Size::Octa.chunks(bytes as u32) {
            if size == Size::Octa {
                let [target, source] = [target, source].map(|side| self.memory(side, start.into(), size));
                self.emit(Opcode::MovUnaligned, size, &[Arg::write(COPY_BUFFER, size), source]);
                self.emit(Opcode::MovUnaligned, size, &[target, Arg::read(COPY_BUFFER, size)]);
            } else {
                let chunk = self.load(source, chunk_at(start, size));
                self.store(target, chunk_at(start, size), chunk);
            }
        }
    }

    pub fn copy_overlapping(&mut self, target: Part, source: Part, bytes: Part) {
        let Part::Int(bytes @ 0..=MAX_INLINE_MOVE_BYTES) = bytes else {
            return self.call_with_words("memmove", &[target, source, bytes]);
        };
        let pieces: Vec<_> =
            Size::Quad.chunks(bytes as u32).map(|(start, size)| chunk_at(start, size)).collect();
        let chunks = self.load_all(source, &pieces);
        self.store_all(target, &pieces, &chunks);
    }

    pub fn fill(&mut self, target: Part, byte: Part, bytes: Part) {
        let (Part::Int(byte), Part::Int(bytes @ 0..=MAX_INLINE_BYTES)) = (byte, bytes) else {
            return self.call_with_words("memset", &[target, byte, bytes]);
        };
        let pattern = self.word_op(IntOp::Mul, Part::Int(byte & 0xff), Part::Int(0x0101_0101_0101_0101));
        let widest = if pattern == Part::ZERO && bytes > 16 { Size::Octa } else { Size::Quad };
        if widest == Size::Octa {
            self.emit(Opcode::ZeroFloat, widest, &[Arg::write(COPY_BUFFER, widest)]);
        }
        for (start, size) in widest.chunks(bytes as u32) {
            if size == Size::Octa {
                let target = self.memory(target, start.into(), size);
                self.emit(Opcode::MovUnaligned, size, &[target, Arg::read(COPY_BUFFER, size)]);
            } else {
                self.store(target, chunk_at(start, size), pattern);
            }
        }
    }

    /// Calls a function of the C library that takes words, and whose result is not needed.
    pub fn call_with_words(&mut self, name: &str, words: &[Part]) {
        let arguments: Vec<_> = words.iter().map(|&word| Argument::word(word)).collect();
        self.call_library(name, &arguments, &[]);
    }
}

fn chunk_at(start: u32, size: Size) -> Piece {
    Piece::new(Scalar::Int(size.bits()), start.into())
}
