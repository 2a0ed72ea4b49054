//! The MLIR printer's main loop, over ops, blocks and regions. The module must be valid.

mod names;
mod parts;
mod phis;

use cranelift_entity::SecondaryMap;
use phiground_ir::analysis::Lists;
use phiground_ir::dialects::{builtin, func};
use phiground_ir::{Block, Body, BodyId, Edge, Listing, Meaning, Module, Op, OpRef, Region, Type};

use super::forms::{self, Form};
use super::llvm_text;
use crate::output::{Output, Print};
use crate::shares::{Share, Visit, print_in_shares};
use names::Names;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Custom,
    /// The form that `--mlir-print-op-generic` prints.
    Generic,
    /// The custom form with phis for block arguments, for functions without nested regions.
    Phis,
}

pub fn print(module: &Module, style: Style, source_map: bool) -> Listing {
    print_in_shares(module, source_map, |shares| print_and_join(module, style, source_map, shares))
}

fn print_and_join(module: &Module, style: Style, source_map: bool, shares: &[Share]) -> Listing {
    let print_share = |(): &mut (), &share: &Share| {
        let mut printer = Printer {
            module,
            out: Output::for_module(module, source_map),
            style,
            body: Module::FILE,
            depth: 0,
            names: Names::new(module),
            incoming: Default::default(),
            type_texts: SecondaryMap::new(),
        };
        printer.file(share);
        printer.out.finish()
    };
    let listings = module.map_in_parallel(shares, print_share);
    let joined =
        listings.into_iter().reduce(|first, next| Listing { text: first.text + &next.text, ..first });
    joined.unwrap_or_default()
}

/// Which of an op's regions to print next, and which parts of it to leave out.
#[derive(Clone, Copy)]
pub struct RegionStyle {
    position: usize,
    /// Whether the op's own text has named the entry block's arguments, so that the block needs no label.
    arguments_shown: bool,
    /// Whether a terminator without operands may be left out.
    terminator_implied: bool,
}

impl RegionStyle {
    pub fn plain(position: usize) -> Self {
        Self { position, arguments_shown: false, terminator_implied: false }
    }

    pub fn with_arguments_shown(position: usize) -> Self {
        Self { arguments_shown: true, ..Self::plain(position) }
    }

    /// Leaves out a bare terminator, and also the entry block's label.
    pub fn with_terminator_implied(position: usize) -> Self {
        Self { terminator_implied: true, ..Self::with_arguments_shown(position) }
    }
}

pub struct Printer<'a> {
    pub module: &'a Module,
    pub out: Output,
    style: Style,
    /// The body that is being printed.
    body: BodyId,
    /// The number of open regions, which is the indentation.
    depth: usize,
    names: Names<'a>,
    /// The text of each type that has been printed, since the same few recur.
    type_texts: SecondaryMap<Type, String>,
    /// The edges into each block, for the last body that was printed with phis.
    incoming: (Option<BodyId>, Lists<(Block, Edge)>),
}

/// A region that is being printed.
struct OpenRegion<'a> {
    /// The op that has the region, or `None` for the file.
    owner: Option<RegionOwner>,
    regions_done: usize,
    style: RegionStyle,
    blocks: std::slice::Iter<'a, Block>,
    next: Option<Op>,
    /// The block that is being printed, if the region is the root of its body.
    open_block: Option<OpenBlock>,
}

#[derive(Clone, Copy)]
struct RegionOwner {
    /// The body that the op stands in.
    body: BodyId,
    op: Op,
    form: &'static Form,
}

struct OpenBlock {
    block: Block,
    /// Where the block's code starts in the output.
    start: usize,
}

impl Print for Printer<'_> {
    #[inline]
    fn out(&mut self) -> &mut Output {
        &mut self.out
    }
}

