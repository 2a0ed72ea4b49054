//! Questions for atomic ops.

use crate::dialects::llvm::{ATOMIC_OPERATION, ORDERING};
use crate::dialects::memref::ATOMIC_KINDS;
use crate::table::{FloatOp, IntOp};
use crate::{OpRef, Value};

/// What an `AtomicUpdate` does.
#[derive(Clone, Copy)]
pub struct AtomicUpdate<'a> {
    pub operation: AtomicOp,
    /// An address, or a memref and its indices.
    pub place: &'a [Value],
    pub operand: Value,
}

/// How an `AtomicUpdate` makes the new value from the old one and its operand. All comparisons are unsigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicOp {
    /// `operand`
    Exchange,
    Int(IntOp),
    Float(FloatOp),
    /// `~(old & operand)`
    Nand,
    /// `old >= operand ? 0 : old + 1`
    IncrementWrapping,
    /// `old == 0 || old > operand ? operand : old - 1`
    DecrementWrapping,
    /// `old >= operand ? old - operand : old`
    SubtractIfEnough,
    /// `old >= operand ? old - operand : 0`
    SubtractSaturating,
}

impl<'a> OpRef<'a> {
    /// For an `AtomicUpdate`.
    pub fn atomic_update(self) -> Option<AtomicUpdate<'a>> {
        let operands = self.operands();
        let (word, place, operand) = match self.enum_case("bin_op") {
            Some(case) => (ATOMIC_OPERATION.words()[case], &operands[..1], operands[1]),
            None => (ATOMIC_KINDS[self.enum_case("kind")?], &operands[1..], operands[0]),
        };
        Some(AtomicUpdate { operation: AtomicOp::named(word)?, place, operand })
    }

    /// Whether a load, a store or a `Fence` is sequentially consistent with other threads.
    pub fn is_sequentially_consistent(self) -> bool {
        self.enum_case("ordering").is_some_and(|case| ORDERING.words()[case] == "seq_cst")
            && self.text("syncscope") != Some("singlethread")
    }
}

impl AtomicOp {
    /// Each operation has its word in the llvm dialect first, and then its word in the memref dialect.
    fn named(word: &str) -> Option<Self> {
        Some(match word {
            "xchg" | "assign" => Self::Exchange,
            "add" | "addi" => Self::Int(IntOp::Add),
            "sub" => Self::Int(IntOp::Sub),
            "muli" => Self::Int(IntOp::Mul),
            "_and" | "andi" => Self::Int(IntOp::And),
            "_or" | "ori" => Self::Int(IntOp::Or),
            "_xor" | "xori" => Self::Int(IntOp::Xor),
            "max" | "maxs" => Self::Int(IntOp::MaxS),
            "min" | "mins" => Self::Int(IntOp::MinS),
            "umax" | "maxu" => Self::Int(IntOp::MaxU),
            "umin" | "minu" => Self::Int(IntOp::MinU),
            "fadd" | "addf" => Self::Float(FloatOp::Add),
            "fsub" => Self::Float(FloatOp::Sub),
            "mulf" => Self::Float(FloatOp::Mul),
            "fmax" | "maxnumf" => Self::Float(FloatOp::MaxNum),
            "fmin" | "minnumf" => Self::Float(FloatOp::MinNum),
            "fmaximum" | "maximumf" => Self::Float(FloatOp::Maximum),
            "fminimum" | "minimumf" => Self::Float(FloatOp::Minimum),
            "nand" => Self::Nand,
            "uinc_wrap" => Self::IncrementWrapping,
            "udec_wrap" => Self::DecrementWrapping,
            "usub_cond" => Self::SubtractIfEnough,
            "usub_sat" => Self::SubtractSaturating,
            _ => return None,
        })
    }
}
