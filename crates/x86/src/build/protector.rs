//! The stack protector: a secret word between a function's arrays and its return address. An overflow of an
//! array changes the word, and the function then stops the program in place of returning.

use phiground_ir::table::IntPredicate;

use super::{Builder, Int, Part, Piece, Scalar};
use crate::machine::{Base, Block, ProtectorLayer};
use crate::symbols::STACK_GUARD_FAILURE;

/// The C library keeps the secret at this distance from the thread pointer.
const SECRET: Part = Part::Address(Base::ThreadPointer, 40);
const WORD: Piece = Piece::new(Scalar::WORD, 0);

/// The function's copy of the secret, which is called the guard or the canary.
#[derive(Clone, Copy)]
pub(super) struct Guard {
    slot: Part,
    /// The block that reports an overflow, once a return has needed it.
    failure: Option<Block>,
}

impl Builder<'_> {
    /// Copies the secret into the frame, at the start of the function.
    pub fn set_guard(&mut self) {
        let slot = self.slot_in_layer(8, 8, ProtectorLayer::Guard);
        self.volatile(|builder| {
            let secret = builder.load(SECRET, WORD);
            builder.store(slot, WORD, secret);
        });
        self.guard = Some(Guard { slot, failure: None });
    }

    /// Before a return, stops the program if the guard has changed. Does nothing in a function that has no
    /// guard.
    pub(super) fn check_guard(&mut self) {
        let Some(Guard { slot, failure }) = self.guard else { return };
        let failure = failure.unwrap_or_else(|| self.failure_block());
        self.guard = Some(Guard { slot, failure: Some(failure) });
        let [secret, found] = self.volatile(|builder| [SECRET, slot].map(|place| builder.load(place, WORD)));
        let is_changed = self.compare(IntPredicate::Ne, Int::word(secret), Int::word(found));
        self.branch_away(is_changed, failure);
    }

    fn failure_block(&mut self) -> Block {
        let failure = self.new_block();
        let current = std::mem::replace(&mut self.block, failure);
        self.call_library(STACK_GUARD_FAILURE, &[], &[]);
        self.trap();
        self.block = current;
        failure
    }
}
