//! Bounding the text that aliases and named types stand for.
//!
//! Each alias can mention the one before it twice, so a short text can expand to an exponentially long one.

use phiground_ir::Span;
use phiground_ir::limits::MAX_EXPANDED_BYTES;

use crate::cursor::{Parse, fail};

/// The number of bytes that the mentions so far expand to.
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

    /// Whether a mention after `position` has added to the count. The line memo must not remember such a line,
    /// because each repeat of it has to be counted too.
    pub fn has_grown_after(&self, position: usize) -> bool {
        self.counted_until > position
    }

    /// Counts a mention that expands to so many bytes, and fails past the limit.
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
