//! The sweep phase: removing all that the [`Marking`] does not keep.
//!
//! A dead op is removed whole. An op that stays is *trimmed*: it loses its dead results and block arguments,
//! and the operands that were passed to those. A *mask* says, for each position of such a list, whether the
//! item stays. Operands are trimmed before the values that receive them, because their mask is read off those
//! values.

use phiground_ir::table::DebugRecord;
use phiground_ir::{
    AttrKind, Block, Body, BodyId, Context, Meaning, Module, Op, Step, Type, TypeKind, Value, Walk,
};

use super::marking::{Marking, receivers};
use super::signatures::Signatures;
use crate::Log;
use crate::driver::Unit;

/// Removes the dead ops, arguments and results of the whole module, and counts them in the log.
pub(super) fn dead_parts(module: &mut Module, signatures: &Signatures, marking: &Marking, log: &mut Log) {
    let mut removal = Removal { marking, tally: RemovalCounts::default() };
    let masks: Vec<_> = (module.bodies.keys())
        .map(|id| signatures.may_change(module, id).then(|| SignatureMask::new(module, marking, id)))
        .collect();
    let mask_of = |id: BodyId| masks[id.as_u32() as usize].as_ref();
    for id in module.bodies.keys() {
        let mut walk = Walk::new(Body::ROOT);
        let mut records = Vec::new();
        while let Some(step) = walk.next(&module.bodies[id]) {
            let callee = match step {
                Step::Op(op) => signatures.callee(module, id, module.view(id, op)).and_then(mask_of),
                _ => None,
            };
            let context = &mut module.context;
            let body = &mut module.bodies[id];
            match step {
                Step::Op(op) if !marking.keeps_op(id, op) => removal.remove_op(context, body, op),
                Step::Op(op) => {
                    removal.trim_passed_values(id, body, op);
                    // The three masks are those of the function that the op calls, that it is in, and that it
                    // defines.
                    match (body.meaning(op), callee, mask_of(id), body.inner(op).and_then(mask_of)) {
                        (Meaning::Debug(_), ..) => records.push(op),
                        (_, Some(callee), ..) => callee.fit_call(context, body, op),
                        (Meaning::Return, _, Some(own), _) => trim_operands(body, op, 0, &own.results),
                        (.., Some(defined)) => defined.fit_function(context, body, op, &mut removal.tally),
                        _ => {}
                    }
                }
                Step::LeaveOp(op) => removal.trim_region_op(id, context, body, op),
                _ => {}
            }
        }
        let body = &mut module.bodies[id];
        for (position, block) in body.blocks(Body::ROOT).to_vec().into_iter().enumerate() {
            let removed = removal.trim_arguments(id, body, block);
            let tally = &mut removal.tally;
            *if position == 0 { &mut tally.function_arguments } else { &mut tally.block_arguments } +=
                removed;
        }
        records.into_iter().for_each(|record| update_record(record, body));
    }
    removal.tally.report(log);
}

/// Removes the dead ops and merges of one function. Every branch stays, for the caller to replace those that are dead.
pub(super) fn dead_code(Unit { context, body, id, log, .. }: &mut Unit, marking: &Marking) {
    let mut removal = Removal { marking, tally: RemovalCounts::default() };
    let mut walk = Walk::new(Body::ROOT);
    let mut records = Vec::new();
    while let Some(step) = walk.next(body) {
        match step {
            Step::Op(op) if !marking.keeps_op(*id, op) && body.edges(op).is_empty() => {
                removal.remove_op(context, body, op);
            }
            Step::Op(op) if body.meaning(op).is_debug_record() => records.push(op),
            Step::Op(op) => removal.trim_passed_values(*id, body, op),
            Step::LeaveOp(op) => removal.trim_region_op(*id, context, body, op),
            _ => {}
        }
    }
    for block in body.blocks(Body::ROOT).to_vec() {
        removal.tally.block_arguments += removal.trim_arguments(*id, body, block);
    }
    records.into_iter().for_each(|record| update_record(record, body));
    removal.tally.report(log);
}

#[derive(Default)]
struct RemovalCounts {
    ops: usize,
    function_arguments: usize,
    function_results: usize,
    block_arguments: usize,
    region_results: usize,
}

impl RemovalCounts {
    fn report(&self, log: &mut Log) {
        log.count("ops removed", self.ops);
        log.count("function arguments removed", self.function_arguments);
        log.count("function results removed", self.function_results);
        log.count("block arguments removed", self.block_arguments);
        log.count("results of region ops removed", self.region_results);
    }
}

struct Removal<'a> {
    marking: &'a Marking,
    tally: RemovalCounts,
}

