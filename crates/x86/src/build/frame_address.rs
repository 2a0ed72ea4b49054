//! The addresses of frames, and those that they return to.
//!
//! With frame pointers, the frames form a linked list: each frame's address holds that of its caller's frame, and the
//! word above holds the return address. As with LLVM, a depth beyond 0 is right only if the callers keep that list.

use super::{Builder, Part, Piece, Scalar};
use crate::machine::{Base, FramePointer};

const RETURN_ADDRESS_OFFSET: u64 = 8;

impl Builder<'_> {
    /// The address of the frame that is `depth` calls up from this one.
    pub fn frame_address(&mut self, depth: u32) -> Part {
        self.function.rules.frame_pointer = FramePointer::Always;
        let own = Part::Address(Base::Incoming, -16);
        (0..depth).fold(own, |frame, _| self.load(frame, Piece::new(Scalar::WORD, 0)))
    }

    pub fn return_address(&mut self, depth: u32) -> Part {
        if depth == 0 {
            return self.load(Self::address_of_return_address(), Piece::new(Scalar::WORD, 0));
        }
        let frame = self.frame_address(depth);
        self.load(frame, Piece::new(Scalar::WORD, RETURN_ADDRESS_OFFSET))
    }

    pub fn address_of_return_address() -> Part {
        Part::Address(Base::Incoming, -8)
    }
}
