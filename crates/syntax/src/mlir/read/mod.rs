//! The MLIR reader's main loop, over ops, blocks and regions.
//!
//! The op being read is the *pending* op. When its form comes to a region, the op is *suspended* on a stack, and
//! the loop reads the region's ops. At the closing brace the op becomes pending again, and its form continues.
//!
//! A syntax error ends the reading. A name that is undefined, defined twice or used with another type is
//! reported and passed over, so that the verifier can still say what else is wrong.

mod affine;
mod attributes;
mod kept;
mod known_lines;
mod layout;
mod llvm_attributes;
mod llvm_schemas;
mod llvm_types;
mod locations;
mod numbers;
mod op;
mod parts;
mod scope;
mod typed_pointers;
mod types;
mod unknown_ops;

use std::ops::Range;

use phiground_ir::{
    Alias, Block, Body, BodyId, Context, Diagnostic, FunctionMark, Label, LineMark, MAX_NESTING, Meaning,
    Module, OpDef, Reference, Region, SourceMap, Span, Type,
};
use rustc_hash::FxHashMap;

use crate::Reading;
use crate::capacity::CapacityEstimator;
use crate::cursor::{Cursor, Lexicon, Parse, fail, too_deep};
use crate::line_memo::{LineMemo, Memoization, cross_checked};
use crate::tolerance::{ToleratedFault, odd_space};
use op::PendingOp;
use scope::{Scope, ScopeMark};

/// Reads the part `range` of `text`. Spans count from the start of `text`.
pub fn read(text: &str, range: Range<usize>, source_map: bool) -> Reading {
    cross_checked(range.len(), |memoization| read_with(text, range.clone(), source_map, memoization))
}

fn read_with(text: &str, range: Range<usize>, source_map: bool, memoization: Memoization) -> Reading {
    let mut reader = Reader::new(Cursor::new(text, range.clone(), Lexicon::Mlir), source_map, memoization);
    reader.diagnostics.extend(odd_space(Reference::Mlir, reader.cursor, range));
    let read = reader.file();
    let sources = layout::sources(&reader.module);
    match read.and_then(|()| reader.adopt_layout(&sources)) {
        Ok(()) => reader.finish(),
        Err(error) => Reading::failed(reader.diagnostics, *error),
    }
}

/// What follows the part of an op that a form has just read.
pub enum Next {
    Region(RegionStart),
    End,
}

#[derive(Default)]
pub struct RegionStart {
    /// The entry block's arguments, where the op's own text names them.
    pub arguments: Vec<Argument>,
    /// The terminator to supply if the text leaves it out.
    pub implied: Option<&'static OpDef>,
    /// Whether `{}` is a region without a block, as in the generic form.
    pub may_have_no_block: bool,
}

impl Next {
    pub fn region() -> Self {
        Self::Region(RegionStart::default())
    }

    /// A region whose entry block has these arguments, and whose terminator `implied` the text may leave out.
    pub fn block_ending_in(implied: &'static OpDef, arguments: Vec<Argument>) -> Self {
        Self::Region(RegionStart { arguments, implied: Some(implied), may_have_no_block: false })
    }
}

/// An argument of a block, as the text names it.
#[derive(Clone, Copy)]
pub struct Argument {
    pub label: Label,
    pub span: Span,
    pub ty: Type,
}

/// Where the next op goes.
#[derive(Clone, Copy)]
struct InsertionPoint {
    body: BodyId,
    region: Region,
    block: Option<Block>,
}

/// An op that is waiting for one of its regions to end.
struct SuspendedOp {
    op: PendingOp,
    /// The insertion point and the scope to go back to when the region ends.
    place: InsertionPoint,
    scope: ScopeMark,
    /// The terminator to supply if the region's text leaves it out.
    implied: Option<&'static OpDef>,
    /// The region's opening brace.
    brace: Span,
}

