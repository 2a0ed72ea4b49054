//! The text of the listing, in either syntax of the GNU assembler.

mod data;
mod function;
mod instruction;
mod labels;

use phiground_ir::dialects::llvm::Linkage;
use phiground_ir::{Diagnostic, LineMark, OpRef, Span, ValueMark};

use crate::symbols::Symbol;
use crate::{Assembly, Syntax, Unit};

pub struct Printer<'a> {
    unit: &'a Unit<'a>,
    pub assembly: Assembly,
    /// The directive that chose the current section.
    section: &'static str,
}

impl<'a> Printer<'a> {
    pub fn new(unit: &'a Unit<'a>) -> Self {
        Self { unit, assembly: Assembly::default(), section: "" }
    }

    /// Writes what comes before the functions.
    pub fn begin(&mut self) {
        let Unit { symbols, module, .. } = self.unit;
        for (symbol, op) in symbols.declared(module) {
            let data = &symbols[symbol];
            if let Some(alias) = &data.alias {
                self.directive(".set", &[alias, &data.name]);
            }
            if op.linkage() == Linkage::ExternWeak {
                self.directive(".weak", &[&data.name]);
            }
        }
        if self.unit.options.syntax == Syntax::Intel {
            self.put("\t.intel_syntax noprefix\n");
        }
        self.enter_section(".text");
        self.assembly.diagnostics.extend(self.unit.target.note.clone());
    }

    /// Takes over a function from the printer that wrote it.
    pub fn append(&mut self, Assembly { listing, instructions, memory_accesses, diagnostics }: Assembly) {
        let start = self.position();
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
        self.put("\n").enter_section(".section\t.note.GNU-stack,\"\",@progbits");
        self.assembly
    }

    pub fn refuse(&mut self, symbol: Symbol, error: Diagnostic) {
        let name = &self.unit.symbols[symbol].name;
        self.put("\n# ").put(name).put(" is not compiled\n");
        self.assembly.diagnostics.push(error);
    }

    /// Says who may see a symbol and what it is, and puts its label here.
    fn define(&mut self, symbol: Symbol, op: OpRef, kind: &str) {
        let name = &self.unit.symbols[symbol].name;
        self.export(name, op);
        self.directive(".type", &[name, kind]);
        let start = self.position();
        self.put(name).put(":").end_line(start, op.span());
    }

    fn export(&mut self, name: &str, op: OpRef) {
        match op.linkage() {
            _ if op.is_private() => {}
            Linkage::External => self.directive(".globl", &[name]),
            _ => self.directive(".weak", &[name]),
        }
    }

    /// Records that a symbol ends here.
    fn measure(&mut self, symbol: Symbol) {
        let data = &self.unit.symbols[symbol];
        self.put("\t.size\t").put(&data.name).put(", .-").put(data.reference()).put("\n");
    }

    fn enter_section(&mut self, directive: &'static str) {
        if std::mem::replace(&mut self.section, directive) != directive {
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
        self.assembly.listing.text.push_str(text);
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
