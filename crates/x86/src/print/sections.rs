//! Which section each symbol goes into, and the directive that enters it.

use phiground_ir::dialects::llvm::{COMDAT_SELECTOR, Linkage};
use phiground_ir::{Body, Contents, Meaning, Module, Name, OpRef, Run};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::attributes::quote;
use crate::symbols::{Symbol, Symbols, spell};
use crate::target::Target;

/// What a program may do with the bytes of a section, besides reading them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Access {
    writes: bool,
    executes: bool,
    is_thread_local: bool,
}

const READ: Access = Access { writes: false, executes: false, is_thread_local: false };
const WRITE: Access = Access { writes: true, ..READ };
const EXECUTE: Access = Access { executes: true, ..READ };
const THREAD_LOCAL: Access = Access { is_thread_local: true, ..WRITE };

const BYTES: &str = "@progbits";
const ZEROS: &str = "@nobits";

/// The sections whose access and type ELF fixes. Each row also holds for its name with a suffix, as in `.text.hot`.
#[rustfmt::skip]
const STANDARD: &[(&str, Access, &str)] = &[
    (".text", EXECUTE, BYTES), (".init", EXECUTE, BYTES), (".fini", EXECUTE, BYTES),
    (".rodata", READ, BYTES), (".note", READ, "@note"), (".gcc_except_table", READ, BYTES),
    (".data", WRITE, BYTES), (".ctors", WRITE, BYTES), (".dtors", WRITE, BYTES),
    (".bss", WRITE, ZEROS), (".lbss", WRITE, ZEROS), (".noinit", WRITE, ZEROS),
    (".tdata", THREAD_LOCAL, BYTES), (".tbss", THREAD_LOCAL, ZEROS),
    (".init_array", WRITE, "@init_array"), (".fini_array", WRITE, "@fini_array"),
    (".preinit_array", WRITE, "@preinit_array"),
];

/// The assembler and the linker fill these sections themselves.
#[rustfmt::skip]
const RESERVED: &[&str] = &[
    ".comment", ".dynamic", ".dynstr", ".dynsym", ".eh_frame", ".eh_frame_hdr", ".got", ".group", ".hash",
    ".note.GNU-stack", ".plt", ".rel", ".rela", ".shstrtab", ".strtab", ".symtab",
];

/// The loaders and linkers of macOS and Windows act on sections with these words in their names, and ours would not.
const FOREIGN_MARKS: &[&str] = &["$", "__mod_", "__objc", "__interpose", "__thread_", ".drectve", ".tls"];

#[derive(Clone)]
pub struct Section {
    name: String,
    access: Access,
    /// The section's ELF type.
    kind: &'static str,
    /// The comdat. The linker keeps the sections of one such group from one file, and drops the other copies.
    group: Option<String>,
    /// Whether `--gc-sections` must keep the section though nothing refers to it.
    is_retained: bool,
}

/// What the choice of a section needs to know of the whole module.
pub struct Sections {
    /// The access that the symbols of each named section need between them. The assembler wants one for all.
    needs: FxHashMap<String, Access>,
    /// The names of sections that are also those of symbols. The assembler would take the one for the other.
    ambiguous: FxHashSet<String>,
    /// The selection kind of each comdat.
    comdats: FxHashMap<Name, String>,
    /// The members of `llvm.used`.
    retained: FxHashSet<Symbol>,
    is_foreign: bool,
}

impl Sections {
    pub fn new(module: &Module, symbols: &Symbols, target: &Target) -> Self {
        let mut needs = FxHashMap::<String, Access>::default();
        let mut retained = FxHashSet::default();
        for (symbol, op) in symbols.declared(module).filter(|(symbol, _)| symbols[*symbol].is_defined) {
            let is_used_list = symbols[symbol].name == "llvm.used";
            let Some((table, _)) = symbols[symbol].source else { continue };
            if op.section().is_none() && !is_used_list {
                continue;
            }
            let runs = match op.meaning() {
                Meaning::Global if let Contents::Runs(runs) = module.initial_contents(table, op.op) => runs,
                _ => Vec::new(),
            };
            if is_used_list {
                retained.extend(addressed_names(&runs).filter_map(|name| symbols.resolve(table, name)));
            } else if let Some(name) = op.section() {
                let own = usual_section(op, &runs).access;
                needs.entry(name.into()).and_modify(|all| *all = all.with(own)).or_insert(own);
            }
        }
        let symbol_names = symbols.all().map(|data| data.name.trim_matches('"'));
        let ambiguous = symbol_names.filter(|name| needs.contains_key(*name)).map(String::from).collect();
        Self {
            needs,
            ambiguous,
            comdats: comdat_kinds(module),
            retained,
            is_foreign: target.foreign_libc.is_some(),
        }
    }

    /// The section of a function, or of a global with these contents. Fails with the name of what is refused.
    pub fn place(&self, symbol: Symbol, op: OpRef, runs: &[Run]) -> Result<Section, String> {
        let usual = usual_section(op, runs);
        let section = match op.section() {
            Some(name) => self.named_section(name, &usual, is_all_zeros(op, runs))?,
            None => usual,
        };
        Ok(Section { group: self.group(op)?, is_retained: self.retained.contains(&symbol), ..section })
    }

    /// The name of the group that stands for the op's comdat, if it needs one.
    pub fn group(&self, op: OpRef) -> Result<Option<String>, String> {
        if op.linkage() == Linkage::Common {
            return Ok(None);
        }
        let Some(comdat) = op.comdat() else { return Ok(None) };
        match self.comdats.get(&comdat).map_or("any", String::as_str) {
            // In a valid program, the linker may keep any copy of an `exactmatch` or a `samesize` comdat too.
            "any" | "exactmatch" | "samesize" => Ok(Some(spell(&op.context[comdat]))),
            "nodeduplicate" => Ok(None),
            kind => Err(format!("a comdat of the kind {}", quote(kind))),
        }
    }

