//! Counting the text that the mentions of aliases stand for, which may be exponential in their own.

use phiground_ir::Span;
use phiground_ir::limits::MAX_EXPANDED_BYTES;

use crate::cursor::{Parse, fail};

#[derive(Default)]
pub struct Expansion {
    bytes: usize,
    /// The end of the last mention that counted.
    counted_until: usize,
}

impl Expansion {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// A line that has added to the count must be parsed each time, so that it does so again.
    pub fn has_grown_after(&self, position: usize) -> bool {
        self.counted_until > position
    }

    pub fn add(&mut self, bytes: usize, mention: Span) -> Parse {
        self.bytes += bytes;
        if bytes > 0 {
            self.counted_until = mention.range().end;
        }
        if self.bytes <= MAX_EXPANDED_BYTES {
            return Ok(());
        }
        fail(
            mention,
            format!("the aliases up to here expand past the limit of {} MiB", MAX_EXPANDED_BYTES >> 20),
        )
    }
}
