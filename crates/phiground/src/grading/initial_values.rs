//! The values that variables have on entry, in TAC without a `func` line.
//!
//! `while n > 0 { n = n - 1 }` assigns `n`, so `n` is no parameter and starts undefined, and no trial gets
//! past the test. A textbook takes it for an input, and calls its first value `n₀`. Where a submission does
//! so too, the original gets that parameter for the time of its grading.

use phiground_ir::dialects::memref;
use phiground_ir::{Body, Label, Meaning, Module, Op, Type};
use rustc_hash::FxHashSet;

use super::partners;
use crate::running::entries::{Entry, Program};
use crate::running::pairing::{CANDIDATE, ORIGINAL, Side, partners_by_name};

/// The original with a parameter for each variable whose first value the submission reads, if there is any.
pub fn original_with_inputs(sides: [&Side; 2], strict: bool) -> Option<Program> {
    let original = sides[ORIGINAL];
    let (entry, partner) = partners(sides).into_iter().find(|(entry, _)| original.is_headerless(entry))?;
    let partner = partner.filter(|partner| sides[CANDIDATE].has_variables(partner))?;
    let body = original.body(&entry);
    let slots = slots_read_before_stores(body);
    // The span of a slot is the first mention of its variable.
    let name_of = |alloca: Op| &original.text[body.span(alloca).range()];

    let mut names = original.parameter_names(&entry);
    let parameter_count = names.len();
    names.extend(slots.iter().map(|&alloca| name_of(alloca).into()));
    let partners = partners_by_name(&names, &sides[CANDIDATE].parameter_names(&partner));
    let inputs: Vec<Op> = slots
        .iter()
        .zip(&partners[parameter_count..])
        .filter_map(|(&alloca, partner)| partner.and(Some(alloca)))
        .collect();
    if inputs.is_empty() {
        return None;
    }
    let mut program = Program::read(original.text, None, strict).ok()?;
    for alloca in inputs {
        add_parameter(&mut program.sections[entry.section].module, &entry, alloca, name_of(alloca))?;
    }
    Some(program)
}

/// The slots that are live on entry, in the order of the text.
fn slots_read_before_stores(body: &Body) -> Vec<Op> {
    let Some(start) = body.entry(Body::ROOT) else { return Vec::new() };
    let is_live = |alloca: Op| {
        let slot = body.result(alloca);
        let mut pending = vec![start];
        let mut seen = FxHashSet::default();
        while let Some(block) = pending.pop() {
            match body.ops(block).find(|&op| body.operands(op).contains(&slot)) {
                Some(access) if body.meaning(access) == Meaning::Load => return true,
                Some(_) => {}
                None => pending.extend(
                    body.exits(block).iter().map(|&edge| body.target(edge)).filter(|&next| seen.insert(next)),
                ),
            }
        }
        false
    };
    body.ops(start).filter(|&op| body.meaning(op) == Meaning::Alloca && is_live(op)).collect()
}

/// Gives the function one more parameter, which it stores in the slot at once.
fn add_parameter(module: &mut Module, entry: &Entry, alloca: Op, name: &str) -> Option<()> {
    let context = &mut module.context;
    let body = &mut module.bodies[entry.body];
    let start = body.entry(Body::ROOT)?;
    let span = body.span(alloca);
    let parameter = body.add_argument(start, Type::I64);
    body.set_label(parameter, Label::Text(context.name(name)));
    body.set_value_span(parameter, span);
    let store = body.create_op(&memref::STORE, &[parameter, body.result(alloca)], &[], span);
    body.insert_after(alloca, store);

    let signature = context.function_type(&vec![Type::I64; body.arguments(start).len()], &[Type::I64]);
    let signature = context.type_attr(signature);
    let (outer, function) = body.owner?;
    module.bodies[outer].set_attribute(function, context.named_attr("function_type", signature));
    Some(())
}