pub struct Reader<'a> {
    pub cursor: Cursor<'a>,
    pub module: Module,
    pub op: PendingOp,
    place: InsertionPoint,
    /// The ops whose regions are open, outermost first.
    suspended: Vec<SuspendedOp>,
    scope: Scope,
    /// How deep the type or attribute being read nests so far.
    depth: usize,
    aliases: kept::Aliases<'a>,
    locations: locations::Locations<'a>,
    structs: llvm_types::Structs,
    /// Composite types by their text, since a function spells the same few again and again.
    type_cache: FxHashMap<&'a [u8], Type>,
    known_lines: LineMemo<known_lines::KnownOp>,
    capacity: CapacityEstimator,
    map: Option<SourceMap>,
    diagnostics: Vec<Diagnostic>,
    /// Whether the text has shown, by a typed pointer, that it is older than MLIR 18.
    pub has_typed_pointers: bool,
}

impl<'a> Reader<'a> {
    fn new(cursor: Cursor<'a>, source_map: bool, memoization: Memoization) -> Self {
        Self {
            cursor,
            module: Module::default(),
            op: PendingOp::default(),
            place: InsertionPoint { body: Module::FILE, region: Body::ROOT, block: None },
            suspended: Vec::new(),
            scope: Scope::default(),
            depth: 0,
            aliases: kept::Aliases::default(),
            locations: locations::Locations::default(),
            structs: llvm_types::Structs::default(),
            type_cache: FxHashMap::default(),
            known_lines: LineMemo::new(memoization),
            capacity: CapacityEstimator::default(),
            map: source_map.then(SourceMap::default),
            diagnostics: Vec::new(),
            has_typed_pointers: false,
        }
    }

    #[inline]
    pub fn context(&mut self) -> &mut Context {
        &mut self.module.context
    }

    #[inline]
    pub fn body(&mut self) -> &mut Body {
        &mut self.module.bodies[self.place.body]
    }

    /// Notes a fault for which MLIR refuses the text from `start` on, at the first place that has it.
    pub fn tolerate(&mut self, start: usize, fault: ToleratedFault) {
        fault.report(Reference::Mlir, self.cursor.span_from(start), &mut self.diagnostics);
    }

    fn file(&mut self) -> Parse {
        let scope = self.scope.mark();
        self.start_unlabelled_block(Span::default());
        loop {
            crate::check_size(&self.module, 0, &self.cursor)?;
            let at_top = self.suspended.is_empty();
            match self.cursor.peek() {
                0 if self.cursor.at_end() => break,
                b'}' if !at_top => self.close_region()?,
                b'^' if at_top => return Err(op::outside_a_function(self.label("^")?.1)),
                b'^' => self.block_header()?,
                b'#' | b'!' if at_top => self.alias_definition()?,
                b'{' if at_top && self.cursor.rest().starts_with(b"{-#") => self.resources()?,
                _ => self.start_op()?,
            }
        }
        if let Some(open) = self.suspended.last() {
            // The text after the brace was read in the wrong scope, so its errors may be false.
            self.diagnostics.retain(|error| error.span < open.brace);
            return fail(open.brace, "this '{' is never closed");
        }
        self.end_scope(scope, true);
        Ok(())
    }

    fn finish(mut self) -> Reading {
        self.report_faulty_location();
        if self.has_typed_pointers {
            typed_pointers::upgrade(&mut self.module);
        }
        self.aliases.define_in(&mut self.module.context);
        super::llvm_text::restore(&mut self.module);
        self.module.finish_reading();
        let mut map = self.map.unwrap_or_default();
        map.sort_values();
        Reading { module: self.module, map, diagnostics: self.diagnostics }
    }

