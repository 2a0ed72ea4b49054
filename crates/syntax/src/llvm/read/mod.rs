//! The reader of LLVM IR: one pass over the text, which builds the module as it goes.
//!
//! Each instruction is parsed into a `Draft`, which then becomes an op of the llvm dialect. What needs the whole
//! text, such as the check that each symbol is defined, is noted in `Links` and done at the end. Text that we do
//! not interpret is *kept*: stored as a string, and printed back.
//!
//! Pasted text often mentions attribute groups or metadata that are gone. That shows only at its end, so such a
//! text is read a second time, leaving those mentions out.

mod attribute_arguments;
mod attribute_rules;
mod attributes;
mod blocks;
mod call_rules;
mod calls;
mod constants;
mod control;
mod debug;
mod draft;
mod duplicates;
mod expressions;
mod faults;
mod file;
mod functions;
mod globals;
mod instructions;
mod kept;
mod known_lines;
mod link;
mod literals;
mod locals;
mod memory;
mod metadata;
mod named_types;
mod names;
mod omissions;
mod phis;
mod symbol_rules;
mod symbols;
mod types;
mod unquoted;

use std::ops::Range;

use phiground_ir::{
    Attr, Block, Body, BodyId, Context, Diagnostic, Label, LineMark, MAX_NESTING, Module, Reference,
    Severity, SourceMap, Span,
};
use smallvec::SmallVec;

use crate::Reading;
use crate::capacity::CapacityEstimator;
use crate::cursor::{Cursor, Lexicon, Parse, too_deep};
use crate::line_memo::{LineMemo, Memoization, cross_checked};
use crate::tolerance::{ToleratedFault, odd_space};
pub use file::starts_with_definition;

/// Reads the part `range` of `text`. Spans count from the start of `text`.
pub fn read(text: &str, range: Range<usize>, source_map: bool) -> Reading {
    cross_checked(range.len(), |memoization| read_with(text, range.clone(), source_map, memoization))
}

fn read_with(text: &str, range: Range<usize>, source_map: bool, memoization: Memoization) -> Reading {
    let mut omissions = omissions::Omissions::evident_in(text, range.clone());
    loop {
        let mut reader = Reader::new(text, range.clone(), source_map, memoization, omissions);
        let mut errors = reader.file();
        if errors.is_empty() {
            if reader.find_omissions() {
                omissions = reader.omissions;
                continue;
            }
            errors.extend(reader.link().err().map(|error| *error));
        }
        if !errors.is_empty() {
            return Reading { module: Module::default(), map: SourceMap::default(), diagnostics: errors };
        }
        return reader.finish();
    }
}

struct Reader<'a> {
    /// The whole text, cut off where the reading ends.
    text: &'a str,
    /// Where the reading starts.
    start: usize,
    cursor: Cursor<'a>,
    module: Module,
    map: Option<SourceMap>,
    /// The diagnostics that are not errors: assumptions, tolerated faults and warnings.
    notes: Vec<Diagnostic>,
    /// The block of the top-level ops.
    top: Block,
    /// The body that is being filled.
    id: BodyId,
    /// How deep the type or constant being read nests so far.
    depth: usize,
    types: named_types::NamedTypes<'a>,
    /// The attribute for each alignment that has occurred, by its logarithm.
    alignments: [Option<Attr>; 33],
    /// The dictionary that has `noundef` alone, once it has occurred.
    only_noundef: Option<Attr>,
    constants: constants::ConstantPool,
    locals: locals::Locals,
    capacity: CapacityEstimator,
    known_lines: LineMemo<known_lines::KnownInstruction>,
    /// The total number of lanes in the `shufflevector` masks that were written as splats, which a limit bounds.
    splat_lanes: u64,
    /// What the instruction being parsed has mentioned so far, or `None` if the line memo cannot remember it.
    mentions: Option<SmallVec<[known_lines::Mention; 4]>>,
    /// The phis of the current function, which wait for its edges to be known.
    phis: Vec<phis::Phi>,
    links: link::Links<'a>,
    metadata: metadata::Metadata<'a>,
    attribute_uses: attribute_rules::AttributeUses,
    omissions: omissions::Omissions,
}

