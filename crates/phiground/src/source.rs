//! Finding the IR in a text as people paste it. Nothing is rewritten, so every position stays true.

use std::ops::Range;

use memchr::memmem;
use phiground_ir::limits::MAX_TEXT_BYTES;
use phiground_ir::{Diagnostic, Severity, Span};
use phiground_syntax::is_space;

use crate::language::detect;

pub struct Sections {
    /// Each is read as a module of its own. There is at least one.
    pub ranges: Vec<Range<usize>>,
    /// What was left out.
    pub notes: Vec<Diagnostic>,
}

/// What Markdown fences enclose, cut at the headers of pass dumps, at a shell's prompts and, with `at_markers`,
/// at `// -----` or `; -----` lines.
pub fn sections(text: &str, at_markers: bool) -> Result<Sections, Diagnostic> {
    if text.len() > MAX_TEXT_BYTES {
        let message = format!("the text is larger than the limit of {} MiB", MAX_TEXT_BYTES >> 20);
        return Err(Diagnostic::error(Span::default(), message));
    }
    let (fences, headers, prompts) = (fences(text), dump_headers(text), prompts(text));
    let notes = [
        (&fences, "this is Markdown, so only the IR between its fences is read"),
        (&headers, "this is a dump of passes, so what follows each header is read as a module of its own"),
        (&prompts, "this is a shell's prompt, so its line is left out"),
    ];
    let notes = notes.into_iter().filter_map(|(marks, message)| {
        marks.first().map(|mark| Diagnostic::new(Severity::Note, Span::new(mark.start, mark.end), message))
    });
    let notes = notes.collect();

    let mut dividers = [headers, prompts].concat();
    if at_markers {
        let is_marker = |line: &Range<usize>| matches!(&text[line.clone()], "// -----" | "; -----");
        dividers.extend(lines_with(text, " -----").filter(is_marker));
    }
    dividers.sort_by_key(|divider| divider.start);
    let (mut dividers, mut ranges) = (dividers.into_iter().peekable(), Vec::new());
    for Range { mut start, end } in fenced(text, &fences) {
        while let Some(divider) = dividers.next_if(|divider| divider.start < end) {
            if divider.start >= start {
                ranges.push(start..divider.start);
                start = divider.end.min(end);
            }
        }
        ranges.push(start..end);
    }
    ranges.retain(|range| !text[range.clone()].chars().all(is_space));
    // An answer in a chat shows the source and the command beside the IR.
    let is_ir = |range: &Range<usize>| detect(text, range.clone()).is_ok();
    if !fences.is_empty() && ranges.iter().any(is_ir) {
        ranges.retain(is_ir);
    }
    if ranges.is_empty() {
        ranges.push(0..0);
    }
    Ok(Sections { ranges, notes })
}

/// A fence with the name of its language. In chat tools, code may share a line with it.
fn fences(text: &str) -> Vec<Range<usize>> {
    let is_tildes = |line: &Range<usize>| text[line.clone()].starts_with("~~~");
    let mut lines: Vec<_> =
        lines_with(text, "```").chain(lines_with(text, "~~~").filter(is_tildes)).collect();
    lines.sort_by_key(|line| line.start);
    lines.dedup();
    let mut fences = Vec::new();
    for Range { start, end } in lines {
        let (line, mut code) = (&text[start..end], start);
        if line.starts_with("```") || line.starts_with("~~~") {
            let rest = line.trim_start_matches(['`', '~']);
            code = if rest.contains(['@', '%', ';', '←']) || rest.contains(" = ") {
                end - rest.len()
            } else {
                end
            };
            fences.push(start..code);
        }
        if fences.len() % 2 == 1 && text[code..end].ends_with("```") {
            fences.push(code + text[code..end].trim_end_matches('`').len()..end);
        }
    }
    fences
}

/// The text without the prose around its fences.
fn fenced(text: &str, fences: &[Range<usize>]) -> Vec<Range<usize>> {
    let end = text.len();
    match fences {
        [] => std::iter::once(0..end).collect(),
        // With no language after it, a lone fence may be the opening or the closing one.
        [lone] if text[lone.clone()].ends_with(['`', '~']) => vec![0..lone.start, lone.end..end],
        _ => fences.chunks(2).map(|pair| pair[0].end..pair.get(1).map_or(end, |close| close.start)).collect(),
    }
}

/// Old versions of LLVM put no line end after the closing stars.
fn dump_headers(text: &str) -> Vec<Range<usize>> {
    let header = |line: Range<usize>| {
        let words = text[line.clone()].trim_start_matches(['/', ';', ' ']);
        if words.starts_with("-----// IR Dump ") {
            return Some(line);
        }
        let rest = words.strip_prefix("*** IR ")?.split_once(" ***").map_or("", |parts| parts.1);
        Some(line.start..line.end - if rest.starts_with(is_space) { 0 } else { rest.len() })
    };
    lines_with(text, " IR ").filter_map(header).collect()
}

/// The commands of a text that starts with one.
fn prompts(text: &str) -> Vec<Range<usize>> {
    let is_prompt = |line: &str| line == "$" || line.starts_with("$ ");
    match is_prompt(text.trim_start_matches(is_space)) {
        true => lines_with(text, "$").filter(|line| is_prompt(&text[line.clone()])).collect(),
        false => Vec::new(),
    }
}

/// The lines that have `needle`, without the spaces at their ends.
fn lines_with(text: &str, needle: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    memmem::find_iter(bytes, needle).filter_map(move |found| {
        if found < end {
            return None;
        }
        let start = memchr::memrchr2(b'\n', b'\r', &bytes[..found]).map_or(0, |at| at + 1);
        end = memchr::memchr2(b'\n', b'\r', &bytes[found..]).map_or(text.len(), |at| found + at);
        let line = text[start..end].trim_start_matches(is_space);
        let start = end - line.len();
        Some(start..start + line.trim_end_matches(is_space).len())
    })
}
