//! The versions of one program that grading looks at: as written, lowered to blocks, and promoted. Ids are
//! stable, so an op, a block or an edge has the same id in all of them.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use phiground_ir::{Body, BodyId, Contents, Meaning, Module, Op, Run, Span};
use phiground_passes::Log;

use crate::running::entries::{Entry, Program};
use crate::running::pairing::Side;

pub struct ProgramVersions<'a> {
    /// The program with its structured ops lowered to blocks. The trials run this version.
    pub side: Side<'a>,
    /// The module of each section as it was written.
    written: Vec<Module>,
    /// The lowered modules after each kind of promotion. They are made when first needed.
    promoted: [OnceCell<Vec<Module>>; 2],
    /// The written modules after `mem2reg`, which are made when first needed too.
    promoted_as_written: OnceCell<Vec<Module>>,
    pub symbols: BTreeMap<String, Vec<Symbol>>,
}

#[derive(Clone, Copy)]
pub enum Promotion {
    /// `mem2reg` alone.
    WholeSlots,
    /// `sroa`, and then `mem2reg`.
    SplitSlots,
}

/// A function, a global or an alias, in terms that can be compared between two programs.
pub struct Symbol {
    pub span: Span,
    pub is_variable: bool,
    /// The contents of a global, or whether a function is defined.
    description: String,
}

impl<'a> ProgramVersions<'a> {
    pub fn new(text: &'a str, mut program: Program) -> Self {
        let written: Vec<Module> = program.sections.iter().map(|section| section.module.clone()).collect();
        let mut symbols = BTreeMap::new();
        for module in program.sections.iter_mut().map(|section| &mut section.module) {
            collect_symbols(module, &mut symbols);
            for id in module.functions().map(|(_, id)| id).collect::<Vec<_>>() {
                phiground_passes::flatten(&mut module.context, &mut module.bodies[id]);
            }
        }
        Self {
            side: Side::new(text, program),
            written,
            promoted: Default::default(),
            promoted_as_written: OnceCell::new(),
            symbols,
        }
    }

    pub fn written(&self, entry: &Entry) -> &Module {
        &self.written[entry.section]
    }

    pub fn promoted(&self, entry: &Entry, promotion: Promotion) -> &Module {
        let passes: &[&str] = match promotion {
            Promotion::WholeSlots => &["mem2reg"],
            Promotion::SplitSlots => &["sroa", "mem2reg"],
        };
        let modules = self.promoted[promotion as usize].get_or_init(|| {
            self.side.program.sections.iter().map(|section| after_passes(&section.module, passes)).collect()
        });
        &modules[entry.section]
    }

    /// Whether our `mem2reg` promotes a slot with the program's regions left as they are.
    pub fn is_promotable(&self, entry: &Entry, alloca: Op) -> bool {
        let promote = |module| after_passes(module, &["mem2reg"]);
        let module = if self.written(entry).context.language.has_regions {
            let modules = self.promoted_as_written.get_or_init(|| self.written.iter().map(promote).collect());
            &modules[entry.section]
        } else {
            // Without regions, the version that the proof needs serves here too.
            self.promoted(entry, Promotion::WholeSlots)
        };
        module.bodies[entry.body].block_of(alloca).is_none()
    }

    /// Whether each name that both programs have stands for the same thing in both, and `other` has all our
    /// variables. A variable that no function names can still matter, as the list of constructors does.
    pub fn agrees_on_symbols(&self, other: &Self) -> bool {
        let is_lost = |(name, symbols): (&String, &Vec<Symbol>)| {
            symbols.iter().any(|symbol| symbol.is_variable) && !other.symbols.contains_key(name)
        };
        !self.symbols.iter().any(is_lost)
            && self.symbols.iter().all(|(name, own)| {
                let others = other.symbols.get(name).into_iter().flatten();
                own.iter().zip(others).all(|(own, others)| own.description == others.description)
            })
    }
}

pub fn after_passes(module: &Module, names: &[&str]) -> Module {
    let mut module = module.clone();
    let mut log = Log::default();
    for pass in names.iter().filter_map(|name| phiground_passes::find(name)) {
        (pass.run)(&mut module, &mut log);
    }
    module
}

fn collect_symbols(module: &Module, symbols: &mut BTreeMap<String, Vec<Symbol>>) {
    for (table, body) in module.bodies.iter() {
        for op in body.nested_ops(Body::ROOT).map(|op| module.view(table, op)) {
            let description = match op.meaning() {
                Meaning::Function => {
                    match body.inner(op.op).and_then(|id| module.bodies[id].entry(Body::ROOT)) {
                        Some(_) => "a definition".into(),
                        None => "a declaration".into(),
                    }
                }
                Meaning::Global | Meaning::SymbolAlias => {
                    format!("read-only: {}, {}", op.is_read_only(), describe_contents(module, table, op.op))
                }
                _ => continue,
            };
            let is_variable = op.meaning() == Meaning::Global && !op.is_read_only();
            let name = op.text("sym_name").unwrap_or_default();
            symbols.entry(name.into()).or_default().push(Symbol {
                span: op.span(),
                is_variable,
                description,
            });
        }
    }
}

/// The initial value of a global, with the names of symbols spelt out, since their ids differ between
/// programs.
fn describe_contents(module: &Module, table: BodyId, global: Op) -> String {
    let describe = |run: &Run| match *run {
        Run::Address { symbol, offset, relative_to, size } => {
            format!(
                "{:?}",
                (&module.context[symbol], offset, relative_to.map(|name| &module.context[name]), size)
            )
        }
        _ => format!("{run:?}"),
    };
    match module.initial_contents(table, global) {
        Contents::Runs(runs) => runs.iter().map(describe).collect(),
        other => format!("{other:?}"),
    }
}
