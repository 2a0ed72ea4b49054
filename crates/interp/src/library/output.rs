//! What a program has written to one stream.

use crate::stop::{Cause, Result, Stop};
use crate::word::Word;

pub const MAX_OUTPUT_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Output {
    pub bytes: Vec<u8>,
    /// True at each position whose value is unspecified, such as padding. The list may be shorter than
    /// `bytes`.
    pub unspecified: Vec<bool>,
    /// The length of `bytes` at the last `fflush`.
    flushed: usize,
}

impl Output {
    pub(super) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if self.bytes.len() + bytes.len() > MAX_OUTPUT_BYTES {
            return Err(too_much_output());
        }
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    /// Writes a byte whose undefined bits count as zeros.
    pub(super) fn write_raw(&mut self, byte: Word) -> Result<()> {
        if byte.undefined != 0 {
            self.unspecified.resize(self.bytes.len(), false);
            self.unspecified.push(true);
        }
        self.write(&[byte.frozen() as u8])
    }

    pub(super) fn flush(&mut self) {
        self.flushed = self.bytes.len();
    }

    /// Drops the last line if it is neither finished nor flushed. A real program that ends without `exit` loses that
    /// text, since a terminal's stream is line buffered.
    pub fn discard_buffer(&mut self) {
        let end_of_lines = memchr::memrchr(b'\n', &self.bytes).map_or(0, |at| at + 1);
        self.bytes.truncate(end_of_lines.max(self.flushed));
    }
}

pub fn too_much_output() -> Stop {
    Stop::new(Cause::OverLimit, format!("the program prints more than {} MiB", MAX_OUTPUT_BYTES >> 20))
}