impl<'a> Printer<'a> {
    fn file(&mut self, share: Share) {
        let module = self.module;
        self.spell().alias_definitions();
        let file = &module.bodies[Module::FILE];
        let first = file.entry(Body::ROOT).and_then(|block| file.first_op(block));
        let is_one_module =
            first.is_some_and(|op| file.def(op) == &builtin::MODULE && file.next(op).is_none());
        let needs_attributes = module.context.language.keeps_llvm_text && self.style != Style::Phis;
        let attributes = if needs_attributes { llvm_text::module_attributes(module) } else { None };
        // The ops are wrapped in a module if the generic form needs one, or if there are attributes to carry.
        let (opening, closing) = match (self.style, attributes) {
            (Style::Generic, attributes) if !is_one_module => {
                let label = if first.is_none() { "^bb0:\n" } else { "" };
                let attributes = attributes.map(|text| text + " ").unwrap_or_default();
                (format!("\"builtin.module\"() ({{\n{label}"), format!("}}) {attributes}: () -> ()\n"))
            }
            (_, Some(attributes)) => (format!("module attributes {attributes} {{\n"), "}\n".into()),
            _ => Default::default(),
        };
        self.put(&opening);
        self.depth = usize::from(!opening.is_empty());
        self.names.enter(Module::FILE);
        let style = RegionStyle::plain(0);
        let blocks = [].iter();
        if self.regions(
            OpenRegion { owner: None, regions_done: 0, style, blocks, next: first, open_block: None },
            share,
        ) {
            self.put(&closing).put(&module.resources);
        }
    }

    /// Prints the share's ops with a stack of open regions. Returns whether the share reaches the end of the file.
    fn regions(&mut self, file: OpenRegion<'a>, share: Share) -> bool {
        let mut open = vec![file];
        while !self.out.is_full()
            && let Some(region) = open.last_mut()
        {
            let body = &self.module.bodies[self.body];
            if let Some(op) = region.next {
                region.next = body.next(op);
                let view = self.module.view(self.body, op);
                if !(region.style.terminator_implied && region.next.is_none() && is_bare_terminator(view)) {
                    let parent = region.owner.map(|owner| self.module.view(owner.body, owner.op));
                    match share.visit(view, &mut self.out) {
                        Visit::Skip => {}
                        Visit::Print => open.extend(self.op(view, parent)),
                        Visit::Stop => return false,
                    }
                }
            } else if let Some(OpenBlock { block, start }) = region.open_block.take() {
                self.out.mark_block(start, self.body, block);
            } else if let Some(&block) = region.blocks.next() {
                region.next = body.first_op(block);
                let start = self.block_header(block, region.style);
                if body.region_of(block) == Some(Body::ROOT) {
                    region.open_block = Some(OpenBlock { block, start });
                }
            } else if let Some(OpenRegion { owner: Some(owner), regions_done, .. }) = open.pop() {
                let RegionOwner { body: outer, op, form } = owner;
                if outer != self.body {
                    self.names.leave(self.body);
                }
                self.depth -= 1;
                self.indent(self.depth).put("}");
                let op = self.module.view(outer, op);
                if op.meaning() == Meaning::Function {
                    self.out.mark_function(self.body);
                }
                self.body = outer;
                let next = form.print(self, op, regions_done + 1);
                open.extend(self.open_or_end(op, form, next, regions_done + 1));
            }
        }
        true
    }

