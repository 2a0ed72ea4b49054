//! The flags with which an op makes a claim about its operands.

use crate::OpRef;

/// LLVM's poison-generating flags. Where the claim of a flag is false, the op's result is poison.
///
/// The evaluator ignores `samesign` and the fast-math flags. It gives a value where they would allow poison,
/// which is always sound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PoisonFlags {
    /// `nsw`: the exact result fits as a signed number.
    pub no_signed_wrap: bool,
    /// `nuw`: the exact result fits as an unsigned number.
    pub no_unsigned_wrap: bool,
    /// `exact`: a division leaves no remainder, and a right shift drops only zeros.
    pub exact: bool,
    /// `disjoint`: the operands of an `or` share no set bit.
    pub disjoint: bool,
    /// `nneg`: the operand of an unsigned cast is not negative.
    pub non_negative: bool,
    /// `is_zero_poison`: the operand of `ctlz` or `cttz` is not zero.
    pub zero_is_poison: bool,
    /// `is_int_min_poison`: the operand of `abs` is not the most negative number.
    pub int_min_is_poison: bool,
}

impl PoisonFlags {
    /// The flags of an op that claims nothing, and so wraps on overflow.
    pub const NONE: Self = Self {
        no_signed_wrap: false,
        no_unsigned_wrap: false,
        exact: false,
        disjoint: false,
        non_negative: false,
        zero_is_poison: false,
        int_min_is_poison: false,
    };

    /// Reads the flags of a verified op of any dialect.
    pub fn of(op: OpRef) -> Self {
        let overflow = op.def().property("overflowFlags").zip(op.attr("overflowFlags"));
        let has_overflow_flag =
            |word| overflow.is_some_and(|(property, attr)| property.kind.has_flag(op.context, attr, word));
        Self {
            no_signed_wrap: has_overflow_flag("nsw"),
            no_unsigned_wrap: has_overflow_flag("nuw"),
            exact: op.flag("isExact"),
            disjoint: op.flag("isDisjoint"),
            non_negative: op.flag("nonNeg"),
            zero_is_poison: op.flag("is_zero_poison"),
            int_min_is_poison: op.flag("is_int_min_poison"),
        }
    }
}
