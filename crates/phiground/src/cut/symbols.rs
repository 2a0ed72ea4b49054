//! Removing the functions and globals that one function does not need.
//!
//! The search goes by name and takes no account of nested modules, so it may keep too much but never too little.

use phiground_ir::analysis::Mentions;
use phiground_ir::dialects::{func, llvm};
use phiground_ir::{Attr, AttrKind, Body, BodyId, Context, Meaning, Module, Name, Op, OpRef};
use phiground_syntax::tac;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::outline::top_level_ops;

/// The attributes that only a function with a body may have.
const OF_DEFINITIONS: &[&str] = &[
    "linkage",
    "llvm.linkage",
    "comdat",
    "ll.comdat",
    "personality",
    "ll.metadata",
    "ll.details",
    "function_entry_count",
];

/// How much of a symbol has to stay. The difference matters only for a function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Declaration,
    Definition,
}

#[derive(Clone, Copy)]
struct Mention {
    name: Name,
    need: Need,
}

pub fn keep_needed(module: &mut Module, function: BodyId) {
    let needs = find_needs(module, function);
    for (table, op) in Vec::from_iter(top_level_ops(module)) {
        let view = module.view(table, op);
        let inner = view.body.inner(op);
        let need = match view.symbol_name() {
            _ if view.meaning() == Meaning::Module || view.body.parent(op).is_some() => continue,
            Some(name) => needs.get(&name).copied(),
            // An op such as a list of constructors goes, since the symbols that it lists do.
            None if view.results().is_empty()
                && !mentions_of(module, table, op, Need::Definition).is_empty() =>
            {
                None
            }
            None => continue,
        };
        match (need, inner) {
            (None, Some(body)) => module.remove_function(body),
            (None, None) => module.bodies[table].remove(op),
            (Some(Need::Declaration), Some(body)) if is_definition(module, view) => {
                declare(module, table, op, body)
            }
            (Some(_), _) => {}
        }
    }
    remove_empty_comdats(module);
}

/// MLIR refuses an `llvm.comdat` that is printed with no selector in it.
fn remove_empty_comdats(module: &mut Module) {
    for body in Vec::from_iter(module.bodies.keys()) {
        let is_comdat = module.owner(body).is_some_and(|owner| owner.def() == &llvm::COMDAT);
        if is_comdat && module.bodies[body].nested_ops(Body::ROOT).next().is_none() {
            module.remove_function(body);
        }
    }
}

fn find_needs(module: &Module, function: BodyId) -> FxHashMap<Name, Need> {
    let mut by_name = FxHashMap::<Name, Vec<(BodyId, Op)>>::default();
    for (table, op) in top_level_ops(module) {
        if let Some(name) = module.view(table, op).symbol_name() {
            by_name.entry(name).or_default().push((table, op));
        }
    }
    let root = module.owner(function).and_then(OpRef::symbol_name);
    let mut pending = Vec::from_iter(root.map(|name| Mention { name, need: Need::Definition }));
    add_text(&module.context, &module.llvm.footer, Need::Declaration, &mut pending);
    let mut needs = FxHashMap::default();
    while let Some(Mention { name, need }) = pending.pop() {
        if needs.get(&name) < Some(&need) {
            needs.insert(name, need);
            for &(table, op) in by_name.get(&name).into_iter().flatten() {
                pending.extend(mentions_of(module, table, op, need));
            }
        }
    }
    needs
}

/// The symbols that are named by as much of a top-level op as `need` keeps.
fn mentions_of(module: &Module, table: BodyId, op: Op, need: Need) -> Vec<Mention> {
    let context = &module.context;
    let header = module.view(table, op);
    let becomes_declaration = need == Need::Declaration && is_definition(module, header);
    let own = header.body.attributes(op).iter();
    let mut attributes: Vec<Attr> = own
        .filter(|attribute| !becomes_declaration || !OF_DEFINITIONS.contains(&&context[attribute.name]))
        .map(|attribute| attribute.value)
        .collect();
    let mut bodies = if becomes_declaration { Vec::new() } else { Vec::from_iter(header.body.inner(op)) };
    while let Some(body) = bodies.pop().map(|id| &module.bodies[id]) {
        for op in body.nested_ops(Body::ROOT) {
            attributes.extend(body.attributes(op).iter().map(|attribute| attribute.value));
            bodies.extend(body.inner(op));
        }
    }

    // An alias and an ifunc must lead to a definition.
    let points_at_code = header.meaning() == Meaning::SymbolAlias || header.def() == &llvm::IFUNC;
    let need = if points_at_code { Need::Definition } else { Need::Declaration };
    let mut mentions = Vec::new();
    let mut seen = FxHashSet::default();
    while let Some(attribute) = attributes.pop() {
        match &context[attribute] {
            _ if !seen.insert(attribute) => {}
            AttrKind::Symbol(path) => mentions.extend(path.iter().map(|&name| Mention { name, need })),
            AttrKind::String(text) | AttrKind::Opaque { text, .. } => {
                add_text(context, &context[*text], need, &mut mentions)
            }
            AttrKind::Array(items) => attributes.extend(items),
            AttrKind::Dictionary(entries) => attributes.extend(entries.iter().map(|entry| entry.value)),
            _ => {}
        }
    }
    mentions
}

fn add_text(context: &Context, text: &str, need: Need, mentions: &mut Vec<Mention>) {
    // The address of a block needs the function's blocks.
    let need = if text.contains("blockaddress") { Need::Definition } else { need };
    mentions.extend(Mentions::in_text(context, text).map(|name| Mention { name, need }));
}

/// Whether the op is a function with a body that a declaration could stand in for.
fn is_definition(module: &Module, op: OpRef) -> bool {
    let has_blocks = op.body.inner(op.op).is_some_and(|body| module.bodies[body].entry(Body::ROOT).is_some());
    op.meaning() == Meaning::Function && has_blocks && !tac::is_runtime(op)
}

/// Turns a function into a declaration.
fn declare(module: &mut Module, table: BodyId, function: Op, body: BodyId) {
    module.clear_body(body);
    let context = &mut module.context;
    let table = &mut module.bodies[table];
    for key in OF_DEFINITIONS {
        table.remove_attribute(function, context.name(key));
    }
    if table.def(function) == &func::FUNC {
        let private = context.string_attr(b"private");
        table.set_attribute(function, context.named_attr("sym_visibility", private));
    }
}
