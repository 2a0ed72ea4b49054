//! Remarks on the values that fold, on those that nearly do, and on the branches that are decided.

use phiground_ir::eval::{self, Constant, Folded, Operation};
use phiground_ir::{Body, Context, Diagnostic, Meaning, OpRef, Type, Value};

use super::Fold;
use super::lattice::State;
use super::solver::{Clash, Solution};
use crate::remark::{constant_text, merge_name, op_name, remark};
use crate::{Log, identities};

const PASS: &str = "sccp";

pub(super) fn explain(context: &Context, body: &Body, solution: &Solution, folds: &[Fold], log: &mut Log) {
    for &Fold { value, constant, anchor, is_structural } in folds {
        let number = || constant_text(context, constant, body.type_of(value));
        let op = body.view(context, anchor);
        if is_structural || body.defining_op(value).is_none() {
            log.remark(PASS, || {
                let what = format!("folded {} to {}", merge_name(context, body, value), number());
                remark(body.value_span(value), what, "no path that can run brings another defined value")
            });
        } else if !op.is_written_in_place() {
            log.remark(PASS, || {
                remark(op.span(), format!("folded {} to {}", op_name(op), number()), reason(op, solution))
            });
        }
    }
    for &Clash { merge, numbers } in &solution.clashes {
        log.remark(PASS, || {
            let [first, second] =
                numbers.map(|number| constant_text(context, Constant::Scalar(number), body.type_of(merge)));
            let what = format!("did not fold {}", merge_name(context, body, merge));
            remark(body.value_span(merge), what, format!("{first} and {second} meet in it"))
        });
    }
    let runs = |op: &OpRef| body.block_of(op.op).is_some_and(|block| solution.executable.contains(block));
    for op in body.nested_ops(Body::ROOT).map(|op| body.view(context, op)).filter(runs) {
        if let Some(remark) = decided_branch(op, solution).or_else(|| refused_fold(op, solution)) {
            log.remark(PASS, || remark);
        }
    }
}

fn reason(op: OpRef, solution: &Solution) -> String {
    let constant_of = |value: Value| solution.states[value].constant();
    let text = |&value: &Value| Some(constant_text(op.context, constant_of(value)?, op.body.type_of(value)));
    let operands: Option<Vec<String>> = op.operands().iter().map(text).collect();
    match operands.as_deref() {
        Some([only]) => format!("its operand is {only}"),
        Some([others @ .., last]) => format!("its operands are {} and {last}", others.join(", ")),
        _ => match identities::find(op, constant_of) {
            Some(identity) => identity.law.into(),
            None if op.meaning() == Meaning::Select => "neither choice is another defined value".into(),
            None => "it gives its first operand".into(),
        },
    }
}

fn decided_branch(op: OpRef, solution: &Solution) -> Option<Diagnostic> {
    let noun = match op.meaning() {
        Meaning::CondBranch | Meaning::If => "condition",
        Meaning::Switch | Meaning::IndexSwitch => "selector",
        _ => return None,
    };
    let selector = solution.states[op.operands()[0]].scalar()?;
    let choice = op.choice_for(selector);
    let what = match op.body.edges(op.op).get(choice) {
        Some(&edge) => {
            format!("this branch always goes to {}", op.body.show_block(op.context, op.body.target(edge)))
        }
        None if op.meaning() == Meaning::If && choice == 0 => "this if always takes its first region".into(),
        None if op.meaning() == Meaning::If => "this if never takes its first region".into(),
        None => "this switch always takes the same region".into(),
    };
    let number = constant_text(op.context, Constant::Scalar(selector), op.operand_type(0));
    Some(remark(op.span(), what, format!("its {noun} is {number}")))
}

/// Explains an op that stays although all its operands are constant.
fn refused_fold(op: OpRef, solution: &Solution) -> Option<Diagnostic> {
    let constant_of = |value: Value| solution.states[value].constant();
    if solution.states[*op.results().first()?] != State::Varying
        || op.operands().iter().any(|&operand| constant_of(operand).is_none())
        || Operation::of(op).is_none()
    {
        return None;
    }
    let why = match eval::fold(op, constant_of) {
        Some(Folded::UndefinedBehaviour(behaviour)) => format!("{behaviour}, which is undefined if it runs"),
        None if matches!(op.result_type(0), Type::F32 | Type::F64) => {
            "machines may disagree on the bits of its result".into()
        }
        _ => return None,
    };
    Some(remark(op.span(), format!("did not fold {}", op_name(op)), why))
}