impl Removal<'_> {
    fn remove_op(&mut self, context: &Context, body: &mut Body, op: Op) {
        self.tally.ops += usize::from(!body.view(context, op).is_written_in_place());
        body.remove(op);
    }

    /// Drops the operands and edge arguments that the op passes to dead values.
    fn trim_passed_values(&self, id: BodyId, body: &mut Body, op: Op) {
        let passing = receivers(body, op).next().map(|(skipped, to)| (skipped, self.mask(id, to)));
        if let Some((skipped, mask)) = passing {
            trim_operands(body, op, skipped, &mask);
        }
        for position in 0..body.edges(op).len() {
            let edge = body.edges(op)[position];
            let mask = self.mask(id, body.arguments(body.target(edge)));
            if mask.contains(&false) {
                body.set_edge_arguments(edge, &trimmed(body.edge_arguments(edge), &mask));
            }
        }
    }

    /// Drops the dead results of an op, and the dead arguments of the blocks in its regions.
    fn trim_region_op(&mut self, id: BodyId, context: &mut Context, body: &mut Body, op: Op) {
        let blocks: Vec<Block> =
            body.regions(op).iter().flat_map(|&region| body.blocks(region)).copied().collect();
        for &block in &blocks {
            self.tally.block_arguments += self.trim_arguments(id, body, block);
        }
        let mask = self.mask(id, body.results(op));
        let results = trimmed(body.results(op), &mask);
        self.tally.region_results += mask.len() - results.len();
        body.set_results(op, &results);
        // An `scf.parallel` has a reduction region and an initial value for each result. The initial values
        // are its fourth group of operands, after the lower bounds, the upper bounds and the steps.
        if body.meaning(op) == Meaning::Parallel
            && let Some(reduce) = blocks.first().and_then(|&block| body.last_op(block))
        {
            body.set_regions(reduce, &trimmed(body.regions(reduce), &mask));
            let mut sizes = body.view(context, op).numbers("operandSegmentSizes").to_vec();
            sizes.splice(3.., [results.len() as i128]);
            let sizes = context.dense_array_attr(Type::I32, sizes);
            body.set_attribute(op, context.named_attr("operandSegmentSizes", sizes));
        }
    }

    /// Drops the dead arguments of a block, and returns how many they were.
    fn trim_arguments(&self, id: BodyId, body: &mut Body, block: Block) -> usize {
        let mask = self.mask(id, body.arguments(block));
        let arguments = trimmed(body.arguments(block), &mask);
        body.set_arguments(block, &arguments);
        mask.len() - arguments.len()
    }

    fn mask(&self, id: BodyId, values: &[Value]) -> Vec<bool> {
        values.iter().map(|&value| self.marking.keeps_value(id, value)).collect()
    }
}

/// Which arguments and results of a function stay.
struct SignatureMask {
    arguments: Vec<bool>,
    results: Vec<bool>,
}

impl SignatureMask {
    fn new(module: &Module, marking: &Marking, id: BodyId) -> Self {
        let body = &module.bodies[id];
        let arguments = body.entry(Body::ROOT).map_or(&[][..], |entry| body.arguments(entry));
        let results = module.owner(id).and_then(|function| function.signature()).unwrap_or_default().1;
        Self {
            arguments: arguments.iter().map(|&argument| marking.keeps_value(id, argument)).collect(),
            results: (0..results.len()).map(|position| marking.keeps_result(id, position)).collect(),
        }
    }

    /// Trims the type and the attributes of the op that defines the function.
    fn fit_function(&self, context: &mut Context, body: &mut Body, op: Op, tally: &mut RemovalCounts) {
        let function = body.view(context, op);
        let Some(old) = function.type_attr("function_type") else { return };
        let (inputs, results) = function.signature().unwrap_or_default();
        let inputs = trimmed(inputs, &self.arguments);
        let results = trimmed(results, &self.results);
        tally.function_results += self.results.len() - results.len();
        let ty = match context[old] {
            TypeKind::LlvmFunction { variadic, .. } => {
                let result = results.first().copied().unwrap_or_else(|| context.intern_type(TypeKind::Void));
                context.intern_type(TypeKind::LlvmFunction { result, parameters: inputs.into(), variadic })
            }
            _ => context.function_type(&inputs, &results),
        };
        let ty = context.type_attr(ty);
        body.set_attribute(op, context.named_attr("function_type", ty));
        self.fit_attributes(context, body, op);
    }

    /// Trims the arguments, results and attributes of a call of the function.
    fn fit_call(&self, context: &mut Context, body: &mut Body, op: Op) {
        trim_operands(body, op, 0, &self.arguments);
        self.fit_attributes(context, body, op);
        if self.results.contains(&false) {
            body.set_results(op, &trimmed(body.results(op), &self.results));
            // Fast-math flags describe the result, so they go with it.
            body.remove_attribute(op, context.name("fastmathFlags"));
        }
    }

    /// Trims the lists that give attributes for each argument and each result.
    fn fit_attributes(&self, context: &mut Context, body: &mut Body, op: Op) {
        for (key, mask) in [("arg_attrs", &self.arguments), ("res_attrs", &self.results)] {
            let Some(list) = body.view(context, op).kind(key).and_then(AttrKind::as_array) else { continue };
            let list = trimmed(list, mask);
            if list.iter().all(|&entry| context[entry].as_dictionary() == Some(&[])) {
                body.remove_attribute(op, context.name(key));
            } else {
                let list = context.intern_attr(AttrKind::Array(list.into()));
                body.set_attribute(op, context.named_attr(key, list));
            }
        }
    }
}

/// Mends a debug record. A variable whose slot is gone loses its declaration, and one whose value is gone is
/// shown as optimised out.
fn update_record(record: Op, body: &mut Body) {
    let is_gone = |&value: &Value| body.defining_block(value).is_none();
    if body.meaning(record) == Meaning::Debug(DebugRecord::Declare)
        && body.operands(record).iter().any(is_gone)
    {
        body.remove(record);
    } else {
        body.forget_removed_operands(record);
    }
}

/// Removes the operands for which `mask`, which starts after the first `skipped` operands, is false.
fn trim_operands(body: &mut Body, op: Op, skipped: usize, mask: &[bool]) {
    if mask.contains(&false) {
        let (before, rest) = body.operands(op).split_at(skipped);
        body.set_operands(op, &[before, &trimmed(rest, mask)].concat());
    }
}

/// The items for which the mask is true. Items beyond the end of the mask stay too.
fn trimmed<T: Copy>(items: &[T], mask: &[bool]) -> Vec<T> {
    let kept = items.iter().enumerate().filter(|&(position, _)| mask.get(position) != Some(&false));
    kept.map(|(_, &item)| item).collect()
}
