//! Which op each `@name` means.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use crate::{Body, BodyId, Meaning, Module, Name, Op};

pub struct Symbols {
    /// For each body, the nearest module around it, whose symbols it sees.
    tables: PrimaryMap<BodyId, BodyId>,
    definitions: FxHashMap<(BodyId, Name), Definition>,
}

struct Definition {
    op: Op,
    meaning: Meaning,
}

impl Symbols {
    /// Where two ops define one name, the first counts.
    pub fn new(module: &Module) -> Self {
        let mut symbols = Self { tables: PrimaryMap::new(), definitions: FxHashMap::default() };
        for (id, body) in &module.bodies {
            match body.owner {
                Some((outer, op)) if module.bodies[outer].meaning(op) != Meaning::Module => {
                    symbols.tables.push(symbols.tables[outer]);
                }
                _ => {
                    symbols.tables.push(id);
                    for op in body.nested_ops(Body::ROOT) {
                        if let Some(name) = module.view(id, op).symbol_name() {
                            symbols
                                .definitions
                                .entry((id, name))
                                .or_insert(Definition { op, meaning: body.meaning(op) });
                        }
                    }
                }
            }
        }
        symbols
    }

    /// The op that `name` means in the body `from`, and the module body that holds that op.
    pub fn resolve(&self, from: BodyId, name: Name) -> Option<(BodyId, Op)> {
        let table = self.tables[from];
        self.definitions.get(&(table, name)).map(|definition| (table, definition.op))
    }

    /// What kind of symbol `name` is in the body `from`: a function, a global, or something else.
    pub fn meaning(&self, from: BodyId, name: Name) -> Option<Meaning> {
        self.definitions.get(&(self.tables[from], name)).map(|definition| definition.meaning)
    }

    /// Every op that defines a symbol, with the module body that holds it, in no order.
    pub fn definitions(&self) -> impl Iterator<Item = (BodyId, Op)> {
        self.definitions.iter().map(|(&(table, _), definition)| (table, definition.op))
    }

    /// The names that the body `from` sees, in no order.
    pub fn visible(&self, from: BodyId) -> impl Iterator<Item = Name> {
        self.definitions.keys().filter(move |&&(table, _)| table == self.tables[from]).map(|&(_, name)| name)
    }
}