    fn named_section(&self, name: &str, usual: &Section, is_all_zeros: bool) -> Result<Section, String> {
        let refuse = |why: &str| Err(format!("the section {}{why}", quote(name)));
        let is_unspellable =
            name.contains(|character: char| character.is_control() || matches!(character, '"' | '\\'));
        if is_unspellable
            || RESERVED.iter().any(|stem| has_stem(name, stem))
            || (self.is_foreign && FOREIGN_MARKS.iter().any(|mark| name.contains(mark)))
        {
            return refuse("");
        }
        if self.ambiguous.contains(name) {
            return refuse(", whose name is also that of a symbol");
        }
        let needed = self.needs.get(name).copied().unwrap_or(usual.access);
        let (access, kind) = match STANDARD.iter().find(|row| has_stem(name, row.0)) {
            Some(&(stem, fixed, kind)) if stem == name => (fixed, kind),
            Some(&(_, least, kind)) => (least.with(needed), kind),
            None => (needed, BYTES),
        };
        if access.with(usual.access) != access || access.is_thread_local != usual.access.is_thread_local {
            return refuse(" for a symbol that needs other access than that section gives");
        }
        if kind == ZEROS && !is_all_zeros {
            return refuse(" for anything but zeros");
        }
        Ok(Section { name: name.into(), access, kind, ..usual.clone() })
    }
}

impl Section {
    /// One of the standard sections, in a group or not.
    pub fn standard(name: &str, group: Option<String>) -> Self {
        let row = STANDARD.iter().find(|row| has_stem(name, row.0));
        let (access, kind) = row.map_or((READ, BYTES), |row| (row.1, row.2));
        Self { name: name.into(), access, kind, group, is_retained: false }
    }

    /// The section for the constants of a function that lies in this section. They must be dropped whenever the function is.
    pub fn for_literals(&self) -> Self {
        Self::standard(".rodata", self.group.clone())
    }

    /// The section for the exception table of a function that lies in this section.
    pub fn for_exception_table(&self) -> Self {
        Self::standard(".gcc_except_table", self.group.clone())
    }

    pub fn directive(&self) -> String {
        if self.group.is_none() && !self.is_retained {
            match self.name.as_str() {
                ".text" | ".data" | ".bss" => return self.name.clone(),
                ".rodata" => return ".section\t.rodata".into(),
                _ => {}
            }
        }
        let Access { writes, executes, is_thread_local } = self.access;
        let letters = [
            (writes, 'w'),
            (executes, 'x'),
            (is_thread_local, 'T'),
            (self.group.is_some(), 'G'),
            (self.is_retained, 'R'),
        ];
        let flags = String::from_iter(letters.iter().filter(|flag| flag.0).map(|flag| flag.1));
        let quote = if crate::symbols::is_plain_name(&self.name) { "" } else { "\"" };
        let group = self.group.as_ref().map(|group| format!(",{group},comdat")).unwrap_or_default();
        format!(".section\t{quote}{}{quote},\"a{flags}\",{}{group}", self.name, self.kind)
    }
}

impl Access {
    /// Adds what another symbol needs. No section can be thread-local for only some of its symbols.
    fn with(self, other: Self) -> Self {
        Self { writes: self.writes || other.writes, executes: self.executes || other.executes, ..self }
    }
}

/// The symbols whose addresses a global holds.
pub fn addressed_names(runs: &[Run]) -> impl Iterator<Item = Name> {
    runs.iter().filter_map(|run| if let Run::Address { symbol, .. } = run { Some(*symbol) } else { None })
}

pub fn is_all_zeros(op: OpRef, runs: &[Run]) -> bool {
    op.meaning() == Meaning::Global && runs.iter().all(|run| matches!(run, Run::Zeros(_)))
}

/// The section of a symbol that names none.
fn usual_section(op: OpRef, runs: &[Run]) -> Section {
    let name = match (op.is_thread_local(), op.is_read_only()) {
        _ if op.meaning() == Meaning::Function => ".text",
        (true, _) if is_all_zeros(op, runs) => ".tbss",
        (true, _) => ".tdata",
        // The loader writes the addresses, and then protects the section.
        (_, true) if addressed_names(runs).next().is_some() => ".data.rel.ro",
        (_, true) => ".rodata",
        _ if is_all_zeros(op, runs) => ".bss",
        _ => ".data",
    };
    Section::standard(name, None)
}

fn has_stem(name: &str, stem: &str) -> bool {
    name.strip_prefix(stem).is_some_and(|suffix| suffix.is_empty() || suffix.starts_with('.'))
}

fn comdat_kinds(module: &Module) -> FxHashMap<Name, String> {
    let mut kinds = module.llvm.comdats.clone();
    for (id, body) in &module.bodies {
        if module.owner(id).is_none_or(|owner| owner.meaning() != Meaning::Module) {
            continue;
        }
        let ops = body.nested_ops(Body::ROOT).map(|op| module.view(id, op));
        for selector in ops.filter(|op| op.def() == &COMDAT_SELECTOR) {
            let words = COMDAT_SELECTOR.property("comdat").map_or(&[][..], |property| property.kind.words());
            let kind = selector.enum_case("comdat").map(|case| words[case].to_owned());
            kinds.extend(selector.symbol_name().zip(kind));
        }
    }
    kinds
}
