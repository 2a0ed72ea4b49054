//! Faults that a reader tolerates although LLVM 22 or MLIR 22 refuses them.

use std::ops::Range;

use phiground_ir::{Diagnostic, Reference, Span};

use crate::cursor::{Cursor, is_space};

/// One kind of tolerated fault.
pub struct ToleratedFault {
    /// What is wrong with the text.
    pub reason: &'static str,
    /// How we read the text all the same.
    pub remedy: &'static str,
}

impl ToleratedFault {
    /// Adds the fault to a reader's diagnostics, unless they have it for an earlier place.
    #[cold]
    pub fn report(&self, reference: Reference, span: Span, diagnostics: &mut Vec<Diagnostic>) {
        if !diagnostics.iter().any(|earlier| earlier.message == self.reason) {
            diagnostics.push(Diagnostic::tolerated(reference, span, self.reason, self.remedy));
        }
    }
}

/// Reports the first unusual space outside strings and comments, in the part `range` of the cursor's text. LLVM and
/// MLIR accept only the plain space, the tab and the line ends.
pub fn odd_space(reference: Reference, mut cursor: Cursor, range: Range<usize>) -> Option<Diagnostic> {
    const VERTICAL_TAB: u8 = 0x0b;
    const FORM_FEED: u8 = 0x0c;
    let bytes = &cursor.bytes()[range.clone()];
    if bytes.is_ascii() && memchr::memchr2(VERTICAL_TAB, FORM_FEED, bytes).is_none() {
        return None;
    }
    cursor.move_to(range.start);
    loop {
        cursor.skip_to(|byte| matches!(byte, VERTICAL_TAB | FORM_FEED | 0x80..));
        let start = cursor.position();
        let character = cursor.rest_as_text().chars().next()?;
        let end = start + character.len_utf8();
        let (fault, remedy) = match character {
            '\u{feff}' => ("this is a byte-order mark".into(), "we pass over it"),
            '\u{a0}' => ("this is a non-breaking space".into(), "we read it as a plain space"),
            _ if is_space(character) => (
                format!("this is the character U+{:04X}, not a plain space", u32::from(character)),
                "we read it as a plain space",
            ),
            _ => {
                cursor.move_to(end);
                continue;
            }
        };
        return Some(Diagnostic::tolerated(reference, Span::new(start, end), fault, remedy));
    }
}
