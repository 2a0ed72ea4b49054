//! Ops on the descriptors of memrefs.
//!
//! A memref's value is a *descriptor*: a run of 64-bit registers with the address of its first element, its
//! offset, its rank, and the size and the stride of each dimension. [`descriptor`] gives their positions, and
//! a [`FrameSlot`] names a whole descriptor or one field of it.

use phiground_ir::table::{IntOp, IntPredicate};
use phiground_ir::{DYNAMIC, Meaning, MemRefType, OpRef, Type, Value};

use super::Translator;
use crate::code::{Action, FrameSlot, Register, SlowAction};
use crate::memory::ObjectKind;
use crate::repr::descriptor;
use crate::stop::Result;
use crate::word::Word;

impl<'a> Translator<'a> {
    pub(super) fn memref(&mut self, op: OpRef) -> Result<()> {
        let memref = self.operand(op, 0)?;
        let ty = op.operand_type(0);
        let slow_action = match op.meaning() {
            Meaning::Dealloc => SlowAction::Free(self.base(op.operands()[0])?.register),
            Meaning::Realloc => {
                self.allocate_memref(op, ObjectKind::Heap, op.port("size"))?;
                SlowAction::Relocate {
                    to: self.result(op)?.register,
                    from: self.base(op.operands()[0])?.register,
                }
            }
            Meaning::Dim => SlowAction::Dimension {
                to: self.result(op)?.register,
                memref,
                index: self.operand(op, 1)?.register,
            },
            Meaning::MemRefCopy => {
                let element_size = self.element_size(self.memref_type(ty)?.element)?;
                SlowAction::CopyElements { source: memref, target: self.operand(op, 1)?, element_size }
            }
            _ => return self.cast_memref(op, memref),
        };
        self.emit(slow_action);
        Ok(())
    }

    /// The register with the address that a pointer, or a memref and its indices, stand for.
    pub(super) fn address(&mut self, place: &[Value]) -> Result<Register> {
        let start = self.slot(place[0])?.register;
        let ty = self.body.type_of(place[0]);
        if place.len() == 1 {
            return Ok(start);
        }
        let element_size =
            self.element_size(self.memref_type(ty)?.element)?.try_into().map_err(|_| self.refuse_type(ty))?;
        let to = self.fresh(64)?.register;
        let mut base = start;
        for (dimension, &index) in place[1..].iter().enumerate() {
            let index = self.slot(index)?.register;
            let size = start + descriptor::size(dimension);
            self.emit(Action::Element { to, base, index, size, element_size });
            base = to;
        }
        Ok(to)
    }

    /// Fills in the descriptor of the op's result, and allocates its elements. `dynamic_sizes` has a value
    /// for each `?` of the shape.
    pub(super) fn allocate_memref(
        &mut self,
        op: OpRef,
        kind: ObjectKind,
        dynamic_sizes: &[Value],
    ) -> Result<()> {
        let memref = self.result(op)?;
        let ty = op.result_type(0);
        let memref_type = self.memref_type(ty)?;
        let shape = memref_type.shape.as_deref().unwrap_or_default();
        let element_size = self.element_size(memref_type.element)?;
        let mut dynamic_sizes = dynamic_sizes.iter();
        for (dimension, &size) in shape.iter().enumerate() {
            let [field, _] = extent(memref, dimension);
            match (size == DYNAMIC).then(|| dynamic_sizes.next()).flatten() {
                Some(&size) => self.slot(size).map(|size| self.copy(field, size))?,
                None => self.preset(field, size as u64),
            }
        }
        self.preset(field(memref, descriptor::RANK), shape.len() as u64);
        let (strides, offset) = memref_type.strides(self.context).ok_or_else(|| self.refuse_type(ty))?;
        self.preset(field(memref, descriptor::OFFSET), offset as u64);
        for (dimension, &stride) in strides.iter().enumerate().rev() {
            match stride {
                // In row-major order, a stride is the size of the next dimension times that dimension's
                // stride.
                DYNAMIC if memref_type.layout.is_none() => {
                    self.arithmetic(IntOp::Mul, extent(memref, dimension)[1], extent(memref, dimension + 1));
                }
                _ => self.preset(extent(memref, dimension)[1], stride as u64),
            }
        }
        let counts = match memref_type.layout {
            None => (0..shape.len()).map(|dimension| extent(memref, dimension)[0].register).collect(),
            Some(_) => vec![
                self.number(span(shape, &strides, offset).ok_or_else(|| self.refuse_type(ty))?)?.register,
            ],
        };
        self.emit(SlowAction::Allocate {
            to: memref.register,
            kind,
            counts,
            element_size,
            align: op.alignment().unwrap_or(1),
        });
        // The descriptor holds the address of the first element, which lies `offset` elements into the
        // allocation.
        if offset != 0 {
            let start = FrameSlot::word(memref.register);
            let distance = self.number(element_size.wrapping_mul(offset as u64))?;
            self.arithmetic(IntOp::Add, start, [start, distance]);
        }
        Ok(())
    }

    /// Copies the descriptor, and checks at run time that it has the rank and the sizes that the new type
    /// fixes.
    fn cast_memref(&mut self, op: OpRef, from: FrameSlot) -> Result<()> {
        let to = self.result(op)?;
        let shape = self.context[op.result_type(0)].shape();
        if shape.is_none() && from.bits > to.bits {
            return Err(self.refuse_type(op.operand_type(0)));
        }
        self.copy(to, from);
        let Some(shape) = shape else { return Ok(()) };
        let sizes = shape.iter().enumerate().map(|(dimension, &size)| (descriptor::size(dimension), size));
        for (index, wanted) in [(descriptor::RANK, shape.len() as i64)].into_iter().chain(sizes) {
            if wanted != DYNAMIC {
                let operands = [field(to, index), self.number(wanted as u64)?];
                self.require(
                    IntPredicate::Eq,
                    operands,
                    "the memref does not have the shape that it is cast to",
                )?;
            }
        }
        Ok(())
    }

    /// Makes a field of a descriptor a constant of the frame, so that setting it takes no instruction.
    pub(super) fn preset(&mut self, field: FrameSlot, number: u64) {
        self.function.constants.push((field.register, Word::new(number)));
    }

    pub(super) fn memref_type(&self, ty: Type) -> Result<&'a MemRefType> {
        self.context[ty].as_memref().ok_or_else(|| self.refuse_type(ty))
    }
}

/// The register at `index` in a descriptor.
pub fn field(memref: FrameSlot, index: u32) -> FrameSlot {
    FrameSlot::word(memref.register + index)
}

/// The size and the stride of a dimension.
pub fn extent(memref: FrameSlot, dimension: usize) -> [FrameSlot; 2] {
    [descriptor::size(dimension), descriptor::stride(dimension)].map(|index| field(memref, index))
}

/// The number of elements that an allocation needs for a static strided layout.
fn span(shape: &[i64], strides: &[i64], offset: i64) -> Option<u64> {
    shape.iter().zip(strides).try_fold(u64::try_from(offset).ok()? + 1, |span, (&size, &stride)| {
        span.checked_add(u64::try_from(size).ok()?.saturating_sub(1).checked_mul(stride.try_into().ok()?)?)
    })
}