    fn open_region(&mut self, start: RegionStart) -> Parse {
        let brace = Span::new(self.cursor.position(), self.cursor.position() + 1);
        self.cursor.expect("{")?;
        if self.suspended.len() >= MAX_NESTING {
            return too_deep(brace);
        }
        let op = std::mem::take(&mut self.op);
        let place = self.place;
        self.place = if op.def.is_isolated() && op.regions_done == 0 {
            InsertionPoint { body: self.module.add_body(place.body, op.id), region: Body::ROOT, block: None }
        } else {
            InsertionPoint { region: self.body().add_region(op.id), block: None, ..place }
        };
        if op.def.meaning == Meaning::Function {
            self.capacity.reserve_ops(&mut self.module.bodies[self.place.body], op.start, &self.cursor);
        }
        self.suspended.push(SuspendedOp {
            op,
            place,
            scope: self.scope.mark(),
            implied: start.implied,
            brace,
        });
        match self.cursor.peek() {
            b'^' if start.arguments.is_empty() => {}
            b'}' if start.may_have_no_block => {}
            b'^' => {
                let error =
                    Diagnostic::error(brace, "an entry block whose op names its arguments can have no label");
                return Err(error
                    .help("to branch back to the start, begin with a branch to that label")
                    .into());
            }
            _ => {
                let entry = self.start_unlabelled_block(Span { from: brace.to, to: brace.to });
                start.arguments.into_iter().for_each(|argument| self.define_argument(entry, argument));
            }
        }
        Ok(())
    }

    fn close_region(&mut self) -> Parse {
        let Some(SuspendedOp { op, place, scope, implied, .. }) = self.suspended.pop() else { return Ok(()) };
        if let Some((def, block)) = implied.zip(self.place.block) {
            self.supply_terminator(def, block);
        }
        if let (Meaning::Function, Some(map)) = (op.def.meaning, &mut self.map) {
            let span = Span::new(op.start, self.cursor.position() + 1);
            map.functions.push(FunctionMark { span, body: self.place.body });
        }
        self.cursor.advance(1);
        self.end_scope(scope, place.body != self.place.body);
        self.op = op;
        self.place = place;
        self.op.regions_done += 1;
        self.continue_op()
    }

    /// Ends the block with an op of the row `def`, unless the text has given it a terminator.
    fn supply_terminator(&mut self, def: &'static OpDef, block: Block) {
        let span = Span::new(self.cursor.position(), self.cursor.position());
        let body = self.body();
        if body.last_op(block).is_some_and(|last| body.meaning(last).is_terminator()) {
            return;
        }
        let terminator = body.create_op(def, &[], &[], span);
        body.append(block, terminator);
        if !def.regions.admits(0) {
            let region = body.add_region(terminator);
            let empty = body.create_block(Label::None, span);
            body.append_block(region, empty);
        }
    }

    /// Gives the pending op a region that its custom form has left out, such as a missing `else`.
    pub fn add_empty_region(&mut self) {
        let op = self.op.id;
        self.body().add_region(op);
    }

    fn start_unlabelled_block(&mut self, span: Span) -> Block {
        let block = self.body().create_block(Label::None, span);
        self.start_block(block);
        block
    }

    fn start_block(&mut self, block: Block) {
        let region = self.place.region;
        self.body().append_block(region, block);
        self.place.block = Some(block);
    }

    fn block_header(&mut self) -> Parse {
        let start = self.cursor.position();
        let (label, span) = self.label("^")?;
        let block = self.define_block(label, span);
        self.start_block(block);
        if self.cursor.eat("(") {
            self.list(")", |reader| {
                let argument = reader.typed_argument()?;
                reader.define_argument(block, argument);
                reader.skip_location()
            })?;
        }
        self.cursor.expect(":")?;
        let span = self.cursor.span_from(start);
        self.body().name_block(block, label, span);
        self.mark_line(span);
        Ok(())
    }

    #[inline]
    fn mark_line(&mut self, span: Span) {
        if let Some(map) = &mut self.map {
            map.lines.push(LineMark { span, origin: span });
        }
    }

    /// Reads a type or an attribute that may hold others, within the nesting limit. `wrap` says which of the two it
    /// is.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parse<T>, wrap: fn(T) -> Alias) -> Parse<T>
    where
        T: Copy,
    {
        let start = self.cursor.position();
        if self.depth > MAX_NESTING {
            return too_deep(Span::new(start, start));
        }
        self.depth += 1;
        let read = read(self)?;
        self.depth -= 1;
        // Aliases can nest deeper than the text does.
        if self.module.context.depth(wrap(read)) > MAX_NESTING {
            too_deep(self.cursor.span_from(start))
        } else {
            Ok(read)
        }
    }
}
