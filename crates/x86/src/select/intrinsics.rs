//! The intrinsics that reach us as calls, because they have no row in the op table, and the C library's square root.

use phiground_ir::table::{CheckedOp, IntOp, IntPredicate};
use phiground_ir::{OpRef, Type, Value};

use super::{Selected, Selector, Unsupported};
use crate::build::{Int, Parts, Piece, Scalar};
use crate::machine::Opcode;

/// The intrinsics that return their first argument.
const IDENTITIES: &[&str] = &["annotation", "ptr.annotation", "arithmetic.fence", "ssa.copy"];

impl Selector<'_> {
    /// Selects a call of the intrinsic `llvm.NAME`.
    pub(super) fn intrinsic(&mut self, call: OpRef, name: &str) -> Selected {
        let is =
            |stem: &str| name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        if is("eh.typeid.for") {
            return self.type_id_for(call);
        }
        if let Some(selected) = self.frame_intrinsic(call, name) {
            return selected;
        }
        let parts: Parts = match (call.call_arguments(), call.results()) {
            (&[pointer, mask], [_]) if is("ptrmask") => {
                let pointer = self.word(pointer, false)?;
                let mask = self.word(mask, true)?;
                Int::word(self.build.word_op(IntOp::And, pointer, mask)).parts()
            }
            // The answer for an object of unknown size is always right.
            (&[_, wants_least, ..], &[size]) if is("objectsize") => {
                let width = self.width(self.body.type_of(size))?;
                let wants_least = self.int(wants_least)?;
                let wants_least = self.build.resize(wants_least, width, false);
                self.build.int_op_with(IntOp::Sub, wants_least, 1).parts()
            }
            (&[table, offset], [_]) if is("load.relative") => {
                let table = self.word(table, false)?;
                let offset = self.word(offset, true)?;
                let entry = self.build.index(table, offset, 1);
                let distance = self.build.load(entry, Piece::new(Scalar::Int(32), 0));
                let distance = self.build.resize(Int::narrow(distance, 32), 64, true).low;
                Int::word(self.build.index(table, distance, 1)).parts()
            }
            (&[value, count], [_]) if is("sshl.sat") || is("ushl.sat") => {
                let value = self.int(value)?;
                let count = self.int(count)?;
                let count = self.build.resize(count, value.width, false);
                self.build.saturating_shift(value, count, is("sshl.sat")).parts()
            }
            (&[carry, left, right], [_]) if is("x86.addcarry") || is("x86.subborrow") => {
                let op = if is("x86.addcarry") { CheckedOp::AddU } else { CheckedOp::SubU };
                self.with_carry(op, carry, left, right)?
            }
            (&[value, ..], [_]) if IDENTITIES.iter().any(|stem| is(stem)) => self.parts(value)?,
            (_, [_]) if is("allow.runtime.check") || is("allow.ubsan.check") => Int::constant(1, 1).parts(),
            ([], [_]) if is("readcyclecounter") || is("x86.rdtsc") => self.build.time_stamp().parts(),
            ([], [_]) if is("thread.pointer") => Int::word(self.build.thread_pointer()).parts(),
            // The processor keeps its instruction cache coherent by itself.
            (_, []) if is("clear_cache") => return Ok(()),
            ([], []) if let Some(opcode) = instruction_without_operands(name) => {
                self.build.effect(opcode, None);
                return Ok(());
            }
            (&[pointer], []) if let Some(opcode) = instruction_on_memory(name) => {
                let pointer = self.word(pointer, false)?;
                self.build.effect(opcode, Some(pointer));
                return Ok(());
            }
            _ if let Some(parts) = self.float_intrinsic(call, is)? => parts,
            _ => {
                return Err(Unsupported::Intrinsic(
                    call.callee().map(|callee| self.context.show_symbol(callee)).unwrap_or_default(),
                ));
            }
        };
        self.define(call.results()[0], &parts)
    }

    /// Selects a call of the external function `name`, if that is the square root.
    pub(super) fn library_sqrt(&mut self, call: OpRef, name: &str) -> Option<Selected> {
        let ty = match name {
            "sqrt" => Type::F64,
            "sqrtf" => Type::F32,
            _ => return None,
        };
        let fits = [call.operands(), call.results()].iter().all(|values| self.body.types_of(values).eq([ty]));
        if !fits {
            return None;
        }
        let operand = self.float(call.operands()[0]).ok()?;
        let root = self.build.library_sqrt(operand);
        Some(self.define_part(call, root))
    }

    /// Adds or subtracts with a carry that is a byte. Returns the parts of the new carry and of the result.
    fn with_carry(&mut self, op: CheckedOp, carry: Value, left: Value, right: Value) -> Selected<Parts> {
        let left = self.int(left)?;
        let right = self.int(right)?;
        let right = self.build.resize(right, left.width, false);
        let carry = self.int(carry)?;
        let is_set = self.build.compare(IntPredicate::Ne, carry, carry.like(0));
        let carry = self.build.resize(Int::narrow(is_set, 1), left.width, false);
        let (partial, first_carry) = self.build.overflowing(op, left, right);
        let (result, second_carry) = self.build.overflowing(op, partial, carry);
        let either = self.build.int_op(IntOp::Or, Int::narrow(first_carry, 1), Int::narrow(second_carry, 1));
        Ok([self.build.resize(either, 8, false).low].into_iter().chain(result.parts()).collect())
    }
}

fn instruction_without_operands(intrinsic: &str) -> Option<Opcode> {
    match intrinsic {
        "x86.sse2.pause" => Some(Opcode::Pause),
        "x86.sse2.lfence" => Some(Opcode::LoadFence),
        "x86.sse.sfence" => Some(Opcode::StoreFence),
        "x86.sse2.mfence" => Some(Opcode::Fence),
        _ => None,
    }
}

fn instruction_on_memory(intrinsic: &str) -> Option<Opcode> {
    match intrinsic {
        "x86.sse2.clflush" => Some(Opcode::FlushCacheLine),
        "x86.sse.ldmxcsr" => Some(Opcode::LoadSseControl),
        "x86.sse.stmxcsr" => Some(Opcode::StoreSseControl),
        _ => None,
    }
}
