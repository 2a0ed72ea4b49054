//! Constant evaluation: what a pure op gives when the values of its operands are known.
//!
//! The rules are those of LLVM's LangRef, which MLIR's `arith` dialect shares. An evaluation ends in one of
//! three ways:
//!
//! - A *value*. Integers have 1 to 128 bits, and floats are `f32` or `f64`.
//! - *Poison*, such as the result of an `add nsw` that overflows. Arithmetic on poison gives more poison,
//!   and is no error. Branching on poison, dividing by it or using it as an address is undefined behaviour. An
//!   optimiser may replace poison with any value.
//! - *Undefined behaviour*, such as a division by zero. Merely running the op is an error.
//!
//! A pass calls [`fold`]. The interpreter decodes each op once into an [`Operation`] and its [`PoisonFlags`],
//! and calls [`Operation::evaluate`] for each *lane*: an element of a vector, or the one value of a scalar op. Code
//! that has no op at hand, such as the back end, calls the functions of [`int`] and [`float`].

mod flags;
pub mod float;
mod fold;
pub mod int;
mod math;
mod operation;
mod scalar;
#[cfg(test)]
mod tests;

use std::fmt;

pub use flags::PoisonFlags;
pub use fold::{Constant, Folded, fold};
pub use math::MathFunction;
pub use operation::Operation;
pub use scalar::{Scalar, low_bits};

/// The value of an op, or the reason why it has none.
pub type Evaluation<T = Scalar> = Result<T, NoValue>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoValue {
    /// The result is poison. The text tells the user why.
    Poison(&'static str),
    UndefinedBehaviour(UndefinedBehaviour),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UndefinedBehaviour {
    DivisionByZero,
    /// Only [`fold`] gives this case, because the operands of [`Operation::evaluate`] are never poison.
    DivisionByPoison,
    /// The least signed number of this width is divided by -1.
    DivisionOverflow {
        width: u32,
    },
    ZeroToNegativePower,
}

impl From<UndefinedBehaviour> for NoValue {
    fn from(behaviour: UndefinedBehaviour) -> Self {
        Self::UndefinedBehaviour(behaviour)
    }
}

/// The user sees the message with the op underlined, so "this" means that op.
impl fmt::Display for UndefinedBehaviour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::DivisionByZero => out.write_str("this divides by zero"),
            Self::DivisionByPoison => out.write_str("the divisor is poison"),
            Self::DivisionOverflow { width } => {
                write!(out, "this division overflows: {} by -1", Scalar::signed_min(width).signed())
            }
            Self::ZeroToNegativePower => out.write_str("this raises zero to a negative power"),
        }
    }
}

/// Ends an evaluation with poison if the condition holds.
#[inline]
fn poison_if(condition: bool, reason: &'static str) -> Evaluation<()> {
    if condition { Err(NoValue::Poison(reason)) } else { Ok(()) }
}
