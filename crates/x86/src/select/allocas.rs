//! Which allocas need more than a slot of the frame.

use phiground_ir::analysis::Cfg;
use phiground_ir::{Body, Meaning, Value};
use rustc_hash::FxHashSet;

/// The allocas that must give new memory each time that they run.
///
/// An alloca in a loop gives new memory on each trip. One slot can stand for all of it unless the address
/// may be kept, since an access through the alloca's own result always means the latest.
pub fn fresh(body: &Body, cfg: &Cfg, order: &[u32]) -> FxHashSet<Value> {
    let ops_of = |node: u32| body.ops(body.blocks(Body::ROOT)[node as usize]);
    let allocas =
        maybe_in_cycles(cfg, order).flat_map(ops_of).filter(|&op| body.meaning(op) == Meaning::Alloca);
    let repeated: FxHashSet<Value> = allocas.map(|op| body.result(op)).collect();
    if repeated.is_empty() {
        return repeated;
    }
    let kept = order.iter().copied().flat_map(ops_of).flat_map(|op| {
        use Meaning::*;
        let escaping_operands = match body.meaning(op) {
            Load | Dim | MemRefCopy | MemSet | MemCopy | MemMove | Marker(_) | Debug(_) => 0,
            Store => 1,
            _ => usize::MAX,
        };
        body.uses(op).take(escaping_operands)
    });
    kept.filter(|value| repeated.contains(value)).collect()
}

/// The blocks that may be in a cycle: those that some edge leads back over, in reverse postorder. Natural loops
/// would not do, since an irreducible cycle repeats an alloca too.
fn maybe_in_cycles(cfg: &Cfg, order: &[u32]) -> impl Iterator<Item = u32> {
    let mut positions = vec![0; cfg.node_count()];
    (1..).zip(order).for_each(|(position, &node)| positions[node as usize] = position);
    let mut last_in_cycle = 0;
    order.iter().copied().filter(move |&node| {
        let sources = cfg.predecessors[node].iter().map(|&from| positions[from as usize]);
        last_in_cycle = sources.fold(last_in_cycle, u32::max);
        last_in_cycle >= positions[node as usize]
    })
}
