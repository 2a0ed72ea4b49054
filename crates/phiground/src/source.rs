//! Finding the IR in a text as people paste it. Nothing is rewritten, so every position stays true.

use std::ops::Range;

use memchr::memmem;
use phiground_ir::{Diagnostic, Span};
use phiground_syntax::is_space;

pub const MAX_TEXT_BYTES: usize = 32 << 20;

/// The parts of a text that are each read as a module of their own: what Markdown fences enclose, what
/// follows each header of a pass dump and, with `at_markers`, what lies between `// -----` or
/// `; -----` lines.
pub fn sections(text: &str, at_markers: bool) -> Result<Vec<Range<usize>>, Diagnostic> {
    if text.len() > MAX_TEXT_BYTES {
        let message = format!("the text is larger than the limit of {} MiB", MAX_TEXT_BYTES >> 20);
        return Err(Diagnostic::error(Span::default(), message));
    }
    let fences = lines_with(text, "```", |line| line.starts_with("```"));
    let mut dividers = lines_with(text, "IR Dump ", |line| {
        let line = line.trim_start_matches(['/', ';', ' ']);
        line.starts_with("*** IR Dump ") || line.starts_with("-----// IR Dump ")
    });
    if at_markers {
        dividers.extend(lines_with(text, " -----", |line| matches!(line, "// -----" | "; -----")));
    }
    dividers.extend(fences.iter().cloned());
    dividers.sort_by_key(|line| line.start);
    let (mut sections, mut start) = (Vec::new(), 0);
    // With fences, the prose around them is left out. A lone fence may be the opening or the closing one.
    let mut is_prose = fences.len() > 1;
    for divider in dividers.into_iter().chain(Some(text.len()..text.len())) {
        if !is_prose && !trimmed(&text[start..divider.start]).is_empty() {
            sections.push(start..divider.start);
        }
        is_prose ^=
            fences.len() > 1 && fences.binary_search_by_key(&divider.start, |line| line.start).is_ok();
        start = divider.end;
    }
    if sections.is_empty() {
        sections.push(0..0);
    }
    Ok(sections)
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// The lines that have `needle` and pass the test.
fn lines_with(text: &str, needle: &str, test: impl Fn(&str) -> bool) -> Vec<Range<usize>> {
    let (bytes, mut lines, mut end) = (text.as_bytes(), Vec::new(), 0);
    for found in memmem::find_iter(bytes, needle) {
        if found >= end {
            let start = memchr::memrchr2(b'\n', b'\r', &bytes[..found]).map_or(0, |at| at + 1);
            end = memchr::memchr2(b'\n', b'\r', &bytes[found..]).map_or(text.len(), |at| found + at);
            lines.extend(test(trimmed(&text[start..end])).then_some(start..end));
        }
    }
    lines
}
