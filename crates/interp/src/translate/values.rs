//! Translates the ops that compute values from values: arithmetic, casts, and the members of aggregates.
//!
//! A [`FrameSlot`] is the registers that hold a value, and a [`Field`] says where in a slot a scalar, or the
//! first lane of a vector, lies. A [`Computation`] is an operation on fields, which the machine applies to
//! each lane.

use phiground_ir::dialects::llvm;
use phiground_ir::eval::{Operation, PoisonFlags};
use phiground_ir::table::{Cast, IntOp, IntPredicate};
use phiground_ir::{Meaning, OpRef, Type, TypeKind, Value};
use smallvec::smallvec;

use super::{Translator, refuse};
use crate::code::{Action, FrameSlot, SlowAction};
use crate::compute::{Computation, Field, fast_path};
use crate::repr;
use crate::scalars::is_composite;
use crate::stop::{Result, Stop};

impl Translator<'_> {
    pub(super) fn compute(&mut self, op: OpRef) -> Result<()> {
        let operands = op.operands().iter().map(|&value| self.field(value)).collect::<Result<Vec<_>>>()?;
        let results = match op.meaning() {
            // The one result is a pair, so the number and the overflow flag are two fields of one slot.
            Meaning::Overflowing(_) => {
                let slot = self.result(op)?;
                let pair = op.result_type(0);
                let (flag, _) = self.context.member_at(pair, &[1]).ok_or_else(|| refuse(op))?;
                smallvec![Field { slot, start: 0, ..operands[0] }, Field { slot, start: flag * 8, width: 1 }]
            }
            _ => op.results().iter().map(|&value| self.field(value)).collect::<Result<_>>()?,
        };
        self.emit_computation(Computation {
            operation: Operation::of(op).ok_or_else(|| refuse(op))?,
            flags: PoisonFlags::of(op),
            lanes: repr::lanes(self.context, op.operand_type(0)),
            operands: operands.into(),
            results,
        });
        Ok(())
    }

    /// Translates a cast, a select or an identity. Many of these are plain copies.
    pub(super) fn convert(&mut self, op: OpRef) -> Result<()> {
        let (to, from) = match op.meaning() {
            Meaning::IsConstant => (self.result(op)?, self.number(0)?),
            Meaning::IndexWidth => (self.result(op)?, self.number(64)?),
            _ => (self.result(op)?, self.operand(op, 0)?),
        };
        match op.meaning() {
            Meaning::IsConstant | Meaning::IndexWidth => self.copy(to, from),
            Meaning::Identity if op.def() == &llvm::FREEZE => {
                self.emit(SlowAction::Freeze { to: to.register, from })
            }
            // Only a bitcast that regroups lanes can join a poison bit to bits that are not poison.
            Meaning::Cast(Cast::Bits) if is_composite(self.context, op.operand_type(0)) => {
                self.emit(SlowAction::Bitcast { to, from: from.register, ty: op.result_type(0) })
            }
            Meaning::Identity | Meaning::Cast(Cast::Bits | Cast::AddressSpace) => self.copy(to, from),
            Meaning::Select if op.operand_type(0) == Type::I1 => {
                let choices = [self.operand(op, 1)?.register, self.operand(op, 2)?.register];
                self.emit(Action::Select { to, condition: from.register, choices });
            }
            _ => self.compute(op)?,
        }
        Ok(())
    }

    /// Translates an op that reads or replaces a member of an aggregate or a lane of a vector, or shuffles
    /// lanes.
    pub(super) fn member(&mut self, op: OpRef) -> Result<()> {
        let to = self.result(op)?;
        let whole = self.operand(op, 0)?;
        let start = || {
            let member = self.context.member_at(op.operand_type(0), op.position());
            member.map(|(offset, _)| offset * 8).ok_or_else(|| refuse(op))
        };
        match op.meaning() {
            Meaning::ExtractValue => {
                self.emit(SlowAction::ExtractBits { to, from: whole.register, start: start()? });
            }
            Meaning::InsertValue => {
                let start = start()?;
                let member = self.operand(op, 1)?;
                self.copy(to, whole);
                self.emit(SlowAction::InsertBits { to: to.register, start, from: member });
            }
            Meaning::ExtractElement => {
                let lane = self.operand(op, 1)?.register;
                self.emit(SlowAction::ExtractLane { to, vector: whole, lane });
            }
            Meaning::InsertElement => {
                let element = self.operand(op, 1)?;
                let lane = self.operand(op, 2)?.register;
                self.copy(to, whole);
                self.emit(SlowAction::InsertLane { vector: to, element, lane });
            }
            _ => {
                let vectors = [whole, self.operand(op, 1)?];
                let mask = op.numbers("mask");
                self.emit(SlowAction::Shuffle {
                    to,
                    vectors,
                    mask: mask.iter().map(|&lane| lane as u32).collect(),
                });
            }
        }
        Ok(())
    }

    /// Translates a `Split`, which cuts a value's bits into parts from the lowest up, or a `Join`, its
    /// inverse.
    pub(super) fn regroup(&mut self, op: OpRef) -> Result<()> {
        let is_split = op.meaning() == Meaning::Split;
        let (whole, parts) = match is_split {
            true => (self.operand(op, 0)?, op.results()),
            false => (self.result(op)?, op.operands()),
        };
        let mut start = 0;
        for &part in parts {
            let mut part = self.slot(part)?;
            part.bits = part.bits.min(whole.bits - start);
            self.emit(match is_split {
                true => SlowAction::ExtractBits { to: part, from: whole.register, start: start.into() },
                false => SlowAction::InsertBits { to: whole.register, start: start.into(), from: part },
            });
            start += part.bits;
        }
        if !is_split {
            // The last register may still hold older bits past the end of the value.
            self.emit(SlowAction::ExtractBits { to: whole, from: whole.register, start: 0 });
        }
        Ok(())
    }

    /// Emits wrapping arithmetic that has no op of its own, such as the step of a loop's counter.
    pub(super) fn arithmetic(&mut self, op: IntOp, to: FrameSlot, operands: [FrameSlot; 2]) {
        self.emit_scalar(Operation::Int(op), to, operands);
    }

    pub(super) fn compare(&mut self, predicate: IntPredicate, operands: [FrameSlot; 2]) -> Result<FrameSlot> {
        let answer = self.fresh(1)?;
        self.emit_scalar(Operation::CompareInts(predicate), answer, operands);
        Ok(answer)
    }

    /// Makes it undefined behaviour for the comparison to be false.
    pub(super) fn require(
        &mut self,
        predicate: IntPredicate,
        operands: [FrameSlot; 2],
        problem: &str,
    ) -> Result<()> {
        let condition = self.compare(predicate, operands)?.register;
        self.emit(SlowAction::Require { condition, otherwise: Stop::undefined(problem) });
        Ok(())
    }

    pub(super) fn emit_scalar(&mut self, operation: Operation, to: FrameSlot, operands: [FrameSlot; 2]) {
        self.emit_computation(Computation {
            operation,
            flags: PoisonFlags::NONE,
            lanes: 1,
            operands: operands.map(Field::whole).into(),
            results: [Field::whole(to)].into(),
        });
    }

    /// Emits a fast instruction if the computation has one. The computation is kept either way, as the
    /// fallback.
    fn emit_computation(&mut self, computation: Computation) {
        let index = self.function.computations.len() as u32;
        self.emit(match fast_path::select(&computation, index) {
            Some((opcode, operands)) => Action::Fast(opcode, operands),
            None => Action::Compute(index),
        });
        self.function.computations.push(computation);
    }

    /// The field for a whole value. A type that the interpreter has no arithmetic for is refused.
    pub(super) fn field(&mut self, value: Value) -> Result<Field> {
        let ty = self.body.type_of(value);
        let scalar = self.context.scalar_of(ty);
        let is_computable = match &self.context[scalar] {
            TypeKind::Float(_) => scalar == Type::F32 || scalar == Type::F64,
            kind => kind.is_pointer() || kind.int_width().is_some_and(|width| width <= 128),
        };
        if !is_computable {
            return Err(self.refuse_type(ty));
        }
        Ok(Field { slot: self.slot(value)?, start: 0, width: self.bits(scalar)? })
    }
}
