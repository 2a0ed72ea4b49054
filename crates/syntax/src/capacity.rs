//! Reserving memory for a function's ops before they are read, which spares its body most reallocations.

use phiground_ir::Body;

use crate::cursor::Cursor;

/// The estimate never exceeds one op for this many bytes, so that blank lines reserve little.
const MIN_BYTES_PER_OP: usize = 16;

/// Estimates the number of ops in a function by counting its lines. A wrong estimate costs only time or memory.
#[derive(Default)]
pub struct CapacityEstimator {
    /// The end of the text that has been counted. No text is counted twice, so all estimates together take linear
    /// time and reserve linear memory.
    counted_until: usize,
}

impl CapacityEstimator {
    /// Reserves for the function whose header starts at `header`, and whose opening brace `cursor` has just passed.
    /// The function is taken to end at the next closing brace that is indented as far as the header.
    pub fn reserve_ops(&mut self, body: &mut Body, header: usize, cursor: &Cursor) {
        let text = cursor.bytes();
        let start = cursor.position();
        if start < self.counted_until {
            return;
        }
        let indent = text[..header].iter().rev().take_while(|&&byte| byte == b' ').count();
        let mut braces = memchr::memchr_iter(b'}', &text[start..]).map(|offset| start + offset);
        self.counted_until = braces.find(|&brace| text[brace - indent - 1] == b'\n').unwrap_or(text.len());
        let code = &text[start..self.counted_until];
        let lines = memchr::memchr_iter(b'\n', code).count();
        body.reserve(lines.min(code.len() / MIN_BYTES_PER_OP));
    }
}
