//! Which ops may be shared, and which may also run where the program would not have run them.

use crate::dialects::llvm;
use crate::table::{Effects, IntOp};
use crate::{Meaning, OpRef, Type};

impl OpRef<'_> {
    /// Whether the op's results depend on its operands alone. A division counts, although it may be undefined.
    pub fn is_pure(self) -> bool {
        match self.meaning() {
            Meaning::Other(_) | Meaning::IsConstant => false,
            // The other identities say something about one point of the program.
            Meaning::Identity => self.def() == &llvm::FREEZE,
            meaning => {
                matches!(meaning.effects(), Effects::None | Effects::Traps) && !self.results().is_empty()
            }
        }
    }

    /// Whether the op is pure and defined for all operands, so that at worst it gives poison. Attributes such as
    /// `noundef` are not considered, so a pass that speculates the op must drop them.
    pub fn is_speculatable(self) -> bool {
        use Meaning::*;
        match self.meaning() {
            Int(op) if op.is_division() => {
                let is_unsigned = matches!(op, IntOp::DivU | IntOp::RemU | IntOp::CeilDivU);
                // A signed division also overflows if it divides the least number by -1, which in `i1` is `true`.
                let may_overflow = |divisor| divisor == -1 || self.operand_type(1) == Type::I1;
                let divisor = self.body.constant_int(self.context, self.body.resolve(self.operands()[1]));
                divisor.is_some_and(|divisor| divisor != 0 && (is_unsigned || !may_overflow(divisor)))
            }
            // A view or a cast of a memref claims that the memref has certain sizes.
            MemRefCast | View(_) => false,
            meaning => {
                self.is_pure() && meaning.effects() == Effects::None && self.body.regions(self.op).is_empty()
            }
        }
    }
}
