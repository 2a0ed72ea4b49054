//! The functions and globals of all modules of a file, in the one namespace that an assembler has.

mod library;
pub mod prototypes;
mod spelling;

use std::ops::Index;

use cranelift_entity::{PrimaryMap, entity_impl};
use phiground_ir::dialects::func;
use phiground_ir::dialects::llvm::{IFUNC, Linkage};
use phiground_ir::{Body, BodyId, Meaning, Module, Name, Op, OpRef, Visibility, analysis};
use rustc_hash::{FxHashMap, FxHashSet};

pub use library::{
    ATOMIC_COMPARE_EXCHANGE, ATOMIC_LOAD, ATOMIC_STORE, RESUME_UNWINDING, STACK_GUARD_FAILURE,
    THREAD_LOCAL_LOOKUP, for_format, resizing,
};
pub use spelling::{is_plain as is_plain_name, spell};

use crate::Definition;
use crate::target::Target;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(u32);
entity_impl!(Symbol, "symbol");

pub struct SymbolData {
    /// The name as labels and directives write it.
    pub name: String,
    /// A local name for expressions, where the assembler would misread the real one.
    pub alias: Option<String>,
    pub reach: Reach,
    pub is_defined: bool,
    /// The op that declares the symbol, and the body that holds the op. A function that only the back end calls
    /// has none.
    pub source: Option<(BodyId, Op)>,
    /// The wrapper that `llvm.emit_c_interface` asks for, which takes each memref by the address of a descriptor.
    pub c_interface: Option<Symbol>,
}

/// How position-independent code finds a symbol's address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// The symbol is at a fixed distance from the code.
    Direct,
    /// The loader may bind the name to a definition in another shared object.
    ThroughGot,
    /// The variable is at a distance from the thread pointer that the loader fixes: the initial-exec model.
    ThreadLocal,
    /// The variable may be in an object that `dlopen` loads, so a call finds it: the general-dynamic model.
    DynamicThreadLocal,
}

pub struct Symbols {
    table: PrimaryMap<Symbol, SymbolData>,
    /// What to call for each function of the library, unless the program has taken all of its names.
    library: FxHashMap<String, Symbol>,
    by_source: FxHashMap<(BodyId, Op), Symbol>,
    scopes: analysis::Symbols,
}

impl Symbols {
    pub fn new(module: &Module, target: &Target) -> Self {
        let scopes = analysis::Symbols::new(module);
        let (table, library, by_source) = Default::default();
        let mut symbols = Self { table, library, by_source, scopes };
        let functions = Vec::from_iter(library::functions());
        let library_names =
            functions.iter().flat_map(|function| [Some(&*function.name), function.second_name.as_deref()]);
        let library_names: FxHashSet<&str> = library_names.flatten().collect();

        let sources = sources(module);
        let ops: Vec<_> = sources.iter().map(|&(body, op)| module.view(body, op)).collect();
        let names = distinct_names(module, target, &ops, &library_names);
        let mut taken_from_library = FxHashSet::default();
        for ((source, op), name) in sources.into_iter().zip(ops).zip(names) {
            let is_defined = is_defined(module, target, op);
            if let Some(&name) = library_names.get(&*name)
                && (is_defined || !declares_library_function(name, op))
            {
                taken_from_library.insert(name);
            }
            let reach = reach(op, is_defined, target);
            let c_interface =
                has_c_interface(op).then(|| symbols.add(format!("_mlir_ciface_{name}"), reach, is_defined));
            let symbol = symbols.add(name, reach, is_defined);
            symbols.table[symbol].source = Some(source);
            symbols.table[symbol].c_interface = c_interface;
            symbols.by_source.insert(source, symbol);
        }

        for function in &functions {
            let mut names = std::iter::once(&function.name).chain(&function.second_name);
            if let Some(name) = names.find(|name| !taken_from_library.contains(name.as_str())) {
                let symbol = symbols.add(name.clone(), Reach::ThroughGot, false);
                symbols.library.insert(function.name.clone(), symbol);
            }
        }
        for name in
            [STACK_GUARD_FAILURE, RESUME_UNWINDING, ATOMIC_LOAD, ATOMIC_STORE, ATOMIC_COMPARE_EXCHANGE]
        {
            let symbol = symbols.add(name.into(), Reach::ThroughGot, false);
            symbols.library.insert(name.into(), symbol);
        }
        symbols
    }

    /// The symbol that `name` means in the body `from`.
    pub fn resolve(&self, from: BodyId, name: Name) -> Option<Symbol> {
        self.by_source.get(&self.scopes.resolve(from, name)?).copied()
    }

    /// What to call for one of [`library::functions`], unless any such call would reach the program's own symbol.
    pub fn library(&self, name: &str) -> Option<Symbol> {
        self.library.get(name).copied()
    }

    pub fn all(&self) -> impl Iterator<Item = &SymbolData> {
        self.table.values()
    }

