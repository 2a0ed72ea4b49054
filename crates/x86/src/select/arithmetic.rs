//! Ops on integers, casts and selects.
//!
//! Each method looks up the operands, has the builder emit the operation, and *defines* the results: it
//! records the [`Part`]s, registers or constants, that now hold them.

use phiground_ir::table::Sign;
use phiground_ir::table::{Cast, CheckedOp, WideOp};
use phiground_ir::{Meaning, OpRef};

use super::{Selected, Selector, Unsupported};
use crate::build::{Int, Part, Parts};

impl Selector<'_> {
    pub(super) fn integer(&mut self, op: OpRef) -> Selected {
        let operands = op.operands();
        let left = self.int(operands[0])?;
        // A unary op has no second operand, and ignores `right`.
        let right = operands.get(1).map_or(Ok(left), |&right| self.int(right))?;
        // An op that reports overflow gives the parts of its result, and then the flag.
        let with_flag = |(result, flag): (Int, Part)| result.parts().into_iter().chain([flag]).collect();
        let parts: Parts = match op.meaning() {
            Meaning::Int(kind) => self.build.int_op(kind, left, right).parts(),
            Meaning::CompareInts => {
                let outcome = self.build.compare(op.int_predicate().ok_or(Unsupported::Op)?, left, right);
                return self.define_part(op, outcome);
            }
            Meaning::Wide(WideOp::AddCarry) => {
                with_flag(self.build.overflowing(CheckedOp::AddU, left, right))
            }
            Meaning::Wide(kind) => {
                let (low, high) =
                    self.build.product_halves(left, right, Sign::signed_if(kind == WideOp::MulS));
                low.parts().into_iter().chain(high.parts()).collect()
            }
            Meaning::IntPower => self.build.int_power(self.narrow_int(operands[0], 64)?, right).parts(),
            Meaning::Unary(kind) => self.build.unary(kind, left).parts(),
            Meaning::Overflowing(kind) => with_flag(self.build.overflowing(kind, left, right)),
            Meaning::Saturating(kind) => self.build.saturating(kind, left, right).parts(),
            Meaning::ThreeWay { signed } => {
                let width = self.width(op.result_type(0))?;
                self.build.three_way(left, right, Sign::signed_if(signed), width).parts()
            }
            // Only the two funnel shifts remain.
            meaning => {
                let amount = self.int(operands[2])?;
                self.build.funnel_shift(meaning == Meaning::FunnelLeft, left, right, amount).parts()
            }
        };
        self.define_all(op.results(), &parts)
    }

    pub(super) fn cast(&mut self, op: OpRef, cast: Cast) -> Selected {
        let source = op.operands()[0];
        let to = op.result_type(0);
        let result = match cast {
            Cast::Signed | Cast::Unsigned | Cast::PointerToInt | Cast::IntToPointer | Cast::AddressSpace => {
                let value = self.int(source)?;
                let width = self.width(to)?;
                self.build.resize(value, width, Sign::signed_if(cast == Cast::Signed))
            }
            Cast::FloatToSigned
            | Cast::FloatToUnsigned
            | Cast::SignedToFloat
            | Cast::UnsignedToFloat
            | Cast::Float => {
                return self.float_cast(op, cast);
            }
            Cast::Bits => return self.bitcast(op),
        };
        self.define(op.results()[0], &result.parts())
    }

    /// Selects a `select` op, part by part.
    pub(super) fn select(&mut self, op: OpRef) -> Selected {
        let [condition, if_true, if_false] = *op.operands() else { return Err(Unsupported::Op) };
        let condition = self.int(condition)?.low;
        let if_false = self.parts(if_false)?;
        let pairs = self.typed_parts(&[if_true])?.into_iter().zip(if_false);
        let chosen: Parts = pairs
            .map(|((if_true, scalar), if_false)| self.build.select(condition, if_true, if_false, scalar))
            .collect();
        self.define(op.results()[0], &chosen)
    }
}