    /// Prints an op up to its first region, and returns that region if there is one.
    fn op(&mut self, op: OpRef<'a>, parent: Option<OpRef>) -> Option<OpenRegion<'a>> {
        if let Some(inner) = op.body.inner(op.op) {
            self.names.enter(inner);
        }
        let start = self.start_line(op);
        let (form, next) = self.name_and_form(op, parent);
        self.mark_op(start, op);
        if next.is_none()
            && let Some(inner) = op.body.inner(op.op)
        {
            self.names.leave(inner);
        }
        let region = self.open_or_end(op, form, next, 0);
        if let Some(inner) = op.body.inner(op.op) {
            self.out.mark_header(start, inner);
        }
        region
    }

    /// Prints the indentation and the names of the results, and returns where the text after the indentation
    /// starts.
    #[inline(always)]
    fn start_line(&mut self, op: OpRef) -> usize {
        let start = self.indent(self.depth).out.position();
        self.result_names(op.results());
        start
    }

    /// Prints an op from its name up to its first region. Returns the form that was used, and the region that
    /// follows.
    fn name_and_form(&mut self, op: OpRef, parent: Option<OpRef>) -> (&'static Form, Option<RegionStyle>) {
        let custom = (self.style != Style::Generic && !forms::is_misread(op))
            .then(|| forms::find(op.def().name))
            .flatten();
        let form = custom.map_or(&Form::Generic, |(_, form)| form);
        if !matches!(form, Form::Generic) {
            // Directly inside a function, func's ops need no prefix; nor do builtin's in a module.
            let implied_prefix = match parent {
                Some(parent) if parent.def() == &func::FUNC => "func.",
                Some(parent) if parent.meaning() != Meaning::Module => "",
                _ => "builtin.",
            };
            self.put(op.def().name.strip_prefix(implied_prefix).unwrap_or(op.def().name));
        }
        (form, form.print(self, op, 0))
    }

    #[inline(always)]
    fn mark_op(&mut self, start: usize, op: OpRef) {
        self.out.mark_line(start, op.span());
        if op.body.is_new_op(op.op) || op.span().is_empty() && !op.operands().is_empty() {
            self.out.mark_added(start);
        }
    }

    /// Opens the region `next`, or ends the op's line if there is none.
    #[inline]
    fn open_or_end(
        &mut self,
        op: OpRef,
        form: &'static Form,
        next: Option<RegionStyle>,
        regions_done: usize,
    ) -> Option<OpenRegion<'a>> {
        let Some(style) = next else {
            self.put("\n");
            return None;
        };
        self.gap().put("{\n");
        let owner = Some(RegionOwner { body: self.body, op: op.op, form });
        let (body, region) = self.region(op, style.position);
        self.body = body;
        self.depth += 1;
        Some(OpenRegion {
            owner,
            regions_done,
            style,
            blocks: self.module.bodies[body].blocks(region).iter(),
            next: None,
            open_block: None,
        })
    }

    fn region(&self, op: OpRef, position: usize) -> (BodyId, Region) {
        op.body
            .inner(op.op)
            .map_or_else(|| (self.body, op.body.regions(op.op)[position]), |inner| (inner, Body::ROOT))
    }

    pub fn has_blocks(&self, op: OpRef, position: usize) -> bool {
        let (body, region) = self.region(op, position);
        self.module.bodies[body].entry(region).is_some()
    }

    /// Returns where the block's code starts: after its label, unless the label shows arguments.
    fn block_header(&mut self, block: Block, style: RegionStyle) -> usize {
        let line_start = self.out.position();
        let body = &self.module.bodies[self.body];
        let arguments = body.arguments(block);
        // In the generic form, only its label tells an empty block from none.
        let is_implied =
            arguments.is_empty() && (self.style != Style::Generic || body.first_op(block).is_some());
        if body.block_index(block) == 0
            && (style.arguments_shown || is_implied && !self.needs_entry_label(block))
        {
            return line_start;
        }
        let start = self.indent(self.depth - 1).out.position();
        self.block(block);
        let as_phis = self.style == Style::Phis && body.block_index(block) > 0;
        let shows_arguments = !arguments.is_empty() && !as_phis;
        if shows_arguments {
            self.put("(").list(arguments, |printer, &argument| {
                printer.defining(argument, |printer| printer.put(": ").ty(body.type_of(argument)))
            });
            self.put(")");
        }
        self.put(":").out.mark_line(start, body.block_span(block));
        self.put("\n");
        let code_start = if shows_arguments { line_start } else { self.out.position() };
        if as_phis {
            self.phis(block);
        }
        code_start
    }

    /// Whether an entry block without arguments is labelled all the same: because the user labelled it, or because
    /// it is an empty block of an unknown op.
    fn needs_entry_label(&self, entry: Block) -> bool {
        let body = &self.module.bodies[self.body];
        let owner = body.region_of(entry).and_then(|region| body.region_owner(region));
        let in_generic_form = owner.is_some_and(|owner| body.meaning(owner) == Meaning::Unknown);
        body.block_label(entry) != phiground_ir::Label::None && !body.block_span(entry).is_empty()
            || in_generic_form && body.first_op(entry).is_none()
    }
}

/// Whether a terminator says nothing that the reader would not supply by itself.
fn is_bare_terminator(op: OpRef) -> bool {
    let body = op.body;
    let is_empty = |&region: &Region| body.blocks(region).iter().all(|&block| body.first_op(block).is_none());
    op.operands().is_empty() && body.attributes(op.op).is_empty() && body.regions(op.op).iter().all(is_empty)
}
