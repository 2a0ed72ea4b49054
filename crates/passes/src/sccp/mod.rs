//! `sccp`: sparse conditional constant propagation, after Wegman and Zadeck, "Constant Propagation with Conditional
//! Branches" (1991).
//!
//! The pass is *optimistic*. It starts by assuming that no block runs and that no value varies, and gives up each
//! assumption only on evidence. It is *conditional*, because a merge listens only to the edges that have been found
//! *executable*. It is *sparse*, because news of a value goes straight to that value's users.
//!
//! `solver` decides, `remarks` explains and this file edits. Each constant value becomes a constant op. A branch on a
//! constant stays, for `simplifycfg` to remove.

mod lattice;
mod remarks;
mod solver;

use phiground_ir::analysis::{Use, Uses};
use phiground_ir::eval::Constant;
use phiground_ir::{Body, Builder, Label, Meaning, Module, Op, Step, Value};

use crate::Log;
use crate::driver::{self, Unit};
use solver::Solution;

pub(crate) fn run(module: &mut Module, log: &mut Log) {
    driver::for_each_function(module, log, |unit| {
        let uses = Uses::new(unit.body);
        let solution = solver::solve(unit.context, unit.body, &uses);
        let folds = find_folds(unit.body, &solution, &uses);
        if unit.log.detailed {
            remarks::explain(unit.context, unit.body, &solution, &folds, unit.log);
        }
        for fold in &folds {
            apply(fold, &uses, unit);
        }
        if unit.context.language.has_variables {
            write_numbers_at_uses(&uses, unit);
        }
        if !folds.is_empty() {
            unit.body.remove_replaced_arguments();
        }
    });
}

/// A value that is constant, and that no constant op defines yet.
struct Fold {
    value: Value,
    constant: Constant,
    /// The op before which the constant goes.
    anchor: Op,
    /// Whether the value is an argument or a result of a structured op. Such a value only loses its uses, and
    /// removing it is left to the passes for dead code.
    is_structural: bool,
}

/// Lists the folds in the order of the text, so that no anchor is removed before the folds that need it are made.
fn find_folds(body: &Body, solution: &Solution, uses: &Uses) -> Vec<Fold> {
    let mut folds = Vec::new();
    for step in body.walk(Body::ROOT) {
        let (values, anchor, is_structural) = match step {
            Step::Block(block) => (body.arguments(block), body.first_op(block), body.block_index(block) == 0),
            Step::Op(op) if !body.meaning(op).is_constant() => {
                (body.results(op), Some(op), !body.regions(op).is_empty())
            }
            _ => continue,
        };
        for &value in values {
            if let (Some(constant), Some(anchor)) = (solution.states[value].constant(), anchor)
                && !(is_structural && uses[value].is_empty())
            {
                folds.push(Fold { value, constant, anchor, is_structural });
            }
        }
    }
    folds
}

fn apply(&Fold { value, constant, anchor, is_structural }: &Fold, uses: &Uses, unit: &mut Unit) {
    let Unit { context, body, log, .. } = unit;
    let ty = body.type_of(value);
    let is_result = body.defining_op(value).is_some();
    let span = if is_result { body.span(anchor) } else { body.value_span(value) };
    log.count("values folded", 1);
    let known = Builder::before(anchor, context, body).with_span(span).known(constant, ty);
    if is_structural {
        uses[value].iter().for_each(|used| used.set(body, known));
        return;
    }
    body.take_over(value, known);
    // An op with two results goes when the second has been taken over.
    if is_result && body.results(anchor).last() == Some(&value) {
        body.remove(anchor);
    }
}

/// Turns `x₁ ← 2; y₁ ← x₁ + n` into `x₁ ← 2; y₁ ← 2 + n`, as textbooks show the result. A constant without a name is
/// printed at each of its uses.
fn write_numbers_at_uses(uses: &Uses, Unit { context, body, .. }: &mut Unit) {
    let named: Vec<Op> = body
        .nested_ops(Body::ROOT)
        .filter(|&op| body.meaning(op).is_constant() && body.label(body.result(op)) != Label::None)
        .collect();
    for op in named {
        let value = body.result(op);
        // The store of `x ← 2` is the assignment itself, and keeps the named value.
        let readers: Vec<&Use> =
            uses[value].iter().filter(|used| body.meaning(used.user) != Meaning::Store).collect();
        if let Some(constant @ Constant::Scalar(_)) = Constant::of(context, body, value)
            && !readers.is_empty()
        {
            let ty = body.type_of(value);
            let number = Builder::before(op, context, body).known(constant, ty);
            readers.into_iter().for_each(|used| used.set(body, number));
        }
    }
}
