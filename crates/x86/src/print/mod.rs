//! The text of the listing, in either syntax of the GNU assembler.

mod constructors;
mod data;
mod exceptions;
mod function;
mod inline_asm;
mod instruction;
mod labels;
mod sections;

use phiground_ir::dialects::llvm::Linkage;
use phiground_ir::{Diagnostic, FunctionMark, LineMark, OpRef, Span, ValueMark, Visibility};

pub use sections::{Section, Sections};

use crate::size::BYTES_PER_OPERAND;
use crate::symbols::Symbol;
use crate::{Assembly, CompilationUnit, Definition, Syntax};

const TEXT: &str = ".text";

pub struct Printer<'a> {
    unit: &'a CompilationUnit<'a>,
    pub assembly: Assembly,
    /// The limit on the text. A longer text will be thrown away, so past the limit no long names are written.
    pub max_bytes: usize,
    /// The symbols that the exception tables reach through a pointer.
    pub pointed_at: Vec<Symbol>,
    /// The directive that chose the current section.
    section: String,
    /// The syntax that the assembler expects at this point. Only inline assembly changes it.
    syntax: Syntax,
}

impl<'a> Printer<'a> {
    /// Each piece of the listing starts in the text section.
    pub fn new(unit: &'a CompilationUnit<'a>) -> Self {
        Self {
            unit,
            assembly: Assembly::default(),
            max_bytes: usize::MAX,
            pointed_at: Vec::new(),
            section: TEXT.into(),
            syntax: unit.options.syntax,
        }
    }

    /// Writes what comes before the functions.
    pub fn begin(&mut self) {
        let CompilationUnit { symbols, module, requests, .. } = self.unit;
        for data in symbols.all() {
            // `.set` would bind the alias to our own definition, which the linker or the loader may replace.
            // `.weakref` would make a symbol weak that is only declared.
            if let Some(alias) = &data.alias {
                self.directive(if data.is_defined { ".weakref" } else { ".set" }, &[alias, &data.name]);
            }
        }
        for (symbol, op) in symbols.declared(module).filter(|(symbol, _)| !symbols[*symbol].is_defined) {
            if op.linkage() == Linkage::ExternWeak {
                self.directive(".weak", &[&symbols[symbol].name]);
            }
            self.visibility(&symbols[symbol].name, op);
        }
        requests.global_names.iter().for_each(|name| self.directive(".globl", &[name]));
        if self.unit.options.syntax == Syntax::Intel {
            self.put("\t.intel_syntax noprefix\n");
        }
        self.directive(TEXT, &[]);
        self.assembly.diagnostics.extend(self.unit.target.note.clone());
        requests.refusals.iter().for_each(|error| self.refuse_in_module(error.clone()));
    }

    /// Takes over a function from the printer that wrote it.
    pub fn append(&mut self, definition: Definition, part: Assembly) {
        let Assembly { listing, instructions, memory_accesses, diagnostics, .. } = part;
        let start = self.position();
        // A function's wrapper for C shares the function's body, and is not what the user looks for.
        if self.unit.options.source_map && definition.wraps.is_none() {
            let body = definition.body;
            let blank_bytes = listing.text.len() - listing.text.trim_start_matches('\n').len();
            let span = Span::new(start + blank_bytes, start + listing.text.trim_end().len());
            self.assembly.listing.map.functions.push(FunctionMark { span, body });
            if let Some(position) = diagnostics.iter().position(Diagnostic::is_error) {
                self.assembly.refusals.insert(body, self.assembly.diagnostics.len() + position);
            }
        }
        let shift = |span: Span| Span::new(start + span.range().start, start + span.range().end);
        let whole = &mut self.put(&listing.text).assembly;
        whole
            .listing
            .map
            .lines
            .extend(listing.map.lines.iter().map(|mark| LineMark { span: shift(mark.span), ..*mark }));
        whole
            .listing
            .map
            .values
            .extend(listing.map.values.iter().map(|mark| ValueMark { span: shift(mark.span), ..*mark }));
        whole.instructions += instructions;
        whole.memory_accesses += memory_accesses;
        whole.diagnostics.extend(diagnostics);
    }

    /// Writes what comes after the functions.
    pub fn end(mut self) -> Assembly {
        self.globals();
        self.exception_pointers();
        self.put("\n").enter_section(".section\t.note.GNU-stack,\"\",@progbits");
        self.assembly
    }

    pub fn refuse(&mut self, symbol: Symbol, error: Diagnostic) {
        let name = &self.unit.symbols[symbol].name;
        self.put("\n# ").put(name).put(" is not compiled\n");
        self.assembly.diagnostics.push(error);
    }

    fn refuse_in_module(&mut self, error: Diagnostic) {
        self.put("\n# a part of the module is not compiled\n");
        self.assembly.diagnostics.push(error);
    }

    /// Writes a symbol's type and its label.
    fn define(&mut self, symbol: Symbol, op: OpRef, kind: &str) {
        let name = &self.unit.symbols[symbol].name;
        self.directive(".type", &[name, kind]);
        let start = self.position();
        self.put(name).put(":").end_line(start, op.span());
    }

    /// Writes a symbol's linkage and visibility.
    fn export(&mut self, symbol: Symbol, op: OpRef) {
        let name = &self.unit.symbols[symbol].name;
        match op.linkage() {
            _ if op.is_private() => return,
            Linkage::External => self.directive(".globl", &[name]),
            _ => self.directive(".weak", &[name]),
        }
        self.visibility(name, op);
    }

    fn visibility(&mut self, name: &str, op: OpRef) {
        match op.visibility() {
            Visibility::Default => {}
            Visibility::Hidden => self.directive(".hidden", &[name]),
            Visibility::Protected => self.directive(".protected", &[name]),
        }
    }

    /// Writes the size of a symbol that ends at this point.
    fn measure(&mut self, symbol: Symbol) {
        let data = &self.unit.symbols[symbol];
        self.put("\t.size\t").put(&data.name).put(", .-").put(data.reference()).put("\n");
    }

    fn enter_section(&mut self, directive: &str) {
        if self.section != directive {
            directive.clone_into(&mut self.section);
            self.put("\t").put(directive).put("\n");
        }
    }

    fn align(&mut self, bytes: u64) {
        if bytes > 1 {
            self.put("\t.p2align\t").number(bytes.ilog2()).put("\n");
        }
    }

    fn directive(&mut self, name: &str, arguments: &[&str]) {
        self.put("\t").put(name);
        for (position, argument) in arguments.iter().enumerate() {
            self.put(if position == 0 { "\t" } else { ", " }).put(argument);
        }
        self.put("\n");
    }

    /// Ends a line whose text began at `start`, and which stands for `origin` in the input.
    #[inline]
    fn end_line(&mut self, start: usize, origin: Span) {
        if self.unit.options.source_map {
            let span = Span::new(start, self.position());
            self.assembly.listing.map.lines.push(LineMark { span, origin });
        }
        self.put("\n");
    }

    #[inline]
    fn position(&self) -> usize {
        self.assembly.listing.text.len()
    }

    #[inline]
    fn put(&mut self, text: &str) -> &mut Self {
        if text.len() <= BYTES_PER_OPERAND || self.position() <= self.max_bytes {
            self.assembly.listing.text.push_str(text);
        }
        self
    }

    #[inline]
    fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.put(itoa::Buffer::new().format(number))
    }

    /// Writes a number that is added to what comes before it.
    fn addend(&mut self, number: i64) -> &mut Self {
        match number {
            0 => self,
            1.. => self.put("+").number(number),
            _ => self.number(number),
        }
    }
}
