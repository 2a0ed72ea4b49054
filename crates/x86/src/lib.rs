//! The x86-64 back end: System V, position independent, as text for the GNU assembler.
//!
//! Each function goes through these steps, on the IR of [`machine`]:
//!
//! | Step | What it does |
//! | --- | --- |
//! | [`select`] | Turns each op into calls of the instruction builder, [`build`] |
//! | [`optimise`] | Orders the blocks, removes dead code, spills in crowded functions, hoists code out of loops and folds loads |
//! | [`regalloc`] | Gives each virtual register a physical register or a spill slot |
//! | [`post_regalloc`] | Shortens instructions, lays out the frame and writes the jumps |
//! | [`print`] | Writes the text and its source map |
//!
//! [`attributes`] decides what is honoured and what is refused, and [`portability`] which calls are right in IR that
//! was made for another target.
//! [`schedule`] takes the functions through these steps, and holds them to the limits on their [`size`].

mod attributes;
mod build;
mod edge_moves;
mod machine;
mod majority;
mod optimise;
mod portability;
mod post_regalloc;
mod print;
mod regalloc;
mod schedule;
mod select;
mod size;
mod symbols;
mod target;

use phiground_ir::budget;
use phiground_ir::limits::MAX_TEXT_OPERANDS;
use phiground_ir::{BodyId, Diagnostic, Listing, Module, OpRef};
use rustc_hash::FxHashMap;

use crate::attributes::Attributes;
use crate::attributes::module::ModuleRequests;
pub use crate::edge_moves::{EdgeMoves, edge_moves};
use crate::post_regalloc::Frame;
use crate::print::{Printer, Section, Sections};
use crate::regalloc::Allocator;
use crate::schedule::NotCompiled;
use crate::select::ValueReprs;
use crate::symbols::{Symbol, Symbols};
use crate::target::Target;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Syntax {
    #[default]
    Att,
    Intel,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub syntax: Syntax,
    /// Whether to fill in the listing's map, and to remark on the constants in loops.
    pub source_map: bool,
    /// Whether constants that need a register get it before their loop.
    pub loop_constants: bool,
    /// Whether regalloc2's checker proves each allocation right. The check is slow, so by default only debug
    /// builds run it.
    pub check_allocation: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            syntax: Syntax::Att,
            source_map: false,
            loop_constants: true,
            check_allocation: cfg!(debug_assertions),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Assembly {
    pub listing: Listing,
    pub instructions: usize,
    /// How many instructions have a memory operand, or push or pop.
    pub memory_accesses: usize,
    /// An error for each function or global that is left out, and remarks.
    pub diagnostics: Vec<Diagnostic>,
    /// For each function that is left out, the position of its error in `diagnostics`. Empty without a source map.
    pub refusals: FxHashMap<BodyId, usize>,
}

/// What is left of the limit on the machine code of a text.
pub type Budget = budget::Budget<MAX_TEXT_OPERANDS>;

/// Compiles a verified module whose structured control flow has been lowered to blocks. A function that still has
/// a region is refused.
pub fn compile(module: &Module, options: &Options) -> Assembly {
    compile_within(module, options, &mut Budget::default())
}

/// Like [`compile`], for one of several modules that come from one text and so share its limit.
pub fn compile_within(module: &Module, options: &Options, budget: &mut Budget) -> Assembly {
    let unit = match CompilationUnit::new(module, options) {
        Ok(unit) => unit,
        Err(error) => return Assembly { diagnostics: vec![error], ..Assembly::default() },
    };
    let mut printer = Printer::new(&unit);
    printer.begin();
    schedule::compile_functions(&unit, &mut printer, budget);
    printer.end()
}

/// A module, with the tables that all of its functions share.
struct CompilationUnit<'a> {
    module: &'a Module,
    requests: ModuleRequests<'a>,
    symbols: Symbols,
    attributes: Attributes,
    sections: Sections,
    reprs: ValueReprs,
    target: Target,
    options: &'a Options,
}

impl<'a> CompilationUnit<'a> {
    /// Fails if the module is for a target that x86-64 cannot stand in for.
    fn new(module: &'a Module, options: &'a Options) -> Result<Self, Diagnostic> {
        let requests = ModuleRequests::of(module);
        let target = Target::of(module, requests.is_for_shared_object())?;
        let symbols = Symbols::new(module, &target);
        let attributes = Attributes::new(module, &symbols);
        let sections = Sections::new(module, &symbols, &target);
        let reprs = ValueReprs::new(&module.context);
        Ok(Self { module, requests, symbols, attributes, sections, reprs, target, options })
    }
}

/// A function that has a body.
#[derive(Clone, Copy)]
struct Definition<'a> {
    /// The function's index in the listing, which makes its labels unique: the 3 of `.L3_loop`.
    number: usize,
    symbol: Symbol,
    op: OpRef<'a>,
    body: BodyId,
    /// The function that this one calls, if this is only that function's wrapper for C.
    wraps: Option<Symbol>,
}

/// A function that is ready to be printed.
struct MachineCode {
    function: machine::Function,
    frame: Frame,
    section: Section,
    remarks: Vec<Diagnostic>,
}

fn compile_function(
    unit: &CompilationUnit,
    definition: Definition,
    allocator: &mut Allocator,
    meters: &mut size::Meters,
) -> Result<MachineCode, NotCompiled> {
    let section = unit.sections.place(definition.symbol, definition.op, &[]);
    let section = section.map_err(|what| select::unsupported(definition.op, &what))?;
    let mut function = select::select(unit, definition, meters.operands.left())?;
    let remarks = optimise::run(&mut function, unit, &mut meters.live_ins)?;
    size::measure(&function, meters)?;
    let refuse = |reason: &str| select::refusal(definition.op, definition.op.span(), reason);
    let spills =
        allocator.allocate(&mut function, unit.options.check_allocation).map_err(|reason| refuse(&reason))?;
    let frame = post_regalloc::run(&mut function, spills, unit.options).map_err(refuse)?;
    Ok(MachineCode { function, frame, section, remarks })
}
