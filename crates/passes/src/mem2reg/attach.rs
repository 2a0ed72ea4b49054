//! Making the planned values part of the IR. Ops and blocks grow in place: nothing is rebuilt.
//!
//! Until now, the [`Plan`]'s values have had no definition. A *merge* is a φ: it becomes an argument of a
//! block, a result of a structured op, or both for a loop. Its *inputs* become arguments of edges or operands
//! of ops. A slot's *unwritten* value, which it holds before any store, becomes an undef or a poison.

use phiground_ir::dialects::{arith, llvm, scf, ub};
use phiground_ir::{Attr, AttrKind, Body, Context, Label, Meaning, Op, Signedness, Type, TypeKind, Value};

use super::plan::{OperandSource, Plan, PlannedMerge};
use super::{Policy, Unit, rewrite};
use crate::slots::{self, Slot, Slots};

pub(super) fn run(policy: Policy, slots: &Slots, plan: &Plan, unit: &mut Unit) {
    values(slots, plan, unit.context, unit.body);
    match policy {
        Policy::Thorough => {
            plan.promoted().for_each(|id| slots::discard(&slots.all[id as usize], &slots.uses[id], unit.body))
        }
        Policy::Strict => start_as_zero(plan, unit.context, unit.body),
    }
}

/// Adds the needed merges with their operands, and the values of unwritten slots.
pub(super) fn values(slots: &Slots, plan: &Plan, context: &Context, body: &mut Body) {
    for id in plan.promoted().filter(|&id| plan.needs_unwritten[id as usize]) {
        define_unwritten(&slots.all[id as usize], plan.unwritten(id), body);
    }
    for merges in plan.merges.chunk_by(|a, b| a.slot == b.slot) {
        let variables = rewrite::variables(&slots.uses[merges[0].slot], context, body);
        merges.iter().filter(|merge| merge.is_needed).for_each(|merge| define_merge(merge, &variables, body));
    }
    for input in plan.inputs.iter().filter(|input| plan.merges[input.merge as usize].is_needed) {
        let value = body.resolve(input.value);
        match input.source {
            OperandSource::Edge(edge) => body.add_edge_argument(edge, value),
            OperandSource::Operands(op) => body.add_operand(op, value),
            OperandSource::MissingElse(op) => {
                let exit = yield_of_else(op, body);
                body.add_operand(exit, value);
            }
        }
    }
}

/// Defines the value that a slot holds before any store. The definition goes in the region's entry block, since it
/// must dominate every merge that takes it, even a merge before an alloca that is in a loop.
fn define_unwritten(slot: &Slot, value: Value, body: &mut Body) {
    // A bit-field store merges into the old value, and poison would spread to the bits just written.
    let def = if slot.is_memref { &ub::POISON } else { &llvm::UNDEF };
    let op = body.create_op(def, &[], &[], body.span(slot.alloca));
    body.insert_before(slot.alloca, op);
    body.attach_result(op, value);
    body.set_inline(op, true);
    body.set_temporary(op, true);
    let block = body.block_of(op).filter(|&block| body.block_index(block) != 0);
    if let Some(entry) = block.and_then(|block| body.entry(body.region_of(block)?)) {
        body.remove(op);
        body.prepend(entry, op);
    }
}

/// Under the strict policy, an unwritten slot holds zero if its type has one.
fn start_as_zero(plan: &Plan, context: &mut Context, body: &mut Body) {
    for value in plan.promoted().map(|id| plan.unwritten(id)) {
        if let Some(op) = body.defining_op(value)
            && let Some(zero) = zero(body.type_of(value), context)
        {
            body.set_def(op, &arith::CONSTANT);
            body.set_attribute(op, context.named_attr("value", zero));
        }
    }
}

/// The attribute for a zero of this type, if `arith.constant` can make one.
fn zero(ty: Type, context: &mut Context) -> Option<Attr> {
    let is_number = |ty: Type| match context[ty] {
        TypeKind::Int { signedness, .. } => signedness == Signedness::Signless,
        _ => [Type::INDEX, Type::F32, Type::F64].contains(&ty),
    };
    let kind = match context[ty] {
        TypeKind::Float(_) if is_number(ty) => AttrKind::Float { bits: 0, ty },
        TypeKind::Float(_) => return Some(context.opaque_attr("0.000000e+00", Some(ty))),
        TypeKind::Vector { element, .. } if is_number(element) => AttrKind::Dense { ty, values: [0].into() },
        _ if is_number(ty) => AttrKind::Int { value: 0, ty },
        _ => return None,
    };
    Some(context.intern_attr(kind))
}

/// Adds the merge to its block or its op, with a debug record for each source variable of its slot.
fn define_merge(merge: &PlannedMerge, variables: &[Op], body: &mut Body) {
    if let Some(argument) = merge.argument {
        body.attach_argument(merge.site.block, argument);
        for &variable in variables {
            let record = body.create_debug_value(variable, argument);
            // A landing pad must stay the first instruction of its block, so the record goes after it.
            let is_no_code = |op: &Op| body.meaning(*op).is_constant() || body.meaning(*op).is_debug_record();
            let first = body.ops(merge.site.block).find(|op| !is_no_code(op));
            match first.filter(|&op| body.meaning(op) == Meaning::Pad) {
                Some(pad) => body.insert_after(pad, record),
                None => body.prepend(merge.site.block, record),
            }
        }
    }
    if let Some((result, op)) = merge.result.zip(merge.site.op) {
        body.attach_result(op, result);
        for &variable in variables {
            let record = body.create_debug_value(variable, result);
            body.insert_after(op, record);
        }
    }
}

/// The terminator of the `else` of an `if`, made on first use.
fn yield_of_else(op: Op, body: &mut Body) -> Op {
    let region = body.regions(op)[1];
    let span = body.span(op);
    body.entry(region).and_then(|block| body.last_op(block)).unwrap_or_else(|| {
        let block = body.create_block(Label::None, span);
        let exit = body.create_op(&scf::YIELD, &[], &[], span);
        body.append_block(region, block);
        body.append(block, exit);
        exit
    })
}
