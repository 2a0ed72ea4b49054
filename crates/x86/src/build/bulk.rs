//! Copies and fills of memory. A short one is written out, and a long one calls the C library. Where no call
//! is allowed, a string instruction or a loop does the work.
//!
//! Addresses and lengths are [`Part`]s: registers, constants or fixed addresses. To be *written out* is to
//! become a straight run of loads and stores.

use phiground_ir::table::Sign::Unsigned;
use phiground_ir::table::{IntOp, IntPredicate};

use super::{Builder, Int, Part, Piece, Scalar};
use crate::machine::registers::{COPY_BUFFER, RAX, RCX, RDI, RSI};
use crate::machine::{Arg, Base, Block, Literal, Opcode, Size};

/// A longer copy or fill is not written out.
const MAX_INLINE_BYTES: i64 = 128;
/// An overlapping copy holds all its bytes in general registers at once.
const MAX_INLINE_MOVE_BYTES: i64 = 32;

impl Builder<'_> {
    /// Copies between memory that is the same, or does not overlap.
    pub fn copy(&mut self, target: Part, source: Part, bytes: Part) {
        if let Part::Address(Base::Literal(index), _) = source
            && let Literal::Zeros(_) = self.function.literals[index as usize]
        {
            return self.fill(target, Part::ZERO, bytes);
        }
        if short_length(bytes).is_none() && self.can_call("memcpy") {
            return self.call_with_words("memcpy", &[target, source, bytes]);
        }
        self.copy_inline(target, source, bytes);
    }

    /// Like [`Self::copy`], but calls nothing.
    pub fn copy_inline(&mut self, target: Part, source: Part, bytes: Part) {
        let Some(bytes) = short_length(bytes) else {
            return self.repeat(Opcode::RepeatMove, &[(target, RDI), (source, RSI), (bytes, RCX)]);
        };
        for (start, size) in self.widest_access().chunks(bytes) {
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

    /// Copies as `memmove` does. A short copy loads every byte before it stores any.
    pub fn copy_overlapping(&mut self, target: Part, source: Part, bytes: Part) {
        match bytes {
            Part::Int(bytes @ 0..=MAX_INLINE_MOVE_BYTES) => {
                let pieces: Vec<_> =
                    Size::Quad.chunks(bytes as u32).map(|(start, size)| chunk_at(start, size)).collect();
                let chunks = self.load_all(source, &pieces);
                self.store_all(target, &pieces, &chunks);
            }
            _ if self.can_call("memmove") => self.call_with_words("memmove", &[target, source, bytes]),
            _ => self.copy_byte_by_byte(target, source, bytes),
        }
    }

    pub fn fill(&mut self, target: Part, byte: Part, bytes: Part) {
        let is_short = matches!(byte, Part::Int(_)) && short_length(bytes).is_some();
        if !is_short && self.can_call("memset") {
            return self.call_with_words("memset", &[target, byte, bytes]);
        }
        self.fill_inline(target, byte, bytes);
    }

    /// Like [`Self::fill`], but calls nothing.
    pub fn fill_inline(&mut self, target: Part, byte: Part, bytes: Part) {
        let Some(bytes) = short_length(bytes) else {
            return self.repeat(Opcode::RepeatStore, &[(target, RDI), (byte, RAX), (bytes, RCX)]);
        };
        let byte = self.resize(Int::narrow(byte, 8), 64, Unsigned).low;
        // The multiplication repeats the byte in all eight bytes of a word.
        let pattern = self.word_op(IntOp::Mul, byte, Part::Int(0x0101_0101_0101_0101));
        let widest = if pattern == Part::ZERO && bytes > 16 { self.widest_access() } else { Size::Quad };
        if widest == Size::Octa {
            self.emit(Opcode::ZeroFloat, widest, &[Arg::write(COPY_BUFFER, widest)]);
        }
        for (start, size) in widest.chunks(bytes) {
            if size == Size::Octa {
                let target = self.memory(target, start.into(), size);
                self.emit(Opcode::MovUnaligned, size, &[target, Arg::read(COPY_BUFFER, size)]);
            } else {
                self.store(target, chunk_at(start, size), pattern);
            }
        }
    }

    /// Goes from the end whenever the target lies above the source, so that no byte is overwritten unread.
    fn copy_byte_by_byte(&mut self, target: Part, source: Part, bytes: Part) {
        let last = self.offset(bytes, -1);
        let each_byte = self.open_loop(bytes);
        let from_end = self.word_op(IntOp::Sub, last, each_byte.counter);
        let is_above = self.compare(IntPredicate::Ugt, Int::word(target), Int::word(source));
        let position = self.select(is_above, from_end, each_byte.counter, Scalar::WORD);
        let [target, source] = [target, source].map(|side| self.index(side, position, 1));
        let byte = self.load(source, chunk_at(0, Size::Byte));
        self.store(target, chunk_at(0, Size::Byte), byte);
        self.close_loop(each_byte);
    }

    /// Writes a string instruction, which takes its operands in fixed registers and uses them up.
    fn repeat(&mut self, opcode: Opcode, operands: &[(Part, regalloc2::PReg)]) {
        let mut args: Vec<Arg> =
            operands.iter().map(|&(part, at)| self.implied(part, at, Size::Quad)).collect();
        args.extend(operands.iter().map(|&(_, at)| Arg::implied_write(self.new_int(Size::Quad), at)));
        self.volatile(|builder| builder.emit(opcode, Size::Byte, &args));
    }

    fn widest_access(&self) -> Size {
        if self.function.rules.avoids_vector_registers { Size::Quad } else { Size::Octa }
    }
}

/// The length, if it is a constant that is small enough for the accesses to be written out.
fn short_length(bytes: Part) -> Option<u32> {
    if let Part::Int(bytes @ 0..=MAX_INLINE_BYTES) = bytes { Some(bytes as u32) } else { None }
}

/// Describes the `size` bytes at the offset `start` as an integer, for a load or a store.
fn chunk_at(start: u32, size: Size) -> Piece {
    Piece::new(Scalar::Int(size.bits()), start.into())
}

/// A loop over the elements of an array, whose body is being built.
pub struct ArrayLoop {
    /// The address of this trip's element.
    pub element: Part,
    stride: u64,
    trips_left: Part,
    header: Block,
    exit: Block,
}

impl Builder<'_> {
    /// Opens a loop over `count` elements that lie `stride` bytes apart, and goes on in its body.
    pub fn begin_array_loop(&mut self, first: Part, count: Part, stride: u64) -> ArrayLoop {
        let [header, body, exit] = [(); 3].map(|()| self.new_block());
        let [element, trips_left] = [(); 2].map(|()| self.add_parameter(header, Scalar::WORD));
        self.jump(header, &[(first, Scalar::WORD), (count, Scalar::WORD)]);
        self.block = header;
        let is_done = self.compare(IntPredicate::Eq, Int::word(trips_left), Int::word(Part::ZERO));
        self.branch(is_done, exit, body);
        self.block = body;
        ArrayLoop { element, stride, trips_left, header, exit }
    }

    /// Closes the loop's body, and goes on after the loop.
    pub fn end_array_loop(&mut self, each: ArrayLoop) {
        let next = self.offset(each.element, each.stride as i64);
        let trips_left = self.word_op(IntOp::Sub, each.trips_left, Part::Int(1));
        self.jump(each.header, &[(next, Scalar::WORD), (trips_left, Scalar::WORD)]);
        self.block = each.exit;
    }
}
