//! The intrinsics that the op table gives no meaning, and the C library's square root.
//!
//! An intrinsic that has a `Meaning` is selected like any other op. The rest are recognised by their *stem*,
//! which is the name without `llvm.` and without the types at its end.

use phiground_ir::dialects::llvm::{CALL_INTRINSIC, INLINE_ASM, PREFETCH};
use phiground_ir::table::Sign::{self, Signed, Unsigned};
use phiground_ir::table::{CheckedOp, IntOp, IntPredicate};
use phiground_ir::{OpRef, Type, Value};

use super::{Selected, Selector, Unsupported};
use crate::attributes;
use crate::build::{Int, Parts, Piece, Scalar};
use crate::machine::Opcode;

/// The intrinsics that return their first argument.
const IDENTITIES: &[&str] = &["annotation", "ptr.annotation", "arithmetic.fence", "ssa.copy"];

impl Selector<'_> {
    /// Selects an op without a meaning, if it is inline assembly or one of MLIR's two ways to write an intrinsic.
    pub(super) fn uninterpreted(&mut self, op: OpRef) -> Selected {
        if op.def() == &INLINE_ASM {
            return self.inline_asm(op);
        }
        let name = match op.def() == &CALL_INTRINSIC {
            true => op.text("intrin").and_then(|name| name.strip_prefix("llvm.")),
            false => op.def().name.strip_prefix("llvm.intr."),
        };
        attributes::calls::check_call(op).map_err(Unsupported::Named)?;
        self.plain_intrinsic(op, name.ok_or(Unsupported::Op)?, op.operands())?.ok_or(Unsupported::Op)
    }

    /// Selects a call of the intrinsic `llvm.NAME`.
    pub(super) fn intrinsic(&mut self, call: OpRef, name: &str) -> Selected {
        if has_stem(name, "eh.typeid.for") {
            return self.type_id_for(call);
        }
        if let Some(selected) = self.frame_intrinsic(call, name) {
            return selected;
        }
        self.plain_intrinsic(call, name, call.call_arguments())?.ok_or_else(|| {
            Unsupported::Intrinsic(
                call.callee().map(|callee| self.context.show_symbol(callee)).unwrap_or_default(),
            )
        })
    }

    /// Selects an intrinsic that needs nothing but its arguments. Returns `None` if it is not known.
    fn plain_intrinsic(&mut self, call: OpRef, name: &str, arguments: &[Value]) -> Selected<Option<()>> {
        let is = |stem: &str| has_stem(name, stem);
        let parts: Parts = match (arguments, call.results()) {
            (&[pointer, mask], [_]) if is("ptrmask") => {
                let pointer = self.word(pointer, Unsigned)?;
                let mask = self.word(mask, Signed)?;
                Int::word(self.build.word_op(IntOp::And, pointer, mask)).parts()
            }
            // The answer for an object of unknown size is always right: 0 as a lower bound, and -1 as an
            // upper bound.
            (&[_, wants_least, ..], &[size]) if is("objectsize") => {
                let width = self.width(self.body.type_of(size))?;
                let wants_least = self.int(wants_least)?;
                let wants_least = self.build.resize(wants_least, width, Unsigned);
                self.build.int_op_with(IntOp::Sub, wants_least, 1).parts()
            }
            (&[table, offset], [_]) if is("load.relative") => {
                let table = self.word(table, Unsigned)?;
                let offset = self.word(offset, Signed)?;
                let entry = self.build.index(table, offset, 1);
                let distance = self.build.load(entry, Piece::new(Scalar::Int(32), 0));
                let distance = self.build.resize(Int::narrow(distance, 32), 64, Signed).low;
                Int::word(self.build.index(table, distance, 1)).parts()
            }
            (&[value, count], [_]) if is("sshl.sat") || is("ushl.sat") => {
                let value = self.int(value)?;
                let count = self.int(count)?;
                let count = self.build.resize(count, value.width, Unsigned);
                self.build.saturating_shift(value, count, Sign::signed_if(is("sshl.sat"))).parts()
            }
            (&[carry, left, right], [_]) if is("x86.addcarry") || is("x86.subborrow") => {
                let op = if is("x86.addcarry") { CheckedOp::AddU } else { CheckedOp::SubU };
                self.with_carry(op, carry, left, right)?
            }
            (&[vector], &[result]) if let Some((opcode, lanes)) = estimating_instruction(name) => {
                let ty = self.body.type_of(vector);
                if self.bit_width(ty)? != 128 || ty != self.body.type_of(result) {
                    return Err(Unsupported::Type(ty));
                }
                let words = self.words_from_parts(ty, &self.parts(vector)?)?;
                let words = self.build.estimate(opcode, &words, lanes);
                self.parts_from_words(ty, &words)?
            }
            (&[target, pattern, count, _], []) if is("experimental.memset.pattern") => {
                return self.fill_with_pattern(target, pattern, count).map(Some);
            }
            (&[value, ..], [_]) if IDENTITIES.iter().any(|stem| is(stem)) => self.parts(value)?,
            (_, [_]) if is("allow.runtime.check") || is("allow.ubsan.check") => Int::constant(1, 1).parts(),
            ([], [_]) if is("readcyclecounter") || is("x86.rdtsc") => self.build.time_stamp().parts(),
            ([], [_]) if is("get.rounding") => self.build.rounding_mode().parts(),
            ([], [_]) if is("thread.pointer") => Int::word(self.build.thread_pointer()).parts(),
            // The processor keeps its instruction cache coherent by itself.
            (_, []) if is("clear_cache") => return Ok(Some(())),
            (_, []) if is("var.annotation") || is("experimental.noalias.scope.decl") => return Ok(Some(())),
            ([], []) if let Some(opcode) = instruction_without_operands(name) => {
                self.build.effect(opcode, None);
                return Ok(Some(()));
            }
            (&[pointer], []) if let Some(opcode) = instruction_on_memory(name) => {
                let pointer = self.word(pointer, Unsigned)?;
                self.build.effect(opcode, Some(pointer));
                return Ok(Some(()));
            }
            _ if let Some(parts) = self.float_intrinsic(call, arguments, is)? => parts,
            _ => return Ok(None),
        };
        self.define(call.results()[0], &parts).map(Some)
    }

    /// Selects a hint. Only a prefetch of data has an instruction.
    pub(super) fn hint(&mut self, op: OpRef) -> Selected {
        if op.def() == &PREFETCH && op.int("cache") == Some(1) {
            // The hint is the locality, from 0 (the data is used once) to 3 (it should stay in the nearest
            // cache).
            let opcode = match op.int("hint") {
                Some(0) => Opcode::PrefetchOnce,
                Some(1) => Opcode::PrefetchToLevel3,
                Some(2) => Opcode::PrefetchToLevel2,
                _ => Opcode::PrefetchToLevel1,
            };
            // A pointer that we cannot hold is no reason to refuse a hint.
            if let Ok(pointer) = self.part(op.operands()[0]) {
                self.build.effect(opcode, Some(pointer));
            }
        }
        Ok(())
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

    /// Stores `count` copies of `pattern`, one after the other. Clang makes this of a loop when it compiles for macOS.
    fn fill_with_pattern(&mut self, target: Value, pattern: Value, count: Value) -> Selected {
        let (stride, _) = self.footprint(self.body.type_of(pattern))?;
        let target = self.word(target, Unsigned)?;
        let count = self.word(count, Unsigned)?;
        let each = self.build.begin_array_loop(target, count, stride);
        self.store_value(each.element, pattern)?;
        self.build.end_array_loop(each);
        Ok(())
    }

    /// Adds or subtracts with a carry that is a byte. Returns the parts of the new carry and of the result.
    fn with_carry(&mut self, op: CheckedOp, carry: Value, left: Value, right: Value) -> Selected<Parts> {
        let left = self.int(left)?;
        let right = self.int(right)?;
        let right = self.build.resize(right, left.width, Unsigned);
        let carry = self.int(carry)?;
        let is_set = self.build.compare(IntPredicate::Ne, carry, carry.like(0));
        let carry = self.build.resize(Int::narrow(is_set, 1), left.width, Unsigned);
        let (partial, first_carry) = self.build.overflowing(op, left, right);
        let (result, second_carry) = self.build.overflowing(op, partial, carry);
        let either = self.build.int_op(IntOp::Or, Int::narrow(first_carry, 1), Int::narrow(second_carry, 1));
        Ok([self.build.resize(either, 8, Unsigned).low].into_iter().chain(result.parts()).collect())
    }
}

/// Whether an intrinsic's name is this stem, perhaps with types after it.
fn has_stem(name: &str, stem: &str) -> bool {
    name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn instruction_without_operands(intrinsic: &str) -> Option<Opcode> {
    match intrinsic {
        "x86.mmx.emms" => Some(Opcode::EmptyMmxState),
        "x86.sse2.pause" => Some(Opcode::Pause),
        "x86.sse2.lfence" => Some(Opcode::LoadFence),
        "x86.sse.sfence" => Some(Opcode::StoreFence),
        "x86.sse2.mfence" => Some(Opcode::Fence),
        _ => None,
    }
}

/// The instruction of an intrinsic that estimates, and the number of lanes that the intrinsic applies it to.
fn estimating_instruction(intrinsic: &str) -> Option<(Opcode, u32)> {
    match intrinsic {
        "x86.sse.rcp.ss" => Some((Opcode::Reciprocal, 1)),
        "x86.sse.rcp.ps" => Some((Opcode::Reciprocal, 4)),
        "x86.sse.rsqrt.ss" => Some((Opcode::ReciprocalSqrt, 1)),
        "x86.sse.rsqrt.ps" => Some((Opcode::ReciprocalSqrt, 4)),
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
