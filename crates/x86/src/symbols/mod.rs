//! The functions and globals of all modules of a file, in the one namespace that an assembler has.

mod library;
mod spelling;

use std::ops::Index;

use cranelift_entity::{PrimaryMap, entity_impl};
use phiground_ir::dialects::llvm::Linkage;
use phiground_ir::{Body, BodyId, Meaning, Module, Name, Op, OpRef, analysis};
use rustc_hash::{FxHashMap, FxHashSet};

pub use library::for_float;

use crate::Definition;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(u32);
entity_impl!(Symbol, "symbol");

pub struct SymbolData {
    /// As labels and directives write it.
    pub name: String,
    /// A local name for expressions, where the assembler would misread the real one.
    pub alias: Option<String>,
    pub reach: Reach,
    pub is_defined: bool,
    /// The op that declares it, and the body that holds the op. The C library's have none.
    pub source: Option<(BodyId, Op)>,
}

/// How position-independent code finds a symbol's address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Direct,
    ThroughGot,
    ThreadLocal,
}

pub struct Symbols {
    table: PrimaryMap<Symbol, SymbolData>,
    library: FxHashMap<String, Symbol>,
    by_source: FxHashMap<(BodyId, Op), Symbol>,
    scopes: analysis::Symbols,
}

impl Symbols {
    pub fn new(module: &Module) -> Self {
        let scopes = analysis::Symbols::new(module);
        let (table, library, by_source) = Default::default();
        let mut symbols = Self { table, library, by_source, scopes };
        for name in library::names() {
            let data = SymbolData {
                name: name.clone(),
                alias: None,
                reach: Reach::ThroughGot,
                is_defined: false,
                source: None,
            };
            symbols.library.insert(name, symbols.table.push(data));
        }
        let sources = sources(module);
        let ops: Vec<_> = sources.iter().map(|&(body, op)| module.view(body, op)).collect();
        for ((source, op), name) in sources.into_iter().zip(&ops).zip(symbols.distinct_names(module, &ops)) {
            let is_defined = is_defined(module, *op);
            let reach = match (op.is_thread_local(), is_defined) {
                (true, _) => Reach::ThreadLocal,
                (false, true) => Reach::Direct,
                (false, false) => Reach::ThroughGot,
            };
            let alias = spelling::needs_alias(&name).then(|| format!(".Lname{}", symbols.by_source.len()));
            let data =
                SymbolData { name: spelling::quoted(name), alias, reach, is_defined, source: Some(source) };
            symbols.by_source.insert(source, symbols.table.push(data));
        }
        symbols
    }

    /// The symbol that `name` means in the body `from`.
    pub fn resolve(&self, from: BodyId, name: Name) -> Option<Symbol> {
        self.by_source.get(&self.scopes.resolve(from, name)?).copied()
    }

    /// One of the functions that [`library::names`] lists.
    pub fn library(&self, name: &str) -> Symbol {
        self.library[name]
    }

    /// The symbols of the module, in the order of their bodies.
    pub fn declared<'a>(&self, module: &'a Module) -> impl Iterator<Item = (Symbol, OpRef<'a>)> {
        self.table
            .iter()
            .filter_map(|(symbol, data)| data.source.map(|(body, op)| (symbol, module.view(body, op))))
    }

    pub fn functions<'a>(&self, module: &'a Module) -> impl Iterator<Item = Definition<'a>> {
        let defined = self
            .declared(module)
            .filter(|&(symbol, op)| self[symbol].is_defined && op.meaning() == Meaning::Function);
        defined.enumerate().filter_map(|(number, (symbol, op))| {
            Some(Definition { number, symbol, op, body: op.body.inner(op.op)? })
        })
    }

    /// A declaration keeps its name, and so does the first public definition of each. Any other definition
    /// whose name is taken gets a number, so that it captures no call that is meant for another.
    fn distinct_names(&self, module: &Module, ops: &[OpRef]) -> Vec<String> {
        let wanted = |op: &OpRef| spelling::legal(op.symbol_name().map_or("", |name| &op.context[name]));
        let mut names: Vec<String> = ops.iter().map(wanted).collect();
        let (mut taken, mut exported, mut others) = (FxHashSet::default(), FxHashSet::default(), Vec::new());
        for (position, (op, name)) in ops.iter().zip(&names).enumerate() {
            if !is_defined(module, *op) || (!op.is_private() && exported.insert(name)) {
                taken.insert(name.clone());
            } else {
                others.push(position);
            }
        }
        others.retain(|&position| {
            self.library.contains_key(&names[position]) || !taken.insert(names[position].clone())
        });
        let mut number = 0;
        for position in others {
            names[position] = loop {
                number += 1;
                let numbered = format!("{}.{number}", names[position]);
                if !taken.contains(&numbered) {
                    break numbered;
                }
            };
        }
        names
    }
}

impl SymbolData {
    /// As an operand writes it.
    pub fn reference(&self) -> &str {
        self.alias.as_ref().unwrap_or(&self.name)
    }
}

impl Index<Symbol> for Symbols {
    type Output = SymbolData;

    #[inline]
    fn index(&self, symbol: Symbol) -> &SymbolData {
        &self.table[symbol]
    }
}

fn sources(module: &Module) -> Vec<(BodyId, Op)> {
    let mut sources = Vec::new();
    for (id, body) in &module.bodies {
        if module.owner(id).is_none_or(|owner| owner.meaning() == Meaning::Module) {
            let has_address = |&op: &Op| {
                matches!(body.meaning(op), Meaning::Function | Meaning::Global | Meaning::SymbolAlias)
            };
            sources.extend(body.nested_ops(Body::ROOT).filter(has_address).map(|op| (id, op)));
        }
    }
    sources
}

fn is_defined(module: &Module, op: OpRef) -> bool {
    let has_body = op.body.inner(op.op).is_some_and(|inner| module.bodies[inner].entry(Body::ROOT).is_some());
    let has_value =
        op.meaning() == Meaning::Global && op.attr("value").or(op.attr("initial_value")).is_some();
    (has_body || has_value) && op.linkage() != Linkage::AvailableExternally
}
