//! A guess at the size of each function, which spares its body most reallocations.

use phiground_ir::Body;

use crate::cursor::Cursor;

#[derive(Default)]
pub struct Room {
    /// No text is counted twice, so wrong guesses cost no more than the text is long.
    counted_until: usize,
}

impl Room {
    /// The function's header is at `start`. It is taken to end at the next brace that is indented as far.
    pub fn make(&mut self, body: &mut Body, start: usize, cursor: &Cursor) {
        /// So that blank lines reserve little.
        const LEAST_BYTES_PER_OP: usize = 16;
        let (text, here) = (cursor.bytes(), cursor.position());
        if here < self.counted_until {
            return;
        }
        let indent = text[..start].iter().rev().take_while(|&&byte| byte == b' ').count();
        let mut braces = memchr::memchr_iter(b'}', &text[here..]).map(|found| here + found);
        self.counted_until = braces.find(|&brace| text[brace - indent - 1] == b'\n').unwrap_or(text.len());
        let code = &text[here..self.counted_until];
        body.reserve(memchr::memchr_iter(b'\n', code).count().min(code.len() / LEAST_BYTES_PER_OP));
    }
}
