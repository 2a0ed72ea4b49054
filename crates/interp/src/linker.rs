//! Which function or global each name of a module comes to mean, once aliases are followed and each
//! declaration is matched with a definition.

use phiground_ir::analysis::Symbols;
use phiground_ir::dialects::llvm::Linkage;
use phiground_ir::{Body, BodyId, Contents, Meaning, Module, Name, Op, OpRef, Run, Span};
use rustc_hash::FxHashMap;

use crate::library;
use crate::target::Target;

/// A real linker defines the symbols that start like this, as the bounds of sections.
const SECTION_BOUNDS: [&str; 7] = [
    "__start_",
    "__stop_",
    "\u{1}section$",
    "\u{1}segment$",
    "__init_array_",
    "__fini_array_",
    "__preinit_array_",
];

pub struct Linker<'a> {
    /// The functions, globals and aliases, in the order of the text.
    pub symbols: Vec<Symbol<'a>>,
    scopes: Symbols,
    positions: FxHashMap<(BodyId, Op), usize>,
    /// For each of `symbols`, where its name leads in the end.
    destinations: Vec<Option<Destination>>,
}

#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    /// The body of the module that holds the symbol.
    pub table: BodyId,
    pub op: OpRef<'a>,
    /// The name by which C knows the symbol.
    pub name: &'a str,
}

/// An address, as a distance in bytes from a symbol.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Destination {
    /// The position of the symbol, or `None` for the null address of a weak symbol that nothing defines.
    pub symbol: Option<usize>,
    pub distance: u64,
}

/// A name under which a function can be called from outside.
pub struct EntryPoint {
    pub name: String,
    pub body: BodyId,
    pub span: Span,
    pub is_private: bool,
    pub is_alias: bool,
}

/// The functions that a module defines, and then the aliases of those functions.
pub fn entry_points(module: &Module) -> Vec<EntryPoint> {
    let target = Target::of(module);
    let entry_point = |symbol: OpRef, body: BodyId| EntryPoint {
        name: target.c_name(symbol.text("sym_name").unwrap_or_default()).into(),
        body,
        span: symbol.span(),
        is_private: symbol.is_private(),
        is_alias: symbol.meaning() == Meaning::SymbolAlias,
    };
    let defined = module.functions().filter(|&(_, body)| module.bodies[body].entry(Body::ROOT).is_some());
    let linker = Linker::new(module, target);
    let aliases =
        linker.symbols.iter().enumerate().filter(|(_, symbol)| symbol.op.meaning() == Meaning::SymbolAlias);
    let aliases =
        aliases.filter_map(|(position, alias)| Some((alias.op, linker.function_at(module, position)?)));
    defined.chain(aliases).map(|(symbol, body)| entry_point(symbol, body)).collect()
}

impl<'a> Linker<'a> {
    pub fn new(module: &'a Module, target: Target) -> Self {
        let is_symbol =
            |op: &OpRef| matches!(op.meaning(), Meaning::Function | Meaning::Global | Meaning::SymbolAlias);
        let symbols: Vec<Symbol> = top_level_ops(module)
            .filter(|(_, op)| is_symbol(op))
            .map(|(table, op)| Symbol {
                table,
                op,
                name: target.c_name(op.text("sym_name").unwrap_or_default()),
            })
            .collect();
        let positions = symbols
            .iter()
            .enumerate()
            .map(|(position, symbol)| ((symbol.table, symbol.op.op), position))
            .collect();
        let mut linker = Self { symbols, scopes: Symbols::new(module), positions, destinations: Vec::new() };
        linker.destinations = follow_chains(linker.first_steps(module));
        linker
    }

    /// Finds what `name` refers to in the body `from`, unless the interpreter cannot tell.
    pub fn resolve(&self, from: BodyId, name: Name) -> Option<Destination> {
        self.destinations[self.position_of(self.scopes.resolve(from, name)?)?]
    }

    pub fn position_of(&self, symbol: (BodyId, Op)) -> Option<usize> {
        self.positions.get(&symbol).copied()
    }

    /// The body of the function that the symbol at `position` stands for.
    pub fn function_at(&self, module: &Module, position: usize) -> Option<BodyId> {
        let Destination { symbol: Some(position), distance: 0 } = self.destinations[position]? else {
            return None;
        };
        let function = self.symbols[position];
        if function.op.meaning() == Meaning::Function { function.body(module) } else { None }
    }

