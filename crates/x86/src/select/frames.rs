//! The ops that reach beyond their own frame: guaranteed tail calls, and the addresses of frames.

use phiground_ir::table::Cast;
use phiground_ir::{Meaning, Op, OpRef};

use super::{Selected, Selector, Unsupported};
use crate::build::{Argument, Builder, Callee, Parts, Piece};

/// Each level of depth takes an instruction.
const MAX_DEPTH: i128 = 1024;

impl Selector<'_> {
    /// Makes a `musttail` call. The return after it is still selected, into a block that nothing reaches, so this
    /// gives stand-ins for the results.
    pub(super) fn tail_call(
        &mut self,
        call: OpRef,
        callee: Callee,
        arguments: &[Argument],
        results: &[Piece],
    ) -> Selected<Parts> {
        if !self.is_in_tail_position(call) || callee.returns_twice {
            return Err(Unsupported::Feature("a guaranteed tail call that is not its function's last act"));
        }
        let mismatch = Unsupported::Feature("a guaranteed tail call of a function of another type");
        self.build.tail_call(callee, arguments, results).ok_or(mismatch)?;
        let unreached = self.build.new_block();
        self.build.block = unreached;
        Ok(results.iter().map(|piece| self.build.add_parameter(unreached, piece.scalar)).collect())
    }

    /// Selects a call of `llvm.NAME`, if that intrinsic asks about a frame.
    pub(super) fn frame_intrinsic(&mut self, call: OpRef, name: &str) -> Option<Selected> {
        let depth = || {
            let depth =
                call.call_arguments().first().and_then(|&depth| self.body.constant_int(self.context, depth));
            match depth {
                Some(depth @ 0..=MAX_DEPTH) => Ok(depth as u32),
                _ => Err(Unsupported::Feature("a frame that is more than 1,024 calls away")),
            }
        };
        let address = match (name.split('.').next()?, call.results()) {
            ("frameaddress", [_]) => depth().map(|depth| self.build.frame_address(depth)),
            ("returnaddress", [_]) => depth().map(|depth| self.build.return_address(depth)),
            ("addressofreturnaddress", [_]) => Ok(Builder::address_of_return_address()),
            _ => return None,
        };
        Some(address.and_then(|address| self.define_part(call, address)))
    }

    /// Whether the function returns just what the call does. LLVM's verifier demands that, and MLIR's does not.
    fn is_in_tail_position(&self, call: OpRef) -> bool {
        let body = self.body;
        let mut results = call.results();
        for op in std::iter::successors(body.next(call.op), |&op| body.next(op)) {
            match body.meaning(op) {
                Meaning::Return => return body.operands(op) == results || self.returns_no_value(op),
                Meaning::Cast(Cast::Bits) if body.operands(op) == results => results = body.results(op),
                meaning if meaning.is_constant() || meaning.is_debug_record() => {}
                _ => break,
            }
        }
        false
    }

    /// Whether a return gives nothing but `undef` or `poison`, for which any result will do.
    fn returns_no_value(&self, op: Op) -> bool {
        let mut sources = self.body.operands(op).iter().map(|&value| self.body.defining_op(value));
        sources.all(|source| {
            source.is_some_and(|op| matches!(self.body.meaning(op), Meaning::Undef | Meaning::Poison))
        })
    }
}
