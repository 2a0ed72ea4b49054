//! Compiling the functions of a module within the limits on their size.
//!
//! Small functions are compiled on all cores, a batch at a time. A function that turns out to be large is compiled
//! again on its own, so that only one takes much memory at a time.

use phiground_ir::budget::{Meter, OverLimit, with_commas};
use phiground_ir::limits::{MAX_FUNCTION_OPERANDS, MAX_LIVE_INS, MAX_TEXT_OPERANDS, OPS_PER_OPERAND};
use phiground_ir::{Body, Diagnostic};

use crate::print::Printer;
use crate::regalloc::Allocator;
use crate::size::Meters;
use crate::symbols::Symbol;
use crate::{Assembly, Budget, CompilationUnit, Definition, compile_function, select, size};

/// A batch ends once it has this many ops.
const BATCH_OPS: usize = 250_000;
/// The most operands that a small function has: in all, and for each of its ops.
const SMALL_OPERANDS: usize = 100_000;
const SMALL_OPERANDS_PER_OP: usize = 8;
/// Even a function with no ops counts as having this many, for its prologue and its name.
const LEAST_OPS: usize = 8;
/// Large functions leave this much of the budget to the small ones after them.
const RESERVED_FOR_SMALL: usize = MAX_TEXT_OPERANDS / 2;

/// The number of live-ins that count as one operand towards the limit on a text.
const LIVE_INS_PER_OPERAND: usize = 40;

/// Why a function is not compiled.
pub enum NotCompiled {
    Refused(Diagnostic),
    TooLarge,
}

impl From<Diagnostic> for NotCompiled {
    fn from(error: Diagnostic) -> Self {
        Self::Refused(error)
    }
}

impl From<OverLimit> for NotCompiled {
    fn from(OverLimit: OverLimit) -> Self {
        Self::TooLarge
    }
}

/// A function's part of the listing, and its size in operands.
struct Compiled {
    assembly: Assembly,
    /// The symbols that the function's exception table reaches through a pointer.
    pointed_at: Vec<Symbol>,
    size: usize,
}

/// Adds each function of the module to the listing, or else its refusal.
pub fn compile_functions(unit: &CompilationUnit, printer: &mut Printer, budget: &mut Budget) {
    let definitions = unit.symbols.functions(unit.module);
    let ops = |definition: &Definition| LEAST_OPS + unit.module.bodies[definition.body].op_count();
    let module_ops: usize = unit.module.bodies.values().map(Body::op_count).sum();
    let function_limit =
        MAX_FUNCTION_OPERANDS.saturating_sub(module_ops / OPS_PER_OPERAND).max(SMALL_OPERANDS);
    let mut rest = &definitions[..];
    while !rest.is_empty() {
        let mut batch_ops = 0;
        let last = rest.iter().position(|definition| {
            batch_ops += ops(definition);
            batch_ops >= BATCH_OPS
        });
        let batch;
        (batch, rest) = rest.split_at(last.map_or(rest.len(), |last| last + 1));
        let most = SMALL_OPERANDS.min(budget.left());
        let attempts = unit.module.map_in_parallel(batch, |allocator: &mut Allocator, definition| {
            let limit = most.min(SMALL_OPERANDS_PER_OP * ops(definition));
            attempt(unit, *definition, allocator, limit, limit * LIVE_INS_PER_OPERAND)
        });
        for (&definition, small) in batch.iter().zip(attempts) {
            let compiled = match small {
                Ok(compiled) if compiled.size <= budget.left() => compiled,
                _ => compile_large(unit, definition, function_limit, budget),
            };
            budget.spend(compiled.size);
            printer.pointed_at.extend(compiled.pointed_at);
            printer.append(definition, compiled.assembly);
        }
    }
}

fn compile_large(
    unit: &CompilationUnit,
    definition: Definition,
    function_limit: usize,
    budget: &mut Budget,
) -> Compiled {
    let spare = budget.left().saturating_sub(RESERVED_FOR_SMALL);
    let operands = function_limit.min(spare);
    let live_ins = MAX_LIVE_INS.min(spare * LIVE_INS_PER_OPERAND);
    attempt(unit, definition, &mut Allocator::default(), operands, live_ins).unwrap_or_else(|OverLimit| {
        budget.spend_in_vain(operands);
        let error = match (operands, live_ins) == (function_limit, MAX_LIVE_INS) {
            true => past_function_limit(definition, function_limit),
            false => past_text_limit(definition),
        };
        let mut printer = Printer::new(unit);
        printer.refuse(definition.symbol, error);
        Compiled { assembly: printer.assembly, pointed_at: Vec::new(), size: 0 }
    })
}

/// Compiles a function, or refuses it for what it contains, unless it has too many operands or live-ins.
fn attempt(
    unit: &CompilationUnit,
    definition: Definition,
    allocator: &mut Allocator,
    max_operands: usize,
    max_live_ins: usize,
) -> Result<Compiled, OverLimit> {
    let mut meters = Meters { operands: Meter::new(max_operands), live_ins: Meter::new(max_live_ins) };
    let mut printer = Printer::new(unit);
    printer.max_bytes = max_operands * size::BYTES_PER_OPERAND;
    match compile_function(unit, definition, allocator, &mut meters) {
        Ok(code) => {
            printer.function(definition, &code.section, &code.function, &code.frame);
            printer.assembly.diagnostics.extend(code.remarks);
        }
        Err(NotCompiled::Refused(error)) => printer.refuse(definition.symbol, error),
        Err(NotCompiled::TooLarge) => return Err(OverLimit),
    }
    let bytes = printer.assembly.listing.text.len();
    if bytes > printer.max_bytes {
        return Err(OverLimit);
    }
    let size = (bytes / size::BYTES_PER_OPERAND).max(meters.live_ins.used() / LIVE_INS_PER_OPERAND);
    Ok(Compiled {
        assembly: printer.assembly,
        pointed_at: printer.pointed_at,
        size: size.max(meters.operands.used()),
    })
}

fn past_function_limit(definition: Definition, limit: usize) -> Diagnostic {
    let [operands, live_ins] = [limit, MAX_LIVE_INS].map(with_commas);
    let reason = format!(
        "its machine code would pass the limit of {operands} operands, or of {live_ins} for its values times the \
         blocks that they are live into"
    );
    select::refusal(definition.op, definition.op.span(), &reason).help("split the function")
}

fn past_text_limit(definition: Definition) -> Diagnostic {
    let [all, large] = [MAX_TEXT_OPERANDS, MAX_TEXT_OPERANDS - RESERVED_FOR_SMALL].map(with_commas);
    let reason = format!("too little is left of the limit of {all} operands for the machine code of a text");
    select::refusal(definition.op, definition.op.span(), &reason).help(format!(
        "large functions may use only the first {large}; compile this one in a text of its own"
    ))
}