    /// Where each symbol leads in one step. A symbol that has an address of its own leads to itself.
    fn first_steps(&self, module: &Module) -> Vec<Option<Destination>> {
        // A definition is seen in its own module, and in all others unless it is private.
        let mut definitions = FxHashMap::default();
        for (position, symbol) in
            self.symbols.iter().enumerate().filter(|(_, symbol)| symbol.is_linkable(module))
        {
            definitions.entry((Some(symbol.table), symbol.name)).or_insert(position);
            if !symbol.op.is_private() {
                definitions.entry((None, symbol.name)).or_insert(position);
            }
        }
        let mut declarations = FxHashMap::default();
        let at = |position: usize| Destination { symbol: Some(position), distance: 0 };
        let step = |(position, symbol @ &Symbol { table, op, name }): (usize, &Symbol<'a>)| {
            if op.meaning() == Meaning::SymbolAlias {
                let Contents::Runs(runs) = module.initial_contents(table, op.op) else { return None };
                let [Run::Address { symbol, offset, relative_to: None, .. }] = runs[..] else { return None };
                let aliasee = self.position_of(self.scopes.resolve(table, symbol)?)?;
                return Some(Destination { symbol: Some(aliasee), distance: offset as u64 });
            }
            if !symbol.is_declaration(module) {
                return Some(at(position));
            }
            let is_in_library = || library::find(name).is_some() || library::variable(name).is_some();
            match definitions.get(&(Some(table), name)).or(definitions.get(&(None, name))) {
                Some(&definition) => Some(at(definition)),
                None if SECTION_BOUNDS.iter().any(|prefix| name.starts_with(prefix)) => None,
                None if op.linkage() == Linkage::ExternWeak && !is_in_library() => {
                    Some(Destination { symbol: None, distance: 0 })
                }
                None => Some(at(*declarations
                    .entry((name, op.meaning() == Meaning::Function))
                    .or_insert(position))),
            }
        };
        self.symbols.iter().enumerate().map(step).collect()
    }
}

impl Symbol<'_> {
    /// The body of a function, or the initialiser of a global, unless it is empty.
    pub fn body(self, module: &Module) -> Option<BodyId> {
        self.op.body.inner(self.op.op).filter(|&body| module.bodies[body].entry(Body::ROOT).is_some())
    }

    pub fn is_declaration(self, module: &Module) -> bool {
        self.body(module).is_none() && self.op.attr("value").or(self.op.attr("initial_value")).is_none()
    }

    /// Whether the symbol can satisfy a declaration. An inline copy of a library's function cannot.
    pub fn is_linkable(self, module: &Module) -> bool {
        !self.is_declaration(module) && self.op.linkage() != Linkage::AvailableExternally
    }
}

/// The ops of the file and of each module in it, with the body that holds each.
pub fn top_level_ops(module: &Module) -> impl Iterator<Item = (BodyId, OpRef<'_>)> {
    let is_table = |&body: &BodyId| module.owner(body).is_none_or(|owner| owner.meaning() == Meaning::Module);
    module.bodies.keys().filter(is_table).flat_map(move |table| {
        module.bodies[table].nested_ops(Body::ROOT).map(move |op| (table, module.view(table, op)))
    })
}

/// Turns single steps into final destinations, in linear time. A circle of aliases leads nowhere.
fn follow_chains(mut steps: Vec<Option<Destination>>) -> Vec<Option<Destination>> {
    let mut is_visited = vec![false; steps.len()];
    let mut chain = Vec::new();
    for first in 0..steps.len() {
        // Each step on the way is taken out, so that a circle comes back to a `None`.
        let mut position = first;
        let mut end = loop {
            let was_visited = std::mem::replace(&mut is_visited[position], true);
            match steps[position] {
                Some(Destination { symbol: Some(next), distance }) if !was_visited && next != position => {
                    steps[position] = None;
                    chain.push((position, distance));
                    position = next;
                }
                end => break end,
            }
        };
        while let Some((position, distance)) = chain.pop() {
            end = end.map(|end| Destination { distance: end.distance.wrapping_add(distance), ..end });
            steps[position] = end;
        }
    }
    steps
}
