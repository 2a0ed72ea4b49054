//! Parallel loops as nests of `scf.for`: running the iterations in order is one of their legal schedules.

use phiground_ir::dialects::scf;
use phiground_ir::{Block, Body, Label, Meaning, Op, Value};

use crate::build::{Builder, move_ops};

/// Replaces the builder's op if it is a parallel loop. One that writes tensors has no such form, and stays.
pub(super) fn run_in_order(mut build: Builder) -> Option<()> {
    let parallel = build.cause;
    let block = build.body.entry(*build.body.regions(parallel).first()?)?;
    let terminator = build.body.last_op(block)?;
    let ranges = ranges(&mut build, terminator)?;
    let counters = build.body.arguments(block).to_vec();
    let mut carried = build.body.view(build.context, parallel).port("initial values").to_vec();

    // Each level stands in front of the `scf.yield` of the level around it, and gives it its operands.
    for (level, (range, counter)) in ranges.iter().zip(counters).enumerate() {
        let types: Vec<_> = build.body.types_of(&carried).collect();
        let nested = build.op(&scf::FOR, &[&range[..], &carried].concat(), &types);
        let body = &mut *build.body;
        let results = body.results(nested).to_vec();
        if level == 0 {
            let outermost = body.results(parallel).to_vec();
            body.set_results(nested, &outermost);
        } else {
            body.set_operands(build.cause, &results);
        }
        let (region, inner) = (body.add_region(nested), body.create_block(Label::None, body.span(nested)));
        body.append_block(region, inner);
        body.attach_argument(inner, counter);
        carried = types.iter().map(|&ty| body.add_argument(inner, ty)).collect();
        build.cause = body.create_op(&scf::YIELD, &[], &[], body.span(terminator));
        body.append(inner, build.cause);
    }

    let (body, end) = (build.body, build.cause);
    inline(body, block, end);
    for (position, so_far) in carried.into_iter().enumerate() {
        let combiner = body.entry(*body.regions(terminator).get(position)?)?;
        let &[left, right] = body.arguments(combiner) else { return None };
        body.replace(left, so_far);
        body.replace(right, body.operands(terminator)[position]);
        let combined = inline(body, combiner, end)?;
        body.add_operand(end, body.operands(combined)[0]);
    }
    body.remove(parallel);
    Some(())
}

/// The lower bound, upper bound and step of each dimension.
fn ranges(build: &mut Builder, terminator: Op) -> Option<Vec<[Value; 3]>> {
    const LISTS: [(&str, &str); 3] =
        [("lower bounds", "staticLowerBound"), ("upper bounds", "staticUpperBound"), ("steps", "staticStep")];
    let op = build.body.view(build.context, build.cause);
    let lists = match op.meaning() {
        Meaning::Parallel => LISTS.map(|(port, _)| op.port(port).iter().copied().map(Err).collect()),
        Meaning::Forall if op.results().is_empty() && holds_nothing(op.body, terminator) => {
            LISTS.map(|(port, statics)| op.mixed_list(port, statics))
        }
        _ => return None,
    };
    let mut value = |item: Result<i64, Value>| item.map_or_else(|value| value, |number| build.index(number));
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
    move_ops(body, body.first_op(block), |body, op| body.insert_before(anchor, op));
    Some(terminator)
}
