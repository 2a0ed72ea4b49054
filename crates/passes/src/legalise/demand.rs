//! Which loads and merges to split.
//!
//! A vector that is only copied is best left whole: two moves, and not sixteen. So a load or a block argument is split
//! only if arithmetic makes or uses the value, or some value that it is merged with. Either choice would be correct.

use phiground_ir::{Body, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// The values whose parts are in demand. `is_illegal` picks the values that could be split, and `computes` the ops
/// that work on parts.
pub(super) fn values_to_split(
    body: &Body,
    is_illegal: impl Fn(Value) -> bool,
    computes: impl Fn(Op) -> bool,
) -> FxHashSet<Value> {
    let mut merged_with = FxHashMap::<Value, Vec<Value>>::default();
    let mut pending = Vec::new();
    let mut must_stay_whole = Vec::new();
    for op in body.blocks(Body::ROOT).iter().flat_map(|&block| body.ops(block)) {
        let values = body.operands(op).iter().chain(body.results(op)).copied();
        let mut illegal = values.filter(|&value| is_illegal(value)).peekable();
        if illegal.peek().is_some() && computes(op) {
            pending.extend(illegal);
        }
        for &edge in body.edges(op) {
            let pairs = body.edge_arguments(edge).iter().zip(body.arguments(body.target(edge)));
            for (&passed, &argument) in pairs.filter(|&(_, &argument)| is_illegal(argument)) {
                merged_with.entry(passed).or_default().push(argument);
                merged_with.entry(argument).or_default().push(passed);
                // No op can stand between an `invoke` and its edge, to split the result.
                if body.defining_op(passed) == Some(op) {
                    must_stay_whole.push(argument);
                }
            }
        }
    }
    let mut demanded = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if demanded.insert(value) {
            pending.extend(merged_with.remove(&value).unwrap_or_default());
        }
    }
    for argument in must_stay_whole {
        demanded.remove(&argument);
    }
    demanded
}
