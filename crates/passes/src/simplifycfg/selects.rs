//! If-conversion: both arms of a diamond run, and a select picks each result.
//!
//! Running an op that the program would have skipped is *speculation*. Poison from such an op is harmless, because a
//! select ignores the operand that it does not choose.

use phiground_ir::table::{FloatOp, IntOp};
use phiground_ir::{Block, Body, Builder, Context, Diagnostic, Meaning, Op, OpRef, Span, Type, Value};

use crate::remark::remark;

const MAX_SPECULATED_OPS: usize = 2;
const MAX_SELECTS: usize = 2;

/// One side of a diamond.
pub(super) struct Arm {
    /// The block that runs on this side alone, unless the side is a bare edge.
    pub block: Option<Block>,
    /// The values that this side gives to the merges.
    pub values: Vec<Value>,
}

/// Why a diamond stays.
pub(super) enum Obstacle {
    NoSelectInLanguage,
    NotSpeculatable(Op),
    TooManyOps,
    TooManySelects,
    NotScalar,
}

pub(super) fn find_obstacle(context: &Context, body: &Body, arms: &[Arm; 2]) -> Option<Obstacle> {
    if context.language.has_variables {
        return Some(Obstacle::NoSelectInLanguage);
    }
    for block in arms.iter().filter_map(|arm| arm.block) {
        let ops = body.ops(block).filter(|&op| body.next(op).is_some()).map(|op| body.view(context, op));
        let costly = ops.filter(|op| !op.meaning().is_constant() && !op.meaning().is_debug_record());
        for (count, op) in costly.enumerate() {
            if !is_cheap_and_safe(op) {
                return Some(Obstacle::NotSpeculatable(op.op));
            } else if count == MAX_SPECULATED_OPS {
                return Some(Obstacle::TooManyOps);
            }
        }
    }
    let pairs = arms[0].values.iter().zip(&arms[1].values);
    let mut differing = pairs.filter(|(first, second)| first != second);
    if differing.clone().count() > MAX_SELECTS {
        return Some(Obstacle::TooManySelects);
    }
    differing.any(|(&value, _)| !fits_a_register(context, body.type_of(value))).then_some(Obstacle::NotScalar)
}

/// Moves the code of both arms before `branch`, and returns the value of each merge. The arms keep their terminators.
pub(super) fn convert(context: &mut Context, body: &mut Body, branch: Op, arms: &[Arm; 2]) -> Vec<Value> {
    for block in arms.iter().filter_map(|arm| arm.block) {
        while let Some(op) = body.first_op(block).filter(|&op| body.next(op).is_some()) {
            body.remove(op);
            // What a debug record says holds on its own arm only.
            if !body.meaning(op).is_debug_record() {
                body.insert_before(branch, op);
            }
        }
    }
    let condition = body.operands(branch)[0];
    let mut builder = Builder::before(branch, context, body);
    let select = |(&first, &second): (&Value, &Value)| {
        if first == second { first } else { builder.select(condition, first, second) }
    };
    arms[0].values.iter().zip(&arms[1].values).map(select).collect()
}

impl Obstacle {
    pub fn explain(&self, body: &Body, branch: Span) -> Diagnostic {
        let kept = |why: &str| remark(branch, "made no select of this branch", why);
        match *self {
            Self::NoSelectInLanguage => kept("this language has none"),
            Self::NotSpeculatable(op) => {
                kept("an op in one arm is not known to be cheap and safe on the other path")
                    .note(body.span(op), "this is the op")
            }
            Self::TooManyOps => kept(&format!("one arm has more than {MAX_SPECULATED_OPS} ops")),
            Self::TooManySelects => kept(&format!("its arms differ in more than {MAX_SELECTS} values")),
            Self::NotScalar => {
                kept("its arms differ in a value that is no pointer or number of up to 64 bits")
            }
        }
    }
}

fn is_cheap_and_safe(op: OpRef) -> bool {
    let is_cheap = match op.meaning() {
        // LLVM IR writes these as calls, whose `noundef` would make poison undefined behaviour.
        Meaning::Int(IntOp::MinS | IntOp::MinU | IntOp::MaxS | IntOp::MaxU) => {
            op.body.attributes(op.op).is_empty()
        }
        Meaning::Int(operation) => !operation.is_division(),
        Meaning::Float(operation) => {
            matches!(operation, FloatOp::Neg | FloatOp::Add | FloatOp::Sub | FloatOp::Mul)
        }
        Meaning::CompareInts | Meaning::CompareFloats | Meaning::Cast(_) => true,
        Meaning::Select | Meaning::ElementAddress => true,
        _ => false,
    };
    is_cheap && op.is_speculatable() && fits_a_register(op.context, op.result_type(0))
}

fn fits_a_register(context: &Context, ty: Type) -> bool {
    matches!(ty, Type::F32 | Type::F64 | Type::INDEX)
        || context[ty].is_pointer()
        || context[ty].int_width().is_some_and(|width| width <= 64)
}
