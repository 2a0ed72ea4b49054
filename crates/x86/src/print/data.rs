//! Globals, aliases and ifuncs.

use phiground_ir::dialects::llvm::{IFUNC, Linkage};
use phiground_ir::{BodyId, Contents, Meaning, Name, OpRef, Run, Type, TypeKind};

use super::Printer;
use super::constructors::{CONSTRUCTORS, DESTRUCTORS};
use super::sections::{addressed_names, is_all_zeros};
use crate::attributes::module::refusal_in_module;
use crate::attributes::symbols::check_definition;
use crate::select::refusal;
use crate::symbols::Symbol;

/// The size of a process's address space, which no global can exceed.
const MAX_GLOBAL_BYTES: u64 = 1 << 47;

/// Why a global is not written.
pub(super) enum Refusal {
    UnknownValue,
    /// The name of something that the back end lacks.
    Unsupported(String),
    Reason(String),
}

impl Printer<'_> {
    pub(super) fn globals(&mut self) {
        let crate::CompilationUnit { symbols, module, requests, .. } = self.unit;
        for (symbol, op) in symbols.declared(module).filter(|(_, op)| op.meaning() != Meaning::Function) {
            if !symbols[symbol].is_defined {
                continue;
            }
            let Some((table, _)) = symbols[symbol].source else { continue };
            let reason = match self.all_or_nothing(|printer| printer.global(symbol, op, table)) {
                Ok(()) => continue,
                Err(Refusal::UnknownValue) => "the x86-64 back end cannot work out its initial value".into(),
                Err(Refusal::Unsupported(what)) => format!("the x86-64 back end does not support {what}"),
                Err(Refusal::Reason(reason)) => reason,
            };
            self.refuse(symbol, refusal(op, op.span(), &reason));
        }
        for &(table, op) in &requests.constructor_lists {
            if let Err(what) = self.all_or_nothing(|printer| printer.put("\n").constructor_op(op, table)) {
                self.refuse_in_module(refusal_in_module(op.span(), &what));
            }
        }
    }

    /// Calls `write`, and removes all that it has written if it fails.
    fn all_or_nothing<E>(&mut self, write: impl FnOnce(&mut Self) -> Result<(), E>) -> Result<(), E> {
        let start = self.position();
        let section = self.section.clone();
        let marks = self.assembly.listing.map.lines.len();
        write(self).inspect_err(|_| {
            self.assembly.listing.text.truncate(start);
            self.assembly.listing.map.lines.truncate(marks);
            self.section = section;
        })
    }

    fn global(&mut self, symbol: Symbol, op: OpRef, table: BodyId) -> Result<(), Refusal> {
        let name = self.unit.symbols[symbol].name.as_str();
        // The globals that LLVM reserves are notes for the compiler, and hold no data. `Sections` honours `llvm.used`.
        if matches!(name, "llvm.used" | "llvm.compiler.used") || op.section() == Some("llvm.metadata") {
            return Ok(());
        }
        let constructors = match name {
            "llvm.global_ctors" => Some(CONSTRUCTORS),
            "llvm.global_dtors" => Some(DESTRUCTORS),
            _ if name.starts_with("llvm.") => return Err(Refusal::Unsupported("this special global".into())),
            _ => None,
        };
        if constructors.is_none() {
            check_definition(op, self.unit.attributes.of_symbol(symbol)).map_err(Refusal::Unsupported)?;
        }
        self.put("\n");
        if op.def() == &IFUNC {
            self.directive(".type", &[name, "@gnu_indirect_function"]);
            return self.alias(symbol, op, table, op.symbol("resolver").ok_or(Refusal::UnknownValue)?, 0);
        }
        let Contents::Runs(runs) = self.unit.module.initial_contents(table, op.op) else {
            return Err(Refusal::UnknownValue);
        };
        let crate::CompilationUnit { symbols, module, target, .. } = self.unit;
        for addressed in addressed_names(&runs).filter_map(|name| symbols.resolve(table, name)) {
            target.check_address(symbols, module, addressed).map_err(Refusal::Reason)?;
        }
        match (constructors, op.meaning(), &runs[..]) {
            (Some(section), ..) => {
                self.constructor_array(section, &runs, table).map_err(Refusal::Unsupported)
            }
            (_, Meaning::SymbolAlias, &[Run::Address { symbol: aliasee, offset, relative_to: None, .. }]) => {
                self.alias(symbol, op, table, aliasee, offset)
            }
            _ => self.variable(symbol, op, table, &runs),
        }
    }

    fn alias(
        &mut self,
        symbol: Symbol,
        op: OpRef,
        table: BodyId,
        aliasee: Name,
        offset: i64,
    ) -> Result<(), Refusal> {
        let data = &self.unit.symbols[symbol];
        self.export(symbol, op);
        self.put("\t.set\t").put(&data.name).put(", ").reference(table, aliasee)?.addend(offset).put("\n");
        Ok(())
    }

    fn variable(&mut self, symbol: Symbol, op: OpRef, table: BodyId, runs: &[Run]) -> Result<(), Refusal> {
        let cell = self.cell_type(op.global_type().ok_or(Refusal::UnknownValue)?);
        let layout = op.context.layout(cell).ok_or(Refusal::UnknownValue)?;
        let align = op.alignment().unwrap_or(layout.align);
        let size = runs.iter().map(Run::size).fold(0, u64::saturating_add);
        if size > MAX_GLOBAL_BYTES {
            return Err(Refusal::Reason("it is larger than the address space of a process".into()));
        }
        if op.linkage() == Linkage::Common {
            return self.common(symbol, op, runs, size.max(1), align);
        }
        let section = self.unit.sections.place(symbol, op, runs).map_err(Refusal::Unsupported)?;
        self.enter_section(&section.directive());
        self.align(align);
        self.export(symbol, op);
        self.define(symbol, op, "@object");
        // The bytes of a struct are shown in units of its alignment.
        let unit = if matches!(op.context[cell], TypeKind::Struct(_)) { layout.align } else { layout.size };
        runs.iter().try_for_each(|run| self.run(run, unit, table))?;
        // An empty global gets an address of its own, unless it may be an entry or a bound of a table in a section.
        if runs.is_empty() && op.section().is_none() {
            self.directive(".zero", &["1"]);
        }
        self.measure(symbol);
        Ok(())
    }

    /// The linker merges the common symbols of one name into one, with the largest size and alignment.
    fn common(
        &mut self,
        symbol: Symbol,
        op: OpRef,
        runs: &[Run],
        size: u64,
        align: u64,
    ) -> Result<(), Refusal> {
        if !is_all_zeros(op, runs) {
            return Err(Refusal::Unsupported("the linkage 'common' for anything but zeros".into()));
        }
        let name = &self.unit.symbols[symbol].name;
        self.visibility(name, op);
        let start = self.put("\t").position();
        self.put(if op.is_thread_local() { ".tls_common\t" } else { ".comm\t" }).put(name);
        self.put(", ").number(size).put(", ").number(align).end_line(start, op.span());
        Ok(())
    }

    /// The innermost element type of an array or a memref.
    fn cell_type(&self, mut ty: Type) -> Type {
        loop {
            ty = match &self.unit.module.context[ty] {
                TypeKind::Array { element, .. } => *element,
                TypeKind::MemRef(memref) => memref.element,
                _ => return ty,
            };
        }
    }

    pub(super) fn run(&mut self, run: &Run, unit: u64, table: BodyId) -> Result<(), Refusal> {
        match *run {
            Run::Zeros(count) => self.put("\t.zero\t").number(count).put("\n"),
            Run::Bytes(ref bytes) => self.bytes(bytes, unit),
            Run::Repeat { ref bytes, count } => {
                self.put("\t.rept\t").number(count).put("\n").bytes(bytes, unit).put("\t.endr\n")
            }
            Run::Address { symbol, offset, relative_to, size } => {
                // Only a distance can be shorter than an address, and be right wherever the program is loaded.
                if size != 8 && (size != 4 || relative_to.is_none()) {
                    return Err(Refusal::UnknownValue);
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

    /// Writes bytes as numbers of `unit` bytes each, or as a string if `unit` is 1.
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

    fn reference(&mut self, table: BodyId, name: Name) -> Result<&mut Self, Refusal> {
        let symbols = &self.unit.symbols;
        Ok(self.put(symbols[symbols.resolve(table, name).ok_or(Refusal::UnknownValue)?].reference()))
    }
}
