//! Parallel loops as nests of `scf.for`: running the iterations in order is one of their legal schedules.
//!
//! Each dimension of an `scf.parallel` or an `scf.forall` becomes one *level* of the nest. The running value
//! of each reduction is carried through all levels, and the innermost level updates it.

use phiground_ir::dialects::scf;
use phiground_ir::{Block, Body, Builder, Context, Label, Meaning, Op, Type, Value};

/// Replaces the op if it is a parallel loop. One that writes tensors has no such form, and stays.
pub(super) fn run_in_order(parallel: Op, context: &mut Context, body: &mut Body) -> Option<()> {
    let block = body.entry(*body.regions(parallel).first()?)?;
    let terminator = body.last_op(block)?;
    let ranges = ranges(parallel, terminator, &mut Builder::before(parallel, context, body))?;
    let counters = body.arguments(block).to_vec();
    let mut carried = body.view(context, parallel).port("initial values").to_vec();

    // Each level stands in front of the `scf.yield` of the level around it, and gives it its operands.
    let mut anchor = parallel;
    for (level, (range, counter)) in ranges.iter().zip(counters).enumerate() {
        let types: Vec<_> = body.types_of(&carried).collect();
        let nested =
            Builder::before(anchor, context, body).op(&scf::FOR, &[&range[..], &carried].concat(), &types);
        let results = body.results(nested).to_vec();
        if level == 0 {
            let outermost = body.results(parallel).to_vec();
            body.set_results(nested, &outermost);
        } else {
            body.set_operands(anchor, &results);
        }
        let region = body.add_region(nested);
        let inner = body.create_block(Label::None, body.span(nested));
        body.append_block(region, inner);
        body.attach_argument(inner, counter);
        carried = types.iter().map(|&ty| body.add_argument(inner, ty)).collect();
        anchor = body.create_op(&scf::YIELD, &[], &[], body.span(terminator));
        body.append(inner, anchor);
    }

    inline(body, block, anchor);
    // Each region of the `scf.reduce` combines the running value with this iteration's, and is inlined to do
    // so.
    for (position, so_far) in carried.into_iter().enumerate() {
        let combiner = body.entry(*body.regions(terminator).get(position)?)?;
        let &[left, right] = body.arguments(combiner) else { return None };
        body.replace(left, so_far);
        body.replace(right, body.operands(terminator)[position]);
        let combined = inline(body, combiner, anchor)?;
        body.add_operand(anchor, body.operands(combined)[0]);
    }
    body.remove(parallel);
    Some(())
}

/// The lower bound, upper bound and step of each dimension.
fn ranges(parallel: Op, terminator: Op, build: &mut Builder) -> Option<Vec<[Value; 3]>> {
    const LISTS: [(&str, &str); 3] =
        [("lower bounds", "staticLowerBound"), ("upper bounds", "staticUpperBound"), ("steps", "staticStep")];
    let op = build.body.view(build.context, parallel);
    // In these lists, `Ok` is a constant from an attribute, and `Err` is an operand.
    let lists = match op.meaning() {
        Meaning::Parallel => LISTS.map(|(port, _)| op.port(port).iter().copied().map(Err).collect()),
        Meaning::Forall if op.results().is_empty() && holds_nothing(op.body, terminator) => {
            LISTS.map(|(port, statics)| op.mixed_list(port, statics))
        }
        _ => return None,
    };
    let mut value = |item: Result<i64, Value>| {
        item.map_or_else(|value| value, |number| build.integer(number.into(), Type::INDEX))
    };
    let [lower, upper, step] = lists;
    Some(
        lower
            .into_iter()
            .zip(upper)
            .zip(step)
            .map(|((from, to), by)| [from, to, by].map(&mut value))
            .collect(),
    )
}

fn holds_nothing(body: &Body, op: Op) -> bool {
    body.regions(op).iter().all(|&region| body.nested_ops(region).next().is_none())
}

/// Moves the ops of `block` in front of `anchor`, all but the terminator, which it returns.
fn inline(body: &mut Body, block: Block, anchor: Op) -> Option<Op> {
    let terminator = body.last_op(block)?;
    body.remove(terminator);
    body.move_ops(body.first_op(block), |body, op| body.insert_before(anchor, op));
    Some(terminator)
}
