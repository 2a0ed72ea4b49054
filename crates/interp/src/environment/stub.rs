//! Makes up what one call of an unknown function returns and writes.

use fastrand::Rng;
use phiground_ir::eval::Scalar;
use phiground_ir::{Context, Span, Type, TypeKind};

use super::EnvironmentModel;
use crate::memory::{Memory, ObjectKind};
use crate::stop::{Result, Stop};
use crate::word::{self, Word, Words};

/// An unknown function writes at most this many bytes through one pointer.
const WRITTEN_BYTES: u64 = 64;
/// The size of the object behind a pointer that an unknown function returns.
const RETURNED_BYTES: usize = 256;

/// Stands in for an unknown function during one call.
pub struct Stub<'a> {
    pub(super) rng: Rng,
    constants: &'a [i64],
    /// The chance, in eighths, that a number is zero. The chance is fixed for a whole run, so that some runs
    /// stay long in a loop such as `while (more())`, and others in its opposite.
    zeros_in_eight: u8,
}

impl<'a> Stub<'a> {
    /// Makes the stub for the call that comes after `earlier_calls` others.
    pub fn new(model: &'a EnvironmentModel, seed: u64, earlier_calls: usize) -> Self {
        let mut of_run = Rng::with_seed(seed);
        let zeros_in_eight = [1, 1, 3, 4, 6][usize::from(of_run.u8(..5))];
        let rng = Rng::with_seed(of_run.u64(..).wrapping_add(earlier_calls as u64)).fork();
        Self { rng, constants: &model.constants, zeros_in_eight }
    }

    /// A number that takes either side of the usual tests: for zero, for the end of a file, and for a
    /// constant.
    pub(super) fn number(&mut self) -> i64 {
        if self.rng.u8(..8) < self.zeros_in_eight {
            return 0;
        }
        match self.rng.u8(..10) {
            0 | 1 => 1,
            2 => -1,
            3..=5 if !self.constants.is_empty() => {
                let constant = self.constants[self.rng.u32(..self.constants.len() as u32) as usize];
                constant.wrapping_add([0, 0, 1, -1][usize::from(self.rng.u8(..4))])
            }
            3..=7 => self.rng.i64(2..10),
            _ => self.rng.i64(-20..128),
        }
    }

    pub(super) fn float(&mut self, width: u32) -> u64 {
        Scalar::from_float(self.number() as f64 / f64::from(self.rng.u8(1..=2)), width).bits() as u64
    }

    /// A string of one to `longest` letters and digits, with its final zero.
    pub(super) fn word(&mut self, longest: u8) -> Vec<u8> {
        let length = self.rng.u8(1..=longest.max(1));
        (0..length).map(|_| b"abez0179"[usize::from(self.rng.u8(..8))]).chain([0]).collect()
    }

    /// A result of the type `ty`, which has `bits` bits.
    pub fn result(&mut self, context: &Context, ty: Type, bits: u32, memory: &mut Memory) -> Result<Words> {
        let scalar = match &context[ty] {
            _ if ty == Type::F32 || ty == Type::F64 => self.float(bits),
            _ if bits == 1 => u64::from(self.number() != 0),
            TypeKind::Pointer { .. } if self.rng.u8(..5) == 0 => 0,
            TypeKind::Pointer { .. } => {
                let mut bytes = self.word(3);
                bytes.resize(RETURNED_BYTES, 0);
                memory.allocate_bytes(ObjectKind::Heap, &bytes, Span::default())?
            }
            TypeKind::MemRef(_) => {
                return Err(Stop::unsupported("an unknown function that returns a memref"));
            }
            _ => {
                let words: Words = (0..bits.div_ceil(64)).map(|_| Word::new(self.number() as u64)).collect();
                return Ok(word::extract(&words, 0, bits.into()));
            }
        };
        Ok([Word::new(scalar)][..].into())
    }

    /// Writes small numbers from `address` on, as far as its object goes. The type of the object is not
    /// known, so the numbers are `int`s. Pointers stay as they are, so that the program can still follow
    /// them.
    pub fn overwrite(&mut self, address: u64, memory: &mut Memory) {
        // The choices for one pointer must not depend on how many were made for an earlier one.
        let mut own = Self { rng: self.rng.fork(), ..*self };
        let room = memory.bytes_left(address).min(WRITTEN_BYTES);
        if own.rng.u8(..6) == 0 {
            return;
        }
        let holds_longs = own.rng.bool();
        for offset in (0..room).step_by(8) {
            let [low, high] = [own.number() as u64, own.number() as u64];
            let bits = if holds_longs { low } else { low & word::mask(32) | high << 32 };
            let width = (room - offset).min(8) as u32 * 8;
            let old = memory.load(address + offset, width);
            if old.is_ok_and(|old| old.undefined != 0 || !memory.is_address(old.bits)) {
                // A constant refuses the write, and stays as it is.
                _ = memory.store(address + offset, width, Word::new(bits).cut(width));
            }
        }
    }
}
