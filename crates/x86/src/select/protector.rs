//! Which functions get a stack protector, and how near to its guard each of their allocas lies.
//!
//! The *guard* is a secret word below the return address, which is checked before returning. Allocas are
//! sorted into *layers*, with large arrays nearest to the guard, so that an overflow hits the guard before it
//! hits other variables.

use phiground_ir::{Body, Context, Meaning, OpRef, Type, TypeKind, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::attributes::{Protection, Requests};
use crate::machine::ProtectorLayer;

/// Unless an attribute says otherwise, an array of this many bytes is large.
const LARGE_ARRAY_BYTES: u64 = 8;

/// The layer of each alloca that could overflow, or `None` if the function needs no protector.
pub fn layers(
    context: &Context,
    body: &Body,
    requests: &Requests,
) -> Option<FxHashMap<Value, ProtectorLayer>> {
    // The function needs a guard if some alloca is in this layer, or in one nearer to the guard.
    let least_protected = match requests.protection {
        Protection::None => return None,
        Protection::LargeArrays => ProtectorLayer::LargeArray,
        Protection::Strong | Protection::Always => ProtectorLayer::AddressTaken,
    };
    let large = requests.protected_array_bytes.unwrap_or(LARGE_ARRAY_BYTES);
    let ops = || body.nested_ops(Body::ROOT);
    // An address counts as taken if it is used for anything but loading and storing through it.
    let taken: FxHashSet<Value> = ops()
        .flat_map(|op| {
            let escaping_operands = match body.meaning(op) {
                Meaning::Load | Meaning::Marker(_) | Meaning::Debug(_) => 0,
                Meaning::Store => 1,
                _ => usize::MAX,
            };
            body.uses(op).take(escaping_operands)
        })
        .collect();
    let mut layers = FxHashMap::default();
    for alloca in ops().filter(|&op| body.meaning(op) == Meaning::Alloca) {
        let layer = match largest_array(body.view(context, alloca)) {
            Some(bytes) if bytes >= large => ProtectorLayer::LargeArray,
            Some(_) => ProtectorLayer::SmallArray,
            None if taken.contains(&body.result(alloca)) => ProtectorLayer::AddressTaken,
            None => continue,
        };
        layers.insert(body.result(alloca), layer);
    }
    let is_needed = layers.values().any(|&layer| layer >= least_protected);
    (is_needed || requests.protection == Protection::Always).then_some(layers)
}

/// The size of the largest array that an alloca holds, if it holds any. An unknown size counts as the largest.
fn largest_array(alloca: OpRef) -> Option<u64> {
    let context = alloca.context;
    let size_of = |ty: Type| context.layout(ty).map_or(u64::MAX, |layout| layout.size);
    let allocation = alloca.allocation()?;
    if allocation.count != Some(1) {
        return Some(size_of(allocation.element).saturating_mul(allocation.count.unwrap_or(u64::MAX)));
    }
    let mut largest = None;
    let mut pending = vec![allocation.element];
    let mut seen = FxHashSet::default();
    while let Some(ty) = pending.pop() {
        match &context[ty] {
            TypeKind::Array { .. } => largest = largest.max(Some(size_of(ty))),
            TypeKind::Struct(structure) if seen.insert(ty) => {
                pending.extend(structure.fields.iter().flatten())
            }
            _ => {}
        }
    }
    largest
}
