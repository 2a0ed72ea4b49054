//! Ops on the descriptors of memrefs.

use phiground_ir::table::{IntOp, IntPredicate};
use phiground_ir::{DYNAMIC, Meaning, MemRefType, OpRef, Type, Value};

use super::Translator;
use crate::code::{Action, Rare, Register, Slot};
use crate::memory::Kind;
use crate::shape::descriptor;
use crate::stop::Result;
use crate::word::Word;

impl<'a> Translator<'a> {
    pub(super) fn memref(&mut self, op: OpRef) -> Result<()> {
        let (memref, ty) = (self.operand(op, 0)?, op.operand_type(0));
        let rare = match op.meaning() {
            Meaning::Dealloc => Rare::Free(self.base(op.operands()[0])?.register),
            Meaning::Realloc => {
                self.allocate_memref(op, Kind::Heap, op.port("size"))?;
                Rare::Relocate { to: self.result(op)?.register, from: self.base(op.operands()[0])?.register }
            }
            Meaning::Dim => Rare::Dimension {
                to: self.result(op)?.register,
                memref,
                index: self.operand(op, 1)?.register,
            },
            Meaning::MemRefCopy => {
                let spacing = self.spacing(self.memref_type(ty)?.element)?;
                Rare::CopyElements { source: memref, target: self.operand(op, 1)?, spacing }
            }
            _ => return self.cast_memref(op, memref),
        };
        self.emit(rare);
        Ok(())
    }

    /// The register with the address that a pointer, or a memref and its indices, stand for.
    pub(super) fn address(&mut self, place: &[Value]) -> Result<Register> {
        let (start, ty) = (self.slot(place[0])?.register, self.body.type_of(place[0]));
        if place.len() == 1 {
            return Ok(start);
        }
        let spacing =
            self.spacing(self.memref_type(ty)?.element)?.try_into().map_err(|_| self.refuse_type(ty))?;
        let (to, mut base) = (self.fresh(64)?.register, start);
        for (dimension, &index) in place[1..].iter().enumerate() {
            let (index, size) = (self.slot(index)?.register, start + descriptor::size(dimension));
            self.emit(Action::Element { to, base, index, size, spacing });
            base = to;
        }
        Ok(to)
    }

    pub(super) fn allocate_memref(&mut self, op: OpRef, kind: Kind, dynamic_sizes: &[Value]) -> Result<()> {
        let (memref, ty) = (self.result(op)?, op.result_type(0));
        let memref_type = self.memref_type(ty)?;
        let (shape, spacing) =
            (memref_type.shape.as_deref().unwrap_or_default(), self.spacing(memref_type.element)?);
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
        self.emit(Rare::Allocate {
            to: memref.register,
            kind,
            counts,
            spacing,
            align: op.alignment().unwrap_or(1),
        });
        if offset != 0 {
            let (start, distance) =
                (Slot::word(memref.register), self.number(spacing.wrapping_mul(offset as u64))?);
            self.arithmetic(IntOp::Add, start, [start, distance]);
        }
        Ok(())
    }

    fn cast_memref(&mut self, op: OpRef, from: Slot) -> Result<()> {
        let (to, shape) = (self.result(op)?, self.context[op.result_type(0)].shape());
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

    /// Sets a part of a descriptor that is the same each time.
    pub(super) fn preset(&mut self, field: Slot, number: u64) {
        self.function.constants.push((field.register, Word::new(number)));
    }

    pub(super) fn memref_type(&self, ty: Type) -> Result<&'a MemRefType> {
        self.context[ty].as_memref().ok_or_else(|| self.refuse_type(ty))
    }
}

pub fn field(memref: Slot, index: u32) -> Slot {
    Slot::word(memref.register + index)
}

/// The size and the stride of a dimension.
pub fn extent(memref: Slot, dimension: usize) -> [Slot; 2] {
    [descriptor::size(dimension), descriptor::stride(dimension)].map(|index| field(memref, index))
}

/// How many elements a static strided layout reaches over.
fn span(shape: &[i64], strides: &[i64], offset: i64) -> Option<u64> {
    shape.iter().zip(strides).try_fold(u64::try_from(offset).ok()? + 1, |span, (&size, &stride)| {
        span.checked_add(u64::try_from(size).ok()?.saturating_sub(1).checked_mul(stride.try_into().ok()?)?)
    })
}
