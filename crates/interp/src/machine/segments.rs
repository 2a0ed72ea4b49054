//! Deep recursion keeps its frames in several vectors. One vector would have to be copied whole each time
//! that it grew, and the host would need room for both copies.
//!
//! A call and a return always happen within one segment: a frame whose callee does not fit first moves to
//! the start of a new segment, and moves back just before it returns.

use super::Machine;
use crate::stop::Result;
use crate::word::Word;

/// A segment that has this many words grows no further.
const SEGMENT_WORDS: usize = 1 << 19;
/// What a register counts against the limit on memory.
const BYTES_PER_REGISTER: u64 = 8;

/// A segment below the current one.
pub struct Segment {
    registers: Vec<Word>,
    /// The number of frames up to the one that moved out, and the base that this frame had here.
    depth: usize,
    base: usize,
}

impl Machine<'_, '_> {
    /// Makes sure that the current segment has `length` registers.
    #[inline]
    pub(super) fn grow_segment(&mut self, length: usize) -> Result<()> {
        if let Some(more @ 1..) = length.checked_sub(self.registers.len()) {
            self.state.memory.reserve(more as u64 * BYTES_PER_REGISTER)?;
            if length > self.registers.capacity() {
                // Plain doubling could leave half of each full segment unused.
                let capacity = (2 * length).min(SEGMENT_WORDS).max(length);
                self.registers.reserve_exact(capacity - self.registers.len());
            }
            self.registers.resize(length, Word::ZERO);
        }
        Ok(())
    }

    /// Moves the top frame to a new segment if its callee would overfill this one. Returns the frame's base.
    #[inline]
    pub(super) fn prepare_call(&mut self, base: usize, callee_size: usize) -> Result<usize> {
        let caller_size = self.frames.last().map_or(0, |frame| frame.function.frame_size);
        if base + caller_size + callee_size <= SEGMENT_WORDS || base == 0 {
            Ok(base)
        } else {
            self.move_up(base)
        }
    }

    #[cold]
    fn move_up(&mut self, base: usize) -> Result<usize> {
        let depth = self.frames.len();
        let size = self.frames[depth - 1].function.frame_size;
        let lower = std::mem::take(&mut self.registers);
        self.grow_segment(size)?;
        self.registers.copy_from_slice(&lower[base..base + size]);
        self.state.memory.bulk_bytes += size as u64 * BYTES_PER_REGISTER;
        self.frames[depth - 1].base = 0;
        self.lower_segments.push(Segment { registers: lower, depth, base });
        Ok(0)
    }

    /// Moves the top frame back to its caller's segment, if it has left that. Returns the frame's base.
    #[inline]
    pub(super) fn prepare_return(&mut self, base: usize) -> usize {
        let depth = self.frames.len();
        let Some(lower) = self.lower_segments.pop_if(|segment| segment.depth == depth) else { return base };
        let size = self.frames[depth - 1].function.frame_size;
        let upper = std::mem::replace(&mut self.registers, lower.registers);
        self.registers[lower.base..][..size].copy_from_slice(&upper[..size]);
        self.state.memory.unreserve(upper.len() as u64 * BYTES_PER_REGISTER);
        self.state.memory.bulk_bytes += upper.len() as u64 * BYTES_PER_REGISTER;
        lower.base
    }
}
