//! Operand segments in the generic form.
//!
//! The generic form has one list for all the values that an op uses: its own operands, then the arguments of each
//! edge, then the operands of bundles. Each of those parts is a *segment*, and attributes give the segments' sizes.
//! In our IR an edge holds its own arguments, so for an op with edges these attributes exist only in the text.

use phiground_ir::dialects::llvm;
use phiground_ir::table::Arity;
use phiground_ir::{AttrKind, Meaning, NamedAttr, OpDef, OpRef, Type, Value};

use crate::cursor::{Parse, fail};
use crate::mlir::read::Reader;

const SEGMENTS: &str = "operandSegmentSizes";
/// The name of the same attribute before MLIR 17, which MLIR 22 still reads.
const OLDER_SEGMENTS: &str = "operand_segment_sizes";
const CASE_SEGMENTS: &str = "case_operand_segments";
const INDIRECT_SEGMENTS: &str = "indbr_operand_segments";

/// Whether the operands of bundles make a segment of their own.
fn has_bundle_segment(def: &OpDef) -> bool {
    matches!(def.operands, [only] if only.arity == Arity::Many) && def.property("op_bundle_sizes").is_some()
}

/// Divides the values that the pending op uses between its operands and its edges, by the sizes of the segments.
pub fn assign_edge_arguments(reader: &mut Reader) -> Parse {
    let def = reader.op.def;
    let edges = reader.op.targets.len();
    let total = reader.op.uses.len();
    let bundles = usize::from(has_bundle_segment(def));
    if def.meaning == Meaning::Unknown {
        return Ok(());
    }
    if def.has_segments() || bundles > 0 || edges > 0 && def.meaning != Meaning::Branch {
        update_segments(reader);
    }
    if edges + bundles == 0 && def != &llvm::INDIRECT_BR {
        return Ok(());
    }
    let mut sizes = match def.meaning {
        Meaning::Branch => vec![0, total as i128],
        _ if def == &llvm::INDIRECT_BR => [vec![1], reader.take_numbers(INDIRECT_SEGMENTS)].concat(),
        _ => reader.take_numbers(SEGMENTS),
    };
    if def.meaning == Meaning::Switch {
        sizes.truncate(2);
        sizes.extend(reader.take_numbers(CASE_SEGMENTS));
    } else if edges == 0 && sizes.is_empty() {
        if def == &llvm::CALL {
            reader.tolerate(reader.op_span().from as usize, crate::mlir::faults::OLD_CALL);
        }
        return Ok(());
    }
    let in_range = sizes.iter().all(|size| (0..=total as i128).contains(size));
    if !in_range || sizes.len() != 1 + edges + bundles || sizes.iter().sum::<i128>() != total as i128 {
        let message = format!("{} needs {SEGMENTS} that fit its operands and successors", def.name);
        return fail(reader.op_span(), message);
    }
    let passed = sizes[1..=edges].iter().zip(0..);
    let edge_of_each = passed.flat_map(|(&size, edge)| std::iter::repeat_n(edge, size as usize));
    for (operand, edge) in reader.op.uses[sizes[0] as usize..].iter_mut().zip(edge_of_each) {
        operand.edge = Some(edge);
    }
    reader.op.uses.sort_by_key(|operand| operand.edge);
    Ok(())
}

/// Accepts the older name of the sizes, and their absence from an op that has no operands.
fn update_segments(reader: &mut Reader) {
    if reader.module.context.lookup(&reader.op.attributes, SEGMENTS).is_some() {
        return;
    }
    let def = reader.op.def;
    let sizes = reader.take_numbers(OLDER_SEGMENTS);
    if !sizes.is_empty() {
        reader.set_numbers(SEGMENTS, Type::I32, sizes);
    } else if def.has_segments() && reader.op.uses.is_empty() {
        reader.set_numbers(SEGMENTS, Type::I32, def.operands.iter().map(|_| 0));
    }
}

fn own_and_bundled<'a>(op: OpRef<'a>) -> (&'a [Value], &'a [Value]) {
    if has_bundle_segment(op.def()) { op.split_bundles() } else { (op.operands(), &[]) }
}

/// Every value that the op uses, in the order of the text.
pub fn uses(op: OpRef) -> Vec<Value> {
    let (own, bundled) = own_and_bundled(op);
    let passed = op.body.edges(op.op).iter().flat_map(|&edge| op.body.edge_arguments(edge));
    own.iter().chain(passed).chain(bundled).copied().collect()
}

/// The name and the text of each attribute that gives the sizes of the op's segments.
pub fn attributes(op: OpRef) -> Vec<(&'static str, String)> {
    let array = |sizes: &[usize]| {
        let sizes: Vec<String> = sizes.iter().map(usize::to_string).collect();
        format!("array<i32{}{}>", if sizes.is_empty() { "" } else { ": " }, sizes.join(", "))
    };
    let (own, bundled) = own_and_bundled(op);
    let mut sizes = vec![own.len()];
    sizes.extend(op.body.edges(op.op).iter().map(|&edge| op.body.edge_arguments(edge).len()));
    sizes.extend(has_bundle_segment(op.def()).then_some(bundled.len()));
    match (op.meaning(), sizes.as_slice()) {
        _ if op.def() == &llvm::INDIRECT_BR => vec![(INDIRECT_SEGMENTS, array(&sizes[1..]))],
        (Meaning::Unknown | Meaning::Branch, _) | (_, [_]) => Vec::new(),
        (Meaning::Switch, [own, default, cases @ ..]) => {
            vec![(SEGMENTS, array(&[*own, *default, cases.iter().sum()])), (CASE_SEGMENTS, array(cases))]
        }
        _ => vec![(SEGMENTS, array(&sizes))],
    }
}

impl Reader<'_> {
    /// Removes the attribute `key` from the pending op, and returns its numbers if it is an array of `i32`.
    fn take_numbers(&mut self, key: &str) -> Vec<i128> {
        let context = &self.module.context;
        let found =
            self.op.attributes.extract_if(.., |entry: &mut NamedAttr| &context[entry.name] == key).last();
        match found.map(|entry| &context[entry.value]) {
            Some(AttrKind::DenseArray { element: Type::I32, values }) => values.to_vec(),
            _ => Vec::new(),
        }
    }
}
