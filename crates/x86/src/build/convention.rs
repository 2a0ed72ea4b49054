//! Where the System V ABI puts arguments and results.
//!
//! Values come already split into scalars that each fit one register, and a [`Piece`] describes one of those.
//! A *pair* is the two pieces of a wide integer or of a `long double`, which go both to registers or both to
//! the stack.

use regalloc2::PReg;

use super::{Piece, ResultPlaces, Scalar};
use crate::machine::Size;
use crate::machine::registers::{
    FLOAT_ARGUMENTS, FLOAT_RESULTS, INT_ARGUMENTS, INT_RESULTS, MORE_INT_RESULTS,
};

/// A complex `long double` comes back in `st(0)` and `st(1)`.
const MAX_X87_RESULTS: usize = 2;

/// How one argument is passed.
#[derive(Clone, Copy)]
pub enum Passing {
    /// A scalar, in a register while one is left.
    Piece(Piece),
    /// The memory that a pointer points at, copied to the stack.
    Copy { size: u64, align: u64 },
}

#[derive(Clone, Copy)]
pub(super) enum Location {
    Reg(PReg),
    /// An offset in bytes from the stack pointer at the call.
    Stack(u64),
}

/// Gives the arguments their locations in order. The fields count the registers and stack bytes taken so far.
#[derive(Clone, Copy, Default)]
pub(super) struct ArgumentAllocator {
    pub ints: usize,
    pub floats: usize,
    pub stack: u64,
    /// Whether the low half of a wide integer has just gone to the stack, so that the high half must follow.
    pair_is_on_stack: bool,
}

impl ArgumentAllocator {
    pub fn place(&mut self, passing: Passing) -> Location {
        let piece = match passing {
            Passing::Piece(piece) => piece,
            Passing::Copy { size, align } => return self.stack(size, align),
        };
        if std::mem::take(&mut self.pair_is_on_stack) {
            return self.stack(8, 8);
        }
        if piece.starts_pair && (piece.is_x87 || self.ints + 2 > INT_ARGUMENTS.len()) {
            self.pair_is_on_stack = true;
            return self.stack(8, 16);
        }
        let size = cell_bytes(piece);
        self.register(piece, &INT_ARGUMENTS, &FLOAT_ARGUMENTS)
            .map_or_else(|| self.stack(size, size), Location::Reg)
    }

    /// Takes the next register of the piece's class, if one is left.
    fn register(&mut self, piece: Piece, ints: &[PReg], floats: &[PReg]) -> Option<PReg> {
        let (taken, registers) = match piece.scalar {
            Scalar::Int(_) => (&mut self.ints, ints),
            Scalar::Float(_) => (&mut self.floats, floats),
        };
        registers.get(*taken).copied().inspect(|_| *taken += 1)
    }

    /// Takes the next place on the stack. Each argument takes a whole number of words.
    fn stack(&mut self, size: u64, align: u64) -> Location {
        let start = self.stack.next_multiple_of(align);
        self.stack = start + size.next_multiple_of(8);
        Location::Stack(start)
    }
}

/// The register of each result but the `long double`s, unless there are too few. Then all results go to
/// [`result_cells`].
pub(super) fn result_registers(results: &[Piece]) -> Option<Vec<PReg>> {
    if results.iter().filter(|piece| piece.is_x87 && piece.starts_pair).count() > MAX_X87_RESULTS {
        return None;
    }
    let mut taken = ArgumentAllocator::default();
    let register = |&piece: &Piece| match piece.result_places {
        ResultPlaces::AbiRegisters => taken.register(piece, &INT_RESULTS, &FLOAT_RESULTS),
        ResultPlaces::MoreRegisters => taken.register(piece, &MORE_INT_RESULTS, &FLOAT_ARGUMENTS[..4]),
        ResultPlaces::Memory | ResultPlaces::MemoryForBox { .. } => None,
    };
    results.iter().filter(|piece| !piece.is_x87).map(register).collect()
}

/// A cell for each result, in memory whose address is a hidden first argument.
pub(super) fn result_cells(results: &[Piece]) -> Vec<Piece> {
    let mut end = 0u64;
    let cell = |&piece: &Piece| {
        let align = if piece.is_x87 && piece.starts_pair { 16 } else { cell_bytes(piece) };
        let offset = end.next_multiple_of(align);
        end = offset + result_bytes(piece);
        Piece { offset, ..piece }
    };
    results.iter().map(cell).collect()
}

/// The size of a result's cell.
pub(super) fn result_bytes(piece: Piece) -> u64 {
    match piece.result_places {
        ResultPlaces::MemoryForBox { bytes } => bytes.into(),
        _ => cell_bytes(piece),
    }
}

/// The size and the alignment of a piece's place on the stack.
fn cell_bytes(piece: Piece) -> u64 {
    if piece.scalar == Scalar::Float(Size::Octa) { 16 } else { 8 }
}
