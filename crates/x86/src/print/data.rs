//! Globals and aliases.

use phiground_ir::{BodyId, Contents, Diagnostic, Meaning, Name, OpRef, Run, Type, TypeKind};

use super::Printer;
use crate::select::refusal;
use crate::symbols::Symbol;

pub const READ_ONLY: &str = ".section\t.rodata";
pub const MAX_ALIGNMENT: u64 = 1 << 24;
const UNKNOWN_VALUE: &str = "the x86-64 back end cannot work out its initial value";
/// An entry of `llvm.global_ctors` has a priority, a function and a key.
const CONSTRUCTOR_BYTES: u64 = 24;

impl Printer<'_> {
    pub(super) fn globals(&mut self) {
        let crate::Unit { symbols, module, .. } = self.unit;
        for (symbol, op) in symbols.declared(module).filter(|(_, op)| op.meaning() != Meaning::Function) {
            let Some((table, _)) = symbols[symbol].source.filter(|_| symbols[symbol].is_defined) else {
                continue;
            };
            let (start, section, marks) =
                (self.position(), self.section, self.assembly.listing.map.lines.len());
            if let Err(reason) = self.global(symbol, op, table) {
                self.assembly.listing.text.truncate(start);
                self.assembly.listing.map.lines.truncate(marks);
                self.section = section;
                self.refuse(symbol, refusal(op, op.span(), reason));
            }
        }
    }

    fn global(&mut self, symbol: Symbol, op: OpRef, table: BodyId) -> Result<(), &'static str> {
        let data = &self.unit.symbols[symbol];
        if matches!(&*data.name, "llvm.used" | "llvm.compiler.used" | "llvm.global.annotations") {
            return Ok(());
        }
        let Contents::Runs(runs) = self.unit.module.initial_contents(table, op.op) else {
            return Err(UNKNOWN_VALUE);
        };
        self.put("\n");
        match (&*data.name, &runs[..]) {
            ("llvm.global_ctors", _) => return self.constructors(".init_array", &runs, table),
            ("llvm.global_dtors", _) => return self.constructors(".fini_array", &runs, table),
            (name, &[Run::Address { symbol, offset, relative_to: None, .. }])
                if op.meaning() == Meaning::SymbolAlias =>
            {
                self.export(name, op);
                self.put("\t.set\t").put(name).put(", ").reference(table, symbol)?.addend(offset).put("\n");
                return Ok(());
            }
            _ => {}
        }
        let cell = self.cell_type(op.global_type().ok_or(UNKNOWN_VALUE)?);
        let layout = op.context.layout(cell).ok_or(UNKNOWN_VALUE)?;
        let align = op.alignment().unwrap_or(layout.align);
        if !align.is_power_of_two() || align > MAX_ALIGNMENT {
            return Err("the x86-64 back end does not support such an alignment");
        }
        if op.attr("section").is_some() {
            let warning =
                Diagnostic::warning(op.span(), "the x86-64 back end puts this global in an ordinary section");
            self.assembly.diagnostics.push(warning);
        }
        self.enter_section(section(op, &runs));
        self.align(align);
        self.define(symbol, op, "@object");
        // The bytes of a struct are shown in units of its alignment.
        let unit = if matches!(op.context[cell], TypeKind::Struct(_)) { layout.align } else { layout.size };
        runs.iter().try_for_each(|run| self.run(run, unit, table))?;
        if runs.is_empty() {
            self.directive(".zero", &["1"]);
        }
        self.measure(symbol);
        Ok(())
    }

    /// What an array or memref is made of, in the end.
    fn cell_type(&self, mut ty: Type) -> Type {
        loop {
            ty = match &self.unit.module.context[ty] {
                TypeKind::Array { element, .. } => *element,
                TypeKind::MemRef(memref) => memref.element,
                _ => return ty,
            };
        }
    }

    pub(super) fn run(&mut self, run: &Run, unit: u64, table: BodyId) -> Result<(), &'static str> {
        match *run {
            Run::Zeros(count) => self.put("\t.zero\t").number(count).put("\n"),
            Run::Bytes(ref bytes) => self.bytes(bytes, unit),
            Run::Repeat { ref bytes, count } => {
                self.put("\t.rept\t").number(count).put("\n").bytes(bytes, unit).put("\t.endr\n")
            }
            Run::Address { symbol, offset, relative_to, size } => {
                // Only a distance can be shorter than an address, and be right wherever the program is loaded.
                if size != 8 && (size != 4 || relative_to.is_none()) {
                    return Err(UNKNOWN_VALUE);
                }
                self.put(if size == 8 { "\t.quad\t" } else { "\t.long\t" })
                    .reference(table, symbol)?
                    .addend(offset);
                if let Some(other) = relative_to {
                    self.put("-").reference(table, other)?;
                }
                self.put("\n")
            }
        };
        Ok(())
    }

    /// Writes bytes as numbers of `unit` bytes each, or as text if they are single.
    fn bytes(&mut self, bytes: &[u8], unit: u64) -> &mut Self {
        let (directive, unit) = match unit {
            2 => ("\t.short\t", 2),
            4 => ("\t.long\t", 4),
            8 | 16 => ("\t.quad\t", 8),
            _ => ("", usize::MAX),
        };
        let (whole, rest) = bytes.split_at(bytes.len() - bytes.len() % unit);
        for line in whole.chunks(unit.saturating_mul(8)) {
            for (position, number) in line.chunks(unit).enumerate() {
                let sign = if number[unit - 1] >= 0x80 { -1 } else { 0 };
                let number = number.iter().rev().fold(sign, |high: i64, &byte| high << 8 | i64::from(byte));
                self.put(if position == 0 { directive } else { ", " }).number(number);
            }
            self.put("\n");
        }
        if !rest.is_empty() {
            self.string(".ascii", rest);
        }
        self
    }

    pub(super) fn string(&mut self, directive: &str, bytes: &[u8]) {
        let text = &mut self.put("\t").put(directive).put("\t\"").assembly.listing.text;
        for &byte in bytes {
            match byte {
                b'"' | b'\\' => text.extend(['\\', byte.into()]),
                b'\n' => text.push_str("\\n"),
                b' '..=b'~' => text.push(byte.into()),
                _ => text.extend(
                    [b'\\', b'0' + (byte >> 6), b'0' + (byte >> 3 & 7), b'0' + (byte & 7)].map(char::from),
                ),
            }
        }
        text.push_str("\"\n");
    }

    /// Each function goes in a section of its priority, by which the linker sorts them.
    fn constructors(&mut self, section: &str, runs: &[Run], table: BodyId) -> Result<(), &'static str> {
        let (mut start, mut priority) = (0, 0);
        for run in runs {
            match run {
                Run::Bytes(bytes) => {
                    priority = bytes.iter().take(2).rev().fold(0, |high, &byte| high << 8 | u16::from(byte))
                }
                Run::Address { .. } if start % CONSTRUCTOR_BYTES == 8 => {
                    self.put(&format!("\t.section\t{section}.{:05},\"aw\"\n", std::mem::take(&mut priority)));
                    self.section = "";
                    self.align(8);
                    self.run(run, 8, table)?;
                }
                _ => {}
            }
            start += run.size();
        }
        Ok(())
    }

    fn reference(&mut self, table: BodyId, name: Name) -> Result<&mut Self, &'static str> {
        let symbols = &self.unit.symbols;
        Ok(self.put(symbols[symbols.resolve(table, name).ok_or(UNKNOWN_VALUE)?].reference()))
    }
}

fn section(global: OpRef, runs: &[Run]) -> &'static str {
    let is_zero = runs.iter().all(|run| matches!(run, Run::Zeros(_)));
    let has_addresses = runs.iter().any(|run| matches!(run, Run::Address { .. }));
    match (global.is_thread_local(), global.is_read_only()) {
        (true, _) if is_zero => ".section\t.tbss,\"awT\",@nobits",
        (true, _) => ".section\t.tdata,\"awT\",@progbits",
        (_, true) if has_addresses => ".section\t.data.rel.ro,\"aw\"",
        (_, true) => READ_ONLY,
        _ if is_zero => ".bss",
        _ => ".data",
    }
}
