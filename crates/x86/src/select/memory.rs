//! Allocations, addresses and accesses.
//!
//! Addresses and sizes are [`Part`]s: registers, constants or fixed addresses. A *slot* is memory at a fixed
//! place in the frame. A *boxed* value is too large for registers and is held as the address of a slot, so
//! loading or storing it is a copy.

use phiground_ir::dialects::llvm::NO_SIGNED_WRAP;
use phiground_ir::table::Sign::{Signed, Unsigned};
use phiground_ir::table::{Cast, IntOp};
use phiground_ir::{Meaning, Op, OpRef, Type, Value};

use super::value_repr::ValueRepr;
use super::{Selected, Selector, Unsupported};
use crate::build::{Argument, Part, Piece, Scalar};
use crate::machine::FRAME_TOO_LARGE;

/// A larger alloca moves the stack pointer, so that the slots stay near each other.
const MAX_SLOT_BYTES: i64 = 1 << 24;
/// The largest object. Rounding a size up to an alignment cannot overflow below this.
const MAX_OBJECT_BYTES: u64 = 1 << 62;
/// The alignment that `malloc` guarantees on x86-64.
const MALLOC_ALIGNMENT: u64 = 16;

impl Selector<'_> {
    pub(super) fn alloca(&mut self, op: OpRef) -> Selected {
        let (size, align) = self.allocation(op)?;
        let memory = match size {
            Part::Int(size @ 0..=MAX_SLOT_BYTES) if !self.fresh_allocas.contains(&op.results()[0]) => {
                let layer = self.protected_allocas.as_ref().and_then(|layers| layers.get(&op.results()[0]));
                let memory = self.build.slot_in_layer(size as u64, align, layer.copied().unwrap_or_default());
                self.build.name_last_slot(op.results()[0]);
                memory
            }
            _ => self.build.allocate_on_stack(size, align),
        };
        self.define_allocated(op, memory)
    }

    pub(super) fn alloc(&mut self, op: OpRef) -> Selected {
        let (size, align) = self.allocation(op)?;
        let pointer = [Piece::new(Scalar::WORD, 0)];
        let memory = if align <= MALLOC_ALIGNMENT {
            self.build.call_library("malloc", &[Argument::word(size)], &pointer)
        } else {
            // `aligned_alloc` wants a size that is a multiple of the alignment.
            let padded = self.build.offset(size, align as i64 - 1);
            let rounded = self.build.word_op(IntOp::And, padded, Part::Int(-(align as i64)));
            self.build.call_library(
                "aligned_alloc",
                &[Part::Int(align as i64), rounded].map(Argument::word),
                &pointer,
            )
        };
        self.define_allocated(op, memory[0])
    }

    pub(super) fn realloc(&mut self, op: OpRef) -> Selected {
        let (size, align) = self.allocation(op)?;
        if align > MALLOC_ALIGNMENT {
            return Err(Unsupported::Feature("such an alignment"));
        }
        let arguments = [self.part(op.operands()[0])?, size].map(Argument::word);
        let memory = self.build.call_library("realloc", &arguments, &[Piece::new(Scalar::WORD, 0)]);
        self.define_allocated(op, memory[0])
    }

    pub(super) fn dealloc(&mut self, op: OpRef) -> Selected {
        let base = self.memref_base(op.operands()[0])?;
        self.build.call_with_words("free", &[base]);
        Ok(())
    }

    pub(super) fn load(&mut self, op: OpRef) -> Selected {
        let result = op.results()[0];
        let source = self.accessed(op.operands())?;
        let repr = self.repr_of(result)?;
        let parts = match repr.is_boxed {
            true => [self.copy_boxed_value(source, repr)].into_iter().collect(),
            false if op.is_volatile() => self.build.volatile(|build| build.load_all(source, &repr.pieces)),
            false => self.build.load_all(source, &repr.pieces),
        };
        self.define(result, &parts)
    }

    pub(super) fn store(&mut self, op: OpRef) -> Selected {
        let target = self.accessed(&op.operands()[1..])?;
        self.store_value(target, op.operands()[0])
    }

    pub(super) fn store_value(&mut self, target: Part, value: Value) -> Selected {
        self.store_parts(target, self.repr_of(value)?, &self.parts(value)?);
        Ok(())
    }

    pub(super) fn store_parts(&mut self, target: Part, repr: &ValueRepr, parts: &[Part]) {
        match repr.is_boxed {
            true => self.build.copy(target, parts[0], Part::Int(repr.size as i64)),
            false => self.build.store_all(target, &repr.pieces, parts),
        }
    }

    /// A new slot with the aggregate that lies at `source`.
    pub(super) fn copy_boxed_value(&mut self, source: Part, repr: &ValueRepr) -> Part {
        let copy = self.build.slot(repr.size, repr.align);
        self.build.copy(copy, source, Part::Int(repr.size as i64));
        copy
    }

    /// Selects a `getelementptr`: the pointer, plus each index times its scale, plus a constant.
    pub(super) fn element_address(&mut self, op: OpRef) -> Selected {
        let mut offset = op.address_offset().ok_or(Unsupported::Type(op.result_type(0)))?;
        let mut address = self.part(op.operands()[0])?;
        for (index, scale) in offset.scaled {
            let (index, addend) = self.split_index(index, op);
            let index = self.word(index, Signed)?;
            address = self.build.index(address, index, scale);
            offset.constant = offset.constant.wrapping_add(addend.wrapping_mul(scale));
        }
        let address = self.build.offset(address, offset.constant);
        self.define_part(op, address)
    }

    /// Splits an index into a value and a constant to add to it. In `a[i + 1]`, the constant can go into the
    /// address, even though `i` is narrow, if the sum cannot wrap. A sum in another block is left whole, or
    /// its operand would have to live longer.
    fn split_index(&self, index: Value, user: OpRef) -> (Value, i64) {
        const MAX_ADDENDS: usize = 4;
        let is_near = |op: &Op| self.body.block_of(*op) == self.body.block_of(user.op);
        let definition =
            |value| Some(self.body.view(self.context, self.body.defining_op(value).filter(is_near)?));
        // Takes one `+ constant` or `- constant` off a sum, and adds it to the constants taken so far.
        let peel = |&(sum, so_far): &(Value, i64)| {
            let sum = definition(sum).filter(|sum| sum.result_type(0) == Type::I32)?;
            let sign = match sum.meaning() {
                Meaning::Int(IntOp::Add) => 1,
                Meaning::Int(IntOp::Sub) => -1,
                _ => return None,
            };
            let addend = self.body.constant_int(self.context, sum.operands()[1])? as i64;
            (sum.int("overflowFlags")? & NO_SIGNED_WRAP != 0)
                .then_some((sum.operands()[0], so_far + sign * addend))
        };
        let extension = definition(index)
            .filter(|cast| cast.meaning() == Meaning::Cast(Cast::Signed) && cast.result_type(0) == Type::I64);
        let first = extension.and_then(|extension| peel(&(extension.operands()[0], 0)));
        std::iter::successors(first, peel).take(MAX_ADDENDS).last().unwrap_or((index, 0))
    }

    /// Selects `memset`, `memcpy` or `memmove`. For `memset`, the source is the byte to fill with.
    pub(super) fn bulk(&mut self, op: OpRef) -> Selected {
        self.call_requests(op)?;
        let target = self.part(op.operands()[0])?;
        let source = self.part(op.operands()[1])?;
        let bytes = match op.byte_count() {
            Ok(known) => Part::Int(known as i64),
            Err(length) => self.word(length, Unsigned)?,
        };
        match op.meaning() {
            Meaning::MemSet if op.is_inline_bulk() => self.build.fill_inline(target, source, bytes),
            Meaning::MemCopy if op.is_inline_bulk() => self.build.copy_inline(target, source, bytes),
            Meaning::MemSet => self.build.fill(target, source, bytes),
            Meaning::MemCopy => self.build.copy(target, source, bytes),
            _ => self.build.copy_overlapping(target, source, bytes),
        }
        Ok(())
    }

    /// Selects `stackrestore`, which has an operand, or `stacksave`, which has none.
    pub(super) fn stack_pointer(&mut self, op: OpRef) -> Selected {
        if let [saved] = *op.operands() {
            self.build.restore_stack(self.part(saved)?);
            return Ok(());
        }
        let saved = self.build.save_stack();
        self.define_part(op, saved)
    }

    /// The size and the alignment of a value in memory, even of one that we could not load.
    pub(super) fn footprint(&self, ty: Type) -> Selected<(u64, u64)> {
        match self.context.layout(ty) {
            Some(layout) => Ok((layout.size, layout.align)),
            None => self.check_may_escape(ty).and(self.repr(ty)).map(|repr| (repr.size, repr.align)),
        }
    }

    /// The address that a load or store accesses, given a pointer, or a memref and its indices.
    pub(super) fn accessed(&mut self, place: &[Value]) -> Selected<Part> {
        if self.context[self.body.type_of(place[0])].as_memref().is_some() {
            return self.memref_element(place[0], &place[1..]);
        }
        self.part(place[0])
    }

    /// The size in bytes and the alignment of what an op allocates.
    fn allocation(&mut self, op: OpRef) -> Selected<(Part, u64)> {
        let (size, align) = self.footprint(op.allocation().ok_or(Unsupported::Op)?.element)?;
        let align = op.alignment().unwrap_or(1).max(align);
        if !align.is_power_of_two() || align > MAX_SLOT_BYTES as u64 {
            return Err(Unsupported::Feature("such an alignment"));
        }
        let (count, known_count) = if self.context[op.result_type(0)].as_memref().is_some() {
            // The extent is computed from the memref's own sizes, so the memref is defined with a null base
            // for now.
            self.define_allocated(op, Part::ZERO)?;
            (self.memref_extent(op.results()[0])?, self.known_extent(op.results()[0])?)
        } else {
            let count = self.word(op.operands()[0], Unsigned)?;
            (count, if let Part::Int(known) = count { known as u64 } else { 1 })
        };
        // The product below wraps, and must not turn a huge size into a small one.
        if known_count.saturating_mul(size) > MAX_OBJECT_BYTES {
            let on_stack = op.meaning() == Meaning::Alloca;
            let reason = if on_stack { FRAME_TOO_LARGE } else { "this allocates more than 2^62 bytes" };
            return Err(Unsupported::Reason(reason.into()));
        }
        Ok((self.build.word_op(IntOp::Mul, count, Part::Int(size as i64)), align))
    }

    /// Defines the result of an allocation: the pointer `memory`, and for a memref also its dynamic fields.
    fn define_allocated(&mut self, op: OpRef, memory: Part) -> Selected {
        let mut parts = vec![memory];
        if self.context[op.result_type(0)].as_memref().is_some() {
            // The op lists the `?` of a layout with the offset first, where a memref has it last.
            let is_dynamic_offset = self.has_dynamic_offset(op.result_type(0));
            let (offset, strides) =
                op.port("symbols").split_at_checked(is_dynamic_offset.into()).ok_or(Unsupported::Op)?;
            for &field in op.port("sizes").iter().chain(op.port("size")).chain(strides).chain(offset) {
                parts.push(self.part(field)?);
            }
        }
        self.define(op.results()[0], &parts)
    }
}
