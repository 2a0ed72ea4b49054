//! What is left in the machine code of the parallel copy on each edge, once registers are allocated.

use phiground_ir::budget::Meter;
use phiground_ir::limits::{MAX_FUNCTION_OPERANDS, MAX_LIVE_INS};
use phiground_ir::{BodyId, Edge, Module};
use rustc_hash::FxHashMap;

use crate::print::Printer;
use crate::regalloc::Allocator;
use crate::size::Meters;
use crate::{CompilationUnit, Options, compile_function};

/// The instructions that each edge of one function takes, apart from jumps.
#[derive(Clone, Debug, Default)]
pub struct EdgeMoves(FxHashMap<Edge, Vec<String>>);

impl EdgeMoves {
    /// The instructions of an edge, such as `movl %esi, %eax`, in the order of the listing. An edge has none if
    /// the allocator put each value where the edge's target expects it.
    pub fn of(&self, edge: Edge) -> &[String] {
        self.0.get(&edge).map_or(&[], Vec::as_slice)
    }
}

/// Compiles only the function that has this body, as [`compile`](crate::compile) would, and returns the moves of
/// its edges. Returns `None` if the back end refuses the function.
pub fn edge_moves(module: &Module, body: BodyId, options: &Options) -> Option<EdgeMoves> {
    let unit = CompilationUnit::new(module, options).ok()?;
    // A function comes before its C wrapper, which has the same body.
    let definition = unit.symbols.functions(module).into_iter().find(|definition| definition.body == body)?;
    let mut meters =
        Meters { operands: Meter::new(MAX_FUNCTION_OPERANDS), live_ins: Meter::new(MAX_LIVE_INS) };
    let code = compile_function(&unit, definition, &mut Allocator::default(), &mut meters).ok()?;
    Some(EdgeMoves(Printer::new(&unit).edge_instructions(definition, &code.function, &code.frame)))
}
