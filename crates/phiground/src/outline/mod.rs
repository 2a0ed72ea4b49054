//! What a reader needs to find the way round a large text: its functions, the names behind its mangled symbols, and
//! the parts that are worth hiding.

mod authorship;
pub mod folds;
pub mod marks;

use indexmap::IndexMap;
use phiground_ir::debug_info::DebugInfo;
use phiground_ir::{Body, BodyId, Meaning, Module, Op, OpRef};
use phiground_syntax::tac;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

pub use folds::{Fold, FoldKind, Folds};

use crate::demangle::{SymbolName, demangle};
use crate::positions::IndexRange;
use crate::variables::SourceName;
use authorship::Authorship;

/// A function that has a body.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct FunctionOutline {
    /// The symbol as the input spells it, with its sigil.
    pub symbol: String,
    /// The demangled name with its parameters, or else the symbol without its sigil.
    pub name: String,
    /// The name without generic arguments and parameters.
    pub short_name: String,
    /// Whether the function comes from a library or from the compiler, and not from the user.
    pub is_library: bool,
    /// Where debug information says that the function is defined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<SourceName>,
    /// How LLVM's own passes would treat the whole function differently, if they would.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub llvm: Option<&'static str>,
    pub kept: usize,
    pub promoted: usize,
    /// The function's verdicts, as positions in the report's `slots`.
    pub slots: IndexRange,
    /// The line of the input on which the function starts.
    pub line: u32,
    pub input: IndexRange,
    /// Absent if a pass has removed the function.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ir: Option<IndexRange>,
    /// The function's code, or the comment that stands in for a function that the back end refuses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub asm: Option<IndexRange>,
    /// The back end's refusal of the function, as a position in `codegen.diagnostics`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<usize>,
}

/// The functions and symbols of one module.
#[derive(Default)]
pub struct Outline {
    /// The functions in the order of the text. Their counts and places are still to be filled in.
    pub functions: IndexMap<BodyId, FunctionOutline, FxBuildHasher>,
    /// The name of each mangled symbol, of declarations and globals too.
    pub symbols: IndexMap<String, SymbolName, FxBuildHasher>,
}

impl Outline {
    pub fn collect<'a>(module: &'a Module, debug_info: &DebugInfo<'a>) -> Self {
        let mut outline = Self::default();
        for symbol in top_level_ops(module).filter_map(|(table, op)| module.view(table, op).text("sym_name"))
        {
            outline.symbols.extend(demangle(symbol).map(|name| (symbol.to_owned(), name)));
        }
        let authorship = Authorship::new(module, &outline);
        for (function, body) in definitions(module) {
            let Some(symbol) = function.symbol_name() else { continue };
            let SymbolName { name, short_name } = outline.name_of(&module.context[symbol]);
            let is_skipped_by_llvm = function.is_optnone() && module.context.language.keeps_llvm_text;
            let info = FunctionOutline {
                symbol: module.context.show_symbol(symbol),
                is_library: authorship.is_library(function, &short_name, debug_info),
                source: debug_info.line_of(function).map(|line| SourceName::new(&short_name, Some(line))),
                llvm: is_skipped_by_llvm
                    .then_some("LLVM's opt would skip this function, since it is optnone"),
                name,
                short_name,
                ..FunctionOutline::default()
            };
            outline.functions.insert(body, info);
        }
        outline
    }

    /// The demangled name of a symbol, or else the symbol itself.
    fn name_of(&self, symbol: &str) -> SymbolName {
        let plain = || SymbolName { name: symbol.into(), short_name: symbol.into() };
        self.symbols.get(symbol).cloned().unwrap_or_else(plain)
    }
}

/// The functions that the text gives a body.
fn definitions(module: &Module) -> impl Iterator<Item = (OpRef<'_>, BodyId)> {
    module.functions().filter(|&(function, body)| {
        module.bodies[body].entry(Body::ROOT).is_some() && !tac::is_runtime(function)
    })
}

/// The ops of the file and of the modules within it, each with the body that holds it.
pub fn top_level_ops(module: &Module) -> impl Iterator<Item = (BodyId, Op)> {
    let is_table = |&body: &BodyId| module.owner(body).is_none_or(|owner| owner.meaning() == Meaning::Module);
    let tables = module.bodies.keys().filter(is_table);
    tables.flat_map(|table| module.bodies[table].nested_ops(Body::ROOT).map(move |op| (table, op)))
}
