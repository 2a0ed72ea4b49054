//! Finding the IR in a text as people paste it.
//!
//! A paste may have Markdown fences, the headers of a dump of passes, or prompts around its IR. The text is cut at
//! those into *sections*, each of which is read as a module. No byte moves, so every position in a message stays
//! true.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem;
use phiground_ir::limits::MAX_TEXT_BYTES;
use phiground_ir::{Body, Diagnostic, Module, Severity, Span};
use phiground_syntax::is_space;
use rustc_hash::FxHashSet;

use crate::Language;
use crate::detection::detect;
use crate::transcript::Transcript;

pub struct Sections<'a> {
    /// The text to read. Where a prompt stands inside a module, spaces have taken its place.
    pub text: Cow<'a, str>,
    /// The range of each section. There is at least one.
    pub ranges: Vec<Range<usize>>,
    pub left_out: LeftOut,
}

/// What surrounds the IR in a paste. LLVM and MLIR would try to read all of it.
#[derive(Default)]
pub struct LeftOut {
    /// The first surrounding of each kind, until it has been reported.
    surroundings: Vec<Surrounding>,
    /// In a dump of passes, the symbols of the modules read so far, until one of them repeats.
    dumped_symbols: Option<FxHashSet<String>>,
}

/// A fence, a header or a prompt that the readers do not see.
struct Surrounding {
    place: Range<usize>,
    what: &'static str,
    remedy: &'static str,
    /// Whether the surrounding is a comment, which LLVM and MLIR would pass over too.
    is_comment: bool,
}

const DUMP_REMEDY: &str = "we read what follows each header as a module of its own";

impl LeftOut {
    /// The diagnostics that are due once the next section has been read as `module`.
    pub fn take_diagnostics(&mut self, language: Option<Language>, module: &Module) -> Vec<Diagnostic> {
        let reference = language.and_then(|language| language.row().reference);
        let report = |Surrounding { place, what, remedy, is_comment }| {
            let span = Span::new(place.start, place.end);
            match reference {
                Some(reference) if !is_comment => Diagnostic::tolerated(reference, span, what, remedy),
                _ => Diagnostic::new(Severity::Note, span, what).help(remedy),
            }
        };
        let mut diagnostics: Vec<_> = self.surroundings.drain(..).map(report).collect();
        if let (Some(reference), Some((name, span))) = (reference, self.repeated_symbol(module)) {
            let fault = format!("an earlier part of this dump has @{name} too");
            diagnostics.push(Diagnostic::tolerated(reference, span, fault, DUMP_REMEDY));
            self.dumped_symbols = None;
        }
        diagnostics
    }

    /// Records the module's symbols, and returns the first that an earlier part of the dump has too.
    fn repeated_symbol(&mut self, module: &Module) -> Option<(String, Span)> {
        let earlier = self.dumped_symbols.as_mut()?;
        let file = &module.bodies[Module::FILE];
        let symbols = file.ops(file.entry(Body::ROOT)?).map(|op| module.view(Module::FILE, op));
        let names: Vec<_> =
            symbols.filter_map(|op| Some((op.text("sym_name")?.to_owned(), op.span()))).collect();
        let repeated = names.iter().find(|(name, _)| earlier.contains(name)).cloned();
        earlier.extend(names.into_iter().map(|(name, _)| name));
        repeated
    }
}

/// Finds the sections: what Markdown fences enclose, cut at the headers of pass dumps and at prompts and banners.
/// With `at_markers`, a line `// -----` or `; -----` cuts too.
pub fn sections(text: &str, at_markers: bool) -> Result<Sections<'_>, Diagnostic> {
    if text.len() > MAX_TEXT_BYTES {
        let message = format!("the text is larger than the limit of {} MiB", MAX_TEXT_BYTES >> 20);
        return Err(Diagnostic::error(Span::default(), message));
    }
    let fences = fences(text);
    let headers = dump_headers(text);
    let blocks = fenced(text, &fences);
    let transcript = Transcript::find(text, &blocks);
    let mark = |place: Option<&Range<usize>>, what, remedy| {
        let place = place?.clone();
        let is_comment = text[place.clone()].starts_with([';', '/']);
        Some(Surrounding { place, what, remedy, is_comment })
    };
    let surroundings = [
        mark(fences.first(), "this is a fence of Markdown, not IR", "we read only the IR between the fences"),
        mark(headers.first(), "this is the header of a dump of passes", DUMP_REMEDY),
        mark(
            transcript.first_mark.as_ref(),
            "this is a prompt or a banner, not IR",
            "we leave out prompts, banners, and the commands and other output beside them",
        ),
    ];
    let dumped_symbols = (headers.len() > 1).then(FxHashSet::default);
    let left_out = LeftOut { surroundings: surroundings.into_iter().flatten().collect(), dumped_symbols };

    let mut dividers = [&headers[..], &transcript.dividers].concat();
    if at_markers {
        let is_marker = |line: &Range<usize>| matches!(&text[line.clone()], "// -----" | "; -----");
        dividers.extend(lines_with(text, " -----").filter(is_marker));
    }
    let mut ranges = cut(blocks, dividers);
    ranges.retain(|range| !text[range.clone()].chars().all(is_space));
    // An answer in a chat shows the source and the command beside the IR, each in fences of its own.
    let is_ir = |range: &Range<usize>| detect(text, range.clone()).is_ok();
    if !fences.is_empty() && ranges.iter().any(is_ir) {
        ranges.retain(is_ir);
    }
    if ranges.is_empty() {
        ranges.push(0..0);
    }
    Ok(Sections { text: transcript.without_inner_prompts(text), ranges, left_out })
}

/// The parts of the blocks that lie between the dividers. The blocks must be in order.
fn cut(blocks: Vec<Range<usize>>, mut dividers: Vec<Range<usize>>) -> Vec<Range<usize>> {
    dividers.sort_by_key(|divider| divider.start);
    let mut dividers = dividers.into_iter().peekable();
    let mut parts = Vec::new();
    for Range { mut start, end } in blocks {
        while let Some(divider) = dividers.next_if(|divider| divider.start < end) {
            if divider.start >= start {
                parts.push(start..divider.start);
            }
            start = start.max(divider.end.min(end));
        }
        parts.push(start..end);
    }
    parts
}

/// The Markdown fences, each with the name of its language. In chat tools, code may share a line with a fence.
fn fences(text: &str) -> Vec<Range<usize>> {
    let is_tildes = |line: &Range<usize>| text[line.clone()].starts_with("~~~");
    let mut lines: Vec<_> =
        lines_with(text, "```").chain(lines_with(text, "~~~").filter(is_tildes)).collect();
    lines.sort_by_key(|line| line.start);
    lines.dedup();
    let mut fences = Vec::new();
    for Range { start, end } in lines {
        let line = &text[start..end];
        let mut code = start;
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

/// The headers of a dump of passes. Old versions of LLVM put no line end after the closing stars, so IR may follow.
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

/// The lines that have `needle`, without the spaces at their ends.
fn lines_with(text: &str, needle: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut end = 0;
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

/// Each line of a part of the text that is not blank, without the spaces at its ends.
pub fn lines(text: &str, part: Range<usize>) -> impl DoubleEndedIterator<Item = (Range<usize>, &str)> {
    let lines = text[part].split(['\n', '\r']).map(|line| line.trim_matches(is_space));
    lines.filter(|line| !line.is_empty()).map(move |line| {
        let start = line.as_ptr().addr() - text.as_ptr().addr();
        (start..start + line.len(), line)
    })
}
