//! Converts byte offsets into what an editor counts: lines, columns and UTF-16 units.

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

/// A range of a text in UTF-16 units, or of a list in items. `to` is just past the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct IndexRange {
    pub from: u32,
    pub to: u32,
}

/// Converts the byte offsets of one text into UTF-16 offsets.
pub struct Utf16 {
    /// The characters beyond ASCII, in order. Only they make the two kinds of offset differ.
    wide_characters: Vec<WideCharacter>,
}

struct WideCharacter {
    /// The byte offset just after the character.
    end: u32,
    /// The number by which byte offsets exceed UTF-16 offsets from `end` on.
    excess_bytes: u32,
}

impl Utf16 {
    pub fn new(text: &str) -> Self {
        let mut wide_characters = Vec::new();
        let mut excess_bytes = 0;
        if !text.is_ascii() {
            for (start, character) in text.char_indices().filter(|(_, character)| !character.is_ascii()) {
                excess_bytes += (character.len_utf8() - character.len_utf16()) as u32;
                wide_characters
                    .push(WideCharacter { end: (start + character.len_utf8()) as u32, excess_bytes });
            }
        }
        Self { wide_characters }
    }

    pub fn is_identity(&self) -> bool {
        self.wide_characters.is_empty()
    }

    pub fn offset(&self, byte: u32) -> u32 {
        let passed = self.wide_characters.partition_point(|character| character.end <= byte);
        byte - passed.checked_sub(1).map_or(0, |last| self.wide_characters[last].excess_bytes)
    }
}

/// An index of a text's lines, which turns spans into places.
pub struct Positions {
    length: usize,
    utf16: Utf16,
    line_starts: Vec<u32>,
}

impl Positions {
    /// Indexes `text`, whose lines may end in LF, CRLF or CR.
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
        let from = self.utf16.offset(span.from);
        let to = self.utf16.offset(span.to);
        Place {
            line: line as u32,
            column: from - self.utf16.offset(self.line_starts[line - 1]) + 1,
            from,
            to,
        }
    }
}