    /// The symbols of the module, in the order of their bodies.
    pub fn declared<'a>(&self, module: &'a Module) -> impl Iterator<Item = (Symbol, OpRef<'a>)> {
        self.table.keys().filter_map(|symbol| Some((symbol, self.op(module, symbol)?)))
    }

    /// The op that defines or declares the symbol.
    pub fn op<'a>(&self, module: &'a Module, symbol: Symbol) -> Option<OpRef<'a>> {
        self[symbol].source.map(|(body, op)| module.view(body, op))
    }

    /// The functions to compile. A function's wrapper for C comes right after it.
    pub fn functions<'a>(&self, module: &'a Module) -> Vec<Definition<'a>> {
        let mut definitions = Vec::new();
        for (symbol, op) in self.declared(module) {
            if !self[symbol].is_defined || op.meaning() != Meaning::Function {
                continue;
            }
            let Some(body) = op.body.inner(op.op) else { continue };
            definitions.push(Definition { number: definitions.len(), symbol, op, body, wraps: None });
            if let Some(wrapper) = self[symbol].c_interface {
                let number = definitions.len();
                definitions.push(Definition { number, symbol: wrapper, op, body, wraps: Some(symbol) });
            }
        }
        definitions
    }

    fn add(&mut self, name: String, reach: Reach, is_defined: bool) -> Symbol {
        let alias = spelling::needs_alias(&name).then(|| format!(".Lname{}", self.table.len()));
        let name = spelling::quoted(name);
        self.table.push(SymbolData { name, alias, reach, is_defined, source: None, c_interface: None })
    }
}

impl SymbolData {
    /// The name as an operand writes it.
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

/// Whether the op defines or declares a symbol of the object file.
pub fn has_address(op: OpRef) -> bool {
    matches!(op.meaning(), Meaning::Function | Meaning::Global | Meaning::SymbolAlias) || op.def() == &IFUNC
}

fn sources(module: &Module) -> Vec<(BodyId, Op)> {
    let mut sources = Vec::new();
    for (id, body) in &module.bodies {
        if module.owner(id).is_none_or(|owner| owner.meaning() == Meaning::Module) {
            let ops = body.nested_ops(Body::ROOT).filter(|&op| has_address(module.view(id, op)));
            sources.extend(ops.map(|op| (id, op)));
        }
    }
    sources
}

/// A declaration keeps its name, and so does the first public definition of a name. Any other definition
/// whose name is taken gets a number, so that it captures no call that is meant for another.
fn distinct_names(module: &Module, target: &Target, ops: &[OpRef], library: &FxHashSet<&str>) -> Vec<String> {
    let mut names: Vec<String> = ops.iter().map(|&op| spelling::legal(target.linker_name(op))).collect();
    let mut taken = FxHashSet::default();
    let mut exported = FxHashSet::default();
    let mut others = Vec::new();
    for (position, (&op, name)) in ops.iter().zip(&names).enumerate() {
        let is_defined = is_defined(module, target, op);
        if has_c_interface(op) {
            let wrapper = format!("_mlir_ciface_{name}");
            if is_defined {
                exported.insert(wrapper.clone());
            }
            taken.insert(wrapper);
        }
        if !is_defined || (!op.is_private() && exported.insert(name.clone())) {
            taken.insert(name.clone());
        } else {
            others.push(position);
        }
    }
    others.retain(|&position| {
        let name = names[position].as_str();
        library.contains(name) || name == THREAD_LOCAL_LOOKUP || !taken.insert(name.into())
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

fn is_defined(module: &Module, target: &Target, op: OpRef) -> bool {
    let has_body = op.body.inner(op.op).is_some_and(|inner| module.bodies[inner].entry(Body::ROOT).is_some());
    let has_value =
        op.meaning() == Meaning::Global && op.attr("value").or(op.attr("initial_value")).is_some();
    let is_elsewhere = op.linkage() == Linkage::AvailableExternally
        || target.foreign_libc.as_ref().is_some_and(|library| library.is_defined_in_header(op));
    (has_body || has_value || op.def() == &IFUNC) && !is_elsewhere
}

fn has_c_interface(op: OpRef) -> bool {
    op.def() == &func::FUNC && op.flag("llvm.emit_c_interface")
}

/// Whether the op declares the C library's function of this name, so that the back end's own calls can use its symbol.
///
/// A declaration of any other type means a symbol of the program's own, in another of its files. A weak or hidden
/// declaration would make our own calls weak or hidden too.
fn declares_library_function(name: &str, op: OpRef) -> bool {
    prototypes::has_library_prototype(name, op)
        && op.linkage() != Linkage::ExternWeak
        && op.visibility() == Visibility::Default
}

fn reach(op: OpRef, is_defined: bool, target: &Target) -> Reach {
    if op.is_thread_local() {
        // The initial-exec model can stand in for local-exec, and in an executable for every model.
        let asks_for_offset = op.text("ll.thread_model").is_some_and(|model| model.contains("exec"));
        return if target.is_shared_object && !asks_for_offset {
            Reach::DynamicThreadLocal
        } else {
            Reach::ThreadLocal
        };
    }
    // In a shared object, the linker allows no direct reference to an exported symbol, even if it is `dso_local`.
    let is_local = op.is_private()
        || op.visibility() == Visibility::Hidden
        || (op.flag("dso_local") && !target.is_shared_object);
    if is_defined && is_local && op.def() != &IFUNC { Reach::Direct } else { Reach::ThroughGot }
}