impl<'a> Reader<'a> {
    fn new(
        text: &'a str,
        range: Range<usize>,
        source_map: bool,
        memoization: Memoization,
        omissions: omissions::Omissions,
    ) -> Self {
        let mut module = Module::default();
        module.context.language = &super::LANGUAGE;
        let file = &mut module.bodies[Module::FILE];
        let top = file.create_block(Label::None, Span::new(range.start, range.start));
        file.append_block(Body::ROOT, top);
        Self {
            text: &text[..range.end],
            start: range.start,
            cursor: Cursor::new(text, range, Lexicon::Llvm),
            module,
            map: source_map.then(SourceMap::default),
            notes: Vec::new(),
            top,
            id: Module::FILE,
            depth: 0,
            types: Default::default(),
            alignments: [None; 33],
            only_noundef: None,
            constants: Default::default(),
            locals: Default::default(),
            capacity: CapacityEstimator::default(),
            known_lines: LineMemo::new(memoization),
            splat_lanes: 0,
            mentions: None,
            phis: Vec::new(),
            links: Default::default(),
            metadata: Default::default(),
            attribute_uses: Default::default(),
            omissions,
        }
    }

    fn finish(mut self) -> Reading {
        self.module.finish_reading();
        self.notes.extend(self.omissions.notes);
        self.notes.extend(odd_space(Reference::Llvm, self.cursor, self.start..self.text.len()));
        self.notes.sort_by_key(|note| note.span);
        let mut map = self.map.unwrap_or_default();
        // The marks are out of order, because a result is defined only once its operands have been read.
        map.sort_values();
        Reading { module: self.module, map, diagnostics: self.notes }
    }

    #[inline]
    fn context(&mut self) -> &mut Context {
        &mut self.module.context
    }

    #[inline]
    fn body(&mut self) -> &mut Body {
        &mut self.module.bodies[self.id]
    }

    fn cursor_at(&self, position: usize) -> Cursor<'a> {
        Cursor::new(self.text, position..self.text.len(), Lexicon::Llvm)
    }

    /// Notes a fault for which LLVM refuses the text, at the first place that has it.
    fn tolerate(&mut self, span: Span, fault: ToleratedFault) {
        fault.report(Reference::Llvm, span, &mut self.notes);
    }

    /// Notes that we have changed text which LLVM accepts, at the first place where that change was needed.
    #[cold]
    fn assume(&mut self, span: Span, message: &str) {
        if !self.notes.iter().any(|note| note.message == message) {
            self.notes.push(Diagnostic::new(Severity::Note, span, message));
        }
    }

    #[inline]
    fn mark_line(&mut self, span: Span) {
        if let Some(map) = &mut self.map {
            map.lines.push(LineMark { span, origin: span });
        }
    }

    /// Reads a type or a constant that may hold others, within the nesting limit.
    #[inline]
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        if self.depth >= MAX_NESTING {
            return too_deep(Span::new(self.cursor.position(), self.cursor.position()));
        }
        self.depth += 1;
        let outcome = read(self);
        self.depth -= 1;
        outcome
    }

    /// Reads items between commas, and then `close`.
    #[inline]
    fn list(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Parse) -> Parse {
        if self.cursor.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if self.cursor.eat(close) {
                return Ok(());
            }
            if !self.cursor.eat(",") {
                return self.cursor.expected(&format!("',' or '{close}'"));
            }
        }
    }

    /// Moves past a comma, unless metadata follows it.
    #[inline]
    fn eat_comma(&mut self) -> bool {
        let mut ahead = self.cursor;
        let found = ahead.eat(",") && ahead.peek() != b'!';
        if found {
            self.cursor = ahead;
        }
        found
    }

    /// Moves past a comma and this keyword, if both come next.
    #[inline]
    fn eat_comma_and(&mut self, keyword: &str) -> bool {
        let mut ahead = self.cursor;
        let found = ahead.eat(",") && ahead.eat(keyword);
        if found {
            self.cursor = ahead;
        }
        found
    }
}

/// Adds "did you mean ...?" to an error, if a candidate is near enough.
fn suggesting<S: AsRef<str>>(
    error: Diagnostic,
    sigil: &str,
    word: &str,
    candidates: impl IntoIterator<Item = S>,
) -> Box<Diagnostic> {
    Box::new(match phiground_ir::nearest(word, candidates) {
        Some(near) => error.help(format!("did you mean {sigil}{}?", near.as_ref())),
        None => error,
    })
}
