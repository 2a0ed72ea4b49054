//! Remarks on the values that gave way to others, and on the loads that could not.

use phiground_ir::{Body, Context, Diagnostic, Meaning, Op, OpRef, Value};

use super::{Finding, expression};
use crate::identities::{Identity, Simplified};
use crate::remark::{constant_text, merge_name, op_name, remark, value_name};

pub(super) const PASS: &str = "gvn";

pub(super) fn on_finding(op: OpRef, finding: &Finding) -> Diagnostic {
    let OpRef { context, body, .. } = op;
    let replaced = |value: Value| format!("replaced {} by {}", op_name(op), value_name(context, body, value));
    let folded = |constant| {
        format!("folded {} to {}", op_name(op), constant_text(context, constant, op.result_type(0)))
    };
    match *finding {
        Finding::Redundant { leader } => {
            let remark = remark(
                op.span(),
                replaced(body.result(leader)),
                "the same value is computed on every path to here",
            )
            .note(body.span(leader), "it is computed here");
            if expression::has_other_flags(body.view(context, leader), op) {
                remark.help("the op that stays loses the flags that the two do not share")
            } else {
                remark
            }
        }
        Finding::Identity(Identity { result: Simplified::Value(value), law }) => {
            remark(op.span(), replaced(value), law)
        }
        Finding::Identity(Identity { result: Simplified::Constant(constant), law }) => {
            remark(op.span(), folded(constant), law)
        }
        Finding::Folded(ref constants) => {
            remark(op.span(), folded(constants[0]), "its operands are constant")
        }
        Finding::Loaded { access } => {
            let is_store = body.meaning(access) == Meaning::Store;
            let value = if is_store { body.operands(access)[0] } else { body.result(access) };
            remark(
                op.span(),
                replaced(value),
                format!("nothing can have changed the cell since it was {}", verb(body, access)),
            )
            .note(body.span(access), format!("it was {} here", verb(body, access)))
        }
    }
}

pub(super) fn on_merge(context: &Context, body: &Body, merge: Value, value: Value, why: &str) -> Diagnostic {
    let what =
        format!("replaced {} by {}", merge_name(context, body, merge), value_name(context, body, value));
    remark(body.value_span(merge), what, why)
}

pub(super) fn kept_load(load: OpRef, access: Op, write: Option<Op>) -> Diagnostic {
    let body = load.body;
    let what = format!("kept {}", op_name(load));
    let since = format!("since the cell was {}", verb(body, access));
    let remark = match write {
        Some(write) => remark(load.span(), what, format!("memory may have changed {since}"))
            .note(body.span(write), "this may write the cell"),
        None => remark(
            load.span(),
            what,
            format!("too much code may have run {since} for the pass to check it all"),
        ),
    };
    remark.note(body.span(access), format!("it was {} here", verb(body, access)))
}

fn verb(body: &Body, access: Op) -> &'static str {
    if body.meaning(access) == Meaning::Store { "written" } else { "read" }
}
