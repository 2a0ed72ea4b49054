//! Rules for the structured control flow of the scf dialect: the arguments of an op's regions, and the values
//! that flow into and out of those regions.

use std::iter::{once, repeat_n};

use rustc_hash::FxHashSet;

use super::{Check, CheckResult};
use crate::analysis::{Destination, transfers};
use crate::{AttrKind, DYNAMIC, Meaning, Op, OpRef, Type, TypeKind, Value, plural};

/// The arguments of the entry block of the op's region at `position`.
fn region_arguments<'a>(op: OpRef<'a>, position: usize) -> &'a [Value] {
    Destination::Arguments { region: op.body.regions(op.op)[position], skipped: 0 }.values(op.body)
}

fn region_terminator(op: OpRef, position: usize) -> Option<Op> {
    op.body.last_op(op.body.entry(op.body.regions(op.op)[position])?)
}

/// Each operand that the op forwards must fit every place where it may go.
pub fn forwards(check: &Check) -> CheckResult {
    let OpRef { body, op, .. } = check.op;
    for transfer in transfers(body, op) {
        let receiver = || {
            let (owner, what) = match transfer.to {
                Destination::Results(owner) => (owner, "gives"),
                Destination::Arguments { region, .. } => (body.region_owner(region).unwrap_or(op), "carries"),
            };
            (format!("the {} {what}", body.def(owner).name), body.span(owner))
        };
        let verb = match check.op.meaning() {
            Meaning::Yield if check.op.span().is_empty() => "is left out, so it yields",
            Meaning::Yield => "yields",
            _ => "passes",
        };
        let values = &check.op.operands()[transfer.skipped..];
        check.hands_over(verb, values, body.types_of(transfer.to.values(body)), receiver)?;
    }
    Ok(())
}

pub fn regions_without_arguments(check: &Check) -> CheckResult {
    for (position, &region) in check.op.body.regions(check.op.op).iter().enumerate() {
        let may_be_absent = check.op.meaning() == Meaning::If;
        check.require(may_be_absent || check.op.body.entry(region).is_some(), || "needs a block".into())?;
        check.has_types("block arguments", region_arguments(check.op, position), [].into_iter())?;
    }
    Ok(())
}

/// Checks an `scf.if`.
pub fn conditional(check: &Check) -> CheckResult {
    regions_without_arguments(check)?;
    let has_else = check.op.body.entry(check.op.body.regions(check.op.op)[1]).is_some();
    check.require(has_else || check.op.results().is_empty(), || {
        "has results, so it needs an else region".into()
    })
}

/// Checks an `scf.for`. Its operands are two bounds, a step, and the initial values of what the loop carries.
pub fn counted_loop(check: &Check) -> CheckResult {
    let op = check.op;
    let carried = op.body.types_of(&op.operands()[3..]);
    check.has_types("results", op.results(), carried.clone())?;
    check.has_types("block arguments", region_arguments(op, 0), once(op.operand_type(0)).chain(carried))
}

/// Checks an `scf.while`, whose first region decides whether the second runs.
pub fn while_loop(check: &Check) -> CheckResult {
    for (position, ordinal, meaning, name) in
        [(0, "first", Meaning::Condition, "scf.condition"), (1, "second", Meaning::Yield, "scf.yield")]
    {
        // Only a mix-up of the two terminators is reported here. The check of the block finds any other ending.
        let last = region_terminator(check.op, position).map(|last| check.op.body.meaning(last));
        let swapped =
            last.is_some_and(|last| last != meaning && matches!(last, Meaning::Condition | Meaning::Yield));
        check.require(!swapped, || format!("needs its {ordinal} region to end with {name}"))?;
    }
    forwards(check)
}

/// Checks an `scf.index_switch`, whose first region is the default.
pub fn index_switch(check: &Check) -> CheckResult {
    let cases = check.op.numbers("cases");
    let regions = check.op.body.regions(check.op.op).len() - 1;
    check.require(cases.len() == regions, || {
        format!("has {} for {}", plural(cases.len(), "case value"), plural(regions, "case region"))
    })?;
    let mut seen = FxHashSet::default();
    for &case in cases {
        check.require(seen.insert(case), || format!("has the case {case} twice"))?;
    }
    regions_without_arguments(check)
}

/// Checks an `scf.parallel`, which has a counter for each step and a result for each initial value.
pub fn parallel(check: &Check) -> CheckResult {
    let op = check.op;
    let steps = op.port("steps");
    let initial = op.body.types_of(op.port("initial values"));
    let one_of_each = ["lower bounds", "upper bounds"].iter().all(|port| op.port(port).len() == steps.len());
    check.require(one_of_each && !steps.is_empty(), || {
        "needs two bounds and a step for each counter".into()
    })?;
    let positive = |&step: &Value| op.body.constant_int(op.context, step).is_none_or(|step| step > 0);
    check.require(steps.iter().all(positive), || "needs positive steps".into())?;
    check.has_types("block arguments", region_arguments(op, 0), repeat_n(Type::INDEX, steps.len()))?;
    check.has_types("results", op.results(), initial)
}

/// Checks an `scf.reduce`. Each operand has a region that combines two values of its type.
pub fn reduce(check: &Check) -> CheckResult {
    let op = check.op;
    let regions = op.body.regions(op.op).len();
    check.require(regions == op.operands().len(), || "needs one region for each operand".into())?;
    for position in 0..regions {
        check.has_types(
            "block arguments",
            region_arguments(op, position),
            repeat_n(op.operand_type(position), 2),
        )?;
    }
    let Some(parallel) = check.parent() else { return Ok(()) };
    let receiver = || ("the scf.parallel gives".into(), parallel.span());
    check.hands_over("reduces", op.operands(), op.body.types_of(parallel.results()), receiver)
}

/// An `scf.reduce.return` gives a value of the type that its region combines.
pub fn reduce_return(check: &Check) -> CheckResult {
    let body = check.op.body;
    let Some(block) = body.block_of(check.op.op) else { return Ok(()) };
    let Some(&first) = body.arguments(block).first() else { return Ok(()) };
    let receiver = || ("the region combines".into(), body.block_span(block));
    check.hands_over("returns", check.op.operands(), once(body.type_of(first)), receiver)
}

/// Checks an `scf.forall`. Each bound and step is a number in an attribute, or else an operand.
pub fn forall(check: &Check) -> CheckResult {
    let op = check.op;
    let rank = op.numbers("staticUpperBound").len();
    for (port, key) in
        [("lower bounds", "staticLowerBound"), ("upper bounds", "staticUpperBound"), ("steps", "staticStep")]
    {
        let dynamic = op.numbers(key).iter().filter(|&&number| number == DYNAMIC.into()).count();
        check.require(op.numbers(key).len() == rank && op.port(port).len() == dynamic, || {
            format!("needs {rank} {port}, one for each counter")
        })?;
    }
    let mapped = op.kind("mapping").and_then(AttrKind::as_array).map_or(0, <[_]>::len);
    check.require(mapped == 0 || mapped >= rank, || "needs a mapping for each counter".into())?;
    let shared = op.body.types_of(op.port("initial values"));
    let is_tensor = |ty: Type| matches!(check.kind(ty), TypeKind::Tensor { shape: Some(_), .. });
    check.require(shared.clone().all(is_tensor), || "can only share ranked tensors".into())?;
    check.has_types("results", op.results(), shared.clone())?;
    check.has_types("block arguments", region_arguments(op, 0), repeat_n(Type::INDEX, rank).chain(shared))
}
