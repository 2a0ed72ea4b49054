//! The same simplifications on `scf.if` and `scf.index_switch`, whose arms are regions.

use phiground_ir::{Block, Body, Meaning, Op, OpRef, Value};

use super::selects::{self, Arm};
use super::{PASS, known_number, replace_merge};
use crate::driver::Unit;
use crate::remark::{op_name, remark};

/// Replaces each op that chooses by a constant, and each small `scf.if`. Returns whether there was one.
pub(super) fn simplify(unit: &mut Unit) -> bool {
    if unit.body.region_count() == 1 {
        return false;
    }
    let mut has_changed = false;
    // Outer ops come first, so that no op moves twice.
    let mut blocks: Vec<Block> = unit.body.blocks(Body::ROOT).iter().rev().copied().collect();
    while let Some(block) = blocks.pop() {
        let mut next = unit.body.first_op(block);
        while let Some(op) = next {
            let previous = unit.body.previous(op);
            let values = fold(op, unit).or_else(|| convert_to_selects(op, unit));
            let body = &mut *unit.body;
            if let Some(values) = values {
                for (result, value) in body.results(op).to_vec().into_iter().zip(values) {
                    replace_merge(result, value, body);
                }
                body.remove(op);
                has_changed = true;
                next = previous.map_or(body.first_op(block), |previous| body.next(previous));
            } else {
                if body.meaning(op).is_structured() {
                    blocks.extend(body.regions(op).iter().flat_map(|&region| body.blocks(region)));
                }
                next = body.next(op);
            }
        }
    }
    if has_changed {
        unit.body.resolve_aliases();
    }
    has_changed
}

/// Moves out the code of the region that a constant chooses, and returns the values that the region yields.
fn fold(op: Op, Unit { context, body, log, .. }: &mut Unit) -> Option<Vec<Value>> {
    if !matches!(body.meaning(op), Meaning::If | Meaning::IndexSwitch) {
        return None;
    }
    let view = body.view(context, op);
    let arm = arm_of(view, view.choice_for(known_number(context, body, view.operands()[0])?))?;
    log.count("branches folded", 1);
    log.remark(PASS, || {
        let what = format!("replaced this {} by the code that it runs", view.shown_name());
        remark(view.span(), what, "it chooses by a constant")
    });
    if let Some(block) = arm.block {
        body.remove(body.last_op(block)?);
        body.move_ops(body.first_op(block), |body, moved| body.insert_before(op, moved));
    }
    Some(arm.values)
}

fn convert_to_selects(op: Op, Unit { context, body, log, .. }: &mut Unit) -> Option<Vec<Value>> {
    let view = body.view(context, op);
    let arms = diamond(view)?;
    if selects::find_obstacle(context, body, &arms).is_some() {
        return None;
    }
    log.count("branches made selects", 1);
    log.remark(PASS, || {
        let what = format!("computed {} without a branch", op_name(view));
        remark(view.span(), what, "both regions are cheap, and safe to run")
    });
    Some(selects::convert(context, body, op, &arms))
}

pub(super) fn explain_kept_ifs(Unit { context, body, log, .. }: &mut Unit) {
    for op in body.nested_ops(Body::ROOT).map(|op| body.view(context, op)) {
        if let Some(obstacle) = diamond(op).and_then(|arms| selects::find_obstacle(context, body, &arms)) {
            log.remark(PASS, || obstacle.explain(body, op.span()));
        }
    }
}

/// The arms of an `scf.if` that has results.
fn diamond(op: OpRef) -> Option<[Arm; 2]> {
    if op.meaning() != Meaning::If || op.results().is_empty() {
        return None;
    }
    Some([arm_of(op, 0)?, arm_of(op, 1)?])
}

/// One region of the op, if it is empty or is a single block that ends in a yield.
fn arm_of(OpRef { body, op, .. }: OpRef, position: usize) -> Option<Arm> {
    match *body.blocks(*body.regions(op).get(position)?) {
        [] => Some(Arm { block: None, values: Vec::new() }),
        [block] if body.arguments(block).is_empty() => {
            let exit = body.last_op(block)?;
            (body.meaning(exit) == Meaning::Yield)
                .then(|| Arm { block: Some(block), values: body.operands(exit).to_vec() })
        }
        _ => None,
    }
}
