//! Constant folding, for passes.

use smallvec::SmallVec;

use super::{NoValue, Operation, PoisonFlags, Scalar, UndefinedBehaviour};
use crate::table::{Cast, MathOp};
use crate::{AttrKind, Body, Context, Meaning, OpRef, Type, TypeKind, Value};

/// A value that is known at compile time. `undef` is not one, since each of its uses may see other bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Scalar(Scalar),
    Poison,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Folded {
    /// One constant for each result of the op.
    Results(SmallVec<[Constant; 2]>),
    /// No correct program runs the op on these operands.
    UndefinedBehaviour(UndefinedBehaviour),
}

/// Folds a verified op. `constant_of` says what the caller knows of an operand: a simple pass gives
/// [`Constant::of`], and a sparse one reads its lattice.
///
/// The op is left alone, and the answer is `None`, if an operand is unknown, or if an operand or result is
/// not an integer, an `f32` or an `f64`. An op is also left alone if hosts may disagree on the bits of its
/// result, as they do on `sin` and on NaNs: a pass must give the same text natively and in a browser.
pub fn fold(op: OpRef, mut constant_of: impl FnMut(Value) -> Option<Constant>) -> Option<Folded> {
    let operation = Operation::of(op)?;
    let width_of = |value: Value| foldable_width(op.context, op.body.type_of(value));
    if depends_on_host_library(op.meaning())
        || op.operands().iter().chain(op.results()).any(|&value| width_of(value).is_none())
    {
        return None;
    }
    let operands: SmallVec<[Constant; 3]> =
        op.operands().iter().map(|&value| constant_of(value)).collect::<Option<_>>()?;
    let folded = fold_operation(operation, &operands, PoisonFlags::of(op), width_of(op.results()[0])?);
    let results = match folded {
        Ok(results) => results,
        Err(behaviour) => return Some(Folded::UndefinedBehaviour(behaviour)),
    };
    let copies_bits = matches!(operation, Operation::Select | Operation::Cast(Cast::Bits));
    let is_float = matches!(op.context[op.result_type(0)], TypeKind::Float(_));
    if is_float && !copies_bits && matches!(results[0], Constant::Scalar(result) if result.float().is_nan()) {
        return None;
    }
    Some(Folded::Results(SmallVec::from_slice(&results[..op.results().len()])))
}

/// Extends [`Operation::evaluate`] to operands that may be poison.
pub(super) fn fold_operation(
    operation: Operation,
    operands: &[Constant],
    flags: PoisonFlags,
    width: u32,
) -> Result<[Constant; 2], UndefinedBehaviour> {
    match (operation, operands) {
        // A select ignores poison in the operand that it does not choose.
        (Operation::Select, &[Constant::Scalar(condition), if_true, if_false]) => {
            return Ok([if condition.bits() != 0 { if_true } else { if_false }; 2]);
        }
        (Operation::Int(op), &[_, divisor]) if op.is_division() => match divisor {
            Constant::Poison => return Err(UndefinedBehaviour::DivisionByPoison),
            Constant::Scalar(divisor) if divisor.bits() == 0 => {
                return Err(UndefinedBehaviour::DivisionByZero);
            }
            Constant::Scalar(_) => {}
        },
        _ => {}
    }
    let scalars: Option<SmallVec<[Scalar; 3]>> = operands.iter().map(|operand| operand.scalar()).collect();
    match scalars.map(|scalars| operation.evaluate(&scalars, flags, width)) {
        Some(Ok(results)) => Ok(results.map(Constant::Scalar)),
        None | Some(Err(NoValue::Poison(_))) => Ok([Constant::Poison; 2]),
        Some(Err(NoValue::UndefinedBehaviour(behaviour))) => Err(behaviour),
    }
}

impl Constant {
    /// The constant that a value is, if a constant op defines it and [`fold`] knows its type. A value that has
    /// been replaced counts as its replacement.
    pub fn of(context: &Context, body: &Body, value: Value) -> Option<Self> {
        let value = body.resolve(value);
        let width = foldable_width(context, body.type_of(value))?;
        let op = body.view(context, body.defining_op(value)?);
        let bits = match op.meaning() {
            Meaning::Poison => return Some(Self::Poison),
            Meaning::Zero => 0,
            Meaning::Constant => match (op.kind("value")?, op.result_type(0)) {
                (&AttrKind::Float { bits, ty }, result_type) if ty == result_type => bits.into(),
                _ => body.constant_int(context, value)? as u128,
            },
            _ => return None,
        };
        Some(Self::Scalar(Scalar::new(bits, width)))
    }

    pub fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) => Some(scalar),
            Self::Poison => None,
        }
    }
}

fn foldable_width(context: &Context, ty: Type) -> Option<u32> {
    match ty {
        Type::F32 => Some(32),
        Type::F64 => Some(64),
        _ => context[ty].int_width().filter(|width| (1..=128).contains(width)),
    }
}

/// IEEE 754 fixes the results of only some functions. The others differ in their last bit between libraries.
fn depends_on_host_library(meaning: Meaning) -> bool {
    use MathOp::{Abs, Ceil, CopySign, Floor, Fma, Round, RoundEven, Sqrt, Trunc};
    match meaning {
        Meaning::Math(op) => {
            !matches!(op, Abs | CopySign | Sqrt | Fma | Floor | Ceil | Trunc | Round | RoundEven)
        }
        _ => meaning == Meaning::SinCos,
    }
}
