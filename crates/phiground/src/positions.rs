//! From byte offsets to what an editor counts: lines, columns and UTF-16 units.

use phiground_ir::Span;
use serde::Serialize;

/// A stretch of the input. Lines and columns count from 1; columns and offsets count UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Place {
    pub line: u32,
    pub column: u32,
    pub from: u32,
    pub to: u32,
}

/// For each character beyond ASCII: the byte offset after it, and how far units lag behind bytes there.
pub struct Utf16(Vec<(u32, u32)>);

impl Utf16 {
    pub fn new(text: &str) -> Self {
        let (mut steps, mut lag) = (Vec::new(), 0);
        if !text.is_ascii() {
            for (start, character) in text.char_indices().filter(|(_, character)| !character.is_ascii()) {
                lag += (character.len_utf8() - character.len_utf16()) as u32;
                steps.push(((start + character.len_utf8()) as u32, lag));
            }
        }
        Self(steps)
    }

    pub fn is_identity(&self) -> bool {
        self.0.is_empty()
    }

    pub fn offset(&self, byte: u32) -> u32 {
        let passed = self.0.partition_point(|step| step.0 <= byte);
        byte - passed.checked_sub(1).map_or(0, |last| self.0[last].1)
    }
}

/// The lines of a text.
pub struct Positions {
    length: usize,
    utf16: Utf16,
    line_starts: Vec<u32>,
}

impl Positions {
    /// A line ends in LF, CRLF or CR.
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        let line_starts = std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect();
        Self { length: text.len(), utf16: Utf16::new(text), line_starts }
    }

    /// The number of the span's first line, and the bytes of all the lines that it touches.
    pub fn lines_around(&self, span: Span) -> (usize, std::ops::Range<usize>) {
        let [first, last] =
            [span.from, span.to].map(|at| self.line_starts.partition_point(|&start| start <= at));
        let end = self.line_starts.get(last).map_or(self.length, |&next| next as usize);
        (first, self.line_starts[first - 1] as usize..end)
    }

    pub(crate) fn line_starts(&self) -> &[u32] {
        &self.line_starts
    }

    pub fn place(&self, span: Span) -> Place {
        let line = self.line_starts.partition_point(|&start| start <= span.from);
        let (from, to) = (self.utf16.offset(span.from), self.utf16.offset(span.to));
        Place {
            line: line as u32,
            column: from - self.utf16.offset(self.line_starts[line - 1]) + 1,
            from,
            to,
        }
    }
}
